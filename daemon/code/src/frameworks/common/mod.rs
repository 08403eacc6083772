//! The mechanisms that frameworks share.
//!
//! A framework [reads](Framework::read) each file that has one of its marks, and records [`Wiring`]: routes, mounts
//! and links. When a question is asked, routes get their whole paths from the mounts of all files, and each link is
//! followed by its [`Rule`].
//!
//! [`Wiring`]: crate::model::wiring::Wiring

mod addresses;
mod calls;
mod code;
mod constants;
mod framework;
mod handlers;
mod links;
mod matching;
mod mounts;
mod routes;
mod templates;
#[cfg(test)]
pub mod testing;

pub use calls::*;
pub use code::*;
pub use constants::*;
pub use framework::*;
pub use handlers::*;
pub use links::*;
pub use matching::*;
pub use mounts::*;
pub use routes::*;
pub use templates::*;
