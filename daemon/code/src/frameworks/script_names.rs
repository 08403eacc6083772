//! What a bare name means in JavaScript, as far as its own file tells.

use crate::model::uses::{Binding, Expr, ExprId, ScopeKind, Uses};

/// The bindings of the nearest scope that has the name. It never means a member, so the value in `{ notes }` is not
/// that key. Empty for any other expression.
pub fn bindings_for(uses: &Uses, name: ExprId) -> &[Binding] {
    let Expr::Name { name, scope, .. } = uses.expr(name) else { return &[] };
    let has_members = |scope| matches!(uses.scope(scope).kind, ScopeKind::Type { .. } | ScopeKind::Extension { .. });
    let scopes = uses.scopes_from(scope).filter(|&scope| !has_members(scope));
    scopes.map(|scope| uses.bindings_in(name, scope)).find(|all| !all.is_empty()).unwrap_or_default()
}
