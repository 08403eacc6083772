//! The files that usually change with some code. Only indexed files count, so none that is secret or excluded is named.

use std::cmp::Reverse;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::step::Archive;
use crate::model::RelPath;
use crate::source::git::LogEntry;
use crate::workspace::Snapshot;

/// A larger commit reformats or renames, and says nothing of what belongs together.
pub(super) const MAX_FILES_OF_COMMIT: usize = 30;
/// Habits change, and so do the names of files.
const MAX_COMMITS_COUNTED: usize = 30;
const MAX_COMPANIONS: usize = 8;
const MIN_TOGETHER: u32 = 2;
const MIN_SURENESS: f32 = 0.4;

#[derive(Clone, Debug, PartialEq)]
pub struct Companion {
    pub path: RelPath,
    /// It was changed by so many of the commits that were counted.
    pub together: u32,
    pub counted: u32,
}

impl Companion {
    pub(super) fn share(&self) -> f32 {
        self.together as f32 / self.counted as f32
    }

    /// The share, had one more commit left it alone. Of equal shares, that of more commits is surer.
    pub(super) fn sureness(&self) -> f32 {
        self.together as f32 / (self.counted + 1) as f32
    }
}

/// `commits` changed the code that stands in `own`, and the latest is first.
pub(super) fn of_commits<'a>(
    archive: &Archive,
    commits: impl Iterator<Item = &'a Rc<LogEntry>>,
    own: &RelPath,
) -> Vec<Companion> {
    let Archive { snapshot, log, .. } = archive;
    let written = commits.filter_map(|commit| {
        let [parent] = commit.parents[..] else { return None };
        let changes = log.changes(log.entry(parent).ok()?.tree, commit.tree, MAX_FILES_OF_COMMIT).ok()??;
        Some(Vec::from_iter(changes.iter().filter_map(|change| snapshot.root().strip(&change.absolute))))
    });
    let mut found = counted(snapshot, written, own);
    found.retain(|companion| companion.together >= MIN_TOGETHER && companion.sureness() >= MIN_SURENESS);
    found.truncate(MAX_COMPANIONS);
    found
}

/// Every other file of the latest of some commits, the most frequent first.
pub(super) fn counted(
    snapshot: &Snapshot,
    commits: impl Iterator<Item = impl AsRef<[RelPath]>>,
    own: &RelPath,
) -> Vec<Companion> {
    let (mut counts, mut counted) = (FxHashMap::<RelPath, u32>::default(), 0);
    for paths in commits.take(MAX_COMMITS_COUNTED) {
        let others = paths.as_ref().iter().filter(|path| *path != own && snapshot.file(path.as_str()).is_some());
        others.for_each(|path| *counts.entry(path.clone()).or_default() += 1);
        counted += 1;
    }
    let mut found = Vec::from_iter(counts.into_iter().map(|(path, together)| Companion { path, together, counted }));
    found.sort_by_key(|companion| (Reverse(companion.together), companion.path.clone()));
    found
}
