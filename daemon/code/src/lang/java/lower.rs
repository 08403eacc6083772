//! Lowers Java.

use crate::model::uses::*;
use crate::syntax::lower::{Node, Outline, Walker};

pub fn lower(w: &mut Walker, node: Node) -> ExprId {
    match node.kind() {
        "program" => {
            let package = node.child("package_declaration").and_then(Node::last);
            let package = w.namespace(package.map_or("", Node::text));
            w.set_kind(FILE_SCOPE, package);
            w.descend(node)
        }
        "package_declaration" | "module_declaration" | "break_statement" | "continue_statement" => UNKNOWN,
        "import_declaration" => import(w, node),
        "identifier" => w.name(node),
        "type_identifier" => w.name_at(node.text(), node.start(), Usage::Type),
        "field_access" if node.last().is_some_and(|field| field.kind() == "this") => w.typed(node.first()),
        "field_access" | "scoped_identifier" | "scoped_type_identifier" | "method_reference" => {
            let of = w.visit(node.first());
            if node.has("new") {
                return w.constructor(of, node.child("new"));
            }
            let member = w.member(of, node.last());
            if node.kind() == "method_reference" { w.mark(member, Usage::Callable) } else { member }
        }
        "method_invocation" => {
            let callee = match node.field("object") {
                None => w.visit(node.field("name")),
                object => {
                    let of = w.visit(object);
                    w.member(of, node.field("name"))
                }
            };
            w.call(callee, node.inside("arguments"))
        }
        "explicit_constructor_invocation" => {
            w.visit(node.field("object"));
            let class = if node.has("super") { w.superclass() } else { w.own_class() };
            let constructor = w.constructor(class, node.field("constructor"));
            w.call(constructor, node.inside("arguments"))
        }
        "object_creation_expression" => {
            let class = w.visit(node.field("type"));
            let object = w.call(class, node.inside("arguments"));
            if let Some(body) = node.child("class_body") {
                w.class(Outline { supertypes: &[class], ..Outline::default() }, |w| _ = w.descend(body));
            }
            object
        }
        "this" => w.this(),
        "super" => w.base(),
        "null_literal" => NOTHING,
        "string_literal" => w.string(node.first()),
        "decimal_integer_literal" | "decimal_floating_point_literal" | "hex_integer_literal" => {
            w.builtin("number", &[])
        }
        "binary_expression" if node.has("+") => {
            let (sides, string) = (w.visit_all(node.children()), w.string(None));
            if sides.contains(&string) { string } else { UNKNOWN }
        }
        "true" | "false" => w.builtin("boolean", &[]),
        "integral_type" | "floating_point_type" | "boolean_type" => w.builtin(node.text(), &[]),
        "generic_type" => {
            let of = w.visit(node.first());
            w.apply(of, node.last().into_iter().flat_map(Node::children))
        }
        "array_type" => {
            let item = w.typed(node.first());
            w.builtin("list", &[item])
        }
        "array_access" => {
            let of = w.visit_all(node.children()).first().copied().unwrap_or(UNKNOWN);
            w.wrap(Expr::Item, of)
        }
        "cast_expression" => {
            w.visit(node.field("value"));
            w.typed(node.field("type"))
        }
        "class_literal" => {
            let object = w.typed(node.first());
            w.builtin("Class", &[object])
        }
        "parenthesized_expression" | "wildcard" | "annotated_type" | "ternary_expression" => w.last_value(node),
        "catch_type" | "type_bound" => {
            let parts = w.visit_all(node.children());
            w.union(&parts)
        }
        "annotation" | "marker_annotation" => {
            w.visit_type(node.field("name"));
            w.descend(node.field("arguments"))
        }
        "element_value_pair" => w.visit(node.field("value")),
        "block" | "for_statement" | "catch_clause" | "try_with_resources_statement" | "switch_block" => w.block(node),
        "local_variable_declaration" | "field_declaration" | "constant_declaration" => {
            w.visit(node.child("modifiers"));
            let declared = declared(w, node.field("type"));
            node.fields("declarator").for_each(|declarator| _ = variable(w, declarator, declared));
            UNKNOWN
        }
        "formal_parameter" | "resource" | "catch_formal_parameter" if node.field("name").is_some() => {
            w.visit(node.child("modifiers"));
            let declared = declared(w, node.field("type").or(node.child("catch_type")));
            variable(w, node, declared)
        }
        "spread_parameter" => {
            let item = w.typed(node.children().find(|child| child.kind() != "modifiers"));
            let list = w.builtin("list", &[item]);
            node.last().map(|declarator| variable(w, declarator, Some(list)));
            item
        }
        "instanceof_expression" | "type_pattern" => {
            w.visit(node.field("left"));
            let value = w.typed(node.children().find(|child| child.role() != "left"));
            w.declare(node.last().filter(|name| name.kind() == "identifier"), value, node.end());
            UNKNOWN
        }
        "enhanced_for_statement" => w.within(ScopeKind::Block, |w| {
            let sequence = w.visit(node.field("value"));
            let value = declared(w, node.field("type")).unwrap_or_else(|| w.wrap(Expr::Element, sequence));
            w.declare(node.field("name"), value, node.field("value").map_or(0, Node::end));
            w.visit(node.field("body"))
        }),
        "lambda_expression" => function(w, node),
        "method_declaration" | "constructor_declaration" | "annotation_type_element_declaration" => {
            w.visit(node.child("modifiers"));
            let function = function(w, node);
            w.define(node.field("name"), BindingKind::Function, function)
        }
        "class_declaration"
        | "interface_declaration"
        | "enum_declaration"
        | "record_declaration"
        | "annotation_type_declaration" => class(w, node),
        "enum_constant" => {
            let this = w.this();
            if let Some(arguments) = node.field("arguments") {
                let class = w.own_class();
                let constructor = w.constructor(class, node.field("name"));
                w.call(constructor, arguments.children());
            }
            if let Some(body) = node.field("body") {
                w.class(Outline { supertypes: &[this], ..Outline::default() }, |w| _ = w.descend(body));
            }
            w.define(node.field("name"), BindingKind::Variable, this)
        }
        _ => w.descend(node),
    }
}

fn import(w: &mut Walker, node: Node) -> ExprId {
    let paths = std::iter::successors(node.first(), |path| path.field("scope"));
    let names: Vec<Node> = paths.map(|path| path.field("name").unwrap_or(path)).collect();
    let global = w.add(Expr::Global);
    let path = w.import_path(global, names.iter().rev());
    if node.has("asterisk") {
        w.glob(FILE_SCOPE, path, node.start());
    } else {
        w.define(names.first().copied(), BindingKind::Alias, path);
    }
    UNKNOWN
}

/// A value of the declared type; none for `var`.
fn declared(w: &mut Walker, class: Option<Node>) -> Option<ExprId> {
    class.filter(|class| class.text() != "var").map(|class| w.typed(class))
}

fn variable(w: &mut Walker, declarator: Node, declared: Option<ExprId>) -> ExprId {
    let assigned = w.visit(declarator.field("value"));
    let value = declared.unwrap_or(assigned);
    w.declare(declarator.field("name"), value, if w.owner == Some(w.scope) { 0 } else { declarator.start() });
    value
}

fn generics(w: &mut Walker, node: Node) -> Vec<ExprId> {
    let read = |parameter: Node| {
        let bound = parameter.child("type_bound").map(|bound| w.visit(bound));
        let generic = w.generic(bound.as_slice());
        w.define(parameter.child("type_identifier"), BindingKind::Type, generic)
    };
    node.inside("type_parameters").map(read).collect()
}

fn function(w: &mut Walker, node: Node) -> ExprId {
    let passed = w.passed_to(node);
    w.function(|w, header| {
        header.generics = generics(w, node);
        let only = node.field("parameters").filter(|only| only.kind() == "identifier");
        for parameter in only.into_iter().chain(node.inside("parameters")) {
            let value = if parameter.kind() == "identifier" {
                let value = passed(w, header.parameters.len());
                w.define(parameter, BindingKind::Variable, value)
            } else {
                w.visit(parameter)
            };
            if parameter.kind() == "spread_parameter" {
                header.is_variadic = true;
            } else {
                header.parameters.push(value);
            }
        }
        w.visit(node.child("throws"));
        let declared = node.field("type").map(|returns| w.typed(returns));
        let body = w.visit(node.field("body"));
        header.returns = declared.or((node.kind() == "lambda_expression").then_some(body));
    })
}

fn class(w: &mut Walker, node: Node) -> ExprId {
    let name = node.field("name");
    w.visit(node.child("modifiers"));
    let class = w.within(ScopeKind::Block, |w| {
        let generics = generics(w, node);
        let interfaces = node.field("interfaces").or(node.child("extends_interfaces")).and_then(Node::first);
        let bases = node.inside("superclass").chain(interfaces.into_iter().flat_map(Node::children));
        let supertypes: Vec<_> = bases.map(|base| w.visit_as(base, Usage::Inherit)).collect();
        let is_interface = node.kind() == "interface_declaration";
        w.class(Outline { name, generics: &generics, supertypes: &supertypes, is_interface }, |w| {
            // Each component of a record is also a method.
            for component in node.inside("parameters") {
                let value = w.visit(component);
                let accessor = w.function(|_, header| header.returns = Some(value));
                w.define(component.field("name"), BindingKind::Function, accessor);
            }
            w.descend(node.field("body"));
        })
    });
    w.define(name, BindingKind::Class, class)
}
