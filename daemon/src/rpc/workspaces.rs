//! The `Workspaces` service.

use std::sync::Arc;

use ctxd_proto::v1 as pb;
use futures::{StreamExt, stream};
use tokio_stream::wrappers::BroadcastStream;
use tonic::{Request, Response, Status};

use super::request::{Reply, Streamed, answer, blocking, freshness, invalid, open, root_path, streamed};
use super::services::Api;
use super::status::status;
use crate::model::escape_path;
use crate::source::Root;
use crate::workspace::{Cancel, Event, EventKind, Phase, Progress, Registry, Snapshot};

impl Api {
    /// Runs `act` on the request's root, which need not exist. It returns what it did.
    async fn manage(
        &self,
        request: Request<pb::WorkspaceRequest>,
        act: fn(&Registry, &std::path::Path) -> Result<&'static str, Status>,
    ) -> Reply<pb::WorkspaceResponse> {
        let registry = self.registry.clone();
        blocking(move |_| {
            let root = root_path(&registry, &request.get_ref().workspace_root)?;
            let root = root.canonicalize().unwrap_or(root);
            let message = act(&registry, &root)?.into();
            Ok(Response::new(pb::WorkspaceResponse { root: escape_path(&root), message }))
        })
        .await
    }
}

#[tonic::async_trait]
impl pb::workspaces_server::Workspaces for Api {
    async fn initialize(&self, request: Request<pb::WorkspaceRequest>) -> Reply<pb::WorkspaceResponse> {
        self.manage(request, |registry, root| {
            let was_open = registry.is_open(root);
            registry.open_any(Root::new(root).map_err(invalid)?)?;
            Ok(if was_open { "already open" } else { "opened; indexing goes on in the background" })
        })
        .await
    }

    async fn reload_config(&self, request: Request<pb::WorkspaceRequest>) -> Reply<pb::WorkspaceResponse> {
        self.manage(request, |registry, root| {
            let root = Root::new(root).map_err(invalid)?;
            let reloaded = registry.check_project_config(&root).and_then(|()| registry.reload_config());
            reloaded.map_err(|error| {
                Status::failed_precondition(format!("{error}\nthe earlier configuration stays in force"))
            })?;
            Ok("configuration reloaded")
        })
        .await
    }

    async fn restart(&self, request: Request<pb::WorkspaceRequest>) -> Reply<pb::WorkspaceResponse> {
        self.manage(request, |registry, root| {
            registry.restart(root)?;
            Ok("restarted")
        })
        .await
    }

    async fn shutdown(&self, request: Request<pb::WorkspaceRequest>) -> Reply<pb::WorkspaceResponse> {
        self.manage(request, |registry, root| {
            Ok(if registry.shut_down(root) { "closed; its index stays on disk" } else { "was not open" })
        })
        .await
    }

    async fn set_trust(&self, request: Request<pb::TrustRequest>) -> Reply<pb::TrustResponse> {
        let (registry, pb::TrustRequest { workspace_root, trusted }) = (self.registry.clone(), request.into_inner());
        blocking(move |_| {
            let workspace = open(&registry, &workspace_root)?;
            workspace.set_trusted(trusted).map_err(|error| Status::failed_precondition(error.to_string()))?;
            Ok(Response::new(pb::TrustResponse { root: workspace.root().to_string(), trusted }))
        })
        .await
    }

    async fn observe(&self, request: Request<pb::ObserveRequest>) -> Reply<pb::ObserveResponse> {
        let (root, request) = (request.get_ref().workspace_root.clone(), request.into_inner());
        let (response, freshness) =
            answer(&self.registry, &root, move |snapshot| super::observe::respond(snapshot, &request)).await?;
        Ok(Response::new(pb::ObserveResponse { freshness: Some(freshness), ..response }))
    }

    type IndexStream = Streamed<pb::IndexProgress>;

    async fn index(&self, request: Request<pb::IndexRequest>) -> Reply<Self::IndexStream> {
        let (registry, request) = (self.registry.clone(), request.into_inner());
        Ok(streamed(move |cancel, send| index(&registry, &request, cancel, send)))
    }

    async fn status(&self, request: Request<pb::StatusRequest>) -> Reply<pb::StatusResponse> {
        let registry = self.registry.clone();
        blocking(move |cancel| status(&registry, request.get_ref(), cancel)).await.map(Response::new)
    }

    type EventsStream = Streamed<pb::Event>;

    async fn events(&self, request: Request<pb::EventsRequest>) -> Reply<Self::EventsStream> {
        let (registry, root) = (self.registry.clone(), request.into_inner().workspace_root);
        let events = BroadcastStream::new(registry.subscribe());
        let workspace = blocking(move |_| (!root.is_empty()).then(|| open(&registry, &root)).transpose()).await?;
        let listening = workspace.as_ref().map(|workspace| (workspace.root().clone(), workspace.listen()));
        let root = listening.as_ref().map(|(root, _)| root.to_string()).unwrap_or_default();
        let plain = move |kind: &str| pb::Event { root: root.clone(), kind: kind.into(), ..pb::Event::default() };
        let first = stream::iter([plain("subscribed")]);
        let rest = events.filter_map(move |received| {
            std::future::ready(match received {
                Ok(happened) if listening.as_ref().is_some_and(|(own, _)| own.path() != happened.root.path()) => None,
                Ok(happened) => Some(event(happened)),
                Err(_) => Some(plain("lagged")),
            })
        });
        Ok(Response::new(Box::pin(first.chain(rest).map(Ok))))
    }
}

fn index(
    registry: &Arc<Registry>,
    request: &pb::IndexRequest,
    cancel: &Cancel,
    send: &dyn Fn(pb::IndexProgress),
) -> Result<pb::IndexProgress, Status> {
    let with_vectors = match request.wait.as_str() {
        "" | "text" => false,
        "all" => true,
        other => return Err(invalid(format!("cannot wait for `{other}`; use text or all"))),
    };
    let workspace = open(registry, &request.workspace_root)?;
    let under = workspace.root().relativize(&request.under).map_err(invalid)?;
    let root = workspace.root().to_string();
    let snapshot =
        workspace.index(under, request.rebuild, with_vectors, cancel, |Progress { phase, completed, total }| {
            let report = pb::IndexProgress {
                root: root.clone(),
                phase: phase.as_str().into(),
                completed,
                total,
                ..Default::default()
            };
            send(report);
        })?;
    snapshot.locate_scope(&request.under).map_err(invalid)?;
    Ok(summary(&snapshot))
}

fn summary(snapshot: &Snapshot) -> pb::IndexProgress {
    let files = snapshot.files().len() as u32;
    pb::IndexProgress {
        root: snapshot.root().to_string(),
        phase: Phase::Done.as_str().into(),
        completed: files,
        total: files,
        done: true,
        files,
        chunks: snapshot.chunk_count(),
        embedded: snapshot.coverage().embedded,
        skipped_files: snapshot.skipped().count() as u32,
        notes: snapshot.coverage().notes(),
        freshness: Some(freshness(snapshot)),
    }
}

fn event(Event { root, kind }: Event) -> pb::Event {
    let plain = |kind: &str| pb::Event { root: root.to_string(), kind: kind.into(), ..pb::Event::default() };
    match kind {
        EventKind::Opened => plain("opened"),
        EventKind::Closed => plain("closed"),
        EventKind::Progress(Progress { phase, completed, total }) => {
            pb::Event { phase: phase.as_str().into(), completed, total, ..plain("progress") }
        }
        EventKind::Changed { total, paths } => pb::Event {
            total: total as u32,
            paths: paths.iter().map(ToString::to_string).collect(),
            ..plain("changed")
        },
    }
}
