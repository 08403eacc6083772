//! Lays other repositories beside a snapshot's files, each in a folder of its own. To features the result is one
//! workspace, in which the resolver follows imports between packages as it does in any repository that has several.

use std::sync::{Arc, Weak};

use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use super::files::{File, FileEntry, FileTable};
use super::memo::SharedMemos;
use super::published::PublishedRepository;
use super::snapshot::{Changed, Snapshot};
use super::state::PublishedState;
use crate::index::TextIndex;
use crate::model::{Handle, RelPath};
use crate::source::{ContentSource, ReadFailure, Root, Stamp};

/// Enough for questions about users that take turns with reading what they find.
const KEPT_TABLES: usize = 3;

#[derive(Clone)]
pub struct Guest {
    /// One part of a path.
    pub folder: RelPath,
    pub snapshot: Snapshot,
    /// Its own folders that are left out.
    pub hidden: Vec<RelPath>,
}

pub(super) struct Joint {
    home: Snapshot,
    /// In the order of their folders.
    guests: Vec<Guest>,
}

/// A repository's folder followed by those that it hides, and its memos.
type Version = (Vec<RelPath>, Weak<SharedMemos>);

/// What is worked out from one version of all the repositories.
struct Tables {
    /// The memos of each stand for its version, as they are replaced whenever a file changes.
    versions: Vec<Version>,
    files: FileTable,
    text: TextIndex,
    memos: Arc<SharedMemos>,
    _loaded: Vec<Arc<PublishedRepository>>,
}

/// The newest first.
#[derive(Default)]
struct Recent(Mutex<Vec<Arc<Tables>>>);

impl Snapshot {
    /// No file of this snapshot may lie in a guest's folder.
    pub fn with_guests(&self, mut guests: Vec<Guest>) -> Snapshot {
        if guests.is_empty() {
            return self.clone();
        }
        guests.sort_by(|a, b| a.folder.cmp(&b.folder));
        let joint = Joint { home: self.clone(), guests };
        let recent = self.workspace().extension(Recent::default);
        let mut recent = recent.0.lock();
        let versions = joint.versions();
        let is_same = |known: &Arc<Tables>| {
            known.versions.len() == versions.len()
                && known.versions.iter().zip(&versions).all(|(a, b)| a.0 == b.0 && a.1.ptr_eq(&b.1))
        };
        let tables = recent.iter().position(is_same).map_or_else(|| Arc::new(joint.tables()), |at| recent.remove(at));
        recent.insert(0, tables.clone());
        recent.truncate(KEPT_TABLES);
        let pending: u32 = joint.guests.iter().map(|guest| guest.snapshot.pending_files()).sum();
        let state = PublishedState {
            files: tables.files.clone(),
            text: tables.text.clone(),
            memos: tables.memos.clone(),
            pending_files: self.state.pending_files + pending,
            ..PublishedState::clone(&self.state)
        };
        let mut view = self.with_state(Arc::new(state), None);
        view.joint = Some(Arc::new(joint));
        view
    }

    /// The same moment without other repositories.
    pub fn home(&self) -> &Snapshot {
        self.joint.as_ref().map_or(self, |joint| &joint.home)
    }

    pub fn guests(&self) -> &[Guest] {
        self.joint.as_ref().map_or(&[], |joint| &joint.guests)
    }

    pub fn guest_of(&self, path: &RelPath) -> Option<&Guest> {
        self.joint.as_ref()?.locate(path).map(|(guest, _)| guest)
    }

    pub fn is_of_same_repository(&self, other: &Snapshot) -> bool {
        let names = [self, other].map(|it| it.published().map(|published| &published.head.name));
        names[0] == names[1] && self.root() == other.root()
    }

    pub fn are_of_one_repository(&self, a: &RelPath, b: &RelPath) -> bool {
        self.guest_of(a).map(|it| &it.folder) == self.guest_of(b).map(|it| &it.folder)
    }

    /// The repository that a path lies in, and the path that it has there.
    pub fn repository_at<'p>(&self, path: &'p RelPath) -> (&Snapshot, &'p str) {
        let guest = self.joint.as_ref().and_then(|joint| joint.locate(path));
        guest.map_or((self.home(), path.as_str()), |(guest, inner)| (&guest.snapshot, inner))
    }

    /// What its own repository gives for a guest's file. None for any other.
    pub(super) fn ask_guest<T>(
        &self,
        file: &File,
        ask: impl FnOnce(&Snapshot, &File) -> Result<T, Changed>,
    ) -> Option<Result<T, Changed>> {
        let (guest, inner) = self.joint.as_ref()?.locate(&file.path)?;
        let own = guest.snapshot.file(inner).filter(|own| own.content == file.content);
        Some(own.and_then(|own| ask(&guest.snapshot, own).ok()).ok_or_else(|| {
            self.reads.note_changing(&file.path);
            Changed(file.path.clone())
        }))
    }
}

impl Joint {
    fn locate<'p>(&self, path: &'p RelPath) -> Option<(&Guest, &'p str)> {
        let (folder, inner) = path.as_str().split_once('/').unwrap_or((path.as_str(), ""));
        let at = self.guests.binary_search_by(|guest| guest.folder.as_str().cmp(folder)).ok()?;
        Some((&self.guests[at], inner))
    }

    fn versions(&self) -> Vec<Version> {
        let guests = self
            .guests
            .iter()
            .map(|guest| ([std::slice::from_ref(&guest.folder), &guest.hidden].concat(), &guest.snapshot));
        guests.chain([(Vec::new(), &self.home)]).map(|(folder, it)| (folder, Arc::downgrade(&it.state.memos))).collect()
    }

    fn tables(&self) -> Tables {
        let own = &self.home.state;
        let (mut files, mut parts) = (own.files.clone(), Vec::new());
        parts.push((&own.text, own.files.by_key.keys().map(|&key| (key, key)).collect()));
        for Guest { folder, snapshot, hidden } in &self.guests {
            let (theirs, mut keys) = (&snapshot.state.files, FxHashMap::default());
            let moved =
                |path: &RelPath| folder.join(path.as_str()).ok().filter(|_| !hidden.iter().any(|it| path.is_under(it)));
            for (file, path) in theirs.by_path.values().filter_map(|file| Some((file, moved(&file.path)?))) {
                let shown = FileEntry { handle_bucket: Handle::bucket_of(&path), path, ..FileEntry::clone(file) };
                keys.insert(file.key(), shown.key());
                files.insert(Arc::new(shown));
            }
            files.skipped.extend(theirs.skipped.iter().filter_map(|(path, why)| Some((moved(path)?, why.clone()))));
            parts.push((&snapshot.state.text, keys));
        }
        let _loaded = self.guests.iter().filter_map(|guest| guest.snapshot.published.clone()).collect();
        Tables { versions: self.versions(), files, text: TextIndex::joined(parts), memos: Arc::default(), _loaded }
    }

    fn source_of(&self, path: &RelPath) -> (&dyn ContentSource, RelPath) {
        let in_guest =
            self.locate(path).and_then(|(guest, inner)| Some((guest.snapshot.source(), RelPath::parse(inner).ok()?)));
        in_guest.unwrap_or_else(|| (self.home.source(), path.clone()))
    }
}

impl ContentSource for Joint {
    fn root(&self) -> &Root {
        self.home.source().root()
    }

    fn read_bytes(&self, path: &RelPath, max_bytes: u64, into: &mut Vec<u8>) -> Result<Stamp, ReadFailure> {
        let (source, path) = self.source_of(path);
        source.read_bytes(&path, max_bytes, into)
    }

    fn starts_as_binary(&self, path: &RelPath) -> bool {
        let (source, path) = self.source_of(path);
        source.starts_as_binary(&path)
    }
}
