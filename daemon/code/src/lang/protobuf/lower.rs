//! The uses in a `.proto` file: the types of fields and methods, and the extensions that options set.

use crate::model::uses::*;
use crate::syntax::lower::{Node, Outline, Walker};

pub fn lower(w: &mut Walker, node: Node) -> ExprId {
    match node.kind() {
        _ if node.index() == 0 => {
            let package = w.namespace(node.child("package").and_then(Node::first).map_or("", Node::text));
            w.set_kind(FILE_SCOPE, package);
            w.descend(node)
        }
        "package" => UNKNOWN,
        "import" => node.field("path").map_or(UNKNOWN, |path| w.quoted_module(path)),
        "message" | "group" | "service" => {
            let name = node.child("message_name").or(node.child("service_name"));
            let class = w.class(Outline { name, ..Outline::default() }, |w| _ = w.descend(node));
            w.define(name, BindingKind::Class, class)
        }
        "enum" => {
            // Its values are names of the scope around it.
            w.descend(node);
            let name = node.child("enum_name");
            let class = w.class(Outline { name, ..Outline::default() }, |_| {});
            w.define(name, BindingKind::Class, class)
        }
        "extend" => {
            node.first().map(|target| path(w, target, Usage::Type));
            w.descend(node.child("message_body"))
        }
        "rpc" => {
            w.descend(node);
            w.define(node.child("rpc_name"), BindingKind::Function, UNKNOWN)
        }
        "field" | "map_field" | "oneof_field" | "enum_field" | "oneof" => {
            let declared = w.typed(node.child("type"));
            w.visit_all(node.children().filter(|part| part.kind() != "type"));
            w.define(node.child("identifier"), BindingKind::Variable, declared)
        }
        "type" => w.last_value(node),
        "message_or_enum_type" => path(w, node, Usage::Type),
        "full_ident" => path(w, node, Usage::Value),
        "option" | "field_option" | "enum_value_option" => option(w, node),
        _ => w.descend(node),
    }
}

/// A dotted name, which a leading dot roots in the global namespace.
fn path(w: &mut Walker, node: Node, usage: Usage) -> ExprId {
    let (mut expr, count) = (node.text().starts_with('.').then(|| w.add(Expr::Global)), node.children().count());
    for (part, number) in node.children().zip(1..) {
        let usage = if number == count { usage } else { Usage::Qualifier };
        expr = Some(match expr {
            Some(of) => w.member_at(of, part.text(), part.start(), usage),
            None => w.name_at(part.text(), part.start(), usage),
        });
    }
    expr.unwrap_or(UNKNOWN)
}

/// `(shop.rule).limit = { low: 1 }`. An option without brackets is the language's own.
fn option(w: &mut Walker, node: Node) -> ExprId {
    let mut set = w.builtin("option", &[]);
    for part in node.children() {
        match part.kind() {
            "full_ident" => set = path(w, part, Usage::Value),
            "identifier" if node.has("(") => set = w.member(set, part),
            _ => value(w, part, set),
        }
    }
    UNKNOWN
}

/// What an option or a field is set to. The keys of a block are the fields of that one's type.
fn value(w: &mut Walker, constant: Node, set: ExprId) {
    let Some(block) = constant.child("block_lit") else {
        w.visit(constant);
        return;
    };
    let mut field = UNKNOWN;
    for part in block.children() {
        match part.kind() {
            "identifier" => field = w.member(set, part),
            _ => value(w, part, field),
        }
    }
}
