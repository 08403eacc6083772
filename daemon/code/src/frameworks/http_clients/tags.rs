//! Reads the tags of templates as terms. An address needs little of any language: strings, names, calls and choices.

use std::ops::Range;

use crate::model::terms::{Named, Term};
use crate::model::uses::Uses;

/// What opens and closes a tag, and whether it gives a value.
#[rustfmt::skip]
const TAGS: &[(&str, &str, bool)] = &[
    ("{{--", "--}}", false), ("{{", "}}", true), ("{!!", "!!}", true), ("{%", "%}", false), ("{#", "#}", false),
    ("<%=", "%>", true), ("<%", "%>", false), ("<?=", "?>", true), ("<?php", "?>", false), ("@*", "*@", false),
    ("[[", "]]", true),
];
/// A tag that is not closed within so many bytes is text.
const MAX_TAG_BYTES: usize = 4_000;
const MAX_CODE_BYTES: usize = 400;
const MAX_DEPTH: u32 = 10;

pub struct Tag {
    pub code: Range<usize>,
    pub end: usize,
    pub has_value: bool,
}

#[derive(Clone, Copy)]
pub struct Template<'a> {
    pub source: &'a str,
    pub uses: &'a Uses,
    /// Single braces set off an expression.
    pub has_braces: bool,
}

impl Template<'_> {
    /// The tag that begins at an offset.
    pub fn tag_at(self, at: usize) -> Option<Tag> {
        let bytes = self.source.as_bytes();
        let rest = &bytes[at..bytes.len().min(at + MAX_TAG_BYTES)];
        match rest {
            [b'{', ..] if self.has_braces => self.bracketed(at + 1, at + rest.len().min(MAX_CODE_BYTES)),
            [b'{' | b'<' | b'@', ..] | [b'[', b'[', b'$' | b'@', ..] => {
                let &(open, close, has_value) = TAGS.iter().find(|(open, ..)| rest.starts_with(open.as_bytes()))?;
                let end = at + open.len() + memchr::memmem::find(&rest[open.len()..], close.as_bytes())?;
                Some(Tag { code: at + open.len()..end, end: end + close.len(), has_value })
            }
            _ => None,
        }
    }

    /// The code from `start`, which follows an opening bracket, to the bracket that closes it.
    fn bracketed(self, start: usize, limit: usize) -> Option<Tag> {
        let end = self.outermost(start..limit).find(|&at| b")]}".contains(&self.source.as_bytes()[at]))?;
        Some(Tag { code: start..end, end: end + 1, has_value: true })
    }

    /// The offsets in a range that are inside no brackets and no quotes.
    fn outermost(self, range: Range<usize>) -> impl Iterator<Item = usize> {
        let (bytes, mut depth, mut quote) = (self.source.as_bytes(), 0usize, None);
        range.filter(move |&at| match (quote, bytes[at]) {
            (Some(open), byte) => {
                quote = quote.filter(|_| byte != open || bytes[at - 1] == b'\\');
                false
            }
            (None, byte @ (b'"' | b'\'' | b'`')) => quote.replace(byte).is_some(),
            (None, b'(' | b'[' | b'{') => {
                depth += 1;
                false
            }
            (None, b')' | b']' | b'}') if depth > 0 => {
                depth -= 1;
                false
            }
            (None, _) => depth == 0,
        })
    }

    /// The value of an attribute that is text with tags in it.
    pub fn text(self, range: Range<usize>) -> Term {
        self.interpolated(range, |at, end| {
            let rest = &self.source[at..end];
            match self.tag_at(at).filter(|tag| tag.end <= end) {
                Some(tag) => Some((self.value(&tag), tag.end)),
                None if rest.starts_with("${") || rest.starts_with("@(") => {
                    Some((Term::Unknown, self.bracketed(at + 2, end)?.end))
                }
                // Razor's `@Model.Id`. After a slash, `@` may as well stand before the name of a user.
                None if rest.starts_with('@') && rest[1..].starts_with(char::is_alphabetic) && rest.contains('.') => {
                    let length = self.outermost(at..end).find(|&at| b"/?&#".contains(&self.source.as_bytes()[at]));
                    Some((Term::Unknown, length.unwrap_or(end)))
                }
                None => None,
            }
        })
    }

    pub fn value(self, tag: &Tag) -> Term {
        match self.source[tag.code.clone()].split_whitespace().next() {
            _ if tag.has_value => self.code(tag.code.clone()),
            Some("url") => Named::call("reverse", []).into(),
            _ => Term::Unknown,
        }
    }

    /// Thymeleaf's `@{/notes/{id}(id=${note.id})}`.
    pub fn link_expression(self, range: Range<usize>) -> Term {
        let range = self.trimmed(range);
        let text = &self.source[range.clone()];
        let Some(inner) = text.strip_prefix("@{").and_then(|it| it.strip_suffix('}')) else { return self.code(range) };
        let (start, mut end) = (range.start + 2, range.start + 2 + inner.len());
        // The parameters follow the path, in the first parenthesis that is in no expression.
        let mut at = start;
        while at < end {
            match self.source.as_bytes()[at] {
                b'(' => end = at,
                b'{' => at = self.bracketed(at + 1, end).map_or(end, |inner| inner.end),
                _ => at += 1,
            }
        }
        if self.outermost(start..end).any(|at| self.source.as_bytes()[at] == b'+') {
            return self.code(start..end);
        }
        let start = start + usize::from(inner.starts_with('~'));
        self.interpolated(start..end.max(start), |at, end| match &self.source[at..end] {
            rest if rest.starts_with("__") => Some((Term::text(""), at + 2)),
            rest if rest.starts_with(['|', '\'']) => Some((Term::text(""), at + 1)),
            rest if rest.starts_with("${") || rest.starts_with("*{") => {
                Some((Term::Unknown, self.bracketed(at + 2, end)?.end))
            }
            _ => None,
        })
    }

    /// `piece` gives what is no plain text at an offset, and where that ends.
    fn interpolated(self, range: Range<usize>, piece: impl Fn(usize, usize) -> Option<(Term, usize)>) -> Term {
        let (mut pieces, mut at) = (Vec::new(), range.start);
        while let Some(letter) = self.source[at..range.end].chars().next() {
            let next = at + letter.len_utf8();
            let (term, end) = piece(at, range.end).unwrap_or_else(|| (Term::text(&self.source[at..next]), next));
            pieces.push(term);
            at = end.clamp(next, range.end);
        }
        Term::join(pieces)
    }

    fn trimmed(self, range: Range<usize>) -> Range<usize> {
        let is_blank = |letter: char| letter.is_whitespace() || letter == '-' || letter == ';';
        let start = range.end - self.source[range.clone()].trim_start_matches(is_blank).len();
        start..start + self.source[start..range.end].trim_end_matches(is_blank).len()
    }

    pub fn code(self, range: Range<usize>) -> Term {
        if range.len() > MAX_CODE_BYTES { Term::Unknown } else { self.expression(range, MAX_DEPTH) }
    }

    fn expression(self, range: Range<usize>, depth: u32) -> Term {
        let Some(depth) = depth.checked_sub(1) else { return Term::Unknown };
        let (Range { start, end }, bytes) = (self.trimmed(range), self.source.as_bytes());
        let marks = Vec::from_iter(self.outermost(start..end));
        let is_lone = |at: usize, mark| {
            bytes[at] == mark
                && at > start
                && bytes[at - 1] != mark
                && at + 1 < end
                && !b"?:.-".contains(&bytes[at + 1])
        };
        if let Some(&question) = marks.iter().find(|&&at| is_lone(at, b'?'))
            && let Some(&colon) = marks.iter().find(|&&at| at > question && is_lone(at, b':'))
        {
            return Term::either([question + 1..colon, colon + 1..end].map(|branch| self.expression(branch, depth)));
        }
        // PHP joins strings with the dot that other languages have before a member.
        let joins = |&at: &usize| match bytes[at] {
            b'.' => {
                at > start && bytes[at - 1] == b' ' || bytes.get(at + 1).is_some_and(|next| b" $'\"".contains(next))
            }
            mark => mark == b'+' || mark == b'~',
        };
        match self.parts(start..end, marks.iter().copied().filter(joins)) {
            parts if parts.len() > 1 => Term::join(parts.into_iter().map(|part| self.expression(part, depth))),
            _ => match bytes[start..end] {
                [quote @ (b'"' | b'\'' | b'`'), .., last] if last == quote => {
                    self.string(start + 1..end - 1, quote, depth)
                }
                [b'(', .., b')'] if marks.is_empty() => self.expression(start + 1..end - 1, depth),
                _ => self.name(start..end, &marks, depth),
            },
        }
    }

    fn parts(self, range: Range<usize>, separators: impl Iterator<Item = usize>) -> Vec<Range<usize>> {
        let mut start = range.start;
        separators.chain([range.end]).map(|end| std::mem::replace(&mut start, end + 1)..end).collect()
    }

    fn string(self, range: Range<usize>, quote: u8, depth: u32) -> Term {
        self.interpolated(range, |at, end| {
            let rest = Some(&self.source[at..end]).filter(|_| quote != b'\'')?;
            let opening =
                ["${", "#{"].iter().any(|it| rest.starts_with(it)).then_some(2).or(rest.starts_with("{$").then_some(1));
            match opening {
                Some(length) => self.bracketed(at + length, end).map(|tag| (self.expression(tag.code, depth), tag.end)),
                None if rest.starts_with('$') && quote == b'"' => {
                    Some((Term::Unknown, at + rest.find(['/', '?', '&', '#', '.']).unwrap_or(rest.len())))
                }
                None => None,
            }
        })
    }

    /// A name, a member or a call. `marks` are the offsets in it that are outside brackets.
    fn name(self, range: Range<usize>, marks: &[usize], depth: u32) -> Term {
        let (bytes, is_part) =
            (self.source.as_bytes(), |letter: char| letter.is_alphanumeric() || "_$@".contains(letter));
        let spelled = marks.iter().take_while(|&&at| !b" |".contains(&bytes[at]));
        let separator = spelled.filter(|&&at| b".>:".contains(&bytes[at])).last();
        let start = separator.map_or(range.start, |at| at + 1);
        let rest = self.source[start..range.end].trim_start_matches(is_part);
        let Some(name) = Some(&self.source[start..range.end - rest.len()]).filter(|it| !it.is_empty()) else {
            return Term::Unknown;
        };
        let receiver = self.source[range.start..start].trim_end_matches(['.', '>', '-', ':', '?', '&']);
        let of = separator.map(|_| self.expression(range.start..range.start + receiver.len(), depth));
        let arguments = match rest.as_bytes() {
            [] => None,
            [b'(', b')'] => Some(Vec::new()),
            [b'(', .., b')'] => {
                let list = range.end - rest.len() + 1..range.end - 1;
                let parts = self.parts(list.clone(), self.outermost(list).filter(|&at| bytes[at] == b','));
                Some(parts.into_iter().map(|part| (Default::default(), self.expression(part, depth))).collect())
            }
            _ => Some(vec![Default::default()]),
        };
        let last = (start + name.len() - 1) as u32;
        let expr = self.uses.reference_at(last).map(|reference| reference.expr).unwrap_or_default();
        let origin = if of.is_none() { name } else { "" };
        Named { expr, of, name: name.into(), origin: origin.into(), arguments }.into()
    }
}
