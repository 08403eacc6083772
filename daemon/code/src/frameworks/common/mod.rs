//! The mechanisms that frameworks share.
//!
//! A framework [reads](Framework::read) each file that has one of its marks, and records [`Wiring`]: routes, mounts
//! and links. When a question is asked, routes get their whole paths from the mounts of all files, and each link is
//! followed by its [`Rule`].
//!
//! [`Wiring`]: crate::model::wiring::Wiring

mod addresses;
mod beans;
mod calls;
mod classes;
mod code;
mod constants;
mod constraints;
mod framework;
mod handlers;
mod hosts;
mod injection;
mod links;
mod matching;
mod messages;
mod mounts;
mod relays;
mod route_names;
mod routes;
mod templates;
#[cfg(test)]
pub mod testing;

pub use beans::*;
pub use calls::*;
pub use classes::*;
pub use code::*;
pub use constants::*;
pub use constraints::{Constraint, UNREAD_CONSTRAINT, converter_pattern};
pub use framework::*;
pub use handlers::*;
pub use hosts::has_foreign_host;
pub use injection::*;
pub use links::*;
pub use matching::*;
pub use messages::*;
pub use mounts::*;
pub use relays::Relay;
pub use route_names::*;
pub use routes::*;
pub use templates::*;
