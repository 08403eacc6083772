//! The classes that providers bind to interfaces.

use super::class_named;
use crate::frameworks::common::*;
use crate::model::uses::{ExprId, UNKNOWN};
use crate::model::wiring::{Provider, Wiring};
use crate::syntax::lower::Node;

pub const BINDING: Rule = provider_rule("laravel binding");

pub fn read(code: Code, wiring: &mut Wiring) {
    let mut bind = |service: Option<Node>, given: Option<Node>| {
        let Some(service) = service.and_then(class_named) else { return };
        let class = given.and_then(|given| made_by(code, given)).unwrap_or(UNKNOWN);
        wiring.providers.push(Provider { fills_unmarked: true, ..provider_for(code, &BINDING, service, class) });
    };
    for node in code.root.descendants() {
        if let Some(call) = CallSite::of(node) {
            let receiver = call.receiver.map_or("", Node::text);
            let is_container = receiver.ends_with("app") || matches!(receiver, "App" | "app()");
            match call.name.text().trim_end_matches("If") {
                "bind" | "singleton" | "scoped" | "instance" if is_container => {
                    bind(call.argument(0), call.argument(1))
                }
                // Some classes get another, so no call is sure of its class.
                "needs" if call.before().is_some_and(|it| it.is("when")) => bind(call.argument(0), None),
                _ => {}
            }
        } else if let Some((name, all)) = sides_of_assignment(node).filter(|_| node.kind() == "property_element")
            && matches!(name.text(), "$bindings" | "$singletons")
        {
            entries(all).for_each(|it| bind(it.label, Some(it.value)));
        }
    }
}

/// The class in `Cart::class`, `new Cart` and a closure that does nothing but return that.
fn made_by(code: Code, given: Node) -> Option<ExprId> {
    let returned = match given.kind() {
        "arrow_function" => given.field("body")?,
        "anonymous_function" => {
            let last = given.inside("body").last().filter(|it| it.kind() == "return_statement")?;
            last.first().filter(|_| given.descendants().filter(|it| it.kind() == "return_statement").count() == 1)?
        }
        _ => given,
    };
    let made = returned.first().filter(|_| returned.kind() == "object_creation_expression");
    made.or_else(|| class_named(given)).map(|class| code.expr(class))
}
