//! Finds symbols by handle, name or position, and reads them. Knows definitions, and nothing of their uses.

mod annotate;
mod describe;
mod error;
mod find;
mod frames;
mod group;
mod issued;
mod joining;
mod kin;
mod lookup;
mod names;
mod namesakes;
mod outline;
mod position;
mod view;

pub use annotate::annotate;
pub use describe::{Description, brief_signature, describe, describe_file, signature};
pub use error::LookupError;
pub use find::{Found, Wanted, find};
pub use frames::file_of_frame;
pub use group::{Group, group_of, primary_of};
pub use lookup::{Target, lookup, lookup_anywhere};
pub use names::definitions_named;
pub use outline::{Entry, Outline, outline};
pub use position::{Occurrence, check_line, enclosing_lines, end_of_range};
pub use view::{Excerpt, View, excerpts};
