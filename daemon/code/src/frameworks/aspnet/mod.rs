//! ASP.NET Core: controllers, minimal APIs, pages, views, services and entry points.

mod controllers;
mod conventions;
mod entries;
mod minimal;
mod pages;
mod projects;
mod services;
mod targets;
#[cfg(test)]
mod tests;
mod views;

use super::common::*;
use crate::model::wiring::Spelling;
use crate::syntax::lower::Node;

pub const FRAMEWORKS: &[Framework] = &[
    controllers::CONTROLLERS,
    conventions::CONVENTIONS,
    minimal::MINIMAL_APIS,
    pages::PAGES,
    targets::TARGETS,
    views::VIEWS,
    services::SERVICES,
    entries::ENTRIES,
];

/// A string, which `nameof` may give.
fn spelling(code: Code, node: Node) -> Spelling {
    let named = CallSite::of(node).filter(|call| call.is("nameof")).and_then(|call| call.argument(0));
    named.map_or_else(|| code.spelling(node), |name| Spelling::of(parts_of_name(name).1.text()))
}

/// The value of a member of `new { area = "Admin" }`.
fn anonymous_member<'t>(object: Node<'t>, name: &str) -> Option<Node<'t>> {
    let mut parts = object.children().filter(|_| object.kind() == "anonymous_object_creation_expression");
    parts.find(|it| it.text().eq_ignore_ascii_case(name)).and_then(|_| parts.next())
}

fn has_modifier(declaration: Node, word: &str) -> bool {
    declaration.children().any(|it| it.kind() == "modifier" && it.text() == word)
}
