//! Hides the parts of newer TypeScript that the grammar does not know.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::Regex;
use tree_sitter::Tree;

use crate::syntax::parse::{BoundedParser, mask};

pub fn parse(parser: &mut BoundedParser, source: &str) -> Option<Tree> {
    // The variance in `<in out T>`, which may follow a comment's line, and the `type` of `export type * from`.
    static UNKNOWN: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?-u)[<,\n]\s*(in out|in|out) [A-Z]\w*(?:\s*[,>=]| extends )|export (type) \*")
            .expect("a valid pattern")
    });
    let mut hidden = Cow::Borrowed(source);
    let mut at = 0;
    // Matches may share a comma, so each search starts where the last word ended.
    while let Some(word) = UNKNOWN.captures_at(source, at).and_then(|found| found.get(1).or(found.get(2))) {
        mask(hidden.to_mut(), word.range(), "");
        at = word.end();
    }
    hide_imports_in_types(source, &mut hidden);
    parser.parse(&hidden)
}

/// The grammar knows `import("a").B` only as a whole type. Where it is a part of one, it is shown a name instead.
fn hide_imports_in_types(source: &str, hidden: &mut Cow<str>) {
    static IMPORT: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"(?-u)\b(keyof )?(import\(["'][\w@#$~./:-]+["']\))((?:\.[\w$]+)*)(\[|<|\s*>\()?"#)
            .expect("a valid pattern")
    });
    for found in IMPORT.captures_iter(source) {
        let (Some(import), members) = (found.get(2), &found[3]) else { continue };
        let is_part = match found.get(4).map(|next| next.as_str()) {
            Some(next) if next.ends_with(">(") => true,
            Some(_) => !matches!(members, "" | ".then" | ".catch"),
            None => false,
        };
        if is_part || found.get(1).is_some() {
            mask(hidden.to_mut(), import.range(), &"_".repeat(import.len()));
        }
    }
}
