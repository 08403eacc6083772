//! Declared types, and how they combine with those of docblocks.

use super::names;
use crate::model::uses::*;
use crate::syntax::lower::{Node, Walker};

/// A call of this [`Expr::Builtin`] gives the better of two types: a declared one, and one from a docblock.
pub const REFINEMENT: &str = "@refined";

/// A call of this one gives a declared value, with what the value that is returned for it shows besides.
pub const INFERENCE: &str = "@inferred";

pub(super) fn native(w: &mut Walker, node: Node) -> ExprId {
    match node.kind() {
        "named_type" => names::class(w, node.first(), Usage::Type),
        "primitive_type" => match node.text().to_ascii_lowercase().as_str() {
            "array" => array_of(w, UNKNOWN),
            "mixed" | "object" | "callable" | "iterable" => UNKNOWN,
            _ => NOTHING,
        },
        "bottom_type" => NOTHING,
        _ => {
            let parts = node.children().map(|part| native(w, part)).collect();
            union(w, parts)
        }
    }
}

/// An intersection has the members of all its parts, so it is a union too.
pub(super) fn union(w: &mut Walker, mut parts: Vec<ExprId>) -> ExprId {
    parts.retain(|&part| part != NOTHING);
    if parts.is_empty() { NOTHING } else { w.union(&parts) }
}

pub(super) fn array_of(w: &mut Walker, class: ExprId) -> ExprId {
    let item = w.wrap(Expr::Instance, class);
    w.builtin("list", &[item])
}

/// A value of the type that is declared or documented. None if that says less than the code around it may, as `array`
/// and `mixed` do.
pub(super) fn declared(w: &mut Walker, node: Option<Node>, documented: Option<ExprId>) -> Option<ExprId> {
    let (own, any_array) = (node.map(|node| native(w, node)), array_of(w, UNKNOWN));
    let class = match [own, documented].map(|class| class.filter(|&it| it != UNKNOWN && it != any_array)) {
        [Some(NOTHING), Some(documented)] => documented,
        [Some(own), Some(documented)] => {
            let refinement = w.builtin(REFINEMENT, &[]);
            w.call_with(refinement, &[own, documented])
        }
        [own, documented] => own.or(documented)?,
    };
    Some(if class == NOTHING { NOTHING } else { w.add(Expr::Instance(class)) })
}
