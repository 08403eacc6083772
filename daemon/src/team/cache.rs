//! What is kept of the store: packs on disk up to a limit, and what was loaded from them for as long as it is in use.

use std::fs::{self, File};
use std::hash::Hash;
use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::{Arc, Weak};
use std::time::SystemTime;

use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use super::{Pack, PackId};

pub(super) struct PackCache {
    pub folder: PathBuf,
    pub max_bytes: u64,
}

impl PackCache {
    /// None if it is missing or damaged.
    pub fn open(&self, id: &PackId) -> Option<Pack> {
        let file = File::open(self.folder.join(id.as_str())).ok()?;
        _ = file.set_modified(SystemTime::now());
        Pack::verified(id, file)
    }

    /// `id` has to be the checksum of `bytes`.
    pub fn keep(&self, id: &PackId, bytes: &[u8]) -> io::Result<Pack> {
        fs::create_dir_all(&self.folder)?;
        let mut file = tempfile::NamedTempFile::new_in(&self.folder)?;
        file.write_all(bytes)?;
        Ok(Pack::unchecked(id, file.persist(self.folder.join(id.as_str()))?, bytes.len() as u64))
    }

    /// Drops the packs that were used longest ago, until the rest fit.
    pub fn trim(&self) {
        let describe = |entry: fs::DirEntry| {
            let metadata = entry.metadata().ok()?;
            Some((metadata.modified().ok()?, metadata.len(), entry.path()))
        };
        let mut files = Vec::from_iter(fs::read_dir(&self.folder).into_iter().flatten().flatten().filter_map(describe));
        files.sort();
        let mut total = 0;
        for (_, bytes, path) in files.into_iter().rev() {
            total += bytes;
            if total > self.max_bytes {
                _ = fs::remove_file(path);
            }
        }
    }
}

/// One copy of each value, for as long as anyone holds it. Who asks for one that is being loaded waits for that.
pub struct Loaded<K, V>(Mutex<FxHashMap<K, Arc<Mutex<Weak<V>>>>>);

impl<K, V> Default for Loaded<K, V> {
    fn default() -> Self {
        Loaded(Mutex::default())
    }
}

impl<K: Eq + Hash, V> Loaded<K, V> {
    pub fn get_or_load<E>(
        &self,
        key: K,
        is_usable: impl FnOnce(&V) -> bool,
        load: impl FnOnce() -> Result<V, E>,
    ) -> Result<Arc<V>, E> {
        let mut slots = self.0.lock();
        slots.retain(|_, slot| Arc::strong_count(slot) > 1 || slot.lock().strong_count() > 0);
        let slot = slots.entry(key).or_default().clone();
        drop(slots);
        let mut slot = slot.lock();
        let value = slot.upgrade().filter(|value| is_usable(value)).map_or_else(|| load().map(Arc::new), Ok)?;
        *slot = Arc::downgrade(&value);
        Ok(value)
    }
}
