//! Array literals, some of which name a method, and what indexing gives.

use super::calls::{is_class_in_string, plain_string};
use super::names::{self, Piece};
use crate::model::uses::*;
use crate::syntax::lower::{Node, Walker};

/// Nothing is said of the items of a longer literal.
const MAX_ITEMS: usize = 16;
/// What a record binds to the union of its values. Each key is bound with this before it, and so is no other name.
pub const ALL_VALUES: &str = "[";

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
            None if element.has("=>") && element.first().is_some_and(is_plain_key) && !ends_in_closure(element) => {
                w.visit(element.last())
            }
            None => w.last_value(element),
        });
    }
    let keys: Option<Vec<Piece>> =
        node.children().map(|element| element.first().filter(|_| element.has("=>")).and_then(plain_string)).collect();
    let item = match values[..] {
        _ if values.iter().all(|&value| is_plain_data(w, value)) => NOTHING,
        [only] if !has_keys => only,
        _ if values.len() > MAX_ITEMS => UNKNOWN,
        _ if let Some(keys) = keys => return record(w, keys.into_iter().zip(values).collect()),
        _ if has_keys => UNKNOWN,
        _ if is_spread => w.union(&values),
        _ => return w.tuple(&values),
    };
    w.builtin("list", &[item])
}

/// Whether a key is a mere word, and so no lead: arrays stand for records, and nearly every word is some method's name.
fn is_plain_key(key: Node) -> bool {
    plain_string(key).is_some_and(|key| key.text.starts_with(char::is_lowercase) && names::is_name(key.text))
}

/// In `with(['pages' => fn($query) => ..])`, the key names a method all the same.
fn ends_in_closure(element: Node) -> bool {
    element.last().is_some_and(|value| matches!(value.kind(), "anonymous_function" | "arrow_function"))
}

/// Whether no object can be got out of a value.
fn is_plain_data(w: &Walker, value: ExprId) -> bool {
    value == NOTHING || matches!(w.expr(value), Expr::Builtin { arguments, .. } if w.items(arguments) == [NOTHING])
}

/// An array in which each key has a value of its own kind.
pub(super) fn record(w: &mut Walker, fields: Vec<(Piece, ExprId)>) -> ExprId {
    let scope = w.open(Some(w.scope), ScopeKind::Block);
    let any = w.union(&Vec::from_iter(fields.iter().map(|&(_, value)| value)));
    let all = fields.first().map(|(first, _)| (first.part(&first.text[..0]), any));
    for (key, value) in fields.into_iter().filter(|(key, _)| !key.text.is_empty()).chain(all) {
        w.bind_at(scope, (&format!("{ALL_VALUES}{}", key.text), key.at), BindingKind::Variable, value, 0);
    }
    w.add(Expr::Scope(scope))
}

/// What indexing gives. A literal key is a member of that, which no edge comes from.
pub(super) fn item(w: &mut Walker, array: ExprId, key: Option<Node>) -> ExprId {
    let any = w.wrap(Expr::Item, array);
    match key.and_then(plain_string).filter(|_| any != UNKNOWN) {
        Some(key) => w.member_at(any, &format!("{ALL_VALUES}{}", key.text), key.at, Usage::Implied),
        None => any,
    }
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
    let array = w.visit_all(node.children().filter(|&it| !is_plain_key(it))).first().copied().unwrap_or(UNKNOWN);
    match node.children().nth(1).filter(|index| index.kind() == "integer").and_then(|it| it.text().parse::<u8>().ok()) {
        Some(index) => w.part(array, index.into()),
        None => item(w, array, node.children().nth(1)),
    }
}
