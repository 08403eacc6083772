//! The questions that one request can put to one server, in byte offsets and within the request's deadline.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use async_lsp::ErrorCode;
use async_lsp::lsp_types::request::Request;
use async_lsp::lsp_types::{self as wire, DocumentChanges, GotoDefinitionResponse, OneOf, Range, Url};
use crossbeam_channel::RecvTimeoutError;
use serde_json::{Value, json};

use super::client::file_uri;
use super::documents::{Documents, MAX_OPEN};
use super::position::{Encoding, with_plain_breaks};
use super::rows::Row;
use super::server::{Server, ServerEnd};
use super::{Checkout, Document, FileKind, Hint, Hover, Patience, Unavailable};
use crate::model::{Span, Text, escape_path};

/// How often a wait looks whether its client has left.
const CANCEL_CHECK_PERIOD: Duration = Duration::from_millis(100);
/// Before a question is put again that the server dropped for other work.
const RETRY_PAUSE: Duration = Duration::from_millis(20);

/// Declares requests whose parameters are built as JSON, which is far shorter than the library's structs.
macro_rules! requests {
    ($($name:ident: $method:literal -> $result:ty;)*) => {$(
        pub(super) enum $name {}
        impl Request for $name {
            type Params = Value;
            type Result = Option<$result>;
            const METHOD: &'static str = $method;
        }
    )*};
}

requests! {
    Definition: "textDocument/definition" -> GotoDefinitionResponse;
    Declaration: "textDocument/declaration" -> GotoDefinitionResponse;
    TypeDefinition: "textDocument/typeDefinition" -> GotoDefinitionResponse;
    Implementation: "textDocument/implementation" -> GotoDefinitionResponse;
    References: "textDocument/references" -> GotoDefinitionResponse;
    Rename: "textDocument/rename" -> wire::WorkspaceEdit;
    HoverAt: "textDocument/hover" -> wire::Hover;
    InlayHints: "textDocument/inlayHint" -> Vec<wire::InlayHint>;
    PullDiagnostics: "textDocument/diagnostic" -> Value;
    ExecuteCommand: "workspace/executeCommand" -> Value;
    VirtualText: "workspace/textDocumentContent" -> Value;
    DenoText: "deno/virtualTextDocument" -> Value;
    ClassFileText: "java/classFileContents" -> Value;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Goal {
    Definition,
    Declaration,
    TypeDefinition,
    Implementation,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum SiteSource {
    File(PathBuf),
    /// A document that only the server can produce.
    Virtual(Url),
}

impl fmt::Display for SiteSource {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            SiteSource::File(path) => f.write_str(&escape_path(path)),
            SiteSource::Virtual(uri) => f.write_str(uri.as_str()),
        }
    }
}

/// A place that a server pointed to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Site {
    pub source: SiteSource,
    range: Range,
    encoding: Encoding,
}

impl Site {
    /// The place in `text`, which has to be the text of its source.
    pub fn span_in(&self, text: &Text) -> Span {
        self.encoding.span(text, self.range)
    }
}

/// One request's use of a server. The server does not count as idle while this lives.
pub struct Session<'a> {
    pub(super) server: Arc<Server>,
    pub(super) checkout: &'a dyn Checkout,
    pub(super) patience: Patience,
    pub(super) encoding: Encoding,
}

impl<'a> Session<'a> {
    /// Waits until the server has loaded.
    pub(super) fn begin(
        server: Arc<Server>,
        checkout: &'a dyn Checkout,
        patience: Patience,
    ) -> Result<Session<'a>, Unavailable> {
        server.health.count_asker(1);
        let mut session = Session { server, checkout, patience, encoding: Encoding::default() };
        session.encoding = session.wait_until_ready()?;
        Ok(session)
    }

    /// What an answer has to say if the server could not load all of the project.
    pub fn caveat(&self) -> Option<String> {
        let name = &self.server.name;
        let word = |_| {
            format!("{name} loaded the project only in part and may be wrong; workspace_status (ctx status) says why")
        };
        self.server.health.state().complaint.map(word)
    }

    pub fn name(&self) -> &str {
        &self.server.name
    }

    /// Whether the server reads this kind of file, even if another one is asked about it.
    pub fn reads(&self, kind: &FileKind) -> bool {
        Row::all(&self.checkout.project().config).any(|row| row.name == self.name() && row.serves(kind))
    }

    /// Tells one run of a server from another.
    pub fn started(&self) -> Instant {
        self.server.started
    }

    pub fn goto(&self, goal: Goal, document: &Document, offset: u32) -> Result<Vec<Site>, Unavailable> {
        let params = self.position(document, offset);
        match goal {
            Goal::Definition => self.sites::<Definition>(document, params),
            Goal::Declaration => self.sites::<Declaration>(document, params),
            Goal::TypeDefinition => self.sites::<TypeDefinition>(document, params),
            Goal::Implementation => self.sites::<Implementation>(document, params),
        }
    }

    /// The uses of what stands at `offset`. Most servers count the uses of what it overrides or implements as well.
    pub fn references(&self, document: &Document, offset: u32) -> Result<Vec<Site>, Unavailable> {
        let mut params = self.position(document, offset);
        params["context"] = json!({ "includeDeclaration": false });
        self.sites::<References>(document, params)
    }

    /// Each place that the server would change to rename what stands at `offset`, with its new text.
    pub fn rename(&self, document: &Document, offset: u32, name: &str) -> Result<Vec<(Site, String)>, Unavailable> {
        let mut params = self.position(document, offset);
        params["newName"] = name.into();
        let ask = || self.read_edits(self.ask::<Rename>(Some(document), params.clone())?.unwrap_or_default());
        let edits = ask()?;
        if self.open_misread(&Vec::from_iter(edits.iter().map(|(site, _)| site.clone()))) { ask() } else { Ok(edits) }
    }

    fn read_edits(&self, answer: wire::WorkspaceEdit) -> Result<Vec<(Site, String)>, Unavailable> {
        let plain = |edit| match edit {
            OneOf::Left(edit) => edit,
            OneOf::Right(wire::AnnotatedTextEdit { text_edit, .. }) => text_edit,
        };
        let of_file = |it: wire::TextDocumentEdit| (it.text_document.uri, it.edits.into_iter().map(plain).collect());
        let files: Vec<(Url, Vec<wire::TextEdit>)> = match answer.document_changes {
            None => answer.changes.into_iter().flatten().collect(),
            Some(DocumentChanges::Edits(files)) => files.into_iter().map(of_file).collect(),
            Some(DocumentChanges::Operations(_)) => return Err(self.refused("it would also move files".into())),
        };
        let edits = files.into_iter().flat_map(|(uri, edits)| edits.into_iter().map(move |edit| (uri.clone(), edit)));
        Ok(edits.map(|(uri, edit)| (self.site(uri, edit.range), edit.new_text)).collect())
    }

    /// Opens documents, for a server that searches only those.
    pub fn show(&self, documents: &[Document]) {
        let Ok(_turn) = self.await_turn(|until| self.server.turn.try_read_until(until)) else { return };
        let mut open = self.server.documents.lock();
        documents.iter().for_each(|document| open.sync(self.checkout, document));
    }

    pub fn hover(&self, document: &Document, offset: u32) -> Result<Option<Hover>, Unavailable> {
        let hover = self.ask::<HoverAt>(Some(document), self.position(document, offset))?;
        Ok(hover.map(|hover| Hover::from_contents(hover.contents)).filter(|hover| *hover != Hover::default()))
    }

    /// The hints within `span`, in order.
    pub fn hints(&self, document: &Document, span: Span) -> Result<Vec<Hint>, Unavailable> {
        let text = &document.text;
        // Some servers refuse a range that ends on the empty line after the last newline.
        let end = span.start + text.slice(span).trim_end().len() as u32;
        let range = Range::new(self.encoding.position(text, span.start), self.encoding.position(text, end));
        let params = json!({ "textDocument": { "uri": file_uri(&document.path) }, "range": range });
        let inlays = self.ask::<InlayHints>(Some(document), params)?.into_iter().flatten();
        let hints = inlays.filter_map(|inlay| {
            let offset = self.encoding.offset(text, inlay.position);
            Hint::from_inlay(inlay, offset).filter(|_| (span.start..=end).contains(&offset))
        });
        Ok(hints.collect::<BTreeSet<_>>().into_iter().collect())
    }

    pub fn virtual_text(&self, uri: &Url) -> Result<String, Unavailable> {
        let answer = match uri.scheme() {
            "deno" => self.ask::<DenoText>(None, json!({ "textDocument": { "uri": uri } })),
            "jdt" => self.ask::<ClassFileText>(None, json!({ "uri": uri })),
            _ => self.ask::<VirtualText>(None, json!({ "uri": uri })),
        };
        let answer = answer?.unwrap_or_default();
        let text = answer.as_str().or(answer["text"].as_str());
        text.map(str::to_owned).ok_or_else(|| self.refused(format!("it has no text for {uri}")))
    }

    fn position(&self, document: &Document, offset: u32) -> Value {
        let position = self.encoding.position(&document.text, offset);
        json!({ "textDocument": { "uri": file_uri(&document.path) }, "position": position })
    }

    fn sites<R>(&self, document: &Document, params: Value) -> Result<Vec<Site>, Unavailable>
    where
        R: Request<Params = Value, Result = Option<GotoDefinitionResponse>> + 'static,
    {
        let sites = self.read_sites(self.ask::<R>(Some(document), params.clone())?);
        match self.open_misread(&sites) {
            true => Ok(self.read_sites(self.ask::<R>(Some(document), params)?)),
            false => Ok(sites),
        }
    }

    fn read_sites(&self, response: Option<GotoDefinitionResponse>) -> Vec<Site> {
        let places: Vec<(Url, Range)> = match response {
            None => Vec::new(),
            Some(GotoDefinitionResponse::Scalar(one)) => vec![(one.uri, one.range)],
            Some(GotoDefinitionResponse::Array(all)) => all.into_iter().map(|one| (one.uri, one.range)).collect(),
            Some(GotoDefinitionResponse::Link(links)) => {
                links.into_iter().map(|link| (link.target_uri, link.target_selection_range)).collect()
            }
        };
        places.into_iter().map(|(uri, range)| self.site(uri, range)).collect()
    }

    fn site(&self, uri: Url, range: Range) -> Site {
        let path = (uri.scheme() == "file").then(|| uri.to_file_path().ok()).flatten();
        Site { source: path.map_or(SiteSource::Virtual(uri), SiteSource::File), range, encoding: self.encoding }
    }

    /// Positions in a file that the server read by itself are off if it counted a byte order mark or an odd line
    /// break. Gives it our text of such files, and says whether there were any.
    fn open_misread(&self, sites: &[Site]) -> bool {
        let sources: BTreeSet<&SiteSource> = sites.iter().map(|site| &site.source).collect();
        let files = sources.into_iter().filter_map(|source| match source {
            SiteSource::File(path) => self.checkout.document(path),
            SiteSource::Virtual(_) => None,
        });
        let is_misread =
            |file: &Document| file.is_transcoded || matches!(with_plain_breaks(file.text.as_str()), Cow::Owned(_));
        let mut misread: Vec<Document> = files.filter(is_misread).collect();
        if misread.is_empty() {
            return false;
        }
        // Without a turn, asking again fails and says why.
        let Ok(_turn) = self.await_turn(|until| self.server.turn.try_read_until(until)) else { return true };
        let mut documents = self.server.documents.lock();
        misread.retain(|document| !documents.is_open(&document.path));
        misread.truncate(MAX_OPEN - 1);
        misread.iter().for_each(|document| documents.open(document));
        !misread.is_empty()
    }

    fn ask<R>(&self, about: Option<&Document>, params: Value) -> Result<R::Result, Unavailable>
    where
        R: Request<Params = Value, Result: Send> + 'static,
    {
        let _turn = self.await_turn(|until| self.server.turn.try_read_until(until))?;
        self.ask_after::<R>(|documents| about.into_iter().for_each(|it| documents.sync(self.checkout, it)), params)
    }

    pub(super) fn await_turn<Guard>(&self, lock: impl Fn(Instant) -> Option<Guard>) -> Result<Guard, Unavailable> {
        loop {
            let wake = self.next_wake(self.patience.answer);
            if let Some(guard) = lock(wake.unwrap_or_else(Instant::now)) {
                return Ok(guard);
            }
            wake.ok_or_else(|| self.slow())?;
        }
    }

    /// The caller has its turn. `prepare` runs before each attempt.
    pub(super) fn ask_after<R>(&self, prepare: impl Fn(&mut Documents), params: Value) -> Result<R::Result, Unavailable>
    where
        R: Request<Params = Value, Result: Send> + 'static,
    {
        loop {
            self.wait_until_ready()?;
            self.next_wake(self.patience.answer).ok_or_else(|| self.slow())?;
            let answer = {
                let mut documents = self.server.documents.lock();
                prepare(&mut documents);
                self.server.send::<R>(params.clone())
            };
            let result = loop {
                match answer.recv_deadline(self.next_wake(self.patience.answer).ok_or_else(|| self.slow())?) {
                    Ok(result) => break result,
                    Err(RecvTimeoutError::Disconnected) => break Err(async_lsp::Error::ServiceStopped),
                    // A read gives up as soon as its question turns out to have set off loading.
                    Err(RecvTimeoutError::Timeout) => _ = self.wait_until_ready()?,
                }
            };
            let dropped = [ErrorCode::CONTENT_MODIFIED, ErrorCode::SERVER_CANCELLED, ErrorCode::REQUEST_CANCELLED];
            match result {
                // The question itself may have set off loading, and an answer given meanwhile can be partial.
                Ok(_) if self.server.health.state().is_loading => {}
                Ok(result) => return Ok(result),
                Err(async_lsp::Error::Response(error)) if error.code == ErrorCode::METHOD_NOT_FOUND => {
                    return Err(Unavailable::Lacks { server: self.server.name.clone(), method: R::METHOD });
                }
                Err(async_lsp::Error::Response(error)) if !dropped.contains(&error.code) => {
                    return Err(self.refused(error.message));
                }
                Err(async_lsp::Error::Deserialize(_)) => return Err(self.refused("its answer is malformed".into())),
                // If the server has ended, the next round says why.
                Err(_) => std::thread::sleep(RETRY_PAUSE),
            }
        }
    }

    pub(super) fn wait_until_ready(&self) -> Result<Encoding, Unavailable> {
        loop {
            let wake = self.next_wake(self.patience.loading);
            let state = self.server.health.settled(wake.unwrap_or_else(Instant::now));
            let server = self.server.name.clone();
            match (state.end, state.encoding) {
                (Some((ServerEnd::Failed(reason), _)), _) => return Err(Unavailable::Failed { server, reason }),
                (None, Some(encoding)) if !state.is_loading => return Ok(encoding),
                (None, _) if wake.is_some() => {}
                _ => return Err(Unavailable::Loading { server }),
            }
        }
    }

    /// When to look again; none once the deadline has passed or the client has left.
    pub(super) fn next_wake(&self, deadline: Instant) -> Option<Instant> {
        let now = Instant::now();
        (now < deadline && !self.checkout.is_cancelled()).then(|| deadline.min(now + CANCEL_CHECK_PERIOD))
    }

    pub(super) fn slow(&self) -> Unavailable {
        let server = self.server.name.clone();
        if self.server.health.state().is_loading {
            Unavailable::Loading { server }
        } else {
            Unavailable::Slow { server }
        }
    }

    pub(super) fn refused(&self, reason: String) -> Unavailable {
        Unavailable::Refused { server: self.server.name.clone(), reason: self.server.remedy.after(reason) }
    }
}

impl Drop for Session<'_> {
    fn drop(&mut self) {
        self.server.health.count_asker(-1);
    }
}
