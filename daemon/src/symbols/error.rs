//! Why one item of a request names nothing that can be used.

use std::fmt::Display;

use crate::workspace::{Changed, Definition, NoFile};

#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct LookupError {
    pub message: String,
    /// What may have been meant, likeliest first.
    pub candidates: Vec<Definition>,
}

impl LookupError {
    pub fn new(message: impl Display) -> LookupError {
        LookupError::with(message, Vec::new())
    }

    pub fn with(message: impl Display, candidates: Vec<Definition>) -> LookupError {
        LookupError { message: message.to_string(), candidates }
    }
}

impl From<NoFile> for LookupError {
    fn from(error: NoFile) -> LookupError {
        LookupError::new(error)
    }
}

impl From<Changed> for LookupError {
    fn from(error: Changed) -> LookupError {
        LookupError::new(error)
    }
}
