//! Expressions.

use super::{assume, declarations, expecting, operators, types};
use crate::model::uses::*;
use crate::syntax::lower::{Node, Walker, narrowing};

/// `cascaded` is the object of the cascade that the node is a section of, if it is one.
pub(super) fn lower(w: &mut Walker, node: Node, cascaded: ExprId) -> ExprId {
    let expected = w.expected(node);
    // The start of a chain, which is where a cascade's object goes.
    let start = |w: &mut Walker, inner: Option<Node>| match inner {
        Some(inner) if cascaded != UNKNOWN && !inner.is_too_deep() => lower(w, inner, cascaded),
        _ => expecting(w, inner, expected),
    };
    match node.kind() {
        "identifier" | "identifier_dollar_escaped" => {
            let name = w.name(node);
            narrowing::narrowed(w, node, name)
        }
        "this" => w.this(),
        "super" => w.base(),
        "dot_shorthand" => {
            let class = w.wrap(Expr::TypeOf, expected);
            w.member(class, node.last())
        }
        "unconditional_assignable_selector" | "conditional_assignable_selector" => {
            let of = start(w, node.first());
            select(w, of, node.last())
        }
        "cascade_selector" => select(w, cascaded, node.last()),
        "qualified" => path(w, node.children()),
        "annotation" => {
            let constant = path(w, node.children().filter(|child| child.kind() != "arguments"));
            node.child("arguments").map_or(constant, |arguments| call(w, constant, arguments))
        }
        "method_invocation" => {
            let callee = start(w, node.field("function"));
            node.fields("arguments").fold(callee, |callee, arguments| {
                operators::call(w, callee, arguments);
                call(w, callee, arguments)
            })
        }
        "new_expression" | "const_object_expression" | "constructor_invocation" => construct(w, node, expected),
        "cascade_expression" => {
            let target = expecting(w, node.first(), expected);
            // Its sections need something to stand on, even if that is not known.
            let object = if target == UNKNOWN { w.add(Expr::Unknown) } else { target };
            node.children().skip(1).flat_map(Node::last).for_each(|section| _ = start_section(w, section, object));
            target
        }
        "assignment_expression" | "assignment_expression_without_cascade" => {
            let target = start(w, node.field("left"));
            let value = expecting(w, node.field("right"), target);
            operators::assignment(w, node, target, value);
            node.field("left").inspect(|&left| narrowing::forget(w, left));
            value
        }
        "assignable_expression" | "parenthesized_expression" => start(w, node.first()),
        "unary_expression" | "postfix_expression" => {
            let is_prefix = node.kind() == "unary_expression";
            let operand = if is_prefix { expecting(w, node.last(), expected) } else { start(w, node.first()) };
            operators::unary(w, node, operand);
            operand
        }
        "additive_expression"
        | "multiplicative_expression"
        | "shift_expression"
        | "relational_expression"
        | "bitwise_and_expression"
        | "bitwise_or_expression"
        | "bitwise_xor_expression" => operators::binary(w, node),
        "await_expression" => {
            let future = w.visit(node.last());
            w.wrap(Expr::Await, future)
        }
        "type_cast_expression" | "type_test_expression" => {
            w.visit(node.first());
            let value = node.last().and_then(|test| types::value_in(w, &Vec::from_iter(test.tokens())));
            if node.kind() == "type_cast_expression" {
                return value.unwrap_or(UNKNOWN);
            }
            narrowing::record(w, node, node.first(), value.unwrap_or(UNKNOWN));
            w.builtin("bool", &[])
        }
        "logical_and_expression" | "logical_or_expression" => {
            for side in node.children() {
                w.visit(side);
                assume(w, Some(side), node.kind() == "logical_and_expression", side.end()..node.end());
            }
            w.builtin("bool", &[])
        }
        "equality_expression" => {
            let left = w.visit(node.first());
            let right = node.children().skip(1).fold(UNKNOWN, |_, right| expecting(w, right, left));
            operators::equality(w, node, left, right);
            w.builtin("bool", &[])
        }
        "conditional_expression" | "if_null_expression" => {
            let mut values = Vec::new();
            for part in node.children() {
                if matches!(part.role(), "consequence" | "alternative") {
                    assume(w, node.first(), part.role() == "consequence", part.start()..part.end());
                }
                values.push(expecting(w, part, expected));
            }
            w.union(&values[usize::from(node.kind() == "conditional_expression").min(values.len())..])
        }
        "throw_expression" => {
            w.descend(node);
            NOTHING
        }
        "function_expression" => w.function(|w, header| {
            header.generics = types::generics(w, node);
            declarations::parameters(w, node.child("formal_parameter_list"), header, expected);
            let result = w.call_with(expected, &[]);
            node.field("body").inspect(|&body| declarations::body(w, body, result));
        }),
        "list_literal" | "set_or_map_literal" => collection(w, node, expected),
        "spread_element" => {
            let sequence = w.visit(node.last());
            w.wrap(Expr::Element, sequence)
        }
        "record_literal" => {
            let parts = Vec::from_iter(node.children().map(|field| w.last_value(field)));
            w.tuple(&parts)
        }
        "string_literal" => {
            w.descend(node);
            w.builtin("String", &[])
        }
        "decimal_integer_literal" | "hex_integer_literal" => w.builtin("int", &[]),
        "decimal_floating_point_literal" => w.builtin("double", &[]),
        "null_literal" => NOTHING,
        _ => w.descend(node),
    }
}

fn start_section(w: &mut Walker, section: Node, object: ExprId) -> ExprId {
    if section.is_too_deep() { w.visit(section) } else { lower(w, section, object) }
}

/// A member or an index.
fn select(w: &mut Walker, of: ExprId, selector: Option<Node>) -> ExprId {
    match selector {
        Some(name) if name.kind() == "identifier" => w.member(of, name),
        Some(index) => {
            w.descend(index);
            operators::item(w, of, index.start())
        }
        None => UNKNOWN,
    }
}

fn path<'t>(w: &mut Walker, mut parts: impl Iterator<Item = Node<'t>>) -> ExprId {
    let first = match parts.next() {
        Some(first) if first.kind() == "scoped_identifier" => path(w, Vec::from_iter(first.children()).into_iter()),
        first => first.map_or(UNKNOWN, |first| w.name(first)),
    };
    parts.fold(first, |of, part| match part.kind() {
        "type_arguments" => types::applied(w, of, part),
        _ => w.member(of, part),
    })
}

/// `new Cart.empty()`, and the forms with `const` or with type arguments.
fn construct(w: &mut Walker, node: Node, expected: ExprId) -> ExprId {
    let class = types::class_in(w, &Vec::from_iter(node.tokens()));
    let callee = match (class, node.child("identifier")) {
        (Some(class), Some(name)) => w.member(class, name),
        (Some(class), None) => class,
        (None, _) => expecting(w, node.child("dot_shorthand"), expected),
    };
    let made = node.child("arguments").map_or(UNKNOWN, |arguments| call(w, callee, arguments));
    // With a prefix, `shop.Cart` has the form of a named constructor.
    let is_named = node.child("identifier").is_some_and(|name| !name.text().starts_with(char::is_uppercase));
    class.filter(|_| is_named).map_or(made, |class| w.wrap(Expr::Instance, class))
}

/// `part` is the list of arguments, or holds that and the type arguments.
pub(super) fn call(w: &mut Walker, callee: ExprId, part: Node) -> ExprId {
    w.mark(callee, Usage::Call);
    let callee = part.child("type_arguments").map_or(callee, |list| types::applied(w, callee, list));
    let mut arguments = Vec::new();
    for (written, argument) in part.child("arguments").unwrap_or(part).children().zip(0..=u16::MAX) {
        let label = written.child("label").and_then(Node::first);
        if let Some(label) = label.filter(|_| callee != UNKNOWN) {
            w.member_at(callee, label.text(), label.start(), Usage::Keyword);
        }
        let value = written.last().unwrap_or(written);
        let learns = matches!(value.kind(), "function_expression" | "list_literal" | "conditional_expression")
            || value.text().trim_start_matches("const ").starts_with('.');
        let expected = if learns { w.wrap(|callee| Expr::Expected { callee, argument }, callee) } else { UNKNOWN };
        let value = expecting(w, value, expected);
        arguments.push(w.labelled(value, label.map_or("", Node::text), Passing::Plain));
    }
    w.call_with(callee, &arguments)
}

/// Without type arguments, the first item stands for all.
fn collection(w: &mut Walker, node: Node, expected: ExprId) -> ExprId {
    let classes = node.child("type_arguments").map(|list| types::classes_in(w, &Vec::from_iter(list.tokens())));
    let mut held = Vec::from_iter(classes.into_iter().flatten().map(|class| w.wrap(Expr::Instance, class)));
    let element = w.wrap(Expr::Item, expected);
    for item in node.children().filter(|item| !matches!(item.kind(), "type_arguments" | "const_builtin")) {
        let own = match item.kind() {
            "pair" => vec![w.visit(item.field("key")), expecting(w, item.field("value"), element)],
            _ => vec![expecting(w, item, element)],
        };
        if held.is_empty() {
            held = own;
        }
    }
    let class = match held.len() {
        _ if node.kind() == "list_literal" => "List",
        1 if held[0] != UNKNOWN => "Set",
        _ => "Map",
    };
    w.builtin(class, &held)
}
