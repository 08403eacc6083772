//! Logging to standard error. Where that is the log file which a client opened for the daemon, keeps it bounded.

use std::fs::{self, File};
use std::io::{self, Write};
use std::os::fd::AsFd;
use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;

use ctxd_proto::escape::without_controls;
use ctxd_proto::home::Home;
use parking_lot::Mutex;
use tracing_subscriber::EnvFilter;

/// Past this, the log moves to `ctxd.log.1`, replacing what was there.
const MAX_LOG_BYTES: u64 = 1 << 20;
const DEFAULT_FILTER: &str = "warn,ctxd_daemon=info";

pub fn start(home: &Home) {
    let filter = EnvFilter::try_from_env("CTXD_LOG").unwrap_or_else(|_| EnvFilter::new(DEFAULT_FILTER));
    let log = Mutex::new(LogFile::behind_stderr(home.log()));
    let writer = move || {
        if let Some(log) = &*log.lock() {
            // A log that can't be trimmed is no reason to lose the line.
            _ = log.trim();
        }
        PlainStderr
    };
    tracing_subscriber::fmt()
        .with_env_filter(filter)
        .with_ansi(false)
        .log_internal_errors(false)
        .with_writer(writer)
        .init();
}

/// The log quotes checkouts and language servers, and ends up on a terminal. Each write is one whole event.
struct PlainStderr;

impl Write for PlainStderr {
    fn write(&mut self, event: &[u8]) -> io::Result<usize> {
        io::stderr().write_all(without_controls(&String::from_utf8_lossy(event)).as_bytes())?;
        Ok(event.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

struct LogFile {
    file: File,
    path: PathBuf,
}

impl LogFile {
    fn behind_stderr(path: PathBuf) -> Option<LogFile> {
        let file = File::from(io::stderr().as_fd().try_clone_to_owned().ok()?);
        let (open, named) = (file.metadata().ok()?, fs::metadata(&path).ok()?);
        (open.dev() == named.dev() && open.ino() == named.ino()).then_some(LogFile { file, path })
    }

    /// Copies and truncates instead of renaming, so that standard error, and with it panics, stays on the log.
    fn trim(&self) -> io::Result<()> {
        if self.file.metadata()?.len() > MAX_LOG_BYTES {
            let copied = fs::copy(&self.path, self.path.with_added_extension("1"));
            self.file.set_len(0)?;
            copied?;
        }
        Ok(())
    }
}
