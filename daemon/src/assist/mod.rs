//! Picks the code and memories that go with a user's question or prompt, and stores a finished turn as an episode. It
//! finds nothing itself: it chooses among the results of search, the graph and memory.

pub mod answer;
pub mod citations;
mod completion;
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
pub use source::{CodeSource, Source};
