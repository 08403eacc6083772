//! Routes that are asked for by name: `reverse`, `redirect` and `{% url %}`.

use std::sync::LazyLock;

use regex::Regex;

use super::NAME;
use crate::frameworks::common::*;
use crate::frameworks::python::*;
use crate::model::wiring::{WiredLink, Wiring};
use crate::model::{FileFacts, Text, Words};
use crate::resolve::{Resolver, Unit};

pub const REVERSE: Rule = Rule { name: "django reverse", follow };
pub const URL_TAG: Rule = Rule { name: "django url tag", follow };
const PACKAGES: Words = &["django", "rest_framework"];

pub fn read(code: Code, wiring: &mut Wiring) {
    if !imports(&code.facts.uses, PACKAGES) {
        return;
    }
    let requests = std::cell::LazyCell::new(|| Requests::of(code));
    for (call, name) in code.calls().filter_map(|call| Some((call, call.argument_or(0, "viewname")?))) {
        wiring.links.extend(match imported_name(code, call, PACKAGES).as_deref() {
            Some("reverse" | "reverse_lazy" | "resolve_url" | "redirect") => requests.link(REVERSE.name, call, name),
            _ => None,
        });
    }
}

pub fn read_template(text: &Text, _: &FileFacts, wiring: &mut Wiring) {
    static TAG: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r#"^\{%\s*url\s+["']([^"']+)["'][\s%]"#).expect("a valid pattern"));
    wiring.links.extend(template_links(text, &TAG, URL_TAG.name));
}

fn follow(resolver: &mut Resolver, unit: &Unit, link: &WiredLink) -> Vec<Found> {
    by_methods(unit, link, |method| endpoint_called(resolver.files, unit, link, NAME, link.word(0), method))
}
