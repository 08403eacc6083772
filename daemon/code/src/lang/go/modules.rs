//! Go's packages: folders below a `go.mod`, or below a `GOPATH`.

use std::path::PathBuf;

use crate::model::{RelPath, Text};
use crate::resolve::layout::{Manifest, manifests};
use crate::resolve::paths::below;
use crate::resolve::{Files, ManifestCheck, Module, SourceFile};

struct GoModule {
    path: String,
    folder: PathBuf,
}

impl Manifest for GoModule {
    const FILE_NAME: &'static str = "go.mod";

    fn parse(folder: PathBuf, text: &str) -> Option<GoModule> {
        let path = text.lines().find_map(|line| line.trim().strip_prefix("module")?.split_whitespace().next())?;
        Some(GoModule { path: path.trim_matches('"').into(), folder })
    }
}

pub fn locate(files: &dyn Files, _: &SourceFile, specifier: &str, _: u32) -> Module {
    let modules = manifests::<GoModule>(files);
    let in_module = |module: &GoModule| {
        let rest = specifier.strip_prefix(&module.path).filter(|rest| rest.is_empty() || rest.starts_with('/'))?;
        Some((module.path.len(), files.relative(&module.folder.join(rest.trim_start_matches('/')))?))
    };
    let in_gopath = || {
        let sources = files.root().ancestors().filter(|folder| folder.ends_with("src"));
        sources.filter_map(|source| files.relative(&source.join(specifier))).next().filter(|_| specifier.contains('.'))
    };
    let vendored = || RelPath::parse(&below("vendor", specifier)).ok().filter(|it| files.under(it).next().is_some());
    let folder = modules.iter().filter_map(in_module).max_by_key(|(length, _)| *length).map(|(_, folder)| folder);
    folder.or_else(in_gopath).or_else(vendored).map_or(Module::Library, Module::Folder)
}

/// The path of the module whose own folder holds a file. It need not end in the name of that folder.
pub fn import_path(files: &dyn Files, file: &SourceFile) -> Vec<String> {
    let folder = files.absolute(&file.path.parent().unwrap_or_default());
    manifests::<GoModule>(files)
        .iter()
        .filter(|module| module.folder == folder)
        .map(|module| module.path.clone())
        .collect()
}

/// One with only comments is how people keep a folder out of a module.
pub fn manifest_check(path: &RelPath, _: &Text) -> Option<ManifestCheck> {
    (path.file_name() == GoModule::FILE_NAME).then_some(|text| {
        let first =
            text.as_str().lines().map(str::trim).position(|line| !line.is_empty() && !line.starts_with("//"))?;
        GoModule::parse(PathBuf::new(), text.as_str()).is_none().then_some(first as u32 + 1)
    })
}
