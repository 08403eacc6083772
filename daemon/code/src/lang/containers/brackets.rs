//! Finds where a piece of code ends inside markup, for languages whose brackets, strings and comments are like C's.

use std::ops::Range;

/// Where the string, comment or escape that starts at `at` ends. None if none starts there.
pub(super) fn literal_end(source: &str, at: usize) -> Option<usize> {
    let (bytes, before) = (source.as_bytes(), source.as_bytes()[..at].last().copied().unwrap_or(b' '));
    let past = |mark: &str, from: usize| find(source, from, mark).map_or(source.len(), |found| found + mark.len());
    match bytes[at..] {
        [b'\\', next, ..] if next.is_ascii() => Some(at + 2),
        // Markup inside an expression has `https://` and `don't`.
        [b'/', b'/', ..] if before != b':' => Some(find(source, at, "\n").unwrap_or(source.len())),
        [b'\'', ..] if before.is_ascii_alphanumeric() => None,
        [b'/', b'*', ..] => Some(past("*/", at + 2)),
        [b'"', b'"', b'"', ..] => Some(past("\"\"\"", at + 3)),
        [b'"', ..] if before == b'@' => Some(past("\"", at + 1)),
        [quote @ (b'"' | b'\'' | b'`'), ..] => {
            let mut next = at + 1;
            loop {
                match bytes.get(next) {
                    Some(&byte) if byte == quote => return Some(next + 1),
                    Some(b'\\') => next += 2,
                    // A quote that its line does not close is more likely part of a pattern than a string's start.
                    None | Some(b'\n') if quote != b'`' => return None,
                    None => return Some(source.len()),
                    Some(_) => next += 1,
                }
            }
        }
        _ => None,
    }
}

/// The offsets from `start` on that lie in no string or comment.
pub(super) fn code_offsets(source: &str, start: usize) -> impl Iterator<Item = usize> {
    let mut at = start;
    std::iter::from_fn(move || {
        while at < source.len() {
            let Some(end) = literal_end(source, at) else {
                at += 1;
                return Some(at - 1);
            };
            at = end;
        }
        None
    })
}

/// The offset of the bracket that closes the one at `open`, or else the end of the text.
pub(super) fn closing(source: &str, open: usize) -> usize {
    let bytes = source.as_bytes();
    let closer = match bytes[open] {
        b'(' => b')',
        b'[' => b']',
        _ => b'}',
    };
    let mut depth = 0;
    let closes = |&at: &usize| {
        depth += i32::from(bytes[at] == bytes[open]) - i32::from(bytes[at] == closer);
        depth == 0
    };
    code_offsets(source, open).find(closes).unwrap_or(source.len())
}

/// The offset after that bracket.
pub(super) fn past_closing(source: &str, open: usize) -> usize {
    (closing(source, open) + 1).min(source.len())
}

/// The offsets in a range that lie in no bracket, string or comment. An opening bracket counts as outside itself.
pub(super) fn outermost(source: &str, range: Range<usize>) -> impl Iterator<Item = usize> {
    let mut depth = 0;
    code_offsets(&source[..range.end], range.start).filter(move |&at| {
        let (byte, is_outside) = (source.as_bytes()[at], depth == 0);
        depth += i32::from(b"([{".contains(&byte)) - i32::from(b")]}".contains(&byte));
        is_outside
    })
}

/// The places in a range where `word` stands between blanks, outside any bracket.
pub(super) fn keywords(source: &str, range: Range<usize>, word: &str) -> impl Iterator<Item = Range<usize>> {
    let bytes = &source.as_bytes()[..range.end];
    let is_word = move |&at: &usize| {
        bytes[..at].last().is_some_and(u8::is_ascii_whitespace)
            && bytes[at..]
                .strip_prefix(word.as_bytes())
                .is_some_and(|rest| rest.first().is_none_or(u8::is_ascii_whitespace))
    };
    outermost(source, range).filter(is_word).map(move |at| at..at + word.len())
}

pub(super) fn find(source: &str, from: usize, mark: &str) -> Option<usize> {
    Some(from + memchr::memmem::find(source.as_bytes().get(from..)?, mark.as_bytes())?)
}

/// Where the run of characters that pass a test ends.
pub(super) fn run_end(source: &str, from: usize, is_part: impl Fn(char) -> bool) -> usize {
    source.len() - source[from..].trim_start_matches(is_part).len()
}

pub(super) fn word_at(source: &str, at: usize) -> Range<usize> {
    at..run_end(source, at, crate::syntax::signature::is_word)
}

pub(super) fn after_blanks(source: &str, at: usize) -> usize {
    run_end(source, at, char::is_whitespace)
}

pub(super) fn trimmed(source: &str, range: Range<usize>) -> Range<usize> {
    let start = after_blanks(&source[..range.end], range.start);
    start..start + source[start..range.end].trim_end().len()
}

/// The inside of the string that a range starts with, after any blanks.
pub(super) fn first_string(source: &str, range: Range<usize>) -> Option<Range<usize>> {
    let Range { start, end } = trimmed(source, range);
    let quote = source[start..end].chars().next().filter(|quote| matches!(quote, '"' | '\''))?;
    Some(start + 1..start + 1 + source[start + 1..end].find(quote)?)
}
