//! What Kotlin makes of a value where it is used, and which types it may stand for.

use super::library::{COMMON_BASES, is_final, lineage, name_of};
use crate::lang::java::interop::{COMPANION, INSTANCE};
use crate::model::uses::{Expr, ScopeKind};
use crate::resolve::{Conformance, Resolver, ScopeRef, Substitution, Unit, Value, library};

/// How well any value suits `Any`: less than any other type that it has.
pub const AS_ANY: Conformance = Conformance::Widened(u8::MAX);

pub fn is_object(resolver: &Resolver, class: ScopeRef) -> bool {
    resolver.unit(class.unit).uses().bindings_named(INSTANCE, class.scope).iter().any(|it| it.symbol.is_none())
}

pub fn companion(resolver: &Resolver, class: ScopeRef) -> Option<Value> {
    let unit = resolver.unit(class.unit);
    let Expr::Scope(scope) = unit.uses().expr(unit.uses().bindings_named(COMPANION, class.scope).first()?.value) else {
        return None;
    };
    Some(Value::Object(unit.scope(scope), [].into()))
}

/// One object that stands for a value: the name of an object or of a class is that object or the companion, and of
/// several alternatives the type that they share.
pub fn settled(resolver: &mut Resolver, value: &Value) -> Value {
    let each = value.map(|part| match (part, part.plain()) {
        (Value::Type(_), object @ Value::Object(class, _)) if is_object(resolver, *class) => object.clone(),
        (Value::Type(_), Value::Object(class, _)) => companion(resolver, *class).unwrap_or(Value::Unknown),
        (Value::Type(_), _) | (_, Value::Foreign(..) | Value::Namespace(_)) => Value::Unknown,
        (_, plain) => plain.clone(),
    });
    let known: Vec<&Value> = each.parts().iter().filter(|part| **part != Value::Unknown).collect();
    match known[..] {
        [] => Value::Unknown,
        [only] | [only @ Value::Function(..), ..] => only.clone(),
        _ => shared_type(resolver, &known).unwrap_or(Value::Unknown),
    }
}

fn shared_type(resolver: &mut Resolver, values: &[&Value]) -> Option<Value> {
    let mut types_of = |value: &Value| match (value, lineage(value)) {
        (Value::Object(..), _) => resolver.ancestors_of(value),
        (Value::Library(_, held), Some(names)) => {
            let bases = names.skip(1).map(|name| super::library::LIBRARY.object(name, held.iter().cloned()));
            [value.clone()].into_iter().chain(bases).collect()
        }
        _ => vec![value.clone()],
    };
    let all: Vec<Vec<Value>> = values.iter().map(|value| types_of(value)).collect();
    let is_same = |one: &Value, other: &Value| match (one, other) {
        (Value::Object(one, _), Value::Object(other, _)) => one == other,
        _ => name_of(one).is_some_and(|name| name != "Any") && name_of(one) == name_of(other),
    };
    all[0].iter().find_map(|base| {
        let each: Option<Vec<&Value>> = all.iter().map(|types| types.iter().find(|it| is_same(it, base))).collect();
        let each = each?;
        let held = |value: &Value, at: usize| match value {
            Value::Object(_, held) => held.get(at).cloned().unwrap_or(Value::Unknown),
            _ => library::held(value, at),
        };
        let merged = |count: usize| (0..count).map(|at| Value::union(each.iter().map(|it| held(it, at)))).collect();
        match base {
            Value::Object(class, own) => Some(Value::Object(*class, merged(own.len()))),
            Value::Library(class, own) => Some(Value::Library(class.clone(), merged(own.len()))),
            _ => None,
        }
    })
}

/// A lambda stands directly in the scope of its receiver.
pub fn is_lambda(resolver: &Resolver, function: ScopeRef) -> bool {
    let unit = resolver.unit(function.unit);
    let outer = unit.uses().scope(function.scope).parent;
    outer.is_some_and(|outer| matches!(unit.uses().scope(outer).kind, ScopeKind::Receiver(_)))
}

/// The cases in which Kotlin knows more than [`Resolver::conformance`].
pub fn conformance(
    resolver: &mut Resolver,
    from: &Unit,
    declared: &Value,
    given: &Value,
    learned: &mut Substitution,
) -> Option<Conformance> {
    let fits = |it_does: bool, well| Some(if it_does { well } else { Conformance::Impossible });
    match (declared, given) {
        _ if name_of(declared) == Some("Any") => Some(AS_ANY),
        (_, Value::Union(_)) => {
            let given = settled(resolver, given);
            Some(resolver.conformance(from, declared, &given, learned))
        }
        (Value::Generic(_), _) => None,
        (Value::Library(..), Value::Library(..)) => between_libraries(resolver, from, declared, given, learned),
        (Value::Function(expected, _), Value::Function(function, _)) if is_lambda(resolver, *function) => {
            let (lambda, wanted) =
                (resolver.signature(*function), super::overloads::parameters(resolver, *expected).len());
            let count = usize::from(lambda.parameters.len);
            fits(wanted == count || wanted + usize::from(lambda.optional) == count, Conformance::Exact)
        }
        (Value::Function(..), Value::Function(..)) => Some(Conformance::Widened(1)),
        (Value::Function(..), Value::Library(..)) => fits(lineage(given).is_none(), Conformance::Possible),
        (Value::Function(..), Value::Object(class, _)) => {
            fits(resolver.ancestors(*class).contains(&Value::Unknown), Conformance::Possible)
        }
        // A function passes for an interface with one method.
        (Value::Library(..), Value::Function(..)) => fits(lineage(declared).is_none(), Conformance::Widened(2)),
        (Value::Object(class, _), Value::Function(..)) => {
            let is_interface = matches!(resolver.kind_of(*class), ScopeKind::Type { is_interface: true, .. });
            fits(is_interface, Conformance::Widened(2))
        }
        _ => None,
    }
}

fn between_libraries(
    resolver: &mut Resolver,
    from: &Unit,
    declared: &Value,
    given: &Value,
    learned: &mut Substitution,
) -> Option<Conformance> {
    let (Value::Library(_, wanted), Value::Library(_, held)) = (declared, given) else { return None };
    let (expected, name) = (name_of(declared)?, name_of(given)?);
    let steps = match lineage(given).map(|mut bases| bases.position(|base| base == expected)) {
        _ if expected == name && declared.shape().is_some() == given.shape().is_some() => 0,
        Some(Some(steps)) => steps as u8,
        // A literal may be of any integer type, and what comes from Java may be changed.
        Some(None) if name == "Int" && matches!(expected, "Long" | "Short" | "Byte") => 1,
        Some(None) if expected.strip_prefix("Mutable") == Some(name) => return Some(Conformance::Possible),
        // The prelude has for `Iterable` alone what arrays and sequences have too.
        Some(None) if expected == "Iterable" && matches!(name, "Array" | "Sequence") => 9,
        Some(None) if !COMMON_BASES.contains(&expected) => return Some(Conformance::Impossible),
        _ if is_final(expected) => return Some(Conformance::Impossible),
        _ => return Some(Conformance::Possible),
    };
    let mut worst = Conformance::Exact;
    for (wanted, held) in wanted.iter().zip(held.iter()) {
        let own = resolver.conformance(from, wanted, held, learned);
        worst = worst.max(if own == AS_ANY { Conformance::Inferred } else { own });
    }
    Some(if steps == 0 { worst } else { worst.max(Conformance::Widened(steps)) })
}
