//! Laravel: routes and their names, views, and the classes that Laravel calls by itself.

mod actions;
mod constraints;
mod container;
mod declared;
mod loops;
mod names;
mod resources;
mod routes;
#[cfg(test)]
mod tests;

use std::rc::Rc;

use super::common::*;
use crate::model::Span;
use crate::model::wiring::{WiredLink, link_key, link_term};
use crate::resolve::{Resolver, Unit};
use crate::syntax::lower::Node;

const NAME: &str = "laravel";
/// Only records something under its key, for other links to find.
const DECLARATION: Rule = Rule { name: "laravel declaration", follow: |_, _, _| Vec::new() };

pub const FRAMEWORKS: &[Framework] = &[
    Framework {
        name: NAME,
        languages: &["php"],
        marks: &["Route::", "$router->", "withRouting", "loadRoutesFrom"],
        read: routes::read,
        rules: &[actions::CLASS_IN_STRING, actions::MIDDLEWARE, actions::AROUND_FILE],
        routing: Routing { rule: "laravel route", settle: routes::settle, locate: routes::locate, ..Routing::NONE },
        ..Framework::NONE
    },
    Framework {
        name: "laravel names",
        languages: &["php", "blade"],
        marks: &["route(", "Route(", "view(", "View", "markdown", "view:", "view->", "layout(", "@include"],
        read: names::read,
        rules: &[names::ROUTE, names::VIEW],
        ..Framework::NONE
    },
    Framework {
        name: "laravel declarations",
        languages: &["php"],
        marks: &["Illuminate", "dispatch", "event(", "artisan(", "Artisan::", "\\Listeners", "\\Commands"],
        read: declared::read,
        rules: &[DECLARATION, declared::JOB, declared::EVENT, declared::COMMAND],
        ..Framework::NONE
    },
    Framework {
        name: "laravel container",
        languages: &["php"],
        marks: &["ServiceProvider"],
        read: container::read,
        rules: &[container::BINDING],
        ..Framework::NONE
    },
];

/// The `Cart` of `Cart::class`.
fn class_named(node: Node) -> Option<Node> {
    node.first().filter(|_| node.kind() == "class_constant_access_expression" && node.text().ends_with("::class"))
}

fn declaration(at: Span, key: &str) -> WiredLink {
    WiredLink::new(DECLARATION.name, at, key)
}

/// The declarations with a key, in the files that `from` may see.
fn declarations(resolver: &mut Resolver, from: &Unit, key: &str) -> Vec<(Rc<Unit>, WiredLink)> {
    let (key, mut all) = (link_key(key), Vec::new());
    for file in resolver.files.mentioning(&link_term(&key)).iter().filter(|file| from.file.may_see(file)) {
        let unit = resolver.load(file);
        let own = unit.facts.wiring.links.iter().filter(|link| link.key == key && link.rule == DECLARATION.name);
        all.extend(own.map(|link| (unit.clone(), link.clone())));
    }
    all
}
