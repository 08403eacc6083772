//! A language's conventions for tests, and what its runners share. They read manifests, and run nothing.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::Language;
use crate::model::{FileFacts, RelPath, Symbol, SymbolKind, Text, Words};
use crate::resolve::Files;
use crate::syntax::signature::Signature;

#[derive(Clone, Copy)]
pub struct Testing {
    /// What test files are called without their extension, with `*` at one end.
    pub files: Words,
    /// The folders that hold tests in this language alone.
    pub folders: Words,
    pub cases: Cases,
    pub runner: Option<Invoke>,
}

/// Says how to run a file's tests, or one of them.
pub type Invoke = fn(&RunnerFiles, &RelPath, Option<&Case>) -> Option<Invocation>;

/// How a runner finds the tests in test code.
#[derive(Clone, Copy)]
pub enum Cases {
    /// Functions that are marked, or whose name begins with `test`. A class may inherit all of its own.
    MarkedOrNamed,
    /// Exactly the functions that pass this test.
    Functions(fn(&Symbol, &Signature) -> bool),
    /// Closures that are passed to these functions.
    Callbacks(Words),
}

impl Testing {
    /// For a language in which no tests are written.
    pub const NONE: Testing = Testing { files: &[], folders: &[], cases: Cases::Functions(|_, _| false), runner: None };
}

impl Language {
    /// Whether a runner calls this very symbol, which is test code.
    pub fn is_case(&self, facts: &FileFacts, symbol: &Symbol, text: &Text) -> bool {
        let is_nested = symbol.parent.is_some_and(|parent| facts.symbol(parent).kind.is_callable());
        match self.testing.cases {
            _ if !symbol.kind.is_callable() || is_nested => false,
            Cases::MarkedOrNamed => symbol.is_test || symbol.name.starts_with("test"),
            Cases::Functions(is_case) => is_case(symbol, &Signature::read(&self.syntax, text.slice(symbol.signature))),
            Cases::Callbacks(_) => false,
        }
    }

    /// Whether a file of test code has tests to run, and not only helpers or fixtures.
    pub fn holds_tests(&self, path: &RelPath, facts: &FileFacts, text: &Text) -> bool {
        let has_case = || facts.symbols.iter().any(|symbol| self.is_case(facts, symbol, text));
        let is_named = || ["test", "spec"].iter().any(|word| path.stem().to_ascii_lowercase().contains(word));
        match self.testing.cases {
            _ if self.running.sets_up(path) => false,
            Cases::Functions(_) => has_case(),
            Cases::Callbacks(functions) => {
                functions.iter().any(|word| facts.uses.names.find(word).is_some())
                    || [".test.", ".spec."].iter().any(|mark| path.file_name().contains(mark))
            }
            // A class may inherit all its tests.
            Cases::MarkedOrNamed => is_named() || has_case(),
        }
    }
}

/// One test function.
pub struct Case<'a> {
    pub name: &'a str,
    pub qualified_name: &'a str,
    /// The name of the class or module that it stands in.
    pub parent: Option<&'a str>,
}

/// One way to start a test runner, and what to select there.
pub struct Invocation {
    /// Where to run it.
    pub folder: RelPath,
    /// Shell text that has to run first, with its `&&`.
    pub before: &'static str,
    pub program: Vec<String>,
    /// None selects all that the program runs.
    pub selector: Option<String>,
    /// Turns the selectors of several invocations into arguments.
    pub join: fn(Vec<String>) -> Vec<String>,
    /// Set if the runner also finds this file when it is given a folder above it.
    pub folders: Option<Folders>,
}

/// How a runner takes a folder in place of the test files in it.
#[derive(Clone, Copy)]
pub struct Folders {
    /// Whether the runner would run a file that it comes upon in a folder.
    pub collects: fn(&RelPath) -> bool,
    /// The selector for a folder, from its path below [`Invocation::folder`]. None if that folder cannot be named.
    pub selector: fn(&str) -> Option<String>,
}

/// A [`Folders::selector`] for a runner that takes paths. The top folder is left out, as dependencies lie in it too.
pub(super) fn inner_folder(folder: &str) -> Option<String> {
    (!folder.is_empty()).then(|| path_argument(&RelPath::root(), folder))
}

/// A [`Folders::selector`] for a runner that takes no paths, and runs all its tests without a filter.
pub(super) fn everything(folder: &str) -> Option<String> {
    folder.is_empty().then(String::new)
}

/// Joins filters into one `option a|b`. An empty one matches every test, so that none is needed.
pub(super) fn alternatives(option: &str, filters: Vec<String>) -> Vec<String> {
    if filters.iter().any(String::is_empty) { Vec::new() } else { vec![option.to_owned(), filters.join("|")] }
}

impl Invocation {
    pub(super) fn new(folder: RelPath, program: &[&str], selector: Option<String>) -> Invocation {
        let program = program.iter().map(|&word| word.to_owned()).collect();
        Invocation { folder, before: "", program, selector, join: |all| all, folders: None }
    }
}

/// The files from which a runner's set-up is read.
pub struct RunnerFiles<'a>(pub &'a dyn Files);

impl RunnerFiles<'_> {
    /// The folders above `path` that hold a file of one of these names, the nearest first.
    pub(super) fn folders_with(&self, path: &RelPath, names: &[&str]) -> std::vec::IntoIter<RelPath> {
        let folders = std::iter::successors(path.parent(), RelPath::parent);
        Vec::from_iter(folders.filter(|folder| names.iter().any(|name| self.has(folder, name)))).into_iter()
    }

    pub(super) fn has(&self, folder: &RelPath, name: &str) -> bool {
        folder.join(name).is_ok_and(|path| self.0.file(path.as_str()).is_some())
    }

    pub(super) fn text(&self, folder: &RelPath, name: &str) -> Option<Arc<Text>> {
        self.0.text(&folder.join(name).ok()?)
    }

    /// The types and marked tests of a file that stand in no other type.
    pub(super) fn outermost_names(&self, path: &RelPath) -> Vec<String> {
        let Some(facts) = self.0.facts(path) else { return Vec::new() };
        let is_outermost = |it: &&Symbol| it.parent.is_none_or(|outer| facts.symbol(outer).kind == SymbolKind::Module);
        let holds_tests = |it: &&Symbol| it.is_test || it.kind.is_type() || it.kind == SymbolKind::Impl;
        let names = facts.symbols.iter().filter(is_outermost).filter(holds_tests).map(|it| it.name.to_string());
        BTreeSet::from_iter(names).into_iter().collect()
    }

    pub(super) fn mentions(&self, folder: &RelPath, name: &str, word: &str) -> bool {
        self.text(folder, name).is_some_and(|text| text.as_str().contains(word))
    }
}

/// The escaped path from a folder above it.
pub fn path_from<'p>(folder: &RelPath, path: &'p str) -> &'p str {
    path[folder.as_str().len()..].trim_start_matches('/')
}

/// The same, in a form that no program takes for an option.
pub fn path_argument(folder: &RelPath, path: &str) -> String {
    match path_from(folder, path) {
        "" => ".".into(),
        path if path.starts_with(['-', '@']) => format!("./{path}"),
        path => path.into(),
    }
}
