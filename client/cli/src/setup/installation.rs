//! What set-up points agents and systemd at: these programs, and the daemon of this environment.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::Context;
use ctxd_proto::home::Home;

use super::document::Document;
use super::files;

/// The variables that choose the daemon's folders, each with its default below the home folder.
pub const FOLDER_VARIABLES: &[(&str, Option<&str>)] = &[
    ("CTXD_HOME", None),
    ("XDG_CONFIG_HOME", Some(".config")),
    ("XDG_DATA_HOME", Some(".local/share")),
    ("XDG_CACHE_HOME", Some(".cache")),
    ("XDG_STATE_HOME", Some(".local/state")),
];

pub struct Installation {
    pub ctx: String,
    pub daemon: String,
    pub bridge: String,
    /// Those of [`FOLDER_VARIABLES`] that differ from their default. systemd and some agents pass none of them on.
    pub variables: Vec<(&'static str, String)>,
    /// The variable that `api_key_env` names.
    pub key_variable: Option<String>,
}

impl Installation {
    pub fn find(home: &Home) -> anyhow::Result<Installation> {
        let mut variables = Vec::new();
        for (name, default) in FOLDER_VARIABLES {
            let folder = match default {
                None => home.custom.clone(),
                Some(default) => {
                    let usual = user_home()?.join(default);
                    Some(ctxd_proto::home::xdg_folder(name, default)?).filter(|folder| *folder != usual)
                }
            };
            variables.extend(folder.map(|folder| text(&folder)).transpose()?.map(|folder| (*name, folder)));
        }
        let (ctx, daemon, bridge) = (program("ctx")?, program("ctxd")?, program("ctx-mcp")?);
        Ok(Installation { ctx, daemon, bridge, variables, key_variable: key_variable(&home.config_file) })
    }

    pub fn variable(&self, name: &str) -> Option<&str> {
        self.variables.iter().find(|(known, _)| *known == name).map(|(_, value)| value.as_str())
    }
}

/// The key itself may have been put in the name's place, and must then reach neither another file nor a report.
pub fn key_variable(config_file: &Path) -> Option<String> {
    let config = Document::parse(config_file, &files::read(config_file).ok()??).ok()?;
    let name = config.get("/answer/api_key_env")?.as_str()?.to_owned();
    let is_word = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
    let is_usual = name.contains('_') && name == name.to_ascii_uppercase();
    (is_word && (is_usual || env::var_os(&name).is_some())).then_some(name)
}

pub fn user_home() -> anyhow::Result<PathBuf> {
    Ok(env::home_dir().ok_or(ctxd_proto::home::HomeError::NoHome)?)
}

fn program(name: &str) -> anyhow::Result<String> {
    let found = which::which(ctxd_client::installed(name)).ok();
    text(&found.with_context(|| format!("{name} is neither beside this program nor on PATH; install ctxd again"))?)
}

/// A path as a settings file can hold it.
pub fn text(path: &Path) -> anyhow::Result<String> {
    let text = path.to_str().filter(|text| !text.contains(char::is_control));
    Ok(text.with_context(|| format!("a settings file cannot hold the path {path:?}"))?.to_owned())
}
