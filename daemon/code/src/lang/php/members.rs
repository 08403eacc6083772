//! Looks up a member of an object: past what only a docblock or an assignment declares, and into what magic supplies.

use std::rc::Rc;

use super::eloquent;
use super::lower::{FACADE_ACCESSOR, MIXIN};
use crate::model::SymbolKind;
use crate::model::uses::{BindingKind, ScopeKind};
use crate::resolve::library::{Shape, has_members};
use crate::resolve::{Lookup, Meaning, Resolver, ScopeRef, SymbolId, Value, Want};

pub fn kind_of(resolver: &Resolver, class: ScopeRef) -> Option<SymbolKind> {
    resolver.symbol_of(class).map(|symbol| resolver.symbol(symbol).kind)
}

pub fn owner_of(resolver: &Resolver, (unit, index): SymbolId) -> Option<ScopeRef> {
    let unit = resolver.unit(unit);
    unit.binding_of(index).map(|binding| unit.scope(binding.scope))
}

pub fn is_in_trait(resolver: &Resolver, member: SymbolId) -> bool {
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
                let inherited = || inherited_signature(resolver, lookup, of, receiver, &own);
                if let Some(value) = documented.or(inferred).or_else(inherited) {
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
    let mut value = documented.unwrap_or_else(|| Value::union(assigned));
    if value.classes().next().is_none() {
        value = eloquent::related(resolver, lookup, of, receiver).unwrap_or(value);
    }
    let suspects = magic_targets(resolver, lookup, of, receiver);
    Meaning { is_open: lookup.want == Want::Method, suspects, ..Meaning::of(value) }
}

/// The overridden method whose docblock says what a method returns, if its own says no more than `array`.
fn inherited_signature(
    resolver: &mut Resolver,
    lookup: Lookup,
    of: &Value,
    receiver: &Value,
    own: &Meaning,
) -> Option<Value> {
    let is_vague = |resolver: &mut Resolver, method: &Meaning| {
        let returned = resolver.call(lookup.from, &method.value(), &mut |_| Rc::default());
        returned == Value::Unknown
            || matches!(&returned, Value::Library(_, held) if held.is_empty() && returned.shape() == Some(Shape::List))
    };
    let mut method = Some(own).filter(|_| lookup.want == Want::Method)?.clone();
    loop {
        let base = resolver.member_of_object(lookup, of, receiver, usize::from(method.found.first()?.distance) + 1);
        if !base.is_found() || !is_vague(resolver, &method) {
            return None;
        }
        if !is_vague(resolver, &base) {
            return Some(base.value());
        }
        method = base;
    }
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

/// The methods that `__get` or `__call` may call for a member: one with the name of a property, and those of a model.
fn magic_targets(resolver: &mut Resolver, lookup: Lookup, of: &Value, receiver: &Value) -> Vec<SymbolId> {
    let mut names = eloquent::query_for(resolver, of).map_or(Vec::new(), |_| eloquent::methods_behind(lookup));
    names.extend((lookup.want == Want::Value).then(|| lookup.name.to_owned()));
    let mut methods = Vec::new();
    for name in &names {
        methods.extend(
            resolver.member_of_object(Lookup { name, want: Want::Method, ..lookup }, of, receiver, 0).symbols(),
        );
    }
    methods
}

/// A member that no type of ours among the `ancestors` has. It is a library's if the class derives from one, and has
/// no way to pass it on.
fn undeclared(resolver: &mut Resolver, lookup: Lookup, of: &Value, receiver: &Value, ancestors: &[Value]) -> Meaning {
    let Some(class) = of.classes().next() else { return Meaning::missing() };
    let own = |resolver: &mut Resolver, name| {
        resolver.member_of_object(Lookup { name, want: Want::Any, ..lookup }, of, receiver, 0)
    };
    let is_facade = ancestors.iter().any(|it| it.library_name() == Some("Facade"));
    let accessor = if is_facade { own(resolver, FACADE_ACCESSOR).value() } else { Value::Nothing };
    let behind_facade = resolver.call(lookup.from, &accessor, &mut |_| Rc::default());
    let mixins = Value::union([own(resolver, MIXIN).value(), behind_facade.plain().clone()]);
    for mixin in mixins.parts().iter().filter(|it| it.classes().next().is_some()) {
        let passed_on = resolver.search(class, lookup, |resolver| resolver.find_member(lookup, mixin));
        if passed_on.is_found() {
            return passed_on;
        }
    }
    let magic: &[&str] = if lookup.want == Want::Value { &["__get"] } else { &["__call", "__callStatic"] };
    let kind = kind_of(resolver, class);
    let is_open = magic.iter().any(|name| own(resolver, name).is_found())
        || kind == Some(SymbolKind::Trait)
        || is_facade
        || ancestors.contains(&Value::Unknown)
        || kind != Some(SymbolKind::Enum) && lookup.want != Want::Constructor && !ancestors.iter().any(has_members);
    let related = eloquent::related(resolver, lookup, of, receiver).map(Meaning::of).unwrap_or_default();
    if is_open || lookup.want == Want::Constructor {
        return Meaning { is_open, ..related };
    }
    // The object may be of a derived class.
    let is_model = eloquent::query_for(resolver, of).is_some();
    let mut suspects = resolver.all_named(lookup.from.rules.family, lookup.name);
    suspects.retain(|&member| {
        let is_heir =
            |resolver: &mut Resolver, owner| resolver.ancestors(owner).iter().any(|it| it.classes().eq([class]));
        let is_method = resolver.symbol(member).kind.is_callable();
        (is_method == (lookup.want == Want::Method) || is_method && is_model)
            && lookup.from.file.may_see(&resolver.unit(member.0).file)
            && (is_in_trait(resolver, member) || owner_of(resolver, member).is_some_and(|it| is_heir(resolver, it)))
    });
    suspects.extend(magic_targets(resolver, lookup, of, receiver));
    Meaning { suspects, ..related }
}
