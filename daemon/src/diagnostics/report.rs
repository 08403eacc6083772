//! What a check found, and what it looked at. Plain values.

use crate::lsp::{Severity, Unavailable};
use crate::model::RelPath;
use crate::workspace::File;

#[derive(Default)]
pub struct CheckReport {
    /// Errors before warnings, and in each the new ones first.
    pub diagnostics: Vec<Diagnostic>,
    pub files: Vec<CheckedFile>,
    pub notes: Vec<String>,
}

pub struct Diagnostic {
    pub file: File,
    pub offset: u32,
    pub line: u32,
    pub column: u32,
    pub severity: Severity,
    pub novelty: Novelty,
    pub message: String,
    pub code: String,
    /// None for ctxd's own parser.
    pub server: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Novelty {
    New,
    /// The earlier version could not be checked.
    Unknown,
    Old,
}

/// Why a file is checked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Inclusion {
    Named,
    Changed,
    /// It is unchanged, and uses something that has changed.
    Dependant,
}

pub struct CheckedFile {
    pub path: RelPath,
    pub inclusion: Inclusion,
    pub is_parsed: bool,
    /// The one that checked it.
    pub server: Option<String>,
    /// Why none did. Data needs no server, and so has no omission.
    pub omission: Option<Omission>,
}

#[derive(Clone, Debug)]
pub struct Omission {
    pub reason: String,
    /// The file was meant to be checked. It is no failure that a server is missing or not wanted.
    pub is_failure: bool,
}

impl Novelty {
    pub fn as_str(self) -> &'static str {
        match self {
            Novelty::New => "new",
            Novelty::Unknown => "unknown",
            Novelty::Old => "old",
        }
    }
}

impl Inclusion {
    pub fn as_str(self) -> &'static str {
        match self {
            Inclusion::Named => "named",
            Inclusion::Changed => "changed",
            Inclusion::Dependant => "dependant",
        }
    }
}

impl CheckedFile {
    pub(super) fn omitted(path: RelPath, inclusion: Inclusion, omission: Omission) -> CheckedFile {
        CheckedFile { path, inclusion, is_parsed: false, server: None, omission: Some(omission) }
    }
}

impl From<Unavailable> for Omission {
    fn from(why: Unavailable) -> Omission {
        use Unavailable::{Lacks, Missing, Off, Unserved, Untrusted, Withheld};
        let is_absent =
            matches!(why, Off | Unserved | Missing { .. } | Untrusted { .. } | Withheld { .. } | Lacks { .. });
        Omission { reason: why.to_string(), is_failure: !is_absent }
    }
}
