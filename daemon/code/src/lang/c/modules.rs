//! The headers of C and C++. The compiler's search path is not known, so the likeliest file of that name is taken.

use std::cmp::Reverse;

use crate::resolve::layout::files_named;
use crate::resolve::paths::{last_part, shared_folders};
use crate::resolve::{Files, Module, SourceFile};

pub fn locate(files: &dyn Files, importer: &SourceFile, specifier: &str, _: u32) -> Module {
    let beside = importer.path.parent().and_then(|folder| files.file(folder.join(specifier).ok()?.as_str()));
    if let Some(beside) = beside.filter(|beside| beside != importer) {
        return Module::File(beside);
    }
    let mut named = files_named(files, last_part(specifier));
    named.retain(|file| file != importer && importer.may_see(file) && files.absolute(&file.path).ends_with(specifier));
    let likelihood = |file: &SourceFile| {
        let searched = file.path.as_str().strip_suffix(specifier).unwrap_or_default();
        let is_usual = importer.path.as_str().starts_with(searched) || searched.ends_with("include/");
        (is_usual, shared_folders(&file.path, &importer.path), Reverse(searched.matches('/').count()))
    };
    named.into_iter().rev().max_by_key(likelihood).map_or(Module::Library, Module::File)
}
