//! Follows tests of type through the conditions of Python and JavaScript, to the text that runs only if they hold.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::tree::Node;
use super::walker::Walker;
use crate::model::Name;
use crate::model::uses::*;

/// How many tests are kept in force at once. Every name is compared with each.
const MAX_ASSUMED: usize = 32;
const PATHS: &[&str] = &[
    "identifier",
    "attribute",
    "member_expression",
    "variable_name",
    "member_access_expression",
    "navigation_expression",
    "this_expression",
];
const EXITS: &[&str] =
    &["return_statement", "raise_statement", "throw_statement", "continue_statement", "break_statement"];

#[derive(Default)]
pub struct Narrowing {
    /// By the index of their nodes.
    tests: FxHashMap<u32, Test>,
    /// Each with the text in which it holds.
    assumed: Vec<(Test, Range<u32>)>,
}

#[derive(Clone)]
struct Test {
    /// A variable or a dotted path, as it is spelled.
    subject: Name,
    /// The scope of its first name, which tells it from an inner namesake.
    home: Option<ScopeId>,
    to: ExprId,
}

fn home(w: &Walker, subject: &str) -> Option<ScopeId> {
    w.scope_binding(subject.split('.').next()?)
}

/// Records that `test` is true only if `subject` has a type, as in [`Expr::Narrowed`].
pub fn record(w: &mut Walker, test: Node, subject: Option<Node>, to: ExprId) {
    let is_path = |node: &Node| PATHS.contains(&node.kind());
    if let Some(subject) = subject.filter(is_path).map(Node::text) {
        let known = Test { subject: subject.into(), home: home(w, subject), to };
        w.narrowing.tests.insert(test.index(), known);
    }
}

/// Whether an operator evaluates its right side only if the left is true, or only if that is false.
fn goes_on_if(node: Node) -> Option<bool> {
    node.tokens().find_map(|token| match token.kind() {
        "and" | "&&" => Some(true),
        "or" | "||" => Some(false),
        _ => None,
    })
}

/// Takes a condition, which has been visited, to be true or false in a part of the text.
pub fn assume(w: &mut Walker, condition: Option<Node>, is_true: bool, text: Range<u32>) {
    let Some(node) = condition.filter(|_| !w.narrowing.tests.is_empty()) else { return };
    match node.kind() {
        "parenthesized_expression" => assume(w, node.last(), is_true, text),
        "not_operator" | "unary_expression" | "unary_op_expression" if node.has("not") || node.has("!") => {
            assume(w, node.last(), !is_true, text);
        }
        "boolean_operator" | "binary_expression" if goes_on_if(node) == Some(is_true) => {
            node.children().for_each(|side| assume(w, Some(side), is_true, text.clone()));
        }
        _ if is_true && let Some(test) = w.narrowing.tests.get(&node.index()) => {
            let assumed = &mut w.narrowing.assumed;
            assumed.retain(|(_, earlier)| earlier.end > node.start().min(text.start));
            if assumed.len() == MAX_ASSUMED {
                assumed.remove(0);
            }
            assumed.push((test.clone(), text));
        }
        _ => {}
    }
}

/// Ends what is known of a variable or a path, and of its members, because it is assigned.
pub fn forget(w: &mut Walker, target: Node) {
    let is_affected = |subject: &str| {
        subject.strip_prefix(target.text()).is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '-']))
    };
    w.narrowing.assumed.retain(|(test, _)| !is_affected(&test.subject));
}

/// The value of a variable or a path, given the tests that hold where it stands.
pub fn narrowed(w: &mut Walker, node: Node, value: ExprId) -> ExprId {
    if w.narrowing.assumed.is_empty() || w.usage != Usage::Value {
        return value;
    }
    passed_tests(w, node.text(), node.start()).into_iter().fold(value, |of, to| w.add(Expr::Narrowed { of, to }))
}

/// The `to` of each test that a variable or a path has passed by an offset.
pub fn passed_tests(w: &Walker, subject: &str, at: u32) -> Vec<ExprId> {
    let holds = |(test, text): &&(Test, Range<u32>)| {
        text.contains(&at) && test.subject == subject && test.home == home(w, subject)
    };
    w.narrowing.assumed.iter().filter(holds).map(|(test, _)| test.to).collect()
}

/// Visits what runs only if a condition, which has been visited, is true or false.
pub fn guarded(w: &mut Walker, condition: Option<Node>, is_true: bool, node: Option<Node>) -> ExprId {
    let Some(node) = node else { return UNKNOWN };
    assume(w, condition, is_true, node.start()..node.end());
    w.up_to(node.end(), |w| w.visit(node))
}

/// The values of the two sides of a binary operator.
pub fn operands(w: &mut Walker, node: Node) -> [ExprId; 2] {
    let (left, right) = (node.field("left"), node.field("right"));
    let first = w.visit(left);
    match goes_on_if(node) {
        Some(is_true) => [first, guarded(w, left, is_true, right)],
        None => [first, w.visit(right)],
    }
}

/// A conditional expression.
pub fn choice(w: &mut Walker, condition: Option<Node>, then: Option<Node>, otherwise: Option<Node>) -> ExprId {
    w.visit(condition);
    let values = [guarded(w, condition, true, then), guarded(w, condition, false, otherwise)];
    w.union(&values)
}

pub fn if_statement(w: &mut Walker, node: Node) -> ExprId {
    if node.field("consequence").is_none() {
        return w.descend(node);
    }
    let mut all_exit = true;
    for clause in std::iter::once(node).chain(node.fields("alternative")) {
        let (condition, body) = (clause.field("condition"), clause.field("consequence").unwrap_or(clause));
        w.visit(condition);
        guarded(w, condition, true, Some(body));
        let last = if body.kind().ends_with("block") { body.last() } else { Some(body) };
        all_exit &= last.is_some_and(|last| EXITS.contains(&last.kind()));
        let end = if all_exit { w.block_end } else { node.end() };
        assume(w, condition, false, body.end()..end);
    }
    UNKNOWN
}

pub fn while_statement(w: &mut Walker, node: Node) -> ExprId {
    w.repeat(node, |w| {
        w.visit(node.field("condition"));
        guarded(w, node.field("condition"), true, node.field("body"));
    });
    w.visit(node.field("alternative"))
}
