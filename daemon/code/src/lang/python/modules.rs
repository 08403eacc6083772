//! Python's modules. What is on `sys.path` is not known, so every folder that is no package is taken to be.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::model::{Name, RelPath};
use crate::resolve::layout::files_named;
use crate::resolve::paths::{below, folders_around, last_part, parent, shared_folders};
use crate::resolve::{Files, Module, SourceFile};

pub fn locate(files: &dyn Files, importer: &SourceFile, specifier: &str, _: u32) -> Module {
    let dotted = specifier.trim_start_matches('.');
    let path = dotted.replace('.', "/");
    if let Some(levels) = (specifier.len() - dotted.len()).checked_sub(1) {
        let package = folders_around(importer).nth(levels);
        return package.and_then(|package| module_in(files, package, &path)).unwrap_or(Module::Unknown);
    }
    let (top, rest) = path.split_once('/').unwrap_or((&path, ""));
    let plain = folders_around(importer).filter(|folder| !is_package(files, folder));
    let roots: Vec<String> = plain.flat_map(|folder| [folder.to_owned(), below(folder, "src")]).collect();
    if let Some(file) = roots.iter().find_map(|root| file_in(files, root, &path).filter(|file| file != importer)) {
        return Module::File(file);
    }
    if is_package(files, "") && files.root().ends_with(top) {
        return module_in(files, "", rest).unwrap_or(Module::Unknown);
    }
    // Another project of the same repository.
    let is_visible = |file: &SourceFile| importer.may_see(file);
    let is_top = |path: &str| parent(path).is_some_and(|folder| !is_package(files, folder));
    let packages = packages(files);
    let packages =
        packages.0.get(top).into_iter().flatten().filter(|init| is_top(init.path.folder()) && is_visible(init));
    if let Some(nearest) = packages.rev().max_by_key(|init| shared_folders(&init.path, &importer.path)) {
        return module_in(files, nearest.path.folder(), rest).unwrap_or(Module::Unknown);
    }
    let is_script = |file: &SourceFile| is_top(file.path.as_str()) && is_visible(file) && file != importer;
    match roots.iter().find_map(|root| module_in(files, root, &path)) {
        Some(Module::File(_)) | None if files_named(files, &format!("{top}.py")).iter().any(is_script) => {
            Module::Unknown
        }
        Some(Module::File(_)) | None => Module::Library,
        Some(folder) => folder,
    }
}

/// Every `__init__.py` by the name of its folder, in path order.
struct Packages(FxHashMap<Name, Vec<SourceFile>>);

fn packages(files: &dyn Files) -> Arc<Packages> {
    files.memoize("", || {
        let (all, mut by_name) = (files_named(files, "__init__.py"), FxHashMap::<Name, Vec<_>>::default());
        let bytes = all.len() * (size_of::<SourceFile>() + size_of::<(Name, Vec<SourceFile>)>());
        all.into_iter().for_each(|init| by_name.entry(last_part(init.path.folder()).into()).or_default().push(init));
        (Packages(by_name), bytes)
    })
}

fn is_package(files: &dyn Files, folder: &str) -> bool {
    files.file(&below(folder, "__init__.py")).is_some()
}

fn file_in(files: &dyn Files, folder: &str, relative: &str) -> Option<SourceFile> {
    let path = below(folder, relative);
    let package = ["__init__.py", "__init__.pyi"].map(|init| below(&path, init));
    let module = ["py", "pyi"].map(|extension| format!("{path}.{extension}"));
    let candidates = package.iter().chain(module.iter().filter(|_| !relative.is_empty()));
    candidates.into_iter().find_map(|candidate| files.file(candidate))
}

/// The module or package at a path below `folder`.
pub fn module_in(files: &dyn Files, folder: &str, relative: &str) -> Option<Module> {
    file_in(files, folder, relative).map(Module::File).or_else(|| {
        let folder = RelPath::parse(&below(folder, relative)).ok()?;
        let has_code = files.under(&folder).any(|file| file.path != folder && file.path.extension() == Some("py"));
        has_code.then_some(Module::Folder(folder))
    })
}
