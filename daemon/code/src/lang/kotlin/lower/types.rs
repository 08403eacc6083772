//! Types, and the parameters that stand for them.

use super::declarations::annotations;
use super::{THIS, after, set_aside};
use crate::lang::kotlin::parse::tokens::{Token, tokens};
use crate::model::uses::*;
use crate::syntax::lower::{Node, Walker};

pub fn is_type(node: Node) -> bool {
    matches!(node.kind(), "user_type" | "nullable_type" | "non_nullable_type" | "parenthesized_type" | "function_type")
}

pub fn lower(w: &mut Walker, node: Node) -> ExprId {
    node.children().filter(|it| it.kind() == "type_modifiers").for_each(|modifiers| annotations(w, modifiers));
    match node.kind() {
        "user_type" if node.text() == "Nothing" => NOTHING,
        "user_type" => node.children().fold(UNKNOWN, |of, part| match part.kind() {
            "identifier" => qualified(w, of, part.text(), part.start()),
            "type_arguments" => applied(w, of, part),
            _ => of,
        }),
        "function_type" => w.function(|w, header| {
            if let Some(receiver) = receiver(w, node, "function_type_parameters") {
                header.parameters.push(w.labelled(receiver, THIS, Passing::Plain));
            }
            for parameter in node.child("function_type_parameters").into_iter().flat_map(Node::children) {
                parameter
                    .child("identifier")
                    .filter(|_| !is_type(parameter))
                    .into_iter()
                    .for_each(|it| set_aside(w, it));
                let value = w.typed(if is_type(parameter) { Some(parameter) } else { parameter.last() });
                header.parameters.push(value);
            }
            header.returns = Some(w.typed(after(node, "->")));
        }),
        _ => w.visit_all(node.children().filter(|&inner| is_type(inner))).first().copied().unwrap_or(UNKNOWN),
    }
}

/// A value of the type that stands before the child of this kind, as the receiver of an extension does.
pub fn receiver(w: &mut Walker, node: Node, next: &str) -> Option<ExprId> {
    let class = node.children().take_while(|child| child.kind() != next).find(|&child| is_type(child))?;
    Some(w.typed(class))
}

/// The next name of a path, which has none so far if `of` is unknown.
fn qualified(w: &mut Walker, of: ExprId, name: &str, at: u32) -> ExprId {
    if of == UNKNOWN { w.name_at(name, at, Usage::Type) } else { w.member_at(of, name, at, Usage::Type) }
}

fn apply(w: &mut Walker, of: ExprId, types: &[ExprId]) -> ExprId {
    let arguments = w.list(types);
    w.wrap(|of| Expr::Apply { of, arguments }, of)
}

/// A type or a function with its type arguments.
pub fn applied(w: &mut Walker, of: ExprId, arguments: Node) -> ExprId {
    let is_hidden = arguments.first().and_then(|only| only.child("*")).is_some_and(|star| star.text() != "*");
    let types = if is_hidden {
        hidden_arguments(w, &mut tokens(arguments.text()).into_iter().skip(1), arguments.start())
    } else {
        let read = |projection: Node| match projection.last() {
            Some(class) => w.visit_type(class),
            None => w.builtin("Any", &[]),
        };
        arguments.children().map(read).collect()
    };
    apply(w, of, &types)
}

/// Reads type arguments that were hidden from the grammar, up to their `>`. There are only a few dozen tokens.
fn hidden_arguments<'t>(w: &mut Walker, tokens: &mut impl Iterator<Item = Token<'t>>, start: u32) -> Vec<ExprId> {
    let (mut types, mut class) = (Vec::new(), UNKNOWN);
    while let Some(token) = tokens.next().filter(|token| token.text != ">") {
        match token.text {
            "," => types.push(std::mem::replace(&mut class, UNKNOWN)),
            "<" => {
                let inner = hidden_arguments(w, tokens, start);
                class = apply(w, class, &inner);
            }
            name if token.is_word() && !matches!(name, "in" | "out") => {
                class = qualified(w, class, name, start + token.start as u32);
            }
            _ => {}
        }
    }
    types.push(class);
    types
}

/// Defines the type parameters of a declaration.
pub fn generics<'t>(w: &mut Walker, node: Node<'t>) -> Vec<ExprId> {
    let mut constraints: Vec<Node> = node.child("type_constraints").into_iter().flat_map(Node::children).collect();
    let read = |parameter: Node<'t>| {
        let name = parameter.child("identifier");
        let own = constraints.extract_if(.., |it| it.first().map(Node::text) == name.map(Node::text));
        // `Any` says only that the value is not null.
        let bounds = [parameter].into_iter().chain(own).filter_map(|it| after(it, ":")).filter(|it| it.text() != "Any");
        let bounds = w.visit_all(bounds);
        let generic = w.generic(&bounds);
        w.define(name, BindingKind::Type, generic)
    };
    node.child("type_parameters").into_iter().flat_map(Node::children).map(read).collect()
}
