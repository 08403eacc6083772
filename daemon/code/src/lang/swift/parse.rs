//! Hides from the grammar what it does not know.

use tree_sitter::Tree;

use crate::syntax::parse::{BoundedParser, mask};

const UNSAFE: &str = "nonisolated(unsafe)";

/// The grammar knows neither `()` as an argument, nor `nonisolated(unsafe)` on a local variable.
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
    if hidden == source { Some(tree) } else { parser.parse(&hidden) }
}
