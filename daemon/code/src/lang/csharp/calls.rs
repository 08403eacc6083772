//! What a call gives in C#, and what type it expects of an argument.

use super::overloads::{self, placed};
use super::sites::{site, type_arguments};
use super::{conversions, library};
use crate::model::uses::{Expr, ExprId};
use crate::resolve::library::{Shape, item};
use crate::resolve::{Meaning, Resolver, ScopeRef, Substitution, Unit, UnitId, Value, Want};

/// Asks for [`before_lambdas`]. No usage in C# wants this, so the answer is kept apart from the final one.
pub const BEFORE_LAMBDAS: Want = Want::Method;

/// What a method that is given a lambda may be, without a look at the lambda's body. That gives the lambda its
/// parameters, and then its body can decide among the overloads that are left. None while it is being worked out, and
/// for any other callee.
pub fn before_lambdas(resolver: &mut Resolver, unit: &Unit, callee: ExprId) -> Option<Meaning> {
    let has_lambda = unit.arguments_of(callee)?.iter().any(|&it| conversions::lambda(unit, it).is_some());
    let is_named = matches!(unit.uses().expr(callee), Expr::Name { .. } | Expr::Member { .. });
    let is_method = has_lambda && is_named && !site(resolver, unit, callee).is_created;
    is_method.then(|| resolver.meaning(unit, callee, BEFORE_LAMBDAS))?
}

pub fn result(resolver: &mut Resolver, unit: &Unit, callee: ExprId, arguments: &[ExprId]) -> Value {
    let callee = unit.uses().head(callee);
    let result = resolver.value(unit, callee).map(|function| match function {
        Value::Function(function, context) => returned(resolver, unit, *function, context, arguments),
        Value::Foreign(name, owner) => {
            let types = type_arguments(resolver, unit, callee);
            library::Call { unit, name, owner, types: &types, arguments }.result(resolver)
        }
        Value::Type(object) => (**object).clone(),
        delegate => returned_by(resolver, delegate),
    });
    // Overloads that could not be told apart may still agree on this.
    if result.parts().len() > 1 { Value::Unknown } else { result }
}

/// What a delegate, a lambda or a method group returns.
pub fn returned_by(resolver: &mut Resolver, delegate: &Value) -> Value {
    match delegate {
        Value::Function(function, context) => {
            let returns = resolver.signature(*function).returns;
            resolver.value(&resolver.unit(function.unit), returns).within(context)
        }
        Value::Library(class, held) if class.shape() == Some(Shape::Closure) => match class.name.as_str() {
            "Func" | "Converter" => held.last().cloned().unwrap_or(Value::Unknown),
            "Predicate" => library::object("Boolean"),
            "Comparison" => library::object("Int32"),
            _ => library::object("Void"),
        },
        _ => Value::Unknown,
    }
}

fn returned(
    resolver: &mut Resolver,
    unit: &Unit,
    function: ScopeRef,
    context: &Substitution,
    arguments: &[ExprId],
) -> Value {
    let (home, signature) = (resolver.unit(function.unit), resolver.signature(function));
    let returns = resolver.value(&home, signature.returns);
    let mut learned = Substitution::default();
    if !open_parameters(resolver, function, context, &returns).is_empty() {
        // The choice of the overload has learned from all arguments but the lambdas, whose bodies wait for it.
        let places = placed(resolver, unit, arguments, function).unwrap_or_default();
        for (&argument, place) in arguments.iter().zip(places) {
            let given = resolver.value(unit, argument);
            if let Value::Function(..) = given {
                let declared = resolver.parameter(function, context, place);
                let (declared, given) = (returned_by(resolver, &declared), returned_by(resolver, &given));
                let given = conversions::static_type(resolver, unit, &given);
                resolver.conformance(unit, &declared, &given, &mut learned);
            }
        }
    }
    learned.generics.splice(..0, context.generics.iter().cloned());
    learned.receiver = context.receiver.clone();
    closed(resolver, function, learned, &returns)
}

/// The function's own type parameters in `declared` that `context` leaves open.
fn open_parameters(
    resolver: &mut Resolver,
    function: ScopeRef,
    context: &Substitution,
    declared: &Value,
) -> Vec<(UnitId, ExprId)> {
    let own = resolver.values(&resolver.unit(function.unit), resolver.signature(function).generics);
    let mut open = declared.parameters();
    open.retain(|&it| own.contains(&Value::Generic(it)) && context.get(it).is_none());
    open
}

/// A type that a function declares, as a caller sees it. A type parameter that was not inferred is unknown.
fn closed(resolver: &mut Resolver, function: ScopeRef, mut context: Substitution, declared: &Value) -> Value {
    let open = open_parameters(resolver, function, &context, declared);
    context.generics.extend(open.into_iter().map(|parameter| (parameter, Value::Unknown)));
    declared.within(&context)
}

pub fn expected(resolver: &mut Resolver, unit: &Unit, callee: ExprId, argument: usize) -> Value {
    let callee = unit.uses().head(callee);
    let Some(arguments) = unit.arguments_of(callee).filter(|all| argument < all.len()) else { return Value::Unknown };
    let first = before_lambdas(resolver, unit, callee);
    let mut functions = first.map_or_else(|| resolver.value(unit, callee), |meaning| meaning.value());
    if let Value::Type(_) = functions {
        let all = resolver.constructors_of(unit, &functions);
        functions = overloads::constructor(resolver, unit, callee, &all).value();
    }
    let is_lambda = conversions::lambda(unit, arguments[argument]).is_some();
    let expected = functions.map(|function| match function {
        Value::Function(function, context) => {
            let Some(places) = placed(resolver, unit, arguments, *function) else { return Value::Unknown };
            let (signature, place) = (resolver.signature(*function), places[argument]);
            let declared = resolver.parameter(*function, &Substitution::default(), place);
            let declared = closed(resolver, *function, (**context).clone(), &declared);
            let is_item = signature.is_variadic && place + 1 == usize::from(signature.parameters.len);
            if is_item { item(&declared) } else { declared }
        }
        Value::Foreign(name, owner) => {
            let types = type_arguments(resolver, unit, callee);
            library::Call { unit, name, owner, types: &types, arguments }.expected(resolver, argument, is_lambda)
        }
        Value::Library(_, held) if function.shape() == Some(Shape::Closure) => {
            held.get(argument).cloned().unwrap_or(Value::Unknown)
        }
        _ => Value::Unknown,
    });
    match expected.parts() {
        [only] => only.clone(),
        // `Action<Cart>` and `Func<Cart, Task>` pass the same.
        [first, rest @ ..] if is_lambda && let Some(passed) = conversions::passed_by(resolver, first) => {
            let are_alike = rest.iter().all(|other| conversions::passed_by(resolver, other).as_ref() == Some(&passed));
            if are_alike { library::delegate(passed) } else { Value::Unknown }
        }
        _ => Value::Unknown,
    }
}
