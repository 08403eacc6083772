//! Files outside the index that a language server pointed to: dependencies, and documents that exist in no file.
//!
//! They are [`File`]s, so that a snapshot gives their text and facts as it does for any other. A user's path or handle
//! leads only to those that a server has named since the workspace opened.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use parking_lot::Mutex;

use super::files::{File, FileEntry};
use super::snapshot::{NoFile, Snapshot};
use crate::lang::Language;
use crate::model::{Handle, Parse, RelPath, Role, Text, escape_path};
use crate::source::{self, LoadedText, ReadFailure};

/// Declarations of a platform, such as those of the DOM, are far larger than what is worth indexing.
const MAX_DEPENDENCY_BYTES: u64 = 16 << 20;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Origin {
    #[default]
    Workspace,
    /// Its path is absolute.
    Dependency,
    /// Its path is a URI.
    Virtual,
}

impl Origin {
    pub fn as_str(self) -> &'static str {
        match self {
            Origin::Workspace => "workspace",
            Origin::Dependency => "dependency",
            Origin::Virtual => "virtual",
        }
    }
}

#[derive(Default)]
struct Pointed(Mutex<HashMap<RelPath, Pointer>>);

#[derive(Clone)]
struct Pointer {
    /// Of the file that led here, for a name that tells none, as `<vector>` does.
    language: Option<&'static Language>,
    /// The text of a virtual document. A dependency is read again by each request.
    text: Option<Arc<str>>,
}

/// The outside files that one request has read, each in one version.
#[derive(Default)]
pub(super) struct PinnedFiles(Mutex<HashMap<RelPath, (File, Arc<Text>)>>);

impl PinnedFiles {
    pub fn text(&self, file: &File) -> Option<Arc<Text>> {
        self.0.lock().get(&file.path).map(|(_, text)| text.clone())
    }

    pub fn file(&self, path: &RelPath) -> Option<File> {
        self.0.lock().get(path).map(|(file, _)| file.clone())
    }
}

impl Snapshot {
    /// As [`Snapshot::locate`], or else the outside file that answers print under exactly this name.
    pub fn locate_anywhere(&self, path: &str) -> Result<File, NoFile> {
        let outside = || {
            let pointer = self.workspace().existing_extension::<Pointed>()?.0.lock().get(path)?.clone();
            self.pin(RelPath::outside(path), pointer).ok()
        };
        self.locate(path).cloned().or_else(|absent| outside().ok_or(absent))
    }

    /// The few outside files that a handle can belong to.
    pub fn outside_files_of_handle(&self, handle: Handle) -> Vec<File> {
        let Some(pointed) = self.workspace().existing_extension::<Pointed>() else { return Vec::new() };
        let mut pointers = pointed.0.lock().clone();
        pointers.retain(|path, _| Handle::bucket_of(path) == handle.bucket());
        pointers.into_iter().filter_map(|(path, pointer)| self.pin(path, pointer).ok()).collect()
    }

    /// `path` has to be absolute and free of links.
    pub fn admit_dependency(&self, path: &Path, from: &File) -> Result<File, ReadFailure> {
        self.admit(RelPath::outside(&escape_path(path)), Pointer { language: from.language, text: None })
    }

    pub fn admit_virtual(&self, uri: &str, text: &str, from: &File) -> Result<File, ReadFailure> {
        self.admit(RelPath::outside(uri), Pointer { language: from.language, text: Some(text.into()) })
    }

    fn admit(&self, path: RelPath, pointer: Pointer) -> Result<File, ReadFailure> {
        let file = self.pin(path.clone(), pointer.clone())?;
        self.workspace().extension(Pointed::default).0.lock().insert(path, pointer);
        Ok(file)
    }

    fn pin(&self, path: RelPath, pointer: Pointer) -> Result<File, ReadFailure> {
        if self.fence().is_some() {
            return Err(ReadFailure::Gone);
        } else if let Some(file) = self.outside.file(&path) {
            return Ok(file);
        }
        let (origin, LoadedText { content, stamp, text, is_lossy, is_plain_utf8 }) = match pointer.text {
            Some(text) => (Origin::Virtual, source::decode(&path, text.as_bytes())?),
            None => (Origin::Dependency, source::read(self.source(), &path, MAX_DEPENDENCY_BYTES)?),
        };
        let file = Arc::new(FileEntry {
            language: Language::detect(&path, &text).or(pointer.language),
            handle_bucket: Handle::bucket_of(&path),
            path: path.clone(),
            origin,
            content,
            role: Role::Source,
            // It is parsed when its facts are asked for, and never searched.
            parse: Parse::Complete,
            line_count: text.line_count(),
            chunk_count: 0,
            stamp,
            is_lossy,
            is_plain_utf8,
            manifest_error_line: None,
            counts_as_test: None,
            is_racy: false,
            published_facts: None,
        });
        self.outside.0.lock().insert(path, (file.clone(), Arc::new(text)));
        Ok(file)
    }
}
