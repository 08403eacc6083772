//! Where Swift steps into a look-up.

use super::{arguments, calls, members, modules, overloads};
use crate::model::uses::{Expr, ExprId, List, ScopeKind};
use crate::model::{FileFacts, RelPath, SymbolIndex};
use crate::resolve::library;
use crate::resolve::{Conformance, Lookup, Meaning, Operator, Resolver, SpecialRules, Substitution, Unit, Value, Want};

pub struct Rules;

impl SpecialRules for Rules {
    fn member(&self, resolver: &mut Resolver, lookup: Lookup, of: &Value, receiver: &Value) -> Option<Meaning> {
        members::member(resolver, lookup, of, receiver)
    }

    /// An associated type that the compiler infers may be one of ours.
    fn stand_in(&self, lookup: Lookup, of: &Value, _: bool) -> Option<Value> {
        (lookup.want == Want::Type && of.classes().next().is_some()).then_some(Value::Unknown)
    }

    fn in_folder(&self, resolver: &mut Resolver, lookup: Lookup, folder: &RelPath) -> Option<Meaning> {
        Some(modules::in_target(resolver, lookup, folder))
    }

    fn choose_overload(&self, resolver: &mut Resolver, unit: &Unit, name: ExprId, all: &Meaning) -> Option<Meaning> {
        Some(overloads::choose(resolver, unit, name, all))
    }

    fn keyword(&self, resolver: &mut Resolver, lookup: Lookup, callee: ExprId) -> Option<Meaning> {
        Some(calls::memberwise_field(resolver, lookup, callee))
    }

    fn expected(&self, resolver: &mut Resolver, unit: &Unit, callee: ExprId, argument: usize) -> Value {
        calls::expected(resolver, unit, callee, argument)
    }

    fn may_override(&self, resolver: &mut Resolver, own: &Value, base: &Value) -> bool {
        match (own, base) {
            (Value::Function(own, _), Value::Function(base, _)) => arguments::have_same_labels(resolver, *own, *base),
            _ => true,
        }
    }

    fn operate(&self, resolver: &mut Resolver, from: &Unit, operator: Operator, of: &Value) -> Option<Value> {
        let is_object = matches!(of.plain(), Value::Object(..)) && !matches!(of, Value::Type(_));
        match operator {
            Operator::Call if is_object => resolver.call_member(from, of, "callAsFunction"),
            Operator::Index if is_object => resolver.call_member(from, of, "subscript"),
            // The elements of an option set have its own type.
            Operator::Iterate if is_object => {
                let is_set = resolver.ancestors_of(of).iter().any(|it| it.library_name() == Some("OptionSet"));
                is_set.then(|| from.rules.library.object("Array", [of.clone()]))
            }
            _ => None,
        }
    }

    fn call(&self, resolver: &mut Resolver, unit: &Unit, callee: ExprId, arguments: List) -> Option<Value> {
        calls::call(resolver, unit, callee, arguments)
    }

    fn conformance(
        &self,
        resolver: &mut Resolver,
        from: &Unit,
        declared: &Value,
        given: &Value,
        learned: &mut Substitution,
    ) -> Option<Conformance> {
        members::conformance(resolver, from, declared, given, learned)
    }

    /// Objective-C joins the first label to the name.
    fn bridged_spellings(&self, facts: &FileFacts, function: SymbolIndex) -> Vec<String> {
        let (symbol, uses) = (facts.symbol(function), &facts.uses);
        let binding = uses.bindings_of(&symbol.name).iter().find(|it| it.symbol == Some(function));
        if let Some(Expr::Scope(scope)) = binding.filter(|_| symbol.parent.is_some()).map(|it| uses.expr(it.value))
            && let ScopeKind::Function(signature) = uses.scope(scope).kind
            && let Some(Expr::Labelled { label, .. }) = uses.list(signature.parameters).first().map(|&it| uses.expr(it))
            && let Some((first, rest)) = uses.names.get(label).split_at_checked(1)
        {
            return Vec::from(["", "With"].map(|link| format!("{}{link}{}{rest}:", symbol.name, first.to_uppercase())));
        }
        Vec::new()
    }

    fn destructure(&self, pattern: &Value, whole: &Value) -> Option<Value> {
        let index = ["success", "failure"].into_iter().position(|case| pattern.library_name() == Some(case))?;
        Some(library::held(whole, index))
    }
}
