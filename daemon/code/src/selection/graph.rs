//! The graph of what may run what, and the tests that get to each of its nodes.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::link;
use super::reach::Reach;
use super::summary::{Part, PartIndex, UseSummary};
use super::wired::WiredParts;
use crate::lang::Language;
use crate::model::{Evidence, Name, RelPath, SymbolIndex};
use crate::resolve::{Files, SourceFile};

/// First the parts of each file, in order; then names, and whatever else stands between parts.
pub(super) type Node = u32;

pub struct SummarizedFile {
    pub file: SourceFile,
    pub language: &'static Language,
    pub summary: Arc<UseSummary>,
}

/// Why a test that gets to one node gets to another.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Link {
    /// The two are one step, as a test file and its tests are.
    Same,
    Use,
    /// From a name to one of this many definitions.
    Candidate(u16),
    Text,
    /// The language, a library or a runner calls it.
    Implicit,
    Load,
    /// Nothing says that it runs, and nothing rules it out.
    Possible,
    /// The mirror of an edge with a condition, which takes effect when the condition is met later. It is on no path.
    Condition,
}

#[derive(Clone, Copy)]
pub(super) struct Edge {
    pub from: Node,
    pub to: Node,
    /// Only the tests that also get to this node pass. It is `from` if all do.
    pub condition: Node,
    pub link: Link,
}

/// An [`Edge`] as its start keeps it.
#[derive(Clone, Copy)]
pub(super) struct Outgoing {
    pub to: Node,
    pub condition: Node,
    pub link: Link,
}

/// An [`Edge`] as its end keeps it.
#[derive(Clone, Copy)]
pub(super) struct Incoming {
    pub from: Node,
    pub link: Link,
}

/// Edges grouped by one of their ends.
pub(super) struct Adjacency<Kept> {
    starts: Vec<u32>,
    edges: Vec<Kept>,
}

pub struct TestGraph {
    /// In path order.
    pub(super) files: Vec<SummarizedFile>,
    /// The node of each file's top level, and last the number of parts.
    pub(super) tops: Vec<Node>,
    /// Each test file's place in `files`, and the node from which its tests start.
    pub(super) tests: Vec<(usize, Node)>,
    /// The tests that get here may run anything.
    pub(super) anything: Node,
    /// For each file, whether it is test code that production code imports.
    pub(super) is_imported: Vec<bool>,
    /// For a file that nothing imports, the node of the tests that may read it as data.
    pub(super) readers: FxHashMap<usize, Node>,
    /// What a way says of a node that is no code.
    pub(super) labels: FxHashMap<Node, Name>,
    /// The node of each route, by the place of its file and its symbol.
    pub(super) routes: FxHashMap<(usize, SymbolIndex), Node>,
    pub(super) outgoing: Adjacency<Outgoing>,
    pub(super) incoming: Adjacency<Incoming>,
    pub(super) reach: Reach,
}

impl Link {
    pub fn evidence(self) -> Evidence {
        match self {
            Link::Same | Link::Use | Link::Load => Evidence::Scoped,
            Link::Candidate(candidates) => Evidence::Name { candidates: candidates.into() },
            Link::Implicit | Link::Possible | Link::Condition => Evidence::Name { candidates: 1 },
            Link::Text => Evidence::Text,
        }
    }
}

impl<Kept: Copy> Adjacency<Kept> {
    /// `split` gives the node that keeps an edge, and what it keeps.
    fn new(node_count: usize, edges: &[Edge], split: impl Fn(Edge) -> (Node, Kept)) -> Adjacency<Kept> {
        let mut starts = vec![0; node_count + 1];
        edges.iter().for_each(|&edge| starts[split(edge).0 as usize] += 1);
        (1..starts.len()).for_each(|node| starts[node] += starts[node - 1]);
        let mut sorted = Vec::from_iter(edges.iter().map(|&edge| split(edge).1));
        for (node, kept) in edges.iter().copied().map(split) {
            let start = &mut starts[node as usize];
            *start -= 1;
            sorted[*start as usize] = kept;
        }
        Adjacency { starts, edges: sorted }
    }

    pub fn node_count(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn of(&self, node: Node) -> &[Kept] {
        &self.edges[self.starts[node as usize] as usize..self.starts[node as usize + 1] as usize]
    }
}

impl TestGraph {
    /// `files` are all that hold code, in path order.
    pub fn new(workspace: &dyn Files, files: Vec<SummarizedFile>, wired: &WiredParts) -> TestGraph {
        let link::Linked { tops, tests, anything, is_imported, readers, labels, routes, node_count, mut edges } =
            link::link(workspace, &files, wired);
        let roots = Vec::from_iter(tests.iter().map(|&(_, root)| root));
        let outgoing = Adjacency::new(node_count, &edges, |Edge { from, to, condition, link }| {
            (from, Outgoing { to, condition, link })
        });
        // Only for the search of ways, which these are no part of.
        edges.retain(|edge| edge.link != Link::Condition);
        let incoming = Adjacency::new(node_count, &edges, |Edge { from, to, link, .. }| (to, Incoming { from, link }));
        drop(edges);
        let reach = Reach::new(&outgoing, &roots);
        TestGraph { files, tops, tests, anything, is_imported, readers, labels, routes, outgoing, incoming, reach }
    }

    /// The files that hold tests, in path order.
    pub fn test_files(&self) -> impl ExactSizeIterator<Item = &SourceFile> {
        self.tests.iter().map(|&(file, _)| &self.files[file].file)
    }

    pub(super) fn file_index(&self, path: &RelPath) -> Option<usize> {
        self.files.binary_search_by(|it| it.file.path.cmp(path)).ok()
    }

    /// The file and the part that a node is, if it is one.
    pub(super) fn part(&self, node: Node) -> Option<(usize, &Part)> {
        let file = self.tops.partition_point(|&top| top <= node) - 1;
        let part: PartIndex = node - self.tops[file];
        Some((file, &self.files.get(file)?.summary.parts[part as usize]))
    }
}
