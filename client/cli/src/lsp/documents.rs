//! The files that the editor has open, and which of them differ from the disk.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use async_lsp::lsp_types::Url;
use ctxd_client::root::without_links;
use ctxd_proto::MAX_BUFFER_BYTES;
use ctxd_proto::escape::escape_path;
use ctxd_proto::v1 as pb;

/// A larger document, such as a log, is sent only with questions about itself. It would else fail all others.
const MAX_BYSTANDER_BYTES: usize = MAX_BUFFER_BYTES / 2;

#[derive(Clone, Default)]
pub struct Documents(BTreeMap<Url, Arc<Document>>);

/// One version of an open file.
pub struct Document {
    pub uri: Url,
    pub real: PathBuf,
    pub version: i32,
    text: String,
    is_outdated: AtomicBool,
}

impl Documents {
    /// What has no path, such as a new tab or a notebook's cell, is passed over.
    pub fn set(&mut self, uri: Url, version: i32, text: String) {
        self.close(&uri);
        if let Some(real) = real_path(&uri) {
            self.0.insert(uri.clone(), Arc::new(Document { uri, real, version, text, is_outdated: false.into() }));
        }
    }

    pub fn close(&mut self, uri: &Url) {
        if let Some(closed) = self.0.remove(uri) {
            closed.is_outdated.store(true, Ordering::Relaxed);
        }
    }

    pub fn get(&self, uri: &Url) -> Option<&Document> {
        self.0.get(uri).map(|it| &**it)
    }

    pub fn all(&self) -> impl Iterator<Item = &Document> {
        self.0.values().map(|it| &**it)
    }

    pub fn at(&self, real: &Path) -> Option<&Document> {
        self.all().find(|it| it.real == real)
    }

    /// An unsaved document that a question about `asked` goes without.
    pub fn left_out(&self, root: &Path, asked: Option<&Url>) -> Option<&Document> {
        let mut large = self.all().filter(|it| Some(&it.uri) != asked && it.text.len() > MAX_BYSTANDER_BYTES);
        large.find(|it| it.real.starts_with(root) && !it.is_saved())
    }

    /// The buffers of a question about `asked`. The disk is looked at anew, as another program may have written a file
    /// that the editor has not loaded again; positions then mean the editor's text.
    pub fn buffers(&self, root: &Path, asked: Option<&Url>) -> Vec<pb::Buffer> {
        let others = self.all().filter(|it| Some(&it.uri) != asked && it.text.len() <= MAX_BYSTANDER_BYTES);
        let mut by_path = BTreeMap::new();
        for document in
            others.filter(|it| it.real.starts_with(root) && !it.is_saved()).chain(asked.and_then(|uri| self.get(uri)))
        {
            by_path.insert(&document.real, &document.text);
        }
        by_path.into_iter().map(|(path, text)| pb::Buffer { path: escape_path(path), text: text.clone() }).collect()
    }
}

impl Document {
    /// Whether it has been changed or closed since.
    pub fn is_outdated(&self) -> bool {
        self.is_outdated.load(Ordering::Relaxed)
    }

    fn is_saved(&self) -> bool {
        // UTF-16 takes up to twice the bytes, and two more for its mark.
        let may_be_same =
            self.real.metadata().is_ok_and(|it| it.is_file() && it.len() <= 2 * self.text.len() as u64 + 3);
        may_be_same && std::fs::read(&self.real).is_ok_and(|bytes| encoding_rs::UTF_8.decode(&bytes).0 == self.text)
    }
}

pub fn path_of(uri: &Url) -> Option<PathBuf> {
    // Some editors give the old versions of a file its own path under another scheme.
    uri.to_file_path().ok().filter(|_| uri.scheme() == "file")
}

pub fn real_path(uri: &Url) -> Option<PathBuf> {
    path_of(uri).map(|path| without_links(&path))
}
