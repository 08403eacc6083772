//! Lets the C# grammar see every branch of an `#if`. By itself it skips all but the first, without any error.
//!
//! The branches are read one after the other. Where they are alternatives for a part of a declaration or a statement,
//! that would be a syntax error, so only the first is parsed.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;
use tree_sitter::Tree;

use crate::syntax::parse::{BoundedParser, mask};

static BRANCH: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?m)^[ \t]*#[ \t]*el(?:se|if)\b.*").expect("a valid pattern"));

pub fn parse(parser: &mut BoundedParser, source: &str) -> Option<Tree> {
    let mut hidden = Cow::Borrowed(source);
    for range in BRANCH.find_iter(source).map(|directive| directive.range()).chain(unparsed_branches(source)) {
        mask(hidden.to_mut(), range, "");
    }
    parser.parse(&hidden)
}

/// The words in the branches that are not parsed, each with its offset.
pub fn unparsed_words(source: &str) -> impl Iterator<Item = (usize, &str)> {
    unparsed_branches(source).into_iter().flat_map(|branch| {
        let words = tokens(&source[branch.clone()]).filter(|(_, token)| token.starts_with(is_name_start));
        words.map(move |(at, word)| (branch.start + at, word))
    })
}

fn is_name_start(letter: char) -> bool {
    letter.is_alphabetic() || letter == '_'
}

/// Without comments. A directive is one token.
fn tokens(source: &str) -> impl Iterator<Item = (usize, &str)> {
    static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
        let comments = r"//.*|/\*(?s:.*?)(?:\*/|\z)";
        let strings = r#""""(?s:.*?)(?:"""|\z)|@\$?"(?:[^"]|"")*"?|"(?:[^"\\\n]|\\.)*"?|'(?:[^'\\\n]|\\.)*'?"#;
        Regex::new(&format!(r"{comments}|{strings}|#.*|\w+|\S")).expect("a valid pattern")
    });
    let all = TOKEN.find_iter(source).map(|token| (token.start(), token.as_str()));
    all.filter(|(_, token)| !token.starts_with("//") && !token.starts_with("/*"))
}

/// The `else` of `#else`.
fn directive(token: &str) -> Option<&str> {
    token.strip_prefix('#')?.trim_start().split(|letter: char| !letter.is_alphabetic()).next()
}

/// Each reaches from an `#else` or `#elif` to its `#endif`.
fn unparsed_branches(source: &str) -> Vec<Range<usize>> {
    if !BRANCH.is_match(source) {
        return Vec::new();
    }
    // For each open `#if`: how many brackets were open at it, and whether a value was due.
    let (mut open, mut unparsed) = (Vec::<(isize, bool)>::new(), Vec::new());
    let (mut depth, mut last, mut is_empty) = (0, ";", true);
    let mut tokens = tokens(source).peekable();
    while let Some((at, token)) = tokens.next() {
        match directive(token) {
            Some("if") => {
                open.push((depth, matches!(last, "=" | ">" | "return")));
                is_empty = true;
            }
            Some("endif") => _ = open.pop(),
            Some("else" | "elif") if let Some(&(outer, is_value)) = open.last() => {
                let is_whole = depth == outer && !is_value && matches!(last, ";" | "}" | "]" | "," | ":");
                let goes_on = tokens.peek().is_some_and(|(_, next)| matches!(*next, ";" | "{" | "=" | "."));
                if !is_empty && (!is_whole || goes_on) {
                    unparsed.push(at..end_of_condition(&mut tokens).unwrap_or(source.len()));
                    open.pop();
                }
            }
            Some(_) => {}
            None => {
                depth += isize::from(matches!(token, "(" | "[" | "{")) - isize::from(matches!(token, ")" | "]" | "}"));
                (last, is_empty) = (token, false);
            }
        }
    }
    unparsed
}

/// Goes past the `#endif` of the `#if` that is open, and gives its offset.
fn end_of_condition<'s>(tokens: &mut impl Iterator<Item = (usize, &'s str)>) -> Option<usize> {
    let mut open = 1;
    tokens.find_map(|(at, token)| {
        open += i32::from(directive(token) == Some("if")) - i32::from(directive(token) == Some("endif"));
        (open == 0).then_some(at)
    })
}
