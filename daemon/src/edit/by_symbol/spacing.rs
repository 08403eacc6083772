//! The blank lines around what is inserted or deleted. Pure.

use super::indentation::indentation_of;
use crate::model::{Lines, Text};

const MAX_GAP_LINES: u32 = 2;

fn blanks_before(text: &Text, line: u32) -> u32 {
    (1..line).rev().take_while(|&it| text.line(it).trim().is_empty()).count() as u32
}

fn blanks_after(text: &Text, line: u32) -> u32 {
    (line + 1..=text.line_count()).take_while(|&it| text.line(it).trim().is_empty()).count() as u32
}

/// In order, and with those made one that overlap or have only blank lines between them.
pub(super) fn joined(text: &Text, mut runs: Vec<Lines>) -> Vec<Lines> {
    runs.sort();
    runs.dedup_by(|next, earlier| {
        let is_joined = next.first <= earlier.last + blanks_after(text, earlier.last) + 1;
        if is_joined {
            earlier.last = earlier.last.max(next.last);
        }
        is_joined
    });
    runs
}

/// Runs that are to be deleted, each with the one of its two gaps that would be left over.
pub(super) fn with_their_gaps(text: &Text, runs: Vec<Lines>) -> Vec<Lines> {
    let depth = |line| indentation_of(text.line(line)).len();
    let widened = |run: Lines| {
        let (above, below) = (blanks_before(text, run.first), blanks_after(text, run.last));
        let (previous, next) = (run.first - above - 1, run.last + below + 1);
        let is_last = next > text.line_count() || depth(next) < depth(run.first);
        let is_first = previous == 0 || depth(previous) < depth(run.first);
        match () {
            () if is_last => Lines { first: previous + 1, ..run },
            () if is_first || above >= below => Lines { last: next - 1, ..run },
            () => Lines { first: previous + 1, ..run },
        }
    };
    joined(text, runs).into_iter().map(widened).collect()
}

/// How many blank lines part these lines from their siblings, and so a new sibling from them.
pub(super) fn usual_gap(text: &Text, run: Lines) -> u32 {
    let depth = |line| indentation_of(text.line(line)).len();
    let (above, below) = (blanks_before(text, run.first), blanks_after(text, run.last));
    let (previous, next) = (run.first - above - 1, run.last + below + 1);
    let gaps = [
        (previous > 0 && depth(previous) >= depth(run.first)).then_some(above),
        (next <= text.line_count() && depth(next) >= depth(run.first)).then_some(below),
    ];
    let gaps = gaps.into_iter().flatten();
    // A single line may be one of a list, and have a gap only on one side.
    let gap = if run.count() > 1 { gaps.max().or(Some(1)) } else { gaps.min() };
    gap.unwrap_or(0).min(MAX_GAP_LINES)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The lines to delete are those with an `x`.
    fn without(code: &str) -> String {
        let text = Text::new(code);
        let marked = (1..=text.line_count()).filter(|&line| text.line(line).contains('x'));
        let mut rest = code.to_owned();
        for run in with_their_gaps(&text, marked.map(|line| Lines { first: line, last: line }).collect()).iter().rev() {
            rest.replace_range(text.span_of(*run).range(), "");
        }
        rest
    }

    #[test]
    fn a_deletion_leaves_one_gap() {
        assert_eq!(without("a\n\n\nx\n\n\nb\n"), "a\n\n\nb\n");
        assert_eq!(without("x\n\nb\n"), "b\n");
        assert_eq!(without("a\n\nx\n\nx\n"), "a\n");
        assert_eq!(without("a\nx\n\nb\n"), "a\n\nb\n");
        assert_eq!(without("a\n\nx\nb\n"), "a\n\nb\n");
        assert_eq!(without("{\n  x\n\n  b\n\n  x\n}\n"), "{\n  b\n}\n");
        assert_eq!(without("A:\n  a\n\n  x\n\n\nB\n"), "A:\n  a\n\n\nB\n");
    }
}
