//! Paths inside a workspace, held in the escaped form that lets any Linux file name travel as text.

use std::fmt;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

pub use ctxd_escape::{escape_path, unescape_path};
use serde::{Deserialize, Serialize};

/// A path below a root, without `.` or `..`; the empty path is the root itself. It is held in escaped form.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct RelPath(Arc<str>);

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("{path} is outside the workspace; give a path inside its root")]
pub struct PathError {
    pub path: String,
}

impl RelPath {
    pub fn root() -> RelPath {
        RelPath::default()
    }

    /// Reads an escaped relative path.
    pub fn parse(escaped: &str) -> Result<RelPath, PathError> {
        RelPath::from_path(&unescape_path(escaped))
    }

    /// Normalises a relative path by its text alone, and refuses one that leaves the root.
    pub fn from_path(path: &Path) -> Result<RelPath, PathError> {
        let mut normal = PathBuf::new();
        for component in path.components() {
            match component {
                Component::Normal(name) => normal.push(name),
                Component::CurDir => {}
                Component::ParentDir if normal.pop() => {}
                _ => return Err(PathError { path: escape_path(path) }),
            }
        }
        Ok(RelPath(escape_path(&normal).into()))
    }

    /// The one exception: names a file outside the index by its escaped absolute path, or by its URI.
    pub fn outside(name: &str) -> RelPath {
        RelPath(name.into())
    }

    /// The escaped form, as answers print it.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// The real bytes, to be joined to a root.
    pub fn to_path(&self) -> PathBuf {
        unescape_path(&self.0)
    }

    pub fn is_root(&self) -> bool {
        self.0.is_empty()
    }

    /// Appends an escaped relative path, which may hold `..`.
    pub fn join(&self, relative: &str) -> Result<RelPath, PathError> {
        RelPath::from_path(&self.to_path().join(unescape_path(relative)))
    }

    /// The enclosing folder; none for the root.
    pub fn parent(&self) -> Option<RelPath> {
        (!self.is_root()).then(|| RelPath(self.folder().into()))
    }

    /// The escaped form of the enclosing folder.
    pub fn folder(&self) -> &str {
        self.0.rsplit_once('/').map_or("", |(folder, _)| folder)
    }

    pub fn file_name(&self) -> &str {
        self.0.rsplit_once('/').map_or(&self.0, |(_, name)| name)
    }

    /// The file name up to its last dot. A leading dot does not count.
    pub fn stem(&self) -> &str {
        self.split_extension().map_or(self.file_name(), |(stem, _)| stem)
    }

    pub fn extension(&self) -> Option<&str> {
        self.split_extension().map(|(_, extension)| extension)
    }

    fn split_extension(&self) -> Option<(&str, &str)> {
        self.file_name().rsplit_once('.').filter(|(stem, _)| !stem.is_empty())
    }

    /// Whether this is `scope` or lies below it.
    pub fn is_under(&self, scope: &RelPath) -> bool {
        scope.is_root() || self.0.strip_prefix(&*scope.0).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
    }
}

impl std::borrow::Borrow<str> for RelPath {
    fn borrow(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for RelPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// The first few paths, and the number of the rest.
pub fn some_of(paths: &[&RelPath]) -> String {
    const NAMED: usize = 3;
    super::first_of(paths, NAMED)
}

#[cfg(test)]
mod tests {
    use std::ffi::OsString;
    use std::os::unix::ffi::OsStringExt;

    use super::*;

    #[test]
    fn any_file_name_survives_the_escape() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..2000 {
            let bytes: Vec<u8> = (0..8).map(|_| *random.choice(b"\\x41\n\xff\xc3\xa9 ").unwrap()).collect();
            let path = PathBuf::from(OsString::from_vec(bytes));
            assert_eq!(unescape_path(&escape_path(&path)), path);
        }
    }

    #[test]
    fn a_path_cannot_leave_the_root() {
        assert_eq!(RelPath::parse("./a/../b//c/").unwrap().as_str(), "b/c");
        for outside in ["../a", "a/../../b", "/etc/passwd", r"\x2e\x2e/a"] {
            assert!(RelPath::parse(outside).is_err(), "{outside}");
        }
    }

    #[test]
    fn a_folder_does_not_hold_its_longer_namesake() {
        let path = |text| RelPath::parse(text).unwrap();
        assert!(path("src/a.rs").is_under(&path("src")));
        assert!(!path("src2/a.rs").is_under(&path("src")));
    }
}
