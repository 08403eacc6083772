//! What a query asks for: its shape, its terms and the names in it. Pure.

use std::str::FromStr;

use super::filter::Filter;
use crate::index::terms;
use crate::model::{Name, Role};

const DEFAULT_LIMIT: usize = 10;
const MAX_LIMIT: usize = 200;
const MAX_QUERY_BYTES: usize = 8192;
/// Further words of a long query still count for its meaning.
const MAX_WORDS: usize = 48;

/// Words that shape a question and say nothing of its subject.
const FILLER: &str = "a about an and are as at be been by can could did do does for from has have how i if in into is it \
    its me my of on or our should so that the their them then there these this those to was we were what when where \
    which who why will with would you your";

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Mode {
    #[default]
    Hybrid,
    Lexical,
    Semantic,
}

impl Mode {
    pub fn as_str(self) -> &'static str {
        match self {
            Mode::Hybrid => "hybrid",
            Mode::Lexical => "lexical",
            Mode::Semantic => "semantic",
        }
    }
}

impl FromStr for Mode {
    type Err = BadQuery;

    fn from_str(name: &str) -> Result<Mode, BadQuery> {
        let mut modes = [Mode::Hybrid, Mode::Lexical, Mode::Semantic].into_iter();
        modes.find(|mode| name.is_empty() || mode.as_str() == name).ok_or_else(|| BadQuery::Mode(name.into()))
    }
}

#[derive(Debug, thiserror::Error)]
pub enum BadQuery {
    #[error("the query is empty; give a question, an identifier or a phrase")]
    Empty,
    #[error("the query has no letter or digit; use grep to find punctuation")]
    NoWords,
    #[error("the query has {0} bytes, and the limit is {MAX_QUERY_BYTES}; shorten it")]
    TooLong(usize),
    #[error("unknown mode `{0}`; use hybrid, lexical or semantic")]
    Mode(String),
    #[error("limit {0} is more than the most, {MAX_LIMIT}; narrow the search with `under` or `language` instead")]
    Limit(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum QueryShape {
    /// One name, perhaps qualified.
    Identifier,
    /// It has a part in double quotes.
    Quoted,
    Prose,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum TermKind {
    Word,
    /// An identifier of several words, as a whole.
    Whole,
    /// Two neighbouring words, as the identifier that they would make.
    Joined,
}

#[derive(Clone, Debug)]
pub(super) struct Term {
    pub text: Name,
    pub kind: TermKind,
}

/// A name in the query, with the names that qualify it.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct QueryName {
    pub name: Name,
    pub qualifiers: Vec<Name>,
}

#[derive(Clone, Debug)]
pub struct Query {
    pub(super) text: String,
    pub(super) mode: Mode,
    pub(super) limit: usize,
    pub(super) filter: Filter,
    pub(super) shape: QueryShape,
    pub(super) terms: Vec<Term>,
    pub(super) names: Vec<QueryName>,
    /// The words to look for in a row: those in quotes, or else all.
    pub(super) phrase: Vec<Name>,
}

impl Query {
    /// A limit of zero means the default.
    pub fn new(text: &str, mode: Mode, limit: usize) -> Result<Query, BadQuery> {
        let text = text.trim();
        let spaced = terms::spaced(text);
        let words: Vec<&str> = terms::words(&spaced).take(MAX_WORDS).collect();
        match () {
            () if text.is_empty() => return Err(BadQuery::Empty),
            () if text.len() > MAX_QUERY_BYTES => return Err(BadQuery::TooLong(text.len())),
            () if words.is_empty() => return Err(BadQuery::NoWords),
            () if limit > MAX_LIMIT => return Err(BadQuery::Limit(limit)),
            () => {}
        }
        let quoted = quoted(text);
        let shape = match quoted {
            Some(_) => QueryShape::Quoted,
            None if spaced.contains(char::is_whitespace) => QueryShape::Prose,
            None => QueryShape::Identifier,
        };
        // A name may itself mix scripts, as `get用户` does.
        let mixed = text.split_whitespace().filter(|token| terms::spaced(token) != *token);
        let tokens = spaced.split_whitespace().chain(mixed).take(MAX_WORDS);
        Ok(Query {
            text: text.into(),
            mode,
            limit: if limit == 0 { DEFAULT_LIMIT } else { limit },
            filter: Filter::default(),
            shape,
            terms: terms_of(&words),
            names: tokens
                .filter(|token| shape == QueryShape::Identifier || looks_like_code(token))
                .filter_map(named)
                .collect(),
            phrase: terms::words(quoted.unwrap_or(text)).take(MAX_WORDS).map(Name::from_str_to_lowercase).collect(),
        })
    }

    pub fn within(self, filter: Filter) -> Query {
        Query { filter, ..self }
    }

    /// The stems of the words that say something of its subject.
    pub fn words(&self) -> impl Iterator<Item = &str> {
        self.terms.iter().filter(|term| term.kind == TermKind::Word).map(|term| term.text.as_str())
    }

    /// Whether the query speaks of files of this role, which are then not demoted.
    pub(super) fn asks_for(&self, role: Role) -> bool {
        let stems: &[&str] = match role {
            Role::Test => &["test", "spec", "fixtur", "mock", "unittest"],
            Role::Example => &["exampl", "sampl", "demo", "benchmark", "bench"],
            Role::Docs => &["doc", "document", "readm", "changelog", "tutori", "guid"],
            Role::Generated => &["autogener", "codegen"],
            Role::Data => &["translat", "yaml", "toml"],
            Role::Source | Role::Minified => &[],
        };
        self.terms.iter().any(|term| stems.contains(&term.text.as_str()))
            || (role == Role::Generated && self.phrase.iter().any(|word| word == "generated"))
    }
}

fn quoted(text: &str) -> Option<&str> {
    let mut pieces = text.split('"');
    let inside = pieces.nth(1).filter(|inside| terms::words(inside).next().is_some());
    inside.filter(|_| pieces.next().is_some())
}

fn terms_of(words: &[&str]) -> Vec<Term> {
    let is_filler = |word: &str| FILLER.split(' ').any(|filler| filler.eq_ignore_ascii_case(word));
    let is_all_filler = words.iter().all(|word| is_filler(word));
    let is_kept = |word: &str| is_all_filler || !is_filler(word);
    let mut found: Vec<Term> = Vec::new();
    let mut add = |text: Name, kind| {
        if !found.iter().any(|term| term.text == text) {
            found.push(Term { text, kind });
        }
    };
    for word in words.iter().filter(|word| is_kept(word)) {
        let (whole, is_compound) = (terms::whole(word), terms::parts(word).len() > 1);
        for text in terms::of(word).into_iter().take(MAX_WORDS) {
            let kind = if is_compound && text == whole { TermKind::Whole } else { TermKind::Word };
            add(text, kind);
        }
    }
    for pair in words.windows(2).filter(|pair| pair.iter().all(|word| is_kept(word))) {
        add(terms::whole(&pair.concat()), TermKind::Joined);
    }
    found
}

fn looks_like_code(token: &str) -> bool {
    let inner = token.trim_matches(|character: char| !character.is_alphanumeric() && character != '_');
    let is_qualified = ["::", ".", "->", "#"].iter().any(|separator| inner.contains(separator));
    token.contains('`') || token.contains("()") || is_qualified || inner.contains('_') || terms::parts(inner).len() > 1
}

fn named(token: &str) -> Option<QueryName> {
    let before_arguments = token.trim_start_matches('(').split(['(', '<']).next()?;
    let mut qualifiers: Vec<Name> = terms::words(before_arguments).map(Name::from).collect();
    Some(QueryName { name: qualifiers.pop()?, qualifiers })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(text: &str, shape: QueryShape, terms: &str, names: &[&str]) {
        let query = Query::new(text, Mode::Hybrid, 0).unwrap();
        assert_eq!(query.shape, shape);
        assert_eq!(query.terms.iter().map(|term| term.text.as_str()).collect::<Vec<_>>().join(" "), terms);
        assert_eq!(query.names.iter().map(|named| named.name.as_str()).collect::<Vec<_>>(), names);
    }

    #[test]
    fn a_query_has_a_shape() {
        check("Cart::total()", QueryShape::Identifier, "cart total carttot", &["total"]);
        check("how is a lease renewed?", QueryShape::Prose, "leas renew leaserenew", &[]);
        check(
            "who calls `flush` or is_dirty",
            QueryShape::Prose,
            "call flush is dirti isdirti callsflush",
            &["flush", "is_dirty"],
        );
        check("\"to be\"", QueryShape::Quoted, "to be tobe", &[]);
    }
}
