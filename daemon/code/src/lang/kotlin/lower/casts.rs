//! Conditions, and the smart casts that follow from them.

use std::ops::Range;

use super::{THIS, after, declarations};
use crate::model::uses::*;
use crate::syntax::lower::{Node, Walker, narrowing};

/// A bare name. Where `this` has passed a test, it may be a member of the tested type.
pub fn name(w: &mut Walker, name: &str, at: u32, usage: Usage) -> ExprId {
    let tested = narrowing::passed_tests(w, THIS, at);
    let scope = tested.into_iter().fold(w.scope, |outer, to| w.open(Some(outer), ScopeKind::Receiver(to)));
    w.enter(scope, |w| w.name_at(name, at, usage))
}

/// An `is`, whose subject in a branch of `when` stands elsewhere.
pub fn test(w: &mut Walker, node: Node, subject: Option<Node>) -> ExprId {
    w.visit(node.field("left"));
    let tested = w.typed(node.last());
    narrowing::record(w, node, subject, tested);
    w.builtin("Boolean", &[])
}

/// After `cart as Basket`, `cart` is one.
pub fn cast(w: &mut Walker, node: Node) -> ExprId {
    w.visit(node.field("left"));
    let value = w.typed(node.field("right"));
    if node.has("as") {
        narrowing::record(w, node, node.field("left"), value);
        narrowing::assume(w, Some(node), true, node.end()..w.block_end);
    }
    value
}

/// Takes a condition, which has been visited, to be true or false in a part of the text.
pub fn assume(w: &mut Walker, condition: Option<Node>, is_true: bool, text: Range<u32>) {
    let Some(node) = condition else { return };
    match node.kind() {
        "parenthesized_expression" => assume(w, node.last(), is_true, text),
        "unary_expression" if node.has("!") => assume(w, node.last(), !is_true, text),
        "binary_expression" if node.has(if is_true { "&&" } else { "||" }) => {
            node.children().for_each(|side| assume(w, Some(side), is_true, text.clone()));
        }
        "is_expression" | "type_test" if is_true != node.has("!is") => narrowing::assume(w, condition, true, text),
        _ => {}
    }
}

/// Visits what runs only if a condition, which has been visited, is true or false.
pub fn guarded(w: &mut Walker, condition: Option<Node>, is_true: bool, node: Option<Node>) -> ExprId {
    let Some(node) = node else { return UNKNOWN };
    assume(w, condition, is_true, node.start()..node.end());
    w.up_to(node.end(), |w| w.visit(node))
}

/// Whether a branch, which has this value, never ends in the usual way.
fn exits(branch: Option<Node>, value: ExprId) -> bool {
    let last = branch.and_then(|branch| if branch.kind() == "block" { branch.last() } else { Some(branch) });
    last.is_some_and(|last| value == NOTHING && last.text() != "null" || last.text().starts_with("error("))
}

pub fn if_expression(w: &mut Walker, node: Node) -> ExprId {
    let (condition, otherwise) = (node.field("condition"), after(node, "else"));
    let then = after(node, ")").filter(|then| Some(then.index()) != otherwise.map(Node::index));
    w.visit(condition);
    let values = [guarded(w, condition, true, then), guarded(w, condition, false, otherwise)];
    node.children().filter(|it| it.kind() == "ERROR").for_each(|error| _ = w.visit(error));
    if exits(then, values[0]) != exits(otherwise, values[1]) {
        assume(w, condition, exits(otherwise, values[1]), node.end()..w.block_end);
    }
    w.union(&values)
}

pub fn when(w: &mut Walker, node: Node) -> ExprId {
    w.within(ScopeKind::Block, |w| {
        let head = node.child("when_subject");
        let mut subject = head.and_then(Node::last);
        let value = w.visit(subject);
        if let Some(variable) = head.and_then(|head| head.child("variable_declaration")) {
            declarations::variables(w, variable, value, subject.map_or(0, Node::end));
            subject = variable.child("identifier");
        }
        let entries = node.children().filter(|entry| entry.kind() != "when_subject");
        let values: Vec<ExprId> = entries.map(|entry| branch(w, entry, subject, node.end())).collect();
        w.union(&values)
    })
}

fn branch(w: &mut Walker, entry: Node, subject: Option<Node>, when_end: u32) -> ExprId {
    if entry.kind() != "when_entry" {
        return w.visit(entry);
    }
    // A guard was made a further condition for the grammar, and its comma still reads `i`.
    let guard = entry.tokens().find(|token| token.kind() == "," && token.text() != ",");
    let is_guard = |condition: &Node| guard.is_some_and(|guard| guard.start() < condition.start());
    let is_only = entry.fields("condition").filter(|it| !is_guard(it)).count() == 1;
    for condition in entry.fields("condition") {
        _ = if condition.kind() == "type_test" { test(w, condition, subject) } else { w.visit(condition) };
        if is_only {
            assume(w, Some(condition), true, condition.end()..entry.end());
        }
        if guard.is_none() {
            assume(w, Some(condition), false, entry.end()..when_end);
        }
    }
    w.up_to(entry.end(), |w| w.visit(after(entry, "->")))
}
