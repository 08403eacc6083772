//! Reads the text of a query for what it holds: its sections, and the names and paths in it. Pure.

pub(super) mod names;
pub(super) mod paths;
pub(super) mod sections;
pub(super) mod traces;

/// Where `part` begins in the `text` that it is a slice of.
fn offset_in(text: &str, part: &str) -> usize {
    part.as_ptr().addr() - text.as_ptr().addr()
}
