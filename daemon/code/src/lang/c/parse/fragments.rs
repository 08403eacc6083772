//! Hides the `#if` lines that cut through a statement, such as those that choose between two heads for one body.
//!
//! Of the pieces that compete for one place in a declaration, only one stays. In a function's body all stay, so that
//! no call is lost.

use std::borrow::Cow;
use std::ops::Range;

use super::tokens::{Tokens, tokens};
use crate::syntax::parse::mask;

/// The head of an `enum` has at most this many tokens.
const MAX_ENUM_HEAD: usize = 12;

struct Piece {
    span: Range<usize>,
    is_in_body: bool,
    /// How many braces and parentheses are open after it.
    depth: i32,
    /// Whether the grammar takes a directive after it.
    ends_statement: bool,
}

/// Reads what is still visible, since a macro that has been hidden needs no semicolon.
pub fn hide(hidden: &mut Cow<str>) {
    let tokens = tokens(hidden);
    let conditionals = tokens.conditionals(hidden);
    let pieces = if conditionals.is_empty() { Vec::new() } else { pieces(hidden, &tokens) };
    let masked = Vec::from_iter(conditionals.into_iter().flat_map(|lines| to_hide(hidden, &pieces, lines)));
    masked.into_iter().for_each(|range| mask(hidden.to_mut(), range, ""));
}

fn pieces(source: &str, tokens: &Tokens) -> Vec<Piece> {
    let lists = [(&tokens.outside_bodies, false), (&tokens.in_bodies, true)];
    let all = lists.into_iter().flat_map(|(list, is_in_body)| list.iter().map(move |span| (span.clone(), is_in_body)));
    let mut all = Vec::from_iter(all);
    all.sort_by_key(|(span, _)| span.start);
    let text = |at: usize| all.get(at).map_or("", |(span, _)| &source[span.clone()]);
    let (mut pieces, mut depth, mut is_in_enum) = (Vec::new(), 0, false);
    for (at, (span, is_in_body)) in all.iter().cloned().enumerate() {
        let earlier = || (0..at).rev().take(MAX_ENUM_HEAD).map(text);
        depth += i32::from(matches!(text(at), "{" | "(")) - i32::from(matches!(text(at), "}" | ")"));
        is_in_enum = match text(at) {
            "{" => earlier().take_while(|word| !matches!(*word, ";" | "{" | "}" | ")")).any(|word| word == "enum"),
            "}" => false,
            _ => is_in_enum,
        };
        let ends_statement = match text(at) {
            _ if is_in_enum => true,
            ";" | "{" => true,
            "}" => text(at + 1) != ",",
            ":" => is_in_body || matches!(earlier().next(), Some("public" | "protected" | "private")),
            _ => false,
        };
        pieces.push(Piece { span, is_in_body, depth, ends_statement });
    }
    pieces
}

/// Nothing for a conditional that holds whole statements.
fn to_hide(source: &str, pieces: &[Piece], mut lines: Vec<Range<usize>>) -> Vec<Range<usize>> {
    let after = |line: &Range<usize>| pieces.partition_point(|piece| piece.span.start < line.start);
    let before = pieces[..after(&lines[0])].last();
    let branches = Vec::from_iter(lines.windows(2).map(|ends| &pieces[after(&ends[0])..after(&ends[1])]));
    let begins_inside = before.is_some_and(|piece| !piece.ends_statement);
    if !begins_inside && branches.iter().all(|branch| branch.last().is_none_or(|last| last.ends_statement)) {
        return Vec::new();
    }
    let is = |piece: Option<&Piece>, mark: &str| piece.is_some_and(|piece| &source[piece.span.clone()] == mark);
    let are_items = branches.iter().any(|branch| is(branch.first(), ",") || is(branch.last(), ","));
    if are_items || branches.iter().filter_map(|branch| branch.first()).any(|first| first.is_in_body) {
        return lines;
    }
    let is_end = |piece: &Piece| piece.ends_statement && piece.depth == before.map_or(0, |before| before.depth);
    let has_statements = branches.iter().any(|branch| branch.iter().any(is_end));
    for (at, branch) in branches.iter().enumerate() {
        // What leads up to the first end of a statement, and what follows the last.
        let head = &branch[..branch.iter().position(is_end).map_or(branch.len(), |end| end + 1)];
        let tail = &branch[branch.iter().rposition(is_end).map_or(0, |end| end + 1)..];
        // A `)` may end a macro that needs no semicolon, and what has a body can stand alone.
        let is_ending = begins_inside && !is(before, ")") && is(head.last(), ";");
        let rivals =
            [(head, at > 0 && (is_ending || !has_statements)), (tail, at + 1 < branches.len() && has_statements)];
        let rivals = rivals.into_iter().filter(|(_, is_rival)| *is_rival);
        lines.extend(rivals.filter_map(|(part, _)| Some(part.first()?.span.start..part.last()?.span.end)));
    }
    lines
}
