//! What an edge of the symbol graph is, and why it is believed.

use serde::{Deserialize, Serialize};

/// Why a use is taken to mean a symbol. Stronger evidence sorts first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Evidence {
    /// A recorded test run executed it. Only tests have this, never edges.
    Observed,
    /// A language server said so.
    Resolved,
    /// It follows from scope, imports or a known receiver type.
    Scoped,
    /// It has the same spelling as this many definitions.
    Name { candidates: u32 },
    /// It is named in a string, so possibly a dynamic call.
    Text,
}

impl Evidence {
    pub fn as_str(self) -> &'static str {
        match self {
            Evidence::Observed => "observed",
            Evidence::Resolved => "resolved",
            Evidence::Scoped => "scoped",
            Evidence::Name { .. } => "name",
            Evidence::Text => "text",
        }
    }

    /// Whether this is only a place to look, which is never followed as a known use is.
    pub fn is_lead(self) -> bool {
        self > Evidence::Scoped
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub enum EdgeKind {
    Call,
    Reference,
    Import,
    Type,
    Inherit,
}

impl EdgeKind {
    pub fn as_str(self) -> &'static str {
        match self {
            EdgeKind::Call => "call",
            EdgeKind::Reference => "reference",
            EdgeKind::Import => "import",
            EdgeKind::Type => "type",
            EdgeKind::Inherit => "inherit",
        }
    }
}
