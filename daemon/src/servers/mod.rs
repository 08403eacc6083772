//! The answers of language servers, in the files, offsets and symbols of one snapshot.

mod binding;
mod build_output;
mod checkers;
mod session;
mod spelling;
mod told;

pub use binding::{ServerBinding, bindings_at, defined_at, is_import, is_stub_of, is_variant_of};
pub use build_output::source_of;
pub use session::{FileSpan, Servers, SiteLocation};
