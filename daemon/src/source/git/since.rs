//! The commit that work is compared with, and the files that differ from it.

use std::path::PathBuf;

use gix::dir::walk::EmissionMode;

use super::{Commit, GitError, Repository};

/// The commit that work is compared with.
pub struct BaseCommit {
    pub commit: Commit,
    /// The revision that was named is no ancestor of HEAD, so this is where the two parted.
    pub is_fork_point: bool,
}

impl BaseCommit {
    pub fn revision(&self) -> Option<String> {
        self.commit.id()
    }
}

/// A file that may differ from a commit.
pub struct TouchedFile {
    pub absolute: PathBuf,
    /// A sparse checkout leaves it out, so it is absent without having been deleted.
    pub is_left_out: bool,
}

impl Repository {
    /// Reads a revision as git does; HEAD if it is empty.
    pub fn base(&self, revision: &str) -> Result<BaseCommit, GitError> {
        let (repository, head) = (self.local(), self.head_id()?);
        if revision.is_empty() || revision == "HEAD" {
            return Ok(BaseCommit { commit: Commit::new(self, head), is_fork_point: false });
        }
        let named = self.commit_named(revision)?;
        // What others have added to `main` since a branch left it is no part of that branch's work.
        let fork_point = head.and_then(|head| repository.merge_base(head, named).ok()?).map(gix::Id::detach);
        let commit = fork_point.unwrap_or(named);
        Ok(BaseCommit { commit: Commit::new(self, Some(commit)), is_fork_point: commit != named })
    }
}

impl Commit {
    /// What is committed, staged, edited or untracked since, in submodules too. A file that was changed and changed
    /// back may be among them, and a submodule that cannot be compared stands for its files. Walks the work tree.
    pub fn touched_since(&self) -> Result<Vec<TouchedFile>, GitError> {
        let mut differences = self.repository().differences(self.object_id(), Some(EmissionMode::Matching))?;
        let submodules = differences.submodules.into_iter().map(|(folder, _)| folder);
        differences.paths.extend(submodules.filter(|folder| folder.join(".git").exists()));
        let mut touched = Vec::new();
        for absolute in differences.paths {
            let nested = self.repository().nested(&absolute);
            match nested.map(|nested| Commit::new(&nested, self.submodule_id(&absolute)).touched_since()) {
                Some(Ok(inner)) => touched.extend(inner),
                _ => touched.push(TouchedFile { is_left_out: differences.left_out.contains(&absolute), absolute }),
            }
        }
        Ok(touched)
    }
}
