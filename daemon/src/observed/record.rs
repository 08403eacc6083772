//! What is kept of the observed runs: one file in the workspace's cache folder, which is read on first need.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::Arc;
use std::{fs, io};

use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

use super::functions::Fingerprint;
use crate::model::{ContentId, Name, RelPath};
use crate::store::sealed;
use crate::workspace::Snapshot;

/// Raise this when a [`Run`] or its digests change.
const FORMAT_VERSION: u8 = 1;

/// A hash of a label and its report. A collision only selects a test too many.
pub type LabelId = u32;

/// A place in [`Run::tests`].
pub type TestIndex = u32;

/// The reports of one import, which all fit one version of the checkout.
#[derive(Default, Serialize, Deserialize)]
pub struct Run {
    pub tests: Vec<Test>,
    /// Every file that is not documentation. None if it is not known what the tests saw of it.
    pub contents: BTreeMap<RelPath, Option<ContentId>>,
    /// The files that were measured, and test code.
    pub code: BTreeMap<RelPath, RecordedCode>,
    /// The reports themselves, whose changes mean nothing.
    pub reports: BTreeSet<RelPath>,
}

/// A test file.
#[derive(Default, Serialize, Deserialize)]
pub struct Test {
    pub path: RelPath,
    /// The tests in it that are known to have run, each also as `Class.name` if its label says so. None means all.
    pub cases: Option<BTreeSet<Name>>,
    /// The numbers of the reports that speak of it.
    pub reports: BTreeSet<u32>,
    /// The report does not tell it from the other test files of its folder.
    pub is_one_of_several: bool,
    /// The report does not name it; it only stands beside the code that ran.
    pub is_presumed: bool,
}

#[derive(Serialize, Deserialize)]
pub struct RecordedCode {
    /// The numbers of the reports that measured it.
    pub reports: BTreeSet<u32>,
    pub functions: Vec<Function>,
    /// The digests of the lines outside all functions.
    pub rest: Vec<u32>,
    /// The labels under which those lines ran, as when a test is the first to import a module.
    pub loaded_under: BTreeSet<LabelId>,
}

#[derive(Serialize, Deserialize)]
pub struct Function {
    pub fingerprint: Fingerprint,
    /// Each with the name of one test in it that did, if known.
    pub ran_by: BTreeMap<TestIndex, Option<Name>>,
    /// It also ran under no test, as on import, so any test may depend on it.
    pub ran_outside_tests: bool,
    /// It runs for the first test that needs it, and the later ones share the result.
    pub runs_once: bool,
    pub ran_under: BTreeSet<LabelId>,
}

/// The newest first. A test file counts only in the first run that has it.
pub type Runs = Vec<Arc<Run>>;

struct Loaded(Mutex<Runs>);

fn file(snapshot: &Snapshot) -> PathBuf {
    snapshot.cache_folder().join("observed")
}

fn loaded(snapshot: &Snapshot) -> Arc<Loaded> {
    snapshot.feature_state(|| {
        let decode = |bytes: Vec<u8>| postcard::from_bytes::<Runs>(bytes.strip_prefix(&[FORMAT_VERSION])?).ok();
        Loaded(Mutex::new(sealed::read(&file(snapshot)).and_then(decode).unwrap_or_default()))
    })
}

pub fn is_empty(snapshot: &Snapshot) -> bool {
    loaded(snapshot).0.lock().is_empty()
}

/// Each run with those of its tests that no later run has.
pub fn current(snapshot: &Snapshot) -> Vec<(Arc<Run>, BTreeSet<TestIndex>)> {
    let runs = loaded(snapshot).0.lock().clone();
    in_force(runs)
}

fn in_force(runs: Runs) -> Vec<(Arc<Run>, BTreeSet<TestIndex>)> {
    let mut seen = BTreeSet::new();
    let with_tests = runs.into_iter().map(|run| {
        let newest = (0..).zip(&run.tests).filter(|(_, test)| seen.insert(test.path.clone()));
        let tests: BTreeSet<TestIndex> = newest.map(|(index, _)| index).collect();
        (run, tests)
    });
    with_tests.filter(|(_, tests)| !tests.is_empty()).collect()
}

pub fn add(snapshot: &Snapshot, run: Run) -> io::Result<()> {
    let loaded = loaded(snapshot);
    let mut runs = loaded.0.lock();
    let all = std::iter::once(Arc::new(run)).chain(runs.iter().cloned()).collect();
    let kept: Runs = in_force(all).into_iter().map(|(run, _)| run).collect();
    sealed::write(&file(snapshot), &postcard::to_extend(&kept, vec![FORMAT_VERSION]).map_err(io::Error::other)?)?;
    *runs = kept;
    Ok(())
}

pub fn forget(snapshot: &Snapshot) -> io::Result<()> {
    let loaded = loaded(snapshot);
    let mut runs = loaded.0.lock();
    match fs::remove_file(file(snapshot)) {
        Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(error),
        _ => runs.clear(),
    }
    Ok(())
}

#[derive(Default)]
pub struct Summary {
    /// The test files that were observed and still exist.
    pub test_files: u32,
    /// Those of them that have changed since.
    pub changed_test_files: u32,
}

pub fn summary(snapshot: &Snapshot) -> Summary {
    let mut summary = Summary::default();
    for (run, tests) in current(snapshot) {
        for file in tests.iter().filter_map(|&test| snapshot.file(run.tests[test as usize].path.as_str())) {
            summary.test_files += 1;
            summary.changed_test_files += u32::from(run.contents.get(&file.path) != Some(&Some(file.content)));
        }
    }
    summary
}
