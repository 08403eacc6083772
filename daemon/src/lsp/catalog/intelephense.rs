//! Intelephense, for PHP. It only reads the checkout, so it needs no trust.

use serde_json::json;

use super::{BuiltIn, Readiness};
use crate::lsp::checking::{Checking, Delivery};
use crate::lsp::setup::{Setup, Start, path_value};

pub(super) const SERVER: BuiltIn = BuiltIn {
    name: "intelephense",
    languages: &["php"],
    programs: &["intelephense"],
    arguments: &["--stdio"],
    probe: None,
    install: "npm install -g intelephense",
    readiness: Readiness::Indexed,
    project_files: &["composer.json", "composer.lock"],
    needs_confinement: false,
    prepare,
};

fn prepare(&Start { checkout, name, .. }: &Start) -> Result<Setup, String> {
    let off = json!({ "enable": false });
    Ok(Setup {
        initialization_options: json!({ "storagePath": path_value(&checkout.project().cache_of(name)) }),
        settings: json!({ "intelephense": { "diagnostics": off, "telemetry": { "enabled": false } } }),
        // It reads a changed file only after a pause, and points to its old lines until then.
        lags_behind: true,
        // It keeps its licence below the home folder.
        has_private_home: true,
        // With diagnostics on, it would check each file that any request opens.
        checking: Checking { delivery: Delivery::Never, ..Checking::default() },
        ..Setup::default()
    })
}
