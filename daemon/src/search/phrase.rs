//! Finds a query's words in a row, as an error message or a quotation stands in source. Pure.

use crate::index::terms;
use crate::model::Name;

/// A shorter run of a longer query is chance, not quotation.
const MIN_PARTIAL_RUN: usize = 4;

pub(super) struct PhraseRun {
    /// The share of the phrase's words in the run.
    pub share: f32,
    /// Where in the text it begins.
    pub offset: usize,
}

/// The longest run of consecutive words of `phrase` in `text`, whatever their case and whatever stands between words.
pub(super) fn longest_run(phrase: &[Name], text: &str) -> Option<PhraseRun> {
    // For each word of the phrase: the length and start of the run that ends with it at the current word of the text.
    let mut runs = vec![(0, 0); phrase.len()];
    let mut best = (0, 0);
    for word in terms::words(text) {
        let offset = word.as_ptr().addr() - text.as_ptr().addr();
        let is_word = |wanted: &Name| {
            wanted.eq_ignore_ascii_case(word)
                || (!word.is_ascii() && word.to_lowercase().contains(wanted.as_str()) && !wanted.is_ascii())
        };
        for at in (0..phrase.len()).rev() {
            let before = at.checked_sub(1).map(|before| runs[before]).filter(|&(length, _)| length > 0);
            runs[at] = if is_word(&phrase[at]) {
                before.map_or((1, offset), |(length, start)| (length + 1, start))
            } else {
                (0, 0)
            };
            best = if runs[at].0 > best.0 { runs[at] } else { best };
        }
    }
    let (length, offset) = best;
    (length >= MIN_PARTIAL_RUN.min(phrase.len()).max(1))
        .then(|| PhraseRun { share: length as f32 / phrase.len() as f32, offset })
}

#[cfg(test)]
mod tests {
    fn check(phrase: &str, text: &str, expected: Option<(f32, usize)>) {
        let phrase: Vec<_> = phrase.split(' ').map(Into::into).collect();
        assert_eq!(super::longest_run(&phrase, text).map(|run| (run.share, run.offset)), expected);
    }

    #[test]
    fn a_message_is_found_across_lines_and_around_its_values() {
        check("lease has expired", "fail(\"Lease has \"\n  \"expired\")", Some((1.0, 6)));
        check("cannot renew the lease 17", "x = 'cannot renew the lease %d'", Some((0.8, 5)));
        check("lease has expired", "the lease has not expired", None);
    }
}
