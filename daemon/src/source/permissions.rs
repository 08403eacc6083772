//! The daemon makes its files private. This opens up those that it writes for others to read.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

/// Gives a file below `top`, and the folders between the two, the permissions of `top`.
pub fn share_as(top: &Path, file: &Path) {
    let Ok(mode) = top.metadata().map(|it| it.permissions().mode() & 0o2777) else { return };
    for path in file.ancestors().take_while(|it| *it != top) {
        _ = fs::set_permissions(path, Permissions::from_mode(if path == file { mode & 0o666 } else { mode }));
    }
}
