//! What git knows of a checkout. Only reads, and runs no program that the repository's settings name.

mod authors;
mod commit;
mod folders;
mod forge;
mod identity;
mod index;
mod log;
mod pack_cache;
mod permalink;
mod recent;
mod references;
mod reftable;
mod since;
mod status;
mod submodules;

use std::path::{Path, PathBuf};

use gix::bstr::BString;
use gix::config::Source;
use gix::open::Options;
use gix::sec::Trust;

pub use self::commit::Commit;
pub(super) use self::folders::GitFolders;
pub use self::log::{ChangedBlob, CommitMessage, GitId, Log, LogEntry, MissingObject};
pub use self::permalink::{NoPermalink, Permalink, permalink};
pub use self::references::Head;
pub use self::since::{BaseCommit, TouchedFile};
pub(super) use self::submodules::{GIT_MODULES, declared_submodules};
use super::{Root, SkipReason};
use crate::model::{RelPath, clip, escape_path};

const MAX_CAUSE_BYTES: usize = 300;

#[derive(Debug, thiserror::Error)]
pub enum GitError {
    #[error("cannot read the git repository: {}; see what `git status` says", cause_of(.0))]
    Unreadable(#[from] gix::Error),
    #[error("cannot open the git repository of {work_tree}: {cause}; see what `git status` says")]
    Unopened { work_tree: String, cause: String },
    #[error("git's index is damaged; see what `git status` says")]
    DamagedIndex,
    #[error("cannot read the repository's reftables: {0}; see what `git status` says")]
    Reftable(String),
    #[error("{0:?} needs the reflog, which ctxd cannot read from reftables; give the id that `git rev-parse` prints")]
    ReftableLog(String),
    #[error("{0:?} names no commit here; give one branch, tag or commit, such as HEAD~1, and fetch it if need be")]
    UnknownRevision(String),
    #[error("{0} is not a regular file, and reading it as git does might never end; remove it")]
    SpecialRulesFile(RelPath),
}

/// gix's own message often says only what it was doing.
fn cause_of(error: &gix::Error) -> String {
    // Its own words would quote the settings, where a remote's address may hold a token.
    if let Some(syntax) = error.downcast_any_ref::<gix::config::parse::Error>() {
        return format!("a file of git's settings has a syntax error on line {}", syntax.line_number());
    }
    let mut causes: Vec<String> = error.iter_errors().map(ToString::to_string).collect();
    causes.dedup();
    clip(&causes.join(": ").replace(char::is_control, " "), MAX_CAUSE_BYTES).into_owned()
}

/// Call this before anything that walks the work tree, which would wait for ever on a FIFO in place of a rules file.
pub fn check_walkable<'a>(mut skipped: impl Iterator<Item = (&'a RelPath, &'a SkipReason)>) -> Result<(), GitError> {
    let is_special = |(path, reason): &(&RelPath, &SkipReason)| {
        **reason == SkipReason::NotRegular && [".gitignore", ".gitattributes", GIT_MODULES].contains(&path.file_name())
    };
    skipped.find(is_special).map_or(Ok(()), |(path, _)| Err(GitError::SpecialRulesFile(path.clone())))
}

/// A repository with a work tree.
#[derive(Clone)]
pub struct Repository {
    work_tree: PathBuf,
    folders: GitFolders,
    has_reftables: bool,
    shared: gix::ThreadSafeRepository,
}

impl Repository {
    /// The nearest repository that opens, whose work tree is `root` or holds it.
    pub fn discover(root: &Root) -> Option<Repository> {
        root.path().ancestors().find_map(|folder| Repository::open(folder).ok()?)
    }

    /// The nearest repository at or above a canonical path, or why it does not open.
    pub fn around(path: &Path) -> Result<Option<Repository>, GitError> {
        path.ancestors().find_map(|folder| Repository::open(folder).transpose()).transpose()
    }

    /// The repository whose work tree is exactly this canonical path.
    pub fn open(work_tree: &Path) -> Result<Option<Repository>, GitError> {
        let unopened = |cause: String| GitError::Unopened { work_tree: escape_path(work_tree), cause };
        let Some(folders) = GitFolders::of(work_tree) else {
            let is_dangling = work_tree.join(".git").is_file();
            return if is_dangling { Err(unopened("its .git file points to no repository".into())) } else { Ok(None) };
        };
        // gix reports a folder that it may not enter as one that is no repository.
        folders.own.join("HEAD").symlink_metadata().map_err(|error| unopened(error.to_string()))?;
        let repository = gix::open_opts(work_tree, options()).map_err(|error| unopened(cause_of(&error)))?;
        let has_reftables = match repository.config_snapshot().string("extensions.refStorage") {
            Some(format) if format == "reftable" => true,
            Some(format) if format != "files" => {
                return Err(unopened(format!("ctxd cannot read references in the format {format:?}")));
            }
            _ => false,
        };
        let has_work_tree = repository.workdir().is_some();
        let shared = repository.into_sync();
        Ok(has_work_tree.then(|| Repository { work_tree: work_tree.to_owned(), folders, has_reftables, shared }))
    }

    /// The submodule or clone at a path within this work tree. It is never reached through a link.
    fn nested(&self, absolute: &Path) -> Option<Repository> {
        GitFolders::of(absolute).filter(|nested| nested.common != self.folders.common)?;
        Repository::open(&absolute.canonicalize().ok().filter(|real| real == absolute)?).ok()?
    }

    pub fn work_tree(&self) -> &Path {
        &self.work_tree
    }

    /// The canonical folder that all worktrees of the repository share.
    pub fn common_dir(&self) -> &Path {
        &self.folders.common
    }

    fn local(&self) -> gix::Repository {
        self.shared.to_thread_local()
    }

    /// Opens the repository deaf to every setting that can name a program: comparing a file with the index would
    /// else run the `clean` filter that the checkout chose.
    fn without_programs(&self) -> Result<gix::Repository, GitError> {
        let excludes = folders::excludes_file(&self.work_tree, self.configured_excludes_file())
            .map(|file| BString::from([b"core.excludesFile=", file.as_os_str().as_encoded_bytes()].concat()));
        let options = options().filter_config_section(|section| section.source == Source::Api);
        Ok(gix::open_opts(&self.work_tree, options.config_overrides(excludes))?)
    }

    pub(super) fn configured_excludes_file(&self) -> Option<PathBuf> {
        self.local().config_snapshot().trusted_path("core.excludesFile").ok().flatten()
    }
}

/// gix hides the remotes and excludes of a repository that another user owns, lest its settings name a program. None is
/// run here whoever the owner is, so all repositories are read alike.
fn options() -> Options {
    Options::default().with_enforced_trust(Trust::Full)
}
