//! Who committed the present text of the files in a folder.

use std::path::Path;

use rustc_hash::FxHashMap;

use super::{GitId, Log, MissingObject};
use crate::model::RelPath;

const MAX_COMMITS: usize = 50_000;

impl Log {
    /// For each of `files`, which `head` has in `folder`, the author of the commit that brought that version. A merge
    /// is followed to the side that it came from. A file is left out if that commit lies beyond this clone or the limit.
    pub fn authors(
        &self,
        head: GitId,
        folder: &Path,
        files: Vec<(RelPath, GitId)>,
    ) -> Result<FxHashMap<(RelPath, GitId), String>, MissingObject> {
        let (mut authors, mut pending) = (FxHashMap::default(), vec![(head, files)]);
        for _ in 0..MAX_COMMITS {
            let Some((commit, mut files)) = pending.pop().filter(|(_, files)| !files.is_empty()) else { break };
            let entry = self.entry(commit)?;
            let own = self.tree_at(entry.tree, folder)?;
            for &parent in &entry.parents {
                let older = match self.tree_at(self.entry(parent)?.tree, folder)? {
                    same if same == own => std::mem::take(&mut files),
                    Some(tree) => {
                        let (had, _) = self.files(tree)?;
                        files.extract_if(.., |file| had.binary_search(file).is_ok()).collect()
                    }
                    None => Vec::new(),
                };
                pending.extend((!older.is_empty()).then_some((parent, older)));
            }
            if !files.is_empty() && !entry.is_cut_off {
                let author = self.message(commit)?.author;
                authors.extend(files.into_iter().map(|file| (file, author.clone())));
            }
        }
        Ok(authors)
    }
}
