//! Hides the `#if` lines that the grammar cannot nest: those around half of a block, or inside parentheses.
//!
//! No name in a branch is hidden. Where each branch opens or closes the same block, only the first keeps its brace.

use std::borrow::Cow;
use std::ops::Range;

use super::tokens::Tokens;
use crate::syntax::parse::mask;

/// No statement has more parentheses than this before a conditional inside it.
const MAX_PARENTHESES: usize = 64;

pub fn hide(source: &str, tokens: &Tokens, hidden: &mut Cow<str>) {
    let mut brackets = Cow::Borrowed(&tokens.brackets[..]);
    for lines in tokens.conditionals(source) {
        let unpaired: Vec<_> =
            lines.windows(2).map(|ends| unpaired(source, &brackets, ends[0].end..ends[1].start)).collect();
        if unpaired.iter().all(Vec::is_empty) && !is_in_parentheses(source, &brackets, lines[0].start) {
            continue;
        }
        lines.into_iter().for_each(|line| mask(hidden.to_mut(), line, ""));
        let is_repeat = |later: &&Vec<usize>| {
            let marks = |offsets: &[usize]| offsets.iter().map(|&at| source.as_bytes()[at]).collect::<Vec<_>>();
            marks(later) == marks(&unpaired[0])
        };
        for &at in unpaired[1..].iter().filter(is_repeat).flatten() {
            mask(hidden.to_mut(), at..at + 1, "");
            // A conditional around this one must not count it.
            brackets.to_mut().retain(|&other| other != at);
        }
    }
}

/// The brackets in `range` whose partner is outside it.
fn unpaired(source: &str, brackets: &[usize], range: Range<usize>) -> Vec<usize> {
    let [first, end] = [range.start, range.end].map(|offset| brackets.partition_point(|&at| at < offset));
    let mut left: Vec<usize> = Vec::new();
    for &at in &brackets[first..end] {
        let closes = |opener: &mut usize| {
            matches!((source.as_bytes()[*opener], source.as_bytes()[at]), (b'{', b'}') | (b'(', b')'))
        };
        if left.pop_if(closes).is_none() {
            left.push(at);
        }
    }
    left
}

fn is_in_parentheses(source: &str, brackets: &[usize], offset: usize) -> bool {
    let earlier = brackets[..brackets.partition_point(|&at| at < offset)].iter().rev().map(|&at| source.as_bytes()[at]);
    let mut closed = 0;
    earlier.take(MAX_PARENTHESES).take_while(|mark| matches!(mark, b'(' | b')')).any(|mark| {
        closed += if mark == b')' { 1 } else { -1 };
        closed < 0
    })
}
