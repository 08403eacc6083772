//! Picks the repositories that a choice comes to, and fetches those that are published, within the limits.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::{Duration, Instant};

use ctxd_proto::places::folder_of;

use super::checkouts::linked;
use super::visit::{Failures, Visit, Visited, caveats, hide_rivals, note_requirements, some};
use super::{catalogue_entry, links};
use crate::team::{Catalogue, CatalogueEntry, Fetched, Identity, SharedModel, TeamError, finished_by};
use crate::workspace::{Cancel, Registry, Shelf, Snapshot};

/// What one question reads of the store.
const MAX_REPOSITORIES: usize = 100;
const MAX_BYTES: u64 = 512 << 20;
/// Repositories that nothing ties to the workspace are searched only in a store with no more than this.
const SMALL_STORE: usize = 24;

/// Which repositories to take.
#[derive(Default)]
pub(super) struct Choice {
    pub named: Vec<String>,
    pub linked: bool,
    pub dependants: bool,
    pub dependencies: bool,
    pub others: bool,
}

impl Choice {
    pub fn linked() -> Choice {
        Choice { linked: true, ..Choice::default() }
    }
}

pub(super) struct Gatherer<'a> {
    registry: &'a Registry,
    home: &'a Snapshot,
    cancel: &'a Cancel,
    shelf: Option<Shelf>,
    with_vectors: bool,
    began: Instant,
    wait: Duration,
    catalogue: Option<Fetched<Arc<Catalogue>>>,
}

impl<'a> Gatherer<'a> {
    pub fn new(
        registry: &'a Registry,
        home: &'a Snapshot,
        with_vectors: bool,
        only_linked: bool,
        cancel: &'a Cancel,
    ) -> Self {
        let (shelf, wait) =
            (registry.shelf().filter(|_| !only_linked), Duration::from_secs(home.config().team.wait_seconds));
        Gatherer { registry, home, cancel, shelf, with_vectors, began: Instant::now(), wait, catalogue: None }
    }

    pub fn has_anywhere_to_look(&self) -> bool {
        self.shelf.is_some()
            || !links::of(self.home.data_folder(), self.home.root().path()).is_ok_and(|it| it.is_empty())
    }

    pub fn nowhere(&self, is_worth_a_note: bool) -> Visit {
        let note = "no other repository is known; `ctx link DIR` adds a checkout, and `[team] store` published ones";
        let notes = Vec::from_iter(is_worth_a_note.then(|| note.to_owned()));
        Visit { snapshot: self.home.clone(), repositories: Vec::new(), unreached: Vec::new(), notes }
    }

    pub fn visit(&mut self, choice: &Choice) -> Visit {
        self.gather(choice, &[self.home])
    }

    /// For a review of changes, which may have removed the very package or route that another repository uses.
    pub fn visit_with_earlier(&mut self, earlier: &Snapshot, choice: &Choice) -> Visit {
        let mut visit = self.gather(choice, &[self.home, earlier]);
        let (before, now) = (earlier.packages(), self.home.packages());
        for gone in before.provided().difference(&now.provided()) {
            let users =
                visit.repositories.iter().filter(|it| it.guest.snapshot.packages().imported().contains_key(gone));
            let users = Vec::from_iter(users.map(|it| it.name.clone()));
            let note = || format!("no manifest here provides {gone} any more, and these ask for it: {}", some(&users));
            visit.notes.extend((!users.is_empty()).then(note));
        }
        visit
    }

    /// For a question about symbols of the `owners`, and perhaps of the workspace too.
    pub fn visit_around(&mut self, owners: Vec<Visited>, with_home: bool, choice: Choice) -> Visit {
        let subjects = owners.iter().map(|it| &it.guest.snapshot).chain(with_home.then_some(self.home));
        let choice = Choice { named: owners.iter().map(|it| it.name.clone()).collect(), ..choice };
        let visit = self.gather(&choice, &Vec::from_iter(subjects));
        // A server would take those symbols for their installed copies.
        Visit { snapshot: visit.snapshot.without_servers(), ..visit }
    }

    /// Dependants and dependencies are those of the `subjects`.
    fn gather(&mut self, choice: &Choice, subjects: &[&Snapshot]) -> Visit {
        if !choice.linked && choice.named.is_empty() {
            return self.nowhere(false);
        }
        let (mut all, mut failures) = linked(self.registry, self.home, self.began + self.wait, self.cancel);
        let (mut notes, checkouts) = (Vec::new(), all.clone());
        all.retain(|it| choice.linked || choice.named.contains(&it.name));
        if let Some(shelf) = self.shelf.clone().filter(|_| choice.linked || all.len() < choice.named.len()) {
            let names = self.choose(&shelf, choice, subjects, &checkouts, &mut failures, &mut notes);
            all.extend(self.fetch(&shelf, &names, &mut failures, &mut notes));
        }
        for clashing in all.extract_if(.., |it| self.home.files_under(&it.guest.folder).next().is_some()) {
            failures.entry("this workspace has a folder of its name".into()).or_default().push(clashing.name);
        }
        notes.extend(hide_rivals(&mut all, self.home, subjects));
        notes.extend(caveats(&all, self.with_vectors && self.home.config().embedding.enabled));
        note_requirements(&mut all, subjects);
        if all.is_empty() && failures.is_empty() && choice.linked && self.home.published().is_none() {
            notes.push("no published repository is known to be tied to this one, and none is linked".into());
        }
        notes.splice(0..0, failures.iter().map(|(why, names)| format!("not searched: {}, as {why}", some(names))));
        let snapshot = self.home.with_guests(all.iter().map(|it| it.guest.clone()).collect());
        Visit { snapshot, repositories: all, unreached: failures.into_values().flatten().collect(), notes }
    }

    /// Those that are named come first, then those with most in common. A linked checkout stands for its published self.
    fn choose(
        &mut self,
        shelf: &Shelf,
        choice: &Choice,
        subjects: &[&Snapshot],
        checkouts: &[Visited],
        failures: &mut Failures,
        notes: &mut Vec<String>,
    ) -> Vec<String> {
        let linked = BTreeSet::from_iter(checkouts.iter().map(|it| &it.name));
        let mut names =
            Vec::from_iter(BTreeSet::from_iter(&choice.named).into_iter().filter(|it| !linked.contains(*it)).cloned());
        if !choice.linked {
            return names;
        }
        let (home, deadline) = (self.home, self.began + self.wait / 2);
        let Fetched { value: catalogue, failure } =
            self.catalogue.get_or_insert_with(|| shelf.store().catalogue(deadline));
        match failure {
            Some(failure) if catalogue.0.is_empty() => {
                failures.entry(failure.to_string()).or_default().push("the team's store".into());
            }
            Some(failure) => notes.push(format!("the catalogue is as it was last fetched, since {failure}")),
            None => {}
        }
        let identity = home.published().is_none().then(|| Identity::of(home.root()));
        let own_name = identity.as_ref().map_or_else(|| home.published().map(|it| &it.head.name), |it| Some(&it.name));
        let own = catalogue_entry(home, false);
        // A fork, or a clone under another name.
        let is_own = |name: &String, entry: &CatalogueEntry| {
            let has_history = || identity.as_ref().is_some_and(|it| it.has_commit(&entry.first_commit));
            Some(name) == own_name && !identity.as_ref().is_some_and(|it| it.is_only_namesake_of(entry))
                || !entry.provides.is_empty() && entry.provides == own.provides && has_history()
        };
        let subjects = Vec::from_iter(subjects.iter().map(|it| catalogue_entry(it, choice.dependencies)));
        let nearness = |entry: &CatalogueEntry| {
            let dependants = subjects.iter().filter(|_| choice.dependants).map(|it| entry.dependence_on(it));
            dependants.chain(subjects.iter().filter(|_| choice.dependencies).map(|it| it.dependence_on(entry))).max()
        };
        for Visited { name, guest, .. } in checkouts {
            let entry = catalogue.0.get(name).filter(|entry| choice.others || nearness(entry) > Some((0, 0)));
            if entry.is_some_and(|entry| Identity::of(guest.snapshot.root()).is_only_namesake_of(entry)) {
                let why = "a linked checkout of another history has the published repository's name";
                failures.entry(why.into()).or_default().push(name.clone());
            }
        }
        let candidates = catalogue.0.iter().filter(|(name, entry)| !is_own(name, entry) && !linked.contains(*name));
        let mut ranked = Vec::from_iter(candidates.map(|(name, entry)| (nearness(entry).unwrap_or_default(), name)));
        ranked.retain(|(_, name)| !names.contains(name));
        ranked.sort_by_key(|(nearness, _)| Reverse(*nearness));
        let takes_all = choice.others && (catalogue.0.len() <= SMALL_STORE || home.files().len() == 0);
        let taken = if takes_all { ranked.len() } else { ranked.partition_point(|(nearness, _)| *nearness > (0, 0)) };
        if choice.others && taken < ranked.len() {
            notes.push(format!(
                "{} published repositories that nothing ties to this one were not searched; `under` takes one, as in {}",
                ranked.len() - taken,
                folder_of(ranked[taken].1)
            ));
        }
        if choice.dependants && !choice.others {
            let read = ranked[..taken].iter().map(|(_, name)| *name).chain(linked.iter().copied());
            let dependants = read.filter_map(|name| catalogue.0.get(name)).filter(|it| nearness(it) > Some((0, 0)));
            let passed_on = BTreeSet::from_iter(dependants.flat_map(|it| &it.provides));
            let is_indirect = |name: &&String| catalogue.0[*name].imports.iter().any(|it| passed_on.contains(it));
            let indirect = Vec::from_iter(ranked[taken..].iter().map(|(_, name)| *name).filter(is_indirect).cloned());
            notes.extend((!indirect.is_empty()).then(|| {
                format!("not searched, as they depend on this only through another repository: {}", some(&indirect))
            }));
        }
        names.extend(ranked[..taken].iter().map(|(_, name)| (*name).clone()));
        for name in names.split_off(names.len().min(MAX_REPOSITORIES)) {
            failures.entry(format!("a question reads at most {MAX_REPOSITORIES}")).or_default().push(name);
        }
        names
    }

    fn fetch(&self, shelf: &Shelf, names: &[String], failures: &mut Failures, notes: &mut Vec<String>) -> Vec<Visited> {
        let model = self.with_vectors.then(|| SharedModel::of(&self.home.embedder()).ok()).flatten();
        // A damaged catalogue says nothing of the rest of the store.
        let outage = self.catalogue.as_ref().and_then(|it| it.failure.as_ref());
        let outage = outage.filter(|it| !matches!(it, TeamError::Damaged(_) | TeamError::Missing(_)));
        // What is cached takes a moment to load, however much of the time a silent store has used.
        let deadline = |share| (self.began + self.wait * share / 4).max(Instant::now() + self.wait / 4);
        let (mut heads, mut bytes, mut outdated) = (Vec::new(), 0u64, Failures::new());
        let mut fail = |name: &String, why: TeamError| failures.entry(why.to_string()).or_default().push(name.clone());
        for (name, head) in names.iter().zip(shelf.store().heads(names, deadline(3), outage)) {
            match head {
                Ok(head) if bytes.saturating_add(head.value.bytes(model.is_some())) <= MAX_BYTES => {
                    bytes += head.value.bytes(model.is_some());
                    heads.push(head);
                }
                Ok(_) => fail(name, TeamError::TooLarge(format!("a question reads at most {} MiB", MAX_BYTES >> 20))),
                Err(failure) => fail(name, failure),
            }
        }
        let loader = shelf.clone();
        let wanted = heads.iter().map(|it| it.value.clone()).collect();
        let loaded = finished_by(Some(deadline(4)), wanted, move |head| loader.load(&head, model.as_ref()));
        shelf.store().trim_cache();
        let mut all = Vec::new();
        for (Fetched { value: head, failure }, repository) in heads.into_iter().zip(loaded) {
            match repository {
                Ok(repository) => {
                    failure.iter().for_each(|why| outdated.entry(why.to_string()).or_default().push(head.name.clone()));
                    let visited =
                        Visited::new(head.name, self.home.showing(&repository), Some(repository.head.committed_at));
                    all.push(Visited { is_from_cache: failure.is_some(), ..visited });
                }
                Err(why) => fail(&head.name, why),
            }
        }
        notes.extend(
            outdated.iter().map(|(why, names)| format!("perhaps not the latest commit: {}, as {why}", some(names))),
        );
        all
    }
}

/// A published repository by itself, for a request that gives it as its root. `blank` is a snapshot without files.
pub fn open_published(registry: &Registry, blank: &Snapshot, name: &str, with_vectors: bool) -> Result<Visit, String> {
    let cancel = Cancel::default();
    let gatherer = Gatherer::new(registry, blank, with_vectors, false, &cancel);
    let shelf = gatherer.shelf.as_ref().ok_or("no store is set under [team], so no repository is published")?;
    let (mut failures, mut notes) = (Failures::new(), Vec::new());
    let repositories = gatherer.fetch(shelf, &[name.to_owned()], &mut failures, &mut notes);
    let Some(visited) = repositories.first() else {
        let known = shelf.store().catalogue(Instant::now() + gatherer.wait / 2).value;
        return Err(match known.0.is_empty() || known.0.contains_key(name) {
            true => format!("cannot read {name}, as {}", String::from_iter(failures.into_keys())),
            false => format!(
                "{name} is not published; these are: {}",
                some(&Vec::from_iter(known.0.keys().map(|it| folder_of(it))))
            ),
        });
    };
    visited.guest.snapshot.keep_published();
    notes.extend(caveats(&repositories, false));
    Ok(Visit { snapshot: visited.guest.snapshot.clone(), repositories, unreached: Vec::new(), notes })
}
