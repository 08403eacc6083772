//! What a query asks for: its shape, its terms and the names in it. Pure.

use std::str::FromStr;
use std::sync::LazyLock;

use rustc_hash::{FxHashMap, FxHashSet};

use super::filter::Filter;
use super::reading::names::{self, WordUses};
use super::reading::paths::{self, QueryPath};
use super::reading::sections::{Sections, is_report};
use super::reading::traces;
use crate::index::terms;
use crate::model::{Name, Role};

const DEFAULT_LIMIT: usize = 10;
const MAX_LIMIT: usize = 200;
const MAX_QUERY_BYTES: usize = 65_536;
/// Of a report with more, the weightiest count.
const MAX_TERMS: usize = 256;
/// The most words of a phrase, and of [`Query::words`].
const MAX_WORDS: usize = 48;
/// More than a model reads.
const MAX_GIST_WORDS: usize = 256;
/// In a longer query, a word such as "test" says what is wanted only if it opens or closes the query.
const SHORT_QUERY_WORDS: usize = 6;
/// What a word counts for in a report's title, and in its code, where once in its prose counts 1.
const IN_TITLE: f32 = 2.0;
const IN_CODE: f32 = 0.5;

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
    /// It is in double quotes, or several of its words are.
    Quoted,
    Prose,
    /// Several lines or a long paragraph, such as a bug report or a stack trace.
    Report,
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
    /// 1 in all but a report.
    pub weight: f32,
    /// Zero unless the query spells it as code.
    pub identifier_weight: f32,
}

/// The name that a query of one word is, with the names that qualify it.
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
    /// Only if that is all of the query.
    pub(super) name: Option<QueryName>,
    pub(super) uses: WordUses,
    pub(super) paths: Vec<QueryPath>,
    /// It is little more than a stack trace or a place.
    pub(super) is_bare_trace: bool,
    /// The words to look for in a row: those in quotes, a report's error message, or else all.
    pub(super) phrase: Vec<Name>,
    /// The texts whose meanings together are the query's.
    pub(super) gists: Vec<String>,
    /// The stems of the words that may say what kind of file is wanted.
    wishes: Vec<Name>,
}

impl Query {
    /// A limit of zero means the default.
    pub fn new(text: &str, mode: Mode, limit: usize) -> Result<Query, BadQuery> {
        let text = text.trim();
        match () {
            () if text.is_empty() => return Err(BadQuery::Empty),
            () if text.len() > MAX_QUERY_BYTES => return Err(BadQuery::TooLong(text.len())),
            () if terms::words(text).next().is_none() => return Err(BadQuery::NoWords),
            () if limit > MAX_LIMIT => return Err(BadQuery::Limit(limit)),
            () => {}
        }
        let (spaced, quoted) = (terms::spaced(text), quoted(text));
        let shape = match quoted {
            Some(quoted) if quoted.len() + 2 == text.len() => QueryShape::Quoted,
            _ if is_report(text) => QueryShape::Report,
            Some(_) => QueryShape::Quoted,
            None if spaced.contains(char::is_whitespace) => QueryShape::Prose,
            None => QueryShape::Identifier,
        };
        let report = (shape == QueryShape::Report).then(|| Sections::of_report(&spaced));
        let has_words = |it: &Sections| [&it.title, &it.prose, &it.code].iter().any(|it| terms::words(it).count() > 0);
        let sections = report.filter(has_words).unwrap_or_else(|| Sections::of_title(&spaced));
        let uses = names::in_sections(&sections);
        let phrase = if shape == QueryShape::Report { &sections.error_message } else { quoted.unwrap_or(text) };
        Ok(Query {
            text: text.into(),
            mode,
            limit: if limit == 0 { DEFAULT_LIMIT } else { limit },
            filter: Filter::default(),
            shape,
            terms: terms_of(&sections, &uses, if shape == QueryShape::Report { IN_TITLE } else { 1.0 }),
            // A name may itself mix scripts, as `get用户` does, and then has the shape of prose.
            name: named(text).filter(|_| quoted.is_none() && !text.contains(char::is_whitespace)),
            uses,
            paths: paths::in_text(&spaced),
            is_bare_trace: traces::is_bare(&spaced),
            phrase: terms::words(phrase).take(MAX_WORDS).map(Name::from_str_to_lowercase).collect(),
            gists: gists(if shape == QueryShape::Report { &sections.title } else { text }, &sections),
            wishes: wishes(&spaced, shape),
        })
    }

    pub fn within(self, filter: Filter) -> Query {
        Query { filter, ..self }
    }

    /// The stems of the first words that say something of its subject.
    pub fn words(&self) -> impl Iterator<Item = &str> {
        self.terms.iter().filter(|term| term.kind == TermKind::Word).map(|term| term.text.as_str()).take(MAX_WORDS)
    }

    /// Whether the query speaks of files of this role, which are then not demoted.
    pub(super) fn asks_for(&self, role: Role) -> bool {
        let stems: &[&str] = match role {
            Role::Test => &["test", "spec", "fixtur", "mock", "unittest"],
            Role::Example => &["exampl", "sampl", "demo", "benchmark", "bench"],
            Role::Docs => &["doc", "document", "readm", "changelog", "tutori", "guid"],
            Role::Generated => &["generated", "autogener", "codegen"],
            Role::Data => &["translat", "yaml", "toml"],
            Role::Source | Role::Minified => &[],
        };
        self.wishes.iter().any(|wish| stems.contains(&wish.as_str()))
    }
}

/// One quoted word among others is only set off, as in `a column named "id" is lost`.
fn quoted(text: &str) -> Option<&str> {
    let mut pieces = text.split('"');
    let inside = pieces.nth(1).filter(|_| pieces.next().is_some())?;
    let count = terms::words(inside).count();
    (count > 1 || count == terms::words(text).count() || count == 1 && !inside.is_ascii()).then_some(inside)
}

fn is_filler(word: &str) -> bool {
    static WORDS: LazyLock<FxHashSet<&str>> = LazyLock::new(|| FILLER.split(' ').collect());
    WORDS.contains(Name::from_str_to_lowercase(word).as_str())
}

/// In the order of the query. Repeats count for ever less.
fn terms_of(sections: &Sections, uses: &WordUses, in_title: f32) -> Vec<Term> {
    let is_all_filler = uses.keys().all(|word| is_filler(word));
    let is_kept = |word: &str| is_all_filler || !is_filler(word);
    // Each with how often the prose and the code have it.
    let mut found: Vec<(Term, f32)> = Vec::new();
    let mut places: FxHashMap<Name, usize> = FxHashMap::default();
    let mut add = |text: Name, kind, identifier_weight: f32, count: Option<f32>| {
        let place = *places.entry(text.clone()).or_insert(found.len());
        if place == found.len() {
            found.push((Term { text, kind, weight: 0.0, identifier_weight }, 0.0));
        }
        let (term, in_body) = &mut found[place];
        term.identifier_weight = term.identifier_weight.max(identifier_weight);
        match count {
            Some(count) => *in_body += count,
            None => term.weight = in_title,
        }
    };
    for (section, count) in [(&sections.title, None), (&sections.prose, Some(1.0)), (&sections.code, Some(IN_CODE))] {
        for word in terms::words(section).filter(|word| is_kept(word)) {
            let (of_word, is_compound) = (terms::of(word), terms::parts(word).len() > 1);
            let whole = if word.is_ascii() { of_word.last().cloned() } else { Some(terms::whole(word)) };
            for text in of_word.into_iter().take(MAX_WORDS) {
                let is_whole = Some(&text) == whole.as_ref();
                let kind = if is_compound && is_whole { TermKind::Whole } else { TermKind::Word };
                add(text, kind, if is_whole { uses[word].identifier_weight } else { 0.0 }, count);
            }
        }
    }
    let title: Vec<&str> = terms::words(&sections.title).take(MAX_WORDS).collect();
    for pair in title.windows(2).filter(|pair| pair.iter().all(|word| is_kept(word))) {
        add(terms::whole(&pair.concat()), TermKind::Joined, 0.0, None);
    }
    let weighted = |(term, count): (Term, f32)| Term { weight: term.weight + 2.0 * count / (1.0 + count), ..term };
    let mut ranked: Vec<(usize, Term)> = found.into_iter().map(weighted).enumerate().collect();
    ranked.sort_by(|(_, a), (_, b)| (b.weight + b.identifier_weight).total_cmp(&(a.weight + a.identifier_weight)));
    ranked.truncate(MAX_TERMS);
    ranked.sort_by_key(|(place, _)| *place);
    ranked.into_iter().map(|(_, term)| term).collect()
}

/// The title as it is written, and all as plain words, which is how chunks are embedded.
fn gists(title: &str, sections: &Sections) -> Vec<String> {
    let words = [&sections.title, &sections.prose, &sections.code].into_iter().flat_map(|it| terms::words(it));
    let parts = words.flat_map(|word| if word.is_ascii() { terms::parts(word) } else { vec![word] });
    let parts: Vec<&str> = parts.take(MAX_GIST_WORDS).collect();
    let says_more = parts.len() > terms::words(title).count();
    let plain = (says_more || title.is_empty()).then(|| parts.join(" ").to_lowercase());
    (!title.is_empty()).then(|| title.to_owned()).into_iter().chain(plain).collect()
}

/// A report that speaks of a test or gives an example is still about the code at fault.
fn wishes(text: &str, shape: QueryShape) -> Vec<Name> {
    let mut words: Vec<&str> = terms::words(text).filter(|word| !is_filler(word)).collect();
    if words.len() > SHORT_QUERY_WORDS {
        words.drain(2..words.len() - 1);
        words.retain(|word| !word.is_ascii() || terms::parts(word).len() == 1);
    }
    // Its stem is also that of "generator" and "general".
    let stems =
        |word: &str| if word.eq_ignore_ascii_case("generated") { vec!["generated".into()] } else { terms::of(word) };
    if shape == QueryShape::Report { Vec::new() } else { words.into_iter().flat_map(stems).collect() }
}

fn named(token: &str) -> Option<QueryName> {
    let before_arguments = token.trim_start_matches('(').split(['(', '<']).next()?;
    let mut qualifiers: Vec<Name> = terms::words(before_arguments).map(Name::from).collect();
    Some(QueryName { name: qualifiers.pop()?, qualifiers })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn query(text: &str) -> Query {
        Query::new(text, Mode::Hybrid, 0).unwrap()
    }

    #[track_caller]
    fn check(text: &str, shape: QueryShape, terms: &str) {
        let query = query(text);
        assert_eq!(query.shape, shape);
        assert_eq!(query.terms.iter().map(|term| term.text.as_str()).collect::<Vec<_>>().join(" "), terms);
    }

    #[test]
    fn a_query_has_a_shape() {
        check("Cart::total()", QueryShape::Identifier, "cart total carttot");
        check("how is a lease renewed?", QueryShape::Prose, "leas renew leaserenew");
        check("who calls `flush` or is_dirty", QueryShape::Prose, "call flush is dirti isdirti callsflush");
        check("\"to be\"", QueryShape::Quoted, "to be tobe");
        check("the \"id\" is lost", QueryShape::Prose, "id lost");
        check("Crash\nIt says \"no rate\" to me", QueryShape::Report, "crash say no rate");
        check("<!-- only\nremarks -->", QueryShape::Report, "onli remark onlyremark");
    }

    #[test]
    fn a_name_at_the_end_of_a_long_report_counts() {
        let log: String = (0..5000).map(|line| format!("w{line} = 1\n")).collect();
        let query = query(&format!("Crash\n{log}It must be in `add_tax` somewhere"));
        assert_eq!(query.terms.len(), MAX_TERMS);
        assert!(query.terms.iter().any(|term| term.text == "addtax" && term.identifier_weight > 0.0));
    }

    #[test]
    fn only_a_query_for_tests_asks_for_them() {
        let asks = |text| query(text).asks_for(Role::Test);
        assert!(asks("test_renew") && asks("where is the lease tested"));
        assert!(asks("unit tests that renew an expired lease after the grace period ends"));
        assert!(!asks("renewing a lease fails with a persistent test database on slow disks"));
        assert!(!asks("Renewal fails\nThis test shows it"));
    }
}
