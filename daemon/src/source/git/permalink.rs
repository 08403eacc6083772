//! Pins lines of a working file to the commit that is checked out, or says why that would mislead.

use std::os::unix::ffi::OsStrExt;

use gix::ObjectId;
use gix::diff::blob::{Algorithm, Diff, InternedInput};
use gix::remote::Direction;

use super::forge::Forge;
use super::{Commit, GitError, Repository};
use crate::model::{Lines, RelPath, Text};
use crate::source::{self, ReadFailure, Revision, Root, SkipReason};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Permalink {
    pub url: String,
    /// Why the link may not open, each in a sentence.
    pub caveats: Vec<String>,
}

#[derive(Debug, thiserror::Error)]
pub enum NoPermalink {
    #[error("this is not in a git repository, so there is no commit to link to")]
    NoRepository,
    #[error("the repository has no commit yet; commit and push first")]
    NoCommit,
    #[error("the repository has no remote on a web host; add one with `git remote add`")]
    NoRemote,
    #[error("the file is not in commit {0:.8}; commit and push it first")]
    NotCommitted(String),
    #[error("these lines differ from commit {0:.8}, so a link would show other code; commit and push them first")]
    Differs(String),
    #[error("the file as commit {0:.8} has it is not read: {1}")]
    Skipped(String, SkipReason),
    #[error(transparent)]
    Git(#[from] GitError),
}

/// A link to `lines` of `text`, which is the file at `path` as it is now; to the whole file if there are none. Lines
/// that have only moved since the commit are linked where they stood. A file in a submodule links to the submodule.
pub fn permalink(
    root: &Root,
    path: &RelPath,
    text: &Text,
    lines: Option<Lines>,
    max_bytes: u64,
) -> Result<Permalink, NoPermalink> {
    let absolute = root.absolute(path);
    let repository = Repository::around(&absolute)?.ok_or(NoPermalink::NoRepository)?;
    let file = absolute.strip_prefix(repository.work_tree()).unwrap_or(&absolute);
    let commit = repository.head_id()?.ok_or(NoPermalink::NoCommit)?;
    let (remote, forge) = repository.forge().ok_or(NoPermalink::NoRemote)?;

    let revision = commit.to_string();
    // The file is indexed, so no setting excludes it.
    let committed =
        match source::read(&Revision::new(root, &Commit::new(&repository, Some(commit)), &[]), path, max_bytes) {
            Ok(loaded) => loaded.text,
            Err(ReadFailure::Gone) => return Err(NoPermalink::NotCommitted(revision)),
            Err(ReadFailure::Skipped(reason)) => return Err(NoPermalink::Skipped(revision, reason)),
        };
    let committed = committed.as_str();
    let lines = match lines {
        Some(lines) => lines_before(committed, text.as_str(), lines).map(Some),
        None => committed.lines().eq(text.as_str().lines()).then_some(None),
    };
    let lines = lines.ok_or_else(|| NoPermalink::Differs(revision.clone()))?;

    let mut caveats = Vec::new();
    if !repository.is_pushed(commit, &remote) {
        caveats.push(format!(
            "no fetched branch of {remote} holds commit {revision:.8}; the link opens once it is pushed"
        ));
    }
    if let Some(host) = forge.unknown_host() {
        caveats.push(format!("{host} is not a known kind of host, so the link is laid out as on GitHub"));
    }
    Ok(Permalink { url: forge.link(&revision, file.as_os_str().as_bytes(), lines), caveats })
}

impl Repository {
    /// The branch's own remote, else origin, else any that is on the web; with its name.
    fn forge(&self) -> Option<(String, Forge)> {
        let repository = self.local();
        let branch = self.head().branch.unwrap_or_default();
        let tracked =
            repository.branch_remote_name(branch.as_str(), Direction::Fetch).map(|name| name.as_bstr().to_string());
        let mut names: Vec<_> = repository.remote_names().iter().map(ToString::to_string).collect();
        names.sort_by_key(|name| (Some(name) != tracked.as_ref(), name != "origin"));
        names.into_iter().find_map(|name| {
            let forge = Forge::of(repository.find_remote(name.as_str()).ok()?.url(Direction::Fetch)?)?;
            Some((name, forge))
        })
    }

    fn is_pushed(&self, commit: ObjectId, remote: &str) -> bool {
        let (repository, tips) = (self.local(), self.tips(&format!("refs/remotes/{remote}/")).unwrap_or_default());
        !tips.is_empty()
            && repository.merge_bases_many(commit, &tips).is_ok_and(|bases| bases.iter().any(|base| *base == commit))
    }
}

/// Where `lines` of `now` stood in `before`, if they stood there just so. Line endings do not count, as git may
/// convert them on checkout.
fn lines_before(before: &str, now: &str, lines: Lines) -> Option<Lines> {
    let mut input = InternedInput::default();
    input.update_before(before.lines());
    input.update_after(now.lines());
    let (start, end) = (lines.first - 1, lines.last);
    let mut first = lines.first;
    for hunk in Diff::compute(Algorithm::Histogram, &input).hunks().take_while(|hunk| hunk.after.start < end) {
        if hunk.after.end > start {
            return None;
        }
        first = lines.first - hunk.after.end + hunk.before.end;
    }
    Some(Lines { first, last: first + lines.count() - 1 })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each letter is a line, and the capitals of `now` are the lines to cite.
    #[track_caller]
    fn check(before: &str, now: &str, expected: Option<(u32, u32)>) {
        let text = |letters: &str, ending| {
            letters.to_lowercase().chars().map(|line| format!("{line}{ending}")).collect::<String>()
        };
        let line = |index: Option<usize>| index.unwrap() as u32 + 1;
        let cited = Lines { first: line(now.find(char::is_uppercase)), last: line(now.rfind(char::is_uppercase)) };
        let found = lines_before(&text(before, "\n"), &text(now, "\r\n"), cited);
        assert_eq!(found.map(|lines| (lines.first, lines.last)), expected);
    }

    #[test]
    fn lines_that_only_moved_are_found_where_they_stood() {
        check("abcd", "aBCd", Some((2, 3)));
        check("abcd", "xyazBCw", Some((2, 3)));
        check("abcde", "CD", Some((3, 4)));
    }

    #[test]
    fn lines_that_changed_are_not() {
        check("abcd", "aBXd", None);
        check("abcd", "aBXCd", None);
        check("abcd", "aBD", None);
    }
}
