//! Calls, with those of Ruby's own methods that name a method, a class or a file in an argument.

use super::{blocks, classes, factories, is_constant_path, list_of, macros, methods, receiver, spelled_name};
use crate::lang::ruby::marks::{NEW, is_constant};
use crate::model::uses::*;
use crate::syntax::lower::{Node, Walker};

pub(super) fn call(w: &mut Walker, node: Node) -> ExprId {
    let (object, method) = (node.field("receiver"), node.field("method"));
    if let Some(value) = classes::made_by_call(w, node, None).or_else(|| macros::expand(w, node)) {
        return value;
    }
    let name = method.map_or("", Node::text);
    let of = object.map(|object| w.visit(object));
    if method.is_some_and(|method| method.kind() == "super") {
        let value = method.map_or(UNKNOWN, |word| methods::overridden(w, word));
        rest(w, node, UNKNOWN, 0, None);
        return value;
    }
    let usage = if is_constant(name) { Usage::Macro } else { Usage::Call };
    let callee = match (of, method) {
        (Some(of), Some(method)) => w.member_at(of, name, method.start(), usage),
        (None, Some(method)) => w.name_at(name, method.start(), usage),
        // `handler.()`.
        (of, None) => {
            let dot = node.tokens().find(|token| token.role() == "operator").unwrap_or(node);
            w.member_at(of.unwrap_or(UNKNOWN), "call", dot.start(), Usage::Unspelled)
        }
    };
    let target = |w: &mut Walker| of.unwrap_or_else(|| receiver(w, node));
    let first = node.inside("arguments").next();
    match (name, first.and_then(spelled_name)) {
        ("send" | "__send__" | "public_send" | "try" | "try!", Some((sent, at))) if !is_constant(sent) => {
            let target = target(w);
            let callee = w.member_at(target, sent, at, Usage::Call);
            rest(w, node, callee, 1, None);
            w.call_with(callee, &[])
        }
        ("method" | "public_method" | "respond_to?", Some((named, at))) if !is_constant(named) => {
            let target = target(w);
            w.member_at(target, named, at, Usage::Callable);
            rest(w, node, UNKNOWN, 1, None);
            UNKNOWN
        }
        ("require" | "require_relative" | "require_dependency" | "load" | "autoload", _) if of.is_none() => {
            load(w, node)
        }
        ("raise" | "fail", _) if of.is_none() => {
            if let Some(class) = first.filter(|&first| is_constant_path(first)) {
                let class = w.visit_as(class, Usage::Call);
                w.member_at(class, NEW, node.start(), Usage::Unspelled);
            }
            rest(w, node, UNKNOWN, usize::from(first.is_some_and(is_constant_path)), None);
            NOTHING
        }
        ("class", _) if first.is_none() => w.wrap(Expr::TypeOf, of.unwrap_or(UNKNOWN)),
        ("class_eval" | "module_eval" | "class_exec" | "refine", _) if node.field("block").is_some() => {
            let arguments = w.visit_all(node.inside("arguments"));
            let class = if name == "refine" { arguments.first().copied().unwrap_or(UNKNOWN) } else { target(w) };
            classes::patch(w, class, node, |w| _ = blocks::block(w, node.field("block"), None, &|_, _| UNKNOWN));
            UNKNOWN
        }
        ("instance_eval" | "instance_exec", _) => {
            let target = target(w);
            rest(w, node, UNKNOWN, 0, Some(target))
        }
        ("define_method", _) => {
            let class = target(w);
            let object = w.wrap(Expr::Instance, class);
            rest(w, node, UNKNOWN, 0, Some(object))
        }
        ("tap" | "then" | "yield_self", _) if first.is_none() => {
            let target = target(w);
            let value = blocks::block(w, node.field("block"), None, &|_, _| target);
            if name == "tap" { target } else { value }
        }
        _ => {
            if name == NEW && object.is_some_and(is_constant_path) {
                w.mark(of.unwrap_or(UNKNOWN), Usage::Call);
            }
            let value = rest(w, node, callee, 0, None);
            let result = match factories::asked_by(node) {
                Some(factory) => factories::made(w, callee, factory),
                // An argument shows that the name is no variable of a template.
                None if of.is_none() && first.is_some() => w.call_with(callee, &[UNKNOWN]),
                None => w.call_with(callee, &[]),
            };
            match name {
                // With a count, these give an array.
                "first" | "last" | "take" | "pop" | "shift" | "sample" if first.is_some() => UNKNOWN,
                "map" | "collect" | "filter_map" if value != UNKNOWN => {
                    // What a lazy enumerator or a monad gives is no array.
                    let list = list_of(w, &[value]);
                    w.union(&[list, UNKNOWN])
                }
                _ => result,
            }
        }
    }
}

pub(super) fn operator(w: &mut Walker, left: ExprId, name: &str, token: Node) -> ExprId {
    // A use on nothing would count as one in a syntax error.
    let method = w.member_at(if left == NOTHING { UNKNOWN } else { left }, name, token.start(), Usage::Unspelled);
    w.call_with(method, &[])
}

/// `items[0]`, which calls `name`.
pub(super) fn index(w: &mut Walker, node: Node, name: &str) -> ExprId {
    let parts = w.visit_all(node.children());
    let (Some(&object), Some(bracket)) = (parts.first(), node.child("[")) else { return UNKNOWN };
    let item = operator(w, object, name, bracket);
    if parts.len() == 2 && !node.has("range") { item } else { UNKNOWN }
}

/// Visits the block of a call, and its arguments but for the first `skipped`. Gives what the block returns.
fn rest(w: &mut Walker, call: Node, callee: ExprId, skipped: usize, mut object: Option<ExprId>) -> ExprId {
    let passed = |w: &mut Walker, index: usize| {
        w.wrap(|callee| Expr::Passed { callee, argument: 0, parameter: index as u16 }, callee)
    };
    let is_macro = call.field("receiver").is_none() && classes::is_in_body(w);
    let name = call.field("method").map_or("", Node::text);
    if is_macro && blocks::runs_on_objects(name) {
        object = Some(classes::own_object(w));
    }
    let mut value = UNKNOWN;
    for argument in call.inside("arguments").skip(skipped) {
        match argument.first().filter(|_| argument.kind() == "block_argument").and_then(spelled_name) {
            Some((name, at)) => {
                let item = passed(w, 0);
                let method = w.member_at(item, name, at, Usage::Call);
                value = w.call_with(method, &[]);
            }
            None if is_macro => blocks::argument_of_macro(w, name, argument),
            None => _ = w.visit(argument),
        }
    }
    call.field("block").map_or(value, |block| blocks::block(w, Some(block), object, &passed))
}

fn load(w: &mut Walker, call: Node) -> ExprId {
    if let Some(path) = call.inside("arguments").last().and_then(literal_path) {
        let specifier = path.text().trim_start_matches('/');
        w.module(specifier, path.end() - specifier.len() as u32, Usage::Import);
    }
    // A plain path would else be a lead to whatever has the name of its file.
    w.visit_all(call.inside("arguments").filter(|it| it.kind() != "string" || it.has("interpolation")));
    blocks::block(w, call.field("block"), None, &|_, _| UNKNOWN);
    UNKNOWN
}

/// The path in `"cart"`, `"#{__dir__}/cart"`, `File.expand_path("cart", __dir__)` and their like.
fn literal_path(argument: Node<'_>) -> Option<Node<'_>> {
    let is_here = |node: Node| ["__dir__", "__FILE__"].iter().any(|word| node.text().contains(word));
    let mut parts = match argument.kind() {
        "string" | "binary" => Vec::from_iter(argument.children()),
        "call" if argument.field("receiver")?.text() == "File" => Vec::from_iter(argument.inside("arguments")),
        "string_content" => return Some(argument),
        _ => return None,
    };
    if parts.len() > 1 {
        parts.retain(|&part| !is_here(part));
    }
    if let [only] = parts[..] { literal_path(only) } else { None }
}
