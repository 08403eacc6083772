//! Lowers the types of C#, and the names that may have type arguments.

use super::{DECONSTRUCT, NOWHERE, of_kind};
use crate::model::uses::*;
use crate::syntax::lower::{Node, Outline, Walker};

/// A value of a type.
pub fn instance(w: &mut Walker, node: Option<Node>) -> ExprId {
    let class = path(w, node, Usage::Type);
    w.wrap(Expr::Instance, class)
}

/// A value of the declared type; none for `var`.
pub fn declared(w: &mut Walker, node: Option<Node>) -> Option<ExprId> {
    node.filter(|class| class.text() != "var").map(|class| instance(w, Some(class)))
}

/// A type or a namespace, whose names have this usage.
pub fn path(w: &mut Walker, node: Option<Node>, usage: Usage) -> ExprId {
    let Some(node) = node else { return UNKNOWN };
    match node.kind() {
        "implicit_type" => UNKNOWN,
        "identifier" if node.text() == "dynamic" => UNKNOWN,
        "identifier" | "generic_name" => simple_name(w, None, node, usage),
        "qualified_name" | "alias_qualified_name" => {
            let of = match node.field("alias") {
                Some(alias) if alias.text() == "global" => w.add(Expr::Global),
                alias => path(w, alias.or(node.field("qualifier")), usage),
            };
            node.field("name").map_or(UNKNOWN, |name| simple_name(w, Some(of), name, usage))
        }
        "predefined_type" => w.builtin(runtime_name(node.text()), &[]),
        "array_type" => {
            w.descend(node.field("rank"));
            let item = instance(w, node.field("type"));
            w.builtin("list", &[item])
        }
        "nullable_type" | "pointer_type" | "ref_type" | "scoped_type" => path(w, node.field("type"), usage),
        "tuple_type" => {
            let element = |element: Node<'_>| instance(w, element.field("type"));
            let elements: Vec<ExprId> = node.children().map(element).collect();
            tuple(w, node.children(), &elements)
        }
        _ => w.visit_type(node),
    }
}

/// `Cart` or `Cart<Item>`, on its own or as a member of `of`.
pub fn simple_name(w: &mut Walker, of: Option<ExprId>, node: Node, usage: Usage) -> ExprId {
    let name = node.child("identifier").unwrap_or(node);
    let named = match of {
        Some(of) => w.member_at(of, name.text(), name.start(), usage),
        None => w.name_at(name.text(), name.start(), usage),
    };
    let Some(list) = node.child("type_argument_list") else { return named };
    let mut arguments: Vec<ExprId> = list.children().map(|argument| path(w, Some(argument), Usage::Type)).collect();
    // `Dictionary<,>` leaves them out.
    arguments.resize(list.tokens().filter(|token| token.kind() == ",").count() + 1, UNKNOWN);
    let arguments = w.list(&arguments);
    w.add(Expr::Apply { of: named, arguments })
}

/// A tuple of these values. One whose `elements` have names is an object of a generic type that has those members.
pub fn tuple<'t>(w: &mut Walker, elements: impl Iterator<Item = Node<'t>>, values: &[ExprId]) -> ExprId {
    let names: Vec<Option<Node>> = elements.map(|element| element.field("name")).collect();
    if names.iter().all(Option::is_none) {
        return w.tuple(values);
    }
    let generics: Vec<ExprId> = names.iter().map(|_| w.generic(&[])).collect();
    let class = w.class(Outline { generics: &generics, ..Outline::default() }, |w| {
        for (name, &generic) in names.iter().zip(&generics) {
            w.declare(*name, generic, 0);
        }
    });
    let arguments = w.list(values);
    let applied = w.add(Expr::Apply { of: class, arguments });
    w.add(Expr::Instance(applied))
}

/// Gives the current type a method that takes an object apart into these values.
pub fn deconstructor(w: &mut Walker, values: Vec<ExprId>) {
    let function = w.function(|_, header| header.parameters = values);
    w.bind_at(w.scope, (DECONSTRUCT, NOWHERE), BindingKind::Function, function, 0);
}

/// Declares the type parameters of a type or a function, with the bounds of its `where` clauses.
pub fn generics(w: &mut Walker, node: Node) -> Vec<ExprId> {
    let clauses: Vec<Node> = of_kind(node, "type_parameter_constraints_clause").collect();
    let read = |parameter: Node| {
        w.visit_all(of_kind(parameter, "attribute_list"));
        let name = parameter.field("name");
        let own = clauses.iter().find(|clause| clause.first().map(Node::text) == name.map(Node::text));
        let bounds = own.into_iter().flat_map(|clause| clause.children()).filter_map(|bound| bound.field("type"));
        let bounds: Vec<ExprId> = bounds.map(|bound| path(w, Some(bound), Usage::Type)).collect();
        let generic = w.generic(&bounds);
        w.define(name, BindingKind::Type, generic)
    };
    node.child("type_parameter_list").into_iter().flat_map(Node::children).map(read).collect()
}

/// `int` and `Int32` are one type.
pub fn runtime_name(keyword: &str) -> &str {
    match keyword {
        "bool" => "Boolean",
        "byte" => "Byte",
        "sbyte" => "SByte",
        "char" => "Char",
        "decimal" => "Decimal",
        "double" => "Double",
        "float" => "Single",
        "short" => "Int16",
        "ushort" => "UInt16",
        "int" => "Int32",
        "uint" => "UInt32",
        "long" => "Int64",
        "ulong" => "UInt64",
        "nint" => "IntPtr",
        "nuint" => "UIntPtr",
        "object" => "Object",
        "string" => "String",
        "void" => "Void",
        other => other,
    }
}
