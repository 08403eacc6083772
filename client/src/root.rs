//! Which folder a client works on when nobody names one.

use std::path::{Path, PathBuf};

/// The git work tree around `folder`. A repository of dotfiles in the home folder encloses every project, and is none.
pub fn enclosing_work_tree(folder: &Path) -> Option<&Path> {
    let is_work_tree = |folder: &&Path| folder.join(".git").is_file() || folder.join(".git/HEAD").exists();
    folder.ancestors().find(is_work_tree).filter(|folder| !is_too_wide(folder))
}

/// The enclosing work tree, else `folder` itself.
pub fn discover(folder: &Path) -> &Path {
    enclosing_work_tree(folder).unwrap_or(folder)
}

/// Whether `folder` is `/` or the home folder, where programs start that were started nowhere in particular.
pub fn is_too_wide(folder: &Path) -> bool {
    let home = std::env::home_dir().and_then(|home| home.canonicalize().ok());
    folder.parent().is_none() || home.as_deref() == Some(folder)
}

/// The path with its symbolic links resolved, as far as it exists.
pub fn without_links(path: &Path) -> PathBuf {
    let real = |start: &Path| Some(start.canonicalize().ok()?.iter().chain(path.strip_prefix(start).ok()?).collect());
    path.ancestors().find_map(real).unwrap_or_else(|| path.to_owned())
}
