//! Splits Kotlin into words and marks, without its comments and the text of its strings.

#[derive(Clone, Copy)]
pub(in crate::lang::kotlin) struct Token<'t> {
    /// A word, one mark, or the quote that opens a string.
    pub text: &'t str,
    pub start: usize,
    pub starts_line: bool,
}

impl Token<'_> {
    pub fn end(self) -> usize {
        self.start + self.text.len()
    }

    pub fn is_word(self) -> bool {
        self.text.starts_with(|letter| is_letter(letter) || letter == '`')
    }
}

pub(in crate::lang::kotlin) fn is_letter(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

pub(in crate::lang::kotlin) fn tokens(source: &str) -> Vec<Token<'_>> {
    let (mut tokens, mut at, mut starts_line) = (Vec::new(), 0, true);
    // For each open brace that began a template, the quotes that close its string.
    let mut braces: Vec<Option<&str>> = Vec::new();
    while let Some(letter) = source[at..].chars().next() {
        let rest = &source[at..];
        let line_length = || rest.find('\n').unwrap_or(rest.len());
        let (mut length, mut is_token, mut quotes) = (letter.len_utf8(), true, None);
        match letter {
            _ if letter.is_whitespace() => (is_token, starts_line) = (false, starts_line || letter == '\n'),
            '/' if rest.starts_with("//") => (length, is_token) = (line_length(), false),
            '/' if rest.starts_with("/*") => (length, is_token) = (comment_length(rest.as_bytes()), false),
            '"' if rest.starts_with(RAW) => (length, quotes) = (RAW.len(), Some(RAW)),
            '"' => quotes = Some("\""),
            '\'' => length = rest.char_indices().skip(2).take(7).find(is_end_of(rest)).map_or(1, |(end, _)| end + 1),
            '`' => length = rest[1..].find(['`', '\n']).map_or(1, |end| end + 2),
            '{' => braces.push(None),
            '}' => {
                quotes = braces.pop().flatten();
                is_token = quotes.is_none();
            }
            _ if is_letter(letter) => length = rest.find(|letter| !is_letter(letter)).unwrap_or(rest.len()),
            _ => {}
        }
        if is_token {
            tokens.push(Token { text: &rest[..length], start: at, starts_line });
            starts_line = false;
        }
        at += length;
        if let Some(quotes) = quotes {
            let (length, opens_template) = text_length(&source.as_bytes()[at..], quotes);
            braces.extend(opens_template.then_some(Some(quotes)));
            at += length;
        }
    }
    tokens
}

const RAW: &str = "\"\"\"";

/// Finds the quote that closes a character, which in `'\''` is not the first.
fn is_end_of(literal: &str) -> impl Fn(&(usize, char)) -> bool {
    move |&(at, letter)| letter == '\'' && (at > 2 || !literal.starts_with("'\\"))
}

/// Comments nest.
fn comment_length(text: &[u8]) -> usize {
    let (mut depth, mut at) = (0, 0);
    while at < text.len() {
        match &text[at..] {
            [b'/', b'*', ..] => (depth, at) = (depth + 1, at + 2),
            [b'*', b'/', ..] if depth == 1 => return at + 2,
            [b'*', b'/', ..] => (depth, at) = (depth - 1, at + 2),
            _ => at += 1,
        }
    }
    text.len()
}

/// How far a string goes on, and whether a template ends that.
fn text_length(text: &[u8], quotes: &str) -> (usize, bool) {
    let mut at = 0;
    while at < text.len() {
        match &text[at..] {
            [b'$', b'{', ..] => return (at + 2, true),
            [b'"', b'"', b'"', b'"', ..] if quotes == RAW => at += 1,
            rest if rest.starts_with(quotes.as_bytes()) => return (at + quotes.len(), false),
            [b'\n', ..] if quotes != RAW => return (at, false),
            [b'\\', ..] if quotes != RAW => at += 2,
            _ => at += 1,
        }
    }
    (text.len(), false)
}
