//! What the query cannot say of a symbol. The grammar has one token for a dotted name, and to it an attribute such as
//! `@doc` is an expression like any other.

use crate::model::{Span, Symbol, SymbolKind, Text, Words};

/// What belongs to the definition after it. `attr` and `slot` describe a component of Phoenix.
const LEADING: Words = &["@deprecated", "@doc", "@impl", "@spec", "@tag", "@typedoc", "attr", "slot"];
/// What may stand between the head of a module and its documentation.
const DIRECTIVES: Words = &["", "#", "@behaviour", "@shortdoc", "alias", "import", "require", "use"];
const HEREDOC_QUOTES: [&str; 2] = ["\"\"\"", "'''"];

pub(super) fn correct(symbol: &mut Symbol, text: &Text) {
    match symbol.kind {
        SymbolKind::Module | SymbolKind::Interface | SymbolKind::Impl => {
            split_path(symbol, text);
            take_module_docs(symbol, text);
        }
        SymbolKind::Variable | SymbolKind::Constant if !text.slice(symbol.signature).starts_with('@') => {
            let written = text.slice(symbol.name_span);
            symbol.name_span.start += u32::from(written.starts_with(':'));
            symbol.name_span.end -= u32::from(written.ends_with(':'));
            (symbol.kind, symbol.name) = (SymbolKind::Field, written.trim_matches(':').into());
        }
        SymbolKind::Constant => {}
        _ => take_attributes(symbol, text),
    }
}

/// `defstruct :b` for `defstruct [:a, :b]`.
pub(super) fn own_header(header: &str, name: &str) -> Option<String> {
    let word = first_word(header);
    matches!(word, "defstruct" | "defexception").then(|| format!("{word} :{name}"))
}

fn split_path(symbol: &mut Symbol, text: &Text) {
    let Some((owner, name)) = text.slice(symbol.name_span).rsplit_once('.') else { return };
    let name = name.trim_start();
    symbol.name_span.start = symbol.name_span.end - name.len() as u32;
    (symbol.owner, symbol.name) = (Some(owner.split_whitespace().collect()), name.into());
}

fn first_word(line: &str) -> &str {
    let line = line.trim_start();
    if line.starts_with('#') { "#" } else { line.split([' ', '(', '\r', '\n']).next().unwrap_or(line) }
}

fn indent(line: &str) -> usize {
    line.len() - line.trim_start().len()
}

fn heredoc_opened_by(line: &str) -> Option<&'static str> {
    HEREDOC_QUOTES.into_iter().find(|quotes| line.trim_end().ends_with(quotes))
}

/// Extends a definition over the attributes above it. They are indented as it is, and their further lines more.
fn take_attributes(symbol: &mut Symbol, text: &Text) {
    let (mut line, column) = text.position_of(symbol.span.start);
    let depth = column as usize - 1;
    if !text.slice(Span { start: text.line_start(line), end: symbol.span.start }).trim_end().is_empty() {
        return;
    }
    while line > 1 {
        line -= 1;
        if let Some(quotes) = heredoc_opened_by(text.line(line)).filter(|&quotes| text.line(line).trim() == quotes) {
            line = (1..line).rev().find(|&above| text.line(above).trim_end().ends_with(quotes)).unwrap_or(line);
        }
        let (written, word) = (text.line(line), first_word(text.line(line)));
        let goes_on = indent(written) > depth || matches!(word, "" | "#") || word.starts_with([')', ']', '}']);
        if indent(written) == depth && LEADING.contains(&word) {
            symbol.span.start = text.line_start(line) + depth as u32;
            if word.ends_with("doc") {
                take_docs(symbol, text, line);
            }
        } else if !goes_on {
            break;
        }
    }
    symbol.lines = text.lines_of(symbol.span);
}

fn take_module_docs(symbol: &mut Symbol, text: &Text) {
    let mut inside = text.line_of(symbol.signature.end) + 1..symbol.lines.last;
    let first = inside.find(|&line| !DIRECTIVES.contains(&first_word(text.line(line))));
    if let Some(line) = first.filter(|&line| first_word(text.line(line)) == "@moduledoc") {
        take_docs(symbol, text, line);
    }
}

/// Makes the attribute on a line the documentation, if it gives a string.
fn take_docs(symbol: &mut Symbol, text: &Text, first: u32) {
    let written = text.line(first);
    let last = match heredoc_opened_by(written) {
        Some(quotes) => (first + 1..=symbol.lines.last).find(|&line| text.line(line).trim_start().starts_with(quotes)),
        None => written.split_whitespace().nth(1).filter(|value| value.starts_with(['"', '~'])).map(|_| first),
    };
    let Some(last) = last else { return };
    let start = text.line_start(first) + indent(written) as u32;
    let docs = Span { start, end: text.line_start(last) + text.line(last).trim_end().len() as u32 };
    (symbol.docs, symbol.doc_lines, symbol.docs_share_line) = (Some(docs), Some(text.lines_of(docs)), false);
}
