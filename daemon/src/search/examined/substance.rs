//! Lifts functions over other code, and those that do much over those that do little. Words alone favour the getter
//! and the head of a class, which hold a query's words and nothing else, while the work is done elsewhere.

use rustc_hash::FxHashMap;

use super::ExaminedChunk;
use crate::search::rank::Signal;
use crate::search::weights::Weights;

/// What the smallest function has. The rest grows with the logarithm of the number of names that it uses.
const OF_ANY_FUNCTION: f32 = 0.4;
const MANY_NAMES: f32 = 55.0;
const MOST_BY_NAMES: f32 = 0.8;
/// A function that is mostly documentation tends to hand its work on.
const DOCS_DISCOUNT: f32 = 0.5;

fn substance(examined: &ExaminedChunk) -> f32 {
    let Some(function) = examined.function else { return 0.0 };
    let by_names = (1.0 - OF_ANY_FUNCTION) * (1.0 + examined.used_names.len() as f32).log(MANY_NAMES);
    let docs_share = function.docs.map_or(0, |docs| docs.len()) as f32 / function.span.len().max(1) as f32;
    OF_ANY_FUNCTION + by_names.min(MOST_BY_NAMES) * (1.0 - DOCS_DISCOUNT * docs_share)
}

pub(super) fn score(weights: &Weights, chunks: &mut [ExaminedChunk]) {
    // By slot: the file's best score without this signal, and with it.
    let mut bests: FxHashMap<u32, (f32, f32)> = FxHashMap::default();
    for chunk in chunks.iter() {
        let total = chunk.candidate.score.total;
        let (without, with) = bests.entry(chunk.candidate.slot).or_insert((f32::MIN, f32::MIN));
        (*without, *with) = (without.max(total), with.max(total + weights.substance * substance(chunk)));
    }
    for chunk in chunks {
        let (without, with) = bests[&chunk.candidate.slot];
        let gain_of_file = (with - without) * (1.0 - weights.substance_across_files);
        let value = weights.substance * substance(chunk) - gain_of_file;
        chunk.candidate.score.add(Signal::Substance, value);
    }
}
