//! Checks that reports fit the checkout, and turns their lines into functions. Keeps all of them or none.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::{Path, PathBuf};

use super::formats::{self, MeasuredFile, Report, Unreadable};
use super::functions::{Cut, functions};
use super::labels::{Label, Labels, Part, is_test_file};
use super::paths::{holds_code, locate};
use super::record::{self, Function, LabelId, RecordedCode, Run, Test, TestIndex};
use crate::model::{Name, RelPath, Role, Text, clip, escape_path, some_of, stable_hash};
use crate::workspace::{Changed, File, NoFile, Snapshot};

const MAX_QUOTED_BYTES: usize = 120;

#[derive(Debug, thiserror::Error)]
pub enum ImportFailure {
    #[error("{path}: {cause}. Nothing was recorded")]
    Report { path: String, cause: Misfit },
    #[error("the checkout is still being indexed; run `ctx index`, then observe again")]
    Pending,
    #[error(transparent)]
    NoTest(#[from] NoFile),
    #[error("{0}/ has no test file directly in it; name the test file or the folder that was run")]
    NoTestInFolder(RelPath),
    #[error(transparent)]
    Changed(#[from] Changed),
    #[error("cannot keep the observations: {0}")]
    Storage(#[from] io::Error),
    #[error("the request was cancelled")]
    Cancelled,
}

#[derive(Debug, thiserror::Error)]
pub enum Misfit {
    #[error(transparent)]
    Unreadable(#[from] Unreadable),
    #[error("it shows no code that ran")]
    Empty,
    #[error("none of its files, such as {0}, is code of this checkout")]
    OtherProject(String),
    #[error("{0} changed after it was written, so its lines may mean other code; run the tests again")]
    Outdated(String),
    #[error(
        "it has code on line {line} of {path}, where there is none; it is of another version, so run the tests again"
    )]
    OtherVersion { path: RelPath, line: u32 },
    #[error(
        "it does not say which test ran what; record with test names (`pytest --cov --cov-context=test`, `coverage \
         json --show-contexts`, LCOV's `TN:`), or run one test file or package at a time and name it with `--test`"
    )]
    NoLabels,
    #[error("none of its test names, such as `{0}`, means one test file of this checkout; name that with `--test`")]
    UnknownLabels(String),
    #[error(transparent)]
    Changed(#[from] Changed),
}

pub struct Imported {
    pub test_files: u32,
    /// Those that some test ran.
    pub functions: u32,
    pub notes: Vec<String>,
}

/// `test` is the test file or folder that all of the reports are of. Without it, they have to tell.
pub fn import(snapshot: &Snapshot, reports: &[PathBuf], test: Option<&str>) -> Result<Imported, ImportFailure> {
    if snapshot.pending_files() > 0 {
        return Err(ImportFailure::Pending);
    }
    let named = test.map(|test| named_test(snapshot, test)).transpose()?;
    let mut importer = Importer::new(snapshot);
    for (number, path) in (0..).zip(reports) {
        if snapshot.is_cancelled() {
            return Err(ImportFailure::Cancelled);
        }
        let failure = |cause| ImportFailure::Report { path: escape_path(path), cause };
        importer.add_report(number, path, named.as_ref()).map_err(failure)?;
    }
    for file in snapshot.files().filter(|file| is_test_file(file)) {
        importer.add_code(file, None, &[])?;
    }
    let Importer { mut run, notes, .. } = importer;
    keep_labels_of_what_runs_once(&mut run);
    let functions = run.code.values().flat_map(|code| &code.functions).filter(|it| !it.ran_by.is_empty()).count();
    let imported = Imported { test_files: run.tests.len() as u32, functions: functions as u32, notes };
    record::add(snapshot, run)?;
    Ok(imported)
}

/// No other label is ever compared, and there are as many as tests.
fn keep_labels_of_what_runs_once(run: &mut Run) {
    let mut kept = BTreeSet::<LabelId>::new();
    for code in run.code.values() {
        kept.extend(&code.loaded_under);
        kept.extend(code.functions.iter().filter(|it| it.runs_once).flat_map(|it| &it.ran_under));
    }
    for function in run.code.values_mut().flat_map(|code| &mut code.functions) {
        function.ran_under.retain(|label| kept.contains(label));
    }
}

fn named_test(snapshot: &Snapshot, path: &str) -> Result<Label, ImportFailure> {
    let scope = snapshot.locate_scope(path)?;
    match snapshot.file(scope.as_str()) {
        Some(file) => Ok(Label { files: vec![file.clone()], part: Part::Whole }),
        None => tests_in(snapshot, &scope).ok_or(ImportFailure::NoTestInFolder(scope)),
    }
}

fn tests_in(snapshot: &Snapshot, folder: &RelPath) -> Option<Label> {
    let inside = snapshot.files_under(folder).filter(|file| file.path.folder() == folder.as_str());
    let files: Vec<File> = inside.filter(|file| is_test_file(file)).cloned().collect();
    (!files.is_empty()).then_some(Label { files, part: Part::Whole })
}

/// Some lines of a file, and the tests that ran them, each with the name of the case. No test means outside all tests.
type Execution<'a> = (LabelId, &'a BTreeSet<u32>, Vec<(TestIndex, Option<Name>)>);

struct Importer<'s> {
    snapshot: &'s Snapshot,
    labels: Labels<'s>,
    run: Run,
    test_indexes: BTreeMap<RelPath, TestIndex>,
    notes: Vec<String>,
}

impl<'s> Importer<'s> {
    fn new(snapshot: &'s Snapshot) -> Importer<'s> {
        let files = snapshot.files().filter(|file| file.role != Role::Docs);
        let contents = files.map(|file| (file.path.clone(), Some(file.content))).collect();
        let run = Run { contents, ..Run::default() };
        Importer { snapshot, labels: Labels::new(snapshot), run, test_indexes: BTreeMap::new(), notes: Vec::new() }
    }

    fn add_report(&mut self, number: u32, path: &Path, named: Option<&Label>) -> Result<(), Misfit> {
        let (snapshot, report) = (self.snapshot, formats::read(path)?);
        let (example, _) = report.files.iter().find(|(_, file)| !file.ran.is_empty()).ok_or(Misfit::Empty)?;
        let located = locate(snapshot, report.files.keys().map(String::as_str));
        let measured: Vec<(&File, &MeasuredFile)> =
            located.iter().map(|(&at, file)| (file, &report.files[at])).collect();
        if measured.is_empty() {
            return Err(Misfit::OtherProject(clip(example, MAX_QUOTED_BYTES).into_owned()));
        }
        let labels = self.find_labels(path, &measured, named)?;
        if labels.is_empty() {
            self.check_folders(&report, &measured)?;
        }

        let is_newer = |file: &&File| file.stamp.mtime_ns > report.modified_ns;
        let involved = measured.iter().map(|&(file, _)| file).chain(labels.values().flat_map(|label| &label.files));
        let newer: BTreeSet<&RelPath> = involved.filter(is_newer).map(|file| &file.path).collect();
        if !newer.is_empty() {
            return Err(Misfit::Outdated(some_of(&Vec::from_iter(newer))));
        }
        for file in snapshot.files().filter(is_newer).filter(|file| holds_code(file)) {
            self.run.contents.insert(file.path.clone(), None);
        }
        self.run.reports.extend(snapshot.root().relativize(&escape_path(path)).ok());

        for (file, lines) in measured {
            check_lines(file, &*snapshot.text(file)?, lines, report.lists_statements)?;
            let beside =
                labels.is_empty().then(|| tests_in(snapshot, &file.path.parent().unwrap_or_default())).flatten();
            let executions = lines.ran.iter().map(|(label, lines)| {
                let id = stable_hash(&[&number.to_le_bytes(), label.as_bytes()]) as LabelId;
                let label = labels.get(label.as_str()).or(beside.as_ref());
                (id, lines, label.map(|label| self.add_tests(number, label, beside.is_some())).unwrap_or_default())
            });
            let executions: Vec<Execution> = executions.collect();
            self.add_code(file, Some(number), &executions)?;
        }
        let foreign = report.files.len() - located.len();
        if foreign > 0 {
            self.notes.push(format!("{}: {foreign} of its files are no code of this checkout", escape_path(path)));
        }
        Ok(())
    }

    /// Empty if neither the report, its file name nor the user names a test.
    fn find_labels<'r>(
        &mut self,
        path: &Path,
        measured: &[(&File, &'r MeasuredFile)],
        named: Option<&Label>,
    ) -> Result<BTreeMap<&'r str, Label>, Misfit> {
        let all: BTreeSet<&str> = measured.iter().flat_map(|&(_, file)| file.ran.keys().map(String::as_str)).collect();
        let for_all = |label: &Label| all.iter().map(|&text| (text, label.clone())).collect::<BTreeMap<_, _>>();
        if let Some(named) = named {
            return Ok(for_all(named));
        }
        let (mut found, mut unknown) = (BTreeMap::new(), Vec::new());
        for &text in all.iter().filter(|text| !text.is_empty()) {
            match self.labels.find(text) {
                Some(label) => _ = found.insert(text, label),
                None => unknown.push(clip(text, MAX_QUOTED_BYTES)),
            }
        }
        let by_file_name = || self.labels.find(path.file_stem()?.to_str()?);
        if let Some(label) = found.is_empty().then(by_file_name).flatten() {
            return Ok(for_all(&label));
        }
        match unknown.first() {
            Some(example) if found.is_empty() => return Err(Misfit::UnknownLabels(example.to_string())),
            Some(example) => self.notes.push(format!(
                "{}: {} of its test names, such as `{example}`, mean no one test file; what they ran narrows no selection",
                escape_path(path),
                unknown.len()
            )),
            None => {}
        }
        Ok(found)
    }

    /// A report without names is of use only if each folder's code can have been run by that folder's tests alone.
    fn check_folders(&mut self, report: &Report, measured: &[(&File, &MeasuredFile)]) -> Result<(), Misfit> {
        let mut ran = measured.iter().filter(|(_, lines)| !lines.ran.is_empty());
        let has_tests = |file: &File| tests_in(self.snapshot, &file.path.parent().unwrap_or_default()).is_some();
        if !report.is_by_folder || report.has_repeats || !ran.all(|(file, _)| has_tests(file)) {
            return Err(Misfit::NoLabels);
        }
        let note = "a profile names no test, so each folder's code is taken to be run by that folder's tests, and no \
                    selection is narrowed; name the package that was run with `--test`";
        if !self.notes.iter().any(|known| known == note) {
            self.notes.push(note.into());
        }
        Ok(())
    }

    fn add_tests(&mut self, report: u32, label: &Label, is_presumed: bool) -> Vec<(TestIndex, Option<Name>)> {
        let mut added = Vec::new();
        for file in &label.files {
            let index = *self.test_indexes.entry(file.path.clone()).or_insert_with(|| {
                self.run.tests.push(Test { path: file.path.clone(), cases: Some(BTreeSet::new()), ..Test::default() });
                self.run.tests.len() as TestIndex - 1
            });
            let test = &mut self.run.tests[index as usize];
            test.reports.insert(report);
            test.is_one_of_several |= label.files.len() > 1;
            test.is_presumed |= is_presumed;
            let case = if let Part::Case(name, _) = &label.part { Some(name.clone()) } else { None };
            if label.part == Part::Whole {
                test.cases = None;
            } else if let Some(cases) = &mut test.cases {
                cases.extend(case.clone());
                if let Part::Case(name, Some(class)) = &label.part {
                    cases.insert(format!("{class}.{name}").into());
                }
            }
            added.push((index, case));
        }
        added
    }

    fn add_code(&mut self, file: &File, report: Option<u32>, executions: &[Execution]) -> Result<(), Changed> {
        if executions.is_empty()
            && let Some(code) = self.run.code.get_mut(&file.path)
        {
            code.reports.extend(report);
            return Ok(());
        }
        let (facts, text) = (self.snapshot.facts(file)?, self.snapshot.text(file)?);
        let cut = Cut::new(file, &facts, &text);
        let indexes: Vec<_> = functions(&facts).map(|(index, _)| index).collect();
        let code = self.run.code.entry(file.path.clone()).or_insert_with(|| {
            let unrun = |&index: &u32| Function {
                fingerprint: cut.fingerprint(index),
                ran_by: BTreeMap::new(),
                ran_outside_tests: false,
                runs_once: cut.runs_once(index),
                ran_under: BTreeSet::new(),
            };
            RecordedCode {
                reports: BTreeSet::new(),
                functions: indexes.iter().map(unrun).collect(),
                rest: cut.digests(None),
                loaded_under: BTreeSet::new(),
            }
        });
        code.reports.extend(report);
        for (label, lines, tests) in executions {
            if lines.iter().any(|&line| cut.owner(line).is_none()) && tests.iter().any(|(_, case)| case.is_some()) {
                code.loaded_under.insert(*label);
            }
            let owners: BTreeSet<_> = lines.iter().filter_map(|&line| cut.owner(line)).collect();
            for at in owners.iter().filter_map(|owner| indexes.binary_search(owner).ok()) {
                let function = &mut code.functions[at];
                function.ran_under.insert(*label);
                function.ran_outside_tests |= tests.is_empty();
                for (test, case) in tests {
                    let known = function.ran_by.entry(*test).or_default();
                    *known = known.take().or_else(|| case.clone());
                }
            }
        }
        Ok(())
    }
}

/// Reports hold no digest of the source, but one of another version soon speaks of lines that cannot run.
fn check_lines(file: &File, text: &Text, lines: &MeasuredFile, lists_statements: bool) -> Result<(), Misfit> {
    // Even an empty module runs its first line.
    let past_the_end = Some(lines.last_line).filter(|&line| line > text.line_count().max(1));
    let mut ran = lines.ran.values().flatten().copied();
    let blank = ran.find(|&line| lists_statements && line > 1 && text.line(line).trim().is_empty());
    past_the_end.or(blank).map_or(Ok(()), |line| Err(Misfit::OtherVersion { path: file.path.clone(), line }))
}
