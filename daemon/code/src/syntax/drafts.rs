//! Makes symbols of the definitions that a reader without a grammar has found.

use super::signature::Signature;
use super::{Syntax, identity};
use crate::model::{Name, Span, Symbol, SymbolIndex, SymbolKind, Text, clip};

const MAX_NAME_BYTES: usize = 200;
/// Only this much of a signature is read, so that a line that defines thousands of names costs no more for each.
const MAX_SIGNATURE_BYTES: usize = 4_096;

/// Where a definition stands.
pub struct SymbolDraft {
    pub kind: SymbolKind,
    pub name: Span,
    pub owner: Option<Name>,
    /// The place of an earlier draft.
    pub parent: Option<SymbolIndex>,
    /// Without its documentation.
    pub span: Span,
    pub signature_end: u32,
}

/// One public symbol for each draft. They are in the order of their start, and are documented by the line comments
/// directly above them.
pub fn symbols(syntax: &Syntax, text: &Text, drafts: &[SymbolDraft]) -> Vec<Symbol> {
    let (mut symbols, mut scopes) = (Vec::<Symbol>::new(), Vec::new());
    for (at, draft) in drafts.iter().enumerate() {
        let docs = match symbols.last() {
            Some(last) if drafts[at - 1].span.start == draft.span.start => last.docs,
            _ => comment_above(syntax, text, draft.span.start),
        };
        let span = Span { start: docs.unwrap_or(draft.span).start, ..draft.span };
        let mut symbol = Symbol {
            name: clip(text.slice(draft.name), MAX_NAME_BYTES).into(),
            kind: draft.kind,
            parent: draft.parent,
            owner: draft.owner.clone(),
            span,
            lines: text.lines_of(span),
            name_span: draft.name,
            signature: Span { end: draft.signature_end, ..draft.span },
            docs,
            doc_lines: docs.map(|docs| text.lines_of(docs)),
            docs_share_line: false,
            identity: 0,
            is_declaration: false,
            is_public: true,
            is_test: false,
            is_hoisted: false,
            is_part: syntax.parts.kinds.contains(&draft.kind),
        };
        let source = text.slice(symbol.signature);
        let signature = Signature::read(syntax, &source[..source.floor_char_boundary(MAX_SIGNATURE_BYTES)]);
        let hashes = identity::hashes(syntax, draft.parent.map_or(0, |it| scopes[it as usize]), &symbol, &signature);
        symbol.identity = hashes.identity;
        scopes.push(hashes.scope);
        symbols.push(symbol);
    }
    identity::separate_twins(syntax, text, &mut symbols);
    symbols
}

/// The line comments that open a file, unless they belong to its first symbol.
pub fn opening_comment(syntax: &Syntax, text: &Text, symbols: &[Symbol]) -> Option<Span> {
    let last = (1..=text.line_count()).take_while(|&line| is_comment(syntax, text, line)).last()?;
    Some(trimmed(text, 1, last)).filter(|comment| symbols.first().is_none_or(|it| it.span.start >= comment.end))
}

fn comment_above(syntax: &Syntax, text: &Text, start: u32) -> Option<Span> {
    let line = text.line_of(start);
    let opens_line = text.slice(Span { start: text.line_start(line), end: start }).trim_end().is_empty();
    let first = (1..line).rev().take_while(|&above| opens_line && is_comment(syntax, text, above)).last()?;
    Some(trimmed(text, first, line - 1))
}

fn is_comment(syntax: &Syntax, text: &Text, line: u32) -> bool {
    let line = text.line(line).trim_start();
    line.starts_with(syntax.line_comment) && !line.starts_with("#!")
}

/// Some lines, without the blanks at their ends.
fn trimmed(text: &Text, first: u32, last: u32) -> Span {
    let indent = text.line(first).len() - text.line(first).trim_start().len();
    let end = text.line_start(last) + text.line(last).trim_end().len() as u32;
    Span { start: text.line_start(first) + indent as u32, end }
}
