//! Checks a model's answer against the sources that it cites. Pure. It finds invented numbers and names, and cannot
//! tell whether a claim is true.

use std::collections::BTreeSet;
use std::fmt;
use std::sync::LazyLock;

use regex::Regex;
use rustc_hash::FxHashSet;

use crate::index::terms::words;

/// A model that repeats itself can cite without end.
const MAX_FLAGS: usize = 12;

/// The pieces of an answer that matter, in the order that they win: code blocks, code spans, citations, ends of
/// sentences, and words.
static PIECE: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(?x)
        (?s: ```.*?(?:```|\z) )
        | `(?<code>[^`\n]+)`
        | [\[【]\^?(?i:sources?\ )?(?<numbers>[0-9]{1,9}(?:\ *[,;–-]\ *[0-9]{1,9})*)[\]】]
        | (?<end>[.!?](?:\s|\z)|\n)
        | (?<word>[A-Za-z_][A-Za-z0-9_]*(?:\(\))?)";
    Regex::new(pattern).expect("the tests compile the pattern")
});

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum CitationFlag {
    UnknownSource(usize),
    /// None of the `cited` sources has it; or none at all, if its sentence cites none.
    MissingIdentifier {
        identifier: String,
        cited: BTreeSet<usize>,
    },
    Uncited,
}

impl CitationFlag {
    pub fn kind(&self) -> &'static str {
        match self {
            CitationFlag::UnknownSource(_) => "unknown_source",
            CitationFlag::MissingIdentifier { .. } => "missing_identifier",
            CitationFlag::Uncited => "uncited",
        }
    }
}

impl fmt::Display for CitationFlag {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            CitationFlag::UnknownSource(number) => write!(f, "[{number}] is cited, but no such source was supplied"),
            CitationFlag::MissingIdentifier { identifier, cited } if cited.is_empty() => {
                write!(f, "`{identifier}` is in none of the sources")
            }
            CitationFlag::MissingIdentifier { identifier, cited } => {
                write!(f, "`{identifier}` is not in its cited source ")?;
                cited.iter().try_for_each(|number| write!(f, "[{number}]"))
            }
            CitationFlag::Uncited => f.write_str("the answer cites no source"),
        }
    }
}

/// A sentence, with the citations in it or right after it.
#[derive(Default)]
struct Claim<'a> {
    identifiers: Vec<&'a str>,
    cited: BTreeSet<usize>,
}

/// `sources` holds all that the model was shown of each source, the first being `[1]`.
pub fn check(answer: &str, sources: &[String]) -> Vec<CitationFlag> {
    let vocabularies: Vec<FxHashSet<&str>> = sources.iter().map(|source| words(source).collect()).collect();
    let claims = claims(answer, sources);
    let mut flags = Vec::new();
    let mut raise = |flag| {
        if flags.len() < MAX_FLAGS && !flags.contains(&flag) {
            flags.push(flag);
        }
    };
    if claims.iter().all(|claim| claim.cited.is_empty()) {
        raise(CitationFlag::Uncited);
    }
    for claim in claims {
        let (cited, unknown): (BTreeSet<_>, _) =
            claim.cited.iter().partition(|number| (1..=sources.len()).contains(number));
        unknown.into_iter().map(CitationFlag::UnknownSource).for_each(&mut raise);
        for identifier in claim.identifiers {
            let mut consulted =
                (1..).zip(&vocabularies).filter(|(number, _)| cited.is_empty() || cited.contains(number));
            if !consulted.any(|(_, vocabulary)| vocabulary.contains(identifier)) {
                raise(CitationFlag::MissingIdentifier { identifier: identifier.to_owned(), cited: cited.clone() });
            }
        }
    }
    flags
}

fn claims<'a>(answer: &'a str, sources: &[String]) -> Vec<Claim<'a>> {
    let mut claims = Vec::new();
    let mut claim = Claim::default();
    let (mut has_ended, mut last_word_start) = (false, 0);
    for piece in PIECE.captures_iter(answer) {
        let whole = piece.get_match();
        if let Some(numbers) = piece.name("numbers") {
            // `rows[0]` is a subscript if a source has it so.
            let with_word = &answer[last_word_start..whole.end()];
            if with_word == whole.as_str() || !sources.iter().any(|source| source.contains(with_word)) {
                claim.cited.extend(numbers_in(numbers.as_str(), sources.len()));
            }
            continue;
        }
        if has_ended {
            claims.push(std::mem::take(&mut claim));
        }
        has_ended =
            piece.name("end").is_some() && !["e.g", "i.e"].iter().any(|it| answer[..whole.start()].ends_with(it));
        // A citation at the start of a line belongs to that line.
        if whole.as_str().ends_with('\n') {
            claims.push(std::mem::take(&mut claim));
        } else if let Some(code) = piece.name("code") {
            claim
                .identifiers
                .extend(words(code.as_str()).filter(|word| !word.starts_with(|c: char| c.is_ascii_digit())));
        } else if let Some(word) = piece.name("word") {
            last_word_start = word.start();
            let name = word.as_str().trim_end_matches("()");
            claim.identifiers.extend((name.len() < word.len() || is_spelled_as_code(name)).then_some(name));
        }
    }
    claims.push(claim);
    claims
}

/// Reads `1, 3-5`. Past the last source only a range's ends count, so that a wild one costs nothing.
fn numbers_in(list: &str, source_count: usize) -> impl Iterator<Item = usize> {
    list.split([',', ';']).flat_map(move |range| {
        let ends: Vec<usize> = range.split(['-', '–']).filter_map(|number| number.trim().parse().ok()).collect();
        let between = ends[0]..ends[ends.len() - 1].min(source_count + 1);
        between.chain(ends)
    })
}

/// `snake_case` or `camelCase`, which no English word is.
pub fn is_spelled_as_code(word: &str) -> bool {
    let has_hump = word.as_bytes().windows(2).any(|pair| pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase());
    has_hump || word.trim_matches('_').contains('_')
}

#[cfg(test)]
mod tests {
    #[track_caller]
    fn check(answer: &str, expected: &[&str]) {
        let sources =
            ["cart.py Cart.total\ndef total(self): return add_tax(rows[0])", "tax.py\ndef add_tax(net_price)"];
        let flags = super::check(answer, &sources.map(String::from));
        assert_eq!(flags.iter().map(ToString::to_string).collect::<Vec<_>>(), expected);
    }

    #[test]
    fn a_faithful_answer_passes() {
        check("`Cart.total` calls add_tax [1]. That takes `net_price`. [2]", &[]);
        check("Both `total()` and `net_price` matter [1, 2], e.g. in `tax.py` [1][2] or [1-2].", &[]);
        check("It reads rows[0] and `rows[7]`[1].\n```\nmade_up[9]\n```", &[]);
        check("[1] has `total`.\n[2] has `net_price`.", &[]);
    }

    #[test]
    fn a_number_that_was_not_supplied_is_flagged() {
        let unknown = |number| format!("[{number}] is cited, but no such source was supplied");
        check("It adds tax [3]. Twice[3] [0].", &[&unknown(3), &unknown(0)]);
        check("It adds tax [1-999999999].", &[&unknown(999_999_999)]);
    }

    #[test]
    fn an_identifier_must_be_in_the_source_that_its_sentence_cites() {
        check("It takes `net_price` [1]. See tax [2].", &["`net_price` is not in its cited source [1]"]);
        check(
            "It calls applyDiscount and round(). [1][2]",
            &["`applyDiscount` is not in its cited source [1][2]", "`round` is not in its cited source [1][2]"],
        );
        check("It calls `add` [2].", &["`add` is not in its cited source [2]"]);
    }

    #[test]
    fn an_answer_without_citations_is_still_checked() {
        check("`total` uses `coupon`.", &["the answer cites no source", "`coupon` is in none of the sources"]);
    }
}
