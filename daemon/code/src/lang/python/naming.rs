//! What a rename has to know of Python.

use crate::lang::Naming;
use crate::model::Words;

pub const NAMING: Naming = Naming {
    reserved: Some(KEYWORDS),
    fixed_names: &[],
    library_hooks: HOOKS,
    label_marks: &["="],
    outer_words: &["global", "nonlocal"],
    export_list: Some("__all__"),
    matches_by_shape: true,
    is_named_after: |other, name| ["clean_", "validate_"].iter().any(|it| other.strip_prefix(it) == Some(name)),
    ..Naming::PLAIN
};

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
