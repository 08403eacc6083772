//! The servers of one workspace: which one serves a file, when it starts, and when it may start again.

use std::collections::{BTreeSet, HashMap};
use std::path::PathBuf;
use std::sync::{Arc, Once};
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::discover::{self, ProgramSearch};
use super::launch::{Launch, TEMPORARY_FOLDER};
use super::rows::Row;
use super::server::{Server, ServerEnd};
use super::{Checkout, FileKind, Project, Session, Unavailable, Versioned, keeper};

const FIRST_BACK_OFF: Duration = Duration::from_secs(1);
/// Also how long a server has to run for its earlier failures to be forgotten.
const MAX_BACK_OFF: Duration = Duration::from_secs(600);
/// Past this many changed files, as after a switch of branches, a server loads afresh instead of hearing of each.
const MAX_UNTOLD_FILES: usize = 200;
/// Enough for most probes, so that even a request which waits for no loading can start a server or call it missing.
const LEAST_PROBE_WAIT: Duration = Duration::from_millis(100);
const STATUS_PROBE_WAIT: Duration = Duration::from_secs(3);

/// Until when one request waits for servers.
#[derive(Clone, Copy, Debug)]
pub struct Patience {
    /// For a server to load.
    pub loading: Instant,
    /// For the answers of a server that has loaded.
    pub answer: Instant,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ServerStatus {
    /// The languages of the workspace that it serves.
    pub languages: BTreeSet<String>,
    pub server: String,
    /// loading, ready, stopped, failed or missing.
    pub state: &'static str,
    pub detail: String,
    pub pid: Option<u32>,
}

/// Stops its servers when dropped. `V` is the version of a checkout.
pub struct Pool<V> {
    slots: Mutex<HashMap<String, Slot<V>>>,
    first_start: Once,
}

struct Slot<V> {
    server: Arc<Server>,
    project: Project,
    program: PathBuf,
    /// The version that the server's list of changes is complete up to.
    seen: V,
    /// How many servers in a row failed before this one.
    earlier_failures: u32,
}

impl<V> Default for Pool<V> {
    fn default() -> Pool<V> {
        Pool { slots: Mutex::default(), first_start: Once::new() }
    }
}

impl<V> Pool<V> {
    /// The server for a kind of file, started if need be and loaded.
    pub fn session<'a>(
        &self,
        checkout: &'a impl Versioned<Version = V>,
        kind: &FileKind,
        patience: Patience,
    ) -> Result<Session<'a>, Unavailable> {
        self.stop_outdated(checkout.project());
        let probed_by = patience.loading.max(Instant::now() + LEAST_PROBE_WAIT);
        let (row, program) = self.choose(checkout, kind, probed_by)?;
        Session::begin(self.running(checkout, &row, program)?, checkout, patience)
    }

    /// Stops the servers that were started under other settings or another grant of trust.
    pub fn stop_outdated(&self, project: &Project) {
        self.slots.lock().retain(|_, slot| slot.project == *project);
    }

    /// The first row for `kind` whose server is running, or is installed and may run.
    fn choose<'a>(
        &self,
        checkout: &'a dyn Checkout,
        kind: &FileKind,
        deadline: Instant,
    ) -> Result<(Row<'a>, PathBuf), Unavailable> {
        let project = checkout.project();
        if !project.config.enabled {
            return Err(Unavailable::Off);
        }
        let rows: Vec<Row> = Row::all(&project.config).filter(|row| row.serves(kind)).collect();
        let mut untrusted = None;
        for row in &rows {
            if let Some(slot) = self.slots.lock().get(row.name).filter(|slot| slot.server.health.state().end.is_none())
            {
                return Ok((*row, slot.program.clone()));
            }
            let server = row.name.to_owned();
            match discover::find(project, row, deadline) {
                ProgramSearch::Program(program) => match row.setup(checkout, &program) {
                    Ok(_) => return Ok((*row, program)),
                    Err(reason) if project.is_trusted => {
                        untrusted = untrusted.or(Some(Unavailable::Withheld { server, reason }));
                    }
                    Err(reason) => untrusted = untrusted.or(Some(Unavailable::Untrusted { server, reason })),
                },
                ProgramSearch::StillProbing => return Err(Unavailable::Loading { server }),
                ProgramSearch::Barred => {
                    let reason = "it is installed inside this checkout".to_owned();
                    untrusted = untrusted.or(Some(Unavailable::Untrusted { server, reason }));
                }
                ProgramSearch::Nothing => {}
            }
        }
        let missing = |row: &Row| Unavailable::Missing { server: row.name.to_owned(), install: row.remedy() };
        Err(untrusted.or(rows.first().map(missing)).unwrap_or(Unavailable::Unserved))
    }

    fn running(
        &self,
        checkout: &impl Versioned<Version = V>,
        row: &Row,
        program: PathBuf,
    ) -> Result<Arc<Server>, Unavailable> {
        let name = row.name.to_owned();
        let mut slots = self.slots.lock();
        let mut earlier_failures = 0;
        if let Some(slot) = slots.get_mut(row.name) {
            match slot.server.health.state().end {
                None if slot.catch_up(checkout, row) => return Ok(slot.server.clone()),
                None | Some((ServerEnd::Stopped, _)) => slot.server.health.end(ServerEnd::Stopped),
                Some((ServerEnd::Failed(reason), at)) => {
                    earlier_failures =
                        if at - slot.server.started > MAX_BACK_OFF { 1 } else { slot.earlier_failures + 1 };
                    if let Some(left) = back_off(earlier_failures).checked_sub(at.elapsed()) {
                        let reason = format!("{reason}; it may start again in {} s", left.as_secs() + 1);
                        return Err(Unavailable::Failed { server: name, reason });
                    }
                }
            }
        }
        let project = checkout.project().clone();
        // The servers of a killed daemon leave their temporary files behind.
        self.first_start.call_once(|| _ = std::fs::remove_dir_all(project.scratch.join(TEMPORARY_FOLDER)));
        let setup = row.setup(checkout, &program);
        let setup = setup.map_err(|reason| Unavailable::Untrusted { server: name.clone(), reason })?;
        let launch = Launch {
            name: name.clone(),
            program: program.clone(),
            setup,
            user: row.user.cloned(),
            is_confined: row.is_confined(&project),
            readiness: row.readiness(),
            project: project.clone(),
        };
        let failed = |error| Unavailable::Failed { server: name.clone(), reason: format!("cannot start: {error}") };
        let server = Arc::new(Server::start(launch).map_err(failed)?);
        slots.insert(
            name,
            Slot { server: server.clone(), project, program, seen: checkout.version(), earlier_failures },
        );
        Ok(server)
    }

    /// The server that each of these kinds of file has or lacks. Starts none.
    pub fn status(&self, checkout: &dyn Checkout, kinds: &BTreeSet<FileKind>) -> Vec<ServerStatus> {
        self.stop_outdated(checkout.project());
        let deadline = Instant::now() + STATUS_PROBE_WAIT;
        let mut all: Vec<ServerStatus> = Vec::new();
        for kind in kinds {
            let (server, state, detail, pid) = match self.choose(checkout, kind, deadline) {
                Ok((row, program)) => {
                    let slots = self.slots.lock();
                    let (state, detail, pid) = slots.get(row.name).map_or(("stopped", None, None), Slot::condition);
                    let mut detail = detail.unwrap_or_else(|| program.display().to_string());
                    if !checkout.project().is_trusted && row.is_exempt() {
                        detail.push_str("; not confined, by `confine = false`");
                    }
                    (row.name.to_owned(), state, detail, pid)
                }
                Err(Unavailable::Missing { server, install }) => (server, "missing", install, None),
                Err(Unavailable::Untrusted { server, reason }) => {
                    (server, "stopped", format!("{reason}; `ctx workspace trust` allows it"), None)
                }
                Err(Unavailable::Withheld { server, reason }) => (server, "stopped", reason, None),
                Err(Unavailable::Loading { server }) => (server, "stopped", "being checked".to_owned(), None),
                Err(_) => continue,
            };
            let language = kind.language.map_or_else(|| kind.extension.clone(), str::to_owned);
            match all.iter_mut().find(|status| status.server == server) {
                Some(status) => _ = status.languages.insert(language),
                None => all.push(ServerStatus { languages: [language].into(), server, state, detail, pid }),
            }
        }
        all
    }
}

impl<V> Slot<V> {
    /// Notes what changed for the next question to pass on. False if the server has to start afresh instead.
    fn catch_up(&mut self, checkout: &impl Versioned<Version = V>, row: &Row) -> bool {
        let changes = checkout.changes_since(&self.seen);
        self.seen = checkout.version();
        if changes.is_empty() {
            return true;
        }
        let mut documents = self.server.documents.lock();
        for change in changes.iter().filter(|change| row.serves(&change.kind)) {
            documents.note_change(self.project.root.join(change.path.to_path()), change.is_new);
        }
        documents.untold_count() <= MAX_UNTOLD_FILES
            && !changes.iter().any(|change| row.is_project_file(change.path.file_name()))
            // The change may have brought a file that makes the server unsafe to run.
            && row.setup(checkout, &self.program).is_ok_and(|setup| !setup.lags_behind)
    }

    /// The state, what is wrong, and the process.
    fn condition(&self) -> (&'static str, Option<String>, Option<u32>) {
        let state = self.server.health.state();
        let pid = || keeper::descendants(state.keeper_pid?).first().copied();
        match &state.end {
            Some((ServerEnd::Failed(reason), _)) => ("failed", Some(reason.clone()), None),
            Some((ServerEnd::Stopped, _)) => ("stopped", None, None),
            None if state.is_ready() => ("ready", state.complaint.clone(), pid()),
            None => ("loading", None, pid()),
        }
    }
}

fn back_off(failures: u32) -> Duration {
    FIRST_BACK_OFF.saturating_mul(4u32.saturating_pow(failures - 1)).min(MAX_BACK_OFF)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_back_off_grows_to_its_limit() {
        assert_eq!([1, 2, 3, 6, 1000].map(|failures| back_off(failures).as_secs()), [1, 4, 16, 600, 600]);
    }
}
