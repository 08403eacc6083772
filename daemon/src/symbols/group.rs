//! Finds a symbol's group: all the definitions, called fragments, that make up one thing, such as a C function's
//! prototype and its body.
//!
//! There are three steps: [find](super::namesakes) the definitions of the same name, [keep](super::kin) those of the
//! same scope, and [join](super::joining) them. That is done for all the namesakes of a file at once and remembered, so
//! listing them all costs no more than their number.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::joining::groups_among;
use super::kin::KinIndex;
use super::namesakes::Namesakes;
use crate::model::{Handle, SymbolIndex};
use crate::workspace::{Definition, File, Snapshot};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Group {
    /// Never empty. The primary fragment is first; the others follow by path and position.
    pub fragments: Vec<Definition>,
}

impl Group {
    pub fn primary(&self) -> &Definition {
        &self.fragments[0]
    }

    pub fn handle(&self) -> Handle {
        self.primary().handle()
    }

    pub fn contains(&self, definition: &Definition) -> bool {
        self.fragments.contains(definition)
    }
}

pub fn group_of(snapshot: &Snapshot, definition: &Definition) -> Group {
    let Some(fragments) = fragments_of(snapshot, definition) else {
        return Group { fragments: vec![definition.clone()] };
    };
    Group { fragments: fragments.iter().filter_map(|it| restore(snapshot, it, definition)).collect() }
}

/// The primary fragment of a definition's group, at a cost that does not grow with the group.
pub fn primary_of(snapshot: &Snapshot, definition: &Definition) -> Definition {
    let fragments = fragments_of(snapshot, definition);
    let primary = fragments.and_then(|all| all.iter().find_map(|it| restore(snapshot, it, definition)));
    primary.unwrap_or_else(|| definition.clone())
}

/// A definition without its facts, so that remembering it keeps none in memory.
pub type Fragment = (File, SymbolIndex);

/// None if the fragment's file is changing, which the snapshot then reports.
fn restore(snapshot: &Snapshot, (file, index): &Fragment, known: &Definition) -> Option<Definition> {
    if file.path == known.file.path {
        return Some(known.sibling(*index));
    }
    Some(Definition { file: file.clone(), facts: snapshot.facts(file).ok()?, index: *index })
}

/// The fragments of a definition's group, in its order. None if the definition is the only one.
pub fn fragments_of(snapshot: &Snapshot, definition: &Definition) -> Option<Arc<[Fragment]>> {
    let namesakes = Namesakes::of(snapshot, definition)?;
    let groups = snapshot.memoize(namesakes.key(), Groups::held_bytes, || Groups::find(snapshot, &namesakes));
    groups.0.get(&definition.index).cloned()
}

/// The groups of one file's namesakes, but for those that stand alone.
#[derive(Default)]
struct Groups(FxHashMap<SymbolIndex, Arc<[Fragment]>>);

impl Groups {
    fn find(snapshot: &Snapshot, namesakes: &Namesakes) -> Groups {
        let (all, mut groups) = (namesakes.all(snapshot), Groups::default());
        if all.len() < 2 || !all.iter().any(|it| it.symbol().is_part) {
            return groups;
        }
        let index = KinIndex::new(namesakes.language, namesakes.file(), &all);
        let mut by_traits = FxHashMap::<_, Vec<SymbolIndex>>::default();
        for (number, own) in all.iter().enumerate().filter(|(_, it)| it.file.path == namesakes.file().path) {
            by_traits.entry(index.traits(number)).or_default().push(own.index);
        }
        // Kinship is not transitive, so a group counts only for those among whose own kin it was found.
        let mut by_kin = FxHashMap::<Vec<usize>, FxHashSet<SymbolIndex>>::default();
        by_traits.into_iter().for_each(|(traits, own)| by_kin.entry(index.kin(traits)).or_default().extend(own));
        for (kin, own) in by_kin {
            for group in groups_among(snapshot, kin.into_iter().map(|number| &all[number]).collect()) {
                let is_own = |it: &&&Definition| it.file.path == namesakes.file().path && own.contains(&it.index);
                if group.len() > 1 {
                    let fragments: Arc<[Fragment]> = group.iter().map(|it| (it.file.clone(), it.index)).collect();
                    groups.0.extend(group.iter().filter(is_own).map(|it| (it.index, fragments.clone())));
                }
            }
        }
        groups
    }

    fn held_bytes(&self) -> usize {
        let share = |group: &Arc<[Fragment]>| size_of_val(&**group).div_ceil(Arc::strong_count(group));
        self.0.values().map(|group| size_of::<(SymbolIndex, Arc<[Fragment]>)>() + share(group)).sum()
    }
}
