//! Where PHP steps into a look-up.

use std::rc::Rc;

use super::lower::REFINEMENT;
use super::{library, members, names};
use crate::model::SymbolKind;
use crate::model::uses::{Expr, ExprId, List, Usage};
use crate::resolve::library::Shape;
use crate::resolve::search::leads::{Candidate, Form, Position};
use crate::resolve::{Lookup, Meaning, Operator, Resolver, SpecialRules, Substitution, Unit, Value, Want};

pub struct Rules;

impl SpecialRules for Rules {
    fn look_up(&self, resolver: &mut Resolver, unit: &Unit, expr: ExprId, want: Want) -> Option<Meaning> {
        if let Some(meaning) = names::look_up(resolver, unit, expr) {
            return Some(meaning);
        }
        let Expr::Member { of, name, usage, .. } = unit.uses().expr(expr) else { return None };
        let (lookup, receiver) =
            (Lookup { from: unit, name: unit.uses().names.get(name), want }, resolver.value(unit, of));
        match (usage, unit.uses().expr(of)) {
            (Usage::Keyword, _) => Some(promoted_property(resolver, lookup, &receiver)),
            // An array or a string that looks like a callable may be none, and then the name is a mere lead.
            (Usage::Callable, _) if receiver.classes().next().is_none() => Some(Meaning::unknown()),
            // What passed a test for an interface keeps the members of its class.
            (_, Expr::Narrowed { of: before, .. }) if !resolver.find_member(lookup, &receiver).is_found() => {
                let before = resolver.value(unit, before);
                Some(resolver.find_member(lookup, &before)).filter(Meaning::is_found)
            }
            _ => None,
        }
    }

    fn member(&self, resolver: &mut Resolver, lookup: Lookup, of: &Value, receiver: &Value) -> Option<Meaning> {
        match of {
            Value::Object(..) => Some(members::of_object(resolver, lookup, of, receiver)),
            Value::Super(class) => Some(members::of_parent(resolver, lookup, *class)),
            Value::Function(..) => Some(Meaning::default()),
            // An array has no members, so `Cart[]` was written for a collection.
            Value::Tuple(_) => Some(Meaning::missing()),
            _ => (of.library_name() == Some("list")).then(Meaning::missing),
        }
    }

    fn operate(&self, resolver: &mut Resolver, from: &Unit, operator: Operator, of: &Value) -> Option<Value> {
        let Value::Object(..) = of.plain() else { return None };
        let list_of = |item| from.rules.library.object("list", [item]);
        let result = match operator {
            Operator::Call if !matches!(of, Value::Type(_)) => resolver.call_member(from, of, "__invoke"),
            Operator::Index => generic_base(resolver, of)
                .map(|base| from.rules.library.element(&base))
                .or_else(|| resolver.call_member(from, of, "offsetGet")),
            Operator::Iterate => generic_base(resolver, of)
                .or_else(|| resolver.call_member(from, of, "getIterator"))
                .or_else(|| resolver.call_member(from, of, "current").map(list_of)),
            Operator::AsCollection => return library::query_for(resolver, of).or_else(|| generic_base(resolver, of)),
            _ => return None,
        };
        Some(result.unwrap_or(Value::Unknown))
    }

    fn call(&self, resolver: &mut Resolver, unit: &Unit, callee: ExprId, arguments: List) -> Option<Value> {
        let uses = unit.uses();
        match uses.expr(callee) {
            Expr::Builtin { name, .. } if uses.names.get(name) == REFINEMENT => {
                let [declared, documented] = &resolver.instances(unit, arguments)[..] else { return None };
                Some(refined(resolver, declared, documented).map(|object| Value::Type(Rc::new(object.clone()))))
            }
            Expr::Member { of, name, .. } if let name @ ("from" | "tryFrom" | "cases") = uses.names.get(name) => {
                let case = resolver.instance(unit, of);
                case.classes().next().filter(|&class| members::kind_of(resolver, class) == Some(SymbolKind::Enum))?;
                Some(if name == "cases" { unit.rules.library.object("list", [case]) } else { case })
            }
            _ => library::service(resolver, unit, callee, arguments),
        }
    }

    fn may_mean(&self, form: Form, candidate: &Candidate) -> Option<bool> {
        let (kind, is_member) = (candidate.symbol.kind, candidate.is_member);
        Some(match form.position {
            Position::Member { usage: Usage::Call | Usage::Callable, is_path: false, .. } => {
                is_member && kind.is_callable()
            }
            Position::Member { usage: Usage::Callable, .. } => kind.is_callable(),
            Position::Member { usage: Usage::Value, is_path: false, .. } => {
                is_member && (kind.is_value() || library::may_be_relation(candidate))
            }
            // Functions and constants are never left open.
            Position::Bare(_) | Position::Member { .. } => kind.is_type(),
            Position::Loose | Position::Other => return None,
        })
    }
}

/// The property that a named argument of a constructor sets.
fn promoted_property(resolver: &mut Resolver, lookup: Lookup, class: &Value) -> Meaning {
    if !matches!(class, Value::Type(_)) {
        return Meaning::default();
    }
    let constructors = resolver.constructors_of(lookup.from, class);
    let mut found = resolver.find_member(lookup, class).found;
    found.retain(|property| {
        let is_parameter_of = |constructor: (_, _), property: (_, _)| {
            constructor.0 == property.0
                && resolver.symbol(constructor).span.contains(resolver.symbol(property).name_span.start)
        };
        property.symbol.is_some_and(|property| constructors.symbols().any(|it| is_parameter_of(it, property)))
    });
    Meaning::sure(found)
}

/// The library's collection that an object's class derives from, with what it holds.
fn generic_base(resolver: &mut Resolver, object: &Value) -> Option<Value> {
    let Value::Object(class, _) = object.plain() else { return None };
    let (ancestors, mut context) = (resolver.ancestors(*class), Substitution::default());
    context.learn(&ancestors[0], object.plain());
    let holds = |base: &&Value| matches!(base, Value::Library(_, held) if base.shape() == Some(Shape::List) && !held.is_empty());
    ancestors.iter().find(holds).map(|base| base.within(&context))
}

/// PHP enforces a declared type and nothing checks a docblock, so that counts only as far as the two agree.
fn refined(resolver: &mut Resolver, declared: &Value, documented: &Value) -> Value {
    let mut agrees = |part: &&Value| match part.plain() {
        Value::Unknown => false,
        Value::Generic(_) => true,
        _ if declared.classes().next().is_none() => true,
        Value::Object(class, _) => {
            let ancestors = resolver.ancestors(*class);
            ancestors.iter().flat_map(Value::classes).any(|base| declared.classes().any(|it| it == base))
        }
        _ => false,
    };
    match Value::union(documented.parts().iter().filter(&mut agrees).cloned()) {
        Value::Nothing => declared.clone(),
        agreeing => {
            // `Carts|Cart[]` says what a loop goes through.
            let arrays = documented.parts().iter().filter(|part| part.library_name() == Some("list"));
            Value::union(std::iter::once(agreeing).chain(arrays.cloned()))
        }
    }
}
