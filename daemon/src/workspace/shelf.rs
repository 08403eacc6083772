//! Loads published repositories, one copy of each for all workspaces.

use std::sync::Arc;

use super::file_pack::{FilePack, FileToPack, MAKER};
use super::published::PublishedRepository;
use super::registry::Registry;
use super::resources::SharedResources;
use crate::team::{Loaded, PackId, PackRef, RepositoryHead, SharedModel, TeamError, TeamStore, VectorPack};

/// What lasts until the settings are read again.
pub(super) struct TeamState {
    pub store: Arc<TeamStore>,
    file_packs: Loaded<PackId, FilePack>,
    /// By name, by the packs of files and of vectors, and by the model if those were asked for.
    repositories: Loaded<(String, Vec<PackRef>, Option<u64>), PublishedRepository>,
}

impl TeamState {
    pub fn new(store: TeamStore) -> TeamState {
        TeamState { store: Arc::new(store), file_packs: Loaded::default(), repositories: Loaded::default() }
    }
}

#[derive(Clone)]
pub struct Shelf {
    resources: Arc<SharedResources>,
    team: Arc<TeamState>,
}

impl Registry {
    /// None if no store is set.
    pub fn shelf(&self) -> Option<Shelf> {
        Some(Shelf { resources: self.resources.clone(), team: self.resources.team()? })
    }

    /// The bytes of a pack that holds these files.
    pub fn pack(&self, files: &[FileToPack]) -> Result<Vec<u8>, TeamError> {
        self.resources.parsers.install(|| FilePack::write(files))
    }
}

impl Shelf {
    pub fn store(&self) -> &Arc<TeamStore> {
        &self.team.store
    }

    /// With a model, its vectors too. The result may be of a later head.
    pub fn load(
        &self,
        head: &RepositoryHead,
        model: Option<&SharedModel>,
    ) -> Result<Arc<PublishedRepository>, TeamError> {
        self.store().following(head, |head| {
            let packs = head.files.iter().chain(&head.vectors).cloned().collect();
            let is_usable = |it: &PublishedRepository| it.head == *head && it.is_whole();
            self.team.repositories.get_or_load((head.name.clone(), packs, model.map(|it| it.id)), is_usable, || {
                let packs = head.files.iter().map(|pack| self.file_pack(&head.name, pack)).collect::<Result<_, _>>()?;
                let mut repository = PublishedRepository::new(head.clone(), packs);
                if let Some(model) = model {
                    repository.vector_failure =
                        self.team.read_vectors(head, model, |it| repository.vectors.push(it)).err();
                }
                Ok(repository)
            })
        })
    }

    fn file_pack(&self, repository: &str, named: &PackRef) -> Result<Arc<FilePack>, TeamError> {
        let load = || {
            let pack = self.store().pack(repository, named)?;
            let remake = || self.resources.parsers.install(|| FilePack::write(&FilePack::contents(&pack)?));
            FilePack::open(if FilePack::is_current(&pack) {
                pack
            } else {
                self.store().derived(&named.id, MAKER, remake)?
            })
        };
        self.team.file_packs.get_or_load(named.id.clone(), |it| !it.pack.has_failed(), load)
    }
}

impl TeamState {
    /// Gives `take` each pack of vectors that can be used. A damaged one does not keep it from the others.
    pub fn read_vectors(
        &self,
        head: &RepositoryHead,
        model: &SharedModel,
        mut take: impl FnMut(VectorPack),
    ) -> Result<(), TeamError> {
        if head.model != model.id && !head.vectors.is_empty() {
            return Err(TeamError::OtherModel);
        }
        let mut outcome = Ok(());
        for named in &head.vectors {
            match self.store.pack(&head.name, named).and_then(|pack| VectorPack::read(&pack, model)) {
                Ok(pack) => take(pack),
                Err(one @ (TeamError::Damaged(_) | TeamError::Missing(_))) => outcome = Err(one),
                Err(all) => return Err(all),
            }
        }
        outcome
    }
}
