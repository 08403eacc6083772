//! What `require` and its kin load. The load path is not known, so it is taken to hold the folders that gems, Rails
//! and test runners put on it.

use crate::model::{RelPath, Words};
use crate::resolve::layout::files_named;
use crate::resolve::paths::{below, last_part, parent, shared_folders};
use crate::resolve::{Files, Module, SourceFile};

const LOAD_FOLDERS: Words = &["lib", "spec", "test", "src"];
/// A statement that says a path is relative says so within this distance of the path.
const MAX_STATEMENT_BYTES: usize = 200;

pub fn locate(files: &dyn Files, importer: &SourceFile, specifier: &str, at: u32) -> Module {
    let has_extension = [".rb", ".rake"].iter().any(|it| specifier.ends_with(it));
    let path = if has_extension { specifier.to_owned() } else { format!("{specifier}.rb") };
    let (folder, line) = (importer.path.folder(), line_around(files, &importer.path, at as usize));
    let from = |base: &str| files.file(&normalized(base, &path)?);
    let found = if line.contains("__FILE__") && !line.contains("dirname") {
        from(importer.path.as_str())
    } else if ["require_relative", "__dir__", "__FILE__"].iter().any(|word| line.contains(word)) {
        from(folder)
    } else if path.starts_with('.') {
        // It is relative to where the program is started.
        from("").or_else(|| from(folder))
    } else {
        return on_load_path(files, importer, &path);
    };
    found.map_or(Module::Unknown, Module::File)
}

fn line_around(files: &dyn Files, path: &RelPath, at: usize) -> String {
    let Some(text) = files.text(path) else { return String::new() };
    let Some((before, after)) = text.as_str().split_at_checked(at) else { return String::new() };
    let before = &before[before.ceil_char_boundary(before.len().saturating_sub(MAX_STATEMENT_BYTES))..];
    let after = &after[..after.floor_char_boundary(MAX_STATEMENT_BYTES)];
    let start = ["require", "load"].iter().filter_map(|word| before.rfind(word)).max().unwrap_or(0);
    [&before[start..], after.split(['\n', ';', '#']).next().unwrap_or(after)].concat()
}

fn normalized(base: &str, relative: &str) -> Option<String> {
    relative.split('/').try_fold(base.to_owned(), |path, part| match part {
        "" | "." => Some(path),
        ".." => parent(&path).map(str::to_owned),
        _ => Some(below(&path, part)),
    })
}

fn on_load_path(files: &dyn Files, importer: &SourceFile, path: &str) -> Module {
    let base_of = |file: &SourceFile| {
        let base = file.path.as_str().strip_suffix(path)?;
        (base.is_empty() || base.ends_with('/')).then(|| base.trim_end_matches('/').to_owned())
    };
    let mut namesakes = files_named(files, last_part(path));
    namesakes.retain(|file| file != importer && base_of(file).is_some());
    // Rails puts each folder of `app` on the path.
    let is_on_path = |base: String| {
        base.is_empty() || LOAD_FOLDERS.contains(&last_part(&base)) || parent(&base).map(last_part) == Some("app")
    };
    let on_path = namesakes.iter().filter(|file| base_of(file).is_some_and(is_on_path) && importer.may_see(file));
    match on_path.rev().max_by_key(|file| shared_folders(&file.path, &importer.path)) {
        Some(file) => Module::File(file.clone()),
        None if namesakes.is_empty() => Module::Library,
        None => Module::Unknown,
    }
}
