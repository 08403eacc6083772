//! What the CLI and the MCP bridge share: reaching the daemon, and the one description of each tool.
//! Knows nothing about code, terminals or MCP.

mod arguments;
mod budget;
mod connection;
mod launch;
mod names;
mod repositories;
pub mod root;
mod schema;
mod surrogates;
mod token;
mod tool;
pub mod tools;
pub mod variables;
mod view;

pub use budget::Page;
pub use connection::Connection;
pub use launch::installed;
pub use schema::{Kind, Param};
pub use surrogates::mend_surrogates;
pub use token::Token;
pub use tool::{Answer, Call, Caller, Effect, Progress, Tool};
pub use view::{Outcome, Tone, View, clip, counted, describe_freshness, some_of};

/// Why a call gave no answer. Each message names the cause and, where there is one, the fix.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The arguments were wrong, and the daemon was not asked.
    #[error("{0}")]
    Arguments(String),
    /// The daemon refused or failed the request.
    #[error("{}", .0.message())]
    Refused(tonic::Status),
    /// The connection broke before the answer came.
    #[error("lost the connection to the daemon ({0}); try again, and run `ctx doctor` if it persists")]
    Disconnected(String),
    /// No daemon could be reached or started.
    #[error("{0}")]
    Unreachable(String),
}

impl From<tonic::Status> for Error {
    fn from(status: tonic::Status) -> Error {
        // Only a status made on this side, from a transport error, has a source.
        if std::error::Error::source(&status).is_some() {
            Error::Disconnected(status.message().to_owned())
        } else if status.code() == tonic::Code::Unimplemented && status.message().is_empty() {
            Error::Unreachable("the running daemon lacks this call; run `ctx stop` and try again".to_owned())
        } else {
            Error::Refused(status)
        }
    }
}
