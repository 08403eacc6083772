//! Some files as a pack of the team's store: their bytes, and the facts and the text index that were made of them.
//!
//! Every release can read the bytes. The rest serves only one that would have made the same, and another makes it again.

use std::sync::Arc;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::analyze::analyze_text;
use super::files::{File, FileEntry};
use crate::index::{FORMAT_VERSION, FileDocument, PortableIndex, TextIndex};
use crate::model::{ContentId, FileFacts, Handle, RelPath};
use crate::source::{self, Stamp};
use crate::store::StoreKey;
use crate::syntax::EXTRACTOR_VERSION;
use crate::team::{Extent, Pack, PackWriter, TeamError};

pub(super) const MAKER: u64 = (FORMAT_VERSION as u64) << 32 | EXTRACTOR_VERSION as u64;
/// What one pack may claim to hold.
const MAX_DOCUMENTS: u64 = 4 << 20;
const MAX_TEXT_BYTES: usize = 256 << 20;
const DAMAGED: TeamError = TeamError::Damaged("a pack of files");

pub struct FileToPack {
    pub path: RelPath,
    pub counts_as_test: Option<bool>,
    pub bytes: Vec<u8>,
}

#[derive(Serialize, Deserialize)]
struct Header {
    files: Vec<PackedFile>,
    maker: u64,
    derived: Extent,
}

#[derive(Serialize, Deserialize)]
struct PackedFile {
    path: String,
    counts_as_test: Option<bool>,
    bytes: Extent,
}

#[derive(Serialize, Deserialize)]
struct Derived {
    /// One for each of the header's, with its facts.
    files: Vec<(FileEntry, Extent)>,
    index: Vec<(String, Extent)>,
}

pub struct FilePack {
    pub pack: Pack,
    pub(super) files: Vec<File>,
    /// The bytes and the facts of each.
    parts: Vec<(Extent, Extent)>,
    pub(super) text: TextIndex,
}

impl FilePack {
    /// Fails if a file is one that no workspace would hold.
    pub(super) fn write(files: &[FileToPack]) -> Result<Vec<u8>, TeamError> {
        let derive = |FileToPack { path, counts_as_test, bytes }: &FileToPack| {
            let loaded = source::decode(path, bytes).map_err(|_| DAMAGED)?;
            let (file, facts) = analyze_text(path, &loaded, *counts_as_test);
            let stamp = Stamp { size: bytes.len() as u64, ..Stamp::default() };
            let file = FileEntry { stamp, ..file };
            let document = FileDocument::new(path, loaded.content, file.role, &facts, &loaded.text);
            Ok(((file, postcard::to_stdvec(&facts).map_err(|_| DAMAGED)?), document))
        };
        let derived: Vec<_> = files.par_iter().with_max_len(1).map(derive).collect::<Result<_, TeamError>>()?;
        let (derived, documents): (Vec<_>, Vec<_>) = derived.into_iter().unzip();
        let PortableIndex(index) = PortableIndex::of(documents).map_err(|error| TeamError::Cache(error.to_string()))?;
        let mut writer = PackWriter::default();
        let files = Vec::from_iter(files.iter().map(|it| PackedFile {
            path: it.path.to_string(),
            counts_as_test: it.counts_as_test,
            bytes: writer.add(&it.bytes),
        }));
        let derived = Derived {
            files: derived.into_iter().map(|(file, facts)| (file, writer.add(&facts))).collect(),
            index: index.into_iter().map(|(name, bytes)| (name, writer.add(&bytes))).collect(),
        };
        let derived = writer.add_value(&derived);
        Ok(writer.finish(&Header { files, maker: MAKER, derived }))
    }

    /// Whether this release can use its facts and its index.
    pub fn is_current(pack: &Pack) -> bool {
        pack.header::<Header>().is_some_and(|header| header.maker == MAKER)
    }

    /// What any release can read of it.
    pub(super) fn contents(pack: &Pack) -> Result<Vec<FileToPack>, TeamError> {
        let mut total = 0;
        let read = |PackedFile { path, counts_as_test, bytes }| {
            let bytes = pack.part(bytes)?;
            total += bytes.len();
            (total <= MAX_TEXT_BYTES).then_some(FileToPack { path: path_of(&path)?, counts_as_test, bytes })
        };
        pack.header::<Header>().and_then(|header| header.files.into_iter().map(read).collect()).ok_or(DAMAGED)
    }

    /// It has to be [current](FilePack::is_current).
    pub fn open(pack: Pack) -> Result<FilePack, TeamError> {
        let header: Header = pack.header().ok_or(DAMAGED)?;
        let derived = pack.value(header.derived).filter(|it: &Derived| it.files.len() == header.files.len());
        let Derived { files: entries, index } = derived.ok_or(DAMAGED)?;
        let (mut files, mut parts) = (Vec::new(), Vec::new());
        for ((packed, (file, facts)), place) in header.files.into_iter().zip(entries).zip(0..) {
            let path = path_of(&packed.path).ok_or(DAMAGED)?;
            let published_facts = Some(StoreKey::published(pack.id().as_str(), place));
            files.push(Arc::new(FileEntry { handle_bucket: Handle::bucket_of(&path), path, published_facts, ..file }));
            parts.push((packed.bytes, facts));
        }
        let documents: u64 = files.iter().map(|file| 1 + u64::from(file.chunk_count)).sum();
        let mut total = 0;
        let read = |(name, extent)| {
            let bytes = pack.part(extent)?;
            total += bytes.len();
            (total <= MAX_TEXT_BYTES && documents <= MAX_DOCUMENTS).then_some((name, bytes))
        };
        let index = PortableIndex(index.into_iter().map(read).collect::<Option<_>>().ok_or(DAMAGED)?);
        let text = std::panic::catch_unwind(|| index.open(documents)).map_err(|_| DAMAGED)?.map_err(|_| DAMAGED)?;
        Ok(FilePack { pack, files, parts, text })
    }

    /// What tells each of its files from other versions.
    pub fn versions(&self) -> impl Iterator<Item = (RelPath, ContentId, Option<bool>)> {
        self.files.iter().map(|file| (file.path.clone(), file.content, file.counts_as_test))
    }

    pub(super) fn bytes(&self, place: usize) -> Option<Vec<u8>> {
        let bytes = self.pack.part(self.parts[place].0).filter(|it| ContentId::of(it) == self.files[place].content);
        bytes.is_none().then(|| self.pack.mark_failed());
        bytes
    }

    /// With the number of bytes that they were decoded from.
    pub(super) fn facts(&self, place: usize) -> Option<(FileFacts, usize)> {
        let bytes = self.pack.part(self.parts[place].1)?;
        Some((postcard::from_bytes(&bytes).ok().filter(FileFacts::has_no_cycles)?, bytes.len()))
    }
}

/// None unless it is the normal form of a file's path inside a repository.
fn path_of(written: &str) -> Option<RelPath> {
    RelPath::parse(written).ok().filter(|path| path.as_str() == written && !path.is_root())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pack_names_no_path_outside_its_repository() {
        assert!(path_of("src/a.py").is_some());
        assert!(["", "/etc/passwd", "../a.py", "src/../a.py", "a\n.py"].into_iter().all(|it| path_of(it).is_none()));
    }
}
