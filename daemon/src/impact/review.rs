//! Sorts the direct uses of a change as a reviewer needs them: what is still broken, what is used from outside the
//! diff, and what no test reaches.

use std::cmp::Reverse;

use rustc_hash::{FxHashMap, FxHashSet};

use super::reach::Reach;
use super::reached::{Dependence, DependentKey, Reached};
use super::selection::Selection;
use super::subject::{ChangeKind, FormerSubject, Subject};
use crate::graph::resolve_at;
use crate::model::{Evidence, SymbolKind};
use crate::unseen::{Account, Inquiry, Sought};
use crate::workspace::{Definition, Snapshot};

/// A lead that may mean no more definitions than this is worth a look wherever it stands.
const FEW_CANDIDATES: u32 = 2;

#[derive(Default)]
pub struct Review {
    /// Known uses of a name that is gone, and known calls that no longer fit. Tests come last.
    pub broken: Vec<Reached>,
    /// The same among leads, the likeliest first.
    pub maybe_broken: Vec<Reached>,
    /// Leads to a name that is gone which are too weak to list, such as a string that spells a private field.
    pub unlikely: usize,
    /// Where text that gives no edges spells a name that nothing defines any more.
    pub spelled_still: Account,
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
    /// The selection of tests does not rule out that one runs it.
    pub is_open_ended: bool,
}

pub(super) fn of(snapshot: &Snapshot, subjects: &[Subject], reach: &Reach, selection: Option<&Selection>) -> Review {
    if subjects.iter().any(|subject| subject.change == ChangeKind::Planned) {
        return Review::default();
    }
    let fragments = subjects
        .iter()
        .flat_map(|it| it.group.iter().flat_map(|group| &group.fragments).map(|part| (key(part), it.change)));
    let changed: FxHashMap<DependentKey, ChangeKind> = fragments.collect();
    let top_levels: FxHashSet<_> =
        subjects.iter().filter(|it| it.group.is_none() && it.before().is_none()).map(|it| &it.path).collect();
    let is_in_diff = |place: &Reached| match &place.from {
        None => top_levels.contains(&place.file.path),
        // A type that was edited does not stand for its members, as one that was added does.
        Some(from) => std::iter::successors(Some(from.clone()), Definition::parent).any(|outer| {
            let is_whole = |change| outer == *from || outer.symbol().kind.is_callable() || change == ChangeKind::Added;
            changed.get(&key(&outer)).copied().is_some_and(is_whole)
        }),
    };

    let spelled_still = spelled_still(snapshot, subjects, reach);
    let mut review = Review { spelled_still, untested: untested(subjects, reach, selection), ..Review::default() };
    let (mut outside, mut suspects) =
        (FxHashMap::<usize, Vec<Reached>>::default(), FxHashMap::<usize, usize>::default());
    for place in &reach.found {
        let Some(at) = place.subject else { continue };
        let (subject, is_lead) = (&subjects[at], place.evidence.is_lead());
        *(if is_lead { &mut review.leads } else { &mut review.known_uses }) += 1;
        match (place.is_broken(), is_lead) {
            (true, false) => review.broken.push(place.clone()),
            (true, true) if is_unlikely(snapshot, subject, place) => review.unlikely += 1,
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
        let is_function = subject.definition().is_none_or(|it| it.symbol().kind.is_callable() || it.is_route());
        let is_top_level = subject.group.is_none() && subject.before().is_none();
        let group = (uses.known == 0, keeps_behaviour, is_top_level, !is_function, subject.change);
        (group, Reverse(uses.known), uses.places[0].evidence, uses.subject)
    });
    review
}

fn key(definition: &Definition) -> DependentKey {
    (definition.file.path.clone(), Some(definition.index))
}

/// Whether a lead likelier means something else: it is a string that spells a field, stands where a private name could
/// not be seen, or has a common name in a file that never mentions the owner.
fn is_unlikely(snapshot: &Snapshot, subject: &Subject, place: &Reached) -> bool {
    let parent = subject.definition().and_then(Definition::parent);
    let former = subject.former.as_ref();
    let Some(symbol) = former.and_then(FormerSubject::symbol).or(subject.definition().map(Definition::symbol)) else {
        return false;
    };
    let owner = former.map_or(parent.as_ref().map(|it| it.symbol().name.as_str()), FormerSubject::owner);
    let knows_owner = || {
        owner.is_some_and(|name| snapshot.facts(&place.file).is_ok_and(|facts| facts.uses.names.find(name).is_some()))
    };
    let home = former.map_or(&subject.path, |former| &former.path);
    let shares_names = place.file.language.is_some_and(|language| language.changes.folder_shares_names);
    let is_near = *home == place.file.path || shares_names && home.folder() == place.file.path.folder();
    let is_hidden = !is_near && (!symbol.is_public || subject.is_test() && !place.is_test());
    match place.evidence {
        Evidence::Name { candidates: 1 } => is_hidden && symbol.kind.is_value(),
        Evidence::Name { candidates } => is_hidden || candidates > FEW_CANDIDATES && !is_near && !knows_owner(),
        _ => is_hidden || symbol.kind.is_value(),
    }
}

/// Searches the text that gives no edges, such as templates, for the names that nothing defines any more.
fn spelled_still(snapshot: &Snapshot, subjects: &[Subject], reach: &Reach) -> Account {
    let formers = subjects.iter().filter(|it| !it.is_test()).filter_map(|it| it.former.as_ref());
    let gone = formers.filter(|it| it.symbol().is_some() && snapshot.files_defining(it.name()).is_empty());
    let sought = Vec::from_iter(gone.map(|it| Sought::new(it.name(), Some(it.language))));
    if sought.is_empty() {
        return Account::default();
    }
    let direct = reach.found.iter().filter(|place| place.distance == 1);
    let listed = direct.filter_map(|place| Some((&place.file, place.span?.start)));
    Inquiry::new(sought).besides(listed).resolving(resolve_at).account(snapshot)
}

/// The functions and classes with new behaviour that no test is known to reach, the surest first.
fn untested(subjects: &[Subject], reach: &Reach, selection: Option<&Selection>) -> Vec<Untested> {
    let tested = reach.graph.tested();
    let mut untested = Vec::from_iter(subjects.iter().enumerate().filter_map(|(at, subject)| {
        let definition = subject.definition()?;
        let (symbol, key) = (definition.symbol(), key(definition));
        let has_code = symbol.kind.is_callable() && !symbol.is_declaration
            || definition.is_route() && subject.change == ChangeKind::Added
            || symbol.kind == SymbolKind::Class && subject.change == ChangeKind::Added;
        let is_new = matches!(subject.change, ChangeKind::Signature | ChangeKind::Edited | ChangeKind::Added);
        let is_open_ended = selection.is_none_or(|it| it.may_run[at]);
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
