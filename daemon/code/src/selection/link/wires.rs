//! Links the wires of frameworks.

use rustc_hash::FxHashSet;

use super::{Hub, Linker};
use crate::model::Evidence;
use crate::selection::graph::{Link, Node};
use crate::selection::wired::{End, WiredParts};

impl Linker<'_> {
    pub(super) fn link_wires(&mut self, wired: &WiredParts) {
        let mut with_handler = FxHashSet::default();
        for &(from, to, evidence) in &wired.edges {
            let (start, end) = (self.node_at(from), self.node_at(to));
            self.edge(start, end, if evidence == Evidence::Scoped { Link::Use } else { Link::Text });
            with_handler.insert(start);
            // The framework makes the object whose method it calls.
            if let End::Part(file, _) = to
                && let Some(class) = self.class_of(file, self.part(end).1)
            {
                self.edge(start, class, Link::Implicit);
            }
        }
        for (number, route) in wired.routes.iter().enumerate() {
            let (node, around) = (self.node_at(End::Route(number)), self.node_at(End::Part(route.file, route.part)));
            let is_closure = route.owns_text && !with_handler.contains(&node);
            // That part may declare other routes too.
            self.edge(node, around, if is_closure { Link::Implicit } else { Link::Possible });
            // A test that sets the route up may ask for it by an address that is computed.
            self.edge(around, node, Link::Possible);
        }
    }

    fn node_at(&mut self, end: End) -> Node {
        match end {
            End::Part(file, part) => self.tops[file] + part,
            End::Route(number) => self.hub(Hub::Route(number)),
        }
    }
}
