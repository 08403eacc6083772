//! What is known of the names of JavaScript and TypeScript.

use crate::lang::{Naming, Shorthand};
use crate::model::{RelPath, Words};

pub const NAMING: Naming = Naming {
    reserved: Some(KEYWORDS),
    members_may_be_reserved: true,
    fixed_names: &[],
    library_hooks: HOOKS,
    shorthand: Some(Shorthand { separator: ": ", modifiers: &[] }),
    label_marks: &[],
    matches_by_shape: true,
    is_read_by_tools,
    ..Naming::PLAIN
};

/// Stories, declarations for the compiler, migrations, and the files that a router finds by their name.
fn is_read_by_tools(path: &RelPath, name: &str) -> bool {
    let file = path.file_name();
    let is_routed = file.starts_with('+') || ROUTED_STEMS.iter().any(|stem| file.split('.').next() == Some(stem));
    let is_in = |folders: Words| path.as_str().split('/').any(|it| folders.contains(&it));
    [".stories.", ".d."].iter().any(|mark| file.contains(mark))
        || !name.is_empty() && (is_routed || is_in(&["migrations", "seeders", "seeds"]))
        || ROUTER_EXPORTS.contains(&name) && is_in(&["app", "pages", "routes", "api"])
}

#[rustfmt::skip]
const ROUTED_STEMS: Words = &[
    "_app", "_document", "_error", "global-error", "hooks", "instrumentation", "layout", "loading", "middleware",
    "not-found", "opengraph-image", "page", "robots", "route", "sitemap",
];

#[rustfmt::skip]
const ROUTER_EXPORTS: Words = &[
    "ErrorBoundary", "Route", "action", "config", "getServerSideProps", "getStaticPaths", "getStaticProps", "handle",
    "handler", "headers", "links", "loader", "meta", "prerender",
];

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
