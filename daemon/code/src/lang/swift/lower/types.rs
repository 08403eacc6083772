//! Types, and type parameters.

use crate::model::uses::*;
use crate::syntax::lower::{Node, Walker};

/// None for a node that is no type.
pub(super) fn lower(w: &mut Walker, node: Node) -> Option<ExprId> {
    Some(match node.kind() {
        "user_type" => path(w, node),
        "type_identifier" => named(w, node),
        "type_annotation" | "optional_type" | "opaque_type" | "existential_type" | "tuple_type_item" => {
            // A label is no use of its name.
            let parts = node.children().filter(|child| child.kind() != "simple_identifier");
            w.visit_all(parts).pop().unwrap_or(UNKNOWN)
        }
        "metatype" => {
            let class = w.visit(node.first());
            metatype(w, class)
        }
        "array_type" | "dictionary_type" => {
            let held = Vec::from_iter(node.children().filter(|it| !is_modifier(*it)).map(|part| w.typed(part)));
            w.builtin(if node.kind() == "array_type" { "Array" } else { "Dictionary" }, &held)
        }
        "tuple_type" => match w.visit_all(node.children())[..] {
            [only] => only,
            ref parts => w.tuple(parts),
        },
        "protocol_composition_type" => {
            let parts = w.visit_all(node.children());
            w.union(&parts)
        }
        "function_type" => w.function(|w, header| {
            let list = node.field("params");
            let parameters = match list {
                Some(list) if list.kind() == "tuple_type" => list.children().collect(),
                _ => Vec::from_iter(list),
            };
            header.parameters = parameters.into_iter().map(|parameter| w.typed(parameter)).collect();
            let rest = node.children().filter(|child| child.role() != "params");
            header.returns = rest.map(|part| w.typed(part)).last();
        }),
        _ => return None,
    })
}

fn is_modifier(node: Node) -> bool {
    node.kind() == "type_modifiers"
}

/// What `Self` is.
pub(super) fn own_type(w: &mut Walker) -> ExprId {
    let this = w.static_owner.or(w.owner).map_or(UNKNOWN, |owner| w.add(Expr::This(owner)));
    w.wrap(Expr::TypeOf, this)
}

fn named(w: &mut Walker, name: Node) -> ExprId {
    if name.text() == "Self" { own_type(w) } else { w.name_at(name.text(), name.start(), Usage::Type) }
}

/// The type whose values are `class` and its subclasses.
pub(super) fn metatype(w: &mut Walker, class: ExprId) -> ExprId {
    let object = w.wrap(Expr::Instance, class);
    let class = w.wrap(Expr::TypeOf, object);
    w.wrap(Expr::TypeOf, class)
}

fn path(w: &mut Walker, node: Node) -> ExprId {
    let first = node.first().map_or(UNKNOWN, |first| named(w, first));
    node.children().skip(1).fold(first, |of, part| match (part.kind(), part.text()) {
        ("type_arguments", _) => w.apply(of, part.children().filter(|it| !is_modifier(*it))),
        (_, "Type" | "Protocol") => metatype(w, of),
        (_, name) => w.member_at(of, name, part.start(), Usage::Type),
    })
}

/// One clause after `where`.
pub(super) struct Constraint<'t> {
    /// The last name on the left.
    pub subject: Node<'t>,
    /// Whether that follows others, as in `Iterator.Element`.
    pub is_nested: bool,
    pub is_equality: bool,
    pub class: ExprId,
}

pub(super) fn constraints<'t>(w: &mut Walker, declaration: Node<'t>) -> Vec<Constraint<'t>> {
    let clauses = declaration.child("type_constraints").into_iter().flat_map(Node::children).filter_map(Node::first);
    let read = |clause: Node<'t>| {
        let (path, class) = (clause.field("constrained_type")?, w.visit(clause.last()));
        let (is_nested, is_equality) = (path.children().nth(1).is_some(), clause.kind() == "equality_constraint");
        Some(Constraint { subject: path.last()?, is_nested, is_equality, class })
    };
    clauses.filter_map(read).collect()
}

/// Defines the type parameters of a declaration in the current scope, and gives each with its name.
pub(super) fn generics<'t>(w: &mut Walker, declaration: Node<'t>) -> Vec<(Node<'t>, ExprId)> {
    let constraints = constraints(w, declaration);
    let read = |parameter: Node<'t>| {
        let name = parameter.first()?;
        let mut bounds = w.visit_all(parameter.children().skip(1));
        let own = constraints.iter().filter(|it| !it.is_nested && it.subject.text() == name.text());
        bounds.extend(own.map(|it| it.class));
        let generic = w.generic(&bounds);
        Some((name, w.define(name, BindingKind::Class, generic)))
    };
    let parameters = declaration.child("type_parameters").into_iter().flat_map(Node::children);
    parameters.filter(|it| it.kind() == "type_parameter").filter_map(read).collect()
}
