//! Where Scala steps into the resolver.

use super::{calls, lookup};
use crate::lang::kotlin::holders;
use crate::lang::kotlin::library::{is_final, name_of};
use crate::model::uses::{Binding, BindingKind, DECLARED, ExprId, List, Usage};
use crate::model::{Name, Symbol};
use crate::resolve::library::{self, Shape};
use crate::resolve::search::leads::{Candidate, Form, Position};
use crate::resolve::{
    Candidates, Conformance, Lookup, Meaning, Resolver, SourceFile, SpecialRules, Substitution, SymbolId, Unit, Value,
    Want,
};

/// Each converts to those after it.
const NUMBERS: [&str; 7] = ["Byte", "Short", "Char", "Int", "Long", "Float", "Double"];

pub(super) struct Rules;

impl SpecialRules for Rules {
    fn look_up(&self, resolver: &mut Resolver, unit: &Unit, name: ExprId, want: Want) -> Option<Meaning> {
        lookup::look_up(resolver, unit, name, want)
    }

    fn call(&self, resolver: &mut Resolver, unit: &Unit, callee: ExprId, arguments: List) -> Option<Value> {
        calls::call(resolver, unit, callee, arguments)
    }

    fn passed(
        &self,
        resolver: &mut Resolver,
        unit: &Unit,
        callee: ExprId,
        argument: u16,
        parameter: u16,
    ) -> Option<Value> {
        (argument != DECLARED)
            .then(|| calls::passed(resolver, unit, callee, argument.into(), parameter.into()))
            .flatten()
    }

    fn conformance(
        &self,
        resolver: &mut Resolver,
        _: &Unit,
        declared: &Value,
        given: &Value,
        _: &mut Substitution,
    ) -> Option<Conformance> {
        let is_plain = |value: &Value| name_of(value).is_some_and(|name| name != "Unit" && is_final(name));
        let is_closed = |value: &Value| is_plain(value) || value.shape().is_some_and(|it| it != Shape::Marker);
        let rank = |value: &Value| NUMBERS.iter().position(|&number| Some(number) == name_of(value));
        match (declared, given) {
            (Value::Function(wanted, _), Value::Function(own, _)) => {
                let are_alike = resolver.signature(*wanted).parameters.len == resolver.signature(*own).parameters.len;
                Some(if are_alike { Conformance::Exact } else { Conformance::Possible })
            }
            (Value::Library(..), Value::Library(..)) if name_of(declared) == name_of(given) => {
                (is_plain(declared) && declared.shape() != Some(Shape::List)).then_some(Conformance::Exact)
            }
            _ if let Some((wide, own)) = rank(declared).zip(rank(given)) => {
                Some(if own < wide { Conformance::Widened((wide - own) as u8) } else { Conformance::Possible })
            }
            // Of the result of arithmetic, only that much is known.
            (Value::Library(..), _) if name_of(given) == Some("Number") => {
                rank(declared).map(|_| Conformance::Possible)
            }
            (Value::Library(..), Value::Library(..)) => {
                let differ = is_plain(declared) && is_closed(given) || is_closed(declared) && is_plain(given);
                differ.then_some(Conformance::Impossible)
            }
            (_, Value::Function(..)) if is_closed(declared) => Some(Conformance::Impossible),
            (Value::Function(..), _) if is_plain(given) => Some(Conformance::Impossible),
            _ => None,
        }
    }

    fn destructure(&self, pattern: &Value, whole: &Value) -> Option<Value> {
        match pattern.library_name()? {
            "Some" | "Right" | "Success" | "List" | "Seq" | "Vector" | "Array" => Some(library::item(whole)),
            _ => None,
        }
    }

    /// What a script defines stays in its file.
    fn offer(&self, lookup: Lookup, unit: &Unit, _: Option<&str>, offered: &mut Vec<Binding>) {
        if unit.id != lookup.from.id && unit.file.path.extension() == Some("sc") {
            offered.clear();
        }
    }

    /// The overloads of a function may stand in any files of its package.
    fn choose_body(&self, _: &mut Resolver, _: &Unit, candidates: &mut Candidates) -> Option<Meaning> {
        candidates.iter().all(|(_, binding)| binding.kind == BindingKind::Function).then(Meaning::default)
    }

    fn other_spellings(&self, resolver: &mut Resolver, symbol: SymbolId) -> Vec<(Name, SourceFile)> {
        let own = resolver.symbol(symbol);
        let is_unspelled = own.kind.is_callable() && matches!(own.name.as_str(), "apply" | "unapply" | "unapplySeq");
        if is_unspelled { holders::spellings(resolver, symbol) } else { Vec::new() }
    }

    /// A value may override a method, and a given or a `new` has methods without being a class.
    fn is_method(&self, symbol: &Symbol) -> bool {
        symbol.parent.is_some() && (symbol.kind.is_callable() || symbol.kind.is_value())
    }

    /// The compiler finds implicit values by their types.
    fn has_unseen_callers(&self) -> bool {
        true
    }

    fn may_mean(&self, form: Form, candidate: &Candidate) -> Option<bool> {
        let is_sign = matches!(form.position, Position::Member { usage: Usage::Unspelled, .. });
        (is_sign && !candidate.symbol.kind.is_callable()).then_some(false)
    }
}
