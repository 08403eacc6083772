//! Lowers the types of TypeScript, and the declarations that JavaScript lacks.

use super::function;
use super::objects::visit_expecting;
use super::wrappers::wraps_name;
use crate::model::uses::*;
use crate::syntax::lower::{Node, Outline, Walker};

pub fn lower(w: &mut Walker, node: Node) -> ExprId {
    match node.kind() {
        "type_identifier" => w.name_at(node.text(), node.start(), Usage::Type),
        "predefined_type" => match node.text() {
            "any" | "unknown" | "object" => UNKNOWN,
            "void" | "never" => NOTHING,
            name => w.builtin(name, &[]),
        },
        "generic_type" | "instantiation_expression" => {
            let of = w.visit(node.first());
            w.apply(of, node.inside("type_arguments"))
        }
        "type_annotation" | "parenthesized_type" | "readonly_type" | "literal_type" | "constraint" => {
            w.last_value(node)
        }
        "type_predicate_annotation" => w.last_value(node),
        "type_predicate" if node.has("identifier") => {
            let tested = w.typed(node.field("type"));
            w.builtin(TYPE_GUARD, &[tested])
        }
        "type_query" => {
            // In `typeof import("a").b`, the import is the module and no promise of it.
            let start = std::iter::successors(node.first(), |outer| outer.field("object")).last();
            let is_import = start.is_some_and(|start| start.kind() == "call_expression");
            let outer = std::mem::replace(&mut w.usage, if is_import { Usage::Type } else { Usage::Value });
            let value = w.last_value(node);
            if is_import {
                w.mark(value, Usage::Value);
            }
            w.usage = outer;
            w.wrap(Expr::TypeOf, value)
        }
        "union_type" | "intersection_type" => {
            let parts = w.visit_all(node.children());
            w.union(&parts)
        }
        "conditional_type" => match w.visit_all(node.children())[..] {
            [_, _, then, otherwise] => w.union(&[then, otherwise]),
            _ => UNKNOWN,
        },
        "tuple_type" => {
            let parts = w.visit_all(node.children());
            w.tuple(&parts)
        }
        "array_type" => {
            let item = w.typed(node.first());
            w.builtin("list", &[item])
        }
        "lookup_type" => {
            let of = w.typed(node.first());
            match node.last().and_then(|index| index.child("string")).and_then(Node::first) {
                Some(key) => w.member_at(of, key.text(), key.start(), Usage::Implied),
                None => {
                    w.visit(node.last());
                    w.wrap(Expr::Item, of)
                }
            }
        }
        "as_expression" | "satisfies_expression" => {
            let asserted = node.children().nth(1).map(|asserted| w.typed(asserted));
            // `as const` changes no type.
            let declared = asserted.unwrap_or_else(|| if node.has("object") { w.expected(node) } else { UNKNOWN });
            let value = visit_expecting(w, node.first(), declared);
            asserted.filter(|_| node.has("as") && !wraps_name(w, node.first(), value)).unwrap_or(value)
        }
        "object_type" => w.class(Outline { is_interface: true, ..Outline::default() }, |w| _ = w.descend(node)),
        "call_signature" | "construct_signature" => {
            let signature = function(w, node, w.owner);
            w.bind_at(w.scope, (CALL_OPERATOR, node.start()), BindingKind::Function, signature, 0);
            UNKNOWN
        }
        "index_signature" => {
            w.visit_all(node.children().filter(|child| !matches!(child.role(), "name" | "type")));
            let operator = w.function(|w, header| header.returns = Some(w.typed(node.field("type"))));
            w.bind_at(w.scope, (INDEX_OPERATOR, node.start()), BindingKind::Function, operator, 0);
            UNKNOWN
        }
        "interface_declaration" => interface(w, node),
        "type_alias_declaration" => {
            let value = w.within(ScopeKind::Block, |w| {
                generics(w, node);
                w.visit_type(node.field("value"))
            });
            w.define(node.field("name"), BindingKind::Type, value)
        }
        "enum_declaration" => {
            let name = node.field("name");
            let class = w.class(Outline { name, ..Outline::default() }, |w| {
                for member in node.inside("body") {
                    w.visit(member.field("value"));
                    w.define(member.field("name").unwrap_or(member), BindingKind::Variable, UNKNOWN);
                }
            });
            w.define(name, BindingKind::Class, class)
        }
        "internal_module" | "module" => {
            let scope = w.open(Some(w.scope), ScopeKind::Module);
            w.enter(scope, |w| w.descend(node.field("body")));
            let module = w.add(Expr::Scope(scope));
            w.define(node.field("name"), BindingKind::Class, module)
        }
        _ => w.descend(node),
    }
}

/// Binds the type parameters of a declaration in the current scope.
pub fn generics(w: &mut Walker, node: Node) -> Vec<ExprId> {
    let read = |parameter: Node| {
        let bound = parameter.field("constraint").map(|constraint| w.visit_type(constraint));
        w.visit_type(parameter.field("value"));
        let generic = w.generic(bound.as_slice());
        w.define(parameter.field("name"), BindingKind::Type, generic)
    };
    node.inside("type_parameters").map(read).collect()
}

fn interface(w: &mut Walker, node: Node) -> ExprId {
    let name = node.field("name");
    let class = w.within(ScopeKind::Block, |w| {
        let generics = generics(w, node);
        let bases = node.child("extends_type_clause").into_iter().flat_map(Node::children);
        let supertypes: Vec<_> = bases.map(|base| w.visit_type(base)).collect();
        supertypes.iter().for_each(|&supertype| _ = w.mark(supertype, Usage::Inherit));
        let outline = Outline { name, generics: &generics, supertypes: &supertypes, is_interface: true };
        w.class(outline, |w| _ = w.descend(node.field("body")))
    });
    w.define(name, BindingKind::Type, class)
}
