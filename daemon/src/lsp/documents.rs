//! Keeps a server's picture of the files equal to that of the request which is about to ask it.
//!
//! A server reads the disk in its own time after it hears of a change. The text of an open document counts from the
//! very next message, so changed files are opened as well.

use std::collections::{BTreeMap, VecDeque};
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

pub(super) struct Documents {
    socket: ServerSocket,
    /// Least recently used first.
    open: VecDeque<(PathBuf, ContentId)>,
    /// Changed files that the server has not heard of, and whether each is new.
    untold: BTreeMap<PathBuf, bool>,
    /// One counter for all documents, so that a reopened one never repeats a version.
    version: i32,
}

// A notification can only fail because the server has ended, which the question that follows reports.
impl Documents {
    pub fn new(socket: ServerSocket) -> Documents {
        Documents { socket, open: VecDeque::new(), untold: BTreeMap::new(), version: 0 }
    }

    pub fn note_change(&mut self, path: PathBuf, is_new: bool) {
        *self.untold.entry(path).or_default() |= is_new;
    }

    pub fn untold_count(&self) -> usize {
        self.untold.len()
    }

    pub fn is_open(&self, path: &Path) -> bool {
        self.open.iter().any(|(open, _)| open == path)
    }

    /// Brings the server up to `checkout`, and leaves `asked` open.
    pub fn sync(&mut self, checkout: &dyn Checkout, asked: &Document) {
        // Every open document is compared, since a request with another version of the checkout may have opened it.
        let outdated = self.open.iter().filter(|(path, content)| checkout.content(path) != Some(*content));
        let mut paths: Vec<PathBuf> = outdated.map(|(path, _)| path.clone()).collect();
        let untold = std::mem::take(&mut self.untold);
        if !untold.is_empty() {
            let changes = untold.iter().map(|(path, &is_new)| event(path, is_new)).collect();
            _ = self.socket.notify::<DidChangeWatchedFiles>(DidChangeWatchedFilesParams { changes });
            paths.extend(untold.into_keys());
        }
        for path in paths.iter().filter(|&path| *path != asked.path) {
            match checkout.document(path) {
                Some(document) => self.open(&document),
                None => self.close(path),
            }
        }
        self.open(asked);
    }

    pub fn open(&mut self, document: &Document) {
        let place = self.open.iter().position(|(path, _)| *path == document.path);
        let known = place.and_then(|place| self.open.remove(place)).map(|(_, content)| content);
        self.open.push_back((document.path.clone(), document.content));
        if known == Some(document.content) {
            return;
        }
        self.version += 1;
        let (uri, text) = (file_uri(&document.path), with_plain_breaks(document.text.as_str()).into_owned());
        _ = match known {
            Some(_) => self.socket.notify::<DidChangeTextDocument>(DidChangeTextDocumentParams {
                text_document: VersionedTextDocumentIdentifier::new(uri, self.version),
                content_changes: vec![TextDocumentContentChangeEvent { range: None, range_length: None, text }],
            }),
            None => self.socket.notify::<DidOpenTextDocument>(DidOpenTextDocumentParams {
                text_document: TextDocumentItem::new(uri, language_id(&document.kind).to_owned(), self.version, text),
            }),
        };
        if self.open.len() > MAX_OPEN {
            self.close(&self.open[0].0.clone());
        }
    }

    fn close(&mut self, path: &Path) {
        if self.is_open(path) {
            self.open.retain(|(open, _)| open != path);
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
