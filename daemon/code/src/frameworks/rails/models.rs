//! Names the rule of the edges to scopes and associations, which the language finds by itself.

use crate::frameworks::common::*;
use crate::model::uses::Reference;
use crate::model::wiring::{WiredLink, Wiring};
use crate::model::{EdgeKind, Name};
use crate::resolve::{Resolver, SymbolId, Unit};

/// Their links only mark the names of what they declare.
pub const SCOPE: Rule = Rule { name: "rails scope", follow: |_, _, _| Vec::new() };
pub const ASSOCIATION: Rule = Rule { name: "rails association", follow: |_, _, _| Vec::new() };
pub const MEMBERS: Relay = Relay { term: "@@:@model", names, follow };

/// The index lists the files with such links under the term of [`MEMBERS`].
const KEY: &str = "@model";

pub fn read(code: Code, wiring: &mut Wiring) {
    for call in code.calls().filter(|call| call.receiver.is_none()) {
        let rule = match call.name.text() {
            "scope" => SCOPE,
            "belongs_to" | "has_one" | "has_many" | "has_and_belongs_to_many" => ASSOCIATION,
            _ => continue,
        };
        let Some(first) = call.argument(0) else { continue };
        let name = code.facts.symbol_at(first.start()).map(|symbol| code.facts.symbol(symbol).name_span);
        wiring.links.extend(name.filter(|&it| first.span().encloses(it)).map(|at| WiredLink::new(rule.name, at, KEY)));
    }
}

fn rule_of(resolver: &Resolver, member: SymbolId) -> Option<&'static str> {
    let home = resolver.unit(member.0);
    let links = home.facts.wiring.links_in(resolver.symbol(member).name_span);
    [SCOPE.name, ASSOCIATION.name].into_iter().find(|rule| links.iter().any(|link| link.rule == rule))
}

fn names(resolver: &mut Resolver, member: SymbolId) -> Vec<Name> {
    Vec::from_iter(rule_of(resolver, member).map(|_| resolver.symbol(member).name.clone()))
}

fn follow(resolver: &mut Resolver, unit: &Unit, reference: Reference) -> Vec<(&'static str, EdgeKind, SymbolId)> {
    let meaning = resolver.resolve(unit, reference.expr);
    meaning.symbols().filter_map(|member| Some((rule_of(resolver, member)?, reference.kind, member))).collect()
}
