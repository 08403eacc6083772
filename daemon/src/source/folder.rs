//! Decides which entries of a folder belong to the workspace, and which are ignored or skipped. The same rules apply to
//! a whole walk and to a single saved file.

use std::ffi::OsStr;
use std::path::Path;
use std::sync::Arc;

use rustix::fs::FileType;

use super::checkout::WalkedWorkTree;
use super::disk::DirectoryEntry;
use super::git::{GIT_MODULES, declared_submodules};
use super::patterns::Patterns;
use super::probes::Effect;
use super::{Absence, Root, SkipReason, Watcher, skip};
use crate::model::RelPath;

const GIT: &str = ".git";
const GIT_IGNORE: &str = ".gitignore";
pub(super) const OWN_IGNORE: &str = ".ctxdignore";
const VERSION_CONTROL: &[&str] = &[GIT, ".hg", ".jj", ".svn"];
const DEPENDENCY_FOLDERS: &[&str] = &["bower_components", "jspm_packages", "node_modules"];
/// Entries which show that a tool made the folder that holds them.
const TOOL_TAGS: &[(&str, SkipReason)] = &[
    ("pyvenv.cfg", SkipReason::VirtualEnvironment),
    ("conda-meta", SkipReason::VirtualEnvironment),
    ("CACHEDIR.TAG", SkipReason::Cache),
];

/// Below the top of a work tree. It is no part of any workspace, so that a memory never reads as code.
pub const TEAM_MEMORY_FOLDER: &str = ".ctxd/memory";

pub fn is_team_memory(absolute: &Path) -> bool {
    absolute.ancestors().take(2).any(|path| path.ends_with(TEAM_MEMORY_FOLDER))
}

/// Whether an entry of this name bears on everything in its folder.
pub(super) fn sets_rules(name: &str) -> bool {
    [GIT, GIT_IGNORE, GIT_MODULES, OWN_IGNORE].contains(&name) || TOOL_TAGS.iter().any(|(tag, _)| *tag == name)
}

/// Whether a folder with an entry of this name may have [`Folder::absences`].
pub(super) fn may_tell_absences(name: &OsStr) -> bool {
    name == GIT || name == GIT_MODULES
}

/// What the user has told ctxd to leave out. Unlike git's rules, this covers tracked files too.
#[derive(Clone, Default)]
pub(super) struct Exclusions {
    configured: Patterns,
    /// Of the `.ctxdignore` files.
    pub own: Patterns,
}

impl Exclusions {
    pub fn new(root: &Root, excludes: &[String], own: Patterns) -> Exclusions {
        Exclusions { configured: Patterns::default().with_text(root.path(), &excludes.join("\n")), own }
    }

    pub fn reason(&self, absolute: &Path, is_folder: bool) -> Option<SkipReason> {
        if self.configured.exclude(absolute, is_folder) {
            return Some(SkipReason::Excluded);
        }
        self.own.exclude(absolute, is_folder).then_some(SkipReason::IgnoreFile)
    }
}

/// The rules in force in one folder.
#[derive(Clone, Default)]
pub(super) struct Folder {
    pub checkout: Option<Arc<WalkedWorkTree>>,
    git_patterns: Patterns,
    exclusions: Exclusions,
    /// Set in a folder that would be left out but for the tracked files in it: what becomes of the others.
    untracked: Option<Refusal>,
}

#[derive(Clone)]
pub(super) enum Refusal {
    /// Git ignores it, so nobody looks for it in the workspace.
    Ignored,
    Skipped(SkipReason),
}

impl Folder {
    /// What the root inherits from the work tree that it lies in, and from the configuration.
    pub fn above(root: &Root, excludes: &[String], watcher: &Watcher) -> Folder {
        let found = root.path().ancestors().find_map(|folder| WalkedWorkTree::open(folder, &RelPath::root(), watcher));
        let Some(checkout) = found else {
            return Folder { exclusions: Exclusions::new(root, excludes, Patterns::default()), ..Folder::default() };
        };
        let work_tree = checkout.work_tree();
        for outer in root.path().ancestors().skip(1).take_while(|outer| outer.starts_with(work_tree)) {
            for name in [GIT_IGNORE, OWN_IGNORE] {
                watcher.probe(outer.join(name), Effect::Rules(RelPath::root()));
            }
        }
        let own = Patterns::above(root.path(), work_tree, Patterns::default(), OWN_IGNORE);
        Folder {
            git_patterns: Patterns::above(root.path(), work_tree, checkout.patterns(), GIT_IGNORE),
            exclusions: Exclusions::new(root, excludes, own),
            checkout: Some(Arc::new(checkout)),
            untracked: None,
        }
    }

    /// Judges an entry by its name and kind. A subfolder that passes inherits the rules that are returned.
    pub fn admit(&self, path: &RelPath, absolute: &Path, kind: FileType) -> Result<Folder, Refusal> {
        let is_folder = kind == FileType::Directory;
        if VERSION_CONTROL.contains(&path.file_name()) || is_folder && absolute.ends_with(TEAM_MEMORY_FOLDER) {
            return Err(Refusal::Ignored);
        }
        let untracked = if self.git_patterns.exclude(absolute, is_folder) {
            Some(Refusal::Ignored)
        } else if self.untracked.is_none() && is_folder && DEPENDENCY_FOLDERS.contains(&path.file_name()) {
            Some(Refusal::Skipped(SkipReason::Dependencies))
        } else {
            self.untracked.clone()
        };
        if let Some(refusal) = untracked.as_ref().filter(|_| !self.tracks(absolute)) {
            return Err(refusal.clone());
        }
        if let Some(reason) = self.exclusions.reason(absolute, is_folder) {
            return Err(Refusal::Skipped(reason));
        }
        Err(Refusal::Skipped(match kind {
            FileType::RegularFile if skip::has_secret_name(absolute) => SkipReason::SecretName,
            FileType::RegularFile | FileType::Directory => return Ok(Folder { untracked, ..self.clone() }),
            FileType::Symlink => SkipReason::Link,
            _ => SkipReason::NotRegular,
        }))
    }

    /// Adds to inherited rules what a folder's own entries say, which may be that it is to be left out.
    pub fn enter(
        mut self,
        path: &RelPath,
        absolute: &Path,
        entries: &[DirectoryEntry],
        watcher: &Watcher,
    ) -> Result<Folder, SkipReason> {
        let holds = |name: &str| entries.iter().any(|entry| entry.name == name);
        if path.is_root() {
            return Ok(self.with_ignore_files(absolute, holds));
        }
        if holds(GIT)
            && let Some(nested) = WalkedWorkTree::open(absolute, path, watcher)
        {
            if self.checkout.is_some_and(|outer| nested.is_worktree_of(&outer)) {
                return Err(SkipReason::NestedWorktree);
            }
            // A submodule or a clone answers to its own repository alone.
            self.git_patterns = nested.patterns();
            self.checkout = Some(Arc::new(nested));
            self.untracked = None;
        } else if let Some((_, reason)) = TOOL_TAGS.iter().find(|(tag, _)| holds(tag)) {
            if !self.tracks(absolute) {
                return Err(reason.clone());
            }
            self.untracked.get_or_insert(Refusal::Skipped(reason.clone()));
        }
        Ok(self.with_ignore_files(absolute, holds))
    }

    /// What the checkout that begins in this folder may lack. An archive of one has only its `.gitmodules` to say so.
    pub fn absences(&self, root: &Root, path: &RelPath) -> Vec<Absence> {
        let absolute = root.absolute(path);
        let begun = self.checkout.iter().filter(|checkout| path.is_root() || checkout.work_tree() == absolute);
        let declared = declared_submodules(&absolute).into_iter().filter_map(|it| root.strip(&it.absolute));
        begun.flat_map(|checkout| checkout.absences(root)).chain(declared.map(Absence::Submodule)).collect()
    }

    /// Whether this folder is in the workspace only for the sake of its tracked files.
    pub fn is_tracked_only(&self) -> bool {
        self.untracked.is_some()
    }

    fn with_ignore_files(mut self, folder: &Path, holds: impl Fn(&str) -> bool) -> Folder {
        if holds(GIT_IGNORE) {
            self.git_patterns = self.git_patterns.with_file(folder, &folder.join(GIT_IGNORE));
        }
        if holds(OWN_IGNORE) {
            self.exclusions.own = self.exclusions.own.with_file(folder, &folder.join(OWN_IGNORE));
        }
        self
    }

    fn tracks(&self, absolute: &Path) -> bool {
        self.checkout.as_ref().is_some_and(|checkout| checkout.tracks(absolute))
    }
}
