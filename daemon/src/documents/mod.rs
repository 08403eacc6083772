//! The questions of an editor: the name at a cursor, where it leads, and the counts above a symbol. Works in files and
//! byte offsets, and knows nothing of how an editor counts.

mod counts;
mod cursor;
mod lineage;
mod links;
mod symbols;

pub use counts::{Tally, count_tests, count_uses, saved_handle};
pub use cursor::{NameAtCursor, name_at};
pub use links::{Course, FollowedLink, FollowedLinks, follow};
pub use symbols::symbols_matching;
