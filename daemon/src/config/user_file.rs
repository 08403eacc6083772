//! A TOML file of the user's that ctxd changes on request. A damaged one is never overwritten.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use parking_lot::Mutex;
use serde::Serialize;
use serde::de::DeserializeOwned;

/// Held from reading a file until it is replaced.
static WRITING: Mutex<()> = Mutex::new(());

#[derive(Debug, thiserror::Error)]
#[error("cannot use {file}: {source}; correct or remove that file")]
pub struct UserFileError {
    file: PathBuf,
    source: io::Error,
}

/// A missing file means the default.
pub fn load<T: Default + DeserializeOwned>(file: &Path) -> Result<T, UserFileError> {
    let loaded = match fs::read(file) {
        Ok(bytes) => toml::from_str(&encoding_rs::UTF_8.decode(&bytes).0).map_err(io::Error::other),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(T::default()),
        Err(error) => Err(error),
    };
    loaded.map_err(|source| UserFileError { file: file.to_owned(), source })
}

/// The change is on disk when this returns.
pub fn update<T: Default + DeserializeOwned + Serialize, R>(
    file: &Path,
    change: impl FnOnce(&mut T) -> R,
) -> Result<R, UserFileError> {
    let _writing = WRITING.lock();
    let mut value = load(file)?;
    let (outcome, folder) = (change(&mut value), file.parent().unwrap_or(file));
    let write = || {
        fs::create_dir_all(folder)?;
        let mut next = tempfile::NamedTempFile::new_in(folder)?;
        next.write_all(toml::to_string_pretty(&value).map_err(io::Error::other)?.as_bytes())?;
        next.as_file().sync_all()?;
        next.persist(file)?;
        File::open(folder)?.sync_all()
    };
    write().map(|()| outcome).map_err(|source| UserFileError { file: file.to_owned(), source })
}
