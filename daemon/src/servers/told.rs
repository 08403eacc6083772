//! Remembers which lacks of a language server an answer has lately named, so that the next answers need not.

use std::time::{Duration, Instant};

use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use crate::lsp::Unavailable;
use crate::workspace::Snapshot;

/// After this long, whoever asks may well be another agent.
const QUIET_TIME: Duration = Duration::from_secs(30 * 60);

#[derive(Default)]
struct Told(Mutex<FxHashMap<String, Instant>>);

/// Whether the answer should name this reason. Only the lack of a server can be old news.
pub(super) fn is_news(snapshot: &Snapshot, why: &Unavailable) -> bool {
    if !matches!(why, Unavailable::Unserved | Unavailable::Missing { .. }) {
        return true;
    }
    let (state, reason) = (snapshot.feature_state(Told::default), why.to_string());
    let mut told = state.0.lock();
    let is_news = told.get(&reason).is_none_or(|last| last.elapsed() > QUIET_TIME);
    if is_news {
        told.insert(reason, Instant::now());
    }
    is_news
}
