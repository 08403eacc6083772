//! Which definitions of one qualified name are one type: the parts of a partial type are, within their project.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::projects::projects;
use crate::model::uses::{BindingKind, Expr, ScopeKind};
use crate::model::{Name, RelPath};
use crate::resolve::{Candidates, Meaning, Resolver, ScopeRef, SymbolId, Unit};

#[derive(Default)]
struct PartsByScope(FxHashMap<ScopeRef, Rc<[ScopeRef]>>);

/// In path order. None if the type is not partial.
pub fn of(resolver: &mut Resolver, class: ScopeRef) -> Option<Rc<[ScopeRef]>> {
    if !is_partial(resolver, class) {
        return None;
    }
    if let Some(known) = resolver.table::<PartsByScope>().0.get(&class) {
        return Some(known.clone());
    }
    let (home, name, projects) = (resolver.unit(class.unit), resolver.name_of(class), projects(resolver));
    let (own, mut parts) = (qualified_name(&home, class), Vec::new());
    for file in resolver.files_defining(home.rules.family, &name).iter() {
        if projects.are_together(&file.path, &home.file.path) {
            let unit = resolver.load(file);
            let classes = unit.uses().bindings_of(&name).iter().filter(|it| it.kind == BindingKind::Class);
            let scopes = classes.filter_map(|it| match unit.uses().expr(it.value) {
                Expr::Scope(scope) => Some(unit.scope(scope)),
                _ => None,
            });
            let is_same = |part| qualified_name(&unit, part) == own || are_markup_and_code(&file.path, &home.file.path);
            parts.extend(scopes.filter(|&part| is_partial(resolver, part) && is_same(part)));
        }
    }
    if !parts.contains(&class) {
        parts.push(class);
    }
    let parts: Rc<[ScopeRef]> = parts.into();
    for &part in parts.iter() {
        resolver.table::<PartsByScope>().0.entry(part).or_insert_with(|| parts.clone());
    }
    Some(parts)
}

/// The parts in `Cart.razor` and `Cart.razor.cs` are one type, although the first does not say its namespace.
fn are_markup_and_code(one: &RelPath, other: &RelPath) -> bool {
    let is_behind = |code: &RelPath, markup: &RelPath| code.as_str().strip_suffix(".cs") == Some(markup.as_str());
    is_behind(one, other) || is_behind(other, one)
}

/// The other parts of a type that has one in markup.
pub fn behind_or_before(resolver: &mut Resolver, (unit, index): SymbolId) -> Vec<SymbolId> {
    let home = resolver.unit(unit);
    let Some(Expr::Scope(scope)) = home.binding_of(index).map(|it| home.uses().expr(it.value)) else {
        return Vec::new();
    };
    let parts = of(resolver, home.scope(scope)).unwrap_or_default();
    let others = parts.iter().filter(|part| are_markup_and_code(&resolver.unit(part.unit).file.path, &home.file.path));
    others.filter_map(|&part| resolver.symbol_of(part)).collect()
}

pub fn is_partial(resolver: &Resolver, class: ScopeRef) -> bool {
    resolver.symbol_of(class).is_some_and(|symbol| resolver.symbol(symbol).is_part)
}

/// The names from a type out to its namespace, each with its number of type parameters.
fn qualified_name(unit: &Unit, class: ScopeRef) -> Vec<(Name, u16)> {
    let (uses, mut names) = (unit.uses(), Vec::new());
    for scope in uses.scopes_from(class.scope) {
        match uses.scope(scope).kind {
            ScopeKind::Type { name, generics, .. } => names.push((uses.names.get(name).into(), generics.len)),
            ScopeKind::Namespace { path } => return [names, vec![(uses.names.get(path).into(), 0)]].concat(),
            _ => {}
        }
    }
    names
}

/// Of the types that several files define under one qualified name, a project takes its own.
pub fn choose(resolver: &mut Resolver, from: &Unit, candidates: &mut Candidates) -> Option<Meaning> {
    let projects = projects(resolver);
    let is_own = |unit: &Unit| projects.are_together(&unit.file.path, &from.file.path);
    if candidates.iter().any(|(unit, _)| is_own(unit)) {
        candidates.retain(|(unit, _)| is_own(unit));
    }
    let types: Vec<_> = candidates.iter().map(|(unit, binding)| resolver.value(unit, binding.value)).collect();
    types.iter().all(|class| *class == types[0]).then(Meaning::default)
}
