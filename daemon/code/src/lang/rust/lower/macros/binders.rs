//! Finds the names that are bound among the tokens of a macro, so that they are not taken for items of those names.
//!
//! Each function gets the tokens after its keyword and gives those that remain, or None if they have another form.

use super::{expression, group, inside, read};
use crate::model::uses::*;
use crate::syntax::lower::{Node, Walker};

/// How far the end of a pattern, a header or a statement is sought, so that odd tokens cost no more for each. It also
/// bounds how deep these can nest without brackets.
const MAX_LOOKAHEAD: usize = 128;

/// How far into one group of tokens a name is sought.
const MAX_SEARCHED_BYTES: usize = 2_048;

type Tokens<'a, 't> = &'a [Node<'t>];

fn is_tree(token: &Node, opener: &str) -> bool {
    token.kind() == "token_tree" && token.text().starts_with(opener)
}

/// What stands before the first of some words, and what follows from that on.
fn until<'a, 't>(tokens: Tokens<'a, 't>, words: &[&str]) -> (Tokens<'a, 't>, Tokens<'a, 't>) {
    let end = tokens.iter().take(MAX_LOOKAHEAD).position(|token| words.contains(&token.text()));
    tokens.split_at(end.unwrap_or(tokens.len().min(MAX_LOOKAHEAD)))
}

/// A header, the block that follows it, and the tokens after that.
fn up_to_block<'a, 't>(tokens: Tokens<'a, 't>) -> Option<(Tokens<'a, 't>, Node<'t>, Tokens<'a, 't>)> {
    let header = until(tokens, &[";", "=>"]).0;
    // Braces before a `=` or an `in` are those of a pattern.
    let is_body = |at: &usize| {
        is_tree(&header[*at], "{") && header.get(at + 1).is_none_or(|next| !matches!(next.text(), "=" | "in"))
    };
    let at = (0..header.len()).find(is_body)?;
    Some((&tokens[..at], tokens[at], &tokens[at + 1..]))
}

fn between_commas<'a, 't>(tokens: Tokens<'a, 't>) -> impl Iterator<Item = Tokens<'a, 't>> {
    tokens.split(|token| token.kind() == ",").filter(|part| !part.is_empty())
}

/// Reads an expression, and gives its value.
fn value_of(w: &mut Walker, tokens: Tokens) -> ExprId {
    let outer = w.scope;
    let values = read(w, tokens);
    w.scope = outer;
    if let [only] = values[..] { only } else { UNKNOWN }
}

/// `let PATTERN: TYPE = VALUE`, whose names last from the end of the statement.
pub fn variable<'a, 't>(w: &mut Walker, tokens: Tokens<'a, 't>) -> Option<Tokens<'a, 't>> {
    let (head, rest) = until(tokens, &["=", ";", "let"]);
    let (names, annotation) = until(head, &[":"]);
    let (source, rest) = match rest {
        [equals, rest @ ..] if equals.text() == "=" => rest.split_at(length_of_value(rest)),
        [end, ..] if end.text() == ";" => (&[][..], rest),
        _ => return None,
    };
    let (source, otherwise) = match source {
        [source @ .., keyword, block]
            if keyword.text() == "else" && source.first().is_some_and(|it| it.text() != "if") =>
        {
            (source, Some(*block))
        }
        _ => (source, None),
    };
    value_of(w, annotation);
    let value = value_of(w, source);
    otherwise.map(|block| group(w, block));
    let from = source.last().or(head.last())?.end();
    pattern(w, names, value, from);
    Some(rest)
}

/// Up to the end of a statement, or to the next link of `let a = b && let c = d`. Of a value that is too long, the rest
/// is read as if it followed the statement.
fn length_of_value(tokens: Tokens) -> usize {
    let is_end = |at: &usize| match tokens[*at].text() {
        "let" => *at == 0 || !matches!(tokens[at - 1].text(), "if" | "while"),
        word => word == ";",
    };
    let limit = tokens.len().min(MAX_LOOKAHEAD);
    (0..limit).find(is_end).unwrap_or(limit)
}

/// `if let PATTERN = VALUE { .. }`, and the same after `while`.
pub fn condition<'a, 't>(w: &mut Walker, tokens: Tokens<'a, 't>) -> Option<Tokens<'a, 't>> {
    let (header, block, rest) =
        up_to_block(tokens).filter(|(header, ..)| header.iter().any(|it| it.text() == "let"))?;
    w.within(ScopeKind::Block, |w| {
        read(w, header);
        group(w, block);
    });
    Some(rest)
}

/// `for PATTERN in VALUE { .. }`
pub fn for_loop<'a, 't>(w: &mut Walker, tokens: Tokens<'a, 't>) -> Option<Tokens<'a, 't>> {
    let (header, block, rest) = up_to_block(tokens)?;
    let (names, [_, source @ ..]) = until(header, &["in"]) else { return None };
    let sequence = value_of(w, source);
    let element = w.wrap(Expr::Element, sequence);
    w.within(ScopeKind::Block, |w| {
        pattern(w, names, element, 0);
        group(w, block);
    });
    Some(rest)
}

/// `fn name(PARAMETERS) -> TYPE { .. }`
pub fn function<'a, 't>(w: &mut Walker, tokens: Tokens<'a, 't>) -> Option<Tokens<'a, 't>> {
    let ([_, header @ ..], block, rest) = up_to_block(tokens)? else { return None };
    let list = header.iter().position(|token| is_tree(token, "("))?;
    value_of(w, &header[..list]);
    value_of(w, &header[list + 1..]);
    w.within(ScopeKind::Block, |w| {
        parameters(w, &inside(header[list]), block.start());
        group(w, block);
    });
    Some(rest)
}

/// `|PARAMETERS|`, which are bound in a new scope that the caller has to leave.
pub fn closure<'a, 't>(w: &mut Walker, tokens: Tokens<'a, 't>) -> Option<Tokens<'a, 't>> {
    let (list, [bar, rest @ ..]) = until(tokens, &["|"]) else { return None };
    (bar.text() == "|").then(|| {
        w.scope = w.open(Some(w.scope), ScopeKind::Block);
        parameters(w, list, bar.end());
        rest
    })
}

/// A macro's own way to bind a name, as in `with!(cart => cart.total())` or `each!(cart in carts => ..)`. That the name
/// recurs tells it from a key. It is bound in a new scope that the caller has to leave.
pub fn own_variable<'a, 't>(w: &mut Walker, name: Node, tokens: Tokens<'a, 't>) -> Option<Tokens<'a, 't>> {
    let [mark, rest @ ..] = tokens else { return None };
    if !matches!(mark.text(), "=>" | "in") || name.text().starts_with(char::is_uppercase) {
        return None;
    }
    let spells_name = |token: &Node| {
        let start = &token.text().as_bytes()[..token.text().len().min(MAX_SEARCHED_BYTES)];
        start
            .split(|byte| byte.is_ascii() && !byte.is_ascii_alphanumeric() && *byte != b'_')
            .any(|word| word == name.text().as_bytes())
    };
    until(rest, &[",", ";"]).0.iter().any(spells_name).then(|| {
        w.scope = w.open(Some(w.scope), ScopeKind::Block);
        w.declare(name, UNKNOWN, 0);
        rest
    })
}

/// In a property test, a parameter is followed by `in` and where its values come from.
fn parameters(w: &mut Walker, list: Tokens, from: u32) {
    for parameter in between_commas(list) {
        let (names, rest) = until(parameter, &[":", "in"]);
        value_of(w, rest.get(1..).unwrap_or_default());
        pattern(w, names, UNKNOWN, from);
    }
}

/// `match VALUE { .. }`
pub fn match_block<'a, 't>(w: &mut Walker, tokens: Tokens<'a, 't>) -> Option<Tokens<'a, 't>> {
    let (subject, block, rest) = up_to_block(tokens)?;
    let subject = value_of(w, subject);
    arms(w, &inside(block), |w, head| guarded_pattern(w, head, subject));
    Some(rest)
}

fn guarded_pattern(w: &mut Walker, tokens: Tokens, subject: ExprId) {
    let (names, guard) = until(tokens, &["if", "=>", ","]);
    pattern(w, names, subject, 0);
    read(w, guard);
}

/// The arguments of `matches!(VALUE, PATTERN if GUARD)`.
pub fn matches(w: &mut Walker, arguments: Tokens) {
    let (subject, rest) = until(arguments, &[","]);
    let subject = value_of(w, subject);
    w.within(ScopeKind::Block, |w| guarded_pattern(w, rest.get(1..).unwrap_or_default(), subject));
}

/// The arms of a `select!`: `PATTERN = FUTURE, if GUARD => ..` or, for channels, `recv(CHANNEL) -> PATTERN => ..`.
pub fn select(w: &mut Walker, tokens: Tokens) {
    let tokens = match tokens {
        [word, _, rest @ ..] if word.text() == "biased" => rest,
        _ => tokens,
    };
    arms(w, tokens, |w, head| {
        let from = head.last().map_or(0, |last| last.end());
        match until(head, &["=", "->"]) {
            (names, [mark, source @ ..]) if mark.text() == "=" => {
                let future = read(w, source).first().copied().unwrap_or(UNKNOWN);
                let value = w.wrap(Expr::Await, future);
                pattern(w, names, value, from);
            }
            // `recv`, `send`, `default` and `complete` are the macro's own words.
            (operation, result) => {
                read(w, operation.get(1..).unwrap_or_default());
                pattern(w, result.get(1..).unwrap_or_default(), UNKNOWN, from);
            }
        }
    });
}

/// Reads each `HEAD => BODY` in a scope of its own.
fn arms(w: &mut Walker, tokens: Tokens, read_head: impl Fn(&mut Walker, Tokens)) {
    let mut parts = tokens.split(|token| token.text() == "=>").peekable();
    let mut head = parts.next().unwrap_or_default();
    while let Some(part) = parts.next() {
        let is_end = |at: &usize| part[*at].text() == "," && part.get(at + 1).is_none_or(|next| next.text() != "if");
        let end = match part {
            _ if parts.peek().is_none() => part.len(),
            [block, next, ..] if is_tree(block, "{") && !matches!(next.text(), "," | "." | "?") => 1,
            _ => (0..part.len()).rfind(is_end).map_or_else(|| end_of_block(part), |comma| comma + 1),
        };
        w.within(ScopeKind::Block, |w| {
            read_head(w, head);
            read(w, &part[..end]);
        });
        head = &part[end..];
    }
    value_of(w, head);
}

/// Where a body such as `if a { .. }` ends, which needs no comma. Without a block, none of the tokens is a pattern.
fn end_of_block(tokens: Tokens) -> usize {
    let is_last =
        |at: &usize| is_tree(&tokens[*at], "{") && tokens.get(at + 1).is_none_or(|next| next.text() != "else");
    (0..tokens.len()).find(is_last).map_or(tokens.len(), |at| at + 1)
}

fn pattern(w: &mut Walker, tokens: Tokens, value: ExprId, from: u32) {
    for alternative in tokens.split(|token| matches!(token.text(), "|" | "@")) {
        let start = alternative.iter().position(|token| !matches!(token.text(), "&" | "&&" | "mut" | "ref"));
        let is_path = |path: Tokens| {
            path.iter().all(|it| matches!(it.kind(), "identifier" | "::" | "crate" | "super" | "self" | "metavariable"))
        };
        match &alternative[start.unwrap_or(alternative.len())..] {
            [name] if name.kind() == "identifier" && !name.text().starts_with(char::is_uppercase) => {
                w.declare(*name, value, from);
            }
            [path @ .., tree] if tree.kind() == "token_tree" && is_path(path) => {
                let constructor = expression(w, path).0;
                parts_of_pattern(w, *tree, constructor, value, from);
            }
            other => _ = value_of(w, other),
        }
    }
}

fn parts_of_pattern(w: &mut Walker, tree: Node, constructor: ExprId, whole: ExprId, from: u32) {
    let (tokens, object) = (inside(tree), w.wrap(Expr::Instance, constructor));
    for (index, part) in (0..u16::MAX).zip(between_commas(&tokens)) {
        let (part, value) = match part {
            _ if is_tree(&tree, "(") => (part, w.add(Expr::Part { of: whole, constructor, index })),
            _ if is_tree(&tree, "[") => (part, UNKNOWN),
            [field, colon, rest @ ..] if colon.text() == ":" => (rest, w.member(object, *field)),
            [.., field] if field.kind() == "identifier" => (part, w.member(object, *field)),
            _ => (part, UNKNOWN),
        };
        pattern(w, part, value, from);
    }
}
