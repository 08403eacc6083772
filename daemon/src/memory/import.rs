//! Takes in memories from an export. Nothing that is here is lost, and doing it twice changes nothing.

use jiff::Timestamp;

use super::catalog::{MAX_ID_BYTES, MemoryScope, StoredMemory};
use super::change::{ChangeOutcome, redacted};
use super::library::{LockedLibrary, MemoryLibrary};
use super::record::{Kind, Memory, MemoryHeader, Tie};
use super::{MemoryError, merge, redact};
use crate::model::clip;
use crate::workspace::Snapshot;

/// A memory as an export has it, unchecked. An empty text stands for a part that it left out.
pub struct ExportedMemory {
    pub id: String,
    pub scope: String,
    pub content: String,
    pub kind: String,
    pub tags: Vec<String>,
    pub created: String,
    pub updated: String,
    pub commit: String,
    pub is_captured: bool,
    pub ties: Vec<Tie>,
}

#[derive(Default)]
pub struct ImportReport {
    pub added: u32,
    pub updated: u32,
    pub unchanged: u32,
    /// Those of the added and updated that had a secret taken out.
    pub redacted: u32,
    /// The id or the first words of each that was left out, and why.
    pub refused: Vec<(String, String)>,
}

/// Adds each memory under its old id if that is free, or merges it into the one here that is the same.
pub fn import(snapshot: &Snapshot, memories: &[ExportedMemory]) -> Result<ImportReport, MemoryError> {
    MemoryLibrary::of(snapshot).lock()?.in_one_batch(|locked| import_all(locked, memories))
}

fn import_all(locked: &mut LockedLibrary, memories: &[ExportedMemory]) -> Result<ImportReport, MemoryError> {
    let mut report = ImportReport::default();
    for exported in memories {
        match import_one(locked, exported) {
            Ok((ChangeOutcome::Unchanged, _)) => report.unchanged += 1,
            Ok((outcome, is_redacted)) => {
                *if outcome == ChangeOutcome::Stored { &mut report.added } else { &mut report.updated } += 1;
                report.redacted += u32::from(is_redacted);
            }
            Err(MemoryError::Invalid(cause)) => {
                let name = redact::credentials(if exported.id.is_empty() { &exported.content } else { &exported.id });
                report.refused.push((clip(&name, MAX_ID_BYTES).into_owned(), cause));
            }
            Err(error) => return Err(error),
        }
    }
    Ok(report)
}

/// What became of it, and whether it held a secret.
fn import_one(locked: &mut LockedLibrary, exported: &ExportedMemory) -> Result<(ChangeOutcome, bool), MemoryError> {
    let scope = given(&exported.scope, MemoryScope::parse)?.unwrap_or_default();
    let mut new = exported.to_memory()?;
    let mut notes = Vec::new();
    // Text that is here already has to stay as it is, or it would not be known for the same.
    if locked.catalog.with_text_of(scope, &new).is_none() {
        new.content = redacted(&new.content, new.header.kind, &mut notes);
    }
    let is_redacted = !notes.is_empty() || new.header.tags != exported.tags;
    let mut new = new.tidied().map_err(MemoryError::Invalid)?;
    if exported.is_captured {
        new.mark_captured();
    }

    let is_version = |old: &&StoredMemory| old.scope == scope && merge::are_versions(&old.memory, &new);
    let version = locked.catalog.with_id(&exported.id).ok().filter(is_version);
    let Some(old) = version.or_else(|| locked.catalog.with_text_of(scope, &new)).cloned() else {
        // The mark of a redacted id is no plain file name, so the memory gets another.
        locked.add(scope, &redact::credentials(&exported.id), new)?;
        return Ok((ChangeOutcome::Stored, is_redacted));
    };
    let unmergeable = |cause| MemoryError::Invalid(format!("it cannot be merged into {}: {cause}", old.id));
    let merged = merge::merged(&old.memory, &new).map_err(unmergeable)?;
    if merged == *old.memory {
        return Ok((ChangeOutcome::Unchanged, is_redacted));
    }
    locked.replace(&old, merged)?;
    Ok((ChangeOutcome::Updated, is_redacted))
}

impl ExportedMemory {
    /// With its tags redacted, which has to come before they lose their case.
    fn to_memory(&self) -> Result<Memory, MemoryError> {
        let time = |text: &str| {
            text.parse::<Timestamp>().map_err(|_| MemoryError::Invalid("a time is not in RFC 3339".into()))
        };
        // Without times it is older than anything here, so that it replaces no text.
        let created = given(&self.created, time)?.unwrap_or_default();
        let header = MemoryHeader {
            kind: given(&self.kind, Kind::parse)?.unwrap_or_default(),
            tags: self.tags.iter().map(|tag| redact::credentials(tag)).collect(),
            created,
            updated: given(&self.updated, time)?.unwrap_or(created),
            commit: Some(self.commit.clone()).filter(|commit| !commit.is_empty()),
            captured: None,
            ties: self.ties.clone(),
        };
        Ok(Memory { content: self.content.clone(), header })
    }
}

/// None for an empty text, which stands for the default.
pub fn given<T>(text: &str, parse: impl Fn(&str) -> Result<T, MemoryError>) -> Result<Option<T>, MemoryError> {
    (!text.is_empty()).then(|| parse(text)).transpose()
}
