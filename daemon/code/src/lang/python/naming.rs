//! What is known of Python's names.

use crate::lang::Naming;
use crate::model::{RelPath, Words};

pub const NAMING: Naming = Naming {
    reserved: Some(KEYWORDS),
    fixed_names: &[],
    library_hooks: HOOKS,
    label_marks: &["="],
    outer_words: &["global", "nonlocal"],
    export_list: Some("__all__"),
    field_joiner: Some("__"),
    matches_by_shape: true,
    is_named_after: |other, name| ["clean_", "validate_"].iter().any(|it| other.strip_prefix(it) == Some(name)),
    is_read_by_tools,
    ..Naming::PLAIN
};

/// Settings, the hooks of servers and migrations, and what Django looks for in its modules.
fn is_read_by_tools(path: &RelPath, name: &str) -> bool {
    let has_part = |parts: Words| path.as_str().split(['/', '.', '_']).any(|it| parts.contains(&it));
    match name {
        "" => false,
        "urlpatterns" | "app_name" | "handler400" | "handler403" | "handler404" | "handler500" => true,
        "default_app_config" | "application" | "app" | "lambda_handler" => true,
        _ if name.starts_with('_') => false,
        _ if !name.contains(char::is_lowercase) => has_part(&["settings", "config", "conf", "formats"]),
        _ => matches!(path.stem(), "conf" | "gunicorn.conf") || has_part(&["migrations", "alembic", "gunicorn"]),
    }
}

#[rustfmt::skip]
const KEYWORDS: Words = &[
    "False", "None", "True", "and", "as", "assert", "async", "await", "break", "class", "continue", "def", "del",
    "elif", "else", "except", "finally", "for", "from", "global", "if", "import", "in", "is", "lambda", "nonlocal",
    "not", "or", "pass", "raise", "return", "try", "while", "with", "yield",
];

#[rustfmt::skip]
const HOOKS: Words = &[
    "asyncSetUp", "asyncTearDown", "clean", "clear", "delete", "dispatch", "emit", "filter", "format", "forward",
    "generic_visit", "get", "get_context_data", "get_queryset", "handle", "insert", "pop", "popitem", "post", "put",
    "run", "save", "setUp", "setUpClass", "setUpTestData", "setdefault", "tearDown", "tearDownClass", "update",
    "values", "visit",
];
