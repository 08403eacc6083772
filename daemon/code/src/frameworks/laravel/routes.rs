//! The calls of `Route`, the groups around them, and the files that providers and `bootstrap/app.php` put in groups.

use super::actions::{self, Action, HANDLE};
use super::loops::Turn;
use super::{NAME, class_named, constraints, resources};
use crate::frameworks::common::*;
use crate::model::wiring::{DeclaredRoute, HAS_MOUNTS, Holder, Mount, Piece, Precedence, Spelling, WiredLink, Wiring};
use crate::model::{Name, Span};
use crate::resolve::{Resolver, Unit};
use crate::syntax::lower::Node;

/// Unless something says otherwise, its routes lie under [`API_PREFIX`].
const API_FILE: &str = "routes/api.php";
const API_PREFIX: &str = "api";
/// The start of the name of a file that is relative to the one that names it.
const HERE: &str = "./";

/// What a group, or the calls chained to a route, say about it.
#[derive(Clone, Default)]
pub(super) struct Attributes<'t> {
    prefix: Spelling,
    pub name: Name,
    pub controller: Option<Node<'t>>,
    /// Of the controllers that strings name, with a backslash after it.
    pub namespace: String,
    middleware: Vec<Node<'t>>,
    without_middleware: Vec<Node<'t>>,
    constraints: Vec<(Name, Name)>,
    has_domain: bool,
}

/// One statement that makes routes.
pub(super) struct Chain<'t> {
    pub code: Code<'t>,
    /// In the order of the text.
    pub calls: Vec<CallSite<'t>>,
    pub attributes: Attributes<'t>,
    pub turn: Turn<'t>,
    on: Holder,
}

impl<'t> Attributes<'t> {
    fn set(&mut self, code: Code<'t>, key: &str, value: Node<'t>) {
        match key {
            "prefix" => self.prefix = below(&self.prefix, &code.spelling(value)),
            "name" | "as" => self.name += &code.string(value).unwrap_or(Name::from_iter([HOLE])),
            "controller" => self.controller = class_named(value),
            "namespace" => self.namespace.extend(code.string(value).map(|it| format!("{}\\", it.trim_matches('\\')))),
            "middleware" => self.middleware.extend(one_or_many(value)),
            "domain" => self.has_domain = true,
            "where" => self.constraints.extend(constraints::listed(code, value)),
            "withoutMiddleware" => self.without_middleware.extend(one_or_many(value)),
            _ => {}
        }
    }

    fn middleware(&self, code: Code) -> Vec<WiredLink> {
        let is_run = |it: &&Node| self.without_middleware.iter().all(|other| other.text() != it.text());
        self.middleware.iter().filter(is_run).filter_map(|&it| actions::middleware(code, it)).collect()
    }

    fn set_all(&mut self, code: Code<'t>, array: Node<'t>) {
        entries(array).for_each(|it| self.set(code, it.label_text().unwrap_or_default(), it.value));
    }
}

impl<'t> Chain<'t> {
    /// The arguments of each chained call with this name.
    pub fn given(&self, name: &'static str) -> impl Iterator<Item = CallSite<'t>> {
        self.calls.iter().copied().filter(move |call| call.is(name))
    }

    pub fn route(&self, method: &str, path: &Spelling, at: Span, handler: Option<WiredLink>) -> DeclaredRoute {
        let Attributes { prefix, name, without_middleware, .. } = &self.attributes;
        let middleware = self.attributes.middleware(self.code);
        let words = without_middleware.iter().take(1).map(|it| Spelling::of(it.text())).collect();
        let around =
            WiredLink { words, ..WiredLink::new(actions::AROUND_FILE.name, self.calls[0].name.span(), HANDLE) };
        let path = below(prefix, &self.with_wildcards(path));
        let may_pass_on = self.attributes.has_domain || self.given("fallback").next().is_some();
        // `ping{format?}` answers to `ping` too.
        let shorter = path.literal().and_then(|it| Some(it.strip_suffix("?}")?.rsplit_once('{')?.0));
        DeclaredRoute {
            method: method.to_ascii_uppercase().into(),
            other_paths: Vec::from_iter(shorter.filter(|it| !it.is_empty() && !it.ends_with('/')).map(Name::from)),
            path,
            on: self.on.clone(),
            name: name.clone(),
            span: self.calls[self.calls.len() - 1].node.span(),
            name_span: at,
            owns_text: true,
            constraints: self.attributes.constraints.clone(),
            precedence: if may_pass_on { Precedence::None } else { Precedence::InFile },
            handlers: [around].into_iter().chain(middleware).chain(handler).collect(),
            ..DeclaredRoute::default()
        }
    }

    /// `where('path', '.*')` lets a parameter take any number of segments.
    fn with_wildcards(&self, path: &Spelling) -> Spelling {
        let Some(mut path) = path.literal().map(str::to_owned) else { return path.clone() };
        for call in self.given("where") {
            let listed = call.unlabelled().flat_map(entries).filter_map(|it| Some((it.label?, it.value)));
            for (name, pattern) in call.argument(0).zip(call.argument(1)).into_iter().chain(listed) {
                let takes_all = [".*", ".+"]
                    .iter()
                    .any(|any| pattern.text().trim_end_matches(['$', ')', '\'', '"']).ends_with(any));
                if let Some(name) = self.code.string(name).filter(|_| takes_all) {
                    path = ["}", "?}"]
                        .iter()
                        .fold(path, |path, end| path.replace(&format!("{{{name}{end}"), &format!("{{*{name}}}")));
                }
            }
        }
        Spelling::of(&path)
    }
}

/// With one slash between them, and none after.
fn below(outer: &Spelling, inner: &Spelling) -> Spelling {
    let (mut whole, mut inner) = (outer.clone(), inner.clone());
    if let Some(Piece::Text(first)) = inner.0.first_mut() {
        *first = first.trim_start_matches('/').into();
    }
    if let Some(Piece::Text(last)) = inner.0.last_mut() {
        *last = last.trim_end_matches('/').into();
    }
    whole.push(if outer.0.is_empty() || inner.literal() == Some("") { "" } else { "/" });
    whole.append(&inner);
    whole
}

pub fn read(code: Code, wiring: &mut Wiring) {
    // The closures of the groups that are open.
    let mut open: Vec<(Span, Attributes)> = Vec::new();
    let has_router = ["Illuminate\\Routing\\Router", "Lumen"].iter().any(|word| code.root.text().contains(word));
    for node in code.root.descendants() {
        while open.pop_if(|(span, _)| span.end <= node.start()).is_some() {}
        let around = open.iter().rfind(|(span, _)| span.contains(node.start()));
        let on = around.map_or(Holder::File, |(span, _)| Holder::At(span.start));
        let mut mount = |parent, files: Node, prefix: Spelling, group: Option<&str>| {
            let outer = around.into_iter().flat_map(|(_, outer)| outer.middleware(code));
            let middleware = Vec::from_iter(outer.chain(group.map(|name| actions::group(name, files.span()))));
            mount_files(code, files, Mount { parent, prefix, ..Mount::default() }, &middleware, wiring);
        };
        if matches!(node.kind(), "require_expression" | "require_once_expression" | "include_expression") {
            node.last().into_iter().for_each(|file| mount(on.clone(), file, Spelling::default(), None));
        }
        let Some(last) = CallSite::of(node) else { continue };
        if last.is("loadRoutesFrom") {
            last.argument(0).into_iter().for_each(|file| mount(on.clone(), file, Spelling::default(), None));
        } else if last.is("withRouting") {
            let prefix = last.option("apiPrefix").map_or(Spelling::of(API_PREFIX), |it| code.spelling(it));
            last.option("api").into_iter().for_each(|files| mount(Holder::Top, files, prefix.clone(), Some("api")));
            last.option("web")
                .into_iter()
                .for_each(|files| mount(Holder::Top, files, Spelling::default(), Some("web")));
            wiring.routes.extend(last.option("health").map(|path| DeclaredRoute {
                method: "GET".into(),
                path: code.spelling(path),
                span: path.span(),
                name_span: path.span(),
                ..DeclaredRoute::default()
            }));
        }
        if node.role() == "object" {
            continue;
        }
        let mut calls = Vec::from_iter(std::iter::successors(Some(last), |call| call.before()));
        calls.reverse();
        let is_router = |it: Node| is_facade(code, it) || it.text() == "$router" && (has_router || around.is_some());
        if calls[0].receiver.is_some_and(is_router) {
            wiring.links.extend(constraints::declared(code, last));
            let outer = around.map(|(_, outer)| outer.clone()).unwrap_or_default();
            let attributes = Attributes { prefix: Spelling::default(), name: Name::default(), ..outer };
            let is_group = calls.iter().any(|call| call.is("group"));
            for turn in if is_group { vec![Turn::default()] } else { Turn::all(code, node) } {
                let (calls, attributes, on) = (calls.clone(), attributes.clone(), on.clone());
                open.extend(statement(Chain { code, calls, attributes, turn, on }, wiring));
            }
        }
    }
}

fn is_facade(code: Code, class: Node) -> bool {
    match class.text() {
        "Route" => {
            code.imported(code.expr(class)).is_none_or(|path| path == "Route" || path.ends_with("Facades.Route"))
        }
        name => name == "\\Route" || name.ends_with("Support\\Facades\\Route"),
    }
}

/// Gives the closure of a group, with what holds inside it.
fn statement<'t>(mut chain: Chain<'t>, wiring: &mut Wiring) -> Option<(Span, Attributes<'t>)> {
    let code = chain.code;
    let is_main = |call: &CallSite| {
        let name = call.name.text();
        matches!(name, "group" | "macro") || Action::method_of(name).is_some() || resources::is_maker(name)
    };
    let position = chain.calls.iter().position(is_main)?;
    let main = chain.calls[position];
    for (at, call) in chain.calls.iter().enumerate().filter(|&(at, _)| at != position) {
        chain.attributes.constraints.extend(constraints::of_call(code, *call));
        // That of a resource names one of its actions.
        if !(at > position && call.is("name") && resources::is_maker(main.name.text())) {
            call.unlabelled().for_each(|value| chain.attributes.set(code, call.name.text(), value));
        }
    }
    if resources::is_maker(main.name.text()) {
        wiring.routes.extend(resources::routes(&chain, main));
        return None;
    } else if let Some(action) = Action::of(&chain, main) {
        action.options.into_iter().for_each(|options| chain.attributes.set_all(code, options));
        let handler = action.handler(&chain);
        wiring.routes.extend(action.methods.iter().map(|it| chain.route(it, &action.path, action.at, handler.clone())));
        return None;
    }
    let body = main.arguments().last().filter(|_| main.is("group") || main.is("macro"))?.value;
    match main.argument(0).filter(|first| first.span() != body.span()) {
        // Nothing shows where a macro is called, nor what a computed array holds.
        Some(first) if first.kind() != "array_creation_expression" => chain.attributes.prefix = Spelling::unknown(),
        first => first.into_iter().for_each(|options| chain.attributes.set_all(code, options)),
    }
    let Attributes { prefix, name, .. } = chain.attributes.clone();
    let mount = Mount { parent: chain.on, prefix, name_prefix: name, ..Mount::default() };
    if matches!(body.kind(), "anonymous_function" | "arrow_function") {
        wiring.mounts.push(Mount { child: Holder::At(body.start()), ..mount });
        return Some((body.span(), chain.attributes));
    }
    mount_files(code, body, mount, &chain.attributes.middleware(code), wiring);
    None
}

fn mount_files(code: Code, files: Node, mount: Mount, middleware: &[WiredLink], wiring: &mut Wiring) {
    for file in one_or_many(files).into_iter().filter_map(|file| file_named(code, file)) {
        wiring.links.extend(middleware.iter().map(|it| actions::mounted_with(it.clone(), &file)));
        wiring.mounts.push(Mount { child: Holder::Named(file.into()), ..mount.clone() });
    }
}

/// `base_path('routes/api.php')`, `module_path('Blog', 'routes/web.php')` or `__DIR__ . '/auth.php'`.
fn file_named(code: Code, node: Node) -> Option<String> {
    let node = unwrapped(node);
    let last = CallSite::of(node).map_or(node.last().filter(|_| !is_string(node)), |call| call.unlabelled().last());
    let path = code.string(last.unwrap_or(node)).filter(|path| path.ends_with(".php"))?;
    let start = if node.text().starts_with("__DIR__") { HERE } else { "" };
    Some(format!("{start}{}", path.trim_start_matches('/')))
}

/// A path that is not relative to its file is sought from each folder around that.
pub fn locate(resolver: &mut Resolver, unit: &Unit, path: &str) -> Vec<Anchor> {
    let folders = std::iter::successors(unit.file.path.parent(), |folder| folder.parent());
    let mut folders = folders.take(if path.starts_with(HERE) { 1 } else { usize::MAX });
    let file = folders.find_map(|folder| resolver.files.file(folder.join(path).ok()?.as_str()));
    Vec::from_iter(file.map(|file| Anchor::of_file(file.path)))
}

pub fn settle(resolver: &mut Resolver, unit: &Unit, mut declared: Vec<DeclaredRoute>) -> Vec<DeclaredRoute> {
    // Without an import, `Route` may be a class of the application's own.
    if unit.uses().names.find("Illuminate").is_none() {
        let own = resolver.all_named(unit.rules.family, "Route");
        let is_global = |&(home, class): &_| resolver.unit(home).facts.qualified_name(class) == "Route";
        if own.iter().filter(|&&it| resolver.symbol(it).kind.is_type()).any(is_global) {
            return Vec::new();
        }
    }
    if unit.file.path.as_str().ends_with(API_FILE) && !is_mounted(resolver, unit) {
        declared.iter_mut().for_each(|route| put_under_api(unit, route));
    }
    constraints::add_global(resolver, unit, &mut declared);
    declared
}

/// The prefix comes before those of the groups, so the route takes these over.
fn put_under_api(unit: &Unit, route: &mut DeclaredRoute) {
    let mut prefix = Spelling::default();
    while let Some(group) = unit.facts.wiring.mounts.iter().find(|mount| mount.child == route.on) {
        let name = if route.name.is_empty() { Name::default() } else { group.name_prefix.clone() + &route.name };
        (prefix, route.name, route.on) = (below(&group.prefix, &prefix), name, group.parent.clone());
    }
    let prefix = below(&Spelling::of(API_PREFIX), &prefix);
    route.path = below(&prefix, &route.path);
    let others = route.other_paths.iter().map(|path| below(&prefix, &Spelling::of(path)));
    route.other_paths = others.filter_map(|path| path.literal().map(Name::from)).collect();
}

fn is_mounted(resolver: &mut Resolver, routes: &Unit) -> bool {
    let own = [Anchor::of_file(routes.file.path.clone())];
    resolver.files.mentioning(HAS_MOUNTS).iter().any(|file| {
        let unit = resolver.load(file);
        let mut mounts = unit.facts.wiring.mounts.iter().filter(|mount| mount.framework == NAME);
        mounts.any(|mount| matches!(&mount.child, Holder::Named(path) if locate(resolver, &unit, path) == own))
    })
}
