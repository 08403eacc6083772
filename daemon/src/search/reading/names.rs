//! The names in a query, and how much weight it lays on each.

use rustc_hash::FxHashMap;

use super::offset_in;
use super::sections::Sections;
use crate::index::terms;
use crate::model::Name;

const SEPARATORS: [&str; 5] = [".", "::", "->", "#", "\\"];
/// The emphasis of a word that is spelled as code, and of one that is not, in the title, the prose and the code.
const EMPHASIS: [(f32, f32); 3] = [(1.0, 0.6), (0.7, 0.4), (0.4, 0.0)];
/// What an identifier counts for among the others, in the same three.
const IDENTIFIER_WEIGHT: [f32; 3] = [2.0, 1.0, 0.3];
const MAX_QUALIFIERS: usize = 16;

/// A word of the query, which may be the name of something.
#[derive(Clone, Debug, Default)]
pub(in crate::search) struct WordUse {
    /// From 0 to 1.
    pub emphasis: f32,
    /// Zero unless it is spelled as only code is: `add_tax`, `addTax`, `total()`, `Cart.total`, or in backticks.
    pub identifier_weight: f32,
    /// The words that stand before it, as `Cart` does in `Cart.total`.
    pub qualifiers: Vec<Name>,
}

impl WordUse {
    pub fn is_identifier(&self) -> bool {
        self.identifier_weight > 0.0
    }

    /// Code spells many names in passing, while one in a sentence is what the sentence is about.
    pub fn is_identifier_in_sentence(&self) -> bool {
        self.identifier_weight > IDENTIFIER_WEIGHT[2]
    }

    pub fn is_qualified_by(&self, name: &str) -> bool {
        self.qualifiers.iter().any(|qualifier| qualifier.eq_ignore_ascii_case(name))
    }
}

/// By spelling.
pub(in crate::search) type WordUses = FxHashMap<Name, WordUse>;

pub(in crate::search) fn in_sections(sections: &Sections) -> WordUses {
    let mut uses = WordUses::default();
    for (at, text) in [&sections.title, &sections.prose, &sections.code].into_iter().enumerate() {
        let words: Vec<&str> = terms::words(text).collect();
        let end_of = |word: &str| offset_in(text, word) + word.len();
        let are_chained = |a: &str, b: &str| SEPARATORS.contains(&&text[end_of(a)..offset_in(text, b)]);
        for (index, &word) in words.iter().enumerate() {
            let qualifier = words[..index].last().filter(|before| are_chained(before, word));
            let is_identifier = qualifier.is_some()
                || words.get(index + 1).is_some_and(|next| are_chained(word, next))
                || text[..offset_in(text, word)].ends_with(['`', '.'])
                || text[end_of(word)..].starts_with('(')
                || word.contains('_')
                || word.is_ascii() && terms::parts(word).len() > 1;
            let found = uses.entry(word.into()).or_default();
            found.emphasis = found.emphasis.max(if is_identifier { EMPHASIS[at].0 } else { EMPHASIS[at].1 });
            if is_identifier && !word.starts_with(|it: char| it.is_ascii_digit()) {
                found.identifier_weight = found.identifier_weight.max(IDENTIFIER_WEIGHT[at]);
            }
            let is_new = |it: &&&str| found.qualifiers.len() < MAX_QUALIFIERS && !found.is_qualified_by(it);
            let qualifier = qualifier.filter(is_new).map(|it| Name::from(*it));
            found.qualifiers.extend(qualifier);
        }
    }
    uses
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_counts_by_its_spelling_and_its_section() {
        let uses = in_sections(&Sections::of_report("Cart::total is wrong\nIt seems that `tax` is off.\nx = pay(y)"));
        let of = |word: &str| (uses[word].emphasis, uses[word].is_identifier());
        assert_eq!([of("total"), of("wrong"), of("tax")], [(1.0, true), (0.6, false), (0.7, true)]);
        assert_eq!([of("off"), of("pay"), of("y")], [(0.4, false), (0.4, true), (0.0, false)]);
        assert!(uses["total"].is_qualified_by("cart") && !uses["wrong"].is_qualified_by("is"));
    }
}
