//! The files that have several names. A write through one name raises an event for that name alone.

use std::collections::{BTreeMap, BTreeSet};

use super::Stamp;
use crate::model::RelPath;

#[derive(Default)]
pub(super) struct HardLinks {
    stamps: BTreeMap<RelPath, Stamp>,
    /// Inodes of two file systems may have one number, which only costs a needless look.
    by_inode: BTreeSet<(u64, RelPath)>,
}

impl HardLinks {
    /// In path order, as each was last listed.
    pub fn stamps(&self) -> impl Iterator<Item = (&RelPath, Stamp)> {
        self.stamps.iter().map(|(path, stamp)| (path, *stamp))
    }

    /// Every known name of the linked files at or under the scopes.
    pub fn names_of<'a>(&self, scopes: impl Iterator<Item = &'a RelPath>) -> Vec<RelPath> {
        let inodes: BTreeSet<u64> = scopes.flat_map(|scope| self.under(scope)).map(|(_, stamp)| stamp.inode).collect();
        let names = |inode: u64| self.by_inode.range((inode, RelPath::root())..).take_while(move |it| it.0 == inode);
        inodes.into_iter().flat_map(names).map(|(_, path)| path.clone()).collect()
    }

    /// Takes what a scan of `scope` found. Returns whether it found a new name, whose file may have other names that
    /// were listed while it had only one.
    pub fn replace(&mut self, scope: &RelPath, found: Vec<(RelPath, Stamp)>) -> bool {
        let is_new = |(path, stamp): &(RelPath, Stamp)| self.stamps.get(path).is_none_or(|it| it.inode != stamp.inode);
        let has_new_name = found.iter().any(is_new);
        let outdated: Vec<_> = self.under(scope).map(|(path, stamp)| (stamp.inode, path.clone())).collect();
        for entry in outdated {
            self.stamps.remove(&entry.1);
            self.by_inode.remove(&entry);
        }
        self.by_inode.extend(found.iter().map(|(path, stamp)| (stamp.inode, path.clone())));
        self.stamps.extend(found);
        has_new_name
    }

    fn under<'a>(&'a self, scope: &'a RelPath) -> impl Iterator<Item = (&'a RelPath, &'a Stamp)> {
        let alike =
            self.stamps.range(scope.clone()..).take_while(|(path, _)| path.as_str().starts_with(scope.as_str()));
        alike.filter(|(path, _)| path.is_under(scope))
    }
}
