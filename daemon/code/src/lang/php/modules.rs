//! Which file Composer loads for a class, and which file a `require` means.

use std::path::PathBuf;

use serde_json::Value;

use crate::model::{RelPath, Text};
use crate::resolve::layout::{Manifest, files_named, manifests};
use crate::resolve::paths::{folders_around, last_part};
use crate::resolve::{Files, ManifestCheck, Module, SourceFile};

/// What stands before the literal in a `require` begins at most this far before it.
const MAX_PREFIX_BYTES: usize = 120;

/// The PSR-4 table for production code: the starts of dotted namespaces, each with an absolute folder.
struct Composer(Vec<(String, PathBuf)>);

impl Manifest for Composer {
    const FILE_NAME: &'static str = "composer.json";

    fn parse(folder: PathBuf, text: &str) -> Option<Composer> {
        let manifest: Value = serde_json::from_str(text).ok()?;
        let mut roots = Vec::new();
        for (prefix, folders) in manifest["autoload"]["psr-4"].as_object().into_iter().flatten() {
            let folders = folders.as_array().map_or(std::slice::from_ref(folders), Vec::as_slice);
            let absolute = |inner: &str| folder.join(inner).components().collect();
            roots.extend(folders.iter().filter_map(Value::as_str).map(|it| (prefix.replace('\\', "."), absolute(it))));
        }
        Some(Composer(roots))
    }
}

pub fn manifest_check(path: &RelPath, _: &Text) -> Option<ManifestCheck> {
    (path.file_name() == Composer::FILE_NAME)
        .then_some(|text| Some(serde_json::from_str::<Value>(text.as_str()).err()?.line() as u32))
}

/// Where the autoloader looks for a class. The files need not exist.
pub fn autoloaded_paths(files: &dyn Files, namespace: &str, name: &str) -> Vec<RelPath> {
    let class = if namespace.is_empty() { name.to_owned() } else { format!("{namespace}.{name}") };
    let path = |(prefix, folder): &(String, PathBuf)| {
        files.relative(&folder.join(class.strip_prefix(prefix)?.replace('.', "/") + ".php"))
    };
    manifests::<Composer>(files).iter().flat_map(|composer| &composer.0).filter_map(path).collect()
}

/// `specifier` is the literal that the path ends in, and `at` tells what comes before it.
pub fn locate(files: &dyn Files, importer: &SourceFile, specifier: &str, at: u32) -> Module {
    let text = files.text(&importer.path);
    let before = text.as_ref().and_then(|text| text.as_str().get(..at as usize)).unwrap_or_default();
    let before = &before[before.ceil_char_boundary(before.len().saturating_sub(MAX_PREFIX_BYTES))..];
    let prefix = &before[before.rfind("require").max(before.rfind("include")).unwrap_or(0)..];
    let relative = specifier.trim_start_matches('/');
    let inside = |folder: &str| files.file(RelPath::parse(folder).ok()?.join(relative).ok()?.as_str());
    let found = if !prefix.contains('.') {
        // The folder that the program runs in is not known.
        folders_around(importer).find_map(inside)
    } else if let Some(levels) = levels_above_file(prefix) {
        folders_around(importer).nth(levels).and_then(inside)
    } else {
        let mut alike = files_named(files, last_part(relative));
        alike.retain(|file| format!("/{}", file.path).ends_with(&format!("/{relative}")));
        alike.pop().filter(|_| alike.is_empty() && relative.contains('/'))
    };
    found.map_or(Module::Unknown, Module::File)
}

/// 0 for `__DIR__ .`, and 2 for `dirname(__DIR__, 2) .`. None for any other start of a path.
fn levels_above_file(prefix: &str) -> Option<usize> {
    let further = |argument: &str| argument.split(')').next()?.trim().parse::<usize>().ok()?.checked_sub(1);
    let levels = prefix.matches("dirname").count().saturating_add(prefix.split(',').nth(1).map_or(Some(0), further)?);
    match prefix.matches('.').count() {
        1 if prefix.contains("__DIR__") => Some(levels),
        1 if prefix.contains("__FILE__") => levels.checked_sub(1),
        _ => None,
    }
}
