//! All that a server is started with, such as its arguments and its settings, and how a user's entry changes that.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::checking::Checking;
use super::toolchain::Toolchain;
use super::{Checkout, Project};
use crate::config::ServerConfig;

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
    /// When it is confined, it gets a home folder of its own.
    pub has_private_home: bool,
    /// Other folders that it may write to when it is confined.
    pub writable: Vec<PathBuf>,
    /// What it is known to miss of the project.
    pub complaint: Option<&'static str>,
    pub checking: Checking,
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
    Setup { writable, has_private_home: !user.env.contains_key("HOME"), ..Setup::default() }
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
