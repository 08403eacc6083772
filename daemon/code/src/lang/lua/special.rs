//! Tables that are called or derived from, and the tables of libraries.

use rustc_hash::FxHashMap;

use super::{INITIALIZER, SEMANTICS};
use crate::model::Name;
use crate::model::uses::{BindingKind, Expr, ExprId, ScopeKind, UNKNOWN, Usage};
use crate::resolve::{Lookup, Meaning, Operator, Resolver, SpecialRules, SymbolId, Unit, Value, Want};

const CALL_METAMETHOD: &str = "__call";

pub struct Rules;

impl SpecialRules for Rules {
    /// Any file may add to a library's table, as `function string.trim(s)` does.
    fn member(&self, resolver: &mut Resolver, lookup: Lookup, of: &Value, _: &Value) -> Option<Meaning> {
        let table = of.library_name()?;
        let namesakes = resolver.all_named(SEMANTICS.family, lookup.name);
        namesakes.into_iter().any(|it| resolver.symbol(it).owner.as_deref() == Some(table)).then(Meaning::missing)
    }

    /// `Cart()` runs `Cart:new` only if the class can be called.
    fn look_up(&self, resolver: &mut Resolver, from: &Unit, expr: ExprId, want: Want) -> Option<Meaning> {
        let Expr::Member { of, usage: Usage::Unspelled, .. } = from.uses().expr(expr) else { return None };
        let class = resolver.value(from, of);
        let is_callable = resolver.find_member(Lookup { from, name: CALL_METAMETHOD, want }, &class).is_found();
        let initializers = resolver.find_member(Lookup { from, name: INITIALIZER, want }, &class).found;
        Some(Meaning::sure(if is_callable { initializers } else { Vec::new() }))
    }

    /// A function that is put in a parameter may replace the one that a call was seen to mean.
    fn choose_overload(&self, resolver: &mut Resolver, from: &Unit, name: ExprId, all: &Meaning) -> Option<Meaning> {
        let Expr::Member { name, .. } = from.uses().expr(name) else { return None };
        let suspects = patches(resolver, from.uses().names.get(name));
        (all.symbols().next().is_some() && !suspects.is_empty()).then(|| Meaning { suspects, ..all.clone() })
    }

    /// Libraries for classes give each one its base as `super`.
    fn missing_member(&self, resolver: &mut Resolver, lookup: Lookup, of: &Value, _: &Value) -> Option<Meaning> {
        let class = of.classes().next().filter(|_| lookup.name == "super")?;
        resolver.ancestors(class).get(1).cloned().map(Meaning::of)
    }

    fn operate(&self, resolver: &mut Resolver, from: &Unit, operator: Operator, of: &Value) -> Option<Value> {
        let is_table = matches!(of, Value::Object(..) | Value::This(_));
        (operator == Operator::Call && is_table).then(|| resolver.call_member(from, of, CALL_METAMETHOD)).flatten()
    }
}

#[derive(Default)]
struct Patches(FxHashMap<Name, Vec<SymbolId>>);

/// The functions of a name that are put in a table which a parameter holds.
fn patches(resolver: &mut Resolver, name: &str) -> Vec<SymbolId> {
    if let Some(known) = resolver.table::<Patches>().0.get(name) {
        return known.clone();
    }
    let mut all = resolver.all_named(SEMANTICS.family, name);
    all.retain(|&(unit, index)| {
        let unit = resolver.unit(unit);
        let binding = unit.binding_of(index).filter(|it| it.kind == BindingKind::Function);
        let Some(ScopeKind::Extension { target, .. }) = binding.map(|it| unit.uses().scope(it.scope).kind) else {
            return false;
        };
        is_parameter(&unit, target)
    });
    resolver.table::<Patches>().0.insert(name.into(), all.clone());
    all
}

/// `self` is one too, but has a value.
fn is_parameter(unit: &Unit, table: ExprId) -> bool {
    let uses = unit.uses();
    let Expr::Name { name, scope, .. } = uses.expr(table) else { return false };
    let nearest = uses.scopes_from(scope).find_map(|scope| uses.bindings_in(name, scope).first());
    nearest.is_some_and(|it| it.value == UNKNOWN && matches!(uses.scope(it.scope).kind, ScopeKind::Function(_)))
}
