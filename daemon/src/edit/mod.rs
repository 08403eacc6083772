//! The only code that writes in a checkout. An edit is a plan, then one apply.
//!
//! A planner is a pure function from a snapshot to an [`EditPlan`], and may run more than once. [`Editor::edit`] turns
//! the plan into new bytes, parses those, and writes all of the files or none.

mod aftermath;
mod apply;
mod by_symbol;
mod diff;
mod editor;
mod encoding;
mod held;
mod journal;
mod plan;
mod recovery;
mod rename;
mod rewrite;
mod syntax_errors;
mod version;

pub use aftermath::{WrittenSymbol, consequences, new_errors, written_symbols};
pub use apply::stop_writing;
pub use by_symbol::{EditAction, SymbolEdit, SymbolEdits};
pub use editor::{EditReport, Editor};
pub use plan::{EditPlan, Refusal, Renaming};
pub use recovery::{problems, recover_all};
pub use rename::{LeftoverReason, RenameLeftover, RenameOrder};
pub use rewrite::RewrittenFile;
pub use version::version_of;
