//! What recorded test runs executed. Reads the reports of coverage tools, keeps them by function and not by line, and
//! says how much of that still holds after edits. Runs no test, and selects none.

mod cases;
mod formats;
mod functions;
mod import;
mod labels;
mod paths;
mod record;
mod verdict;

pub use import::{ImportFailure, Imported, import};
pub use record::{Summary, forget, is_empty, summary};
pub use verdict::{Sighting, Verdict, consult};
