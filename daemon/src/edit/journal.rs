//! The record of each edit, with the bytes of its files before and after. It serves both recovery and undo.
//!
//! ```text
//! STATE/edits/ROOT/7.draft     no file of the checkout was touched yet
//! STATE/edits/ROOT/7.writing   each file may be old, new, or in between
//! STATE/edits/ROOT/7.done      all are new
//! ```
//!
//! An undo takes the record from `done` back to `writing`, and then deletes it.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use ctxd_proto::home::Home;
use serde::{Deserialize, Serialize};

use super::plan::Renaming;
use crate::model::{RelPath, stable_hash};
use crate::source::Root;

const FORMAT: u8 = 1;
/// How many edits of a checkout can be undone, and for how long.
const MAX_DONE: usize = 20;
const MAX_AGE: Duration = Duration::from_secs(14 * 24 * 60 * 60);

#[derive(Serialize, Deserialize)]
pub(super) struct EditRecord {
    /// In escaped form.
    pub root: String,
    pub files: Vec<FileBytes>,
    pub renamings: Vec<Renaming>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct FileBytes {
    pub path: RelPath,
    pub before: Vec<u8>,
    pub after: Vec<u8>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Stage {
    Draft,
    Writing,
    Done,
}

/// The records of one checkout.
pub(super) struct Journal {
    folder: PathBuf,
}

#[derive(Clone)]
pub(super) struct JournalEntry {
    folder: PathBuf,
    number: u64,
    pub stage: Stage,
}

impl FileBytes {
    pub fn reversed(self) -> FileBytes {
        FileBytes { path: self.path, before: self.after, after: self.before }
    }
}

impl Stage {
    fn extension(self) -> &'static str {
        match self {
            Stage::Draft => "draft",
            Stage::Writing => "writing",
            Stage::Done => "done",
        }
    }
}

impl Journal {
    pub fn of(home: &Home, root: &Root) -> Journal {
        Journal { folder: Journal::top(home).join(format!("{:016x}", stable_hash(&[root.to_string().as_bytes()]))) }
    }

    pub fn all(home: &Home) -> Vec<Journal> {
        paths_in(&Journal::top(home)).map(|folder| Journal { folder }).collect()
    }

    fn top(home: &Home) -> PathBuf {
        home.state.join("edits")
    }

    /// The oldest first.
    pub fn entries(&self) -> Vec<JournalEntry> {
        let entry = |path: PathBuf| {
            let (number, extension) = path.file_name()?.to_str()?.split_once('.')?;
            let stage =
                [Stage::Draft, Stage::Writing, Stage::Done].into_iter().find(|it| it.extension() == extension)?;
            Some(JournalEntry { folder: self.folder.clone(), number: number.parse().ok()?, stage })
        };
        let mut entries = Vec::from_iter(paths_in(&self.folder).filter_map(entry));
        entries.sort_by_key(|entry| entry.number);
        entries
    }

    /// The draft is on the disk when this returns.
    pub fn add(&self, record: &EditRecord) -> io::Result<JournalEntry> {
        if !self.folder.is_dir() {
            fs::create_dir_all(&self.folder)?;
            self.folder.ancestors().skip(1).take(2).try_for_each(sync_folder)?;
        }
        let number = self.entries().last().map_or(1, |last| last.number + 1);
        let entry = JournalEntry { folder: self.folder.clone(), number, stage: Stage::Draft };
        let bytes = postcard::to_extend(record, vec![FORMAT]).map_err(io::Error::other)?;
        let written =
            File::create(entry.path()).and_then(|mut file| file.write_all(&bytes).and_then(|()| file.sync_all()));
        written.inspect_err(|_| _ = entry.remove()).map(|()| entry)
    }

    /// Drops the finished edits that are past the limits, and with the last of them the folder.
    pub fn prune(&self) {
        let done = self.entries().into_iter().filter(|entry| entry.stage == Stage::Done).rev();
        let age = |entry: &JournalEntry| entry.path().metadata().ok()?.modified().ok()?.elapsed().ok();
        let is_past = |(rank, entry): &(usize, JournalEntry)| *rank >= MAX_DONE || age(entry) > Some(MAX_AGE);
        done.enumerate().filter(is_past).for_each(|(_, entry)| _ = entry.remove());
        _ = fs::remove_dir(&self.folder);
    }
}

impl JournalEntry {
    pub fn path(&self) -> PathBuf {
        self.folder.join(format!("{}.{}", self.number, self.stage.extension()))
    }

    pub fn read(&self) -> io::Result<EditRecord> {
        match fs::read(self.path())?.split_first() {
            Some((&FORMAT, rest)) => postcard::from_bytes(rest).map_err(io::Error::other),
            _ => Err(io::Error::other("it is damaged, or of another version of ctxd")),
        }
    }

    pub fn move_to(&mut self, stage: Stage) -> io::Result<()> {
        fs::rename(self.path(), JournalEntry { stage, ..self.clone() }.path())?;
        self.stage = stage;
        sync_folder(&self.folder)
    }

    pub fn remove(&self) -> io::Result<()> {
        fs::remove_file(self.path())
    }
}

fn paths_in(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}

fn sync_folder(folder: &Path) -> io::Result<()> {
    File::open(folder)?.sync_all()
}
