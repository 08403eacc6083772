//! Matches the arguments of a call to the parameters of a function, by their labels.

use crate::model::uses::{Expr, ExprId, Passing, Uses};
use crate::resolve::{Resolver, ScopeRef, Unit, Value};

fn label_of(uses: &Uses, expr: ExprId) -> (&str, Passing) {
    match uses.expr(expr) {
        Expr::Labelled { label, passing, .. } => (uses.names.get(label), passing),
        _ => ("", Passing::Plain),
    }
}

pub fn label(unit: &Unit, argument: ExprId) -> &str {
    label_of(unit.uses(), argument).0
}

pub fn without_label(unit: &Unit, argument: ExprId) -> ExprId {
    if let Expr::Labelled { of, .. } = unit.uses().expr(argument) { of } else { argument }
}

pub fn have_same_labels(resolver: &Resolver, one: ScopeRef, other: ScopeRef) -> bool {
    let (first, second) = (resolver.unit(one.unit), resolver.unit(other.unit));
    let own = first.uses().list(resolver.signature(one).parameters).iter().map(|&it| label(&first, it));
    own.eq(second.uses().list(resolver.signature(other).parameters).iter().map(|&it| label(&second, it)))
}

/// For each argument, the parameter that it is for. None if the function cannot be called so.
///
/// Arguments come in the order of the parameters. The first trailing closure drops its label, and goes to the next
/// parameter that can take a closure, unless a later one needs it.
pub fn places(resolver: &mut Resolver, from: &Unit, arguments: &[ExprId], function: ScopeRef) -> Option<Vec<usize>> {
    let home = resolver.unit(function.unit);
    let declared = home.uses().list(resolver.signature(function).parameters);
    let parameters = Vec::from_iter(declared.iter().map(|&it| label_of(home.uses(), it)));
    let is_required = |at: usize| parameters[at].1 == Passing::Plain;
    let (mut places, mut next) = (Vec::<usize>::new(), 0);
    for (at, &argument) in arguments.iter().enumerate() {
        let (label, passing) = label_of(from.uses(), argument);
        let variadic = places.last().copied().filter(|&last| parameters[last].1 == Passing::Variadic);
        let required = (next..parameters.len()).find(|&it| is_required(it));
        let mut reachable = next..required.map_or(parameters.len(), |it| it + 1);
        let place = match (label, passing) {
            ("", Passing::Plain) if variadic.is_some() => variadic,
            ("", Passing::Trailing) => {
                let is_given = |name: &str| arguments[at + 1..].iter().any(|&it| self::label(from, it) == name);
                let needy = required.filter(|&it| !is_given(parameters[it].0));
                let mut possible = reachable.filter(|&it| needy.is_none_or(|needy| needy == it));
                possible.find(|&it| may_be_closure(&resolver.value(&home, declared[it])))
            }
            _ => reachable.find(|&it| parameters[it].0 == label),
        }?;
        places.push(place);
        next = place + 1;
    }
    (!(next..parameters.len()).any(is_required)).then_some(places)
}

fn may_be_closure(declared: &Value) -> bool {
    match declared.plain() {
        Value::Object(..) | Value::Tuple(_) => false,
        Value::Library(class, _) => !super::library::is_described(&class.name),
        _ => true,
    }
}

/// Whether an argument takes its type from the call, as `.red` and `[.red]` do. Its value cannot help to find the callee.
pub fn depends_on_callee(uses: &Uses, argument: ExprId) -> bool {
    let mut pending = vec![argument];
    while let Some(start) = pending.pop().and_then(|expr| uses.receivers(expr).last()) {
        match uses.expr(start) {
            Expr::Expected { .. } => return true,
            Expr::Labelled { of, .. } | Expr::TypeOf(of) | Expr::Element(of) | Expr::Part { of, .. } => {
                pending.push(of)
            }
            Expr::Union(parts) | Expr::Tuple(parts) | Expr::Builtin { arguments: parts, .. } => {
                pending.extend(uses.list(parts));
            }
            _ => {}
        }
    }
    false
}
