//! Turns the end of an agent's turn into an episode: finds out which files it changed, and keeps it if it mattered.

use std::collections::BTreeSet;

use quick_cache::sync::Cache;

use super::{Conversation, exchange};
use crate::memory::{self, MemoryError, Recalled};
use crate::model::RelPath;
use crate::workspace::{Snapshot, Version};

const MAX_TIED_FILES: usize = 8;
const MAX_OPEN_TURNS: usize = 256;

/// The files as they were at the prompt of each turn under way, by [`Conversation::turn_id`].
struct Beginnings(Cache<u64, Version>);

/// What a hook reports.
pub struct TurnReport {
    /// Empty if the conversation is to supply it.
    pub prompt: String,
    pub response: String,
    pub files: Vec<String>,
}

fn beginnings(snapshot: &Snapshot) -> std::sync::Arc<Beginnings> {
    snapshot.feature_state(|| Beginnings(Cache::new(MAX_OPEN_TURNS)))
}

/// Notes how the files are at the prompt. An index that lacks some would make those look new.
pub fn begin(snapshot: &Snapshot, conversation: &Conversation) {
    if let Some(turn) = conversation.turn_id().filter(|_| snapshot.pending_files() == 0) {
        beginnings(snapshot).0.insert(turn, snapshot.version());
    }
}

/// Closes the turn, unless a file is changing and the request will run again. None if it was not worth keeping.
pub fn end(
    snapshot: &Snapshot,
    conversation: &Conversation,
    report: &TurnReport,
) -> Result<Option<Recalled>, MemoryError> {
    let kept = keep(snapshot, conversation, report)?;
    if snapshot.changing_files().is_empty() {
        conversation.end_turn();
    }
    Ok(kept)
}

fn keep(
    snapshot: &Snapshot,
    conversation: &Conversation,
    report: &TurnReport,
) -> Result<Option<Recalled>, MemoryError> {
    let ask = match &conversation.state.turn {
        Some(turn) if report.prompt.trim().is_empty() => turn.ask.clone(),
        _ => exchange::ask(&report.prompt),
    };
    let mut changed = written_during(snapshot, conversation);
    changed.extend(report.files.iter().filter_map(|file| snapshot.root().relativize(file).ok()));
    let paths: Vec<String> = changed.iter().filter(|path| !path.is_root()).map(ToString::to_string).collect();
    let Some(episode) = exchange::episode(&ask, &report.response, &paths) else { return Ok(None) };
    let mut files: Vec<_> = paths.iter().filter_map(|path| snapshot.file(path)).cloned().collect();
    files.sort_by_key(|file| file.role);
    files.truncate(MAX_TIED_FILES);
    memory::capture(snapshot, &episode.content, episode.tags, &files).map(Some)
}

fn written_during(snapshot: &Snapshot, conversation: &Conversation) -> BTreeSet<RelPath> {
    let (Some(turn), Some(id)) = (&conversation.state.turn, conversation.turn_id()) else { return BTreeSet::new() };
    match beginnings(snapshot).0.get(&id) {
        Some(version) => snapshot.changes_since(&version).into_iter().map(|(path, _)| path).collect(),
        // The workspace was cold at the prompt, or has closed since. Times show all but deletions.
        None => {
            let written = snapshot.files().filter(|file| i128::from(file.stamp.ctime_ns) > turn.began.as_nanosecond());
            written.map(|file| file.path.clone()).collect()
        }
    }
}
