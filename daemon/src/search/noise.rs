//! Drops the candidates that are the best of a search and yet no match, as when a query is about something that the
//! checkout does not have.

use super::candidates::{ChunkCandidate, RetrieverResults};
use super::query::{QueryShape, TermKind};
use super::rank::Signal;

/// Below this cosine the default model finds unrelated text.
pub(super) const NOISE_COSINE: f32 = 0.2;
/// An answer needs one hit that holds this share of the query, or is this close in meaning.
const CONVINCING_COVERAGE: f32 = 0.3;
const CONVINCING_COSINE: f32 = 0.3;

/// Removes the noise, and says what the reader should know of the rest.
pub(super) fn remove(candidates: &mut Vec<ChunkCandidate>, retrieved: &RetrieverResults) -> Option<String> {
    let RetrieverResults { snapshot, query, lexical, .. } = *retrieved;
    candidates.retain(|it| it.coverage > 0.0 || it.is_text_match || it.cosine >= Some(NOISE_COSINE));
    let is_convincing = |it: &ChunkCandidate| {
        it.coverage >= CONVINCING_COVERAGE
            || it.cosine >= Some(CONVINCING_COSINE)
            || it.focus.is_some()
            || it.score.has(Signal::Frame)
    };
    if !candidates.iter().any(is_convincing) {
        // No function holds much of a report, so that is too little reason to show none.
        if query.shape == QueryShape::Report && !candidates.is_empty() {
            return Some("nothing matches the report well; these only share some of its words".into());
        }
        let had_any = !std::mem::take(candidates).is_empty();
        let note = "some words of the query occur, but nothing matches it well; try other words, or grep";
        return had_any.then(|| note.into());
    }
    let mut terms = query.terms.iter().zip(&lexical?.rarity);
    match query.shape {
        _ if query.is_bare_trace && candidates.iter().any(|it| it.score.has(Signal::Frame)) => None,
        QueryShape::Identifier if terms.any(|(term, (_, is_held))| term.kind != TermKind::Joined && !is_held) => {
            let so_far = if snapshot.pending_files() > 0 { "indexed so far " } else { "" };
            Some(format!("nothing {so_far}is spelled `{}`; these only resemble it", query.text))
        }
        QueryShape::Quoted if candidates.iter().all(|candidate| candidate.phrase_share < 1.0) => {
            Some("the quoted phrase was not found; these only resemble it, and grep is exhaustive".into())
        }
        _ => None,
    }
}
