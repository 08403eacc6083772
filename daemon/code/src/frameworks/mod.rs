//! What frameworks and build tools add to a language.

pub mod layouts;
