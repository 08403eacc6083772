//! Small steps on escaped relative paths, for the search of modules.

use super::SourceFile;
use crate::model::RelPath;

/// How many folders two paths begin with alike.
pub fn shared_folders(a: &RelPath, b: &RelPath) -> usize {
    a.folder().split('/').zip(b.folder().split('/')).take_while(|(a, b)| a == b).count()
}

/// Joins paths that have no `..` in them. Either may be empty.
pub fn below(folder: &str, relative: &str) -> String {
    if folder.is_empty() || relative.is_empty() { [folder, relative].concat() } else { format!("{folder}/{relative}") }
}

pub fn parent(path: &str) -> Option<&str> {
    (!path.is_empty()).then(|| path.rsplit_once('/').map_or("", |(folder, _)| folder))
}

pub fn last_part(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// The folders around a file, innermost first, up to the root.
pub fn folders_around(file: &SourceFile) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(file.path.folder()), |folder| parent(folder))
}
