//! What ctxd knows of source code. Pure: it knows no disk, thread, index or wire. Each module imports only from those
//! below it:
//!
//! ```text
//! selection: which tests may run a piece of code
//! role: what a file is for: production code, a test, data
//! frameworks: what frameworks and build tools add to a language
//! lang: one folder for each language, which fills in the rules of `resolve` and `syntax`
//! resolve: what a name means, read through the `Files` trait
//! syntax: one file's text to its facts
//! model: paths, spans, symbols, uses and evidence
//! ```

pub mod frameworks;
pub mod lang;
pub mod model;
pub mod resolve;
pub mod role;
pub mod selection;
pub mod syntax;
