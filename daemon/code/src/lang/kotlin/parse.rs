//! Mends the Kotlin grammar's reading of `@Target(..) annotation class Name`, which to it is a call of the infix
//! function `class`.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::Regex;
use tree_sitter::Tree;

use crate::syntax::parse::{BoundedParser, mask};

/// A modifier that changes nothing for us. After two modifiers, the grammar expects a declaration.
const MODIFIER: &str = "open ";

pub fn parse(parser: &mut BoundedParser, source: &str) -> Option<Tree> {
    static MODIFIED: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?-u)\b([a-z]+)[ \t]+(?:class|interface|object)\b").expect("a valid pattern"));
    let tree = parser.parse(source)?;
    let mut hidden = Cow::Borrowed(source);
    for found in MODIFIED.captures_iter(source) {
        let (Some(words), Some(modifier)) = (found.get(0), found.get(1)) else { continue };
        let call = tree.root_node().descendant_for_byte_range(words.start(), words.end());
        let annotated = call.filter(|call| call.kind() == "infix_expression").and_then(|call| call.parent());
        let Some(annotated) = annotated.filter(|parent| parent.kind() == "annotated_expression") else { continue };
        let annotation = annotated.start_byte()..modifier.start();
        if modifier.as_str() != "enum" {
            mask(hidden.to_mut(), modifier.range(), "");
        } else if annotation.len() >= MODIFIER.len() {
            mask(hidden.to_mut(), annotation, MODIFIER);
        }
    }
    match hidden {
        Cow::Borrowed(_) => Some(tree),
        Cow::Owned(mended) => parser.parse(&mended),
    }
}
