//! Writes a language server's inlay hints into source text, as comments.

use std::fmt::Write;

use crate::lsp::{Hint, HintKind, Unavailable};
use crate::model::{Span, Text, clip};
use crate::servers::Servers;
use crate::workspace::File;

/// An inferred type can run to kilobytes, and `hover` gives all of it.
const MAX_LABEL_BYTES: usize = 80;

/// Why code has no hints.
pub struct NoHints {
    pub note: String,
    /// An earlier answer has said so.
    pub is_repeated: bool,
}

/// A range of a file with its hints; empty if the file is no code.
pub fn annotate(servers: &Servers, file: &File, text: &Text, span: Span) -> Result<String, NoHints> {
    let is_code = file.language.is_some_and(|language| language.holds_code());
    match servers.hints(file, span) {
        Ok(hints) if hints.is_empty() => {
            Err(NoHints { note: "plain text, as the language server has no hints for it".into(), is_repeated: false })
        }
        Ok(hints) => Ok(with_hints(text, span, &hints)),
        Err(Unavailable::Off | Unavailable::Unserved) if !is_code => Ok(String::new()),
        Err(why) => Err(NoHints { note: format!("plain text, as {why}"), is_repeated: servers.is_old_news(&why) }),
    }
}

/// `hints` are in order and within `span`.
fn with_hints(text: &Text, span: Span, hints: &[Hint]) -> String {
    let mut annotated = String::new();
    let mut start = span.start;
    for hint in hints {
        annotated.push_str(text.slice(Span { start, end: hint.offset }));
        start = hint.offset;
        let label = clip(&hint.label, MAX_LABEL_BYTES).replace("*/", "* /");
        _ = match hint.kind {
            HintKind::Type => write!(annotated, "/*: {label}*/"),
            HintKind::Parameter => write!(annotated, "/*{label}: */"),
        };
    }
    annotated + text.slice(Span { start, end: span.end })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hints_go_between_the_bytes_and_cannot_end_their_comment() {
        let text = Text::new("skipped\r\né = f(1)\r\n");
        let hint = |offset, kind, label: &str| Hint { offset, kind, label: label.into() };
        let hints = [hint(11, HintKind::Type, "'*/'"), hint(16, HintKind::Parameter, "size")];
        assert_eq!(with_hints(&text, Span { start: 9, end: 20 }, &hints), "é/*: '* /'*/ = f(/*size: */1)\r\n");
    }
}
