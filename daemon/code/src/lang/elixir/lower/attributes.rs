//! The attributes of a module, with the specifications of types that some of them hold.

use super::calls::with_arity;
use super::definitions::{define, name_and_parameters};
use super::{arguments, holder, mark, module, operator};
use crate::lang::elixir::marks::{ATTRIBUTE_SIGN, BEHAVIOUR, CALLBACK, MARK, TEMPLATE};
use crate::model::uses::*;
use crate::syntax::lower::{Node, Walker};

pub(super) fn attribute(w: &mut Walker, node: Node) -> ExprId {
    let Some(operand) = node.field("operand") else { return UNKNOWN };
    if operand.kind() == "identifier" {
        let is_assign = w.enclosing(|kind| kind == TEMPLATE).is_some();
        return if is_assign { UNKNOWN } else { w.name_at(operand.text(), operand.start(), Usage::Value) };
    }
    let name = operand.field("target").filter(|name| name.kind() == "identifier");
    let (Some(name), Some(value)) = (name, arguments(operand).next()) else { return w.descend(node) };
    match name.text() {
        "behaviour" => {
            let behaviour = module(w, value, Usage::Inherit);
            mark(w, holder(w), BEHAVIOUR, node, behaviour);
        }
        "callback" | "macrocallback" => specification(w, value, Some(CALLBACK)),
        "type" | "typep" | "opaque" => specification(w, value, Some(BindingKind::Type)),
        "spec" => specification(w, value, None),
        _ => {
            let (value, signed) = (w.visit(value), format!("{ATTRIBUTE_SIGN}{}", name.text()));
            w.bind_at(holder(w), (&signed, name.start()), MARK, value, node.end());
        }
    }
    UNKNOWN
}

/// `name(types) :: type when a: type`, which defines `name` as something of a `kind`.
fn specification(w: &mut Walker, mut node: Node, kind: Option<BindingKind>) {
    while let ("when" | "::", Some(left), Some(right)) = (operator(node), node.field("left"), node.field("right")) {
        types(w, right);
        node = left;
    }
    let Some((name, parameters)) = name_and_parameters(node) else { return };
    parameters.iter().for_each(|&parameter| types(w, parameter));
    if let Some(kind) = kind {
        define(w, kind, (name, &parameters), |_| {});
    }
}

fn types(w: &mut Walker, node: Node) {
    let target = node.field("target").unwrap_or(node);
    match (target.kind(), target.field("left"), target.field("right")) {
        _ if node.is_too_deep() || operator(node) == "@" || target.text() == "unquote" => _ = w.visit(node),
        ("identifier", ..) => {
            let name = w.name_at(target.text(), target.start(), Usage::Type);
            applied(w, name, node);
        }
        ("dot", Some(left), Some(name)) if name.kind() == "identifier" => {
            let of = module(w, left, Usage::Qualifier);
            let name = w.member_at(of, name.text(), name.start(), Usage::Type);
            applied(w, name, node);
        }
        ("alias" | "dot", ..) => _ = module(w, target, Usage::Type),
        // `count :: integer` only names a parameter.
        (_, _, Some(right)) if operator(node) == "::" => types(w, right),
        _ => node.children().for_each(|inner| types(w, inner)),
    }
}

fn applied(w: &mut Walker, name: ExprId, call: Node) {
    with_arity(w, name, arguments(call).count());
    arguments(call).for_each(|argument| types(w, argument));
}
