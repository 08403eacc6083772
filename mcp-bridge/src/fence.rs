//! The fenced mode, for a service that others share: which calls it takes, and how many. The daemon holds each request
//! to the same roots, and keeps personal memories and files outside the index from it.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use anyhow::Context;
use ctxd_proto::escape::escape_path;
use serde_json::{Map, Value};
use tokio::sync::Semaphore;

/// They only read, and nothing but the files of their root.
#[rustfmt::skip]
pub const TOOLS: &[&str] = &[
    "repo_search", "grep", "grep_definition", "outline", "extract", "smart_read", "line_context", "jump", "hover",
    "show_usage", "symbol_graph", "impact", "select_tests", "repo_map", "memory_find",
];
pub const MAX_MESSAGE_BYTES: usize = 128 << 10;
pub const CALL_TIME: Duration = Duration::from_secs(30);
const MAX_CALLS_AT_ONCE: usize = 8;
const MAX_ARGUMENTS: [(&str, u64); 2] = [("max_bytes", 64 << 10), ("limit", 500)];
/// The root of a call about the published repositories as a whole.
const NO_CHECKOUT: &str = "@";

#[derive(clap::Args)]
#[command(next_help_heading = "A shared service")]
pub struct FenceOptions {
    /// Serve only reads, only of the named roots and the published repositories, with limits on rate and size
    #[arg(long, requires = "address", conflicts_with = "edits")]
    fenced: bool,
    /// A further checkout to serve, beside --root; may be repeated
    #[arg(long, value_name = "DIR", requires = "fenced")]
    allow_root: Vec<PathBuf>,
    /// The most requests that this process takes in a minute
    #[arg(long, value_name = "N", default_value_t = 600, requires = "fenced")]
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    rate: u32,
}

pub struct Fence {
    /// Canonical.
    pub roots: Vec<PathBuf>,
    /// That of the calls that name none.
    default: String,
    allowance: Mutex<Allowance>,
    pub turns: Semaphore,
}

impl Fence {
    /// None without `--fenced`. The folder that the bridge was started in is never served unasked.
    pub fn new(options: &FenceOptions, root: Option<&PathBuf>) -> anyhow::Result<Option<Arc<Fence>>> {
        if !options.fenced {
            return Ok(None);
        }
        let real = |it: &PathBuf| it.canonicalize().with_context(|| format!("cannot serve {}", it.display()));
        let roots: Vec<PathBuf> = root.into_iter().chain(&options.allow_root).map(real).collect::<Result<_, _>>()?;
        let default = roots.first().filter(|_| root.is_some()).map_or(NO_CHECKOUT.into(), |it| escape_path(it));
        let allowance = Mutex::new(Allowance::new(options.rate, Instant::now()));
        Ok(Some(Arc::new(Fence { roots, default, allowance, turns: Semaphore::new(MAX_CALLS_AT_ONCE) })))
    }

    /// The error says how long to wait.
    pub fn count_request(&self) -> Result<(), Duration> {
        self.allowance.lock().unwrap_or_else(PoisonError::into_inner).take(Instant::now())
    }

    /// Gives the call its root, or says why it is refused.
    pub fn admit(&self, tool: &ctxd_client::Tool, arguments: &mut Map<String, Value>) -> Result<(), String> {
        for (name, most) in MAX_ARGUMENTS {
            if arguments.get(name).and_then(Value::as_f64).is_some_and(|given| given > most as f64) {
                return Err(format!("`{name}` is at most {most} on this server"));
            }
        }
        let named = arguments.get("workspace_root").and_then(Value::as_str).unwrap_or_default().trim_end_matches('/');
        let root = match named {
            "" => self.default.clone(),
            _ if named.starts_with('@') || self.roots.iter().any(|root| escape_path(root) == named) => named.to_owned(),
            _ => return Err(format!("this server does not serve that root. {}", self.describe())),
        };
        if root == NO_CHECKOUT && tool.params.iter().any(|param| param.name == "across") {
            arguments.insert("across".into(), true.into());
        } else if root == NO_CHECKOUT && !["outline", "extract", "smart_read", "line_context"].contains(&tool.name) {
            return Err(format!("this tool needs one repository. {}", self.describe()));
        }
        arguments.insert("workspace_root".into(), root.into());
        Ok(())
    }

    pub fn describe(&self) -> String {
        let roots = String::from_iter(self.roots.iter().map(|root| format!("{}, ", escape_path(root))));
        let or = if roots.is_empty() { "" } else { "or " };
        format!("As workspace_root give {roots}{or}a published repository, as in @github.com+acme+web.")
    }
}

/// Fills evenly, up to what a minute allows.
struct Allowance {
    per_minute: f64,
    left: f64,
    at: Instant,
}

impl Allowance {
    fn new(per_minute: u32, now: Instant) -> Allowance {
        Allowance { per_minute: per_minute.into(), left: per_minute.into(), at: now }
    }

    fn take(&mut self, now: Instant) -> Result<(), Duration> {
        let per_second = self.per_minute / 60.0;
        (self.left, self.at) = ((self.left + (now - self.at).as_secs_f64() * per_second).min(self.per_minute), now);
        if self.left < 1.0 {
            return Err(Duration::from_secs_f64((1.0 - self.left) / per_second));
        }
        self.left -= 1.0;
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pause_earns_no_more_than_a_minute_s_requests() {
        let start = Instant::now();
        let (mut allowance, later) = (Allowance::new(2, start), start + Duration::from_secs(3600));
        assert_eq!([(); 3].map(|()| allowance.take(later)), [Ok(()), Ok(()), Err(Duration::from_secs(30))]);
        assert_eq!(allowance.take(later + Duration::from_secs(31)), Ok(()));
    }
}
