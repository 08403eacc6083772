//! Files by name, and the manifests of packages. Each is worked out on first need and kept until a file changes.

use std::hash::BuildHasher;
use std::path::PathBuf;
use std::sync::Arc;

use rustc_hash::FxBuildHasher;

use super::{Files, SourceFile};
use crate::model::RelPath;

/// A workspace may be a folder within a package. Its manifest is sought this many folders up.
const MAX_FOLDERS_ABOVE: usize = 3;

/// Every path under the hash of its file's name, sorted by that and then by path.
struct ByName(Vec<(u64, RelPath)>);

/// In path order.
pub fn files_named(files: &dyn Files, name: &str) -> Vec<SourceFile> {
    let ByName(all) = &*files.memoize("", || {
        let hashed = |file: SourceFile| (FxBuildHasher.hash_one(file.path.file_name()), file.path);
        let mut all: Vec<_> = files.under(&RelPath::root()).map(hashed).collect();
        all.sort_by_key(|(hash, _)| *hash);
        let bytes = size_of_val(&all[..]);
        (ByName(all), bytes)
    });
    let wanted = FxBuildHasher.hash_one(name);
    let alike = all[all.partition_point(|(hash, _)| *hash < wanted)..].iter().take_while(|(hash, _)| *hash == wanted);
    alike.filter(|(_, path)| path.file_name() == name).filter_map(|(_, path)| files.file(path.as_str())).collect()
}

/// What is read from one kind of manifest.
pub trait Manifest: Sized + Send + Sync + 'static {
    const FILE_NAME: &'static str;

    /// `folder` is absolute.
    fn parse(folder: PathBuf, text: &str) -> Option<Self>;
}

/// Those of the workspace and, if its root has none, the nearest one above.
pub fn manifests<M: Manifest>(files: &dyn Files) -> Arc<Vec<M>> {
    files.memoize("", || {
        let mut bytes = 0;
        let mut parse = |folder: PathBuf, text: &str| {
            bytes += text.len();
            M::parse(folder, text)
        };
        let read = |file: SourceFile| parse(files.absolute(&file.path.parent()?), files.text(&file.path)?.as_str());
        let mut all: Vec<M> = files_named(files, M::FILE_NAME).into_iter().filter_map(read).collect();
        let depth = if files.file(M::FILE_NAME).is_some() { 0 } else { MAX_FOLDERS_ABOVE };
        let mut above = files.root().ancestors().skip(1).take(depth);
        all.extend(above.find_map(|it| parse(it.to_owned(), files.text_above(&it.join(M::FILE_NAME))?.as_str())));
        (all, bytes)
    })
}
