//! The VS Code extension: its package, and its logic against the real `ctx`. scripts/try-editors runs it in the editor.

use std::fs;
use std::process::Command;

use serde_json::Value;

use crate::support::{CTX, Project, assert_contains, repository, run};

#[test]
fn one_command_builds_the_vsix_of_this_version() {
    let folder = tempfile::tempdir().unwrap();
    let vsix = folder.path().join("ctxd.vsix");
    run(Command::new(repository().join("scripts/build-vsix")).arg(&vsix)).success();
    run(Command::new("python3").args(["-m", "zipfile", "--extract"]).arg(&vsix).arg(folder.path())).success();

    let packed = |name: &str| fs::read_to_string(folder.path().join("extension").join(name)).unwrap();
    let manifest: Value = serde_json::from_str(&packed("package.json")).unwrap();
    assert_eq!(manifest["version"], env!("CARGO_PKG_VERSION"));
    assert_contains(&packed(manifest["main"].as_str().unwrap()), "function activate(");
    assert_contains(&packed("LICENSE.txt"), "===== vscode-languageclient");
}

#[test]
fn the_extensions_logic_works_with_the_real_ctx() {
    let project = Project::shop();
    project.commit("first");
    let mut script = project.script("tests/clients/vscode_logic.mjs");
    run(script.arg(CTX).arg(&project.root).arg(&project.scratch)).success();
}
