//! Turns the text of files and of queries into search terms.
//!
//! An identifier gives each of its words and, if it has several, itself as a whole. Terms are lower-case and stemmed,
//! and the whole drops its underscores, so `bulk_create` and `BulkCreate` both give `bulk creat bulkcreat`.
//! Accents do not count, and scripts without spaces give pairs of characters.

mod scripts;

use std::cell::RefCell;

use rustc_hash::FxHashMap;
use tantivy::tokenizer::{RawTokenizer, Stemmer, TextAnalyzer};

use self::scripts::{Script, is_mark, runs, windows};
pub use self::scripts::{folded, spaced};
use crate::model::Name;

/// A longer run of letters is encoded data, not a name.
const MAX_WORD_BYTES: usize = 100;
const MAX_REMEMBERED_WORDS: usize = 28_000;

thread_local! {
    static ANALYZER: RefCell<Analyzer> = RefCell::default();
}

/// The identifiers and words of a text, as written.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    let pieces = text.split(|character: char| !character.is_alphanumeric() && character != '_' && !is_mark(character));
    pieces.filter(|word| !word.is_empty())
}

/// Appends the terms by which `text` can be found to `terms`, each followed by a space.
pub fn append(text: &str, terms: &mut String) {
    analyze(text, Side::Document, terms);
}

/// The terms by which `text` can be found, in order and with repeats.
pub fn held_by(text: &str) -> Vec<Name> {
    listed(text, Side::Document)
}

/// The terms that a query for `text` asks for, in order and with repeats. The text itself holds them all.
pub fn of(text: &str) -> Vec<Name> {
    listed(text, Side::Query)
}

/// The term of an identifier as a whole.
pub fn whole(identifier: &str) -> Name {
    ANALYZER.with_borrow_mut(|analyzer| analyzer.stem(&folded(identifier).replace('_', "")))
}

#[derive(Clone, Copy)]
enum Side {
    Document,
    Query,
}

fn listed(text: &str, side: Side) -> Vec<Name> {
    let mut terms = String::new();
    analyze(text, side, &mut terms);
    terms.split_terminator(' ').map(Name::from).collect()
}

fn analyze(text: &str, side: Side, terms: &mut String) {
    ANALYZER.with_borrow_mut(|analyzer| {
        for word in words(text) {
            if word.is_ascii() {
                analyzer.append(word, terms);
                continue;
            }
            for (script, run) in runs(&folded(word)) {
                match (script, side) {
                    (Script::Spaced, _) => analyzer.append(run, terms),
                    (_, Side::Document) => script.held_terms(run, |term| terms.extend([term, " "])),
                    (_, Side::Query) => script.sought_terms(run, |term| terms.extend([term, " "])),
                }
            }
        }
    });
}

/// The words of an identifier: `parseHTTPHeader_v2` has `parse`, `HTTP`, `Header` and `v2`. Scripts that are written
/// without spaces give overlapping pairs of characters.
pub fn parts(identifier: &str) -> Vec<&str> {
    let mut parts = Vec::new();
    for piece in identifier.split('_') {
        let characters: Vec<(usize, char)> = piece.char_indices().collect();
        let offset = |index: usize| characters.get(index).map_or(piece.len(), |&(offset, _)| offset);
        let mut start = 0;
        for end in 1..=characters.len() {
            if end < characters.len() && !starts_word(&characters, end) {
                continue;
            }
            if is_unspaced(characters[start].1) && end - start > 2 {
                parts.extend(windows(&piece[offset(start)..offset(end)], 2));
            } else {
                parts.push(&piece[offset(start)..offset(end)]);
            }
            start = end;
        }
    }
    parts
}

fn starts_word(characters: &[(usize, char)], index: usize) -> bool {
    let (before, here) = (characters[index - 1].1, characters[index].1);
    let lower_at =
        |index: usize| characters.get(index).map(|&(_, letter)| letter).filter(|letter| letter.is_lowercase());
    // The `s` of `URLs` is a plural, not the rest of a word `Ls`.
    let ends_acronym = lower_at(index + 1).is_some_and(|next| next != 's' || lower_at(index + 2).is_some());
    is_unspaced(before) != is_unspaced(here) || (here.is_uppercase() && (!before.is_uppercase() || ends_acronym))
}

fn is_unspaced(character: char) -> bool {
    !matches!(Script::of(character), Script::Spaced | Script::Hangul)
}

struct Analyzer {
    stemmer: TextAnalyzer,
    /// Source repeats few words often, and stemming is most of the cost of indexing them.
    remembered: FxHashMap<Name, Name>,
}

impl Default for Analyzer {
    fn default() -> Analyzer {
        let stemmer = TextAnalyzer::builder(RawTokenizer::default()).filter(Stemmer::default()).build();
        Analyzer { stemmer, remembered: FxHashMap::default() }
    }
}

impl Analyzer {
    fn append(&mut self, word: &str, terms: &mut String) {
        if let Some(known) = self.remembered.get(word) {
            return terms.push_str(known);
        }
        if word.len() > MAX_WORD_BYTES {
            return;
        }
        let start = terms.len();
        let parts = parts(word);
        match parts[..] {
            // The parts of names repeat far more often than the names do.
            [_, _, ..] => {
                parts.iter().for_each(|part| self.append(part, terms));
                terms.extend([&self.stem(&parts.concat()), " "]);
            }
            _ => parts.iter().for_each(|part| terms.extend([&self.stem(part), " "])),
        }
        if self.remembered.len() >= MAX_REMEMBERED_WORDS {
            self.remembered.clear();
        }
        self.remembered.insert(word.into(), terms[start..].into());
    }

    fn stem(&mut self, word: &str) -> Name {
        let lower =
            if word.is_ascii() { Name::from(word).to_ascii_lowercase() } else { Name::from_str_to_lowercase(word) };
        if !lower.bytes().all(|byte| byte.is_ascii_lowercase()) {
            return lower;
        }
        self.stemmer.token_stream(&lower).next().map(|token| token.text.as_str().into()).unwrap_or_default()
    }
}

#[cfg(test)]
mod tests {
    fn check(text: &str, expected: &str) {
        assert_eq!(super::of(text).join(" "), expected);
    }

    #[test]
    fn an_identifier_gives_its_words_and_itself() {
        check("bulk_create", "bulk creat bulkcreat");
        check("BulkCreate", "bulk creat bulkcreat");
        check("parseHTTPHeader", "pars http header parsehttphead");
        check("__init__(utf8, URLs)", "init utf8 url");
    }

    #[test]
    fn prose_is_stemmed() {
        check("Renewing expired leases.", "renew expir leas");
    }

    #[test]
    fn text_without_spaces_gives_pairs() {
        check("租约续期", "租约 约续 续期");
        check("税の計算", "税 の 計算");
        check("调用sendSMS网关", "调用 send sms sendsm 网关");
    }

    #[track_caller]
    fn check_found(query: &str, text: &str) {
        let (sought, held) = (super::of(query), super::held_by(text));
        assert!(!sought.is_empty() && sought.iter().all(|term| held.contains(term)), "{sought:?} in {held:?}");
    }

    #[test]
    fn a_word_is_found_inside_a_run_and_with_another_particle() {
        check_found("税", "包含税费和折扣");
        check_found("lock_it", "lock_itは何をしますか");
        check_found("사용자", "사용자를 인증합니다");
        check_found("비밀번호를", "비밀번호가 틀렸습니다");
        check_found("값을", "값이 없습니다");
        check_found("서버에서", "서버");
        check("결과", "결 결과");
    }

    #[test]
    fn accents_and_forms_do_not_count() {
        check_found("securite", "Sécurité");
        check_found("réservation", "re\u{301}servation");
        check_found("echeance", "E\u{301}CHE\u{301}ANCE");
        check_found("grosse", "Größe");
        check_found("расчет", "Расчёт");
        check_found("API データ", "ＡＰＩのﾃﾞｰﾀ");
        check_found("한글", "\u{1112}\u{1161}\u{11ab}\u{1100}\u{1173}\u{11af}");
        check("⚠\u{fe0f}Warning हिन्दी \u{301} ½", "warn हिन्दी 12");
        assert_eq!(super::whole("date_échéance"), super::of("dateEcheance")[2]);
    }

    #[test]
    fn code_is_set_apart_from_the_text_that_touches_it() {
        assert_eq!(super::spaced("请看Cart.total，和`fee`は"), "请看 Cart.total ，和 `fee` は");
        assert_eq!(super::spaced("lock_it은 무엇"), "lock_it 은 무엇");
    }
}
