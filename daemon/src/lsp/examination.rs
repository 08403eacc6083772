//! Asks one server for the diagnostics of files, as they are or with other texts laid over some of them.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use parking_lot::RwLockWriteGuard;
use serde_json::{Value, json};

use super::checking::{Delivery, TextDiagnostic};
use super::client::file_uri;
use super::documents::Documents;
use super::inbox::Publication;
use super::server::ServerEnd;
use super::session::{ExecuteCommand, PullDiagnostics};
use super::{Checkout, Document, Project, Session, Unavailable};
use crate::model::ContentId;

/// A server that may publish in several rounds is taken to have finished after this long without one.
const SETTLING_TIME: Duration = Duration::from_millis(500);

/// From its first question on, it has the server to itself. Dropping it gives the server the checkout's texts again.
pub struct Examination<'a> {
    session: &'a Session<'a>,
    checkout: Overlaid<'a>,
    turn: Option<RwLockWriteGuard<'a, ()>>,
}

struct Overlaid<'a> {
    base: &'a dyn Checkout,
    overlay: &'a [Document],
}

impl Session<'_> {
    /// `overlay` takes the place of the checkout's files at its paths, whether or not those exist.
    pub fn examine<'a>(&'a self, overlay: &'a [Document]) -> Examination<'a> {
        Examination { session: self, checkout: Overlaid { base: self.checkout, overlay }, turn: None }
    }

    /// Whether a file in which the server finds no error has no syntax error.
    pub fn judges_syntax(&self) -> bool {
        self.server.checking.judges_syntax
    }

    /// What an answer has to say of this server's diagnostics.
    pub fn diagnostics_caveat(&self) -> Option<String> {
        let checking = &self.server.checking;
        let may_go_on = matches!(checking.delivery, Delivery::Announced) && !self.offers_diagnostics();
        let unasked = may_go_on.then_some("does not say when it has finished, so these are its diagnostics so far");
        checking.caveat.or(unasked).map(|caveat| format!("{} {caveat}", self.name()))
    }

    fn offers_diagnostics(&self) -> bool {
        self.server.health.state().offers_diagnostics
    }
}

impl Examination<'_> {
    /// The errors and warnings of a document, which has to be the overlay's if that has one at its path.
    pub fn diagnostics(&mut self, document: &Document) -> Result<Vec<TextDiagnostic>, Unavailable> {
        let (session, server) = (self.session, &self.session.server);
        if matches!(server.checking.delivery, Delivery::Never) {
            return Err(Unavailable::Lacks { server: server.name.clone(), method: "diagnostics" });
        }
        session.wait_until_ready()?;
        session.next_wake(session.patience.answer).ok_or_else(|| session.slow())?;
        if self.turn.is_none() {
            self.turn = Some(session.await_turn(|until| server.turn.try_write_until(until))?);
            server.documents.lock().pin(self.checkout.overlay);
        }
        let items = match server.checking.delivery {
            Delivery::Commanded { commands, items } => self.commanded(document, commands, items)?,
            Delivery::PublishedOnce => self.published(document, Duration::ZERO)?,
            Delivery::Announced if !session.offers_diagnostics() => self.published(document, SETTLING_TIME)?,
            _ => self.pulled(document)?,
        };
        server.checking.read(&items, &document.text, session.encoding).map_err(|why| session.refused(why.into()))
    }

    fn pulled(&self, document: &Document) -> Result<Vec<Value>, Unavailable> {
        let params = json!({ "textDocument": { "uri": file_uri(&document.path) } });
        let report = self.session.ask_after::<PullDiagnostics>(self.sync(document), params)?;
        report.and_then(|report| report["items"].as_array().cloned()).ok_or_else(|| self.malformed())
    }

    fn commanded(
        &self,
        document: &Document,
        commands: fn(&str) -> Vec<Value>,
        items: fn(&Value) -> Option<Vec<Value>>,
    ) -> Result<Vec<Value>, Unavailable> {
        let mut all = Vec::new();
        for command in commands(file_uri(&document.path).as_str()) {
            let answer = self.session.ask_after::<ExecuteCommand>(self.sync(document), command)?;
            all.extend(answer.as_ref().and_then(items).ok_or_else(|| self.malformed())?);
        }
        Ok(all)
    }

    /// Waits for what the server publishes for the document, until `settling` has passed without more.
    fn published(&self, document: &Document, settling: Duration) -> Result<Vec<Value>, Unavailable> {
        let (session, inbox) = (self.session, &self.session.server.health.inbox);
        let version = self.send_afresh(document, settling)?.map(i64::from);
        let is_final = |it: &Publication| match it.version {
            // A server that always names the version leaves it out only to clear a closed document.
            None if settling.is_zero() => false,
            named => named.is_none_or(|_| named == version) && it.at.elapsed() >= settling,
        };
        while !inbox.is_silent() {
            session.wait_until_ready()?;
            // It may make that offer only after it has begun to work.
            if !settling.is_zero() && session.offers_diagnostics() {
                return self.pulled(document);
            }
            let Some(wake) = session.next_wake(session.patience.answer) else {
                inbox.give_up();
                return Err(session.slow());
            };
            let publication = inbox.wait(&document.path, is_final, wake);
            if let Some(publication) = publication.filter(|_| session.server.health.state().is_ready()) {
                return Ok(publication.items);
            }
        }
        Err(Unavailable::Silent { server: session.name().to_owned() })
    }

    /// Makes the server look at a document in the light of all changes so far, and gives the version to wait for. A
    /// version alone would not do: it stays the same when a file changes that the document imports.
    fn send_afresh(&self, document: &Document, settling: Duration) -> Result<Option<i32>, Unavailable> {
        let (server, path) = (&self.session.server, document.path.as_path());
        let was_open = {
            let mut documents = server.documents.lock();
            documents.catch_up(&self.checkout, Some(path));
            if let Some(version) = documents.undisturbed_version(document).filter(|_| settling.is_zero()) {
                return Ok(Some(version));
            }
            let was_open = documents.is_open(path);
            documents.close(path);
            was_open
        };
        // What is still to come for the closed text may have no version to tell it by.
        let mut quiet_at = Instant::now() + if was_open { settling } else { Duration::ZERO };
        server.health.inbox.expect(path);
        while let Some(wake) = self.session.next_wake(quiet_at) {
            self.session.next_wake(self.session.patience.answer).ok_or_else(|| self.session.slow())?;
            if let Some(late) = server.health.inbox.wait(path, |_| true, wake) {
                quiet_at = late.at + settling;
                server.health.inbox.expect(path);
            }
        }
        let mut documents = server.documents.lock();
        documents.open(document);
        Ok(documents.undisturbed_version(document))
    }

    fn sync(&self, document: &Document) -> impl Fn(&mut Documents) {
        |documents| documents.sync(&self.checkout, document)
    }

    fn malformed(&self) -> Unavailable {
        self.session.refused("its answer is malformed".into())
    }
}

impl Drop for Examination<'_> {
    fn drop(&mut self) {
        let server = &self.session.server;
        match self.turn {
            None => {}
            // It would go on answering from the overlay.
            Some(_) if server.lags_behind && !self.checkout.overlay.is_empty() => server.health.end(ServerEnd::Stopped),
            Some(_) => server.documents.lock().unpin(self.checkout.base),
        }
    }
}

impl Overlaid<'_> {
    fn laid_over(&self, path: &Path) -> Option<&Document> {
        self.overlay.iter().find(|document| document.path.as_os_str() == path.as_os_str())
    }
}

impl Checkout for Overlaid<'_> {
    fn project(&self) -> &Project {
        self.base.project()
    }

    fn content(&self, path: &Path) -> Option<ContentId> {
        self.laid_over(path).map(|document| document.content).or_else(|| self.base.content(path))
    }

    fn document(&self, path: &Path) -> Option<Document> {
        self.laid_over(path).cloned().or_else(|| self.base.document(path))
    }

    fn files_named(&self, name: &str) -> Vec<PathBuf> {
        self.base.files_named(name)
    }

    fn is_cancelled(&self) -> bool {
        self.base.is_cancelled()
    }
}
