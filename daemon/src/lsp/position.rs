//! Converts between byte offsets and the protocol's positions, whose unit each server chooses.

use std::borrow::Cow;

use async_lsp::lsp_types::{Position, PositionEncodingKind, Range};

use crate::model::{Span, Text};

/// What a position's `character` counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Encoding {
    Utf8,
    #[default]
    Utf16,
    Utf32,
}

impl Encoding {
    /// In our order of preference.
    pub const OFFERED: [PositionEncodingKind; 3] =
        [PositionEncodingKind::UTF8, PositionEncodingKind::UTF32, PositionEncodingKind::UTF16];

    pub fn chosen(kind: Option<&PositionEncodingKind>) -> Encoding {
        match kind.map(PositionEncodingKind::as_str) {
            Some("utf-8") => Encoding::Utf8,
            Some("utf-32") => Encoding::Utf32,
            _ => Encoding::Utf16,
        }
    }

    pub fn units(self, character: char) -> u32 {
        match self {
            Encoding::Utf8 => character.len_utf8() as u32,
            Encoding::Utf16 => character.len_utf16() as u32,
            Encoding::Utf32 => 1,
        }
    }

    pub fn position(self, text: &Text, offset: u32) -> Position {
        let line = text.line_of(offset);
        let before = text.slice(Span { start: text.line_start(line), end: offset });
        match before.ends_with('\n') {
            true => Position::new(line, 0),
            false => Position::new(line - 1, before.chars().map(|character| self.units(character)).sum()),
        }
    }

    /// Always on a character boundary, and never inside a line ending, whatever the server sent.
    pub fn offset(self, text: &Text, position: Position) -> u32 {
        let line = position.line.saturating_add(1);
        let mut units = 0;
        let before = text.line(line).chars().take_while(|&character| {
            units += self.units(character);
            units <= position.character
        });
        text.line_start(line) + before.map(char::len_utf8).sum::<usize>() as u32
    }

    pub fn span(self, text: &Text, range: Range) -> Span {
        let start = self.offset(text, range.start);
        Span { start, end: self.offset(text, range.end).max(start) }
    }
}

/// The text with spaces for what some servers count as a line break and ctxd does not. Every offset stays as it is.
pub(super) fn with_plain_breaks(text: &str) -> Cow<'_, str> {
    let is_odd_break = |&(at, found): &(usize, &str)| found != "\r" || !text[at + 1..].starts_with('\n');
    let mut plain = Cow::Borrowed(text);
    for (at, found) in text.match_indices(['\r', '\u{2028}', '\u{2029}']).filter(is_odd_break) {
        // An em space is as wide as a Unicode separator in every encoding.
        plain.to_mut().replace_range(at..at + found.len(), if found == "\r" { " " } else { "\u{2003}" });
    }
    plain
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_encoding_counts_its_own_units() {
        let text = Text::new("é\r\n🎉漢x\r\n");
        let offset = text.as_str().find('x').unwrap() as u32;
        for (encoding, character) in [(Encoding::Utf8, 7), (Encoding::Utf16, 3), (Encoding::Utf32, 2)] {
            assert_eq!(encoding.position(&text, offset), Position::new(1, character));
            assert_eq!(encoding.offset(&text, Position::new(1, character)), offset);
            assert_eq!(encoding.position(&text, text.as_str().len() as u32), Position::new(2, 0));
        }
    }

    #[test]
    fn a_position_that_does_not_exist_goes_to_the_nearest_one_before() {
        let text = Text::new("🎉\r\nb");
        let offset = |line, character| Encoding::Utf16.offset(&text, Position::new(line, character));
        assert_eq!([offset(0, 1), offset(0, 99), offset(u32::MAX, u32::MAX)], [0, 4, 7]);
    }

    #[test]
    fn only_breaks_that_servers_disagree_on_are_replaced() {
        assert_eq!(with_plain_breaks("a\r\nb\rc\u{2028}d\r"), "a\r\nb c\u{2003}d ");
    }
}
