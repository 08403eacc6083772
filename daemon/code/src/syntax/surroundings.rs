//! Tells whether places in a file lie in a comment, a string, markup or code. Facts do not keep that, so it parses.

use tree_sitter::TreeCursor;

use super::{Syntax, parse};
use crate::model::Text;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Surrounding {
    Code,
    Comment,
    /// Also a symbol of Ruby, a here-document and the text between JSX tags.
    String,
    /// What stands outside the code, as the HTML of a PHP file does.
    Markup,
}

/// One for each offset. None if the text cannot be parsed.
pub fn surroundings(syntax: &Syntax, text: &Text, offsets: &[u32]) -> Option<Vec<Surrounding>> {
    let tree = parse::parse(syntax.grammar()?, text.as_str())?;
    Some(offsets.iter().map(|&offset| around(tree.walk(), offset as usize)).collect())
}

/// The innermost node decides, since a string can hold code again.
fn around(mut cursor: TreeCursor, offset: usize) -> Surrounding {
    let mut found = Surrounding::Code;
    while cursor.goto_first_child_for_byte(offset).is_some() && cursor.node().start_byte() <= offset {
        let kind = cursor.node().kind();
        let has = |words: &[&str]| words.iter().any(|word| kind.contains(word));
        found = match kind {
            _ if has(&["comment"]) => return Surrounding::Comment,
            "text" => Surrounding::Markup,
            _ if has(&["interpolation", "substitution"]) => Surrounding::Code,
            _ if has(&["string", "heredoc", "nowdoc", "symbol", "regex", "_text"]) => Surrounding::String,
            _ => found,
        };
    }
    found
}
