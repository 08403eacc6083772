//! Jobs, listeners, commands and middleware: what declares them, and what leads to their `handle`.

use super::actions::{HANDLE, middleware_key};
use super::{class_named, declaration, declarations};
use crate::frameworks::common::*;
use crate::model::uses::ExprId;
use crate::model::wiring::{EntryPoint, Piece, Spelling, WiredLink, Wiring};
use crate::model::{Span, SymbolIndex};
use crate::resolve::{Resolver, ScopeRef, Unit, Value};
use crate::syntax::lower::Node;

/// The expressions of their links are classes.
pub const JOB: Rule = Rule { name: "laravel job", follow: job };
pub const EVENT: Rule = Rule { name: "laravel event", follow: event };
/// Its word is the name of the command.
pub const COMMAND: Rule = Rule { name: "laravel command", follow: command };

/// The second word of these declarations is the event.
const LISTENER_KEY: &str = "@listener";

pub fn read(code: Code, wiring: &mut Wiring) {
    for node in code.root.descendants() {
        match (node.kind(), CallSite::of(node)) {
            (_, Some(call)) => read_call(code, call, wiring),
            ("class_declaration", _) => read_class(code, node, wiring),
            ("property_element", _) if let Some((name, value)) = sides_of_assignment(node) => match name.text() {
                "$listen" => entries(value).for_each(|it| listen(code, it.label, it.value, wiring)),
                "$middlewareAliases" | "$routeMiddleware" | "$middlewareGroups" => alias_all(code, value, wiring),
                _ => {}
            },
            _ => {}
        }
    }
}

fn read_call(code: Code, call: CallSite, wiring: &mut Wiring) {
    let (name, first, receiver) = (call.name.text(), call.argument(0), call.receiver.map_or("", Node::text));
    let made = first.filter(|it| it.kind() == "object_creation_expression").and_then(Node::first);
    let is_static = call.node.kind() == "scoped_call_expression" && !matches!(receiver, "Bus" | "Event" | "Dispatcher");
    match name {
        _ if name.starts_with("dispatch") || matches!(name, "event" | "job" | "broadcast") => {
            let class = if is_static {
                call.receiver.filter(|_| !matches!(name, "event" | "job"))
            } else {
                made.or(first.and_then(class_named))
            };
            for (class, rule) in class.into_iter().flat_map(|class| [(class, JOB), (class, EVENT)]) {
                wiring.links.push(WiredLink {
                    rule: rule.name.into(),
                    ..member_handler(code, class, HANDLE, call.name.span())
                });
            }
        }
        "listen" if receiver == "Event" => call.argument(1).into_iter().for_each(|it| listen(code, first, it, wiring)),
        "alias" if receiver == "$middleware" => first.into_iter().for_each(|all| alias_all(code, all, wiring)),
        "web" | "api" if receiver == "$middleware" => {
            let added = call.arguments().filter(|it| !it.is("remove") && !it.is("replace"));
            wiring.links.extend(added.flat_map(|it| handlers(code, it.value, &middleware_key(name))));
        }
        "aliasMiddleware" | "appendToGroup" | "prependToGroup" => {
            call.argument(1).into_iter().for_each(|it| alias(code, first, it, wiring));
        }
        "artisan" | "command" | "call" | "queue" if matches!(name, "artisan" | "command") || receiver == "Artisan" => {
            let Some((given, line)) = first.and_then(|it| Some((it, code.string(it)?))) else { return };
            let words = vec![Spelling::of(line.split_whitespace().next().unwrap_or_default())];
            wiring.links.push(WiredLink { words, ..WiredLink::new(COMMAND.name, given.span(), HANDLE) });
        }
        _ => {}
    }
}

fn read_class(code: Code, class: Node, wiring: &mut Wiring) {
    let Some(symbol) = class.field("name").and_then(|name| code.facts.symbol_at(name.start())) else { return };
    let name = code.facts.qualified_name(symbol);
    let is_in = |namespace: &str| name.split(['.', '\\']).any(|part| part == namespace);
    let base = class.child("base_clause").map_or("", Node::text);
    let is_queued = class.child("class_interface_clause").is_some_and(|it| it.text().contains("ShouldQueue"));
    let properties = class.inside("body").flat_map(Node::children).filter_map(sides_of_assignment);
    let signature = properties.filter(|(name, _)| name.text() == "$signature").map(|(_, value)| value).last();
    let has_import = code.facts.uses.names.find("Illuminate").is_some();
    for method in class.inside("body").filter(|it| it.kind() == "method_declaration") {
        let Some(symbol) = method.field("name").and_then(|name| code.facts.symbol_at(name.start())) else { continue };
        let rule = match code.facts.symbol(symbol).name.as_str() {
            HANDLE if signature.is_some() || base.ends_with("Command") && has_import => {
                let name = signature
                    .and_then(|it| it.text().split(['\'', '"', '{', ' ', '\r', '\n']).find(|it| !it.is_empty()));
                wiring.links.extend(name.map(|name| own(symbol, method.span(), &command_key(name))));
                COMMAND.name
            }
            HANDLE if is_in("Listeners") => {
                let types =
                    method.inside("parameters").take(1).filter_map(|it| it.field("type")).flat_map(Node::descendants);
                for event in types.filter(|it| it.kind() == "named_type").filter_map(Node::first) {
                    let words = vec![Spelling::default(), Spelling(vec![Piece::Value(code.expr(event))])];
                    wiring.links.push(WiredLink { words, ..own(symbol, event.span(), LISTENER_KEY) });
                }
                "laravel listener"
            }
            _ if !has_import => continue,
            HANDLE if is_queued || is_in("Jobs") => JOB.name,
            HANDLE if is_in("Middleware") => "laravel middleware",
            "boot" | "register" if base.ends_with("ServiceProvider") => "laravel provider",
            "schedule" if base.ends_with("Kernel") => "laravel schedule",
            _ => continue,
        };
        wiring.entries.push(EntryPoint { symbol, rule: rule.into() });
    }
}

/// Declares a method of this file.
fn own(symbol: SymbolIndex, at: Span, key: &str) -> WiredLink {
    WiredLink { symbol: Some(symbol), ..declaration(at, key) }
}

/// Declares the `handle` of each class in a list.
fn handlers(code: Code, list: Node, key: &str) -> Vec<WiredLink> {
    let declare = |class: Node| WiredLink {
        expr: code.expr(class),
        words: vec![Spelling::of(HANDLE)],
        ..declaration(class.span(), key)
    };
    one_or_many(list).into_iter().filter_map(class_named).map(declare).collect()
}

fn listen(code: Code, event: Option<Node>, listeners: Node, wiring: &mut Wiring) {
    let Some(event) = event.and_then(class_named) else { return };
    for mut link in handlers(code, listeners, LISTENER_KEY) {
        link.words.push(Spelling(vec![Piece::Value(code.expr(event))]));
        wiring.links.push(link);
    }
}

fn alias(code: Code, name: Option<Node>, classes: Node, wiring: &mut Wiring) {
    let Some(name) = name.and_then(|name| code.string(name)) else { return };
    wiring.links.extend(handlers(code, classes, &middleware_key(&name)));
}

fn alias_all(code: Code, array: Node, wiring: &mut Wiring) {
    entries(array).for_each(|it| alias(code, it.label, it.value, wiring));
}

fn command_key(name: &str) -> String {
    format!("@command:{name}")
}

fn declared_method(resolver: &mut Resolver, home: &Unit, link: &WiredLink) -> Vec<Found> {
    let rule = if link.symbol.is_some() { OWN_SYMBOL } else { EXPRESSION };
    (rule.follow)(resolver, home, link)
}

fn job(resolver: &mut Resolver, unit: &Unit, link: &WiredLink) -> Vec<Found> {
    let Some(class) = class_at(resolver, unit, link.expr) else { return Vec::new() };
    let lineage = resolver.ancestors(class);
    let mut homes = lineage.iter().flat_map(Value::classes).map(|class| resolver.unit(class.unit));
    let is_laravels = homes.any(|home| home.uses().names.find("Illuminate").is_some());
    if !is_laravels || !members_named(resolver, unit, &lineage[0], "dispatch").is_empty() {
        return Vec::new();
    }
    let methods = members_named(resolver, unit, &lineage[0], HANDLE);
    Found::sure(resolver, methods)
}

fn event(resolver: &mut Resolver, unit: &Unit, link: &WiredLink) -> Vec<Found> {
    let Some(event) = class_at(resolver, unit, link.expr) else { return Vec::new() };
    let mut all = Vec::new();
    for (home, listener) in declarations(resolver, unit, LISTENER_KEY) {
        if let Some(&[Piece::Value(heard)]) = listener.words.get(1).map(|word| &word.0[..])
            && class_at(resolver, &home, heard) == Some(event)
        {
            let new = declared_method(resolver, &home, &listener).into_iter().filter(|it| !all.contains(it));
            all.extend(Vec::from_iter(new));
        }
    }
    all
}

fn class_at(resolver: &mut Resolver, unit: &Unit, expr: ExprId) -> Option<ScopeRef> {
    resolver.resolve(unit, expr).found.iter().find_map(|it| it.value.classes().next())
}

fn command(resolver: &mut Resolver, unit: &Unit, link: &WiredLink) -> Vec<Found> {
    let all = declarations(resolver, unit, &command_key(link.word(0)));
    all.iter().flat_map(|(home, command)| declared_method(resolver, home, command)).collect()
}
