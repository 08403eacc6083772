//! What a rename has to know of JavaScript and TypeScript.

use crate::lang::{Naming, Shorthand};
use crate::model::Words;

pub const NAMING: Naming = Naming {
    reserved: Some(KEYWORDS),
    members_may_be_reserved: true,
    fixed_names: &[],
    library_hooks: HOOKS,
    shorthand: Some(Shorthand { separator: ": ", modifiers: &[] }),
    label_marks: &[],
    matches_by_shape: true,
    ..Naming::PLAIN
};

#[rustfmt::skip]
const KEYWORDS: Words = &[
    "arguments", "await", "break", "case", "catch", "class", "const", "continue", "debugger", "default", "delete", "do",
    "else", "enum", "eval", "export", "extends", "false", "finally", "for", "function", "if", "implements", "import",
    "in", "instanceof", "interface", "let", "new", "null", "package", "private", "protected", "public", "return",
    "static", "super", "switch", "this", "throw", "true", "try", "typeof", "undefined", "var", "void", "while", "with",
    "yield",
];

#[rustfmt::skip]
const HOOKS: Words = &[
    "_final", "_flush", "_read", "_transform", "_write", "attributeChangedCallback", "componentDidCatch",
    "componentDidMount", "componentDidUpdate", "componentWillUnmount", "connectedCallback", "disconnectedCallback",
    "emit", "message", "name", "render", "shouldComponentUpdate", "stack", "state",
];
