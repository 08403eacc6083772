//! The memories that one workspace sees, as they are on disk now. Knows nothing of code or ranking.
//!
//! Every request lists the folders again, so an edit by hand needs no watcher. Only parsing is remembered.

use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use jiff::Timestamp;
use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use super::MemoryError;
use super::catalog::{Catalog, MAX_ID_BYTES, MemoryScope, StoredMemory};
use super::checkout::RepositoryCheckout;
use super::durable::{Batch, FolderLock};
use super::files::{FileStamp, MemoryFile, memory_files, read_memory};
use super::folders::RepositoryFolders;
use super::record::{Kind, Memory};
use super::team::{NO_EPISODES, TeamFolder};
use crate::model::{escape_path, stable_hash};
use crate::workspace::Snapshot;

/// A file this young can be written again without its times changing.
const SETTLING_SECONDS: i64 = 2;

pub(super) struct MemoryLibrary {
    folder: PathBuf,
    /// For a request behind a fence.
    is_only_team: bool,
    pub checkout: RepositoryCheckout,
    repository_folders: RepositoryFolders,
    team: TeamFolder,
    parsed: Mutex<FxHashMap<PathBuf, (FileStamp, StoredMemory)>>,
}

impl MemoryLibrary {
    pub fn of(snapshot: &Snapshot) -> Arc<MemoryLibrary> {
        let (kept, is_only_team) =
            (snapshot.feature_state(Mutex::<[Option<Arc<MemoryLibrary>>; 2]>::default), snapshot.fence().is_some());
        let kept = &mut kept.lock()[usize::from(is_only_team)];
        kept.take_if(|library| library.checkout.is_outdated());
        let open = || {
            let (folder, checkout) = (snapshot.data_folder().join("memory"), RepositoryCheckout::of(snapshot.root()));
            Arc::new(MemoryLibrary {
                repository_folders: RepositoryFolders::under(folder.join("repositories")),
                folder,
                is_only_team,
                team: TeamFolder::of(&checkout.top),
                checkout,
                parsed: Mutex::default(),
            })
        };
        kept.get_or_insert_with(open).clone()
    }

    pub fn read(&self) -> Catalog {
        let mut catalog = Catalog::default();
        let folders = self.folders(&mut catalog.problems);
        let mut parsed = self.parsed.lock();
        let mut earlier = std::mem::take(&mut *parsed);
        let settled = Timestamp::now().as_second() - SETTLING_SECONDS;
        for (scope, part, files) in folders {
            for file in files {
                let stamp = FileStamp::of(&file.metadata);
                let known = earlier.remove(&file.path).filter(|(known, _)| *known == stamp);
                let read = || match read_memory(&file)? {
                    memory if scope == MemoryScope::Team && memory.header.kind == Kind::Episode => {
                        Err(NO_EPISODES.into())
                    }
                    memory => Ok(StoredMemory::new(file.name.clone(), scope, file.path.clone(), memory)),
                };
                match known.map_or_else(read, |(_, entry)| Ok::<_, String>(entry)) {
                    Ok(mut entry) => {
                        parsed.extend((file.metadata.ctime() < settled).then(|| (file.path, (stamp, entry.clone()))));
                        entry.authorship = entry.authorship.map(|_| self.team.authorship(&file.name, &entry.memory));
                        catalog.add_file(match &part {
                            Some(part) => entry.of_part(part),
                            None => entry,
                        });
                    }
                    Err(cause) => {
                        let problem = format!("{} is damaged: {cause}; mend or delete it", escape_path(&file.path));
                        catalog.add_damaged(file.name, problem);
                    }
                }
            }
        }
        catalog
    }

    /// The files of each, with the part of the checkout that their ties count from. The team's come last, so that no
    /// checkout takes the id of one of the user's own.
    fn folders(&self, problems: &mut Vec<String>) -> Vec<(MemoryScope, Option<PathBuf>, Vec<MemoryFile>)> {
        let mut all = Vec::new();
        if !self.is_only_team {
            let own = self.repository_folders.find(&self.checkout, || FolderLock::try_lock(&self.folder), problems);
            all.extend(own.into_iter().map(|it| (MemoryScope::Repository, it.part, memory_files(&it.path, problems))));
            all.push((MemoryScope::User, None, memory_files(&self.user_folder(), problems)));
        }
        let files = self.team.files(problems);
        if !files.is_empty() {
            self.team.follow_head(self.checkout.repository.as_ref());
            all.push((MemoryScope::Team, None, files));
        }
        all
    }

    /// Waits for other writers, and reads what they left.
    pub fn lock(&self) -> Result<LockedLibrary<'_>, MemoryError> {
        let writer = FolderLock::lock(&self.folder)?;
        Ok(LockedLibrary { library: self, catalog: self.read(), writer, repository_folder: None, batch: None })
    }

    fn user_folder(&self) -> PathBuf {
        self.folder.join("user")
    }
}

/// Why memories may be missing from the answers in this workspace.
pub fn problems(snapshot: &Snapshot) -> Vec<String> {
    MemoryLibrary::of(snapshot).read().problems
}

/// The library, held for changing. `catalog` follows the changes.
pub(super) struct LockedLibrary<'a> {
    library: &'a MemoryLibrary,
    writer: FolderLock,
    /// Where the repository's new memories go, once there has been one.
    repository_folder: Option<PathBuf>,
    /// While there is one, changes wait in it.
    batch: Option<Batch>,
    pub catalog: Catalog,
}

impl LockedLibrary<'_> {
    /// Writes all that `work` adds and replaces at its end, since waiting for the disk takes milliseconds each time.
    pub fn in_one_batch<T>(mut self, work: impl FnOnce(&mut Self) -> Result<T, MemoryError>) -> Result<T, MemoryError> {
        self.batch = Some(Batch::default());
        let outcome = work(&mut self)?;
        self.writer.apply(&self.batch.unwrap_or_default())?;
        Ok(outcome)
    }

    /// Writes a new memory, under `wanted_id` if that is free and makes a plain file name.
    pub fn add(&mut self, scope: MemoryScope, wanted_id: &str, memory: Memory) -> Result<StoredMemory, MemoryError> {
        let folder = self.folder(scope)?;
        let file = |id: &str| folder.join(format!("{id}.md"));
        let is_plain = |id: &str| id.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte));
        let is_free = |id: &String| {
            (1..=MAX_ID_BYTES).contains(&id.len())
                && is_plain(id)
                && !self.catalog.has_id(id)
                && file(id).symlink_metadata().is_err()
        };
        let seed = format!("{} {}", memory.header.created, memory.content);
        let made =
            (0u64..).map(|round| format!("m{:07x}", stable_hash(&[seed.as_bytes(), &round.to_le_bytes()]) >> 36));
        let id = [wanted_id.to_owned()].into_iter().chain(made).find(is_free).expect("there is no end to the ids");
        self.put(StoredMemory::new(id.clone(), scope, file(&id), memory))
    }

    /// Leaves the memory in one file. Its copies go last, so that a kill loses nothing that they added.
    pub fn replace(&mut self, old: &StoredMemory, memory: Memory) -> Result<StoredMemory, MemoryError> {
        let entry = if old.is_of_part {
            // Its ties now count from the top, so it moves to the repository's own folder.
            self.catalog.remove(&old.id);
            self.add(old.scope, &old.id, memory)?
        } else {
            self.put(StoredMemory::new(old.id.clone(), old.scope, old.file.clone(), memory))?
        };
        let mut left_behind = old.copies.iter().chain([&old.file]).filter(|file| **file != entry.file);
        left_behind.try_for_each(|file| self.remove_file(file))?;
        Ok(entry)
    }

    /// The copies go first, so that a kill cannot leave an earlier version in its place.
    pub fn remove(&mut self, entry: &StoredMemory) -> Result<(), MemoryError> {
        entry.copies.iter().chain([&entry.file]).try_for_each(|file| self.remove_file(file))?;
        self.catalog.remove(&entry.id);
        Ok(())
    }

    fn put(&mut self, entry: StoredMemory) -> Result<StoredMemory, MemoryError> {
        match &mut self.batch {
            _ if entry.scope == MemoryScope::Team => {
                self.library.team.admit(&entry.memory)?;
                self.writer.write(&entry.file, &entry.memory.to_file())?;
                self.library.team.share(&entry.file);
            }
            Some(batch) => _ = batch.writes.insert(entry.file.clone(), entry.memory.to_file()),
            None => self.writer.write(&entry.file, &entry.memory.to_file())?,
        }
        self.catalog.put(entry.clone());
        Ok(entry)
    }

    fn remove_file(&mut self, file: &Path) -> Result<(), MemoryError> {
        match &mut self.batch {
            Some(batch) => batch.removals.push(file.to_owned()),
            None => self.writer.remove(file)?,
        }
        Ok(())
    }

    fn folder(&mut self, scope: MemoryScope) -> Result<PathBuf, MemoryError> {
        let MemoryLibrary { repository_folders, checkout, .. } = self.library;
        match (scope, &self.repository_folder) {
            (MemoryScope::Team, _) => Ok(self.library.team.path.clone()),
            (MemoryScope::User, _) => Ok(self.library.user_folder()),
            (MemoryScope::Repository, Some(folder)) => Ok(folder.clone()),
            (MemoryScope::Repository, None) => {
                Ok(self.repository_folder.insert(repository_folders.for_writing(checkout, &self.writer)?).clone())
            }
        }
    }
}
