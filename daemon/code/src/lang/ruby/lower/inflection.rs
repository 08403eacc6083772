//! The names of classes that Rails derives from other names. A wrong guess is no class of ours, and so gives leads.

use crate::model::uses::*;
use crate::syntax::lower::Walker;

/// `Admin::HatRequest` for `admin/hat_request`.
pub fn camel_case(name: &str) -> String {
    let capitalised =
        |word: &str| String::from_iter(word.chars().take(1).flat_map(char::to_uppercase).chain(word.chars().skip(1)));
    Vec::from_iter(name.split('/').map(|part| String::from_iter(part.split('_').map(capitalised)))).join("::")
}

/// The constant at a path that the text does not spell.
pub(super) fn implied_constant(w: &mut Walker, path: &str, at: u32) -> ExprId {
    constant(w, path, |_| (at, Usage::Implied))
}

/// The constant at a path that a string spells from the offset `at` on.
pub(super) fn quoted_constant(w: &mut Walker, path: &str, at: u32) -> ExprId {
    constant(w, path, |offset| (at + offset, Usage::Value))
}

fn constant(w: &mut Walker, path: &str, place: impl Fn(u32) -> (u32, Usage)) -> ExprId {
    let (mut of, mut offset) = (None, 0);
    for name in path.split("::") {
        let (at, usage) = place(offset);
        of = Some(match of {
            None if name.is_empty() => w.add(Expr::Global),
            _ if !name.starts_with(char::is_uppercase) => return UNKNOWN,
            None => w.name_at(name, at, usage),
            Some(of) => w.member_at(of, name, at, usage),
        });
        offset += name.len() as u32 + 2;
    }
    of.unwrap_or(UNKNOWN)
}
