//! Requests to an address that code builds from the name of a route. The name gives only the path, so `POST` to the
//! address of `GET /login` reaches `POST /login`, whatever that is called.

use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::{ANY, Found, Route, routes_called, routes_in};
use crate::model::wiring::WiredLink;
use crate::model::{Evidence, Text};
use crate::resolve::{Resolver, Unit};

/// How far a tag and a form are read.
const MAX_TAG_BYTES: usize = 400;
const MAX_FORM_BYTES: usize = 30_000;

/// The routes that a link reaches whose first word is the name of a route, and whose second is the method. If that is
/// empty and no markup around it tells, the routes that share the path are leads.
pub fn routes_requested(resolver: &mut Resolver, from: &Unit, framework: &str, link: &WiredLink) -> Vec<Found> {
    let (files, name, at) = (resolver.files, link.word(0), link.at.start);
    let named = routes_called(files, from, at, framework, name, None);
    let Some(home) = named.first().and_then(|first| files.file(first.path.as_str())) else { return named };
    let (first, routes) = (&named[0], routes_in(files, &home, &resolver.load(&home).facts));
    let path = routes.iter().find(|route| route.symbol == first.symbol).map(|route| &route.addresses[0].path);
    let is_other = |route: &Route| named.iter().all(|it| it.symbol != route.symbol || it.path != first.path);
    let others = Vec::from_iter(routes.iter().filter(|it| Some(&it.addresses[0].path) == path && is_other(it)));
    let lead = Evidence::Name { candidates: (named.len() + others.len()) as u32 };
    let methods = match link.word(1) {
        "" => files.text(&from.file.path).and_then(|text| methods_in_markup(&text, at)),
        method => Some(vec![method.to_owned()]),
    };
    let Some(methods) = methods else {
        let leads = others.iter().map(|it| Found { symbol: it.symbol, evidence: lead, ..first.clone() });
        return named.iter().cloned().chain(leads).collect();
    };
    let mut all = Vec::new();
    for method in methods {
        let own = routes_called(files, from, at, framework, name, Some(&method));
        let other =
            others.iter().find(|it| it.declared.method == ANY || it.declared.method.eq_ignore_ascii_case(&method));
        all.extend(other.filter(|_| own.is_empty()).map(|route| Found { symbol: route.symbol, ..first.clone() }));
        all.extend(own);
    }
    if all.is_empty() { named.into_iter().map(|it| Found { evidence: lead, ..it }).collect() } else { all }
}

/// The method of the link or the form whose address is the code at an offset of a template. Each button of a form may
/// have its own.
pub fn methods_in_markup(text: &Text, at: u32) -> Option<Vec<String>> {
    fn pattern(source: &str) -> Regex {
        Regex::new(source).expect("a valid pattern")
    }
    static OPENING: LazyLock<Regex> = LazyLock::new(|| {
        pattern(r#"\s(href|src|action|hx-(?:get|post|put|patch|delete))=["']?(?:<%=|\{[{%]|\{!!)\s*[\w.:]*\(?\s*$"#)
    });
    static METHOD: LazyLock<Regex> = LazyLock::new(|| pattern(r#"(?i)[\s-]method=["']?(\w*)"#));
    static OVERRIDE: LazyLock<Regex> =
        LazyLock::new(|| pattern(r#"(?:@method|method_field)\(\s*["']?(\w*)|name=["']_method["']\s+value=["'](\w*)"#));
    let (source, at) = (text.as_str(), at as usize);
    let before = source.get(source.ceil_char_boundary(at.saturating_sub(MAX_TAG_BYTES))..at)?;
    let opening = OPENING.captures(before)?;
    if let Some(method) = opening[1].strip_prefix("hx-") {
        return Some(vec![method.to_ascii_uppercase()]);
    }
    let start =
        before[..opening.get(0)?.start()].rmatch_indices('<').find(|(at, _)| !before[*at..].starts_with("<%"))?;
    let rest = &source[at - before.len() + start.0..source.floor_char_boundary(at + MAX_FORM_BYTES)];
    let (end, _) = rest.match_indices('>').find(|(end, _)| !rest[..*end].ends_with(['%', '-', '=']))?;
    let form = rest.split("</form").next().filter(|_| &opening[1] == "action");
    let said = |found: Captures| found.get(1).or(found.get(2)).map_or("", |it| it.as_str()).to_ascii_uppercase();
    let mut methods = Vec::from_iter(OVERRIDE.captures_iter(form.unwrap_or_default()).map(said));
    if methods.is_empty() {
        // A component may have a method of its own.
        let usual = (!rest.starts_with("<x-") || form.is_none()).then(|| "GET".to_owned());
        methods.push(METHOD.captures(&rest[..end]).map(said).or(usual)?);
    }
    methods.sort_unstable();
    methods.dedup();
    Some(methods).filter(|all| all.iter().all(|method| !method.is_empty()))
}
