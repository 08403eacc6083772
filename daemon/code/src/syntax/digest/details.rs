//! What the digest leaves out although it can change the meaning. Nothing stores this, so it may become stricter. Pure.

use tree_sitter::Node;

use crate::model::{Span, Text};
use crate::syntax::{Syntax, parse};

/// The kinds of node in which every blank counts.
const LITERALS: [&str; 4] = ["string", "regex", "heredoc_body", "nowdoc_body"];
/// The kinds of node that are the plain text of a string, or its quotes.
const PLAIN_PARTS: [&str; 6] = ["content", "fragment", "start", "end", "open", "close"];

#[derive(Debug, Default, PartialEq)]
pub struct Details {
    /// What stands between the quotes of each, and how many escapes and interpolations take effect in it.
    literals: Vec<(String, usize)>,
    /// For each block that indentation makes, how many of its statements reach into the span.
    statements: Vec<usize>,
}

impl Syntax {
    /// None without a grammar, or past a limit of parsing.
    pub fn details(&self, text: &Text, span: Span) -> Option<Details> {
        let (source, blocks) = (text.as_str(), self.quirks.indented_blocks);
        let tree = parse::parse(self.grammar()?, source)?;
        let reaches = |node: &Node| node.start_byte() < span.end as usize && (span.start as usize) < node.end_byte();
        let (mut details, mut unread) = (Details::default(), vec![(tree.root_node(), "")]);
        while let Some((node, parent)) = unread.pop() {
            let kind = node.kind();
            if LITERALS.iter().any(|part| kind.contains(part)) && kind != "concatenated_string" {
                let is_docstring = !blocks.is_empty() && (blocks.contains(&parent) || parent == "expression_statement");
                details.literals.extend((!is_docstring).then(|| (body(node, source, span), live_parts(node, source))));
                continue;
            }
            let children = Vec::from_iter(node.named_children(&mut node.walk()).filter(reaches));
            if blocks.contains(&kind) {
                details.statements.push(children.iter().filter(|it| !it.is_extra()).count());
            }
            unread.extend(children.into_iter().map(|child| (child, kind)));
        }
        Some(details)
    }
}

/// The part within `span`, whichever quotes and line endings it is written with.
fn body(literal: Node, source: &str, span: Span) -> String {
    let own = source.get(literal.byte_range()).unwrap_or_default();
    let mut quotes = ["\"\"\"", "'''", "\"", "'"].into_iter();
    let inside = quotes.find_map(|quote| Some((own.strip_suffix(quote)?.find(quote)? + quote.len(), quote.len())));
    let (opening, closing) = inside.unwrap_or_default();
    let start = (literal.start_byte() + opening).max(span.start as usize);
    let end = (literal.end_byte() - closing).min(span.end as usize);
    source.get(start..end).unwrap_or_default().replace('\r', "").replace("\\\"", "\"").replace("\\'", "'")
}

/// The grammar knows whether `$a`, `#{a}` and `\n` mean more than their characters between these quotes.
fn live_parts(literal: Node, source: &str) -> usize {
    let text = |node: &Node| source.get(node.byte_range()).unwrap_or_default();
    let is_live = |part: &Node| {
        !PLAIN_PARTS.iter().any(|plain| part.kind().contains(plain)) && !matches!(text(part), "\\\"" | "\\'")
    };
    // The shell's grammar has no node for an escape.
    let has_raw_backslash = literal.kind() == "raw_string" && text(&literal).contains('\\');
    // PowerShell's has one around all that stands in quotes.
    let whole = literal.named_child(0).filter(|only| only.byte_range() == literal.byte_range()).unwrap_or(literal);
    whole.named_children(&mut whole.walk()).filter(is_live).count() + usize::from(has_raw_backslash)
}
