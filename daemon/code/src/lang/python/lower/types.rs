//! Lowers the annotations of Python, quoted or not.

use super::last_name;
use crate::model::uses::*;
use crate::syntax::lower::{Node, Walker};

/// How deep the brackets of a quoted annotation are read.
const MAX_QUOTED_DEPTH: usize = 6;
const TYPING_MODULES: [&str; 4] = ["typing", "typing_extensions", "collections.abc", "builtins"];

/// The value of a dotted name, quoted or not, that has been visited already.
pub fn implied_path(w: &mut Walker, node: Node) -> ExprId {
    path(w, node.text().trim_matches(['"', '\'']), node.start(), Usage::Implied)
}

fn path(w: &mut Walker, text: &str, mut at: u32, usage: Usage) -> ExprId {
    if text.is_empty() || !text.chars().all(|letter| letter.is_alphanumeric() || "_.".contains(letter)) {
        return UNKNOWN;
    }
    let mut expr = None;
    for name in text.split('.') {
        expr = Some(match expr {
            None => w.name_at(name, at, usage),
            Some(of) => w.member_at(of, name, at, usage),
        });
        at += name.len() as u32 + 1;
    }
    expr.unwrap_or(UNKNOWN)
}

/// Whether a name is in the case of a class, and not that of a constant or a variable.
pub fn is_class_like(name: &str) -> bool {
    let name = name.trim_start_matches('_');
    name.starts_with(char::is_uppercase) && name.contains(char::is_lowercase) && !name.contains(['.', '['])
}

/// Whether a value looks like `Optional[Cart]` or `list[Cart]`.
pub fn is_generic(node: Node) -> bool {
    let head = node.first().filter(|_| node.kind() == "subscript").map(last_name);
    head.is_some_and(|head| is_class_like(head) || matches!(head, "list" | "dict" | "set" | "tuple" | "type"))
}

pub fn subscript(w: &mut Walker, node: Node) -> ExprId {
    let Some(head) = node.first() else { return UNKNOWN };
    let of = w.visit(head);
    let list = node.child("type_parameter").unwrap_or(node);
    let inside = list.children().filter(|child| child.index() != head.index());
    if w.usage == Usage::Value || last_name(head) == "Literal" {
        let outer = std::mem::replace(&mut w.usage, Usage::Value);
        w.visit_all(inside);
        w.usage = outer;
        return if node.has("slice") { of } else { w.wrap(Expr::Item, of) };
    }
    let arguments = w.visit_all(inside);
    applied(w, of, head.text(), &arguments, node.text())
}

/// The generic type `of`, which is spelled `head`, with its arguments. `text` spells all of it. Only the forms that need
/// more than the values of their arguments are lowered here; the library model has the others.
fn applied(w: &mut Walker, of: ExprId, head: &str, arguments: &[ExprId], text: &str) -> ExprId {
    let first = arguments.first().copied().unwrap_or(UNKNOWN);
    let path = w.import_path_of(head).unwrap_or_default();
    let in_module = |module: &&str| path.strip_prefix(*module)?.strip_prefix('.');
    match TYPING_MODULES.iter().find_map(in_module).unwrap_or(&path) {
        "type" | "Type" => {
            let object = w.wrap(Expr::Instance, first);
            let class = w.wrap(Expr::TypeOf, object);
            w.wrap(Expr::TypeOf, class)
        }
        "tuple" | "Tuple" if !text.ends_with("...]") => w.tuple(arguments),
        "Callable" => w.function(|w, header| {
            header.is_variadic = true;
            header.returns = arguments.last().map(|&returns| w.wrap(Expr::Instance, returns));
        }),
        _ => {
            // The dots of `tuple[Cart, ...]` are no type.
            let types = arguments.len().saturating_sub(usize::from(text.ends_with("...]")));
            let arguments = w.list(&arguments[..types]);
            w.wrap(|of| Expr::Apply { of, arguments }, of)
        }
    }
}

/// A forward reference: the text of a string, which begins at `at`.
pub fn quoted(w: &mut Walker, text: &str, at: u32, depth: usize) -> ExprId {
    let read = |(text, at): (&str, u32)| match text.split_once('[') {
        _ if text == "None" => NOTHING,
        None => path(w, text, at, Usage::Type),
        Some((head, rest)) if depth < MAX_QUOTED_DEPTH => {
            let of = path(w, head, at, Usage::Type);
            let inside = split(rest.strip_suffix(']').unwrap_or(rest), at + head.len() as u32 + 1, ',');
            let arguments: Vec<_> = inside.into_iter().map(|(text, at)| quoted(w, text, at, depth + 1)).collect();
            applied(w, of, head, &arguments, text)
        }
        Some(_) => UNKNOWN,
    };
    let alternatives: Vec<_> = split(text, at, '|').into_iter().map(read).collect();
    w.union(&alternatives)
}

/// The trimmed parts between the separators that stand outside brackets, each with its offset.
fn split(text: &str, mut at: u32, separator: char) -> Vec<(&str, u32)> {
    let (mut depth, mut parts) = (0, Vec::new());
    let is_cut = |letter: char| {
        depth += i32::from(letter == '[') - i32::from(letter == ']');
        letter == separator && depth == 0
    };
    for part in text.split(is_cut) {
        parts.push((part.trim(), at + (part.len() - part.trim_start().len()) as u32));
        at += part.len() as u32 + 1;
    }
    parts
}
