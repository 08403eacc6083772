//! Has the editor ask for its lenses again when other files change, whoever changes them.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use async_lsp::ClientSocket;
use async_lsp::lsp_types::request::CodeLensRefresh;
use ctxd_client::Connection;
use ctxd_proto::escape::escape_path;
use ctxd_proto::v1 as pb;
use ctxd_proto::v1::workspaces_client::WorkspacesClient;
use tokio::sync::Notify;
use tokio::task::JoinHandle;

/// A refresh follows this long after the last change or, while changes keep coming, at the latest after the second.
const QUIET: Duration = Duration::from_millis(500);
const MAX_DELAY: Duration = Duration::from_secs(10);

pub struct Refresher {
    connection: Arc<Connection>,
    outdated: Arc<Notify>,
    /// For each root, the task that reads its events.
    followers: Mutex<HashMap<PathBuf, JoinHandle<()>>>,
}

impl Refresher {
    pub fn new(connection: Arc<Connection>) -> Refresher {
        Refresher { connection, outdated: Arc::default(), followers: Mutex::default() }
    }

    pub fn start(&self, client: ClientSocket) {
        let outdated = self.outdated.clone();
        tokio::spawn(async move {
            loop {
                outdated.notified().await;
                let latest = Instant::now() + MAX_DELAY;
                while Instant::now() < latest && tokio::time::timeout(QUIET, outdated.notified()).await.is_ok() {}
                _ = client.request::<CodeLensRefresh>(()).await;
            }
        });
    }

    pub fn mark_outdated(&self) {
        self.outdated.notify_one();
    }

    pub fn follow_only(&self, roots: &[&Path]) {
        self.followers
            .lock()
            .unwrap()
            .extract_if(|root, _| !roots.contains(&root.as_path()))
            .for_each(|(_, it)| it.abort());
        roots.iter().for_each(|root| self.follow(root));
    }

    /// Opens the workspace and keeps it open. When the daemon stops, this ends and starts no other; the next question does.
    pub fn follow(&self, root: &Path) {
        let mut followers = self.followers.lock().unwrap();
        match followers.get(root) {
            Some(follower) if !follower.is_finished() => {}
            earlier => {
                let follower =
                    read_events(self.connection.clone(), escape_path(root), self.outdated.clone(), earlier.is_some());
                followers.insert(root.to_owned(), tokio::spawn(async { _ = follower.await }));
            }
        }
    }
}

async fn read_events(
    connection: Arc<Connection>,
    workspace_root: String,
    outdated: Arc<Notify>,
    has_missed_some: bool,
) -> Result<(), ctxd_client::Error> {
    let mut client = WorkspacesClient::new(connection.channel().await?);
    let mut events = client.events(pb::EventsRequest { workspace_root }).await?.into_inner();
    while let Some(event) = events.message().await? {
        match event.kind.as_str() {
            "changed" | "lagged" => outdated.notify_one(),
            "subscribed" if has_missed_some => outdated.notify_one(),
            "closed" => break,
            _ => {}
        }
    }
    Ok(())
}
