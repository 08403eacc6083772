//! Hides the parts of newer TypeScript that the grammar does not know, none of which defines or uses anything.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::Regex;
use tree_sitter::Tree;

use crate::syntax::parse::{BoundedParser, mask};

pub fn parse(parser: &mut BoundedParser, source: &str) -> Option<Tree> {
    // The variance in `<in out T>`, which may follow a comment's line, and the `type` of `export type * from`.
    static UNKNOWN: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?-u)[<,\n]\s*(in out|in|out) [A-Z]\w*(?:\s*[,>=]| extends )|export (type) \*")
            .expect("a valid pattern")
    });
    let mut hidden = Cow::Borrowed(source);
    let mut at = 0;
    // Matches may share a comma, so each search starts where the last word ended.
    while let Some(word) = UNKNOWN.captures_at(source, at).and_then(|found| found.get(1).or(found.get(2))) {
        mask(hidden.to_mut(), word.range(), "");
        at = word.end();
    }
    parser.parse(&hidden)
}
