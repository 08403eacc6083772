//! The harness: a temporary checkout with a daemon of its own, and the three ways to reach it.

mod endpoint;
mod faults;
mod http;
mod json;
mod mcp;
mod object_store;
mod project;
mod run;
mod settled;
mod shop;
mod user;

use std::path::Path;
use std::time::{Duration, Instant};

pub use self::endpoint::{Endpoint, Reply};
pub use self::faults::files_below;
pub use self::http::{HttpBridge, http};
pub use self::json::Json;
pub use self::mcp::Mcp;
pub use self::object_store::{Compose, ObjectStore, free_port};
pub use self::project::{Project, test_program};
pub use self::run::{Run, Running, run};
pub use self::user::User;

pub const CTX: &str = env!("CARGO_BIN_EXE_ctx");
pub const CTXD: &str = env!("CARGO_BIN_EXE_ctxd");
pub const CTX_MCP: &str = env!("CARGO_BIN_EXE_ctx-mcp");

/// Only a test that is about to fail waits this long.
pub const PATIENCE: Duration = Duration::from_secs(120);

/// Polls for what has no barrier to wait on, such as a process ending.
#[track_caller]
pub fn wait_until(what: &str, mut is_so: impl FnMut() -> bool) {
    let deadline = Instant::now() + PATIENCE;
    while !is_so() {
        assert!(Instant::now() < deadline, "gave up waiting until {what}");
        std::thread::sleep(Duration::from_millis(10));
    }
}

#[track_caller]
pub fn assert_contains(text: &str, part: &str) {
    assert!(text.contains(part), "expected {part:?} in:\n{text}");
}

/// `text` with `#` in place of each quoted handle.
pub fn without_handles(text: &str) -> String {
    let mut parts = text.split("[\"");
    let first = parts.next().unwrap_or_default().to_owned();
    parts.fold(first, |done, part| format!("{done}[#{}", part.split_once('"').map_or(part, |(_, rest)| rest)))
}

/// A process that has exited but was not collected yet counts as gone.
pub fn is_alive(pid: u32) -> bool {
    let threads = std::fs::read_dir(format!("/proc/{pid}/task")).into_iter().flatten().flatten();
    threads.into_iter().any(|thread| thread.path().join("exe").read_link().is_ok())
}

pub fn signal(pid: u32, signal: rustix::process::Signal) {
    rustix::process::kill_process(rustix::process::Pid::from_raw(pid as i32).unwrap(), signal).unwrap();
}

/// The root of ctxd's own repository.
pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}
