//! The syntax errors that ctxd's own parsers find in a text. Pure.

use crate::model::{Lines, Parse, Span, Text};
use crate::syntax;
use crate::workspace::File;

/// In order. None if the parser gave up. `parse` tells how reading went, for a language that has no grammar.
pub fn parser_errors(file: &File, text: &Text, parse: impl FnOnce() -> Parse) -> Option<Vec<Span>> {
    let all = file.language.and_then(|language| syntax::error_spans(&language.syntax, text));
    all.or_else(|| match parse() {
        Parse::Partial { first_error_line } => Some(vec![span_of_line(text, first_error_line)]),
        Parse::GaveUp => None,
        Parse::Complete | Parse::PlainText => Some(Vec::new()),
    })
}

/// The line at which a program would reject data. ctxd's own readers put up with trailing commas and repeated keys.
pub fn strict_error(extension: Option<&str>, text: &Text) -> Option<u32> {
    match extension? {
        "json" => Some(serde_json::from_str::<serde::de::IgnoredAny>(text.as_str()).err()?.line() as u32),
        "toml" => Some(text.line_of(text.as_str().parse::<toml::Table>().err()?.span()?.start as u32)),
        _ => None,
    }
}

/// The errors that `file` would have with `text`, at most one a line. None if it has no parser, or that gave up.
pub(super) fn errors_in(file: &File, text: &Text, earlier: Option<&Text>) -> Option<Vec<Span>> {
    let language = file.language?;
    let extension = file.path.extension().filter(|_| file.has_keys());
    // Some programs allow comments in their data. A file that has them is taken for one of those, unless they are new.
    let is_lenient = || {
        let has_comments = text.as_str().lines().any(|line| ["//", "/*"].iter().any(|it| starts_comment(line, it)));
        has_comments && earlier.is_none_or(|earlier| strict_error(extension, earlier).is_some())
    };
    if let Some(line) = strict_error(extension, text).filter(|_| extension != Some("json") || !is_lenient()) {
        return Some(vec![span_of_line(text, line.min(text.line_count()))]);
    }
    let parse = || match syntax::keys(&language.syntax, text).filter(|_| file.has_keys()) {
        Some(facts) => facts.parse,
        None => ctxd_code::frameworks::file_facts(file.language, &file.path, text).parse,
    };
    let mut errors = parser_errors(file, text, parse)?;
    errors.dedup_by_key(|error| text.line_of(error.start));
    Some(errors)
}

fn starts_comment(line: &str, mark: &str) -> bool {
    line.match_indices(mark).any(|(at, _)| line[..at].matches('"').count().is_multiple_of(2))
}

fn span_of_line(text: &Text, line: u32) -> Span {
    text.span_of(Lines { first: line, last: line })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn data_is_held_to_what_its_programs_accept() {
        assert_eq!(strict_error(Some("json"), &Text::new("{\n\"a\": 1,\n}")), Some(3));
        assert_eq!(strict_error(Some("toml"), &Text::new("a = 1\na = 2\n")), Some(2));
    }
}
