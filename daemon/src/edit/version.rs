//! The version of what `extract` shows, by which an edit says which text it means to replace.

use crate::model::stable_hash;
use crate::navigate::Excerpt;
use crate::workspace::{Changed, Snapshot};

/// Eight hexadecimal digits. They depend on the lines alone, so an edit elsewhere in the file leaves them as they are.
pub fn version_of<'a>(snapshot: &Snapshot, excerpts: impl IntoIterator<Item = &'a Excerpt>) -> Result<String, Changed> {
    let mut hash = 0u64;
    for Excerpt { file, lines } in excerpts {
        let text = snapshot.text(file)?;
        let earlier = hash.to_le_bytes();
        let lines = (lines.first..=lines.last).map(|line| text.line(line).as_bytes());
        hash = stable_hash(&Vec::from_iter([&earlier[..]].into_iter().chain(lines)));
    }
    Ok(format!("{:08x}", hash as u32))
}
