//! The files that the latest commits changed.

use std::path::PathBuf;

use super::Repository;

impl Repository {
    /// The absolute paths that each of the last `count` commits wrote, along first parents, leaving out the commits
    /// that changed more than `max_files`. It ends where the clone's history does.
    pub fn recent_changes(&self, count: usize, max_files: usize) -> Vec<Vec<PathBuf>> {
        let Ok(log) = self.log() else { return Vec::new() };
        let head = log.head().ok().flatten().and_then(|id| log.entry(id).ok());
        let entries = std::iter::successors(head, |entry| log.entry(*entry.parents.first()?).ok());
        let trees = Vec::from_iter(entries.take(count + 1).map(|entry| entry.tree));
        let changes = trees.windows(2).filter_map(|pair| log.changes(pair[1], pair[0], max_files).ok()?);
        changes.map(|all| all.into_iter().filter(|it| it.after.is_some()).map(|it| it.absolute).collect()).collect()
    }
}
