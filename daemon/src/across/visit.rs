//! The repositories that were gathered for a question, and what has to be said of them.

use std::collections::{BTreeMap, BTreeSet};

use ctxd_proto::places::folder_of;
use jiff::Timestamp;

use crate::model::{RelPath, first_of};
use crate::workspace::{Guest, Snapshot};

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

/// The repositories that are left out, by the reason.
pub(super) type Failures = BTreeMap<String, Vec<String>>;

impl Visited {
    pub(super) fn new(name: String, snapshot: Snapshot, committed_at: Option<Timestamp>) -> Visited {
        let folder = RelPath::parse(&folder_of(&name)).expect("a name holds nothing that leaves a folder");
        let guest = Guest { folder, snapshot, hidden: Vec::new() };
        Visited { name, guest, committed_at, is_from_cache: false, requires: Vec::new() }
    }
}

/// Says of each what it asks of the `subjects`.
pub(super) fn note_requirements(all: &mut [Visited], subjects: &[&Snapshot]) {
    let provided = Vec::from_iter(subjects.iter().map(|it| it.packages()));
    let provided = BTreeSet::from_iter(provided.iter().flat_map(|it| it.provided()));
    for visited in all {
        let packages = visited.guest.snapshot.packages();
        let asked = packages.imported().into_iter().filter(|(name, _)| provided.contains(name));
        visited.requires =
            asked.map(|(name, versions)| (name.to_string(), Vec::from_iter(versions).join("; "))).collect();
    }
}

/// Leaves out a copy of a package that the question is about, since others' imports of that could lead to either.
pub(super) fn hide_rivals(all: &mut [Visited], home: &Snapshot, subjects: &[&Snapshot]) -> Option<String> {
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
pub(super) fn caveats(all: &[Visited], with_vectors: bool) -> Vec<String> {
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

pub(super) fn some(names: &[String]) -> String {
    first_of(names, MAX_NAMED)
}
