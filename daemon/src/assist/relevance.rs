//! Decides whether search hits or a memory are relevant enough to add to a prompt. Pure.
//!
//! Even "thanks" has a best hit, so a hit's score cannot decide this. Its cosine and its share of the prompt's words
//! can, as they mean the same for every query. The limits were set with bench/hook.py and the default model.

use crate::memory::MemoryMatch;
use crate::model::Role;
use crate::search::Hit;

/// A fit is a cosine, plus this much for holding all of the prompt's words.
const COVERAGE_WEIGHT: f32 = 0.25;
/// One hit has to fit this well for the prompt to be about the code at all.
const CONVINCING_FIT: f32 = 0.45;
/// Prose shares words with any talk, and every test resembles "run the tests".
const CONVINCING_FIT_OF_OTHERS: f32 = 0.5;
const CONVINCING_FIT_OF_TESTS: f32 = 0.6;
/// Then the others may fit less.
const ACCOMPANYING_FIT: f32 = 0.37;
const MEMORY_FIT: f32 = 0.5;
/// Without a vector, the share of the words decides alone.
const CONVINCING_COVERAGE: f32 = 0.4;
const ACCOMPANYING_COVERAGE: f32 = 0.25;
const MEMORY_COVERAGE: f32 = 0.5;
/// Some chunk always holds every word of "run it", so the words of a shorter prompt count for nothing.
const MIN_PROMPT_WORDS: usize = 3;
const MIN_SHARED_WORDS: usize = 2;

/// In their order; none unless one is convincing. `prompt_words` counts those that say something of its subject.
pub(super) fn relevant_hits(hits: &[Hit], prompt_words: usize) -> impl Iterator<Item = &Hit> {
    let reaches = move |hit: &Hit, fit: f32, coverage_alone: f32| {
        let coverage = if prompt_words < MIN_PROMPT_WORDS { 0.0 } else { hit.coverage };
        hit.cosine.map_or(coverage >= coverage_alone, |cosine| cosine + COVERAGE_WEIGHT * coverage >= fit)
    };
    let is_convincing = |hit: &Hit| match hit.file.role {
        Role::Source => reaches(hit, CONVINCING_FIT, CONVINCING_COVERAGE),
        Role::Test => reaches(hit, CONVINCING_FIT_OF_TESTS, f32::INFINITY),
        _ => reaches(hit, CONVINCING_FIT_OF_OTHERS, f32::INFINITY),
    };
    let is_about_code = hits.iter().any(is_convincing);
    hits.iter().filter(move |hit| is_about_code && reaches(hit, ACCOMPANYING_FIT, ACCOMPANYING_COVERAGE))
}

pub(super) fn is_relevant_memory(found: &MemoryMatch) -> bool {
    let coverage = if found.shared_words < MIN_SHARED_WORDS { 0.0 } else { found.coverage };
    found.cosine.map_or(coverage >= MEMORY_COVERAGE, |cosine| cosine + COVERAGE_WEIGHT * coverage >= MEMORY_FIT)
}
