//! From Rails' notation for paths, with its optional parts in parentheses, to the shared one.

use std::sync::LazyLock;

use regex::{Captures, Regex};

const MAX_VARIANTS: usize = 16;

/// Every path that a pattern stands for, the shortest first. `/top(/:length(/page/:page))` has three, and
/// `/top(/:length)` only `/top/{length?}`.
pub fn variants(pattern: &str) -> Vec<String> {
    fn regex(source: &str) -> Regex {
        Regex::new(source).expect("a valid pattern")
    }
    static PARAMETER: LazyLock<Regex> = LazyLock::new(|| regex(r"(?::|(\*))(\w+)"));
    static SLASHES: LazyLock<Regex> = LazyLock::new(|| regex(r"/+(\(*)/*"));
    static OPTIONAL: LazyLock<Regex> = LazyLock::new(|| regex(r"\(/\{(\w+)\}\)(/|$)"));
    let pattern = pattern.replace("(.:format)", "");
    let pattern = PARAMETER.replace_all(&pattern, "{$1$2}");
    let pattern = SLASHES.replace_all(&pattern, |found: &Captures| format!("{}/", &found[1]));
    let pattern = OPTIONAL.replace_all(&pattern, "/{$1?}$2");
    // For each open parenthesis, the paths that leave out what it holds.
    let (mut all, mut open) = (vec![String::new()], Vec::new());
    for letter in pattern.chars() {
        match letter {
            '(' => open.push(all.clone()),
            ')' => {
                all.splice(..0, open.pop().unwrap_or_default());
                all.truncate(MAX_VARIANTS);
            }
            _ => all.iter_mut().for_each(|path| path.push(letter)),
        }
    }
    all.iter_mut().for_each(|path| path.truncate(path.trim_end_matches('/').len()));
    all.dedup();
    all
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn optional_parts_give_several_paths() {
        assert_eq!(variants("/top(/:n(/page/:page))"), ["/top", "/top/{n}", "/top/{n}/page/{page}"]);
        assert_eq!(variants("/s/:id/(:title)"), ["/s/{id}/{title?}"]);
        assert_eq!(variants("/(:locale)//books/"), ["/{locale?}/books"]);
        assert_eq!(variants("/~:user/*rest(.:format)"), ["/~{user}/{*rest}"]);
        assert!(variants(&"(/a)".repeat(40)).len() <= MAX_VARIANTS);
    }
}
