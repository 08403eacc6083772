//! Sorts the direct uses of a change as a reviewer needs them: what is still broken, what is used from outside the
//! diff, and what no test reaches.

use std::cmp::Reverse;

use rustc_hash::{FxHashMap, FxHashSet};

use super::reach::Reach;
use super::reached::{Dependence, DependentKey, Reached};
use super::subject::{ChangeKind, FormerSubject, Subject};
use crate::model::{Evidence, SymbolKind};
use crate::workspace::Definition;

#[derive(Default)]
pub struct Review {
    /// Known uses of a name that is gone, and known calls that no longer fit. Tests come last.
    pub broken: Vec<Reached>,
    /// The same among leads, the likeliest first.
    pub maybe_broken: Vec<Reached>,
    /// Leads to a name that is gone which are too weak to list, such as a string that spells a private field.
    pub unlikely: usize,
    pub used_outside: Vec<OutsideUses>,
    pub untested: Vec<Untested>,
    /// Direct uses, tests included.
    pub known_uses: usize,
    pub leads: usize,
    /// The known uses that stand in changed code and are not broken.
    pub uses_in_diff: usize,
}

/// The uses of one subject in unchanged code outside tests.
pub struct OutsideUses {
    pub subject: usize,
    /// Known uses, then leads by likelihood.
    pub places: Vec<Reached>,
    pub known: usize,
}

pub struct Untested {
    pub subject: usize,
    /// A test may yet lie behind a lead, or further away than the walk went.
    pub is_open_ended: bool,
}

pub(super) fn of(subjects: &[Subject], reach: &Reach) -> Review {
    if subjects.iter().any(|subject| subject.change == ChangeKind::Planned) {
        return Review::default();
    }
    let fragments = subjects
        .iter()
        .flat_map(|it| it.group.iter().flat_map(|group| &group.fragments).map(|part| (key(part), it.change)));
    let changed: FxHashMap<DependentKey, ChangeKind> = fragments.collect();
    let top_levels: FxHashSet<_> =
        subjects.iter().filter(|it| it.group.is_none() && it.former.is_none()).map(|it| &it.path).collect();
    let is_in_diff = |place: &Reached| match &place.from {
        None => top_levels.contains(&place.file.path),
        // A type that was edited does not stand for its members, as one that was added does.
        Some(from) => std::iter::successors(Some(from.clone()), Definition::parent).any(|outer| {
            let is_whole = |change| outer == *from || outer.symbol().kind.is_callable() || change == ChangeKind::Added;
            changed.get(&key(&outer)).copied().is_some_and(is_whole)
        }),
    };

    let mut review = Review { untested: untested(subjects, reach), ..Review::default() };
    let (mut outside, mut suspects) =
        (FxHashMap::<usize, Vec<Reached>>::default(), FxHashMap::<usize, usize>::default());
    for place in &reach.found {
        let Some(at) = place.subject else { continue };
        let (subject, is_lead) = (&subjects[at], place.evidence.is_lead());
        *(if is_lead { &mut review.leads } else { &mut review.known_uses }) += 1;
        match (place.is_broken(), is_lead) {
            (true, false) => review.broken.push(place.clone()),
            (true, true) if is_unlikely(subject, place) => review.unlikely += 1,
            (true, true) => {
                *suspects.entry(at).or_default() += 1;
                review.maybe_broken.push(place.clone());
            }
            _ if place.now.is_none() && is_in_diff(place) => review.uses_in_diff += usize::from(!is_lead),
            _ if place.is_test() || place.is_import() && subject.group.is_some() => {}
            _ => outside.entry(at).or_default().push(place.clone()),
        }
    }
    review.broken.sort_by_key(|place| (place.is_test(), place.urgency(), place.is_import()));
    // A name that few places spell is less likely to be a library's too.
    review.maybe_broken.sort_by_key(|it| (it.evidence, it.subject.map(|at| suspects[&at]), it.is_test()));
    review.used_outside = Vec::from_iter(outside.into_iter().map(|(subject, mut places)| {
        places.sort_by_key(|place| (place.certainty(), place.file.path == subjects[subject].path));
        OutsideUses { subject, known: places.iter().filter(|place| !place.evidence.is_lead()).count(), places }
    }));
    review.used_outside.sort_by_key(|uses| {
        let subject = &subjects[uses.subject];
        let keeps_behaviour = matches!(subject.change, ChangeKind::Renamed | ChangeKind::Moved);
        let is_function = subject.definition().is_none_or(|it| it.symbol().kind.is_callable());
        let is_top_level = subject.group.is_none() && subject.former.is_none();
        let group = (uses.known == 0, keeps_behaviour, is_top_level, !is_function, subject.change);
        (group, Reverse(uses.known), uses.places[0].evidence, uses.subject)
    });
    review
}

fn key(definition: &Definition) -> DependentKey {
    (definition.file.path.clone(), Some(definition.index))
}

/// Whether a lead stands where a private name could not be seen, or is a string that spells a field.
fn is_unlikely(subject: &Subject, place: &Reached) -> bool {
    let Some((FormerSubject { path, language, .. }, symbol)) =
        subject.former.as_ref().and_then(|it| Some((it, it.symbol()?)))
    else {
        return false;
    };
    let is_near =
        *path == place.file.path || language.changes.folder_shares_names && path.folder() == place.file.path.folder();
    let is_string = place.evidence == Evidence::Text;
    let is_hidden = !symbol.is_public || subject.is_test() && !place.is_test();
    is_string && symbol.kind.is_value()
        || !is_near
            && is_hidden
            && (is_string || place.evidence != Evidence::Name { candidates: 1 } || symbol.kind.is_value())
}

/// The functions and classes with new behaviour that no test is known to reach, the surest first.
fn untested(subjects: &[Subject], reach: &Reach) -> Vec<Untested> {
    let (tested, open_ended) = (reach.graph.tested(), reach.graph.open_ended());
    let mut untested = Vec::from_iter(subjects.iter().enumerate().filter_map(|(at, subject)| {
        let definition = subject.definition()?;
        let (symbol, key) = (definition.symbol(), key(definition));
        let has_code = symbol.kind.is_callable() && !symbol.is_declaration
            || symbol.kind == SymbolKind::Class && subject.change == ChangeKind::Added;
        let is_new = matches!(subject.change, ChangeKind::Signature | ChangeKind::Edited | ChangeKind::Added);
        let is_open_ended = open_ended.contains(&key) || !reach.graph.has_looked_up(&key);
        (has_code && is_new && !subject.is_test() && !tested.contains(&key))
            .then_some(Untested { subject: at, is_open_ended })
    }));
    untested.sort_by_key(|it| it.is_open_ended);
    untested
}

impl Reached {
    /// Whether it cannot work as it stands, if it is a use of the subject at all.
    fn is_broken(&self) -> bool {
        // A method may stop overriding one that has a body of its own.
        let has_body = || self.from.as_ref().is_some_and(|base| !base.symbol().is_declaration);
        self.misfit.is_some() || self.is_dangling && !(self.link == Dependence::Base && has_body())
    }
}
