//! The answer to `Workspaces.Status`.

use ctxd_proto::v1 as pb;
use tonic::Status;

use super::request::{freshness, open, root_path};
use crate::embed::ModelState;
use crate::lsp::{Confinement, ServerStatus};
use crate::memory;
use crate::model::escape_path;
use crate::source::WatchMode;
use crate::unseen::unparsed_languages;
use crate::workspace::{Cancel, Condition, Registry, Snapshot};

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
    let workspaces = registry.snapshots(own.as_deref(), cancel).map(|snapshot| workspace_status(&snapshot)).collect();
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
    let Condition { is_dirty, mut notes } = snapshot.condition();
    notes.extend(memory::problems(snapshot));
    let watch = match snapshot.watch_mode() {
        WatchMode::Events => "events",
        WatchMode::Scan { .. } => "scan",
    };
    let reason = |path: &crate::model::RelPath, reason: String| pb::SkippedFile { path: path.to_string(), reason };
    pb::WorkspaceStatus {
        root: snapshot.root().to_string(),
        files: snapshot.files().len() as u32,
        chunks: snapshot.chunk_count(),
        embedded: snapshot.coverage().embedded,
        skipped: snapshot.skipped().map(|(path, why)| reason(path, why.to_string())).collect(),
        freshness: Some(freshness(snapshot)),
        branch: snapshot.head().branch.clone().unwrap_or_default(),
        dirty: is_dirty,
        bytes: snapshot.files().map(|file| file.stamp.size).sum(),
        watch: watch.into(),
        notes,
        limited: snapshot.files().filter_map(|file| Some(reason(&file.path, file.limitation()?))).collect(),
        files_parsed: snapshot.work().files_parsed,
        vectors_computed: snapshot.work().vectors_computed,
        memo_entries: snapshot.memo_size().entries as u32,
        memo_bytes: snapshot.memo_size().bytes,
        language_servers: snapshot.language_servers().into_iter().map(server_status).collect(),
        observed: super::observe::observations(snapshot),
        unparsed: unparsed_languages(snapshot.files())
            .into_iter()
            .map(|(language, files)| pb::UnparsedLanguage { language: language.into(), files })
            .collect(),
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
