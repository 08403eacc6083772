//! The few things that a request may use of the live workspace, such as the embedder and the cache folder. None of them
//! gives access to files as they are after the snapshot was taken.

use std::any::Any;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::snapshot::Snapshot;
use crate::embed::Embedder;
use crate::source::WatchMode;

impl Snapshot {
    /// The one value of this type that a feature keeps for as long as the workspace is open. With buffers it is
    /// another value, as what a feature learns from them must reach no other client. A published repository has its own too.
    pub fn feature_state<T: Any + Send + Sync>(&self, make: impl FnOnce() -> T) -> Arc<T> {
        match (&self.unsaved, &self.published) {
            (Some(unsaved), _) => unsaved.derived.features.get_or_insert(make),
            (_, Some(published)) => published.features.get_or_insert(make),
            _ => self.workspace().extension(make),
        }
    }

    pub fn embedder(&self) -> Arc<Embedder> {
        self.workspace().embedder()
    }

    /// For what is derived from this workspace.
    pub fn cache_folder(&self) -> PathBuf {
        self.workspace().cache_folder().to_owned()
    }

    /// For what belongs to the user.
    pub fn data_folder(&self) -> &Path {
        &self.workspace().home().data
    }

    pub fn watch_mode(&self) -> WatchMode {
        self.workspace().watch_mode()
    }
}
