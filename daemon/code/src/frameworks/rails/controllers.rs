//! Finds controllers by their paths, the actions and filters that a route runs, and the actions that tests ask for.

use rustc_hash::FxHashMap;

use super::declared::CALLBACK;
use super::views;
use crate::frameworks::common::*;
use crate::model::inflection::underscored;
use crate::model::wiring::{Spelling, WiredLink, Wiring, link_key};
use crate::model::{Evidence, Name, Span, SymbolIndex, SymbolKind};
use crate::resolve::layout::files_named;
use crate::resolve::paths::{last_part, shared_folders};
use crate::resolve::{Resolver, SymbolId, Unit, UnitId};
use crate::syntax::lower::Node;

/// The words of their links are a controller, as `mod/stories`, and an action.
pub const ACTION: Rule = Rule { name: "rails action", follow: action };
pub const FILTERS: Rule = Rule { name: "rails filters", follow: filters };
pub const TEST: Rule = Rule { name: "rails controller test", follow: action };

/// A route does not know the names of its filters.
const FILTER_KEY: &str = "@filter";
const ENDING: &str = "Controller";

/// By the file that asks, and the controller's path.
#[derive(Default)]
struct Controllers(FxHashMap<(UnitId, Name), Option<SymbolId>>);

/// What a route runs. `verb` is where it is declared, and `at` where it names its action.
pub fn handlers(controller: &str, action: &str, verb: Span, at: Span) -> Vec<WiredLink> {
    let links = [(FILTERS, verb, FILTER_KEY), (views::OF_ROUTE, at, &*template_key(action)), (ACTION, at, action)]
        .map(|(rule, at, key)| link(&rule, at, key, controller, action));
    links.into()
}

fn link(rule: &Rule, at: Span, key: &str, controller: &str, action: &str) -> WiredLink {
    WiredLink { words: vec![Spelling::of(controller), Spelling::of(action)], ..WiredLink::new(rule.name, at, key) }
}

/// Any method of a controller, or of one of its concerns, may be a filter.
pub fn keys(unit: &Unit, symbol: SymbolIndex) -> Vec<Name> {
    let path = unit.file.path.as_str();
    let may_be_filter = || {
        let is_named = |link: &WiredLink| link.rule == CALLBACK.name && link.word(0).ends_with("_action");
        path.contains("controllers/") || unit.facts.wiring.links.iter().any(is_named)
    };
    let is_method = path.ends_with(".rb") && unit.facts.symbol(symbol).kind.is_callable();
    Vec::from_iter((is_method && may_be_filter()).then(|| FILTER_KEY.into()))
}

/// `get :show` under `describe StoriesController`, or in `StoriesControllerTest`.
pub fn read_tests(code: Code, wiring: &mut Wiring) {
    // The groups and classes that are open, each with its controller.
    let mut open: Vec<(Span, String)> = Vec::new();
    for node in code.root.descendants() {
        while open.pop_if(|(span, _)| span.end <= node.start()).is_some() {}
        if node.kind() == "class" {
            let name = node.field("name").and_then(|name| code.facts.symbol_at(name.start()));
            let name = name.map(|class| code.facts.qualified_name(class)).unwrap_or_default();
            open.extend(name.strip_suffix("Test").and_then(path_of).map(|path| (node.span(), path)));
        }
        let Some((call, first)) = CallSite::of(node).and_then(|call| Some((call, call.argument(0)?))) else { continue };
        match call.name.text() {
            "describe" | "tests" if let Some(path) = path_of(&qualified(code, first)) => {
                let around = if call.is("tests") { node.ancestors().next().unwrap_or(node) } else { node };
                open.push((around.span(), path));
            }
            verb if (METHODS.contains(&verb) || verb == "process") && call.receiver.is_none() => {
                let action = code.string(first).filter(|it| !it.is_empty() && !it.contains('/'));
                if let Some(((_, controller), action)) = open.last().zip(action) {
                    wiring.links.push(link(&TEST, first.span(), &action, controller, &action));
                }
            }
            _ => {}
        }
    }
}

/// A constant, with the modules that are open around it.
fn qualified(code: Code, constant: Node) -> String {
    let around = code.facts.symbol_at(constant.start()).into_iter().flat_map(|inner| code.facts.chain(inner));
    let module = around.into_iter().find(|&it| code.facts.symbol(it).kind == SymbolKind::Module);
    let name = constant.text().trim_matches(['"', '\'']);
    match module.filter(|_| !name.contains("::")) {
        Some(module) => format!("{}.{name}", code.facts.qualified_name(module)),
        None => name.trim_start_matches(':').to_owned(),
    }
}

/// `mod/stories` for `Mod::StoriesController`.
pub fn path_of(class: &str) -> Option<String> {
    let name = class.strip_suffix(ENDING).filter(|name| name.starts_with(char::is_uppercase) && !name.contains(' '))?;
    Some(underscored(&name.replace("::", "/").replace('.', "/")))
}

/// The class of the nearest controller with this path. Case does not count, since an application may have acronyms.
pub fn controller(resolver: &mut Resolver, from: &Unit, path: &str) -> Option<SymbolId> {
    let key = (from.id, Name::from(path));
    if let Some(known) = resolver.table::<Controllers>().0.get(&key) {
        return *known;
    }
    let capitalised = |word: &str| word.get(..1).map(|first| first.to_uppercase() + &word[1..]).unwrap_or_default();
    let name = String::from_iter(last_part(path).split('_').map(capitalised)) + ENDING;
    let mut files = files_named(resolver.files, &format!("{}_controller.rb", last_part(path)));
    files.extend(resolver.files_defining(from.rules.family, &name).iter().cloned());
    files.retain(|file| from.file.may_see(file));
    files.sort_by_key(|file| std::cmp::Reverse(shared_folders(&file.path, &from.file.path)));
    let wanted = link_key(&(path.replace('/', ".") + ENDING));
    let class = files.iter().find_map(|file| {
        let unit = resolver.load(file);
        let mut classes = (0..).zip(&unit.facts.symbols).filter(|(_, symbol)| symbol.kind == SymbolKind::Class);
        let (index, _) = classes.find(|&(index, _)| link_key(&unit.facts.qualified_name(index)) == wanted)?;
        Some((unit.id, index))
    });
    *resolver.table::<Controllers>().0.entry(key).or_insert(class)
}

/// What the objects of a controller have under a name.
pub fn methods(resolver: &mut Resolver, from: &Unit, class: SymbolId, name: &str) -> Vec<SymbolId> {
    let object = object_of(resolver, class);
    members_named(resolver, from, &object, name)
}

fn action(resolver: &mut Resolver, unit: &Unit, link: &WiredLink) -> Vec<Found> {
    let Some(class) = controller(resolver, unit, link.word(0)) else { return Vec::new() };
    let found = methods(resolver, unit, class, link.word(1));
    Found::sure(resolver, found)
}

fn filters(resolver: &mut Resolver, unit: &Unit, link: &WiredLink) -> Vec<Found> {
    let Some(class) = controller(resolver, unit, link.word(0)) else { return Vec::new() };
    let (action, mut names) = (link.word(1), Vec::<(Name, Evidence)>::new());
    for (home, index) in lineage(resolver, class).into_iter().rev() {
        let home = resolver.unit(home);
        let callbacks = home.facts.wiring.links_in(home.facts.symbol(index).span).iter();
        let is_own = |it: &&WiredLink| it.rule == CALLBACK.name && home.facts.symbol_at(it.at.start) == Some(index);
        for callback in callbacks.filter(is_own).filter(|it| it.word(0).ends_with("_action")) {
            let (name, [only, except]) = (callback.word(1), [2, 3].map(|word| callback.word(word)));
            let has = |list: &str| list.split(' ').any(|listed| listed == action);
            let is_sure = !only.contains(HOLE) && !except.contains(HOLE);
            let applies = (only.is_empty() || has(only) || only.contains(HOLE)) && !has(except);
            let is_skip = callback.word(0).starts_with("skip_");
            // A filter that is declared again takes the place of the earlier one.
            names.retain(|(earlier, _)| earlier != name || is_skip && !(applies && is_sure));
            let evidence = if is_sure { Evidence::Scoped } else { Evidence::Name { candidates: 1 } };
            names.extend((applies && !is_skip).then(|| (name.into(), evidence)));
        }
    }
    let mut all = Vec::new();
    for (name, evidence) in names {
        let found = methods(resolver, unit, class, &name);
        all.extend(found.into_iter().map(|method| Found::new(resolver, method, evidence)));
    }
    all
}
