//! Finds memories: by words and meaning, by id, or by age.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use super::catalog::{MemoryScope, StoredMemory};
use super::library::MemoryLibrary;
use super::record::{Kind, Memory, tidy_tags};
use super::{MemoryError, ties, vectors};
use crate::index::terms;
use crate::model::Name;
use crate::search::{self, Query};
use crate::workspace::Snapshot;

/// Without a word in common, a memory has to be this close in meaning.
const MIN_COSINE: f32 = 0.25;
/// What the best match by words counts for, beside a cosine.
const WORDS_WEIGHT: f32 = 0.5;
const BM25_SATURATION: f32 = 1.2;
const BM25_LENGTH_PENALTY: f32 = 0.6;
/// The share of their terms that two memories have in common when they are called similar.
const SIMILAR_OVERLAP: f32 = 0.6;
const MAX_SIMILAR: usize = 3;

#[derive(Clone, Debug, Default)]
pub struct MemoryFilter {
    pub kind: Option<Kind>,
    pub scope: Option<MemoryScope>,
    /// A memory needs all of them.
    pub tags: Vec<String>,
    /// Only those whose code has changed or gone.
    pub only_stale: bool,
}

/// Of all memories that a workspace sees.
pub struct MemorySummary {
    pub total: usize,
    pub stale: usize,
    pub tags: BTreeSet<String>,
}

/// What ran.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MatchMode {
    Hybrid,
    Lexical,
    Id,
    Newest,
}

impl MatchMode {
    pub fn as_str(self) -> &'static str {
        match self {
            MatchMode::Hybrid => "hybrid",
            MatchMode::Lexical => "lexical",
            MatchMode::Id => "id",
            MatchMode::Newest => "newest",
        }
    }
}

pub struct MemoryMatches {
    pub mode: MatchMode,
    /// Best first.
    pub matches: Vec<MemoryMatch>,
    pub notes: Vec<String>,
}

/// Its ties are not checked yet, since that reads code: see [`recall`](super::recall).
#[derive(Debug)]
pub struct MemoryMatch {
    pub entry: StoredMemory,
    /// How many of the query's words it holds, and their share of all.
    pub shared_words: usize,
    pub coverage: f32,
    pub cosine: Option<f32>,
    score: f32,
}

impl MemoryMatch {
    fn unranked(entry: StoredMemory) -> MemoryMatch {
        MemoryMatch { entry, shared_words: 0, coverage: 0.0, cosine: None, score: 0.0 }
    }
}

/// All that match. An empty query matches all, and an id its own memory.
pub fn find(snapshot: &Snapshot, query: &str, filter: &MemoryFilter) -> Result<MemoryMatches, MemoryError> {
    let catalog = MemoryLibrary::of(snapshot).read();
    let (query, tags, mut notes) = (query.trim(), tidy_tags(&filter.tags), catalog.problems.clone());
    let (mode, mut matches) = match catalog.with_id(query) {
        Ok(entry) if !query.bytes().all(|byte| byte.is_ascii_alphabetic()) => {
            (MatchMode::Id, vec![MemoryMatch::unranked(entry.clone())])
        }
        _ if query.is_empty() => {
            (MatchMode::Newest, catalog.newest_first().into_iter().map(MemoryMatch::unranked).collect())
        }
        _ => rank(snapshot, query, catalog.newest_first(), &mut notes)?,
    };
    matches.retain(|MemoryMatch { entry, .. }| {
        let header = &entry.memory.header;
        filter.kind.is_none_or(|kind| kind == header.kind)
            && filter.scope.is_none_or(|scope| scope == entry.scope)
            && tags.iter().all(|tag| header.tags.contains(tag))
            && (!filter.only_stale || is_stale(snapshot, entry))
    });
    Ok(MemoryMatches { mode, matches, notes })
}

/// Checks every tie, and so reads all the code that memories are about.
pub fn summarize(snapshot: &Snapshot) -> MemorySummary {
    let entries = MemoryLibrary::of(snapshot).read().newest_first();
    MemorySummary {
        total: entries.len(),
        stale: entries.iter().filter(|entry| is_stale(snapshot, entry)).count(),
        tags: entries.iter().flat_map(|entry| entry.memory.header.tags.iter().cloned()).collect(),
    }
}

fn is_stale(snapshot: &Snapshot, entry: &StoredMemory) -> bool {
    !snapshot.is_cancelled() && ties::check_all(snapshot, &entry.memory).iter().any(|state| state.is_stale())
}

fn rank(
    snapshot: &Snapshot,
    text: &str,
    entries: Vec<StoredMemory>,
    notes: &mut Vec<String>,
) -> Result<(MatchMode, Vec<MemoryMatch>), MemoryError> {
    let query = Query::new(text, search::Mode::Hybrid, 0).map_err(|bad| MemoryError::Invalid(bad.to_string()))?;
    let cosines = vectors::similarities(snapshot, text, &entries);
    let cosines = cosines.map_err(|cause| notes.push(format!("lexical search only: {cause}"))).ok();
    let pending = cosines.iter().flatten().filter(|cosine| cosine.is_none()).count();
    notes
        .extend((pending > 0).then(|| format!("{pending} memories have no vector yet, so only their words can match")));

    let mut matches = by_words(&query.words().collect::<Vec<_>>(), entries);
    let best = matches.iter().fold(f32::MIN_POSITIVE, |best, found| best.max(found.score));
    for (index, found) in matches.iter_mut().enumerate() {
        found.cosine = cosines.as_ref().and_then(|cosines| cosines[index]);
        // One that waits for its vector is taken to fit in meaning as well as it does in words.
        found.score = WORDS_WEIGHT * found.score / best + found.cosine.unwrap_or(WORDS_WEIGHT * found.coverage);
    }
    matches.retain(|found| found.shared_words > 0 || found.cosine >= Some(MIN_COSINE));
    matches.sort_by(|a, b| b.score.total_cmp(&a.score));
    Ok((if cosines.is_some() { MatchMode::Hybrid } else { MatchMode::Lexical }, matches))
}

/// BM25 over text, tags and ties. There are too few memories to need an index.
fn by_words(words: &[&str], entries: Vec<StoredMemory>) -> Vec<MemoryMatch> {
    let documents: Vec<Vec<Name>> = entries.iter().map(searchable_terms).collect();
    let mean_length = documents.iter().map(Vec::len).sum::<usize>() as f32 / documents.len() as f32;
    let mut matches: Vec<MemoryMatch> = entries.into_iter().map(MemoryMatch::unranked).collect();
    for word in words {
        let count_in = |terms: &Vec<Name>| terms.iter().filter(|term| term.as_str() == *word).count() as f32;
        let counts: Vec<f32> = documents.iter().map(count_in).collect();
        let holders = counts.iter().filter(|&&count| count > 0.0).count() as f32;
        let rarity = ((documents.len() as f32 + 1.0) / (holders + 0.5)).ln();
        for ((found, terms), count) in matches.iter_mut().zip(&documents).zip(counts).filter(|(_, count)| *count > 0.0)
        {
            let dilution = 1.0 - BM25_LENGTH_PENALTY + BM25_LENGTH_PENALTY * terms.len() as f32 / mean_length;
            found.score += rarity * count / (count + BM25_SATURATION * dilution);
            found.shared_words += 1;
            found.coverage += 1.0 / words.len() as f32;
        }
    }
    matches
}

fn searchable_terms(StoredMemory { id, memory, .. }: &StoredMemory) -> Vec<Name> {
    let ties = memory.header.ties.iter().flat_map(|tie| tie.symbol.iter().chain([&tie.path]));
    [id, &memory.content]
        .into_iter()
        .chain(&memory.header.tags)
        .chain(ties)
        .flat_map(|text| terms::held_by(text))
        .collect()
}

/// Those of `others` that have mostly the same words as `memory`, and may say the opposite.
pub(super) fn similar<'a>(others: impl Iterator<Item = &'a StoredMemory>, memory: &Memory) -> Vec<StoredMemory> {
    let vocabulary = |memory: &Memory| terms::of(&memory.content).into_iter().collect::<FxHashSet<_>>();
    let own = vocabulary(memory);
    let is_similar = |other: &&StoredMemory| {
        let theirs = vocabulary(&other.memory);
        own.intersection(&theirs).count() as f32 > SIMILAR_OVERLAP * own.union(&theirs).count() as f32
    };
    others.filter(|other| !other.memory.is_captured()).filter(is_similar).take(MAX_SIMILAR).cloned().collect()
}
