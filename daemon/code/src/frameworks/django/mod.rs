//! Django and its REST framework: routes, their names, signals and management commands.

mod commands;
mod default_templates;
mod names;
mod patterns;
mod regexes;
mod signals;
#[cfg(test)]
mod tests;
mod views;
mod viewsets;

use super::common::*;
use super::python::{PYTHON, TEMPLATES};

const NAME: &str = "django";

pub const FRAMEWORKS: &[Framework] = &[
    Framework {
        name: NAME,
        languages: PYTHON,
        marks: &["urlpatterns", "django.urls", "django.conf.urls", "import urls", "outer.register(", "rest_framework"],
        read: patterns::read,
        rules: &[views::VIEW],
        keys: views::keys,
        routing: Routing {
            rule: "django route",
            settle: views::settle,
            locate: patterns::locate,
            trace: patterns::trace,
            ..Routing::NONE
        },
        ..Framework::NONE
    },
    Framework {
        name: "django names",
        languages: PYTHON,
        marks: &["reverse", "redirect", "resolve_url"],
        read: names::read,
        rules: &[names::REVERSE],
        ..Framework::NONE
    },
    Framework {
        name: "django templates",
        languages: TEMPLATES,
        marks: &["{% url", "{%url"],
        read_text: names::read_template,
        rules: &[names::URL_TAG],
        ..Framework::NONE
    },
    Framework {
        name: "django generic views",
        languages: PYTHON,
        marks: &["View"],
        read: default_templates::read,
        rules: &[default_templates::DEFAULT_TEMPLATE],
        keys: default_templates::keys,
        ..Framework::NONE
    },
    Framework {
        name: "django signals",
        languages: PYTHON,
        marks: &["django.dispatch", "signals"],
        read: signals::read,
        rules: &[signals::SEND, signals::RECEIVER],
        keys: signals::keys,
        ..Framework::NONE
    },
    Framework {
        name: "django commands",
        languages: PYTHON,
        marks: &["class Command(", "call_command"],
        read: commands::read,
        rules: &[commands::CALL],
        keys: commands::keys,
        ..Framework::NONE
    },
];
