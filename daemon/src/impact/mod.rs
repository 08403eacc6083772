//! What would break if this changed: who depends on it, which tests show it, and what could not be seen. Stands on
//! the graph's edges, and on its resolver for names that are gone.

mod aliases;
mod bases;
mod blind_spots;
mod changes;
mod compare;
mod dangling;
mod edited;
mod listing;
mod misfits;
mod reach;
mod reached;
mod relatives;
mod required_members;
mod review;
mod runner;
mod selection;
mod stranded;
mod subject;
mod test_files;
mod test_folders;
mod test_run;
mod tested;
mod version;
mod wired;

pub use bases::Bases;
pub use changes::{ChangesError, before_changes, changes_since};
pub use edited::changes_from;
pub use listing::{ImpactListing, ListedTest, line_of};
pub use reached::{Dependence, Reached};
pub use review::Review;
pub use runner::Runner;
pub use selection::{SelectedTest, Selection, select_tests};
pub use subject::{ChangeKind, Subject, Subjects};
pub use test_files::{TestFile, tests_reaching};
pub use test_run::TestRun;

use crate::graph::resolve_at;
use crate::servers::Servers;
use crate::unseen::{Account, Inquiry};
use crate::workspace::Snapshot;

pub const DEFAULT_DEPTH: u32 = 3;
pub const MAX_DEPTH: u32 = 10;
/// A selection reads all code once and keeps a summary of it. Past this, only a request for one pays for that.
const MAX_LINES_TO_SELECT: u64 = 1_000_000;

pub struct Impact {
    /// Outside tests, in the order in which they should be looked at.
    pub affected: Vec<Reached>,
    /// The likeliest to fail first.
    pub tests: Vec<TestFile>,
    pub run: TestRun,
    /// They include the sentences of `unseen`.
    pub blind_spots: Vec<String>,
    pub unseen: Account,
    /// Empty for subjects that a request named.
    pub review: Review,
}

impl Impact {
    pub fn test_count(&self) -> usize {
        self.tests.iter().map(|file| file.tests.len()).sum()
    }
}

/// Follows `depth` steps of callers. Language servers are asked about the first.
pub fn impact(servers: &Servers, subjects: &Subjects, depth: u32) -> Impact {
    let snapshot = servers.snapshot();
    let reach = reach::from(servers, &subjects.list, depth);
    let direct = reach.found.iter().chain(&reach.chance_leads).filter(|place| place.distance == 1);
    let listed = direct.filter_map(|place| Some((&place.file, place.span?.start)));
    let unseen = match &subjects.list[..] {
        [] => Account::default(),
        list => {
            Inquiry::new(list.iter().flat_map(Subject::sought)).besides(listed).resolving(resolve_at).account(snapshot)
        }
    };
    let blind_spots = blind_spots::of(snapshot, subjects, &reach, &unseen, depth);
    let selection = is_small_enough_to_select(snapshot.home()).then(|| select_tests(snapshot.home(), subjects));
    let review = review::of(snapshot, &subjects.list, &reach, selection.as_ref());
    let not_found = test_run::not_found(subjects, selection.as_ref(), &unseen);
    let is_served = !reach.routes.is_empty() || reach.found.iter().any(Reached::is_route);
    let (tests, mut affected): (Vec<_>, Vec<_>) = reach.found.into_iter().partition(Reached::is_test);
    affected.sort_by_key(|place| (place.distance, place.urgency(), place.certainty()));
    let mut tests = test_files::rank(snapshot, &subjects.list, tests);
    if let Some(selection) = selection {
        tests = test_files::with_selected(tests, selection, is_served);
    }
    // No command here runs the tests of another repository.
    tests.sort_by_key(|it| snapshot.guest_of(&it.file.path).is_some());
    Impact { affected, run: TestRun::new(snapshot, &tests, not_found), tests, blind_spots, unseen, review }
}

/// The places that use the subjects themselves, and those that the subjects have left behind.
pub fn direct_dependants(servers: &Servers, subjects: &Subjects) -> Vec<Reached> {
    reach::from(servers, &subjects.list, 0).found.into_iter().filter(|place| place.distance == 1).collect()
}

fn is_small_enough_to_select(snapshot: &Snapshot) -> bool {
    let code = snapshot.files().filter(|file| file.language.is_some_and(|language| language.holds_code()));
    code.map(|file| u64::from(file.line_count)).sum::<u64>() <= MAX_LINES_TO_SELECT
}
