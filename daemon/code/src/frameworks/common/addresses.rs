//! The one notation for the paths of routes: `/notes/{id}`, with `{id?}` for a segment that may be missing, `{*rest}`
//! for any number of them, and `{…}` for a part that is computed.

use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::constraints::pattern_after_colon;
use super::{Constraint, HOLE, RouteAddress, converter_pattern};
use crate::model::Name;

pub(super) const COMPUTED: &str = "{…}";
pub(super) const MAX_SEGMENTS: usize = 32;

pub(super) fn segments(path: &str) -> impl DoubleEndedIterator<Item = &str> {
    path.split('/').filter(|segment| !segment.is_empty())
}

/// `/cart` and `handler=Clear`, for the path `/cart?handler=Clear`.
pub(super) fn without_query(path: &str) -> (&str, &str) {
    path.rsplit_once('?').filter(|(_, query)| query.contains('=') && !query.contains(['}', '/'])).unwrap_or((path, ""))
}

/// `inner` under `outer`, with one slash between them.
pub(super) fn joined(outer: &RouteAddress, inner: &RouteAddress) -> RouteAddress {
    let path = match (outer.path.as_str(), inner.path.as_str()) {
        (only, "") | ("", only) => only.to_owned(),
        (outer, inner) => format!("{}/{}", outer.trim_end_matches('/'), inner.trim_start_matches('/')),
    };
    let name = if inner.name.is_empty() { inner.name.clone() } else { outer.name.clone() + &inner.name };
    RouteAddress { path, name, is_for_tests: outer.is_for_tests || inner.is_for_tests, constraints: Vec::new() }
}

impl RouteAddress {
    /// Makes a whole path canonical, and keeps beside it what its parameters admit.
    pub(super) fn settle(&mut self, declared: &[(Name, Name)]) {
        let (path, written) = canonical(&self.path);
        (self.constraints, self.path) = (Constraint::all(&path, &written, declared), path);
    }
}

/// From `:id`, `<int:id>`, `{id:\d+}`, `{rest...}`, `*rest` and their like. Also gives the name of each
/// parameter, with the pattern that it has to fit or an empty one.
pub(super) fn canonical(path: &str) -> (String, Vec<(Name, Name)>) {
    static PARAMETER: LazyLock<Regex> = LazyLock::new(|| {
        let braces = r"\{(?<stars>\**)(?<a>\w*)(?<detail>(?:[^{}]|\{[^{}]*\})*)\}";
        let angles = r"<(?:(?<converter>[^<>:]+):)?(?<b>\w+)>";
        let colon = r"(?<before>^|[/.(-]):(?<c>\w+)(?:\((?<pattern>[^()]*)\))?(?<mark>[?*+]?)";
        let star = r"(?<slash>^|/)\*+(?<d>\w*)";
        Regex::new(&[braces, angles, colon, star].join("|")).expect("a valid pattern")
    });
    let mut parameters = Vec::<(Name, Name)>::new();
    let path = PARAMETER.replace_all(path, |found: &Captures| {
        let part = |name| found.name(name).map_or("", |it| it.as_str());
        let (name, detail) = (["a", "b", "c", "d"].map(part).concat(), part("detail"));
        let is_rest = !part("stars").is_empty()
            || found.name("slash").is_some()
            || part("converter") == "path"
            || matches!(part("mark"), "*" | "+")
            || matches!(detail, "..." | ":path" | ":.*" | ":.+" | "=**");
        let is_optional = part("mark") == "?" || detail.ends_with('?') || detail.starts_with('=');
        let before = [part("before"), part("slash")].concat();
        let pattern = match detail.strip_prefix(':') {
            Some(detail) => pattern_after_colon(detail),
            None if found.name("pattern").is_some() => part("pattern"),
            None => converter_pattern(part("converter")),
        };
        parameters.extend((!matches!(detail, "$" | "…")).then(|| (name.as_str().into(), pattern.into())));
        match (is_rest, is_optional) {
            _ if detail == "$" => before,
            _ if detail == "…" => COMPUTED.to_owned(),
            (true, _) => format!("{before}{{*{name}}}"),
            (_, true) => format!("{before}{{{name}?}}"),
            _ => format!("{before}{{{name}}}"),
        }
    });
    (format!("/{}", path.trim_start_matches('/').replace(HOLE, COMPUTED)), parameters)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_notation_gives_the_same_path() {
        for path in ["/a/:id", "a/<int:id>", "/a/<id>", r"/a/{id:\d{2}}", r"/a/:id(\d+)", "/a/{id:int}", "/a/{id}"] {
            assert_eq!(canonical(path).0, "/a/{id}", "{path}");
        }
        for path in ["/a/*rest", "/a/{rest...}", "/a/<path:rest>", "/a/{**rest}", "/a/{rest:path}", "/a/:rest*"] {
            assert_eq!(canonical(path).0, "/a/{*rest}", "{path}");
        }
        assert_eq!(canonical("/a/:id?").0, "/a/{id?}");
        assert_eq!(canonical("/notes:search/:a.:b").0, "/notes:search/{a}.{b}");
        assert_eq!(canonical("/{$}").0, "/");
        assert_eq!(canonical("\0/a").0, "/{…}/a");
    }
}
