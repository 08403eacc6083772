//! The diagnostics that a server has published, kept for a request that is waiting or may come.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::time::Instant;

use async_lsp::lsp_types::Url;
use parking_lot::{Condvar, Mutex};
use serde_json::Value;

#[derive(Clone)]
pub(super) struct Publication {
    /// Of the document, if the server names it.
    pub version: Option<i64>,
    pub items: Vec<Value>,
    pub at: Instant,
}

#[derive(Default)]
pub(super) struct Inbox {
    contents: Mutex<Contents>,
    received: Condvar,
}

#[derive(Default)]
struct Contents {
    latest: HashMap<PathBuf, Publication>,
    /// What has no version can be trusted only right after its document was sent, so it is kept only for this one.
    awaited: Option<PathBuf>,
    has_published: bool,
    has_been_given_up: bool,
}

impl Inbox {
    pub fn receive(&self, params: Value) {
        let path = params["uri"].as_str().and_then(|uri| Url::parse(uri).ok()?.to_file_path().ok());
        let (Some(path), Some(items)) = (path, params["diagnostics"].as_array()) else { return };
        let (version, mut contents) = (params["version"].as_i64(), self.contents.lock());
        contents.has_published = true;
        if version.is_none() && contents.awaited.as_ref() != Some(&path) {
            contents.latest.remove(&path);
        } else if version.is_none() || contents.latest.get(&path).is_none_or(|known| known.version <= version) {
            contents.latest.insert(path, Publication { version, items: items.clone(), at: Instant::now() });
        }
        self.received.notify_all();
    }

    /// Forgets what was published for a file, and keeps all that comes for it from now on.
    pub fn expect(&self, path: &Path) {
        let mut contents = self.contents.lock();
        contents.latest.remove(path);
        contents.awaited = Some(path.to_owned());
    }

    /// The latest for a file as soon as it is wanted, or else none at `until`.
    pub fn wait(&self, path: &Path, is_wanted: impl Fn(&Publication) -> bool, until: Instant) -> Option<Publication> {
        let mut contents = self.contents.lock();
        self.received.wait_while_until(&mut contents, |it| !it.latest.get(path).is_some_and(&is_wanted), until);
        contents.latest.get(path).filter(|it| is_wanted(it)).cloned()
    }

    /// Notes that a request has waited in vain.
    pub fn give_up(&self) {
        self.contents.lock().has_been_given_up = true;
    }

    /// Whether the server has never published, though a request waited for it. The next one then need not.
    pub fn is_silent(&self) -> bool {
        let contents = self.contents.lock();
        contents.has_been_given_up && !contents.has_published
    }
}
