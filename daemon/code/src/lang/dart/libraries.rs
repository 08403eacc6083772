//! Which files make up a library, and which names its directives let it see.

use std::path::PathBuf;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::model::uses::{BindingKind, FILE_SCOPE, ScopeId, ScopeKind};
use crate::resolve::layout::{Manifest, files_named, manifests};
use crate::resolve::paths::{last_part, shared_folders};
use crate::resolve::{Files, Lookup, Meaning, Module, Resolver, SourceFile, Unit, UnitId, Value};

struct Package {
    name: String,
    folder: PathBuf,
}

impl Manifest for Package {
    const FILE_NAME: &'static str = "pubspec.yaml";

    fn parse(folder: PathBuf, text: &str) -> Option<Package> {
        let name = text.lines().find_map(|line| line.strip_prefix("name:"))?.split('#').next()?;
        Some(Package { name: name.trim().trim_matches(['"', '\'']).into(), folder })
    }
}

pub fn locate(files: &dyn Files, importer: &SourceFile, uri: &str, _: u32) -> Module {
    let Some((name, rest)) = uri.strip_prefix("package:").and_then(|path| path.split_once('/')) else {
        let beside = importer.path.parent().and_then(|folder| files.file(folder.join(uri).ok()?.as_str()));
        return beside.map_or(if uri.contains(':') { Module::Library } else { Module::Unknown }, Module::File);
    };
    let packages = manifests::<Package>(files);
    let mut named = packages.iter().filter(|package| package.name == name).peekable();
    if named.peek().is_none() {
        // Without any manifest, it may be a package of ours all the same.
        let is_alike = |file: &SourceFile| files.absolute(&file.path).ends_with(format!("lib/{rest}"));
        let may_be_ours = packages.is_empty() && files_named(files, last_part(rest)).iter().any(is_alike);
        return if may_be_ours { Module::Unknown } else { Module::Library };
    }
    let found =
        named.filter_map(|package| files.file(files.relative(&package.folder.join("lib").join(rest))?.as_str()));
    found.max_by_key(|file| shared_folders(&file.path, &importer.path)).map_or(Module::Unknown, Module::File)
}

/// An `import` without a prefix, an `export`, a `part` or a `part of`.
struct Directive {
    unit: Rc<Unit>,
    scope: ScopeId,
    /// Several, if conditions choose among them.
    files: Vec<UnitId>,
    /// It names a file that may be ours and was not found.
    is_open: bool,
    shows_all: bool,
    hides_none: bool,
}

impl Directive {
    fn lets_pass(&self, name: &str) -> bool {
        match self.unit.uses().bindings_named(name, self.scope) {
            [] => self.shows_all,
            named => named.iter().all(|it| it.kind == BindingKind::Alias),
        }
    }
}

fn directives(resolver: &mut Resolver, unit: &Rc<Unit>, keyword: &str) -> Vec<Directive> {
    let (uses, mut all) = (unit.uses(), Vec::new());
    let is_directive = |scope| matches!(uses.scope(scope).kind, ScopeKind::Namespace { .. });
    let listed = FxHashSet::from_iter(
        uses.bindings.iter().filter(|it| is_directive(it.scope)).map(|it| (it.scope, it.kind == BindingKind::Alias)),
    );
    for glob in &uses.globs {
        if matches!(uses.scope(glob.scope).kind, ScopeKind::Namespace { path } if uses.names.get(path) == keyword) {
            let modules = resolver.value(unit, glob.module);
            let file = |module: &Value| if let Value::Module(place) = module { Some(place.unit) } else { None };
            all.push(Directive {
                unit: unit.clone(),
                scope: glob.scope,
                files: modules.parts().iter().filter_map(file).collect(),
                is_open: modules.parts().contains(&Value::Unknown),
                shows_all: !listed.contains(&(glob.scope, true)),
                hides_none: !listed.contains(&(glob.scope, false)),
            });
        }
    }
    all
}

/// A file with its parts.
struct Library {
    files: FxHashSet<UnitId>,
    main: Rc<Unit>,
    imports: Vec<Directive>,
    /// It is a part whose library was not found.
    is_open: bool,
}

/// All that an import of one library brings.
#[derive(Default)]
struct Exported {
    /// The files whose public names all pass.
    files: FxHashSet<UnitId>,
    /// The exports with `show` or `hide`.
    filtered: Vec<Directive>,
    is_open: bool,
}

#[derive(Default)]
struct Tables {
    libraries: FxHashMap<UnitId, Rc<Library>>,
    exported: FxHashMap<UnitId, Rc<Exported>>,
}

fn parts(resolver: &mut Resolver, unit: &Rc<Unit>) -> Vec<UnitId> {
    directives(resolver, unit, "part").into_iter().flat_map(|part| part.files).collect()
}

fn library_of(resolver: &mut Resolver, id: UnitId) -> Rc<Library> {
    if let Some(known) = resolver.table::<Tables>().libraries.get(&id) {
        return known.clone();
    }
    let unit = resolver.unit(id);
    let whole = directives(resolver, &unit, "part of").pop().map(|directive| {
        // It may name its library by a name, which is no path.
        directive.files.first().map(|&id| resolver.unit(id)).or_else(|| {
            let importers = resolver.possible_importers(&unit.file);
            let importers = Vec::from_iter(importers.iter().map(|file| resolver.load(file)));
            importers.into_iter().find(|main| parts(resolver, main).contains(&id))
        })
    });
    let (is_open, main) = (matches!(whole, Some(None)), whole.flatten().unwrap_or(unit));
    let known = resolver.table::<Tables>().libraries.get(&main.id).cloned();
    let library = known.unwrap_or_else(|| {
        let files = parts(resolver, &main).into_iter().chain([main.id]).collect();
        Rc::new(Library { files, imports: directives(resolver, &main, "import"), main: main.clone(), is_open })
    });
    resolver.table::<Tables>().libraries.extend([(id, library.clone()), (main.id, library.clone())]);
    library
}

fn exported_by(resolver: &mut Resolver, id: UnitId) -> Rc<Exported> {
    if let Some(known) = resolver.table::<Tables>().exported.get(&id) {
        return known.clone();
    }
    let (mut all, mut pending) = (Exported::default(), vec![id]);
    while let Some(id) = pending.pop() {
        if !all.files.insert(id) {
            continue;
        }
        let unit = resolver.unit(id);
        all.files.extend(parts(resolver, &unit));
        for export in directives(resolver, &unit, "export") {
            all.is_open |= export.is_open;
            if export.shows_all && export.hides_none { pending.extend(export.files) } else { all.filtered.push(export) }
        }
    }
    resolver.table::<Tables>().exported.entry(id).or_insert(all.into()).clone()
}

/// The sets of files whose `name` an import of some libraries brings.
fn passing(resolver: &mut Resolver, mut pending: Vec<UnitId>, name: &str) -> Vec<Rc<Exported>> {
    let (mut seen, mut all) = (FxHashSet::default(), Vec::new());
    while let Some(id) = pending.pop().filter(|_| !name.starts_with('_')) {
        if seen.insert(id) {
            let exported = exported_by(resolver, id);
            pending.extend(exported.filtered.iter().filter(|it| it.lets_pass(name)).flat_map(|it| &it.files));
            all.push(exported);
        }
    }
    all
}

fn imported(resolver: &mut Resolver, library: &Library, name: &str) -> Vec<Rc<Exported>> {
    let files = library.imports.iter().filter(|import| import.lets_pass(name)).flat_map(|import| &import.files);
    passing(resolver, files.copied().collect(), name)
}

/// The files that define a name at their top.
fn definers(resolver: &mut Resolver, lookup: Lookup) -> Vec<Rc<Unit>> {
    let files = resolver.files_defining(lookup.from.rules.family, lookup.name);
    let defines =
        |unit: &Rc<Unit>| unit.uses().bindings_named(lookup.name, FILE_SCOPE).iter().any(|it| it.symbol.is_some());
    files.iter().map(|file| resolver.load(file)).filter(defines).collect()
}

fn defined_in(resolver: &mut Resolver, lookup: Lookup, units: &[Rc<Unit>], counts: impl Fn(UnitId) -> bool) -> Meaning {
    let mut meaning = Meaning::default();
    for unit in units.iter().filter(|unit| counts(unit.id)) {
        meaning.add(resolver.declared_in(unit.scope(FILE_SCOPE), lookup));
    }
    meaning
}

/// What a name means in a library, outside any class.
pub fn visible(resolver: &mut Resolver, lookup: Lookup) -> Meaning {
    let (library, definers) = (library_of(resolver, lookup.from.id), definers(resolver, lookup));
    // The main file also has the prefixes of imports.
    let mut own = resolver.declared_in(library.main.scope(FILE_SCOPE), lookup);
    own.add(defined_in(resolver, lookup, &definers, |id| library.files.contains(&id)));
    if own.is_found() || definers.is_empty() {
        return own;
    }
    let sets = imported(resolver, &library, lookup.name);
    let meaning = defined_in(resolver, lookup, &definers, |id| sets.iter().any(|set| set.files.contains(&id)));
    let is_open = library.is_open || library.imports.iter().any(|it| it.is_open) || sets.iter().any(|it| it.is_open);
    if is_open && !meaning.is_found() { Meaning::unknown() } else { meaning }
}

/// What follows the prefix of an import, or its `show`.
pub fn exported(resolver: &mut Resolver, lookup: Lookup, library: UnitId) -> Meaning {
    let (definers, sets) = (definers(resolver, lookup), passing(resolver, vec![library], lookup.name));
    let meaning = defined_in(resolver, lookup, &definers, |id| sets.iter().any(|set| set.files.contains(&id)));
    Meaning { is_open: !meaning.is_found() && sets.iter().any(|set| set.is_open), ..meaning }
}

pub fn are_one_library(resolver: &mut Resolver, one: UnitId, other: UnitId) -> bool {
    one == other || library_of(resolver, one).files.contains(&other)
}

/// Whether `from` imports the extension of this name that `home` defines, with a prefix or without.
pub fn imports_extension(resolver: &mut Resolver, from: &Unit, home: UnitId, name: &str) -> bool {
    let library = library_of(resolver, from.id);
    let mut sets = imported(resolver, &library, name);
    let prefixes =
        library.main.uses().bindings.iter().filter(|it| it.scope == FILE_SCOPE && it.kind == BindingKind::Alias);
    for prefix in prefixes {
        if let Value::Module(place) = resolver.value(&library.main, prefix.value) {
            sets.extend(passing(resolver, vec![place.unit], name));
        }
    }
    sets.iter().any(|set| set.files.contains(&home))
}
