//! Fuses what the retrievers found into scored candidates.

use rustc_hash::{FxHashMap, FxHashSet};

use super::lexical::Lexical;
use super::noise::NOISE_COSINE;
use super::query::{Query, QueryShape};
use super::rank::{Score, Signal, highest};
use super::semantic::Semantic;
use super::standing::Standing;
use super::weights::Weights;
use super::{Hit, definitions, examined, frames, phrase, snippet};
use crate::index::Doc;
use crate::model::SymbolIndex;
use crate::workspace::{Definition, File, Snapshot};

const TEXT_CANDIDATES: usize = 200;
/// They are chosen from this many times as many, so that a few large files cannot supply them all.
const SHORTLIST_FACTOR: usize = 8;
/// How many candidates are read to look for the phrase.
const PHRASE_CANDIDATES: usize = 12;
const ERROR_CANDIDATES: usize = 32;
const QUOTED_CANDIDATES: usize = 1000;
const PARTIAL_QUOTE_CANDIDATES: usize = 48;
const MIN_PHRASE_WORDS: usize = 3;
/// How many terms of the query choose the lines of a snippet.
const SNIPPET_TERMS: usize = 64;

pub(super) struct ChunkCandidate<'a> {
    pub file: &'a File,
    pub slot: u32,
    pub chunk: u32,
    doc: Doc,
    /// The function that it is all or part of. Known only for the best candidates.
    pub function: Option<SymbolIndex>,
    pub score: Score,
    /// What is yet to be taken off the score for better hits in the same file.
    pub repeat: f32,
    pub is_text_match: bool,
    pub coverage: f32,
    pub cosine: Option<f32>,
    /// The byte where a named definition or the phrase stands.
    pub focus: Option<u32>,
    /// The line that a bare trace points at.
    cited_line: Option<u32>,
    pub phrase_share: f32,
}

pub(super) struct RetrieverResults<'a> {
    pub snapshot: &'a Snapshot,
    pub query: &'a Query,
    pub weights: &'a Weights,
    pub lexical: Option<&'a Lexical>,
    pub semantic: Option<&'a Semantic>,
}

fn sum<const N: usize>(signals: [(Signal, f32); N]) -> f32 {
    signals.iter().map(|(_, value)| value).sum()
}

impl<'a> RetrieverResults<'a> {
    pub fn candidates(&self) -> Vec<ChunkCandidate<'a>> {
        let RetrieverResults { snapshot, query, weights, lexical, semantic } = *self;
        let standing = Standing::new(snapshot, query, weights);
        let definitions = lexical.map(|lexical| definitions::find(snapshot, query, lexical)).unwrap_or_default();
        let frames = lexical.map(|_| frames::find(snapshot, query)).unwrap_or_default();
        let mut docs = lexical.map(|lexical| self.best_by_text(lexical, &standing)).unwrap_or_default();
        docs.extend(semantic.iter().flat_map(|semantic| semantic.nearest.keys()));
        docs.extend(definitions.keys().chain(frames.keys()));
        docs.sort_unstable();
        docs.dedup();
        let mut candidates: Vec<ChunkCandidate> = docs.into_iter().filter_map(|doc| self.candidate(doc)).collect();
        if let Some(semantic) = semantic {
            self.score_meaning(semantic, &mut candidates);
        }
        for of_file in candidates.chunk_by_mut(|a, b| a.slot == b.slot) {
            let legacy = standing.legacy(of_file[0].file);
            for ChunkCandidate { file, doc, score, focus, cited_line, is_text_match, .. } in of_file {
                if let Some(frame) = frames.get(doc) {
                    score.add(Signal::Frame, weights.frame * frame.strength);
                    *cited_line = frame.line.filter(|_| query.is_bare_trace);
                    *is_text_match = true;
                }
                if let Some(defined) = definitions.get(doc) {
                    let weight = if defined.is_route { weights.route } else { weights.definition };
                    score.add(Signal::Definition, weight * defined.strength);
                    *focus = Some(defined.name_offset);
                }
                score.extend(standing.quick_signals(file, snapshot.text_index().is_inline_test(*doc)));
                score.add(Signal::Legacy, legacy);
            }
        }
        if lexical.is_some() {
            self.score_phrase(&mut candidates);
            examined::score(self, &mut candidates);
        }
        candidates
    }

    /// How many chunks match, of which `candidates` are the best.
    pub fn total(&self, candidates: &[ChunkCandidate]) -> usize {
        let Some(lexical) = self.lexical.filter(|_| !candidates.is_empty()) else { return candidates.len() };
        let named_alone: FxHashSet<Doc> = lexical.named_alone(self.snapshot.text_index()).collect();
        let others = candidates.iter().filter(|it| !lexical.matches(it.doc) && !named_alone.contains(&it.doc));
        lexical.matched.len() + named_alone.len() + others.count()
    }

    fn file_of(&self, slot: u32) -> Option<&'a File> {
        self.snapshot.file_by_key(self.snapshot.text_index().key(slot))
    }

    /// With the signals of its words.
    fn candidate(&self, doc: Doc) -> Option<ChunkCandidate<'a>> {
        let place = self.snapshot.text_index().place(doc);
        let mut score = Score::default();
        if let Some(lexical) = self.lexical {
            score.extend(lexical.chunk_signals(doc, self.weights));
            score.extend(lexical.file_signals(place.slot, self.weights));
        }
        Some(ChunkCandidate {
            file: self.file_of(place.slot)?,
            slot: place.slot,
            chunk: place.chunk?,
            doc,
            function: None,
            score,
            repeat: 0.0,
            is_text_match: self.lexical.is_some_and(|it| it.matches(doc) || it.files[place.slot as usize].name > 0.0),
            coverage: self.lexical.map_or(0.0, |lexical| lexical.coverage(doc, place.slot)),
            cosine: self.semantic.and_then(|semantic| semantic.cosine(self.snapshot, doc)),
            focus: None,
            cited_line: None,
            phrase_share: 0.0,
        })
    }

    /// The chunks most likely to end on top, judged by all that is known without reading anything.
    fn best_by_text(&self, lexical: &Lexical, standing: &Standing) -> Vec<Doc> {
        let (index, weights) = (self.snapshot.text_index(), self.weights);
        let mut by_slot = vec![0.0; lexical.files.len()];
        for (slot, _) in (0..).zip(&lexical.files).filter(|(_, score)| score.text > 0.0 || score.name > 0.0) {
            by_slot[slot as usize] = sum(lexical.file_signals(slot, weights)) + standing.at_best();
        }
        let is_quoted = self.query.shape == QueryShape::Quoted;
        let estimate = |doc: Doc| {
            let slot = index.slot_of(doc);
            let phrase = if is_quoted { weights.phrase * lexical.coverage(doc, slot) } else { 0.0 };
            (sum(lexical.chunk_signals(doc, weights)) + by_slot[slot as usize] + phrase, doc)
        };
        let mut estimates: Vec<(f32, Doc)> =
            lexical.matched.iter().copied().chain(lexical.named_alone(index)).map(estimate).collect();
        let count = if is_quoted { QUOTED_CANDIDATES } else { TEXT_CANDIDATES.max(4 * self.query.limit) };
        // Looking up every matching file would be most of a search in a large checkout.
        keep_best_after(&mut estimates, SHORTLIST_FACTOR * count, |doc| {
            let short_by = |file: &File| standing.at_best() - sum(standing.quick_signals(file, false));
            self.file_of(index.slot_of(doc)).map_or(0.0, short_by)
        });
        let mut better_in_file: FxHashMap<u32, u32> = FxHashMap::default();
        for (estimate, doc) in estimates.iter_mut().filter(|_| !is_quoted) {
            let better = better_in_file.entry(index.slot_of(*doc)).or_default();
            // The best few of each file stay, as their order within it is not settled yet.
            *estimate -= weights.repeat / 2.0 * (better.saturating_sub(2) as f32).sqrt();
            *better += 1;
        }
        keep_best(&mut estimates, count);
        estimates.into_iter().map(|(_, doc)| doc).collect()
    }

    fn score_meaning(&self, semantic: &Semantic, candidates: &mut [ChunkCandidate]) {
        let best = highest(semantic.nearest.values().copied());
        let floor = semantic.floor.min(best - self.weights.min_cosine_range);
        let closeness = |cosine: f32| ((cosine - floor) / (best - floor)).clamp(0.0, 1.0);
        let mut by_file: FxHashMap<u32, f32> = FxHashMap::default();
        for candidate in candidates.iter() {
            *by_file.entry(candidate.slot).or_default() += candidate.cosine.map_or(0.0, closeness).powi(2);
        }
        let best_file = highest(by_file.values().copied());
        let best_text = highest(candidates.iter().map(|candidate| candidate.score.total));
        for candidate in candidates {
            // A chunk that waits for its vector is taken to fit in meaning about as well as it does in words.
            let by_words = (candidate.score.total / best_text).powi(3);
            let (chunk, file) = match candidate.cosine {
                Some(cosine) => (closeness(cosine), (by_file[&candidate.slot] / best_file).sqrt()),
                None => (by_words, by_words),
            };
            candidate.score.add(Signal::Meaning, self.weights.meaning * chunk);
            candidate.score.add(Signal::FileMeaning, self.weights.file_meaning * file);
        }
    }

    fn score_phrase(&self, candidates: &mut [ChunkCandidate]) {
        let count = match self.query.shape {
            QueryShape::Quoted => QUOTED_CANDIDATES,
            QueryShape::Prose if self.query.phrase.len() >= MIN_PHRASE_WORDS => PHRASE_CANDIDATES,
            QueryShape::Report if !self.query.phrase.is_empty() => ERROR_CANDIDATES,
            _ => return,
        };
        // The coverage of a report is that of its first words, and not of its error message.
        let promise = |it: &ChunkCandidate| if self.query.shape == QueryShape::Report { 0.0 } else { it.coverage };
        candidates.sort_by(|a, b| promise(b).total_cmp(&promise(a)).then(b.score.total.total_cmp(&a.score.total)));
        let (mut whole_phrases, mut partial_holders) = (0, 0);
        for candidate in candidates.iter_mut().take(count).filter(|candidate| candidate.coverage > 0.0) {
            let (Ok(facts), Ok(text)) =
                (self.snapshot.indexed_facts(candidate.file), self.snapshot.text(candidate.file))
            else {
                continue;
            };
            let Some(chunk) = facts.chunks.get(candidate.chunk as usize) else { continue };
            if let Some(run) = phrase::longest_run(&self.query.phrase, text.slice(chunk.span)) {
                candidate.score.add(Signal::Phrase, self.weights.phrase * run.share);
                (candidate.phrase_share, candidate.focus) = (run.share, Some(chunk.span.start + run.offset as u32));
                whole_phrases += usize::from(run.share == 1.0);
            }
            // From here on each lacks a word, so it can hold only a part of the phrase.
            partial_holders += usize::from(candidate.coverage < 0.999);
            let is_found = self.query.shape == QueryShape::Quoted && whole_phrases > 0 && partial_holders > 0;
            if is_found || partial_holders >= PARTIAL_QUOTE_CANDIDATES || whole_phrases >= 4 * self.query.limit {
                break;
            }
        }
    }

    /// None if the file has changed on disk.
    pub fn hit(&self, candidate: ChunkCandidate) -> Option<Hit> {
        let (file, text) = (candidate.file.clone(), self.snapshot.text(candidate.file).ok()?);
        let facts = self.snapshot.indexed_facts(&file).ok()?;
        let chunk = *facts.chunks.get(candidate.chunk as usize)?;
        let rarity =
            |at: usize| self.lexical.and_then(|lexical| lexical.rarity.get(at)).map_or(1.0, |(rarity, _)| *rarity);
        let terms =
            self.query.terms.iter().enumerate().map(|(at, term)| (term.text.as_str(), term.weight * rarity(at)));
        let mut terms: Vec<_> = terms.collect();
        terms.sort_by(|a, b| b.1.total_cmp(&a.1));
        terms.truncate(SNIPPET_TERMS);
        let cited = candidate.cited_line.filter(|&line| chunk.lines.contains(line)).map(|line| {
            let indent = text.line(line).len() - text.line(line).trim_start().len();
            (text.line_start(line) + indent as u32).max(chunk.span.start)
        });
        let (snippet, symbol) = snippet::select(&text, &facts, &chunk, &terms, cited.or(candidate.focus));
        let is_near = self.semantic.is_some_and(|semantic| semantic.nearest.contains_key(&candidate.doc));
        Some(Hit {
            definition: symbol.map(|index| Definition { file: file.clone(), facts, index }),
            file,
            chunk,
            snippet,
            found_by_text: candidate.is_text_match,
            found_by_vector: is_near && candidate.cosine >= Some(NOISE_COSINE),
            coverage: candidate.coverage,
            cosine: candidate.cosine,
            score: candidate.score.total,
            signals: candidate.score.signals,
        })
    }
}

fn best_first(a: &(f32, Doc), b: &(f32, Doc)) -> std::cmp::Ordering {
    b.0.total_cmp(&a.0)
}

/// As [`keep_best`] once `deduction` is taken off each. It is worked out only for those that may still be among them.
fn keep_best_after(estimates: &mut Vec<(f32, Doc)>, count: usize, deduction: impl Fn(Doc) -> f32) {
    let mut settled = 0;
    while settled < estimates.len() {
        let rest = &mut estimates[settled..];
        let taken = rest.len().min(2 * count.max(settled));
        let best_of_rest = (taken < rest.len()).then(|| rest.select_nth_unstable_by(taken, best_first).1.0);
        rest[..taken].iter_mut().for_each(|(estimate, doc)| *estimate -= deduction(*doc));
        settled += taken;
        if estimates[..settled].iter().filter(|(estimate, _)| Some(*estimate) >= best_of_rest).count() >= count {
            break;
        }
    }
    estimates.truncate(settled);
    keep_best(estimates, count);
}

/// Leaves the highest `count`, highest first.
fn keep_best(estimates: &mut Vec<(f32, Doc)>, count: usize) {
    if estimates.len() > count {
        estimates.select_nth_unstable_by(count, best_first);
        estimates.truncate(count);
    }
    estimates.sort_unstable_by(best_first);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn deducting_late_keeps_the_same_ones() {
        let mut random = fastrand::Rng::with_seed(1);
        for demoted in [0, 10, 500, 1000] {
            let mut late: Vec<(f32, Doc)> = (0..1000).map(|doc| (1000.0 - doc as f32, doc)).collect();
            random.shuffle(&mut late);
            let deduction = |doc| if doc < demoted { 700.5 } else { 0.0 };
            let mut early = late.iter().map(|&(estimate, doc)| (estimate - deduction(doc), doc)).collect();
            keep_best(&mut early, 20);
            keep_best_after(&mut late, 20, deduction);
            assert_eq!(late, early);
        }
    }
}
