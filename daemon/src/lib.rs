//! The ctxd daemon. Modules stand on floors, and import only from their own floor and those below:
//!
//! ```text
//! 5  rpc
//! 4  search  navigate  graph  unseen  memory  assist
//! 3  workspace
//! 2  index  store  lsp
//! 1  source  syntax  embed
//! 0  model  config  allocator  environment  failpoint
//! ```

mod allocator;
pub mod assist;
pub mod config;
pub mod embed;
mod environment;
mod failpoint;
pub mod graph;
pub mod index;
pub mod lsp;
pub mod memory;
pub mod navigate;
pub mod rpc;
pub mod search;
pub mod source;
pub mod store;
pub mod symbols;
pub mod unseen;
pub mod workspace;

pub use ctxd_code::{lang, model, resolve, role, syntax};
