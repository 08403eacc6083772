//! One commit of a repository in the team's store, which a snapshot can show in place of a workspace's files.

use std::path::Path;
use std::sync::{Arc, LazyLock};

use rustc_hash::FxHashMap;

use super::analyze::extract;
use super::file_pack::FilePack;
use super::files::{File, FileTable};
use super::snapshot::{Changed, Snapshot};
use super::state::{PublishedState, TypeMap};
use crate::index::TextIndex;
use crate::model::{FileFacts, RelPath};
use crate::source::{ContentSource, Head, ReadFailure, Root, SkipReason, Stamp};
use crate::team::{RepositoryHead, TeamError, VectorPack};

/// A question often follows another about the same few.
const KEPT_REPOSITORIES: usize = 4;

pub struct PublishedRepository {
    pub head: RepositoryHead,
    state: Arc<PublishedState>,
    packs: Vec<Arc<FilePack>>,
    /// The pack of each file, and its place in that.
    places: FxHashMap<RelPath, (usize, usize)>,
    /// Empty unless they were asked for.
    pub(super) vectors: Vec<VectorPack>,
    /// Why some that were asked for are missing.
    pub vector_failure: Option<TeamError>,
    pub(super) features: TypeMap,
}

#[derive(Default)]
struct Recent(parking_lot::Mutex<Vec<Arc<PublishedRepository>>>);

impl PublishedRepository {
    /// `packs` are those of `head.files`.
    pub fn new(head: RepositoryHead, packs: Vec<Arc<FilePack>>) -> PublishedRepository {
        let (mut files, mut places, mut parts) = (FileTable::default(), FxHashMap::default(), Vec::new());
        for (number, (pack, named)) in packs.iter().zip(&head.files).enumerate() {
            let mut keys = FxHashMap::default();
            for (place, file) in pack.files.iter().enumerate() {
                if named.outdated.binary_search(&(place as u32)).is_err() && !places.contains_key(&file.path) {
                    places.insert(file.path.clone(), (number, place));
                    keys.insert(file.key(), file.key());
                    files.insert(file.clone());
                }
            }
            parts.push((&pack.text, keys));
        }
        let state = Arc::new(PublishedState {
            files,
            text: TextIndex::joined(parts),
            head: Head { revision: Some(head.commit.clone()), branch: None },
            indexed_at: head.published_at,
            ..PublishedState::default()
        });
        let (vectors, vector_failure, features) = Default::default();
        PublishedRepository { head, state, packs, places, vectors, vector_failure, features }
    }

    /// False once something was found lacking that another try may bring.
    pub(super) fn is_whole(&self) -> bool {
        self.vector_failure.is_none() && self.packs.iter().all(|it| !it.pack.has_failed())
    }

    /// How many chunks lack a vector.
    pub fn unembedded(&self) -> usize {
        let keys = self.state.files.by_path.values().flat_map(|file| self.state.text.vector_keys(file.key()));
        keys.filter(|&key| self.vectors.iter().all(|pack| pack.get(key).is_none())).count()
    }
}

impl ContentSource for PublishedRepository {
    fn root(&self) -> &Root {
        static TOP: LazyLock<Root> = LazyLock::new(|| Root::new(Path::new("/")).expect("there is a root folder"));
        &TOP
    }

    fn read_bytes(&self, path: &RelPath, max_bytes: u64, into: &mut Vec<u8>) -> Result<Stamp, ReadFailure> {
        let &(pack, place) = self.places.get(path).ok_or(ReadFailure::Gone)?;
        *into = self.packs[pack].bytes(place).ok_or(ReadFailure::Gone)?;
        match into.len() as u64 {
            size if size > max_bytes => Err(SkipReason::TooLarge { size, limit: max_bytes }.into()),
            size => Ok(Stamp { size, ..Stamp::default() }),
        }
    }
}

impl Snapshot {
    /// The same request's view of a published repository.
    pub fn showing(&self, repository: &Arc<PublishedRepository>) -> Snapshot {
        let mut view = self.with_state(repository.state.clone(), None);
        (view.published, view.joint, view.reads, view.is_current) =
            (Some(repository.clone()), None, Arc::default(), true);
        view
    }

    pub fn published(&self) -> Option<&PublishedRepository> {
        self.published.as_deref()
    }

    /// Keeps the published repository that this shows in memory, until others have taken its place.
    pub fn keep_published(&self) {
        let recent = self.workspace().extension(Recent::default);
        let (mut recent, Some(repository)) = (recent.0.lock(), &self.published) else { return };
        recent.retain(|it| !Arc::ptr_eq(it, repository));
        recent.insert(0, repository.clone());
        recent.truncate(KEPT_REPOSITORIES);
    }

    /// Facts that do not hold together are made again from the text.
    pub(super) fn published_facts(
        &self,
        repository: &PublishedRepository,
        file: &File,
    ) -> Result<Arc<FileFacts>, Changed> {
        let (store, key) = (&self.workspace().resources.store, file.facts_key());
        Ok(match repository.places.get(&file.path).and_then(|&(pack, place)| repository.packs[pack].facts(place)) {
            Some((facts, bytes)) => store.share_decoded(key, facts, bytes),
            None => store.share_facts(key, extract(file.language, &file.path, &*self.text(file)?)),
        })
    }
}
