//! Tracks the reads of one request: the facts and texts that it holds on to, and the files that changed under it.

use std::collections::BTreeSet;
use std::hash::Hash;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use parking_lot::Mutex;
use rustc_hash::{FxHashMap, FxHashSet};

use super::files::File;
use crate::model::{ContentId, FileFacts, RelPath, Text};
use crate::store::StoreKey;

/// A request often returns to the few files that it has just read.
const RECENT_TEXTS: usize = 16;
/// For how many bytes of source a request holds on to facts, and to texts, that it had to load twice.
const MAX_HELD_SOURCE_BYTES: u64 = 16 << 20;

#[derive(Default)]
pub(super) struct Reads {
    changing: Mutex<BTreeSet<RelPath>>,
    has_failed: AtomicBool,
    recent_texts: Mutex<Vec<(ContentId, Arc<Text>)>>,
    texts: Mutex<Reloaded<ContentId, Text>>,
    /// Never looked up here: the store finds facts for as long as anyone holds them.
    facts: Mutex<Reloaded<StoreKey, FileFacts>>,
}

impl Reads {
    pub fn text(&self, file: &File) -> Option<Arc<Text>> {
        let recent = self.recent_texts.lock().iter().find(|(it, _)| *it == file.content).map(|(_, text)| text.clone());
        recent.or_else(|| self.texts.lock().held.get(&file.content).cloned())
    }

    pub fn note_text(&self, file: &File, text: &Arc<Text>) {
        self.texts.lock().note(file.content, text, file.stamp.size);
        let mut recent = self.recent_texts.lock();
        recent.truncate(RECENT_TEXTS - 1);
        recent.insert(0, (file.content, text.clone()));
    }

    pub fn note_facts(&self, file: &File, facts: &Arc<FileFacts>) {
        self.facts.lock().note(file.facts_key(), facts, file.stamp.size);
    }

    pub fn note_failure(&self) {
        self.has_failed.store(true, Ordering::Relaxed);
    }

    /// Whether that is news.
    pub fn note_changing(&self, path: &RelPath) -> bool {
        self.note_failure();
        self.changing.lock().insert(path.clone())
    }

    pub fn has_failed(&self) -> bool {
        self.has_failed.load(Ordering::Relaxed)
    }

    pub fn changing(&self) -> Vec<RelPath> {
        self.changing.lock().iter().cloned().collect()
    }
}

/// Holds what is loaded a second time. Work that goes round more files than a cache takes would otherwise load one at
/// each step, while a single pass over all files must hold none.
struct Reloaded<K, V> {
    seen: FxHashSet<K>,
    held: FxHashMap<K, Arc<V>>,
    held_source_bytes: u64,
}

impl<K, V> Default for Reloaded<K, V> {
    fn default() -> Self {
        Reloaded { seen: FxHashSet::default(), held: FxHashMap::default(), held_source_bytes: 0 }
    }
}

impl<K: Copy + Eq + Hash, V> Reloaded<K, V> {
    fn note(&mut self, key: K, value: &Arc<V>, source_bytes: u64) {
        if !self.seen.insert(key) && self.held_source_bytes < MAX_HELD_SOURCE_BYTES {
            self.held_source_bytes += source_bytes;
            self.held.insert(key, value.clone());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_second_pass_holds_anything_and_only_up_to_the_limit() {
        let mut reloaded = Reloaded::default();
        let mut pass = || {
            (0..100).for_each(|key| reloaded.note(key, &Arc::new(()), MAX_HELD_SOURCE_BYTES / 4));
            reloaded.held.len()
        };
        assert_eq!([pass(), pass(), pass()], [0, 4, 4]);
    }
}
