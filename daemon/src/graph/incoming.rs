//! The uses of a symbol, as edges.

use super::edge::{Edge, sort_edges};
use super::memo;
use super::wires::with_wires_to;
use crate::symbols::{Group, Resolver};
use crate::workspace::Snapshot;

/// All kinds of edges, leads included, in the order of [`sort_edges`]. A call through a base class or an interface is a
/// use of that declaration, and a call of a class is a use of its constructor too.
pub fn uses_of(snapshot: &Snapshot, group: &Group) -> Vec<Edge> {
    memo::uses_of(snapshot, group, || {
        let named = if group.primary().is_route() { Vec::new() } else { uses_by_name(snapshot, group) };
        let mut edges = with_wires_to(snapshot, group, named);
        sort_edges(&mut edges);
        edges.dedup_by(|a, b| a.span == b.span && a.file.path == b.file.path && a.from == b.from);
        edges
    })
}

fn uses_by_name(snapshot: &Snapshot, group: &Group) -> Vec<Edge> {
    let mut resolver = Resolver::new(snapshot);
    let fragments = resolver.ids_of(&group.fragments);
    let uses = resolver.uses_of(&fragments, None).into_iter();
    uses.map(|it| Edge::new(&resolver, &it.unit, it.reference, it.evidence, group.primary().clone())).collect()
}
