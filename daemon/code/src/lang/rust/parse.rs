//! Lets the Rust grammar see the items inside macro blocks such as `cfg_net! { .. }`, which to it are bare tokens.

use std::borrow::Cow;
use std::ops::Range;

use tree_sitter::{Node, Tree};

use crate::syntax::parse::{BoundedParser, mask};

/// How deep macro blocks may nest and still be opened. Each level costs a parse.
const MAX_NESTING: usize = 3;
/// Stands in for a macro's name: `extern { .. }` holds any items, and defines nothing itself.
const BLOCK_KEYWORD: &str = "extern";
const ITEM_KEYWORDS: [&str; 11] =
    ["fn", "struct", "enum", "impl", "trait", "mod", "use", "static", "const", "type", "!"];

pub fn parse(parser: &mut BoundedParser, source: &str) -> Option<Tree> {
    let mut source = Cow::Borrowed(source);
    let mut tree = parser.parse(&source)?;
    let mut refused = Vec::new();
    for _ in 0..MAX_NESTING {
        let mut is_changed = false;
        for invocation in macro_blocks(&tree) {
            let range = invocation.byte_range();
            if refused.contains(&range.start) {
                continue;
            }
            match opened(invocation, &source) {
                Some(items) if !parser.parse(&items)?.root_node().has_error() => {
                    source.to_mut().replace_range(range, &items);
                    is_changed = true;
                }
                _ => refused.push(range.start),
            }
        }
        if !is_changed {
            break;
        }
        tree = parser.parse(&source)?;
    }
    Some(tree)
}

/// The macro invocations that stand where an item could.
fn macro_blocks(tree: &Tree) -> Vec<Node<'_>> {
    let mut cursor = tree.walk();
    let mut pending = vec![tree.root_node()];
    let mut blocks = Vec::new();
    while let Some(list) = pending.pop() {
        for item in list.named_children(&mut cursor) {
            match item.kind() {
                "macro_invocation" => blocks.push(item),
                "mod_item" | "impl_item" | "trait_item" | "foreign_mod_item" => {
                    pending.extend(item.child_by_field_name("body"));
                }
                _ => {}
            }
        }
    }
    blocks
}

/// The text of an invocation with the macro hidden, if it is a block that may hold items.
fn opened(invocation: Node, source: &str) -> Option<String> {
    let block = invocation
        .children(&mut invocation.walk())
        .last()
        .filter(|block| source[block.byte_range()].starts_with('{'))?;
    let tokens: Vec<Node> = block.children(&mut block.walk()).collect();
    let word = |token: &Node| &source[token.byte_range()];
    let inside =
        |token: &Node| token.start_byte() - invocation.start_byte()..token.end_byte() - invocation.start_byte();
    let mut text = source[invocation.byte_range()].to_owned();
    let hide_braces = |text: &mut String, Range { start, end }| {
        if text[start..end].ends_with('}') {
            mask(text, start..start + 1, "");
            mask(text, end - 1..end, "");
        }
    };
    if tokens.iter().any(|token| word(token) == "if") {
        // The branches of `cfg_if!` become items that follow each other.
        for token in &tokens {
            match word(token) {
                "if" | "else" => mask(&mut text, inside(token), ""),
                group if group.len() > 1 && group.starts_with('{') => hide_braces(&mut text, inside(token)),
                _ => {}
            }
        }
    } else if !tokens.iter().any(|token| ITEM_KEYWORDS.contains(&word(token))) {
        return None;
    }
    let name = 0..inside(&block).start;
    if name.len() >= BLOCK_KEYWORD.len() {
        mask(&mut text, name, BLOCK_KEYWORD);
    } else {
        mask(&mut text, name, "");
        hide_braces(&mut text, inside(&block));
    }
    Some(text)
}
