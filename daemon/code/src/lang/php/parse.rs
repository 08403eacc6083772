//! Hides from the grammar what PHP takes and it does not: the commas of `<?= $a, $b ?>`, and `<?xml`.

use tree_sitter::Tree;

use crate::syntax::parse::{BoundedParser, mask};

pub fn parse(parser: &mut BoundedParser, source: &str) -> Option<Tree> {
    let tree = parser.parse(source)?;
    if !tree.root_node().has_error() {
        return Some(tree);
    }
    let mut hidden = source.replace("<?xml", "< xml");
    let mut rest = 0;
    while let Some(tag) = source[rest..].find("<?=") {
        rest = join_echoed(source, rest + tag, &mut hidden);
    }
    if hidden == source { Some(tree) } else { parser.parse(&hidden) }
}

/// Makes one expression of all that a tag echoes, and gives where they end.
fn join_echoed(source: &str, tag: usize, hidden: &mut String) -> usize {
    let (mut depth, mut quote, mut bytes) = (0, None, (tag..).zip(source[tag..].bytes()));
    while let Some((at, byte)) = bytes.next() {
        match (quote, byte) {
            (Some(_), b'\\') => _ = bytes.next(),
            (Some(_), _) => quote = quote.filter(|&open| open != byte),
            (None, b'\'' | b'"') => quote = Some(byte),
            (None, b'(' | b'[' | b'{') => depth += 1,
            (None, b')' | b']' | b'}') => depth -= 1,
            (None, b',') if depth == 0 => mask(hidden, at..at + 1, "."),
            (None, b';') if depth == 0 => return at,
            (None, b'?') if source[at..].starts_with("?>") => return at,
            _ => {}
        }
    }
    source.len()
}
