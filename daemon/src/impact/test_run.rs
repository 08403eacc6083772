//! The commands that run the tests of an impact, and a list of the affected tests that those commands may miss.

use super::blind_spots::listed;
use super::reach::Reach;
use super::runner::{Runner, holds_tests};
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
    /// `not_found` says where the walk may have missed tests; see [`not_found`].
    pub(super) fn new(snapshot: &Snapshot, tests: &[TestFile], not_found: Vec<String>) -> TestRun {
        let (commands, mut others) = Runner::new(snapshot).commands(tests.iter().map(|it| &it.file));
        // With no command at all, nothing can pass for a whole run.
        others.retain(|file| !commands.is_empty() && holds_tests(snapshot, file));
        let without_runner = listed("test files without a known runner", others.iter().map(|file| &file.path));
        TestRun { commands, left_out: without_runner.into_iter().chain(not_found).collect() }
    }
}

/// Where there may be tests that the walk did not find.
pub(super) fn not_found(subjects: &Subjects, reach: &Reach, unseen: &Account, depth: u32) -> Vec<String> {
    let has_leads = reach.further_leads > 0 || reach.found.iter().any(|it| it.evidence.is_lead() && !it.is_test());
    let too_far = format!("tests more than {depth} {} away", if depth == 1 { "step" } else { "steps" });
    let kinds = [
        (reach.at_full_depth + reach.helpers_at_full_depth > 0, too_far.as_str()),
        (!reach.cut_off.is_empty(), "tests of what was too much to follow"),
        (subjects.is_cut, "tests of changes that were not compared"),
        (has_leads, "tests behind leads"),
        (unseen.files.iter().any(|file| file.cause != Cause::Docs), "tests behind text that could not be followed"),
    ];
    kinds.into_iter().filter(|(is_so, _)| *is_so).map(|(_, kind)| kind.to_owned()).collect()
}
