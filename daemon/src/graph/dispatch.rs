//! Calls that name a base class or an interface, and may run an override.

use rustc_hash::FxHashSet;

use super::{Edge, implementations, overridden, sort_edges, uses_of};
use crate::model::Evidence;
use crate::model::uses::Expr;
use crate::servers::Servers;
use crate::symbols::{Group, group_of};
use crate::workspace::{Definition, Snapshot};

/// As [`add_calls_of_bases`], with the notes left for the answer.
pub fn add_dispatched(servers: &Servers, group: &Group, edges: &mut Vec<Edge>) {
    add_calls_of_bases(servers.snapshot(), group, edges).into_iter().for_each(|note| servers.note(note));
}

/// The uses that syntax shows, with the calls of what the symbol overrides as leads.
pub fn uses_with_dispatch(snapshot: &Snapshot, group: &Group) -> Vec<Edge> {
    let mut edges = uses_of(snapshot, group);
    add_calls_of_bases(snapshot, group, &mut edges);
    edges
}

/// A call of what a method overrides may run the method, so it is a lead. Its target stays the declaration that it
/// names. Gives the notes that say so.
fn add_calls_of_bases(snapshot: &Snapshot, group: &Group, edges: &mut Vec<Edge>) -> Vec<String> {
    let (method, mut notes) = (group.primary(), Vec::new());
    if !method.is_method() {
        return notes;
    }
    let mut known: FxHashSet<_> = edges.iter().map(|edge| (edge.file.path.clone(), edge.span)).collect();
    for (base, _) in overridden(snapshot, method) {
        let base = group_of(snapshot, &base);
        let mut through = uses_of(snapshot, &base);
        through.retain(|edge| {
            !edge.evidence.is_lead()
                && !is_on_super(snapshot, edge)
                && known.insert((edge.file.path.clone(), edge.span))
        });
        if through.is_empty() {
            continue;
        }
        let (leads, note) = as_leads(snapshot, method, &base, through);
        edges.extend(leads);
        notes.push(note);
    }
    sort_edges(edges);
    notes
}

/// Makes leads to `method` of the uses of `base`, and says why.
pub(super) fn as_leads(snapshot: &Snapshot, method: &Definition, base: &Group, uses: Vec<Edge>) -> (Vec<Edge>, String) {
    let evidence = Evidence::Name { candidates: 1 + implementations(snapshot, base).len().max(1) as u32 };
    let (own, target) = (method.qualified_name(), base.primary());
    let name = target.qualified_name();
    let leads = uses.into_iter().map(|edge| Edge { evidence, target: target.clone(), ..edge }).collect();
    (leads, format!("{own} overrides {name}; calls of that may reach it, and are listed as leads"))
}

/// A call on `super` is not dispatched.
pub fn is_on_super(snapshot: &Snapshot, edge: &Edge) -> bool {
    snapshot.facts(&edge.file).is_ok_and(|facts| {
        let receiver = facts.uses.reference_at(edge.span.start).and_then(|name| facts.uses.receivers(name.expr).nth(1));
        receiver.is_some_and(|receiver| matches!(facts.uses.expr(receiver), Expr::Super(_)))
    })
}
