//! What a look-up asks for, and what it finds.

use rustc_hash::FxHashSet;

use super::crowds::MAX_NAMESAKES;
use super::{NameKinds, Semantics, SymbolId, Value};
use crate::model::uses::Usage;

/// Which of the things that share a name a use can mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Want {
    Any,
    Type,
    /// A type, or else a value that holds one.
    Base,
    Value,
    Callable,
    /// As `Callable`, but never a variable or a field.
    Method,
    Constructor,
    Macro,
}

/// What a name stands for.
#[derive(Clone, Debug, Default)]
pub struct Meaning {
    pub found: Vec<Referent>,
    /// Whether it may be something else as well, for all that the source shows.
    pub is_open: bool,
    /// Symbols that it may be, even if it is not open.
    pub suspects: Vec<SymbolId>,
}

/// One of the things that a name stands for.
#[derive(Clone, Debug)]
pub struct Referent {
    /// None for a local variable, a module or something of a library's.
    pub symbol: Option<SymbolId>,
    pub value: Value,
    /// How far up the receiver's ancestors it was found.
    pub distance: u16,
}

impl Want {
    pub(crate) fn of(usage: Usage, rules: &Semantics) -> Want {
        match usage {
            Usage::Value | Usage::Keyword => Want::Value,
            Usage::Call | Usage::Callable if rules.name_kinds == NameKinds::MethodsApart => Want::Method,
            Usage::Call | Usage::Callable | Usage::Unspelled => Want::Callable,
            Usage::Macro => Want::Macro,
            Usage::Type | Usage::Qualifier => Want::Type,
            Usage::Inherit => Want::Base,
            Usage::Import | Usage::Implied => Want::Any,
        }
    }
}

impl Meaning {
    pub(crate) fn of(value: Value) -> Meaning {
        Meaning::sure(vec![Referent { symbol: None, value, distance: 0 }])
    }

    pub(crate) fn sure(found: Vec<Referent>) -> Meaning {
        Meaning { found, ..Meaning::default() }
    }

    /// Nothing was found, and something may have been missed.
    pub(crate) fn missing() -> Meaning {
        Meaning { is_open: true, ..Meaning::default() }
    }

    pub(crate) fn unknown() -> Meaning {
        Meaning { is_open: true, ..Meaning::of(Value::Unknown) }
    }

    pub fn is_found(&self) -> bool {
        !self.found.is_empty()
    }

    pub(crate) fn add(&mut self, other: Meaning) {
        // Of very many, those with a new symbol are not compared with all the others.
        let mut symbols: Option<FxHashSet<_>> =
            (other.found.len() > MAX_NAMESAKES).then(|| self.found.iter().map(|known| known.symbol).collect());
        for found in other.found {
            let is_new = symbols.as_mut().is_some_and(|symbols| symbols.insert(found.symbol));
            if is_new || !self.found.iter().any(|known| known.symbol == found.symbol && known.value == found.value) {
                self.found.push(found);
            }
        }
        self.is_open |= other.is_open;
        self.suspects.extend(other.suspects);
        self.suspects.sort_unstable();
        self.suspects.dedup();
    }

    /// Keeps the values, and gives up the claim to know which symbol is meant.
    pub(crate) fn undecided(mut self) -> Meaning {
        self.suspects.extend(self.found.iter_mut().filter_map(|found| found.symbol.take()));
        self
    }

    pub fn value(&self) -> Value {
        match &self.found[..] {
            [] => Value::Unknown,
            [only] => only.value.clone(),
            several => Value::union(several.iter().map(|found| found.value.clone())),
        }
    }

    pub fn symbols(&self) -> impl Iterator<Item = SymbolId> {
        self.found.iter().filter_map(|found| found.symbol)
    }
}
