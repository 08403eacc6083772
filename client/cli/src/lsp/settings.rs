//! What the editor asks for and can do, and what the server offers in return.

use async_lsp::{ErrorCode, ResponseError};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Reply, commands};

/// Every editor can count in this one.
const DEFAULT_ENCODING: &str = "utf-16";
const ENCODINGS: [&str; 3] = ["utf-8", DEFAULT_ENCODING, "utf-32"];

#[derive(Clone, Copy, Default)]
pub struct Settings {
    pub has_navigation: bool,
    /// References and implementations include leads.
    pub lists_leads: bool,
    pub is_syntax_only: bool,
    pub encoding: &'static str,
    pub can_show_markdown: bool,
    pub can_show_documents: bool,
    pub can_nest_symbols: bool,
    pub can_check_versions: bool,
    pub can_refresh_lenses: bool,
}

/// `initializationOptions`
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Options {
    navigation: Option<bool>,
    leads: Option<bool>,
    syntax_only: Option<bool>,
}

impl Settings {
    /// `params` are those of `initialize`. An option cannot turn on what the command line has turned off.
    pub fn agreed(self, params: &Value) -> Reply<Settings> {
        let bad =
            |error| ResponseError::new(ErrorCode::INVALID_PARAMS, format!("cannot use initializationOptions: {error}"));
        let options =
            Option::<Options>::deserialize(&params["initializationOptions"]).map_err(bad)?.unwrap_or_default();
        let capability = |path| params["capabilities"].pointer(path);
        let can = |path| capability(path) == Some(&Value::Bool(true));
        let listed = |path| capability(path).and_then(Value::as_array).into_iter().flatten().filter_map(Value::as_str);
        let encoding =
            listed("/general/positionEncodings").find_map(|name| ENCODINGS.into_iter().find(|it| *it == name));
        Ok(Settings {
            has_navigation: self.has_navigation && options.navigation != Some(false),
            lists_leads: options.leads == Some(true),
            is_syntax_only: options.syntax_only == Some(true),
            encoding: encoding.unwrap_or(DEFAULT_ENCODING),
            can_show_markdown: listed("/textDocument/hover/contentFormat").any(|format| format == "markdown"),
            can_show_documents: can("/window/showDocument/support"),
            can_nest_symbols: can("/textDocument/documentSymbol/hierarchicalDocumentSymbolSupport"),
            can_check_versions: can("/workspace/workspaceEdit/documentChanges"),
            can_refresh_lenses: can("/workspace/codeLens/refreshSupport"),
        })
    }

    /// The result of `initialize`.
    pub fn offer(&self, params: &Value) -> Value {
        let mut capabilities = json!({
            "positionEncoding": self.encoding,
            // Whole texts: the daemon is sent those anyway, and no change can then be applied at the wrong place.
            "textDocumentSync": {"openClose": true, "change": 1},
            "workspace": {"workspaceFolders": {"supported": true, "changeNotifications": true}},
            "hoverProvider": true,
            "codeLensProvider": {"resolveProvider": true},
            "executeCommandProvider": {"commands": [commands::IMPACT, commands::TESTS]},
        });
        if self.has_navigation {
            let plain = "definition declaration typeDefinition implementation references documentSymbol workspaceSymbol \
                         callHierarchy typeHierarchy";
            plain.split(' ').for_each(|feature| capabilities[format!("{feature}Provider")] = true.into());
            let can_prepare = params["capabilities"]["textDocument"]["rename"]["prepareSupport"] == true;
            capabilities["renameProvider"] = if can_prepare { json!({"prepareProvider": true}) } else { true.into() };
        }
        json!({"capabilities": capabilities, "serverInfo": {"name": "ctxd", "version": ctxd_proto::VERSION}})
    }
}
