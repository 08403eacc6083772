//! The errors in some files, by the parser and by language servers, and which of them an earlier version did not have.
//! Says of each file how it was checked, so that one which was not never reads as clean.

mod baseline;
mod dependants;
mod examine;
mod novelty;
mod parser;
mod report;

pub use baseline::{Baseline, ChangedWork};
pub use dependants::Dependants;
pub use examine::{CheckOrder, check};
pub use parser::{parser_errors, strict_error};
pub use report::{CheckReport, CheckedFile, Diagnostic, Inclusion, Novelty, Omission};
