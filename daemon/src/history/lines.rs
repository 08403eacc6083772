//! Finds where some lines of a text were in an earlier version. Lines count from 0 here, and ranges leave out their
//! end. Pure.

use std::hash::Hash;
use std::ops::Range;

pub(super) use gix::diff::blob::Hunk;
use gix::diff::blob::{Algorithm, Diff, InternedInput};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::index::terms::words;
use crate::model::{Span, Text};

/// So many of the lines that two texts begin and end with are compared all the same, for a hunk to slide over.
const MARGIN_LINES: u32 = 40;
/// A block with less text than this stands in many places by chance.
const MIN_BLOCK_BYTES: usize = 20;
const MIN_TELLING_LINE_BYTES: usize = 5;
const MIN_SHARE_OF_BLOCK: f32 = 0.6;

pub(super) fn line(text: &Text, index: u32) -> &str {
    text.line(index + 1)
}

pub(super) fn is_blank(text: &Text, index: u32) -> bool {
    line(text, index).trim().is_empty()
}

pub(super) fn range_of(text: &Text, span: Span) -> Range<u32> {
    let lines = text.lines_of(span);
    lines.first - 1..lines.last
}

/// From the first visible character of the lines to the last. None if they are blank.
pub(super) fn span_of(text: &Text, lines: Range<u32>) -> Option<Span> {
    let start = text.line_start(lines.start + 1);
    let whole = text.slice(Span { start, end: text.line_start(lines.end + 1).max(start) });
    let start = start as usize + whole.len() - whole.trim_start().len();
    (!whole.trim().is_empty()).then(|| (start..start + whole.trim().len()).into())
}

/// A line without what a formatter changes in it.
pub(super) fn essence(line: &str) -> String {
    let content = line.trim_end().trim_end_matches([',', ';']);
    content.chars().filter(|character| !character.is_whitespace() && !matches!(character, '"' | '\'')).collect()
}

/// Only line endings do not count.
pub(super) fn exact_hunks(before: &Text, after: &Text) -> Vec<Hunk> {
    hunks_by(before, after, |line| line)
}

/// Only the [`essence`] of each line counts.
pub(super) fn loose_hunks(before: &Text, after: &Text) -> Vec<Hunk> {
    hunks_by(before, after, essence)
}

fn hunks_by<'a, Key>(before: &'a Text, after: &'a Text, key: impl Fn(&'a str) -> Key) -> Vec<Hunk>
where
    Key: AsRef<[u8]> + Default + Eq + Hash,
{
    let (head, tail) = shared_ends(before, after);
    let keys = |text: &'a Text| (head..text.line_count() - tail).map(move |index| line(text, index)).map(&key);
    let shifted = |range: Range<u32>| range.start + head..range.end + head;
    let hunks = diff(keys(before), keys(after)).into_iter();
    hunks.map(|hunk| Hunk { before: shifted(hunk.before), after: shifted(hunk.after) }).collect()
}

pub(super) fn diff<Key>(before: impl Iterator<Item = Key>, after: impl Iterator<Item = Key>) -> Vec<Hunk>
where
    Key: AsRef<[u8]> + Default + Eq + Hash,
{
    let mut input = InternedInput::<Key>::default();
    input.update_before(before);
    input.update_after(after);
    let mut diff = Diff::compute(Algorithm::Histogram, &input);
    diff.postprocess_lines(&input);
    diff.hunks().collect()
}

/// How many lines at the start and at the end need no comparing. Most commits change little of a long file.
fn shared_ends(before: &Text, after: &Text) -> (u32, u32) {
    const STEP: usize = 256;
    let (old, new) = (before.as_str().as_bytes(), after.as_str().as_bytes());
    let start = STEP * old.chunks_exact(STEP).zip(new.chunks_exact(STEP)).take_while(|(a, b)| a == b).count();
    let ends = old[start..].rchunks_exact(STEP).zip(new[start..].rchunks_exact(STEP));
    let end = STEP * ends.take_while(|(a, b)| a == b).count();
    let head = |text: &Text| text.line_of(start as u32) - 1;
    let tail = |text: &Text| text.line_count().saturating_sub(text.line_of((text.as_str().len() - end) as u32));
    let unread = |lines: u32| lines.saturating_sub(MARGIN_LINES);
    (unread(head(before).min(head(after))), unread(tail(before).min(tail(after))))
}

/// Whether a hunk changed a line of `range`, or removed one from between two of them.
pub(super) fn touches(hunk: &Hunk, range: &Range<u32>) -> bool {
    hunk.after.start < range.end && range.start < hunk.after.end
}

/// Two versions of a text with their differences.
pub(super) struct Alignment<'a> {
    pub before: &'a Text,
    pub after: &'a Text,
    pub hunks: Vec<Hunk>,
}

impl Alignment<'_> {
    /// The lines that became `range`. Empty if all of it is new.
    pub fn earlier(&self, range: &Range<u32>) -> Range<u32> {
        let start = match self.holding(range.start) {
            Ok(hunk) => self.counterpart(hunk, range).map_or(hunk.before.end, |part| part.start),
            Err(unchanged) => unchanged,
        };
        let end = match self.holding(range.end.saturating_sub(1)) {
            Ok(hunk) => self.counterpart(hunk, range).map_or(hunk.before.start, |part| part.end),
            Err(unchanged) => unchanged + 1,
        };
        start..end.max(start)
    }

    /// The hunk that wrote a line, or else where the line was.
    fn holding(&self, index: u32) -> Result<&Hunk, u32> {
        let passed = self.hunks.partition_point(|hunk| hunk.after.end <= index);
        let holder = self.hunks.get(passed).filter(|hunk| hunk.after.start <= index);
        holder.ok_or_else(|| self.hunks[..passed].last().map_or(index, |last| last.before.end + index - last.after.end))
    }

    /// The old lines of a hunk that belong to its part within `range`. The others are those of its neighbours.
    fn counterpart(&self, hunk: &Hunk, range: &Range<u32>) -> Option<Range<u32>> {
        let part = hunk.after.start.max(range.start)..hunk.after.end.min(range.end);
        if part == hunk.after {
            return Some(hunk.before.clone());
        }
        let (old, new) = (words_by_line(self.before, &hunk.before), words_by_line(self.after, &hunk.after));
        let changed = diff(old.iter().map(|(_, word)| *word), new.iter().map(|(_, word)| *word));
        let end = Hunk { before: old.len() as u32..old.len() as u32, after: new.len() as u32..new.len() as u32 };
        let (mut kept, mut read) = (Vec::new(), (0, 0));
        for next in changed.iter().chain([&end]) {
            let pairs = old[read.0..next.before.start as usize].iter().zip(&new[read.1..]);
            kept.extend(pairs.filter(|(_, (line, _))| part.contains(line)).map(|((line, _), _)| *line));
            read = (next.before.end as usize, next.after.end as usize);
        }
        let is_recognised = 3 * kept.len() >= new.iter().filter(|(line, _)| part.contains(line)).count();
        match kept.first().zip(kept.last()).filter(|_| is_recognised) {
            Some((first, last)) => Some(*first..last + 1),
            None => (hunk.before.len() == hunk.after.len()).then(|| {
                let start = hunk.before.start + part.start - hunk.after.start;
                start..start + part.len() as u32
            }),
        }
    }

    /// `range` and its [earlier](Alignment::earlier) lines, each with all of the hunks that its ends lie in.
    pub fn with_whole_hunks(&self, range: &Range<u32>) -> Hunk {
        let (first, last) = (range.start, range.end.saturating_sub(1));
        let start = self.holding(first).map_or_else(|old| (old, first), |hunk| (hunk.before.start, hunk.after.start));
        let end = self.holding(last).map_or_else(|old| (old + 1, range.end), |hunk| (hunk.before.end, hunk.after.end));
        Hunk { before: start.0..end.0, after: start.1..end.1 }
    }

    /// Where most of a block of lines stands among those that were removed, and which share of it that is.
    pub fn removed_block(&self, block: &str) -> Option<(Range<u32>, f32)> {
        let keys: Vec<String> = block.lines().map(essence).collect();
        let mut telling = FxHashMap::<&str, u32>::default();
        for (index, key) in (0..).zip(&keys).filter(|(_, key)| key.len() >= MIN_TELLING_LINE_BYTES) {
            telling.entry(key).or_insert(index);
        }
        let weight = |index: &u32| keys[*index as usize].len();
        let whole = Some(telling.values().map(weight).sum::<usize>()).filter(|bytes| *bytes >= MIN_BLOCK_BYTES)?;
        let removed = self.hunks.iter().flat_map(|hunk| hunk.before.clone());
        let in_block = |old: u32| Some((old, *telling.get(essence(line(self.before, old)).as_str())?));
        let found: Vec<(u32, u32)> = removed.filter_map(in_block).collect();
        let held =
            |run: &&[(u32, u32)]| FxHashSet::from_iter(run.iter().map(|it| it.1)).iter().map(weight).sum::<usize>();
        let most_apart = (keys.len() as u32 / 2).max(3);
        let run = found.chunk_by(|a, b| b.0 - a.0 <= most_apart).max_by_key(held)?;
        let ((first, lines_before), (last, at)) = (run[0], run[run.len() - 1]);
        // The lines that tell nothing, such as a closing bracket, belong to it if they are there.
        let is_same = |(old, new): &(u32, u32)| essence(line(self.before, *old)) == keys[*new as usize];
        let above = (0..first).rev().zip((0..lines_before).rev()).take_while(is_same).count() as u32;
        let below = (last + 1..self.before.line_count()).zip(at + 1..keys.len() as u32).take_while(is_same).count();
        let share = held(&run) as f32 / whole as f32;
        (share >= MIN_SHARE_OF_BLOCK).then_some((first - above..last + 1 + below as u32, share))
    }
}

fn words_by_line<'a>(text: &'a Text, lines: &Range<u32>) -> Vec<(u32, &'a str)> {
    lines.clone().flat_map(|index| words(line(text, index)).map(move |word| (index, word))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(before: &str, after: &str, range: Range<u32>, expected: Range<u32>) {
        let (before, after) = (&Text::new(before), &Text::new(after));
        assert_eq!(Alignment { before, after, hunks: loose_hunks(before, after) }.earlier(&range), expected);
    }

    #[test]
    fn lines_follow_what_is_added_and_removed_around_them() {
        check("a\nb\nc\n", "new\na\nb\nc\n", 2..3, 1..2);
        check("gone\na\ngone\nb\ngone\n", "a\nb\n", 0..2, 1..4);
        check("a\nc\n", "a\nb\nc\n", 1..2, 1..1);
        check("a\r\n  'b'\r\n", "x\na\n\t\"b\",\n", 2..3, 1..2);
    }

    #[test]
    fn a_line_is_told_from_the_neighbours_that_changed_with_it() {
        check("tax = 1\nfee = 2\n", "extra = 0\ntax = 5\nfee = 6\n", 2..3, 1..2);
        check("tax = 1\nfee = 2\n", "extra = 0\ntax = 5\nfee = 6\n", 0..1, 2..2);
    }

    #[test]
    fn the_shared_ends_of_long_texts_change_nothing() {
        let long = "same line\n".repeat(300);
        check(&format!("{long}a\nb\n{long}"), &format!("{long}new\na\nb\n{long}"), 302..303, 301..302);
        check(&format!("a\n{long}"), &format!("a\n{long}{long}"), 0..1, 0..1);
        check("", &long, 0..1, 0..0);
    }

    #[test]
    fn a_block_is_found_among_the_removed_lines() {
        let block = "if order.is_paid {\n    send_receipt(order);\n}";
        let (before, after) = (&Text::new(format!("first\n{block}\nlast\n")), &Text::new("first\nlast\n"));
        let alignment = Alignment { before, after, hunks: loose_hunks(before, after) };
        assert_eq!(alignment.removed_block(block), Some((1..4, 1.0)));
        assert_eq!(alignment.removed_block("if order.is_paid {\n    refund_all_of_it(order, now);\n}"), None);
    }
}
