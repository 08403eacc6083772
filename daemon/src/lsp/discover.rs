//! Finds the program of a server. Being on PATH is not enough: it has to be allowed to run, and to pass its probe.

use std::collections::HashMap;
use std::env;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use parking_lot::{Condvar, Mutex};

use super::catalog::{Probe, SYSTEM_FOLDERS, USUAL_FOLDERS, checkout_folders};
use super::rows::Row;
use super::sandbox::Sandbox;
use super::{Project, keeper};
use crate::config::UserPath;
use crate::environment;

/// Where asdf, mise, pyenv and their like keep their shims.
const SHIM_FOLDER: &str = "shims";

const PROBE_TIMEOUT: Duration = Duration::from_secs(20);
/// After this long a program that failed is probed again, so that installing a server needs no restart.
const FAILED_PROBE_LIFE: Duration = Duration::from_secs(30);
const MAX_PROBE_OUTPUT_BYTES: u64 = 4096;

pub(super) enum ProgramSearch {
    Program(PathBuf),
    /// Only in the checkout, which is not trusted.
    Barred,
    Nothing,
    StillProbing,
}

/// The folders in which a server is looked for.
fn folders(project: &Project) -> Vec<PathBuf> {
    let mut folders: Vec<PathBuf> = checkout_folders().map(|folder| project.root.join(folder)).collect();
    folders.extend(env::split_paths(&env::var_os("PATH").unwrap_or_default()));
    folders.extend(env::home_dir().iter().flat_map(|home| USUAL_FOLDERS.map(|folder| home.join(folder))));
    folders.extend(SYSTEM_FOLDERS.map(PathBuf::from));
    // A folder with a colon in its name cannot be written in PATH.
    folders.retain(|folder| folder.is_absolute() && folder.is_dir() && env::join_paths([folder]).is_ok());
    folders
}

/// A command that runs `program` under a keeper, with `tools` first on its PATH. Without trust, none of its variables
/// leads into the checkout.
pub(super) fn command(project: &Project, program: &Path, tools: Option<&Path>, sandbox: Option<&Sandbox>) -> Command {
    let mut command = keeper::command(program, sandbox);
    let is_barred = project.bar();
    if !project.is_trusted {
        command.env_clear().envs(environment::without(&is_barred));
    }
    let mut path: Vec<PathBuf> = tools.map(Path::to_owned).into_iter().chain(folders(project)).collect();
    // A server that was given the real tools needs no shim, and might yet run one for a lesser tool such as `rustup`.
    let is_needless = |folder: &Path| tools.is_some() && !project.is_trusted && folder.ends_with(SHIM_FOLDER);
    path.retain(|folder| !is_barred(folder) && !is_needless(folder));
    // An empty PATH would mean the current folder.
    command.env("PATH", env::join_paths(path).ok().filter(|path| !path.is_empty()).unwrap_or("/dev/null".into()));
    command
}

/// The executables that a name or a path of the user's may mean, best first.
fn executables(project: &Project, name: &str) -> impl Iterator<Item = PathBuf> + use<> {
    let paths = match UserPath::try_from(name.to_owned()) {
        Ok(path) => vec![path.as_path().to_owned()],
        Err(_) => folders(project).iter().map(|folder| folder.join(name)).collect(),
    };
    paths.into_iter().filter(|path| which::which(path).is_ok())
}

/// Those of the [`executables`] that may run.
pub(super) fn candidates<'a>(project: &'a Project, name: &str) -> impl Iterator<Item = PathBuf> + use<'a> {
    executables(project, name)
        .filter(|path| project.may_run(path) && path.parent().is_some_and(|it| project.may_run(it)))
}

pub(super) fn find(project: &Project, row: &Row, deadline: Instant) -> ProgramSearch {
    for program in row.programs().into_iter().flat_map(|name| candidates(project, name)) {
        match row.probe().map_or(Some(true), |probe| PROBES.verdict(project, &program, probe, deadline)) {
            Some(true) => return ProgramSearch::Program(program),
            Some(false) => {}
            None => return ProgramSearch::StillProbing,
        }
    }
    // Without its probe, a program that has one may be anything, such as an old `tsc`.
    let mut all = row.programs().into_iter().flat_map(|name| executables(project, name));
    if row.probe().is_none() && all.next().is_some() { ProgramSearch::Barred } else { ProgramSearch::Nothing }
}

/// What is installed is the same for every workspace.
static PROBES: LazyLock<Probes> = LazyLock::new(Probes::default);

#[derive(Default)]
struct Probes {
    by_program: Mutex<HashMap<PathBuf, Probed>>,
    finished: Condvar,
}

#[derive(Default)]
struct Probed {
    last: Option<(bool, Instant)>,
    is_running: bool,
}

impl Probes {
    /// Whether the program passes; none if its first probe has not ended by the deadline.
    fn verdict(&'static self, project: &Project, program: &Path, probe: Probe, deadline: Instant) -> Option<bool> {
        let mut probes = self.by_program.lock();
        let probed = probes.entry(program.to_owned()).or_default();
        let is_due = probed.last.is_none_or(|(passed, at)| !passed && at.elapsed() > FAILED_PROBE_LIFE);
        if is_due && !probed.is_running {
            probed.is_running = true;
            let (program, mut command) = (program.to_owned(), command(project, program, None, None));
            command.arg(probe.argument).current_dir("/");
            std::thread::spawn(move || {
                let passed = output_of(command).is_some_and(|text| (probe.accepts)(&text));
                let probed = Probed { last: Some((passed, Instant::now())), is_running: false };
                self.by_program.lock().insert(program, probed);
                self.finished.notify_all();
            });
        }
        self.finished.wait_while_until(&mut probes, |probes| probes[program].is_running, deadline);
        probes[program].last.map(|(passed, _)| passed)
    }
}

/// What a [`command`] prints, if it succeeds in time.
pub(super) fn output_of(mut command: Command) -> Option<String> {
    let mut child = command.stderr(Stdio::null()).spawn().ok()?;
    let (lifeline, stdout) = (child.stdin.take()?, child.stdout.take()?);
    let (_running, ended) = crossbeam_channel::bounded::<()>(0);
    std::thread::spawn(move || {
        _ = ended.recv_timeout(PROBE_TIMEOUT);
        drop(lifeline);
    });
    let mut output = String::new();
    let read = stdout.take(MAX_PROBE_OUTPUT_BYTES).read_to_string(&mut output);
    (child.wait().ok()?.success() && read.is_ok()).then_some(output)
}
