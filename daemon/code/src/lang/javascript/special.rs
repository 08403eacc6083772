//! Prototypes, the methods of functions, CommonJS modules, and the structural types of TypeScript.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::modules::platform_variants;
use crate::model::uses::{DEFAULT_EXPORT, FILE_SCOPE, ScopeKind};
use crate::resolve::{Lookup, Meaning, Operator, Resolver, ScopeRef, SpecialRules, Unit, UnitId, Value, Want};

#[derive(Default)]
struct Variants(FxHashMap<UnitId, Vec<UnitId>>);

pub struct Rules;

impl SpecialRules for Rules {
    fn member(&self, resolver: &mut Resolver, lookup: Lookup, of: &Value, _: &Value) -> Option<Meaning> {
        Some(match (of, lookup.name) {
            (Value::Module(module), _) if module.scope == FILE_SCOPE => in_module_or_variant(resolver, lookup, *module),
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

/// A bundler may take `share.ios.ts` in place of `share.ts`, so what such a file exports gets the uses as leads.
fn in_module_or_variant(resolver: &mut Resolver, lookup: Lookup, module: ScopeRef) -> Meaning {
    let variants = resolver.table::<Variants>().0.get(&module.unit).cloned().unwrap_or_else(|| {
        let files = platform_variants(resolver.files, &resolver.unit(module.unit).file.path);
        let variants = files.iter().map(|file| resolver.load(file).id).collect();
        resolver.table::<Variants>().0.entry(module.unit).or_insert(variants).clone()
    });
    let mut meaning = resolver.in_module(lookup, module);
    for unit in variants {
        meaning.suspects.extend(resolver.in_module(lookup, ScopeRef { unit, ..module }).symbols());
    }
    meaning
}
