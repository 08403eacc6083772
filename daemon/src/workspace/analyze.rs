//! Reads one file and derives what the indexes hold of it. Runs on any thread, and changes nothing but the store.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::Duration;

use super::files::{File, FileEntry, Skipped};
use super::outside::Origin;
use crate::index::FileDocument;
use crate::lang::{self, Language};
use crate::model::{FileFacts, Handle, RelPath, Role, Text};
use crate::source::{self, LoadedText, ReadFailure, Root, SkipReason, Stamp};
use crate::store::{Store, StoreKey};
use crate::{role, syntax};

/// How long a file's times may stand still across writes: a few kernel ticks, or the two seconds of a file system
/// that keeps no fractions.
const FINE_CLOCK_STEP: Duration = Duration::from_millis(30);
const COARSE_CLOCK_STEP: Duration = Duration::from_secs(2);

pub(super) struct AnalysisTask {
    pub path: RelPath,
    /// As the listing gave it.
    pub stamp: Option<Stamp>,
    /// Parse and index it even if its content is known.
    pub is_forced: bool,
    /// What the settings say of the path.
    pub counts_as_test: Option<bool>,
}

pub(super) enum AnalysisOutcome {
    Gone,
    Skipped(Skipped),
    /// The same content under a new stamp.
    Restamped(File),
    Indexed {
        file: File,
        document: FileDocument,
        was_parsed: bool,
    },
}

pub(super) fn analyze(
    root: &Root,
    store: &Store,
    max_bytes: u64,
    task: &AnalysisTask,
    known: Option<&File>,
) -> AnalysisOutcome {
    let began = jiff::Timestamp::now();
    let path = &task.path;
    let loaded = match source::read(root, path, max_bytes) {
        Ok(loaded) => loaded,
        Err(ReadFailure::Gone) => return AnalysisOutcome::Gone,
        Err(ReadFailure::Skipped(reason)) => {
            let is_lasting =
                |stamp: &Stamp| !is_racy(*stamp, began) && !matches!(reason, SkipReason::Unreadable { .. });
            return AnalysisOutcome::Skipped(Skipped { stamp: task.stamp.filter(is_lasting), reason });
        }
    };
    let (content, stamp, text) = (loaded.content, loaded.stamp, &loaded.text);
    let is_racy = is_racy(stamp, began);
    let known = known.filter(|known| known.counts_as_test == task.counts_as_test);
    if let Some(known) = known.filter(|known| known.content == content && !task.is_forced) {
        return AnalysisOutcome::Restamped(Arc::new(FileEntry { stamp, is_racy, ..FileEntry::clone(known) }));
    }
    let language = Language::detect(path, text);
    let role = role::role_with_setting(path, language, text, task.counts_as_test);
    let key = StoreKey::facts(content, language, path);
    let stored = match role {
        Role::Minified => Some(FileFacts::default()),
        _ if task.is_forced => None,
        _ => store.facts_once(key),
    };
    let was_parsed = stored.is_none();
    let facts = stored.unwrap_or_else(|| parse(store, key, language, path, text));
    let file = FileEntry { is_racy, ..entry(path, &loaded, language, role, &facts, task.counts_as_test) };
    AnalysisOutcome::Indexed {
        file: Arc::new(file),
        document: FileDocument::new(path, content, role, &facts, text),
        was_parsed,
    }
}

/// For a text that is no file on disk, and whose facts are therefore not stored.
pub(super) fn analyze_text(
    path: &RelPath,
    loaded: &LoadedText,
    counts_as_test: Option<bool>,
) -> (FileEntry, FileFacts) {
    let language = Language::detect(path, &loaded.text);
    let role = role::role_with_setting(path, language, &loaded.text, counts_as_test);
    let facts = if role == Role::Minified { FileFacts::default() } else { extract(language, path, &loaded.text) };
    (entry(path, loaded, language, role, &facts, counts_as_test), facts)
}

fn entry(
    path: &RelPath,
    loaded: &LoadedText,
    language: Option<&'static Language>,
    role: Role,
    facts: &FileFacts,
    counts_as_test: Option<bool>,
) -> FileEntry {
    FileEntry {
        path: path.clone(),
        origin: Origin::Workspace,
        content: loaded.content,
        language,
        role,
        parse: facts.parse,
        line_count: loaded.text.line_count(),
        chunk_count: facts.chunks.len() as u32,
        stamp: loaded.stamp,
        is_lossy: loaded.is_lossy,
        is_plain_utf8: loaded.is_plain_utf8,
        manifest_error_line: lang::manifest_error_line(path, &loaded.text),
        counts_as_test,
        is_racy: false,
        handle_bucket: Handle::bucket_of(path),
        published_facts: None,
    }
}

/// Makes a text's facts and stores them.
pub(super) fn parse(
    store: &Store,
    key: StoreKey,
    language: Option<&'static Language>,
    path: &RelPath,
    text: &Text,
) -> FileFacts {
    let facts = extract(language, path, text);
    store.put_facts(key, &facts);
    facts
}

/// A file that makes the extractor panic is indexed as plain text.
pub(super) fn extract(language: Option<&'static Language>, path: &RelPath, text: &Text) -> FileFacts {
    catch_unwind(AssertUnwindSafe(|| ctxd_code::frameworks::file_facts(language, path, text)))
        .unwrap_or_else(|_| syntax::facts_without_parse(text))
}

fn is_racy(stamp: Stamp, read_at: jiff::Timestamp) -> bool {
    let step = if stamp.ctime_ns % 1_000_000_000 == 0 { COARSE_CLOCK_STEP } else { FINE_CLOCK_STEP };
    read_at.as_nanosecond() - i128::from(stamp.ctime_ns) < step.as_nanos() as i128
}
