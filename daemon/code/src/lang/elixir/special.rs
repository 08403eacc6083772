//! Hands the look-up of every name to Elixir's own rules.

use super::environment;
use super::functions::{self, Wanted};
use super::marks::{ATTRIBUTE_SIGN, FIELD_SIGN, holder_of, is_module_name};
use super::modules::{self, Module};
use crate::model::uses::*;
use crate::model::{FileFacts, Symbol, SymbolIndex, SymbolKind};
use crate::resolve::search::leads::{Candidate, Form, Position};
use crate::resolve::{Meaning, Referent, Resolver, ScopeRef, SpecialRules, SymbolId, Unit, Value, Want};

pub(super) struct Rules;

impl SpecialRules for Rules {
    fn look_up(&self, resolver: &mut Resolver, unit: &Unit, expr: ExprId, _: Want) -> Option<Meaning> {
        let uses = unit.uses();
        let (Expr::Name { name, usage, .. } | Expr::Member { name, usage, .. }) = uses.expr(expr) else { return None };
        let (name, arity) = (uses.names.get(name), functions::arity_of(unit, expr));
        let kind = if usage == Usage::Type { BindingKind::Type } else { BindingKind::Function };
        let wanted = Wanted { name, arity, kind };
        Some(match uses.expr(expr) {
            Expr::Member { of: NOTHING, .. } => Meaning::unknown(),
            _ if is_module_name(name) && usage != Usage::Keyword => modules::meaning(resolver, unit, expr),
            Expr::Name { scope, at, usage: Usage::Value, .. } => match modules::attribute(uses, name, scope, at) {
                Some(binding) => definition(unit, &binding),
                None if environment::is_quoted(resolver, unit.scope(holder_of(uses, scope))) => Meaning::unknown(),
                None => injected(resolver, unit.scope(holder_of(uses, scope)), &format!("{ATTRIBUTE_SIGN}{name}")),
            },
            Expr::Name { scope, at, .. } => functions::local(resolver, unit, (scope, at), wanted),
            Expr::Member { of, .. } => match (modules::module(resolver, unit, of), usage) {
                (Module::Ours(module), Usage::Keyword) => field(resolver, module, name),
                (Module::Unknown, Usage::Keyword | Usage::Value) => Meaning::unknown(),
                (module, _) => functions::remote(resolver, unit, module, wanted),
            },
            _ => return None,
        })
    }

    fn overridden_by(&self, resolver: &mut Resolver, function: SymbolId) -> Option<Vec<SymbolId>> {
        Some(functions::overridden_by(resolver, function))
    }

    fn is_method(&self, symbol: &Symbol) -> bool {
        symbol.kind.is_callable()
    }

    fn arity(&self, facts: &FileFacts, function: SymbolIndex) -> Option<u16> {
        let symbol = Some(facts.symbol(function)).filter(|it| it.kind.is_callable())?;
        Some(functions::signature(&facts.uses, facts.uses.binding_at(symbol.name_span.start)?)?.parameters.len)
    }

    /// Every test starts the application, whose processes and configuration call modules that no test names.
    fn has_unseen_callers(&self) -> bool {
        true
    }

    fn may_mean(&self, form: Form, candidate: &Candidate) -> Option<bool> {
        let kind = candidate.symbol.kind;
        Some(match form.position {
            _ if is_module_name(&candidate.symbol.name) => true,
            Position::Bare(Usage::Value) => kind == SymbolKind::Constant,
            Position::Member { usage: Usage::Value, .. } => kind == SymbolKind::Field,
            Position::Bare(Usage::Type) | Position::Member { usage: Usage::Type, .. } => kind == SymbolKind::Type,
            _ => kind.is_callable(),
        })
    }
}

fn definition(unit: &Unit, binding: &Binding) -> Meaning {
    let symbol = binding.symbol.map(|index| (unit.id, index));
    Meaning::sure(vec![Referent { symbol, value: Value::Unknown, distance: 0 }])
}

fn field(resolver: &mut Resolver, module: ScopeRef, name: &str) -> Meaning {
    let (home, name) = (resolver.unit(module.unit), format!("{FIELD_SIGN}{name}"));
    let own = home.uses().bindings_named(&name, module.scope).first();
    own.map_or_else(|| injected(resolver, module, &name), |binding| definition(&home, binding))
}

/// A field or an attribute that `use` gave to a module.
fn injected(resolver: &mut Resolver, module: ScopeRef, name: &str) -> Meaning {
    let found = environment::expansion(resolver, module).quotes.iter().find_map(|quote| {
        let home = resolver.unit(quote.unit);
        Some(definition(&home, home.uses().bindings_named(name, quote.scope).first()?))
    });
    found.unwrap_or_default()
}
