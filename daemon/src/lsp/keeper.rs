//! The keeper: a small process between the daemon and each server, which makes sure that neither the server nor
//! anything that it started outlives the daemon. Linux only.
//!
//! The keeper is the daemon's own executable, run again. It shares the server's standard input, and never reads it.
//! The kernel closes that pipe however the daemon ends, SIGKILL included, and the keeper then kills its descendants.
//! As a subreaper it adopts those that detach themselves, so none gets away.

use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{self, Command, Stdio};
use std::time::Duration;
use std::{env, fs, io, thread};

use rustix::event::{PollFd, PollFlags, poll};
use rustix::io::Errno;
use rustix::process::{Pid, Signal, WaitOptions, getpid, kill_process, set_child_subreaper, wait};

use super::sandbox::Sandbox;

/// The keeper's `argv[0]`, by which it knows what it is.
const NAME: &str = "lsp-keeper";
const CANNOT_START_STATUS: i32 = 127;
/// A shell's way to report an end by a signal: this plus its number.
const SIGNAL_STATUS_BASE: i32 = 128;
const SWEEP_PAUSE: Duration = Duration::from_millis(2);

/// A command that runs `program` under a keeper. Closing its standard input ends it.
pub(super) fn command(program: &Path, sandbox: Option<&Sandbox>) -> Command {
    // This still leads to the running executable after an upgrade has replaced its file.
    let mut command = Command::new("/proc/self/exe");
    // A group of its own, so that a signal to the daemon's group leaves the keeper alive to do its work.
    command.arg0(NAME).process_group(0).stdin(Stdio::piped()).stdout(Stdio::piped());
    command.args(sandbox.into_iter().flat_map(Sandbox::to_arguments)).arg(program);
    command
}

/// Acts as a keeper and exits, if this process was started as one. The daemon's `main` calls this first.
pub fn run_if_asked() {
    let mut arguments = env::args_os().peekable();
    if arguments.next().is_none_or(|name| name != NAME) {
        return;
    }
    let sandbox = Sandbox::from_arguments(&mut arguments);
    if let Some(program) = arguments.next() {
        let status = keep(Command::new(&program).args(arguments), sandbox).unwrap_or_else(|error| {
            eprintln!("cannot run {}: {error}", program.display());
            CANNOT_START_STATUS
        });
        process::exit(status);
    }
}

fn keep(command: &mut Command, sandbox: Option<Sandbox>) -> io::Result<i32> {
    set_child_subreaper(Some(getpid()))?;
    let start = || {
        sandbox.as_ref().map_or(Ok(()), Sandbox::enter)?;
        // Apart from the keeper, which a server that signals its whole group would otherwise take along.
        command.process_group(0).spawn()
    };
    // On a thread of its own, which leaves the keeper outside the sandbox and so out of the server's reach.
    let server = Pid::from_child(&thread::scope(|scope| scope.spawn(start).join()).expect("starting does not panic")?);
    thread::spawn(|| {
        // With no events asked for, only a hang-up ends the wait.
        while poll(&mut [PollFd::new(&io::stdin(), PollFlags::empty())], None) == Err(Errno::INTR) {}
        kill_descendants();
    });
    let status = loop {
        match wait(WaitOptions::empty()) {
            Ok(Some((pid, status))) if pid == server => break status,
            Ok(_) | Err(Errno::INTR) => {}
            Err(error) => return Err(error.into()),
        }
    };
    // A process can fork between being listed and being killed, so sweep until no child is left.
    while let Ok(reaped) = wait(WaitOptions::NOHANG) {
        if reaped.is_none() {
            kill_descendants();
            thread::sleep(SWEEP_PAUSE);
        }
    }
    Ok(status.exit_status().unwrap_or_else(|| SIGNAL_STATUS_BASE + status.terminating_signal().unwrap_or(0)))
}

fn kill_descendants() {
    for pid in descendants(process::id()).into_iter().filter_map(|pid| Pid::from_raw(pid as i32)) {
        _ = kill_process(pid, Signal::KILL);
    }
}

/// Every process below `ancestor`, nearest first.
pub(super) fn descendants(ancestor: u32) -> Vec<u32> {
    let entries = fs::read_dir("/proc").into_iter().flatten().flatten();
    let pids = entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok());
    let parents: Vec<(u32, u32)> = pids.filter_map(|pid| Some((pid, parent_of(pid)?))).collect();
    let mut family = vec![ancestor];
    let mut next = 0;
    while let Some(&member) = family.get(next) {
        family
            .extend(parents.iter().filter(|&&(pid, parent)| parent == member && pid != ancestor).map(|&(pid, _)| pid));
        next += 1;
    }
    family.split_off(1)
}

fn parent_of(pid: u32) -> Option<u32> {
    let stat = fs::read(format!("/proc/{pid}/stat")).ok()?;
    // `pid (name) state parent ...`, where the name may hold anything.
    String::from_utf8_lossy(&stat).rsplit_once(')')?.1.split_whitespace().nth(1)?.parse().ok()
}

/// The resident memory of everything below a keeper.
pub(super) fn resident_bytes(keeper: u32) -> u64 {
    let pages = |pid| fs::read_to_string(format!("/proc/{pid}/statm")).ok()?.split(' ').nth(1)?.parse::<u64>().ok();
    descendants(keeper).into_iter().filter_map(pages).sum::<u64>() * rustix::param::page_size() as u64
}
