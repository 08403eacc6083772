//! Blocks and lambdas. Whoever runs one chooses its `self`, which is known only for the usual callers.

use super::{bind_self, classes, macros, rails, spelled_name, variables};
use crate::model::Words;
use crate::model::uses::*;
use crate::syntax::lower::{Node, Walker};

/// Methods of a class that run their block on its objects: those of Rails, RSpec and minitest.
#[rustfmt::skip]
const RUN_ON_OBJECTS: Words = &[
    "after", "around", "before", "example", "it", "its", "rescue_from", "scenario", "setup", "should", "specify",
    "teardown", "test", "validate",
];

pub(super) fn runs_on_objects(method: &str) -> bool {
    RUN_ON_OBJECTS.contains(&method) || ["before_", "after_", "around_"].iter().any(|it| method.starts_with(it))
}

/// Gives the value of the block's last statement. `object` is its `self`, if that is not the one around it.
pub(super) fn block(
    w: &mut Walker,
    block: Option<Node>,
    object: Option<ExprId>,
    passed: &dyn Fn(&mut Walker, usize) -> ExprId,
) -> ExprId {
    let Some(block) = block else { return UNKNOWN };
    if block.is_too_deep() {
        return w.visit(block);
    }
    w.repeat(block, |w| {
        w.within(ScopeKind::Block, |w| {
            object.into_iter().for_each(|object| bind_self(w, block.end(), object));
            variables::parameters(w, block.field("parameters"), passed);
            if block.field("parameters").is_none() {
                implicit_parameters(w, block, passed);
            }
            w.visit_all(block.children().filter(|child| child.role() != "parameters")).pop().unwrap_or(NOTHING)
        })
    })
}

/// `_1`, and `it`, which is looked for only in a block of one line. A longer one rather has RSpec's `it`.
fn implicit_parameters(w: &mut Walker, block: Node, passed: &dyn Fn(&mut Walker, usize) -> ExprId) {
    let first_line = block.text().lines().next().filter(|_| block.kind() == "block").unwrap_or_default();
    for name in ["_1", "it"] {
        if first_line.split(|it: char| !it.is_alphanumeric() && it != '_').any(|word| word == name) {
            let value = passed(w, 0);
            w.bind_at(w.scope, (name, block.end()), BindingKind::Variable, value, 0);
        }
    }
}

pub(super) fn lambda(w: &mut Walker, node: Node, object: Option<ExprId>) -> ExprId {
    w.within(ScopeKind::Block, |w| {
        variables::parameters(w, node.field("parameters"), &|_, _| UNKNOWN);
        block(w, node.field("body"), object, &|_, _| UNKNOWN);
    });
    UNKNOWN
}

/// Visits what may be a lambda or a proc that is run on `object`.
pub(super) fn closure(w: &mut Walker, node: Node, object: ExprId) -> ExprId {
    match node.field("method").map_or(node.kind(), Node::text) {
        "lambda" if node.kind() == "lambda" => lambda(w, node, Some(object)),
        "lambda" | "proc" => block(w, node.field("block"), Some(object), &|_, _| UNKNOWN),
        _ => w.visit(node),
    }
}

pub(super) fn on_objects(w: &mut Walker, node: Node) -> ExprId {
    let object = classes::own_object(w);
    closure(w, node, object)
}

/// The name of a keyword argument.
pub(super) fn key(argument: Node<'_>) -> Option<&str> {
    Some(argument.field("key")?.text().trim_start_matches(':'))
}

/// Visits an argument of the call `name` in a class's body. A lambda that is a callback, or the condition of one, runs
/// on the objects of the class, and a symbol there may name one of their methods.
pub(super) fn argument_of_macro(w: &mut Walker, name: &str, argument: Node) {
    let (value, takes_methods, takes_closures) = match key(argument).zip(argument.field("value")) {
        Some((key, value)) => (value, rails::option_takes_methods(name, key), matches!(key, "if" | "unless")),
        None => (argument, rails::takes_methods(name), runs_on_objects(name)),
    };
    if !takes_methods && !takes_closures {
        w.visit(argument);
        return;
    }
    let is_list = matches!(value.kind(), "array" | "symbol_array");
    for item in if is_list { Vec::from_iter(value.children()) } else { vec![value] } {
        match spelled_name(item) {
            Some(_) if takes_methods => macros::own_method(w, item),
            _ => on_objects(w, item),
        };
    }
}
