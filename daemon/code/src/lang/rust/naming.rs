//! What is known of Rust's names.

use crate::lang::{Naming, Shorthand};
use crate::model::{Span, Symbol, Text, Words};

pub const NAMING: Naming = Naming {
    reserved: Some(KEYWORDS),
    fixed_names: &["main"],
    shorthand: Some(Shorthand { separator: ": ", modifiers: &["mut", "ref"] }),
    label_marks: &[],
    keeps_fields_apart: true,
    is_seen_outside,
    ..Naming::PLAIN
};

#[rustfmt::skip]
const KEYWORDS: Words = &[
    "Self", "_", "abstract", "as", "async", "await", "become", "box", "break", "const", "continue", "crate", "do",
    "dyn", "else", "enum", "extern", "false", "final", "fn", "for", "gen", "if", "impl", "in", "let", "loop", "macro",
    "match", "mod", "move", "mut", "override", "priv", "pub", "ref", "return", "self", "static", "struct", "super",
    "trait", "true", "try", "type", "typeof", "unsafe", "unsized", "use", "virtual", "where", "while", "yield",
];

/// Derived code that turns the names of fields and variants into keys, columns, flags or methods.
const NAMING_DERIVES: Words = &[
    "Serialize",
    "Deserialize",
    "Parser",
    "Args",
    "Subcommand",
    "ValueEnum",
    "FromRow",
    "Builder",
    "TypedBuilder",
    "EnumString",
];

fn is_seen_outside(symbol: &Symbol, parent: Option<&Symbol>, text: &Text) -> bool {
    let has = |it: &Symbol, words: &[&str]| {
        let header = text.slice(Span { start: it.signature.start.min(it.name_span.start), end: it.name_span.start });
        header.split(|letter: char| !letter.is_alphanumeric() && letter != '_').any(|word| words.contains(&word))
    };
    has(symbol, &["no_mangle", "proc_macro", "proc_macro_attribute", "Builder"])
        || symbol.kind.is_value() && !has(symbol, &["rename"]) && parent.is_some_and(|it| has(it, NAMING_DERIVES))
}
