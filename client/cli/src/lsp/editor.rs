//! All that the server knows of its editor, kept up by notifications, and the ways to tell its user something.

use std::path::Path;
use std::sync::Arc;

use async_lsp::ClientSocket;
use async_lsp::lsp_types::notification::{
    DidChangeTextDocument, DidChangeWorkspaceFolders, DidCloseTextDocument, DidOpenTextDocument, Initialized,
    LogMessage, Notification, ShowMessage,
};
use async_lsp::lsp_types::{
    DidChangeTextDocumentParams, DidChangeWorkspaceFoldersParams, DidCloseTextDocumentParams,
    DidOpenTextDocumentParams, LogMessageParams, MessageType, ShowMessageParams, Url,
};
use ctxd_client::Connection;
use ctxd_proto::escape::unescape_path;
use serde_json::{Value, from_value};
use tokio::sync::Semaphore;

use super::Reply;
use super::commands::Reports;
use super::documents::{Documents, path_of};
use super::folders::Folders;
use super::refresh::Refresher;
use super::settings::Settings;
use crate::session::Session;

#[derive(Clone)]
pub struct Editor {
    pub client: ClientSocket,
    pub settings: Settings,
    pub folders: Folders,
    pub documents: Documents,
    pub lasting: Arc<Lasting>,
}

/// What all copies of an [`Editor`] share.
pub struct Lasting {
    pub connection: Arc<Connection>,
    pub refresher: Refresher,
    pub reports: Reports,
    /// Lenses are counted one at a time, which leaves the daemon free for what the user waits for.
    pub counting: Semaphore,
    /// Whether the user knows that no daemon answers.
    pub has_told_outage: std::sync::atomic::AtomicBool,
}

impl Editor {
    pub fn new(client: ClientSocket, session: &Session, has_navigation: bool) -> Editor {
        let lasting = Lasting {
            connection: session.connection.clone(),
            refresher: Refresher::new(session.connection.clone()),
            reports: Reports::default(),
            counting: Semaphore::new(1),
            has_told_outage: false.into(),
        };
        Editor {
            client,
            settings: Settings { has_navigation, ..Settings::default() },
            folders: Folders::new(session.options.root.as_ref().map(|_| session.root.clone())),
            documents: Documents::default(),
            lasting: Arc::new(lasting),
        }
    }

    pub fn initialize(&mut self, params: &Value) -> Reply<Value> {
        self.settings = self.settings.agreed(params)?;
        let uris = match params["workspaceFolders"].as_array().filter(|folders| !folders.is_empty()) {
            Some(folders) => folders.iter().map(|folder| &folder["uri"]).collect(),
            None => vec![&params["rootUri"]],
        };
        let paths = uris.into_iter().filter_map(|uri| path_of(&Url::parse(uri.as_str()?).ok()?));
        paths.for_each(|path| self.folders.add(path));
        Ok(self.settings.offer(params))
    }

    pub fn notice(&mut self, method: &str, params: Value) {
        if let Err(error) = self.take_notice(method, params) {
            self.tell(MessageType::ERROR, format!("cannot use {method}: {error}"));
        }
    }

    fn take_notice(&mut self, method: &str, params: Value) -> anyhow::Result<()> {
        let refresher = &self.lasting.refresher;
        match method {
            Initialized::METHOD => {
                if self.settings.can_refresh_lenses {
                    refresher.start(self.client.clone());
                }
                refresher.follow_only(&self.folders.roots());
            }
            DidOpenTextDocument::METHOD => {
                let DidOpenTextDocumentParams { text_document: it } = from_value(params)?;
                self.documents.set(it.uri, it.version, it.text);
            }
            DidChangeTextDocument::METHOD => {
                let DidChangeTextDocumentParams { text_document: it, mut content_changes } = from_value(params)?;
                let Some(last) = content_changes.pop() else { return Ok(()) };
                if last.range.is_some() {
                    self.documents.close(&it.uri);
                    anyhow::bail!("it has a part of the text and not all, so answers go by the saved {}", it.uri);
                }
                self.documents.set(it.uri, it.version, last.text);
                // The editor itself asks again only for the document that has changed.
                if self.documents.all().nth(1).is_some() {
                    refresher.mark_outdated();
                }
            }
            DidCloseTextDocument::METHOD => {
                self.documents.close(&from_value::<DidCloseTextDocumentParams>(params)?.text_document.uri);
                refresher.mark_outdated();
            }
            DidChangeWorkspaceFolders::METHOD => {
                let DidChangeWorkspaceFoldersParams { event } = from_value(params)?;
                event.removed.iter().filter_map(|it| path_of(&it.uri)).for_each(|path| self.folders.remove(&path));
                event.added.iter().filter_map(|it| path_of(&it.uri)).for_each(|path| self.folders.add(path));
                refresher.follow_only(&self.folders.roots());
            }
            _ => {}
        }
        Ok(())
    }

    /// What the editor calls a path of the daemon's. None for a document that a language server made up.
    pub fn uri(&self, root: &Path, path: &str) -> Option<Url> {
        let real = root.join(unescape_path(path));
        match self.documents.at(&real) {
            Some(open) => Some(open.uri.clone()),
            None if path.contains(":/") && !real.exists() => None,
            None => Url::from_file_path(self.folders.as_named(&real)).ok(),
        }
    }

    pub fn tell(&self, typ: MessageType, message: impl std::fmt::Display) {
        // VS Code makes a link of `[text](target)`, and a message quotes the names of files.
        let message = format!("ctxd: {message}").replace("](", "] (");
        _ = self.client.notify::<ShowMessage>(ShowMessageParams { typ, message });
    }

    /// One message with all of the sentences, if there are any.
    pub fn warn(&self, sentences: impl IntoIterator<Item = String>) {
        let message = Vec::from_iter(sentences).join("; ");
        if !message.is_empty() {
            self.tell(MessageType::WARNING, message);
        }
    }

    pub fn log(&self, message: impl ToString) {
        _ = self.client.notify::<LogMessage>(LogMessageParams { typ: MessageType::INFO, message: message.to_string() });
    }
}
