//! The uses in Solidity. A mapping or an array is lowered to a tuple of one place, which holds its element.

use crate::model::uses::*;
use crate::syntax::lower::{Node, Outline, Walker};

pub fn lower(w: &mut Walker, node: Node) -> ExprId {
    match node.kind() {
        "identifier" => match node.text() {
            "this" => w.this(),
            "super" => w.base(),
            _ => w.name(node),
        },
        "pragma_directive" => UNKNOWN,
        "import_directive" => import(w, node),
        "contract_declaration"
        | "library_declaration"
        | "interface_declaration"
        | "struct_declaration"
        | "enum_declaration"
        | "user_defined_type_definition" => class(w, node),
        "function_definition"
        | "modifier_definition"
        | "constructor_definition"
        | "fallback_receive_definition"
        | "event_definition"
        | "error_declaration" => function(w, node),
        "enum_value" => w.define(node, BindingKind::Variable, UNKNOWN),
        "struct_member"
        | "state_variable_declaration"
        | "constant_variable_declaration"
        | "parameter"
        | "event_parameter"
        | "error_parameter"
        | "variable_declaration" => {
            let declared = w.typed(node.field("type"));
            w.visit_all(node.children().filter(|part| !matches!(part.role(), "name" | "type")));
            w.declare(node.field("name"), declared, if node.kind() == "variable_declaration" { node.end() } else { 0 });
            declared
        }
        "block_statement" | "for_statement" | "try_statement" | "catch_clause" => w.block(node),
        "primitive_type" => w.builtin(node.text(), &[]),
        "type_name" if node.has("[") || node.field("value_type").is_some() => {
            let element = node.field("value_type").or(node.first());
            let others = node.children().filter(|it| Some(it.index()) != element.map(Node::index));
            // The key and the value of a mapping may have names.
            w.visit_all(others.filter(|part| part.kind() != "identifier"));
            let element = w.visit(element);
            w.tuple(&[element])
        }
        "user_defined_type" | "type_alias" => path(w, node, Usage::Type),
        "modifier_invocation" => {
            let modifier = path(w, node, Usage::Call);
            w.call(modifier, arguments(node))
        }
        "member_expression" => {
            let of = w.visit(node.field("object"));
            w.member(of, node.field("property"))
        }
        "array_access" => {
            let base = w.visit(node.field("base"));
            w.visit(node.field("index"));
            w.part(base, 0)
        }
        "call_expression" | "emit_statement" | "revert_statement" => call(w, node),
        "struct_expression" => {
            w.visit_all(node.children().filter_map(|option| option.field("value")));
            w.visit(node.field("type"))
        }
        "call_struct_argument" => w.visit(node.field("value")),
        "parenthesized_expression" => {
            let value = w.last_value(node);
            let inner = node.first().and_then(Node::first).map_or("", Node::kind);
            if matches!(inner, "binary_expression" | "unary_expression") { UNKNOWN } else { value }
        }
        // The grammar reads `a + b.c()` as `(a + b).c()`, so an operation stands for its last operand.
        "binary_expression" | "unary_expression" | "ternary_expression" | "update_expression" => w.last_value(node),
        "expression" | "type_name" | "call_argument" | "new_expression" => w.last_value(node),
        _ => w.descend(node),
    }
}

/// The dotted name that a node begins with.
fn path(w: &mut Walker, node: Node, usage: Usage) -> ExprId {
    let mut names = node.children().filter(|part| part.kind() == "identifier");
    let first = names.next().map_or(UNKNOWN, |name| w.name_at(name.text(), name.start(), Usage::Qualifier));
    let whole = names.fold(first, |of, name| w.member_at(of, name.text(), name.start(), Usage::Qualifier));
    w.mark(whole, usage)
}

fn import(w: &mut Walker, node: Node) -> ExprId {
    let Some(source) = node.field("source") else { return UNKNOWN };
    let module = w.quoted_module(source);
    let names: Vec<Node> = node.children().filter(|part| part.role() != "source").collect();
    let mut imported = module;
    for (at, &name) in names.iter().enumerate() {
        if name.role() == "import_name" {
            imported = w.member_at(module, name.text(), name.start(), Usage::Import);
        }
        if names.get(at + 1).is_none_or(|next| next.role() != "alias") {
            w.define(name, BindingKind::Alias, imported);
        }
    }
    if names.is_empty() {
        w.glob(FILE_SCOPE, module, node.start());
    }
    UNKNOWN
}

fn class(w: &mut Walker, node: Node) -> ExprId {
    let mut supertypes = Vec::new();
    for base in node.children().filter(|part| part.kind() == "inheritance_specifier") {
        supertypes.extend(base.field("ancestor").map(|name| path(w, name, Usage::Inherit)));
        w.visit_all(arguments(base));
    }
    // The base that is named last is searched first.
    supertypes.reverse();
    let (name, is_interface) = (node.field("name"), node.kind() == "interface_declaration");
    let outline = Outline { name, supertypes: &supertypes, generics: &[], is_interface };
    let class = w.class(outline, |w| _ = w.descend(node.field("body")));
    w.define(name, BindingKind::Class, class)
}

fn function(w: &mut Walker, node: Node) -> ExprId {
    let keyword = || node.tokens().find(|it| matches!(it.kind(), "constructor" | "receive" | "fallback"));
    let function = w.function(|w, header| {
        for part in node.children().filter(|part| part.role() != "name") {
            match part.kind() {
                "parameter" | "event_parameter" | "error_parameter" => header.parameters.push(w.visit(part)),
                "return_type_definition" => {
                    let values = w.visit_all(part.children());
                    header.returns = Some(if let [only] = values[..] { only } else { UNKNOWN });
                }
                _ => _ = w.visit(part),
            }
        }
    });
    w.define(node.field("name").or_else(keyword), BindingKind::Function, function)
}

/// In order, also where they are passed by name.
fn arguments(call: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let list = call.child("revert_arguments").unwrap_or(call);
    list.children().filter(|part| part.kind() == "call_argument").flat_map(Node::children)
}

fn call(w: &mut Walker, node: Node) -> ExprId {
    let function = node.first().filter(|first| !matches!(first.kind(), "call_argument" | "revert_arguments"));
    let callee = w.visit(function);
    // The names of arguments are fields if the call makes a struct.
    for name in arguments(node).filter(|it| it.kind() == "call_struct_argument").filter_map(|it| it.field("name")) {
        w.member_at(callee, name.text(), name.start(), Usage::Keyword);
    }
    // `Pool(at)` converts an address, and only `new Pool(..)` runs a constructor.
    let name = match w.expr(callee) {
        Expr::Name { name, usage: Usage::Value, .. } | Expr::Member { name, usage: Usage::Value, .. } => {
            w.spelling(name)
        }
        _ => "",
    };
    let is_type = name.starts_with(char::is_uppercase) && node.kind() == "call_expression";
    if is_type && arguments(node).count() == 1 {
        let converted = w.visit_all(arguments(node));
        return w.call_with(callee, &converted);
    }
    w.call(callee, arguments(node))
}
