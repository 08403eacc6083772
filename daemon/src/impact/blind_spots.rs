//! Words the reasons why an impact may be incomplete, such as callers beyond the depth that was followed. Without them,
//! a short list would read as "safe to change".

use std::collections::BTreeMap;
use std::fmt::Display;

use rustc_hash::{FxHashMap, FxHashSet};

use super::reach::Reach;
use super::relatives::may_be_called_by_library;
use super::subject::{ChangeKind, Subject, Subjects};
use crate::model::clip;
use crate::source::git;
use crate::unseen::{Account, unread_requests};
use crate::workspace::Snapshot;

const MAX_LISTED: usize = 3;
const MAX_LISTED_BYTES: usize = 120;

pub(super) fn of(snapshot: &Snapshot, subjects: &Subjects, reach: &Reach, unseen: &Account, depth: u32) -> Vec<String> {
    let mut spots = subjects.unseen.clone();
    let pending = snapshot.pending_files();
    spots.extend((pending > 0).then(|| format!("files not indexed yet: {pending}; ask again")));
    if subjects.list.is_empty() {
        return spots;
    }
    let direct_leads = reach.found.iter().filter(|place| place.distance == 1 && place.evidence.is_lead()).count();
    if direct_leads + reach.further_leads > 0 {
        spots.push(format!(
            "leads match by spelling alone and were not followed: {direct_leads} direct, {} further on",
            reach.further_leads
        ));
    }
    if !reach.chance_leads.is_empty() {
        let count = reach.chance_leads.len();
        spots.push(format!(
            "leads from files that never name the handler's class are left out: {count}; usage lists them"
        ));
    }
    spots.extend(unseen.sentences());
    let is_top_level = |it: &&Subject| it.change == ChangeKind::Edited && it.file.is_some() && it.group.is_none();
    let top_levels = subjects.list.iter().filter(is_top_level).filter(|it| !it.is_test()).map(Subject::label);
    spots.extend(listed("for a change outside any symbol, importers are listed and not followed", top_levels));
    let hooks = subjects.list.iter().filter(|it| !it.is_test() && may_be_called_by_library(snapshot, it));
    let hooks = Vec::from_iter(hooks.map(Subject::label));
    spots.extend(listed(
        "a library or the language may call it, through an interface, a base class or an operator",
        &hooks,
    ));
    spots.extend(listed("an entry point, which its framework calls", &reach.entry_points));
    spots.extend(listed("served over the network, so clients outside this workspace may call it", &reach.routes));
    spots.extend((!reach.routes.is_empty()).then(|| unread_requests(snapshot)).flatten());
    // Where a template or the like spells a name, that is the likely user, and a guess would lead away from it.
    let dead_ends = reach.dead_ends.iter().filter(|end| !unseen.may_use(&end.name) && !hooks.contains(&end.label));
    let used: FxHashSet<&String> =
        reach.found.iter().filter(|it| !it.is_test()).filter_map(|it| it.via.last()).collect();
    let is_only_spelled = |it: &Subject| !used.contains(&it.label()) && it.names().any(|name| unseen.may_use(name));
    let direct = reach.found.iter().filter(|place| place.is_route());
    let served: FxHashSet<usize> = direct.filter_map(|place| place.subject).collect();
    let is_declared = |it: &Subject| it.definition().is_some_and(|it| it.is_route() || it.entry_rule().is_some());
    let own = subjects.list.iter().enumerate().filter(|(at, it)| !served.contains(at) && !is_declared(it));
    let mut public = BTreeMap::<&str, Vec<String>>::new();
    for subject in own.map(|(_, it)| it).filter(|it| is_public(it) && !is_only_spelled(it)) {
        let unknown = match snapshot.guests() {
            [] => "public, so code outside this workspace may use it",
            _ => "public, so code outside these repositories may use it",
        };
        public
            .entry(subjects.importers.get(&subject.path).map_or(unknown, String::as_str))
            .or_default()
            .push(subject.label());
    }
    spots.extend(public.into_iter().filter_map(|(why, labels)| listed(why, labels)));
    spots.extend(listed(
        "no known caller outside tests, so perhaps an entry point or called dynamically",
        dead_ends.map(|end| &end.label),
    ));
    if reach.at_full_depth > 0 {
        let count = reach.at_full_depth;
        spots.push(format!("depth {depth} reached; symbols whose users were not looked up: {count}"));
    }
    spots.extend(listed("too much to follow; ask about these by themselves", &reach.cut_off));
    let work_tree = git::Repository::discover(snapshot.root()).map(|repository| repository.work_tree().to_owned());
    if let Some(work_tree) = work_tree.filter(|work_tree| work_tree != snapshot.root().path()) {
        spots.push(format!(
            "the root is a subfolder; the rest of {} was not searched",
            crate::model::escape_path(&work_tree)
        ));
    }
    spots
}

/// `what: a, b (3 times), c and 4 more`; none without items.
pub(super) fn listed(what: &str, items: impl IntoIterator<Item = impl Display>) -> Option<String> {
    let (mut first, mut counts, mut rest) = (Vec::new(), FxHashMap::<String, usize>::default(), 0);
    for item in items.into_iter().map(|item| item.to_string()) {
        match counts.get_mut(&item) {
            Some(count) => *count += 1,
            None if first.len() < MAX_LISTED => {
                counts.insert(item.clone(), 1);
                first.push(item);
            }
            None => rest += 1,
        }
    }
    let entry = |item: &String| match counts[item] {
        1 => clip(item, MAX_LISTED_BYTES).into_owned(),
        count => format!("{} ({count} times)", clip(item, MAX_LISTED_BYTES)),
    };
    let rest = if rest == 0 { String::new() } else { format!(" and {rest} more") };
    (!first.is_empty()).then(|| format!("{what}: {}{rest}", Vec::from_iter(first.iter().map(entry)).join(", ")))
}

fn is_public(subject: &Subject) -> bool {
    let before = subject.former.as_ref().and_then(|former| former.symbol());
    let symbol = before.or(subject.definition().map(|definition| definition.symbol()));
    !matches!(subject.change, ChangeKind::Added | ChangeKind::Edited)
        && !subject.is_test()
        && symbol.is_some_and(|it| it.is_public && !it.is_test)
}
