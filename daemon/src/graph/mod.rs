//! The symbol graph. Its edges are not stored: they are resolved from the facts of a snapshot when they are asked for.

mod binding;
mod built;
mod confirm;
mod dispatch;
mod edge;
mod hierarchy;
pub mod impact;
mod imports;
mod incoming;
mod jump;
pub mod map;
mod memo;
mod outgoing;
pub mod query;
mod unknown;
mod usage;

pub use confirm::{confirm_callees, confirm_implementations, confirm_uses};
pub use dispatch::uses_with_dispatch;
pub use edge::{Edge, sort_edges};
pub use hierarchy::{implementations, overridden};
pub use imports::{importers_of, imports_of, module_at};
pub use incoming::uses_of;
pub use jump::{Destination, Meaning, Subject, hover, jump};
pub use outgoing::{edges_in, resolve_at, type_at, used_by};
pub use usage::{Usage, Use, usage};
