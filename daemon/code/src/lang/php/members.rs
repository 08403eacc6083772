//! Looks up a member of an object: past what only a docblock or an assignment declares, and into what magic supplies.

use std::rc::Rc;

use super::lower::MIXIN;
use crate::model::SymbolKind;
use crate::model::uses::{BindingKind, ScopeKind};
use crate::resolve::library::has_members;
use crate::resolve::{Lookup, Meaning, Resolver, ScopeRef, SymbolId, Value, Want};

pub fn kind_of(resolver: &Resolver, class: ScopeRef) -> Option<SymbolKind> {
    resolver.symbol_of(class).map(|symbol| resolver.symbol(symbol).kind)
}

fn owner_of(resolver: &Resolver, (unit, index): SymbolId) -> Option<ScopeRef> {
    let unit = resolver.unit(unit);
    unit.binding_of(index).map(|binding| unit.scope(binding.scope))
}

fn is_in_trait(resolver: &Resolver, member: SymbolId) -> bool {
    owner_of(resolver, member).and_then(|owner| kind_of(resolver, owner)) == Some(SymbolKind::Trait)
}

/// `parent::` passes over the traits and interfaces of a class.
pub fn of_parent(resolver: &mut Resolver, lookup: Lookup, class: ScopeRef) -> Meaning {
    let ScopeKind::Type { supertypes, is_interface: false, .. } = resolver.kind_of(class) else {
        return Meaning::missing();
    };
    let bases = resolver.instances(&resolver.unit(class.unit), supertypes);
    let is_class = |base: &&Value| base.classes().any(|base| kind_of(resolver, base) == Some(SymbolKind::Class));
    match bases.iter().find(is_class) {
        Some(parent @ Value::Object(..)) => {
            let receiver = Value::This(Rc::new(resolver.this(class)));
            of_object(resolver, lookup, parent, &receiver)
        }
        _ => Meaning {
            is_open: !bases.iter().all(|base| matches!(base, Value::Library(..) | Value::Object(..))),
            ..Meaning::default()
        },
    }
}

pub fn of_object(resolver: &mut Resolver, lookup: Lookup, of: &Value, receiver: &Value) -> Meaning {
    let Some(class) = of.classes().next() else { return Meaning::missing() };
    let ancestors = resolver.ancestors(class);
    let (mut skip, mut required, mut documented, mut assigned) = (0, None, None, Vec::new());
    loop {
        let mut own = resolver.member_of_object(lookup, of, receiver, skip);
        let Some(distance) = own.found.first().map(|found| usize::from(found.distance)) else { break };
        skip = distance + 1;
        match own.found.iter().find_map(|found| found.symbol) {
            // A trait may ask for a method that the class inherits.
            Some(symbol) if resolver.symbol(symbol).is_declaration && is_in_trait(resolver, symbol) => {
                required = required.or(Some(own));
            }
            Some(symbol) if required.is_some() && resolver.symbol(symbol).is_declaration => {}
            Some(_) => {
                let is_typed = own.value().classes().next().is_some();
                let inferred = (!is_typed && !assigned.is_empty())
                    .then(|| Value::union(assigned.into_iter().chain([own.value()])));
                if let Some(value) = documented.or(inferred) {
                    own.found.iter_mut().for_each(|found| found.value = Value::clone(&value));
                }
                return own;
            }
            None if ancestors.get(distance).is_some_and(|it| only_assigns(resolver, it, lookup.name)) => {
                assigned.push(own.value());
            }
            None => documented = documented.or(Some(own.value())),
        }
    }
    if let Some(required) = required {
        return required;
    }
    if documented.is_none() && assigned.is_empty() {
        return undeclared(resolver, lookup, of, receiver, &ancestors);
    }
    // `__call` hands the call on, perhaps to a namesake of ours.
    let value = documented.unwrap_or_else(|| Value::union(assigned));
    let suspects = accessors(resolver, lookup, of, receiver);
    Meaning { is_open: lookup.want == Want::Method, suspects, ..Meaning::of(value) }
}

/// Whether a class assigns to a property that it does not declare.
fn only_assigns(resolver: &Resolver, object: &Value, name: &str) -> bool {
    object.classes().any(|class| {
        let unit = resolver.unit(class.unit);
        let own = unit.uses().bindings_named(name, class.scope);
        let is_assignment = |kind| matches!(kind, BindingKind::Assigned { .. });
        own.iter().any(|it| is_assignment(it.kind)) && own.iter().all(|it| it.kind != BindingKind::Variable)
    })
}

/// The method that `__get` may call for a property of the same name, as it does for a model's relations.
fn accessors(resolver: &mut Resolver, lookup: Lookup, of: &Value, receiver: &Value) -> Vec<SymbolId> {
    let method = Lookup { want: Want::Method, ..lookup };
    match lookup.want {
        Want::Value => resolver.member_of_object(method, of, receiver, 0).symbols().collect(),
        _ => Vec::new(),
    }
}

/// A member that no type of ours among the `ancestors` has. It is a library's if the class derives from one, and has
/// no way to pass it on.
fn undeclared(resolver: &mut Resolver, lookup: Lookup, of: &Value, receiver: &Value, ancestors: &[Value]) -> Meaning {
    let Some(class) = of.classes().next() else { return Meaning::missing() };
    let own = |resolver: &mut Resolver, name| {
        resolver.member_of_object(Lookup { name, want: Want::Any, ..lookup }, of, receiver, 0)
    };
    for mixin in own(resolver, MIXIN).value().parts().iter().filter(|it| it.classes().next().is_some()) {
        let passed_on = resolver.search(class, lookup, |resolver| resolver.find_member(lookup, mixin));
        if passed_on.is_found() {
            return passed_on;
        }
    }
    let magic: &[&str] = if lookup.want == Want::Value { &["__get"] } else { &["__call", "__callStatic"] };
    let kind = kind_of(resolver, class);
    let is_open = magic.iter().any(|name| own(resolver, name).is_found())
        || kind == Some(SymbolKind::Trait)
        || ancestors.iter().any(|it| *it == Value::Unknown || it.library_name() == Some("Facade"))
        || kind != Some(SymbolKind::Enum) && lookup.want != Want::Constructor && !ancestors.iter().any(has_members);
    if is_open || lookup.want == Want::Constructor {
        return Meaning { is_open, ..Meaning::default() };
    }
    // The object may be of a derived class.
    let mut suspects = resolver.all_named(lookup.from.rules.family, lookup.name);
    suspects.retain(|&member| {
        let is_heir =
            |resolver: &mut Resolver, owner| resolver.ancestors(owner).iter().any(|it| it.classes().eq([class]));
        resolver.symbol(member).kind.is_callable() == (lookup.want == Want::Method)
            && lookup.from.file.may_see(&resolver.unit(member.0).file)
            && (is_in_trait(resolver, member) || owner_of(resolver, member).is_some_and(|it| is_heir(resolver, it)))
    });
    suspects.extend(accessors(resolver, lookup, of, receiver));
    Meaning { suspects, ..Meaning::default() }
}
