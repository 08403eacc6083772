//! Rails: routes and their helpers, what runs around an action, views, and the classes that Rails calls by itself.

mod controllers;
mod declared;
mod helpers;
mod mapper;
mod models;
mod paths;
mod routes;
mod scope;
#[cfg(test)]
mod tests;
mod values;
mod views;

use super::common::*;
use crate::model::SymbolIndex;
use crate::syntax::lower::Node;

const NAME: &str = "rails";

pub const FRAMEWORKS: &[Framework] = &[
    Framework {
        name: NAME,
        languages: &["ruby"],
        // A file that another draws has nothing but routes to show for it.
        marks: &["routes.", "resource", "namespace ", "scope ", "root ", "match ", "mount ", "get ", "post ", "draw"],
        read: routes::read,
        rules: &[controllers::ACTION, controllers::FILTERS, views::OF_ROUTE],
        keys: controllers::keys,
        routing: Routing { rule: "rails route", settle: routes::settle, locate: routes::locate, ..Routing::NONE },
        ..Framework::NONE
    },
    Framework {
        name: "rails path helpers",
        languages: WITH_VIEWS,
        marks: &["_path", "_url", "redirect_to", "link_to", "button_to", "form_"],
        read: helpers::read,
        rules: &[helpers::HELPER, helpers::RECORD],
        ..Framework::NONE
    },
    Framework {
        name: "rails views",
        languages: WITH_VIEWS,
        marks: &["render", "partial", "Controller", "Mailer"],
        read: views::read,
        rules: &[views::IMPLICIT, views::RENDER, views::LAYOUT],
        ..Framework::NONE
    },
    Framework {
        name: "rails controller tests",
        languages: &["ruby"],
        marks: &["Controller"],
        read: controllers::read_tests,
        rules: &[controllers::TEST],
        ..Framework::NONE
    },
    Framework {
        name: "rails declarations",
        languages: &["ruby"],
        marks: &["before_", "after_", "around_", "validate ", "perform", "Mailer", "Mailbox", "Channel", "task"],
        read: declared::read,
        rules: &[declared::CALLBACK, declared::JOB, declared::MAILER],
        ..Framework::NONE
    },
    Framework {
        name: "rails models",
        languages: &["ruby"],
        marks: &["scope :", "belongs_to ", "has_one ", "has_many "],
        read: models::read,
        rules: &[models::SCOPE, models::ASSOCIATION],
        unrecorded_to: |resolver, unit, symbol| models::MEMBERS.wires_to(resolver, unit, symbol),
        unrecorded_from: |resolver, unit, span| models::MEMBERS.wires_from(resolver, unit, span),
        ..Framework::NONE
    },
];

const WITH_VIEWS: &[&str] = &["ruby", "erb", "jbuilder"];

/// Each class, with its symbol and the name of its base.
fn classes<'t>(code: Code<'t>) -> impl Iterator<Item = (Node<'t>, SymbolIndex, &'t str)> {
    code.root.descendants().filter(|node| node.kind() == "class").filter_map(move |class| {
        let base = class.inside("superclass").next().map_or("", Node::text);
        Some((class, code.facts.symbol_at(class.field("name")?.start())?, base))
    })
}

/// The methods of a class that come before any `private`, with their symbols.
fn public_methods<'t>(code: Code<'t>, class: Node<'t>) -> impl Iterator<Item = (Node<'t>, SymbolIndex)> {
    let public = class.inside("body").take_while(|it| !matches!(it.text(), "private" | "protected"));
    let methods = public.filter(|it| it.kind() == "method");
    methods.filter_map(move |method| Some((method, code.facts.symbol_at(method.field("name")?.start())?)))
}
