//! Moves the ties of memories to the new name of a symbol that an edit renames.

use jiff::Timestamp;
use rustc_hash::FxHashSet;

use super::library::MemoryLibrary;
use super::record::{Memory, Tie};
use super::ties::{self, TieState};
use super::{MemoryError, MemoryScope};
use crate::model::RelPath;
use crate::workspace::Snapshot;

/// Found before the edit, since afterwards nothing shows whether a tie was still current.
pub struct TiesToRenamed(Vec<MovingTie>);

struct MovingTie {
    old: Tie,
    new_name: String,
    was_current: bool,
}

impl TiesToRenamed {
    /// The ties into `files` for whose symbol `renamed` has a new qualified name.
    pub fn find<'a>(
        snapshot: &Snapshot,
        files: impl Iterator<Item = &'a RelPath>,
        renamed: impl Fn(&str) -> Option<String>,
    ) -> TiesToRenamed {
        let paths = FxHashSet::from_iter(files.map(|path| ties::path_in_ties(snapshot, path)));
        let new_name = |tie: &Tie| tie.symbol.as_deref().filter(|_| paths.contains(&tie.path)).and_then(&renamed);
        let mut moving = Vec::new();
        for entry in MemoryLibrary::of(snapshot).read().newest_first() {
            let all = &entry.memory.header.ties;
            if all.iter().any(|tie| new_name(tie).is_some()) {
                moving.extend(all.iter().zip(ties::check_all(snapshot, &entry.memory)).filter_map(|(tie, state)| {
                    let was_current = matches!(state, TieState::Current(_));
                    Some(MovingTie { old: tie.clone(), new_name: new_name(tie)?, was_current })
                }));
            }
        }
        TiesToRenamed(moving)
    }

    /// Moves those whose old name is gone and whose new name is there. Gives the number of memories that changed.
    pub fn follow(&self, snapshot: &Snapshot) -> Result<usize, MemoryError> {
        if self.0.is_empty() {
            return Ok(0);
        }
        let moved = |tie: &Tie| {
            let moving = self.0.iter().find(|it| it.old == *tie).filter(|_| ties::renewed(snapshot, tie).is_none())?;
            let now = ties::renewed(snapshot, &Tie { symbol: Some(moving.new_name.clone()), ..tie.clone() })?;
            Some(if moving.was_current { now } else { Tie { digest: tie.digest.clone(), ..now } })
        };
        let library = MemoryLibrary::of(snapshot);
        let (mut locked, mut count) = (library.lock()?, 0);
        // The team's are files of the checkout, which the edit's diff and its undo would not cover.
        for entry in locked.catalog.newest_first().into_iter().filter(|it| it.scope != MemoryScope::Team) {
            let mut memory = Memory::clone(&entry.memory);
            memory.header.ties =
                memory.header.ties.iter().map(|tie| moved(tie).unwrap_or_else(|| tie.clone())).collect();
            if memory != *entry.memory {
                memory.mark_updated(Timestamp::now());
                locked.replace(&entry, memory)?;
                count += 1;
            }
        }
        Ok(count)
    }
}
