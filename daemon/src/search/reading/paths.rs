//! The paths in a query, and the frames of its stack traces.
//!
//! Runtimes differ in how they word a frame, but each gives a file, mostly a line, and the function's name close by.
//! So a frame is a path with the words around it, and only the file itself can tell which of them is the function.

use std::sync::LazyLock;

use regex::Regex;

use super::offset_in;
use crate::index::terms;
use crate::model::Name;

/// Heads a trace that ends with its innermost frame. All others begin with it.
pub(super) const INNERMOST_LAST: &str = "most recent call last";
const MAX_PATHS: usize = 100;
/// How far from its path the name of a function may stand.
const NEARBY_BYTES: usize = 160;

/// A line follows as in `a.c:7`, `"a.py", line 7`, `a.cs:line 7`, `a.php(7)`, `a.php on line 7` and `a.go#L7`.
static PATH: LazyLock<Regex> = LazyLock::new(|| {
    let path = r"(?<path>[\w@~+./\\-]*\w\.[A-Za-z][A-Za-z0-9]{0,6})(?-u:\b)";
    // A development server adds these to a script's address, as in `a.js?t=17:7`.
    let parameters = r"(?:\?[A-Za-z0-9_=&.%+/-]*)?";
    Regex::new(&format!(r#"{path}(?:{parameters}(?:"?,? (?:on )?line |:line |:|#L|\()(?<line>[0-9]{{1,7}}))?"#))
        .expect("a valid pattern")
});

/// What may be a path. Only the checkout can tell `cart.py` from `cart.total`.
#[derive(Clone, Debug, PartialEq)]
pub(in crate::search) struct QueryPath {
    /// With forward slashes.
    pub path: String,
    pub line: Option<u32>,
    pub nearby_words: Vec<Name>,
}

/// Of a stack trace, the innermost frame first.
pub(in crate::search) fn in_text(text: &str) -> Vec<QueryPath> {
    let (mut paths, mut previous) = (Vec::new(), "");
    for line in text.lines() {
        for found in PATH.captures_iter(line) {
            let whole = found.get(0).expect("the whole match");
            let before = &line[line.ceil_char_boundary(whole.start().saturating_sub(NEARBY_BYTES))..whole.start()];
            let after = &line[whole.end()..line.floor_char_boundary(whole.end() + NEARBY_BYTES)];
            let is_name = |word: &&str| *word != "at" && !word.starts_with(|it: char| it.is_ascii_digit());
            let mut nearby: Vec<&str> = terms::words(before).chain(terms::words(after)).filter(is_name).collect();
            // Some runtimes give the place a line of its own, below the function.
            if nearby.is_empty() && offset_in(line, line.trim_start()) > 0 {
                nearby.extend(terms::words(&previous[..previous.floor_char_boundary(NEARBY_BYTES)]).filter(is_name));
            }
            paths.push(QueryPath {
                path: found["path"].replace('\\', "/"),
                line: found.name("line").and_then(|digits| digits.as_str().parse().ok()),
                nearby_words: nearby.into_iter().map(Name::from).collect(),
            });
        }
        previous = line;
    }
    if text.contains(INNERMOST_LAST) || text.contains("\", line ") {
        paths.reverse();
    }
    // If there are too many, those go that are least likely to be paths.
    paths.sort_by_key(|it| it.line.is_none() && !it.path.contains('/'));
    paths.truncate(MAX_PATHS);
    paths
}

pub(super) fn has_line_number(line: &str) -> bool {
    PATH.captures_iter(line).any(|found| found.name("line").is_some())
}

/// A frame without its place, whose folders say where a program was installed and not what it does.
pub(super) fn without(frame: &str) -> String {
    let unless_place = |found: &regex::Captures| if found.name("line").is_some() { " " } else { &found[0] }.to_owned();
    PATH.replace_all(frame, unless_place).into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(trace: &str, path: &str) {
        let first = &in_text(trace)[0];
        assert_eq!((first.path.as_str(), first.line), (path, Some(7)));
        assert!(first.nearby_words.contains(&"total".into()), "{first:?}");
    }

    #[test]
    fn frames_of_the_usual_runtimes_are_read() {
        check("  File \"a/pay.py\", line 3, in pay\n  File \"a/cart.py\", line 7, in total", "a/cart.py");
        check("    at Cart.total (/a/cart.js:7:12)\n    at pay (/a/pay.js:3:1)", "/a/cart.js");
        check("    at total (http://localhost:5173/a/cart.js?t=1712:7:20)", "5173/a/cart.js");
        check("total@webpack:///./a/Cart.vue?vue&type=script&lang.ts:7:20", "///./a/Cart.vue");
        check("\tat com.shop.Cart.total(Cart.java:7)\n\tat com.shop.Pay.run(Pay.java:3)", "Cart.java");
        check(r"   at Shop.Cart.total(Int32 n) in C:\a\Cart.cs:line 7", "/a/Cart.cs");
        check("app/cart.rb:7:in `total'\napp/pay.rb:3:in `pay'", "app/cart.rb");
        check("shop.(*Cart).total(0xc000)\n\t/a/cart.go:7 +0x1d", "/a/cart.go");
        check("   3: shop::Cart::total\n             at ./src/cart.rs:7:5", "./src/cart.rs");
        check("#0 0x55d in Cart::total (this=0x0) at src/cart.cpp:7", "src/cart.cpp");
        check("#0 /a/Cart.php(7): Shop\\Cart->total()", "/a/Cart.php");
        check("    (shop 0.1.0) lib/cart.ex:7: Shop.Cart.total/1", "lib/cart.ex");
        check("`total` is wrong: https://example.com/blob/main/cart.kt#L7", "//example.com/blob/main/cart.kt");
    }
}
