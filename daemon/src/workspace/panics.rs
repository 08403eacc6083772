//! Counts the panics of each workspace's writer. One that recurs must not make every request rebuild the index.

use std::any::Any;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use parking_lot::Mutex;

/// After this many panics in a row, the workspace stays closed for [`PAUSE`] after each.
const MAX_IN_A_ROW: u32 = 3;
const PAUSE: Duration = Duration::from_secs(60);
/// Panics that are further apart are not in a row.
const FORGET_AFTER: Duration = Duration::from_secs(600);

#[derive(Debug, thiserror::Error)]
#[error(
    "indexing this workspace keeps failing, which is a bug: {cause}; it is tried again in {seconds} s, or at once after \
     `ctx workspace shutdown`"
)]
pub struct KeepsFailing {
    cause: String,
    seconds: u64,
}

struct Streak {
    count: u32,
    last_at: Instant,
    cause: String,
}

#[derive(Default)]
pub(super) struct WriterPanics(Mutex<HashMap<PathBuf, Streak>>);

impl WriterPanics {
    /// Whether this is the first in a row.
    pub fn record(&self, root: &Path, panic: &(dyn Any + Send)) -> bool {
        let cause = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        let mut streaks = self.0.lock();
        streaks.retain(|_, streak| streak.last_at.elapsed() < FORGET_AFTER);
        let count = streaks.get(root).map_or(1, |streak| streak.count + 1);
        let cause = cause.unwrap_or("see the daemon's log").to_owned();
        streaks.insert(root.to_owned(), Streak { count, last_at: Instant::now(), cause });
        count == 1
    }

    pub fn allow_opening(&self, root: &Path) -> Result<(), KeepsFailing> {
        let streaks = self.0.lock();
        let Some(streak) = streaks.get(root).filter(|streak| streak.count >= MAX_IN_A_ROW) else { return Ok(()) };
        let Some(left) = PAUSE.checked_sub(streak.last_at.elapsed()) else { return Ok(()) };
        Err(KeepsFailing { cause: streak.cause.clone(), seconds: left.as_secs() + 1 })
    }

    pub fn forget(&self, root: &Path) {
        self.0.lock().remove(root);
    }
}
