//! The dashboard's two calls: a tool with its JSON answer, and starting the daemon.

use std::path::PathBuf;
use std::sync::Arc;

use axum::Json;
use axum::extract::{Path, State};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use ctxd_client::tools::{graph, impact, index, lines, map, memory, outline, search, status, workspace};
use ctxd_client::{Caller, Connection, Error, Tool};
use ctxd_proto::escape::escape_path;
use ctxd_proto::home::Home;
use serde_json::{Map, Value, json};

/// What the page uses, and so all that it may. None of them writes in a checkout or grants trust.
static OFFERED: &[&Tool] = &[
    &status::TOOL,
    &index::TOOL,
    &workspace::SHUTDOWN,
    &workspace::RELOAD_CONFIG,
    &search::TOOL,
    &lines::SMART_READ,
    &outline::TOOL,
    &graph::TOOL,
    &map::TOOL,
    &impact::TOOL,
    &memory::FIND,
    &memory::STORE,
    &memory::EDIT,
    &memory::FORGET,
];

pub struct Backend {
    /// Starts no daemon: a tab that was left open must not undo `ctx stop`.
    caller: Caller,
    /// The checkout in which `ctx ui` was started.
    root: Option<PathBuf>,
}

impl Backend {
    pub fn new(home: Home, root: Option<PathBuf>) -> Backend {
        let connection = Arc::new(Connection::passive(home));
        Backend { caller: Caller { connection, root: None, on_progress: Arc::new(drop) }, root }
    }

    async fn start(&self) -> Result<(), Error> {
        Connection::new(self.caller.connection.home().clone()).channel().await?;
        if self.root.is_some() {
            let caller = Caller { root: self.root.clone(), ..self.caller.clone() };
            workspace::INITIALIZE.call(&caller, Map::new()).await?;
        }
        Ok(())
    }
}

pub async fn call(
    State(backend): State<Arc<Backend>>,
    Path(name): Path<String>,
    Json(arguments): Json<Map<String, Value>>,
) -> Response {
    let Some(tool) = OFFERED.iter().find(|tool| tool.name == name) else {
        return (StatusCode::NOT_FOUND, "The dashboard has no such call.").into_response();
    };
    tool.call(&backend.caller, arguments).await.map_or_else(failure, |answer| Json(answer.json()).into_response())
}

/// Starts the daemon if need be, opens the checkout of `ctx ui` without waiting for its index, and names that checkout.
pub async fn start(State(backend): State<Arc<Backend>>) -> Response {
    let root = backend.root.as_deref().map(escape_path).unwrap_or_default();
    backend.start().await.map_or_else(failure, |()| Json(json!({"root": root})).into_response())
}

fn failure(error: Error) -> Response {
    let status = match error {
        Error::Arguments(_) | Error::Refused(_) => StatusCode::BAD_REQUEST,
        Error::Disconnected(_) | Error::Unreachable(_) => StatusCode::SERVICE_UNAVAILABLE,
    };
    (status, error.to_string()).into_response()
}
