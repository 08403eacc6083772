//! Finds the places that only repeat another, and so change if that does: a closing tag, the second name of
//! `total as total`, and the entries of a list of exports.

use rustc_hash::FxHashMap;

use super::leftovers::LeftoverReason;
use super::sheet::{Part, Place, Verdict};
use super::spelling::{sides, tag_before};
use crate::lang::Language;
use crate::model::uses::{BindingKind, FILE_SCOPE};
use crate::model::{EdgeKind, Surrounding, Text};
use crate::resolve::Unit;

pub(super) fn mark(language: &Language, unit: &Unit, text: &Text, name: &str, places: &mut [Place]) {
    let uses = unit.uses();
    let starting = FxHashMap::from_iter(places.iter().enumerate().map(|(number, it)| (it.span.start, number)));
    for alias in uses.bindings_of(name).iter().filter(|it| it.kind == BindingKind::Alias) {
        let imported = uses.reference(alias.value).filter(|it| it.kind == EdgeKind::Import && it.at != alias.at);
        if let (Some(&own), Some(&leader)) = (starting.get(&alias.at), imported.and_then(|it| starting.get(&it.at)))
            && places[own].part == Part::Whole
            && places[own].verdict != Verdict::Certain
            && places[own].sense.is_none()
            && places[leader].sense.is_some()
        {
            places[own].verdict = Verdict::Follows(leader);
        }
    }
    let exported = uses.bindings_named(name, FILE_SCOPE).first().and_then(|it| starting.get(&it.at)).copied();
    let lists = language.naming.export_list.map_or(&[][..], |list| unit.symbols_named(list));
    let mut open_tags = FxHashMap::default();
    for (number, place) in places.iter_mut().enumerate() {
        let is_listed = || lists.iter().any(|&list| unit.facts.symbol(list).span.encloses(place.span));
        let is_unread = place.sense.is_none() && unit.facts.surroundings.at(place.span.start) != Surrounding::Comment;
        let leader = match tag_before(sides(text, place.span).0) {
            Some((false, path)) if place.sense.is_some() => {
                open_tags.insert(path, number);
                None
            }
            Some((true, path)) if is_unread => open_tags.get(path).copied(),
            _ => exported.filter(|_| place.verdict == Verdict::Left(LeftoverReason::String) && is_listed()),
        };
        place.verdict = leader.filter(|&it| it != number).map_or(place.verdict, Verdict::Follows);
    }
}
