//! The earlier version of a checkout that errors are new to: a git revision, or the files before an edit.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::novelty::{Alignment, Respellings};
use super::report::{CheckedFile, Inclusion, Omission};
use crate::impact::{Bases, ChangesError, Subjects, changes_since};
use crate::lang::Language;
use crate::lsp::{Document, FileKind, Session};
use crate::model::{ContentId, RelPath, Text};
use crate::search::is_named_like_code;
use crate::source::{self, ReadFailure, Revision, SkipReason};
use crate::workspace::{File, NoFile, Snapshot, kind_of};

/// Past this many changed files, no earlier text is read.
const MAX_READ_FILES: usize = 2000;
/// A server has to keep them all open.
const MAX_OVERLAID_FILES: usize = 300;

/// By default, nothing is known of it.
#[derive(Default)]
pub struct Baseline {
    /// The folders whose earlier version is known.
    known: Vec<RelPath>,
    /// The files that differ.
    changed: BTreeMap<RelPath, ChangedFile>,
}

struct ChangedFile {
    kind: FileKind,
    before: EarlierContent,
}

enum EarlierContent {
    Absent,
    Unreadable,
    Text(ContentId, Arc<Text>),
}

/// What a file was in the baseline.
pub(super) enum Predecessor {
    Unknown,
    None,
    /// At another path if the file was moved.
    Document(Document),
}

/// All that differs from a git revision.
pub struct ChangedWork {
    pub bases: Bases,
    pub subjects: Subjects,
    pub baseline: Baseline,
    /// Code that has changed and is not indexed.
    pub unindexed: Vec<CheckedFile>,
}

impl ChangedWork {
    /// An empty revision means HEAD.
    pub fn since(snapshot: &Snapshot, revision: &str) -> Result<ChangedWork, ChangesError> {
        let (bases, subjects) = changes_since(snapshot, revision)?;
        let (mut baseline, mut unindexed) = (Baseline::default(), Vec::new());
        let excludes = snapshot.config().excludes(snapshot.project_config());
        for (folder, base) in &bases.each {
            baseline.known.push(folder.clone());
            let revision = Revision::new(snapshot.root(), &base.commit, &excludes);
            let paths =
                subjects.touched.iter().filter(|path| path.is_under(folder) && revision.exclusion(path).is_none());
            for path in paths {
                match snapshot.locate(path.as_str()) {
                    Ok(file) => baseline.read(snapshot, &revision, path, Some(file)),
                    Err(NoFile::Missing(_) | NoFile::Folder(_)) => baseline.read(snapshot, &revision, path, None),
                    Err(why) => unindexed.extend(omission_of(path, why)),
                }
            }
        }
        Ok(ChangedWork { bases, subjects, baseline, unindexed })
    }
}

/// None if nobody would want the file checked.
fn omission_of(path: &RelPath, why: NoFile) -> Option<CheckedFile> {
    use SkipReason::{Binary, TooLarge, Unreadable};
    let (reason, is_failure) = match why {
        NoFile::Skipped { reason: reason @ (Binary | TooLarge { .. } | Unreadable(_)), .. } => {
            (reason.to_string(), false)
        }
        NoFile::Pending(_) => ("it is not indexed yet".to_owned(), true),
        _ => return None,
    };
    is_named_like_code(path)
        .then(|| CheckedFile::omitted(path.clone(), Inclusion::Changed, Omission { reason, is_failure }))
}

impl Baseline {
    /// Each file as it was before an edit, with its text.
    pub fn before_edit<'a>(files: impl Iterator<Item = (&'a File, Arc<Text>)>) -> Baseline {
        let changed = files.map(|(file, text)| {
            let (kind, before) = (kind_of(&file.path, file.language), EarlierContent::Text(file.content, text));
            (file.path.clone(), ChangedFile { kind, before })
        });
        Baseline { known: vec![RelPath::root()], changed: changed.collect() }
    }

    fn read(&mut self, snapshot: &Snapshot, revision: &Revision, path: &RelPath, now: Option<&File>) {
        let has_room = self.changed.len() < MAX_READ_FILES && !snapshot.is_cancelled();
        let loaded = has_room.then(|| source::read(revision, path, snapshot.config().index.max_file_bytes));
        let before = match loaded {
            Some(Ok(loaded)) if now.is_some_and(|file| file.content == loaded.content) => return,
            Some(Ok(loaded)) => EarlierContent::Text(loaded.content, Arc::new(loaded.text)),
            Some(Err(ReadFailure::Gone)) if now.is_none() => return,
            Some(Err(ReadFailure::Gone)) => EarlierContent::Absent,
            Some(Err(ReadFailure::Skipped(_))) | None => EarlierContent::Unreadable,
        };
        let language = match (now, &before) {
            (Some(file), _) => file.language,
            (None, EarlierContent::Text(_, text)) => Language::detect(path, text),
            (None, _) => Language::detect(path, &Text::new("")),
        };
        self.changed.insert(path.clone(), ChangedFile { kind: kind_of(path, language), before });
    }

    /// Those that are gone too.
    pub fn changed_paths(&self) -> impl Iterator<Item = &RelPath> {
        self.changed.keys()
    }

    pub(super) fn deleted_paths(&self, snapshot: &Snapshot) -> impl Iterator<Item = &RelPath> {
        self.changed_paths().filter(|path| snapshot.file(path.as_str()).is_none())
    }

    /// `present` is the file's own document.
    pub(super) fn predecessor(&self, snapshot: &Snapshot, path: &RelPath, present: &Document) -> Predecessor {
        match self.changed.get(path).map(|it| &it.before) {
            None if self.known.iter().any(|folder| path.is_under(folder)) => Predecessor::Document(present.clone()),
            None | Some(EarlierContent::Unreadable) => Predecessor::Unknown,
            Some(EarlierContent::Absent) => {
                self.moved_to(snapshot, present).map_or(Predecessor::None, Predecessor::Document)
            }
            Some(EarlierContent::Text(..)) => {
                self.document(snapshot, path).map_or(Predecessor::Unknown, Predecessor::Document)
            }
        }
    }

    /// The deleted file that has the most lines of an added one, if that is more than half of them.
    fn moved_to(&self, snapshot: &Snapshot, added: &Document) -> Option<Document> {
        let lines = FxHashSet::from_iter(added.text.as_str().lines().map(str::trim).filter(|line| !line.is_empty()));
        let deleted = self.deleted_paths(snapshot).filter_map(|path| self.document(snapshot, path));
        let scored = deleted.filter(|it| it.kind.language == added.kind.language).map(|it| {
            let shared =
                BTreeSet::from_iter(it.text.as_str().lines().map(str::trim).filter(|it| lines.contains(*it))).len();
            (shared, it)
        });
        scored.filter(|(shared, _)| shared * 2 > lines.len()).max_by_key(|(shared, _)| *shared).map(|(_, it)| it)
    }

    /// What makes a server see the baseline. None if some of that is not known, or it is too much.
    pub(super) fn overlay_for(&self, snapshot: &Snapshot, session: &Session) -> Option<Vec<Document>> {
        let paths = Vec::from_iter(self.changed.iter().filter(|(_, it)| session.reads(&it.kind)).map(|(path, _)| path));
        (paths.len() <= MAX_OVERLAID_FILES).then(|| paths.iter().map(|path| self.document(snapshot, path)).collect())?
    }

    /// A file that did not exist is an empty one, since a server cannot be told to overlook what the disk has.
    fn document(&self, snapshot: &Snapshot, path: &RelPath) -> Option<Document> {
        let ChangedFile { kind, before } = self.changed.get(path)?;
        let (content, text) = match before {
            EarlierContent::Absent => (ContentId::of(b""), Arc::new(Text::new(""))),
            EarlierContent::Unreadable => return None,
            EarlierContent::Text(content, text) => (*content, text.clone()),
        };
        Some(Document { path: snapshot.root().absolute(path), kind: kind.clone(), content, text, is_transcoded: false })
    }

    pub(super) fn respellings(&self, snapshot: &Snapshot) -> Respellings {
        let mut all = Respellings::default();
        for (path, ChangedFile { before, .. }) in &self.changed {
            let code = snapshot.file(path.as_str()).filter(|file| file.language.is_some_and(|it| it.holds_code()));
            if let (EarlierContent::Text(_, before), Some(Ok(now))) = (before, code.map(|file| snapshot.text(file))) {
                all.extend(Alignment::new(before, &now).respellings());
            }
        }
        all
    }
}
