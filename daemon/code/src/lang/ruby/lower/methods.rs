//! The definitions of methods, and `super`.

use super::{bind_self, classes, variables};
use crate::lang::ruby::marks::{MARK, MODULE_FUNCTION, STARTERS};
use crate::model::uses::*;
use crate::syntax::lower::{Node, Walker};

pub(super) fn definition(w: &mut Walker, node: Node) -> ExprId {
    let Some(name) = node.field("name") else { return w.descend(node) };
    match node.field("object") {
        Some(object) => classes::in_singleton_of(w, object, node, |w| method(w, node, name)),
        None => method(w, node, name),
    }
    UNKNOWN
}

fn method(w: &mut Walker, node: Node, name: Node) {
    let object = classes::own_object(w);
    let function = w.function(|w, header| {
        header.is_variadic = true;
        // Until the body is read, the signature holds the method's name, for `super` to find.
        let own_name = w.name_at(name.text(), name.start(), Usage::Implied);
        w.set_kind(w.scope, ScopeKind::Function(CallSignature { returns: own_name, ..CallSignature::default() }));
        bind_self(w, node.end(), object);
        variables::parameters(w, node.field("parameters"), &|_, _| UNKNOWN);
        let is_body = |child: &Node| !matches!(child.role(), "object" | "name" | "parameters");
        let last = w.up_to(node.end(), |w| w.visit_all(node.children().filter(is_body))).pop();
        w.returned(last.unwrap_or(NOTHING));
    });
    define(w, (name.text(), name.start()), function);
    for (starter, _) in STARTERS.iter().filter(|(_, started)| *started == name.text()) {
        w.bind_at(classes::holder(w), (starter, name.start()), MARK, function, 0);
    }
    if w.owner.is_some() && w.scope_binding(MODULE_FUNCTION) == w.owner {
        classes::in_singleton(w, |w| define(w, (name.text(), name.start()), function));
    }
}

pub(super) fn define(w: &mut Walker, name: (&str, u32), function: ExprId) {
    w.bind_at(classes::holder(w), name, BindingKind::Function, function, 0);
}

/// A method that has no body of its own.
pub(super) fn returning(w: &mut Walker, value: ExprId) -> ExprId {
    w.function(|_, header| header.returns = Some(value))
}

/// The name of the method that is being read.
fn own_name(w: &Walker) -> Option<NameId> {
    let method = w.enclosing(|kind| matches!(kind, ScopeKind::Function(_))).filter(|&method| Some(method) > w.owner)?;
    let ScopeKind::Function(signature) = w.kind_of(method) else { return None };
    if let Expr::Name { name, .. } = w.expr(signature.returns) { Some(name) } else { None }
}

pub(super) fn is_in(w: &Walker, method: &str) -> bool {
    own_name(w).is_some_and(|name| w.spelling(name) == method)
}

/// What `super` gives.
pub(super) fn overridden(w: &mut Walker, word: Node) -> ExprId {
    let Some(name) = own_name(w) else { return UNKNOWN };
    let base = w.base();
    let callee = w.add(Expr::Member { of: base, name, at: word.start(), usage: Usage::Unspelled });
    w.call_with(callee, &[])
}
