//! Finds the source of a symbol that a language server found in build output.
//!
//! In a monorepo, a server takes `import { Cart } from "shop"` to `shop/dist/cart.d.ts`. The user wants
//! `shop/src/cart.ts`, from which that was built.

use std::cmp::Reverse;
use std::path::Path;

use crate::lang::Language;
use crate::symbols::{definitions_named, group_of};
use crate::workspace::{Definition, Origin, Snapshot};

/// Folders inside a checkout that hold other people's code.
const PACKAGE_FOLDERS: [&str; 3] = ["node_modules", "site-packages", "vendor"];

/// Whether a file that is not indexed may have been built from files that are.
pub(super) fn may_be_built_here(snapshot: &Snapshot, path: &Path) -> bool {
    let root = snapshot.root().path();
    // The root may be the source folder of a package whose output lies beside it.
    let package = build_manifest(path).and_then(|name| root.ancestors().find(|folder| folder.join(name).is_file()));
    let inside = path.strip_prefix(package.unwrap_or(root));
    inside.is_ok_and(|inside| !inside.iter().any(|folder| PACKAGE_FOLDERS.iter().any(|name| folder == *name)))
}

/// If `path` is a stub of the kind that a build writes, the name of the file that marks the built package.
fn build_manifest(path: &Path) -> Option<&'static str> {
    let has_ending = |ending: &&str| path.as_os_str().as_encoded_bytes().ends_with(ending.as_bytes());
    let mut languages = Language::all().iter().filter(|it| it.files.stub_endings.iter().any(has_ending));
    languages.find_map(|it| it.files.stub_build_manifest)
}

/// A file's name up to its first dot.
pub(super) fn stem_of(file_name: &str) -> &str {
    file_name.split('.').next().unwrap_or_default()
}

/// The definition of the same name in the file of the same name whose path is most alike, if one is more so than
/// any other.
pub fn source_of(snapshot: &Snapshot, built: &Definition) -> Option<Definition> {
    let path = built.file.path.to_path();
    if built.file.origin != Origin::Dependency || build_manifest(&path).is_none() || !may_be_built_here(snapshot, &path)
    {
        return None;
    }
    let (name, qualified_name) = (&built.symbol().name, built.qualified_name());
    let mut sources: Vec<(Reverse<_>, Definition)> = Vec::new();
    for file in snapshot.files_defining(name) {
        if stem_of(file.path.file_name()) != stem_of(built.file.path.file_name()) {
            continue;
        }
        // A type and a value may share a name.
        let is_it = |it: &Definition| {
            it.qualified_name() == qualified_name && it.symbol().kind.is_type() == built.symbol().kind.is_type()
        };
        let found = definitions_named(snapshot, &file, name).into_iter().find(is_it);
        sources.extend(found.map(|it| (Reverse(likeness(&path, &snapshot.root().absolute(&file.path))), it)));
    }
    sources.sort_by_key(|(likeness, _)| *likeness);
    match &sources[..] {
        [(best, _), (next, _), ..] if best == next => None,
        _ => Some(group_of(snapshot, &sources.first()?.1).primary().clone()),
    }
}

/// How many folders two paths share at their start, and then at their end.
fn likeness(one: &Path, other: &Path) -> (usize, usize) {
    let leading = one.iter().zip(other).take_while(|(a, b)| a == b).count();
    (leading, one.iter().rev().zip(other.iter().rev()).skip(1).take_while(|(a, b)| a == b).count())
}
