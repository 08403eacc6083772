//! Starts the process of one server: its tools, its folders, its environment and its sandbox.

use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::{fs, io};

use tempfile::TempDir;
use tokio::process::{Child, Command};

use super::catalog::Readiness;
use super::sandbox::Sandbox;
use super::setup::Setup;
use super::{Project, discover, home};
use crate::config::ServerConfig;

/// In a project's scratch folder. It holds a folder for each running server.
pub(super) const TEMPORARY_FOLDER: &str = "tmp";

pub(super) struct Launch {
    pub name: String,
    pub program: PathBuf,
    pub setup: Setup,
    pub user: Option<ServerConfig>,
    pub is_confined: bool,
    pub readiness: Readiness,
    pub project: Project,
}

impl Launch {
    /// Completes the setup with what only running a tool can tell, so it may take seconds. The error is worded to
    /// follow the server's name.
    pub fn pin_toolchain(&mut self) -> Result<(), String> {
        if let Some(toolchain) = self.setup.toolchain.take() {
            toolchain.pin(&self.project, &mut self.setup)?;
            self.user.iter().for_each(|user| self.setup.overlay(user));
        }
        Ok(())
    }

    /// The server's keeper, and the folder of its temporary files.
    pub fn spawn(&self) -> io::Result<(Child, TempDir)> {
        let Launch { project, setup, .. } = self;
        let folder = project.scratch.join(TEMPORARY_FOLDER);
        fs::create_dir_all(&folder)?;
        setup.files.iter().try_for_each(|(path, text)| fs::write(path, text))?;
        let temporary = tempfile::tempdir_in(folder)?;
        let sandbox = self.is_confined.then(|| self.sandbox(temporary.path()));
        let mut command = discover::command(project, &self.program, setup.tools.as_deref(), sandbox.as_ref());
        command.current_dir(project.working_folder()).stderr(Stdio::piped());
        command.args(&setup.arguments).env("TMPDIR", temporary.path());
        let cache = project.cache_of(&self.name);
        if self.is_confined && setup.has_private_home {
            command.envs(home::make_private(temporary.path(), &cache)?);
        }
        command.envs(setup.env.clone());
        if self.is_confined {
            fs::create_dir_all(&cache)?;
            command.envs(setup.cache_variables.iter().map(|name| (name, &cache)));
        }
        Ok((Command::from(command).spawn()?, temporary))
    }

    pub fn remedy(&self) -> Remedy {
        Remedy {
            confined_server: self.is_confined.then(|| self.name.clone()),
            has_own_command: self.user.as_ref().is_some_and(|user| !user.command.is_empty()),
        }
    }

    fn sandbox(&self, temporary: &Path) -> Sandbox {
        let own = [temporary.to_owned(), self.project.cache_of(&self.name)];
        Sandbox {
            writable: own.into_iter().chain(self.setup.writable.clone()).collect(),
            unexecutable: vec![self.project.checkout().to_owned(), self.project.scratch.clone()],
        }
    }
}

/// Names the ways out of confinement in the report of a failure that confinement may have caused.
#[derive(Clone)]
pub(super) struct Remedy {
    confined_server: Option<String>,
    /// The built-in commands are known to work confined. One of the user's is not, and can fail in any words.
    has_own_command: bool,
}

impl Remedy {
    pub fn after(&self, failure: String) -> String {
        match &self.confined_server {
            Some(server) if self.has_own_command || failure.to_lowercase().contains("permission denied") => format!(
                "{failure}; it is confined, so if it must write or connect somewhere, run `ctx workspace trust` or \
                 set `confine = false` under [lsp.servers.{server}]"
            ),
            _ => failure,
        }
    }
}
