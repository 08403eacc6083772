//! A workspace's files as a commit has them. What the walk would leave out of the disk is left out here too, even if
//! the disk no longer has it.

use std::collections::HashMap;
use std::path::Path;

use parking_lot::Mutex;

use super::folder::{Exclusions, OWN_IGNORE};
use super::git::Commit;
use super::patterns::{MAX_IGNORE_FILE_BYTES, Patterns};
use super::{ContentSource, ReadFailure, Root, SkipReason, Stamp};
use crate::model::RelPath;

pub struct Revision<'a> {
    root: &'a Root,
    commit: &'a Commit,
    /// What the root inherits.
    above: Exclusions,
    /// The rules within each folder that was needed so far.
    folders: Mutex<HashMap<RelPath, Exclusions>>,
}

impl<'a> Revision<'a> {
    /// `excludes` are the settings in force now, in gitignore syntax.
    pub fn new(root: &'a Root, commit: &'a Commit, excludes: &[String]) -> Revision<'a> {
        let own = Patterns::above(root.path(), commit.repository().work_tree(), Patterns::default(), OWN_IGNORE);
        Revision { root, commit, above: Exclusions::new(root, excludes, own), folders: Mutex::default() }
    }

    /// The outermost folder around a file that is excluded, or else the file if it is; with the reason.
    pub fn exclusion(&self, path: &RelPath) -> Option<(RelPath, SkipReason)> {
        let steps: Vec<RelPath> = std::iter::successors(Some(path.clone()), RelPath::parent).collect();
        let (mut folders, mut rules) = (self.folders.lock(), self.above.clone());
        for [inner, outer] in steps.array_windows().rev() {
            rules =
                folders.entry(outer.clone()).or_insert_with(|| self.enter(rules, &self.root.absolute(outer))).clone();
            if let Some(reason) = rules.reason(&self.root.absolute(inner), inner != path) {
                return Some((inner.clone(), reason));
            }
        }
        None
    }

    fn enter(&self, mut rules: Exclusions, folder: &Path) -> Exclusions {
        let file = folder.join(OWN_IGNORE);
        rules.own = match folder.is_dir() {
            true => rules.own.with_file(folder, &file),
            // Deleting a folder takes its ignore file with it, and is no wish to see what that hid.
            false => {
                rules.own.with_bytes(folder, &file, &self.commit.read(&file, MAX_IGNORE_FILE_BYTES).unwrap_or_default())
            }
        };
        rules
    }
}

impl ContentSource for Revision<'_> {
    fn root(&self) -> &Root {
        self.root
    }

    fn read_bytes(&self, path: &RelPath, max_bytes: u64, into: &mut Vec<u8>) -> Result<Stamp, ReadFailure> {
        if let Some((_, reason)) = self.exclusion(path) {
            return Err(reason.into());
        }
        *into = self.commit.read(&self.root.absolute(path), max_bytes)?;
        Ok(Stamp { size: into.len() as u64, ..Stamp::default() })
    }
}
