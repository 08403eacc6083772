//! One running server, as requests see it: its state, and the sending of one question.

use std::io;
use std::sync::Arc;
use std::time::Instant;

use async_lsp::lsp_types::request::Request;
use crossbeam_channel::Receiver;
use futures::FutureExt;
use parking_lot::{Condvar, Mutex, RwLock};
use tokio::sync::Notify;

use super::catalog::Readiness;
use super::checking::Checking;
use super::documents::Documents;
use super::inbox::Inbox;
use super::launch::{Launch, Remedy};
use super::position::Encoding;
use super::supervise::{self, ServerChannel};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum ServerEnd {
    /// It was idle or no longer wanted, and may start again at once.
    Stopped,
    /// What it did, worded to follow its name.
    Failed(String),
}

#[derive(Clone, Debug)]
pub(super) struct ServerState {
    /// Known once the handshake is over.
    pub encoding: Option<Encoding>,
    pub is_loading: bool,
    /// It has said that it can be asked for diagnostics.
    pub offers_diagnostics: bool,
    /// What it says is wrong with the project, such as a dependency that it cannot find.
    pub complaint: Option<String>,
    pub end: Option<(ServerEnd, Instant)>,
    pub keeper_pid: Option<u32>,
    /// The requests that are using the server now.
    pub askers: u32,
    pub last_used: Instant,
}

impl ServerState {
    pub fn is_ready(&self) -> bool {
        self.encoding.is_some() && !self.is_loading && self.end.is_none()
    }
}

/// A server's state, shared by its own thread and those that ask it.
pub(super) struct Health {
    state: Mutex<ServerState>,
    changed: Condvar,
    used: Notify,
    ended: Notify,
    pub inbox: Inbox,
}

impl Health {
    pub fn state(&self) -> ServerState {
        self.state.lock().clone()
    }

    pub fn update(&self, change: impl FnOnce(&mut ServerState)) {
        change(&mut self.state.lock());
        self.changed.notify_all();
    }

    /// The state once the server is ready or has ended, or else at `until`.
    pub fn settled(&self, until: Instant) -> ServerState {
        let mut state = self.state.lock();
        self.changed.wait_while_until(&mut state, |state| !state.is_ready() && state.end.is_none(), until);
        state.clone()
    }

    /// The first reason given is the one that stays.
    pub fn end(&self, end: ServerEnd) {
        self.update(|state| _ = state.end.get_or_insert((end, Instant::now())));
        self.ended.notify_one();
    }

    pub async fn ended(&self) {
        self.ended.notified().await;
    }

    pub fn count_asker(&self, step: i32) {
        self.update(|state| {
            state.askers = state.askers.saturating_add_signed(step);
            state.last_used = Instant::now();
        });
        self.used.notify_one();
    }

    pub async fn used(&self) {
        self.used.notified().await;
    }
}

/// Ends its process when dropped.
pub(super) struct Server {
    pub name: String,
    pub health: Arc<Health>,
    pub started: Instant,
    pub remedy: Remedy,
    /// Held from bringing the server up to date until a question is sent, so that nothing comes between the two.
    pub documents: Mutex<Documents>,
    /// Shared by ordinary questions. An examination holds it alone, since it may show the server texts that are on no
    /// disk, and no other request must get an answer about those.
    pub turn: RwLock<()>,
    pub checking: Checking,
    pub lags_behind: bool,
    link: ServerChannel,
}

impl Server {
    pub fn start(launch: Launch) -> io::Result<Server> {
        let started = Instant::now();
        let is_loading = launch.readiness != Readiness::Progress;
        let state = ServerState {
            encoding: None,
            is_loading,
            offers_diagnostics: false,
            complaint: launch.setup.complaint.map(str::to_owned),
            end: None,
            keeper_pid: None,
            askers: 0,
            last_used: started,
        };
        let health = Arc::new(Health {
            state: Mutex::new(state),
            changed: Condvar::new(),
            used: Notify::new(),
            ended: Notify::new(),
            inbox: Inbox::default(),
        });
        let (name, remedy) = (launch.name.clone(), launch.remedy());
        let (checking, lags_behind) = (launch.setup.checking, launch.setup.lags_behind);
        let link = supervise::start(launch, health.clone())?;
        let documents = Mutex::new(Documents::new(link.socket.clone()));
        Ok(Server { name, health, started, remedy, documents, turn: RwLock::default(), checking, lags_behind, link })
    }

    /// Queues a request behind everything sent so far. The channel closes without an answer if the server ends.
    pub fn send<R: Request<Result: Send, Params: Send> + 'static>(
        &self,
        params: R::Params,
    ) -> Receiver<async_lsp::Result<R::Result>> {
        let (socket, health, hang_limit) = (self.link.socket.clone(), self.health.clone(), self.link.hang_limit);
        let (sender, receiver) = crossbeam_channel::bounded(1);
        let mut answer = Box::pin(async move { _ = sender.send(socket.request::<R>(params).await) });
        // The library queues a request when it is first polled.
        if answer.as_mut().now_or_never().is_none() {
            let remedy = self.remedy.clone();
            self.link.runtime.spawn(async move {
                if tokio::time::timeout(hang_limit, answer).await.is_err() {
                    let failure = format!("hung for {} s and was stopped", hang_limit.as_secs());
                    health.end(ServerEnd::Failed(remedy.after(failure)));
                }
            });
        }
        receiver
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.health.end(ServerEnd::Stopped);
    }
}
