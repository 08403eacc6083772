//! Writes all the files of an edit, or none. Knows bytes, and nothing of what they say.

use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use super::held::{HeldFile, inode_of};
use super::journal::{FileBytes, JournalEntry, Stage};
use crate::failpoint;
use crate::model::RelPath;
use crate::source::Root;

/// How long an edit waits for other programs to close its files.
pub(super) const PATIENCE: Duration = Duration::from_secs(1);

/// Held while a checkout or a journal is written. It is one for all, as two roots may share a file.
pub(super) static WRITING: Mutex<()> = Mutex::new(());

#[derive(Debug, thiserror::Error)]
pub(super) enum WriteError {
    #[error("{0} was saved while the edit was being made; ask again")]
    Saved(RelPath),
    #[error("cannot write {0}: {1}")]
    File(RelPath, io::Error),
    #[error("{0} and {1} are hard links to one file, and the edit gives them different texts")]
    Linked(RelPath, RelPath),
    #[error("cannot write the journal of edits: {0}")]
    Journal(io::Error),
    #[error("the edit failed inside the daemon, which is a bug")]
    Panic,
    /// The one failure that leaves the checkout changed. The journal's entry stays for recovery.
    #[error("{0}; nor could it be taken back: {1}")]
    Stuck(Box<WriteError>, Box<WriteError>),
}

/// What a file of an unfinished edit holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Found {
    Before,
    After,
    /// A write was cut short.
    Between,
    /// Someone else has saved it.
    Other,
}

impl FileBytes {
    pub fn recognize(&self, present: &[u8]) -> Found {
        let FileBytes { before, after, .. } = self;
        let lengths = before.len().min(after.len())..=before.len().max(after.len());
        let is_of_either = |(at, byte)| before.get(at) == Some(byte) || after.get(at) == Some(byte);
        match () {
            () if present == before => Found::Before,
            () if present == after => Found::After,
            () if lengths.contains(&present.len()) && present.iter().enumerate().all(is_of_either) => Found::Between,
            () => Found::Other,
        }
    }

    /// Gives the file its bytes from before, unless someone else has saved it.
    pub fn restore(&self, held: &HeldFile) -> Result<Found, WriteError> {
        let restore = || {
            let present = held.bytes()?;
            let found = self.recognize(&present);
            if matches!(found, Found::After | Found::Between) {
                held.rewrite(&present, &self.before)?;
                held.sync()?;
            }
            Ok(found)
        };
        restore().map_err(self.failure())
    }

    pub fn failure(&self) -> impl Fn(io::Error) -> WriteError {
        |error| WriteError::File(self.path.clone(), error)
    }

    fn expect(&self, held: &HeldFile, bytes: &[u8]) -> Result<(), WriteError> {
        let is_so = held.bytes().map_err(self.failure())? == bytes && held.is_in_place();
        if is_so { Ok(()) } else { Err(WriteError::Saved(self.path.clone())) }
    }
}

/// Waits for an edit that is being written, and lets no other begin. For the end of the process.
pub fn stop_writing() {
    std::mem::forget(WRITING.lock());
}

/// Takes each file from `before` to `after`. The entry is at [`Stage::Writing`] before the first byte changes.
pub(super) fn write_all(root: &Root, files: &[&FileBytes], entry: &mut JournalEntry) -> Result<(), WriteError> {
    let mut files = one_name_each(root, files)?;
    // Those that grow come first, so that no room is given up which taking the edit back would need.
    files.sort_by_key(|it| it.after.len() <= it.before.len());
    failpoint::pass("edit-drafted");
    let deadline = Instant::now() + PATIENCE;
    let mut held = Vec::new();
    for file in files {
        let opened = HeldFile::open(&root.absolute(&file.path), deadline).map_err(|error| match error.kind() {
            io::ErrorKind::NotFound => WriteError::Saved(file.path.clone()),
            _ => file.failure()(error),
        })?;
        file.expect(&opened, &file.before)?;
        held.push((file, opened));
    }
    failpoint::pass("edit-checked");
    entry.move_to(Stage::Writing).map_err(WriteError::Journal)?;

    let mut begun = 0;
    let mut write = || {
        for (file, held) in &held {
            failpoint::pass(format_args!("edit-write-{begun}"));
            // Without a lease, this is all that stands between a save and the write.
            file.expect(held, &file.before)?;
            begun += 1;
            held.rewrite(&file.before, &file.after).map_err(file.failure())?;
        }
        failpoint::pass("edit-written");
        held.iter().try_for_each(|(file, held)| file.expect(held, &file.after))?;
        held.iter().for_each(|(_, held)| held.release());
        held.iter().try_for_each(|(file, held)| held.sync().map_err(file.failure()))
    };
    let Err(error) = catch_unwind(AssertUnwindSafe(&mut write)).unwrap_or(Err(WriteError::Panic)) else {
        failpoint::pass("edit-synced");
        return Ok(());
    };
    let failures = held[..begun].iter().rev().filter_map(|(file, held)| file.restore(held).err());
    match Vec::from_iter(failures).pop() {
        Some(second) => Err(WriteError::Stuck(error.into(), second.into())),
        None => Err(error),
    }
}

/// A file with several names in the edit is written through the first.
fn one_name_each<'a>(root: &Root, files: &[&'a FileBytes]) -> Result<Vec<&'a FileBytes>, WriteError> {
    let (mut seen, mut distinct) = (FxHashMap::<_, &FileBytes>::default(), Vec::new());
    for &file in files {
        match inode_of(&root.absolute(&file.path)).and_then(|inode| seen.insert(inode, file)) {
            Some(other) if other.after != file.after => {
                return Err(WriteError::Linked(other.path.clone(), file.path.clone()));
            }
            Some(_) => {}
            None => distinct.push(file),
        }
    }
    Ok(distinct)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_write_that_was_cut_short_is_told_from_a_save() {
        let (long, short) = ("a = first(1, 2)\n", "a = 2\n");
        for (before, after) in [(long, short), (short, long)] {
            let file = FileBytes { path: RelPath::root(), before: before.into(), after: after.into() };
            for written in 0..=after.len() {
                let torn = [&after[..written], before.get(written..).unwrap_or_default()].concat();
                assert_ne!(file.recognize(torn.as_bytes()), Found::Other, "{torn}");
            }
            for saved in ["", "a = 3\n", &format!("{after}b = 1\n")] {
                assert_eq!(file.recognize(saved.as_bytes()), Found::Other, "{saved}");
            }
        }
    }
}
