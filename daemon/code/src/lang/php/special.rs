//! Where PHP steps into a look-up.

use std::rc::Rc;

use super::lower::{ALL_VALUES, INFERENCE, REFINEMENT};
use super::{SEMANTICS, eloquent, library, members, names};
use crate::model::uses::{Expr, ExprId, List, Usage};
use crate::model::{Name, SymbolKind};
use crate::resolve::library::{Shape, item};
use crate::resolve::search::leads::{Candidate, Form, Position};
use crate::resolve::{
    Lookup, Meaning, Operator, Resolver, SourceFile, SpecialRules, Substitution, SymbolId, Unit, Value, Want,
};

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
            (Usage::Implied, Expr::Item(array)) => {
                let array = resolver.value(unit, array);
                let is_record = array.parts().iter().any(|part| matches!(part, Value::Module(_)));
                Some(Meaning::of(if is_record {
                    array.map(|part| under_key(resolver, lookup, part))
                } else {
                    receiver
                }))
            }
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
            Value::Tuple(_) | Value::Module(_) => Some(Meaning::missing()),
            Value::Library(_, held) if held.is_empty() && eloquent::is_query(of) => {
                Some(Meaning { suspects: self.also_named(resolver, lookup.name), ..Meaning::default() })
            }
            _ => (of.library_name() == Some("list")).then(Meaning::missing),
        }
    }

    fn operate(&self, resolver: &mut Resolver, from: &Unit, operator: Operator, of: &Value) -> Option<Value> {
        let list_of = |item| from.rules.library.object("list", [item]);
        if let (Operator::Iterate, Value::Module(_)) = (operator, of) {
            return Some(list_of(under_key(resolver, Lookup { from, name: ALL_VALUES, want: Want::Any }, of)));
        }
        let Value::Object(..) = of.plain() else { return None };
        let result = match operator {
            Operator::Call if !matches!(of, Value::Type(_)) => resolver.call_member(from, of, "__invoke"),
            Operator::Index => generic_base(resolver, of)
                .map(|base| from.rules.library.element(&base))
                .or_else(|| resolver.call_member(from, of, "offsetGet")),
            Operator::Iterate => generic_base(resolver, of)
                .or_else(|| resolver.call_member(from, of, "getIterator"))
                .or_else(|| resolver.call_member(from, of, "current").map(list_of)),
            Operator::AsCollection => return eloquent::query_for(resolver, of).or_else(|| generic_base(resolver, of)),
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
            Expr::Builtin { name, .. } if uses.names.get(name) == INFERENCE => {
                let &[declared, returned] = uses.list(arguments) else { return None };
                Some(filled_in(resolver, unit, declared, returned))
            }
            Expr::Member { of, name, .. } if let name @ ("from" | "tryFrom" | "cases") = uses.names.get(name) => {
                let case = resolver.instance(unit, of);
                case.classes().next().filter(|&class| members::kind_of(resolver, class) == Some(SymbolKind::Enum))?;
                Some(if name == "cases" { unit.rules.library.object("list", [case]) } else { case })
            }
            _ => library::call(resolver, unit, callee, arguments)
                .or_else(|| eloquent::query_from(resolver, unit, callee, arguments)),
        }
    }

    fn other_spellings(&self, resolver: &mut Resolver, symbol: SymbolId) -> Vec<(Name, SourceFile)> {
        eloquent::other_spellings(resolver, symbol)
    }

    fn also_named(&self, resolver: &mut Resolver, name: &str) -> Vec<SymbolId> {
        eloquent::scopes_named(resolver, SEMANTICS.family, name)
    }

    fn may_mean(&self, form: Form, candidate: &Candidate) -> Option<bool> {
        let (kind, is_member) = (candidate.symbol.kind, candidate.is_member);
        Some(match form.position {
            Position::Member { usage: Usage::Call | Usage::Callable, is_path: false, .. } => {
                is_member && kind.is_callable()
            }
            Position::Member { usage: Usage::Callable, .. } => kind.is_callable(),
            Position::Member { usage: Usage::Value, is_path: false, .. } => {
                is_member && (kind.is_value() || eloquent::may_be_read(candidate))
            }
            // Functions and constants are never left open.
            Position::Bare(_) | Position::Member { .. } => kind.is_type(),
            Position::Loose | Position::Other => return None,
        })
    }
}

/// What an array holds under a literal key.
fn under_key(resolver: &mut Resolver, key: Lookup, array: &Value) -> Value {
    match array {
        Value::Module(record) => resolver.declared_in(*record, key).value(),
        _ => item(array),
    }
}

/// A collection or a query that is declared without type arguments holds what the returned one does.
fn filled_in(resolver: &mut Resolver, unit: &Unit, declared: ExprId, returned: ExprId) -> Value {
    let declared = resolver.value(unit, declared);
    if let (Value::Library(class, held), Some(Shape::List | Shape::Holder)) = (&declared, declared.shape())
        && held.is_empty()
        && let returned @ Value::Library(_, held) = &resolver.value(unit, returned)
        && returned.shape() == declared.shape()
    {
        return Value::Library(class.clone(), held.clone());
    }
    declared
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
