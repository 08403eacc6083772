//! Hides from the grammar the common forms that it takes for errors.

use std::sync::LazyLock;

use regex::Regex;
use tree_sitter::Tree;

use crate::syntax::parse::{BoundedParser, mask};

/// Each pattern, and what stands in for its group.
const DISGUISES: [(&str, &str); 4] = [
    (r"(?i)\.(f)oreach\(", "x"),
    (r"(?im)^[ \t]*(?:break|continue)[ \t]+(\w+)", ""),
    (r"(?i)\)\s*(:\s*base\s*\([^()]*\))", ""),
    (r"(?im)^[ \t]*Mock [\w-]+ (\{\})", "''"),
];

pub fn parse(parser: &mut BoundedParser, source: &str) -> Option<Tree> {
    static PATTERNS: LazyLock<[Regex; 4]> =
        LazyLock::new(|| DISGUISES.map(|(pattern, _)| Regex::new(pattern).expect("a valid pattern")));
    static BARE_PATH: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?m)^[ \t]*[.&][ \t]+(\$[A-Za-z0-9_:]+[/\\][A-Za-z0-9_./\\-]+)").expect("a valid pattern")
    });
    static STRING: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r#"'[^'\n]*'|#.*|"(?:`.|[^"\n])*""#).expect("a valid pattern"));
    let mut masked = source.to_owned();
    for (pattern, (_, stand_in)) in PATTERNS.iter().zip(DISGUISES) {
        pattern.captures_iter(source).filter_map(|it| it.get(1)).for_each(|it| mask(&mut masked, it.range(), stand_in));
    }
    // `. $PSScriptRoot/cart.ps1` reads as a division.
    for path in BARE_PATH.captures_iter(source).filter_map(|it| it.get(1)) {
        mask(&mut masked, path.range(), &format!("'{}'", " ".repeat(path.len() - 2)));
    }
    // In a string, `#` can open a comment.
    for string in STRING.find_iter(source).filter(|found| found.as_str().starts_with('"')) {
        let marks = string.as_str().match_indices('#').map(|(at, _)| string.start() + at);
        marks.for_each(|at| mask(&mut masked, at..at + 1, ""));
    }
    parser.parse(&masked)
}
