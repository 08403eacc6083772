//! Array literals, some of which name a method, and what indexing gives.

use super::calls::{is_class_in_string, plain_string};
use super::names;
use crate::model::uses::*;
use crate::syntax::lower::{Node, Walker};

/// Nothing is said of the items of a longer literal.
const MAX_ITEMS: usize = 16;

pub(super) fn literal(w: &mut Walker, node: Node) -> ExprId {
    if let Some(pair) = callable(w, node) {
        return pair;
    }
    let (mut values, mut has_keys, mut is_spread) = (Vec::new(), false, false);
    for element in node.children() {
        has_keys |= element.has("=>");
        values.push(match element.child("variadic_unpacking") {
            Some(spread) => {
                is_spread = true;
                let array = w.last_value(spread);
                w.wrap(Expr::Element, array)
            }
            None => w.last_value(element),
        });
    }
    let item = match values[..] {
        _ if values.iter().all(|&value| value == NOTHING) => NOTHING,
        [only] if !has_keys => only,
        // Each key of a record has a value of its own kind.
        _ if has_keys || values.len() > MAX_ITEMS => UNKNOWN,
        _ if is_spread => w.union(&values),
        _ => return w.tuple(&values),
    };
    w.builtin("list", &[item])
}

/// Records the method that `[$cart, 'total']`, `[Cart::class, 'total']` or `['Cart', 'total']` stands for.
fn callable(w: &mut Walker, node: Node) -> Option<ExprId> {
    let mut values = node.children().map(|element| element.first().filter(|_| !element.has("=>")));
    let (Some(Some(holder)), Some(Some(name)), None) = (values.next(), values.next(), values.next()) else {
        return None;
    };
    let name = plain_string(name).filter(|name| names::is_name(name.text))?;
    let of = match holder.kind() {
        "string" | "encapsed_string" if !name.text.starts_with(char::is_uppercase) => {
            names::absolute_path(w, plain_string(holder).filter(|it| is_class_in_string(it.text))?, Usage::Type)
        }
        "variable_name" | "member_access_expression" | "object_creation_expression" => w.visit(holder),
        _ if holder.text().ends_with("::class") || holder.text() == "__CLASS__" => w.visit(holder),
        _ => return None,
    };
    w.member_at(of, name.text, name.at, Usage::Callable);
    // It may be a mere pair too, and then is taken apart.
    Some(w.tuple(&[of, NOTHING]))
}

pub(super) fn subscript(w: &mut Walker, node: Node) -> ExprId {
    let array = w.visit_all(node.children()).first().copied().unwrap_or(UNKNOWN);
    match node.children().nth(1).filter(|index| index.kind() == "integer").and_then(|it| it.text().parse::<u8>().ok()) {
        Some(index) => w.part(array, index.into()),
        None => w.wrap(Expr::Item, array),
    }
}
