//! Puts a class together from its parts: the `@interface`, the `@implementation`, its extensions and its categories.
//! Each part is a type's scope of its own, and a library's class may have categories too.

use std::cmp::Reverse;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::SEMANTICS;
use super::library::LIBRARY;
use crate::lang::c::linking;
use crate::model::uses::{BindingKind, Expr, FILE_SCOPE, ScopeKind};
use crate::model::{Name, SymbolKind};
use crate::resolve::paths::shared_folders;
use crate::resolve::{Resolver, ScopeRef, Unit, Value};

const ROOT_CLASS: &str = "NSObject";

#[derive(Clone, Copy)]
struct Part {
    place: ScopeRef,
    /// It is the `@interface` that introduces the class.
    is_interface: bool,
    is_category: bool,
}

#[derive(Default)]
struct PartsByName(FxHashMap<Name, Rc<[Part]>>);

fn parts_named(resolver: &mut Resolver, name: &str) -> Rc<[Part]> {
    if let Some(known) = resolver.table::<PartsByName>().0.get(name) {
        return known.clone();
    }
    let mut parts = Vec::new();
    for file in resolver.files_defining(SEMANTICS.family, name).iter() {
        let unit = resolver.load(file);
        for binding in unit.uses().bindings_of(name).iter().filter(|it| it.kind == BindingKind::Class) {
            if let (Expr::Scope(scope), Some(symbol)) = (unit.uses().expr(binding.value), binding.symbol)
                && is_part(resolver, unit.scope(scope))
            {
                let is_category = unit.facts.symbol(symbol).kind == SymbolKind::Impl;
                parts.push(Part { place: unit.scope(scope), is_interface: binding.scope == FILE_SCOPE, is_category });
            }
        }
    }
    resolver.table::<PartsByName>().0.entry(name.into()).or_insert(parts.into()).clone()
}

/// Whether a scope is a protocol or a part of a class, and no struct.
pub fn is_part(resolver: &Resolver, place: ScopeRef) -> bool {
    let kind = resolver.symbol_of(place).map(|symbol| resolver.symbol(symbol).kind);
    std::ptr::eq(resolver.unit(place.unit).rules, &SEMANTICS)
        && matches!(kind, Some(SymbolKind::Class | SymbolKind::Impl | SymbolKind::Interface))
}

/// Whether no file of ours has more of a class than categories.
pub fn is_of_library(resolver: &mut Resolver, name: &str) -> bool {
    parts_named(resolver, name).iter().all(|part| part.is_category)
}

/// The interfaces that a file may mean by a name. Where several targets each have a class of that name, these are the
/// ones that it imports most directly, or else the nearest by path.
pub fn interfaces(resolver: &mut Resolver, from: &Unit, name: &str) -> Vec<ScopeRef> {
    let parts = parts_named(resolver, name);
    let mut all = Vec::from_iter(parts.iter().filter(|part| part.is_interface).map(|part| part.place));
    if all.len() > 1 {
        let rank = |place: &ScopeRef| {
            let distance = linking::distance(resolver, from.id, place.unit).unwrap_or(u32::MAX);
            (Reverse(distance), shared_folders(&resolver.unit(place.unit).file.path, &from.file.path))
        };
        let ranks: Vec<_> = all.iter().map(rank).collect();
        let (best, mut ranks) = (ranks.iter().max(), ranks.iter());
        all.retain(|_| ranks.next() == best);
    }
    all
}

/// A part, the other parts of its class, the superclasses with their parts, and then the protocols. None for a protocol
/// or a struct, which lists its own ancestors.
pub fn ancestors(resolver: &mut Resolver, own: ScopeRef) -> Option<Vec<Value>> {
    if !is_part(resolver, own) || is_protocol(resolver, own) {
        return None;
    }
    let name = resolver.name_of(own);
    let interface = interfaces(resolver, &resolver.unit(own.unit), &name);
    let mut parts = vec![own];
    for part in parts_named(resolver, &name).iter().filter(|part| part.place != own) {
        let meant = interfaces(resolver, &resolver.unit(part.place.unit), &name);
        // One file may declare a class once for each platform.
        if meant == interface && interface.iter().all(|it| it.unit == interface[0].unit) {
            parts.push(part.place);
        }
    }
    let mut all: Vec<Value> = parts.iter().map(|&place| Value::Object(place, Rc::default())).collect();
    let mut inherited: Vec<Value> = match interface.first().filter(|it| parts.contains(it)) {
        Some(&interface) => listed(resolver, interface).into_iter().take(1).collect(),
        None if is_of_library(resolver, &name) => vec![LIBRARY.object(&name, [])],
        None => vec![Value::Unknown],
    };
    parts.iter().for_each(|&part| inherited.extend(listed(resolver, part).into_iter().skip(1)));
    for (at, base) in inherited.iter().enumerate() {
        let lineage = match base {
            Value::Nothing => continue,
            Value::Object(class, _) => {
                resolver.descend(|it| it.ancestors(*class).to_vec()).unwrap_or(vec![Value::Unknown])
            }
            Value::Library(class, _) if at == 0 => of_library(resolver, &class.name),
            Value::Library(..) => vec![base.clone()],
            _ => vec![Value::Unknown],
        };
        for ancestor in lineage {
            if !all.contains(&ancestor) {
                all.push(ancestor);
            }
        }
    }
    Some(all)
}

/// A part's superclass, which is nothing if it names none, and then its protocols.
fn listed(resolver: &mut Resolver, part: ScopeRef) -> Vec<Value> {
    let ScopeKind::Type { supertypes, .. } = resolver.kind_of(part) else { return Vec::new() };
    resolver.instances(&resolver.unit(part.unit), supertypes).to_vec()
}

/// A library's class and the superclasses that its name shows, each after our categories of it.
pub fn of_library(resolver: &mut Resolver, name: &str) -> Vec<Value> {
    let mut names = vec![name.to_owned(), name.replacen("Mutable", "", 1), ROOT_CLASS.to_owned()];
    names.dedup();
    let mut all = Vec::new();
    for name in names {
        let categories = parts_named(resolver, &name);
        all.extend(categories.iter().filter(|it| it.is_category).map(|it| Value::Object(it.place, Rc::default())));
        all.push(LIBRARY.object(&name, []));
    }
    all
}

fn is_protocol(resolver: &Resolver, place: ScopeRef) -> bool {
    matches!(resolver.kind_of(place), ScopeKind::Type { is_interface: true, .. })
}

/// Divides ancestors into the parts of each class or protocol of ours.
pub fn levels(resolver: &Resolver, ancestors: &[Value]) -> Vec<Vec<ScopeRef>> {
    let parts = Vec::from_iter(ancestors.iter().flat_map(Value::classes));
    let key = |&part: &ScopeRef| (resolver.name_of(part), is_protocol(resolver, part));
    parts.chunk_by(|a, b| key(a) == key(b)).map(<[_]>::to_vec).collect()
}
