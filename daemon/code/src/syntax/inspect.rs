//! What an edit has to know of a text, and facts do not hold: all of its syntax errors, and where its strings are.

use tree_sitter::{Node, Tree};

use super::{Syntax, parse};
use crate::model::{Span, Text};

/// In order. None without a grammar, or past a limit of parsing.
pub fn error_spans(syntax: &Syntax, text: &Text) -> Option<Vec<Span>> {
    let tree = parse::parse(syntax.grammar()?, text.as_str())?;
    let (blocks, mut errors) = (syntax.quirks.indented_blocks, Vec::new());
    visit(&tree, |node| {
        // A missing token that the grammar hides has no node of its own.
        let is_error = node.is_error() || node.has_error() && !node.children(&mut node.walk()).any(|it| it.has_error());
        if is_error {
            errors.push(Span::from(node.byte_range()));
        } else if blocks.contains(&node.kind()) {
            errors.extend(misindented(node, text.as_str(), node == tree.root_node()));
        }
        !is_error && (node.has_error() || !blocks.is_empty())
    });
    errors.sort();
    Some(errors)
}

/// The strings that have several lines, in order. One that is a statement by itself is documentation, and left out.
pub fn string_spans(syntax: &Syntax, text: &Text) -> Vec<Span> {
    let Some(tree) = syntax.grammar().and_then(|grammar| parse::parse(grammar, text.as_str())) else {
        return Vec::new();
    };
    let mut strings = Vec::new();
    visit(&tree, |node| {
        let (kind, has_lines) = (node.kind(), node.start_position().row < node.end_position().row);
        let is_string = ["string", "heredoc", "nowdoc", "text_block"].iter().any(|part| kind.contains(part))
            && kind != "concatenated_string";
        let is_statement = || {
            node.parent().is_some_and(|it| {
                syntax.quirks.indented_blocks.contains(&it.kind()) || it.kind() == "expression_statement"
            })
        };
        if has_lines && is_string && !(kind == "string" && is_statement()) {
            strings.push(Span::from(node.byte_range()));
        }
        has_lines && !is_string
    });
    strings
}

/// Shows `enter` each node in order, and the children of those for which it says so.
fn visit<'tree>(tree: &'tree Tree, mut enter: impl FnMut(Node<'tree>) -> bool) {
    let mut cursor = tree.walk();
    loop {
        if enter(cursor.node()) && cursor.goto_first_child() {
            continue;
        }
        while !cursor.goto_next_sibling() {
            if !cursor.goto_parent() {
                return;
            }
        }
    }
}

/// A block without a statement, or the first statement that is not in line with the others. Grammars accept both.
fn misindented(block: Node, source: &str, is_root: bool) -> Option<Span> {
    let mut cursor = block.walk();
    let mut statements = block.named_children(&mut cursor).filter(|it| !it.is_extra()).peekable();
    if statements.peek().is_none() && !is_root {
        return Some((block.start_byte()..block.start_byte()).into());
    }
    let mut expected = is_root.then_some("");
    let stray = statements.find(|statement| {
        let before = source.get(..statement.start_byte()).unwrap_or_default();
        let code = before.trim_end_matches([' ', '\t']);
        let begins_line = code.is_empty() || code.ends_with('\n') && !code.trim_end().ends_with('\\');
        begins_line && *expected.get_or_insert(&before[code.len()..]) != &before[code.len()..]
    });
    stray.map(|it| (it.start_byte()..it.start_byte()).into())
}
