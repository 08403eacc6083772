//! Whether a place that a language server gave really holds a name. Pure.
//!
//! A server may count lines otherwise than the file does: in a notebook, basedpyright counts those of a cell.

use crate::model::{Span, Text};

fn is_word(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

fn cuts_a_word(text: &str, at: usize) -> bool {
    text[..at].ends_with(is_word) && text[at..].starts_with(is_word)
}

/// The word around `offset`, which is empty at an operator.
pub(super) fn word_at(text: &Text, offset: u32) -> &str {
    let Some((before, after)) = text.as_str().split_at_checked(offset as usize) else { return "" };
    let end = text.as_str().len() - after.trim_start_matches(is_word).len();
    &text.as_str()[before.trim_end_matches(is_word).len()..end]
}

/// Whether `name` begins as a word within `span`, on its first line. Some servers give only where a name starts, and
/// some a whole call.
pub(super) fn spells(text: &Text, span: Span, name: &str) -> bool {
    let (text, start) = (text.as_str(), span.start as usize);
    let first_line = text[span.range()].lines().next().unwrap_or_default();
    let mut starts = first_line.char_indices().map(|(at, _)| start + at).chain([start]);
    !name.is_empty()
        && starts
            .any(|at| text[at..].starts_with(name) && !cuts_a_word(text, at) && !cuts_a_word(text, at + name.len()))
}

/// Whether `span` is one whole name or operator, as where a symbol is used under an alias.
pub(super) fn is_token(text: &Text, span: Span) -> bool {
    let is_whole = [span.start, span.end].iter().all(|&at| !cuts_a_word(text.as_str(), at as usize));
    is_whole && !span.is_empty() && !text.slice(span).contains(char::is_whitespace)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The span is what stands between the two bars.
    fn marked(source: &str) -> (Text, Span) {
        let (start, end) = (source.find('|').unwrap() as u32, source.rfind('|').unwrap() as u32 - 1);
        (Text::new(source.replace('|', "")), Span { start, end })
    }

    #[test]
    fn a_name_is_spelled_only_as_a_word_on_the_first_line() {
        for (source, expected) in [
            ("é.|total|()", true),
            ("é.||total()", true),
            ("|é.total(1)|", true),
            ("|total|s", false),
            ("sub|total|", false),
            ("|cart\n.total|", false),
            ("total||", false),
        ] {
            let (text, span) = marked(source);
            assert_eq!(spells(&text, span, "total"), expected, "{source}");
        }
    }

    #[test]
    fn a_token_is_whole() {
        for (source, expected) in [("a |+| b", true), ("|sum|()", true), ("s|um|", false), ("|a b|", false)] {
            let (text, span) = marked(source);
            assert_eq!(is_token(&text, span), expected, "{source}");
        }
        assert_eq!(word_at(&Text::new("a.größe()"), 3), "größe");
    }
}
