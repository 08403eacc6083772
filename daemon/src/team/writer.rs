//! Writes to the store in an order that leaves it sound wherever it stops: packs, then the pointer.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use super::bucket::{Got, Tag};
use super::catalogue::{CATALOGUE_KEY, MAX_CATALOGUE_BYTES};
use super::head::{MAX_HEAD_BYTES, head_key, packs_key};
use super::pack::MAX_PACK_BYTES;
use super::{Catalogue, Pack, PackId, PackRef, RepositoryHead, TeamError, TeamStore, finished_by};
use crate::config::Config;

/// The store says nothing while a pack goes up.
const PATIENCE: Duration = Duration::from_secs(300);
const MAX_ATTEMPTS: u64 = 50;

/// A pointer as it was read.
pub struct HeadToReplace {
    /// None if it is missing or damaged.
    pub head: Option<RepositoryHead>,
    tag: Option<Tag>,
}

/// Writes one repository.
pub struct Publisher {
    store: Arc<TeamStore>,
    name: String,
    bytes_uploaded: AtomicU64,
}

impl Publisher {
    pub fn new(config: &Config, cache: &Path, name: &str) -> Result<Publisher, TeamError> {
        let unset =
            || TeamError::Settings("no store is set; add `store = \"s3://BUCKET\"` under [team] in config.toml".into());
        let store = Arc::new(TeamStore::with_patience(config, cache, PATIENCE).ok_or_else(unset)?);
        Ok(Publisher { store, name: name.to_owned(), bytes_uploaded: AtomicU64::new(0) })
    }

    pub fn bytes_uploaded(&self) -> u64 {
        self.bytes_uploaded.load(Ordering::Relaxed)
    }

    pub fn head(&self) -> Result<HeadToReplace, TeamError> {
        read_head(&self.store, &head_key(&self.name))
    }

    /// Each as the store has it, whatever the cache says. None for one that is damaged or missing.
    pub fn packs(&self, packs: &[PackRef]) -> Result<Vec<Option<Pack>>, TeamError> {
        let (store, name) = (self.store.clone(), self.name.clone());
        let download = move |pack| match store.download(&name, &pack) {
            Err(TeamError::Damaged(_) | TeamError::Missing(_)) => Ok(None),
            pack => pack.map(Some),
        };
        finished_by(None, packs.to_vec(), download).into_iter().collect()
    }

    pub fn upload(&self, bytes: Vec<u8>) -> Result<Pack, TeamError> {
        if bytes.len() as u64 > MAX_PACK_BYTES {
            let limit = MAX_PACK_BYTES >> 20;
            return Err(TeamError::TooLarge(format!("a pack would exceed {limit} MiB; lower `index.max_file_bytes`")));
        }
        let pack = self.store.keep(&PackId::of(&bytes), &bytes)?;
        self.store.bucket()?.put(&format!("{}/{}", packs_key(&self.name), pack.id()), self.counted(bytes))?;
        Ok(pack)
    }

    /// Returns false if another publisher has moved the pointer since `old` was read.
    pub fn move_head(&self, old: &HeadToReplace, new: &RepositoryHead) -> Result<bool, TeamError> {
        // Until the pointer has moved, the catalogue covers both commits, so that no reader passes this one over.
        self.change_catalogue(|catalogue| {
            catalogue.0.entry(self.name.clone()).or_insert_with(|| new.entry.clone()).widen(&new.entry);
            Ok(())
        })?;
        crate::failpoint::pass("move-head");
        self.store.bucket()?.replace(&head_key(&self.name), self.counted(new.encode()), old.tag.as_ref())
    }

    /// Makes the catalogue say what the pointer does.
    pub fn settle_catalogue(&self) -> Result<(), TeamError> {
        self.change_catalogue(|catalogue| {
            catalogue.0.extend(self.head()?.head.map(|head| (self.name.clone(), head.entry)));
            Ok(())
        })?;
        self.store.trim_cache();
        Ok(())
    }

    /// Deletes the packs that the pointer does not name, but for young ones, which another publisher may be about to
    /// name. Also drops from the catalogue the repositories whose pointer is gone. Returns the number of packs.
    pub fn collect(&self, min_age: Duration) -> Result<u32, TeamError> {
        let (bucket, folder) = (self.store.bucket()?, packs_key(&self.name));
        let mut unused = bucket.list(&folder)?;
        let head = self.head()?.head.ok_or(TeamError::Missing("its pointer"))?;
        let is_used = |name: &str| head.files.iter().chain(&head.vectors).any(|pack| pack.id.as_str() == name);
        unused.retain(|it| it.age >= min_age && !is_used(&it.name));
        unused.iter().try_for_each(|it| bucket.delete(&format!("{folder}/{}", it.name)))?;
        self.change_catalogue(|catalogue| {
            let heads = std::collections::HashSet::<String>::from_iter(self.head_keys()?);
            catalogue.0.retain(|name, _| heads.contains(&head_key(name)));
            Ok(())
        })?;
        Ok(unused.len() as u32)
    }

    /// Ends only once a catalogue that was read needs no change, since what `change` goes by may itself move on.
    fn change_catalogue(&self, change: impl Fn(&mut Catalogue) -> Result<(), TeamError>) -> Result<(), TeamError> {
        let bucket = self.store.bucket()?;
        for attempt in 0..MAX_ATTEMPTS {
            let (old, tag) = match bucket.get(CATALOGUE_KEY, MAX_CATALOGUE_BYTES, None)? {
                Got::Object(bytes, tag) => (Catalogue::decode(&bytes).ok(), Some(tag)),
                Got::TooLarge(tag) => (None, Some(tag)),
                Got::Missing | Got::Unchanged => (None, None),
            };
            let mut new = old.clone().map_or_else(|| self.catalogue_from_heads(), Ok)?;
            change(&mut new)?;
            if old.as_ref() == Some(&new) {
                return Ok(());
            } else if !bucket.replace(CATALOGUE_KEY, self.counted(new.encode()), tag.as_ref())? {
                let spread = jiff::Timestamp::now().subsec_microsecond().unsigned_abs() % 50;
                std::thread::sleep(Duration::from_millis((attempt + 1) * u64::from(spread)));
            }
        }
        Err(TeamError::Unreachable("other publishers keep changing the catalogue; publish again".into()))
    }

    fn catalogue_from_heads(&self) -> Result<Catalogue, TeamError> {
        let store = self.store.clone();
        let heads = finished_by(None, self.head_keys()?, move |key| match read_head(&store, &key) {
            Err(TeamError::Format(_)) => Ok(None),
            read => read.map(|it| it.head.map(|head| (head.name, head.entry))),
        });
        Ok(Catalogue(heads.into_iter().filter_map(Result::transpose).collect::<Result<_, _>>()?))
    }

    fn head_keys(&self) -> Result<Vec<String>, TeamError> {
        Ok(self.store.bucket()?.list("heads")?.into_iter().map(|it| format!("heads/{}", it.name)).collect())
    }

    fn counted(&self, bytes: Vec<u8>) -> Vec<u8> {
        self.bytes_uploaded.fetch_add(bytes.len() as u64, Ordering::Relaxed);
        bytes
    }
}

fn read_head(store: &TeamStore, key: &str) -> Result<HeadToReplace, TeamError> {
    Ok(match store.bucket()?.get(key, MAX_HEAD_BYTES, None)? {
        Got::Object(bytes, tag) => match RepositoryHead::decode(&bytes) {
            Err(format @ TeamError::Format(_)) => return Err(format),
            head => HeadToReplace { head: head.ok(), tag: Some(tag) },
        },
        Got::TooLarge(tag) => HeadToReplace { head: None, tag: Some(tag) },
        Got::Missing | Got::Unchanged => HeadToReplace { head: None, tag: None },
    })
}
