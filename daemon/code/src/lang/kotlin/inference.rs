//! What a call gives, and what it passes to a lambda, once the function is chosen.

use super::library::{PROPERTY, name_of};
use super::overloads::{Fit, parameters, receiver_label};
use super::{lookup, typing};
use crate::model::uses::{DECLARED, Expr, ExprId, RECEIVER};
use crate::resolve::{Resolver, ScopeRef, Substitution, Unit, Value, library};

/// The receiver of a lambda that is given to a function which is not known. If there is one, it is most likely a
/// library's.
fn unseen_receiver() -> Value {
    Value::foreign("")
}

fn type_arguments(resolver: &mut Resolver, unit: &Unit, callee: ExprId) -> Vec<Value> {
    let Expr::Apply { arguments, .. } = unit.uses().expr(callee) else { return Vec::new() };
    resolver.instances(unit, arguments).to_vec()
}

fn returns(resolver: &mut Resolver, function: ScopeRef, context: &Substitution) -> Value {
    resolver.value(&resolver.unit(function.unit), resolver.signature(function).returns).within(context)
}

/// `wanted` with the type parameters of the chosen function filled in. What the first `lambdas` arguments return is
/// looked at only if the others leave one of them open.
fn instantiate(
    resolver: &mut Resolver,
    from: &Unit,
    fit: &Fit,
    written: &[Value],
    wanted: Value,
    lambdas: usize,
) -> Value {
    let Some((function, _)) = fit.choice.function() else { return wanted };
    let own = resolver.values(&resolver.unit(function.unit), resolver.signature(function).generics);
    if own.is_empty() {
        return wanted;
    }
    let mut learned = Substitution::default();
    learned.learn_each(&own, written);
    learned.generics.extend(fit.learned.generics.iter().filter(|it| own.contains(&Value::Generic(it.0))).cloned());
    let needed = Vec::from_iter(wanted.parameters().into_iter().filter(|&it| own.contains(&Value::Generic(it))));
    for argument in fit.arguments.iter().take(lambdas) {
        let Value::Function(declared, context) = &argument.declared else { continue };
        let expected = returns(resolver, *declared, context);
        if expected.parameters().iter().any(|it| needed.contains(it) && learned.get(*it).is_none()) {
            let returned = match &argument.given {
                Value::Function(given, context) => returns(resolver, *given, context),
                property if name_of(property) == Some(PROPERTY) => library::held(property, 0),
                _ => continue,
            };
            let returned = typing::settled(resolver, &returned);
            resolver.conformance(from, &expected, &returned, &mut learned);
        }
    }
    // A call within the function itself may pass its own type parameters on, which leaves them unknown too.
    learned.generics.extend(own.iter().flat_map(Value::parameters).map(|parameter| (parameter, Value::Unknown)));
    wanted.within(&learned)
}

/// What a call gives, or the reading of an extension property or of a getter.
pub fn result(resolver: &mut Resolver, from: &Unit, fit: &Fit, written: &[Value]) -> Value {
    let declared = match (&fit.choice.makes, fit.choice.function()) {
        (Some(Value::Object(class, _)), None) => return Value::Object(*class, written.into()),
        (Some(made), _) => made.clone(),
        (None, Some((function, context))) => returns(resolver, function, context),
        (None, None) => return Value::Unknown,
    };
    instantiate(resolver, from, fit, written, declared, usize::MAX)
}

/// None if the callee is a library's that the prelude does not have.
pub fn call(resolver: &mut Resolver, unit: &Unit, callee: ExprId) -> Option<Value> {
    let fits = lookup::fits_of(resolver, unit, callee);
    let written = type_arguments(resolver, unit, callee);
    let results: Vec<Value> = fits.iter().map(|fit| result(resolver, unit, fit, &written)).collect();
    // Of overloads that cannot be told apart, nothing is known unless they agree.
    let first = results.first()?;
    Some(if results.iter().all(|result| result == first) { first.clone() } else { Value::Unknown })
}

/// What a lambda gets for one parameter or as its receiver.
pub fn passed(resolver: &mut Resolver, unit: &Unit, callee: ExprId, argument: u16, parameter: u16) -> Value {
    if argument == DECLARED {
        let declared = resolver.value(unit, callee);
        return taken(resolver, unit, &declared, parameter);
    }
    let (fits, argument) = (lookup::fits_of(resolver, unit, callee), usize::from(argument));
    if fits.is_empty() {
        return if parameter == RECEIVER {
            unseen_receiver()
        } else {
            resolver.passed(unit, callee, argument, parameter.into())
        };
    }
    let written = type_arguments(resolver, unit, callee);
    let mut each = fits.iter().map(|fit| {
        let declared = match (fit.arguments.get(argument), &fit.choice.makes) {
            (Some(found), _) => found.declared.clone(),
            // `Listener { .. }` makes an object of an interface.
            (None, Some(Value::Object(class, _))) if fit.choice.function().is_none() => {
                Value::Object(*class, written[..].into())
            }
            _ => Value::Unknown,
        };
        let value = taken(resolver, unit, &declared, parameter);
        instantiate(resolver, unit, fit, &written, value, argument)
    });
    let first = each.next().unwrap_or(Value::Unknown);
    match each.all(|other| other == first) {
        true => first,
        false => Value::Unknown,
    }
}

/// What a lambda of a declared type takes.
fn taken(resolver: &mut Resolver, from: &Unit, declared: &Value, parameter: u16) -> Value {
    let Value::Function(function, context) = declared else {
        return match parameter {
            RECEIVER if matches!(declared, Value::Object(..) | Value::Generic(_)) => Value::Nothing,
            RECEIVER if name_of(declared).is_some() && declared.shape().is_some() => Value::Nothing,
            RECEIVER => unseen_receiver(),
            _ => resolver.passed_by(from, declared, parameter.into()),
        };
    };
    let has_receiver = receiver_label(resolver, *function).is_some();
    match usize::from(parameter) {
        _ if parameter == RECEIVER && has_receiver => resolver.parameter(*function, context, 0),
        place if place < parameters(resolver, *function).len() => {
            resolver.parameter(*function, context, place + usize::from(has_receiver))
        }
        _ => Value::Nothing,
    }
}
