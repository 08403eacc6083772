//! Prototypes, the methods of functions, CommonJS modules, and the structural types of TypeScript.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::modules::{nuxt, platform_variants};
use super::{components, literals, registry, stores};
use crate::model::uses::{Binding, DEFAULT_EXPORT, Expr, ExprId, FILE_SCOPE, List, MEMBER_ONLY, ScopeKind};
use crate::model::{Name, Words};
use crate::resolve::{
    Lookup, Meaning, Module, Operator, Referent, Resolver, ScopeRef, SourceFile, SpecialRules, SymbolId, UnboundName,
    Unit, UnitId, Value, Want,
};

const GLOBAL_OBJECTS: Words = &["window", "globalThis", "global"];
/// The objects that browsers and Node keep in those, besides classes.
#[rustfmt::skip]
const HOST_OBJECTS: Words = &[
    "caches", "console", "crypto", "customElements", "document", "history", "indexedDB", "localStorage", "location",
    "navigator", "performance", "process", "screen", "sessionStorage", "visualViewport",
];

#[derive(Default)]
struct Variants(FxHashMap<UnitId, Vec<UnitId>>);

pub struct Rules;

impl SpecialRules for Rules {
    /// Nuxt offers the components that it registers as a module too.
    fn look_up(&self, resolver: &mut Resolver, unit: &Unit, expr: ExprId, _: Want) -> Option<Meaning> {
        let uses = unit.uses();
        let Expr::Member { of, name, .. } = uses.expr(expr) else { return None };
        let Expr::Module { specifier, .. } = uses.expr(of) else { return None };
        let name = Some(uses.names.get(name)).filter(|_| uses.names.get(specifier) == "#components")?;
        let symbol = Some(registry::registered(resolver, unit, name)?);
        Some(Meaning::sure(vec![Referent { symbol, value: Value::Unknown, distance: 0 }]))
    }

    fn other_spellings(&self, resolver: &mut Resolver, symbol: SymbolId) -> Vec<(Name, SourceFile)> {
        registry::other_spellings(resolver, symbol)
    }

    fn member(&self, resolver: &mut Resolver, lookup: Lookup, of: &Value, receiver: &Value) -> Option<Meaning> {
        Some(match (of, lookup.name) {
            (Value::Module(module), _) if module.scope == FILE_SCOPE => in_module_or_variant(resolver, lookup, *module),
            (Value::Type(object), "prototype") => Meaning::of((**object).clone()),
            (Value::Function(place, _), "prototype") => Meaning::of(Value::Object(*place, Rc::default())),
            (Value::Function(..), "call" | "apply") => Meaning::of(of.clone()),
            (Value::Function(..), "bind") => Meaning::default(),
            (Value::Object(..), _) => return components::member(resolver, lookup, of, receiver),
            _ if may_be_stored_in_global(of) => Meaning::missing(),
            _ => return stores::member(of, lookup.name),
        })
    }

    fn keyword(&self, resolver: &mut Resolver, lookup: Lookup, of: ExprId) -> Option<Meaning> {
        Some(literals::key(resolver, lookup, of))
    }

    fn expected(&self, resolver: &mut Resolver, unit: &Unit, callee: ExprId, argument: usize) -> Value {
        literals::expected(resolver, unit, callee, argument)
    }

    /// A field that a method assigns is mostly a slot for a callback, which others fill too. So is a variable of the
    /// file that is assigned again.
    fn renames(&self, unit: &Unit, variable: &Binding) -> bool {
        let uses = unit.uses();
        variable.from != MEMBER_ONLY
            && matches!(uses.expr(variable.value), Expr::Name { .. } | Expr::Member { .. })
            && (variable.symbol.is_none()
                || uses.bindings_in(variable.name, variable.scope).iter().all(|it| it.from == 0))
    }

    fn wraps_functions(&self) -> bool {
        true
    }

    fn call(&self, resolver: &mut Resolver, unit: &Unit, callee: ExprId, arguments: List) -> Option<Value> {
        match resolver.value(unit, callee) {
            Value::Foreign(name, class) if name == "assign" && class.library_name() == Some("Object") => {
                Some(Value::union(resolver.values(unit, arguments).iter().cloned()))
            }
            _ => stores::call(resolver, unit, callee, arguments),
        }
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

/// What a framework imports by itself, or else a global.
pub fn unbound(resolver: &mut Resolver, unit: &Unit, unbound: UnboundName) -> Meaning {
    let (definers, mut meaning) = (resolver.files_defining(unit.rules.family, unbound.name), Meaning::default());
    let providers = if definers.is_empty() { Vec::new() } else { nuxt::imported_by_itself(resolver.files, &unit.file) };
    for file in providers.into_iter().filter(|file| file.path.stem() == "index" || definers.contains(file)) {
        if let Value::Module(module) = resolver.module_value(Module::File(file), "") {
            let exported = resolver.in_module(Lookup { from: unit, name: unbound.name, want: unbound.want }, module);
            meaning.add(Meaning::sure(exported.found));
        }
    }
    let first = meaning.symbols().next();
    match first {
        Some((home, _)) if meaning.symbols().all(|(other, _)| other == home) => meaning,
        _ => resolver.unbound_foreign(unit, unbound),
    }
}

/// Whether a path such as `window.app.cart` may lead to an object that our code has put there.
fn may_be_stored_in_global(mut path: &Value) -> bool {
    while let Value::Foreign(field, owner) = path {
        if let Value::Foreign(global, start) = &**owner
            && **start == Value::Nothing
        {
            let is_hosts = field.starts_with(char::is_uppercase) || HOST_OBJECTS.contains(&field.as_str());
            return GLOBAL_OBJECTS.contains(&global.as_str()) && !is_hosts;
        }
        path = owner;
    }
    false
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
