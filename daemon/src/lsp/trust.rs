//! The roots whose code the user allows language servers to run. A plain file of the user's, which no checkout can
//! add to.

use std::collections::BTreeSet;
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::config::FormatVersion;
use crate::config::user_file::{self, UserFileError};
use crate::model::escape_path;

const FILE_NAME: &str = "trusted.toml";

#[derive(Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Trusted {
    version: FormatVersion,
    roots: BTreeSet<String>,
}

/// Trust is for exactly this root, so that trusting a folder of projects does not cover what is cloned into it later.
/// A damaged file trusts nothing.
pub fn is_trusted(data_folder: &Path, root: &Path) -> bool {
    user_file::load(&data_folder.join(FILE_NAME)).is_ok_and(|it: Trusted| it.roots.contains(&escape_path(root)))
}

pub fn set_trusted(data_folder: &Path, root: &Path, is_trusted: bool) -> Result<(), UserFileError> {
    user_file::update(&data_folder.join(FILE_NAME), |trusted: &mut Trusted| match is_trusted {
        true => _ = trusted.roots.insert(escape_path(root)),
        false => _ = trusted.roots.remove(&escape_path(root)),
    })
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn trust_covers_one_root_until_it_is_withdrawn() {
        let data = tempfile::tempdir().unwrap();
        let trusts = |root: &str| is_trusted(data.path(), Path::new(root));
        set_trusted(data.path(), Path::new("/src/shop"), true).unwrap();
        assert_eq!(["/src/shop", "/src/shop/vendor", "/src"].map(trusts), [true, false, false]);
        set_trusted(data.path(), Path::new("/src/shop"), false).unwrap();
        assert!(!trusts("/src/shop"));
    }

    #[test]
    fn a_damaged_file_trusts_nothing_and_is_not_overwritten() {
        let data = tempfile::tempdir().unwrap();
        fs::write(data.path().join(FILE_NAME), "roots = ['/a'").unwrap();
        assert!(!is_trusted(data.path(), Path::new("/a")));
        assert!(set_trusted(data.path(), Path::new("/b"), true).unwrap_err().to_string().contains(FILE_NAME));
        assert_eq!(fs::read_to_string(data.path().join(FILE_NAME)).unwrap(), "roots = ['/a'");
    }
}
