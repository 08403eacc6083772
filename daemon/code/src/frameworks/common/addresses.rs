//! The one notation for the paths of routes: `/notes/{id}`, with `{id?}` for a segment that may be missing, `{*rest}`
//! for any number of them, and `{…}` for a part that is computed.

use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::{HOLE, RouteAddress};

pub(super) const COMPUTED: &str = "{…}";

/// `inner` under `outer`, with one slash between them.
pub(super) fn joined(outer: &RouteAddress, inner: &RouteAddress) -> RouteAddress {
    let path = match (outer.path.as_str(), inner.path.as_str()) {
        (only, "") | ("", only) => only.to_owned(),
        (outer, inner) => format!("{}/{}", outer.trim_end_matches('/'), inner.trim_start_matches('/')),
    };
    let name = if inner.name.is_empty() { inner.name.clone() } else { outer.name.clone() + &inner.name };
    RouteAddress { path, name, is_for_tests: outer.is_for_tests || inner.is_for_tests }
}

/// From `:id`, `<int:id>`, `{id:\d+}`, `{rest...}`, `*rest` and their like.
pub(super) fn canonical(path: &str) -> String {
    static PARAMETER: LazyLock<Regex> = LazyLock::new(|| {
        let braces = r"\{(?<stars>\**)(?<a>\w*)(?<detail>(?:[^{}]|\{[^{}]*\})*)\}";
        let angles = r"<(?:(?<converter>[^<>:]+):)?(?<b>\w+)>";
        let colon = r"(?<before>^|[/.(-]):(?<c>\w+)(?:\([^()]*\))?(?<mark>[?*+]?)";
        let star = r"(?<slash>^|/)\*+(?<d>\w*)";
        Regex::new(&[braces, angles, colon, star].join("|")).expect("a valid pattern")
    });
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
        match (is_rest, is_optional) {
            _ if detail == "$" => before,
            _ if detail == "…" => COMPUTED.to_owned(),
            (true, _) => format!("{before}{{*{name}}}"),
            (_, true) => format!("{before}{{{name}?}}"),
            _ => format!("{before}{{{name}}}"),
        }
    });
    format!("/{}", path.trim_start_matches('/').replace(HOLE, COMPUTED))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_notation_gives_the_same_path() {
        for path in ["/a/:id", "a/<int:id>", "/a/<id>", r"/a/{id:\d{2}}", r"/a/:id(\d+)", "/a/{id:int}", "/a/{id}"] {
            assert_eq!(canonical(path), "/a/{id}", "{path}");
        }
        for path in ["/a/*rest", "/a/{rest...}", "/a/<path:rest>", "/a/{**rest}", "/a/{rest:path}", "/a/:rest*"] {
            assert_eq!(canonical(path), "/a/{*rest}", "{path}");
        }
        assert_eq!(canonical("/a/:id?"), "/a/{id?}");
        assert_eq!(canonical("/notes:search/:a.:b"), "/notes:search/{a}.{b}");
        assert_eq!(canonical("/{$}"), "/");
        assert_eq!(canonical("\0/a"), "/{…}/a");
    }
}
