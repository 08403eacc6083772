//! A file's facts with the keys of data, which the index leaves out. They are read when a request first asks for them,
//! and are kept in memory only.

use std::sync::Arc;

use super::files::{File, FileEntry};
use super::snapshot::{Changed, Snapshot};
use crate::model::FileFacts;
use crate::syntax;

impl Snapshot {
    pub fn facts(&self, file: &File) -> Result<Arc<FileFacts>, Changed> {
        let Some(language) = file.language.filter(|_| file.has_keys()) else { return self.indexed_facts(file) };
        if let Some(facts) = self.ask_guest(file, Snapshot::facts).or_else(|| self.stored_facts(file).map(Ok)) {
            return facts;
        }
        let mut facts = syntax::keys(&language.syntax, &*self.text(file)?).unwrap_or_default();
        // A manifest may name code, as the scripts of a project do.
        facts.wiring = self.indexed_facts(file)?.wiring.clone();
        Ok(match self.buffer_of(file) {
            Some(buffer) => buffer.keys.get_or_init(|| facts.into()).clone(),
            None => self.workspace().resources.store.share_facts(file.facts_key().with_keys(), facts),
        })
    }

    /// The facts of an earlier version of a file, until the store lets go of them.
    pub fn stored_facts(&self, file: &File) -> Option<Arc<FileFacts>> {
        if let Some(buffer) = self.buffer_of(file) {
            return if file.has_keys() { buffer.keys.get().cloned() } else { Some(buffer.facts.clone()) };
        }
        let (store, key) = (&self.workspace().resources.store, file.facts_key());
        if file.has_keys() { store.facts_in_memory(key.with_keys()) } else { store.facts(key) }
    }

    /// The file, with how much of it its [facts](Snapshot::facts) cover.
    pub fn as_parsed(&self, file: &File) -> File {
        match file.has_keys().then(|| self.facts(file)) {
            Some(Ok(facts)) => Arc::new(FileEntry { parse: facts.parse, ..FileEntry::clone(file) }),
            _ => file.clone(),
        }
    }
}
