//! The way of an edit and of an undo: take a snapshot, plan, check, write, and take another.

mod preview;

use std::sync::Arc;
use std::time::Instant;

use parking_lot::Mutex;

use super::apply::{WRITING, WriteError, write_all};
use super::journal::{EditRecord, Journal, JournalEntry, Stage};
use super::plan::{EditPlan, Refusal, Renaming};
use super::recovery::{recover, set_problem};
use super::rewrite::RewrittenFile;
use super::syntax_errors::{self, SyntaxVerdict};
use crate::failpoint;
use crate::memory::TiesToRenamed;
use crate::model::{ContentId, RelPath, Role, clip, escape_path, some_of};
use crate::workspace::{BARRIER_WAIT, Cancel, Changed, Closed, Snapshot, Workspace};

/// How often an edit is planned while its files keep changing.
const MAX_TRIES: u32 = 3;
const MAX_QUOTED_BYTES: usize = 120;

/// Makes one edit in a workspace.
pub struct Editor<'a> {
    pub workspace: &'a Arc<Workspace>,
    pub cancel: &'a Cancel,
    /// Plan and check, and write nothing.
    pub is_dry_run: bool,
}

#[derive(Default)]
pub struct EditReport {
    /// In path order.
    pub files: Vec<RewrittenFile>,
    pub is_written: bool,
    /// The new syntax errors of an edit that was forced, each with its line and what to say of it.
    pub syntax_errors: Vec<(RelPath, u32, String)>,
    pub notes: Vec<String>,
    /// One of the failures that a refusal cannot stand for, as some files have changed.
    pub failure: Option<String>,
    renamings: Vec<Renaming>,
    /// The edit that this takes back.
    undone: Option<JournalEntry>,
}

/// The edits of a workspace take turns, so that each is planned on what the one before it wrote.
#[derive(Default)]
struct Turn(Mutex<()>);

impl Editor<'_> {
    /// `planner` may run more than once. What it gives besides the plan goes to `answer`, with the snapshot from after
    /// the edit if that was written, and else with the one that it was planned on.
    pub fn edit<T, Answer>(
        &self,
        planner: impl Fn(&Snapshot) -> Result<(EditPlan, T), Refusal>,
        answer: impl FnOnce(&Snapshot, Result<(EditReport, T), Refusal>) -> Answer,
    ) -> Result<Answer, Closed> {
        self.run(|snapshot| planner(snapshot).and_then(|(plan, rest)| Ok((checked(snapshot, plan)?, rest))), answer)
    }

    /// Takes back the last edit that was not taken back yet.
    pub fn undo<Answer>(
        &self,
        answer: impl FnOnce(&Snapshot, Result<(EditReport, ()), Refusal>) -> Answer,
    ) -> Result<Answer, Closed> {
        self.run(|snapshot| Ok((reversal(snapshot, &self.journal())?, ())), answer)
    }

    fn run<T, Answer>(
        &self,
        prepare: impl Fn(&Snapshot) -> Result<(EditReport, T), Refusal>,
        answer: impl FnOnce(&Snapshot, Result<(EditReport, T), Refusal>) -> Answer,
    ) -> Result<Answer, Closed> {
        let turn = self.workspace.extension(Turn::default);
        let _turn = turn.0.lock();
        if let Err(problem) = recover(&self.journal()) {
            return Ok(answer(&self.snapshot()?, Err(Refusal::new(problem))));
        }
        let mut tries = 0;
        loop {
            tries += 1;
            let snapshot = self.snapshot()?;
            let prepared = match snapshot.pending_files() {
                0 => prepare(&snapshot),
                _ => Err(Refusal::new(
                    "files are still being indexed, so uses could be missed; wait with index_workspace (ctx index)",
                )),
            };
            let refusal = match (prepared, snapshot.changing_files().pop()) {
                // What a planner found after that may be only a part.
                _ if snapshot.is_cancelled() => Refusal::new("the client has left"),
                (_, Some(_)) if tries < MAX_TRIES => continue,
                (_, Some(path)) => Changed(path).into(),
                (Err(refusal), None) => refusal,
                (Ok(ready), None) if self.is_dry_run || ready.0.files.is_empty() => {
                    return Ok(answer(&snapshot, Ok(ready)));
                }
                (Ok((mut report, rest)), None) => match self.write(&snapshot, &mut report) {
                    Ok(after) => return Ok(answer(after.as_ref().unwrap_or(&snapshot), Ok((report, rest)))),
                    Err(WriteError::Saved(path)) if tries < MAX_TRIES => {
                        snapshot.mark_changing(&path);
                        continue;
                    }
                    Err(error) => Refusal::new(error),
                },
            };
            return Ok(answer(&snapshot, Err(refusal)));
        }
    }

    /// Gives the snapshot from after the edit, unless the workspace has closed.
    fn write(&self, snapshot: &Snapshot, report: &mut EditReport) -> Result<Option<Snapshot>, WriteError> {
        let renamed = |name: &str| report.renamings.iter().find_map(|it| it.apply_to(name));
        let paths = report.files.iter().map(|it| &it.file.path);
        let ties = (!report.renamings.is_empty()).then(|| TiesToRenamed::find(snapshot, paths, renamed));
        failpoint::pass("edit-planned");
        match self.write_with_journal(report) {
            Ok(()) => report.is_written = true,
            Err(error @ WriteError::Stuck(..)) => {
                let problem =
                    format!("an edit stands in only some of its files: {error}; mend that and run `ctx stop`");
                set_problem(&snapshot.root().to_string(), Some(problem.clone()));
                report.failure = Some(problem);
                return Ok(None);
            }
            Err(error) => return Err(error),
        }
        set_problem(&snapshot.root().to_string(), None);
        // Memories follow even if the client has left.
        let after = self.workspace.snapshot(Instant::now() + BARRIER_WAIT, &Cancel::default()).ok();
        if let Some((ties, after)) = ties.zip(after.as_ref()) {
            match ties.follow(after) {
                Ok(0) => {}
                Ok(count) => report.notes.push(format!("memories that followed the new name: {count}")),
                Err(error) => report.notes.push(format!("memories are still tied to the old name: {error}")),
            }
        }
        Ok(after)
    }

    fn write_with_journal(&self, report: &EditReport) -> Result<(), WriteError> {
        let (_writing, journal, root) = (WRITING.lock(), self.journal(), self.workspace.root());
        let files = Vec::from_iter(report.files.iter().map(|it| &it.bytes));
        let record = || EditRecord {
            root: root.to_string(),
            files: files.iter().copied().cloned().collect(),
            renamings: report.renamings.clone(),
        };
        let mut entry =
            report.undone.clone().map_or_else(|| journal.add(&record()), Ok).map_err(WriteError::Journal)?;
        let written = write_all(root, &files, &mut entry);
        // Should this fail, recovery comes to the same end from what the files hold.
        _ = match &written {
            Err(WriteError::Stuck(..)) => Ok(()),
            _ if written.is_ok() == report.undone.is_none() => entry.move_to(Stage::Done),
            _ => entry.remove(),
        };
        failpoint::pass("edit-done");
        journal.prune();
        written
    }

    fn snapshot(&self) -> Result<Snapshot, Closed> {
        self.workspace.snapshot(Instant::now() + BARRIER_WAIT, self.cancel)
    }

    fn journal(&self) -> Journal {
        Journal::of(self.workspace.home(), self.workspace.root())
    }
}

fn checked(snapshot: &Snapshot, plan: EditPlan) -> Result<EditReport, Refusal> {
    let files = plan.rewritten(snapshot)?;
    let mut report = EditReport { notes: plan.notes, renamings: plan.renamings, ..EditReport::default() };
    let mut unsure = Vec::new();
    for it in &files {
        match syntax_errors::check(it) {
            SyntaxVerdict::Sound => {}
            SyntaxVerdict::Unsure => unsure.push(&it.file.path),
            SyntaxVerdict::NewError(line) => {
                let message = format!("syntax error at `{}`", clip(it.text.line(line).trim(), MAX_QUOTED_BYTES));
                report.syntax_errors.push((it.file.path.clone(), line, message));
            }
        }
    }
    if !plan.is_forced {
        let refuse = |(path, line, message): &(RelPath, u32, String)| {
            Err::<(), _>(Refusal::of(path, format_args!("line {line} of the result would have a {message}")))
        };
        Refusal::gather(report.syntax_errors.iter().map(refuse))?;
    }
    let generated = Vec::from_iter(files.iter().filter(|it| it.file.role == Role::Generated).map(|it| &it.file.path));
    let caveats = [
        ("an earlier syntax error at this place may hide a new one", unsure),
        ("generated, so its generator may overwrite this", generated),
    ];
    let caveats = caveats.into_iter().filter(|(_, paths)| !paths.is_empty());
    report.notes.extend(caveats.map(|(caveat, paths)| format!("{caveat}: {}", some_of(&paths))));
    Ok(EditReport { files, ..report })
}

fn reversal(snapshot: &Snapshot, journal: &Journal) -> Result<EditReport, Refusal> {
    let last = journal.entries().into_iter().rfind(|entry| entry.stage == Stage::Done);
    let entry = last.ok_or_else(|| Refusal::new("there is no edit to undo in this workspace"))?;
    let record = entry.read().map_err(|error| Refusal::of(escape_path(&entry.path()), error))?;
    let files = Refusal::gather(record.files.into_iter().map(|bytes| {
        match snapshot.file(bytes.path.as_str()).filter(|file| file.content == ContentId::of(&bytes.after)) {
            Some(file) => RewrittenFile::of_bytes(snapshot, file, bytes.reversed()),
            None => Err(Refusal::of(&bytes.path, "it has changed since the edit, and an undo would lose that")),
        }
    }))?;
    let renamings = record.renamings.iter().map(Renaming::reversed).collect();
    Ok(EditReport { files, renamings, undone: Some(entry), ..EditReport::default() })
}
