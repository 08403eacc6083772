//! Storing, editing, forgetting and capturing memories.
//!
//! A request is run again if a file changed under it. So each change reads all the code that it needs first, and
//! writes only if none of that was changing.

use jiff::{SignedDuration, Timestamp};

use super::catalog::{MemoryScope, StoredMemory};
use super::library::{LockedLibrary, MemoryLibrary};
use super::record::{Kind, MAX_TIES, Memory, Tie};
use super::ties::{self, Recalled, recall};
use super::{MemoryError, find, redact};
use crate::config::MemoryConfig;
use crate::source::TEAM_MEMORY_FOLDER;
use crate::workspace::{Changed, File, Snapshot};

/// What the user gave. An empty part leaves what is there.
pub struct MemoryDraft {
    pub content: String,
    pub kind: Option<Kind>,
    pub tags: Vec<String>,
    pub symbols: Vec<String>,
}

impl MemoryDraft {
    fn redacted_tags(&self) -> Vec<String> {
        self.tags.iter().map(|tag| redact::credentials(tag)).collect()
    }
}

/// A change to a stored memory.
pub struct MemoryEdit {
    pub draft: MemoryDraft,
    /// The user has just changed the memory's file, which makes this an update even if nothing else is given.
    pub is_touched: bool,
    /// The draft's tags replace the old even if there are none.
    pub clears_tags: bool,
    /// Ties to drop. Their digests do not count.
    pub untied: Vec<Tie>,
    /// Symbols to tie it to beside the ties that stay.
    pub added_symbols: Vec<String>,
    /// The time of update that the user saw, as it is printed.
    pub if_updated: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ChangeOutcome {
    Stored,
    Updated,
    Unchanged,
    Forgotten,
}

impl ChangeOutcome {
    pub fn as_str(self) -> &'static str {
        match self {
            ChangeOutcome::Stored => "stored",
            ChangeOutcome::Updated => "updated",
            ChangeOutcome::Unchanged => "unchanged",
            ChangeOutcome::Forgotten => "forgotten",
        }
    }
}

/// What became of one memory.
pub struct ChangeReport {
    pub outcome: ChangeOutcome,
    pub recalled: Recalled,
    /// Others that say nearly the same.
    pub similar: Vec<Recalled>,
    pub notes: Vec<String>,
}

/// Stores a memory, or updates the one with the same text: tags and ties add up.
pub fn store(snapshot: &Snapshot, scope: MemoryScope, draft: &MemoryDraft) -> Result<ChangeReport, MemoryError> {
    let mut notes = Vec::new();
    let mut new =
        Memory::new(&draft.content, snapshot.head().revision.clone()).tidied().map_err(MemoryError::Invalid)?;
    new.content = redacted(&new.content, draft.kind.unwrap_or_default(), &mut notes);
    new.header.ties = tie(snapshot, scope, &draft.symbols)?;
    new.header.tags = draft.redacted_tags();

    let library = MemoryLibrary::of(snapshot);
    let locked = library.lock()?;
    let old = locked.catalog.with_text_of(scope, &new).cloned();
    if let Some(old) = &old {
        let (header, was) = (&mut new.header, &old.memory.header);
        (header.created, header.kind) = (was.created, was.kind);
        header.tags.extend_from_slice(&was.tags);
        let others = was.ties.iter().filter(|tie| !header.ties.iter().any(|given| given.is_to_same_code(tie)));
        header.ties.extend(confirm(snapshot, others, &mut notes));
    }
    new.header.kind = draft.kind.unwrap_or(new.header.kind);
    save(snapshot, locked, scope, old, new, notes)
}

/// Replaces the parts that the draft gives. Its text, even if it is the old, is taken to be about today's code.
pub fn edit(snapshot: &Snapshot, id: &str, change: &MemoryEdit) -> Result<ChangeReport, MemoryError> {
    let draft = &change.draft;
    let library = MemoryLibrary::of(snapshot);
    let mut locked = library.lock()?;
    let old = locked.catalog.with_id(id)?.clone();
    if change.if_updated.as_ref().is_some_and(|seen| *seen != old.memory.header.updated.to_string()) {
        return Err(MemoryError::Superseded(old.id));
    }
    let (mut new, mut notes) = (Memory::clone(&old.memory), Vec::new());
    new.header.ties.retain(|tie| !change.untied.iter().any(|untied| untied.is_to_same_code(tie)));
    new.header.kind = draft.kind.unwrap_or(new.header.kind);
    if change.clears_tags || !draft.tags.is_empty() {
        new.header.tags = draft.redacted_tags();
    }
    if !draft.content.is_empty() {
        new.content = redacted(&draft.content, new.header.kind, &mut notes);
        new.header.commit = snapshot.head().revision.clone();
    }
    if !draft.symbols.is_empty() {
        new.header.ties = tie(snapshot, old.scope, &draft.symbols)?;
    } else if !draft.content.is_empty() {
        new.header.ties = confirm(snapshot, new.header.ties.iter(), &mut notes);
    }
    let added = tie(snapshot, old.scope, &change.added_symbols)?;
    new.header.ties.retain(|tie| !added.iter().any(|added| added.is_to_same_code(tie)));
    new.header.ties.extend(added);
    if change.is_touched {
        new.content = redacted(&new.content, new.header.kind, &mut notes);
    } else if new == *old.memory {
        // The file may be about to be opened in an editor, and an untouched copy would then come back.
        let old = if old.is_as_its_file() { old } else { locked.replace(&old, new)? };
        return Ok(ChangeReport {
            outcome: ChangeOutcome::Unchanged,
            recalled: recall(snapshot, old),
            similar: Vec::new(),
            notes,
        });
    }
    new.header.captured = None;
    save(snapshot, locked, old.scope, Some(old), new, notes)
}

pub fn forget(snapshot: &Snapshot, id: &str, keeps_checkout: bool) -> Result<ChangeReport, MemoryError> {
    let library = MemoryLibrary::of(snapshot);
    let mut locked = library.lock()?;
    let recalled = recall(snapshot, locked.catalog.with_id(id)?.clone());
    if keeps_checkout && recalled.entry.scope == MemoryScope::Team {
        return Err(MemoryError::Invalid(
            "a team memory is a file of the checkout, which this caller may not change".into(),
        ));
    }
    ensure_settled(snapshot)?;
    locked.remove(&recalled.entry)?;
    Ok(ChangeReport { outcome: ChangeOutcome::Forgotten, recalled, similar: Vec::new(), notes: Vec::new() })
}

/// Keeps an episode that a hook reported, tied to `files`, and drops the captured ones that are past retention.
pub fn capture(snapshot: &Snapshot, content: &str, tags: Vec<String>, files: &[File]) -> Result<Recalled, MemoryError> {
    let mut new = Memory::new(content, snapshot.head().revision.clone());
    (new.header.kind, new.header.tags) = (Kind::Episode, tags);
    new.header.ties = files.iter().map(|file| ties::to_code(snapshot, file, None)).collect::<Result<_, _>>()?;
    let mut new = new.tidied().map_err(MemoryError::Invalid)?;
    new.mark_captured();

    let library = MemoryLibrary::of(snapshot);
    let mut locked = library.lock()?;
    let entry = match locked.catalog.with_text_of(MemoryScope::Repository, &new).cloned() {
        None => locked.add(MemoryScope::Repository, "", new)?,
        Some(old) if old.memory.is_captured() => locked.replace(&old, new)?,
        Some(users_own) => users_own,
    };
    expire(&mut locked, &snapshot.config().memory)?;
    Ok(recall(snapshot, entry))
}

fn expire(locked: &mut LockedLibrary, config: &MemoryConfig) -> Result<(), MemoryError> {
    let oldest = Timestamp::now() - SignedDuration::from_hours(24 * i64::from(config.episode_days));
    let captured = locked.catalog.newest_first().into_iter().filter(|entry| entry.memory.is_captured()).enumerate();
    let is_past =
        |(rank, entry): &(usize, StoredMemory)| *rank >= config.max_episodes || entry.memory.header.updated < oldest;
    captured.filter(is_past).try_for_each(|(_, entry)| locked.remove(&entry))
}

fn save(
    snapshot: &Snapshot,
    mut locked: LockedLibrary,
    scope: MemoryScope,
    old: Option<StoredMemory>,
    new: Memory,
    mut notes: Vec<String>,
) -> Result<ChangeReport, MemoryError> {
    let mut new = new.tidied().map_err(MemoryError::Invalid)?;
    if let Some(old) = &old {
        new.header.updated = old.memory.header.updated;
        new.mark_updated(Timestamp::now());
    }
    notes.extend_from_slice(&locked.catalog.problems);
    let entries = locked.catalog.newest_first();
    let others = entries.iter().filter(|entry| old.as_ref().is_none_or(|old| old.file != entry.file));
    if scope == MemoryScope::Team {
        notes.push(format!("it is a file under {TEAM_MEMORY_FOLDER}; commit that to share it"));
    }
    let similar = find::similar(others, &new).into_iter().map(|entry| recall(snapshot, entry)).collect();
    let states = ties::check_all(snapshot, &new);
    ensure_settled(snapshot)?;
    let (outcome, entry) = match old {
        Some(old) => (ChangeOutcome::Updated, locked.replace(&old, new)?),
        None => (ChangeOutcome::Stored, locked.add(scope, "", new)?),
    };
    Ok(ChangeReport { outcome, recalled: Recalled { entry, states }, similar, notes })
}

fn ensure_settled(snapshot: &Snapshot) -> Result<(), Changed> {
    snapshot.changing_files().pop().map_or(Ok(()), |path| Err(Changed(path)))
}

fn tie(snapshot: &Snapshot, scope: MemoryScope, symbols: &[String]) -> Result<Vec<Tie>, MemoryError> {
    if scope == MemoryScope::User && !symbols.is_empty() {
        return Err(MemoryError::Invalid("a memory for every repository cannot be tied to the code of one".into()));
    }
    if symbols.len() > MAX_TIES {
        return Err(MemoryError::Invalid(format!("a memory takes at most {MAX_TIES} symbols; give fewer")));
    }
    ties::to_symbols(snapshot, symbols)
}

/// Ties as they stand to today's code. One whose code is gone is dropped, with a note.
fn confirm<'a>(snapshot: &Snapshot, old: impl Iterator<Item = &'a Tie>, notes: &mut Vec<String>) -> Vec<Tie> {
    let renew = |tie: &Tie| {
        let renewed = ties::renewed(snapshot, tie);
        notes.extend(renewed.is_none().then(|| format!("no longer tied to {tie}, which is gone")));
        renewed
    };
    old.filter_map(renew).collect()
}

pub(super) fn redacted(content: &str, kind: Kind, notes: &mut Vec<String>) -> String {
    let kept = if kind == Kind::Episode { redact::anything_suspect(content) } else { redact::credentials(content) };
    notes.extend((kept != content).then(|| "what looks like a secret was replaced with [REDACTED]".to_owned()));
    kept
}
