//! Decoded text, and places in it.

use std::borrow::Cow;
use std::ops::Range;

use serde::{Deserialize, Serialize};

/// A range of bytes in decoded text, without its end.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    pub fn len(self) -> u32 {
        self.end - self.start
    }

    pub fn is_empty(self) -> bool {
        self.start == self.end
    }

    pub fn contains(self, offset: u32) -> bool {
        self.start <= offset && offset < self.end
    }

    pub fn encloses(self, inner: Span) -> bool {
        self.start <= inner.start && inner.end <= self.end
    }
}

impl From<Range<usize>> for Span {
    fn from(range: Range<usize>) -> Span {
        Span { start: range.start as u32, end: range.end as u32 }
    }
}

/// An inclusive range of lines, counted from 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Lines {
    pub first: u32,
    pub last: u32,
}

impl Lines {
    pub fn count(self) -> u32 {
        self.last + 1 - self.first
    }

    pub fn contains(self, line: u32) -> bool {
        self.first <= line && line <= self.last
    }
}

/// One version of a file as UTF-8, without a byte order mark. LF and CRLF stay as saved. In a file where most lines end
/// in a lone carriage return, each of those becomes a line feed, so that no other code has to know that ending.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Text {
    string: String,
    line_starts: Vec<u32>,
    /// The offsets of the line feeds that were saved as carriage returns.
    saved_returns: Vec<usize>,
}

impl Text {
    pub fn new(string: impl Into<String>) -> Text {
        let mut string = string.into();
        let mut saved_returns: Vec<usize> = lone_returns(&string).collect();
        if saved_returns.is_empty() || saved_returns.len() <= memchr::memchr_iter(b'\n', string.as_bytes()).count() {
            saved_returns = Vec::new();
        } else {
            string = with_line_feeds(&string);
        }
        let after_newlines = memchr::memchr_iter(b'\n', string.as_bytes()).map(|at| at + 1);
        let starts = std::iter::once(0).chain(after_newlines).filter(|&start| start < string.len());
        Text { line_starts: starts.map(|start| start as u32).collect(), string, saved_returns }
    }

    /// A part of the text with the line endings that the file has.
    pub fn as_saved(&self, span: Span) -> Cow<'_, str> {
        let mut part = Cow::Borrowed(self.slice(span));
        let [first, end] = [span.start, span.end].map(|at| self.saved_returns.partition_point(|&it| it < at as usize));
        for at in self.saved_returns[first..end].iter().map(|at| at - span.start as usize) {
            part.to_mut().replace_range(at..=at, "\r");
        }
        part
    }

    pub fn as_str(&self) -> &str {
        &self.string
    }

    pub fn slice(&self, span: Span) -> &str {
        &self.string[span.range()]
    }

    /// A final newline starts no further line, and an empty text has none.
    pub fn line_count(&self) -> u32 {
        self.line_starts.len() as u32
    }

    pub fn line_of(&self, offset: u32) -> u32 {
        self.line_starts.partition_point(|&start| start <= offset).max(1) as u32
    }

    /// The line and byte column of an offset, both counted from 1.
    pub fn position_of(&self, offset: u32) -> (u32, u32) {
        let line = self.line_of(offset);
        (line, offset - self.line_start(line) + 1)
    }

    /// The lines that a span touches.
    pub fn lines_of(&self, span: Span) -> Lines {
        Lines { first: self.line_of(span.start), last: self.line_of(span.end.saturating_sub(1).max(span.start)) }
    }

    /// Where a line begins; the end of the text for a line past the last.
    pub fn line_start(&self, line: u32) -> u32 {
        self.line_starts.get(line.saturating_sub(1) as usize).copied().unwrap_or(self.string.len() as u32)
    }

    /// Whole lines, with their endings.
    pub fn span_of(&self, lines: Lines) -> Span {
        Span { start: self.line_start(lines.first), end: self.line_start(lines.last.saturating_add(1)) }
    }

    /// One line without its ending; empty past the last.
    pub fn line(&self, line: u32) -> &str {
        let whole = self.slice(self.span_of(Lines { first: line, last: line }));
        whole.strip_suffix('\n').map_or(whole, |rest| rest.strip_suffix('\r').unwrap_or(rest))
    }
}

/// The offsets of the carriage returns that no line feed follows. `\r\r\n`, which converting twice leaves, has none.
pub fn lone_returns(text: &str) -> impl Iterator<Item = usize> {
    let bytes = text.as_bytes();
    memchr::memchr_iter(b'\r', bytes).filter(move |&at| !matches!(bytes[at + 1..], [b'\n', ..] | [b'\r', b'\n', ..]))
}

/// `text` with a line feed in place of each lone carriage return. Every byte stays where it is.
pub fn with_line_feeds(text: &str) -> String {
    let mut replaced = text.to_owned();
    lone_returns(text).for_each(|at| replaced.replace_range(at..=at, "\n"));
    replaced
}

/// `a, b and 4 more`, with at most `most` named.
pub fn first_of(items: &[impl std::fmt::Display], most: usize) -> String {
    let named = Vec::from_iter(items.iter().take(most).map(ToString::to_string)).join(", ");
    if items.len() > most { format!("{named} and {} more", items.len() - most) } else { named }
}

/// Cuts `text` to at most `max_bytes` on a character boundary, and marks the cut with `…`.
pub fn clip(text: &str, max_bytes: usize) -> Cow<'_, str> {
    if text.len() <= max_bytes {
        text.into()
    } else {
        format!("{}…", &text[..text.floor_char_boundary(max_bytes)]).into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_are_the_same_whatever_ends_them() {
        for saved in ["a\nbc\n", "a\r\nbc\r\n", "a\rbc\r", "a\nbc"] {
            let text = Text::new(saved);
            assert_eq!((text.line_count(), text.line(1), text.line(2), text.line(3)), (2, "a", "bc", ""));
            assert_eq!(text.as_saved((0..saved.len()).into()), saved);
            assert_eq!(text.position_of(saved.find('c').unwrap() as u32), (2, 2));
            assert_eq!(text.lines_of((0..saved.len()).into()), Lines { first: 1, last: 2 });
        }
        assert_eq!(Text::new("").line_count(), 0);
    }

    #[test]
    fn a_stray_carriage_return_ends_no_line() {
        assert_eq!(Text::new("a\rb\nc\n").line(1), "a\rb");
        assert_eq!(Text::new("a\r\r\nb\r\r\n").line_count(), 2);
    }
}
