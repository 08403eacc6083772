//! Assignments to variables, to properties, and into arrays.

use super::arrays;
use super::docblocks::{TypedName, type_of};
use crate::model::uses::*;
use crate::syntax::lower::{Node, Walker, narrowing};

/// An assignment that no use can count on, so that it adds to the earlier ones and hides none.
const POSSIBLE: BindingKind = BindingKind::Assigned { block_end: 0, loop_start: None };

pub(super) fn may_assign(w: &mut Walker, name: Node, value: ExprId, from: u32) {
    w.bind_at(w.scope, (name.text(), name.start()), POSSIBLE, value, from);
}

/// `tags` are the `@var`s above its statement.
pub(super) fn assignment(w: &mut Walker, node: Node, tags: Option<&[TypedName]>) -> ExprId {
    let value = w.visit(node.field("right"));
    if let Some(target) = node.field("left") {
        assign(w, target, value, node.end(), tags.unwrap_or_default());
    }
    value
}

/// `$a ??= ..` may assign. The other operators give a scalar, or add to an array.
pub(super) fn update(w: &mut Walker, node: Node) -> ExprId {
    let [old, new] = [node.field("left"), node.field("right")].map(|side| w.visit(side));
    if let Some(target) = node.field("left").filter(|_| node.has("??=") || node.has("+=")) {
        add_to(w, target, new, node.end());
    }
    w.union(&[old, new])
}

/// `global $a` and `static $a`, to which other calls assign too.
pub(super) fn shared(w: &mut Walker, node: Node) -> ExprId {
    for part in node.children() {
        match part.kind() {
            "variable_name" => w.assign(w.scope, part, UNKNOWN, part.start()),
            _ => _ = w.visit(part),
        }
    }
    UNKNOWN
}

pub(super) fn assign(w: &mut Walker, target: Node, value: ExprId, from: u32, tags: &[TypedName]) {
    let documented = type_of(tags, target.text()).filter(|_| target.kind() != "list_literal");
    let value = documented.filter(|&class| class != UNKNOWN).map_or(value, |class| w.add(Expr::Instance(class)));
    narrowing::forget(w, target);
    match target.kind() {
        "variable_name" => w.assign(w.scope, target, value, from),
        "by_ref" => target.children().for_each(|inner| assign(w, inner, value, from, tags)),
        "list_literal" => destructure(w, target, value, from, tags),
        _ => {
            w.visit(target);
            add_to(w, target, value, from);
        }
    }
}

/// Records that something which has been visited may hold a value from now on.
fn add_to(w: &mut Walker, target: Node, value: ExprId, from: u32) {
    let is_own = |of: Node| of.text() == "$this" || of.kind() == "relative_scope";
    match target.kind() {
        "variable_name" => may_assign(w, target, value, from),
        "member_access_expression" | "scoped_property_access_expression" if target.first().is_some_and(is_own) => {
            let is_static = target.kind() == "scoped_property_access_expression";
            let name = if is_static { target.last().and_then(Node::first) } else { target.last() };
            if let (Some(owner), Some(name)) = (w.owner, name.filter(|name| name.kind() == "name")) {
                w.bind_at(owner, (name.text(), name.start()), POSSIBLE, value, MEMBER_ONLY);
            }
        }
        "subscript_expression" => {
            // What is kept under one literal key says nothing of the others.
            let is_record = target.children().nth(1).is_some_and(|key| key.kind().ends_with("string"));
            let array = w.builtin("list", &[if is_record { UNKNOWN } else { value }]);
            target.first().into_iter().for_each(|outer| add_to(w, outer, array, from));
        }
        _ => {}
    }
}

fn destructure(w: &mut Walker, pattern: Node, whole: ExprId, from: u32, tags: &[TypedName]) {
    let tags = Vec::from_iter(tags.iter().copied().filter(|tag| tag.name.is_some()));
    let (mut position, mut key, mut tokens) = (0, None, pattern.tokens().peekable());
    while let Some(token) = tokens.next() {
        match token.kind() {
            "," => position += 1,
            "=>" | "[" | "]" | "(" | ")" | "list" => {}
            _ if tokens.peek().is_some_and(|next| next.kind() == "=>") => {
                w.visit(token);
                key = Some(token);
            }
            _ => {
                let part = if key.is_some() { arrays::item(w, whole, key) } else { w.part(whole, position) };
                assign(w, token, part, from, &tags);
            }
        }
    }
}
