//! One step into the past: from a commit, or from the work tree, to a commit before it. Finds the file that held what
//! is being traced, and reads no file that the workspace would leave out.

use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

use quick_cache::unsync::Cache;

use super::likeness::Fingerprint;
use super::place::{FileAtCommit, Place, Shape};
use super::predecessor::{Predecessor, Relation, in_other_file, in_own_file};
use crate::lang::Language;
use crate::model::{RelPath, Text};
use crate::source::git::{GitId, Log, LogEntry, MissingObject, check_walkable};
use crate::source::{Revision, SkipReason};
use crate::workspace::{NoFile, Snapshot};

const REMEMBERED_VERSIONS: usize = 16;
/// Of the other files that a commit changed, so many are read in search of moved code, and so many parsed.
const MAX_FILES_READ: usize = 300;
const MAX_FILES_PARSED: usize = 8;
/// How much of the code a file must have lost to be worth parsing.
const MIN_LOST_SHARE: f32 = 0.25;
/// How alike a deleted file must be to count as renamed. One that keeps its stem may be in another language now.
const RENAMED_FILE: f32 = 0.5;
const RENAMED_FILE_WITH_STEM: f32 = 0.25;
const COPIED_FILE: f32 = 0.8;

/// Why the version before is not known.
#[derive(Clone, Debug)]
pub(super) enum Unread {
    Missing,
    Skipped(SkipReason),
}

impl From<MissingObject> for Unread {
    fn from(_: MissingObject) -> Unread {
        Unread::Missing
    }
}

/// The versions of a workspace's files in one repository.
pub(super) struct Archive<'a> {
    pub snapshot: &'a Snapshot,
    pub log: Log,
    /// None before the first commit.
    pub head: Option<Rc<LogEntry>>,
    versions: RefCell<Cache<(GitId, RelPath), Rc<FileAtCommit>>>,
}

impl<'a> Archive<'a> {
    pub fn new(snapshot: &'a Snapshot, log: Log, head: Option<LogEntry>) -> Archive<'a> {
        Archive { snapshot, log, head: head.map(Rc::new), versions: RefCell::new(Cache::new(REMEMBERED_VERSIONS)) }
    }

    pub fn blob_at(&self, commit: &LogEntry, path: &RelPath) -> Result<Option<GitId>, MissingObject> {
        self.log.blob_at(commit.tree, &self.snapshot.root().absolute(path))
    }

    pub fn read(&self, path: &RelPath, blob: GitId) -> Result<Rc<FileAtCommit>, Unread> {
        let key = (blob, path.clone());
        if let Some(known) = self.versions.borrow().get(&key) {
            return Ok(known.clone());
        }
        let limit = self.snapshot.config().index.max_file_bytes;
        let loaded = self.log.text(self.snapshot.root(), path, blob, limit)?.map_err(Unread::Skipped)?;
        let file = FileAtCommit::new(path.clone(), Some(blob), Arc::new(loaded.text));
        self.versions.borrow_mut().insert(key, file.clone());
        Ok(file)
    }
}

/// A file of the parent that the child has changed or deleted.
struct Altered {
    path: RelPath,
    before: GitId,
    after: Remainder,
}

#[derive(PartialEq)]
enum Remainder {
    Deleted,
    Blob(GitId),
    InWorkTree,
}

pub(super) struct Step<'a> {
    archive: &'a Archive<'a>,
    /// None for the work tree.
    child: Option<&'a LogEntry>,
    parent: &'a LogEntry,
    altered: OnceCell<Result<Vec<Altered>, Unread>>,
    /// A search has passed over files that code may have come from.
    pub is_partial: Cell<bool>,
}

impl<'a> Step<'a> {
    pub fn new(archive: &'a Archive<'a>, child: Option<&'a LogEntry>, parent: &'a LogEntry) -> Step<'a> {
        Step { archive, child, parent, altered: OnceCell::new(), is_partial: Cell::new(false) }
    }

    /// Looks only at the file of the same path.
    pub fn near(&self, now: &Place) -> Result<Option<Predecessor>, Unread> {
        let Some(blob) = self.archive.blob_at(self.parent, &now.file.path)? else { return Ok(None) };
        Ok(in_own_file(now, &self.archive.read(&now.file.path, blob)?))
    }

    /// Looks at the other files, if `near` is nothing or little to go by.
    pub fn far(&self, now: &Place, mut near: Option<Predecessor>) -> Result<Option<Predecessor>, Unread> {
        let is_settled = |found: &Option<Predecessor>| found.as_ref().is_some_and(|found| !found.is_doubtful());
        if is_settled(&near) {
            return Ok(near);
        }
        let snapshot = self.archive.snapshot;
        let commit = self.archive.log.commit(self.parent.id);
        let revision = Revision::new(snapshot.root(), &commit, &snapshot.config().excludes(snapshot.project_config()));
        let candidates = self.candidates(&now.file)?;
        let is_visible = |file: &&Altered| {
            let is_left_out =
                matches!(snapshot.locate(file.path.as_str()), Err(NoFile::Ignored(_) | NoFile::Skipped { .. }));
            !is_left_out && revision.exclusion(&file.path).is_none()
        };
        let visible = || candidates.iter().copied().filter(is_visible).take_while(|_| !snapshot.is_cancelled());
        let (is_new_file, mut former_path) = (self.archive.blob_at(self.parent, &now.file.path)?.is_none(), None);
        if is_new_file
            && let Some(former) = self.renamed(&now.file, visible().filter(|file| file.after == Remainder::Deleted))?
        {
            (near, former_path) = (in_own_file(now, &former), Some(former.path.clone()));
        }
        if !is_settled(&near) && !matches!(now.shape, Shape::File) {
            let others = visible().filter(|file| Some(&file.path) != former_path.as_ref());
            near = self.moved(now, others.take(MAX_FILES_READ))?.or(near);
        }
        if near.is_none() && is_new_file && former_path.is_none() {
            let original = self.copied(&now.file, self.deleted_later(&now.file)?.iter().filter(is_visible))?;
            let found = original.and_then(|original| in_own_file(now, &original));
            near = found.map(|found| Predecessor { relation: Relation::Original, ..found });
        }
        self.is_partial.set(near.is_none() && candidates.len() > MAX_FILES_READ);
        Ok(near)
    }

    /// The parent's files of our name that HEAD lacks. A move is often made in two commits: a copy, then a deletion.
    fn deleted_later(&self, own: &FileAtCommit) -> Result<Vec<Altered>, Unread> {
        let is_plain_commit = self.child.is_some_and(|child| child.parents.len() == 1);
        let Some(head) = self.archive.head.as_ref().filter(|_| is_plain_commit) else { return Ok(Vec::new()) };
        let mut altered = self.list_between(head)?;
        altered.retain(|file| file.after == Remainder::Deleted && file.path.file_name() == own.path.file_name());
        Ok(altered)
    }

    /// The file that is most like ours, if it is nearly the same.
    fn copied<'f>(
        &self,
        own: &FileAtCommit,
        originals: impl Iterator<Item = &'f Altered>,
    ) -> Result<Option<Rc<FileAtCommit>>, Unread> {
        let print = Fingerprint::new(own.text.as_str());
        let likeness = |old: &Rc<FileAtCommit>| print.likeness(&Fingerprint::new(old.text.as_str()));
        Ok(self.renamed(own, originals)?.filter(|old| likeness(old) >= COPIED_FILE))
    }

    /// The altered files of a like name or language, the likeliest origin first.
    fn candidates(&self, own: &FileAtCommit) -> Result<Vec<&Altered>, Unread> {
        let list = || self.child.map_or_else(|| self.list_uncommitted(), |child| self.list_between(child));
        let altered = self.altered.get_or_init(list).as_ref().map_err(Unread::clone)?;
        let family = |language: Option<&Language>| language.map(Language::family);
        let is_alike = |path: &RelPath| {
            share_stem(path, &own.path)
                || path.extension() == own.path.extension()
                || own.language.is_some() && family(Language::detect(path, &Text::new(""))) == family(own.language)
        };
        let mut candidates = Vec::from_iter(altered.iter().filter(|it| it.path != own.path && is_alike(&it.path)));
        candidates.sort_by_cached_key(|file| {
            let shared =
                file.path.as_str().split('/').filter(|name| own.path.as_str().split('/').any(|it| it == *name));
            let is_other_blob = Some(file.before) != own.blob;
            (is_other_blob, !share_stem(&file.path, &own.path), std::cmp::Reverse(shared.count()))
        });
        Ok(candidates)
    }

    fn list_between(&self, later: &LogEntry) -> Result<Vec<Altered>, Unread> {
        let Archive { snapshot, log, .. } = self.archive;
        let changes = log.changes(self.parent.tree, later.tree, usize::MAX)?.unwrap_or_default();
        let altered = changes.into_iter().filter_map(|change| {
            let after = change.after.map_or(Remainder::Deleted, Remainder::Blob);
            Some(Altered { path: snapshot.root().strip(&change.absolute)?, before: change.before?, after })
        });
        Ok(altered.collect())
    }

    fn list_uncommitted(&self) -> Result<Vec<Altered>, Unread> {
        let Archive { snapshot, log, .. } = self.archive;
        let touched = check_walkable(snapshot.skipped()).and_then(|()| log.commit(self.parent.id).touched_since());
        let touched = touched.map_err(|error| Unread::Skipped(SkipReason::Unreadable(error.to_string())))?;
        let mut altered = Vec::new();
        for path in touched.iter().filter(|it| !it.is_left_out).filter_map(|it| snapshot.root().strip(&it.absolute)) {
            let after = if snapshot.file(path.as_str()).is_some() { Remainder::InWorkTree } else { Remainder::Deleted };
            altered.extend(self.archive.blob_at(self.parent, &path)?.map(|before| Altered { path, before, after }));
        }
        Ok(altered)
    }

    /// None for a version that is no text, or is secret.
    fn readable(&self, path: &RelPath, blob: GitId) -> Result<Option<Rc<FileAtCommit>>, Unread> {
        match self.archive.read(path, blob) {
            Err(Unread::Skipped(_)) => Ok(None),
            read => read.map(Some),
        }
    }

    /// Of some files that are gone, the one that is most like ours.
    fn renamed<'f>(
        &self,
        own: &FileAtCommit,
        deleted: impl Iterator<Item = &'f Altered>,
    ) -> Result<Option<Rc<FileAtCommit>>, Unread> {
        let (print, mut best) = (Fingerprint::new(own.text.as_str()), (0.0, None));
        for file in deleted.take(MAX_FILES_READ) {
            let Some(old) = self.readable(&file.path, file.before)? else { continue };
            let has_stem = share_stem(&old.path, &own.path);
            // Those of another stem come last, and a whole folder may have moved.
            if best.0 == 1.0 || !has_stem && best.0 >= RENAMED_FILE && best.1.as_ref().is_some_and(|(_, stem)| *stem) {
                break;
            }
            let likeness = print.likeness(&Fingerprint::new(old.text.as_str()));
            if likeness > best.0 && likeness >= if has_stem { RENAMED_FILE_WITH_STEM } else { RENAMED_FILE } {
                best = (likeness, Some((old, has_stem)));
            }
        }
        Ok(best.1.map(|(old, _)| old))
    }

    /// The best predecessor in the files that lost code like ours.
    fn moved<'f>(&self, now: &Place, files: impl Iterator<Item = &'f Altered>) -> Result<Option<Predecessor>, Unread> {
        let (snapshot, print, mut losers) = (self.archive.snapshot, Fingerprint::new(now.text()), Vec::new());
        for file in files {
            let Some(old) = self.readable(&file.path, file.before)? else { continue };
            let held = Fingerprint::new(old.text.as_str());
            if print.share_in(&held) < MIN_LOST_SHARE {
                continue;
            }
            let rest = match file.after {
                Remainder::Deleted => None,
                Remainder::Blob(blob) => self.readable(&file.path, blob)?,
                Remainder::InWorkTree => {
                    let text = snapshot.file(file.path.as_str()).and_then(|file| snapshot.text(file).ok());
                    text.map(|text| FileAtCommit::new(file.path.clone(), None, text))
                }
            };
            let lost = print.share_in(&held.beyond(&Fingerprint::new(rest.as_ref().map_or("", |it| it.text.as_str()))));
            let has_name = now.mark().is_some_and(|mark| old.text.as_str().contains(mark.name.as_str()));
            if lost >= MIN_LOST_SHARE && (rest.is_some() || file.after == Remainder::Deleted) {
                losers.push((lost + if has_name { MIN_LOST_SHARE } else { 0.0 }, old, rest));
                losers.sort_by(|a, b| b.0.total_cmp(&a.0));
                losers.truncate(MAX_FILES_PARSED);
            }
        }
        let found = losers.iter().filter_map(|(_, old, rest)| in_other_file(now, old, rest.as_deref()));
        let worth =
            |it: &Predecessor| (it.place.mark().map(|it| &it.name) == now.mark().map(|it| &it.name), it.likeness);
        Ok(found.reduce(|best, next| if worth(&next) > worth(&best) { next } else { best }))
    }
}

/// As `cart.js` does with `cart.ts` and with `cart.js.erb`.
fn share_stem(a: &RelPath, b: &RelPath) -> bool {
    a.stem() == b.stem() || a.stem() == b.file_name() || a.file_name() == b.stem()
}
