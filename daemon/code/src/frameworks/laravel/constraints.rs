//! The patterns that `where`, its relatives and `Route::pattern` give to parameters, each with that parameter's name.

use super::{declaration, declarations};
use crate::frameworks::common::*;
use crate::model::Name;
use crate::model::wiring::{DeclaredRoute, Spelling, WiredLink};
use crate::resolve::{Resolver, Unit};
use crate::syntax::lower::Node;

/// The words of these declarations are the name of a parameter, and its pattern in all routes.
const PATTERN_KEY: &str = "@pattern";

fn pattern_of(code: Code, node: Node) -> Name {
    code.string(node).unwrap_or(UNREAD_CONSTRAINT.into())
}

/// Those of `['id' => '[0-9]+']`.
pub fn listed(code: Code, array: Node) -> Vec<(Name, Name)> {
    entries(array).filter_map(|it| Some((code.string(it.label?)?, pattern_of(code, it.value)))).collect()
}

/// Those of a call that names its parameters first, as `where('id', '[0-9]+')` and `whereNumber('id')` do.
pub fn of_call(code: Code, call: CallSite) -> Vec<(Name, Name)> {
    let pattern: Name = match (call.name.text(), call.argument(1)) {
        ("where" | "pattern", Some(pattern)) => pattern_of(code, pattern),
        ("whereNumber", _) => r"\d+".into(),
        ("whereAlpha", _) => converter_pattern("alpha").into(),
        ("whereAlphaNumeric", _) => "[a-zA-Z0-9]+".into(),
        ("whereUuid", _) => converter_pattern("uuid").into(),
        ("whereUlid", _) => "[a-zA-Z0-9]{26}".into(),
        ("whereIn", Some(values)) => {
            Vec::from_iter(one_or_many(values).into_iter().map(|it| pattern_of(code, it))).join("|").into()
        }
        _ => return Vec::new(),
    };
    let names = call.argument(0).into_iter().flat_map(one_or_many).filter_map(|it| code.string(it));
    names.map(|name| (name, pattern.clone())).collect()
}

/// What `Route::pattern` and `Route::patterns` declare.
pub fn declared(code: Code, call: CallSite) -> Vec<WiredLink> {
    let all = match (call.name.text(), call.argument(0)) {
        ("pattern", _) => of_call(code, call),
        ("patterns", Some(array)) => listed(code, array),
        _ => Vec::new(),
    };
    let link = |(name, pattern): (Name, Name)| WiredLink {
        words: vec![Spelling::of(&name), Spelling::of(&pattern)],
        ..declaration(call.name.span(), PATTERN_KEY)
    };
    all.into_iter().map(link).collect()
}

/// Gives routes the patterns that are declared for all. Their own count before these.
pub fn add_global(resolver: &mut Resolver, unit: &Unit, routes: &mut [DeclaredRoute]) {
    let all = declarations(resolver, unit, PATTERN_KEY);
    for route in routes {
        route.constraints.splice(..0, all.iter().map(|(_, link)| (link.word(0).into(), link.word(1).into())));
    }
}
