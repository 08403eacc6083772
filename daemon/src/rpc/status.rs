//! The answer to `Workspaces.Status`.

use std::time::{Duration, Instant};

use ctxd_proto::v1 as pb;
use tonic::Status;

use super::request::{freshness, open, root_path};
use crate::embed::ModelState;
use crate::lsp::{Confinement, ServerStatus};
use crate::model::escape_path;
use crate::source::{WatchMode, git};
use crate::workspace::{BARRIER_WAIT, Cancel, Registry, Snapshot};

/// A request waits in earnest for its own workspace only.
const OTHERS_WAIT: Duration = Duration::from_millis(200);

pub(super) fn status(
    registry: &Registry,
    request: &pb::StatusRequest,
    cancel: &Cancel,
) -> Result<pb::StatusResponse, Status> {
    let own = match request.workspace_root.as_str() {
        "" => None,
        root if request.open => Some(open(registry, root)?.root().path().to_owned()),
        root => root_path(registry, root)?.canonicalize().ok(),
    };
    let mut workspaces = registry.workspaces();
    workspaces.sort_by_key(|workspace| Some(workspace.root().path()) != own.as_deref());
    let began = Instant::now();
    let snapshots = workspaces.iter().filter_map(|workspace| {
        let is_own = Some(workspace.root().path()) == own.as_deref();
        let deadline = if is_own { began + BARRIER_WAIT } else { Instant::now() + OTHERS_WAIT };
        workspace.snapshot(deadline, cancel).ok()
    });
    let workspaces = snapshots.map(|snapshot| workspace_status(&snapshot)).collect();
    let embedder = registry.embedder();
    let (state, detail) = match embedder.state() {
        ModelState::Ready => ("ready", String::new()),
        ModelState::Fetching => ("fetching", String::new()),
        ModelState::Unavailable(why) => ("unavailable", why),
    };
    Ok(pb::StatusResponse {
        pid: std::process::id(),
        socket: escape_path(&registry.home().socket()),
        version: ctxd_proto::VERSION.into(),
        workspaces,
        model: Some(pb::ModelStatus { name: embedder.name().into(), state: state.into(), detail }),
        config_file: escape_path(&registry.home().config_file),
        settings: registry.config().to_toml(),
        problems: registry.config_problem().into_iter().collect(),
    })
}

fn workspace_status(snapshot: &Snapshot) -> pb::WorkspaceStatus {
    let mut notes = [snapshot.problems(), &snapshot.gaps(), &coverage_notes(snapshot)].concat();
    let watch = match snapshot.watch_mode() {
        WatchMode::Events => "events",
        WatchMode::Scan { reason } => {
            notes.push(format!("every request scans the checkout for changes: {reason}"));
            "scan"
        }
    };
    let dirty = git::Repository::around(snapshot.root().path()).transpose();
    let dirty = dirty
        .map(|repository| git::check_walkable(snapshot.skipped()).and_then(|()| repository?.is_dirty()))
        .transpose();
    let dirty = dirty.map_err(|error| error.to_string());
    if let Some(cause) = dirty.as_ref().err().filter(|cause| !notes.iter().any(|note| note.ends_with(*cause))) {
        notes.push(format!("cannot tell whether the work tree is dirty: {cause}"));
    }
    let reason = |path: &crate::model::RelPath, reason: String| pb::SkippedFile { path: path.to_string(), reason };
    pb::WorkspaceStatus {
        root: snapshot.root().to_string(),
        files: snapshot.files().len() as u32,
        chunks: chunk_count(snapshot),
        embedded: snapshot.coverage().embedded,
        skipped: snapshot.skipped().map(|(path, why)| reason(path, why.to_string())).collect(),
        freshness: Some(freshness(snapshot)),
        branch: snapshot.head().branch.clone().unwrap_or_default(),
        dirty: dirty == Ok(Some(true)),
        bytes: snapshot.files().map(|file| file.stamp.size).sum(),
        watch: watch.into(),
        notes,
        limited: snapshot.files().filter_map(|file| Some(reason(&file.path, file.limitation()?))).collect(),
        files_parsed: snapshot.work().files_parsed,
        vectors_computed: snapshot.work().vectors_computed,
        memo_entries: snapshot.memo_size().entries as u32,
        memo_bytes: snapshot.memo_size().bytes,
        language_servers: snapshot.language_servers().into_iter().map(server_status).collect(),
        trusted: snapshot.is_trusted(),
        confinement: match Confinement::available() {
            _ if snapshot.is_trusted() => "",
            Confinement::FilesAndNetwork => "files_and_network",
            Confinement::Files => "files",
            Confinement::Nothing => "none",
        }
        .into(),
    }
}

fn server_status(ServerStatus { languages, server, state, detail, pid }: ServerStatus) -> pb::LanguageServerStatus {
    let language = Vec::from_iter(languages).join(", ");
    pb::LanguageServerStatus { language, server, state: state.into(), detail, pid: pid.unwrap_or(0) }
}

pub(super) fn chunk_count(snapshot: &Snapshot) -> u32 {
    snapshot.files().map(|file| file.chunk_count).sum()
}

/// Why some chunks will get no vector.
pub(super) fn coverage_notes(snapshot: &Snapshot) -> Vec<String> {
    let coverage = snapshot.coverage();
    let over_budget = (coverage.over_budget > 0).then(|| {
        format!(
            "vectors cover {} chunks: saved files first, then source, then tests and docs, each in path order; {} more \
             are beyond `embedding.max_chunks`",
            coverage.embedded + coverage.pending,
            coverage.over_budget
        )
    });
    coverage.failure.iter().map(|failure| format!("no vectors are being made: {failure}")).chain(over_budget).collect()
}
