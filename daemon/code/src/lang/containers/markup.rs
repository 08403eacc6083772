//! Cuts HTML into tags and the expressions between them. A parser of HTML would not do: the `<` and the quotes of
//! `{a < b ? "x" : y}` belong to the expression.

use std::ops::Range;

use super::brackets::{after_blanks, closing, find, run_end};
use crate::model::Words;

const VOID_ELEMENTS: Words =
    &["area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source", "track", "wbr"];

/// How markup sets off an expression.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Braces {
    None,
    /// `{total}`, also as an attribute or its value.
    Single,
    /// The same, and inside a quoted value too.
    SingleAnywhere,
    /// `{{ total }}`, between tags only.
    Double,
}

pub(crate) enum Token {
    Open(Tag),
    /// With its name.
    Close(Range<usize>),
    Comment(Range<usize>),
    /// Without its braces.
    Expression(Range<usize>),
}

pub(crate) struct Tag {
    pub name: Range<usize>,
    pub attributes: Vec<Attribute>,
    /// No closing tag belongs to it.
    pub is_empty: bool,
}

pub(crate) struct Attribute {
    /// Empty for an expression that stands alone.
    pub name: Range<usize>,
    /// Without its quotes.
    pub value: Option<Range<usize>>,
    /// Those in its value, without their braces.
    pub expressions: Vec<Range<usize>>,
}

impl Tag {
    /// Empty for an attribute without a value.
    pub fn value_of(&self, name: &str, source: &str) -> Option<Range<usize>> {
        let attribute = self.attributes.iter().find(|it| source[it.name.clone()].eq_ignore_ascii_case(name))?;
        Some(attribute.value.clone().unwrap_or_default())
    }

    pub fn is(&self, name: &str, source: &str) -> bool {
        source[self.name.clone()].eq_ignore_ascii_case(name)
    }
}

pub(super) fn is_void(name: &str) -> bool {
    VOID_ELEMENTS.contains(&name)
}

pub(crate) struct Markup<'a> {
    source: &'a str,
    pub at: usize,
    braces: Braces,
    /// Where something began that the text ends inside of.
    pub unclosed: Option<usize>,
}

impl<'a> Markup<'a> {
    pub fn new(source: &'a str, at: usize, braces: Braces) -> Markup<'a> {
        Markup { source, at, braces, unclosed: None }
    }

    /// Passes over the content of the element that `tag` has just opened, in which no tag counts.
    pub fn raw_text(&mut self, tag: &Tag) -> Range<usize> {
        let (start, name) = (self.at, &self.source[tag.name.clone()]);
        let closes =
            |&at: &usize| self.source.get(at + 2..at + 2 + name.len()).is_some_and(|it| it.eq_ignore_ascii_case(name));
        if !tag.is_empty {
            let end = self.source[start..].match_indices("</").map(|(at, _)| start + at).find(closes);
            self.at = end.unwrap_or(self.source.len());
        }
        start..self.at
    }

    /// Passes over what starts here and ends with `mark`, and gives what is between its first `skipped` bytes and that.
    fn until(&mut self, skipped: usize, mark: &str) -> Range<usize> {
        let end = find(self.source, self.at + skipped, mark);
        self.pass(skipped, end.unwrap_or(self.source.len()), mark.len())
    }

    fn pass(&mut self, skipped: usize, end: usize, mark_length: usize) -> Range<usize> {
        let start = std::mem::replace(&mut self.at, (end + mark_length).min(self.source.len()));
        self.unclosed = self.unclosed.or((end == self.source.len()).then_some(start));
        start + skipped..end
    }

    fn expression(&mut self) -> Range<usize> {
        self.pass(1, closing(self.source, self.at), 1)
    }

    fn has_single_braces(&self) -> bool {
        matches!(self.braces, Braces::Single | Braces::SingleAnywhere)
    }

    fn name(&mut self, from: usize) -> Range<usize> {
        self.at = run_end(self.source, from, |letter| !letter.is_whitespace() && !"/>=<".contains(letter));
        from..self.at
    }

    fn tag(&mut self) -> Tag {
        let (start, name, mut attributes) = (self.at, self.name(self.at + 1), Vec::new());
        let is_closed = loop {
            self.at = after_blanks(self.source, self.at);
            match self.source.as_bytes()[self.at..] {
                [] => {
                    self.unclosed = self.unclosed.or(Some(start));
                    break true;
                }
                [b'>', ..] | [b'/', b'>', ..] => break !self.until(0, ">").is_empty(),
                [b'<', ..] => break false,
                [b'/' | b'=', ..] => self.at += 1,
                [b'{', ..] if self.has_single_braces() => {
                    attributes.push(Attribute { name: 0..0, value: None, expressions: vec![self.expression()] });
                }
                _ => attributes.push(self.attribute()),
            }
        };
        Tag { is_empty: is_closed || is_void(&self.source[name.clone()]), name, attributes }
    }

    fn attribute(&mut self) -> Attribute {
        let (name, mut expressions) = (self.name(self.at), Vec::new());
        let equals = after_blanks(self.source, self.at);
        if !self.source[equals..].starts_with('=') {
            return Attribute { name, value: None, expressions };
        }
        self.at = after_blanks(self.source, equals + 1);
        let quote = self.source[self.at..].chars().next().filter(|quote| matches!(quote, '"' | '\''));
        let has_expressions = self.braces == Braces::SingleAnywhere || self.has_single_braces() && quote.is_none();
        let start = self.at + usize::from(quote.is_some());
        self.at = start;
        loop {
            let is_end = |letter: char| quote.map_or(letter.is_whitespace() || letter == '>', |quote| letter == quote);
            let is_slash = |letter| letter == '/' && quote.is_none() && !expressions.is_empty();
            let is_plain = |letter| !(is_end(letter) || is_slash(letter) || letter == '{' && has_expressions);
            self.at = run_end(self.source, self.at, is_plain);
            if !self.source[self.at..].starts_with('{') {
                break;
            }
            expressions.push(self.expression());
        }
        let value = start..self.at;
        self.at = (self.at + usize::from(quote.is_some())).min(self.source.len());
        Attribute { name, value: Some(value), expressions }
    }
}

impl Iterator for Markup<'_> {
    type Item = Token;

    fn next(&mut self) -> Option<Token> {
        loop {
            self.at += memchr::memchr2(b'<', b'{', &self.source.as_bytes()[self.at..])?;
            return Some(match self.source.as_bytes()[self.at..] {
                [b'<', b'!', b'-', b'-', ..] => Token::Comment(self.until(4, "-->")),
                [b'<', b'/', ..] => {
                    let name = self.name(self.at + 2);
                    self.until(0, ">");
                    Token::Close(name)
                }
                [b'<', first, ..] if first.is_ascii_alphabetic() || first == b'>' => Token::Open(self.tag()),
                [b'{', b'{', ..] if self.braces == Braces::Double => Token::Expression(self.until(2, "}}")),
                [b'{', ..] if self.has_single_braces() => Token::Expression(self.expression()),
                _ => {
                    self.at += 1;
                    continue;
                }
            });
        }
    }
}
