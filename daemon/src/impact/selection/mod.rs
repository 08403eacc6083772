//! Selects the test files that may run some subjects. The code crate follows the code; this adds what only a checkout
//! shows: names that are gone, changes to files that are no code, and git's history.

mod cache;
mod everything;
mod observations;

use std::collections::BTreeSet;

use ctxd_code::selection::{Change, Selected};
use rustc_hash::FxHashSet;

use self::cache::SelectionCache;
use super::dangling::{Dangling, uses_of_former};
use super::subject::{FormerKind, Subject, Subjects};
use crate::model::{Evidence, RelPath};
use crate::workspace::{Definition, File, Snapshot};

/// What a test gains in score if it was in every commit that changed a subject's file.
const CO_CHANGE_WEIGHT: f32 = 2.0;
/// Naming the nearest test of a file takes its facts, so only this many files, the likeliest, get one.
const MAX_WITH_SYMBOL: usize = 100;
/// A longer way is shown by its two ends.
const MAX_STEPS_SHOWN: usize = 5;

pub struct Selection {
    /// The likeliest to run a subject first.
    pub tests: Vec<SelectedTest>,
    pub total_test_files: usize,
    /// For each subject, whether a way leads to it from any test.
    pub may_run: Vec<bool>,
    /// The test files that only a recorded run rules out.
    pub cleared_by_observation: usize,
    /// Why no test can be ruled out, each cause in a phrase. If there is any, `tests` has every test file.
    pub everything_because: Vec<String>,
}

pub struct SelectedTest {
    pub file: File,
    /// The test or helper that is nearest to a subject.
    pub symbol: Option<Definition>,
    /// The weakest on the way. None if the file is only selected because it cannot be ruled out.
    pub evidence: Option<Evidence>,
    /// The symbols and files from there to the subject.
    pub via: Vec<String>,
    pub reason: String,
    /// Higher is likelier. Most lie between -10 and 10.
    pub score: f32,
}

pub fn select_tests(snapshot: &Snapshot, subjects: &Subjects) -> Selection {
    let cache = snapshot.feature_state(SelectionCache::default);
    let graph = cache.graph(snapshot);
    let changes = Vec::from_iter(subjects.list.iter().map(|subject| changes_of(snapshot, subject)));
    let may_run = changes.iter().map(|all| all.iter().any(|change| graph.is_reached(change))).collect();
    let changes = Vec::from_iter(changes.into_iter().flatten());
    let changed: BTreeSet<&RelPath> = subjects.list.iter().map(|subject| &subject.path).collect();
    let history = cache.history(snapshot);
    let shared = Vec::from_iter(history.iter().filter(|commit| commit.iter().any(|path| changed.contains(path))));
    let test = |(place, selected): (usize, Selected)| {
        let together = shared.iter().filter(|commit| commit.contains(&selected.path)).count();
        let score = selected.score + CO_CHANGE_WEIGHT * together as f32 / (shared.len() + 1) as f32;
        let (file, reason) = (
            snapshot.file(selected.path.as_str())?.clone(),
            reason(&selected, together, changed.contains(&selected.path)),
        );
        let definition = |index| Some(Definition { file: file.clone(), facts: snapshot.facts(&file).ok()?, index });
        let symbol = selected.symbol.filter(|_| place < MAX_WITH_SYMBOL).and_then(definition);
        let evidence = (!selected.is_blind).then_some(selected.evidence);
        Some(SelectedTest { file, symbol, evidence, via: selected.via, reason, score })
    };
    let mut tests = Vec::from_iter(graph.select(&changes).into_iter().enumerate().filter_map(&test));
    tests.sort_by(|a, b| b.score.total_cmp(&a.score));

    let everything_because = everything::causes(snapshot, &graph, subjects);
    let mut cleared = observations::apply(snapshot, &graph, &changes, &mut tests);
    let mut listed: FxHashSet<RelPath> = tests.iter().map(|test| test.file.path.clone()).collect();
    // Those that only load a file come after those that run a change.
    let loaded = subjects.loaded_otherwise.iter().map(|path| Change { path: path.clone(), symbol: None });
    let loading = graph.select(&Vec::from_iter(loaded)).into_iter().filter(|it| listed.insert(it.path.clone()));
    let loading = (tests.len()..).zip(loading).filter_map(&test);
    tests.extend(loading.map(|test| SelectedTest { score: f32::MIN, ..test }));
    if let Some(cause) = everything_because.first() {
        cleared.clear();
        let others = graph.test_files().filter(|file| !listed.contains(&file.path));
        tests.extend(others.filter_map(|file| snapshot.file(file.path.as_str())).map(|file| SelectedTest {
            file: file.clone(),
            symbol: None,
            evidence: None,
            via: Vec::new(),
            reason: format!("cannot be ruled out: {cause}"),
            score: f32::MIN,
        }));
    }
    let cleared_by_observation = cleared.iter().filter(|path| !listed.contains(*path)).count();
    Selection { tests, total_test_files: graph.test_files().len(), may_run, cleared_by_observation, everything_because }
}

/// The code of today that behaves otherwise for a subject's change.
fn changes_of(snapshot: &Snapshot, subject: &Subject) -> Vec<Change> {
    let at = |path: &RelPath, symbol| Change { path: path.clone(), symbol };
    let mut changes = match (&subject.group, &subject.file) {
        (Some(group), _) => group.fragments.iter().map(|it| at(&it.file.path, Some(it.index))).collect(),
        (None, Some(file)) => vec![at(&file.path, None)],
        (None, None) => Vec::new(),
    };
    let user =
        |used: &Dangling| at(&used.file.path, snapshot.definition_at(&used.file, used.span.start).map(|it| it.index));
    let of_route = |it: &Definition| at(&it.file.path, Some(it.index));
    changes.extend(subject.stranded.iter().map(|it| it.route.as_ref().map_or_else(|| user(&it.link), of_route)));
    // Any test that set up a route which is gone may have asked for it.
    changes.extend(subject.former_route.iter().map(|(_, path)| at(path, None)));
    let Some(former) = &subject.former else { return changes };
    changes.extend(uses_of_former(snapshot, former).iter().map(user));
    // It may also have run without being named, for the users of its class or else of its file.
    let mut owners = Vec::new();
    if let Some(owner) = former.owner() {
        for file in snapshot.files_defining(owner).iter().filter(|it| it.path.folder() == former.path.folder()) {
            let facts = snapshot.facts(file).unwrap_or_default();
            let named = (0..).zip(&facts.symbols).filter(|(_, symbol)| symbol.name == owner);
            owners.extend(named.map(|(index, _)| at(&file.path, Some(index))));
        }
    }
    if owners.is_empty() && former.gone != FormerKind::File {
        owners.push(at(&former.path, None));
    }
    changes.extend(owners);
    changes
}

fn reason(selected: &Selected, commits_together: usize, is_changed: bool) -> String {
    let way = match &selected.via[..] {
        [first, second, .., before, last] if selected.via.len() > MAX_STEPS_SHOWN => {
            format!("{first} > {second} > … > {before} > {last}")
        }
        via => via.join(" > "),
    };
    let reason = match selected.evidence {
        _ if selected.is_blind => format!("may run anything through code that is not parsed: {way}"),
        _ if way.is_empty() && !is_changed => return "uses what is gone, or has another name now".into(),
        _ if way.is_empty() => return "is changed itself, or holds the change".into(),
        Evidence::Observed | Evidence::Resolved | Evidence::Scoped => format!("uses {way}"),
        Evidence::Name { .. } | Evidence::Text => format!("may run {way}"),
    };
    match commits_together {
        0 | 1 => reason,
        count => format!("{reason}; changed with it in {count} commits"),
    }
}
