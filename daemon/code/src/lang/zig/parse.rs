//! What Zig needs beyond its query.

use std::sync::LazyLock;

use regex::Regex;
use tree_sitter::Tree;

use crate::model::{Span, Symbol, SymbolKind, Text};
use crate::syntax::parse::BoundedParser;

/// The grammar knows no type without members, so `struct {}` is read as `struct{_}`.
pub fn parse(parser: &mut BoundedParser, source: &str) -> Option<Tree> {
    static EMPTY: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(struct|opaque|enum) \{((?:\s*//.*\n)*\s*\})").expect("a valid pattern"));
    parser.parse(&EMPTY.replace_all(source, "${1}{_${2}"))
}

/// A file is a struct, so it can have fields and a name. A `var` in a struct is no field.
pub fn correct_kind(symbol: &mut Symbol, text: &Text) {
    if !symbol.kind.is_value() || symbol.kind == SymbolKind::Variant {
        return;
    }
    let modifiers = Span { start: symbol.signature.start.min(symbol.name_span.start), end: symbol.name_span.start };
    symbol.kind = match text.slice(modifiers).split_whitespace().next_back() {
        Some("const") if symbol.parent.is_none() && text.slice(symbol.span).ends_with("= @This();") => {
            SymbolKind::Struct
        }
        Some("const") => SymbolKind::Constant,
        Some("var") => SymbolKind::Variable,
        _ => SymbolKind::Field,
    };
}
