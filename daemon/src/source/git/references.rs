//! HEAD, branches and revisions, whether the repository keeps its references in files or in reftables.

use std::collections::BTreeMap;
use std::path::PathBuf;

use gix::ObjectId;
use gix::bstr::{BString, ByteSlice};
use gix::refs::FullName;
use gix::remote::Direction;

use super::reftable::{self, ReferenceTarget};
use super::{GitError, Repository};

/// As in git.
const MAX_SYMBOLIC_STEPS: usize = 5;

/// What is checked out.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Head {
    /// The full id of the commit; none outside git and before the first commit.
    pub revision: Option<String>,
    /// None when HEAD is detached.
    pub branch: Option<String>,
}

impl Repository {
    pub fn head(&self) -> Head {
        let (branch, id) = self.follow_head().unwrap_or_default();
        Head { revision: id.map(|id| id.to_string()), branch: branch.map(|name| name.shorten().to_string()) }
    }

    /// None before the first commit.
    pub(super) fn head_id(&self) -> Result<Option<ObjectId>, GitError> {
        Ok(self.follow_head()?.1)
    }

    /// The branch and the commit.
    fn follow_head(&self) -> Result<(Option<FullName>, Option<ObjectId>), GitError> {
        if self.has_reftables {
            let (name, id) = self.follow("HEAD".into())?;
            return Ok((Some(name).filter(|name| name != "HEAD").and_then(|name| FullName::try_from(name).ok()), id));
        }
        let repository = self.local();
        let head = repository.head()?;
        Ok((head.referent_name().map(ToOwned::to_owned), head.id().map(gix::Id::detach)))
    }

    /// The commit that a revision such as `main~2` names.
    pub(super) fn commit_named(&self, revision: &str) -> Result<ObjectId, GitError> {
        let spelled = if self.has_reftables { self.without_reference(revision)? } else { revision.to_owned() };
        let repository = self.local();
        let commit = repository.rev_parse_single(spelled.as_str()).and_then(|id| id.object()?.peel_to_commit());
        Ok(commit.map_err(|_| GitError::UnknownRevision(revision.to_owned()))?.id().detach())
    }

    /// What the references under `prefix` point to.
    pub(super) fn tips(&self, prefix: &str) -> Result<Vec<ObjectId>, GitError> {
        if self.has_reftables {
            let id = |target| if let ReferenceTarget::Object(id) = target { Some(id) } else { None };
            return Ok(self.in_reftables(prefix.as_bytes())?.into_values().filter_map(id).collect());
        }
        let repository = self.local();
        let references = repository.references()?;
        let branches = references.prefixed(prefix)?;
        Ok(branches.flatten().filter_map(|branch| Some(branch.try_id()?.detach())).collect())
    }

    /// The file that changes when HEAD moves to another branch.
    pub(in crate::source) fn head_file(&self) -> PathBuf {
        if self.has_reftables { reftable::list_file(&self.folders.own) } else { self.folders.own.join("HEAD") }
    }

    /// Where the commit of the current branch may be written.
    pub(in crate::source) fn branch_files(&self) -> Vec<PathBuf> {
        let common = self.common_dir();
        if self.has_reftables {
            return vec![reftable::list_file(common)];
        }
        let loose = self.head().branch.map(|branch| common.join("refs/heads").join(branch));
        loose.into_iter().chain([common.join("packed-refs")]).collect()
    }

    /// Puts an id in place of the reference that a revision begins with, so that gix can work out the rest.
    fn without_reference(&self, revision: &str) -> Result<String, GitError> {
        let (start, steps) = revision.split_at(revision.find(['~', '^']).unwrap_or(revision.len()));
        let (name, selector) = start.split_once("@{").map_or((start, None), |(name, rest)| (name, Some(rest)));
        let name = if matches!(name, "" | "@") { "HEAD" } else { name };
        let places = ["", "refs/", "refs/tags/", "refs/heads/", "refs/remotes/"].map(|place| format!("{place}{name}"));
        for candidate in places.into_iter().chain([format!("refs/remotes/{name}/HEAD")]) {
            let (full_name, Some(id)) = self.follow(candidate.into())? else { continue };
            let id = match selector.map(str::to_ascii_lowercase).as_deref() {
                None => Some(id),
                Some("u}" | "upstream}") => self.tracking(full_name, Direction::Fetch)?,
                Some("push}") => self.tracking(full_name, Direction::Push)?,
                Some(_) => return Err(GitError::ReftableLog(revision.to_owned())),
            };
            return id.map(|id| format!("{id}{steps}")).ok_or_else(|| GitError::UnknownRevision(revision.to_owned()));
        }
        Ok(revision.to_owned())
    }

    /// The commit of the remote branch that a local one tracks.
    fn tracking(&self, branch: BString, direction: Direction) -> Result<Option<ObjectId>, GitError> {
        let Ok(branch) = FullName::try_from(branch) else { return Ok(None) };
        let Some(remote) = self.local().branch_remote_tracking_ref_name(branch.as_ref(), direction) else {
            return Ok(None);
        };
        Ok(self.follow(remote?.as_bstr().to_owned())?.1)
    }

    /// Follows symbolic references through the reftables. Gives the last name, and its object if it exists.
    fn follow(&self, mut name: BString) -> Result<(BString, Option<ObjectId>), GitError> {
        for _ in 0..MAX_SYMBOLIC_STEPS {
            match self.in_reftables(&name)?.remove(&name) {
                Some(ReferenceTarget::Reference(next)) => name = next,
                Some(ReferenceTarget::Object(id)) => return Ok((name, Some(id))),
                None => break,
            }
        }
        Ok((name, None))
    }

    fn in_reftables(&self, prefix: &[u8]) -> Result<BTreeMap<BString, ReferenceTarget>, GitError> {
        let is_of_worktree = !prefix.starts_with_str("refs/")
            || ["refs/bisect/", "refs/rewritten/", "refs/worktree/"].iter().any(|own| prefix.starts_with_str(own));
        let folder = if is_of_worktree { &self.folders.own } else { &self.folders.common };
        reftable::references(folder, prefix).map_err(GitError::Reftable)
    }
}
