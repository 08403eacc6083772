//! Lets the C# grammar see every branch of an `#if`. By itself it skips all but the first, without any error.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::Regex;
use tree_sitter::Tree;

use crate::syntax::parse::{BoundedParser, mask};

pub fn parse(parser: &mut BoundedParser, source: &str) -> Option<Tree> {
    static BRANCH: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?m)^[ \t]*#[ \t]*el(?:se|if)\b.*").expect("a valid pattern"));
    let mut hidden = Cow::Borrowed(source);
    for directive in BRANCH.find_iter(source) {
        mask(hidden.to_mut(), directive.range(), "");
    }
    parser.parse(&hidden)
}
