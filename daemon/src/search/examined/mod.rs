//! A closer look at the best candidates, with the facts of their files: which function each is part of, whether the
//! query names that, how much it does, and who calls it.

mod called;
mod named;
mod substance;

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::candidates::{ChunkCandidate, RetrieverResults};
use super::rank;
use crate::index::Field;
use crate::model::{Chunk, EdgeKind, FileFacts, Symbol};
use crate::workspace::Snapshot;

const MAX_CHUNKS: usize = 120;
/// Bounds the work on a generated function.
const MAX_REFERENCES: usize = 2000;

struct ExaminedChunk<'a, 's> {
    candidate: &'a mut ChunkCandidate<'s>,
    facts: &'a FileFacts,
    chunk: &'a Chunk,
    function: Option<&'a Symbol>,
    /// Those of the whole function.
    used_names: FxHashSet<&'a str>,
    /// How surely the query names the function in the spelling of code, from 0 to 1.
    as_named: f32,
}

impl<'a, 's> ExaminedChunk<'a, 's> {
    fn new(candidate: &'a mut ChunkCandidate<'s>, facts: &'a FileFacts) -> Option<Self> {
        let chunk = facts.chunks.get(candidate.chunk as usize)?;
        candidate.function = chunk.symbol.filter(|&index| facts.symbol(index).kind.is_callable());
        let function = candidate.function.map(|index| facts.symbol(index));
        let references = facts.uses.references_in(function.map_or(chunk.span, |it| it.span)).take(MAX_REFERENCES);
        let used_names = references.filter(|it| it.kind != EdgeKind::Import).map(|it| facts.uses.names.get(it.name));
        Some(ExaminedChunk { candidate, facts, chunk, function, used_names: used_names.collect(), as_named: 0.0 })
    }
}

/// Adds signals to the best candidates of the best files. Loading the facts of more would take most of a search.
pub(super) fn score(retrieved: &RetrieverResults, candidates: &mut [ChunkCandidate]) {
    let RetrieverResults { snapshot, query, weights, .. } = *retrieved;
    rank::sort(candidates, weights);
    let mut slots = FxHashSet::default();
    let best = candidates.iter_mut().filter(|candidate| {
        slots.extend((slots.len() < weights.examined_files).then_some(candidate.slot));
        slots.contains(&candidate.slot)
    });
    let best: Vec<&mut ChunkCandidate> = best.take(MAX_CHUNKS).collect();
    // A file that is changing has no facts. The snapshot reports it.
    let facts: Vec<Arc<FileFacts>> =
        best.iter().map(|it| snapshot.indexed_facts(it.file).unwrap_or_default()).collect();
    let mut chunks: Vec<_> =
        best.into_iter().zip(&facts).filter_map(|(candidate, facts)| ExaminedChunk::new(candidate, facts)).collect();
    chunks.iter_mut().for_each(|chunk| named::score(snapshot, query, weights, chunk));
    substance::score(weights, &mut chunks);
    called::score(snapshot, weights, &mut chunks);
}

/// At least 1, so that it can be divided by.
fn count_of_files_defining(snapshot: &Snapshot, name: &str) -> f32 {
    let mut count = 0;
    snapshot.text_index().postings(Field::Defines, name, |_, _, _| count += 1);
    count.max(1) as f32
}
