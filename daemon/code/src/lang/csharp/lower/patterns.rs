//! Lowers the patterns of C#, and the assignments that take a value apart.

use super::{expressions, of_kind, operand, operands, types};
use crate::model::uses::*;
use crate::syntax::lower::{Node, Walker};

/// One place of a tuple, or of what an object's `Deconstruct` gives.
pub fn place(w: &mut Walker, whole: ExprId, index: usize, node: Node) -> ExprId {
    if whole == UNKNOWN { UNKNOWN } else { w.member_at(whole, &index.to_string(), node.start(), Usage::Implied) }
}

/// Gives `value` to the variables that `target` declares, which exist from an offset on.
pub fn deconstruct(w: &mut Walker, target: Node, value: ExprId, from: u32) {
    match target.kind() {
        "declaration_expression" => {
            let value = types::declared(w, target.field("type")).unwrap_or(value);
            designation(w, target.last(), value, from);
        }
        "tuple_expression" => {
            for (index, part) in target.children().filter_map(|element| operands(element).last()).enumerate() {
                let value = place(w, value, index, part);
                deconstruct(w, part, value, from);
            }
        }
        _ => _ = w.visit(target),
    }
}

/// `name` or `(a, (b, _))`
fn designation(w: &mut Walker, node: Option<Node>, value: ExprId, from: u32) {
    let Some(node) = node else { return };
    match node.kind() {
        "identifier" if node.role() != "type" => w.declare(node, value, from),
        "parenthesized_variable_designation" => {
            for (index, part) in node.children().enumerate() {
                let value = place(w, value, index, part);
                designation(w, Some(part), value, from);
            }
        }
        _ => {}
    }
}

/// Reads a pattern that tests `subject`, and gives what that is if it matches.
pub fn pattern(w: &mut Walker, node: Option<Node>, subject: ExprId) -> ExprId {
    let Some(node) = node else { return subject };
    match node.kind() {
        "declaration_pattern" | "var_pattern" | "recursive_pattern" | "list_pattern" => {
            let value = types::declared(w, node.field("type")).unwrap_or(subject);
            for part in node.children().filter(|part| part.role() != "type") {
                match part.kind() {
                    "positional_pattern_clause" | "property_pattern_clause" => subpatterns(w, part, value),
                    "identifier" | "parenthesized_variable_designation" => {
                        designation(w, Some(part), value, part.end())
                    }
                    "slice_pattern" => _ = pattern(w, part.first(), value),
                    _ => {
                        let item = w.wrap(Expr::Item, value);
                        pattern(w, Some(part), if node.kind() == "list_pattern" { item } else { value });
                    }
                }
            }
            value
        }
        // The name may be that of a constant.
        "type_pattern" => {
            let named = types::path(w, node.field("type"), Usage::Value);
            w.wrap(Expr::Instance, named)
        }
        "and_pattern" | "parenthesized_pattern" => node.children().fold(subject, |it, part| pattern(w, Some(part), it)),
        "or_pattern" | "negated_pattern" => {
            node.children().for_each(|part| _ = pattern(w, Some(part), subject));
            subject
        }
        "constant_pattern" => match node.first() {
            // The grammar reads `Circle(var radius)` as a call.
            Some(call) if call.kind() == "invocation_expression" && !call.text().starts_with("nameof") => {
                let value = types::instance(w, call.field("function"));
                for (index, part) in call.inside("arguments").filter_map(Node::last).enumerate() {
                    let held = place(w, value, index, part);
                    deconstruct(w, part, held, part.end());
                }
                value
            }
            Some(tuple) if tuple.kind() == "tuple_expression" => {
                deconstruct(w, tuple, subject, tuple.end());
                subject
            }
            constant => {
                let named = w.visit(constant);
                if named == NOTHING { subject } else { w.wrap(Expr::Instance, named) }
            }
        },
        _ => {
            w.visit(node);
            subject
        }
    }
}

fn subpatterns(w: &mut Walker, clause: Node, whole: ExprId) {
    for (index, part) in of_kind(clause, "subpattern").enumerate() {
        let value = match part.first().filter(|_| part.has(":")) {
            Some(path) if clause.kind() == "property_pattern_clause" => property(w, path, whole),
            _ => place(w, whole, index, part),
        };
        pattern(w, part.last(), value);
    }
}

/// The `Address.City` of `{ Address.City: "Oslo" }`.
fn property(w: &mut Walker, path: Node, whole: ExprId) -> ExprId {
    match (path.field("expression").or(path.field("qualifier")), path.field("name")) {
        (Some(outer), name) => {
            let of = property(w, outer, whole);
            w.member(of, name)
        }
        _ => w.member(whole, path),
    }
}

pub fn switch_statement(w: &mut Walker, node: Node) {
    let subject = w.visit(operand(node, "value"));
    // The sections share their variables. Each pattern declares its own anew, which hides those before it.
    w.within(ScopeKind::Block, |w| {
        for part in node.inside("body").flat_map(Node::children) {
            if part.kind().ends_with("_pattern") {
                pattern(w, Some(part), subject)
            } else {
                w.visit(part)
            };
        }
    });
}

pub fn switch_expression(w: &mut Walker, node: Node, expected: ExprId) -> ExprId {
    let subject = w.visit(operands(node).next());
    let read = |arm: Node| {
        w.within(ScopeKind::Block, |w| {
            pattern(w, arm.first(), subject);
            w.visit(arm.child("when_clause"));
            operands(arm).last().map_or(UNKNOWN, |value| expressions::expression(w, value, expected))
        })
    };
    let arms = of_kind(node, "switch_expression_arm").map(read).collect();
    expressions::either(w, arms)
}
