//! Reads from the text what the facts leave out: the pieces of names that a program builds, and where it stores things.

use std::sync::LazyLock;

use regex::Regex;

use super::{Key, Mention, key};
use crate::lang::Language;
use crate::resolve::Family;

/// A string's start, before something is added or filled in: `"visit_" +`, `f"visit_{`, `"plugins.%s"`.
static PREFIX: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"["'`]([A-Za-z_./][A-Za-z0-9_./]+)(?:["'] *(?:\+|\.\.|\. )|[$#]?\{|%s)"#).expect("it is valid")
});
static SUFFIX: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"(?:\+ *["']|\}|%s)([A-Z_][A-Za-z0-9_]{2,})["'`]"#).expect("it is valid"));
/// The members in a field of a format: `"{user.name}"`.
static FIELD: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\{[A-Za-z0-9_]*\.([A-Za-z0-9_.]+)[\[}!:]").expect("it is valid"));
static ATTRIBUTE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?m)^[ \t]*(?:#?\[|@)[A-Za-z].*").expect("it is valid"));
static QUOTED_PATH: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"["']([A-Za-z_][A-Za-z0-9_:.#]*)["']"#).expect("it is valid"));
const STORING_METHODS: &[&str] = &[".append(", ".add(", ".push(", ".set(", ".setdefault(", ".update(", ".insert("];

/// The pieces of built names, each with its offset. Those of members count only where `gets_members`.
pub(super) fn pieces(family: Family, text: &str, gets_members: bool) -> Vec<(u32, Mention)> {
    let mut pieces = Vec::new();
    for piece in PREFIX.captures_iter(text).filter_map(|found| found.get(1)) {
        let at = piece.start() as u32;
        match piece.as_str().rsplit_once(['.', '/']) {
            Some((folder, _)) => pieces.push((at, Mention::ModuleText(module_key(family, folder)))),
            None if gets_members => pieces.push((at, Mention::Prefix(piece.as_str().into()))),
            None => {}
        }
    }
    let suffixes = SUFFIX.captures_iter(if gets_members { text } else { "" }).filter_map(|found| found.get(1));
    pieces.extend(suffixes.map(|piece| (piece.start() as u32, Mention::Suffix(piece.as_str().into()))));
    pieces
}

/// The names in strings that a library looks up: the fields of a format, and the functions that an attribute names, as
/// `#[serde(default = "none")]` does.
pub(super) fn quoted_names(language: &Language, text: &str) -> Vec<(u32, Mention)> {
    let (family, mut names) = (language.family(), Vec::new());
    let fields = FIELD.captures_iter(if text.contains("format") { text } else { "" });
    for field in fields.filter_map(|found| found.get(1)) {
        names.extend(field.as_str().split('.').map(|name| (field.start() as u32, Mention::Text(key(family, name)))));
    }
    // A decorator is code, whose strings are read as any others are.
    for line in ATTRIBUTE.find_iter(if language.running.has_decorators { "" } else { text }) {
        for path in QUOTED_PATH.captures_iter(line.as_str()).filter_map(|found| found.get(1)) {
            let at = (line.start() + path.start()) as u32;
            for name in path.as_str().split([':', '.', '#']).filter(|name| !name.is_empty()) {
                names.extend([Mention::Text, Mention::GlobalText].map(|mention| (at, mention(key(family, name)))));
            }
        }
    }
    names
}

/// By the last two parts of a path, whether dots or slashes part them.
pub(in crate::selection) fn module_key(family: Family, path: &str) -> Key {
    let parts = path.rsplit(['.', '/']).filter(|part| !part.is_empty()).take(2);
    parts.fold(0, |all: Key, part| all.rotate_left(7) ^ key(family, part))
}

/// Whether the text after a name puts something in it, as `[name] = handler` and `.append(handler)` do.
pub(super) fn stores(after: &str) -> bool {
    match after.as_bytes().first() {
        Some(b'[') => line_start(after).contains("] = ") || line_start(after).contains("].append("),
        Some(b'.') => STORING_METHODS.iter().any(|method| after.starts_with(method)),
        _ => false,
    }
}

/// Whether the text begins with an index or an argument that is more than a literal.
pub(super) fn is_computed(inside: &str) -> bool {
    let inside = line_start(inside.trim_start());
    match inside.chars().next() {
        Some(quote @ ('"' | '\'' | '`')) => inside[1..].split_once(quote).is_none_or(|(content, rest)| {
            content.contains(['{', '%']) || !(rest.is_empty() || rest.trim_start().starts_with([')', ']', ',']))
        }),
        first => first.is_none_or(|first| !first.is_ascii_digit() && first != ']'),
    }
}

/// No more of a line than a person would write, so that a huge one costs no more.
pub(super) fn line_start(text: &str) -> &str {
    const MAX_BYTES: usize = 160;
    let text = &text[..text.floor_char_boundary(MAX_BYTES)];
    text.split_once('\n').map_or(text, |(line, _)| line)
}
