//! Moves the symbols of a translated program to their places in the file, and joins them with those of the markup.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::program::MarkupSymbol;
use super::source_map::SourceMap;
use crate::model::{Span, Symbol, SymbolIndex, SymbolKind, Text};
use crate::syntax::signature::Signature;
use crate::syntax::{Syntax, identity};

pub(super) struct PlacedSymbols {
    pub symbols: Vec<Symbol>,
    /// For each symbol of the program, what it has become.
    pub indexes: Vec<Option<SymbolIndex>>,
}

struct Entry {
    symbol: Symbol,
    /// Its place among the symbols of the program.
    origin: Option<usize>,
    is_of_markup: bool,
}

/// `scripts` are sorted.
pub(super) fn place(
    of_program: &[Symbol],
    of_markup: Vec<MarkupSymbol>,
    map: &SourceMap,
    scripts: &[Span],
    syntax: &Syntax,
    text: &Text,
) -> PlacedSymbols {
    let by_name: FxHashMap<u32, usize> = of_program.iter().map(|it| it.name_span.start).zip(0..).collect();
    let mut entries = Vec::new();
    for declared in of_markup {
        let origin = declared.stand_in.and_then(|offset| by_name.get(&offset).copied());
        let is_part = origin.is_some_and(|origin| of_program[origin].is_part);
        entries.push(Entry { symbol: Symbol { is_part, ..made(declared, syntax, text) }, origin, is_of_markup: true });
    }
    for (origin, symbol) in of_program.iter().enumerate() {
        let is_in_script =
            |at: u32| scripts[..scripts.partition_point(|it| it.start <= at)].last().is_some_and(|it| it.contains(at));
        let is_kept = |&at: &u32| is_in_script(at) || symbol.kind == SymbolKind::Function || symbol.kind.is_type();
        if map.written(symbol.name_span.start).filter(is_kept).is_some() {
            entries.push(Entry { symbol: moved(symbol, map, text), origin: Some(origin), is_of_markup: false });
        }
    }
    entries.sort_by_key(|entry| (entry.symbol.span.start, Reverse(entry.symbol.span.end)));

    let mut placed = PlacedSymbols { symbols: Vec::new(), indexes: vec![None; of_program.len()] };
    // The symbols of the markup that have begun and may not have ended, outermost first.
    let mut open: Vec<(SymbolIndex, Span)> = Vec::new();
    for (Entry { symbol, origin, is_of_markup }, index) in entries.into_iter().zip(0..) {
        while open.pop_if(|(_, span)| !span.encloses(symbol.span)).is_some() {}
        let own_parent = symbol.parent.and_then(|parent| placed.indexes[parent as usize]);
        let parent = own_parent.or(open.last().map(|&(index, _)| index));
        open.extend(is_of_markup.then_some((index, symbol.span)));
        origin.inspect(|&origin| placed.indexes[origin] = Some(index));
        placed.symbols.push(Symbol { parent, ..symbol });
    }
    identity::separate_twins(syntax, text, &mut placed.symbols);
    placed
}

fn moved(symbol: &Symbol, map: &SourceMap, text: &Text) -> Symbol {
    let (name_span, whole) = (map.span(symbol.name_span), map.span(symbol.span));
    let span = Span { start: whole.start.min(name_span.start), end: whole.end.max(name_span.end) };
    let signature = Some(map.span(symbol.signature)).filter(|&it| span.encloses(it)).unwrap_or(name_span);
    let docs = symbol.docs.map(|docs| map.span(docs)).filter(|&docs| span.encloses(docs) && !docs.is_empty());
    let (lines, doc_lines) = (text.lines_of(span), docs.map(|docs| text.lines_of(docs)));
    // What has lines of its own in the program may share one in the file.
    let docs_share_line =
        symbol.docs_share_line || doc_lines.is_some_and(|it| it.contains(text.line_of(name_span.start)));
    Symbol { span, lines, name_span, signature, docs, doc_lines, docs_share_line, ..symbol.clone() }
}

fn made(declared: MarkupSymbol, syntax: &Syntax, text: &Text) -> Symbol {
    let MarkupSymbol { kind, name, name_span, signature, span, .. } = declared;
    let mut symbol = Symbol {
        name,
        kind,
        parent: None,
        owner: None,
        span,
        lines: text.lines_of(span),
        name_span,
        signature,
        docs: None,
        doc_lines: None,
        docs_share_line: false,
        identity: 0,
        is_declaration: false,
        is_public: kind != SymbolKind::Template,
        is_test: false,
        is_hoisted: kind == SymbolKind::Block,
        is_part: false,
    };
    let header = if kind.is_callable() { text.slice(signature) } else { "" };
    symbol.identity = identity::hashes(syntax, 0, &symbol, &Signature::read(syntax, header)).identity;
    symbol
}
