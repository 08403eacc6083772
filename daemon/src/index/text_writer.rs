//! Changes the text index. A few files go to the overlay; more go straight to tantivy and show after a commit.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};

use tantivy::indexer::{IndexWriterOptions, LogMergePolicy, UserOperation};
use tantivy::{Index, IndexWriter, TantivyError};

use super::base::{CommittedIndex, SCHEMA};
use super::document::{FileDocument, FileKey};
use super::integrity::SegmentFiles;
use super::text::TextIndex;

const MAX_OVERLAY_FILES: usize = 64;
const MAX_OVERLAY_BYTES: usize = 1 << 20;
const MAX_REPLACED_FILES: usize = 1024;
const WRITER_MEMORY_BYTES: usize = 48 << 20;
/// A segment is rewritten once this share of it is deleted.
const MERGE_DELETED_SHARE: f32 = 0.25;

pub struct TextWriter {
    folder: PathBuf,
    view: TextIndex,
    /// Started on first need, and then kept so that its merges can finish in the background.
    writer: Option<IndexWriter>,
    /// Whether the writer holds files that the view lacks.
    has_spilled: bool,
    failure: Option<TantivyError>,
}

impl TextWriter {
    /// Opens what `folder` holds. A damaged index is discarded, so the result may be empty.
    pub fn open(folder: PathBuf) -> TextWriter {
        let view = TextIndex { base: Arc::new(load_or_discard(&folder)), ..TextIndex::default() };
        TextWriter { folder, view, writer: None, has_spilled: false, failure: None }
    }

    pub fn view(&self) -> &TextIndex {
        &self.view
    }

    /// Whether a commit has to come before the view is used.
    pub fn needs_commit(&self) -> bool {
        self.has_spilled || self.view.replaced.len() > MAX_REPLACED_FILES
    }

    /// Adds a file that the index does not hold. A failure to write shows at the next commit.
    pub fn add(&mut self, file: FileDocument) {
        let overlay = &mut self.view.overlay;
        let bytes = || overlay.iter().map(|file| file.size_bytes()).sum::<usize>() + file.size_bytes();
        if !self.has_spilled && overlay.len() < MAX_OVERLAY_FILES && bytes() <= MAX_OVERLAY_BYTES {
            return overlay.push(Arc::new(file));
        }
        self.has_spilled = true;
        if self.failure.is_none() {
            self.failure = self.write(&file).err();
        }
    }

    pub fn remove(&mut self, key: FileKey) {
        self.view.hide(key);
        if let Some(writer) = self.writer.as_ref().filter(|_| self.has_spilled) {
            writer.delete_term(SCHEMA.key_term(key));
        }
    }

    /// Removes every file that `is_wanted` turns down.
    pub fn retain(&mut self, is_wanted: impl Fn(FileKey) -> bool) {
        let keys = (0..self.view.slot_limit() as u32).map(|slot| self.view.key(slot));
        let unwanted: Vec<FileKey> = keys.filter(|&key| !is_wanted(key)).collect();
        unwanted.into_iter().for_each(|key| self.remove(key));
    }

    /// Makes everything durable and empties the overlay. After a failure the view is what the disk still holds plus
    /// the overlay, and the caller has to compare it with its files.
    pub fn commit(&mut self) -> io::Result<()> {
        if !self.has_spilled && self.view.overlay.is_empty() && self.view.replaced.is_empty() {
            return Ok(());
        }
        let outcome = self.try_commit();
        self.has_spilled = false;
        outcome.map_err(|error| {
            // A refused document only says that a worker has died. Joining the workers tells why.
            let is_refusal = matches!(error, TantivyError::ErrorInThread(_));
            let cause = self.writer.take().filter(|_| is_refusal).and_then(|mut writer| writer.prepare_commit().err());
            self.restart_from(load_or_discard(&self.folder));
            system_error(&cause.unwrap_or(error))
        })
    }

    /// Checks the committed files, and drops them all if one is damaged. Returns whether it did; the view is then only
    /// the overlay, and the caller has to compare it with its files.
    pub fn discard_if_damaged(&mut self) -> bool {
        let Err(cause) = guarded(|| Ok(self.view.base.files.check_again()?)) else { return false };
        tracing::warn!("rebuilding the text index in {}: {cause}", self.folder.display());
        self.view.base.files.mark_damaged();
        (self.writer, self.has_spilled, self.failure) = (None, false, None);
        _ = fs::remove_dir_all(&self.folder);
        self.restart_from(CommittedIndex::default());
        true
    }

    fn restart_from(&mut self, base: CommittedIndex) {
        let overlay = std::mem::take(&mut self.view.overlay);
        let replaced = overlay.iter().filter_map(|file| base.run_of_key.get(&file.key).copied()).collect();
        self.view = TextIndex { base: Arc::new(base), replaced, overlay };
    }

    fn try_commit(&mut self) -> tantivy::Result<()> {
        if let Some(failure) = self.failure.take() {
            return Err(failure);
        }
        self.spill()?;
        for file in self.view.overlay.clone() {
            self.write(&file)?;
        }
        let writer = self.writer()?;
        writer.commit()?;
        let index = writer.index().clone();
        let base = CommittedIndex::load(&index, &self.folder, &self.view.base.files)?;
        self.view = TextIndex { base: Arc::new(base), ..TextIndex::default() };
        Ok(())
    }

    fn write(&mut self, file: &FileDocument) -> tantivy::Result<()> {
        self.spill()?;
        self.writer()?.run(SCHEMA.documents(file).into_iter().map(UserOperation::Add))?;
        Ok(())
    }

    /// Passes the removals so far to tantivy, ahead of any addition that has the same key.
    fn spill(&mut self) -> tantivy::Result<()> {
        self.has_spilled = true;
        let base = self.view.base.clone();
        for run in std::mem::take(&mut self.view.replaced) {
            self.writer()?.delete_term(SCHEMA.key_term(base.runs[run as usize].key));
        }
        Ok(())
    }

    fn writer(&mut self) -> tantivy::Result<&mut IndexWriter> {
        match &mut self.writer {
            Some(writer) => Ok(writer),
            vacant => Ok(vacant.insert(start_writer(&self.folder, &self.view.base)?)),
        }
    }
}

fn start_writer(folder: &Path, base: &CommittedIndex) -> tantivy::Result<IndexWriter> {
    let index = if base.runs.is_empty() {
        _ = fs::remove_dir_all(folder);
        fs::create_dir_all(folder)?;
        Index::create_in_dir(folder, SCHEMA.tantivy.clone())?
    } else {
        Index::open_in_dir(folder)?
    };
    let threads = std::thread::available_parallelism().map_or(1, |cores| (cores.get() / 3).clamp(1, 3));
    let options = IndexWriterOptions::builder().memory_budget_per_thread(WRITER_MEMORY_BYTES);
    let writer = index.writer_with_options(options.num_worker_threads(threads).num_merge_threads(1).build())?;
    let mut policy = LogMergePolicy::default();
    policy.set_del_docs_ratio_before_merge(MERGE_DELETED_SHARE);
    writer.set_merge_policy(Box::new(policy));
    Ok(writer)
}

fn load_or_discard(folder: &Path) -> CommittedIndex {
    if !folder.exists() {
        return CommittedIndex::default();
    }
    let load = || {
        let index = Index::open_in_dir(folder)?;
        anyhow::ensure!(index.schema() == SCHEMA.tantivy, "it has another schema");
        // Opening a segment trusts the lengths in its files, so this cannot wait for the check that loading makes.
        anyhow::ensure!(index.validate_checksum()?.is_empty(), "a file fails its checksum");
        Ok(CommittedIndex::load(&index, folder, &SegmentFiles::default())?)
    };
    guarded(load).unwrap_or_else(|cause| {
        tracing::warn!("rebuilding the text index in {}: {cause}", folder.display());
        CommittedIndex::default()
    })
}

/// tantivy may panic on a garbled footer, which it has to read to find the checksum.
fn guarded<T>(read: impl FnOnce() -> anyhow::Result<T>) -> anyhow::Result<T> {
    catch_unwind(AssertUnwindSafe(read)).unwrap_or_else(|_| Err(anyhow::anyhow!("it cannot be read")))
}

/// The cause of a failure in words for a user. tantivy often passes it on only as debug text inside another error.
fn system_error(error: &TantivyError) -> io::Error {
    let text = format!("{error:?}");
    tracing::warn!("cannot commit the text index: {text}");
    let number_after = |mark| text.split_once(mark)?.1.split([',', ')']).next()?.parse().ok();
    let code = ["Os { code: ", "(os error "].into_iter().find_map(number_after);
    code.map_or_else(|| io::Error::other("the daemon's log has the cause"), io::Error::from_raw_os_error)
}
