//! What a request may use that outlasts its snapshot. None of it shows the files at another moment.

use std::any::Any;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::snapshot::Snapshot;
use crate::embed::Embedder;
use crate::source::WatchMode;

impl Snapshot {
    /// The one value of this type that a feature keeps for as long as the workspace is open.
    pub fn feature_state<T: Any + Send + Sync>(&self, make: impl FnOnce() -> T) -> Arc<T> {
        self.workspace().extension(make)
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
