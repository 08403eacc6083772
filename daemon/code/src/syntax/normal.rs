//! What is left of tokens once everything that a formatter may change is gone.

use super::Syntax;
use super::signature::{Token, is_closer, is_dangling, is_word};

/// Leaves out every parenthesis, as formatters add them freely to conditions and other expressions.
pub fn write_code(tokens: &[Token], into: &mut Vec<u8>) {
    write(tokens, &[], into);
}

/// Keeps the parentheses that give a type its shape, as in `((A, B), C)` and `(A | B)[]`.
pub fn write_header(syntax: &Syntax, tokens: &[Token], into: &mut Vec<u8>) {
    let (mut open, mut kept) = (Vec::<Pair>::new(), Vec::new());
    for (at, token) in tokens.iter().enumerate() {
        match (token.text, open.last_mut()) {
            ("(" | "[" | "{", _) => open.push(Pair { tokens, first: at, last: at, is_list: false, is_union: false }),
            (",", Some(pair)) => pair.is_list |= !is_dangling(tokens, at),
            ("|", Some(pair)) => pair.is_union = true,
            (")" | "]" | "}", _) => {
                let Some(pair) = open.pop().map(|pair| Pair { last: at, ..pair }) else { continue };
                let is_optional = syntax.quirks.has_optional_parentheses && open.is_empty();
                if token.text == ")" && !is_optional && !pair.is_redundant() {
                    kept.extend([pair.first, pair.last]);
                }
            }
            _ => {}
        }
    }
    kept.sort_unstable();
    write(tokens, &kept, into);
}

fn write(tokens: &[Token], kept_parentheses: &[usize], into: &mut Vec<u8>) {
    let mut open = Vec::new();
    for (at, token) in tokens.iter().enumerate() {
        let is_kept = match token.text {
            "(" | ")" => kept_parentheses.binary_search(&at).is_ok(),
            ";" => false,
            // The members of `{ x: 1, y: 2 }` may as well be parted by semicolons or line breaks.
            "," => !is_dangling(tokens, at) && open.last() != Some(&"{"),
            "|" => !opens_place(tokens, at),
            _ => true,
        };
        match token.text {
            "(" | "[" | "{" => open.push(token.text),
            ")" | "]" | "}" => _ = open.pop(),
            _ => {}
        }
        if is_kept {
            into.extend(token.text.bytes().map(|byte| if byte == b'\'' { b'"' } else { byte }));
            into.push(b' ');
        }
    }
}

/// The text of the token `steps` before the one at `at`, or nothing.
fn before<'a>(tokens: &[Token<'a>], at: usize, steps: usize) -> &'a str {
    at.checked_sub(steps).map_or("", |at| tokens[at].text)
}

/// Whether a whole type or value begins at `at`.
fn opens_place(tokens: &[Token], at: usize) -> bool {
    matches!((before(tokens, at, 2), before(tokens, at, 1)), (_, ":" | "=" | "," | "(" | "[" | "<") | ("-" | "=", ">"))
}

/// Two brackets, and which marks stand directly between them.
struct Pair<'a> {
    tokens: &'a [Token<'a>],
    first: usize,
    last: usize,
    is_list: bool,
    is_union: bool,
}

impl Pair<'_> {
    fn is_redundant(&self) -> bool {
        let Pair { tokens, first, last, .. } = *self;
        let after = |steps: usize| tokens.get(last + steps).map_or("", |token| token.text);
        let (previous, next, inside) = (before(tokens, first, 1), after(1), &tokens[first + 1..last]);
        let Some(final_token) = inside.last() else {
            // `class Cart():`, `new Cart()`
            return next.is_empty() || before(tokens, first, 2) == "new";
        };
        if self.is_list {
            return false;
        }
        let ends_place = matches!(next, "" | "," | ":" | "=" | ";") || is_closer(next);
        if opens_place(tokens, first) && ends_place {
            // `(A,)` is a tuple, unless it is the parameters of an arrow function.
            return final_token.text != "," || matches!((next, after(2)), (":", _) | ("=", ">"));
        }
        let is_lone_parameter = (next, after(2)) == ("=", ">") && previous.starts_with(is_word);
        let is_lone_result = previous == ")" && next.is_empty();
        // Prettier writes `(A & B) | C` and `(typeof a)[number]`.
        let is_for_clarity = inside[0].text == "typeof"
            || (previous == "|" || next == "|")
                && next != "["
                && !self.is_union
                && !previous.starts_with(is_word)
                && inside.iter().any(|token| token.text == "&");
        is_lone_parameter || is_lone_result || is_for_clarity
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lang::Language;
    use crate::syntax::signature::tokens;

    fn is_same(language: &str, one: &str, other: &str) -> bool {
        let language = &Language::named(language).unwrap().syntax;
        let [one, other] = [one, other].map(|header| {
            let mut bytes = Vec::new();
            write_header(language, &tokens(language, header).collect::<Vec<_>>(), &mut bytes);
            bytes
        });
        one == other
    }

    #[test]
    fn what_a_formatter_changes_does_not_count() {
        for (language, one, other) in [
            ("typescript", "const f = x =>", "const f = (x) =>"),
            ("typescript", "const f = async x =>", "const f = async (\n x,\n) =>"),
            ("typescript", "const f = (x: A): B =>", "const f = (\n x: A,\n): B =>"),
            ("typescript", "f(a: {x: 1, y: 2})", "f(a: { x: 1; y: 2 })"),
            ("typescript", "f(a: (A | B)[])", "f(a: (\n | A\n | B\n)[])"),
            ("typescript", "f(a: A & B | C, b = new D)", "f(a: (A & B) | C, b = new D())"),
            ("typescript", "f(a: typeof b[number])", "f(a: (typeof b)[number])"),
            ("python", "def f(a: A | B = 1) -> A | B", "def f(\n a: (\n A | B\n) = 1,\n) -> (\n A | B\n)"),
            ("python", "class A()", "class A"),
            ("ruby", "def f a, b", "def f(a, b)"),
            ("go", "func f() (int)", "func f() int"),
        ] {
            assert!(is_same(language, one, other), "{one}");
        }
    }

    #[test]
    fn the_shape_of_a_type_does() {
        for (language, one, other) in [
            ("rust", "fn f(x: ((A, B), C))", "fn f(x: (A, (B, C)))"),
            ("rust", "fn f(x: (A,))", "fn f(x: A)"),
            ("typescript", "f(x: (A | B)[])", "f(x: A | B[])"),
            ("typescript", "f(x: (() => A) | B)", "f(x: () => A | B)"),
            ("kotlin", "fun f(x: (() -> A)?)", "fun f(x: () -> A?)"),
            ("go", "func f(int)", "func f() int"),
            ("c", "int (*rows)[3]", "int *rows[3]"),
        ] {
            assert!(!is_same(language, one, other), "{one}");
        }
    }
}
