//! The gRPC edge: turns wire types into domain types and back. The only floor that sees tonic.

mod assist;
mod check;
mod cite;
mod documents;
mod edit;
mod graph;
mod grep;
mod history;
mod impact;
mod map;
mod memory;
mod navigate;
mod observe;
mod rename;
mod request;
mod search;
mod select_tests;
pub mod serve;
mod services;
mod status;
mod symbols;
mod unseen;
mod unused;
mod wire;
mod workspaces;
