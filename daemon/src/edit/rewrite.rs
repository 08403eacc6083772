//! One file before and after an edit, parsed both ways. Nothing is written yet.

use std::sync::Arc;

use super::encoding::{Spliced, splice};
use super::journal::FileBytes;
use super::plan::{Refusal, Replacement};
use crate::model::{ContentId, FileFacts, Span, Text};
use crate::workspace::{Changed, File, Origin, Snapshot};
use crate::{source, syntax};

pub struct RewrittenFile {
    /// The version that the snapshot has.
    pub file: File,
    pub old_text: Arc<Text>,
    pub old_facts: Arc<FileFacts>,
    pub text: Arc<Text>,
    pub facts: Arc<FileFacts>,
    /// For each replacement in order: its place in the old text, and that of its text in the new.
    pub places: Vec<(Span, Span)>,
    pub(super) bytes: FileBytes,
}

impl RewrittenFile {
    /// None if the replacements leave the file as it is.
    pub(super) fn new(
        snapshot: &Snapshot,
        file: &File,
        replacements: &[Replacement],
    ) -> Result<Option<RewrittenFile>, Refusal> {
        if file.origin != Origin::Workspace {
            return Err(Refusal::of(&file.path, "it is outside the workspace"));
        } else if snapshot.root().absolute(&file.path).iter().any(|part| part == ".git") {
            return Err(Refusal::of(&file.path, "it is under .git"));
        }
        let mut before = Vec::new();
        let is_read = snapshot.source().read_bytes(&file.path, file.stamp.size, &mut before).is_ok();
        if !is_read || ContentId::of(&before) != file.content {
            snapshot.mark_changing(&file.path);
            return Err(Changed(file.path.clone()).into());
        }
        let Spliced { bytes: after, places } =
            splice(&before, &*snapshot.text(file)?, replacements).map_err(|error| Refusal::of(&file.path, error))?;
        if after == before {
            return Ok(None);
        }
        let limit = snapshot.config().index.max_file_bytes;
        if after.len() as u64 > limit {
            return Err(Refusal::of(&file.path, format_args!("it would pass the limit of {limit} bytes for a file")));
        }
        let bytes = FileBytes { path: file.path.clone(), before, after };
        Ok(Some(RewrittenFile { places, ..RewrittenFile::of_bytes(snapshot, file, bytes)? }))
    }

    pub(super) fn of_bytes(snapshot: &Snapshot, file: &File, bytes: FileBytes) -> Result<RewrittenFile, Refusal> {
        let unreadable = |reason| Refusal::of(&file.path, format_args!("ctxd could not read the result: {reason}"));
        let text = source::decode(&file.path, &bytes.after).map_err(unreadable)?.text;
        Ok(RewrittenFile {
            old_text: snapshot.text(file)?,
            old_facts: snapshot.facts(file)?,
            facts: facts_of(file, &text).into(),
            text: text.into(),
            places: Vec::new(),
            file: file.clone(),
            bytes,
        })
    }

    /// The new text of the replacement that holds a byte of the new text.
    pub(super) fn written_at(&self, offset: u32) -> Option<Span> {
        let (_, written) = self.places.get(self.places.partition_point(|(_, written)| written.end <= offset))?;
        written.contains(offset).then_some(*written)
    }
}

/// What a file would say with another text.
pub(super) fn facts_of(file: &File, text: &Text) -> FileFacts {
    match file.language.filter(|_| file.has_keys()) {
        Some(language) => syntax::keys(&language.syntax, text).unwrap_or_default(),
        None => ctxd_code::frameworks::file_facts(file.language, &file.path, text),
    }
}
