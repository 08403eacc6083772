//! What each built-in server is told: hints on, nothing written into the checkout, and none of its code run without
//! trust.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::toolchain::Toolchain;
use super::{Checkout, Project};
use crate::config::ServerConfig;

/// Where a checkout keeps its Python environment.
pub(super) const VIRTUAL_ENVIRONMENTS: [&str; 2] = [".venv", "venv"];

/// How a server is about to be started.
pub(super) struct Start<'a> {
    pub checkout: &'a dyn Checkout,
    pub name: &'a str,
    pub program: &'a Path,
    pub is_confined: bool,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Setup {
    pub arguments: Vec<String>,
    pub env: Vec<(String, String)>,
    pub initialization_options: Value,
    pub settings: Value,
    /// Written before the server starts, in the project's scratch folder.
    pub files: Vec<(PathBuf, String)>,
    /// It goes on answering from the old text for a while after a change, so any change restarts it.
    pub lags_behind: bool,
    /// The tool that it runs inside the checkout.
    pub toolchain: Option<Toolchain>,
    /// A folder that comes first on its PATH.
    pub tools: Option<PathBuf>,
    /// When it is confined, these variables name the one cache that it may write to.
    pub cache_variables: &'static [&'static str],
    /// Other folders that it may write to when it is confined.
    pub writable: Vec<PathBuf>,
    /// What it is known to miss of the project.
    pub complaint: Option<&'static str>,
}

impl Setup {
    pub fn set_env(&mut self, variables: &[(&str, &str)]) {
        self.env.extend(variables.iter().map(|&(name, value)| (name.to_owned(), value.to_owned())));
    }

    /// Lets the user's entry win wherever it says something.
    pub fn overlay(&mut self, user: &ServerConfig) {
        self.env.extend(user.env.clone());
        merge(&mut self.initialization_options, json!(user.initialization_options));
        merge(&mut self.settings, json!(user.settings));
    }
}

fn merge(base: &mut Value, top: Value) {
    match (base, top) {
        (Value::Object(base), Value::Object(top)) => {
            top.into_iter().for_each(|(key, value)| merge(base.entry(key).or_insert(Value::Null), value));
        }
        (base, top) => *base = top,
    }
}

/// A path as JSON. `json!` would panic on one that is not UTF-8.
pub(super) fn path_value(path: &Path) -> Value {
    path.to_string_lossy().into()
}

/// For a server that the user added, and that runs no code of a checkout on their word. It keeps the folders that they
/// hand to it, as in `jdtls -data /var/tmp/java`.
pub(super) fn added(project: &Project, user: &ServerConfig) -> Setup {
    let words = user.command.iter().skip(1).chain(user.env.values()).flat_map(|word| word.splitn(2, '='));
    let writable = words.map(PathBuf::from).filter(|path| project.may_run(path) && path.is_dir()).collect();
    let cache_variables: &[&str] = if user.env.contains_key("XDG_CACHE_HOME") { &[] } else { &["XDG_CACHE_HOME"] };
    Setup { writable, cache_variables, ..Setup::default() }
}

const PYTHON: Toolchain = Toolchain {
    program: "python3",
    arguments: &["-c", "import sys; print(sys.executable)"],
    adopt: |setup, python| setup.settings["python"]["pythonPath"] = path_value(python),
    falls_back_to_name: false,
};

pub(super) fn pyright(Start { checkout, .. }: &Start) -> Result<Setup, String> {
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
    let mut setup = Setup { settings, toolchain, ..Setup::default() };
    setup.set_env(&[("PYTHONSAFEPATH", "1"), ("PYTHONDONTWRITEBYTECODE", "1")]);
    // Python runs `usercustomize.py` and `.pth` files from below the home folder.
    if std::env::home_dir().is_some_and(|home| !project.may_run(&home)) {
        setup.set_env(&[("PYTHONNOUSERSITE", "1")]);
    }
    Ok(setup)
}

pub(super) fn typescript(Start { checkout, .. }: &Start) -> Result<Setup, String> {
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
        ..Setup::default()
    })
}

pub(super) fn typescript_language_server(Start { checkout, program, .. }: &Start) -> Result<Setup, String> {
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
    Ok(Setup { initialization_options, ..Setup::default() })
}

/// The TypeScript that Node.js would load for the script at `program`.
fn typescript_beside(program: &Path) -> Option<PathBuf> {
    let script = program.canonicalize().ok()?;
    script.ancestors().map(|folder| folder.join("node_modules/typescript/lib/tsserver.js")).find(|path| path.is_file())
}

pub(super) fn clangd(Start { checkout, is_confined, .. }: &Start) -> Result<Setup, String> {
    // The background index is written into the checkout. Without `--query-driver`, clangd runs no compiler.
    let arguments = ["--background-index=false", "--clang-tidy=false", "--log=error"];
    // It keeps using the headers that it parsed before while it parses them again.
    let mut setup = Setup { arguments: arguments.map(str::to_owned).to_vec(), lags_behind: true, ..Setup::default() };
    if !checkout.project().is_trusted && !is_confined {
        // A compiler's flags can name a file to write and a program to run.
        setup.arguments.extend(["--compile_args_from=lsp", "--enable-config=false"].map(str::to_owned));
        setup.complaint = Some("it is not confined, so it reads no compiler flags until `ctx workspace trust`");
    }
    Ok(setup)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_user_setting_replaces_only_its_own_key() {
        let mut setup = Setup { settings: json!({ "a": { "kept": 1, "changed": 2 } }), ..Setup::default() };
        setup.overlay(&toml::from_str("settings.a.changed = 3\ninitialization_options.b = [4]").unwrap());
        assert_eq!(setup.settings, json!({ "a": { "kept": 1, "changed": 3 } }));
        assert_eq!(setup.initialization_options, json!({ "b": [4] }));
    }
}
