//! The signs that call a method: `a + b`, `-a`, `a[i]`, and `a()` where `a` is an object.

use crate::lang::dart::CALL_METHOD;
use crate::model::uses::*;
use crate::syntax::lower::{Node, Walker};

/// The call of the method `name` that the sign at `at` stands for.
fn operator(w: &mut Walker, of: ExprId, (name, at): (&str, u32), arguments: &[ExprId]) -> ExprId {
    if of == NOTHING {
        return UNKNOWN;
    }
    let method = w.member_at(of, name, at, Usage::Unspelled);
    w.call_with(method, arguments)
}

fn is_sign(token: &Node) -> bool {
    token.kind().ends_with("_operator") || matches!(token.kind(), "|" | "^" | "&")
}

pub(super) fn binary(w: &mut Walker, node: Node) -> ExprId {
    let (mut value, mut sign) = (UNKNOWN, None);
    for token in node.tokens() {
        if is_sign(&token) {
            sign = Some((token.text(), token.start()));
            continue;
        }
        let operand = w.visit(token);
        value = sign.take().map_or(operand, |sign| operator(w, value, sign, &[operand]));
    }
    value
}

/// A comparison with `null` calls nothing.
pub(super) fn equality(w: &mut Walker, node: Node, left: ExprId, right: ExprId) {
    if let Some(sign) = node.tokens().find(is_sign).filter(|_| right != NOTHING) {
        operator(w, left, ("==", sign.start()), &[right]);
    }
}

/// `-a`, `~a`, `++a` and `a--`.
pub(super) fn unary(w: &mut Walker, node: Node, operand: ExprId) {
    let Some(sign) = node.tokens().find(is_sign) else { return };
    match sign.text() {
        name @ ("-" | "~") => _ = operator(w, operand, (name, sign.start()), &[]),
        twice @ ("++" | "--") => update(w, operand, (&twice[1..], sign.start()), UNKNOWN),
        _ => {}
    }
}

/// The expression before an item is the `[]` that reads it, which is where an assignment finds it.
pub(super) fn item(w: &mut Walker, of: ExprId, at: u32) -> ExprId {
    w.member_at(of, "[]", at, Usage::Unspelled);
    w.add(Expr::Item(of))
}

pub(super) fn assignment(w: &mut Walker, node: Node, target: ExprId, value: ExprId) {
    if let Some(sign) = node.tokens().find(is_sign) {
        update(w, target, (sign.text().trim_end_matches('='), sign.start()), value);
    }
}

/// `name` is the `+` of `+=`, and empty for `=`, which does not read its target.
fn update(w: &mut Walker, target: ExprId, (name, at): (&str, u32), value: ExprId) {
    if let Expr::Item(of) = w.expr(target)
        && let Expr::Member { at: bracket, usage: Usage::Unspelled, .. } = w.expr(target - 1)
    {
        if name.is_empty() {
            w.mark(target - 1, Usage::Implied);
        }
        operator(w, of, ("[]=", bracket), &[UNKNOWN, value]);
    }
    if !matches!(name, "" | "??") {
        operator(w, target, (name, at), &[value]);
    }
}

/// What is called may be an object, unless it has the name of a class.
pub(super) fn call(w: &mut Walker, callee: ExprId, arguments: Node) {
    let is_class =
        matches!(w.expr(callee), Expr::Name { name, .. } if w.spelling(name).starts_with(char::is_uppercase));
    if callee != UNKNOWN && !is_class {
        w.member_at(callee, CALL_METHOD, arguments.start(), Usage::Unspelled);
    }
}
