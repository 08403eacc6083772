//! One git work tree as the walk sees it: the rules that it brings, and the files that it tracks. Whatever is read
//! here is probed first, so that a later change is noticed.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use parking_lot::Mutex;

use super::git::{GitError, GitFolders, Head, Repository};
use super::patterns::{Patterns, prefix_length};
use super::probes::Effect;
use super::{Absence, Root, Watcher};
use crate::model::RelPath;

pub(super) struct WalkedWorkTree {
    work_tree: PathBuf,
    folders: GitFolders,
    /// One that does not open still brings its ignore files, and tracks nothing.
    repository: Result<Repository, GitError>,
    ignore_files: Vec<PathBuf>,
    /// In byte order. Read when first needed, which in a checkout without ignored files is never.
    tracked: Mutex<Option<Vec<Box<[u8]>>>>,
}

impl WalkedWorkTree {
    /// `folder` is where the checkout begins in the workspace: the root, if it begins above that.
    pub fn open(work_tree: &Path, folder: &RelPath, watcher: &Watcher) -> Option<WalkedWorkTree> {
        let rules = Effect::Rules(folder.clone());
        let mut repository = Repository::open(work_tree);
        if !matches!(repository, Ok(Some(_))) {
            // `git init` or `git clone` may be about to finish it, or the user to mend it.
            watcher.probe(work_tree.join(".git"), rules.clone());
            repository = Repository::open(work_tree);
        }
        let (repository, folders) = (repository.transpose()?, GitFolders::of(work_tree)?);
        let configured = match &repository {
            Ok(repository) => {
                watcher.probe(repository.index_file(), Effect::Tracked(folder.clone()));
                repository.configured_excludes_file()
            }
            Err(_) => folders.configured_excludes_file(),
        };
        let ignore_files = folders.ignore_files(work_tree, configured);
        for file in folders.config_files().chain(ignore_files.iter().cloned()) {
            watcher.probe(file, rules.clone());
        }
        Some(WalkedWorkTree {
            work_tree: work_tree.to_owned(),
            folders,
            repository,
            ignore_files,
            tracked: Mutex::default(),
        })
    }

    pub fn work_tree(&self) -> &Path {
        &self.work_tree
    }

    pub fn is_worktree_of(&self, other: &WalkedWorkTree) -> bool {
        self.folders.common == other.folders.common
    }

    /// The user's global excludes and `info/exclude`, either of which may be a link.
    pub fn patterns(&self) -> Patterns {
        let files = self.ignore_files.iter().filter_map(|file| file.canonicalize().ok());
        files.fold(Patterns::default(), |patterns, file| patterns.with_file(self.work_tree(), &file))
    }

    pub fn head(&self, watcher: &Watcher) -> Head {
        watcher.remove_probes(|effect| *effect == Effect::Head);
        let Ok(repository) = &self.repository else { return Head::default() };
        watcher.probe(repository.head_file(), Effect::Head);
        for file in repository.branch_files() {
            watcher.probe(file, Effect::Head);
        }
        repository.head()
    }

    /// What the repository has, and the part of its work tree under `root` may lack.
    pub fn absences(&self, root: &Root) -> Vec<Absence> {
        let kept = self.repository.as_ref().map_err(ToString::to_string);
        match kept.and_then(|repository| repository.kept_elsewhere().map_err(|error| error.to_string())) {
            Ok(kept) => {
                let submodules = kept.submodules.iter().filter_map(|path| root.strip(path)).map(Absence::Submodule);
                submodules.chain(kept.sparse.iter().filter_map(|path| root.strip(path)).map(Absence::Sparse)).collect()
            }
            Err(cause) => vec![Absence::TrackedFiles { cause }],
        }
    }

    /// Whether git tracks the file at an absolute path, or anything under the folder there.
    pub fn tracks(&self, path: &Path) -> bool {
        let relative = &path.as_os_str().as_bytes()[prefix_length(self.work_tree())..];
        let mut tracked = self.tracked.lock();
        let tracked = tracked.get_or_insert_with(|| self.tracked_paths());
        let first_from = |start: &[u8]| tracked.get(tracked.partition_point(|path| **path < *start));
        let as_folder = [relative, b"/"].concat();
        first_from(relative).is_some_and(|first| **first == *relative)
            || first_from(&as_folder).is_some_and(|first| first.starts_with(&as_folder))
    }

    /// Reads git's index again. Returns the absolute paths for which an earlier [`WalkedWorkTree::tracks`] may now be wrong.
    pub fn reload_tracked(&self) -> Vec<PathBuf> {
        let mut tracked = self.tracked.lock();
        let Some(before) = tracked.take() else { return Vec::new() };
        let now = tracked.insert(self.tracked_paths());
        if before == *now {
            return Vec::new();
        }
        let removed = before.iter().filter(|path| now.binary_search(path).is_err());
        let added = now.iter().filter(|path| before.binary_search(path).is_err());
        removed.chain(added).map(|path| self.work_tree().join(OsStr::from_bytes(path))).collect()
    }

    fn tracked_paths(&self) -> Vec<Box<[u8]>> {
        self.repository.as_ref().map(Repository::tracked_paths).unwrap_or_default()
    }
}
