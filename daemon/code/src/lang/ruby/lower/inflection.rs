//! The names of classes that Rails derives from other names. A wrong guess is no class of ours, and so gives leads.

use crate::model::uses::*;
use crate::syntax::lower::Walker;

/// Endings of plurals, each with that of the singular. The first that fits counts.
const ENDINGS: &[(&str, &str)] = &[
    ("people", "person"),
    ("children", "child"),
    ("movies", "movie"),
    ("series", "series"),
    ("statuses", "status"),
    ("aliases", "alias"),
    ("sses", "ss"),
    ("ches", "ch"),
    ("shes", "sh"),
    ("xes", "x"),
    ("ies", "y"),
    ("s", ""),
];

pub(super) fn singular(plural: &str) -> String {
    let changed = ENDINGS.iter().find_map(|(ending, own)| Some([plural.strip_suffix(ending)?, own].concat()));
    changed.unwrap_or_else(|| plural.to_owned())
}

pub(super) fn plural(singular: &str) -> String {
    let is_plain = ["ay", "ey", "oy"].iter().any(|ending| singular.ends_with(ending));
    let mut endings = ENDINGS.iter().filter(|(_, own)| !(is_plain && *own == "y"));
    endings.find_map(|(ending, own)| Some([singular.strip_suffix(own)?, ending].concat())).unwrap_or_default()
}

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
