//! The commands that run the tests of an impact, and a list of the affected tests that those commands may miss.

use super::blind_spots::listed;
use super::runner::Runner;
use super::selection::Selection;
use super::subject::Subjects;
use super::test_files::TestFile;
use crate::unseen::{Account, Cause};
use crate::workspace::Snapshot;

pub struct TestRun {
    /// For all the test files that were found.
    pub commands: Vec<String>,
    /// The tests that may be affected and that the commands do not run, each kind in a phrase.
    pub left_out: Vec<String>,
}

impl TestRun {
    /// `not_found` says where tests may have been missed; see [`not_found`].
    pub(super) fn new(snapshot: &Snapshot, tests: &[TestFile], not_found: Vec<String>) -> TestRun {
        let (commands, mut others) = Runner::new(snapshot).commands(TestFile::runnable(tests));
        // With no command at all, nothing can pass for a whole run.
        others.retain(|_| !commands.is_empty());
        let without_runner = listed("test files without a known runner", others.iter().map(|file| &file.path));
        let paths = tests.iter().map(|it| &it.file.path);
        let elsewhere = listed("tests of other repositories", paths.filter(|path| snapshot.guest_of(path).is_some()));
        TestRun { commands, left_out: without_runner.into_iter().chain(elsewhere).chain(not_found).collect() }
    }
}

/// Where there may be tests to which no way was found.
pub(super) fn not_found(subjects: &Subjects, selection: Option<&Selection>, unseen: &Account) -> Vec<String> {
    let mut kinds = Vec::new();
    if selection.is_none() {
        kinds.push("tests that only `ctx tests` (select_tests) finds in a workspace this large".to_owned());
    }
    if subjects.is_cut {
        kinds.push("tests of changes that were not compared".to_owned());
    } else if let Some(selection) = selection.filter(|it| it.tests.iter().any(|test| test.evidence.is_none())) {
        kinds.push(match selection.everything_because.first() {
            Some(cause) => format!("all other tests, though {cause}"),
            None => "tests that load code which could not be parsed".to_owned(),
        });
    }
    if unseen.files.iter().any(|file| file.cause != Cause::Docs) {
        kinds.push("tests behind text that could not be followed".to_owned());
    }
    kinds
}
