//! The code crate's resolver, at work on a snapshot.

mod resolver;

pub use resolver::Resolver;
