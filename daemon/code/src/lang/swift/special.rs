//! Where Swift steps into a look-up.

use super::{arguments, calls, members, modules, overloads};
use crate::model::RelPath;
use crate::model::uses::{ExprId, List};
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

    fn destructure(&self, pattern: &Value, whole: &Value) -> Option<Value> {
        let index = ["success", "failure"].into_iter().position(|case| pattern.library_name() == Some(case))?;
        Some(library::held(whole, index))
    }
}
