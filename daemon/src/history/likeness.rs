//! How alike two pieces of code are, whatever their layout. Pure.

use std::cmp::Ordering;
use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use crate::syntax::signature::is_word;

/// The pairs of neighbouring words and operators in a text, hashed and sorted.
pub(super) struct Fingerprint(Vec<u64>);

impl Fingerprint {
    pub fn new(text: &str) -> Fingerprint {
        Fingerprint::without(text, "")
    }

    /// Is the same whatever `name` is, so that a rename changes nothing.
    pub fn without(text: &str, name: &str) -> Fingerprint {
        let tokens = Vec::from_iter(tokens(text).map(|token| if token == name { "" } else { token }));
        let ends = tokens.iter().zip(tokens.iter().skip(1).chain([&"\n"]));
        let mut pairs: Vec<u64> = ends.map(|pair| FxBuildHasher.hash_one(pair)).collect();
        pairs.sort_unstable();
        Fingerprint(pairs)
    }

    /// Its number of words and operators.
    pub fn size(&self) -> usize {
        self.0.len()
    }

    /// From 0 to 1.
    pub fn likeness(&self, other: &Fingerprint) -> f32 {
        2.0 * self.shared(other) as f32 / (self.size() + other.size()).max(1) as f32
    }

    /// How much of this the other holds, from 0 to 1.
    pub fn share_in(&self, other: &Fingerprint) -> f32 {
        self.shared(other) as f32 / self.size().max(1) as f32
    }

    /// What this has and the other has not.
    pub fn beyond(&self, other: &Fingerprint) -> Fingerprint {
        let mut rest = other.0.iter().peekable();
        let is_unmatched = |pair: &&u64| loop {
            match rest.peek().map(|next| next.cmp(pair)) {
                Some(Ordering::Less) => _ = rest.next(),
                Some(Ordering::Equal) => break rest.next().is_none(),
                _ => break true,
            }
        };
        Fingerprint(self.0.iter().filter(is_unmatched).copied().collect())
    }

    fn shared(&self, other: &Fingerprint) -> usize {
        self.size() - self.beyond(other).size()
    }
}

/// Brackets, quotes and separators stand in all code, and would make any two pieces alike.
fn tokens(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        text = text.trim_start_matches(|it: char| it.is_whitespace() || "()[]{},;\"'".contains(it));
        let first = text.chars().next()?;
        let token;
        (token, text) = text.split_at(text.find(|it| !is_word(it)).unwrap_or(text.len()).max(first.len_utf8()));
        Some(token)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_and_a_layout_do_not_count_but_an_operator_does() {
        let sum = Fingerprint::without("def sum(x): return sum(x) + 1", "sum");
        assert_eq!(sum.likeness(&Fingerprint::without("def add(\n  x,\n):\n  return add(x) + 1", "add")), 1.0);
        assert!(sum.likeness(&Fingerprint::without("def add(x): return add(x) * 2", "add")) < 0.7);
    }

    #[test]
    fn what_a_text_lost_is_what_the_other_lacks() {
        let lost = Fingerprint::new("a b c a b").beyond(&Fingerprint::new("a b"));
        assert_eq!(lost.size(), 3);
    }
}
