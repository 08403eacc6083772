//! Splits C and C++ into tokens, well enough to see the neighbours of a macro.

use std::ops::Range;

/// Words and punctuation, without comments.
#[derive(Default)]
pub struct Tokens {
    pub outside_bodies: Vec<Range<usize>>,
    /// What function bodies and initialisers hold.
    pub in_bodies: Vec<Range<usize>>,
    /// Where the braces and parentheses of both lists are.
    pub brackets: Vec<usize>,
    /// The preprocessor lines.
    pub directives: Vec<Range<usize>>,
}

impl Tokens {
    /// The lines from each `#if` to its `#endif`, inner conditionals first.
    pub fn conditionals(&self, source: &str) -> Vec<Vec<Range<usize>>> {
        let (mut open, mut closed) = (Vec::<Vec<Range<usize>>>::new(), Vec::new());
        for line in &self.directives {
            let keyword = source[line.start + 1..line.end].trim_start();
            if keyword.starts_with("if") {
                open.push(vec![line.clone()]);
            } else if keyword.starts_with("el") {
                open.last_mut().into_iter().for_each(|lines| lines.push(line.clone()));
            } else if let Some(mut lines) = open.pop_if(|_| keyword.starts_with("endif")) {
                lines.push(line.clone());
                closed.push(lines);
            }
        }
        closed
    }
}

pub fn tokens(source: &str) -> Tokens {
    let bytes = source.as_bytes();
    let mut tokens = Tokens::default();
    let mut body_depth = 0;
    let mut at = 0;
    while let Some(&byte) = bytes.get(at) {
        let rest = &bytes[at..];
        let (length, is_token) = match (byte, rest.get(1)) {
            (b'/', Some(b'/')) | (b'#', _) => (logical_line_length(rest), false),
            (b'/', Some(b'*')) => (memchr::memmem::find(&rest[2..], b"*/").map_or(rest.len(), |end| end + 4), false),
            (b'"' | b'\'', _) => (literal_length(rest), true),
            (b':', Some(b':')) => (2, true),
            _ if is_word_byte(byte) => (rest.iter().position(|&byte| !is_word_byte(byte)).unwrap_or(rest.len()), true),
            _ => (1, !byte.is_ascii_whitespace()),
        };
        match byte {
            b'#' => tokens.directives.push(at..at + length),
            b'{' | b'}' | b'(' | b')' => tokens.brackets.push(at),
            _ => {}
        }
        if byte == b'}' && body_depth > 0 {
            // Branches of `#if` can open a brace twice, so a brace in the first column always ends the body.
            body_depth = if bytes[at - 1] == b'\n' { 0 } else { body_depth - 1 };
        }
        let opens_body = byte == b'{' && body_depth == 0 && is_head_of_body(source, &tokens.outside_bodies);
        if is_token {
            if body_depth == 0 { &mut tokens.outside_bodies } else { &mut tokens.in_bodies }.push(at..at + length);
        }
        if opens_body || byte == b'{' && body_depth > 0 {
            body_depth += 1;
        }
        at += length;
    }
    tokens
}

/// Whether a brace after `tokens` opens a function's body or an initialiser, and not a type or a namespace.
fn is_head_of_body(source: &str, tokens: &[Range<usize>]) -> bool {
    let words = tokens.iter().rev().map(|token| &source[token.clone()]);
    let head = Vec::from_iter(words.clone().take_while(|word| !matches!(*word, ";" | "{" | "}")));
    // In a list of parameters, such a keyword belongs to a parameter.
    let opens_type = |at: usize| {
        matches!(head[at], "class" | "struct" | "union" | "enum" | "namespace" | "extern")
            && !matches!(head.get(at + 1), Some(&("<" | "," | "(")))
    };
    match head[..] {
        // `namespace std VISIBILITY(default)`
        [_, _, "(", _, _, "namespace", ..] => false,
        [")" | "=" | "const" | "override" | "noexcept", ..] => true,
        // `Cart() : size{0} {`
        [] => words.take(1).eq(["}"]),
        _ => head.contains(&")") && !(0..head.len()).any(opens_type),
    }
}

fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || !byte.is_ascii()
}

/// Up to a line break that no backslash continues, or to a block comment, which may hold line breaks.
fn logical_line_length(bytes: &[u8]) -> usize {
    let ends = |&at: &usize| match bytes[at] {
        b'\n' => !bytes[..at].ends_with(b"\\") && !bytes[..at].ends_with(b"\\\r"),
        _ => bytes[0] == b'#' && bytes[at - 1] == b'/' && !is_closed_on_its_line(&bytes[at..]),
    };
    memchr::memchr2_iter(b'\n', b'*', bytes).find(ends).map_or(bytes.len(), |at| at - usize::from(bytes[at] == b'*'))
}

fn is_closed_on_its_line(comment: &[u8]) -> bool {
    let line = &comment[..memchr::memchr(b'\n', comment).unwrap_or(comment.len())];
    line.ends_with(b"\\") || line.windows(2).any(|pair| pair == b"*/")
}

/// One byte for a quote that its line does not close.
fn literal_length(bytes: &[u8]) -> usize {
    let mut at = 1;
    loop {
        match bytes.get(at) {
            None | Some(b'\n') => return 1,
            Some(b'\\') => at += 2,
            Some(&byte) if byte == bytes[0] => return at + 1,
            Some(_) => at += 1,
        }
    }
}
