//! Tells a bare stack trace, or a bare place such as `cart.py:7`, from a report that has one in it.

use super::paths::{self, INNERMOST_LAST};
use super::sections::is_error_kind;

/// As many as in "why does this fail".
const MAX_OWN_WORDS: usize = 4;
/// A line that goes on for longer after an error's kind or a place is a paragraph.
const MAX_MESSAGE_WORDS: usize = 24;
const PANIC: &str = "panicked at";
/// What runtimes print between their frames.
const REMARKS: [&str; 4] = [INNERMOST_LAST, "above exception", "BACKTRACE", PANIC];

/// Whether a text has a place, and hardly a word that a person wrote.
pub(in crate::search) fn is_bare(text: &str) -> bool {
    let lines_above = std::iter::once("").chain(text.lines());
    paths::has_line_number(text)
        && text.lines().zip(lines_above).map(|(line, above)| own_words(line, above)).sum::<usize>() <= MAX_OWN_WORDS
}

fn own_words(line: &str, above: &str) -> usize {
    // A frame, or the source that is quoted below one.
    let is_frame = line.starts_with(char::is_whitespace) && [line, above].into_iter().any(paths::has_line_number);
    if is_frame || above.contains(PANIC) || REMARKS.iter().any(|remark| line.contains(remark)) {
        return 0;
    }
    let mut words = Vec::from_iter(line.split_whitespace());
    let opens_message = |word: &&str| word.strip_suffix(':').is_some_and(is_error_kind);
    let opens_with_place = words.first().is_some_and(|first| first.matches(':').count() > 1);
    let start = if opens_with_place { Some(0) } else { words.iter().position(opens_message) };
    if let Some(start) = start {
        words.drain(start..words.len().min(start + MAX_MESSAGE_WORDS));
    }
    let is_plain = |word: &&str| {
        !matches!(*word, "at" | "in" | "from")
            && word.trim_end_matches([',', '.', '?', '!']).chars().all(char::is_alphabetic)
    };
    words.into_iter().filter(is_plain).count()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_trace_is_bare_until_someone_writes_about_it() {
        for trace in [
            "shop/cart.py:7",
            "why does this fail?\nTypeError: Cannot read properties of null\n    at /srv/cart.js:7:14",
            "Traceback (most recent call last):\n  File \"a.py\", line 7, in total\n    for a in b if c else d\nKeyError: 1",
            "Exception in thread \"main\" java.io.IOException: it is not there at all\n\tat a.B.c(B.java:7)",
            "app/cart.rb:7:in 'total': undefined method 'tax' for an instance of Cart (NoMethodError)",
            "thread 'main' panicked at src/a.rs:7:5:\nindex out of bounds: the len is 0 but the index is 0",
            "panic: runtime error: index out of range\n\ngoroutine 1 [running]:\nmain.run()\n\t/a/b.go:7 +0x1d",
        ] {
            assert!(is_bare(trace), "{trace}");
            assert!(!is_bare(&format!("The tax is added twice for some lands\n{trace}")), "{trace}");
        }
        assert!(!is_bare("TypeError: no rate") && !is_bare("cart.py"));
    }
}
