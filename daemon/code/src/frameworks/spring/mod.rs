//! Spring, in Java and Kotlin: routes, beans, events and entry points.

mod annotations;
mod beans;
mod entries;
mod routes;
mod settings;
#[cfg(test)]
mod tests;

use super::common::*;
use crate::model::wiring::Wiring;

const NAME: &str = "spring";

pub const FRAMEWORKS: &[Framework] = &[Framework {
    name: NAME,
    languages: &["java", "kotlin"],
    marks: &["org.springframework"],
    read,
    rules: &[beans::BEAN, entries::EVENT, routes::REDIRECT],
    keys: |unit, symbol| message_keys(unit, symbol, entries::LISTENER),
    routing: Routing { rule: "spring route", settle: routes::settle, ..Routing::NONE },
    ..Framework::NONE
}];

fn read(code: Code, wiring: &mut Wiring) {
    let all = annotations::annotations(code);
    routes::read(code, &all, wiring);
    beans::read(code, &all, wiring);
    entries::read(code, &all, wiring);
}
