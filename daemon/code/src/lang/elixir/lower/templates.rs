//! The templates of Phoenix that stand in a `~H` sigil: their components, and the code in their tags and braces.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::calls::with_arity;
use super::path;
use crate::lang::elixir::marks::TEMPLATE;
use crate::model::uses::*;
use crate::syntax::lower::{Node, Walker};

/// A comment, the opening tag of a component, a tag of code, or a brace that opens code.
static START: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(?s)<%!--.*?--%>|<%#.*?%>|<(?<module>[A-Z][\w.]*)?\.(?<name>[a-z_]\w*)|<%=?(?<code>.*?)%>|\{";
    Regex::new(pattern).expect("a valid pattern")
});

pub(super) fn sigil(w: &mut Walker, node: Node) -> ExprId {
    let is_template = node.child("sigil_name").is_some_and(|name| name.text() == "H");
    let (true, Some(open), Some(close)) = (is_template, node.tokens().nth(2), node.children().last()) else {
        return w.descend(node);
    };
    let start = open.end() as usize;
    let range = start - node.start() as usize..(close.end() - node.start()) as usize;
    template(w, node.text().get(range).unwrap_or_default(), start);
    UNKNOWN
}

/// `start` is the offset of the text in its file.
fn template(w: &mut Walker, text: &str, start: usize) {
    let mut next = 0;
    while let Some(found) = START.captures_at(text, next) {
        next = found.get_match().end();
        let at = |part: regex::Match| (start + part.start()) as u32;
        if let Some(name) = found.name("name") {
            let component = match found.name("module") {
                Some(module) => {
                    let of = path(w, None, (module.as_str(), at(module)), Usage::Qualifier);
                    w.member_at(of, name.as_str(), at(name), Usage::Call)
                }
                None => w.name_at(name.as_str(), at(name), Usage::Call),
            };
            with_arity(w, component, 1);
        } else if let Some(code) = found.name("code") {
            // The block or the clause that it opens goes on in other tags.
            let whole = code.as_str().trim_end();
            let head = whole.strip_suffix(" do").or(whole.strip_suffix("->")).unwrap_or(whole);
            embed(w, text, code.start()..code.start() + head.len(), start);
        } else if found.get_match().as_str() == "{" {
            let end = next + length_in_braces(&text[next..]);
            embed(w, text, next..end, start);
            next = end;
        }
    }
}

/// Up to the brace that closes one before the text, or else all of it.
fn length_in_braces(text: &str) -> usize {
    let mut depth = 1;
    let closes = |byte: u8| {
        depth += i32::from(byte == b'{') - i32::from(byte == b'}');
        depth == 0
    };
    text.bytes().position(closes).unwrap_or(text.len())
}

fn embed(w: &mut Walker, text: &str, code: Range<usize>, start: usize) {
    if !matches!(text[code.clone()].trim(), "" | "end" | "else") {
        // An `@` there reads an assign, and no attribute of the module.
        let scope = w.open(Some(w.scope), TEMPLATE);
        w.embedded.push((start + code.start..start + code.end, scope));
    }
}
