//! Scores as sums of named signals, and the order that they give.

use rustc_hash::{FxHashMap, FxHashSet};

use super::candidates::ChunkCandidate;
use super::weights::Weights;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Signal {
    Text,
    Identifiers,
    Meaning,
    FileText,
    FileMeaning,
    Path,
    Frame,
    Definition,
    Owner,
    Substance,
    Called,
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
            Signal::Identifiers => "identifiers",
            Signal::Meaning => "meaning",
            Signal::FileText => "file_text",
            Signal::FileMeaning => "file_meaning",
            Signal::Path => "path",
            Signal::Frame => "frame",
            Signal::Definition => "definition",
            Signal::Owner => "owner",
            Signal::Substance => "substance",
            Signal::Called => "called",
            Signal::Legacy => "legacy",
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

    pub fn has(&self, signal: Signal) -> bool {
        self.signals.iter().any(|(own, _)| *own == signal)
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
pub(super) fn sort(candidates: &mut [ChunkCandidate], weights: &Weights) {
    let best_first = |a: &ChunkCandidate, b: &ChunkCandidate| {
        let (of_a, of_b) = (a.score.total - a.repeat, b.score.total - b.repeat);
        of_b.total_cmp(&of_a).then_with(|| (&a.file.path, a.chunk).cmp(&(&b.file.path, b.chunk)))
    };
    candidates.iter_mut().for_each(|candidate| candidate.repeat = 0.0);
    candidates.sort_by(best_first);
    let (mut better_in_file, mut functions) = (FxHashMap::<u32, f32>::default(), FxHashSet::default());
    for candidate in candidates.iter_mut() {
        let better = better_in_file.entry(candidate.slot).or_default();
        let is_shown = candidate.function.is_some_and(|function| !functions.insert((candidate.slot, function)));
        candidate.repeat = weights.repeat * better.sqrt() + weights.same_function * f32::from(is_shown);
        *better += f32::from(!is_shown);
    }
    candidates.sort_by(best_first);
}

/// As [`sort`], with what it takes off as a signal.
pub(super) fn in_order<'a>(
    mut candidates: Vec<ChunkCandidate<'a>>,
    weights: &Weights,
) -> impl Iterator<Item = ChunkCandidate<'a>> {
    sort(&mut candidates, weights);
    candidates.into_iter().map(|mut candidate| {
        candidate.score.add(Signal::Repeat, -candidate.repeat);
        candidate
    })
}
