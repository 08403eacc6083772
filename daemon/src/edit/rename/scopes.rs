//! What the scopes of one file say of a name, without following any import. Pure.

use super::spelling::word_of;
use crate::graph::holds_members;
use crate::model::uses::{Binding, Expr, MEMBER_ONLY, Reference, ScopeId, ScopeKind, Uses};
use crate::model::{Span, SymbolIndex};
use crate::resolve::{Locals, Unit};

/// No name has more marks before it than the `@@` of a class variable.
const MAX_MARK_BYTES: u32 = 2;

/// The uses whose name, but for its marks, is the word at `span`.
pub(super) fn references_at(uses: &Uses, span: Span) -> impl Iterator<Item = Reference> {
    let near = uses.references_in(Span { start: span.start.saturating_sub(MAX_MARK_BYTES), end: span.start + 1 });
    near.filter(move |&it| {
        is_name(uses, it)
            && uses.span_of(it).encloses(span)
            && word_of(uses.names.get(it.name)).len() == span.len() as usize
    })
}

/// Else it is a string or the path of an import.
pub(super) fn is_name(uses: &Uses, reference: Reference) -> bool {
    matches!(uses.expr(reference.expr), Expr::Name { .. } | Expr::Member { .. })
}

pub(super) fn is_member(uses: &Uses, reference: Reference) -> bool {
    matches!(uses.expr(reference.expr), Expr::Member { .. })
}

/// Whether a scope lies in a function.
pub(super) fn is_in_function(uses: &Uses, scope: ScopeId) -> bool {
    uses.scopes_from(scope).any(|it| matches!(uses.scope(it).kind, ScopeKind::Function(_)))
}

/// The binding that a bare `name` would find at `offset`, going outward from `scope`. Members are passed over.
pub(super) fn binder(unit: &Unit, name: &str, scope: ScopeId, offset: u32) -> Option<Binding> {
    let (uses, mut is_in_closure) = (unit.uses(), false);
    uses.scopes_from(scope).filter(|&it| !holds_members(uses.scope(it).kind)).find_map(|scope| {
        let is_function = matches!(uses.scope(scope).kind, ScopeKind::Function(_));
        let sees_later =
            is_in_closure && unit.rules.binds_late || is_function && unit.rules.locals == Locals::ByAssignment;
        is_in_closure |= is_function;
        let is_seen = |it: &&Binding| it.from != MEMBER_ONLY && (sees_later || it.from <= offset);
        uses.bindings_named(name, scope).iter().find(is_seen).copied()
    })
}

/// The same for a use, if that is a bare name.
pub(super) fn binder_of(unit: &Unit, reference: Reference, name: &str) -> Option<Binding> {
    let Expr::Name { scope, at, .. } = unit.uses().expr(reference.expr) else { return None };
    binder(unit, name, scope, at)
}

/// The scope that is the inside of a function.
pub(super) fn inside_of(unit: &Unit, function: SymbolIndex) -> Option<ScopeId> {
    let Expr::Scope(scope) = unit.uses().expr(unit.binding_of(function)?.value) else { return None };
    matches!(unit.uses().scope(scope).kind, ScopeKind::Function(_)).then_some(scope)
}

/// The binding of a function's parameter.
pub(super) fn parameter(unit: &Unit, function: SymbolIndex, name: &str) -> Option<Binding> {
    let signature = unit.facts.symbol(function).signature;
    unit.uses().bindings_named(name, inside_of(unit, function)?).iter().find(|it| signature.contains(it.at)).copied()
}
