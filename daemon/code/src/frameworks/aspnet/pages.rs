//! Razor Pages, whose paths are those of their files, and the components of Blazor that are pages.

use super::projects::area_of;
use crate::frameworks::common::*;
use crate::model::wiring::{DeclaredRoute, Spelling, WiredLink, Wiring};
use crate::model::{FileFacts, Name, RelPath, Span, SymbolIndex, SymbolKind, Text};
use crate::resolve::{Resolver, SymbolId, Unit};

pub const PAGES: Framework = Framework {
    name: "razor pages",
    languages: &["razor"],
    marks: &["@page"],
    read_text,
    keys,
    routing: Routing { rule: "razor page", settle, ..Routing::NONE },
    ..Framework::NONE
};

/// A page's own text does not name its handlers, so all have one key.
const HANDLER_KEY: &str = "@page";

fn read_text(text: &Text, _: &FileFacts, wiring: &mut Wiring) {
    for number in 1..=text.line_count() {
        let line = text.line(number).trim_end();
        let written = line.trim_start_matches('\u{feff}').trim_start();
        let Some(rest) = written.strip_prefix("@page").map(str::trim_start) else { continue };
        let Some(template) =
            rest.strip_prefix('"').and_then(|it| it.strip_suffix('"')).or(rest.is_empty().then_some(""))
        else {
            continue;
        };
        let end = text.line_start(number) + line.len() as u32;
        let span = Span { start: end - written.len() as u32, end };
        let handlers = vec![WiredLink::new(OWN_SYMBOL.name, span, HANDLER_KEY)];
        let (method, path) = ("GET".into(), Spelling::of(template));
        wiring.routes.push(DeclaredRoute { method, path, span, name_span: span, handlers, ..DeclaredRoute::default() });
    }
}

fn keys(unit: &Unit, symbol: SymbolIndex) -> Vec<Name> {
    let symbol = unit.facts.symbol(symbol);
    Vec::from_iter((symbol.kind == SymbolKind::Method && handled(&symbol.name).is_some()).then(|| HANDLER_KEY.into()))
}

/// `OnPostDeleteAsync` handles `POST` for the handler `Delete`.
fn handled(method: &str) -> Option<(String, &str)> {
    let rest = method.strip_prefix("On")?;
    let verb = METHODS.iter().find(|verb| rest.get(..verb.len()).is_some_and(|it| it.eq_ignore_ascii_case(verb)))?;
    let handler = rest.strip_suffix("Async").unwrap_or(rest).get(verb.len()..)?;
    (!handler.starts_with(char::is_lowercase)).then(|| (verb.to_ascii_uppercase(), handler))
}

/// `/Orders/Edit` for `Pages/Orders/Edit.cshtml`, and for the code behind that.
pub fn page_of(path: &RelPath) -> Option<String> {
    let whole = format!("/{path}");
    let (_, below) = whole.split_once("/Pages/")?;
    Some(format!("/{}", below.trim_end_matches(".cs").strip_suffix(".cshtml")?))
}

/// The name of the routes of a page's handler.
pub fn page_key(area: &str, page: &str, handler: &str) -> String {
    format!("{area}:{page}?{handler}").to_ascii_lowercase()
}

fn settle(resolver: &mut Resolver, unit: &Unit, mut declared: Vec<DeclaredRoute>) -> Vec<DeclaredRoute> {
    let shown = template_of(&unit.facts)
        .or_else(|| (0..).zip(&unit.facts.symbols).find(|(_, it)| it.kind.is_type()).map(|it| it.0));
    for route in &mut declared {
        route.handlers = Vec::from_iter(shown.map(|symbol| own_handler(&unit.facts, symbol, route.name_span)));
    }
    if unit.file.path.extension() == Some("razor") {
        declared.retain(|route| !route.path.0.is_empty());
        return declared;
    }
    let Some((route, page)) = declared.first().zip(page_of(&unit.file.path)) else { return Vec::new() };
    let (area, template) = (area_of(&unit.file.path), route.path.literal().unwrap_or_default());
    let whole = if area.is_empty() { page.clone() } else { format!("/{area}{page}") };
    let places = whole.strip_suffix("/Index").into_iter().chain([whole.as_str()]);
    let paths = match template {
        "" => Vec::from_iter(places.map(str::to_owned)),
        _ if template.starts_with(['/', '~']) => vec![template.trim_start_matches('~').to_owned()],
        _ => places.map(|place| format!("{place}/{template}")).collect(),
    };
    let mut handlers = handlers(resolver, unit);
    // A page is shown even if no method handles that.
    if !handlers.iter().any(|(verb, handler, _)| verb == "GET" && handler.is_empty()) {
        handlers.insert(0, ("GET".into(), Name::default(), None));
    }
    let settled = |(verb, handler, method): (String, Name, Option<SymbolId>)| {
        let mut paths = paths.iter().map(|path| with_handler(path, &handler));
        let runs = method.map(|method| settled_handler(resolver, method, route.name_span, HANDLER_KEY));
        DeclaredRoute {
            path: Spelling::of(&paths.next().unwrap_or_default()),
            other_paths: paths.map(Name::from).collect(),
            name: page_key(area, &page, &handler).into(),
            handlers: runs.into_iter().chain(route.handlers.iter().filter(|_| verb == "GET").cloned()).collect(),
            method: verb.into(),
            chosen_by: "handler".into(),
            ..route.clone()
        }
    };
    handlers.into_iter().map(settled).collect()
}

fn with_handler(path: &str, handler: &str) -> String {
    match ["/{handler?}", "/{handler}"].iter().find_map(|token| path.split_once(token)) {
        Some((before, after)) if handler.is_empty() => format!("{before}{after}"),
        Some((before, after)) => format!("{before}/{handler}{after}"),
        None if handler.is_empty() => path.to_owned(),
        None => format!("{path}?handler={handler}"),
    }
}

/// The methods of a page's model that handle a request, each with its verb and its name as a handler.
fn handlers(resolver: &mut Resolver, page: &Unit) -> Vec<(String, Name, Option<SymbolId>)> {
    let model = page.uses().bindings_of("Model").first().map(|binding| resolver.value(page, binding.value));
    let class = model.as_ref().and_then(sole_class).and_then(|class| resolver.symbol_of(class));
    let mut all: Vec<(String, Name, Option<SymbolId>)> = Vec::new();
    for (home, class) in class.map_or_else(Vec::new, |class| lineage(resolver, class)) {
        let home = resolver.unit(home);
        for (method, index) in home.facts.symbols.iter().zip(0..) {
            let is_member = method.parent == Some(class) && method.kind == SymbolKind::Method && method.is_public;
            let Some((verb, handler)) = handled(&method.name).filter(|_| is_member) else { continue };
            if !all.iter().any(|known| known.0 == verb && known.1 == handler) {
                all.push((verb, handler.into(), Some((home.id, index))));
            }
        }
    }
    all
}
