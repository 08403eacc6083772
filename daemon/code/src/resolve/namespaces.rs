//! Looks up a name in a package or a namespace, which any number of files add to.

use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::crowds::SearchArea;
use super::names::keep_fitting;
use super::paths::shared_folders;
use super::{Candidates, Extensions, Lookup, Meaning, Packages, Resolver, SourceFile, Unit};
use crate::model::uses::*;
use crate::model::{Name, RelPath};

/// `a.b`, then `a`, then the global namespace.
pub(crate) fn outwards(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(path), |path| {
        (!path.is_empty()).then(|| path.rsplit_once('.').map_or("", |(outer, _)| outer))
    })
}

pub(crate) fn joined(path: &str, name: &str) -> Name {
    if path.is_empty() { name.into() } else { compact_str::format_compact!("{path}.{name}") }
}

pub(crate) fn has_body((unit, binding): &(Rc<Unit>, Binding)) -> bool {
    binding.symbol.is_some_and(|index| !unit.facts.symbol(index).is_declaration)
}

fn file_count<'a>(candidates: impl Iterator<Item = &'a (Rc<Unit>, Binding)>) -> usize {
    candidates.map(|(unit, _)| unit.id).collect::<FxHashSet<_>>().len()
}

impl Resolver<'_> {
    /// Completes what a file has itself with what other files add to the namespace at `path`.
    pub(crate) fn in_own_namespace(&mut self, lookup: Lookup, mut own: Meaning, path: &str) -> Meaning {
        let (unit, packages) = (lookup.from, lookup.from.rules.packages);
        if own.is_found() && !unit.rules.special.is_incomplete(unit, &own) {
            return own;
        }
        let folder = (packages == Packages::Folders).then(|| unit.file.path.folder());
        for path in outwards(path).take(if packages == Packages::Nested { usize::MAX } else { 1 }) {
            let meaning = self.in_namespace(lookup, Some(path), folder);
            if meaning.is_found() {
                own.add(meaning);
                break;
            }
        }
        own
    }

    pub(crate) fn in_package(&mut self, lookup: Lookup, folder: &RelPath) -> Meaning {
        let meaning = self.in_namespace(lookup, None, Some(folder.as_str()));
        if meaning.is_found() { meaning } else { Meaning::missing() }
    }

    pub(crate) fn in_paths(&mut self, lookup: Lookup, paths: &[Name]) -> Meaning {
        for path in paths {
            let meaning = self.in_namespace(lookup, Some(path), None);
            if meaning.is_found() {
                return meaning;
            }
        }
        // A macro can open a namespace, and a using-directive can add to one.
        let (rules, root) = (lookup.from.rules, paths.last().and_then(|path| path.split('.').next()));
        let is_standard = root.is_some_and(|root| rules.library.standard.contains(&root));
        Meaning { is_open: !rules.has_closed_namespaces && !is_standard, ..Meaning::default() }
    }

    fn in_namespace(&mut self, lookup: Lookup, path: Option<&str>, folder: Option<&str>) -> Meaning {
        let (from, mut candidates, mut is_open) = (lookup.from, Candidates::new(), false);
        let files = self.files_defining(from.rules.family, lookup.name);
        let is_near = |file: &&SourceFile| {
            **file != from.file && from.file.may_see(file) && folder.is_none_or(|folder| file.path.folder() == folder)
        };
        let mut units: Vec<Rc<Unit>> = files.iter().filter(is_near).map(|file| self.load(file)).collect();
        if folder.is_none_or(|folder| from.file.path.folder() == folder) {
            units.insert(units.partition_point(|unit| unit.file.path < from.file.path), self.unit(from.id));
        }
        for unit in units {
            let gather = |_: &mut Self| offered(lookup, &unit, path).into_iter().map(|it| (unit.clone(), it)).collect();
            let thinned = self.thinned(
                lookup,
                SearchArea::Namespace { unit: unit.id, path: path.map(Name::from), is_own: unit.id == from.id },
                gather,
            );
            if thinned.is_open && thinned.candidates.is_empty() {
                return Meaning::unknown();
            }
            is_open |= thinned.is_open;
            candidates.extend(thinned.candidates);
        }
        candidates.retain(|(home, binding)| from.rules.special.admits(self, lookup, home, binding));
        keep_fitting(&mut candidates, |(_, binding)| binding.kind, lookup.want, from.rules);
        let (is_decided, mut meaning) = self.choose_file(from, &mut candidates);
        meaning.is_open |= is_open;
        for (unit, binding) in &candidates {
            let own = self.bound(unit, &[*binding], lookup.want);
            if binding.kind == BindingKind::Alias { meaning.add(own) } else { meaning.found.extend(own.found) }
        }
        if is_decided { meaning } else { meaning.undecided() }
    }

    /// Whether the bodies in one file belong to the prototypes in another, for all that the source shows.
    pub fn implements(&mut self, body: &Unit, declaration: &Unit) -> bool {
        declaration.rules.special.implements(self, body, declaration)
    }

    /// Chooses among files that each define a name. Says whether that succeeded, and what else the name may mean.
    fn choose_file(&mut self, from: &Unit, candidates: &mut Candidates) -> (bool, Meaning) {
        let is_class = candidates.iter().all(|(_, binding)| binding.kind == BindingKind::Class);
        let are_one =
            from.rules.packages == Packages::Folders || is_class && from.rules.extensions == Extensions::Reopened;
        if are_one || file_count(candidates.iter().filter(|it| has_body(it))) <= 1 {
            return (true, Meaning::default());
        }
        if let Some(others) = from.rules.special.choose_body(self, from, candidates) {
            return (!others.is_open, others);
        }
        if is_class {
            // Several modules of one repository may each have a class of this qualified name.
            let nearness = |unit: &Unit| shared_folders(&unit.file.path, &from.file.path);
            let nearest = candidates.iter().map(|(unit, _)| nearness(unit)).max();
            candidates.retain(|(unit, _)| Some(nearness(unit)) == nearest);
        }
        (file_count(candidates.iter()) == 1, Meaning::default())
    }
}

/// What `unit` adds under a name to the namespace at `path`, as far as the file that asks can see it.
fn offered(lookup: Lookup, unit: &Unit, path: Option<&str>) -> Vec<Binding> {
    let uses = unit.uses();
    let is_offered = |binding: &&Binding| {
        let ScopeKind::Namespace { path: own } = uses.scope(binding.scope).kind else { return false };
        binding.kind != BindingKind::Alias && path.is_none_or(|path| path == uses.names.get(own))
    };
    let mut bindings: Vec<Binding> = uses.bindings_of(lookup.name).iter().filter(is_offered).copied().collect();
    unit.rules.special.offer(lookup, unit, path, &mut bindings);
    bindings
}
