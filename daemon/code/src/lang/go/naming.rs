//! What is known of Go's names.

use crate::lang::Naming;
use crate::model::{Symbol, SymbolKind, Text, Words};

pub const NAMING: Naming = Naming {
    reserved: Some(KEYWORDS),
    fixed_names: &["main"],
    library_hooks: HOOKS,
    label_marks: &[],
    matches_by_shape: true,
    is_named_after: |other, name| other.strip_prefix("Example").is_some_and(|it| it.split('_').any(|it| it == name)),
    is_seen_outside,
    ..Naming::PLAIN
};

#[rustfmt::skip]
const KEYWORDS: Words = &[
    "_", "any", "break", "case", "chan", "const", "continue", "default", "defer", "else", "fallthrough", "false", "for",
    "func", "go", "goto", "if", "import", "init", "interface", "iota", "map", "nil", "package", "range", "return",
    "select", "struct", "switch", "true", "type", "var",
];

#[rustfmt::skip]
const HOOKS: Words = &[
    "Error", "GoString", "Less", "MarshalJSON", "MarshalText", "MarshalYAML", "Read", "RoundTrip", "ServeHTTP",
    "String", "Swap", "UnmarshalJSON", "UnmarshalText", "UnmarshalYAML", "Unwrap", "Write",
];

/// Encoders and templates go by the name of an exported field, unless its tag gives another.
fn is_seen_outside(symbol: &Symbol, parent: Option<&Symbol>, text: &Text) -> bool {
    let has_tag = |it: &Symbol| text.slice(it.span).contains(":\"");
    let may_be_encoded = || {
        let words = ["\"encoding/", "/template\"", "\"reflect\"", "Unmarshal(", "Marshal(", "Decode(", "Encode("];
        parent.is_some_and(has_tag) || words.iter().any(|word| text.as_str().contains(word))
    };
    let is_named_by_tag = || has_tag(symbol) && !text.slice(symbol.span).contains(":\",");
    symbol.kind == SymbolKind::Field && symbol.is_public && !is_named_by_tag() && may_be_encoded()
}
