//! Prototypes, the methods of functions, CommonJS modules, and the structural types of TypeScript.

use std::rc::Rc;

use crate::model::uses::{DEFAULT_EXPORT, ScopeKind};
use crate::resolve::{Lookup, Meaning, Operator, Resolver, ScopeRef, SpecialRules, Unit, Value, Want};

pub struct Rules;

impl SpecialRules for Rules {
    fn member(&self, _: &mut Resolver, lookup: Lookup, of: &Value, _: &Value) -> Option<Meaning> {
        Some(match (of, lookup.name) {
            (Value::Type(object), "prototype") => Meaning::of((**object).clone()),
            (Value::Function(place, _), "prototype") => Meaning::of(Value::Object(*place, Rc::default())),
            (Value::Function(..), "call" | "apply") => Meaning::of(of.clone()),
            (Value::Function(..), "bind") => Meaning::default(),
            _ => return None,
        })
    }

    fn missing_in_module(&self, resolver: &mut Resolver, lookup: Lookup, module: ScopeRef) -> Option<Meaning> {
        if lookup.name == DEFAULT_EXPORT {
            return Some(Meaning::of(Value::Module(module)));
        }
        // The exports of a CommonJS module are the members of its one value.
        Some(resolver.search(module, lookup, |resolver| {
            let exports = resolver.declared_in(module, Lookup { name: DEFAULT_EXPORT, want: Want::Value, ..lookup });
            resolver.find_member(lookup, &exports.value())
        }))
    }

    fn operate(&self, _: &mut Resolver, _: &Unit, operator: Operator, of: &Value) -> Option<Value> {
        let (Operator::Call, Value::Foreign(method, function)) = (operator, of) else { return None };
        (method == "bind" && matches!(function.plain(), Value::Function(..))).then(|| function.plain().clone())
    }

    fn is_structural(&self, resolver: &mut Resolver, class: ScopeRef) -> bool {
        matches!(resolver.kind_of(class), ScopeKind::Type { is_interface: true, .. })
    }
}
