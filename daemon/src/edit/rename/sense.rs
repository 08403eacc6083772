//! What a use means, in a form that can be compared between two versions of the workspace.

use super::scopes::is_member;
use crate::model::uses::Reference;
use crate::model::{RelPath, Span, SymbolIndex};
use crate::resolve::{Resolver, Unit, Value};

/// A rename adds and removes no symbol, so this names one before and after it.
pub(super) type SymbolKey = (RelPath, SymbolIndex);

#[derive(Clone, Debug)]
pub(super) struct Sense {
    /// Where the name begins, with its marks.
    pub at: u32,
    pub is_member: bool,
    /// In order.
    pub symbols: Vec<SymbolKey>,
    /// It may mean something else too.
    pub is_open: bool,
    /// Nothing in the workspace binds it, so it is a library's or nobody's.
    pub is_foreign: bool,
}

impl Sense {
    pub fn of(resolver: &mut Resolver, unit: &Unit, reference: Reference) -> Sense {
        let meaning = resolver.resolve(unit, reference.expr);
        let key = |(unit, index)| (resolver.unit(unit).file.path.clone(), index);
        let mut symbols = Vec::from_iter(meaning.symbols().map(key));
        symbols.sort();
        symbols.dedup();
        let name = unit.uses().names.get(reference.name);
        let is_stand_in = |value: &Value| matches!(value, Value::Foreign(own, _) if own == name);
        Sense {
            at: reference.at,
            is_member: is_member(unit.uses(), reference),
            is_open: meaning.is_open || !meaning.suspects.is_empty(),
            is_foreign: symbols.is_empty() && meaning.found.iter().all(|it| is_stand_in(&it.value)),
            symbols,
        }
    }

    /// What the same use means in another version of its file, where it begins at `at`. None if no use does.
    pub fn again(&self, resolver: &mut Resolver, unit: &Unit, at: u32) -> Option<Sense> {
        let uses = unit.uses();
        let here = uses.references_in(Span { start: at, end: at + 1 });
        let same = here.filter(|&it| !uses.is_indirect(it) && is_member(uses, it) == self.is_member).last()?;
        Some(Sense::of(resolver, unit, same))
    }

    /// Whether a use still means all that it did, and nothing else.
    pub fn is_kept_by(&self, later: &Sense) -> bool {
        self.symbols == later.symbols
            && (self.is_open || !later.is_open)
            && (self.is_open || self.is_foreign || !later.is_foreign)
    }

    /// A symbol that a use has come to mean.
    pub fn gained_by<'l>(&self, later: &'l Sense) -> Option<&'l SymbolKey> {
        later.symbols.iter().find(|it| !self.symbols.contains(it))
    }
}
