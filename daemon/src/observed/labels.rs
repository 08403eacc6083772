//! Finds the test that a report's label means, however the runner spells it: `tests/test_cart.py::test_total|run`,
//! `test_cart.CartTest.test_total`, `tests_cart_test_js` or `TestTotal`.

use rustc_hash::FxHashMap;

use super::paths::holds_code;
use crate::model::{Name, Role};
use crate::syntax::signature::is_word;
use crate::workspace::{File, Snapshot};

/// What a label stands for.
#[derive(Clone)]
pub struct Label {
    /// One file, or those of a folder if the report does not tell them apart.
    pub files: Vec<File>,
    pub part: Part,
}

/// How much of a test file a label shows to have run.
#[derive(Clone, PartialEq)]
pub enum Part {
    Whole,
    /// With the word before its name in the label, which is its class if it has one.
    Case(Name, Option<Name>),
    /// What comes before or after a test, which may itself have been skipped.
    Fixture,
}

pub struct Labels<'s> {
    snapshot: &'s Snapshot,
    /// The test files under each ending of their path, with and without the extension.
    by_ending: FxHashMap<String, Vec<&'s File>>,
}

impl<'s> Labels<'s> {
    pub fn new(snapshot: &'s Snapshot) -> Labels<'s> {
        let mut by_ending = FxHashMap::<_, Vec<_>>::default();
        for file in snapshot.files().filter(|file| is_test_file(file)) {
            let path = file.path.as_str();
            for whole in std::iter::once(path).chain(path.rsplit_once('.').map(|(stem, _)| stem)) {
                for start in std::iter::once(0).chain(whole.match_indices('/').map(|(slash, _)| slash + 1)) {
                    by_ending.entry(as_word(&whole[start..])).or_default().push(file);
                }
            }
        }
        Labels { snapshot, by_ending }
    }

    /// None unless exactly one test file fits.
    pub fn find(&self, label: &str) -> Option<Label> {
        let is_fixture = label.ends_with("|setup") || label.ends_with("|teardown");
        // Parameters may hold any text. A bar joins the label of a whole run, that of a test, and its phase.
        let mut names =
            label.split('[').next()?.rsplit('|').filter(|name| !["run", "setup", "teardown"].contains(name));
        let (file, part) = names.find_map(|name| self.by_path(name).or_else(|| self.by_function(name)))?;
        Some(Label { files: vec![file], part: if is_fixture { Part::Fixture } else { part } })
    }

    fn by_path(&self, name: &str) -> Option<(File, Part)> {
        let ends = name.match_indices([':', '.']).map(|(end, _)| end).chain([name.len()]);
        ends.rev().find_map(|end| {
            let (path, rest) = name.split_at(end);
            let file = match self.snapshot.locate(path) {
                Ok(file) if holds_code(file) => file,
                _ => match self.by_ending.get(&as_word(path))?[..] {
                    [only] => only,
                    _ => return None,
                },
            };
            Some((file.clone(), case_in(rest).unwrap_or(Part::Whole)))
        })
    }

    fn by_function(&self, name: &str) -> Option<(File, Part)> {
        let case = last_words(name).next()?;
        let mut files = self.snapshot.files_defining(case);
        files.retain(|file| {
            let Ok(facts) = self.snapshot.facts(file) else { return false };
            let mut functions = facts.symbols.iter().filter(|it| it.name == case && it.kind.is_callable());
            functions.any(|function| function.is_test || file.role == Role::Test)
        });
        let [only] = <[File; 1]>::try_from(files).ok()?;
        Some((only, case_in(name)?))
    }
}

pub fn is_test_file(file: &File) -> bool {
    file.role == Role::Test && holds_code(file)
}

/// LCOV allows only letters, digits and `_` in a test's name.
fn as_word(text: &str) -> String {
    text.replace(|character| !is_word(character), "_")
}

fn case_in(text: &str) -> Option<Part> {
    let mut words = last_words(text).map(Name::from);
    Some(Part::Case(words.next()?, words.next()))
}

fn last_words(text: &str) -> impl Iterator<Item = &str> {
    text.rsplit(|character| !is_word(character)).filter(|word| !word.is_empty())
}
