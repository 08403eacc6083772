//! The headers of C and C++. The compiler's search path is not known, so the likeliest file of that name is taken.

use std::cmp::Reverse;

use crate::model::RelPath;
use crate::resolve::layout::files_named;
use crate::resolve::paths::{last_part, shared_folders};
use crate::resolve::{Files, Module, SourceFile};

pub fn locate(files: &dyn Files, importer: &SourceFile, specifier: &str, _: u32) -> Module {
    let beside = beside(&importer.path, specifier).and_then(|path| files.file(path.as_str()));
    if let Some(beside) = beside.filter(|beside| beside != importer) {
        return Module::File(beside);
    }
    let mut named = files_named(files, last_part(specifier));
    named.retain(|file| file != importer && importer.may_see(file) && files.absolute(&file.path).ends_with(specifier));
    let likeliest = named.into_iter().rev().max_by_key(|file| likelihood(&importer.path, specifier, &file.path));
    likeliest.map_or(Module::Library, Module::File)
}

/// Where a header is found without any search path.
pub fn beside(importer: &RelPath, specifier: &str) -> Option<RelPath> {
    importer.parent()?.join(specifier).ok()
}

/// Ranks the headers whose paths end in a specifier.
pub fn likelihood(importer: &RelPath, specifier: &str, header: &RelPath) -> (bool, usize, Reverse<usize>) {
    let searched = header.as_str().strip_suffix(specifier).unwrap_or_default();
    let is_usual = importer.as_str().starts_with(searched) || searched.ends_with("include/");
    (is_usual, shared_folders(header, importer), Reverse(searched.matches('/').count()))
}
