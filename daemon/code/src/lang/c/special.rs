//! Macros, using-declarations, templates and pointers, and what a half-parsed class leaves behind.

use super::{library, linking, shadowing};
use crate::model::uses::{Binding, BindingKind, ExprId, ScopeKind, UNKNOWN};
use crate::model::{Parse, SymbolKind};
use crate::resolve::search::leads::{Candidate, Form, Position};
use crate::resolve::{
    Candidates, Lookup, Meaning, Operator, Overloading, Resolver, SpecialRules, SymbolId, UnboundName, Unit, Value,
    Want,
};

pub struct Rules;

impl SpecialRules for Rules {
    fn look_up(&self, resolver: &mut Resolver, unit: &Unit, name: ExprId, want: Want) -> Option<Meaning> {
        shadowing::look_up(resolver, unit, name, want)
    }

    fn stand_in(&self, lookup: Lookup, of: &Value, _: bool) -> Option<Value> {
        library::member(lookup, of)
    }

    fn offer(&self, lookup: Lookup, unit: &Unit, path: Option<&str>, offered: &mut Vec<Binding>) {
        let (uses, is_own) = (unit.uses(), unit.id == lookup.from.id);
        if !is_own && !linking::is_header(unit) {
            let is_public = |binding: &Binding| binding.symbol.is_some_and(|index| unit.facts.symbol(index).is_public);
            return offered
                .retain(|it| matches!(it.kind, BindingKind::Function | BindingKind::Variable) && is_public(it));
        }
        // A header can have a hundred thousand macros, so they have symbols and no bindings.
        if path == Some("") {
            let macros =
                unit.symbols_named(lookup.name).iter().filter(|&&it| unit.facts.symbol(it).kind == SymbolKind::Macro);
            let kind = offered.first().map_or(BindingKind::Class, |binding| binding.kind);
            let binding =
                |index| Binding { name: 0, scope: 0, at: 0, kind, value: UNKNOWN, from: 0, symbol: Some(index) };
            offered.extend(macros.map(|&index| binding(index)));
        }
        // A using-declaration lasts beyond its block of the namespace.
        let is_here = |scope| matches!(uses.scope(scope).kind, ScopeKind::Namespace { path: own } if path == Some(uses.names.get(own)));
        let own = if is_own { uses.bindings_of(lookup.name) } else { &[] };
        offered.extend(own.iter().filter(|it| it.kind == BindingKind::Alias && is_here(it.scope)));
    }

    fn is_incomplete(&self, unit: &Unit, own: &Meaning) -> bool {
        let are_functions =
            own.symbols().all(|(id, index)| id == unit.id && unit.facts.symbol(index).kind.is_callable());
        are_functions && unit.rules.overloading == Overloading::Functions
            || own.symbols().all(|(id, index)| id == unit.id && unit.facts.symbol(index).is_declaration)
            || own.value() == Value::Nothing
    }

    fn choose_body(&self, resolver: &mut Resolver, from: &Unit, candidates: &mut Candidates) -> Option<Meaning> {
        Some(linking::choose_body(resolver, from, candidates))
    }

    /// A `va_list` takes only its like, so other arguments go to the overload with `...`.
    fn choose_overload(&self, resolver: &mut Resolver, unit: &Unit, name: ExprId, all: &Meaning) -> Option<Meaning> {
        let is_list = |value: Value| value.library_name() == Some("va_list");
        let arguments = unit.arguments_of(name).filter(|_| all.found.len() > 1)?;
        let last = arguments.len().checked_sub(1)?;
        let (mut others, mut has_variadic) = (all.clone(), false);
        others.found.retain(|it| {
            let Value::Function(function, context) = &it.value else { return true };
            has_variadic |= resolver.signature(*function).is_variadic;
            !is_list(resolver.parameter(*function, context, last))
        });
        (has_variadic && others.found.len() < all.found.len() && !is_list(resolver.value(unit, arguments[last])))
            .then(|| resolver.choose_overload(unit, name, others))
    }

    fn implements(&self, resolver: &mut Resolver, body: &Unit, declaration: &Unit) -> bool {
        linking::distance(resolver, body.id, declaration.id).is_some()
    }

    fn prototypes_of(&self, resolver: &mut Resolver, body: SymbolId) -> Vec<SymbolId> {
        linking::prototypes_of(resolver, body)
    }

    /// A pointer and an array are taken for what they hold.
    fn operate(&self, _: &mut Resolver, _: &Unit, operator: Operator, of: &Value) -> Option<Value> {
        (operator == Operator::Index).then(|| of.clone())
    }

    fn may_mean(&self, form: Form, candidate: &Candidate) -> Option<bool> {
        let Position::Member { is_path, .. } = form.position else { return None };
        // A class that was only partly parsed can leave its methods standing alone.
        let has_classes = candidate.unit.rules.overloading == Overloading::Functions;
        Some(
            candidate.is_member
                || is_path
                || has_classes && matches!(candidate.unit.facts.parse, Parse::Partial { .. }),
        )
    }
}

pub fn unbound(resolver: &mut Resolver, unit: &Unit, unbound: UnboundName) -> Meaning {
    let mut types = match unbound.want {
        Want::Value => return Meaning::unknown(),
        Want::Type => resolver.all_named(unit.rules.family, unbound.name),
        _ => Vec::new(),
    };
    types.retain(|&symbol| resolver.symbol(symbol).kind.is_type());
    if types.is_empty() {
        return resolver.unbound_path(unit, unbound);
    }
    // Where a file is only partly parsed, a nested type can be left without its class.
    defined_apart(resolver, unit, unbound, types).unwrap_or_else(Meaning::unknown)
}

/// The `struct Cart::State {..}` of another file, for the `State` in `Cart`.
fn defined_apart(resolver: &mut Resolver, unit: &Unit, used: UnboundName, mut types: Vec<SymbolId>) -> Option<Meaning> {
    let class =
        unit.uses().scopes_from(used.scope).map(|it| resolver.name_of(unit.scope(it))).find(|it| !it.is_empty())?;
    types
        .retain(|&it| resolver.symbol(it).owner.as_ref().is_some_and(|owner| owner.rsplit('.').next() == Some(&class)));
    let [(home, index)] = types[..] else { return None };
    let home = resolver.unit(home);
    Some(resolver.bound(&home, &[home.binding_of(index)?], used.want))
}
