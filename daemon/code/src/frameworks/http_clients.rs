//! Code and markup that ask for a route by its address.
//!
//! Each place that may do so becomes a link with the terms of its call, or of its method and address. When a question is
//! asked, those are worked out across files, through the application's own wrappers, down to a client of the catalog.

mod calls;
mod catalog;
mod declarations;
mod elements;
mod markup;
mod pages;
mod requests;
mod shapes;
mod tags;
#[cfg(test)]
mod tests;

pub use requests::{requested_addresses, unread_requests};

use self::catalog::{Family, RULES};
use super::common::Framework;

/// What code has that spells a path, or names a client.
#[rustfmt::skip]
const MARKS: &[&str] = &[
    "\"/", "'/", "`/", "}/", "lient", "http", "Http", "etch", "equest", "reqwest", "axios", "api", "Api", "url", "Url",
    "URL", "action", "Faraday",
];

const fn code(name: &'static str, languages: &'static [&'static str]) -> Framework {
    Framework { name, languages, marks: MARKS, ..Framework::NONE }
}

pub const FRAMEWORKS: &[Framework] = &[
    Framework {
        read: |code, wiring| calls::read(Family::Script, code, wiring),
        rules: &RULES,
        ..code("script clients", super::common::SCRIPTS)
    },
    Framework { read: |code, wiring| calls::read(Family::Python, code, wiring), ..code("python clients", &["python"]) },
    Framework { read: |code, wiring| calls::read(Family::Go, code, wiring), ..code("go clients", &["go"]) },
    Framework {
        read: |code, wiring| calls::read(Family::Jvm, code, wiring),
        ..code("jvm clients", &["java", "kotlin"])
    },
    Framework {
        read: |code, wiring| calls::read(Family::Dotnet, code, wiring),
        ..code("dotnet clients", &["csharp", "razor"])
    },
    Framework { read: |code, wiring| calls::read(Family::Php, code, wiring), ..code("php clients", &["php", "blade"]) },
    Framework {
        read: |code, wiring| calls::read(Family::Ruby, code, wiring),
        ..code("ruby clients", &["ruby", "erb"])
    },
    Framework { read: |code, wiring| calls::read(Family::Rust, code, wiring), ..code("rust clients", &["rust"]) },
    Framework {
        name: "markup",
        languages: &["html", "vue", "jinja", "twig", "blade", "erb", "razor", "ejs", "pug", "handlebars", ""],
        marks: markup::MARKS,
        read_text: |text, facts, wiring| markup::read(text, facts, false, wiring),
        ..Framework::NONE
    },
    Framework {
        name: "markup with braces",
        languages: &["svelte", "astro"],
        marks: markup::MARKS,
        read_text: |text, facts, wiring| markup::read(text, facts, true, wiring),
        ..Framework::NONE
    },
    Framework {
        name: "scripts of templates",
        languages: &["jinja", "twig", "blade", "erb", "razor", "ejs", "pug", "handlebars", ""],
        marks: &["<script"],
        read_text: markup::read_scripts,
        ..Framework::NONE
    },
];
