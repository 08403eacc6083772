//! Settles the edits that a kill, a power cut or a full disk left unfinished.
//!
//! One that had reached all its files stands. Any other is taken back. A file that someone has saved since is never
//! touched.

use std::collections::BTreeMap;
use std::time::Instant;

use ctxd_proto::home::Home;
use parking_lot::Mutex;

use super::apply::{Found, PATIENCE, WRITING};
use super::held::HeldFile;
use super::journal::{EditRecord, FileBytes, Journal, JournalEntry, Stage};
use crate::failpoint;
use crate::model::{escape_path, some_of, unescape_path};
use crate::source::{ContentSource, ReadFailure, Root, SkipReason};

/// By escaped root: what the user has to know of an edit that was cut short, until the next one is written.
static PROBLEMS: Mutex<BTreeMap<String, String>> = Mutex::new(BTreeMap::new());

pub fn problems(root: &Root) -> Option<String> {
    PROBLEMS.lock().get(&root.to_string()).cloned()
}

pub(super) fn set_problem(root: &str, problem: Option<String>) {
    match problem {
        Some(problem) => PROBLEMS.lock().insert(root.to_owned(), problem),
        None => PROBLEMS.lock().remove(root),
    };
}

/// For the start of the daemon, before any checkout is read.
pub fn recover_all(home: &Home) {
    for journal in Journal::all(home) {
        if let Err(problem) = recover(&journal) {
            tracing::warn!("{problem}");
        }
    }
}

pub(super) fn recover(journal: &Journal) -> Result<(), String> {
    let _writing = WRITING.lock();
    for mut entry in journal.entries() {
        match entry.stage {
            Stage::Draft => _ = entry.remove(),
            Stage::Writing => {
                let path = escape_path(&entry.path());
                let unfinished = |cause: &dyn std::fmt::Display| {
                    format!(
                        "an edit was cut short, and may stand in only some of its files: {cause}; mend that and run \
                         `ctx stop`, or delete {path} to keep the files as they are"
                    )
                };
                let record = entry.read().map_err(|error| unfinished(&error))?;
                let settled = settle(&record, &mut entry).map_err(|error| unfinished(&error));
                set_problem(&record.root, settled.clone().unwrap_or_else(Some));
                settled?;
            }
            Stage::Done => {}
        }
    }
    journal.prune();
    Ok(())
}

/// Gives what the user has to know, if anything.
fn settle(record: &EditRecord, entry: &mut JournalEntry) -> anyhow::Result<Option<String>> {
    let root = Root::new(&unescape_path(&record.root))?;
    let look = |file: &FileBytes| {
        let mut present = Vec::new();
        match root.read_bytes(&file.path, file.before.len().max(file.after.len()) as u64, &mut present) {
            Ok(_) => Ok(file.recognize(&present)),
            Err(ReadFailure::Skipped(reason @ SkipReason::Unreadable(_))) => {
                Err(anyhow::anyhow!("{}: {reason}", file.path))
            }
            Err(_) => Ok(Found::Other),
        }
    };
    let found: Vec<Found> = record.files.iter().map(look).collect::<Result<_, _>>()?;
    let stands = found.contains(&Found::After) && found.iter().all(|it| matches!(it, Found::After | Found::Other));
    if stands {
        entry.move_to(Stage::Done)?;
    } else {
        let written = record.files.iter().zip(&found).filter(|(_, it)| matches!(it, Found::After | Found::Between));
        for (number, (file, _)) in written.enumerate() {
            failpoint::pass(format_args!("edit-restore-{number}"));
            let held = HeldFile::open(&root.absolute(&file.path), Instant::now() + PATIENCE).map_err(file.failure())?;
            file.restore(&held)?;
        }
        entry.remove()?;
    }
    let outcome = if stands { "stands" } else { "was taken back" };
    tracing::info!("an edit of {} files in {root} was cut short, and {outcome}", found.len());
    let saved = record.files.iter().zip(&found).filter(|(_, it)| **it == Found::Other).map(|(file, _)| &file.path);
    let saved = Vec::from_iter(saved);
    Ok((!saved.is_empty()).then(|| {
        format!("an edit was cut short, and {outcome}; these were saved since, so check them: {}", some_of(&saved))
    }))
}
