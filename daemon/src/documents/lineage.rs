//! One step up or down from a type. The graph's `implementations` gives all steps down at once.

use rustc_hash::FxHashSet;

use crate::graph::{implementations, overridden, resolve_at, uses_of};
use crate::model::{EdgeKind, Evidence, SymbolKind};
use crate::resolve::Overriding;
use crate::symbols::{Group, primary_of};
use crate::workspace::{Definition, Snapshot};

type Relative = (Definition, Evidence);

/// The types of the workspace that a type names as its bases, itself or in a block that adds to it.
pub(super) fn supertypes(snapshot: &Snapshot, group: &Group) -> Vec<Relative> {
    let name = &group.primary().symbol().name;
    let mut parts = group.fragments.clone();
    for file in snapshot.files_defining(name) {
        let Ok(facts) = snapshot.facts(&file) else { continue };
        let blocks = (0..).zip(&facts.symbols).filter(|(_, it)| it.kind == SymbolKind::Impl && it.name == *name);
        let blocks = blocks.map(|(index, _)| Definition { file: file.clone(), facts: facts.clone(), index });
        parts.extend(blocks.filter(|block| group.contains(&type_of(snapshot, block))));
    }
    let mut found = Vec::new();
    for part in parts {
        for base in part.facts.uses.references_in(part.symbol().span).filter(|it| it.kind == EdgeKind::Inherit) {
            if snapshot.definition_at(&part.file, base.at).and_then(heir_around).as_ref() == Some(&part) {
                found.extend(resolve_at(snapshot, &part.file, base.at));
            }
        }
    }
    if goes_by_shape(group) {
        found.extend(interfaces_fitted_by(snapshot, group.primary()));
    }
    each_once(found)
}

/// Whether a type implements whatever it fits, without naming it.
fn goes_by_shape(group: &Group) -> bool {
    group.primary().file.language.is_some_and(|it| it.semantics.overriding == Overriding::ByShape)
}

/// They are found through the type's methods, which stand anywhere in its folder.
fn interfaces_fitted_by(snapshot: &Snapshot, subject: &Definition) -> Vec<Relative> {
    let (name, mut found) = (&subject.symbol().name, Vec::new());
    let mut files = [snapshot.files_mentioning(name), vec![subject.file.clone()]].concat();
    files.retain(|file| file.path.folder() == subject.file.path.folder());
    for file in files {
        let Ok(facts) = snapshot.facts(&file) else { continue };
        for (index, _) in (0..).zip(&facts.symbols).filter(|(_, it)| it.owner.as_ref() == Some(name)) {
            let bases = overridden(snapshot, &Definition { file: file.clone(), facts: facts.clone(), index });
            found.extend(bases.into_iter().filter_map(|(method, evidence)| Some((method.parent()?, evidence))));
        }
    }
    found
}

pub(super) fn subtypes(snapshot: &Snapshot, group: &Group) -> Vec<Relative> {
    if goes_by_shape(group) {
        return implementations(snapshot, group);
    }
    let named = uses_of(snapshot, group).into_iter().filter(|edge| edge.kind == EdgeKind::Inherit);
    each_once(named.filter_map(|edge| Some((type_of(snapshot, &heir_around(edge.from?)?), edge.evidence))).collect())
}

/// The name of an embedded type is a field.
fn heir_around(innermost: Definition) -> Option<Definition> {
    std::iter::successors(Some(innermost), Definition::parent).find(|it| it.symbol().kind != SymbolKind::Field)
}

/// A block stands for the type that it adds to, if that is one of the workspace.
fn type_of(snapshot: &Snapshot, heir: &Definition) -> Definition {
    let symbol = heir.symbol();
    let named = (symbol.kind == SymbolKind::Impl).then(|| resolve_at(snapshot, &heir.file, symbol.name_span.start));
    let known = named.into_iter().flatten().find(|(_, evidence)| !evidence.is_lead());
    known.map_or_else(|| primary_of(snapshot, heir), |(extended, _)| extended)
}

fn each_once(mut found: Vec<Relative>) -> Vec<Relative> {
    let mut seen = FxHashSet::default();
    found.sort_by_key(|(_, evidence)| evidence.is_lead());
    found.retain(|(it, _)| seen.insert((it.file.path.clone(), it.index)));
    found
}
