//! The words of a test file, by which it is likened to a symbol.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};

pub(super) type Word = u32;

/// The parts of each name in a text, without regard to case or a plural's `s`: `parseLoops` has `parse` and `loop`.
pub(super) fn words(text: &str) -> Vec<Word> {
    let (mut words, mut word, mut was_lower) = (Vec::new(), Vec::new(), false);
    for &byte in text.as_bytes().iter().chain(b" ") {
        let is_letter = byte.is_ascii_alphabetic() || !byte.is_ascii();
        if !word.is_empty() && (!is_letter || was_lower && byte.is_ascii_uppercase()) {
            if word.len() > 1 {
                words.push(FxBuildHasher.hash_one(word.strip_suffix(b"s").unwrap_or(&word)) as Word);
            }
            word.clear();
        }
        if is_letter {
            word.push(byte.to_ascii_lowercase());
        }
        was_lower = byte.is_ascii_lowercase();
    }
    words
}

/// How often each word stands in a text.
#[derive(Default, PartialEq)]
pub(super) struct WordCounts(Box<[(Word, u32)]>);

impl WordCounts {
    pub fn of(text: &str) -> WordCounts {
        let mut counts = FxHashMap::<Word, u32>::default();
        words(text).into_iter().for_each(|word| *counts.entry(word).or_default() += 1);
        let mut counts = Vec::from_iter(counts);
        counts.sort_unstable();
        WordCounts(counts.into())
    }

    pub fn count(&self, word: Word) -> u32 {
        self.0.binary_search_by_key(&word, |&(word, _)| word).map_or(0, |at| self.0[at].1)
    }
}
