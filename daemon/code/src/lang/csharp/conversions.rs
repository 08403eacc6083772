//! Which values C# lets stand for which types, where that is more than deriving from them.

use super::calls::returned_by;
use super::library::{self, hierarchy};
use super::lower::{COLLECTION, IMPLICIT};
use crate::model::SymbolKind;
use crate::model::uses::{Expr, ExprId, NOTHING, ScopeKind};
use crate::resolve::Conformance::{self, *};
use crate::resolve::library::Shape;
use crate::resolve::{Lookup, Resolver, ScopeRef, Substitution, Unit, Value, Values, Want};

/// Further than any base or number.
const TO_OBJECT: Conformance = Widened(u8::MAX);

pub fn conformance(
    resolver: &mut Resolver,
    from: &Unit,
    declared: &Value,
    given: &Value,
    learned: &mut Substitution,
) -> Option<Conformance> {
    if let (Some(wanted), Some(held)) = (tuple_places(resolver, declared), tuple_places(resolver, given)) {
        return Some(if wanted.len() == held.len() {
            resolver.pairwise(from, &wanted, &held, learned)
        } else {
            Impossible
        });
    }
    Some(match (declared, given) {
        (_, Value::Union(_) | Value::This(_)) => return None,
        (Value::Library(expected, _), _) if library::class_of_constant(given) == Some(&expected.name) => Exact,
        (_, Value::Foreign(..) | Value::Namespace(_)) => {
            resolver.conformance(from, declared, &library::opaque(), learned)
        }
        (_, Value::Library(class, _)) if class.name == COLLECTION => of_collection(resolver, declared, learned),
        // A span can be neither boxed nor a type argument.
        (_, Value::Library(class, _))
            if hierarchy::is_span(&class.name)
                && (matches!(declared, Value::Generic(_)) || declared.library_name() == Some("Object")) =>
        {
            Impossible
        }
        (Value::Library(expected, _), Value::Generic(_)) if hierarchy::is_sealed(&expected.name) => Impossible,
        (Value::Library(expected, _), _) if expected.name == "Object" => {
            if given.library_name() == Some("Object") {
                Exact
            } else {
                TO_OBJECT
            }
        }
        (Value::Generic(parameter), _)
            if declared != given
                && let Some(known) = learned.get(*parameter).cloned() =>
        {
            match given {
                Value::Object(..) | Value::Library(..) if known == *declared => Impossible,
                _ if known == *declared => Possible,
                // Two arguments may have a type in common that neither has itself.
                _ => resolver.conformance(from, &known, given, &mut Substitution::default()).clamp(Inferred, Possible),
            }
        }
        (Value::Library(..), Value::Library(..)) => hierarchy::conformance(resolver, from, declared, given, learned)?,
        (Value::Library(expected, _), Value::Object(class, _)) => {
            let kind = resolver.symbol_of(*class).map(|symbol| resolver.symbol(symbol).kind);
            match expected.name.as_str() {
                "Enum" if kind == Some(SymbolKind::Enum) => Widened(1),
                // Enums, structs and records get these unasked.
                "ValueType" | "IEquatable" | "IComparable" | "IFormattable" | "IConvertible" => Possible,
                name if hierarchy::is_sealed(name) || is_delegate(declared) => Impossible,
                _ => return None,
            }
        }
        (Value::Function(one, _), Value::Function(other, _)) if one == other => Exact,
        (Value::Function(..) | Value::Tuple(_), Value::Object(..)) => Impossible,
        (Value::Function(..) | Value::Tuple(_), Value::Library(class, _)) if hierarchy::is_described(&class.name) => {
            Impossible
        }
        (Value::Library(class, _), Value::Function(..) | Value::Tuple(_)) => {
            if hierarchy::is_described(&class.name) && !is_delegate(declared) { Impossible } else { Possible }
        }
        // The target of an extension of a delegate is taken for an object.
        (Value::Object(class, _), Value::Function(function, _)) => {
            if class == function {
                Exact
            } else {
                Impossible
            }
        }
        _ => return None,
    })
}

/// Whether `[a, b]` can have a type.
fn of_collection(resolver: &mut Resolver, declared: &Value, learned: &Substitution) -> Conformance {
    let may_collect = match declared {
        Value::Generic(parameter) => learned.get(*parameter).is_some(),
        Value::Object(..) => library::base_of(resolver, declared).is_some(),
        Value::Library(class, _) => library::is_sequence(declared) || !hierarchy::is_described(&class.name),
        _ => !is_known(declared),
    };
    if may_collect { Possible } else { Impossible }
}

/// How the argument of a call suits a parameter, which also allows for lambdas and for conversions that a type defines.
/// What a lambda with parameters gives counts only if `sees_bodies`.
pub fn argument(
    resolver: &mut Resolver,
    unit: &Unit,
    declared: &Value,
    argument: ExprId,
    sees_bodies: bool,
    learned: &mut Substitution,
) -> Conformance {
    if let Some(lambda) = lambda(unit, argument) {
        return of_lambda(resolver, unit, declared, lambda, sees_bodies, learned);
    }
    let given = resolver.value(unit, argument);
    let given = static_type(resolver, unit, &given);
    match resolver.conformance(unit, declared, &given, learned) {
        Impossible if converts(resolver, unit, declared, &given) => Possible,
        TO_OBJECT => TO_OBJECT,
        Impossible => Impossible,
        Exact if matches!(given, Value::Namespace(_)) => Exact,
        _ if !is_known(&given) => Possible,
        known => known,
    }
}

pub fn is_known(value: &Value) -> bool {
    !matches!(value, Value::Unknown | Value::Nothing | Value::Foreign(..) | Value::Namespace(_))
        && !library::is_opaque(value)
        && value.library_name() != Some(COLLECTION)
}

/// Whether an `implicit operator` of either type may lead from one to the other.
fn converts(resolver: &mut Resolver, unit: &Unit, declared: &Value, given: &Value) -> bool {
    let lookup = Lookup { from: unit, name: IMPLICIT, want: Want::Callable };
    let classes = [declared, given].into_iter().filter(|it| matches!(it, Value::Object(..)));
    let operators: Vec<_> = classes.flat_map(|class| resolver.find_member(lookup, class).found).collect();
    operators.iter().any(|operator| {
        let (source, target) = (resolver.parameters(&operator.value), returned_by(resolver, &operator.value));
        let mut fits =
            |declared, given| resolver.conformance(unit, declared, given, &mut Substitution::default()) != Impossible;
        source.first().is_some_and(|source| fits(source, given)) && fits(declared, &target)
    })
}

/// The inside of an argument that is a lambda.
pub fn lambda(unit: &Unit, argument: ExprId) -> Option<ScopeRef> {
    match unit.uses().expr(argument) {
        Expr::Labelled { of, .. } => lambda(unit, of),
        Expr::Scope(scope) if matches!(unit.uses().scope(scope).kind, ScopeKind::Function(_)) => {
            Some(unit.scope(scope))
        }
        _ => None,
    }
}

fn of_lambda(
    resolver: &mut Resolver,
    unit: &Unit,
    declared: &Value,
    lambda: ScopeRef,
    sees_bodies: bool,
    learned: &mut Substitution,
) -> Conformance {
    let signature = resolver.signature(lambda);
    let Some(passed) = passed_by(resolver, declared) else {
        return match declared {
            Value::Library(class, _) if matches!(class.name.as_str(), "Object" | "Delegate") => TO_OBJECT,
            Value::Library(class, _) if hierarchy::is_described(&class.name) => Impossible,
            Value::Object(..) | Value::Tuple(_) => Impossible,
            _ => Possible,
        };
    };
    if passed.len() != usize::from(signature.parameters.len) && !signature.is_variadic {
        return Impossible;
    }
    let written = resolver.values(unit, signature.parameters);
    for (passed, written) in passed.iter().zip(written.iter()).filter(|(_, written)| **written != Value::Unknown) {
        if resolver.conformance(unit, passed, written, learned) == Impossible {
            return Impossible;
        }
    }
    let wanted = returned_by(resolver, declared);
    let (is_void, is_task) = (wanted.library_name() == Some("Void"), wanted.shape() == Some(Shape::Future));
    let is_seen = sees_bodies || passed.is_empty() || signature.returns == NOTHING;
    let given = match unit.uses().expr(signature.returns) {
        _ if is_seen => {
            let given = resolver.value(unit, signature.returns);
            static_type(resolver, unit, &given)
        }
        Expr::Builtin { name, arguments } => {
            let gives_nothing = unit.uses().list(arguments) == [NOTHING];
            library::LIBRARY
                .object(unit.uses().names.get(name), [if gives_nothing { Value::Nothing } else { Value::Unknown }])
        }
        _ => Value::Unknown,
    };
    let gives_nothing = |value: &Value| *value == Value::Nothing || value.library_name() == Some("Void");
    match &given {
        _ if given.library_name() == Some("Void") => {
            if is_void {
                Exact
            } else {
                Impossible
            }
        }
        // It may also end in `throw` or give `null`.
        Value::Nothing => {
            if is_void {
                Exact
            } else {
                Possible
            }
        }
        _ if !is_known(&given) => Possible,
        _ if is_void => Widened(1),
        Value::Library(_, held) if is_task && given.shape() == Some(Shape::Future) => {
            let has_result = |held: &Values| held.first().is_some_and(|it| !gives_nothing(it));
            match &wanted {
                Value::Library(_, wanted) if wanted.is_empty() => {
                    if has_result(held) {
                        Widened(1)
                    } else {
                        Exact
                    }
                }
                _ if held.first().is_some_and(gives_nothing) => Possible,
                _ => Exact,
            }
        }
        _ => match resolver.conformance(unit, &wanted, &given, &mut learned.clone()) {
            Inferred if given.shape() == Some(Shape::Future) => Widened(0),
            other => other,
        },
    }
}

/// What a delegate passes to the function that it holds.
pub fn passed_by(resolver: &mut Resolver, delegate: &Value) -> Option<Vec<Value>> {
    match delegate {
        Value::Function(..) => Some(resolver.parameters(delegate)),
        Value::Library(class, held) if is_delegate(delegate) => Some(match class.name.as_str() {
            "Func" | "Converter" => held[..held.len().saturating_sub(1)].to_vec(),
            "Comparison" => [&held[..], &held[..]].concat(),
            _ => held.to_vec(),
        }),
        _ => None,
    }
}

pub fn is_delegate(value: &Value) -> bool {
    matches!(value, Value::Function(..)) || value.shape() == Some(Shape::Closure)
}

pub fn may_be_delegate(value: &Value) -> bool {
    match value {
        Value::Object(..) => false,
        Value::Library(class, _) => is_delegate(value) || !hierarchy::is_described(&class.name),
        _ => true,
    }
}

/// The values in a tuple, whether its places have names or not.
pub fn tuple_places(resolver: &Resolver, value: &Value) -> Option<Values> {
    match value {
        Value::Tuple(places) => Some(places.clone()),
        Value::Object(class, places) if !places.is_empty() && resolver.name_of(*class).is_empty() => {
            Some(places.clone())
        }
        _ => None,
    }
}

/// The one type that the compiler gives an expression with several branches: that to which all others convert.
pub fn static_type(resolver: &mut Resolver, unit: &Unit, value: &Value) -> Value {
    let own = |part: &Value| if let Value::This(own) = part { (**own).clone() } else { part.clone() };
    let Value::Union(parts) = value else { return own(value) };
    let known: Vec<Value> = parts.iter().filter(|part| is_known(part)).map(own).collect();
    let mut takes_all = |wide: &&Value| {
        known.iter().all(|part| resolver.conformance(unit, wide, part, &mut Substitution::default()).is_known())
    };
    known.iter().find(&mut takes_all).cloned().unwrap_or(Value::Unknown)
}

/// Whether two declared types are the same, for all that is known of them.
pub fn may_be_same(resolver: &Resolver, one: &Value, other: &Value) -> bool {
    let all = |one: &[Value], other: &[Value]| {
        one.len() == other.len() && one.iter().zip(other).all(|(one, other)| may_be_same(resolver, one, other))
    };
    match (one, other) {
        (Value::Unknown, _) | (_, Value::Unknown) | (Value::Generic(_), Value::Generic(_)) => true,
        _ if let (Some(one), Some(other)) = (tuple_places(resolver, one), tuple_places(resolver, other)) => {
            all(&one, &other)
        }
        (Value::Object(one, held), Value::Object(other, other_held)) => one == other && all(held, other_held),
        (Value::Library(one, held), Value::Library(other, other_held)) => {
            one.name == other.name && all(held, other_held)
        }
        (Value::Function(one, _), Value::Function(other, _)) => one == other,
        _ => false,
    }
}
