//! Lists and reads the files of memories in one folder.

use std::fs::{self, Metadata};
use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use jiff::Timestamp;

use super::record::Memory;
use crate::model::escape_path;

const MAX_FILE_BYTES: u64 = 256 << 10;

/// Differs once a file has been written or replaced.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct FileStamp(u64, u64, i64, i64);

impl FileStamp {
    pub fn of(metadata: &Metadata) -> FileStamp {
        FileStamp(metadata.ino(), metadata.len(), metadata.ctime(), metadata.ctime_nsec())
    }

    pub fn of_path(path: &Path) -> Option<FileStamp> {
        fs::metadata(path).ok().as_ref().map(FileStamp::of)
    }
}

pub(super) struct MemoryFile {
    /// Without `.md`.
    pub name: String,
    pub path: PathBuf,
    pub metadata: Metadata,
}

/// In order. A folder that does not exist is empty.
pub(super) fn list(folder: &Path, problems: &mut Vec<String>) -> Vec<PathBuf> {
    let listed = fs::read_dir(folder).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<PathBuf> = listed.unwrap_or_else(|error: io::Error| {
        if error.kind() != io::ErrorKind::NotFound {
            problems.push(format!("cannot list {}: {error}; make it a readable folder", escape_path(folder)));
        }
        Vec::new()
    });
    paths.sort_by(|a, b| a.as_os_str().cmp(b.as_os_str()));
    paths
}

/// In order, and without what editors leave beside a file.
pub(super) fn memory_files(folder: &Path, problems: &mut Vec<String>) -> Vec<MemoryFile> {
    let describe = |path: PathBuf| {
        let name = escape_path(path.file_name()?.as_ref());
        let name = name.strip_suffix(".md").filter(|name| !name.is_empty() && !name.starts_with('.'))?.to_owned();
        Some(MemoryFile { name, metadata: fs::metadata(&path).ok()?, path })
    };
    list(folder, problems).into_iter().filter_map(describe).collect()
}

pub(super) fn read_memory(MemoryFile { path, metadata, .. }: &MemoryFile) -> Result<Memory, String> {
    if !metadata.is_file() || metadata.len() > MAX_FILE_BYTES {
        return Err(format!("it is not a regular file of at most {MAX_FILE_BYTES} bytes"));
    }
    let bytes = fs::read(path).map_err(|error| error.to_string())?;
    let (text, _, is_lossy) = encoding_rs::UTF_8.decode(&bytes);
    if is_lossy {
        return Err("it is not UTF-8".into());
    }
    let modified = metadata.modified().ok().and_then(|time| Timestamp::try_from(time).ok());
    Memory::from_file(&text, modified.unwrap_or_default())
}
