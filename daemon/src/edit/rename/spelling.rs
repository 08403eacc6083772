//! Reads the text around a name. Pure.

use crate::model::{FileFacts, Span, Surrounding, Text};

/// How far back an opening bracket is sought, so that many names in one huge list cost no more for each.
const MAX_LOOKBACK_BYTES: usize = 4_096;

pub(super) fn is_word_letter(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

/// A name without its marks: the `total` of `$total`, `#total` and `total?`.
pub(super) fn word_of(name: &str) -> &str {
    name.trim_matches(|letter| !is_word_letter(letter))
}

/// Where `word` is no part of a longer one. The `n` of `\n` is no letter.
pub(super) fn spellings<'t>(text: &'t str, word: &'t str) -> impl Iterator<Item = Span> + 't {
    let is_whole = move |&at: &usize| {
        let (before, after) = (&text[..at], &text[at + word.len()..]);
        (!before.ends_with(is_word_letter) || ["\\n", "\\t"].iter().any(|escape| before.ends_with(escape)))
            && !after.starts_with(is_word_letter)
    };
    text.match_indices(word).map(|(at, _)| at).filter(is_whole).map(move |at| (at..at + word.len()).into())
}

/// Where `word` is one of several that `joiner` joins.
pub(super) fn joined_spellings<'t>(text: &'t str, word: &'t str, joiner: &'t str) -> impl Iterator<Item = Span> + 't {
    let is_joined = move |&at: &usize| {
        let (before, after) = (&text[..at], &text[at + word.len()..]);
        let follows = before.strip_suffix(joiner).is_some_and(|it| it.ends_with(char::is_alphanumeric));
        let leads = after.strip_prefix(joiner).is_some_and(|it| it.starts_with(char::is_alphanumeric));
        match (follows, leads) {
            (true, false) => !after.starts_with(is_word_letter),
            (false, true) => !before.ends_with(is_word_letter),
            _ => follows,
        }
    };
    text.match_indices(word).map(|(at, _)| at).filter(is_joined).map(move |at| (at..at + word.len()).into())
}

/// What precedes and what follows a span.
pub(super) fn sides(text: &Text, span: Span) -> (&str, &str) {
    (&text.as_str()[..span.start as usize], &text.as_str()[span.end as usize..])
}

/// The offset of the innermost bracket that is open at `offset`.
pub(super) fn open_bracket(text: &Text, facts: &FileFacts, offset: u32) -> Option<usize> {
    let mut depth = 0;
    let before = text.as_str().as_bytes()[..offset as usize].iter().enumerate().rev().take(MAX_LOOKBACK_BYTES);
    let brackets = before.filter(|(_, byte)| b"([{)]}".contains(byte));
    let mut in_code = brackets.filter(|&(at, _)| facts.surroundings.at(at as u32) == Surrounding::Code);
    let (at, _) = in_code.find(|(_, byte)| {
        depth += if b")]}".contains(byte) { 1 } else { -1 };
        depth < 0
    })?;
    Some(at)
}

/// Whether a name stands alone between the braces of `Cart { .., total }`.
pub(super) fn is_alone_in_literal(text: &Text, facts: &FileFacts, span: Span) -> bool {
    let (before, after) = sides(text, span);
    let follows_type = |brace: usize| {
        let head = text.as_str()[..brace].trim_end();
        let word = &head[head.trim_end_matches(is_word_letter).len()..];
        text.as_str()[brace..].starts_with('{') && word.starts_with(char::is_uppercase)
    };
    before.trim_end().ends_with(['{', ','])
        && after.trim_start().starts_with([',', '}'])
        && open_bracket(text, facts, span.start).is_some_and(follows_type)
}

/// Whether the end of `before` lies between the `<` and the `>` of a tag.
pub(super) fn is_in_tag(before: &str) -> bool {
    let bytes = before.as_bytes();
    let is_edge = |&at: &usize| bytes[at] == b'<' || bytes[at] == b'>' && !before[..at].ends_with('=');
    (0..bytes.len()).rev().take(MAX_LOOKBACK_BYTES).find(is_edge).is_some_and(|at| bytes[at] == b'<')
}

/// If the name that follows `before` ends that of a tag: whether the tag closes, and the path before the name.
pub(super) fn tag_before(before: &str) -> Option<(bool, &str)> {
    let (head, path) = before.split_at(before.trim_end_matches(|it| is_word_letter(it) || it == '.').len());
    let is_closing = head.ends_with("</");
    (is_closing || head.ends_with('<')).then_some((is_closing, path))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_spelled_only_as_a_whole_word() {
        let starts = spellings(r"total totals é_total $total 'a\ntotal' étotal", "total").map(|it| it.start);
        assert_eq!(Vec::from_iter(starts), [0, 23, 33]);
        assert_eq!(["$total", "valid?", "as.cart", "+"].map(word_of), ["total", "valid", "as.cart", ""]);
    }

    #[test]
    fn tags_are_told_from_what_stands_between_them() {
        assert_eq!(["a </ui.", "<", "a < "].map(tag_before), [Some((true, "ui.")), Some((false, "")), None]);
        assert_eq!(["<a on={() => é} ", "<a> ", "é "].map(is_in_tag), [true, false, false]);
    }
}
