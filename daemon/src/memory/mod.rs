//! What was decided or learned: plain files that belong to the user, tied to the code that they are about.
//!
//! ```text
//! DATA/memory/user/ID.md                      holds in every repository
//! DATA/memory/repositories/NAME/ID.md         holds in one repository and all its worktrees
//! DATA/memory/repositories/NAME/repository.toml   where that repository was seen; several folders may name one
//! CHECKOUT/.ctxd/memory/ID.md                 is the team's, and travels with the code
//! ```
//!
//! The files are the only record. Whatever is kept of them in memory or in the cache can be lost at any time.

mod catalog;
mod change;
mod checkout;
mod durable;
mod files;
mod find;
mod folders;
mod import;
mod library;
mod locations;
mod mentions;
mod merge;
mod record;
pub mod redact;
mod renames;
mod team;
mod ties;
mod vectors;

use std::io;
use std::path::PathBuf;

pub use catalog::{MemoryScope, StoredMemory};
pub use change::{ChangeOutcome, ChangeReport, MemoryDraft, MemoryEdit, capture, edit, forget, store};
pub use find::{MatchMode, MemoryFilter, MemoryMatch, MemoryMatches, MemorySummary, find, summarize};
pub use import::{ExportedMemory, ImportReport, given, import};
pub use library::problems;
pub use mentions::{CodeName, mentions, tied_among, tied_to};
pub use record::{Kind, Memory, MemoryHeader, Tie};
pub use renames::TiesToRenamed;
pub use team::Authorship;
pub use ties::{Recalled, TieState, recall};

use crate::symbols::LookupError;
use crate::workspace::Changed;

#[derive(Debug, thiserror::Error)]
pub enum MemoryError {
    #[error("{0}")]
    Invalid(String),
    #[error("no memory has the id `{0}` in this repository or among your own; `ctx memory list` shows the ids")]
    Unknown(String),
    #[error("{0}")]
    Damaged(String),
    #[error("the memory `{0}` was changed by someone else meanwhile, and this edit was not made; look at it again")]
    Superseded(String),
    /// Each symbol as it was given, and why it names no one thing.
    #[error("some symbols were not found")]
    Untied(Vec<(String, LookupError)>),
    #[error(transparent)]
    Changing(#[from] Changed),
    #[error("cannot write {}: {source}; make room or make it writable", path.display())]
    Unwritable { path: PathBuf, source: io::Error },
}
