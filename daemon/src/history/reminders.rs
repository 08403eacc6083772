//! The usual companions of changed code that were not changed with it.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::companions::{self, Companion, MAX_FILES_OF_COMMIT};
use super::{HistorySubject, Reach, trace};
use crate::model::RelPath;
use crate::source::git::Repository;
use crate::symbols::Group;
use crate::workspace::{Definition, Snapshot};

const RECENT_COMMITS: usize = 500;
/// A reminder interrupts, so it takes more than a companion that `history` lists.
const MIN_TOGETHER: u32 = 3;
const MIN_SHARE: f32 = 0.7;
const MAX_REMINDERS: usize = 3;
const MAX_SYMBOLS_TRACED: usize = 8;
const MAX_TIME: Duration = Duration::from_secs(2);

pub struct Reminder {
    pub companion: Companion,
    /// The path or the qualified name of what has changed.
    pub of: String,
}

/// The files that each of some commits wrote.
type Commits = Arc<Vec<Vec<RelPath>>>;

/// The recent commits, with the one that they lead up to.
#[derive(Default)]
struct RecentChanges(Mutex<(Option<String>, Commits)>);

/// `touched` are all files that differ from the base, and `edited` the symbols in them that do. The surest come first.
pub fn reminders(snapshot: &Snapshot, touched: &BTreeSet<RelPath>, edited: &[&Definition]) -> Vec<Reminder> {
    let recent = recent_changes(snapshot);
    let is_untouched = |it: &Companion| it.together >= MIN_TOGETHER && !touched.contains(&it.path);
    let (mut found, mut subjects) = (Vec::new(), Vec::new());
    for path in touched.iter().filter(|path| snapshot.file(path.as_str()).is_some()) {
        let commits = recent.iter().filter(|paths| paths.contains(path));
        let candidates = companions::counted(snapshot, commits, path).into_iter().filter(is_untouched);
        let (usual, occasional): (Vec<_>, Vec<_>) = candidates.partition(|it| it.share() >= MIN_SHARE);
        found.extend(usual.into_iter().map(|companion| Reminder { companion, of: path.to_string() }));
        // What is occasional for a file may be usual for one of its functions.
        let in_file = edited.iter().filter(|it| it.file.path == *path && !occasional.is_empty());
        subjects.extend(in_file.map(|&it| HistorySubject::Symbol(Group { fragments: vec![it.clone()] })));
    }
    subjects.truncate(MAX_SYMBOLS_TRACED);
    let reach = Reach { most_commits: RECENT_COMMITS, with_diffs: false };
    let traced = trace(&snapshot.until(Instant::now() + MAX_TIME), &subjects, reach);
    for (subject, past) in subjects.iter().zip(traced.subjects) {
        let of = subject.definition().map(Definition::qualified_name).unwrap_or_default();
        let usual = past.into_iter().flat_map(|past| past.companions).filter(|it| it.share() >= MIN_SHARE);
        found.extend(usual.filter(is_untouched).map(|companion| Reminder { companion, of: of.clone() }));
    }
    found.sort_by(|a, b| b.companion.sureness().total_cmp(&a.companion.sureness()));
    let mut named = BTreeSet::new();
    found.into_iter().filter(|it| named.insert(it.companion.path.clone())).take(MAX_REMINDERS).collect()
}

fn recent_changes(snapshot: &Snapshot) -> Commits {
    let (state, head) = (snapshot.feature_state(RecentChanges::default), &snapshot.head().revision);
    let mut recent = state.0.lock();
    if recent.0 != *head {
        let commits =
            Repository::discover(snapshot.root()).map(|it| it.recent_changes(RECENT_COMMITS, MAX_FILES_OF_COMMIT));
        let inside =
            commits.iter().flatten().map(|paths| paths.iter().filter_map(|it| snapshot.root().strip(it)).collect());
        *recent = (head.clone(), Arc::new(inside.collect()));
    }
    recent.1.clone()
}
