//! What a call expects of its arguments, and what it gives.

use std::rc::Rc;

use super::arguments::{depends_on_callee, label, places, without_label};
use super::library::{CLOSURE, LIBRARY, usual_type};
use crate::model::SymbolKind;
use crate::model::uses::{Expr, ExprId, List};
use crate::resolve::library::{self, Shape};
use crate::resolve::{Lookup, Meaning, Resolver, Substitution, Unit, Value, Want};

/// Where the compiler writes the initialiser, `.init(..)` means no symbol, and is as good as a call of the type.
fn called(resolver: &mut Resolver, unit: &Unit, callee: ExprId) -> Value {
    match resolver.value(unit, callee) {
        Value::Foreign(name, class) if name == "init" && class.classes().next().is_some() => {
            Value::Type(class.plain().clone().into())
        }
        other => other,
    }
}

pub fn expected(resolver: &mut Resolver, unit: &Unit, callee: ExprId, at: usize) -> Value {
    let arguments = unit.arguments_of(unit.uses().head(callee)).unwrap_or_default();
    let Some(&argument) = arguments.get(at) else { return Value::Unknown };
    let mut target = called(resolver, unit, callee);
    if let Value::Type(object) = &target {
        let constructors = resolver.constructors(unit, unit.uses().head(callee), &Meaning::of(target.clone()));
        if !matches!(constructors.value().parts(), [Value::Function(..), ..]) {
            let field = Lookup { from: unit, name: label(unit, argument), want: Want::Value };
            return resolver.find_member(field, object).value();
        }
        target = constructors.value();
    }
    target.map(|target| match target {
        Value::Function(function, context) => match places(resolver, unit, arguments, *function) {
            Some(places) => {
                let declared = resolver.parameter(*function, context, places[at]);
                declared.within(&learned_before(resolver, unit, target, &arguments[..at], &places))
            }
            None => Value::Unknown,
        },
        Value::Foreign(..) => expected_by_library(resolver, unit, target, arguments, at),
        _ => Value::Unknown,
    })
}

/// The property that a label sets, if `callee` is a struct and the call means the initialiser that the compiler writes.
pub fn memberwise_field(resolver: &mut Resolver, lookup: Lookup, callee: ExprId) -> Meaning {
    let (unit, class) = (lookup.from, called(resolver, lookup.from, callee));
    let Value::Type(object) = &class else {
        return if class == Value::Unknown { Meaning::missing() } else { Meaning::default() };
    };
    let symbol = object.classes().next().and_then(|class| resolver.symbol_of(class));
    let constructors = resolver.constructors(unit, unit.uses().head(callee), &Meaning::of(class.clone()));
    let is_written = matches!(constructors.value().parts(), [Value::Function(..), ..]);
    if is_written || symbol.is_none_or(|symbol| resolver.symbol(symbol).kind != SymbolKind::Struct) {
        return Meaning::default();
    }
    resolver.declared_member(lookup, object.plain(), object.plain())
}

/// What the earlier arguments of a generic function show of its type parameters.
fn learned_before(
    resolver: &mut Resolver,
    unit: &Unit,
    function: &Value,
    earlier: &[ExprId],
    places: &[usize],
) -> Substitution {
    let mut learned = Substitution::default();
    if let Value::Function(function, context) = function
        && resolver.signature(*function).generics.len > 0
    {
        for (&argument, &place) in earlier.iter().zip(places).filter(|(it, _)| !depends_on_callee(unit.uses(), **it)) {
            let (declared, given) = (resolver.parameter(*function, context, place), resolver.value(unit, argument));
            resolver.conformance(unit, &declared, &given, &mut learned);
        }
    }
    learned
}

fn expected_by_library(resolver: &mut Resolver, unit: &Unit, callee: &Value, arguments: &[ExprId], at: usize) -> Value {
    let Value::Foreign(name, receiver) = callee else { return Value::Unknown };
    let first = |resolver: &mut Resolver| if at > 0 { resolver.value(unit, arguments[0]) } else { Value::Unknown };
    let Expr::Scope(closure) = unit.uses().expr(without_label(unit, arguments[at])) else {
        return match (name.as_str(), label(unit, arguments[at])) {
            ("XCTAssertEqual" | "XCTAssertNotEqual", "") if at == 1 => first(resolver),
            ("append" | "insert" | "contains" | "remove" | "send" | "yield", "") | (_, "of")
                if at == 0 && receiver.plain().shape() == Some(Shape::Holder) =>
            {
                library::item(receiver.plain())
            }
            (name, label) => usual_type(name, label).map_or(Value::Unknown, |class| LIBRARY.object(class, [])),
        };
    };
    let count = usize::from(resolver.signature(unit.scope(closure)).parameters.len);
    let passed = match (name.as_str(), label(unit, arguments[0])) {
        ("ForEach" | "List", "") | ("Dictionary", "grouping") => {
            vec![first(resolver).map(|sequence| resolver.element(unit, sequence))]
        }
        ("sheet" | "fullScreenCover" | "popover", "item") | ("onChange", "of") => vec![first(resolver); 2],
        ("navigationDestination", "for") => vec![LIBRARY.instance(&first(resolver))],
        _ => Vec::from_iter((0..2).map(|parameter| resolver.passed_by_library(unit, callee, at, parameter))),
    };
    match &passed[..] {
        // A closure may take a tuple apart.
        [Value::Tuple(parts)] | [Value::Tuple(parts), Value::Unknown] if count == parts.len() => {
            LIBRARY.object(CLOSURE, parts.iter().cloned())
        }
        _ => LIBRARY.object(CLOSURE, passed),
    }
}

pub fn call(resolver: &mut Resolver, unit: &Unit, callee: ExprId, list: List) -> Option<Value> {
    let (target, arguments) = (resolver.value(unit, callee), unit.uses().list(list));
    let first = |resolver: &mut Resolver| arguments.first().map_or(Value::Unknown, |&it| resolver.value(unit, it));
    match &target {
        // Type arguments are learned by place, so the arguments go where their parameters are.
        Value::Function(function, _) if resolver.signature(*function).generics.len > 0 => {
            let places = places(resolver, unit, arguments, *function)?;
            Some(resolver.call(unit, &target, &mut |resolver| {
                let mut values = vec![Value::Unknown; resolver.signature(*function).parameters.len.into()];
                arguments.iter().zip(&places).for_each(|(&it, &place)| values[place] = resolver.value(unit, it));
                Rc::from(values)
            }))
        }
        Value::Foreign(name, receiver) => match (name.as_str(), &**receiver) {
            ("init", Value::Type(object)) => Some((**object).clone()),
            ("decode" | "decodeIfPresent", _) => Some(match first(resolver) {
                Value::Library(class, held) => {
                    Value::Library(class, held.iter().map(|it| LIBRARY.instance(it)).collect())
                }
                class => LIBRARY.instance(&class),
            }),
            ("type", Value::Nothing) => Some(first(resolver).map(|object| Value::Type(object.clone().into()))),
            ("Array" | "Set", Value::Nothing) if matches!(arguments, [only] if label(unit, *only).is_empty()) => {
                let element = first(resolver).map(|sequence| resolver.element(unit, sequence));
                Some(LIBRARY.object(name, [element]))
            }
            // Whatever modifies a view gives a view.
            (_, Value::Library(..) | Value::Object(..) | Value::This(_) | Value::Generic(_)) => {
                let view = LIBRARY.object("View", []);
                resolver.conformance(unit, &view, receiver, &mut Substitution::default()).is_known().then_some(view)
            }
            _ => None,
        },
        _ => None,
    }
}
