//! The workspace as it was at a revision, and the routes that a change edits, moves or removes.

use std::sync::Arc;

use ctxd_code::frameworks::{Route, all_routes};
use rustc_hash::{FxHashMap, FxHashSet};

use super::subject::{ChangeKind, Subject};
use super::version::FileVersion;
use crate::lang::source_file;
use crate::model::RelPath;
use crate::resolve::{Files, OverlaidFiles};
use crate::symbols::{definition_of, group_of};
use crate::workspace::Snapshot;

pub(super) struct EarlierFiles<'s> {
    pub snapshot: &'s Snapshot,
    pub files: OverlaidFiles<'s>,
    pub changed: FxHashSet<RelPath>,
}

impl<'s> EarlierFiles<'s> {
    pub fn new(snapshot: &'s Snapshot) -> EarlierFiles<'s> {
        EarlierFiles { snapshot, files: OverlaidFiles::new(snapshot), changed: FxHashSet::default() }
    }

    pub fn add(&mut self, path: &RelPath, before: Option<&FileVersion>) {
        self.changed.insert(path.clone());
        match before {
            Some(it) => {
                self.files.replace(
                    source_file(path.clone(), Some(it.language), it.role),
                    it.text.clone(),
                    it.facts.clone(),
                );
            }
            None => self.files.remove(path.clone()),
        }
    }

    /// Adds the routes that have changed, and gives each subject the links that still ask for what it was.
    pub fn complete(&self, subjects: &mut Vec<Subject>) {
        for subject in subjects.iter_mut().take_while(|_| !self.snapshot.is_cancelled()) {
            subject.stranded = self.stranded_by(subject);
        }
        if !self.changed.is_empty() {
            subjects.extend(self.changed_routes());
        }
    }

    fn changed_routes(&self) -> Vec<Subject> {
        let (before, now) = (all_routes(&self.files), all_routes(self.snapshot));
        let (mut gone, mut new) = (Vec::from_iter(before.iter()), Vec::from_iter(now.iter()));
        let mut changes = Vec::new();
        for (old, new) in
            pair(&mut gone, &mut new, |it| (it.file.path.clone(), it.name(), it.addresses[0].name.clone()))
        {
            // A decorator is part of its function, which is a subject already.
            let may_differ = new.declared.owns_text && self.changed.contains(&new.file.path);
            if may_differ && words_of(&self.files, old) != words_of(self.snapshot, new) {
                changes.push((ChangeKind::Edited, None::<&Route>, Some(new)));
            }
        }
        for (old, new) in pair(&mut gone, &mut new, |it| it.name()) {
            let change = if old.file == new.file { ChangeKind::Edited } else { ChangeKind::Moved };
            changes.push((change, Some(old), Some(new)));
        }
        let handlers = |it: &Route| Vec::from_iter(it.declared.handlers.iter().map(|link| link.key.clone()));
        let by_own_path = pair(&mut gone, &mut new, |it| {
            (
                it.file.path.clone(),
                it.declared.method.clone(),
                it.declared.path.literal().map(str::to_owned),
                handlers(it),
            )
        });
        let by_handler = pair(&mut gone, &mut new, |it| {
            let handlers = handlers(it);
            (it.file.path.clone(), handlers.is_empty().then_some(it.declared.span.start), handlers)
        });
        changes.extend(
            by_own_path.into_iter().chain(by_handler).map(|(old, new)| (ChangeKind::Renamed, Some(old), Some(new))),
        );
        changes.extend(gone.into_iter().map(|old| (ChangeKind::Deleted, Some(&**old), None)));
        changes.extend(new.into_iter().map(|new| (ChangeKind::Added, None, Some(&**new))));
        changes.into_iter().filter_map(|(change, old, new)| self.subject(change, old, new)).collect()
    }

    fn subject(&self, change: ChangeKind, old: Option<&Route>, new: Option<&Route>) -> Option<Subject> {
        let mut subject = match new {
            Some(new) => Subject::of_group(change, group_of(self.snapshot, &definition_of(self.snapshot, new)?)),
            None => Subject { title: Some(old?.name()), ..Subject::of_path(change, old?.file.path.clone()) },
        };
        if let Some(old) = old {
            subject.stranded = self.stranded(&old.file, old.symbol, subject.definition());
            subject.former_route = Some((old.name(), old.file.path.clone()));
        }
        Some(subject)
    }
}

fn words_of(files: &dyn Files, route: &Route) -> Option<String> {
    Some(files.text(&route.file.path)?.slice(route.declared.span).split_whitespace().collect())
}

/// Takes the routes with equal keys out of both lists, in order.
fn pair<'r, K: Eq + std::hash::Hash>(
    gone: &mut Vec<&'r Arc<Route>>,
    new: &mut Vec<&'r Arc<Route>>,
    key: impl Fn(&Route) -> K,
) -> Vec<(&'r Route, &'r Route)> {
    let mut waiting = FxHashMap::<K, Vec<usize>>::default();
    gone.iter().enumerate().rev().for_each(|(at, route)| waiting.entry(key(route)).or_default().push(at));
    let (mut pairs, mut taken) = (Vec::new(), FxHashSet::default());
    new.retain(|&route| {
        let Some(at) = waiting.get_mut(&key(route)).and_then(Vec::pop) else { return true };
        pairs.push((&**gone[at], &**route));
        !taken.insert(at)
    });
    *gone = gone.iter().enumerate().filter(|(at, _)| !taken.contains(at)).map(|(_, &route)| route).collect();
    pairs
}
