//! The way of a question to the daemon, and what the user hears when it fails or its answer is incomplete.

use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering;

use async_lsp::lsp_types::{MessageType, TextDocumentPositionParams, Url};
use async_lsp::{ErrorCode, ResponseError};
use ctxd_client::{Error, counted};
use ctxd_proto::escape::escape_path;
use ctxd_proto::v1 as pb;
use ctxd_proto::v1::documents_client::DocumentsClient;
use tonic::Code;
use tonic::transport::Channel;

use super::documents::real_path;
use super::editor::Editor;

/// What a question is about.
pub struct Subject {
    pub root: PathBuf,
    pub cursor: pb::Cursor,
    /// The document that a position is in.
    uri: Option<Url>,
}

pub trait Question: Clone + Send + Sync {
    type Answer: Send;

    fn editor(&mut self) -> &mut Option<pb::EditorState>;
    fn send(self, client: DocumentsClient<Channel>) -> impl Future<Output = Result<Self::Answer, Error>> + Send;
    fn notes(answer: &Self::Answer) -> &[String];
}

macro_rules! questions {
    ($($method:ident($request:ident) -> $response:ident,)*) => {$(
        impl Question for pb::$request {
            type Answer = pb::$response;

            fn editor(&mut self) -> &mut Option<pb::EditorState> {
                &mut self.editor
            }

            async fn send(self, mut client: DocumentsClient<Channel>) -> Result<pb::$response, Error> {
                Ok(client.$method(self).await?.into_inner())
            }

            fn notes(answer: &pb::$response) -> &[String] {
                &answer.notes
            }
        }
    )*};
}

questions! {
    describe(DescribeRequest) -> DescribeResponse,
    follow(FollowRequest) -> FollowResponse,
    list_symbols(ListSymbolsRequest) -> ListSymbolsResponse,
    count(CountRequest) -> CountResponse,
    plan_rename(PlanRenameRequest) -> PlanRenameResponse,
}

impl Subject {
    pub fn workspace(root: &Path) -> Subject {
        Subject { root: root.to_owned(), cursor: pb::Cursor::default(), uri: None }
    }

    pub fn handle(root: &Path, handle: String) -> Subject {
        Subject { cursor: pb::Cursor { handle, ..pb::Cursor::default() }, ..Subject::workspace(root) }
    }
}

impl Editor {
    pub fn document(&self, uri: &Url) -> Result<Subject, Error> {
        let outside = || Error::Arguments(format!("{uri} is no file of a workspace folder"));
        let real =
            self.documents.get(uri).map(|open| open.real.clone()).or_else(|| real_path(uri)).ok_or_else(outside)?;
        let root = self.folders.root_of(&real).ok_or_else(outside)?.to_owned();
        Ok(Subject {
            root,
            cursor: pb::Cursor { path: escape_path(&real), ..pb::Cursor::default() },
            uri: Some(uri.clone()),
        })
    }

    pub fn position(&self, at: &TextDocumentPositionParams) -> Result<Subject, Error> {
        let mut subject = self.document(&at.text_document.uri)?;
        subject.cursor.position = Some(pb::Position { line: at.position.line, character: at.position.character });
        Ok(subject)
    }

    /// Sends the unsaved buffers along. Dropping this stops the daemon's work.
    pub async fn ask<Q: Question>(&self, subject: &Subject, mut question: Q) -> Result<Q::Answer, Error> {
        *question.editor() = Some(pb::EditorState {
            workspace_root: escape_path(&subject.root),
            buffers: self.documents.buffers(&subject.root, subject.uri.as_ref()),
            encoding: self.settings.encoding.into(),
            // Beside a language's own server, the daemon should not start a second.
            syntax_only: self.settings.is_syntax_only || !self.settings.has_navigation,
        });
        let attempt = |channel: Channel| {
            let sent = question.clone().send(DocumentsClient::new(channel).max_decoding_message_size(usize::MAX));
            async {
                sent.await.map_err(|error| match error {
                    // It is stopping, and its successor can answer.
                    Error::Refused(status) if status.code() == Code::Unavailable => {
                        Error::Disconnected(status.message().into())
                    }
                    error => error,
                })
            }
        };
        let answer = self.lasting.connection.retrying(attempt).await?;
        self.lasting.has_told_outage.store(false, Ordering::Relaxed);
        self.lasting.refresher.follow(&subject.root);
        Q::notes(&answer).iter().for_each(|note| self.log(note));
        Ok(answer)
    }

    pub async fn follow(&self, subject: &Subject, to: &str) -> Result<pb::FollowResponse, Error> {
        self.ask(subject, pb::FollowRequest { editor: None, cursor: Some(subject.cursor.clone()), to: to.into() }).await
    }

    pub async fn describe(&self, subject: &Subject) -> Result<pb::DescribeResponse, Error> {
        self.ask(subject, pb::DescribeRequest { editor: None, cursor: Some(subject.cursor.clone()) }).await
    }

    /// For what the user has asked for. Some editors show an error as "nothing found", so a failure is a message.
    pub fn or_tell<T: Default>(&self, outcome: Result<T, Error>) -> T {
        outcome.map_err(|error| self.tell(MessageType::WARNING, error)).unwrap_or_default()
    }

    /// For what an editor asks by itself. That a file or a name is unknown is only logged, and other trouble is told once.
    pub fn or_log<T: Default>(&self, outcome: Result<T, Error>) -> T {
        let report = |error: Error| {
            if is_unknown(&error) || self.lasting.has_told_outage.swap(true, Ordering::Relaxed) {
                self.log(error);
            } else {
                self.tell(MessageType::WARNING, error);
            }
        };
        outcome.map_err(report).unwrap_or_default()
    }
}

pub fn is_unknown(error: &Error) -> bool {
    match error {
        Error::Refused(status) => status.code() == Code::NotFound,
        other => matches!(other, Error::Arguments(_)),
    }
}

pub fn failed(error: impl std::fmt::Display) -> ResponseError {
    ResponseError::new(ErrorCode::REQUEST_FAILED, error)
}

/// Why an answer may lack what the saved files have, each in a sentence.
pub fn staleness(freshness: &Option<pb::Freshness>) -> Vec<String> {
    let Some(pb::Freshness { pending_files, changing_files, problems, .. }) = freshness else { return Vec::new() };
    let pending =
        (*pending_files > 0).then(|| format!("incomplete, with {} still to index", counted(*pending_files, "file")));
    let changing = changing_files.iter().map(|path| format!("{path} is left out, as it kept changing"));
    pending.into_iter().chain(changing).chain(problems.iter().cloned()).collect()
}
