//! The files that the latest commits changed.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;

use gix::ObjectId;

use super::Repository;

impl Repository {
    /// The absolute paths that each of the last `count` commits wrote, along first parents, leaving out the commits
    /// that wrote more than `max_files`. It ends where the clone's history does.
    pub fn recent_changes(&self, count: usize, max_files: usize) -> Vec<Vec<PathBuf>> {
        let (repository, mut next) = (self.local(), self.head_id().ok().flatten());
        let trees = std::iter::from_fn(|| {
            let commit = repository.find_commit(next?).ok()?;
            next = commit.parent_ids().next().map(gix::Id::detach);
            Some(commit.tree_id().ok()?.detach())
        });
        let trees = Vec::from_iter(trees.take(count + 1));
        trees.windows(2).filter_map(|pair| self.written(&repository, pair[1], pair[0], max_files)).collect()
    }

    fn written(&self, repository: &gix::Repository, old: ObjectId, new: ObjectId, max: usize) -> Option<Vec<PathBuf>> {
        let (mut paths, mut folders) = (Vec::new(), vec![(self.work_tree.clone(), Some(old), new)]);
        while let Some((folder, old, new)) = folders.pop() {
            let old = old.and_then(|old| entries(repository, old)).unwrap_or_default();
            for (name, (is_folder, id)) in entries(repository, new)? {
                let before = old.get(&name).map(|&(_, id)| id);
                match is_folder {
                    _ if before == Some(id) => {}
                    true => folders.push((folder.join(OsStr::from_bytes(&name)), before, id)),
                    false if paths.len() == max => return None,
                    false => paths.push(folder.join(OsStr::from_bytes(&name))),
                }
            }
        }
        Some(paths)
    }
}

/// By name, whether each entry of a tree is a folder, and its id.
fn entries(repository: &gix::Repository, tree: ObjectId) -> Option<BTreeMap<Vec<u8>, (bool, ObjectId)>> {
    let tree = repository.find_tree(tree).ok()?;
    let entries = tree.iter().flatten();
    Some(entries.map(|entry| (entry.filename().to_vec(), (entry.mode().is_tree(), entry.object_id()))).collect())
}
