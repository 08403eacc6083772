//! Spring, in Java and Kotlin: routes, views, beans, events and entry points.

mod annotations;
mod beans;
mod entries;
mod functional;
mod routes;
mod settings;
#[cfg(test)]
pub(super) mod tests;
pub(super) mod views;

use super::common::*;
use crate::model::wiring::Wiring;

const NAME: &str = "spring";

pub const FRAMEWORKS: &[Framework] = &[
    Framework {
        name: NAME,
        languages: &["java", "kotlin"],
        marks: &["org.springframework"],
        read,
        rules: &[beans::BEAN, entries::EVENT, routes::REDIRECT, views::VIEW, views::MODEL],
        keys: |unit, symbol| [message_keys(unit, symbol, entries::LISTENER), views::keys(unit, symbol)].concat(),
        routing: Routing { rule: "spring route", settle: routes::settle, ..Routing::NONE },
        ..Framework::NONE
    },
    functional::FUNCTIONAL,
];

fn read(code: Code, wiring: &mut Wiring) {
    let all = annotations::annotations(code);
    routes::read(code, &all, wiring);
    views::read(code, &all, wiring);
    beans::read(code, &all, wiring);
    entries::read(code, &all, wiring);
}
