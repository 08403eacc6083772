//! Follows the edges backwards from a change, to the code that it may be run by.

use super::graph::{Link, Node, TestGraph};
use super::rank::Change;
use super::summary::PartKind;
use crate::model::SymbolIndex;

impl TestGraph {
    /// Whether any test may run the code.
    pub fn is_reached(&self, code: &Change) -> bool {
        let ends = self.ends(std::slice::from_ref(code));
        ends.into_iter().chain([self.anything]).any(|node| self.reach.has_any(node))
    }

    /// Tells whether some code may come to run one of the changes. That its file has to be loaded first does not count.
    pub fn leading_to(&self, changes: &[Change]) -> impl Fn(&Change) -> bool {
        let ends = changes.iter().filter_map(|it| self.node_of(it)).chain([self.anything]);
        let is_before = self.before(ends.collect(), |_| true);
        move |code| self.node_of(code).is_some_and(|node| is_before[node as usize])
    }

    /// The top levels and programs from which a change is reached through no function or top level but those that
    /// `may_pass`.
    pub fn origins_of(&self, changes: &[Change], may_pass: impl Fn(&Change) -> bool) -> Vec<Change> {
        let code = |node| self.part(node).map(|(file, part)| (self.change(file, part.symbol), part));
        let is_open = |node| {
            code(node)
                .is_none_or(|(it, part)| !matches!(part.kind, PartKind::Function | PartKind::Top) || may_pass(&it))
        };
        let is_before = self.before(changes.iter().filter_map(|it| self.node_of(it)).collect(), is_open);
        let passed = (0..).zip(is_before).filter(|&(_, is_before)| is_before).filter_map(|(node, _)| code(node));
        let origins = passed.filter(|(_, part)| part.symbol.is_none() || part.name.eq_ignore_ascii_case("main"));
        origins.map(|(code, _)| code).collect()
    }

    fn change(&self, file: usize, symbol: Option<SymbolIndex>) -> Change {
        Change { path: self.files[file].file.path.clone(), symbol }
    }

    /// For each node, whether a way leads from it to one of `ends`, through open nodes alone.
    fn before(&self, mut ends: Vec<Node>, is_open: impl Fn(Node) -> bool) -> Vec<bool> {
        let mut is_before = vec![false; self.incoming.node_count()];
        ends.iter().for_each(|&end| is_before[end as usize] = true);
        while let Some(node) = ends.pop() {
            for edge in self.incoming.of(node) {
                let is_own_file = || self.part(edge.from).is_some_and(|(file, _)| self.tops[file] == node);
                let is_passed_over = is_before[edge.from as usize] || edge.link == Link::Load && is_own_file();
                if !is_passed_over && is_open(edge.from) {
                    is_before[edge.from as usize] = true;
                    ends.push(edge.from);
                }
            }
        }
        is_before
    }
}
