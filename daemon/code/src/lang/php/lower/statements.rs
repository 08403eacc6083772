//! Blocks, conditions and loops: which assignments and tests of type hold where.

use super::docblocks::{Docblock, TypedName};
use super::{types, variables};
use crate::model::uses::*;
use crate::syntax::lower::{Node, Walker, narrowing};

const EXITS: &[&str] =
    &["return_statement", "throw_expression", "continue_statement", "break_statement", "exit_statement"];

/// Visits the statements in a node, with the `@var` tags between them. Gives what the last one returns.
pub(super) fn each(w: &mut Walker, node: Node) -> ExprId {
    let mut last = UNKNOWN;
    for statement in node.children() {
        let has_own_tags = statement.kind() == "foreach_statement" || statement.kind().ends_with("_declaration");
        if has_own_tags || !statement.leading_text().contains("var") {
            last = w.visit(statement);
            continue;
        }
        let tags = Docblock::before(statement).typed_names(w, &["var"]);
        let assignment = statement.first().filter(|it| {
            statement.kind() == "expression_statement"
                && matches!(it.kind(), "assignment_expression" | "reference_assignment_expression")
        });
        let target = assignment.and_then(|it| it.field("left")).map(Node::text);
        retype(w, tags.iter().filter(|tag| tag.name.is_some_and(|name| Some(name.text) != target)));
        last = match assignment {
            Some(assignment) => variables::assignment(w, assignment, Some(&tags)),
            None => w.visit(statement),
        };
    }
    if node.last().is_some_and(|statement| statement.kind() == "return_statement") { last } else { UNKNOWN }
}

/// Gives variables the types that tags say, from there on.
fn retype<'t>(w: &mut Walker, tags: impl Iterator<Item = &'t TypedName<'t>>) {
    for (name, class) in tags.filter_map(|tag| Some((tag.name?, tag.class))).filter(|&(_, class)| class != UNKNOWN) {
        let kind = BindingKind::Assigned { block_end: w.block_end, loop_start: None };
        let value = w.add(Expr::Instance(class));
        w.bind_at(w.scope, (name.text, name.at), kind, value, name.at);
    }
}

pub(super) fn conditional(w: &mut Walker, node: Node) -> ExprId {
    let mut all_exit = true;
    for clause in std::iter::once(node).chain(node.fields("alternative")) {
        let (condition, body) = (clause.field("condition"), clause.field("body"));
        w.visit(condition);
        narrowing::guarded(w, condition, true, body);
        let Some(body) = body else { continue };
        all_exit &= exits(body);
        let end = if all_exit { w.block_end } else { node.end() };
        narrowing::assume(w, condition, false, body.end()..end);
    }
    UNKNOWN
}

fn exits(statement: Node) -> bool {
    match statement.kind() {
        "compound_statement" | "colon_block" | "expression_statement" => statement.last().is_some_and(exits),
        kind => EXITS.contains(&kind),
    }
}

pub(super) fn foreach(w: &mut Walker, node: Node) -> ExprId {
    let mut parts = node.children();
    let (Some(sequence), Some(target)) = (parts.next(), parts.next()) else { return w.descend(node) };
    let mut tags = Docblock::before(node).typed_names(w, &["var"]);
    tags.retain(|tag| tag.name.is_some());
    let is_target = |tag: &TypedName| {
        let mut variables = target.text().split(|letter| " &=>,[]()".contains(letter));
        variables.any(|variable| tag.name.is_some_and(|name| name.text == variable))
    };
    retype(w, tags.iter().filter(|tag| !is_target(tag)));
    let sequence = w.visit(sequence);
    w.repeat(node, |w| {
        let (key, value) = if target.kind() == "pair" { (target.first(), target.last()) } else { (None, Some(target)) };
        for (variable, value) in [(key, UNKNOWN), (value, w.wrap(Expr::Element, sequence))] {
            variable.into_iter().for_each(|variable| variables::assign(w, variable, value, target.end(), &tags));
        }
        parts.for_each(|body| _ = w.visit(body));
    });
    UNKNOWN
}

pub(super) fn attempt(w: &mut Walker, node: Node) -> ExprId {
    for part in node.children() {
        w.up_to(part.end(), |w| {
            if part.kind() != "catch_clause" {
                return w.visit(part);
            }
            let caught = types::declared(w, part.field("type"), None).unwrap_or(UNKNOWN);
            part.field("name").into_iter().for_each(|name| w.assign(w.scope, name, caught, name.start()));
            w.visit(part.field("body"))
        });
    }
    UNKNOWN
}

/// A `match`. The one condition of an arm holds in it, as in `match (true)`.
pub(super) fn choice(w: &mut Walker, node: Node) -> ExprId {
    w.visit(node.field("condition"));
    let arm = |arm: Node| {
        let conditions = Vec::from_iter(arm.inside("conditional_expressions"));
        w.visit_all(conditions.iter().copied());
        let only = conditions.first().copied().filter(|_| conditions.len() == 1);
        narrowing::guarded(w, only, true, arm.field("return_expression").or(Some(arm)))
    };
    let values = Vec::from_iter(node.inside("body").map(arm));
    w.union(&values)
}

/// A function that yields is taken to return a list of those values.
pub(super) fn generated(w: &mut Walker, node: Node) -> ExprId {
    let sequence = match node.first() {
        Some(element) if element.kind() == "array_element_initializer" => {
            let value = w.last_value(element);
            w.builtin("list", &[value])
        }
        other => w.visit(other),
    };
    w.returned(sequence);
    UNKNOWN
}
