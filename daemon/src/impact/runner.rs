//! Writes the shell commands that run tests. Each language says how to start its runners.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::Reached;
use super::test_folders::name_folders;
use crate::lang::{Case, Invocation, RunnerFiles, path_argument};
use crate::model::RelPath;
use crate::workspace::{Definition, File, Snapshot};

pub struct Runner<'a> {
    snapshot: &'a Snapshot,
}

impl<'a> Runner<'a> {
    pub fn new(snapshot: &'a Snapshot) -> Runner<'a> {
        Runner { snapshot: snapshot.home() }
    }

    /// Runs one test, or its file where the runner cannot be told more.
    pub fn command(&self, test: &Reached) -> Option<String> {
        self.snapshot.file(test.file.path.as_str())?;
        let case = case_around(self.snapshot, test);
        let is_runnable = case.is_some() || holds_tests(self.snapshot, &test.file);
        render(self.invocation(&test.file, case.as_ref()).filter(|_| is_runnable)).pop()
    }

    /// The fewest commands that run these files, each of which holds tests, and the files that they do not run.
    pub fn commands<'f>(&self, files: impl Iterator<Item = &'f File>) -> (Vec<String>, Vec<&'f File>) {
        let (mut invocations, mut others) = (Vec::new(), Vec::new());
        for file in files.filter(|file| self.snapshot.file(file.path.as_str()).is_some()) {
            match self.invocation(file, None) {
                Some(invocation) => invocations.push((file, invocation)),
                None => others.push(file),
            }
        }
        let of_other = |file: &File| self.invocation(file, None).filter(|_| holds_tests(self.snapshot, file));
        name_folders(self.snapshot, &mut invocations, of_other);
        (render(invocations.into_iter().map(|(_, invocation)| invocation)), others)
    }

    fn invocation(&self, file: &File, case: Option<&Definition>) -> Option<Invocation> {
        let (qualified_name, parent) = (case.map(Definition::qualified_name), case.and_then(Definition::parent));
        let parent = parent.as_ref().map(|parent| parent.symbol().name.as_str());
        let case = case.zip(qualified_name.as_deref()).map(|(it, qualified_name)| Case {
            name: &it.symbol().name,
            qualified_name,
            parent,
        });
        file.language?.testing.runner?(&RunnerFiles(self.snapshot), &file.path, case.as_ref())
    }
}

/// The test case around a use. None if the use is in a helper.
pub(super) fn case_around(snapshot: &Snapshot, test: &Reached) -> Option<Definition> {
    let around = std::iter::successors(test.from.clone(), Definition::parent);
    around.filter(|definition| is_case(snapshot, Some(definition))).last()
}

/// Whether a runner calls this very function, which is test code.
pub(super) fn is_case(snapshot: &Snapshot, definition: Option<&Definition>) -> bool {
    let Some((definition, language)) = definition.and_then(|it| Some((it, it.file.language?))) else { return false };
    snapshot.text(&definition.file).is_ok_and(|text| language.is_case(&definition.facts, definition.symbol(), &text))
}

/// Whether a file of test code has tests to run. A `conftest.py` stands for those of its folder.
pub(super) fn holds_tests(snapshot: &Snapshot, file: &File) -> bool {
    let (Some(language), Ok(facts), Ok(text)) = (file.language, snapshot.facts(file), snapshot.text(file)) else {
        return false;
    };
    language.running.folder_setup.contains(&file.path.stem()) || language.holds_tests(&file.path, &facts, &text)
}

/// Writes invocations as shell commands. Those that differ only in the tests that they select become one command.
fn render(invocations: impl IntoIterator<Item = Invocation>) -> Vec<String> {
    let mut groups = BTreeMap::<_, (usize, fn(Vec<String>) -> Vec<String>, Vec<Option<String>>)>::new();
    let mut seen = FxHashSet::default();
    for (order, Invocation { folder, before, program, selector, join, .. }) in invocations.into_iter().enumerate() {
        let (first, _, selectors) = groups.entry((folder, before, program)).or_insert((order, join, Vec::new()));
        if seen.insert((*first, selector.clone())) {
            selectors.push(selector);
        }
    }
    let mut groups: Vec<_> = groups.into_iter().collect();
    groups.sort_by_key(|(_, (order, ..))| *order);
    let commands = groups.into_iter().map(|((folder, before, program), (_, join, selectors))| {
        let selection = selectors.into_iter().collect::<Option<Vec<_>>>().map(join).unwrap_or_default();
        let command = program.iter().chain(&selection).map(|word| quote(word)).collect::<Vec<_>>().join(" ");
        let command = format!("{before}{command}");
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

#[cfg(test)]
mod tests {
    use super::*;

    fn invocation(folder: &str, program: &str, selector: Option<&str>) -> Invocation {
        let folder = if folder.is_empty() { RelPath::root() } else { RelPath::parse(folder).unwrap() };
        let (program, selector) = (vec![program.into()], selector.map(Into::into));
        Invocation { folder, before: "", program, selector, join: |all| all, folders: None }
    }

    #[test]
    fn invocations_of_one_program_are_joined_in_the_order_of_the_first() {
        let all = [("vitest", "b"), ("pytest", "my tests"), ("vitest", "a"), ("vitest", "b")];
        let commands = render(all.map(|(program, selector)| invocation("", program, Some(selector))));
        assert_eq!(commands, ["vitest b a", "pytest 'my tests'"]);
    }

    #[test]
    fn a_run_of_everything_makes_selectors_needless() {
        assert_eq!(render([Some("a"), None].map(|selector| invocation("", "pytest", selector))), ["pytest"]);
    }
}
