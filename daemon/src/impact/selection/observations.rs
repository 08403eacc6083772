//! Corrects a selection by what recorded test runs executed.

use ctxd_code::selection::{Change, TestGraph};

use super::SelectedTest;
use crate::model::{Evidence, RelPath};
use crate::observed::{Sighting, Verdict, consult, is_empty};
use crate::workspace::{Definition, Snapshot};

/// Adds the tests that ran a change and puts them first. Drops those that are known not to, and gives their paths.
pub(super) fn apply(
    snapshot: &Snapshot,
    graph: &TestGraph,
    changes: &[Change],
    tests: &mut Vec<SelectedTest>,
) -> Vec<RelPath> {
    if is_empty(snapshot) {
        return Vec::new();
    }
    let definition = |change: &Change| {
        let file = snapshot.file(change.path.as_str())?.clone();
        // No report names a route.
        let facts = snapshot.facts(&file).ok()?;
        Some(Definition { index: change.symbol.filter(|&it| (it as usize) < facts.symbols.len())?, facts, file })
    };
    let subjects = Vec::from_iter(changes.iter().filter_map(definition));
    let Verdict { ran, mut cleared, doubtful } = consult(snapshot, graph, &subjects);
    // A file's top level runs only for the first test that loads it.
    if subjects.len() < changes.len() {
        cleared.clear();
    }
    let is_followed = |path: &RelPath| {
        snapshot.file(path.as_str()).and_then(|it| it.language).is_some_and(|it| {
            let is_setting = it.running.configures(path);
            it.holds_code() && !is_setting && !it.semantics.special.has_unseen_callers()
        })
    };
    if !doubtful.iter().all(|change| is_followed(&change.path)) {
        cleared.clear();
    } else if !cleared.is_empty() {
        graph.select(&doubtful).iter().for_each(|test| _ = cleared.remove(&test.path));
    }
    let dropped = tests.extract_if(.., |test| cleared.contains(&test.file.path));
    let dropped = Vec::from_iter(dropped.map(|test| test.file.path.clone()));

    for (path, Sighting { symbol, case, is_of_folder }) in ran {
        let Some(file) = snapshot.file(path.as_str()) else { continue };
        let known = tests.iter().position(|test| test.file.path == path).map(|at| tests.swap_remove(at));
        let case = case.zip(snapshot.facts(file).ok()).and_then(|(name, facts)| {
            let index = (0..).zip(&facts.symbols).find(|(_, it)| it.name == name)?.0;
            Some(Definition { file: file.clone(), facts, index })
        });
        let who = if is_of_folder { "a test of its folder ran" } else { "ran" };
        tests.push(SelectedTest {
            file: file.clone(),
            symbol: case.or_else(|| known.as_ref()?.symbol.clone()),
            evidence: Some(Evidence::Observed),
            reason: format!("{who} {symbol}"),
            via: vec![symbol.into()],
            score: known.map_or(f32::MIN, |test| test.score),
        });
    }
    let is_observed = |test: &SelectedTest| test.evidence == Some(Evidence::Observed);
    tests.sort_by(|a, b| {
        is_observed(b).cmp(&is_observed(a)).then(b.score.total_cmp(&a.score)).then(a.file.path.cmp(&b.file.path))
    });
    dropped
}
