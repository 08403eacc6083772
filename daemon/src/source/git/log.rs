//! Reads many commits in a row: their parents, their messages, and the files that they hold and changed.

use std::cell::RefCell;
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use gix::ObjectId;
use gix::objs::tree::EntryRef;
use quick_cache::unsync::Cache;
use rustc_hash::{FxHashMap, FxHashSet};

use super::pack_cache::PackCache;
use super::{Commit, GitError, Repository};
use crate::model::RelPath;
use crate::source::{self, LoadedText, Root, SkipReason, skip};

/// Neighbouring commits share most of their folders.
const REMEMBERED_LOOKUPS: usize = 4096;

pub type GitId = ObjectId;
/// A tree, and a path below it.
type PathInTree = (GitId, Vec<u8>);

/// A shallow or partial clone lacks objects, and fetching them would run what its settings name.
#[derive(Clone, Copy, Debug, thiserror::Error)]
#[error("missing from this clone")]
pub struct MissingObject;

pub struct Log {
    repository: Repository,
    objects: gix::Repository,
    /// The commits whose parents a shallow clone left out.
    shallow: FxHashSet<GitId>,
    /// The blob at each.
    lookups: RefCell<Cache<PathInTree, Option<GitId>>>,
}

pub struct LogEntry {
    pub id: GitId,
    pub tree: GitId,
    /// Empty for the first commit, and where a shallow clone ends.
    pub parents: Vec<GitId>,
    /// A shallow clone ends here.
    pub is_cut_off: bool,
    /// When it was committed, in seconds since 1970.
    pub time: i64,
}

/// As its author wrote it, so it may hold anything.
pub struct CommitMessage {
    pub author: String,
    /// When it was written, in RFC 3339 with the author's offset.
    pub date: String,
    pub text: String,
}

/// A regular file that differs between two trees.
pub struct ChangedBlob {
    pub absolute: PathBuf,
    pub before: Option<GitId>,
    pub after: Option<GitId>,
}

impl Repository {
    pub fn log(&self) -> Result<Log, GitError> {
        let mut objects = self.local();
        objects.objects.set_pack_cache(|| Box::new(PackCache::default()));
        let shallow = objects.shallow_commits()?.iter().flat_map(|commits| commits.iter().copied()).collect();
        Ok(Log { repository: self.clone(), objects, shallow, lookups: RefCell::new(Cache::new(REMEMBERED_LOOKUPS)) })
    }
}

impl Log {
    pub fn work_tree(&self) -> &Path {
        self.repository.work_tree()
    }

    /// None before the first commit.
    pub fn head(&self) -> Result<Option<GitId>, GitError> {
        self.repository.head_id()
    }

    pub fn commit(&self, id: GitId) -> Commit {
        Commit::new(&self.repository, Some(id))
    }

    pub fn entry(&self, id: GitId) -> Result<LogEntry, MissingObject> {
        let commit = self.objects.find_commit(id).map_err(missing)?;
        let mut parents: Vec<GitId> = commit.parent_ids().map(gix::Id::detach).collect();
        let is_cut_off = !parents.is_empty() && self.shallow.contains(&id);
        parents.retain(|_| !is_cut_off);
        let time = commit.committer().map_or(0, |committer| committer.seconds());
        Ok(LogEntry { id, tree: commit.tree_id().map_err(missing)?.detach(), parents, is_cut_off, time })
    }

    pub fn message(&self, id: GitId) -> Result<CommitMessage, MissingObject> {
        let commit = self.objects.find_commit(id).map_err(missing)?;
        let named = commit.decode().ok().and_then(|it| encoding_rs::Encoding::for_label(it.encoding?));
        let decode = |bytes: &[u8]| named.unwrap_or(encoding_rs::UTF_8).decode(bytes).0.into_owned();
        let author = commit.author().ok();
        let written = author.and_then(|author| author.time().ok());
        Ok(CommitMessage {
            author: author.map(|author| decode(author.name)).unwrap_or_default(),
            date: written
                .and_then(|time| time.format(gix::date::time::format::ISO8601_STRICT).ok())
                .unwrap_or_default(),
            text: decode(commit.message_raw_sloppy()),
        })
    }

    /// The regular file at an absolute path.
    pub fn blob_at(&self, tree: GitId, absolute: &Path) -> Result<Option<GitId>, MissingObject> {
        let Ok(relative) = absolute.strip_prefix(self.work_tree()) else { return Ok(None) };
        self.blob_below(tree, relative.as_os_str().as_bytes())
    }

    fn blob_below(&self, tree: GitId, path: &[u8]) -> Result<Option<GitId>, MissingObject> {
        let key = (tree, path.to_vec());
        if let Some(known) = self.lookups.borrow().get(&key) {
            return Ok(*known);
        }
        let (name, rest) = memchr::memchr(b'/', path).map_or((path, None), |at| (&path[..at], Some(&path[at + 1..])));
        let folder = self.objects.find_tree(tree).map_err(missing)?;
        let entry = entries(&folder).find(|entry| entry.filename == name);
        let found = match rest {
            Some(rest) if let Some(inner) = tree_of(entry) => self.blob_below(inner, rest)?,
            Some(_) => None,
            None => blob_of(entry),
        };
        self.lookups.borrow_mut().insert(key, found);
        Ok(found)
    }

    /// The folder at an absolute path.
    pub fn tree_at(&self, tree: GitId, absolute: &Path) -> Result<Option<GitId>, MissingObject> {
        let Ok(relative) = absolute.strip_prefix(self.work_tree()) else { return Ok(None) };
        relative.iter().try_fold(Some(tree), |outer, name| {
            let Some(outer) = outer else { return Ok(None) };
            let folder = self.objects.find_tree(outer).map_err(missing)?;
            Ok(tree_of(entries(&folder).find(|entry| entry.filename == name.as_bytes())))
        })
    }

    /// The regular files in and below a folder by their paths from there, in order, and the number of submodules.
    pub fn files(&self, tree: GitId) -> Result<(Vec<(RelPath, GitId)>, usize), MissingObject> {
        let (mut files, mut submodules, mut folders) = (Vec::new(), 0, vec![(PathBuf::new(), tree)]);
        while let Some((folder, tree)) = folders.pop() {
            for entry in entries(&self.objects.find_tree(tree).map_err(missing)?) {
                let path = folder.join(OsStr::from_bytes(entry.filename));
                files.extend(RelPath::from_path(&path).ok().zip(blob_of(Some(entry))));
                folders.extend(tree_of(Some(entry)).map(|inner| (path, inner)));
                submodules += usize::from(entry.mode.is_commit());
            }
        }
        files.sort();
        Ok((files, submodules))
    }

    /// Whatever they are. Pass them on only if [`Log::text`] has admitted the blob.
    pub fn bytes(&self, blob: GitId) -> Result<Vec<u8>, MissingObject> {
        Ok(self.objects.find_object(blob).map_err(missing)?.detach().data)
    }

    pub fn is_shallow(&self) -> bool {
        !self.shallow.is_empty()
    }

    /// False too if this clone cannot tell.
    pub fn is_ancestor(&self, older: GitId, newer: GitId) -> bool {
        self.objects.merge_base(older, newer).is_ok_and(|base| base.is_some_and(|base| base == older))
    }

    /// None if more than `most` files differ.
    pub fn changes(&self, old: GitId, new: GitId, most: usize) -> Result<Option<Vec<ChangedBlob>>, MissingObject> {
        let (mut changes, mut folders) = (Vec::new(), vec![(self.work_tree().to_owned(), Some(old), Some(new))]);
        while let Some((folder, old, new)) = folders.pop() {
            let read = |id: Option<GitId>| id.map(|id| self.objects.find_tree(id)).transpose().map_err(missing);
            let (old, new) = (read(old)?, read(new)?);
            let [old, new] = [&old, &new].map(|tree| Vec::from_iter(tree.iter().flat_map(entries)));
            for (name, [before, after]) in differing(&old, &new) {
                let absolute = folder.join(OsStr::from_bytes(name));
                if tree_of(before) != tree_of(after) {
                    folders.push((absolute.clone(), tree_of(before), tree_of(after)));
                }
                if blob_of(before) != blob_of(after) {
                    changes.push(ChangedBlob { absolute, before: blob_of(before), after: blob_of(after) });
                }
            }
            if changes.len() > most {
                return Ok(None);
            }
        }
        changes.sort_by(|a, b| a.absolute.cmp(&b.absolute));
        Ok(Some(changes))
    }

    /// A blob as the file at `path`, under the rules of [`source::read`]. Excludes are for a [`source::Revision`].
    pub fn text(
        &self,
        root: &Root,
        path: &RelPath,
        blob: GitId,
        limit: u64,
    ) -> Result<Result<LoadedText, SkipReason>, MissingObject> {
        if skip::has_secret_name(&root.absolute(path)) {
            return Ok(Err(SkipReason::SecretName));
        }
        Ok(match self.objects.find_header(blob).map_err(missing)?.size() {
            size if size > limit => Err(SkipReason::TooLarge { size, limit }),
            _ => source::decode(path, &self.objects.find_object(blob).map_err(missing)?.data),
        })
    }
}

fn entries<'a>(tree: &'a gix::Tree<'_>) -> impl Iterator<Item = EntryRef<'a>> + use<'a> {
    gix::objs::TreeRefIter::from_bytes(&tree.data, tree.id.kind()).map_while(Result::ok)
}

/// The old and the new entry of each name, but for those that both trees begin or end with.
fn differing<'a>(old: &[EntryRef<'a>], new: &[EntryRef<'a>]) -> FxHashMap<&'a [u8], [Option<EntryRef<'a>>; 2]> {
    let first = old.iter().zip(new).take_while(|(a, b)| a == b).count();
    let shared_end = old[first..].iter().rev().zip(new[first..].iter().rev()).take_while(|(a, b)| a == b).count();
    let mut pairs = FxHashMap::<&[u8], [Option<EntryRef>; 2]>::default();
    for (side, entries) in [old, new].into_iter().enumerate() {
        for entry in &entries[first..entries.len() - shared_end] {
            pairs.entry(entry.filename).or_default()[side] = Some(*entry);
        }
    }
    pairs
}

fn tree_of(entry: Option<EntryRef>) -> Option<GitId> {
    entry.filter(|entry| entry.mode.is_tree()).map(|entry| entry.oid.to_owned())
}

fn blob_of(entry: Option<EntryRef>) -> Option<GitId> {
    entry.filter(|entry| entry.mode.is_blob()).map(|entry| entry.oid.to_owned())
}

fn missing<E>(_: E) -> MissingObject {
    MissingObject
}
