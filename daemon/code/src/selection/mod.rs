//! Which test files may run a piece of code. It errs towards too many, since a test that is left out is not run.
//!
//! Nothing is resolved by type. Each file is boiled down to a [`UseSummary`] of the names that its symbols use, the
//! summaries are linked by name into a [`TestGraph`], and the tests are carried along its edges as far as they get.

mod graph;
mod link;
mod origins;
mod rank;
mod reach;
mod summary;
#[cfg(test)]
mod tests;
mod ways;
mod wired;
mod words;

pub use graph::{SummarizedFile, TestGraph};
pub use rank::{Change, Selected};
pub use summary::UseSummary;
pub use wired::WiredParts;
