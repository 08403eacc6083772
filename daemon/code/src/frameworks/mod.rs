//! What frameworks and build tools add to a language.

mod handlers;

pub use handlers::registers_handler;

pub mod layouts;
