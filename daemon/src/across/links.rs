//! The pairs of checkouts that the user has linked. A plain file of the user's, which no checkout can add to.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::config::FormatVersion;
use crate::config::user_file::{self, UserFileError};
use crate::model::{escape_path, unescape_path};

const FILE_NAME: &str = "links.toml";
/// Each is a workspace that a question opens.
pub const MAX_LINKS: usize = 32;

#[derive(Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Links {
    version: FormatVersion,
    links: BTreeSet<[String; 2]>,
}

/// A link holds both ways.
pub fn of(data_folder: &Path, root: &Path) -> Result<Vec<PathBuf>, UserFileError> {
    let (Links { links, .. }, own) = (user_file::load(&data_folder.join(FILE_NAME))?, escape_path(root));
    let others = links.iter().filter(|pair| pair.contains(&own)).flatten().filter(|it| **it != own);
    Ok(BTreeSet::from_iter(others).into_iter().map(|it| unescape_path(it)).collect())
}

/// Returns whether that was a change.
pub fn set(data_folder: &Path, one: &Path, other: &Path, is_linked: bool) -> Result<bool, UserFileError> {
    let pair = [one, other].map(escape_path);
    user_file::update(&data_folder.join(FILE_NAME), |Links { links, .. }: &mut Links| {
        let was_linked = links.extract_if(.., |known| pair.iter().all(|it| known.contains(it))).count() > 0;
        links.extend(is_linked.then_some(pair));
        was_linked != is_linked
    })
}
