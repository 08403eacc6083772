//! A table of the specifiers that stand for paths, from whichever configuration.

use std::cmp::Reverse;

use super::file_at;
use crate::model::RelPath;
use crate::resolve::paths::below;
use crate::resolve::{Files, SourceFile};

/// Patterns with at most one `*`, each with the path that it stands for.
#[derive(Default)]
pub(super) struct Aliases(Vec<(String, RelPath)>);

impl Aliases {
    /// A target outside the workspace is left out.
    pub fn add(&mut self, pattern: &str, folder: &RelPath, target: &str) {
        self.0.extend(folder.join(target).ok().map(|path| (pattern.to_owned(), path)));
    }

    /// Lets `name` stand for a path, and what follows it after a slash for what lies below that.
    pub fn add_folder(&mut self, name: &str, folder: &RelPath, target: &str) {
        self.add(name, folder, target);
        self.add(&below(name, "*"), folder, &below(target, "*"));
    }

    /// Puts the most telling patterns first, and gives the size that a memo asks for.
    pub fn with_size(mut self) -> (Aliases, usize) {
        self.0.sort_by_key(|(pattern, _)| Reverse(pattern.find('*').unwrap_or(usize::MAX)));
        let size = |(pattern, path): &(String, RelPath)| pattern.len() + path.as_str().len();
        let bytes = size_of_val(&self.0[..]) + self.0.iter().map(size).sum::<usize>();
        (self, bytes)
    }

    /// The files that a specifier may mean, likeliest first.
    pub fn files_for(&self, files: &dyn Files, specifier: &str) -> impl Iterator<Item = SourceFile> {
        self.0.iter().filter_map(move |(pattern, path)| {
            file_at(files, &path.as_str().replace('*', matched(pattern, specifier)?))
        })
    }

    /// The specifiers that stand for a file without spelling any part of its path.
    pub fn names_for(&self, files: &dyn Files, file: &SourceFile) -> Vec<String> {
        let is_for_file = |(pattern, path): &&(String, RelPath)| {
            !pattern.contains('*')
                && file.path.folder().starts_with(path.folder())
                && file_at(files, path.as_str()).as_ref() == Some(file)
        };
        self.0.iter().filter(is_for_file).map(|(name, _)| name.clone()).collect()
    }
}

/// What the `*` of a pattern stands for in `text`, if the pattern matches.
pub fn matched<'t>(pattern: &str, text: &'t str) -> Option<&'t str> {
    match pattern.split_once('*') {
        Some((start, end)) => text.strip_prefix(start)?.strip_suffix(end),
        None => (pattern == text).then_some(""),
    }
}
