//! Lifts the definitions that a sentence or a report names, and the methods of the types that it names.

use super::{ExaminedChunk, count_of_files_defining};
use crate::model::{FileFacts, Symbol, SymbolIndex};
use crate::search::definitions::worth_of_kind;
use crate::search::query::Query;
use crate::search::rank::Signal;
use crate::search::weights::Weights;
use crate::workspace::Snapshot;

/// A plain word is less often the name of a type or a field than that of a function.
const PLAIN_WORD_AS_OTHER: f32 = 0.5;
/// The query names a method and its class, but not as `Class.method`.
const NAMED_APART: f32 = 0.5;

pub(super) fn score(snapshot: &Snapshot, query: &Query, weights: &Weights, examined: &mut ExaminedChunk) {
    let (facts, span) = (examined.facts, examined.chunk.span);
    // A name that many files define says little about each.
    let rarity = |name: &str| count_of_files_defining(snapshot, name).sqrt().recip();
    let owner = examined.function.and_then(|function| owner_of(facts, function));
    let mut by_owner = owner.and_then(|name| Some(query.uses.get(name)?.emphasis * rarity(name))).unwrap_or(0.0);
    let mut by_name: f32 = 0.0;
    for symbol in symbols_of(examined).map(|index| facts.symbol(index)) {
        let Some(word) = query.uses.get(&symbol.name).filter(|it| it.emphasis > 0.0) else { continue };
        let owner = owner_of(facts, symbol);
        let is_qualified = word.is_qualified_by(owner.unwrap_or(examined.candidate.file.path.stem()));
        let strength = word.emphasis * if is_qualified { 1.0 } else { rarity(&symbol.name) };
        let stands_here = span.contains(symbol.name_span.start);
        if symbol.kind.is_callable() {
            let is_apart = word.is_identifier() && owner.is_some_and(|name| query.uses.contains_key(name));
            by_owner = by_owner.max(if is_qualified { 1.0 } else { NAMED_APART * f32::from(is_apart) });
            by_name = by_name.max(strength);
            examined.as_named = examined.as_named.max(strength * f32::from(word.is_identifier()));
        } else if stands_here {
            let by_spelling = if word.is_identifier() { 1.0 } else { PLAIN_WORD_AS_OTHER };
            by_name = by_name.max(strength * worth_of_kind(symbol) * by_spelling);
        }
        if stands_here && word.is_identifier_in_sentence() {
            examined.candidate.focus.get_or_insert(symbol.name_span.start);
        }
    }
    let signals = [(Signal::Definition, weights.definition * by_name), (Signal::Owner, weights.owner * by_owner)];
    examined.candidate.score.extend(signals);
}

/// The symbol that the chunk is part of and, unless that is a function, those that begin in it.
fn symbols_of(examined: &ExaminedChunk) -> impl Iterator<Item = SymbolIndex> + use<> {
    let begun_by = |offset| examined.facts.symbols.partition_point(|it| it.span.start < offset) as SymbolIndex;
    let inside = begun_by(examined.chunk.span.start)..begun_by(examined.chunk.span.end);
    examined.chunk.symbol.into_iter().chain(if examined.function.is_none() { inside } else { 0..0 })
}

fn owner_of<'a>(facts: &'a FileFacts, symbol: &'a Symbol) -> Option<&'a str> {
    let owner = symbol.owner.as_deref().or(symbol.parent.map(|index| facts.symbol(index).name.as_str()));
    owner?.rsplit('.').next()
}
