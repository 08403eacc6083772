//! Tables that are called or derived from, and the tables of libraries.

use super::{INITIALIZER, SEMANTICS};
use crate::model::uses::{Expr, ExprId, Usage};
use crate::resolve::{Lookup, Meaning, Operator, Resolver, SpecialRules, Unit, Value, Want};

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
