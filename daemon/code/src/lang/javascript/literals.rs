//! What an object literal is expected to be, and which members of that its keys supply.

use super::components::{self, ComponentField};
use crate::model::uses::{Expr, ExprId};
use crate::model::{Symbol, SymbolKind};
use crate::resolve::library::{self, Shape};
use crate::resolve::{Lookup, Meaning, Resolver, Unit, Value};

/// A value of the type that `callee` declares for one of its arguments.
pub fn expected(resolver: &mut Resolver, unit: &Unit, callee: ExprId, argument: usize) -> Value {
    if let Expr::Member { of, name, .. } = unit.uses().expr(callee)
        && (unit.uses().names.get(name), argument) == ("setState", 0)
        && let component = resolver.value(unit, of)
        && let Some(state) = components::declared(resolver, &component, ComponentField::State)
    {
        return state;
    }
    resolver.value(unit, callee).map(|callee| match callee {
        Value::Function(..) => parameter(resolver, callee, argument),
        Value::Foreign(method, owner) => match (method.as_str(), argument) {
            ("push" | "unshift" | "add", _) | ("set", 1) if owner.shape().is_some() => library::item(owner),
            _ => Value::Unknown,
        },
        _ if argument == 0
            && let Some(properties) = components::declared(resolver, callee, ComponentField::Properties) =>
        {
            properties
        }
        _ => resolver.constructors_of(unit, callee).value().map(|it| parameter(resolver, it, argument)),
    })
}

fn parameter(resolver: &mut Resolver, function: &Value, index: usize) -> Value {
    let Value::Function(place, context) = function else { return Value::Unknown };
    let declared = resolver.parameter(*place, context, index);
    Some(declared.map(|part| resolver.bounds(part))).filter(|it| *it != Value::Nothing).unwrap_or(Value::Unknown)
}

/// The members that a key supplies, in a literal that is expected to be `of`.
pub fn key(resolver: &mut Resolver, lookup: Lookup, of: ExprId) -> Meaning {
    let mut meaning = Meaning::default();
    for part in resolver.value(lookup.from, of).parts() {
        meaning.add(match part.plain() {
            Value::Object(..) => resolver.find_member(lookup, part),
            _ if part.shape() == Some(Shape::Map) => Meaning::of(library::item(part)),
            Value::Library(_, held) if held.is_empty() => Meaning::default(),
            _ if is_for_library(resolver, lookup.from, of) => Meaning::default(),
            _ => Meaning::missing(),
        });
    }
    // Where the type is that of another literal, the key is no use of what that one was given.
    for found in &mut meaning.found {
        let is_member =
            |it: &Symbol| it.name == lookup.name && matches!(it.kind, SymbolKind::Field | SymbolKind::Method);
        found.symbol = found.symbol.filter(|&symbol| is_member(resolver.symbol(symbol)));
    }
    // Of `A & B` or `A | B`, one has the key. If several do, a value that is not followed may choose among them.
    if meaning.symbols().nth(1).is_some() {
        return Meaning { is_open: false, ..meaning.undecided() };
    }
    Meaning { is_open: meaning.is_open && meaning.found.iter().all(|it| it.symbol.is_none()), ..meaning }
}

/// Whether a literal is, or lies in, an argument of a library's function that is told of no type of ours.
fn is_for_library(resolver: &mut Resolver, unit: &Unit, expected: ExprId) -> bool {
    let outermost = unit.uses().receivers(expected).last().map(|outermost| unit.uses().expr(outermost));
    let Some(Expr::Expected { callee, .. }) = outermost else { return false };
    matches!(resolver.value(unit, callee), Value::Foreign(_, owner) if library::is_path(&owner))
}
