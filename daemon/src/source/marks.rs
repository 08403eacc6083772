//! The paths for which the watcher has had an event, and which have not been scanned since. Plain state, which
//! [`super::Watcher`] guards.

use std::time::{Duration, Instant};

use rustc_hash::FxHashSet;

use super::probes::Effect;
use crate::model::RelPath;

/// Past this many marked paths, one scan of the root is cheaper than remembering more.
const MAX_MARKED_PATHS: usize = 100_000;
const SHORTEST_PAUSE: Duration = Duration::from_millis(100);
const LONGEST_PAUSE: Duration = Duration::from_secs(2);
/// After this long without lost events, the storm is taken to be over.
const CALM: Duration = Duration::from_secs(10);

#[derive(Default)]
pub(super) struct WatchMarks {
    pub paths: FxHashSet<RelPath>,
    pub effects: FxHashSet<Effect>,
    /// Events were lost, so `paths` holds the root.
    pub has_overflowed: bool,
    /// A request waits for these marks, so they are not to be put off.
    pub is_awaited: bool,
}

impl WatchMarks {
    pub fn add(&mut self, path: RelPath) {
        if self.paths.len() < MAX_MARKED_PATHS {
            self.paths.insert(path);
        } else {
            self.overflow();
        }
    }

    pub fn overflow(&mut self) {
        self.paths.insert(RelPath::root());
        self.has_overflowed = true;
    }
}

/// Spaces out the scans that follow lost events, which would else run back to back for as long as a storm lasts.
#[derive(Default)]
pub(super) struct Backoff {
    last: Option<(Instant, Duration)>,
}

impl Backoff {
    /// How long to wait before the scan that is due at `now`.
    pub fn pause(&mut self, now: Instant) -> Duration {
        let pause = match self.last {
            Some((then, pause)) if now.duration_since(then) < CALM => (pause * 2).clamp(SHORTEST_PAUSE, LONGEST_PAUSE),
            _ => Duration::ZERO,
        };
        self.last = Some((now, pause));
        pause
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pauses_grow_during_a_storm_and_end_with_it() {
        let (mut backoff, start) = (Backoff::default(), Instant::now());
        let pauses = [0, 1, 2, 3, 4, 5, 6, 8, 60].map(|at| backoff.pause(start + Duration::from_secs(at)).as_millis());
        assert_eq!(pauses, [0, 100, 200, 400, 800, 1600, 2000, 2000, 0]);
    }
}
