//! Reads the text of a signature as tokens, so that layout and comments do not matter. Needs no syntax tree.

use super::Syntax;

/// A word, a string or one punctuation mark.
#[derive(Clone, Copy)]
pub struct Token<'a> {
    pub text: &'a str,
    /// What stands between this and the token before: blanks and comments.
    gap: &'a str,
}

/// The tokens of `source`, without its comments.
pub fn tokens<'a>(syntax: &'a Syntax, source: &'a str) -> impl Iterator<Item = Token<'a>> + Clone {
    let mut rest = source;
    std::iter::from_fn(move || {
        let code = skip_gap(syntax, rest);
        let first = code.chars().next()?;
        let length = if is_word(first) {
            code.find(|character| !is_word(character)).unwrap_or(code.len())
        } else {
            syntax.quotes.contains(first).then(|| string_length(code)).flatten().unwrap_or(first.len_utf8())
        };
        let token = Token { text: &code[..length], gap: &rest[..rest.len() - code.len()] };
        rest = &code[length..];
        Some(token)
    })
}

pub fn is_word(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

fn skip_gap<'a>(syntax: &Syntax, mut text: &'a str) -> &'a str {
    loop {
        text = text.trim_start();
        text = if text.starts_with(syntax.line_comment) {
            text.split_once('\n').map_or("", |(_, rest)| rest)
        } else if syntax.line_comment == "//" && text.starts_with("/*") {
            text[2..].split_once("*/").map_or("", |(_, rest)| rest)
        } else if text.starts_with("\\\n") || text.starts_with("\\\r") {
            &text[1..]
        } else {
            return text;
        };
    }
}

/// The length of the string that `text` opens, if it closes on the same line.
fn string_length(text: &str) -> Option<usize> {
    let bytes = text.as_bytes();
    let mut at = 1;
    loop {
        match *bytes.get(at)? {
            b'\n' => return None,
            b'\\' => at += 2,
            byte if byte == bytes[0] => return Some(at + 1),
            _ => at += 1,
        }
    }
}

/// A signature's tokens, split where its attributes, annotations and decorators end.
pub struct Signature<'a> {
    tokens: Vec<Token<'a>>,
    /// Where each attribute ends in `tokens`.
    attribute_ends: Vec<usize>,
}

impl<'a> Signature<'a> {
    pub fn read(syntax: &'a Syntax, source: &'a str) -> Signature<'a> {
        let tokens: Vec<Token> = tokens(syntax, source).collect();
        let after = |&start: &usize| attribute_length(syntax, &tokens[start..]).map(|length| start + length);
        let attribute_ends = std::iter::successors(after(&0), after).collect();
        Signature { tokens, attribute_ends }
    }

    pub fn attributes(&self) -> impl Iterator<Item = &[Token<'a>]> {
        let starts = std::iter::once(&0).chain(&self.attribute_ends);
        starts.zip(&self.attribute_ends).map(|(&start, &end)| &self.tokens[start..end])
    }

    /// Rust's `#[cfg(..)]` attributes.
    pub fn conditions(&self) -> impl Iterator<Item = &[Token<'a>]> {
        self.attributes().filter(|attribute| attribute_name(attribute) == "cfg")
    }

    /// What follows the attributes, without the mark that leads on to a body or ends a statement.
    pub fn header(&self) -> &[Token<'a>] {
        let mut header = &self.tokens[self.attribute_ends.last().copied().unwrap_or(0)..];
        while let [rest @ .., last] = header
            && matches!(last.text, ":" | "=" | ";" | ",")
        {
            header = rest;
        }
        header
    }
}

/// How many tokens an attribute takes: `@a.b(..)`, `#[..]` or `[..]`.
fn attribute_length(syntax: &Syntax, tokens: &[Token]) -> Option<usize> {
    let text = |at: usize| tokens.get(at).map_or("", |token| token.text);
    let mut at = match (text(0), text(1)) {
        ("#", "[") => 1,
        (opener, _) if syntax.quirks.name_openers.contains(&opener) => return None,
        ("[", _) => 0,
        ("@", name) if name != "interface" => 2,
        _ => return None,
    };
    if text(0) == "@" {
        while matches!(text(at), "." | ":") {
            at += 2;
        }
        if text(at) != "(" || !tokens[at].gap.is_empty() {
            return (at < tokens.len()).then_some(at);
        }
    }
    let mut depth = 0;
    let length = tokens[at..].iter().position(|token| {
        depth += i32::from(matches!(token.text, "(" | "[")) - i32::from(matches!(token.text, ")" | "]"));
        depth == 0
    })?;
    Some(at + length + 1)
}

/// The name of an attribute without its path: `test` for `#[tokio::test(..)]`.
pub fn attribute_name<'a>(attribute: &[Token<'a>]) -> &'a str {
    let path = attribute.iter().map(|token| token.text).take_while(|&text| !matches!(text, "(" | "=" | ","));
    path.filter(|text| text.starts_with(is_word)).last().unwrap_or_default()
}

impl Syntax {
    /// Those of the attributes and decorators with which a signature begins.
    pub fn attribute_names<'a>(&'a self, signature: &'a str) -> Vec<&'a str> {
        let has_any = signature.starts_with(['@', '#', '[']);
        Signature::read(self, if has_any { signature } else { "" }).attributes().map(attribute_name).collect()
    }
}

pub(super) fn is_closer(text: &str) -> bool {
    matches!(text, ")" | "]" | "}" | ">")
}

/// Whether the token at `at` is a separator that separates nothing, as formatters add and remove them.
pub(super) fn is_dangling(tokens: &[Token], at: usize) -> bool {
    matches!(tokens[at].text, "," | ";") && tokens.get(at + 1).is_none_or(|next| is_closer(next.text))
}

/// Writes tokens on one line, spaced as in the source.
pub fn one_line(tokens: &[Token]) -> String {
    let mut line = String::new();
    for (at, token) in tokens.iter().enumerate() {
        if is_dangling(tokens, at) && tokens.get(at + 1).is_none_or(|next| next.gap.contains('\n')) {
            continue;
        }
        let is_tight = token.gap.contains('\n')
            && (line.ends_with(['(', '[', '<']) || matches!(token.text, ")" | "]" | ">" | "." | ","));
        if !token.gap.is_empty() && !line.is_empty() && !is_tight {
            line.push(' ');
        }
        line.push_str(token.text);
    }
    line
}

/// The `<..>` that `words` begin with, if they do.
pub fn angled<'a>(words: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    let (mut list, mut depth) = (Vec::new(), 0);
    for word in words {
        if depth == 0 && !(list.is_empty() && word == "<") {
            break;
        }
        depth += i32::from(word == "<") - i32::from(word == ">");
        list.push(word);
    }
    list
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lang::Language;

    #[track_caller]
    fn check(language: &str, source: &str, attributes: &[&str], header: &str) {
        let signature = Signature::read(&Language::named(language).unwrap().syntax, source);
        assert_eq!(signature.attributes().map(one_line).collect::<Vec<_>>(), attributes);
        assert_eq!(one_line(signature.header()), header);
    }

    #[test]
    fn a_signature_fits_one_line_without_its_comments() {
        check(
            "python",
            "@a.b(1)\n@c\ndef f(\n  x='#',  # it's\n  y=(1,),\n):",
            &["@a.b(1)", "@c"],
            "def f(x='#', y=(1,))",
        );
        check("rust", "#[a[0]]\nfn f<'a>(\n  x: &'a /* b */ u8, // it's\r\n)", &["#[a[0]]"], "fn f<'a>(x: &'a u8)");
        check("java", "@interface Slow", &[], "@interface Slow");
        check("typescript", "[Symbol.iterator]()", &[], "[Symbol.iterator]()");
        check("python", "@a.", &[], "@a.");
    }
}
