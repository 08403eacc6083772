//! Our side of the protocol: what ctxd says it can do, and how it answers what a server sends unasked.

use std::collections::HashSet;
use std::ops::ControlFlow;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use async_lsp::lsp_types::{InitializeParams, MarkupKind, Url};
use async_lsp::router::Router;
use async_lsp::{AnyNotification, AnyRequest, ErrorCode, ResponseError};
use serde_json::{Value, json};

use super::catalog::Readiness;
use super::position::Encoding;
use super::server::Health;
use super::setup::Setup;
use crate::model::clip;

const MAX_COMPLAINT_BYTES: usize = 300;

pub(super) fn file_uri(path: &Path) -> Url {
    Url::from_file_path(path).expect("paths given to servers are absolute")
}

fn workspace_folders(root: &Path) -> Value {
    json!([{ "uri": file_uri(root), "name": root.file_name().unwrap_or_default().to_string_lossy() }])
}

pub(super) fn initialize_params(root: &Path, setup: &Setup) -> InitializeParams {
    let links = json!({ "linkSupport": true });
    let params = json!({
        // A confined server could not signal the daemon, and would take it for dead. The keeper watches instead.
        "processId": null,
        "clientInfo": { "name": "ctxd", "version": env!("CARGO_PKG_VERSION") },
        "rootUri": file_uri(root),
        "workspaceFolders": workspace_folders(root),
        "initializationOptions": setup.initialization_options,
        "capabilities": {
            "general": { "positionEncodings": Encoding::OFFERED },
            "window": { "workDoneProgress": true },
            "workspace": {
                "configuration": true,
                "workspaceFolders": true,
                // A server that leaves watching to us learns of a change before the next question, not some time later.
                "didChangeWatchedFiles": { "dynamicRegistration": true, "relativePatternSupport": true },
            },
            "textDocument": {
                "definition": links,
                "declaration": links,
                "typeDefinition": links,
                "implementation": links,
                "references": {},
                "rename": {},
                "hover": { "contentFormat": [MarkupKind::Markdown, MarkupKind::PlainText] },
                "inlayHint": {},
                // Told that we will ask for diagnostics, a server does not compute them for every open file.
                "diagnostic": { "dynamicRegistration": true },
            },
            "experimental": { "serverStatusNotification": true },
        },
    });
    serde_json::from_value(params).expect("the parameters follow the protocol")
}

pub(super) struct Client {
    health: Arc<Health>,
    readiness: Readiness,
    folders: Value,
    /// Complete by the time that the server runs.
    settings: Arc<OnceLock<Value>>,
    /// The tokens of work that has begun and not ended.
    unfinished: HashSet<String>,
    complaint_token: Option<Value>,
}

impl Client {
    pub fn router(
        health: Arc<Health>,
        readiness: Readiness,
        root: &Path,
        settings: Arc<OnceLock<Value>>,
    ) -> Router<Client> {
        let folders = workspace_folders(root);
        let mut router = Router::new(Client {
            health,
            readiness,
            folders,
            settings,
            unfinished: HashSet::new(),
            complaint_token: None,
        });
        router.unhandled_request(|client, request| std::future::ready(client.answer(&request)));
        router.unhandled_notification(|client, notification| {
            if notification.method == "textDocument/publishDiagnostics" {
                client.health.inbox.receive(notification.params);
                return ControlFlow::Continue(());
            }
            // Before the end of loading, which lets questions through.
            if let Some(complaint) = client.complaint_after(&notification) {
                client.health.update(|state| state.complaint = complaint);
            }
            if let Some(is_loading) = client.is_loading_after(&notification) {
                client.health.update(|state| state.is_loading = is_loading);
            }
            ControlFlow::Continue(())
        });
        router
    }

    fn answer(&self, request: &AnyRequest) -> Result<Value, ResponseError> {
        match request.method.as_str() {
            "workspace/configuration" => {
                let items = request.params["items"].as_array().into_iter().flatten();
                Ok(items.map(|item| self.section(item["section"].as_str().unwrap_or("")).clone()).collect())
            }
            "workspace/workspaceFolders" => Ok(self.folders.clone()),
            "workspace/applyEdit" => Ok(json!({ "applied": false })),
            "client/registerCapability" => {
                let mut registrations = request.params["registrations"].as_array().into_iter().flatten();
                if registrations.any(|it| it["method"] == "textDocument/diagnostic") {
                    self.health.update(|state| state.offers_diagnostics = true);
                }
                Ok(Value::Null)
            }
            "client/unregisterCapability" | "window/workDoneProgress/create" | "window/showMessageRequest" => {
                Ok(Value::Null)
            }
            method if method.ends_with("/refresh") => Ok(Value::Null),
            method => Err(ResponseError::new(ErrorCode::METHOD_NOT_FOUND, method)),
        }
    }

    fn section(&self, dotted: &str) -> &Value {
        dotted.split('.').filter(|key| !key.is_empty()).fold(self.settings.wait(), |table, key| &table[key])
    }

    /// None if the notification says nothing about the state of the project.
    fn complaint_after(&mut self, AnyNotification { method, params, .. }: &AnyNotification) -> Option<Option<String>> {
        let message = match (method.as_str(), &params["value"]) {
            ("experimental/serverStatus", _) if params["health"] == "ok" => None,
            ("experimental/serverStatus", _) => params["message"].as_str(),
            ("window/logMessage", _) => {
                Some(params["message"].as_str()?.split_once("initial workspace load failed: ")?.1)
            }
            // gopls keeps a complaint on the screen as work that lasts until it is mended.
            ("$/progress", work) if work["title"].as_str().is_some_and(|title| title.starts_with("Error")) => {
                self.complaint_token = Some(params["token"].clone());
                work["message"].as_str()
            }
            ("$/progress", work) if work["kind"] == "end" => {
                self.complaint_token.take_if(|token| *token == params["token"])?;
                None
            }
            _ => return None,
        };
        Some(
            message
                .and_then(|text| text.trim().lines().next())
                .map(|line| clip(line, MAX_COMPLAINT_BYTES).into_owned()),
        )
    }

    /// None if the notification says nothing about loading.
    fn is_loading_after(&mut self, AnyNotification { method, params, .. }: &AnyNotification) -> Option<bool> {
        match (self.readiness, method.as_str()) {
            (Readiness::Progress | Readiness::Indexed, "$/progress") => {
                match params["value"]["kind"].as_str()? {
                    "begin" if self.complaint_token.as_ref() == Some(&params["token"]) => return None,
                    "begin" => self.unfinished.insert(params["token"].to_string()),
                    "end" => self.unfinished.remove(&params["token"].to_string()),
                    _ => return None,
                };
                Some(!self.unfinished.is_empty())
            }
            (Readiness::Quiescent, "experimental/serverStatus") => Some(!params["quiescent"].as_bool()?),
            (Readiness::Indexed, "indexingStarted") => Some(true),
            (Readiness::Indexed, "indexingEnded") => Some(false),
            (Readiness::FilesFound, "window/logMessage") => {
                let message = params["message"].as_str()?;
                let has_counted = message.contains("Found ") && message.contains(" source file");
                (has_counted || message.contains("No source files found")).then_some(false)
            }
            _ => None,
        }
    }
}
