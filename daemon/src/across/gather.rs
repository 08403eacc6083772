//! Opens the linked checkouts and fetches the published repositories that were chosen, within the limits.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::time::{Duration, Instant};

use ctxd_proto::places::folder_of;
use jiff::Timestamp;

use super::{catalogue_entry, links};
use crate::model::{RelPath, escape_path};
use crate::source::git::Repository;
use crate::team::{Catalogue, CatalogueEntry, Fetched, Identity, SharedModel, TeamError, finished_by};
use crate::workspace::{Cancel, Guest, Registry, Shelf, Snapshot};

/// What one question reads of the store.
const MAX_REPOSITORIES: usize = 100;
const MAX_BYTES: u64 = 512 << 20;
/// Repositories that nothing ties to the workspace are searched only in a store with no more than this.
const SMALL_STORE: usize = 24;
const MAX_NAMED: usize = 5;

/// A snapshot with other repositories in it.
pub struct Visit {
    pub snapshot: Snapshot,
    pub repositories: Vec<Visited>,
    pub unreached: Vec<String>,
    pub notes: Vec<String>,
}

#[derive(Clone)]
pub struct Visited {
    pub name: String,
    pub guest: Guest,
    pub committed_at: Option<Timestamp>,
    /// The store did not say whether it has a later commit.
    pub is_from_cache: bool,
    /// Packages that the question is about, each with the versions that this asks for.
    pub requires: Vec<(String, String)>,
}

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

/// The repositories that are left out, by the reason.
type Failures = BTreeMap<String, Vec<String>>;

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
        let (mut notes, linked_names) = (Vec::new(), BTreeSet::from_iter(all.iter().map(|it| it.name.clone())));
        all.retain(|it| choice.linked || choice.named.contains(&it.name));
        if let Some(shelf) = self.shelf.clone().filter(|_| choice.linked || all.len() < choice.named.len()) {
            let names = self.choose(&shelf, choice, subjects, &linked_names, &mut failures, &mut notes);
            all.extend(self.fetch(&shelf, &names, &mut failures, &mut notes));
        }
        for clashing in all.extract_if(.., |it| self.home.files_under(&it.guest.folder).next().is_some()) {
            failures.entry("this workspace has a folder of its name".into()).or_default().push(clashing.name);
        }
        notes.extend(hide_rivals(&mut all, self.home, subjects));
        notes.extend(caveats(&all, self.with_vectors && self.home.config().embedding.enabled));
        let provided = Vec::from_iter(subjects.iter().map(|it| it.packages()));
        let provided = BTreeSet::from_iter(provided.iter().flat_map(|it| it.provided()));
        for visited in &mut all {
            let packages = visited.guest.snapshot.packages();
            let asked = packages.imported().into_iter().filter(|(name, _)| provided.contains(name));
            visited.requires =
                asked.map(|(name, versions)| (name.to_string(), Vec::from_iter(versions).join("; "))).collect();
        }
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
        linked: &BTreeSet<String>,
        failures: &mut Failures,
        notes: &mut Vec<String>,
    ) -> Vec<String> {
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
            Some(name) == own_name || !entry.provides.is_empty() && entry.provides == own.provides && has_history()
        };
        let subjects = Vec::from_iter(subjects.iter().map(|it| catalogue_entry(it, choice.dependencies)));
        let nearness = |entry: &CatalogueEntry| {
            let dependants = subjects.iter().filter(|_| choice.dependants).map(|it| entry.dependence_on(it));
            dependants.chain(subjects.iter().filter(|_| choice.dependencies).map(|it| it.dependence_on(entry))).max()
        };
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

impl Visited {
    fn new(name: String, snapshot: Snapshot, committed_at: Option<Timestamp>) -> Visited {
        let folder = RelPath::parse(&folder_of(&name)).expect("a name holds nothing that leaves a folder");
        let guest = Guest { folder, snapshot, hidden: Vec::new() };
        Visited { name, guest, committed_at, is_from_cache: false, requires: Vec::new() }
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

/// Each as it is on disk, or as far as it is indexed by the deadline.
pub(super) fn linked(
    registry: &Registry,
    home: &Snapshot,
    deadline: Instant,
    cancel: &Cancel,
) -> (Vec<Visited>, Failures) {
    let (mut all, mut failures) = (Vec::<Visited>::new(), Failures::new());
    let mut roots = links::of(home.data_folder(), home.root().path()).unwrap_or_else(|error| {
        failures.entry(error.to_string()).or_default().push("linked checkouts".into());
        Vec::new()
    });
    roots.retain(|root| home.fence().is_none_or(|fence| fence.contains(root)));
    // All begin to index before any is waited for.
    for (root, workspace) in Vec::from_iter(roots.iter().map(|root| (root, registry.open(root)))) {
        match workspace
            .map_err(|it| it.to_string())
            .and_then(|it| it.snapshot(deadline, cancel).map_err(|it| it.to_string()))
        {
            Ok(snapshot) => {
                let plain = Identity::of(snapshot.root()).name;
                let mut names = std::iter::once(plain.clone()).chain((2..).map(|number| format!("{plain}-{number}")));
                let name = names.find(|name| all.iter().all(|it| it.name != *name)).expect("there is no end to them");
                let time = committed_at(&snapshot);
                all.push(Visited::new(name, snapshot, time));
            }
            Err(_) if !root.is_dir() => {
                failures
                    .entry("the folder is gone; `ctx unlink` forgets it".into())
                    .or_default()
                    .push(escape_path(root));
            }
            Err(why) => failures.entry(why).or_default().push(escape_path(root)),
        }
    }
    (all, failures)
}

fn committed_at(snapshot: &Snapshot) -> Option<Timestamp> {
    let log = Repository::discover(snapshot.root())?.log().ok()?;
    Timestamp::from_second(log.entry(snapshot.head().revision.as_ref()?.parse().ok()?).ok()?.time).ok()
}

/// Leaves out a copy of a package that the question is about, since others' imports of that could lead to either.
fn hide_rivals(all: &mut [Visited], home: &Snapshot, subjects: &[&Snapshot]) -> Option<String> {
    let everyone = Vec::from_iter(all.iter().map(|it| it.guest.snapshot.packages()).chain([home.packages()]));
    let imported = BTreeSet::from_iter(everyone.iter().flat_map(|it| it.imported().into_keys()));
    let originals = Vec::from_iter(subjects.iter().map(|it| it.packages()));
    let contested =
        BTreeSet::from_iter(originals.iter().flat_map(|it| it.provided()).filter(|it| imported.contains(it)));
    let mut hidden = Vec::new();
    for (visited, packages) in all.iter_mut().zip(&everyone) {
        let is_subject = |it: &&Snapshot| it.is_of_same_repository(&visited.guest.snapshot);
        if !subjects.iter().any(is_subject) {
            let copies = packages.held().filter(|(_, name)| contested.contains(name));
            visited.guest.hidden = copies.filter_map(|(folder, _)| RelPath::parse(folder).ok()).collect();
            hidden.extend(visited.guest.hidden.iter().map(|folder| format!("{}/{folder}", visited.guest.folder)));
        }
    }
    (!hidden.is_empty()).then(|| format!("not searched, as another copy of the same package: {}", some(&hidden)))
}

/// What these repositories lack.
fn caveats(all: &[Visited], with_vectors: bool) -> Vec<String> {
    let (mut notes, mut by_cause) = (Vec::new(), Failures::new());
    for Visited { name, guest: Guest { snapshot, .. }, .. } in all {
        let mut lacks = |count: usize, what: String| {
            by_cause.entry(what).or_default().extend((count > 0).then(|| format!("{count} in {name}")));
        };
        lacks(snapshot.pending_files() as usize, "files that are not indexed yet, so ask again".into());
        let mut unembedded = ("chunks without a vector, which only their words can match".to_owned(), 0);
        match snapshot.published() {
            Some(published) => {
                lacks(
                    published.head.left_out as usize,
                    "secret, excluded or large files, which are not published".into(),
                );
                unembedded.0.extend(published.vector_failure.iter().map(|why| format!(" ({why})")));
                unembedded.1 = if with_vectors { published.unembedded() } else { 0 };
            }
            None => {
                notes.extend(snapshot.absent_from(&RelPath::root()).iter().map(|gap| format!("in {name}, {gap}")));
                unembedded.1 = (snapshot.coverage().pending + snapshot.coverage().over_budget) as usize;
            }
        }
        lacks(if with_vectors { unembedded.1 } else { 0 }, unembedded.0);
    }
    by_cause.retain(|_, places| !places.is_empty());
    by_cause.iter().map(|(what, places)| format!("{what}: {}", some(places))).chain(notes).collect()
}

fn some(names: &[String]) -> String {
    let rest = if names.len() > MAX_NAMED { format!(" and {} more", names.len() - MAX_NAMED) } else { String::new() };
    format!("{}{rest}", names[..names.len().min(MAX_NAMED)].join(", "))
}
