//! The calls by which a class of Rails defines methods or names them: associations, scopes and callbacks. Also
//! what is left of its routes once the framework has read them.

use super::inflection::{camel_case, implied_constant, quoted_constant};
use super::macros::{computed_name, defined_name, option, own_method};
use super::{blocks, classes, methods, spelled_name};
use crate::lang::ruby::library::RELATION;
use crate::model::Words;
use crate::model::inflection::singular;
use crate::model::uses::*;
use crate::syntax::lower::{Node, Walker};

/// What follows the `before`, `after` or `around` of a callback.
#[rustfmt::skip]
const EVENTS: Words = &[
    "action", "commit", "create", "deliver", "destroy", "enqueue", "filter", "find", "initialize", "perform",
    "rollback", "save", "touch", "update", "validation",
];

pub(super) fn association(w: &mut Walker, call: Node, is_many: bool) {
    let Some(first) = call.inside("arguments").next() else { return };
    let Some((name, at)) = defined_name(w, first) else {
        computed_name(w, first);
        w.visit_all(call.inside("arguments").skip(1));
        return;
    };
    let class = associated_class(w, call, (name, at), is_many);
    let object = w.wrap(Expr::Instance, class);
    let relation = w.builtin(RELATION, &[object]);
    let reader = methods::returning(w, if is_many { relation } else { object });
    methods::define(w, (name, at), reader);
    methods::define(w, (&format!("{name}="), at), UNKNOWN);
    for maker in [format!("build_{name}"), format!("create_{name}"), format!("create_{name}!")] {
        if !is_many {
            methods::define(w, (&maker, at), reader);
        }
    }
    for argument in call.inside("arguments").skip(1) {
        let value = argument.field("value").unwrap_or(argument);
        match blocks::key(argument) {
            None => _ = blocks::closure(w, argument, relation),
            Some("through") => _ = own_method(w, value),
            Some("default") => _ = blocks::on_objects(w, value),
            Some("class_name" | "source_type") if spelled_name(value).is_some() => {}
            Some(_) => _ = w.visit(argument),
        }
    }
    classes::patch(w, UNKNOWN, call, |w| _ = blocks::block(w, call.field("block"), None, &|_, _| UNKNOWN));
}

fn associated_class(w: &mut Walker, call: Node, (name, at): (&str, u32), is_many: bool) -> ExprId {
    if let Some(given) = option(call, "class_name").or_else(|| option(call, "source_type")) {
        return spelled_name(given).map_or(UNKNOWN, |(path, at)| quoted_constant(w, path, at));
    }
    let name = option(call, "source").and_then(spelled_name).map_or(name, |(source, _)| source);
    match option(call, "polymorphic") {
        Some(_) => UNKNOWN,
        None => implied_constant(w, &camel_case(&if is_many { singular(name) } else { name.to_owned() }), at),
    }
}

/// Whether a call of `scope` is a model's, which gives a closure, and not that of the routes.
pub(super) fn is_query_scope(call: Node) -> bool {
    call.inside("arguments").nth(1).is_some_and(|body| body.kind() == "lambda" || body.field("block").is_some())
}

/// A class method that gives a query, and whose body runs on one.
pub(super) fn scope(w: &mut Walker, call: Node) {
    let object = classes::own_object(w);
    let relation = w.builtin(RELATION, &[object]);
    let mut arguments = call.inside("arguments");
    if let Some(first) = arguments.next() {
        let function = methods::returning(w, relation);
        classes::in_singleton(w, |w| match defined_name(w, first) {
            Some(name) => methods::define(w, name, function),
            None => computed_name(w, first),
        });
    }
    arguments.for_each(|body| _ = blocks::closure(w, body, relation));
    w.visit(call.field("block"));
}

/// Visits a block of routes. Its literals name paths and actions, so they are no leads to other things.
pub(super) fn routes(w: &mut Walker, node: Node) {
    let is_literal = |node: Node| spelled_name(node).is_some();
    match (node.kind(), node.field("method").filter(|_| node.field("receiver").is_none())) {
        ("call", Some(method)) => {
            w.name_at(method.text(), method.start(), Usage::Call);
            let arguments = node.inside("arguments");
            let parts = arguments.flat_map(|it| [it.field("key"), it.field("value").or(Some(it))]).flatten();
            for value in parts.filter(|it| it.kind() != "hash_key_symbol") {
                let is_list = value.kind().ends_with("array") && value.children().all(is_literal);
                w.visit(Some(value).filter(|_| !is_literal(value) && !is_list));
            }
            node.field("block").into_iter().for_each(|block| routes(w, block));
        }
        ("do_block" | "block", _) if node.field("parameters").is_some() => {
            blocks::block(w, Some(node), None, &|_, _| UNKNOWN);
        }
        ("do_block" | "block" | "body_statement" | "block_body" | "if" | "unless" | "then" | "else", _) => {
            node.children().for_each(|inner| routes(w, inner));
        }
        _ => _ = w.visit(node),
    }
}

/// Whether the symbols that a macro is given name methods of the class's objects.
pub(super) fn takes_methods(name: &str) -> bool {
    let is_timed = name.split('_').any(|word| matches!(word, "before" | "after" | "around"));
    matches!(name, "validate" | "helper_method") || is_timed && EVENTS.iter().any(|event| name.ends_with(event))
}

/// Whether the symbols under this key of a macro do.
pub(super) fn option_takes_methods(name: &str, key: &str) -> bool {
    match key {
        "if" | "unless" => takes_methods(name) || name.starts_with("validates"),
        "only" | "except" => takes_methods(name),
        "with" => name == "rescue_from",
        _ => false,
    }
}
