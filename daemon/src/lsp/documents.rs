//! Keeps a server's picture of the files equal to that of the request which is about to ask it.
//!
//! A server reads the disk in its own time after it hears of a change. The text of an open document counts from the
//! very next message, so changed files are opened as well.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::path::{Path, PathBuf};

use async_lsp::ServerSocket;
use async_lsp::lsp_types::notification::{
    DidChangeTextDocument, DidChangeWatchedFiles, DidCloseTextDocument, DidOpenTextDocument,
};
use async_lsp::lsp_types::{
    DidChangeTextDocumentParams, DidChangeWatchedFilesParams, DidCloseTextDocumentParams, DidOpenTextDocumentParams,
    FileChangeType, FileEvent, TextDocumentContentChangeEvent, TextDocumentIdentifier, TextDocumentItem,
    VersionedTextDocumentIdentifier,
};

use super::client::file_uri;
use super::position::with_plain_breaks;
use super::{Checkout, Document, FileKind};
use crate::lang::Language;
use crate::model::ContentId;

/// Servers keep a syntax tree or more for each open document.
pub(super) const MAX_OPEN: usize = 48;

struct OpenDocument {
    path: PathBuf,
    content: ContentId,
    version: i32,
}

pub(super) struct Documents {
    socket: ServerSocket,
    /// Least recently used first.
    open: VecDeque<OpenDocument>,
    /// These are not closed to make room, and take up none.
    pinned: BTreeSet<PathBuf>,
    /// Changed files that the server has not heard of, and whether each is new.
    untold: BTreeMap<PathBuf, bool>,
    /// One counter for all documents, so that a reopened one never repeats a version.
    version: i32,
    /// The counter when the server last heard that a file has another text.
    changed_at: i32,
}

// A notification can only fail because the server has ended, which the question that follows reports.
impl Documents {
    pub fn new(socket: ServerSocket) -> Documents {
        let (open, pinned, untold) = Default::default();
        Documents { socket, open, pinned, untold, version: 0, changed_at: 0 }
    }

    pub fn note_change(&mut self, path: PathBuf, is_new: bool) {
        *self.untold.entry(path).or_default() |= is_new;
    }

    pub fn untold_count(&self) -> usize {
        self.untold.len()
    }

    pub fn is_open(&self, path: &Path) -> bool {
        self.open.iter().any(|open| open.path == path)
    }

    /// The version of an open document, unless some file has changed since it was sent.
    pub fn undisturbed_version(&self, document: &Document) -> Option<i32> {
        let open = self.open.iter().find(|open| open.path == document.path && open.content == document.content)?;
        Some(open.version).filter(|&version| version > self.changed_at)
    }

    /// Brings the server up to `checkout`, and leaves `asked` open.
    pub fn sync(&mut self, checkout: &dyn Checkout, asked: &Document) {
        self.catch_up(checkout, Some(&asked.path));
        self.open(asked);
    }

    /// Brings the server up to `checkout`, but for a file that the caller is about to open.
    pub fn catch_up(&mut self, checkout: &dyn Checkout, except: Option<&Path>) {
        // Every open document is compared, since a request with another version of the checkout may have opened it.
        let outdated = self.open.iter().filter(|open| checkout.content(&open.path) != Some(open.content));
        let mut paths: Vec<PathBuf> = outdated.map(|open| open.path.clone()).collect();
        let untold = std::mem::take(&mut self.untold);
        if !untold.is_empty() {
            let changes = untold.iter().map(|(path, &is_new)| event(path, is_new)).collect();
            _ = self.socket.notify::<DidChangeWatchedFiles>(DidChangeWatchedFilesParams { changes });
            paths.extend(untold.into_keys());
        }
        for path in paths.iter().filter(|&path| Some(path.as_path()) != except) {
            match checkout.document(path) {
                Some(document) => self.open(&document),
                None => self.close(path),
            }
        }
        if !paths.is_empty() {
            self.changed_at = self.version;
        }
    }

    /// Opens `overlay`. Until [`Documents::unpin`], it stays open, and so do the files that have just changed.
    pub fn pin(&mut self, overlay: &[Document]) {
        self.pinned = self.untold.keys().chain(overlay.iter().map(|it| &it.path)).cloned().collect();
        for document in overlay {
            self.open(document);
            self.changed_at = self.version;
        }
    }

    /// The texts of `checkout` are sent before anything closes, as a server may keep a closed text for a moment.
    pub fn unpin(&mut self, checkout: &dyn Checkout) {
        self.catch_up(checkout, None);
        self.pinned.clear();
        self.make_room();
    }

    pub fn open(&mut self, document: &Document) {
        let place = self.open.iter().position(|open| open.path == document.path);
        let known = place.and_then(|place| self.open.remove(place));
        let was_open = known.is_some();
        if let Some(same) = known.filter(|known| known.content == document.content) {
            return self.open.push_back(same);
        }
        self.version += 1;
        let (path, content, version) = (document.path.clone(), document.content, self.version);
        self.open.push_back(OpenDocument { path, content, version });
        let (uri, text) = (file_uri(&document.path), with_plain_breaks(document.text.as_str()).into_owned());
        _ = if was_open {
            self.changed_at = version;
            self.socket.notify::<DidChangeTextDocument>(DidChangeTextDocumentParams {
                text_document: VersionedTextDocumentIdentifier::new(uri, version),
                content_changes: vec![TextDocumentContentChangeEvent { range: None, range_length: None, text }],
            })
        } else {
            self.socket.notify::<DidOpenTextDocument>(DidOpenTextDocumentParams {
                text_document: TextDocumentItem::new(uri, language_id(&document.kind).to_owned(), version, text),
            })
        };
        self.make_room();
    }

    fn make_room(&mut self) {
        let unpinned = self.open.iter().rev().filter(|open| !self.pinned.contains(&open.path));
        let oldest = Vec::from_iter(unpinned.skip(MAX_OPEN).map(|open| open.path.clone()));
        oldest.iter().for_each(|path| self.close(path));
    }

    pub fn close(&mut self, path: &Path) {
        if self.is_open(path) {
            self.open.retain(|open| open.path != path);
            let text_document = TextDocumentIdentifier::new(file_uri(path));
            _ = self.socket.notify::<DidCloseTextDocument>(DidCloseTextDocumentParams { text_document });
        }
    }
}

/// The disk says whether a file is gone: a request with an older version of the checkout would say so of a new one.
fn event(path: &Path, is_new: bool) -> FileEvent {
    let change = match (path.exists(), is_new) {
        (false, _) => FileChangeType::DELETED,
        (true, true) => FileChangeType::CREATED,
        (true, false) => FileChangeType::CHANGED,
    };
    FileEvent::new(file_uri(path), change)
}

fn language_id(kind: &FileKind) -> &str {
    match kind.language.and_then(Language::named) {
        Some(language) => (language.files.lsp_id)(&kind.extension),
        None => &kind.extension,
    }
}
