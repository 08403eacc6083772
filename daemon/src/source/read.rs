//! The one way to a file's content, from the disk or from elsewhere: never through a link, never past a limit, and
//! never that of a secret.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use rustix::fs::FileType;
use rustix::io::Errno;

use super::disk::{self, Stamp};
use super::{Root, SkipReason, skip};
use crate::model::{ContentId, RelPath, Text};

/// One version of a text file.
#[derive(Debug)]
pub struct LoadedText {
    pub content: ContentId,
    /// Taken before reading, so that a write during the read leaves a stamp that differs.
    pub stamp: Stamp,
    pub text: Text,
    /// Some bytes could not be decoded, and stand in the text as U+FFFD.
    pub is_lossy: bool,
    /// The text is the file's bytes, unchanged.
    pub is_plain_utf8: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ReadFailure {
    #[error("no such file")]
    Gone,
    #[error(transparent)]
    Skipped(#[from] SkipReason),
}

impl From<Errno> for ReadFailure {
    fn from(errno: Errno) -> ReadFailure {
        match errno {
            Errno::NOENT | Errno::NOTDIR => ReadFailure::Gone,
            Errno::LOOP => SkipReason::Link.into(),
            Errno::NXIO => SkipReason::NotRegular.into(),
            _ => io::Error::from(errno).into(),
        }
    }
}

impl From<io::Error> for ReadFailure {
    fn from(error: io::Error) -> ReadFailure {
        SkipReason::Unreadable(error.to_string()).into()
    }
}

/// Where the files of a workspace are read from. Each source refuses links and files past the limit, and [`read`]
/// holds them all to the same rules for secrets and binary files.
pub trait ContentSource: Send + Sync {
    /// The folder that paths are relative to.
    fn root(&self) -> &Root;

    /// Replaces what `into` holds with the bytes of a file, whatever they are. Show them only if their hash is that of
    /// a version which [`read`] has admitted.
    fn read_bytes(&self, path: &RelPath, max_bytes: u64, into: &mut Vec<u8>) -> Result<Stamp, ReadFailure>;

    /// Whether the first bytes show that a file is no text, if the source can tell without reading the rest.
    fn starts_as_binary(&self, _path: &RelPath) -> bool {
        false
    }
}

/// The disk. Excludes are applied by the walk, from which the paths come.
impl ContentSource for Root {
    fn root(&self) -> &Root {
        self
    }

    fn read_bytes(&self, path: &RelPath, max_bytes: u64, into: &mut Vec<u8>) -> Result<Stamp, ReadFailure> {
        read_file(&self.absolute(path), max_bytes, into)
    }

    fn starts_as_binary(&self, path: &RelPath) -> bool {
        let mut start = [0; 4096];
        let length = disk::open_file(&self.absolute(path)).and_then(|file| rustix::io::read(&file, &mut start[..]));
        length.is_ok_and(|length| encoding_rs::UTF_8.decode(&start[..length]).0.contains('\0'))
    }
}

pub fn read(source: &dyn ContentSource, path: &RelPath, max_bytes: u64) -> Result<LoadedText, ReadFailure> {
    let mut bytes = Vec::new();
    let stamp = source.read_bytes(path, max_bytes, &mut bytes)?;
    // The root's own name counts: it may be `.aws`.
    if skip::has_secret_name(&source.root().absolute(path)) {
        return Err(SkipReason::SecretName.into());
    }
    Ok(LoadedText { stamp, ..decode(path, &bytes)? })
}

/// What [`read`] makes of these bytes, without a stamp.
pub fn decode(path: &RelPath, bytes: &[u8]) -> Result<LoadedText, SkipReason> {
    if skip::has_secret_name(&path.to_path()) {
        return Err(SkipReason::SecretName);
    }
    let (text, _, is_lossy) = encoding_rs::UTF_8.decode(bytes);
    if memchr::memchr(0, text.as_bytes()).is_some() {
        return Err(SkipReason::Binary);
    }
    if skip::is_private_key(path, &text) {
        return Err(SkipReason::PrivateKey);
    }
    if skip::holds_credentials(path, &text) {
        return Err(SkipReason::SecretName);
    }
    let text = Text::new(text);
    let is_plain_utf8 = text.as_str().as_bytes() == bytes;
    Ok(LoadedText { content: ContentId::of(bytes), stamp: Stamp::default(), text, is_lossy, is_plain_utf8 })
}

pub(super) fn read_file(path: &Path, limit: u64, into: &mut Vec<u8>) -> Result<Stamp, ReadFailure> {
    let file = disk::open_file(path)?;
    let stat = rustix::fs::fstat(&file)?;
    let stamp = Stamp::of(&stat);
    match disk::kind_of(&stat) {
        FileType::RegularFile if stamp.size <= limit => {}
        FileType::RegularFile => return Err(SkipReason::TooLarge { size: stamp.size, limit }.into()),
        FileType::Directory => return Err(ReadFailure::Gone),
        _ => return Err(SkipReason::NotRegular.into()),
    }
    into.clear();
    // With a byte to spare, one read shows that the file ends where `fstat` said.
    into.reserve(stamp.size as usize + 1);
    rustix::io::retry_on_intr(|| rustix::io::read(&file, rustix::buffer::spare_capacity(into)))?;
    if into.len() as u64 != stamp.size {
        File::from(file).take(limit.saturating_add(1).saturating_sub(into.len() as u64)).read_to_end(into)?;
    }
    match into.len() as u64 {
        size if size > limit => Err(SkipReason::TooLarge { size, limit }.into()),
        _ => Ok(stamp),
    }
}
