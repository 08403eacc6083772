//! Rust's module tree, and the crates of a workspace.

use std::path::PathBuf;

use crate::model::{RelPath, SymbolKind, Text};
use crate::resolve::layout::{Manifest, manifests};
use crate::resolve::paths::{below, folders_around, last_part, parent};
use crate::resolve::{Files, ManifestCheck, Module, SourceFile};

/// The modules of these files lie beside them, and not in a folder of their name.
const FOLDER_STEMS: &[&str] = &["mod", "lib", "main"];
/// Each file directly in one of these is a crate.
const TARGET_FOLDERS: &[&str] = &["bin", "tests", "examples", "benches"];

struct Library {
    name: String,
    root: PathBuf,
}

impl Manifest for Library {
    const FILE_NAME: &'static str = "Cargo.toml";

    fn parse(folder: PathBuf, text: &str) -> Option<Library> {
        let manifest: toml::Table = text.parse().ok()?;
        let field = |table: &str, key: &str| manifest.get(table)?.get(key)?.as_str();
        let name = field("lib", "name").or(field("package", "name"))?.replace('-', "_");
        Some(Library { name, root: folder.join(field("lib", "path").unwrap_or("src/lib.rs")) })
    }
}

pub fn crate_named(files: &dyn Files, name: &str) -> Option<SourceFile> {
    let libraries = manifests::<Library>(files);
    let mut named = libraries.iter().filter(|library| library.name == name);
    named.find_map(|library| files.file(files.relative(&library.root)?.as_str()))
}

/// The name under which other crates know the one whose root is `file`.
pub fn crate_name(files: &dyn Files, file: &SourceFile) -> Vec<String> {
    let libraries = manifests::<Library>(files);
    let own = libraries.iter().filter(|library| files.relative(&library.root).as_ref() == Some(&file.path));
    own.map(|library| library.name.clone()).collect()
}

/// Where the modules are that know a file as `super`.
pub fn inner_folder(path: &RelPath) -> Option<RelPath> {
    if FOLDER_STEMS.contains(&path.stem()) { path.parent() } else { path.parent()?.join(path.stem()).ok() }
}

/// The specifier is `crate`, `super`, or the name in a `mod` item.
pub fn locate(files: &dyn Files, importer: &SourceFile, specifier: &str, at: u32) -> Module {
    let file = match specifier {
        "crate" => Some(crate_root(files, importer)),
        "super" => parent_module(files, importer),
        _ => child_module(files, importer, specifier.trim_start_matches("r#"), at),
    };
    file.map_or(Module::Unknown, Module::File)
}

pub fn crate_root(files: &dyn Files, file: &SourceFile) -> SourceFile {
    std::iter::successors(Some(file.clone()), |inner| parent_module(files, inner)).last().unwrap_or(file.clone())
}

fn child_module(files: &dyn Files, importer: &SourceFile, name: &str, at: u32) -> Option<SourceFile> {
    let facts = files.facts(&importer.path)?;
    let around = facts.symbol_at(at).into_iter().flat_map(|index| facts.chain(index)).map(|index| facts.symbol(index));
    let inline = around.filter(|symbol| symbol.kind == SymbolKind::Module && symbol.name_span.start != at);
    let path = inline.fold(name.to_owned(), |path, module| below(&module.name, &path));
    let (folder, stem) = (importer.path.folder(), importer.path.stem());
    let own_folder = (!FOLDER_STEMS.contains(&stem)).then(|| below(folder, stem));
    let paths = own_folder.as_deref().into_iter().chain([folder]).map(|folder| below(folder, &path));
    let mut candidates = paths.flat_map(|path| [format!("{path}.rs"), format!("{path}/mod.rs")]);
    candidates.find_map(|path| files.file(&path).filter(|file| file != importer))
}

/// Every step leads to a shorter path or to a crate's root, so the walk up always ends.
fn parent_module(files: &dyn Files, file: &SourceFile) -> Option<SourceFile> {
    let (name, folder) = match file.path.stem() {
        "lib" | "main" => return None,
        "mod" => (last_part(file.path.folder()), parent(file.path.folder())?),
        stem => (stem, file.path.folder()),
    };
    let owners = |folder: &str| {
        let paths =
            [below(folder, "mod.rs"), format!("{folder}.rs"), below(folder, "lib.rs"), below(folder, "main.rs")];
        paths.into_iter().filter_map(|path| files.file(&path)).filter(|owner| owner != file)
    };
    let declares =
        |owner: &SourceFile| files.facts(&owner.path).is_some_and(|facts| !facts.uses.bindings_of(name).is_empty());
    if let Some(owner) = owners(folder).find(declares) {
        return Some(owner);
    }
    let is_target = files.file(&below(folder, "Cargo.toml")).is_some() || TARGET_FOLDERS.contains(&last_part(folder));
    // A macro or an inline module may declare it.
    let mut around = folders_around(file).skip_while(|outer| outer.len() > folder.len());
    around.find_map(|folder| owners(folder).next()).filter(|_| !is_target)
}

pub fn manifest_check(path: &RelPath, _: &Text) -> Option<ManifestCheck> {
    (path.file_name() == Library::FILE_NAME).then_some(|text| {
        let error = text.as_str().parse::<toml::Table>().err()?;
        Some(text.line_of(error.span().map_or(0, |span| span.start as u32)))
    })
}
