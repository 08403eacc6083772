//! Router functions: `route().GET(path, handler)`, `route(GET(path), handler)`, and Kotlin's `router { GET(path) { } }`.

use super::routes::served_at;
use crate::frameworks::common::*;
use crate::model::Span;
use crate::model::wiring::{DeclaredRoute, Spelling, Wiring};
use crate::resolve::{Resolver, Unit};
use crate::syntax::lower::Node;

pub const FUNCTIONAL: Framework = Framework {
    name: "spring router functions",
    languages: &["java", "kotlin"],
    marks: &["org.springframework.web.reactive.function.server", "org.springframework.web.servlet.function"],
    read,
    routing: Routing { rule: "spring router function", settle, ..Routing::NONE },
    ..Framework::NONE
};

fn read(code: Code, wiring: &mut Wiring) {
    let is_verb = |name: &str| METHODS.iter().any(|verb| verb.to_ascii_uppercase() == name);
    for call in code.calls().filter(|call| is_verb(call.name.text()) && call.argument(0).is_some()) {
        let Some((whole, handler)) = with_handler(call) else { continue };
        let own = call.argument(0).filter(|&it| it.index() != handler.index() && CallSite::of(it).is_none());
        let mut parts = Vec::from_iter(own.into_iter().chain(whole.ancestors().filter_map(|it| prefix(it, whole))));
        parts.reverse();
        let mut path = Spelling::default();
        parts.into_iter().for_each(|part| path.append(&code.spelling(part)));
        let is_closure = handler.kind().contains("lambda");
        let name = handler.last().filter(|_| handler.kind() == "callable_reference").unwrap_or(handler);
        wiring.routes.push(DeclaredRoute {
            method: call.name.text().into(),
            path,
            span: Span { start: call.name.start(), end: whole.end() },
            name_span: own.unwrap_or(call.name).span(),
            owns_text: is_closure,
            handlers: named_handler(code, name).filter(|_| !is_closure).into_iter().collect(),
            ..DeclaredRoute::default()
        });
    }
}

/// The call that gives a handler to a verb, and that handler.
fn with_handler(verb: CallSite) -> Option<(Node, Node)> {
    let is_handler =
        |it: &Node| it.kind().contains("lambda") || it.text().contains("::") && CallSite::of(*it).is_none();
    let around = || std::iter::once(verb.node).chain(verb.node.ancestors()).take(6);
    let trailing = around().take(2).find_map(|call| Some((call, call.child("annotated_lambda")?)));
    let own = verb.unlabelled().last().filter(is_handler).map(|handler| (verb.node, handler));
    own.or(trailing).or_else(|| {
        let route = around().filter_map(CallSite::of).find(|it| it.is("route") || it.is("andRoute"))?;
        let is_predicate = route.argument(0)?.span().encloses(verb.node.span());
        Some((route.node, route.argument(1).filter(|_| is_predicate)?))
    })
}

/// The path that a call puts before the route in its arguments.
fn prefix<'t>(around: Node<'t>, route: Node) -> Option<Node<'t>> {
    let call = CallSite::of(around).filter(|call| call.name.end() <= route.start())?;
    let predicate = match call.name.text() {
        "path" => return call.argument(0),
        "nest" | "andNest" => call.argument(0).or(call.receiver)?,
        _ => return None,
    };
    let mut calls = predicate.descendants().filter_map(CallSite::of);
    let named = calls.find(|it| it.is("path")).and_then(|it| it.argument(0));
    named.or_else(|| predicate.descendants().find(|it| is_string(*it)).filter(|it| it.text().starts_with("\"/")))
}

fn settle(resolver: &mut Resolver, unit: &Unit, declared: Vec<DeclaredRoute>) -> Vec<DeclaredRoute> {
    let settled = |route: DeclaredRoute| {
        let path = spelled(resolver, unit, &route.path).replace("//", "/");
        served_at(resolver.files, &unit.file.path, &path, route)
    };
    declared.into_iter().map(settled).collect()
}
