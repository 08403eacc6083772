//! Writes the shell commands that run tests. Reads the checkout's manifests, and runs nothing.

mod cargo;
mod go;
mod java;
mod javascript;
mod python;

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::Reached;
use crate::model::{RelPath, SymbolIndex, SymbolKind, Text};
use crate::syntax::signature::{Signature, attribute_name};
use crate::workspace::{Definition, File, Snapshot};

/// One way to start a test runner, and what to select there.
struct Invocation {
    /// Where to run it.
    folder: RelPath,
    program: Vec<String>,
    /// None selects all that the program runs.
    selector: Option<String>,
    /// Turns the selectors of several invocations into arguments.
    join: fn(Vec<String>) -> Vec<String>,
}

impl Invocation {
    fn new(folder: RelPath, program: &[&str], selector: Option<String>) -> Invocation {
        Invocation {
            folder,
            program: program.iter().map(|word| (*word).to_owned()).collect(),
            selector,
            join: |all| all,
        }
    }
}

pub struct Runner<'a> {
    snapshot: &'a Snapshot,
}

impl<'a> Runner<'a> {
    pub fn new(snapshot: &'a Snapshot) -> Runner<'a> {
        Runner { snapshot }
    }

    /// Runs one test, or its file where the runner cannot be told more.
    pub fn command(&self, test: &Reached) -> Option<String> {
        render(self.invocation(&test.file, case_around(self.snapshot, test).as_ref())).pop()
    }

    /// The fewest commands that run all tests of these files, and the files that they do not run.
    pub fn commands<'f>(&self, files: impl Iterator<Item = &'f File>) -> (Vec<String>, Vec<&'f File>) {
        let (mut invocations, mut others) = (Vec::new(), Vec::new());
        for file in files {
            match self.invocation(file, None) {
                Some(invocation) => invocations.push(invocation),
                None => others.push(file),
            }
        }
        (render(invocations), others)
    }

    fn invocation(&self, file: &File, case: Option<&Definition>) -> Option<Invocation> {
        if case.is_none() && !holds_tests(self.snapshot, file) {
            return None;
        }
        match file.language?.family {
            "rust" => cargo::invocation(self, &file.path, case),
            "go" => go::invocation(self, &file.path, case),
            "java" | "kotlin" => java::invocation(self, &file.path, case),
            "javascript" => javascript::invocation(self, &file.path),
            "python" => Some(python::invocation(self, &file.path, case)),
            _ => None,
        }
    }

    /// The folders above `path` that hold a file of one of these names, the nearest first.
    fn folders_with<'n>(&'n self, path: &RelPath, names: &'n [&str]) -> impl Iterator<Item = RelPath> + use<'n, 'a> {
        let folders = std::iter::successors(path.parent(), RelPath::parent);
        folders.filter(move |folder| names.iter().any(|name| self.file(folder, name).is_some()))
    }

    fn file(&self, folder: &RelPath, name: &str) -> Option<&File> {
        self.snapshot.file(folder.join(name).ok()?.as_str())
    }

    fn text(&self, folder: &RelPath, name: &str) -> Option<Arc<Text>> {
        self.snapshot.text(self.file(folder, name)?).ok()
    }

    fn mentions(&self, folder: &RelPath, name: &str, word: &str) -> bool {
        self.text(folder, name).is_some_and(|text| text.as_str().contains(word))
    }
}

/// The test that a use stands in; none in a helper.
pub(super) fn case_around(snapshot: &Snapshot, test: &Reached) -> Option<Definition> {
    let around = std::iter::successors(test.from.clone(), Definition::parent);
    around.filter(|definition| is_case(snapshot, Some(definition))).last()
}

/// Whether a runner calls this very function, which is test code.
pub(super) fn is_case(snapshot: &Snapshot, definition: Option<&Definition>) -> bool {
    let Some((definition, language)) = definition.and_then(|it| Some((it, it.file.language?))) else { return false };
    let symbol = definition.symbol();
    let is_named = |prefixes: &[&str]| prefixes.iter().any(|prefix| symbol.name.starts_with(prefix));
    let is_nested = || definition.parent().is_some_and(|parent| parent.symbol().kind.is_callable());
    match language.family {
        _ if !symbol.kind.is_callable() || is_nested() => false,
        "go" => {
            symbol.kind == SymbolKind::Function && is_named(&["Test", "Example", "Fuzz"]) && symbol.name != "TestMain"
        }
        "javascript" => false,
        // All of a `#[cfg(test)]` module is marked as test code, helpers too.
        "rust" => snapshot.text(&definition.file).is_ok_and(|text| {
            let signature = Signature::read(language, text.slice(symbol.signature));
            signature.attributes().map(attribute_name).any(|name| name.contains("test") || name == "quickcheck")
        }),
        _ => symbol.is_test || is_named(&["test"]),
    }
}

/// Whether a file of test code has tests to run, and not only helpers or fixtures.
pub(super) fn holds_tests(snapshot: &Snapshot, file: &File) -> bool {
    let (Some(language), Ok(facts)) = (file.language, snapshot.facts(file)) else { return false };
    let name = file.path.stem().to_ascii_lowercase();
    let definition = |index| Definition { file: file.clone(), facts: facts.clone(), index };
    let has_case = || (0..facts.symbols.len() as SymbolIndex).any(|index| is_case(snapshot, Some(&definition(index))));
    match language.family {
        "rust" | "go" => has_case(),
        "javascript" => ["describe", "it", "test"].iter().any(|word| facts.uses.names.find(word).is_some()),
        // A class may inherit all its tests. A `conftest.py` stands for those of its folder.
        _ => name.contains("test") || name.contains("spec") || has_case(),
    }
}

/// The escaped path from a folder above it.
fn below<'p>(folder: &RelPath, path: &'p str) -> &'p str {
    path[folder.as_str().len()..].trim_start_matches('/')
}

/// The same, in a form that no program takes for an option.
fn path_argument(folder: &RelPath, path: &str) -> String {
    match below(folder, path) {
        "" => ".".into(),
        path if path.starts_with(['-', '@']) => format!("./{path}"),
        path => path.into(),
    }
}

/// Joins the invocations that differ only in what they select.
fn render(invocations: impl IntoIterator<Item = Invocation>) -> Vec<String> {
    let mut groups = BTreeMap::<_, (usize, fn(Vec<String>) -> Vec<String>, Vec<Option<String>>)>::new();
    let mut seen = FxHashSet::default();
    for (order, Invocation { folder, program, selector, join }) in invocations.into_iter().enumerate() {
        let (first, _, selectors) = groups.entry((folder, program)).or_insert((order, join, Vec::new()));
        if seen.insert((*first, selector.clone())) {
            selectors.push(selector);
        }
    }
    let mut groups: Vec<_> = groups.into_iter().collect();
    groups.sort_by_key(|(_, (order, ..))| *order);
    let commands = groups.into_iter().map(|((folder, program), (_, join, selectors))| {
        let selection = selectors.into_iter().collect::<Option<Vec<_>>>().map(join).unwrap_or_default();
        let command = program.iter().chain(&selection).map(|word| quote(word)).collect::<Vec<_>>().join(" ");
        if folder.is_root() {
            return command;
        }
        format!("(cd {} && {command})", quote(&path_argument(&RelPath::root(), folder.as_str())))
    });
    commands.collect()
}

/// Quotes a word that is escaped as paths are, which is also how the shell's `$'…'` reads it.
fn quote(escaped: &str) -> String {
    match shlex::try_quote(escaped) {
        Ok(quoted) if !escaped.contains('\\') => quoted.into_owned(),
        _ => format!("$'{}'", escaped.replace('\'', r"\'")),
    }
}
