//! A language's conventions for tests, and what its runners share. They read manifests, and run nothing.

use std::sync::Arc;

use crate::model::{RelPath, Symbol, Text, Words};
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
    pub program: Vec<String>,
    /// None selects all that the program runs.
    pub selector: Option<String>,
    /// Turns the selectors of several invocations into arguments.
    pub join: fn(Vec<String>) -> Vec<String>,
}

impl Invocation {
    pub(super) fn new(folder: RelPath, program: &[&str], selector: Option<String>) -> Invocation {
        Invocation { folder, program: program.iter().map(|&word| word.to_owned()).collect(), selector, join: |all| all }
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

    pub(super) fn mentions(&self, folder: &RelPath, name: &str, word: &str) -> bool {
        self.text(folder, name).is_some_and(|text| text.as_str().contains(word))
    }
}

/// The escaped path from a folder above it.
pub(super) fn path_from<'p>(folder: &RelPath, path: &'p str) -> &'p str {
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
