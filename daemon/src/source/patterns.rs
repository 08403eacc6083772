//! Lists of patterns in gitignore syntax, stacked so that a deeper list overrules those above it.

use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::sync::Arc;

use gix::bstr::{BStr, ByteSlice};
use gix::glob::{Pattern, pattern::Case, wildmatch::Mode};

use super::folder::OWN_IGNORE;
use super::read::read_file;
use crate::model::Text;

pub(super) const MAX_IGNORE_FILE_BYTES: u64 = 4 << 20;

#[derive(Clone, Default)]
pub(super) struct Patterns(Option<Arc<Layer>>);

struct Layer {
    /// How much of an absolute path names the folder that the patterns are relative to.
    base_length: usize,
    patterns: Vec<Pattern>,
    above: Patterns,
}

impl Patterns {
    /// Adds the lines of `text`, which apply below the absolute path `base`.
    pub fn with_text(self, base: &Path, text: &str) -> Patterns {
        let patterns: Vec<_> = gix::ignore::parse(text.as_bytes(), false).map(|(pattern, ..)| pattern).collect();
        if patterns.is_empty() {
            return self;
        }
        Patterns(Some(Arc::new(Layer { base_length: prefix_length(base), patterns, above: self })))
    }

    /// Adds the lines of `file`. As in git, a file that is a link or cannot be read adds none.
    pub fn with_file(self, base: &Path, file: &Path) -> Patterns {
        let mut bytes = Vec::new();
        match read_file(file, MAX_IGNORE_FILE_BYTES, &mut bytes) {
            Ok(_) => self.with_bytes(base, file, &bytes),
            Err(_) => self,
        }
    }

    /// Adds the lines that `file` holds or held.
    pub fn with_bytes(self, base: &Path, file: &Path, bytes: &[u8]) -> Patterns {
        let text = encoding_rs::UTF_8.decode(bytes).0;
        // For git a lone carriage return is part of a name, as in the `Icon\r` of macOS.
        if file.ends_with(OWN_IGNORE) {
            self.with_text(base, Text::new(text).as_str())
        } else {
            self.with_text(base, &text)
        }
    }

    /// Adds the ignore files called `name` in the folders from `work_tree` down to the one above `root`.
    pub fn above(root: &Path, work_tree: &Path, mut patterns: Patterns, name: &str) -> Patterns {
        let steps: Vec<_> = root.ancestors().take_while(|step| step.starts_with(work_tree)).collect();
        for &[inner, outer] in steps.array_windows().rev() {
            patterns = patterns.with_file(outer, &outer.join(name));
            // The user asked for this very folder, so rules that would leave all of it out are not meant for it.
            if patterns.exclude(inner, true) {
                patterns = Patterns::default();
            }
        }
        patterns
    }

    /// Whether the patterns exclude an absolute path below all their bases. Its parents are not looked at.
    pub fn exclude(&self, path: &Path, is_folder: bool) -> bool {
        let mut layers = std::iter::successors(self.0.as_deref(), |layer| layer.above.0.as_deref());
        let deciding = layers.find_map(|layer| {
            let relative = BStr::new(&path.as_os_str().as_bytes()[layer.base_length..]);
            let name_start = relative.rfind_byte(b'/').map(|slash| slash + 1);
            layer.patterns.iter().rfind(|pattern| {
                let mode = Mode::NO_MATCH_SLASH_LITERAL;
                pattern.matches_repo_relative_path(relative, name_start, Some(is_folder), Case::Sensitive, mode)
            })
        });
        deciding.is_some_and(|pattern| !pattern.is_negative())
    }
}

/// The number of bytes that `folder` and a slash take at the start of the paths below it.
pub(super) fn prefix_length(folder: &Path) -> usize {
    folder.join("").as_os_str().len()
}
