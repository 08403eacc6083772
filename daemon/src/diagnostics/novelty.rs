//! Finds each diagnostic of a text among those of its earlier version, though lines have moved and names changed. Pure.

use std::ops::Range;
use std::sync::LazyLock;

use gix::diff::blob::{Algorithm, Diff, Hunk, InternedInput};
use regex::Regex;
use rustc_hash::FxHashSet;

use crate::index::terms::words;
use crate::lsp::TextDiagnostic;
use crate::model::{Span, Text};

/// The line and column that a message gives for another place, as in `cart.h:3:1`.
static PLACE: LazyLock<Regex> = LazyLock::new(|| Regex::new(r":\d+").expect("the pattern is valid"));

/// Pairs of an earlier word and the word that has taken its place somewhere.
pub(super) type Respellings = FxHashSet<(String, String)>;

/// Two versions of a text, compared line by line without indentation or line endings.
pub(super) struct Alignment<'a> {
    before: &'a Text,
    now: &'a Text,
    /// They count lines from 0.
    hunks: Vec<Hunk>,
}

/// Where a line of the present text comes from, counting from 0.
enum Provenance {
    Kept(u32),
    /// It is among the lines that replaced these.
    Written(Range<u32>),
}

impl<'a> Alignment<'a> {
    pub fn new(before: &'a Text, now: &'a Text) -> Alignment<'a> {
        let mut input = InternedInput::<&str>::default();
        input.update_before(before.as_str().lines().map(str::trim));
        input.update_after(now.as_str().lines().map(str::trim));
        Alignment { before, now, hunks: Diff::compute(Algorithm::Histogram, &input).hunks().collect() }
    }

    /// The words by which lines differ that are otherwise the same, as after a rename.
    pub fn respellings(&self) -> impl Iterator<Item = (String, String)> {
        let hunks = self.hunks.iter().filter(|hunk| hunk.before.len() == hunk.after.len());
        let lines = hunks.flat_map(|hunk| hunk.before.clone().zip(hunk.after.clone()));
        let lines = lines.map(|(old, new)| (self.before.line(old + 1), self.now.line(new + 1)));
        let marks = |line: &str| line.replace(|it: char| it.is_alphanumeric() || it == '_' || it.is_whitespace(), "");
        let alike =
            lines.filter(move |(old, new)| words(old).count() == words(new).count() && marks(old) == marks(new));
        let pairs = alike.flat_map(|(old, new)| words(old).zip(words(new)));
        pairs.filter(|(old, new)| old != new).map(|(old, new)| (old.to_owned(), new.to_owned()))
    }

    /// The start of the first line within a span of the present text at which the two differ.
    pub fn first_change_in(&self, span: Span) -> Option<u32> {
        let lines = self.now.lines_of(span);
        let hunk = self.hunks.iter().find(|hunk| hunk.after.end >= lines.first)?;
        (hunk.after.start < lines.last).then(|| self.now.line_start(hunk.after.start + 1).max(span.start))
    }

    /// For each of `now`, the one of `before` that it is. None of those stands for two, so a repeated error is new.
    pub fn counterparts<'d>(
        &self,
        before: &'d [TextDiagnostic],
        now: &[TextDiagnostic],
        respellings: &Respellings,
    ) -> Vec<Option<&'d TextDiagnostic>> {
        let is_alike = |old: &str, new: &str| {
            let is_same = |(old, new): (&str, &str)| old == new || respellings.contains(&(old.into(), new.into()));
            let (old, new) = (PLACE.replace_all(old, ""), PLACE.replace_all(new, ""));
            words(&old).count() == words(&new).count() && words(&old).zip(words(&new)).all(is_same)
        };
        let mut left = Vec::from_iter(before.iter().map(|it| Placed::new(it, self.before)));
        let mut found = vec![None; now.len()];
        // The surest ways of being in the same place come first.
        for round in 0..4 {
            for (new, found) in now.iter().zip(&mut found).filter(|(_, found)| found.is_none()) {
                let new = Placed::new(new, self.now);
                let provenance = self.provenance(new.line);
                let is_in_place = |old: &Placed| match (round, &provenance) {
                    (0, Provenance::Kept(line)) => old.line == *line && old.marked == new.marked,
                    (1, Provenance::Kept(line)) => old.line == *line,
                    (2, Provenance::Written(lines)) => lines.contains(&old.line) && is_alike(old.marked, new.marked),
                    (3, _) => old.whole_line == new.whole_line,
                    _ => false,
                };
                let is_counterpart = |old: &Placed| {
                    let (was, is) = (old.diagnostic, new.diagnostic);
                    is_in_place(old)
                        && (was.severity, &was.code) == (is.severity, &is.code)
                        && is_alike(&was.message, &is.message)
                };
                *found = left.iter().position(is_counterpart).map(|at| left.remove(at).diagnostic);
            }
        }
        found
    }

    fn provenance(&self, line: u32) -> Provenance {
        match self.hunks[..self.hunks.partition_point(|hunk| hunk.after.start <= line)].last() {
            None => Provenance::Kept(line),
            Some(hunk) if line < hunk.after.end => Provenance::Written(hunk.before.clone()),
            Some(hunk) => Provenance::Kept(hunk.before.end + (line - hunk.after.end)),
        }
    }
}

struct Placed<'d, 't> {
    diagnostic: &'d TextDiagnostic,
    /// From 0.
    line: u32,
    whole_line: &'t str,
    /// The part of that line which the diagnostic is about.
    marked: &'t str,
}

impl<'d, 't> Placed<'d, 't> {
    fn new(diagnostic: &'d TextDiagnostic, text: &'t Text) -> Placed<'d, 't> {
        let line = text.line_of(diagnostic.span.start);
        let marked = text.slice(diagnostic.span).lines().next().unwrap_or_default();
        Placed { diagnostic, line: line - 1, whole_line: text.line(line).trim(), marked }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lsp::Severity;

    /// Each word that begins with `bad` is an error, whose message has the word and its line.
    fn errors(text: &Text) -> Vec<TextDiagnostic> {
        let all = Regex::new(r"bad\w*").unwrap();
        let error = |found: regex::Match| {
            let message = format!("{} at a.c:{}", found.as_str(), text.line_of(found.start() as u32));
            TextDiagnostic { span: found.range().into(), severity: Severity::Error, code: String::new(), message }
        };
        all.find_iter(text.as_str()).map(error).collect()
    }

    #[track_caller]
    fn check(before: &str, now: &str, new_lines: &[u32]) {
        let (before, now) = (Text::new(before), Text::new(now));
        let (alignment, earlier, present) = (Alignment::new(&before, &now), errors(&before), errors(&now));
        let found = alignment.counterparts(&earlier, &present, &alignment.respellings().collect());
        let new = present.iter().zip(found).filter(|(_, old)| old.is_none());
        assert_eq!(Vec::from_iter(new.map(|(it, _)| now.line_of(it.span.start))), new_lines);
    }

    #[test]
    fn an_error_stays_old_when_its_line_shifts_moves_or_is_edited() {
        check("a\nbad()\n", "x\r\ny\r\na\r\n    bad()\r\n", &[]);
        check("bad()\na\nb\nc\n", "a\nb\nc\nbad()\n", &[]);
        check("a\nbad()\nb\n", "a\nx = bad(1)\ny\nb\n", &[]);
        check("f(bad_cart)\n", "f(bad_basket)\n", &[]);
    }

    #[test]
    fn the_same_error_in_another_place_is_new() {
        check("a\nbad()\nb\n", "bad()\nx\na\nbad()\nb\n", &[1]);
        check("bad(1)\na\nb\n", "a\nb\nbad(2)\n", &[3]);
        check("bad()\n", "bad(bad)\n", &[1]);
        check("bad()\n", "bad_too(1)\n", &[1]);
        check("", "bad", &[1]);
    }
}
