//! Reads the store, and falls back on what it read before.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::bucket::{Bucket, Got, Tag};
use super::cache::PackCache;
use super::catalogue::{CATALOGUE_KEY, MAX_CATALOGUE_BYTES};
use super::head::{MAX_HEAD_BYTES, head_key, packs_key};
use super::pack::MAX_PACK_BYTES;
use super::{Catalogue, Pack, PackId, PackRef, RepositoryHead, TeamError, finished_by};
use crate::config::Config;
use crate::model::stable_hash;
use crate::store::sealed;

/// A request fails once the store has been silent for this long.
const PATIENCE: Duration = Duration::from_secs(10);

/// What the store has now or, with the reason, what it had when it last answered.
pub struct Fetched<T> {
    pub value: T,
    pub failure: Option<TeamError>,
}

pub struct TeamStore {
    pub(super) bucket: Result<Bucket, TeamError>,
    pub(super) packs: PackCache,
    /// For the catalogue and the heads.
    copies: PathBuf,
    catalogue: Mutex<Option<(Tag, Arc<Catalogue>)>>,
}

impl TeamStore {
    /// None if no store is set. Asks it nothing yet.
    pub fn new(config: &Config, cache: &Path) -> Option<TeamStore> {
        TeamStore::with_patience(config, cache, PATIENCE)
    }

    pub(super) fn with_patience(config: &Config, cache: &Path, patience: Duration) -> Option<TeamStore> {
        let (url, folder) = (config.team.store.as_ref()?.url(), cache.join("team"));
        let address = format!("{url} {:?}", config.team.endpoint);
        Some(TeamStore {
            bucket: Bucket::open(url, config, patience),
            packs: PackCache { folder: folder.join("packs"), max_bytes: config.team.cache_mb << 20 },
            copies: folder.join(format!("{:016x}", stable_hash(&[address.as_bytes()]))),
            catalogue: Mutex::default(),
        })
    }

    pub(super) fn bucket(&self) -> Result<&Bucket, TeamError> {
        self.bucket.as_ref().map_err(Clone::clone)
    }

    /// Empty if the store has never answered.
    pub fn catalogue(self: &Arc<Self>, deadline: Instant) -> Fetched<Arc<Catalogue>> {
        match finished_by(Some(deadline), vec![self.clone()], |store| store.fetch_catalogue()).remove(0) {
            Ok(value) => Fetched { value, failure: None },
            Err(failure) => Fetched { value: self.last_catalogue().unwrap_or_default(), failure: Some(failure) },
        }
    }

    /// Asks the store nothing.
    pub fn last_catalogue(&self) -> Option<Arc<Catalogue>> {
        self.known_catalogue().map(|(_, catalogue)| catalogue)
    }

    fn known_catalogue(&self) -> Option<(Tag, Arc<Catalogue>)> {
        let mut known = self.catalogue.lock();
        if known.is_none() {
            let copy = sealed::read(&self.copies.join(CATALOGUE_KEY))?;
            let (tag, bytes) = postcard::take_from_bytes(&copy).ok()?;
            *known = Some((tag, Arc::new(Catalogue::decode(bytes).ok()?)));
        }
        known.clone()
    }

    fn fetch_catalogue(&self) -> Result<Arc<Catalogue>, TeamError> {
        let known = self.known_catalogue();
        match self.bucket()?.get(CATALOGUE_KEY, MAX_CATALOGUE_BYTES, known.as_ref().map(|(tag, _)| tag))? {
            Got::Object(bytes, tag) => {
                let (catalogue, mut kept) = (Arc::new(Catalogue::decode(&bytes)?), self.catalogue.lock());
                let copy = [postcard::to_stdvec(&tag).unwrap_or_default(), bytes].concat();
                _ = sealed::write(&self.copies.join(CATALOGUE_KEY), &copy);
                Ok(kept.insert((tag, catalogue)).1.clone())
            }
            Got::Unchanged if let Some((_, catalogue)) = known => Ok(catalogue),
            Got::Missing if let Some(folder) = known.and(self.bucket()?.vacant_folder()) => {
                Err(TeamError::Unreachable(format!("it is no longer in {}", folder.display())))
            }
            Got::Missing => Err(TeamError::Missing("a catalogue, so nothing seems to be published there")),
            Got::Unchanged | Got::TooLarge(_) => Err(TeamError::Damaged("the catalogue")),
        }
    }

    /// With a `failure` that is known already, the store is not asked.
    pub fn heads(
        self: &Arc<Self>,
        names: &[String],
        deadline: Instant,
        failure: Option<&TeamError>,
    ) -> Vec<Result<Fetched<RepositoryHead>, TeamError>> {
        let store = self.clone();
        let current = match failure {
            Some(failure) => names.iter().map(|_| Err(failure.clone())).collect(),
            None => finished_by(Some(deadline), names.to_vec(), move |name| store.head(&name)),
        };
        let or_copy = |(name, current): (&String, Result<RepositoryHead, TeamError>)| match current {
            Ok(value) => Ok(Fetched { value, failure: None }),
            Err(missing @ TeamError::Missing(_)) if failure.is_none() => Err(missing),
            Err(failure) => match sealed::read(&self.copies.join(head_key(name))).map(|it| RepositoryHead::decode(&it))
            {
                Some(Ok(value)) => Ok(Fetched { value, failure: Some(failure) }),
                _ => Err(failure),
            },
        };
        names.iter().zip(current).map(or_copy).collect()
    }

    pub fn head(&self, name: &str) -> Result<RepositoryHead, TeamError> {
        let bytes = match self.bucket()?.get(&head_key(name), MAX_HEAD_BYTES, None)? {
            Got::Object(bytes, _) => bytes,
            Got::Missing => return Err(TeamError::Missing("its pointer")),
            Got::Unchanged | Got::TooLarge(_) => Vec::new(),
        };
        let (head, copy) = (RepositoryHead::decode(&bytes)?, self.copies.join(head_key(name)));
        if head.name != name {
            return Err(TeamError::Damaged("its pointer"));
        } else if sealed::read(&copy).as_ref() != Some(&bytes) {
            _ = sealed::write(&copy, &bytes);
        }
        Ok(head)
    }

    /// From the cache, or else from the store.
    pub fn pack(&self, repository: &str, pack: &PackRef) -> Result<Pack, TeamError> {
        self.packs.open(&pack.id).map_or_else(|| self.download(repository, pack), Ok)
    }

    pub(super) fn download(&self, repository: &str, PackRef { id, bytes, .. }: &PackRef) -> Result<Pack, TeamError> {
        crate::failpoint::pass("download");
        match self.bucket()?.get(&format!("{}/{id}", packs_key(repository)), MAX_PACK_BYTES.min(*bytes), None)? {
            Got::Object(bytes, _) if PackId::of(&bytes) == *id => self.keep(id, &bytes),
            Got::Missing => Err(TeamError::Missing("a pack")),
            _ => Err(TeamError::Damaged("a pack")),
        }
    }

    pub(super) fn keep(&self, id: &PackId, bytes: &[u8]) -> Result<Pack, TeamError> {
        self.packs.keep(id, bytes).map_err(|error| TeamError::Cache(error.to_string()))
    }

    /// A pack that this machine makes of another, and keeps under that one's id and a `version`.
    pub fn derived(
        &self,
        from: &PackId,
        version: u64,
        make: impl FnOnce() -> Result<Vec<u8>, TeamError>,
    ) -> Result<Pack, TeamError> {
        let alias = self.packs.folder.join(format!("{from}-{version:016x}"));
        let known = || self.packs.open(&String::from_utf8(sealed::read(&alias)?).ok()?.try_into().ok()?);
        known().map(Ok).unwrap_or_else(|| {
            let bytes = make()?;
            let pack = self.keep(&PackId::of(&bytes), &bytes)?;
            _ = sealed::write(&alias, pack.id().as_str().as_bytes());
            Ok(pack)
        })
    }

    /// Runs `read` on a head. If its packs were collected meanwhile, runs it on the head that has taken its place.
    pub fn following<T>(
        &self,
        head: &RepositoryHead,
        read: impl Fn(&RepositoryHead) -> Result<T, TeamError>,
    ) -> Result<T, TeamError> {
        match read(head) {
            Err(TeamError::Missing(_)) if let Some(next) = self.head(&head.name).ok().filter(|it| it != head) => {
                read(&next)
            }
            outcome => outcome,
        }
    }

    /// Call this after fetching.
    pub fn trim_cache(&self) {
        self.packs.trim();
    }
}
