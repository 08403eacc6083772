//! The files of one commit, with those of its submodules. Judges none of them: [`crate::source::Revision`] does.

use std::collections::HashMap;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use gix::ObjectId;
use gix::objs::tree::EntryMode;
use parking_lot::Mutex;

use super::Repository;
use crate::source::{ReadFailure, SkipReason};

pub struct Commit {
    repository: Repository,
    /// None before the first commit, when there are no files.
    id: Option<ObjectId>,
    /// Those that were needed so far, by their folders.
    submodules: Mutex<HashMap<PathBuf, Option<Commit>>>,
}

impl Commit {
    pub(super) fn new(repository: &Repository, id: Option<ObjectId>) -> Commit {
        Commit { repository: repository.clone(), id, submodules: Mutex::default() }
    }

    /// In full.
    pub fn id(&self) -> Option<String> {
        self.id.map(|id| id.to_string())
    }

    pub(super) fn object_id(&self) -> Option<ObjectId> {
        self.id
    }

    pub(in crate::source) fn repository(&self) -> &Repository {
        &self.repository
    }

    /// What the file at an absolute path held.
    pub(in crate::source) fn read(&self, absolute: &Path, limit: u64) -> Result<Vec<u8>, ReadFailure> {
        let (found, mode, id) = self.entry_towards(absolute)?.ok_or(ReadFailure::Gone)?;
        if mode.is_commit() {
            let mut submodules = self.submodules.lock();
            let open = |folder: &PathBuf| Some(Commit::new(&self.repository.nested(folder)?, Some(id)));
            let submodule = submodules.entry(found.clone()).or_insert_with_key(open).as_ref();
            return submodule.filter(|_| found != absolute).ok_or_else(|| lacking(()))?.read(absolute, limit);
        }
        if mode.is_tree() || found != absolute {
            return Err(ReadFailure::Gone);
        }
        if mode.is_link() {
            return Err(SkipReason::Link.into());
        }
        let repository = self.repository.local();
        match repository.find_header(id).map_err(lacking)?.size() {
            size if size > limit => Err(SkipReason::TooLarge { size, limit }.into()),
            _ => Ok(repository.find_object(id).map_err(lacking)?.detach().data),
        }
    }

    /// The commit that this one records for the submodule at an absolute path.
    pub(super) fn submodule_id(&self, absolute: &Path) -> Option<ObjectId> {
        let (found, mode, id) = self.entry_towards(absolute).ok()??;
        (mode.is_commit() && found == absolute).then_some(id)
    }

    /// The entry at a path, or the first on the way there that is no folder.
    fn entry_towards(&self, absolute: &Path) -> Result<Option<(PathBuf, EntryMode, ObjectId)>, ReadFailure> {
        let mut reached = self.repository.work_tree().to_owned();
        let (Some(commit), Ok(relative)) = (self.id, absolute.strip_prefix(&reached)) else { return Ok(None) };
        let repository = self.repository.local();
        let mut tree = repository.find_commit(commit).map_err(lacking)?.tree().map_err(lacking)?;
        for name in relative {
            let found = tree.find_entry(name.as_bytes()).map(|entry| (entry.mode(), entry.object_id()));
            let Some((mode, id)) = found else { break };
            reached.push(name);
            if !mode.is_tree() || reached == absolute {
                return Ok(Some((reached, mode, id)));
            }
            tree = repository.find_tree(id).map_err(lacking)?;
        }
        Ok(None)
    }
}

/// A shallow or partial clone lacks objects, and fetching them would run what its settings name.
fn lacking<E>(_: E) -> ReadFailure {
    SkipReason::Unreadable("missing from this clone's history".to_owned()).into()
}
