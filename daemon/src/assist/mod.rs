//! Brings code and memories to a question or a prompt, and keeps what came of a turn. Everything here only chooses
//! among what search, the graph and memory find.

pub mod answer;
pub mod citations;
mod consultation;
pub mod context;
mod conversation;
pub mod endpoint;
pub mod episode;
mod exchange;
mod relevance;
mod source;
mod subjects;

pub use consultation::{Consultation, consult};
pub use conversation::Conversation;
pub use source::{Excerpt, Source};
