//! Says which servers overlook a file that belongs to no project. Without a `tsconfig.json` above it, for example, a
//! script is searched for references only while it is open or imported.

use super::FileKind;
use super::catalog::LOOSE_FILES;

pub struct LooseFiles {
    pub(super) languages: &'static [&'static str],
    /// One of these in a folder makes a project of everything under it. Answers name the first.
    pub project_files: &'static [&'static str],
}

impl LooseFiles {
    /// None if the servers for this kind of file search the whole workspace.
    pub fn of(kind: &FileKind) -> Option<&'static LooseFiles> {
        LOOSE_FILES.iter().find(|rule| rule.covers(kind))
    }

    pub fn covers(&self, kind: &FileKind) -> bool {
        kind.language.is_some_and(|language| self.languages.contains(&language))
    }
}
