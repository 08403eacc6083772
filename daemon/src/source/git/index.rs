//! What git's index says: which paths are tracked, and which of them are not meant to be on the disk.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use gix::bstr::{BStr, BString};
use gix::index::entry::Flags;
use gix::index::{File, State};

use super::{GitError, Repository};

/// The absolute paths that git tracks without keeping their files in the work tree itself.
#[derive(Default)]
pub(in crate::source) struct KeptElsewhere {
    pub submodules: Vec<PathBuf>,
    /// Left out of a sparse checkout. A folder that is missing stands for everything in it.
    pub sparse: Vec<PathBuf>,
}

impl Repository {
    pub(in crate::source) fn index_file(&self) -> PathBuf {
        self.local().index_path()
    }

    /// The paths in git's index, relative to the work tree and in byte order. Empty if there is no index.
    pub(in crate::source) fn tracked_paths(&self) -> Vec<Box<[u8]>> {
        let Ok(index) = self.read_index() else { return Vec::new() };
        index.entries().iter().map(|entry| Box::from(&**entry.path(&index))).collect()
    }

    pub(in crate::source) fn kept_elsewhere(&self) -> Result<KeptElsewhere, GitError> {
        let (index, mut kept) = (self.read_index()?, KeptElsewhere::default());
        for entry in index.entries() {
            let absolute = || self.absolute(entry.path(&index));
            if entry.flags.contains(Flags::SKIP_WORKTREE) {
                let absolute = absolute();
                if kept.sparse.last().is_none_or(|last| !absolute.starts_with(last)) {
                    // The flag alone is also how people hide their edits to a file that is there.
                    let missing = absolute.ancestors().take_while(|path| path.symlink_metadata().is_err()).last();
                    kept.sparse.extend(missing.or(entry.mode.is_sparse().then_some(&*absolute)).map(Path::to_owned));
                }
            } else if entry.mode.is_submodule() {
                kept.submodules.push(absolute());
            }
        }
        Ok(kept)
    }

    /// The index with an entry for every file. A sparse index has only one for each folder outside the checkout.
    pub(super) fn full_index(&self) -> Result<State, GitError> {
        let (index, repository) = (State::from(self.read_index()?), self.local());
        if !index.is_sparse() {
            return Ok(index);
        }
        let mut full = State::new(index.object_hash());
        full.set_timestamp(index.timestamp());
        for entry in index.entries() {
            if !entry.mode.is_sparse() {
                full.dangerously_push_entry(entry.stat, entry.id, entry.flags, entry.mode, entry.path(&index));
                continue;
            }
            // The folder's path ends in a slash, so its files sort where it stood.
            let folder = repository.index_from_tree(&entry.id)?;
            for file in folder.entries() {
                let path = BString::from([&**entry.path(&index), &**file.path(&folder)].concat());
                full.dangerously_push_entry(file.stat, file.id, entry.flags, file.mode, BStr::new(&path));
            }
        }
        Ok(full)
    }

    pub(super) fn absolute(&self, relative: &[u8]) -> PathBuf {
        self.work_tree.join(OsStr::from_bytes(relative))
    }

    fn read_index(&self) -> Result<File, GitError> {
        let (file, hash, skip_checksum) = (self.index_file(), self.local().object_hash(), true);
        match file.metadata() {
            // Not a FIFO, which would never finish opening, and not so short that it lacks its checksum.
            Ok(found) if !found.is_file() || found.len() < hash.len_in_bytes() as u64 => Err(GitError::DamagedIndex),
            _ => Ok(File::at_or_default(file, hash, skip_checksum, Default::default())?),
        }
    }
}
