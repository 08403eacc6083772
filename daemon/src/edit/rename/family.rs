//! Finds the definitions that have to keep one name: fragments, overrides and what they override, stubs, versions for
//! other platforms, and what is named after a type.

use rustc_hash::{FxHashMap, FxHashSet};

use super::scopes;
use super::spelling::word_of;
use crate::graph::{bases, holder};
use crate::model::uses::ScopeKind;
use crate::model::{EdgeKind, SymbolKind};
use crate::resolve::{Constructor, ScopeRef};
use crate::servers::{is_stub_of, is_variant_of};
use crate::symbols::{Resolver, group_of};
use crate::workspace::Definition;

/// `seeds`, which all have one name, come first.
pub(super) fn of(resolver: &mut Resolver, seeds: impl IntoIterator<Item = Definition>) -> Vec<Definition> {
    let mut family = Vec::from_iter(seeds);
    let Some(language) = family.first().and_then(|it| it.file.language) else { return family };
    let name = family[0].symbol().name.clone();
    let named = resolver.all_named(language.family(), &name);
    let mut namesakes = Vec::from_iter(named.into_iter().map(|it| resolver.definition(it)));
    namesakes.retain(|it| it.symbol().name == name);
    let mut links = links(resolver, &namesakes);
    let mut seen = FxHashSet::default();
    family.retain(|it| seen.insert(it.clone()));
    let mut next = 0;
    while let Some(own) = family.get(next).cloned().filter(|_| !resolver.snapshot.is_cancelled()) {
        let mut kin = group_of(resolver.snapshot, &own).fragments;
        kin.extend(links.remove(&own).into_iter().flatten());
        let beside =
            namesakes.iter().filter(|it| it.file.path.folder() == own.file.path.folder() && !seen.contains(*it));
        let is_twin = |it: &&Definition| {
            it.symbol().kind == own.symbol().kind && is_variant_of(it, &own)
                || is_stub_of(it, &own)
                || is_stub_of(&own, it)
        };
        kin.extend(beside.filter(is_twin).cloned());
        if language.semantics.constructor == Constructor::LikeClass && own.symbol().kind.is_type() {
            let children = (0..).zip(&own.facts.symbols).filter(|(_, it)| it.parent == Some(own.index));
            let named = children.filter(|(_, it)| it.kind.is_callable() && word_of(&it.name) == name);
            kin.extend(named.map(|(index, _)| own.sibling(index)));
        }
        family.extend(kin.into_iter().filter(|it| seen.insert(it.clone())));
        next += 1;
    }
    family
}

/// For each of the namesakes, those that a rename of it takes along by overriding, embedding or assigning.
fn links(resolver: &mut Resolver, namesakes: &[Definition]) -> FxHashMap<Definition, Vec<Definition>> {
    let mut links = FxHashMap::<Definition, Vec<Definition>>::default();
    for own in namesakes.iter().take_while(|_| !resolver.snapshot.is_cancelled()).collect::<Vec<_>>() {
        for base in bases(resolver, own) {
            links.entry(own.clone()).or_default().push(base.clone());
            links.entry(base).or_default().push(own.clone());
        }
        let (unit, is_held) = (resolver.load(&own.file), holder(resolver, own).is_some());
        for reference in unit.uses().references_in(own.symbol().name_span) {
            // `this.total = () => {}` defines a method, and assigns to the field that its class declares.
            let is_assignment = is_held && scopes::is_member(unit.uses(), reference);
            let named = resolver.targets(&unit, reference).0.into_iter().map(|it| resolver.definition(it));
            for other in named.filter(|it| it.symbol().name == own.symbol().name) {
                links.entry(own.clone()).or_default().extend(is_assignment.then(|| other.clone()));
                let follows = is_assignment || reference.kind == EdgeKind::Inherit;
                links.entry(other).or_default().extend(follows.then(|| own.clone()));
            }
        }
    }
    links
}

pub(super) fn is_member(resolver: &mut Resolver, definition: &Definition) -> bool {
    matches!(definition.symbol().kind, SymbolKind::Method | SymbolKind::Field | SymbolKind::Variant)
        || holder(resolver, definition).is_some()
}

/// Whether the members of a scope only describe a shape, which other types can have without saying so.
pub(super) fn is_shape(resolver: &mut Resolver, place: ScopeRef) -> bool {
    let unit = resolver.unit(place.unit);
    match resolver.kind_of(place) {
        ScopeKind::Type { name, is_interface, .. } => {
            is_interface || unit.uses().names.get(name).is_empty() || unit.rules.special.is_structural(resolver, place)
        }
        _ => false,
    }
}
