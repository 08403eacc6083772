//! The memories of several folders as one set, by id and by text. Pure: reads and writes no file.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::record::Memory;
use super::{Authorship, MemoryError, merge};
use crate::model::{clip, escape_path, stable_hash, unescape_path};

pub(super) const MAX_ID_BYTES: usize = 64;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum MemoryScope {
    #[default]
    Repository,
    User,
    Team,
}

impl MemoryScope {
    pub fn as_str(self) -> &'static str {
        match self {
            MemoryScope::Repository => "repository",
            MemoryScope::User => "user",
            MemoryScope::Team => "team",
        }
    }

    pub fn parse(word: &str) -> Result<MemoryScope, MemoryError> {
        let unknown = || MemoryError::Invalid("unknown scope; use repository, user or team".into());
        [MemoryScope::Repository, MemoryScope::User, MemoryScope::Team]
            .into_iter()
            .find(|scope| scope.as_str() == word)
            .ok_or_else(unknown)
    }
}

/// A memory in its file, whose name is its id.
#[derive(Clone, Debug)]
pub struct StoredMemory {
    pub id: String,
    pub scope: MemoryScope,
    pub file: PathBuf,
    pub memory: Arc<Memory>,
    /// Of a team memory.
    pub authorship: Option<Authorship>,
    /// See [`Memory::text_key`].
    pub(super) text_key: u64,
    /// Files in the repository's other folders that hold this memory too. `memory` has what they add.
    pub(super) copies: Vec<PathBuf>,
    /// Whether `file` lies in the folder of a part of the checkout, and counts its ties from there.
    pub(super) is_of_part: bool,
}

impl StoredMemory {
    pub(super) fn new(id: String, scope: MemoryScope, file: PathBuf, memory: Memory) -> StoredMemory {
        StoredMemory {
            id,
            scope,
            file,
            text_key: memory.text_key(),
            memory: Arc::new(memory),
            authorship: (scope == MemoryScope::Team).then_some(Authorship::Uncommitted),
            copies: Vec::new(),
            is_of_part: false,
        }
    }

    /// With its ties counted from the top of the work tree, where its file counts them from `part`.
    pub(super) fn of_part(mut self, part: &Path) -> StoredMemory {
        for tie in &mut Arc::make_mut(&mut self.memory).header.ties {
            tie.path = escape_path(&part.join(unescape_path(&tie.path)));
        }
        StoredMemory { is_of_part: true, ..self }
    }

    /// Whether its file says just what `memory` does, and no other file holds it.
    pub(super) fn is_as_its_file(&self) -> bool {
        self.copies.is_empty() && !self.is_of_part
    }

    /// Both as one, under the id of the version that stands. None if together they exceed a memory's limits.
    fn joined(&self, other: &StoredMemory) -> Option<StoredMemory> {
        let (main, copy) = if merge::outranks(&other.memory, &self.memory) { (other, self) } else { (self, other) };
        let mut memory = merge::merged(&copy.memory, &main.memory).ok()?;
        memory.header.created = main.memory.header.created;
        let copies = main.copies.iter().chain(&copy.copies).chain([&copy.file]).cloned().collect();
        Some(StoredMemory {
            copies,
            is_of_part: main.is_of_part,
            ..StoredMemory::new(main.id.clone(), main.scope, main.file.clone(), memory)
        })
    }
}

#[derive(Default)]
pub(super) struct Catalog {
    /// A removed entry leaves its slot empty, so that the maps stay true.
    slots: Vec<Option<StoredMemory>>,
    /// The ids of copies lead to their memory too.
    by_id: FxHashMap<String, usize>,
    by_text: FxHashMap<(MemoryScope, u64), usize>,
    /// For the id of each file that does not read as a memory, its index in `problems`.
    damaged: FxHashMap<String, usize>,
    /// Why memories may be missing.
    pub problems: Vec<String>,
}

impl Catalog {
    /// Takes in a file that was read. What another folder holds too becomes one entry.
    pub fn add_file(&mut self, mut entry: StoredMemory) {
        let is_version =
            |known: &StoredMemory| known.scope == entry.scope && merge::are_versions(&known.memory, &entry.memory);
        let same = self.slot_of_id(&entry.id).filter(|(_, known)| is_version(known));
        let same = same.or_else(|| self.slot_of_text(entry.scope, entry.text_key));
        let elsewhere = same.filter(|(_, known)| known.file.parent() != entry.file.parent());
        let joined = elsewhere.and_then(|(slot, known)| Some((slot, known.joined(&entry)?)));
        let slot = joined.as_ref().map_or(self.slots.len(), |(slot, _)| *slot);
        if self.by_id.get(&entry.id).is_some_and(|&taken| taken != slot) {
            // Another memory has a file of this name, and each needs an id of its own.
            entry.id = format!("{}-{:04x}", entry.id, stable_hash(&[escape_path(&entry.file).as_bytes()]) as u16);
        }
        self.by_id.insert(entry.id.clone(), slot);
        let entry = match joined {
            Some((_, joined)) if joined.file == entry.file => StoredMemory { id: entry.id, ..joined },
            Some((_, joined)) => joined,
            None => entry,
        };
        self.fill(slot, entry);
    }

    pub fn add_damaged(&mut self, id: String, problem: String) {
        self.damaged.insert(id, self.problems.len());
        self.problems.push(problem);
    }

    /// Adds an entry, or replaces the one with its id.
    pub fn put(&mut self, entry: StoredMemory) {
        let slot = *self.by_id.entry(entry.id.clone()).or_insert(self.slots.len());
        self.fill(slot, entry);
    }

    pub fn remove(&mut self, id: &str) {
        if let Some(slot) = self.by_id.remove(id) {
            self.slots[slot] = None;
        }
    }

    pub fn has_id(&self, id: &str) -> bool {
        self.by_id.contains_key(id) || self.damaged.contains_key(id)
    }

    pub fn with_id(&self, id: &str) -> Result<&StoredMemory, MemoryError> {
        let absent = || match self.damaged.get(id) {
            Some(&problem) => MemoryError::Damaged(self.problems[problem].clone()),
            None => MemoryError::Unknown(clip(id, MAX_ID_BYTES).into_owned()),
        };
        self.slot_of_id(id).map(|(_, entry)| entry).ok_or_else(absent)
    }

    pub fn with_text_of(&self, scope: MemoryScope, memory: &Memory) -> Option<&StoredMemory> {
        self.slot_of_text(scope, memory.text_key()).map(|(_, entry)| entry)
    }

    pub fn newest_first(&self) -> Vec<StoredMemory> {
        let mut entries: Vec<StoredMemory> = self.slots.iter().flatten().cloned().collect();
        entries.sort_by_key(|entry| Reverse(entry.memory.header.updated));
        entries
    }

    fn fill(&mut self, slot: usize, entry: StoredMemory) {
        self.by_text.insert((entry.scope, entry.text_key), slot);
        match self.slots.get_mut(slot) {
            Some(filled) => *filled = Some(entry),
            None => self.slots.push(Some(entry)),
        }
    }

    fn slot_of_id(&self, id: &str) -> Option<(usize, &StoredMemory)> {
        let slot = *self.by_id.get(id)?;
        Some((slot, self.slots[slot].as_ref()?))
    }

    fn slot_of_text(&self, scope: MemoryScope, text_key: u64) -> Option<(usize, &StoredMemory)> {
        let slot = *self.by_text.get(&(scope, text_key))?;
        // The entry may have been given another text since.
        Some((slot, self.slots[slot].as_ref().filter(|entry| entry.text_key == text_key)?))
    }
}
