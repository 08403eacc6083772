//! The disk with an editor's unsaved buffers in place of their files.

use std::collections::BTreeMap;
use std::sync::Arc;

use ctxd_proto::{MAX_BUFFER_BYTES, MAX_BUFFERS};

use super::{ContentSource, ReadFailure, Root, SkipReason, Stamp};
use crate::model::{PathError, RelPath};

pub struct Buffers {
    root: Root,
    texts: BTreeMap<RelPath, Arc<str>>,
}

#[derive(Debug, thiserror::Error)]
pub enum BufferError {
    #[error("a request takes at most {MAX_BUFFERS} unsaved buffers, and this has {0}; save some")]
    TooMany(usize),
    #[error("a request takes at most {MAX_BUFFER_BYTES} bytes of unsaved buffers, and this has {0}; save some")]
    TooLarge(usize),
    #[error("cannot use a buffer: {0}")]
    Outside(#[from] PathError),
    #[error("a buffer has no path; give that of its file")]
    Unnamed,
    #[error("there are two buffers for {0}; give one")]
    Twice(RelPath),
}

impl Buffers {
    /// Takes each text with its path as a user gives it.
    pub fn new(root: &Root, given: &[(String, Arc<str>)]) -> Result<Buffers, BufferError> {
        let bytes: usize = given.iter().map(|(_, text)| text.len()).sum();
        if given.len() > MAX_BUFFERS {
            return Err(BufferError::TooMany(given.len()));
        } else if bytes > MAX_BUFFER_BYTES {
            return Err(BufferError::TooLarge(bytes));
        }
        let mut texts = BTreeMap::new();
        for (path, text) in given {
            let path = root.relativize(path)?;
            if path.is_root() {
                return Err(BufferError::Unnamed);
            } else if texts.insert(path.clone(), text.clone()).is_some() {
                return Err(BufferError::Twice(path));
            }
        }
        Ok(Buffers::of(root, texts))
    }

    /// Without a request's limits.
    pub fn of(root: &Root, texts: BTreeMap<RelPath, Arc<str>>) -> Buffers {
        Buffers { root: root.clone(), texts }
    }

    /// In path order.
    pub fn paths(&self) -> Vec<RelPath> {
        self.texts.keys().cloned().collect()
    }

    /// Lets the disk show again.
    pub fn remove(&mut self, path: &RelPath) {
        self.texts.remove(path);
    }

    pub fn has_same_texts(&self, other: &Buffers) -> bool {
        self.texts == other.texts
    }
}

impl ContentSource for Buffers {
    fn root(&self) -> &Root {
        &self.root
    }

    fn read_bytes(&self, path: &RelPath, max_bytes: u64, into: &mut Vec<u8>) -> Result<Stamp, ReadFailure> {
        let Some(text) = self.texts.get(path) else { return self.root.read_bytes(path, max_bytes, into) };
        let size = text.len() as u64;
        if size > max_bytes {
            return Err(SkipReason::TooLarge { size, limit: max_bytes }.into());
        }
        text.as_bytes().clone_into(into);
        Ok(Stamp { size, ..Stamp::default() })
    }

    fn starts_as_binary(&self, path: &RelPath) -> bool {
        self.texts.get(path).map_or_else(|| self.root.starts_as_binary(path), |text| text.contains('\0'))
    }
}
