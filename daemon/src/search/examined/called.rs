//! Lifts the functions that are called by those that the query names or matches best. A report names what its author
//! called, and the fault is often one call further in.
//!
//! Calls are followed by name, and count for less the more files define it. That is too loose for an edge, but it
//! loads no other file.

use rustc_hash::FxHashSet;

use super::{ExaminedChunk, count_of_files_defining};
use crate::search::rank::Signal;
use crate::search::weights::Weights;
use crate::workspace::Snapshot;

const BEST_CALLERS: usize = 10;
/// What they lift by together. A function that is surely named lifts by 1.
const LIFT_OF_BEST: f32 = 0.5;
/// One whose score is this much lower has a share that is 1/e as large.
const SCORE_FALLOFF: f32 = 0.3;
const MIN_AS_NAMED: f32 = 0.3;

pub(super) fn score(snapshot: &Snapshot, weights: &Weights, chunks: &mut [ExaminedChunk]) {
    let callers = callers(chunks);
    for at in 0..chunks.len() {
        let callee = &chunks[at];
        let Some(function) = callee.function else { continue };
        let (mut in_file, mut elsewhere) = (0.0, 0.0);
        let callers = callers.iter().map(|&(caller, lift)| (&chunks[caller], lift));
        for (caller, lift) in callers.filter(|(caller, _)| caller.used_names.contains(function.name.as_str())) {
            if caller.candidate.slot != callee.candidate.slot {
                elsewhere += lift;
            } else if caller.chunk.symbol != callee.chunk.symbol {
                in_file += lift;
            }
        }
        if elsewhere > 0.0 {
            elsewhere /= count_of_files_defining(snapshot, &function.name);
        }
        chunks[at].candidate.score.add(Signal::Called, weights.called * f32::min(in_file + elsewhere, 1.0).sqrt());
    }
}

/// Each by its place in `chunks`, with how much it lifts what it calls.
fn callers(chunks: &[ExaminedChunk]) -> Vec<(usize, f32)> {
    let total = |at: usize| chunks[at].candidate.score.total;
    let (mut places, mut seen) = (Vec::from_iter(0..chunks.len()), FxHashSet::default());
    places.sort_by(|&a, &b| total(b).total_cmp(&total(a)));
    places.retain(|&at| seen.insert((chunks[at].candidate.slot, chunks[at].chunk.symbol)));
    let odds = |at: usize| ((total(at) - total(places[0])) / SCORE_FALLOFF).exp();
    let all_odds: f32 = places.iter().take(BEST_CALLERS).map(|&at| odds(at)).sum();
    let lift = |(rank, &at): (usize, &usize)| {
        let as_best = if rank < BEST_CALLERS { LIFT_OF_BEST * odds(at) / all_odds } else { 0.0 };
        (at, as_best + if chunks[at].as_named >= MIN_AS_NAMED { chunks[at].as_named } else { 0.0 })
    };
    places.iter().enumerate().map(lift).filter(|(_, lift)| *lift > 0.0).collect()
}
