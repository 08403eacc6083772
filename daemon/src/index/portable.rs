//! A text index of some files as plain bytes, to be read on another machine.

use std::path::Path;
use std::sync::Arc;

use tantivy::directory::RamDirectory;
use tantivy::indexer::{NoMergePolicy, UserOperation};
use tantivy::{Directory, Index, IndexSettings, IndexWriter, SegmentReader};

use super::base::{CommittedIndex, SCHEMA};
use super::document::FileDocument;
use super::text::TextIndex;

const WRITER_MEMORY_BYTES: usize = 64 << 20;

/// tantivy's files, each with its name.
pub struct PortableIndex(pub Vec<(String, Vec<u8>)>);

impl PortableIndex {
    pub fn of(files: impl IntoIterator<Item = FileDocument>) -> anyhow::Result<PortableIndex> {
        let directory = RamDirectory::create();
        let index = Index::create(directory.clone(), SCHEMA.tantivy.clone(), IndexSettings::default())?;
        let mut writer: IndexWriter = index.writer_with_num_threads(1, WRITER_MEMORY_BYTES)?;
        writer.set_merge_policy(Box::new(NoMergePolicy));
        for file in files {
            writer.run(SCHEMA.documents(&file).into_iter().map(UserOperation::Add))?;
        }
        writer.commit()?;
        writer.wait_merging_threads()?;
        let read = |name: std::path::PathBuf| Ok((name.to_string_lossy().into_owned(), directory.atomic_read(&name)?));
        Ok(PortableIndex(index.directory().list_managed_files().into_iter().map(read).collect::<anyhow::Result<_>>()?))
    }

    /// Fails unless it has just so many documents. It may panic on bytes that tantivy did not write.
    pub fn open(self, documents: u64) -> anyhow::Result<TextIndex> {
        let directory = RamDirectory::create();
        self.0.into_iter().try_for_each(|(name, bytes)| directory.atomic_write(Path::new(&name), &bytes))?;
        let (index, mut base) = (Index::open(directory)?, CommittedIndex::default());
        let segments = index.searchable_segments()?;
        let claimed: u64 = segments.iter().map(|it| u64::from(it.meta().max_doc())).sum();
        anyhow::ensure!(index.schema() == SCHEMA.tantivy && claimed == documents, "it is the index of other files");
        segments.iter().try_for_each(|segment| base.add(&SegmentReader::open(segment)?))?;
        Ok(TextIndex { base: Arc::new(base), ..TextIndex::default() })
    }
}
