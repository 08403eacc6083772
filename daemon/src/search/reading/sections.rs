//! Splits a bug report into title, prose and code, and leaves out what its template and its list of versions add.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::Regex;

use super::{offset_in, paths};
use crate::index::terms;

/// A line with more words is a paragraph, whose first sentence is the title.
const MAX_TITLE_WORDS: usize = 32;
const MIN_SENTENCE_WORDS: usize = 4;
/// A longer line that has a path and a line number in it is a sentence about that place, and not a frame.
const MAX_FRAME_WORDS: usize = 8;

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("a valid pattern")
}

static COMMENT: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?s)<!--.*?-->"));
/// `## Expected behaviour`, `**To reproduce**` and `numpy: 1.13.1`.
static BOILERPLATE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"^(##+ [^`]*|\*\*[^*`]+\*\*:?|[-*]? *[A-Za-z0-9_ .-]{1,30}[:= ] *(v?[0-9]+\.[0-9][A-Za-z0-9.+-]*|None))$")
});
/// `# ` and `[Bug]: `.
static TITLE_TAG: LazyLock<Regex> = LazyLock::new(|| pattern(r"^(#+ )?((?i-u:\[(bug|enh|feature)[a-z ]*\]):? *)?"));
/// All of a link but the name at its end.
static LINK_FOLDERS: LazyLock<Regex> = LazyLock::new(|| pattern(r"https?://\S*/"));
/// `KeyError`, `panic` and `error[E0382]`.
static ERROR_KIND: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?i-u:error|exception|warning|panic|fatal)(\[[A-Za-z0-9]+\])?$"));

#[derive(Debug, Default, PartialEq)]
pub(in crate::search) struct Sections {
    pub title: String,
    pub prose: String,
    /// With output and stack traces.
    pub code: String,
    /// What the first error says, without the name of its kind.
    pub error_message: String,
}

/// Whether a query is more than a title.
pub(in crate::search) fn is_report(text: &str) -> bool {
    text.trim().contains('\n') || text.split_whitespace().count() > MAX_TITLE_WORDS
}

impl Sections {
    pub fn of_title(title: &str) -> Sections {
        Sections { title: title.into(), ..Sections::default() }
    }

    pub fn of_report(text: &str) -> Sections {
        let (text, mut sections, mut is_fenced) = (COMMENT.replace_all(text, ""), Sections::default(), false);
        for line in text.lines().map(str::trim) {
            if line.starts_with("```") && line.matches("```").count() == 1 {
                is_fenced = !is_fenced;
                continue;
            }
            let message = error_message(line);
            if sections.error_message.is_empty() {
                sections.error_message = message.unwrap_or_default().into();
            }
            let is_frame = line.split_whitespace().count() <= MAX_FRAME_WORDS
                && (paths::has_line_number(line) || line.contains(paths::INNERMOST_LAST));
            let line = if is_frame { Cow::Owned(paths::without(line)) } else { LINK_FOLDERS.replace_all(line, "") };
            let mut line = &*line;
            let is_code = message.is_none() && (is_fenced || is_frame);
            if sections.title.is_empty() && !is_code && !is_boilerplate(line) {
                let title;
                (title, line) = split_title(line);
                sections.title = TITLE_TAG.replace(title, "").into();
            }
            if !line.is_empty() && !BOILERPLATE.is_match(line) {
                let is_prose = message.is_some() || !is_code && is_sentence(line);
                (if is_prose { &mut sections.prose } else { &mut sections.code }).extend([line, "\n"]);
            }
        }
        sections
    }
}

/// A title may be set as a heading too, and is then longer than those of a template.
fn is_boilerplate(first_line: &str) -> bool {
    terms::words(first_line).count() < MIN_SENTENCE_WORDS && BOILERPLATE.is_match(first_line)
}

pub(super) fn is_error_kind(word: &str) -> bool {
    ERROR_KIND.is_match(word)
}

fn error_message(line: &str) -> Option<&str> {
    let mut errors = line.match_indices(": ").filter_map(|(colon, _)| {
        let kind = line[..colon].rsplit(' ').next()?;
        is_error_kind(kind).then(|| &line[colon + 2..])
    });
    errors.next().filter(|message| terms::words(message).count() >= MIN_SENTENCE_WORDS)
}

fn split_title(line: &str) -> (&str, &str) {
    if line.split_whitespace().count() <= MAX_TITLE_WORDS {
        return (line, "");
    }
    let words = line.split_whitespace().take(MAX_TITLE_WORDS).enumerate();
    let mut ends = words.filter(|&(at, word)| word.ends_with(['.', '?', '!', '。']) || at + 1 == MAX_TITLE_WORDS);
    line.split_at(ends.next().map_or(0, |(_, word)| offset_in(line, word) + word.len()))
}

fn is_sentence(line: &str) -> bool {
    let is_plain = |word: &&str| {
        let word = word.trim_end_matches([',', '.', ':', ';', '?', '!']);
        word.starts_with(char::is_alphabetic)
            && word.chars().skip(1).all(|it| it.is_ascii_lowercase() || it == '\'' || !it.is_ascii())
    };
    let (all, plain) = (line.split_whitespace().count(), line.split_whitespace().filter(is_plain).count());
    (all >= MIN_SENTENCE_WORDS || !line.is_ascii()) && 2 * plain >= all
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(report: &str, [title, prose, code, error_message]: [&str; 4]) {
        let found = Sections::of_report(report);
        let found = [found.title, found.prose, found.code, found.error_message];
        let found = found.map(|it| Vec::from_iter(it.split_whitespace()).join(" "));
        assert_eq!(found, [title, prose, code, error_message]);
    }

    #[test]
    fn a_template_and_versions_are_left_out() {
        let report = "[Bug]: Total is wrong\r\n<!-- Please search\r\nfirst -->\r\n### What happened\r\n\
            The tax is added twice, see https://example.com/shop/tax.py\r\n```js\r\nlet the sum be wrong\r\n```\r\n\
            **Versions**\r\n- node: v20.1.0\r\ncart.total()";
        let prose = "The tax is added twice, see tax.py";
        check(report, ["Total is wrong", prose, "let the sum be wrong cart.total()", ""]);
    }

    #[test]
    fn a_bare_trace_has_its_error_for_a_title() {
        let trace = "Traceback (most recent call last):\n  File \"/srv/shop/cart.py\", line 3, in total\n\
            shop.TaxError: no rate for this land";
        let code = "Traceback (most recent call last): File \" , in total";
        check(trace, ["shop.TaxError: no rate for this land", "", code, "no rate for this land"]);
    }

    #[test]
    fn a_paragraph_has_its_first_sentence_for_a_title() {
        let rest = ["and so on"; 12].join(" ");
        assert!(is_report(&rest) && !is_report("how is a lease renewed\n"));
        check(&format!("The total is wrong. {rest}"), ["The total is wrong.", &rest, "", ""]);
        check("## Summary\n## The total is wrong", ["The total is wrong", "", "", ""]);
    }
}
