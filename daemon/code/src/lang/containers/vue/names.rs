//! What a template may mean by a name that no script declares: a prop, something of the component's options or of a
//! mixin, or a component that is registered for all.

use super::super::component::{TEMPLATE_MARK, TYPESCRIPT};
use crate::lang::javascript::registry::{declared, registered};
use crate::model::uses::{ExprId, UNKNOWN};
use crate::model::{Symbol, SymbolKind};
use crate::resolve::{Lookup, Meaning, Referent, Resolver, SymbolId, UnboundName, Unit, Value};

pub(super) fn unbound(resolver: &mut Resolver, unit: &Unit, unbound: UnboundName) -> Meaning {
    let uses = unit.uses();
    match uses.scopes_from(unbound.scope).find_map(|scope| uses.bindings_named(TEMPLATE_MARK, scope).first()) {
        Some(mark) => in_template(resolver, unit, unbound, mark.value),
        None => (TYPESCRIPT.semantics.unbound)(resolver, unit, unbound),
    }
}

fn in_template(resolver: &mut Resolver, unit: &Unit, unbound: UnboundName, instance: ExprId) -> Meaning {
    let UnboundName { name, want, .. } = unbound;
    if instance != UNKNOWN {
        let instance = resolver.value(unit, instance);
        let member = resolver.find_member(Lookup { from: unit, name, want }, &instance);
        if member.is_found() {
            return member;
        }
    }
    let mut namesakes = resolver.all_named(unit.rules.family, name);
    if let Some(component) = declared(resolver, unit, name).or_else(|| registered(resolver, unit, name)) {
        return Meaning::sure(vec![Referent { symbol: Some(component), value: Value::Unknown, distance: 0 }]);
    }
    let global = (TYPESCRIPT.semantics.unbound)(resolver, unit, unbound);
    if global.symbols().next().is_some() {
        return global;
    }
    // An open name is a lead to functions and components, and would miss the methods of a mixin.
    let borrows = ["mixins", "extends"].iter().any(|option| !unit.uses().bindings_of(option).is_empty());
    let is_mixed_in = |it: SymbolId| {
        let is_in_component = resolver.symbol((it.0, 0)).kind == SymbolKind::Component;
        is_option(resolver.symbol(it)) && (borrows || !is_in_component || it.0 == unit.id)
    };
    if !namesakes.iter().any(|&it| is_mixed_in(it)) {
        // It may be a prop or a piece of data, which holds anything.
        return if name.starts_with(char::is_lowercase) { Meaning::unknown() } else { global };
    }
    namesakes.retain(|&it| is_mixed_in(it) || resolver.symbol(it).parent.is_none() && resolver.symbol(it).is_public);
    Meaning { suspects: namesakes, ..Meaning::of(Value::Unknown) }
}

/// Whether it is a method that the template of its component, or of one that mixes it in, has by its name.
fn is_option(symbol: &Symbol) -> bool {
    symbol.kind == SymbolKind::Method && matches!(symbol.owner.as_deref(), Some("methods" | "computed" | "filters"))
}
