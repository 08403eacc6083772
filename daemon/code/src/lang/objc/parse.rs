//! Hides from the grammar the macros that decorate declarations, and the lines of the preprocessor that stand where it
//! allows none. Macros are known by their spelling and neighbours alone.

use std::ops::Range;

use tree_sitter::Tree;

use crate::lang::c::parse::tokens::{Tokens, tokens};
use crate::model::Words;
use crate::syntax::parse::{BoundedParser, mask};

/// No decoration has more tokens than this in its arguments.
const MAX_ARGUMENT_TOKENS: usize = 200;
const ENUM_MACROS: Words =
    &["NS_ENUM", "NS_OPTIONS", "NS_CLOSED_ENUM", "NS_ERROR_ENUM", "CF_ENUM", "CF_OPTIONS", "CF_CLOSED_ENUM"];
#[rustfmt::skip]
const ANNOTATIONS: Words = &["IBOutlet", "IBOutletCollection", "IBInspectable", "IB_DESIGNABLE", "__attribute__",
    "UI_APPEARANCE_SELECTOR", "__unused", "__deprecated", "__deprecated_msg", "__unavailable", "NS_DURING",
    "NS_HANDLER", "NS_ENDHANDLER"];
/// These stand before a type, and are also attributes of a property.
const QUALIFIERS: Words = &["nonnull", "null_unspecified", "cg_nullable", "oneway"];

pub fn parse(parser: &mut BoundedParser, source: &str) -> Option<Tree> {
    let all = tokens(source);
    let mut tokens = [&all.outside_bodies[..], &all.in_bodies[..]].concat();
    tokens.sort_by_key(|token| token.start);
    let mut hider = Hider { source, tokens, hidden: source.to_owned() };
    hider.hide_macros();
    hider.hide_directives(&all);
    parser.parse(&hider.hidden)
}

struct Hider<'a> {
    source: &'a str,
    tokens: Vec<Range<usize>>,
    hidden: String,
}

impl<'a> Hider<'a> {
    /// Empty past either end.
    fn text(&self, at: usize) -> &'a str {
        self.tokens.get(at).map_or("", |range| &self.source[range.clone()])
    }

    fn hide(&mut self, first: usize, last: usize, stand_in: &str) {
        mask(&mut self.hidden, self.tokens[first].start..self.tokens[last].end, stand_in);
    }

    fn opens_line(&self, at: usize) -> bool {
        let around = at.checked_sub(1).and_then(|before| self.tokens.get(before)).zip(self.tokens.get(at));
        around.is_none_or(|(before, token)| self.source[before.end..token.start].contains('\n'))
    }

    /// The last token of the word at `at` and its arguments, if it has any.
    fn end_of_call(&self, at: usize) -> usize {
        let mut depth = 0;
        let closes = |&at: &usize| {
            depth += i32::from(self.text(at) == "(") - i32::from(self.text(at) == ")");
            depth == 0
        };
        if self.text(at + 1) == "(" { (at + 1..at + MAX_ARGUMENT_TOKENS).find(closes).unwrap_or(at) } else { at }
    }

    fn hide_macros(&mut self) {
        // The last token that stays, and whether it is in the header of a method or a property.
        let (mut previous, mut is_in_member, mut at) = (";", false, 0);
        while at < self.tokens.len() {
            let word = self.text(at);
            if let Some(last) = self.hide_macro(at, previous, is_in_member) {
                at = last + 1;
                continue;
            }
            is_in_member = match word {
                ";" | "{" => false,
                "-" | "+" => is_in_member || self.source[..self.tokens[at].start].ends_with('\n'),
                _ => is_in_member || (previous, word) == ("@", "property"),
            };
            (previous, at) = (word, at + 1);
        }
    }

    /// If the word at `at` would mislead the grammar, hides it and gives the last token that needs no further look.
    fn hide_macro(&mut self, at: usize, previous: &str, is_in_member: bool) -> Option<usize> {
        let word = self.text(at);
        if QUALIFIERS.contains(&word) && is_name(self.text(at + 1)) {
            self.hide(at, at, "");
            return Some(at);
        }
        // To the grammar, `id` is only a type, and no keyword of a selector.
        if word == "id" && self.text(at + 1) == ":" {
            self.hide(at, at, "ix");
            return None;
        }
        let is_capture = word == "@" && matches!(self.text(at + 1), "weakify" | "strongify");
        if !is_capture && !is_macro(word) && !ANNOTATIONS.contains(&word) {
            return None;
        }
        let end = self.end_of_call(at + usize::from(is_capture));
        let next = self.text(end + 1);
        if ENUM_MACROS.contains(&word) && end > at + 2 {
            // `typedef NS_ENUM(NSInteger, Kind)` is read as `enum Kind`.
            let is_named = self.text(end - 2) == ",";
            self.hide(
                if at > 0 && previous == "typedef" { at - 1 } else { at },
                end - usize::from(is_named) * 2,
                "enum",
            );
            self.hide(end, end, "");
            return Some(end);
        }
        if word.ends_with("EXPORT_METHOD") && next == "{" && end > at {
            self.hide(at, at + 1, "-(void)");
            self.hide(end, end, "");
            return Some(at + 1);
        }
        let follows_name = is_name(previous) && !matches!(previous, "return" | "case" | "else" | "in" | "property");
        let is_of_apple = word.starts_with("NS_") || word.starts_with("CF_");
        let tells_versions = (word.contains("AVAILABLE") || word.contains("DEPRECATED"))
            && (follows_name || matches!(previous, ")" | ";" | "}"));
        // A macro that stands for whole declarations needs no semicolon.
        let stands_alone = self.source[..self.tokens[at].start].ends_with('\n')
            && self.opens_line(end + 1)
            && (matches!(next, "" | "@" | "-" | "+") || is_name(next) && matches!(previous, ";" | "}" | "end"));
        let stand_in = match word {
            _ if end == at && is_name(next) && ["_EXPORT", "_EXTERN"].iter().any(|it| word.ends_with(it)) => "extern",
            _ if end == at && word.ends_with("_INLINE") => "static",
            _ if is_capture || ANNOTATIONS.contains(&word) || is_of_apple || tells_versions || stands_alone => "",
            _ if is_in_member && follows_name => "",
            _ => return None,
        };
        self.hide(at, end, stand_in);
        // As a comment, it leaves a class its documentation.
        let (start, stop) = (self.tokens[at].start, self.tokens[end].end);
        if next == "@" && end > at && !is_capture && self.opens_line(at) {
            self.hidden.replace_range(start..start + 2, "/*");
            self.hidden.replace_range(stop - 2..stop, "*/");
        }
        Some(end)
    }

    /// Every branch of an `#if` is read, unless the first is no whole statement or declaration. Then the others would
    /// repeat its part, as two headers for one method do.
    fn hide_directives(&mut self, all: &Tokens) {
        for lines in all.conditionals(self.source) {
            if let [first, second, .., last] = &lines[..]
                && !self.is_whole(first.end..second.start)
            {
                mask(&mut self.hidden, second.start..last.end, "");
            }
        }
        for line in &all.directives {
            let keyword = self.source[line.start + 1..line.end].trim_start();
            if !["define", "import", "include"].iter().any(|word| keyword.starts_with(word)) {
                mask(&mut self.hidden, line.clone(), "");
            }
        }
    }

    fn is_whole(&self, branch: Range<usize>) -> bool {
        let [first, end] = [branch.start, branch.end].map(|at| self.tokens.partition_point(|token| token.start < at));
        let shown = || (first..end).map(|at| self.hidden.get(self.tokens[at].clone()).unwrap_or_default().trim());
        let depth: i32 = shown().map(|word| i32::from(word == "{") - i32::from(word == "}")).sum();
        depth == 0 && shown().rfind(|word| !word.is_empty()).is_none_or(|last| matches!(last, ";" | "}" | "," | "end"))
    }
}

fn is_name(word: &str) -> bool {
    word.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
}

fn is_macro(word: &str) -> bool {
    word.len() > 4
        && is_name(word)
        && word.contains('_')
        && word.bytes().all(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit() || byte == b'_')
}
