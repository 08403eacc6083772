//! The team's memories, which are files of the checkout. Anyone may have written them, so no link among them is
//! followed, and their authors come from git and not from their text.

use std::path::{Path, PathBuf};

use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use super::MemoryError;
use super::files::{MemoryFile, memory_files};
use super::record::{Kind, Memory};
use crate::model::{RelPath, clip, escape_path};
use crate::source::git::{GitId, Repository};
use crate::source::{Root, TEAM_MEMORY_FOLDER, share_as};

const MAX_FILES: usize = 2000;
const MAX_COMMITTED_BYTES: u64 = 256 << 10;
const MAX_AUTHOR_BYTES: usize = 60;
pub(super) const NO_EPISODES: &str = "an episode records a conversation, and is never the team's; give another kind";

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Authorship {
    By(String),
    /// The clone lacks the commit that brought it.
    Unknown,
    Uncommitted,
}

pub(super) struct TeamFolder {
    top: PathBuf,
    pub path: PathBuf,
    /// With the commit that it is of.
    committed: Mutex<(Option<GitId>, FxHashMap<RelPath, Committed>)>,
}

#[derive(Clone)]
struct Committed {
    blob: GitId,
    memory: Option<Memory>,
    author: Option<String>,
}

impl TeamFolder {
    pub fn of(top: &Path) -> TeamFolder {
        TeamFolder { top: top.to_owned(), path: top.join(TEAM_MEMORY_FOLDER), committed: Mutex::default() }
    }

    fn link_on_the_way(&self) -> Option<String> {
        let link = self.path.ancestors().take_while(|it| *it != self.top).find(|it| it.is_symlink())?;
        Some(format!("{} is a symbolic link, which is never followed; make it a folder", escape_path(link)))
    }

    /// A link among them has the metadata of the link, and so reads as damaged.
    pub fn files(&self, problems: &mut Vec<String>) -> Vec<MemoryFile> {
        if self.path.symlink_metadata().is_err() {
            return Vec::new();
        } else if let Some(problem) = self.link_on_the_way() {
            problems.push(problem);
            return Vec::new();
        }
        let mut files = memory_files(&self.path, problems);
        let too_many = || format!("only the first {MAX_FILES} memories in {TEAM_MEMORY_FOLDER} are read; delete some");
        problems.extend((files.len() > MAX_FILES).then(too_many));
        files.truncate(MAX_FILES);
        files
            .into_iter()
            .filter_map(|it| Some(MemoryFile { metadata: it.path.symlink_metadata().ok()?, ..it }))
            .collect()
    }

    pub fn admit(&self, memory: &Memory) -> Result<(), MemoryError> {
        let episode = (memory.header.kind == Kind::Episode).then(|| NO_EPISODES.to_owned());
        episode.or_else(|| self.link_on_the_way()).map_or(Ok(()), |why| Err(MemoryError::Invalid(why)))
    }

    pub fn share(&self, file: &Path) {
        share_as(&self.top, file);
    }

    /// Reads what HEAD has of the folder, unless that is known.
    pub fn follow_head(&self, repository: Option<&Repository>) {
        let Some(log) = repository.and_then(|it| it.log().ok()) else { return };
        let (head, mut known) = (log.head().ok().flatten(), self.committed.lock());
        if known.0 == head {
            return;
        }
        let read = || {
            let (head, root) = (head?, Root::new(&self.top).ok()?);
            let (mut files, _) = log.files(log.tree_at(log.entry(head).ok()?.tree, &self.path).ok()??).ok()?;
            files.truncate(MAX_FILES);
            let earlier = |(path, blob): &(RelPath, GitId)| {
                known.1.get(path).filter(|it| it.blob == *blob && it.author.is_some())
            };
            let new = files.iter().filter(|file| earlier(file).is_none()).cloned().collect();
            let mut authors = log.authors(head, &self.path, new).unwrap_or_default();
            let mut describe = |file: &(RelPath, GitId)| {
                let text = log.text(&root, &file.0, file.1, MAX_COMMITTED_BYTES).ok().and_then(Result::ok);
                Committed {
                    blob: file.1,
                    memory: text.and_then(|it| Memory::from_file(it.text.as_str(), Default::default()).ok()),
                    author: authors
                        .remove(file)
                        .map(|it| clip(&it.replace(char::is_control, " "), MAX_AUTHOR_BYTES).into()),
                }
            };
            Some(files.iter().map(|it| (it.0.clone(), earlier(it).cloned().unwrap_or_else(|| describe(it)))).collect())
        };
        *known = (head, read().unwrap_or_default());
    }

    /// `name` is that of its file, without the extension.
    pub fn authorship(&self, name: &str, memory: &Memory) -> Authorship {
        let says_the_same = |old: &Memory| {
            let [old, new] = [old, memory].map(|it| (&it.content, it.header.kind, &it.header.tags, &it.header.ties));
            old == new
        };
        match self.committed.lock().1.get(format!("{name}.md").as_str()) {
            Some(it) if it.memory.as_ref().is_some_and(says_the_same) => {
                it.author.clone().map_or(Authorship::Unknown, Authorship::By)
            }
            _ => Authorship::Uncommitted,
        }
    }
}
