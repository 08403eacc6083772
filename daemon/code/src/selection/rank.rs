//! Selects the test files that get to a change, and puts the likeliest to run it first.

use rustc_hash::FxHashSet;

use super::graph::{Link, Node, TestGraph};
use super::summary::{Owner, PartKind};
use super::ways::{CALL, Ways};
use super::words::{Word, words};
use crate::lang::module_name;
use crate::model::{Evidence, Name, RelPath, SymbolIndex};
use crate::resolve::paths::parent;

// The weights of a score. A word of the symbol in the test file's name counts 1, and so does lying beside the symbol.
const DISTANCE_WEIGHT: f32 = 3.0;
const CHANCES_WEIGHT: f32 = 0.7;
/// How fast a test stops counting as a chance with each further call.
const CHANCE_DECAY: f32 = 0.5;
const NAME_WORDS_WEIGHT: f32 = 2.0;
const CLASS_WORDS_WEIGHT: f32 = 2.5;
const MODULE_NAME_WEIGHT: f32 = 2.0;
/// A file that production code imports is likelier to be named like a test than to be one.
const IMPORTED_PENALTY: f32 = 10.0;
/// The names of this many changes are likened to the tests' words.
const MAX_LIKENED: usize = 32;
/// Stands for the steps of a way that were too many to trace.
const UNTRACED: &str = "…";

/// Code that has changed, or is to change.
pub struct Change {
    pub path: RelPath,
    /// None for the top level of the file.
    pub symbol: Option<SymbolIndex>,
}

/// A test file that may run a change.
pub struct Selected {
    pub path: RelPath,
    /// The test or helper in it that is nearest to the change.
    pub symbol: Option<SymbolIndex>,
    /// The weakest on the way.
    pub evidence: Evidence,
    /// The symbols and files from there to the change. Empty if the test is itself changed.
    pub via: Vec<String>,
    /// The way passes through code that could not be read, and ends there.
    pub is_blind: bool,
    /// Higher is likelier.
    pub score: f32,
}

fn in_calls(cost: u32) -> f32 {
    cost as f32 / CALL as f32
}

impl TestGraph {
    pub(super) fn node_of(&self, change: &Change) -> Option<Node> {
        let file = self.file_index(&change.path)?;
        if let Some(&route) = change.symbol.and_then(|symbol| self.routes.get(&(file, symbol))) {
            return Some(route);
        }
        let part = change.symbol.and_then(|symbol| self.files[file].summary.part_of.get(symbol as usize));
        Some(self.tops[file] + part.copied().unwrap_or_default())
    }

    /// The nodes that a test has to get to, to run one of the changes.
    pub(super) fn ends(&self, changes: &[Change]) -> Vec<Node> {
        let mut ends = Vec::from_iter(changes.iter().filter_map(|it| self.node_of(it)));
        let loaded = ends.iter().filter_map(|&node| self.part(node)).filter(|(_, part)| part.calls_on_load);
        ends.extend(Vec::from_iter(loaded.map(|(file, _)| self.tops[file])));
        ends.extend(changes.iter().filter_map(|it| self.readers.get(&self.file_index(&it.path)?)));
        ends
    }

    /// The likeliest first.
    pub fn select(&self, changes: &[Change]) -> Vec<Selected> {
        let changed = Vec::from_iter(changes.iter().filter_map(|it| self.node_of(it)));
        if changed.is_empty() {
            return Vec::new();
        }
        let likeness = self.likeness(&changed[..changed.len().min(MAX_LIKENED)]);
        let mut changed = self.ends(changes);
        let ways = Ways::to(self, &changed);
        changed.push(self.anything);
        let is_selected = |&test: &usize| changed.iter().any(|&node| self.reach.has(node, test));
        let selected =
            (0..self.tests.len()).filter(is_selected).map(|test| self.explain(test, &changed, &ways, likeness[test]));
        let mut selected = Vec::from_iter(selected);
        selected.sort_by(|a, b| b.score.total_cmp(&a.score));
        selected
    }

    fn explain(&self, test: usize, changed: &[Node], ways: &Ways, likeness: f32) -> Selected {
        let ((file, root), way) = (self.tests[test], ways.of_test(test));
        let steps = way.steps.as_deref().unwrap_or_default();
        let evidence = steps.iter().map(|(_, link)| link.evidence()).max().unwrap_or(Link::Possible.evidence());
        let reached = changed.iter().find(|&&node| self.reach.has(node, test) && node != self.anything);
        let is_blind = reached.is_none() || steps.last().is_some_and(|&(node, _)| node == self.anything);
        let start = steps.first().and_then(|&(node, _)| self.part(node));
        let later =
            steps.iter().skip(1).filter(|(node, _)| self.part(*node).is_some() || self.labels.contains_key(node));
        let via = match way.steps {
            Some(_) => Vec::from_iter(later.map(|&(node, _)| self.label(node))),
            None => [UNTRACED.to_owned()].into_iter().chain(reached.map(|&node| self.label(node))).collect(),
        };
        // Each further test that is about as near is another chance.
        let nearest = in_calls(ways.cost(root).unwrap_or_default());
        let costs = (self.tops[file]..self.tops[file + 1]).filter_map(|node| ways.cost(node));
        let chances: f32 = costs.map(|cost| (CHANCE_DECAY * (nearest - in_calls(cost)).min(0.0)).exp()).sum();
        // One more step matters less on a long way than on a short one.
        let distance = DISTANCE_WEIGHT * in_calls(way.cost).ln_1p();
        let doubt = if self.is_imported[file] { IMPORTED_PENALTY } else { 0.0 };
        let score = likeness + CHANCES_WEIGHT * chances.max(1.0).ln() - distance - doubt;
        let (path, symbol) = (self.files[file].file.path.clone(), start.and_then(|(_, part)| part.symbol));
        Selected { path, symbol, evidence, via, is_blind, score }
    }

    fn label(&self, node: Node) -> String {
        let Some((file, part)) = self.part(node) else {
            return self.labels.get(&node).map(Name::to_string).unwrap_or_default();
        };
        match part.owner {
            _ if matches!(part.kind, PartKind::Top | PartKind::Program) => self.files[file].file.path.to_string(),
            Owner::Part(owner) => format!("{}.{}", self.files[file].summary.parts[owner as usize].name, part.name),
            _ => part.name.to_string(),
        }
    }

    /// For each test file, how much its name and its words are like those of the change that it is most like.
    fn likeness(&self, changed: &[Node]) -> Vec<f32> {
        let tests = Vec::from_iter(self.tests.iter().map(|&(file, _)| &self.files[file]));
        let common = words("test spec");
        // Only one such word says that it is a test: `test_specs` is about specs.
        let telling = |name: &str, is_test: bool| {
            let mut all = words(name);
            all.iter().position(|word| is_test && common.contains(word)).map(|at| all.remove(at));
            FxHashSet::from_iter(all)
        };
        let stems: Vec<FxHashSet<Word>> = tests.iter().map(|test| telling(test.file.path.stem(), true)).collect();
        let mut best = vec![0.0_f32; tests.len()];
        for (file, part) in changed.iter().filter_map(|&node| self.part(node)) {
            let (path, summary) = (&self.files[file].file.path, &self.files[file].summary);
            let owner = if let Owner::Part(owner) = part.owner { &summary.parts[owner as usize].name } else { "" };
            let (module, mut scores) = (telling(module_name(path), false), vec![0.0; tests.len()]);
            for (name, weight) in [(part.name.as_str(), NAME_WORDS_WEIGHT), (owner, CLASS_WORDS_WEIGHT)] {
                let name: FxHashSet<Word> = telling(name, true);
                for &word in &name {
                    let counts = Vec::from_iter(tests.iter().map(|test| test.summary.words.count(word) as f32));
                    let (total, share) = (counts.iter().sum::<f32>(), 1.0 / (name.len() as f32).sqrt());
                    for (test, count) in counts.into_iter().enumerate() {
                        let is_in_stem = f32::from(stems[test].contains(&word));
                        scores[test] += share * (weight * (count / (total + 1.0)).sqrt() + is_in_stem);
                    }
                }
            }
            for (test, score) in scores.into_iter().enumerate() {
                let shared = stems[test].intersection(&module).count() as f32;
                let same_name = shared / stems[test].union(&module).count().max(1) as f32;
                let folder = tests[test].file.path.folder();
                let is_beside = folder == path.folder() || parent(folder) == Some(path.folder());
                best[test] = best[test].max(score + MODULE_NAME_WEIGHT * same_name + f32::from(is_beside));
            }
        }
        best
    }
}
