//! Finds names in text as whole words. Pure.

use aho_corasick::AhoCorasick;

use super::{Cause, Leftover, Sought};
use crate::model::uses::first_keyword;

/// One place where a sought name is written.
#[derive(Clone, Copy)]
pub(super) struct Spelling<'a> {
    pub at: u32,
    pub sought: &'a Sought,
}

impl<'a> Spelling<'a> {
    pub fn left_as(self, cause: Cause) -> Leftover<'a> {
        Leftover { at: self.at, name: &self.sought.name, cause }
    }
}

pub(super) struct Spellings<'a> {
    sought: Vec<&'a Sought>,
    finder: AhoCorasick,
}

impl<'a> Spellings<'a> {
    /// Leaves out operators such as `+`, which are no words.
    pub fn new(sought: &'a [Sought]) -> Spellings<'a> {
        let is_word = |sought: &&Sought| sought.name.contains(|letter| is_word_letter(letter) || letter == '$');
        let sought: Vec<&Sought> = sought.iter().filter(is_word).collect();
        let finder = AhoCorasick::new(sought.iter().map(|sought| as_written(&sought.name)));
        Spellings { sought, finder: finder.expect("the names of a request are few and short") }
    }

    pub fn is_empty(&self) -> bool {
        self.sought.is_empty()
    }

    pub fn texts(&self) -> impl Iterator<Item = &str> {
        self.sought.iter().map(|sought| as_written(&sought.name))
    }

    /// In the order of the text.
    pub fn find(&self, text: &str) -> Vec<Spelling<'a>> {
        let splits_word = |at: usize| text[..at].ends_with(is_word_letter) && text[at..].starts_with(is_word_letter);
        let whole =
            self.finder.find_overlapping_iter(text).filter(|it| !splits_word(it.start()) && !splits_word(it.end()));
        let mut found: Vec<_> =
            whole.map(|it| Spelling { at: it.start() as u32, sought: self.sought[it.pattern().as_usize()] }).collect();
        found.sort_by_key(|spelling| spelling.at);
        found
    }
}

/// The users of a setter `total=` write `total = 1`, and those of a selector `add:count:` begin with `add`.
pub(super) fn as_written(name: &str) -> &str {
    name.strip_suffix('=').filter(|rest| rest.chars().all(is_word_letter)).unwrap_or(first_keyword(name))
}

pub(super) fn is_word_letter(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}
