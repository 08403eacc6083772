//! Narrows the namesakes of a definition to its kin: those that could be fragments of the same thing, going by their
//! qualified names and scopes. They are indexed, since a generated file may have thousands of namesakes.

use rustc_hash::FxHashMap;

use crate::lang::{Joining, Language};
use crate::model::{SymbolIndex, SymbolKind};
use crate::workspace::{Definition, File};

/// The one scope that a definition's kin must share, or anywhere.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Reach {
    Parent(Option<SymbolIndex>),
    Anywhere,
}

/// All that decides who a definition's kin are.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Traits {
    /// Empty where it does not count.
    qualified_name: String,
    reach: Reach,
    has_owner: bool,
    kind: SymbolKind,
    is_part: bool,
}

/// Numbers the namesakes as they were given.
pub(super) struct KinIndex {
    rule: Joining,
    traits: Vec<Traits>,
    by_name: FxHashMap<String, FxHashMap<Reach, Vec<usize>>>,
    /// Each namesake under every shorter end of its qualified name.
    by_ending: FxHashMap<String, Vec<usize>>,
}

impl KinIndex {
    /// It answers for those of `namesakes` that stand in `own`.
    pub fn new(language: &Language, own: &File, namesakes: &[Definition]) -> KinIndex {
        let rule = language.fragments.joining;
        let mut index =
            KinIndex { rule, traits: Vec::new(), by_name: FxHashMap::default(), by_ending: FxHashMap::default() };
        for (number, definition) in namesakes.iter().enumerate() {
            let symbol = definition.symbol();
            let is_in_part = symbol.parent.is_some_and(|parent| definition.facts.symbol(parent).is_part);
            let is_confined =
                matches!(rule, Joining::SameScope | Joining::Marked) && definition.file.path == own.path && !is_in_part;
            let reach = if is_confined { Reach::Parent(symbol.parent) } else { Reach::Anywhere };
            let qualified_name = if rule == Joining::Blocks { String::new() } else { definition.qualified_name() };
            index.by_name.entry(qualified_name.clone()).or_default().entry(reach).or_default().push(number);
            if rule == Joining::Linked {
                endings(&qualified_name).for_each(|it| index.by_ending.entry(it.to_owned()).or_default().push(number));
            }
            let (has_owner, kind, is_part) = (symbol.owner.is_some(), symbol.kind, symbol.is_part);
            index.traits.push(Traits { qualified_name, reach, has_owner, kind, is_part });
        }
        index
    }

    pub fn traits(&self, number: usize) -> &Traits {
        &self.traits[number]
    }

    /// In order, and with those that have these very traits.
    pub fn kin(&self, own: &Traits) -> Vec<usize> {
        let by_reach = &self.by_name[&own.qualified_name];
        let mut kin: Vec<usize> = match own.reach {
            Reach::Anywhere => by_reach.values().flatten().copied().collect(),
            parent => [parent, Reach::Anywhere].iter().filter_map(|it| by_reach.get(it)).flatten().copied().collect(),
        };
        // After `using namespace shop`, `Cart::total` is the body of `shop::Cart::total`.
        if self.rule == Joining::Linked {
            kin.extend(self.by_ending.get(&own.qualified_name).filter(|_| own.has_owner).into_iter().flatten());
            let shorter = endings(&own.qualified_name).filter_map(|ending| self.by_name.get(ending));
            kin.extend(shorter.flat_map(|it| it.values().flatten()).filter(|&&other| self.traits[other].has_owner));
        }
        kin.retain(|&other| self.is_of_same_sort(own, &self.traits[other]));
        kin.sort_unstable();
        kin
    }

    fn is_of_same_sort(&self, a: &Traits, b: &Traits) -> bool {
        let class = |kind: SymbolKind| (kind.is_callable(), kind.is_value(), kind == SymbolKind::Macro, kind.is_type());
        match self.rule {
            Joining::Linked => class(a.kind) == class(b.kind),
            Joining::Marked => (a.kind, a.is_part) == (b.kind, b.is_part),
            Joining::Blocks | Joining::Extensions | Joining::SameScope => true,
        }
    }
}

/// For `a.b.c`, `b.c` and `c`.
fn endings(name: &str) -> impl Iterator<Item = &str> {
    name.match_indices('.').map(|(dot, _)| &name[dot + 1..])
}
