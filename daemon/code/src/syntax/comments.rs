//! Decides which comments and attributes belong to a definition, and which document the file.

use tree_sitter::Node;

use super::Syntax;
use super::query::{NodeRole, SymbolQuery};
use crate::model::{Span, Text, Words};

/// Words that make an opening comment a legal notice instead of documentation.
const LEGAL_WORDS: [&str; 5] = ["Copyright", "copyright", "SPDX-", "Licensed ", "@license"];

/// The span of a node without the blanks at its ends, which some grammars include.
pub fn span_of(node: Node, text: &Text) -> Span {
    let raw = text.as_str().get(node.byte_range()).unwrap_or_default();
    let start = node.start_byte() + raw.len() - raw.trim_start().len();
    (start..start + raw.trim().len()).into()
}

/// The latest run of comments and attributes with nothing else between them.
pub struct Lead {
    run: Vec<(Span, NodeRole)>,
    file_directives: Words,
}

impl Lead {
    pub fn new(syntax: &Syntax) -> Lead {
        Lead { run: Vec::new(), file_directives: syntax.quirks.file_directives }
    }

    pub fn push(&mut self, span: Span, part: NodeRole, text: &Text) {
        if self.run.last().is_some_and(|(last, _)| gap(text, last.end, span.start).is_none()) {
            self.run.clear();
        }
        self.run.push((span, part));
    }

    /// For a definition at `start`: where its first attribute is, and its documentation.
    pub fn before(&self, mut start: u32, text: &Text) -> (u32, Option<Span>) {
        let mut first_attribute = start;
        let mut docs: Option<Span> = None;
        let earlier = &self.run[..self.run.partition_point(|(span, _)| span.end <= start)];
        for &(span, part) in earlier.iter().rev() {
            let Some(line_breaks) = gap(text, span.end, start) else { break };
            if part == NodeRole::Attribute {
                first_attribute = span.start;
            } else if line_breaks > 1
                || !opens_line(text, span)
                || is_about_file(text.slice(span), self.file_directives)
            {
                break;
            } else if docs.is_none_or(|docs| docs.start == start) {
                docs = Some(Span { start: span.start, end: docs.map_or(span.end, |docs| docs.end) });
            } else if is_doc_comment(text.slice(span)) {
                // The comment found so far was a remark among the attributes.
                docs = Some(span);
            }
            start = span.start;
        }
        (first_attribute, docs)
    }
}

/// The number of line breaks between two offsets, if there are only blanks.
fn gap(text: &Text, from: u32, to: u32) -> Option<usize> {
    let between = text.as_str().as_bytes().get(from as usize..to as usize)?;
    between
        .iter()
        .try_fold(0, |breaks, &byte| byte.is_ascii_whitespace().then_some(breaks + usize::from(byte == b'\n')))
}

fn opens_line(text: &Text, span: Span) -> bool {
    let before = text.as_str()[..span.start as usize].trim_end_matches([' ', '\t']);
    before.is_empty() || before.ends_with('\n')
}

/// Whether the lines of `span` hold anything else.
pub fn shares_line(text: &Text, span: Span) -> bool {
    let lines = text.span_of(text.lines_of(span));
    text.slice(lines).trim().len() > span.len() as usize
}

fn is_doc_comment(comment: &str) -> bool {
    comment.starts_with("///") || comment.starts_with("/**")
}

fn is_about_file(comment: &str, directives: Words) -> bool {
    comment.starts_with("//!") && !comment.starts_with("//!<") || is_directive(comment, directives)
}

/// Whether an opening line speaks to a program instead of a reader.
fn is_directive(line: &str, directives: Words) -> bool {
    line.starts_with("#!") || directives.iter().any(|prefix| line.starts_with(prefix))
}

/// The string that opens a body, in languages that take it as documentation.
pub fn docstring(query: &SymbolQuery, body: Node, text: &Text) -> Option<Span> {
    let mut first = (0..).map_while(|index| body.named_child(index)).find(|child| !child.is_extra())?;
    if query.part(first) == NodeRole::Wrapper && first.child_count() == 1 {
        first = first.child(0)?;
    }
    (query.part(first) == NodeRole::Docstring).then(|| span_of(first, text))
}

/// The file's docstring, or else its first comment that is no legal notice and ends before `first_symbol`.
pub fn module_docs(syntax: &Syntax, query: &SymbolQuery, root: Node, text: &Text, first_symbol: u32) -> Option<Span> {
    docstring(query, root, text).or_else(|| {
        let mut runs: Vec<Span> = Vec::new();
        for child in root.children(&mut root.walk()) {
            let span = span_of(child, text);
            if is_directive(text.slice(span), syntax.quirks.file_directives) {
                continue;
            } else if query.part(child) != NodeRole::Comment || span.end > first_symbol {
                break;
            }
            match runs.last_mut() {
                Some(run) if gap(text, run.end, span.start).is_some_and(|breaks| breaks <= 1) => run.end = span.end,
                _ => runs.push(span),
            }
        }
        let is_marked = |run: &&Span| text.slice(**run).starts_with("//!");
        let is_prose = |run: &&Span| !LEGAL_WORDS.iter().any(|word| text.slice(**run).contains(word));
        runs.iter().find(is_marked).or_else(|| runs.iter().find(is_prose)).copied()
    })
}
