//! Lowers Ruby, in the terms of [`marks`](super::marks).
//!
//! The text alone tells a variable from a call, so that is settled here. The usage of a name passes it on: a variable
//! and a constant are values, and a method is called. A method that is spelled like a constant has [`Usage::Macro`].

mod blocks;
mod calls;
mod classes;
mod factories;
mod inflection;
mod macros;
mod methods;
mod rails;
mod variables;

pub(super) use inflection::camel_case;

use super::marks::{MODULE_FUNCTION, SELF};
use crate::model::uses::*;
use crate::syntax::lower::{Node, Walker};

pub fn lower(w: &mut Walker, node: Node) -> ExprId {
    match node.kind() {
        "program" => program(w, node),
        "class" | "module" => classes::definition(w, node),
        "singleton_class" => classes::singleton_class(w, node),
        "method" | "singleton_method" => methods::definition(w, node),
        "alias" => macros::alias(w, node.field("name"), node.field("alias")),
        "call" => calls::call(w, node),
        "super" => methods::overridden(w, node),
        "lambda" => blocks::lambda(w, node, None),
        "identifier" if node.text() == MODULE_FUNCTION && classes::is_in_body(w) => {
            macros::start_module_functions(w, node);
            UNKNOWN
        }
        "identifier" => variables::variable_or_call(w, node),
        "instance_variable" => variables::instance_variable(w, node),
        "assignment" | "operator_assignment" => variables::assignment(w, node),
        "constant" => w.name_at(node.text(), node.start(), Usage::Value),
        "scope_resolution" => {
            let of = qualifier(w, node);
            node.field("name").map_or(UNKNOWN, |name| w.member_at(of, name.text(), name.start(), Usage::Value))
        }
        "self" => receiver(w, node),
        "nil" | "true" | "false" => NOTHING,
        "integer" | "float" => w.builtin("Numeric", &[]),
        "string" | "bare_string" | "subshell" => {
            w.descend(node);
            w.string(plain_content(node))
        }
        "simple_symbol" | "delimited_symbol" | "bare_symbol" => {
            w.descend(node);
            spelled_name(node).into_iter().for_each(|(name, at)| w.text_at(name, at));
            w.builtin("Symbol", &[])
        }
        "array" | "string_array" | "symbol_array" => {
            let items = w.visit_all(node.children());
            list_of(w, &items)
        }
        "hash" => {
            w.descend(node);
            w.builtin("Hash", &[])
        }
        // `{ total: }` stands for `{ total: total }`.
        "pair" if node.field("value").is_none() => {
            node.child("hash_key_symbol").map_or(UNKNOWN, |key| variables::variable_or_call(w, key))
        }
        "return" => {
            let values = w.visit_all(node.first().into_iter().flat_map(Node::children));
            let value = if values.len() > 1 { w.tuple(&values) } else { values.first().copied().unwrap_or(NOTHING) };
            w.returned(value)
        }
        "right_assignment_list" if !node.has("splat_argument") => {
            let values = w.visit_all(node.children());
            w.tuple(&values)
        }
        "body_statement" | "begin" => guarded_statements(w, node),
        "then" | "else" | "block_body" | "parenthesized_statements" | "in" => w.last_value(node),
        "if" | "unless" | "elsif" | "conditional" | "if_modifier" | "unless_modifier" | "case" | "case_match"
        | "rescue_modifier" => branches(w, node),
        "when" | "in_clause" | "match_pattern" | "test_pattern" => clause(w, node),
        "binary" => binary(w, node),
        "element_reference" => calls::index(w, node, "[]"),
        "while" | "until" | "while_modifier" | "until_modifier" => w.repeat(node, |w| w.descend(node)),
        "for" => {
            let sequence = w.visit(node.field("value"));
            let item = w.wrap(Expr::Element, sequence);
            w.repeat(node, |w| {
                node.fields("pattern").for_each(|target| variables::assign(w, target, item, target.end()));
                w.visit(node.field("body"))
            })
        }
        "undef" => UNKNOWN,
        _ => w.descend(node),
    }
}

fn program(w: &mut Walker, node: Node) -> ExprId {
    let global = w.namespace("");
    w.set_kind(FILE_SCOPE, global);
    let main = w.add(Expr::This(FILE_SCOPE));
    bind_self(w, node.end(), main);
    w.within(ScopeKind::Block, |w| w.descend(node))
}

/// `at` must be no place where a name begins.
fn bind_self(w: &mut Walker, at: u32, value: ExprId) {
    w.bind_at(w.scope, (SELF, at), BindingKind::Variable, value, 0);
}

/// What `self` is here.
fn receiver(w: &mut Walker, node: Node) -> ExprId {
    w.name_at(SELF, node.start(), Usage::Implied)
}

/// The `A` of `A::B`.
fn qualifier(w: &mut Walker, path: Node) -> ExprId {
    match path.field("scope") {
        Some(scope) if is_constant_path(scope) => w.visit_as(scope, Usage::Qualifier),
        Some(scope) => w.visit(scope),
        None => w.add(Expr::Global),
    }
}

fn is_constant_path(node: Node) -> bool {
    matches!(node.kind(), "constant" | "scope_resolution")
}

/// The text of a string or a quoted symbol that has no interpolation and no escape.
fn plain_content(literal: Node<'_>) -> Option<Node<'_>> {
    literal.first().filter(|only| only.kind() == "string_content" && literal.children().nth(1).is_none())
}

/// The name that a symbol or a string gives, and its offset.
fn spelled_name(literal: Node<'_>) -> Option<(&str, u32)> {
    let (name, at) = match literal.kind() {
        "simple_symbol" => (literal.text().get(1..)?, literal.start() + 1),
        "string" | "delimited_symbol" | "bare_symbol" => plain_content(literal).map(|it| (it.text(), it.start()))?,
        _ => return None,
    };
    (!name.is_empty() && !name.contains(char::is_whitespace)).then_some((name, at))
}

/// An array may be given other things later, so its items are never all that it holds.
fn list_of(w: &mut Walker, items: &[ExprId]) -> ExprId {
    const MAX_ITEMS: usize = 8;
    let held = w.union(&[&items[..items.len().min(MAX_ITEMS)], &[UNKNOWN]].concat());
    w.builtin("list", &[held])
}

/// Statements, with their `rescue`, `else` and `ensure`.
fn guarded_statements(w: &mut Walker, node: Node) -> ExprId {
    let (mut values, sure_until) = (vec![NOTHING], node.child("rescue").map_or(w.block_end, Node::start));
    for child in node.children() {
        match child.kind() {
            "rescue" => values.push(w.up_to(child.end(), |w| rescue(w, child))),
            "else" => values[0] = w.up_to(child.end(), |w| w.visit(child)),
            "ensure" | "heredoc_body" => _ = w.visit(child),
            _ => values[0] = w.up_to(sure_until, |w| w.visit(child)),
        }
    }
    w.union(&values)
}

fn rescue(w: &mut Walker, node: Node) -> ExprId {
    let classes = w.visit_all(node.inside("exceptions"));
    let class = w.union(&classes);
    let error = w.wrap(Expr::Instance, class);
    node.inside("variable").for_each(|target| variables::assign(w, target, error, target.end()));
    node.field("body").map_or(NOTHING, |body| w.visit(body))
}

fn branches(w: &mut Walker, node: Node) -> ExprId {
    let mut values = Vec::new();
    for child in node.children() {
        match child.role() {
            "condition" | "value" => _ = w.visit(child),
            _ => values.push(w.up_to(child.end(), |w| w.visit(child))),
        }
    }
    w.union(&values)
}

/// A `when`, or a pattern with what it guards.
fn clause(w: &mut Walker, node: Node) -> ExprId {
    let mut value = NOTHING;
    for child in node.children() {
        match child.role() {
            "pattern" if node.kind() != "when" => _ = variables::pattern(w, child),
            "body" => value = w.visit(child),
            _ => _ = w.visit(child),
        }
    }
    value
}

fn binary(w: &mut Walker, node: Node) -> ExprId {
    let left = w.visit(node.field("left"));
    let right = w.up_to(node.end(), |w| w.visit(node.field("right")));
    let Some(operator) = node.tokens().find(|token| token.role() == "operator") else { return UNKNOWN };
    match operator.kind() {
        "||" | "or" => w.union(&[left, right]),
        "&&" | "and" => right,
        "!=" => calls::operator(w, left, "==", operator),
        name => calls::operator(w, left, name, operator),
    }
}
