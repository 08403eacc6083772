//! Extends the error for a name that no symbol has with the files that spell it, since one that is not parsed may
//! define it.

use crate::lang::Language;
use crate::model::{RelPath, Text};
use crate::symbols::LookupError;
use crate::unseen::{Inquiry, Sought};
use crate::workspace::Snapshot;

/// Adds to the error for an unknown name where it is spelled, since a file that is not parsed may define it.
pub(super) fn with_unseen(snapshot: &Snapshot, item: &str, error: LookupError) -> LookupError {
    let name = item.trim().rsplit(['.', ':', '#']).next().unwrap_or_default();
    let is_code = RelPath::parse(item).is_ok_and(|path| Language::detect(&path, &Text::new("")).is_some());
    let is_place = is_code || item.contains('/') || name.starts_with(|letter: char| letter.is_ascii_digit());
    if is_place || !error.candidates.is_empty() || !snapshot.files_defining(name).is_empty() {
        return error;
    }
    match Inquiry::new([Sought::anywhere(name)]).account(snapshot).summary() {
        Some(summary) => LookupError::new(format_args!("{error}; {summary}")),
        None => error,
    }
}
