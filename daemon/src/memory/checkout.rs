//! Tells whether a checkout is the repository that was seen at some location, without writing anything into it.
//!
//! A path alone would lose the memories in a move, and the first commit alone would join all projects that began as one
//! template.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use super::locations::{RepositoryLocation, folder_identity};
use crate::model::{escape_path, stable_hash, unescape_path};
use crate::source::Root;
use crate::source::git::Repository;

const MAX_NAME_CHARS: usize = 40;

/// How sure it is that a checkout is the repository of a location.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kinship {
    /// It is the same folder, has the same origin, or has taken the path of one that is gone and holds its commit.
    Certain,
    /// The folder is gone, and this one took its path or holds its commit. A copy of the same template would too.
    Successor,
}

pub(super) struct RepositoryCheckout {
    pub repository: Option<Repository>,
    /// The top of this work tree, from which ties count their paths.
    pub top: PathBuf,
    anchor: PathBuf,
    root: PathBuf,
    /// As they were when the repository was opened.
    marks: Marks,
}

/// What changes when another project takes the path, git arrives or leaves, or a remote is set.
#[derive(PartialEq)]
struct Marks {
    top: Option<String>,
    git: Option<String>,
    settings: Option<(u64, i64, i64)>,
}

impl Marks {
    fn of(top: &Path, repository: Option<&Repository>) -> Marks {
        let settings = repository.and_then(|repository| fs::metadata(repository.common_dir().join("config")).ok());
        Marks {
            top: folder_identity(top),
            git: folder_identity(&top.join(".git")),
            settings: settings.map(|file| (file.ino(), file.ctime(), file.ctime_nsec())),
        }
    }
}

impl RepositoryCheckout {
    pub fn of(root: &Root) -> RepositoryCheckout {
        // A repository of dotfiles in the home folder encloses every project, and is none of them.
        let repository =
            Repository::discover(root).filter(|it| it.work_tree() == root.path() || !is_home(it.work_tree()));
        let top = repository.as_ref().map_or(root.path(), Repository::work_tree).to_owned();
        let anchor = match repository.as_ref().map(Repository::common_dir) {
            // Not `.git` itself, so that a folder keeps its memories through `git init`.
            Some(common) if common.ends_with(".git") => common.parent().unwrap_or(common).to_owned(),
            Some(common) => common.to_owned(),
            None => top.clone(),
        };
        RepositoryCheckout {
            marks: Marks::of(&top, repository.as_ref()),
            repository,
            top,
            anchor,
            root: root.path().to_owned(),
        }
    }

    pub fn is_outdated(&self) -> bool {
        Marks::of(&self.top, self.repository.as_ref()) != self.marks
    }

    pub fn location(&self) -> RepositoryLocation {
        RepositoryLocation {
            path: escape_path(&self.anchor),
            folder: folder_identity(&self.anchor),
            origin: self.origin(),
            commit: self.repository.as_ref().and_then(|repository| repository.head().revision),
        }
    }

    /// `here` is this checkout's [`location`](Self::location).
    pub fn kinship(&self, here: &RepositoryLocation, known: &RepositoryLocation) -> Option<Kinship> {
        let is_same_path = here.path == known.path;
        let is_same_folder = if known.folder.is_some() { here.folder == known.folder } else { is_same_path };
        if is_same_folder || here.origin.is_some() && here.origin == known.origin {
            return Some(Kinship::Certain);
        }
        let holds_commit = known.commit.as_ref().map(|commit| self.has_commit(commit));
        // Another project's folder is not looked at: it may be on a mount that does not answer.
        if holds_commit == Some(false) && (known.origin.is_some() || here.origin.is_none()) {
            return None;
        }
        if !known.is_gone() {
            // The other clone may have got its origin since it last used the memories.
            let is_same_origin = here.origin.is_some() && present_origin(known) == here.origin;
            return is_same_origin.then_some(Kinship::Certain);
        }
        match holds_commit {
            _ if here.origin.is_some() && known.origin.is_some() => None,
            Some(true) if is_same_path => Some(Kinship::Certain),
            _ => holds_commit.unwrap_or(is_same_path).then_some(Kinship::Successor),
        }
    }

    /// For a location that was seen as a folder without git and is now a part of this repository, its path from the top
    /// of its work tree. That happens at a `git init` above it, or when ctxd learns to read the repository's format.
    pub fn path_of_part(&self, known: &RepositoryLocation) -> Option<PathBuf> {
        // Every project would be a part of a repository of dotfiles.
        if self.repository.is_none() || known.commit.is_some() || known.origin.is_some() || is_home(&self.top) {
            return None;
        }
        let path = unescape_path(&known.path);
        // It may have been renamed, or have moved with the whole repository.
        let moved = path.ancestors().filter_map(|above| Some(self.top.join(path.strip_prefix(above).ok()?)));
        let is_it = |folder: &PathBuf| match known.folder {
            Some(_) => folder_identity(folder) == known.folder,
            None => *folder == path,
        };
        let root = Root::new(&[path.clone(), self.root.clone()].into_iter().chain(moved).find(is_it)?).ok()?;
        let around = RepositoryCheckout::of(&root);
        root.path().strip_prefix(&around.top).ok().filter(|_| around.anchor == self.anchor).map(Path::to_owned)
    }

    pub fn has_commit(&self, commit: &str) -> bool {
        self.repository.as_ref().is_some_and(|repository| repository.has_commit(commit))
    }

    /// A name for its first folder of memories, which people can recognise.
    pub fn new_folder_name(&self) -> String {
        let unique =
            stable_hash(&[escape_path(&self.anchor).as_bytes(), jiff::Timestamp::now().to_string().as_bytes()]);
        format!("{}-{:08x}", self.name(), unique as u32)
    }

    /// Whether this could have come from [`Self::new_folder_name`].
    pub fn is_namesake_of(&self, folder: &Path) -> bool {
        let name = folder.file_name().and_then(|name| name.to_str()?.rsplit_once('-'));
        name.is_some_and(|(name, _)| name == self.name())
    }

    fn name(&self) -> String {
        let name = self.anchor.file_name().unwrap_or_default().to_string_lossy();
        name.chars().filter(|c| c.is_alphanumeric() || "-_".contains(*c)).take(MAX_NAME_CHARS).collect()
    }

    fn origin(&self) -> Option<String> {
        self.repository.as_ref().and_then(Repository::origin)
    }
}

fn is_home(folder: &Path) -> bool {
    std::env::home_dir().and_then(|home| home.canonicalize().ok()).as_deref() == Some(folder)
}

fn present_origin(known: &RepositoryLocation) -> Option<String> {
    let path = unescape_path(&known.path);
    let checkout = RepositoryCheckout::of(&Root::new(&path).ok()?);
    (checkout.anchor == path).then(|| checkout.origin())?
}
