//! Chooses among files that each define a method or a constant in one class. The one that is loaded last wins, and the
//! text does not show which that is.

use super::classes::Member;
use crate::resolve::paths::shared_folders;
use crate::resolve::{Meaning, Resolver, Unit};

/// Takes the definition in the file of the use, or else the nearest in production code, as several applications in one
/// repository need. The others are suspects.
pub(super) fn choose(
    resolver: &mut Resolver,
    from: &Unit,
    definitions: Vec<Member>,
    mut meaning_of: impl FnMut(&mut Resolver, &Member) -> Meaning,
) -> Meaning {
    let nearness =
        |unit: &Unit| (unit.id == from.id, !unit.is_test(None), shared_folders(&unit.file.path, &from.file.path));
    let best = definitions.iter().map(|(unit, _)| nearness(unit)).max();
    let (near, far): (Vec<_>, Vec<_>) = definitions.iter().partition(|(unit, _)| Some(nearness(unit)) == best);
    let mut meaning = Meaning::default();
    near.iter().for_each(|definition| meaning.add(meaning_of(resolver, definition)));
    if near.iter().any(|(unit, _)| unit.id != near[0].0.id) {
        meaning = meaning.undecided();
    }
    meaning.suspects.extend(far.iter().filter_map(|(unit, binding)| Some((unit.id, binding.symbol?))));
    meaning
}
