//! Lays an editor's unsaved buffers over a snapshot, as if they had been saved and indexed.
//!
//! The result has its own copy of the file table and of the text index's overlay, and its own memos and feature state.
//! Nothing of a buffer reaches the store or the published state. The latest results are kept by content, so only a
//! request that brings the very same text gains from them.

use std::collections::{BTreeMap, VecDeque};
use std::sync::{Arc, OnceLock, Weak};

use parking_lot::Mutex;

use super::analyze::analyze_text;
use super::files::{File, Skipped};
use super::memo::SharedMemos;
use super::open::Closed;
use super::snapshot::Snapshot;
use super::state::{PublishedState, TypeMap};
use crate::config::TestPaths;
use crate::index::{FileDocument, TextIndex};
use crate::model::{FileFacts, RelPath, Text};
use crate::source::{self, Buffers, LoadedText, ReadFailure, SkipReason};

/// Enough for two editors that take turns.
const KEPT_SETS: usize = 2;

/// What a snapshot with buffers has besides its state.
pub(super) struct Unsaved {
    pub derived: Arc<Derived>,
    saved: Arc<PublishedState>,
    text_index: OnceLock<TextIndex>,
}

/// All that is worked out from one set of buffers over one version of the files.
pub(super) struct Derived {
    /// Only those that change what is indexed.
    pub buffers: Buffers,
    /// Stands for that version, as the writer replaces the memos whenever a file changes.
    saved_memos: Weak<SharedMemos>,
    files: BTreeMap<RelPath, Result<Arc<ParsedBuffer>, SkipReason>>,
    memos: Arc<SharedMemos>,
    pub features: TypeMap,
}

pub(super) struct ParsedBuffer {
    file: File,
    head: Arc<FileDocument>,
    document: OnceLock<Arc<FileDocument>>,
    pub text: Arc<Text>,
    pub facts: Arc<FileFacts>,
    /// The facts of a data file with its keys, once a request has asked for them.
    pub keys: OnceLock<Arc<FileFacts>>,
}

/// The newest first. An editor asks several things after a keystroke, and its other buffers stay the same.
#[derive(Default)]
struct Recent(Mutex<VecDeque<Arc<Derived>>>);

impl Snapshot {
    pub fn with_buffers(self, mut buffers: Buffers) -> Result<Snapshot, Closed> {
        let mut loaded = Vec::new();
        for path in buffers.paths() {
            let read = match source::read(&buffers, &path, self.config().index.max_file_bytes) {
                Ok(text) => Ok(text),
                Err(ReadFailure::Skipped(reason)) => Err(reason),
                Err(ReadFailure::Gone) => unreachable!("a buffer is in memory"),
            };
            if self.is_changed_by(&path, &read)? { loaded.push((path, read)) } else { buffers.remove(&path) }
        }
        if loaded.is_empty() {
            return Ok(self);
        }
        let recent = self.workspace().extension(Recent::default);
        // Held while parsing, so that the requests which follow one keystroke parse once between them.
        let mut recent = recent.0.lock();
        if self.is_cancelled() {
            // Nobody reads its answer, and the request of the next keystroke may be waiting.
            return Ok(self);
        }
        let derived = self.derive(&mut recent, buffers, loaded);
        drop(recent);
        let mut state = PublishedState { memos: derived.memos.clone(), ..PublishedState::clone(&self.state) };
        for (path, outcome) in &derived.files {
            if let Some(saved) = state.files.remove(path) {
                state.text.hide(saved.key());
            }
            match outcome {
                Ok(buffer) => {
                    state.files.insert(buffer.file.clone());
                    state.text.show(buffer.head.clone());
                }
                Err(reason) => {
                    state.files.skipped.insert(path.clone(), Skipped { reason: reason.clone(), stamp: None });
                }
            }
        }
        let unsaved = Unsaved { derived, saved: self.state.clone(), text_index: OnceLock::new() };
        Ok(self.with_state(Arc::new(state), Some(Arc::new(unsaved))))
    }

    /// The same moment without the request's buffers.
    pub fn saved(&self) -> Snapshot {
        self.with_state(self.unsaved.as_ref().map_or(&self.state, |unsaved| &unsaved.saved).clone(), None)
    }

    pub(super) fn buffer_of(&self, file: &File) -> Option<&ParsedBuffer> {
        let buffer = self.unsaved.as_ref()?.derived.files.get(&file.path)?.as_ref().ok()?;
        (buffer.file.content == file.content).then_some(&**buffer)
    }

    /// Whether saving a buffer would change what is indexed.
    fn is_changed_by(&self, path: &RelPath, buffer: &Result<LoadedText, SkipReason>) -> Result<bool, Closed> {
        let skipped = self.state.files.skipped.get(path).map(|skipped| &skipped.reason);
        match (self.file(path.as_str()), buffer) {
            (Some(file), Ok(buffer)) => {
                // An editor has the decoded text, without a byte order mark.
                let decodes_to_it = || file.read(self.root()).is_some_and(|saved| saved == buffer.text);
                Ok(file.content != buffer.content && (file.is_plain_utf8 || !decodes_to_it()))
            }
            (Some(_), Err(_)) => Ok(true),
            (None, Err(reason)) if skipped == Some(reason) => Ok(false),
            (None, _) => self.workspace().would_list(path),
        }
    }

    fn derive(
        &self,
        recent: &mut VecDeque<Arc<Derived>>,
        buffers: Buffers,
        loaded: Vec<(RelPath, Result<LoadedText, SkipReason>)>,
    ) -> Arc<Derived> {
        let saved_memos = Arc::downgrade(&self.state.memos);
        let is_same = |it: &&Arc<Derived>| it.saved_memos.ptr_eq(&saved_memos) && it.buffers.has_same_texts(&buffers);
        if let Some(same) = recent.iter().find(is_same) {
            return same.clone();
        }
        let parsed = |path: &RelPath, loaded: LoadedText| {
            let from_settings =
                || TestPaths::new(&self.config().tests, &self.project_config().tests).counts_as_test(path);
            let counts_as_test = self.file(path.as_str()).map_or_else(from_settings, |file| file.counts_as_test);
            let mut earlier = recent.iter().filter_map(|it| it.files.get(path)?.as_ref().ok());
            let same = earlier.find(|it| (it.file.content, it.file.counts_as_test) == (loaded.content, counts_as_test));
            same.cloned().unwrap_or_else(|| Arc::new(ParsedBuffer::new(path, loaded, counts_as_test)))
        };
        let files = loaded.into_iter().map(|(path, read)| (path.clone(), read.map(|it| parsed(&path, it)))).collect();
        let (memos, features) = Default::default();
        let derived = Arc::new(Derived { buffers, saved_memos, files, memos, features });
        recent.truncate(KEPT_SETS - 1);
        recent.push_front(derived.clone());
        derived
    }
}

impl Unsaved {
    /// The state's own index has only the names of the buffers, as most questions need none of their other words.
    pub fn text_index(&self, by_names: &TextIndex) -> &TextIndex {
        self.text_index.get_or_init(|| {
            let mut index = by_names.clone();
            for buffer in self.derived.files.values().flatten() {
                let ParsedBuffer { file, facts, text, document, .. } = &**buffer;
                let whole = || Arc::new(FileDocument::new(&file.path, file.content, file.role, facts, text));
                index.hide(file.key());
                index.show(document.get_or_init(whole).clone());
            }
            index
        })
    }
}

impl ParsedBuffer {
    fn new(path: &RelPath, loaded: LoadedText, counts_as_test: Option<bool>) -> ParsedBuffer {
        let (file, facts) = analyze_text(path, &loaded, counts_as_test);
        ParsedBuffer {
            file: Arc::new(file),
            head: Arc::new(FileDocument::head(path, loaded.content, &facts)),
            document: OnceLock::new(),
            text: Arc::new(loaded.text),
            facts: Arc::new(facts),
            keys: OnceLock::new(),
        }
    }
}
