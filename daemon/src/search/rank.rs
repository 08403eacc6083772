//! Scores as sums of named signals, and the order that they give.

use rustc_hash::FxHashMap;

use super::candidates::ChunkCandidate;
use super::weights::Weights;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Signal {
    Text,
    Meaning,
    FileText,
    FileMeaning,
    Path,
    Definition,
    Phrase,
    Role,
    Legacy,
    Hint,
    Repeat,
}

impl Signal {
    pub fn as_str(self) -> &'static str {
        match self {
            Signal::Text => "text",
            Signal::Legacy => "legacy",
            Signal::Meaning => "meaning",
            Signal::FileText => "file_text",
            Signal::FileMeaning => "file_meaning",
            Signal::Path => "path",
            Signal::Definition => "definition",
            Signal::Phrase => "phrase",
            Signal::Role => "role",
            Signal::Hint => "hint",
            Signal::Repeat => "repeat",
        }
    }
}

#[derive(Clone, Default)]
pub(super) struct Score {
    pub total: f32,
    pub signals: Vec<(Signal, f32)>,
}

impl Score {
    pub fn add(&mut self, signal: Signal, value: f32) {
        if value != 0.0 {
            self.total += value;
            self.signals.push((signal, value));
        }
    }

    pub fn extend(&mut self, signals: impl IntoIterator<Item = (Signal, f32)>) {
        signals.into_iter().for_each(|(signal, value)| self.add(signal, value));
    }
}

/// Never zero, so that it can be divided by.
pub(super) fn highest(values: impl Iterator<Item = f32>) -> f32 {
    values.fold(f32::MIN_POSITIVE, f32::max)
}

/// Best first. Each further hit in a file counts for less, so that one file fills the list only if it is far ahead.
pub(super) fn in_order<'a>(
    mut candidates: Vec<ChunkCandidate<'a>>,
    weights: &Weights,
) -> impl Iterator<Item = ChunkCandidate<'a>> {
    let best_first = |a: &ChunkCandidate, b: &ChunkCandidate| {
        b.score.total.total_cmp(&a.score.total).then_with(|| (&a.file.path, a.chunk).cmp(&(&b.file.path, b.chunk)))
    };
    candidates.sort_by(best_first);
    let mut better_in_file: FxHashMap<u32, f32> = FxHashMap::default();
    for candidate in &mut candidates {
        let better = better_in_file.entry(candidate.slot).or_default();
        candidate.score.add(Signal::Repeat, -weights.repeat * better.sqrt());
        *better += 1.0;
    }
    candidates.sort_by(best_first);
    candidates.into_iter()
}
