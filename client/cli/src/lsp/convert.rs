//! The daemon's places and symbols in the protocol's types and words.

use std::path::Path;

use async_lsp::lsp_types::{Location, Position, Range, SymbolKind};
use ctxd_proto::v1 as pb;

use super::editor::Editor;

pub fn range(range: Option<pb::Range>) -> Range {
    let position = |it: Option<pb::Position>| it.map(|it| Position::new(it.line, it.character)).unwrap_or_default();
    range.map(|it| Range::new(position(it.start), position(it.end))).unwrap_or_default()
}

pub fn location(editor: &Editor, root: &Path, link: &pb::Link) -> Option<Location> {
    Some(Location::new(editor.uri(root, &link.path)?, range(link.range)))
}

pub fn place(link: &pb::Link) -> String {
    format!("{}:{}", link.path, range(link.range).start.line + 1)
}

/// Editors refuse a symbol without a name.
pub fn name(symbol: &pb::PlacedSymbol) -> String {
    if symbol.name.trim().is_empty() { format!("({})", symbol.kind) } else { symbol.name.clone() }
}

pub fn kind(symbol: &pb::PlacedSymbol) -> SymbolKind {
    match symbol.kind.as_str() {
        "file" | "template" => SymbolKind::FILE,
        "module" => SymbolKind::MODULE,
        "class" | "component" => SymbolKind::CLASS,
        "struct" => SymbolKind::STRUCT,
        "enum" => SymbolKind::ENUM,
        "interface" | "trait" => SymbolKind::INTERFACE,
        "type" => SymbolKind::TYPE_PARAMETER,
        "function" | "macro" => SymbolKind::FUNCTION,
        "method" => SymbolKind::METHOD,
        "constructor" => SymbolKind::CONSTRUCTOR,
        "field" => SymbolKind::FIELD,
        "variant" => SymbolKind::ENUM_MEMBER,
        "constant" => SymbolKind::CONSTANT,
        "variable" => SymbolKind::VARIABLE,
        "key" => SymbolKind::KEY,
        "heading" => SymbolKind::STRING,
        "route" => SymbolKind::EVENT,
        _ => SymbolKind::OBJECT,
    }
}

pub fn is_type(symbol: &pb::PlacedSymbol) -> bool {
    matches!(symbol.kind.as_str(), "class" | "struct" | "enum" | "interface" | "trait" | "type")
}
