//! Where C# steps into the resolver.

use std::rc::Rc;

use super::{calls, conversions, imports, library, members, names, overloads, parts};
use crate::model::uses::{Binding, Expr, ExprId, List, Usage};
use crate::resolve::search::Import;
use crate::resolve::search::leads::{Candidate, Form, Position};
use crate::resolve::{
    Candidates, Conformance, Lookup, Meaning, Operator, Resolver, ScopeRef, SpecialRules, Substitution, SymbolId, Unit,
    Value, Want,
};

pub struct Rules;

impl SpecialRules for Rules {
    fn look_up(&self, resolver: &mut Resolver, unit: &Unit, name: ExprId, want: Want) -> Option<Meaning> {
        if want == Want::Callable
            && let Some(first) = calls::before_lambdas(resolver, unit, name).filter(|it| it.suspects.len() < 2)
        {
            return Some(first);
        }
        let want = if want == calls::BEFORE_LAMBDAS { Want::Callable } else { want };
        match unit.uses().expr(name) {
            Expr::Name { .. } => names::look_up(resolver, unit, name, want),
            _ => members::look_up(resolver, unit, name, want),
        }
    }

    fn admits(&self, resolver: &mut Resolver, lookup: Lookup, home: &Unit, binding: &Binding) -> bool {
        names::admits(resolver, lookup, home, binding)
    }

    fn parts(&self, resolver: &mut Resolver, class: ScopeRef) -> Option<Rc<[ScopeRef]>> {
        parts::of(resolver, class)
    }

    fn implied_imports(&self, resolver: &mut Resolver, unit: &Unit) -> Vec<Import> {
        imports::implied(resolver, unit)
    }

    fn prototypes_of(&self, resolver: &mut Resolver, class: SymbolId) -> Vec<SymbolId> {
        parts::behind_or_before(resolver, class)
    }

    fn choose_body(&self, resolver: &mut Resolver, from: &Unit, candidates: &mut Candidates) -> Option<Meaning> {
        parts::choose(resolver, from, candidates)
    }

    fn choose_overload(&self, resolver: &mut Resolver, unit: &Unit, name: ExprId, all: &Meaning) -> Option<Meaning> {
        Some(overloads::constructor(resolver, unit, name, all))
    }

    fn expected(&self, resolver: &mut Resolver, unit: &Unit, callee: ExprId, argument: usize) -> Value {
        calls::expected(resolver, unit, callee, argument)
    }

    fn call(&self, resolver: &mut Resolver, unit: &Unit, callee: ExprId, arguments: List) -> Option<Value> {
        Some(calls::result(resolver, unit, callee, unit.uses().list(arguments)))
    }

    fn may_override(&self, resolver: &mut Resolver, own: &Value, base: &Value) -> bool {
        overloads::may_have_same_parameters(resolver, own, base)
    }

    fn operate(&self, resolver: &mut Resolver, _: &Unit, operator: Operator, of: &Value) -> Option<Value> {
        match (operator, of.plain()) {
            (Operator::AsCollection, _) => library::base_of(resolver, of),
            (Operator::Await, Value::Object(..)) => Some(Value::Unknown),
            _ => None,
        }
    }

    fn conformance(
        &self,
        resolver: &mut Resolver,
        from: &Unit,
        declared: &Value,
        given: &Value,
        learned: &mut Substitution,
    ) -> Option<Conformance> {
        conversions::conformance(resolver, from, declared, given, learned)
    }

    fn may_mean(&self, form: Form, candidate: &Candidate) -> Option<bool> {
        match form.position {
            // A property is often named after its type.
            Position::Bare(Usage::Type | Usage::Inherit) => Some(!candidate.symbol.kind.is_value()),
            _ => None,
        }
    }
}
