//! Finds the real interpreter or compiler behind a name such as `python3`, before a server would run that name.
//!
//! Servers run their tools inside the checkout. There a version manager's shim reads `.tool-versions` or the like, and
//! starts whatever that names. Asked once from outside, the tool tells where it is, and the server is given that.

use std::path::{Path, PathBuf};

use super::setup::Setup;
use super::{Project, discover};

#[derive(Clone, Debug)]
pub(super) struct Toolchain {
    pub program: &'static str,
    /// They make the program print a path in its own installation.
    pub arguments: &'static [&'static str],
    /// Points the server to that path.
    pub adopt: fn(&mut Setup, &Path),
    /// Whether the server would still run `program` by its name if it is pointed nowhere.
    pub falls_back_to_name: bool,
}

impl Toolchain {
    /// The error is worded to follow the server's name.
    pub fn pin(&self, project: &Project, setup: &mut Setup) -> Result<(), String> {
        let programs: Vec<PathBuf> = discover::candidates(project, self.program).collect();
        let locate = |program: &PathBuf| {
            let mut command = discover::command(project, program, None, None);
            command.args(self.arguments).envs(setup.env.clone()).current_dir(project.working_folder());
            let path = PathBuf::from(discover::output_of(command)?.lines().next_back()?);
            (path.exists() && project.may_run(&path)).then_some(path)
        };
        match programs.iter().find_map(locate) {
            Some(path) => (self.adopt)(setup, &path),
            None if programs.is_empty() || !self.falls_back_to_name => {}
            None => {
                let (command, folder) = (self.arguments.join(" "), project.working_folder().display());
                return Err(format!(
                    "cannot start: `{} {command}` fails in {folder}; install a default version of {0}",
                    self.program
                ));
            }
        }
        Ok(())
    }
}
