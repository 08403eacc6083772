//! Finds the file that a frame of a stack trace means, when the trace was made somewhere else: in a container, in CI,
//! or by an installed copy.

use crate::model::unescape_path;
use crate::workspace::{File, Snapshot};

/// Folders that installing a package drops from its paths.
const SOURCE_FOLDERS: [&str; 2] = ["src", "lib"];

/// The one file whose whole path ends `frame`, or else that ends with all of `frame`, as a Java frame's bare name does.
/// A path that exists on this machine is another file, unless it is of the same size, as an installed copy is.
pub fn file_of_frame<'a>(snapshot: &'a Snapshot, frame: &str) -> Option<&'a File> {
    let frame = frame.strip_prefix("file://").unwrap_or(frame);
    if let Ok(file) = snapshot.locate(frame) {
        return Some(file);
    }
    let size_here = snapshot.root().path().join(unescape_path(frame)).metadata().map(|found| found.len()).ok();
    let size_here = size_here.filter(|_| snapshot.fence().is_none());
    let frame = &frame.replace('\\', "/");
    let fit = |file: &'a File| Some((fitting_parts(frame, file.path.as_str())?, file));
    let name = frame.rsplit('/').next()?;
    let mut fits: Vec<_> = snapshot.files().filter(|file| file.path.file_name() == name).filter_map(fit).collect();
    fits.sort_by_key(|(parts, _)| *parts);
    let (parts, best) = fits.pop()?;
    let is_only_one = fits.last().is_none_or(|(second, _)| *second < parts);
    (is_only_one && size_here.is_none_or(|size| size == best.stamp.size)).then_some(best)
}

/// Sharing only an ending is not enough, or a library's `db/models/base.py` would pass for `shop/models/base.py`.
/// Nor is a top-level file's name, which any library may have too.
fn fitting_parts(frame: &str, path: &str) -> Option<usize> {
    let (frame, path): (Vec<_>, Vec<_>) = (frame.split('/').collect(), path.split('/').collect());
    let shared = frame.iter().rev().zip(path.iter().rev()).take_while(|(a, b)| a == b).count();
    let is_whole_path = path[..path.len() - shared].iter().all(|folder| SOURCE_FOLDERS.contains(folder));
    (shared == frame.len() || is_whole_path && shared > 1).then_some(shared)
}
