//! What `package.json` says: the entry points of the workspace's packages, their `imports`, and their dependencies.

use std::cmp::Reverse;
use std::path::PathBuf;

use rustc_hash::FxHashSet;
use serde_json::{Map, Value};

use super::aliases::matched;
use super::file_at;
use crate::resolve::layout::{Manifest, manifests};
use crate::resolve::paths::below;
use crate::resolve::{Files, Module, SourceFile};

/// The paths of a manifest often lead into one of these, which is compiled from `src` or from the package's folder.
const BUILD_FOLDERS: &[&str] = &["dist/", "build/", "lib/", "out/"];

pub(super) struct Package {
    folder: PathBuf,
    dependencies: FxHashSet<String>,
    manifest: Value,
}

impl Manifest for Package {
    const FILE_NAME: &'static str = "package.json";

    fn parse(folder: PathBuf, text: &str) -> Option<Package> {
        let manifest: Value = serde_json::from_str(text).ok()?;
        let lists = ["dependencies", "devDependencies", "peerDependencies", "optionalDependencies"];
        let names = lists.iter().filter_map(|list| manifest[list].as_object()).flat_map(|list| list.keys());
        Some(Package { folder, dependencies: names.cloned().collect(), manifest })
    }
}

impl Package {
    fn name(&self) -> Option<&str> {
        self.manifest["name"].as_str()
    }

    /// `subpath` is empty or begins with a slash.
    fn entry_point(&self, files: &dyn Files, subpath: &str) -> Option<SourceFile> {
        let (manifest, key) = (&self.manifest, format!(".{subpath}"));
        let mut targets: Vec<(&Value, &str)> = Vec::new();
        match manifest["exports"].as_object().filter(|map| map.keys().any(|key| key.starts_with('.'))) {
            Some(map) => targets.extend(best_match(map, &key)),
            None => targets.extend(subpath.is_empty().then_some((&manifest["exports"], ""))),
        }
        if subpath.is_empty() {
            targets.extend(["source", "module", "main", "types"].map(|field| (&manifest[field], "")));
        }
        let guessed = [format!("src{subpath}"), subpath.trim_start_matches('/').to_owned()];
        self.source_of(files, &paths_in(targets)).or_else(|| guessed.iter().find_map(|path| self.file(files, path)))
    }

    /// What an entry of `imports` leads to, unless that is another package.
    fn own_import(&self, files: &dyn Files, specifier: &str) -> Option<SourceFile> {
        let paths = paths_in(Vec::from_iter(best_match(self.manifest["imports"].as_object()?, specifier)));
        let unbuilt = || paths.iter().filter_map(|path| built(path)).find_map(|path| self.file(files, path));
        self.source_of(files, &paths).or_else(unbuilt)
    }

    fn source_of(&self, files: &dyn Files, paths: &[String]) -> Option<SourceFile> {
        let sources = paths.iter().filter_map(|path| Some(below("src", built(path)?)));
        sources.chain(paths.iter().cloned()).find_map(|path| self.file(files, &path))
    }

    fn file(&self, files: &dyn Files, path: &str) -> Option<SourceFile> {
        file_at(files, files.relative(&self.folder.join(path))?.as_str())
    }
}

/// What is left of a path that leads into a build folder.
fn built(path: &str) -> Option<&str> {
    BUILD_FOLDERS.iter().find_map(|folder| path.strip_prefix(folder))
}

/// The entry of `exports` or `imports` that Node takes for a key, and what its `*` stands for.
fn best_match<'a>(map: &'a Map<String, Value>, key: &'a str) -> Option<(&'a Value, &'a str)> {
    let matches = map.iter().filter_map(|(pattern, target)| Some((pattern, target, matched(pattern, key)?)));
    let best = matches.min_by_key(|(pattern, ..)| Reverse((pattern.find('*').unwrap_or(usize::MAX), pattern.len())));
    best.map(|(_, target, star)| (target, star))
}

/// The paths that some targets hold under any condition, in order.
fn paths_in(mut pending: Vec<(&Value, &str)>) -> Vec<String> {
    let mut paths = Vec::new();
    pending.reverse();
    while let Some((value, star)) = pending.pop() {
        match value {
            Value::String(path) => paths.push(path.trim_start_matches("./").replace('*', star)),
            Value::Array(fallbacks) => pending.extend(fallbacks.iter().rev().map(|inner| (inner, star))),
            Value::Object(conditions) => pending.extend(conditions.values().rev().map(|inner| (inner, star))),
            _ => {}
        }
    }
    paths
}

/// None unless the specifier names a package of the workspace.
pub fn locate(files: &dyn Files, specifier: &str) -> Option<Module> {
    let mut outcome = None;
    for package in manifests::<Package>(files).iter() {
        let subpath = package.name().and_then(|name| specifier.strip_prefix(name));
        if let Some(subpath) = subpath.filter(|rest| rest.is_empty() || rest.starts_with('/')) {
            match package.entry_point(files, subpath) {
                Some(file) => return Some(Module::File(file)),
                None => outcome = Some(Module::Unknown),
            }
        }
    }
    outcome
}

/// What a specifier such as `#db` means by the `imports` of the importer's own package.
pub fn own_import(files: &dyn Files, importer: &SourceFile, specifier: &str) -> Option<SourceFile> {
    if !specifier.starts_with('#') {
        return None;
    }
    let (path, packages) = (files.absolute(&importer.path), manifests::<Package>(files));
    let around = packages.iter().filter(|package| path.starts_with(&package.folder));
    around.max_by_key(|package| package.folder.as_os_str().len())?.own_import(files, specifier)
}

pub fn is_listed(files: &dyn Files, name: &str) -> bool {
    manifests::<Package>(files).iter().any(|package| package.dependencies.contains(name))
}

/// The specifiers by which the packages around a file may lead to it without its own name.
pub fn names_for(files: &dyn Files, file: &SourceFile) -> Vec<String> {
    let (path, packages, mut names) = (files.absolute(&file.path), manifests::<Package>(files), Vec::new());
    for package in packages.iter().filter(|package| path.starts_with(&package.folder)) {
        let keys = |field: &str| package.manifest[field].as_object().into_iter().flat_map(Map::keys);
        let is_file = |found: Option<SourceFile>| found.as_ref() == Some(file);
        if matches!(file.path.stem(), "index" | "main" | "lib" | "mod") || is_file(package.entry_point(files, "")) {
            names.extend(package.name().map(str::to_owned));
        }
        let is_export = |key: &&String| key.starts_with("./") && is_file(package.entry_point(files, &key[1..]));
        names.extend(keys("exports").filter(is_export).cloned());
        names.extend(keys("imports").filter(|key| is_file(package.own_import(files, key))).cloned());
    }
    names
}
