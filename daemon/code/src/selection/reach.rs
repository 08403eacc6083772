//! Carries all tests along the edges at once, as one set of bits for each node, until nothing changes.

use super::graph::{Adjacency, Node, Outgoing};

type Bits = u128;
/// Where the sets would take more, neighbouring test files share a bit. That selects more, and never less.
const MAX_BYTES: usize = 48 << 20;

pub(super) struct Reach {
    /// How many `Bits` each node has.
    width: usize,
    test_count: usize,
    bits: Vec<Bits>,
}

impl Reach {
    pub fn new(outgoing: &Adjacency<Outgoing>, roots: &[Node]) -> Reach {
        let node_count = outgoing.node_count();
        let width = roots.len().div_ceil(Bits::BITS as usize).min(MAX_BYTES / size_of::<Bits>() / node_count).max(1);
        let mut reach = Reach { width, test_count: roots.len(), bits: vec![0; node_count * width] };
        let mut has_news = vec![false; node_count];
        for (test, &root) in roots.iter().enumerate() {
            let (place, bit) = reach.place(root, test);
            reach.bits[place] |= bit;
            has_news[root as usize] = true;
        }
        let (order, bits) = (callers_first(outgoing, roots), &mut reach.bits[..]);
        let (mut own, mut both) = (vec![0; width], vec![0; width]);
        let of = |node: Node| node as usize * width..(node as usize + 1) * width;
        while has_news.contains(&true) {
            for &node in &order {
                if !std::mem::take(&mut has_news[node as usize]) {
                    continue;
                }
                own.copy_from_slice(&bits[of(node)]);
                for edge in outgoing.of(node) {
                    let mut passing = &own;
                    if edge.condition != node {
                        let sources = own.iter().zip(&bits[of(edge.condition)]);
                        both.iter_mut().zip(sources).for_each(|(both, (own, condition))| *both = own & condition);
                        passing = &both;
                    }
                    let mut new = 0;
                    for (to, &tests) in bits[of(edge.to)].iter_mut().zip(passing) {
                        new |= tests & !*to;
                        *to |= tests;
                    }
                    has_news[edge.to as usize] |= new != 0;
                }
            }
        }
        reach
    }

    /// Whether the test file with this number gets to a node.
    pub fn has(&self, node: Node, test: usize) -> bool {
        let (place, bit) = self.place(node, test);
        self.bits[place] & bit != 0
    }

    pub fn has_any(&self, node: Node) -> bool {
        self.bits[node as usize * self.width..][..self.width].iter().any(|&bits| bits != 0)
    }

    fn place(&self, node: Node, test: usize) -> (usize, Bits) {
        let size = Bits::BITS as usize;
        let bit = test * (self.width * size).min(self.test_count) / self.test_count;
        (node as usize * self.width + bit / size, 1 << (bit % size))
    }
}

/// The nodes that the roots lead to, in reverse postorder. In that order only a cycle takes another round.
fn callers_first(outgoing: &Adjacency<Outgoing>, roots: &[Node]) -> Vec<Node> {
    let (mut order, mut is_seen) = (Vec::new(), vec![false; outgoing.node_count()]);
    for &root in roots {
        let mut stack = vec![(root, outgoing.of(root).iter())];
        while let Some((node, edges)) = stack.last_mut() {
            match edges.find(|edge| !std::mem::replace(&mut is_seen[edge.to as usize], true)) {
                Some(edge) => stack.push((edge.to, outgoing.of(edge.to).iter())),
                None => {
                    order.push(*node);
                    stack.pop();
                }
            }
        }
    }
    order.reverse();
    order
}
