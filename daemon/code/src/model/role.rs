//! What a file is for.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Role {
    /// Production code, in any language.
    Source,
    /// Tests, with their helpers and fixtures.
    Test,
    /// Examples, samples and benchmarks.
    Example,
    Docs,
    /// Configuration, data, lock files and translations. Never embedded.
    Data,
    /// Keeps its symbols, and ranks last.
    Generated,
    /// Only greppable.
    Minified,
}

impl Role {
    pub const ALL: [Role; 7] =
        [Role::Source, Role::Test, Role::Example, Role::Docs, Role::Data, Role::Generated, Role::Minified];

    pub fn as_str(self) -> &'static str {
        match self {
            Role::Source => "source",
            Role::Test => "test",
            Role::Example => "example",
            Role::Docs => "docs",
            Role::Data => "data",
            Role::Generated => "generated",
            Role::Minified => "minified",
        }
    }
}
