//! Calls, pipes and captures, and the places where a module and an atom name a function.

use super::{arguments, atom, definitions, directives, mark, module, operator};
use crate::lang::elixir::marks::PREFIX;
use crate::model::Words;
use crate::model::uses::*;
use crate::syntax::lower::{Node, Walker};

/// These are written like calls, and no module can define them.
const SPECIAL_FORMS: Words = &["case", "cond", "for", "if", "receive", "super", "try", "unless", "with"];
/// The routes of Phoenix that take a path, a controller and an action.
const VERBS: Words = &["delete", "get", "head", "options", "patch", "post", "put"];
const RESOURCE_ACTIONS: Words = &["index", "show", "new", "create", "edit", "update", "delete"];
/// No function has more parameters.
const MAX_ARITY: usize = 255;

/// Says how many arguments a name is used with.
pub(super) fn with_arity(w: &mut Walker, name: ExprId, arity: usize) -> ExprId {
    w.call_with(name, &[UNKNOWN; MAX_ARITY][..arity.min(MAX_ARITY)]);
    name
}

/// `piped` is the number of arguments that come from a pipe.
pub(super) fn call(w: &mut Walker, node: Node, piped: usize) -> ExprId {
    let Some(target) = node.field("target") else { return w.descend(node) };
    let name = if target.kind() == "identifier" { target.text() } else { "" };
    if let Some(value) = definitions::definition(w, node, name).or_else(|| directives::directive(w, node, name)) {
        return value;
    }
    let (given, block) = (Vec::from_iter(arguments(node)), node.child("do_block"));
    let has_arguments = node.has("arguments") || block.is_some() || piped > 0;
    if !SPECIAL_FORMS.contains(&name) {
        // `cart.total` reads a field, unless `cart` is a module.
        let usage = if has_arguments || is_on_module(target) { Usage::Call } else { Usage::Value };
        let callee = callee(w, target, usage);
        with_arity(w, callee, piped + given.len() + usize::from(block.is_some()));
    }
    let is_outside_functions = w.enclosing(|kind| matches!(kind, ScopeKind::Function(_))).is_none();
    match (name, &given[..]) {
        ("apply", &[of, function, list]) if atom(function).is_some() => named_function(w, of, function, list),
        // `plug :load when action == :show` has a guard.
        ("plug", &[first, ref rest @ ..]) if let Some((name, at)) = atom(first.field("left").unwrap_or(first)) => {
            w.visit(first.field("right"));
            let plug = w.name_at(name, at, Usage::Callable);
            with_arity(w, plug, 2);
            w.visit_all(rest.iter().copied());
        }
        (_, &[_, controller, ref rest @ ..]) if is_outside_functions && controller.kind() == "alias" => {
            w.visit(given[0]);
            let of = w.visit(controller);
            if name == "scope" {
                return w.within(ScopeKind::Block, |w| {
                    mark(w, w.scope, PREFIX, controller, of);
                    w.visit_all(rest.iter().copied().chain(block));
                    UNKNOWN
                });
            }
            route(w, name, (of, controller.start()), rest);
        }
        // These atoms name a template or a route of Phoenix.
        _ if target.text() == "render" || ["_path", "_url"].iter().any(|it| target.text().ends_with(it)) => {
            w.visit_all(given.iter().copied().filter(|it| it.kind() != "atom"));
        }
        _ => _ = w.visit_all(given.iter().copied()),
    }
    w.visit(block);
    UNKNOWN
}

/// The arity of an action is left open, since a controller may pass it further arguments.
fn route(w: &mut Walker, verb: &str, (controller, at): (ExprId, u32), mut rest: &[Node]) {
    if let Some((action, at)) = rest.first().copied().and_then(atom).filter(|_| VERBS.contains(&verb)) {
        w.member_at(controller, action, at, Usage::Call);
        rest = &rest[1..];
    } else if verb == "resources" {
        let options = rest.first().map_or("", |options| options.text());
        let is_listed = |action: &str| options.contains(&format!(":{action}"));
        for action in RESOURCE_ACTIONS.iter().filter(|action| is_listed(action) == options.contains("only:")) {
            w.member_at(controller, action, at.saturating_sub(1), Usage::Unspelled);
        }
        return;
    }
    w.visit_all(rest.iter().copied());
}

fn is_on_module(target: Node) -> bool {
    target.field("left").is_some_and(|it| matches!(it.kind(), "alias" | "atom" | "dot") || it.text() == "__MODULE__")
}

fn callee(w: &mut Walker, target: Node, usage: Usage) -> ExprId {
    match (target.kind(), target.field("left"), target.field("right")) {
        ("identifier", ..) => w.name_at(target.text(), target.start(), usage),
        ("dot", Some(left), Some(name)) if name.kind() == "identifier" => {
            let of = module(w, left, Usage::Qualifier);
            w.member_at(of, name.text(), name.start(), usage)
        }
        _ => {
            w.visit(target);
            UNKNOWN
        }
    }
}

pub(super) fn pipe(w: &mut Walker, node: Node) -> ExprId {
    w.visit(node.field("left"));
    match node.field("right") {
        Some(right) if right.kind() == "call" => _ = call(w, right, 1),
        Some(right) => {
            let callee = callee(w, right, Usage::Call);
            with_arity(w, callee, 1);
        }
        None => {}
    }
    UNKNOWN
}

/// `&total/1` and `&Cart.total/1`.
pub(super) fn capture(w: &mut Walker, node: Node) -> ExprId {
    let named = node.field("operand").filter(|&it| operator(it) == "/").and_then(|fraction| {
        let function = fraction.field("left").filter(|it| !it.has("arguments") && !it.text().starts_with('&'))?;
        Some((function.field("target").unwrap_or(function), fraction.field("right")?.text().parse().ok()?))
    });
    let Some((function, arity)) = named else { return w.descend(node) };
    let callee = callee(w, function, Usage::Callable);
    with_arity(w, callee, arity);
    UNKNOWN
}

pub(super) fn tuple(w: &mut Walker, node: Node) -> ExprId {
    match Vec::from_iter(node.children())[..] {
        [of, function, list] if atom(function).is_some() && list.kind() == "list" && of.kind() != "atom" => {
            named_function(w, of, function, list);
        }
        // The `:error` of `{:error, reason}` is a tag.
        [tag, ref rest @ ..] if tag.kind() == "atom" => _ = w.visit_all(rest.iter().copied()),
        _ => _ = w.descend(node),
    }
    UNKNOWN
}

/// A module, a function and a list of arguments. Whoever calls it may add arguments, so their number is left open.
fn named_function(w: &mut Walker, of: Node, function: Node, list: Node) {
    let of = module(w, of, Usage::Qualifier);
    if let Some((name, at)) = atom(function) {
        w.member_at(of, name, at, Usage::Callable);
    }
    w.visit(list);
}
