//! Hides from the grammar what it does not know.

use std::sync::LazyLock;

use regex::Regex;
use tree_sitter::Tree;

use crate::syntax::parse::{BoundedParser, mask};

const UNSAFE: &str = "nonisolated(unsafe)";
static UNNAMED: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"(?:\(|, )(_): ").expect("a valid pattern"));
/// No function in a `switch` is indented by less than three steps.
static ON_LOCAL_FUNCTION: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?m)^(?:\t{3,}| {12,})(@MainActor|@Sendable) func ").expect("a valid pattern"));

/// The grammar does not know `()` as an argument, `nonisolated(unsafe)` on a local variable, `_:` in the type of a
/// closure or a case, or an attribute on a function in a `switch`.
pub fn parse(parser: &mut BoundedParser, source: &str) -> Option<Tree> {
    let tree = parser.parse(source)?;
    if !tree.root_node().has_error() {
        return Some(tree);
    }
    let mut hidden = source.to_owned();
    for (at, _) in source.match_indices("())") {
        if source[..at].ends_with('(') || source[..at].ends_with(": ") {
            mask(&mut hidden, at..at + 2, "_v");
        }
    }
    for (at, _) in source.match_indices(UNSAFE) {
        let word = tree.root_node().descendant_for_byte_range(at, at + UNSAFE.len());
        if word.is_none_or(|word| !word.kind().contains("modifier") && word.kind() != UNSAFE) {
            mask(&mut hidden, at..at + UNSAFE.len(), "");
        }
    }
    for found in UNNAMED.captures_iter(source).filter_map(|all| all.get(1)) {
        mask(&mut hidden, found.range(), "a");
    }
    for found in ON_LOCAL_FUNCTION.captures_iter(source).filter_map(|all| all.get(1)) {
        mask(&mut hidden, found.range(), "");
    }
    if hidden == source { Some(tree) } else { parser.parse(&hidden) }
}
