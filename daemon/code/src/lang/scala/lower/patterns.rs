//! Patterns, and the cases and comprehensions that have them.

use super::{expressions, types};
use crate::model::uses::*;
use crate::syntax::lower::{Node, Walker};

/// Declares the variables of a pattern that `value` is matched against, from an offset on.
pub fn pattern(w: &mut Walker, node: Node, value: ExprId, from: u32) {
    match node.kind() {
        "identifier" if !node.text().starts_with(|first: char| first.is_uppercase() || first == '`') => {
            w.declare(node, value, from);
        }
        "wildcard" => {}
        "stable_identifier" => _ = types::stable(w, node),
        "typed_pattern" | "given_pattern" => {
            let tested = w.typed(node.field("type"));
            node.field("pattern").into_iter().for_each(|inner| pattern(w, inner, tested, from));
        }
        "capture_pattern" => {
            let Some(inner) = node.field("pattern") else { return };
            let value = match inner.kind() {
                "case_class_pattern" => {
                    let class = extractor(w, inner, value, from);
                    w.wrap(Expr::Instance, class)
                }
                _ => {
                    pattern(w, inner, value, from);
                    if inner.kind() == "tuple_pattern" { value } else { UNKNOWN }
                }
            };
            w.declare(node.field("name"), value, from);
        }
        "tuple_pattern" if node.children().count() > 1 => {
            for (inner, number) in node.children().zip(1..) {
                let part = expressions::member(w, value, &format!("_{number}"), inner.start(), Usage::Implied);
                pattern(w, inner, part, from);
            }
        }
        "tuple_pattern" | "alternative_pattern" => node.children().for_each(|inner| pattern(w, inner, value, from)),
        "case_class_pattern" => _ = extractor(w, node, value, from),
        "infix_pattern" => {
            let (Some(left), Some(sign), Some(right)) =
                (node.field("left"), node.field("operator"), node.field("right"))
            else {
                return;
            };
            w.name_at(sign.text(), sign.start(), Usage::Callable);
            let list = if matches!(sign.text(), "::" | "+:") { value } else { UNKNOWN };
            let head = w.wrap(Expr::Element, list);
            pattern(w, left, head, from);
            pattern(w, right, list, from);
        }
        "named_pattern" | "repeat_pattern" => {
            node.last().into_iter().for_each(|inner| pattern(w, inner, UNKNOWN, from))
        }
        "named_tuple_pattern" => node.children().for_each(|inner| pattern(w, inner, UNKNOWN, from)),
        _ => _ = w.visit(node),
    }
}

/// `Cart(owner, items)`. Gives what it is named after.
fn extractor(w: &mut Walker, node: Node, of: ExprId, from: u32) -> ExprId {
    let constructor = w.visit_as(node.field("type"), Usage::Callable);
    for (inner, index) in node.fields("pattern").zip(0..=u16::MAX) {
        let part = w.wrap(|constructor| Expr::Part { of, constructor, index }, constructor);
        pattern(w, inner, part, from);
    }
    constructor
}

pub fn case(w: &mut Walker, node: Node, subject: ExprId) -> ExprId {
    let Some(head) = node.field("pattern") else { return w.visit(node) };
    w.within(ScopeKind::Block, |w| {
        pattern(w, head, subject, head.end());
        node.children().filter(|part| part.index() != head.index()).fold(UNKNOWN, |_, part| w.visit(part))
    })
}

pub fn cases(w: &mut Walker, node: Node, subject: ExprId) -> ExprId {
    let values: Vec<ExprId> = node.children().map(|clause| case(w, clause, subject)).collect();
    w.union(&values)
}

/// What a `for` yields is like what its first generator goes through.
pub fn comprehension(w: &mut Walker, node: Node) -> ExprId {
    w.within(ScopeKind::Block, |w| {
        let mut first = None;
        let last = node.inside("enumerators").filter(|it| it.has("<-")).last().map(Node::index);
        for enumerator in node.inside("enumerators") {
            let mut parts = enumerator.children().filter(|part| part.kind() != "guard");
            if let Some((variables, source)) = parts.next().zip(parts.next()) {
                let mut value = w.visit(source);
                if let Some(arrow) = enumerator.child("<-") {
                    let name = match node.has("yield") {
                        true if last == Some(enumerator.index()) => "map",
                        true => "flatMap",
                        false => "foreach",
                    };
                    let method = expressions::member(w, value, name, arrow.start(), Usage::Unspelled);
                    w.call_with(method, &[UNKNOWN]);
                }
                if !enumerator.has("=") {
                    first.get_or_insert(value);
                    value = w.wrap(Expr::Element, value);
                }
                pattern(w, variables, value, source.end());
            }
            w.visit_all(enumerator.children().filter(|part| part.kind() == "guard"));
        }
        let yielded = w.visit(node.field("body"));
        let closure = w.function(|_, header| (header.parameters, header.returns) = (vec![UNKNOWN], Some(yielded)));
        let map = expressions::member(w, first.unwrap_or(UNKNOWN), "map", node.start(), Usage::Implied);
        w.call_with(map, &[closure])
    })
}
