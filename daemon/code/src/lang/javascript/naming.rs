//! What is known of the names of JavaScript and TypeScript.

use crate::lang::{Naming, Shorthand};
use crate::model::{RelPath, Symbol, SymbolKind, Text, Words};

pub const NAMING: Naming = Naming {
    reserved: Some(KEYWORDS),
    members_may_be_reserved: true,
    fixed_names: &[],
    library_hooks: HOOKS,
    shorthand: Some(Shorthand { separator: ": ", modifiers: &[] }),
    label_marks: &[],
    matches_by_shape: true,
    is_seen_outside,
    is_read_by_tools,
    ..Naming::PLAIN
};

/// Stories, declarations for the compiler, migrations, and the files that a router finds by their name.
fn is_read_by_tools(path: &RelPath, name: &str) -> bool {
    let file = path.file_name();
    let is_in = |folders: Words| path.as_str().split('/').any(|it| folders.contains(&it));
    let is_routed = file.starts_with('+')
        || matches!(path.stem(), "middleware" | "instrumentation" | "hooks.server" | "hooks.client")
        || ROUTED_STEMS.contains(&path.stem()) && is_in(&["app", "pages"]);
    match name {
        "" => file.contains(".d."),
        _ if is_routed || file.contains(".stories.") || is_in(&["migrations", "seeders", "seeds"]) => true,
        _ => ROUTER_EXPORTS.contains(&name) && is_in(&["app", "pages", "routes", "api"]),
    }
}

/// JSX fills `children` without the name, and an ambient block adds to what others declare.
fn is_seen_outside(symbol: &Symbol, _: Option<&Symbol>, text: &Text) -> bool {
    let since_block = text.as_str()[..symbol.name_span.start as usize].rsplit("\n}").next().unwrap_or_default();
    symbol.kind == SymbolKind::Field && symbol.name == "children"
        || since_block.lines().any(|line| line.starts_with("declare global") || line.starts_with("declare module"))
}

#[rustfmt::skip]
const ROUTED_STEMS: Words = &[
    "_app", "_document", "_error", "global-error", "layout", "loading", "not-found", "opengraph-image", "page",
    "robots", "route", "sitemap",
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
