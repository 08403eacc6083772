//! Request mappings, and the redirects that lead to them. A mapping is a route for each controller that has its method,
//! be that its own, inherited or implemented.

use rustc_hash::FxHashMap;

use super::annotations::Annotation;
use super::beans::COMPONENTS;
use super::{NAME, settings};
use crate::frameworks::common::*;
use crate::model::wiring::{DeclaredRoute, Holder, Router, Spelling, WiredLink, Wiring};
use crate::model::{RelPath, SymbolIndex, Words};
use crate::resolve::{Files, Resolver, SymbolId, Unit};

pub const REDIRECT: Rule = Rule { name: "spring redirect", follow: redirect };
/// These run before each handler of their controller.
pub const BEFORE_HANDLERS: Words = &["ModelAttribute", "InitBinder"];
const CONTROLLERS: Words = &["Controller", "RestController", "RepositoryRestController", "BasePathAwareController"];
const PATHS: Words = &["value", "path"];
const MAX_BEFORE_HANDLERS: usize = 16;
const MAX_PATHS: usize = 16;

pub fn read(code: Code, all: &[Annotation], wiring: &mut Wiring) {
    let facts = code.facts;
    let mut before = FxHashMap::<Option<SymbolIndex>, Vec<SymbolIndex>>::default();
    for it in all.iter().filter(|it| it.is_on_symbol && BEFORE_HANDLERS.contains(&it.name)) {
        let is_handler = || all.iter().any(|other| other.symbol == it.symbol && other.name.ends_with("Mapping"));
        let of_class = before.entry(facts.symbol(it.symbol).parent).or_default();
        of_class.extend((of_class.len() < MAX_BEFORE_HANDLERS && !is_handler()).then_some(it.symbol));
    }
    for mapping in all.iter().filter(|it| it.is_on_symbol) {
        let symbol = facts.symbol(mapping.symbol);
        let mut methods: Vec<String> = match mapping.name.strip_suffix("Mapping").map(str::to_ascii_lowercase) {
            Some(verb) if METHODS.contains(&verb.as_str()) => vec![verb.to_ascii_uppercase()],
            Some(verb) if verb == "request" => mapping.items(&["method"]).map(|it| it.last_name.clone()).collect(),
            _ => continue,
        };
        methods.extend(methods.is_empty().then(|| ANY.to_owned()));
        let mut paths = Vec::from_iter(mapping.items(PATHS).take(MAX_PATHS).map(|it| (it.spelling.clone(), it.span)));
        paths.extend(paths.is_empty().then(|| (Spelling::default(), mapping.span)));
        for (path, at) in paths {
            if symbol.kind.is_type() {
                wiring.routers.push(Router {
                    holder: Holder::At(symbol.name_span.start),
                    prefix: path,
                    ..Router::default()
                });
                continue;
            }
            let runs = before.get(&symbol.parent).into_iter().flatten().chain([&mapping.symbol]);
            let handlers = Vec::from_iter(runs.map(|&it| own_handler(facts, it, at)));
            wiring.routes.extend(methods.iter().take(MAX_PATHS).map(|method| DeclaredRoute {
                method: method.into(),
                path: path.clone(),
                span: mapping.span,
                name_span: at,
                handlers: handlers.clone(),
                ..DeclaredRoute::default()
            }));
        }
    }
    for string in code.root.descendants().filter(|it| is_string(*it) && it.text().starts_with("\"redirect:")) {
        let sums = string.ancestors().take_while(|it| it.kind() == "binary_expression" && it.has("+"));
        let words = vec![code.spelling(sums.last().unwrap_or(string))];
        wiring.links.push(WiredLink { words, ..WiredLink::new(REDIRECT.name, string.span(), REQUEST_KEY) });
    }
}

pub fn settle(resolver: &mut Resolver, unit: &Unit, declared: Vec<DeclaredRoute>) -> Vec<DeclaredRoute> {
    let (mut routes, mut known) = (Vec::new(), FxHashMap::default());
    for route in declared {
        let Some(method) = handler_of(&route) else { continue };
        let Some(class) = unit.facts.symbol(method).parent else { continue };
        for (controller, prefixes) in &*known.entry(class).or_insert_with(|| controllers(resolver, (unit.id, class))) {
            let handler = implementation_in(resolver, *controller, (unit.id, method));
            let home = resolver.unit(handler.0);
            let is_own = handler == (unit.id, method);
            if !is_own && home.facts.wiring.routes.iter().any(|it| handler_of(it) == Some(handler.1)) {
                continue;
            }
            let mut handlers = route.handlers.clone();
            if let Some(last) = handlers.last_mut().filter(|_| !is_own) {
                *last = settled_handler(resolver, handler, last.at, &last.key);
            }
            let (own, place) = (spelled(resolver, unit, &route.path), resolver.unit(controller.0).file.path.clone());
            for prefix in prefixes {
                let route = DeclaredRoute { handlers: handlers.clone(), ..route.clone() };
                routes.push(served_at(resolver.files, &place, &joined(prefix, &own), route));
            }
        }
    }
    routes
}

/// A route of the file at `place` with its path, as the settings complete that.
pub fn served_at(files: &dyn Files, place: &RelPath, path: &str, route: DeclaredRoute) -> DeclaredRoute {
    let (context, path) = (settings::context_path(files, place), settings::filled_in(files, place, path));
    // One star stands for one segment.
    let path = Vec::from_iter(path.split('/').map(|it| if it == "*" { "{_}" } else { it })).join("/");
    // Tests, templates and redirects leave the context path out.
    let other_paths = Vec::from_iter((!context.is_empty()).then(|| path.as_str().into()));
    DeclaredRoute { path: Spelling::of(&joined(&context, &path)), other_paths, ..route }
}

fn handler_of(route: &DeclaredRoute) -> Option<SymbolIndex> {
    route.handlers.last()?.symbol
}

fn joined(outer: &str, inner: &str) -> String {
    match inner {
        "" => outer.to_owned(),
        _ => format!("{}/{}", outer.trim_end_matches('/'), inner.trim_start_matches('/')),
    }
}

/// The controllers that are or derive from a type, each with the paths of its nearest mapping.
fn controllers(resolver: &mut Resolver, class: SymbolId) -> Vec<(SymbolId, Vec<String>)> {
    let mut all = Vec::new();
    for &heir in with_heirs(resolver, class).iter() {
        let (ancestors, is_apart) =
            (lineage(resolver, heir), resolver.unit(heir.0).is_test(Some(heir.1)) && heir != class);
        let is_controller = is_marked(resolver, heir, CONTROLLERS)
            || is_marked(resolver, heir, COMPONENTS)
                && ancestors.iter().any(|&it| is_marked(resolver, it, CONTROLLERS));
        if is_controller && !is_apart && is_concrete(resolver, heir) {
            let mut prefixes = nearest_prefixes(resolver, &ancestors, NAME);
            prefixes.extend(prefixes.is_empty().then(String::new));
            all.push((heir, prefixes));
        }
    }
    all
}

/// An annotation of ours counts as those that stand on it.
fn is_marked(resolver: &mut Resolver, class: SymbolId, names: Words) -> bool {
    has_attribute(resolver, class, names)
        || own_annotations(resolver, class).iter().any(|&own| has_attribute(resolver, own, names))
}

fn redirect(resolver: &mut Resolver, unit: &Unit, link: &WiredLink) -> Vec<Found> {
    // A test only compares the text.
    if unit.is_test(unit.facts.symbol_at(link.at.start)) {
        return Vec::new();
    }
    let text = spelled(resolver, unit, &link.words[0]);
    let is_variable = |segment: &str| segment.starts_with('{') && segment.ends_with('}');
    let segments = text.trim_start_matches("redirect:").split('/');
    let address =
        Vec::from_iter(segments.map(|it| if is_variable(it) { HOLE.to_string() } else { it.to_owned() })).join("/");
    if address.starts_with(HOLE) {
        Vec::new()
    } else {
        routes_at(resolver.files, unit, link.at.start, Some("GET"), &address)
    }
}
