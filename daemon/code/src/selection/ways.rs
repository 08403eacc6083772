//! Finds the likeliest way from a test to a change: the cheapest, where a step costs more the less sure it is.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::graph::{Link, Node, TestGraph};

/// The cost of one plain call.
pub(super) const CALL: u32 = 100;
/// The search for a test's own way gives up after this many edges. The nearest tests get the first number.
const MAX_EDGES_FOR_NEAREST: usize = 8000;
const MAX_EDGES: usize = 200;
const NEAREST_TESTS: usize = 40;

/// The cheapest way from each node to a change, whatever the conditions of its edges.
pub(super) struct Ways<'g> {
    graph: &'g TestGraph,
    costs: Vec<u32>,
    ends: FxHashSet<Node>,
    /// The cost up to which a test is among the nearest.
    near: u32,
}

pub(super) struct Way {
    pub cost: u32,
    /// Each node after the start, with the link that leads to it. None if the search gave up.
    pub steps: Option<Vec<(Node, Link)>>,
}

fn cost_of(link: Link) -> u32 {
    match link {
        Link::Same => 0,
        Link::Use => CALL,
        Link::Candidate(count) => ((0.2 + 0.8 * f32::from(count).ln()) * CALL as f32) as u32,
        Link::Implicit => 3 * CALL / 2,
        Link::Text => 3 * CALL,
        Link::Load | Link::Possible => 5 * CALL,
        Link::Condition => u32::MAX,
    }
}

impl<'g> Ways<'g> {
    pub fn to(graph: &'g TestGraph, changed: &[Node]) -> Ways<'g> {
        let count = graph.incoming.node_count();
        let mut ways = Ways { graph, costs: vec![u32::MAX; count], ends: FxHashSet::default(), near: u32::MAX };
        let mut waiting = BinaryHeap::new();
        for (node, cost) in changed.iter().map(|&node| (node, 0)).chain([(graph.anything, 20 * CALL)]) {
            ways.costs[node as usize] = cost;
            ways.ends.insert(node);
            waiting.push(Reverse((cost, node)));
        }
        while let Some(Reverse((cost, node))) = waiting.pop() {
            if ways.costs[node as usize] < cost {
                continue;
            }
            for edge in graph.incoming.of(node) {
                let cost = cost.saturating_add(cost_of(edge.link));
                if cost < ways.costs[edge.from as usize] {
                    ways.costs[edge.from as usize] = cost;
                    waiting.push(Reverse((cost, edge.from)));
                }
            }
        }
        let mut costs = Vec::from_iter(graph.tests.iter().map(|&(_, root)| ways.costs[root as usize]));
        costs.sort_unstable();
        ways.near = costs.get(NEAREST_TESTS).map_or(u32::MAX, |cost| cost.saturating_sub(1));
        ways
    }

    /// None if no way leads from the node to a change.
    pub fn cost(&self, node: Node) -> Option<u32> {
        Some(self.costs[node as usize]).filter(|&cost| cost != u32::MAX)
    }

    /// The cheapest way whose conditions this test meets. It is an A* search, for which the ways of all are the guess.
    pub fn of_test(&self, test: usize) -> Way {
        let (root, graph) = (self.graph.tests[test].1, self.graph);
        let mut best = FxHashMap::from_iter([(root, (0, None))]);
        let (mut waiting, mut edges_seen) = (BinaryHeap::from([(Reverse(self.costs[root as usize]), 0, root)]), 0);
        let limit = if self.costs[root as usize] <= self.near { MAX_EDGES_FOR_NEAREST } else { MAX_EDGES };
        let mut at_least = 0;
        while let Some((Reverse(guess), cost, node)) = waiting.pop() {
            at_least = guess;
            if self.ends.contains(&node) {
                let back = std::iter::successors(Some(node), |it| best[it].1.map(|(before, _)| before));
                let mut steps = Vec::from_iter(back.filter_map(|it| Some((it, best[&it].1?.1))));
                steps.reverse();
                return Way { cost: guess, steps: Some(steps) };
            }
            if edges_seen > limit {
                break;
            }
            for edge in graph.outgoing.of(node).iter().filter(|edge| edge.link != Link::Condition) {
                // A file's own tests are always looked at, however many they are.
                edges_seen += usize::from(node != root);
                let Some(rest) = self.cost(edge.to).filter(|_| graph.reach.has(edge.condition, test)) else { continue };
                let cost = cost + cost_of(edge.link);
                if best.get(&edge.to).is_none_or(|&(known, _)| cost < known) {
                    best.insert(edge.to, (cost, Some((node, edge.link))));
                    waiting.push((Reverse(cost + rest), cost, edge.to));
                }
            }
        }
        Way { cost: at_least.saturating_add(3 * CALL), steps: None }
    }
}
