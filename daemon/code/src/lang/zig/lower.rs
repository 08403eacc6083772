//! Lowers Zig: the dispatch by kind of node, and statements. Pointers, optionals and error unions are taken for what they
//! hold.

mod declarations;
mod expressions;

use crate::model::uses::*;
use crate::syntax::lower::{Node, Walker};

pub fn lower(w: &mut Walker, node: Node) -> ExprId {
    match node.kind() {
        "source_file" => declarations::file(w, node),
        "variable_declaration" => declarations::variable(w, node),
        "function_declaration" | "function_signature" => declarations::function(w, node),
        "test_declaration" => w.function(|w, _| _ = w.visit_all(node.children().filter(|it| it.kind() != "string"))),
        "struct_declaration"
        | "union_declaration"
        | "enum_declaration"
        | "opaque_declaration"
        | "error_set_declaration" => declarations::container(w, node, None),
        "container_field" => declarations::field(w, node, UNKNOWN),
        "using_namespace_declaration" => {
            let module = w.last_value(node);
            w.glob(w.scope, module, node.start());
            UNKNOWN
        }
        "block" => {
            w.block(node);
            NOTHING
        }
        "labeled_type_expression" => labelled_block(w, node),
        "break_expression" => leave(w, node),
        "if_statement" | "if_expression" | "if_type_expression" | "while_statement" | "while_expression"
        | "for_statement" | "for_expression" => branches(w, node),
        "else_clause" | "errdefer_statement" => w.within(ScopeKind::Block, |w| w.descend(node)),
        // That of an error. Every other is read with the value that it captures.
        "payload" => {
            let error = w.builtin("error", &[]);
            node.children().for_each(|name| w.declare(name, error, node.end()));
            NOTHING
        }
        "switch_expression" => switch(w, node),
        "return_expression" => {
            let declared = match w.enclosing(|kind| matches!(kind, ScopeKind::Function(_))).map(|it| w.kind_of(it)) {
                Some(ScopeKind::Function(signature)) => signature.returns,
                _ => UNKNOWN,
            };
            let value = expecting(w, node.first(), declared);
            w.returned(value)
        }
        "continue_expression" => {
            w.descend(node);
            NOTHING
        }
        "block_label" | "break_label" => NOTHING,
        _ => expressions::lower(w, node),
    }
}

/// Visits a node that has to be a value of the type of `expected`. `null` and `unreachable` are no nodes to visit.
fn expecting<'t>(w: &mut Walker, node: impl Into<Option<Node<'t>>>, expected: ExprId) -> ExprId {
    let Some(node) = node.into() else { return NOTHING };
    w.expect(node, expected);
    w.visit(node)
}

/// What a label is bound as. With its colon, it is the name of nothing else.
fn label_name(label: Node) -> String {
    format!(":{}", label.first().map_or("", Node::text))
}

/// A labelled block has the values that `break` gives to its label.
fn labelled_block(w: &mut Walker, node: Node) -> ExprId {
    let Some(label) = node.first() else { return UNKNOWN };
    w.within(ScopeKind::Block, |w| {
        w.bind_at(w.scope, (&label_name(label), label.start()), BindingKind::Variable, NOTHING, 0);
        w.visit(node.last());
        w.name_at(&label_name(label), node.end(), Usage::Implied)
    })
}

fn leave(w: &mut Walker, node: Node) -> ExprId {
    let value = w.last_value(node);
    if let Some(label) = node.child("break_label")
        && let Some(scope) = w.scope_binding(&label_name(label))
    {
        let kind = BindingKind::Assigned { block_end: 0, loop_start: None };
        w.bind_at(scope, (&label_name(label), label.start()), kind, value, 0);
    }
    NOTHING
}

/// An `if` or a loop: what stands in its parentheses, the payload that captures that, and its bodies.
fn branches(w: &mut Walker, node: Node) -> ExprId {
    let (expected, tokens) = (w.expected(node), Vec::from_iter(node.children()));
    let end_of = |kind| node.child(kind).map_or(u32::MAX, Node::start);
    let (head, rest) = tokens.split_at(tokens.partition_point(|part| part.start() < end_of(")")));
    let (first, otherwise) = rest.split_at(rest.partition_point(|part| part.start() < end_of("else")));
    let subjects = w.visit_all(head.iter().copied().filter(|part| part.kind() != "block_label"));
    let mut values = Vec::new();
    for (branch, is_first) in [(first, true), (otherwise, false)] {
        w.within(ScopeKind::Block, |w| {
            for &part in branch {
                if part.kind() != "payload" || !is_first {
                    values.push(expecting(w, part, expected));
                    continue;
                }
                for (name, &subject) in part.children().zip(&subjects) {
                    let value = if node.has("for") { w.wrap(Expr::Element, subject) } else { subject };
                    w.declare(name, value, part.end());
                }
            }
        });
    }
    if node.has("if") { w.union(&values) } else { UNKNOWN }
}

fn switch(w: &mut Walker, node: Node) -> ExprId {
    let expected = w.expected(node);
    let subject = w.visit(node.children().find(|part| part.kind() != "block_label"));
    let mut values = Vec::new();
    for case in node.children().filter(|part| part.kind() == "switch_case") {
        let arrow = case.child("=>").map_or(u32::MAX, Node::start);
        let (patterns, results): (Vec<Node>, Vec<Node>) = case.children().partition(|part| part.start() < arrow);
        let matched: Vec<_> = patterns.into_iter().map(|pattern| expecting(w, pattern, subject)).collect();
        w.within(ScopeKind::Block, |w| {
            for part in results {
                if part.kind() != "payload" {
                    values.push(expecting(w, part, expected));
                    continue;
                }
                // A tag has the value of its field.
                let mut captured = Some(w.union(&matched));
                part.children().for_each(|name| w.declare(name, captured.take().unwrap_or(UNKNOWN), part.end()));
            }
        });
    }
    if node.has("block_label") { UNKNOWN } else { w.union(&values) }
}
