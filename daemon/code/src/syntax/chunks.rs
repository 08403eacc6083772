//! Cuts a file into the units of search, along its symbols where it has any. Needs no syntax tree.

use crate::model::{Chunk, Lines, Span, Symbol, SymbolIndex, SymbolKind, Text};

const MAX_BYTES: u32 = 1_500;
const MAX_LINES: u32 = 60;
/// A function or heading with fewer lines shares a chunk with its neighbours.
const MIN_FUNCTION_LINES: u32 = 2;
/// So does a field, constant or macro with fewer lines.
const MIN_VALUE_LINES: u32 = 6;

/// If there are `cells`, what lies outside them is in no chunk.
pub fn split(text: &Text, symbols: &[Symbol], cells: &[Span]) -> Vec<Chunk> {
    let mut lines = line_table(text, symbols);
    give_closers_away(text, &mut lines);
    let whole = [Span::from(0..text.as_str().len())];
    let mut chunks = Vec::new();
    for &area in if cells.is_empty() { &whole } else { cells }.iter().filter(|area| !area.is_empty()) {
        let Lines { mut first, last } = text.lines_of(area);
        for run in lines[first as usize - 1..last as usize].chunk_by(|a, b| a.owner == b.owner) {
            let last = first + run.len() as u32 - 1;
            let mut rest = Lines { first, last };
            while let Some(trimmed) = without_blank_ends(text, rest) {
                let piece = first_piece(text, &lines, trimmed);
                let Span { start, end } = text.span_of(piece);
                let span = Span { start: start.max(area.start), end: end.min(area.end) };
                let symbol = run[0].owner.or_else(|| sole_symbol(symbols, span));
                push(text, Chunk { span, lines: piece, symbol }, &mut chunks);
                rest.first = piece.last + 1;
            }
            first = last + 1;
        }
    }
    chunks
}

#[derive(Clone, Copy, Default)]
struct Line {
    /// The innermost symbol here that deserves chunks of its own.
    owner: Option<SymbolIndex>,
    /// Whether a symbol of any size begins here.
    opens_symbol: bool,
}

fn line_table(text: &Text, symbols: &[Symbol]) -> Vec<Line> {
    let mut table = vec![Line::default(); text.line_count() as usize];
    // Whether a symbol's children may have chunks of their own.
    let mut is_divided = Vec::with_capacity(symbols.len());
    for (index, symbol) in symbols.iter().enumerate() {
        let is_value = symbol.kind.is_value() || symbol.kind == SymbolKind::Macro;
        let stands_alone = !symbol.is_hoisted
            && symbol.parent.is_none_or(|parent| is_divided[parent as usize])
            && symbol.lines.count() >= if is_value { MIN_VALUE_LINES } else { MIN_FUNCTION_LINES };
        is_divided.push(stands_alone && (!symbol.kind.is_callable() || !fits(text, symbol.lines)));
        let Some(lines) = table.get_mut(symbol.lines.first as usize - 1..symbol.lines.last as usize) else { continue };
        lines[0].opens_symbol |= !symbol.is_hoisted;
        if stands_alone {
            lines.iter_mut().for_each(|line| line.owner = Some(index as SymbolIndex));
        }
    }
    table
}

/// Gives lines that only close something to the lines before them, so that no chunk is a lone brace.
fn give_closers_away(text: &Text, lines: &mut [Line]) {
    for at in 1..lines.len() {
        let is_closer = || {
            let code = text.line(at as u32 + 1).trim();
            matches!(code, "end" | "#endif") || code.bytes().all(|byte| b"})];,".contains(&byte))
        };
        if lines[at].owner != lines[at - 1].owner && !lines[at].opens_symbol && is_closer() {
            lines[at].owner = lines[at - 1].owner;
        }
    }
}

fn fits(text: &Text, lines: Lines) -> bool {
    lines.count() <= MAX_LINES && size(text, lines) <= MAX_BYTES
}

/// In bytes, with one for each line ending of either sort.
fn size(text: &Text, lines: Lines) -> u32 {
    let returns =
        if text.slice(text.span_of(Lines { first: 1, last: 1 })).ends_with("\r\n") { lines.count() } else { 0 };
    text.span_of(lines).len().saturating_sub(returns)
}

fn is_blank(text: &Text, line: u32) -> bool {
    text.line(line).trim_ascii_start().is_empty()
}

fn without_blank_ends(text: &Text, lines: Lines) -> Option<Lines> {
    let first = (lines.first..=lines.last).find(|&line| !is_blank(text, line))?;
    Some(Lines { first, last: (first..=lines.last).rfind(|&line| !is_blank(text, line))? })
}

/// All of `lines` if they fit, or else those before the best place to cut.
fn first_piece(text: &Text, table: &[Line], lines: Lines) -> Lines {
    if fits(text, lines) {
        return lines;
    }
    let first = lines.first;
    let longest = (first + 1..lines.last).take_while(|&last| fits(text, Lines { first, last })).last().unwrap_or(first);
    // A cut is best before a symbol, then after a blank line, then before the least indented line, which is a statement.
    let merit = |&last: &u32| {
        let next = text.line(last + 1);
        let code = next.trim_ascii_start();
        let begins_something = !code.is_empty() && !code.starts_with(['}', ')', ']', '.']);
        let indent = std::cmp::Reverse(next.len() - code.len());
        (begins_something, table.get(last as usize).is_some_and(|next| next.opens_symbol), is_blank(text, last), indent)
    };
    let last = (first + (longest - first) / 2..=longest).max_by_key(merit).unwrap_or(longest);
    without_blank_ends(text, Lines { first, last }).unwrap_or(lines)
}

/// The symbol in `span`, if there is just one.
fn sole_symbol(symbols: &[Symbol], span: Span) -> Option<SymbolIndex> {
    let [first, end] =
        [span.start, span.end].map(|offset| symbols.partition_point(|symbol| symbol.span.start < offset));
    (end == first + 1).then_some(first as SymbolIndex)
}

/// Adds one chunk, or several for a single line that is too long.
fn push(text: &Text, whole: Chunk, chunks: &mut Vec<Chunk>) {
    let Chunk { span: mut rest, lines, symbol } = whole;
    while lines.count() == 1 && rest.len() > MAX_BYTES + 1 {
        let window = &text.slice(rest)[..text.slice(rest).floor_char_boundary(MAX_BYTES as usize)];
        let after_last = |is_break: fn(char) -> bool| window.rfind(is_break).filter(|&at| at > window.len() / 2);
        // A name that is cut in two would be missing from the text index.
        let length = after_last(|letter| matches!(letter, ' ' | ',' | ';'))
            .or_else(|| after_last(|letter| letter.is_ascii() && !letter.is_ascii_alphanumeric() && letter != '_'))
            .map_or(window.len(), |at| at + 1);
        let end = rest.start + length as u32;
        if !is_encoded(&window[..length]) {
            chunks.push(Chunk { span: Span { end, ..rest }, lines, symbol });
        }
        rest.start = end;
    }
    chunks.push(Chunk { span: rest, lines, symbol });
}

/// Whether a piece of a long line is all Base64, as the inside of an embedded picture is. It holds no word to search for.
fn is_encoded(piece: &str) -> bool {
    piece.bytes().all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'/'))
}
