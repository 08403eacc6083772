//! Where Kotlin steps into the resolver.

use super::lower::{PROPERTY_THIS, THIS, modifier_mark};
use super::{holders, inference, library, lookup, overloads, prelude, typing};
use crate::lang::java::{self, interop};
use crate::model::Name;
use crate::model::uses::{Binding, BindingKind, Expr, ExprId, List, ScopeId, ScopeKind, Usage};
use crate::resolve::paths::shared_folders;
use crate::resolve::search::leads::{Candidate, Form, Position};
use crate::resolve::{
    Candidates, Conformance, Lookup, Meaning, Resolver, SourceFile, SpecialRules, Substitution, SymbolId, UnboundName,
    Unit, Value, Want,
};

pub(super) struct Rules;

impl SpecialRules for Rules {
    fn look_up(&self, resolver: &mut Resolver, unit: &Unit, name: ExprId, want: Want) -> Option<Meaning> {
        lookup::look_up(resolver, unit, name, want)
    }

    fn call(&self, resolver: &mut Resolver, unit: &Unit, callee: ExprId, _: List) -> Option<Value> {
        inference::call(resolver, unit, callee)
    }

    fn passed(
        &self,
        resolver: &mut Resolver,
        unit: &Unit,
        callee: ExprId,
        argument: u16,
        parameter: u16,
    ) -> Option<Value> {
        Some(inference::passed(resolver, unit, callee, argument, parameter))
    }

    fn choose_overload(&self, resolver: &mut Resolver, unit: &Unit, name: ExprId, _: &Meaning) -> Option<Meaning> {
        let Expr::Constructor { .. } = unit.uses().expr(name) else { return None };
        let fits = lookup::fits_of(resolver, unit, name);
        fits.first().map(|first| overloads::meaning_of(&fits, first.choice.value.clone()))
    }

    fn conformance(
        &self,
        resolver: &mut Resolver,
        from: &Unit,
        declared: &Value,
        given: &Value,
        learned: &mut Substitution,
    ) -> Option<Conformance> {
        typing::conformance(resolver, from, declared, given, learned)
    }

    /// What is private, and what a script defines, stays in its file.
    fn offer(&self, lookup: Lookup, unit: &Unit, _: Option<&str>, offered: &mut Vec<Binding>) {
        let is_script = unit.file.path.extension() == Some("kts");
        let is_public = |it: &Binding| !is_script && it.symbol.is_some_and(|index| unit.facts.symbol(index).is_public);
        offered.retain(|binding| unit.id == lookup.from.id || is_public(binding));
    }

    /// The overloads of a function may stand in any files of its package. A class that is expected stands for those of
    /// the platforms, unless one of them is nearer.
    fn choose_body(&self, resolver: &mut Resolver, from: &Unit, candidates: &mut Candidates) -> Option<Meaning> {
        if candidates.iter().any(|(_, binding)| binding.kind != BindingKind::Class) {
            return Some(Meaning::default());
        }
        let nearness = |unit: &Unit| shared_folders(&unit.file.path, &from.file.path);
        let nearest = candidates.iter().map(|(unit, _)| nearness(unit)).max();
        let near = candidates.iter().filter(|(unit, _)| Some(nearness(unit)) == nearest);
        let mut symbols = near.filter_map(|(unit, binding)| Some((unit.id, binding.symbol?)));
        let expected = symbols.find(|&it| has_modifier(resolver, it, "expect"))?;
        candidates.retain(|(unit, _)| unit.id == expected.0);
        Some(Meaning { suspects: actuals(resolver, expected), ..Meaning::default() })
    }

    fn may_override(&self, resolver: &mut Resolver, own: &Value, base: &Value) -> bool {
        let Value::Function(function, _) = own else { return true };
        let (unit, is_property) = (
            resolver.unit(function.unit),
            resolver.symbol_of(*function).is_none_or(|it| !resolver.symbol(it).kind.is_callable()),
        );
        is_property || is_noted(&unit, function.scope, "override") && matches!(base, Value::Function(..))
    }

    fn other_spellings(&self, resolver: &mut Resolver, symbol: SymbolId) -> Vec<(Name, SourceFile)> {
        let own = resolver.symbol(symbol);
        if own.name == "invoke" && own.kind.is_callable() {
            holders::spellings(resolver, symbol)
        } else {
            interop::other_spellings(resolver, symbol)
        }
    }

    fn may_mean(&self, form: Form, candidate: &Candidate) -> Option<bool> {
        let Candidate { unit, symbol, is_member, is_here, .. } = *candidate;
        let (Position::Bare(usage) | Position::Member { usage, .. }) = form.position else { return None };
        let (uses, is_java) = (unit.uses(), interop::is_java(unit));
        let value = uses.binding_at(symbol.name_span.start).map(|binding| uses.expr(binding.value));
        let inside = if let Some(Expr::Scope(scope)) = value { Some(scope) } else { None };
        let is_noted = |word| inside.is_some_and(|scope| is_noted(unit, scope, word));
        let is_of_sort = match usage {
            Usage::Unspelled => symbol.kind.is_callable() && (is_java || is_noted("operator") || is_noted("override")),
            Usage::Call if symbol.kind.is_value() => !is_java && may_be_callable(unit, value),
            Usage::Value if symbol.kind.is_callable() => {
                (is_java || is_noted("override")) && interop::properties_of(&symbol.name).next().is_some()
            }
            Usage::Call | Usage::Value | Usage::Callable => true,
            _ => return None,
        };
        let is_extension = inside.is_some_and(|scope| has_receiver(unit, scope));
        let is_after_package =
            matches!(form.position, Position::Member { is_on_name: false, .. }) && symbol.kind.is_type();
        let is_in_place = matches!(form.position, Position::Bare(_)) || is_member || is_extension || is_after_package;
        Some(is_of_sort && is_in_place && (is_here || is_java || symbol.is_public))
    }
}

pub fn unbound(resolver: &mut Resolver, unit: &Unit, name: UnboundName) -> Meaning {
    if prelude::is_prelude(unit) {
        return Meaning::of(prelude::class(name.name));
    }
    resolver.unbound_type_or_path(unit, name, java::PACKAGE_ROOTS)
}

/// Whether the function or the class that a scope is the inside of has a modifier.
pub fn is_noted(unit: &Unit, inside: ScopeId, modifier: &str) -> bool {
    !unit.uses().bindings_named(&modifier_mark(modifier), inside).is_empty()
}

/// The same for a symbol.
pub fn has_modifier(resolver: &Resolver, (unit, index): SymbolId, modifier: &str) -> bool {
    let unit = resolver.unit(unit);
    let value = unit.binding_of(index).map(|binding| unit.uses().expr(binding.value));
    matches!(value, Some(Expr::Scope(inside)) if is_noted(&unit, inside, modifier))
}

/// What a use of a declaration that is expected, or that stands in one, runs on each platform.
pub fn actuals(resolver: &mut Resolver, symbol: SymbolId) -> Vec<SymbolId> {
    let home = resolver.unit(symbol.0);
    if !home.facts.chain(symbol.1).any(|it| has_modifier(resolver, (home.id, it), "expect")) {
        return Vec::new();
    }
    let mut all = resolver.all_named(home.rules.family, &home.facts.symbol(symbol.1).name);
    all.retain(|&(unit, index)| {
        let facts = &resolver.unit(unit).facts;
        facts.qualified_name(index) == home.facts.qualified_name(symbol.1)
            && facts.chain(index).any(|it| has_modifier(resolver, (unit, it), "actual"))
    });
    all
}

fn has_receiver(unit: &Unit, function: ScopeId) -> bool {
    let uses = unit.uses();
    let ScopeKind::Function(signature) = uses.scope(function).kind else { return false };
    let first = uses.list(signature.parameters).first().map(|&first| uses.expr(first));
    matches!(first, Some(Expr::Labelled { label, .. }) if [THIS, PROPERTY_THIS].contains(&uses.names.get(label)))
}

/// A string or a list, say, is not.
fn may_be_callable(unit: &Unit, value: Option<Expr>) -> bool {
    match value {
        Some(Expr::Instance(class)) => {
            unit.uses().last_name(class).is_none_or(|name| !library::PREDECLARED.contains(&name))
        }
        other => !matches!(other, Some(Expr::Builtin { .. } | Expr::This(_))),
    }
}
