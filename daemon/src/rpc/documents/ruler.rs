//! Converts between byte offsets and the lines and characters that an editor counts.

use async_lsp::lsp_types::Position;
use ctxd_proto::v1 as pb;

use crate::lsp::Encoding;
use crate::model::{Span, Text};

/// Measures one text.
pub(super) struct Ruler<'a> {
    pub text: &'a Text,
    pub unit: Encoding,
    /// The editor has a byte order mark before the text, and counts it.
    pub has_mark: bool,
}

pub(super) const BYTE_ORDER_MARK: char = '\u{feff}';

pub(super) fn unit_named(encoding: &str) -> Result<Encoding, String> {
    match encoding {
        "utf-8" => Ok(Encoding::Utf8),
        "" | "utf-16" => Ok(Encoding::Utf16),
        "utf-32" => Ok(Encoding::Utf32),
        other => Err(format!("`{other}` is no encoding of positions; use utf-16, utf-8 or utf-32")),
    }
}

impl Ruler<'_> {
    /// A position inside a character means its start.
    pub fn offset(&self, pb::Position { line, character }: pb::Position) -> u32 {
        self.unit.offset(self.text, Position::new(line, character.saturating_sub(self.margin(line))))
    }

    pub fn range(&self, span: Span) -> pb::Range {
        pb::Range { start: Some(self.position(span.start)), end: Some(self.position(span.end)) }
    }

    fn position(&self, offset: u32) -> pb::Position {
        let whole = self.text.as_str();
        let offset = whole.floor_char_boundary(offset as usize);
        // To an editor, a final newline begins one more line.
        if offset == whole.len() && whole.ends_with('\n') {
            return pb::Position { line: self.text.line_count(), character: 0 };
        }
        let number = self.text.line_of(offset as u32);
        let before = whole[self.text.line_start(number) as usize..offset].trim_end_matches('\r');
        let character = self.margin(number - 1) + before.chars().map(|it| self.unit.units(it)).sum::<u32>();
        pb::Position { line: number - 1, character }
    }

    fn margin(&self, line: u32) -> u32 {
        if self.has_mark && line == 0 { self.unit.units(BYTE_ORDER_MARK) } else { 0 }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn at(line: u32, character: u32) -> pb::Position {
        pb::Position { line, character }
    }

    #[test]
    fn a_place_is_counted_in_each_unit_and_found_again() {
        let text = &Text::new("é🦀 a\r\n🦀b\r\n");
        let [a, b] = ['a', 'b'].map(|name| text.as_str().find(name).unwrap() as u32);
        for (unit, [before_a, before_b, mark]) in
            [(Encoding::Utf8, [7, 4, 3]), (Encoding::Utf16, [4, 2, 1]), (Encoding::Utf32, [3, 1, 1])]
        {
            for has_mark in [false, true] {
                let ruler = Ruler { text, unit, has_mark };
                let places = [at(0, before_a + if has_mark { mark } else { 0 }), at(1, before_b)];
                assert_eq!([a, b].map(|offset| ruler.position(offset)), places);
                assert_eq!(places.map(|place| ruler.offset(place)), [a, b]);
            }
        }
    }

    #[test]
    fn no_place_lies_inside_a_character_or_a_line_ending() {
        let ruler = Ruler { text: &Text::new("🦀a\r\n"), unit: Encoding::Utf16, has_mark: false };
        assert_eq!([at(0, 1), at(0, 99), at(1, 0), at(u32::MAX, u32::MAX)].map(|it| ruler.offset(it)), [0, 5, 7, 7]);
        assert_eq!([2, 6, 7, 99].map(|it| ruler.position(it)), [at(0, 0), at(0, 3), at(1, 0), at(1, 0)]);
        assert_eq!(Ruler { text: &Text::new(""), ..ruler }.position(0), at(0, 0));
    }
}
