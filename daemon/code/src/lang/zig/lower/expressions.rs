//! Values and types, which Zig writes alike.

use super::declarations::own_type;
use super::expecting;
use crate::lang::zig::OWN_TYPE;
use crate::model::uses::*;
use crate::syntax::lower::{Node, Walker};

pub fn lower(w: &mut Walker, node: Node) -> ExprId {
    match node.kind() {
        "identifier" if node.text() == "_" => UNKNOWN,
        "identifier" => w.name(node),
        "string" => w.string(node.first().filter(|_| node.children().count() == 1)),
        "multiline_string" => w.builtin("string", &[]),
        "integer" | "float" | "character" | "boolean" => w.builtin("number", &[]),
        "builtin_type" if matches!(node.text(), "anytype" | "type") => UNKNOWN,
        "builtin_type" => w.builtin(node.text(), &[]),
        // Errors of one name are the same in every set.
        "error_type" => {
            w.member(UNKNOWN, node.first());
            NOTHING
        }
        "builtin_function" => builtin(w, node),
        "struct_initializer" => {
            let object = typed(w, node.first());
            initializer(w, node.last(), object)
        }
        "anonymous_struct_initializer" => {
            let object = w.expected(node);
            initializer(w, node.first(), object)
        }
        "parenthesized_expression"
        | "try_expression"
        | "unary_expression"
        | "comptime_expression"
        | "comptime_type_expression"
        | "nosuspend_expression" => {
            let expected = w.expected(node);
            expecting(w, node.first(), expected)
        }
        "binary_expression" | "assignment_expression" | "catch_expression" => binary(w, node),
        _ if is_link(node) => {
            let expected = w.expected(node);
            let chain = chain(w, node, expected);
            chain.finish(w)
        }
        _ => w.descend(node),
    }
}

/// Visits a type, and gives a value of it.
pub fn typed<'t>(w: &mut Walker, node: impl Into<Option<Node<'t>>>) -> ExprId {
    let Some(node) = node.into() else { return UNKNOWN };
    let chain = chain(w, node, UNKNOWN);
    w.mark(chain.value, Usage::Type);
    let class = chain.finish(w);
    w.wrap(Expr::Instance, class)
}

/// Whether a value is `@import(..)` or a member of that, at most two deep.
pub fn is_import(value: Node) -> bool {
    let mut path = std::iter::successors(Some(value), |outer| outer.field("member").and(outer.field("object"))).take(3);
    path.any(|it| it.child("builtin_identifier").is_some_and(|name| matches!(name.text(), "@import" | "@cImport")))
}

/// A path with its calls. The grammar reads `[]shop.Cart` as `([]shop).Cart`, so the brackets wait for its end.
struct Chain {
    value: ExprId,
    lists: usize,
}

impl Chain {
    fn finish(self, w: &mut Walker) -> ExprId {
        (0..self.lists).fold(self.value, |class, _| {
            w.mark(class, Usage::Type);
            let item = w.wrap(Expr::Instance, class);
            w.builtin("list", &[item])
        })
    }
}

fn is_link(node: Node) -> bool {
    matches!(
        node.kind(),
        "field_expression"
            | "call_expression"
            | "index_expression"
            | "dereference_expression"
            | "null_coercion_expression"
            | "nullable_type"
            | "pointer_type"
            | "slice_type"
            | "array_type"
            | "error_union_type"
    )
}

/// `expected` is what a leading `.name` is a member of.
fn chain(w: &mut Walker, node: Node, expected: ExprId) -> Chain {
    if !is_link(node) {
        return Chain { value: w.visit(node), lists: 0 };
    }
    let is_prefix = node.kind().ends_with("_type");
    let inner = if is_prefix { node.last() } else { node.first().filter(|it| it.role() != "member") };
    let Chain { value, lists } = inner.map_or(Chain { value: expected, lists: 0 }, |inner| chain(w, inner, expected));
    let value = match node.kind() {
        "field_expression" => w.member(value, node.field("member")),
        "call_expression" => w.call(value, arguments(node)),
        "index_expression" => {
            w.visit_all(node.children().skip(1));
            let is_slice = node.field("index").is_some_and(is_range);
            if is_slice { value } else { w.wrap(Expr::Item, value) }
        }
        _ if is_prefix => {
            for part in node.children().filter(|part| inner.is_some_and(|inner| part.index() != inner.index())) {
                w.visit_as(part, if part.role() == "error" { Usage::Type } else { Usage::Value });
            }
            return Chain { value, lists: lists + usize::from(node.has("[")) };
        }
        _ => value,
    };
    Chain { value, lists }
}

/// The grammar may take `..` for part of an operand, as in `a + 1..`.
fn is_range(index: Node) -> bool {
    let is_operation =
        |node: &Node| matches!(node.kind(), "binary_expression" | "field_expression" | "call_expression");
    let mut pending = vec![index];
    while let Some(node) = pending.pop() {
        if node.kind() == "range_expression" {
            return true;
        }
        pending.extend(
            Some(node).filter(is_operation).into_iter().flat_map(|it| it.first().into_iter().chain(it.field("right"))),
        );
    }
    false
}

/// With `null` and `undefined`, which are no named nodes and take a place all the same.
fn arguments<'t>(call: Node<'t>) -> impl Iterator<Item = Node<'t>> {
    call.tokens().filter(|token| token.role() != "function" && !matches!(token.kind(), "(" | "," | ")"))
}

fn binary(w: &mut Walker, node: Node) -> ExprId {
    let is_fallback = node.has("orelse") || node.has("catch");
    let expected = if is_fallback { w.expected(node) } else { UNKNOWN };
    let left = expecting(w, node.first(), expected);
    let mut values = vec![left];
    match node.has("payload") {
        true => w.within(ScopeKind::Block, |w| values.extend(w.visit_all(node.children().skip(1)))),
        false => values.extend(node.children().skip(1).map(|right| expecting(w, right, left))),
    }
    if is_fallback { w.union(&values) } else { UNKNOWN }
}

fn initializer(w: &mut Walker, list: Option<Node>, object: ExprId) -> ExprId {
    for item in list.into_iter().flat_map(Node::children) {
        let name = match item.kind() {
            "field_initializer" => item.first(),
            "assignment_expression" => item.field("left").and_then(|left| left.field("member")),
            _ => None,
        };
        match name {
            Some(name) => {
                let field = w.member(object, name);
                expecting(w, item.children().nth(1), field);
            }
            None => {
                let element = w.wrap(Expr::Item, object);
                expecting(w, item, element);
            }
        }
    }
    object
}

fn builtin(w: &mut Walker, node: Node) -> ExprId {
    let (name, list) = (node.first().map_or("", Node::text), node.child("arguments"));
    let mut given = list.into_iter().flat_map(Node::children);
    match name {
        "@import" => given.next().map_or(UNKNOWN, |path| {
            let module = w.quoted_module(path);
            w.member_at(module, OWN_TYPE, node.start(), Usage::Implied)
        }),
        // What C declares is no symbol of any Zig file.
        "@cImport" => w.module("builtin", node.start(), Usage::Implied),
        OWN_TYPE => own_type(w),
        "@as" => {
            let value = typed(w, given.next());
            expecting(w, given.next(), value);
            value
        }
        "@TypeOf" => {
            let value = w.visit_all(given).first().copied().unwrap_or(UNKNOWN);
            w.wrap(Expr::TypeOf, value)
        }
        "@constCast" | "@volatileCast" => list.map_or(UNKNOWN, |list| w.last_value(list)),
        _ => w.descend(list),
    }
}
