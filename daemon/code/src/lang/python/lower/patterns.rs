//! Lowers Python's `match` and its patterns.

use super::target;
use crate::model::uses::*;
use crate::syntax::lower::{Node, Walker, narrowing};

pub fn match_statement(w: &mut Walker, node: Node) -> ExprId {
    let subjects = w.visit_all(node.fields("subject"));
    let subject = if let [only] = subjects[..] { only } else { UNKNOWN };
    for case in node.inside("body") {
        if case.kind() != "case_clause" {
            w.visit(case);
            continue;
        }
        let (patterns, rest): (Vec<_>, Vec<_>) = case.children().partition(|child| child.kind() == "case_pattern");
        let subject = if patterns.len() == 1 { subject } else { UNKNOWN };
        w.up_to(case.end(), |w| {
            for whole in patterns {
                let matched = pattern(w, Some(whole), subject);
                if subject != UNKNOWN && matched != subject {
                    narrowing::record(w, whole, node.field("subject"), matched);
                    narrowing::assume(w, Some(whole), true, whole.end()..case.end());
                }
            }
            w.visit_all(rest);
        });
    }
    UNKNOWN
}

/// Binds the names that a pattern captures, and gives what `value` is if it matches.
fn pattern(w: &mut Walker, node: Option<Node>, value: ExprId) -> ExprId {
    let Some(node) = node else { return value };
    match node.kind() {
        "case_pattern" => return pattern(w, node.first(), value),
        "as_pattern" => {
            let matched = pattern(w, node.first(), value);
            target(w, node.last(), matched, node.end());
            return matched;
        }
        "class_pattern" => {
            let class = w.visit(node.first());
            let object = w.wrap(Expr::Instance, class);
            for argument in node.children().skip(1) {
                pattern(w, Some(argument), if argument.has("keyword_pattern") { object } else { UNKNOWN });
            }
            return object;
        }
        "keyword_pattern" => {
            let field = w.member(value, node.first());
            return pattern(w, node.children().nth(1), field);
        }
        "union_pattern" => {
            let alternatives: Vec<_> = node.children().map(|part| pattern(w, Some(part), value)).collect();
            return if alternatives.iter().all(|&it| it == value) { value } else { w.union(&alternatives) };
        }
        "list_pattern" | "tuple_pattern" => {
            for (index, child) in node.children().enumerate() {
                let part = w.part(value, index);
                pattern(w, Some(child), part);
            }
        }
        "dict_pattern" => node.children().for_each(|child| _ = pattern(w, Some(child), UNKNOWN)),
        "splat_pattern" => target(w, node.first(), UNKNOWN, node.end()),
        "dotted_name" if !node.has(".") => target(w, node.first(), value, node.end()),
        _ => _ = w.visit(node),
    }
    value
}
