//! Hides from the grammars what real files have and the standards do not.

use std::sync::LazyLock;

use regex::Regex;
use tree_sitter::Tree;

use crate::syntax::parse::{BoundedParser, mask};

/// Settings such as `tsconfig.json` may have a comma after the last item.
pub fn json(parser: &mut BoundedParser, source: &str) -> Option<Tree> {
    static LAST_COMMA: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#""(?:\\.|[^"\\\n])*"|//.*|(,)(?:\s|//.*\n|/\*[^*]*\*/)*[}\]]"#).expect("a valid pattern")
    });
    let tree = parser.parse(source)?;
    if !tree.root_node().has_error() {
        return Some(tree);
    }
    let mut masked = source.to_owned();
    LAST_COMMA.captures_iter(source).filter_map(|it| it.get(1)).for_each(|comma| mask(&mut masked, comma.range(), ""));
    parser.parse(&masked)
}

/// Much YAML is a template, for Helm, Ansible or Rails. A tag is read as a word, or as nothing if it only steers.
pub fn yaml(parser: &mut BoundedParser, source: &str) -> Option<Tree> {
    static TAGS: LazyLock<Regex> = LazyLock::new(|| {
        let tag = r"(?:\{\{-?\s*/\*(?s:.*?)\*/\s*-?\}\}|\{\{.*?\}\}|\{%.*?%\}|<%.*?%>)";
        Regex::new(&format!(r"{tag}(?:[ \t]*{tag})*")).expect("a valid pattern")
    });
    // The grammar's scanner overruns its buffer, and ends the process, from 254 levels on. A column holds at most two.
    static TOO_DEEP: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?:^|[\r\n])((?:[ \t]|[-?:][ \t]){60}[^\r\n]*)").expect("a valid pattern"));
    let mut masked = source.to_owned();
    for tags in TAGS.find_iter(source) {
        let opens_line = source[..tags.start()].trim_end_matches([' ', '\t']).chars().next_back().is_none_or(is_break);
        let ends_line = source[tags.end()..].trim_start_matches([' ', '\t']).chars().next().is_none_or(is_break);
        let is_word = !(ends_line && (opens_line || tags.as_str().starts_with("{{-")));
        let first_line = tags.as_str().split(is_break).next().unwrap_or_default();
        mask(&mut masked, tags.range(), &"x".repeat(if is_word { first_line.len() } else { 0 }));
    }
    let too_deep = Vec::from_iter(TOO_DEEP.captures_iter(&masked).filter_map(|it| Some(it.get(1)?.range())));
    too_deep.into_iter().for_each(|line| mask(&mut masked, line, ""));
    parser.parse(&masked)
}

fn is_break(character: char) -> bool {
    matches!(character, '\r' | '\n')
}
