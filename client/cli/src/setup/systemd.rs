//! The user units for this installation, and talking to the user's service manager.

use std::env;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, ensure};
use ctxd_client::root;
use ctxd_proto::home::{Home, xdg_folder};

use super::installation::{Installation, text};

pub const SOCKET: &str = "ctxd.socket";
pub const SERVICE: &str = "ctxd.service";

/// A unit without this first line is the user's own, and is neither replaced nor deleted.
pub const MARK: &str = "# Written by `ctx setup`, which replaces it. To change it, use `systemctl --user edit`.\n";

/// The units of the Debian package, which set-up adapts.
const PACKAGED_SOCKET: &str = include_str!("../../../../systemd/ctxd.socket");
const PACKAGED_SERVICE: &str = include_str!("../../../../systemd/ctxd.service");

pub fn unit_path(name: &str) -> anyhow::Result<PathBuf> {
    Ok(xdg_folder("XDG_CONFIG_HOME", ".config")?.join("systemd/user").join(name))
}

/// The name and the text of each unit.
pub fn units(ours: &Installation, home: &Home) -> anyhow::Result<[(&'static str, String); 2]> {
    let mut socket = PACKAGED_SOCKET.to_owned();
    if home.custom.is_some() {
        socket = socket.replace("%t/ctxd/ctxd.sock", &text(&home.socket())?.replace('%', "%%"));
    }
    let mut start = start_line(ours);
    for (name, value) in search_path().map(|path| ("PATH", path)).iter().chain(&ours.variables) {
        start += &format!("\nEnvironment={}", quoted(&format!("{name}={value}")));
    }
    let service = PACKAGED_SERVICE.replace("ExecStart=/usr/bin/ctxd", &start);
    Ok([(SOCKET, format!("{MARK}{socket}")), (SERVICE, format!("{MARK}{service}"))])
}

pub fn start_line(ours: &Installation) -> String {
    format!("ExecStart={}", quoted(&ours.daemon))
}

/// The user's PATH, on which language servers are found, without what belongs to the project at hand, such as an
/// active virtual environment.
fn search_path() -> Option<String> {
    let current = env::current_dir().unwrap_or_default();
    let project = root::enclosing_work_tree(&current);
    let is_lasting =
        |folder: &Path| folder.is_absolute() && !project.is_some_and(|project| folder.starts_with(project));
    let mut folders = Vec::new();
    for folder in env::split_paths(&env::var_os("PATH")?).filter(|folder| is_lasting(folder)) {
        folders.extend(text(&folder).ok().filter(|folder| !folders.contains(folder)));
    }
    (!folders.is_empty()).then(|| folders.join(":"))
}

fn quoted(word: &str) -> String {
    format!("\"{}\"", word.replace('\\', "\\\\").replace('"', "\\\"").replace('%', "%%"))
}

pub fn is_running() -> bool {
    systemctl(&["show-environment"]).is_ok()
}

/// Whether the socket unit listens now, and will after the next login.
pub fn is_listening() -> bool {
    ["is-enabled", "is-active"].iter().all(|question| systemctl(&[question, SOCKET]).is_ok())
}

pub fn systemctl(arguments: &[&str]) -> anyhow::Result<()> {
    let output = Command::new("systemctl").arg("--user").args(arguments).current_dir("/").stdin(Stdio::null()).output();
    let output = output.context("cannot run systemctl")?;
    let complaint = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "`systemctl --user {}` failed: {}", arguments.join(" "), complaint.trim());
    Ok(())
}
