//! The crates of a workspace, and the names under which they depend on each other.

use std::path::PathBuf;

use rustc_hash::FxHashMap;
use toml::{Table, Value};

use crate::model::{RelPath, Text};
use crate::resolve::layout::{Manifest, manifests};
use crate::resolve::{Files, ManifestCheck, Module, SourceFile};

pub const DEPENDENCY_TABLES: [&str; 3] = ["dependencies", "dev-dependencies", "build-dependencies"];

/// One `Cargo.toml`. All its names are spelled as code spells them, with underscores.
struct Package {
    folder: PathBuf,
    /// Empty for a manifest that is only that of a workspace.
    name: String,
    library_name: String,
    library_root: PathBuf,
    dependencies: FxHashMap<String, Dependency>,
    /// Those that the members of its workspace can inherit.
    shared: FxHashMap<String, Dependency>,
}

struct Dependency {
    /// The name of the package, if the dependency goes by another.
    renamed: Option<String>,
    path: Option<String>,
    is_inherited: bool,
}

fn in_code(name: &str) -> String {
    name.replace('-', "_")
}

/// The dependencies of a table that has some of the [`DEPENDENCY_TABLES`].
fn dependencies_in(owner: &Table) -> impl Iterator<Item = (String, Dependency)> {
    let entries = DEPENDENCY_TABLES.iter().filter_map(|table| owner.get(*table)?.as_table()).flatten();
    entries.map(|(name, entry)| {
        let text = |key| entry.get(key).and_then(Value::as_str);
        let (renamed, path) = (text("package").map(in_code), text("path").map(str::to_owned));
        (in_code(name), Dependency { renamed, path, is_inherited: entry.get("workspace").is_some() })
    })
}

impl Manifest for Package {
    const FILE_NAME: &'static str = "Cargo.toml";

    fn parse(folder: PathBuf, text: &str) -> Option<Package> {
        let manifest: Table = text.parse().ok()?;
        let field = |table: &str, key: &str| manifest.get(table)?.get(key)?.as_str();
        let table = |name: &str| manifest.get(name).and_then(Value::as_table);
        let targets = table("target").into_iter().flat_map(Table::values).filter_map(Value::as_table);
        let name = field("package", "name").unwrap_or_default();
        Some(Package {
            name: in_code(name),
            library_name: in_code(field("lib", "name").unwrap_or(name)),
            library_root: folder.join(field("lib", "path").unwrap_or("src/lib.rs")),
            dependencies: targets.chain([&manifest]).flat_map(dependencies_in).collect(),
            shared: table("workspace").into_iter().flat_map(dependencies_in).collect(),
            folder,
        })
    }
}

impl Package {
    fn library(&self, files: &dyn Files) -> Option<SourceFile> {
        files.file(files.relative(&self.library_root)?.as_str()).filter(|_| !self.library_name.is_empty())
    }
}

/// The crate that a file means by a name, with the name that its own code has for it. None unless that is one of the
/// workspace, or a library under another name.
pub fn crate_named(files: &dyn Files, user: &SourceFile, name: &str) -> Option<(Module, String)> {
    let (all, path) = (manifests::<Package>(files), files.absolute(&user.path));
    let declared = declaration(&all, &path, name);
    let package_name = declared.and_then(|(_, dependency)| dependency.renamed.as_deref());
    let folder = declared.and_then(|(home, dependency)| files.relative(&home.folder.join(dependency.path.as_ref()?)));
    let at_path = folder.and_then(|folder| all.iter().find(|it| files.relative(&it.folder).as_ref() == Some(&folder)));
    let is_named = |it: &&Package| package_name.map_or(it.library_name == name, |package| it.name == package);
    let named = at_path.filter(is_named).into_iter().chain(all.iter().filter(is_named));
    let is_elsewhere = |root: &SourceFile| !files.are_of_one_repository(&root.path, &user.path);
    // Another version of a package of ours, as `old = { package = "shop", version = "1" }`, is a library.
    let is_ours = |root: &SourceFile| package_name.is_none() || at_path.is_some() || is_elsewhere(root);
    match named.filter_map(|package| package.library(files)).min_by_key(is_elsewhere).filter(is_ours) {
        Some(root) => Some((Module::File(root), name.to_owned())),
        None => Some((Module::Library, package_name?.to_owned())),
    }
}

/// How the package that holds the file at `path` declares a dependency, and the manifest in which that stands.
fn declaration<'a>(all: &'a [Package], path: &std::path::Path, name: &str) -> Option<(&'a Package, &'a Dependency)> {
    let around = || all.iter().filter(|package| path.starts_with(&package.folder));
    let depth = |package: &&Package| package.folder.as_os_str().len();
    let own = around().max_by_key(depth)?;
    let dependency = own.dependencies.get(name)?;
    if !dependency.is_inherited {
        return Some((own, dependency));
    }
    let workspace = around().filter(|package| package.shared.contains_key(name)).max_by_key(depth)?;
    Some((workspace, &workspace.shared[name]))
}

/// The names under which other crates know the one whose root is `file`.
pub fn names_of_crate(files: &dyn Files, file: &SourceFile) -> Vec<String> {
    let (all, mut names) = (manifests::<Package>(files), Vec::new());
    for own in all.iter().filter(|package| package.library(files).as_ref() == Some(file)) {
        let dependencies = all.iter().flat_map(|package| package.dependencies.iter().chain(&package.shared));
        let renaming = dependencies.filter(|(_, dependency)| dependency.renamed.as_ref() == Some(&own.name));
        names.extend(renaming.map(|(name, _)| name.clone()).chain([own.library_name.clone()]));
    }
    names
}

pub fn manifest_check(path: &RelPath, _: &Text) -> Option<ManifestCheck> {
    (path.file_name() == Package::FILE_NAME).then_some(|text| {
        let error = text.as_str().parse::<Table>().err()?;
        Some(text.line_of(error.span().map_or(0, |span| span.start as u32)))
    })
}
