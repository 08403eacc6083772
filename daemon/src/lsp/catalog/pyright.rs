//! pyright and its fork basedpyright, and the Python environment that they read.

use std::fs;

use serde_json::json;

use super::{BuiltIn, Readiness};
use crate::lsp::checking::Checking;
use crate::lsp::setup::{Setup, Start, path_value};
use crate::lsp::toolchain::Toolchain;

/// Where a checkout keeps its Python environment.
pub(super) const VIRTUAL_ENVIRONMENTS: [&str; 2] = [".venv", "venv"];
const PROJECT_FILES: &[&str] = &["pyproject.toml", "pyrightconfig.json", "uv.lock", "poetry.lock", "requirements.txt"];

pub(super) const BASEDPYRIGHT: BuiltIn = BuiltIn {
    name: "basedpyright",
    languages: &["python"],
    programs: &["basedpyright-langserver"],
    arguments: &["--stdio"],
    probe: None,
    install: "pip install basedpyright",
    readiness: Readiness::FilesFound,
    project_files: PROJECT_FILES,
    needs_confinement: false,
    prepare,
};

pub(super) const PYRIGHT: BuiltIn = BuiltIn {
    name: "pyright",
    languages: &["python"],
    programs: &["pyright-langserver"],
    arguments: &["--stdio"],
    probe: None,
    install: "npm install -g pyright",
    readiness: Readiness::FilesFound,
    project_files: PROJECT_FILES,
    needs_confinement: false,
    prepare,
};

const PYTHON: Toolchain = Toolchain {
    program: "python3",
    arguments: &["-c", "import sys; print(sys.executable)"],
    adopt: |setup, python| setup.settings["python"]["pythonPath"] = path_value(python),
    falls_back_to_name: false,
};

fn prepare(Start { checkout, .. }: &Start) -> Result<Setup, String> {
    let project = checkout.project();
    let folders = VIRTUAL_ENVIRONMENTS.map(|name| project.root.join(name));
    let environment = folders.iter().find(|folder| folder.join("pyvenv.cfg").is_file());
    // The server runs the interpreter to learn where packages are, and left alone it takes the checkout's own.
    let own = environment.map(|folder| folder.join("bin/python")).filter(|python| project.may_run(python));
    let mut analysis = json!({ "diagnosticMode": "openFilesOnly", "inlayHints": { "genericTypes": false } });
    if let (Some(environment), None) = (environment, &own) {
        // Installed packages can still be read.
        let versions = fs::read_dir(environment.join("lib")).into_iter().flatten().flatten();
        analysis["extraPaths"] = versions.map(|version| path_value(&version.path().join("site-packages"))).collect();
    }
    let toolchain = own.is_none().then_some(PYTHON);
    let python = path_value(&own.unwrap_or_else(|| project.scratch.join("no-python")));
    let settings =
        json!({ "python": { "pythonPath": python, "analysis": analysis }, "basedpyright": { "analysis": analysis } });
    let mut setup = Setup { settings, toolchain, checking: Checking::COMPILER, ..Setup::default() };
    setup.set_env(&[("PYTHONSAFEPATH", "1"), ("PYTHONDONTWRITEBYTECODE", "1")]);
    // Python runs `usercustomize.py` and `.pth` files from below the home folder.
    if std::env::home_dir().is_some_and(|home| !project.may_run(&home)) {
        setup.set_env(&[("PYTHONNOUSERSITE", "1")]);
    }
    Ok(setup)
}
