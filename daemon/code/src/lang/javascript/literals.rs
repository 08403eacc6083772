//! What an object literal is expected to be, and which members of that its keys supply.

use crate::model::uses::{Expr, ExprId};
use crate::resolve::library::{self, Shape};
use crate::resolve::{Lookup, Meaning, Resolver, Unit, Value};

/// The types of React's components, whose type argument is that of their one parameter.
const COMPONENTS: &[&str] = &["FC", "FunctionComponent", "ComponentType", "Component", "PureComponent"];

/// A value of the type that `callee` declares for one of its arguments.
pub fn expected(resolver: &mut Resolver, unit: &Unit, callee: ExprId, argument: usize) -> Value {
    let properties = |class: &Value| {
        let is_component = argument == 0 && class.library_name().is_some_and(|name| COMPONENTS.contains(&name));
        is_component.then(|| library::held(class, 0))
    };
    resolver.value(unit, callee).map(|callee| match callee {
        Value::Function(..) => parameter(resolver, callee, argument),
        Value::Type(_) => {
            let ancestors = callee.classes().next().map(|class| resolver.ancestors(class));
            ancestors.iter().flat_map(|all| all.iter()).find_map(properties).unwrap_or_else(|| {
                resolver.constructors_of(unit, callee).value().map(|it| parameter(resolver, it, argument))
            })
        }
        Value::Foreign(method, holder) if holder.shape().is_some() => match (method.as_str(), argument) {
            ("push" | "unshift" | "add", _) | ("set", 1) => library::item(holder),
            _ => Value::Unknown,
        },
        _ => properties(callee).unwrap_or(Value::Unknown),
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
    // Of `A & B` or `A | B`, one has the key.
    Meaning { is_open: meaning.is_open && meaning.found.iter().all(|it| it.symbol.is_none()), ..meaning }
}

/// Whether a literal is, or lies in, an argument of a library's function that is told of no type of ours.
fn is_for_library(resolver: &mut Resolver, unit: &Unit, expected: ExprId) -> bool {
    let outermost = unit.uses().receivers(expected).last().map(|outermost| unit.uses().expr(outermost));
    let Some(Expr::Expected { callee, .. }) = outermost else { return false };
    matches!(resolver.value(unit, callee), Value::Foreign(_, owner) if library::is_path(&owner))
}
