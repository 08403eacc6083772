//! `repository.toml`: the list of where a repository was seen, which says whose the memories beside it are.

use std::fs;
use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::time::UNIX_EPOCH;

use serde::{Deserialize, Serialize};

use super::MemoryError;
use super::durable::FolderLock;
use crate::config::FormatVersion;
use crate::model::unescape_path;

pub(super) const LOCATIONS_FILE: &str = "repository.toml";

#[derive(Serialize, Deserialize)]
struct LocationsFile {
    #[serde(default)]
    format: FormatVersion,
    places: Vec<RepositoryLocation>,
}

/// One clone or folder, as it was when it last used the memories.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct RepositoryLocation {
    /// The main work tree, or the root of a folder without git.
    pub path: String,
    /// Inode and birth time, which a rename keeps.
    pub folder: Option<String>,
    pub origin: Option<String>,
    /// Any commit that it held.
    pub commit: Option<String>,
}

impl RepositoryLocation {
    pub fn is_gone(&self) -> bool {
        let path = unescape_path(&self.path);
        !path.is_dir() || folder_identity(&path) != self.folder
    }
}

/// What a folder's file says.
pub(super) struct Locations {
    /// Of a damaged file, those that can still be made out.
    pub known: Vec<RepositoryLocation>,
    /// Why the file does not read. Such a file is never overwritten.
    pub damage: Option<String>,
}

impl Locations {
    /// A missing file lists none.
    pub fn read(folder: &Path) -> Locations {
        let bytes = match fs::read(folder.join(LOCATIONS_FILE)) {
            Ok(bytes) => bytes,
            Err(error) => {
                let damage = (error.kind() != io::ErrorKind::NotFound).then(|| error.to_string());
                return Locations { known: Vec::new(), damage };
            }
        };
        let text = encoding_rs::UTF_8.decode(&bytes).0;
        match toml::from_str::<LocationsFile>(&text) {
            Ok(file) => Locations { known: file.places, damage: None },
            Err(error) => Locations { known: salvage(&text), damage: Some(error.message().trim().replace('\n', ", ")) },
        }
    }

    pub fn write(writer: &FolderLock, folder: &Path, places: Vec<RepositoryLocation>) -> Result<(), MemoryError> {
        let text = toml::to_string(&LocationsFile { format: FormatVersion, places });
        writer.write(&folder.join(LOCATIONS_FILE), &text.expect("locations hold only strings"))
    }
}

/// Reads line by line and passes over what makes no sense, such as the markers of a merge conflict.
fn salvage(text: &str) -> Vec<RepositoryLocation> {
    let mut known: Vec<RepositoryLocation> = Vec::new();
    for (key, value) in text.lines().filter_map(|line| line.parse::<toml::Table>().ok()).flatten() {
        let toml::Value::String(value) = value else { continue };
        match (key.as_str(), known.last_mut()) {
            ("path", _) => known.push(RepositoryLocation { path: value, ..RepositoryLocation::default() }),
            ("folder", Some(last)) => _ = last.folder.get_or_insert(value),
            ("origin", Some(last)) => _ = last.origin.get_or_insert(value),
            ("commit", Some(last)) => _ = last.commit.get_or_insert(value),
            _ => {}
        }
    }
    known
}

/// None where the file system keeps no birth time, since an inode alone is soon given to another folder.
pub(super) fn folder_identity(path: &Path) -> Option<String> {
    let metadata = fs::metadata(path).ok()?;
    let born = metadata.created().ok()?.duration_since(UNIX_EPOCH).ok().filter(|born| !born.is_zero())?;
    Some(format!("{}@{}", metadata.ino(), born.as_nanos()))
}
