//! Finds every folder of memories that belongs to a checkout, and keeps the checkout listed in each.
//!
//! A repository can have several: two clones may each begin one before they share an origin. They are read as one.

use std::path::{Path, PathBuf};

use parking_lot::Mutex;

use super::MemoryError;
use super::checkout::{Kinship, RepositoryCheckout};
use super::durable::FolderLock;
use super::files::{FileStamp, list, memory_files, read_memory};
use super::locations::{LOCATIONS_FILE, Locations, RepositoryLocation};
use crate::model::escape_path;

pub(super) struct RepositoryFolders {
    /// Holds the folders of all repositories.
    parent: PathBuf,
    last: Mutex<FolderSearch>,
}

/// A folder of memories that a checkout reads.
#[derive(Clone)]
pub(super) struct MemoryFolder {
    pub path: PathBuf,
    /// Set if it was begun for a part of the checkout, from which its ties count: see [`RepositoryCheckout::path_of_part`].
    /// The checkout is not listed in such a folder and writes no memory there, so that a `git init` in the wrong place
    /// can be taken back.
    pub part: Option<PathBuf>,
}

#[derive(Clone, Default)]
struct FolderSearch {
    /// The result holds while these are the same.
    candidates: Vec<(PathBuf, Option<FileStamp>)>,
    /// In order of name.
    own: Vec<PathBuf>,
    of_parts: Vec<MemoryFolder>,
    /// What may hide memories of this repository.
    problems: Vec<String>,
}

impl RepositoryFolders {
    pub fn under(parent: PathBuf) -> RepositoryFolders {
        RepositoryFolders { parent, last: Mutex::default() }
    }

    /// Those of `checkout`. Lists it in them if that is news and `try_lock` gives a writer.
    pub fn find(
        &self,
        checkout: &RepositoryCheckout,
        try_lock: impl FnOnce() -> Option<FolderLock>,
        problems: &mut Vec<String>,
    ) -> Vec<MemoryFolder> {
        let folders = list(&self.parent, problems).into_iter().filter(|folder| folder.is_dir());
        // Without its list of locations, a folder is judged by its memories.
        let stamp =
            |folder: &Path| FileStamp::of_path(&folder.join(LOCATIONS_FILE)).or_else(|| FileStamp::of_path(folder));
        let candidates: Vec<_> = folders.map(|folder| (folder.clone(), stamp(&folder))).collect();
        let mut last = self.last.lock();
        if last.candidates != candidates {
            *last = search(checkout, candidates, &last.own);
            let here = checkout.location();
            // Worktrees differ in their commit, and would else replace each other's at every request.
            let is_here = |known: &RepositoryLocation| {
                (&known.path, &known.folder, &known.origin) == (&here.path, &here.folder, &here.origin)
                    && known.commit.as_ref().map_or(here.commit.is_none(), |commit| checkout.has_commit(commit))
            };
            let unlisted: Vec<_> =
                last.own.iter().filter(|it| !Locations::read(it).known.iter().any(is_here)).collect();
            if let Some(writer) = (!unlisted.is_empty()).then(try_lock).flatten() {
                // Reading goes on without it, and the next write tries again.
                for error in unlisted.iter().filter_map(|folder| register(checkout, &writer, folder).err()) {
                    tracing::warn!("{error}");
                }
            }
        }
        problems.extend_from_slice(&last.problems);
        let own = last.own.iter().map(|path| MemoryFolder { path: path.clone(), part: None });
        own.chain(last.of_parts.iter().cloned()).collect()
    }

    /// Where new memories of `checkout` go. Lists it in all its folders, so that it is known after its next move.
    pub fn for_writing(&self, checkout: &RepositoryCheckout, writer: &FolderLock) -> Result<PathBuf, MemoryError> {
        let found = self.find(checkout, || None, &mut Vec::new());
        let mut own: Vec<_> = found.into_iter().filter(|it| it.part.is_none()).map(|it| it.path).collect();
        own.sort_by_cached_key(|folder| Locations::read(folder).damage.is_some());
        let mut own = own.into_iter();
        let first = own.next().unwrap_or_else(|| self.parent.join(checkout.new_folder_name()));
        register(checkout, writer, &first)?;
        for error in own.filter_map(|folder| register(checkout, writer, &folder).err()) {
            tracing::warn!("{error}");
        }
        Ok(first)
    }
}

/// `earlier` are the folders that the last search found, which stay the checkout's if their list is lost.
fn search(
    checkout: &RepositoryCheckout,
    candidates: Vec<(PathBuf, Option<FileStamp>)>,
    earlier: &[PathBuf],
) -> FolderSearch {
    let here = checkout.location();
    let read: Vec<_> = candidates.iter().map(|(folder, _)| (folder, Locations::read(folder))).collect();
    let is_unclear = |locations: &Locations| locations.damage.is_some() || locations.known.is_empty();
    let (mut own, mut predecessors) = (Vec::new(), Vec::new());
    for &(folder, ref locations) in &read {
        for known in &locations.known {
            match checkout.kinship(&here, known) {
                Some(Kinship::Certain) => own.push(folder.clone()),
                Some(Kinship::Successor) => predecessors.push((folder, &known.path)),
                None => {}
            }
        }
    }
    // A checkout succeeds one location at most, and only while it has no memories: the others may be its siblings'.
    if let Some(&(_, succeeded)) = predecessors.first().filter(|_| own.is_empty()) {
        own.extend(predecessors.iter().filter(|(_, path)| *path == succeeded).map(|&(folder, _)| folder.clone()));
    }
    let of_part = |&(folder, ref locations): &(&PathBuf, Locations)| {
        let part = locations.known.iter().find_map(|known| checkout.path_of_part(known))?;
        Some(MemoryFolder { path: folder.clone(), part: Some(part) })
    };
    let of_parts: Vec<_> = read.iter().filter(|(folder, _)| !own.contains(folder)).filter_map(of_part).collect();
    let mut problems = Vec::new();
    for &(folder, ref locations) in read.iter().filter(|(_, locations)| is_unclear(locations)) {
        let is_own = own.contains(folder)
            || locations.known.is_empty() && (earlier.contains(folder) || looks_like_own(checkout, folder));
        own.extend(is_own.then(|| folder.clone()));
        let is_shown = is_own || of_parts.iter().any(|it| it.path == *folder);
        problems.extend(describe(folder, locations, is_shown, &here));
    }
    own.sort();
    own.dedup();
    FolderSearch { candidates, own, of_parts, problems }
}

/// Whether a folder has the checkout's name, and its newest memory was stored at one of the checkout's commits.
fn looks_like_own(checkout: &RepositoryCheckout, folder: &Path) -> bool {
    if !checkout.is_namesake_of(folder) {
        return false;
    }
    let files = memory_files(folder, &mut Vec::new());
    let memories = files.iter().filter_map(|file| read_memory(file).ok());
    let newest = memories.filter_map(|memory| Some((memory.header.updated, memory.header.commit?))).max();
    newest.is_some_and(|(_, commit)| checkout.has_commit(&commit))
}

/// The note on a folder whose list of locations is damaged or missing. None if nothing is lost or left to do.
fn describe(folder: &Path, locations: &Locations, is_shown: bool, here: &RepositoryLocation) -> Option<String> {
    let file = escape_path(&folder.join(LOCATIONS_FILE));
    let line = format!("places = [{{ path = {} }}]", toml::Value::from(here.path.as_str()));
    let fault = locations.damage.as_ref().map(|cause| format!("is damaged ({cause})"));
    if is_shown {
        return fault.map(|fault| format!("{file} {fault}; mend it, or replace its text with `{line}`"));
    }
    let fault = fault.unwrap_or_else(|| "is missing or lists no place".into());
    let mut unlisted = Vec::new();
    let has_memories = !memory_files(folder, &mut unlisted).is_empty() || !unlisted.is_empty();
    has_memories.then(|| {
        format!(
            "{file} {fault}, so the memories beside it are not shown; restore it, or if they are this repository's, \
             make `{line}` its text"
        )
    })
}

/// Lists the checkout in `folder`, unless the list there is damaged.
fn register(checkout: &RepositoryCheckout, writer: &FolderLock, folder: &Path) -> Result<(), MemoryError> {
    let (Locations { mut known, damage }, here) = (Locations::read(folder), checkout.location());
    if damage.is_some() || known.contains(&here) {
        return Ok(());
    }
    // A location that has found its successor must not draw in a second one.
    known.retain(|old| !(old.path == here.path || old.is_gone() && checkout.kinship(&here, old).is_some()));
    known.push(here);
    Locations::write(writer, folder, known)
}
