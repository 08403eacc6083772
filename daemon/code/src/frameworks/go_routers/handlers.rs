//! What a route runs: functions and methods, the middleware around them, and the `ServeHTTP` of objects.

use super::shapes::operand;
use crate::frameworks::common::*;
use crate::model::uses::ExprId;
use crate::model::wiring::WiredLink;
use crate::resolve::{Resolver, Unit, Value};
use crate::syntax::lower::Node;

/// How many calls and variables may stand between a route and its handler, and how many links one route has.
const MAX_DEPTH: u32 = 6;
const MAX_NODES: usize = 32;
const SERVE: &str = "ServeHTTP";

const FUNCTION: Rule = Rule { name: "go handler", follow: function };
/// For a call among the arguments of another, which may as well give a setting.
const MAKER: Rule = Rule { name: "go handler maker", follow: maker };
const OBJECT: Rule = Rule { name: "go handler object", follow: object };
pub const RULES: &[Rule] = &[FUNCTION, MAKER, OBJECT];

/// The outer before the inner.
pub fn links<'t>(code: Code<'t>, runs: &[Node<'t>], takes_object: bool) -> Vec<WiredLink> {
    let mut links = Vec::new();
    let mut pending = Vec::from_iter(runs.iter().rev().map(|&run| (run, 0, takes_object)));
    for _ in 0..MAX_NODES {
        let Some((node, depth, takes_object)) = pending.pop() else { break };
        let (node, call) = (operand(node), CallSite::of(operand(node)));
        let is_local = code.binding(node).is_some_and(|it| it.symbol.is_none());
        let assigned = code.assigned(node).filter(|value| is_local && value.kind() != "func_literal");
        let (named, rule) = match (call, assigned) {
            _ if depth > MAX_DEPTH => continue,
            (_, Some(value)) => {
                pending.push((value, depth, takes_object));
                continue;
            }
            (Some(call), _) => {
                let takes_object = takes_object || matches!(call.name.text(), "WrapH" | "WrapHandler");
                let arguments = Vec::from_iter(call.unlabelled().take(MAX_NODES));
                pending.extend(arguments.into_iter().rev().map(|inner| (inner, depth + 1, takes_object)));
                (call.name, if depth == 0 { FUNCTION } else { MAKER })
            }
            _ if node.kind() == "composite_literal" => (node.field("type").unwrap_or(node), FUNCTION),
            _ => (node, FUNCTION),
        };
        let Some(link) = named_handler(code, named) else { continue };
        links.push(WiredLink { rule: rule.name.into(), ..link.clone() });
        links
            .extend(takes_object.then(|| WiredLink { expr: link.expr, ..WiredLink::new(OBJECT.name, link.at, SERVE) }));
    }
    links
}

fn function(resolver: &mut Resolver, unit: &Unit, link: &WiredLink) -> Vec<Found> {
    let found = resolver.resolve(unit, link.expr).found;
    Found::sure(resolver, found.iter().filter(|it| matches!(it.value, Value::Function(..))).filter_map(|it| it.symbol))
}

fn maker(resolver: &mut Resolver, unit: &Unit, link: &WiredLink) -> Vec<Found> {
    let made = given_by(resolver, unit, link.expr);
    let name = made.classes().next().map(|class| resolver.name_of(class)).or(made.library_name().map(Into::into));
    let is_named = name.is_some_and(|name| ["Handler", "Func", "Middleware"].iter().any(|it| name.ends_with(it)));
    if is_named || matches!(made, Value::Function(..)) { function(resolver, unit, link) } else { Vec::new() }
}

fn object(resolver: &mut Resolver, unit: &Unit, link: &WiredLink) -> Vec<Found> {
    let object = given_by(resolver, unit, link.expr);
    let methods = members_named(resolver, unit, &object, SERVE);
    Found::sure(resolver, methods)
}

/// What a name holds or, if it is a function, returns first.
pub fn given_by(resolver: &mut Resolver, unit: &Unit, name: ExprId) -> Value {
    let value = match resolver.resolve(unit, name).value() {
        function @ Value::Function(..) => resolver.call(unit, &function, &mut |_| Default::default()),
        value => value,
    };
    if let Value::Tuple(results) = &value { results.first().cloned().unwrap_or(Value::Unknown) } else { value }
}
