//! The cells of a notebook, whose text is written as strings of JSON.

use std::ops::Range;

use super::{FileFacts, Span, Text};

impl FileFacts {
    /// The number of the cell that holds the byte at `offset`, counted from 1.
    pub fn cell_at(&self, offset: u32) -> Option<usize> {
        let begun = self.cells.partition_point(|cell| cell.start <= offset);
        self.cells[..begun].last().filter(|cell| cell.contains(offset)).map(|_| begun)
    }

    /// The line of a cell in which a name starts at `offset`, as the notebook shows it, and where the name is in that.
    pub fn line_in_cell(&self, text: &Text, offset: u32) -> Option<(String, usize)> {
        let cell = self.cells[self.cell_at(offset)? - 1];
        let before = cell_text(text.slice(Span { end: offset, ..cell }));
        let after = cell_text(text.slice(Span { start: offset, ..cell }));
        let before = before.rsplit('\n').next().unwrap_or_default();
        Some((before.to_owned() + after.lines().next().unwrap_or_default(), before.len()))
    }
}

/// What a part of a cell says. It has to start inside a string.
pub fn cell_text(written: &str) -> String {
    let mut text = String::new();
    for (range, escaped) in cell_pieces(written) {
        match escaped {
            Some(character) => text.push(character),
            None => text += &written[range],
        }
    }
    text
}

/// The runs of plain text in a part of a cell, and its escapes, each with the character that it stands for.
pub fn cell_pieces(written: &str) -> impl Iterator<Item = (Range<usize>, Option<char>)> {
    let mut at = 0;
    std::iter::from_fn(move || {
        while let Some(between) = written[at..].strip_prefix('"') {
            at += 2 + between.find('"')?;
        }
        let (start, rest) = (at, &written[at..]);
        let (length, escaped) = match rest.find(['"', '\\']).unwrap_or(rest.len()) {
            0 => escape(rest).map(|(length, character)| (length, Some(character)))?,
            plain => (plain, None),
        };
        at += length;
        Some((start..at, escaped))
    })
}

/// The length of the escape that `text` starts with, and its character.
fn escape(text: &str) -> Option<(usize, char)> {
    let unit = |at: usize| u16::from_str_radix(text.get(at..at + 6)?.strip_prefix("\\u")?, 16).ok();
    if let Some(first) = unit(0) {
        let decoded = char::decode_utf16([first].into_iter().chain(unit(6))).next()?;
        let character = decoded.unwrap_or(char::REPLACEMENT_CHARACTER);
        return Some((6 * character.len_utf16(), character));
    }
    Some(match text.chars().nth(1)? {
        'n' => (2, '\n'),
        'r' => (2, '\r'),
        't' => (2, '\t'),
        'b' | 'f' => (2, ' '),
        other => (1 + other.len_utf8(), other),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn strings_are_joined_and_their_escapes_read() {
        assert_eq!(cell_text("a = \\\"\\u00e9\\ud83d\\ude00\\\"\\n\",\n  \"\",\"\\tb\\\\"), "a = \"é😀\"\n\tb\\");
        assert_eq!(cell_text("a\\ud83d!\\u12"), "a\u{fffd}!u12");
        assert_eq!(cell_text("a\\"), "a");
    }
}
