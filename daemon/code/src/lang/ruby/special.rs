//! Hands the look-up of names to Ruby's own rules. Only local variables are left to the shared ones.

use std::rc::Rc;

use super::classes::{self, Holder, Side};
use super::marks::{INITIALIZE, SELF};
use super::{ancestors, constants, factories, library, methods, namesakes, views};
use crate::model::uses::*;
use crate::model::{FileFacts, Name, Symbol, SymbolIndex, SymbolKind};
use crate::resolve::search::leads::{Candidate, Form, Position};
use crate::resolve::{
    Lookup, Meaning, Operator, Resolver, ScopeRef, SourceFile, SpecialRules, SymbolId, Unit, Value, Want,
};

pub(super) struct Rules;

impl SpecialRules for Rules {
    fn look_up(&self, resolver: &mut Resolver, unit: &Unit, expr: ExprId, want: Want) -> Option<Meaning> {
        if let Some(constant) = constants::meaning(resolver, unit, expr) {
            return Some(constant);
        }
        let uses = unit.uses();
        let lookup = |name| Lookup { from: unit, name: uses.names.get(name), want };
        Some(match uses.expr(expr) {
            Expr::Name { usage: Usage::Value, .. } => return None,
            Expr::Name { name, scope, usage: Usage::Implied, .. } if uses.names.get(name) == SELF => {
                Meaning::of(methods::own_object(resolver, unit, scope).0)
            }
            Expr::Name { .. } if let Some(helper) = views::helper(resolver, unit, expr) => helper,
            Expr::Name { name, scope, .. } => methods::on_self(resolver, lookup(name), scope),
            Expr::Member { of, name, .. } if let Expr::Super(scope) = uses.expr(of) => {
                methods::after(resolver, lookup(name), unit.scope(scope))
            }
            Expr::Member { of, name, usage, .. } => {
                let (receiver, spelled) = (resolver.value(unit, of), uses.names.get(name));
                match spelled.strip_prefix('@').or((usage == Usage::Value).then_some(spelled)) {
                    Some(variable) => views::variable(resolver, unit, variable, &receiver)
                        .unwrap_or_else(|| methods::instance_variable(resolver, unit, variable, &receiver)),
                    None => methods::on(resolver, lookup(name), &receiver),
                }
            }
            _ => return None,
        })
    }

    /// A variable that is sought past the block of a class is no method of that.
    fn member(&self, resolver: &mut Resolver, lookup: Lookup, _: &Value, receiver: &Value) -> Option<Meaning> {
        Some(if lookup.want == Want::Value { Meaning::default() } else { methods::on(resolver, lookup, receiver) })
    }

    fn operate(&self, resolver: &mut Resolver, _: &Unit, operator: Operator, of: &Value) -> Option<Value> {
        match of {
            Value::Foreign(method, receiver) if operator == Operator::Call => {
                library::returned(resolver, method, receiver)
            }
            _ => None,
        }
    }

    fn call(&self, resolver: &mut Resolver, unit: &Unit, callee: ExprId, arguments: List) -> Option<Value> {
        factories::made(resolver, unit, callee, arguments)
    }

    fn ancestors(&self, resolver: &mut Resolver, class: ScopeRef) -> Option<Vec<Value>> {
        let holder = Holder::of_scope(resolver, &resolver.unit(class.unit), class.scope);
        let mut places = vec![class];
        for ancestor in ancestors::of(resolver, &holder).iter() {
            places.extend(classes::class(resolver, &ancestor.path).fragments.iter().filter(|&&it| it != class));
        }
        Some(places.into_iter().map(|place| Value::Object(place, Rc::default())).collect())
    }

    fn overridden_by(&self, resolver: &mut Resolver, method: SymbolId) -> Option<Vec<SymbolId>> {
        Some(namesakes::overridden_by(resolver, method))
    }

    fn is_method(&self, symbol: &Symbol) -> bool {
        let is_attribute = matches!(symbol.kind, SymbolKind::Field | SymbolKind::Variable) && !symbol.is_hoisted;
        is_attribute || symbol.kind.is_callable() && symbol.name != INITIALIZE
    }

    /// A class method and a method of objects are never one, so the side counts as a parameter.
    fn arity(&self, facts: &FileFacts, member: SymbolIndex) -> Option<u16> {
        let binding = facts.uses.binding_at(facts.symbol(member).name_span.start)?;
        let (_, side) = classes::home_of(&facts.uses, binding).filter(|_| binding.symbol == Some(member))?;
        (side == Side::Class).then_some(1)
    }

    fn other_spellings(&self, resolver: &mut Resolver, method: SymbolId) -> Vec<(Name, SourceFile)> {
        namesakes::delegated_as(resolver, method)
    }

    fn also_named(&self, resolver: &mut Resolver, name: &str) -> Vec<SymbolId> {
        namesakes::also_named(resolver, name)
    }

    fn may_mean(&self, form: Form, candidate: &Candidate) -> Option<bool> {
        let (symbol, is_bare) = (candidate.symbol, matches!(form.position, Position::Bare(_)));
        let (Position::Bare(usage) | Position::Member { usage, .. }) = form.position else { return None };
        let is_variable = matches!(symbol.kind, SymbolKind::Field | SymbolKind::Variable);
        // A method outside any class is private.
        let is_private = symbol.kind == SymbolKind::Function && symbol.parent.is_none();
        Some(match usage {
            _ if !symbol.kind.is_callable() && !is_variable => usage != Usage::Macro,
            Usage::Value => is_variable && !is_bare,
            _ => !symbol.is_hoisted && (is_bare || !is_private),
        })
    }
}
