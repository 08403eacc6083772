//! The open workspaces. Each has one writer that follows the disk and publishes immutable states; a request passes
//! the barrier and reads one [`Snapshot`]. Knows nothing of any feature.

mod analyze;
mod backlog;
mod checkout;
mod definition;
mod embedding;
mod events;
mod files;
mod folder;
mod gaps;
mod housekeeping;
mod indexer;
mod keys;
mod lasting;
mod memo;
mod open;
mod outside;
mod panics;
mod reads;
mod registry;
mod resources;
mod snapshot;
mod state;
mod status;
mod system;
mod unsaved;
mod writer;

pub use checkout::kind_of;
pub use definition::Definition;
pub use events::{Event, EventKind, Phase, Progress};
pub use files::{File, FileChangeKind, FileEntry, Version};
pub use memo::MemoSize;
pub use open::{BARRIER_WAIT, Closed, Workspace};
pub use outside::Origin;
pub use panics::KeepsFailing;
pub use registry::{OpenError, Registry};
pub use snapshot::{Cancel, Changed, NoFile, Snapshot};
pub use state::{Coverage, WorkCounts};
pub use status::Condition;
pub use system::{PARSE_STACK_BYTES, cores};
