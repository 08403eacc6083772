//! The tokens of a script, with the bodies of its functions read as code and the commands of its client left out.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;
use sqlparser::dialect::{Dialect, MsSqlDialect, MySqlDialect, PostgreSqlDialect};
use sqlparser::tokenizer::{self as sql, Location, Tokenizer, Whitespace};

use crate::model::{Parse, Span, Surrounding, Surroundings, Text};
use crate::syntax::parse::mask;

/// Stands in for `GO` and whatever else ends a batch.
const BREAK: &str = "\u{1}";
/// How many quoted bodies may lie inside each other.
const MAX_BODY_DEPTH: usize = 3;

/// Words that name nothing unless they are quoted. Those that are common names of columns, such as `key`, are not here.
const RESERVED: &str = "add after all alter and as asc before begin between by cascade case check column conflict \
    constraint create cross declare default delete desc distinct do drop each else elsif end except execute exists \
    false for foreign from full grant group having if in inner insert intersect into is join lateral left like limit \
    loop natural not null of offset on only or order outer primary recursive references restrict return returning \
    right select set table then to true union unique update using values when where while with";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Word,
    Reserved,
    Quoted,
    Mark,
    Literal,
    /// The end of a batch.
    Break,
    /// The quotes around the body of a function.
    BodyStart,
    BodyEnd,
}

#[derive(Clone, Copy)]
pub(super) struct Token<'t> {
    pub kind: Kind,
    /// Of a quoted name, what is inside the quotes.
    pub text: &'t str,
    pub span: Span,
    pub opens_line: bool,
}

impl Token<'_> {
    /// Whether it is one of these keywords or marks, which blanks part.
    pub fn is(&self, words: &str) -> bool {
        matches!(self.kind, Kind::Word | Kind::Reserved | Kind::Mark)
            && words.split(' ').any(|word| word.eq_ignore_ascii_case(self.text))
    }

    pub fn is_name(&self) -> bool {
        matches!(self.kind, Kind::Word | Kind::Quoted)
    }

    pub fn name_span(&self) -> Span {
        let start = self.span.start + u32::from(self.kind == Kind::Quoted);
        Span { start, end: start + self.text.len() as u32 }
    }
}

/// Whether the token at a place is one of these keywords or marks.
pub(super) fn is_at(tokens: &[Token], at: usize, words: &str) -> bool {
    tokens.get(at).is_some_and(|token| token.is(words))
}

/// The place of the last name of the dotted name that begins at `at`.
pub(super) fn end_of_path(tokens: &[Token], mut at: usize) -> usize {
    while is_at(tokens, at + 1, ".") && tokens.get(at + 2).is_some_and(|it| it.is_name() || it.kind == Kind::Reserved) {
        at += 2;
    }
    at
}

pub(super) struct Lexed<'t> {
    pub tokens: Vec<Token<'t>>,
    pub surroundings: Surroundings,
    pub parse: Parse,
}

pub(super) fn read(text: &Text) -> Lexed<'_> {
    let mut lexed = Lexed { tokens: Vec::new(), surroundings: Surroundings::default(), parse: Parse::Complete };
    let (source, masked) = (text.as_str(), without_client_commands(text));
    if let Err(at) = lexed.add(source, &masked, 0..source.len(), dialect_of(source), 0) {
        lexed.parse = Parse::Partial { first_error_line: text.line_of(at as u32) };
    }
    lexed
}

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("a valid pattern")
}

/// Dialects quote and escape differently, and a file does not say which it is in.
fn dialect_of(source: &str) -> &'static dyn Dialect {
    static BACKTICKS: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"(?im-u)^[ \t]*(?:delimiter\s|#\s|`|\)\s*engine\b|[a-z][a-z *]*\b(?:table|exists|into|from|join|view)\s+`)",
        )
    });
    static BRACKETS: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"(?im-u)^go\s*$|\b(?:table|into|from|join|view|procedure)\s+\[|\bdbo\.|declare\s+@"));
    // Elsewhere the quote in `'don\'t'` would end the string.
    static ESCAPED_QUOTE: LazyLock<Regex> = LazyLock::new(|| pattern(r"[(,= \t]'[^'\n]*\\'[A-Za-z]"));
    match () {
        () if BACKTICKS.is_match(source) => &MySqlDialect {},
        () if BRACKETS.is_match(source) => &MsSqlDialect {},
        () if ESCAPED_QUOTE.is_match(source) => &MySqlDialect {},
        () => &PostgreSqlDialect {},
    }
}

/// Blanks out the tags of templates and psql's commands, and marks the ends of batches.
fn without_client_commands(text: &Text) -> String {
    static TAG: LazyLock<Regex> = LazyLock::new(|| pattern(r"\{[{%](?:[^\n']|'[^\n']*')*?[}%]\}"));
    static VERSIONED: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?s)(/\*!\d*).*?(\*/)"));
    let mut masked = text.as_str().to_owned();
    TAG.find_iter(text.as_str()).for_each(|tag| mask(&mut masked, tag.range(), ""));
    // MySQL runs what stands in `/*!50001 .. */`.
    for comment in VERSIONED.captures_iter(text.as_str()) {
        comment.iter().skip(1).flatten().for_each(|edge| mask(&mut masked, edge.range(), ""));
    }
    let mut delimiter = ";";
    for number in 1..=text.line_count() {
        let (line, start) = (text.line(number).trim_end(), text.line_start(number) as usize);
        let (whole, mut words) = (start..start + line.len(), line.split_whitespace());
        match (words.next().unwrap_or_default(), words.next(), words.next()) {
            _ if line.starts_with('\\') && line != "\\." && !line.contains('\'') => mask(&mut masked, whole, ""),
            (first, Some(new), None) if first.eq_ignore_ascii_case("delimiter") && !new.contains('\'') => {
                delimiter = new;
                mask(&mut masked, whole, BREAK);
            }
            (only, None, _) if only == "/" || only.eq_ignore_ascii_case("go") => mask(&mut masked, whole, BREAK),
            _ if delimiter != ";" && line.ends_with(delimiter) => {
                mask(&mut masked, whole.end - delimiter.len()..whole.end, BREAK);
            }
            _ => {}
        }
    }
    masked
}

impl<'t> Lexed<'t> {
    /// Reads a part of `masked`, and takes the tokens' text from `source`. The error is where reading stopped.
    fn add(
        &mut self,
        source: &'t str,
        masked: &str,
        part: Range<usize>,
        dialect: &dyn Dialect,
        depth: usize,
    ) -> Result<(), usize> {
        let mut found = Vec::new();
        let outcome = Tokenizer::new(dialect, &masked[part.clone()])
            .with_unescape(false)
            .tokenize_with_location_into_buf(&mut found);
        let (mut offsets, mut start) = (Offsets::new(&masked[part.clone()]), part.start);
        for sql::TokenWithSpan { token, span } in found {
            let range = start..part.start + offsets.advance_to(span.end);
            start = range.end;
            let (text, span) = (source.get(range.clone()).unwrap_or_default(), Span::from(range.clone()));
            let opens_line = source.as_bytes()[..range.start].last().is_none_or(|&before| before == b'\n');
            let token_of = |kind, text| Token { kind, text, span, opens_line };
            let follows = |words| self.tokens.last().is_some_and(|last| last.is(words));
            match token {
                sql::Token::Whitespace(Whitespace::Space | Whitespace::Tab | Whitespace::Newline) => {}
                sql::Token::Whitespace(_) => self.surround(span, Surrounding::Comment),
                // After `COPY .. FROM stdin`, it takes in the rows that follow.
                sql::Token::SemiColon => {
                    let mark = Span { end: span.start + 1, ..span };
                    self.surround(Span { start: mark.end, end: span.end.max(mark.end) }, Surrounding::String);
                    self.tokens.push(Token { span: mark, ..token_of(Kind::Mark, ";") });
                }
                sql::Token::CopyData { .. } => self.surround(span, Surrounding::String),
                sql::Token::Word(word) if word.quote_style.is_some() => {
                    let inner = text.get(1..text.len().saturating_sub(1)).filter(|inner| !inner.is_empty());
                    self.tokens.extend(inner.map(|inner| token_of(Kind::Quoted, inner)));
                }
                sql::Token::Word(_) => {
                    let is_reserved = token_of(Kind::Word, text).is(RESERVED);
                    self.tokens.push(token_of(if is_reserved { Kind::Reserved } else { Kind::Word }, text));
                }
                sql::Token::DollarQuotedString(body) if depth < MAX_BODY_DEPTH && follows("as do plpgsql") => {
                    let quote = body.tag.map_or(0, |tag| tag.len()) + "$$".len();
                    let inner = range.start + quote..range.end.saturating_sub(quote).max(range.start + quote);
                    let edge = |kind, range: Range<usize>| Token { span: range.into(), ..token_of(kind, "") };
                    self.tokens.push(edge(Kind::BodyStart, range.start..inner.start));
                    // A body may be in another language, whose quotes do not pair as SQL's do.
                    if let Err(at) = self.add(source, masked, inner.clone(), dialect, depth + 1) {
                        self.surround((at..inner.end).into(), Surrounding::String);
                    }
                    self.tokens.push(edge(Kind::BodyEnd, inner.end..range.end));
                }
                _ if masked[range.clone()] == *BREAK => self.tokens.push(token_of(Kind::Break, "")),
                _ if text.starts_with(|first: char| first.is_ascii_digit()) => {
                    self.tokens.push(token_of(Kind::Literal, text))
                }
                _ if text.ends_with(['\'', '"', '$']) => {
                    self.surround(span, Surrounding::String);
                    self.tokens.push(token_of(Kind::Literal, text));
                }
                _ => self.tokens.push(token_of(Kind::Mark, text)),
            }
        }
        outcome.map_err(|_| start)
    }

    fn surround(&mut self, span: Span, surrounding: Surrounding) {
        self.surroundings.change(span.start, surrounding);
        self.surroundings.change(span.end, Surrounding::Code);
    }
}

/// Turns the tokenizer's lines and characters into offsets, for places that come in order.
struct Offsets<'t> {
    rest: std::str::CharIndices<'t>,
    place: (u64, u64),
}

impl<'t> Offsets<'t> {
    fn new(text: &'t str) -> Offsets<'t> {
        Offsets { rest: text.char_indices(), place: (1, 1) }
    }

    fn advance_to(&mut self, Location { line, column }: Location) -> usize {
        while self.place < (line, column)
            && let Some((_, passed)) = self.rest.next()
        {
            self.place = if passed == '\n' { (self.place.0 + 1, 1) } else { (self.place.0, self.place.1 + 1) };
        }
        self.rest.offset()
    }
}
