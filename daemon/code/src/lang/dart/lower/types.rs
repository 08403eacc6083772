//! Types. The grammar gives most of them no node, and leaves `shop.Cart<Item>?` as a run of tokens.

use crate::model::uses::*;
use crate::syntax::lower::{Node, Walker};

/// None for a node that is no type.
pub(super) fn lower(w: &mut Walker, node: Node) -> Option<ExprId> {
    let tokens = || Vec::from_iter(node.tokens());
    Some(match node.kind() {
        "type_identifier" => w.name_at(node.text(), node.start(), Usage::Type),
        "function_type" => w.function(|w, header| {
            header.generics = generics(w, node);
            header.returns = value_in(w, &tokens());
            header.parameters = parameter_types(w, node.child("parameter_type_list"));
        }),
        "record_type" => {
            let parts = Vec::from_iter(node.children().map(|field| w.visit(field)));
            w.tuple(&parts)
        }
        "normal_parameter_type" | "record_type_field" | "record_type_named_field" | "typed_identifier" => {
            match node.child("typed_identifier") {
                Some(typed) => w.visit(typed),
                None => class_in(w, &tokens()).unwrap_or(UNKNOWN),
            }
        }
        _ => return None,
    })
}

fn parameter_types(w: &mut Walker, list: Option<Node>) -> Vec<ExprId> {
    let mut all = Vec::new();
    for part in list.into_iter().flat_map(Node::children) {
        match part.kind() {
            "normal_parameter_type" | "typed_identifier" => all.push(w.typed(part)),
            _ => all.extend(parameter_types(w, Some(part))),
        }
    }
    all
}

/// The first type among some tokens, if there is one.
pub(super) fn class_in(w: &mut Walker, tokens: &[Node]) -> Option<ExprId> {
    let is_start = |it: &Node| matches!(it.kind(), "type_identifier" | "function_type" | "record_type" | "void_type");
    let (&first, mut rest) = tokens[tokens.iter().position(is_start)?..].split_first()?;
    let mut class = w.visit(first);
    loop {
        (class, rest) = match rest {
            [dot, name, rest @ ..] if dot.kind() == "." && name.kind() == "type_identifier" => {
                (w.member_at(class, name.text(), name.start(), Usage::Type), rest)
            }
            [list, rest @ ..] if list.kind() == "type_arguments" => (applied(w, class, *list), rest),
            _ => return Some(class),
        };
    }
}

/// A value of the first type among some tokens.
pub(super) fn value_in(w: &mut Walker, tokens: &[Node]) -> Option<ExprId> {
    class_in(w, tokens).map(|class| w.wrap(Expr::Instance, class))
}

/// The types that commas part.
pub(super) fn classes_in(w: &mut Walker, tokens: &[Node]) -> Vec<ExprId> {
    tokens.split(|token| token.kind() == ",").filter_map(|item| class_in(w, item)).collect()
}

pub(super) fn applied(w: &mut Walker, of: ExprId, list: Node) -> ExprId {
    let classes = classes_in(w, &Vec::from_iter(list.tokens()));
    let arguments = w.list(&classes);
    w.wrap(|of| Expr::Apply { of, arguments }, of)
}

/// Defines the type parameters of a declaration in the current scope.
pub(super) fn generics(w: &mut Walker, declaration: Node) -> Vec<ExprId> {
    let read = |parameter: Node| {
        let bound = parameter.child("type_bound").and_then(|bound| class_in(w, &Vec::from_iter(bound.tokens())));
        let generic = w.generic(bound.as_slice());
        w.define(parameter.child("type_identifier"), BindingKind::Type, generic)
    };
    declaration.child("type_parameters").into_iter().flat_map(Node::children).map(read).collect()
}
