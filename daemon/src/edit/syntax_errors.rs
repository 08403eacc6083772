//! Tells whether an edit makes a syntax error that the file did not have. Pure.

use super::rewrite::RewrittenFile;
use crate::diagnostics::{parser_errors, strict_error};
use crate::model::{FileFacts, Span, Text};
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
    parser_errors(file, text, || facts.parse).unwrap_or_else(|| vec![(0..text.as_str().len()).into()])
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
    use crate::syntax;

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
}
