//! Looks up methods and instance variables along the ancestors of their receiver.

use std::rc::Rc;

use super::classes::{self, Holder, Member, Side, class_around};
use super::marks::{INITIALIZE, NEW, SELF, started_by};
use super::{ancestors, constants, library, namesakes, nearest};
use crate::model::uses::*;
use crate::resolve::{Lookup, Meaning, Referent, Resolver, ScopeRef, Substitution, Unit, Value, Want};

/// How many assignments to one instance variable are followed.
const MAX_ASSIGNMENTS: usize = 12;

/// What `self` is in a scope, and whether that lies in a block, which may be run on something else.
pub(super) fn own_object(resolver: &mut Resolver, unit: &Unit, scope: ScopeId) -> (Value, bool) {
    let uses = unit.uses();
    for (outer, blocks) in uses.scopes_from(scope).zip(0..) {
        if let [.., binding] = uses.bindings_named(SELF, outer) {
            // The variables of a class or a file are in a block of their own.
            let has_own_block = !matches!(uses.scope(outer).kind, ScopeKind::Block | ScopeKind::Function(_));
            return (resolver.value(unit, binding.value), blocks > u32::from(has_own_block));
        }
    }
    (Value::Unknown, false)
}

/// A call without a receiver.
pub(super) fn on_self(resolver: &mut Resolver, lookup: Lookup, scope: ScopeId) -> Meaning {
    let (object, is_in_block) = own_object(resolver, lookup.from, scope);
    let mut meaning = on(resolver, lookup, &object);
    let is_found = meaning.found.iter().any(|it| it.symbol.is_some() || !matches!(it.value, Value::Foreign(..)));
    if !is_found {
        if let Some(global) = namesakes::at_top_level(resolver, lookup, &object) {
            return global;
        }
        meaning.is_open |= is_in_block;
    } else if let Value::This(_) = object {
        // A class that takes a mixin unseen may override its methods.
        let holder = Holder::of(resolver, &object);
        meaning.is_open |= holder.is_some_and(|holder| namesakes::is_mixed_in_unseen(resolver, &holder));
    } else if let (true, Value::Type(inner)) = (is_in_block, &object) {
        // A class may keep the block, and run it on its objects.
        meaning.suspects.extend(on(resolver, lookup, inner).symbols());
    }
    meaning
}

pub(super) fn on(resolver: &mut Resolver, lookup: Lookup, receiver: &Value) -> Meaning {
    let mut meaning = Meaning::default();
    for part in receiver.parts() {
        meaning.add(resolver.descend(|resolver| on_one(resolver, lookup, part)).unwrap_or_else(Meaning::unknown));
    }
    meaning
}

fn on_one(resolver: &mut Resolver, lookup: Lookup, receiver: &Value) -> Meaning {
    if let Some(model) = library::queried_model(receiver) {
        // A relation passes on the class methods of its model.
        let meaning = on(resolver, lookup, &model);
        return if meaning.symbols().next().is_some() { meaning } else { of_library(lookup, receiver, meaning) };
    }
    let Some(holder) = Holder::of(resolver, receiver) else { return Meaning::unknown() };
    let chain = ancestors::with_roots(resolver, &holder);
    if let Some(found) = along(resolver, lookup, &chain, receiver) {
        return found;
    }
    let mut meaning = match receiver {
        Value::Type(object) if lookup.name == NEW => constructor(resolver, lookup, object),
        Value::Type(object) if started_by(lookup.name).is_some() || library::runs_on_new_object(&chain) => {
            on(resolver, Lookup { name: started_by(lookup.name).unwrap_or(lookup.name), ..lookup }, object)
        }
        _ => namesakes::possible(resolver, lookup, &holder, &chain),
    };
    if let Value::Namespace(_) = receiver {
        for (unit, index) in constants::ending_in(resolver, lookup.from, &holder.path) {
            let unit = resolver.unit(unit);
            let value = unit.binding_of(index).map_or(Value::Unknown, |it| resolver.value(&unit, it.value));
            if matches!(value, Value::Type(_)) {
                meaning.suspects.extend(on(resolver, lookup, &value).symbols());
            } else {
                meaning.is_open = true;
            }
        }
    }
    of_library(lookup, receiver, meaning)
}

/// Makes a method Ruby's own or a library's, so that [`library`] says what it gives.
fn of_library(lookup: Lookup, receiver: &Value, meaning: Meaning) -> Meaning {
    let value = Value::Foreign(lookup.name.into(), Rc::new(receiver.clone()));
    let symbols = meaning.symbols().map(Some).chain([None]);
    let found = symbols.map(|symbol| Referent { symbol, value: value.clone(), distance: 0 }).collect();
    Meaning { found, ..meaning }
}

/// The `initialize` that `new` runs.
fn constructor(resolver: &mut Resolver, lookup: Lookup, object: &Value) -> Meaning {
    let Some(holder) = Holder::of(resolver, object) else { return Meaning::missing() };
    let (lookup, chain) = (Lookup { name: INITIALIZE, ..lookup }, ancestors::of(resolver, &holder));
    let mut meaning = along(resolver, lookup, &chain, object).unwrap_or_default();
    meaning.is_open |= !meaning.is_found() && chain.iter().any(|it| it.path == classes::UNKNOWN_CLASS);
    if matches!(object, Value::This(_)) {
        meaning.is_open |= classes::class(resolver, &holder.path).is_module;
        meaning.suspects.extend(namesakes::below(resolver, lookup, &holder));
    }
    meaning
}

/// What `super` runs in a method that `place` defines.
pub(super) fn after(resolver: &mut Resolver, lookup: Lookup, place: ScopeRef) -> Meaning {
    let unit = resolver.unit(place.unit);
    let (class, side) = class_around(unit.uses(), place.scope);
    let object = Value::This(Value::Object(unit.scope(class), Rc::default()).into());
    let receiver = if side == Side::Class { Value::Type(object.clone().into()) } else { object.clone() };
    let holder = Holder::of_scope(resolver, &unit, place.scope);
    let chain = ancestors::with_roots(resolver, &holder);
    let rest = &chain[chain.iter().position(|it| *it == holder).map_or(0, |at| at + 1)..];
    let mut meaning = along(resolver, lookup, rest, &receiver).unwrap_or_else(|| {
        let meaning = match side {
            Side::Class if lookup.name == NEW => constructor(resolver, lookup, &object),
            _ if rest.iter().any(|it| it.path == classes::UNKNOWN_CLASS) => Meaning::missing(),
            _ => namesakes::in_unseen_mixins(resolver, lookup, &holder),
        };
        of_library(lookup, &receiver, meaning)
    });
    // A subclass, or a class with this mixin, may have further mixins in between.
    let is_mixin = side == Side::Objects && classes::class(resolver, &holder.path).is_module;
    if is_mixin && meaning.symbols().next().is_none() {
        let next = namesakes::after_mixin(resolver, lookup, &holder);
        meaning.is_open |= next.is_empty() && lookup.name != INITIALIZE;
        meaning.suspects.extend(next);
    }
    meaning
}

/// The definitions of a name in one holder that a file can see.
pub(super) fn defined_in(resolver: &mut Resolver, lookup: Lookup, holder: &Holder) -> Vec<Member> {
    let class = classes::class(resolver, &holder.path);
    let is_visible = |(unit, _): &&Member| lookup.from.file.may_see(&unit.file);
    class.members(holder.side, lookup.name).iter().filter(is_visible).cloned().collect()
}

fn along(resolver: &mut Resolver, lookup: Lookup, chain: &[Holder], receiver: &Value) -> Option<Meaning> {
    chain.iter().find_map(|holder| {
        let definitions = Some(defined_in(resolver, lookup, holder)).filter(|all| !all.is_empty())?;
        let context = context(holder, receiver);
        Some(nearest::choose(resolver, lookup.from, definitions, |resolver, it| method(resolver, it, &context)))
    })
}

/// In a class method, `self` is written as the type of an object.
fn context(holder: &Holder, receiver: &Value) -> Substitution {
    let receiver = match receiver {
        Value::Type(object) if holder.side == Side::Class => object,
        _ => receiver,
    };
    Substitution { receiver: Some(receiver.clone()), generics: Vec::new() }
}

pub(super) fn method(resolver: &mut Resolver, (unit, binding): &Member, context: &Substitution) -> Meaning {
    let mut meaning = resolver.bound(unit, &[*binding], Want::Callable);
    if binding.symbol.is_none() && binding.kind == BindingKind::Function && has_rival(unit.uses(), binding) {
        meaning.add(Meaning::of(Value::Unknown));
    } else if binding.kind == BindingKind::Alias && !is_second_name(unit.uses(), binding) {
        // What is delegated to is called from the line that says so, and only by way of that from here.
        meaning = meaning.undecided();
    } else if binding.kind == BindingKind::Alias {
        // After `alias old_total total`, a new `total` is not what the alias runs.
        let is_later = |(id, index)| id == unit.id && unit.facts.symbol(index).span.start > binding.at;
        meaning.found.retain(|it| !it.symbol.is_some_and(is_later));
    }
    meaning.found.iter_mut().for_each(|it| it.value = it.value.within(context).bounded());
    meaning
}

/// Whether a file defines a name in another place too, as an inner group of examples does that has its own `let`.
fn has_rival(uses: &Uses, binding: &Binding) -> bool {
    let mut namesakes = uses.bindings_of(uses.names.get(binding.name)).iter();
    namesakes.any(|other| other.kind == BindingKind::Function && other.at != binding.at)
}

/// Whether an alias names a method of the same object, and not one that is delegated to.
pub(super) fn is_second_name(uses: &Uses, alias: &Binding) -> bool {
    matches!(uses.expr(alias.value), Expr::Member { usage: Usage::Callable | Usage::Implied, .. })
}

/// `name` is without its `@`.
pub(super) fn instance_variable(resolver: &mut Resolver, from: &Unit, name: &str, receiver: &Value) -> Meaning {
    let Some(holder) = Holder::of(resolver, receiver) else { return Meaning::unknown() };
    let (spelled, mut meaning, mut count) = (format!("@{name}"), Meaning::default(), 0);
    let lookup = Lookup { from, name: &spelled, want: Want::Value };
    for ancestor in ancestors::of(resolver, &holder).iter() {
        let context = context(ancestor, receiver);
        for (unit, binding) in defined_in(resolver, lookup, ancestor) {
            count += 1;
            let value = if count > MAX_ASSIGNMENTS { Value::Unknown } else { resolver.value(&unit, binding.value) };
            let (symbol, value) = (binding.symbol.map(|index| (unit.id, index)), value.within(&context).bounded());
            meaning.add(Meaning::sure(vec![Referent { symbol, value, distance: 0 }]));
        }
    }
    // The top of a file may be a template, whose variables a controller gives.
    let class = classes::class(resolver, &holder.path);
    let is_mixed_in = class.is_module && holder.side == Side::Objects;
    let is_at_top = class.fragments.first().is_some_and(|place| place.scope == FILE_SCOPE);
    let below = namesakes::below(resolver, lookup, &holder);
    if count == 0 || is_mixed_in || !below.is_empty() {
        meaning.add(Meaning::of(Value::Unknown));
    }
    meaning.is_open = is_mixed_in || is_at_top && count == 0;
    meaning.suspects.extend(below);
    meaning
}
