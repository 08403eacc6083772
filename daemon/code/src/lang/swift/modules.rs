//! The targets of packages, and the names that files share within one and across imports.
//!
//! An Xcode project is not read: all files outside the targets of a `Package.swift` count as one module.

use std::path::PathBuf;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::model::uses::{Binding, Expr, FILE_SCOPE};
use crate::model::{Name, RelPath, Role};
use crate::resolve::layout::{Manifest, manifests};
use crate::resolve::paths::shared_folders;
use crate::resolve::{
    Candidates, Files, Lookup, Meaning, Module, Resolver, SourceFile, SymbolId, Unit, UnitId, keep_fitting,
};
use crate::syntax::signature::tokens;

struct Package(Vec<Target>);

struct Target {
    name: String,
    /// Where its sources may be, as absolute paths.
    folders: Vec<PathBuf>,
}

impl Manifest for Package {
    const FILE_NAME: &'static str = "Package.swift";

    fn parse(folder: PathBuf, text: &str) -> Option<Package> {
        let words = Vec::from_iter(tokens(&super::LANGUAGES[0].syntax, text).map(|token| token.text));
        let (mut targets, mut rest) = (Vec::new(), &words[..]);
        while let [first, after @ ..] = rest {
            rest = after;
            let usual: &[&str] = match *first {
                _ if after.first() != Some(&"(") => continue,
                "target" | "executableTarget" | "macro" => &["Sources", "Source", "src", "srcs"],
                "testTarget" => &["Tests", "Sources"],
                _ => continue,
            };
            let (mut depth, mut name, mut path) = (0, None, None);
            while let [word, after @ ..] = rest {
                depth += i32::from(*word == "(") - i32::from(*word == ")");
                match (depth, *word, after) {
                    (0, ..) => break,
                    (1, "name", [":", value, ..]) => name = unquoted(value),
                    (1, "path", [":", value, ..]) => path = unquoted(value),
                    _ => {}
                }
                rest = after;
            }
            targets.extend(name.map(|name| Target {
                name: name.replace('-', "_"),
                folders: match path {
                    Some(path) => vec![folder.join(path).components().collect()],
                    None => usual.iter().map(|usual| folder.join(usual).join(name)).collect(),
                },
            }));
        }
        Some(Package(targets))
    }
}

fn unquoted(word: &str) -> Option<&str> {
    word.strip_prefix('"')?.strip_suffix('"')
}

/// The nearest target of this name.
pub fn locate(files: &dyn Files, importer: &SourceFile, name: &str, _: u32) -> Module {
    let packages = manifests::<Package>(files);
    let named = packages.iter().flat_map(|package| &package.0).filter(|target| target.name == name);
    let folders = named.flat_map(|target| &target.folders).filter_map(|folder| files.relative(folder));
    let held = folders.filter_map(|folder| Some((files.under(&folder).next()?, folder)));
    held.max_by_key(|(file, _)| shared_folders(&file.path, &importer.path))
        .map_or(Module::Library, |it| Module::Folder(it.1))
}

/// Where a file stands among the modules.
struct Membership {
    /// The name and the folder of its target.
    target: Option<(String, PathBuf)>,
    imports: Vec<Name>,
}

#[derive(Default)]
struct Memberships(FxHashMap<UnitId, Rc<Membership>>);

fn membership(resolver: &mut Resolver, unit: &Unit) -> Rc<Membership> {
    let files = resolver.files;
    let work_out = || {
        let (packages, path) = (manifests::<Package>(files), files.absolute(&unit.file.path));
        let targets = packages.iter().flat_map(|package| &package.0);
        let around = targets.flat_map(|it| it.folders.iter().map(move |folder| (&it.name, folder)));
        let target = around.filter(|(_, folder)| path.starts_with(folder)).max_by_key(|it| it.1.as_os_str().len());
        let imports = unit.uses().exprs.iter().filter_map(|expr| match expr {
            Expr::Module { specifier, .. } => Some(unit.uses().names.get(*specifier).into()),
            _ => None,
        });
        Rc::new(Membership { target: target.map(|(name, at)| (name.clone(), at.clone())), imports: imports.collect() })
    };
    resolver.table::<Memberships>().0.entry(unit.id).or_insert_with(work_out).clone()
}

pub fn imports(resolver: &mut Resolver, from: &Unit, module: &str) -> bool {
    membership(resolver, from).imports.iter().any(|it| it == module)
}

/// How near a file's definitions are to another file. Of two with one name, the nearer is meant.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Nearness {
    NotImported,
    Imported,
    /// With the number of folders that the two share, which tells the targets of an Xcode project apart.
    SameModule(usize),
}

pub fn nearness(resolver: &mut Resolver, from: &Unit, other: &Unit) -> Nearness {
    let (own, theirs) = (membership(resolver, from), membership(resolver, other));
    match &theirs.target {
        None if own.target.is_none() => Nearness::SameModule(shared_folders(&from.file.path, &other.file.path)),
        _ if own.target == theirs.target => Nearness::SameModule(0),
        Some((name, _)) if own.imports.iter().any(|it| it == name) => Nearness::Imported,
        _ => Nearness::NotImported,
    }
}

/// Whether a symbol is private to another file than `from`, by its own modifier or that of its extension.
pub fn is_private(resolver: &Resolver, from: &Unit, (unit, index): SymbolId) -> bool {
    let parent = resolver.symbol((unit, index)).parent.map(|parent| resolver.symbol((unit, parent)));
    unit != from.id
        && (!resolver.symbol((unit, index)).is_public || parent.is_some_and(|it| it.is_part && !it.is_public))
}

/// Whether a definition at the top of a file can be used in other modules. Tests import them as `@testable`.
fn is_exported(resolver: &Resolver, from: &Unit, unit: &Unit, binding: &Binding) -> bool {
    let (Some(index), Some(text)) = (binding.symbol, resolver.files.text(&unit.file.path)) else { return true };
    let symbol = unit.facts.symbol(index);
    let modifiers = text.as_str().get(symbol.signature.start as usize..symbol.name_span.start as usize);
    from.file.role == Role::Test
        || modifiers.is_none_or(|it| it.split_whitespace().any(|word| matches!(word, "public" | "open" | "package")))
}

/// What any files that `from` may see define under a name at their top.
fn at_top(resolver: &mut Resolver, Lookup { from, name, want }: Lookup) -> Candidates {
    let mut all = Candidates::new();
    for file in resolver.files_defining(from.rules.family, name).iter().filter(|file| from.file.may_see(file)) {
        let unit = resolver.load(file);
        let is_shown = |it: &&Binding| it.symbol.is_some_and(|index| !is_private(resolver, from, (unit.id, index)));
        all.extend(unit.uses().bindings_named(name, FILE_SCOPE).iter().filter(is_shown).map(|it| (unit.clone(), *it)));
    }
    keep_fitting(&mut all, |(_, binding)| binding.kind, want, from.rules);
    all
}

fn meaning_of(resolver: &mut Resolver, lookup: Lookup, candidates: &Candidates) -> Meaning {
    let bound = candidates.iter().flat_map(|(unit, binding)| resolver.bound(unit, &[*binding], lookup.want).found);
    Meaning::sure(bound.collect())
}

/// What a name means outside any type. What a file does not seem to import is only suspected, since a module can pass on
/// another.
pub fn global(resolver: &mut Resolver, lookup: Lookup) -> Meaning {
    let (mut seen, mut hidden) = (Candidates::new(), Vec::new());
    for (unit, binding) in at_top(resolver, lookup) {
        match nearness(resolver, lookup.from, &unit) {
            Nearness::Imported if !is_exported(resolver, lookup.from, &unit, &binding) => {}
            Nearness::NotImported => hidden.extend(binding.symbol.map(|index| (unit.id, index))),
            _ => seen.push((unit, binding)),
        }
    }
    if seen.is_empty() {
        return Meaning { suspects: hidden, ..Meaning::default() };
    }
    let meaning = meaning_of(resolver, lookup, &seen);
    // The arguments of a call come first among functions.
    if super::overloads::are_functions(resolver, &meaning) { meaning } else { nearest(resolver, lookup.from, meaning) }
}

/// Keeps what the nearest file defines, and leaves it undecided if several are as near.
pub fn nearest(resolver: &mut Resolver, from: &Unit, mut meaning: Meaning) -> Meaning {
    let is_in_one_file = |it: &Meaning| it.symbols().all(|(unit, _)| Some(unit) == it.symbols().next().map(|it| it.0));
    if is_in_one_file(&meaning) {
        return meaning;
    }
    let mut rank = |symbol: Option<SymbolId>| symbol.map(|(unit, _)| nearness(resolver, from, &resolver.unit(unit)));
    let best = meaning.found.iter().map(|found| rank(found.symbol)).max();
    meaning.found.retain(|found| Some(rank(found.symbol)) == best);
    if is_in_one_file(&meaning) { meaning } else { meaning.undecided() }
}

/// `Shop.Cart`, where the sources of `Shop` are in `folder`.
pub fn in_target(resolver: &mut Resolver, lookup: Lookup, folder: &RelPath) -> Meaning {
    let mut candidates = at_top(resolver, lookup);
    candidates.retain(|(unit, _)| unit.file.path.is_under(folder));
    if candidates.is_empty() { Meaning::missing() } else { meaning_of(resolver, lookup, &candidates) }
}
