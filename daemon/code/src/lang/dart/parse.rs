//! Hides from the grammar what it does not know.

use std::sync::LazyLock;

use regex::Regex;
use tree_sitter::Tree;

use crate::syntax::parse::{BoundedParser, mask};

/// The grammar knows neither the `!` of `done!()` nor the label of a loop.
pub fn parse(parser: &mut BoundedParser, source: &str) -> Option<Tree> {
    static UNKNOWN: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?m-u)[\w)\]](!)\(|^[ \t]*(\w+:)\s*(?:for|while|do)\b").expect("a valid pattern")
    });
    let tree = parser.parse(source)?;
    if !tree.root_node().has_error() {
        return Some(tree);
    }
    let mut hidden = source.to_owned();
    for found in UNKNOWN.captures_iter(source).filter_map(|all| all.get(1).or(all.get(2))) {
        mask(&mut hidden, found.range(), "");
    }
    if hidden == source { Some(tree) } else { parser.parse(&hidden) }
}
