//! Finds the likeliest way from a test to a change: the cheapest, where a step costs more the less sure it is.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashMap;

use super::graph::{Link, Node, TestGraph};

/// The cost of one plain call.
pub(super) const CALL: u32 = 100;
/// The search for one test's own way looks at this many edges, and then settles for one that may be another's.
const MAX_EDGES_PER_TEST: usize = 4000;

/// The cheapest way from each node to a change, whatever the conditions of its edges.
pub(super) struct Ways<'g> {
    graph: &'g TestGraph,
    costs: Vec<u32>,
    next: Vec<Option<(Node, Link)>>,
}

pub(super) struct Way {
    pub cost: u32,
    /// Each node after the start, with the link that leads to it.
    pub steps: Vec<(Node, Link)>,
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
        let mut ways = Ways { graph, costs: vec![u32::MAX; count], next: vec![None; count] };
        let mut waiting = BinaryHeap::new();
        for (node, cost) in changed.iter().map(|&node| (node, 0)).chain([(graph.anything, 20 * CALL)]) {
            ways.costs[node as usize] = cost;
            waiting.push(Reverse((cost, node)));
        }
        while let Some(Reverse((cost, node))) = waiting.pop() {
            if ways.costs[node as usize] < cost {
                continue;
            }
            for edge in graph.incoming.of(node) {
                let cost = cost.saturating_add(cost_of(edge.link));
                if cost < ways.costs[edge.from as usize] {
                    (ways.costs[edge.from as usize], ways.next[edge.from as usize]) = (cost, Some((node, edge.link)));
                    waiting.push(Reverse((cost, edge.from)));
                }
            }
        }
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
        let mut at_least = 0;
        while let Some((Reverse(guess), cost, node)) = waiting.pop().filter(|_| edges_seen < MAX_EDGES_PER_TEST) {
            at_least = guess;
            if self.next[node as usize].is_none() {
                let back = std::iter::successors(Some(node), |it| best[it].1.map(|(before, _)| before));
                let mut steps = Vec::from_iter(back.filter_map(|it| Some((it, best[&it].1?.1))));
                steps.reverse();
                return Way { cost: guess, steps };
            }
            for edge in graph.outgoing.of(node).iter().filter(|edge| edge.link != Link::Condition) {
                edges_seen += 1;
                let Some(rest) = self.cost(edge.to).filter(|_| graph.reach.has(edge.condition, test)) else { continue };
                let cost = cost + cost_of(edge.link);
                if best.get(&edge.to).is_none_or(|&(known, _)| cost < known) {
                    best.insert(edge.to, (cost, Some((node, edge.link))));
                    waiting.push((Reverse(cost + rest), cost, edge.to));
                }
            }
        }
        let steps = std::iter::successors(self.next[root as usize], |&(node, _)| self.next[node as usize]);
        Way { cost: at_least.saturating_add(CALL), steps: steps.collect() }
    }
}
