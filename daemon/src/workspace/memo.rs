//! Values that requests work out from one version of the files, and share until a file changes.
//!
//! A value is shared only if nothing went wrong in the request that made it. Otherwise, and if it is too large, it
//! serves that request alone. So work that asks for one value many times computes it once in every case.

use std::any::{Any, TypeId};
use std::convert::Infallible;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use parking_lot::Mutex;
use quick_cache::Weighter;
use quick_cache::unsync::Cache;
use rustc_hash::FxHashMap;

use super::snapshot::Snapshot;

/// For each workspace.
const MAX_BYTES: u64 = 16 << 20;
const USUAL_ENTRIES: usize = 16_384;
/// What an entry takes besides its key and what its value holds.
const ENTRY_BYTES: usize = 160;

/// The type of a value, and all the bytes that its key gives to a hasher. Those can be made from a borrowed key of any
/// type, and unlike a hash they never collide.
#[derive(PartialEq, Eq, Hash)]
struct Key(TypeId, Vec<u8>);

impl Key {
    fn new<T: Any>(key: impl Hash) -> Key {
        struct Recorder(Vec<u8>);
        impl Hasher for Recorder {
            fn write(&mut self, bytes: &[u8]) {
                self.0.extend_from_slice(bytes);
            }

            fn finish(&self) -> u64 {
                unreachable!("a key only writes to its hasher")
            }
        }
        let mut recorder = Recorder(Vec::new());
        key.hash(&mut recorder);
        Key(TypeId::of::<T>(), recorder.0)
    }
}

type Value = Arc<dyn Any + Send + Sync>;

struct ByBytes;

impl Weighter<Key, (Value, u64)> for ByBytes {
    fn weight(&self, _: &Key, (_, bytes): &(Value, u64)) -> u64 {
        *bytes
    }
}

/// The values that all requests share. It has no shards, since a sharded cache refuses what exceeds one shard.
pub(super) struct SharedMemos(Mutex<Cache<Key, (Value, u64), ByBytes>>);

impl Default for SharedMemos {
    fn default() -> SharedMemos {
        SharedMemos(Mutex::new(Cache::with_weighter(USUAL_ENTRIES, MAX_BYTES, ByBytes)))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MemoSize {
    pub entries: usize,
    pub bytes: u64,
}

/// The memos as one request sees them.
pub(super) struct Memos {
    shared: Arc<SharedMemos>,
    unshared: Mutex<FxHashMap<Key, Value>>,
}

impl Memos {
    pub fn new(shared: Arc<SharedMemos>) -> Memos {
        Memos { shared, unshared: Mutex::default() }
    }

    fn get<T: Any + Send + Sync>(&self, key: &Key) -> Option<Arc<T>> {
        let shared = self.shared.0.lock().get(key).map(|(value, _)| value.clone());
        shared.or_else(|| self.unshared.lock().get(key).cloned())?.downcast().ok()
    }

    fn keep(&self, key: Key, value: Value, held_bytes: usize, is_sound: bool) {
        let bytes = (ENTRY_BYTES + key.1.len() + held_bytes) as u64;
        if is_sound && bytes <= MAX_BYTES / 2 {
            self.shared.0.lock().insert(key, (value, bytes));
        } else {
            self.unshared.lock().insert(key, value);
        }
    }

    fn size(&self) -> MemoSize {
        let shared = self.shared.0.lock();
        MemoSize { entries: shared.len(), bytes: shared.weight() }
    }
}

impl Snapshot {
    /// The value of type `T` under `key`, computed unless it is known for this version of the files.
    ///
    /// Each memo needs a type of its own. `held_bytes` estimates what a value holds on the heap; a value should not hold
    /// facts or texts. `compute` runs without any lock, so it may use other memos.
    pub fn memoize<T: Any + Send + Sync>(
        &self,
        key: impl Hash,
        held_bytes: impl FnOnce(&T) -> usize,
        compute: impl FnOnce() -> T,
    ) -> Arc<T> {
        let Ok(value) = self.try_memoize(key, held_bytes, || Ok::<T, Infallible>(compute()));
        value
    }

    /// As [`Snapshot::memoize`]. An error is not kept.
    pub fn try_memoize<T: Any + Send + Sync, E>(
        &self,
        key: impl Hash,
        held_bytes: impl FnOnce(&T) -> usize,
        compute: impl FnOnce() -> Result<T, E>,
    ) -> Result<Arc<T>, E> {
        let key = Key::new::<T>(key);
        if let Some(known) = self.memos.get(&key) {
            return Ok(known);
        }
        let value = Arc::new(compute()?);
        // A read that failed before `compute` began counts too, since the caller may have kept what came of it.
        let is_sound = !self.is_cancelled() && !self.has_failed_read();
        self.memos.keep(key, value.clone(), size_of::<T>() + held_bytes(&value), is_sound);
        Ok(value)
    }

    /// What the workspace keeps for later requests.
    pub fn memo_size(&self) -> MemoSize {
        self.memos.size()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn two_requests() -> (Memos, Memos) {
        let shared = Arc::<SharedMemos>::default();
        (Memos::new(shared.clone()), Memos::new(shared))
    }

    fn keep(memos: &Memos, key: impl Hash, value: u32, bytes: usize, is_sound: bool) {
        memos.keep(Key::new::<u32>(key), Arc::new(value), bytes, is_sound);
    }

    fn get(memos: &Memos, key: impl Hash) -> Option<u32> {
        memos.get::<u32>(&Key::new::<u32>(key)).map(|value| *value)
    }

    #[test]
    fn a_value_is_found_by_its_type_and_key() {
        let (first, second) = two_requests();
        keep(&first, ("ab", "c"), 1, 0, true);
        assert_eq!(get(&second, (String::from("ab"), "c")), Some(1));
        assert_eq!(get(&second, ("a", "bc")), None);
        assert_eq!(second.get::<u64>(&Key::new::<u64>(("ab", "c"))), None);
    }

    #[test]
    fn an_unsound_or_huge_value_serves_only_its_own_request() {
        let (first, second) = two_requests();
        keep(&first, "unsound", 1, 0, false);
        keep(&first, "huge", 2, MAX_BYTES as usize, true);
        assert_eq!([get(&first, "unsound"), get(&first, "huge")], [Some(1), Some(2)]);
        assert_eq!([get(&second, "unsound"), get(&second, "huge")], [None, None]);
        assert_eq!(first.size(), MemoSize { entries: 0, bytes: 0 });
    }

    #[test]
    fn the_newest_value_is_kept_and_the_total_is_bounded() {
        let (memos, _) = two_requests();
        for number in 0..200 {
            keep(&memos, number, number, (number as usize % 8) << 20, true);
            assert_eq!(get(&memos, number), Some(number));
            assert!(memos.size().bytes <= MAX_BYTES);
        }
    }
}
