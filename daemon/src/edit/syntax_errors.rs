//! Tells whether an edit makes a syntax error that the file did not have. Pure.

use super::rewrite::RewrittenFile;
use crate::model::{FileFacts, Lines, Parse, Span, Text};
use crate::syntax;
use crate::workspace::File;

#[derive(Debug, PartialEq, Eq)]
pub(super) enum SyntaxVerdict {
    Sound,
    /// An error that was there before may hide a new one.
    Unsure,
    /// With the line of the new text.
    NewError(u32),
}

pub(super) fn check(it: &RewrittenFile) -> SyntaxVerdict {
    let extension = it.file.path.extension().filter(|_| it.file.has_keys());
    if let (None, Some(line)) = (strict_error(extension, &it.old_text), strict_error(extension, &it.text)) {
        return SyntaxVerdict::NewError(line);
    }
    let (before, after) = (errors(&it.file, &it.old_text, &it.old_facts), errors(&it.file, &it.text, &it.facts));
    compare(&before, &after, &it.places, &it.text)
}

fn errors(file: &File, text: &Text, facts: &FileFacts) -> Vec<Span> {
    let all = file.language.and_then(|language| syntax::error_spans(&language.syntax, text));
    all.unwrap_or_else(|| match facts.parse {
        Parse::Partial { first_error_line: line } => vec![text.span_of(Lines { first: line, last: line })],
        Parse::GaveUp => vec![(0..text.as_str().len()).into()],
        Parse::Complete | Parse::PlainText => Vec::new(),
    })
}

/// The line at which a program would reject data. ctxd's own readers put up with trailing commas and repeated keys.
fn strict_error(extension: Option<&str>, text: &Text) -> Option<u32> {
    match extension? {
        "json" => Some(serde_json::from_str::<serde::de::IgnoredAny>(text.as_str()).err()?.line() as u32),
        "toml" => Some(text.line_of(text.as_str().parse::<toml::Table>().err()?.span()?.start as u32)),
        _ => None,
    }
}

fn compare(before: &[Span], after: &[Span], places: &[(Span, Span)], text: &Text) -> SyntaxVerdict {
    // Errors are in order and apart.
    let touching = |errors: &[Span], place: Span| {
        errors.get(errors.partition_point(|it| it.end < place.start)).copied().filter(|it| it.start <= place.end)
    };
    let in_new_text = places.iter().filter(|(old, _)| touching(before, *old).is_none());
    let in_new_text = in_new_text.filter_map(|(_, new)| Some(touching(after, *new)?.start.max(new.start))).next();
    let one_more = || {
        let first_place = places.first().map_or(0, |(_, new)| new.start);
        let likeliest = after.iter().find(|error| error.end >= first_place).or(after.last())?;
        (after.len() > before.len()).then_some(likeliest.start)
    };
    match in_new_text.or_else(one_more) {
        Some(offset) => SyntaxVerdict::NewError(text.line_of(offset)),
        None if places.iter().any(|(_, new)| touching(after, *new).is_some()) => SyntaxVerdict::Unsure,
        None => SyntaxVerdict::Sound,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lang::Language;

    /// Replaces `old`, which stands in `code` once.
    fn verdict(language: &str, code: &str, old: &str, new: &str) -> SyntaxVerdict {
        let (before, after) = (Text::new(code), Text::new(code.replace(old, new)));
        let errors = |text| syntax::error_spans(&Language::named(language).unwrap().syntax, text).unwrap();
        let start = code.find(old).unwrap();
        let place = ((start..start + old.len()).into(), (start..start + new.len()).into());
        compare(&errors(&before), &errors(&after), &[place], &after)
    }

    #[test]
    fn an_old_error_elsewhere_neither_stops_an_edit_nor_hides_a_new_one() {
        let code = "fn a() { let = ; }\n\nfn b() { 1 }\n";
        assert_eq!(verdict("rust", code, "fn b() { 1 }", "fn b() { 2 }"), SyntaxVerdict::Sound);
        assert_eq!(verdict("rust", code, "fn b() { 1 }", "fn b() { (2 }"), SyntaxVerdict::NewError(3));
        assert_eq!(verdict("rust", code, "let = ;", "let a = 1;"), SyntaxVerdict::Sound);
        assert_eq!(verdict("rust", code, "fn a() { let = ; }", "fn c() { let = ; }"), SyntaxVerdict::Unsure);
    }

    #[test]
    fn wrong_indentation_is_an_error_where_it_has_meaning() {
        let (code, method) = ("class A:\n    def f(self):\n        a()\n\nb()\n", "    def f(self):\n        a()\n");
        let wrong =
            ["", "    # Gone.\n", "    def f(self):\n    a()\n", "    def f(self):\n        a()\n          c()\n"];
        for new in wrong {
            assert!(matches!(verdict("python", code, method, new), SyntaxVerdict::NewError(_)), "{new}");
        }
        let right = "    def f(self): a(); c()\n  # Odd.\n    x = (1,\n  2); y = \\\n 3\n";
        assert_eq!(verdict("python", code, method, right), SyntaxVerdict::Sound);
    }

    #[test]
    fn data_is_held_to_what_its_programs_accept() {
        assert_eq!(strict_error(Some("json"), &Text::new("{\n\"a\": 1,\n}")), Some(3));
        assert_eq!(strict_error(Some("toml"), &Text::new("a = 1\na = 2\n")), Some(2));
    }
}
