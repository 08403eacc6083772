//! The two servers for TypeScript and JavaScript: the compiler's own, and typescript-language-server.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::{BuiltIn, Probe, Readiness};
use crate::lsp::LooseFiles;
use crate::lsp::checking::{Checking, Delivery};
use crate::lsp::setup::{Setup, Start, path_value};

const LANGUAGES: &[&str] = &["typescript", "tsx", "javascript"];
const PROJECT_FILES: &[&str] =
    &["tsconfig.json", "jsconfig.json", "package.json", "package-lock.json", "pnpm-lock.yaml", "yarn.lock"];
pub(super) const PROGRAM_FOLDER: &str = "node_modules/.bin";

pub(super) const LOOSE_FILES: LooseFiles =
    LooseFiles { languages: LANGUAGES, project_files: &["tsconfig.json", "jsconfig.json"] };

pub(super) const COMPILER: BuiltIn = BuiltIn {
    name: "typescript",
    languages: LANGUAGES,
    programs: &["tsc", "tsgo"],
    arguments: &["--lsp", "--stdio"],
    probe: Some(Probe { argument: "--version", accepts: is_typescript_with_server }),
    install: "npm install -g typescript@7",
    readiness: Readiness::Progress,
    project_files: PROJECT_FILES,
    needs_confinement: false,
    prepare: prepare_compiler,
};

pub(super) const LANGUAGE_SERVER: BuiltIn = BuiltIn {
    name: "typescript-language-server",
    languages: LANGUAGES,
    programs: &["typescript-language-server"],
    arguments: &["--stdio"],
    probe: None,
    install: "npm install -g typescript-language-server typescript@5",
    readiness: Readiness::Progress,
    project_files: PROJECT_FILES,
    needs_confinement: false,
    prepare: prepare_language_server,
};

/// `tsc --version` prints `Version 7.1.2`, and has `--lsp` from 7 on.
fn is_typescript_with_server(output: &str) -> bool {
    let major = output.trim_start_matches("Version ").split('.').next().and_then(|major| major.parse::<u32>().ok());
    major.is_some_and(|major| major >= 7)
}

fn prepare_compiler(Start { checkout, .. }: &Start) -> Result<Setup, String> {
    let on = json!({ "enabled": true });
    let preferences = json!({
        "inlayHints": {
            "parameterNames": { "enabled": "all" },
            "parameterTypes": on,
            "variableTypes": on,
            "functionLikeReturnTypes": on,
        },
        // It would run npm to download type definitions.
        "disableAutomaticTypeAcquisition": true,
        "tsserver": { "automaticTypeAcquisition": { "enabled": false } },
    });
    Ok(Setup {
        initialization_options: json!({ "runExternalCode": checkout.project().is_trusted }),
        settings: json!({ "js/ts": preferences, "typescript": preferences, "javascript": preferences }),
        checking: Checking::COMPILER,
        ..Setup::default()
    })
}

fn prepare_language_server(Start { checkout, program, .. }: &Start) -> Result<Setup, String> {
    // The syntax server would answer from one file alone while the project loads.
    let mut tsserver = json!({ "useSyntaxServer": "never" });
    if !checkout.project().is_trusted {
        // Left alone, it runs the copy of TypeScript in the checkout's node_modules.
        let installed = typescript_beside(program).filter(|path| checkout.project().may_run(path));
        tsserver["path"] = path_value(&installed.ok_or("it would run this checkout's own TypeScript")?);
    }
    let initialization_options = json!({
        "disableAutomaticTypingAcquisition": true,
        "tsserver": tsserver,
        "preferences": {
            "includeInlayParameterNameHints": "all",
            "includeInlayFunctionParameterTypeHints": true,
            "includeInlayVariableTypeHints": true,
            "includeInlayFunctionLikeReturnTypeHints": true,
        },
    });
    // What it publishes has no version and comes in parts. A client that does not offer to take it is spared the work.
    let delivery = Delivery::Commanded { commands: diagnostic_commands, items: diagnostics_in };
    Ok(Setup { initialization_options, checking: Checking { delivery, ..Checking::COMPILER }, ..Setup::default() })
}

fn diagnostic_commands(uri: &str) -> Vec<Value> {
    let command = |name| json!({ "command": "typescript.tsserverRequest", "arguments": [name, { "file": uri }] });
    ["syntacticDiagnosticsSync", "semanticDiagnosticsSync"].map(command).into()
}

/// tsserver counts lines and columns from 1.
fn diagnostics_in(answer: &Value) -> Option<Vec<Value>> {
    let from_zero = |number: &Value| number.as_u64()?.checked_sub(1);
    let position = |at: &Value| json!({ "line": from_zero(&at["line"]), "character": from_zero(&at["offset"]) });
    let convert = |it: &Value| {
        let severity = match it["category"].as_str() {
            Some("error") => 1,
            Some("warning") => 2,
            _ => 4,
        };
        let range = json!({ "start": position(&it["start"]), "end": position(&it["end"]) });
        json!({ "range": range, "severity": severity, "code": it["code"], "message": it["text"] })
    };
    Some(answer["body"].as_array()?.iter().map(convert).collect())
}

/// The TypeScript that Node.js would load for the script at `program`.
fn typescript_beside(program: &Path) -> Option<PathBuf> {
    let script = program.canonicalize().ok()?;
    script.ancestors().map(|folder| folder.join("node_modules/typescript/lib/tsserver.js")).find(|path| path.is_file())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_older_tsc_is_no_server() {
        assert!(is_typescript_with_server("Version 7.1.2\n") && is_typescript_with_server("Version 10.0.0-dev"));
        assert!(!is_typescript_with_server("Version 5.9.3\n") && !is_typescript_with_server(""));
    }
}
