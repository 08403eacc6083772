//! What ctxd knows of source code. Pure: it knows no disk, thread, index or wire.

pub mod model;
pub mod syntax;
