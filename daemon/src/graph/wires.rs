//! The edges that frameworks make, and how they join those that names show.

use ctxd_code::frameworks::{self, Wire};
use rustc_hash::FxHashMap;

use super::edge::Edge;
use crate::model::{Evidence, RelPath, Span, SymbolIndex};
use crate::symbols::{Group, as_source, definition_in, primary_of, routes_at};
use crate::workspace::{Definition, File, Origin, Snapshot};

/// The places of some files, to tell which others touch them.
#[derive(Default)]
pub struct Places(FxHashMap<RelPath, Vec<Span>>);

impl Places {
    pub fn new(places: impl IntoIterator<Item = (RelPath, Span)>) -> Places {
        let mut all = Places::default();
        places.into_iter().for_each(|(path, span)| all.0.entry(path).or_default().push(span));
        all.0.values_mut().for_each(|spans| spans.sort());
        all
    }

    pub fn of(edges: &[Edge]) -> Places {
        Places::new(edges.iter().map(|edge| (edge.file.path.clone(), edge.span)))
    }

    /// Whether the last place that starts before a range ends reaches into it.
    pub fn touches(&self, path: &RelPath, span: Span) -> bool {
        let spans = self.0.get(path).map_or(&[][..], Vec::as_slice);
        spans[..spans.partition_point(|it| it.start < span.end)].last().is_some_and(|it| it.end > span.start)
    }

    pub fn touch(&self, edge: &Edge) -> bool {
        self.touches(&edge.file.path, edge.span)
    }
}

/// What a route runs or, without one, all that a file is known to use through frameworks.
pub fn wired_targets(snapshot: &Snapshot, file: &File, route: Option<SymbolIndex>) -> Vec<Definition> {
    let span = Span { start: 0, end: if route.is_some() { 0 } else { u32::MAX } };
    let wires = frameworks::wires_from(snapshot, &as_source(file), span, route).into_iter();
    let known = wires.filter(|wire| !wire.to.evidence.is_lead());
    known.filter_map(|wire| definition_in(snapshot, snapshot.file(wire.to.path.as_str())?, wire.to.symbol)).collect()
}

/// `named` are the uses of a group by its name. A wire takes the place of the use that it stands on.
pub(super) fn with_wires_to(snapshot: &Snapshot, group: &Group, mut named: Vec<Edge>) -> Vec<Edge> {
    let mut users: Vec<&File> = named.iter().filter(|edge| !edge.evidence.is_lead()).map(|edge| &edge.file).collect();
    users.sort_by_key(|file| &file.path);
    users.dedup_by_key(|file| &file.path);
    let users = Vec::from_iter(users.into_iter().map(as_source));
    let (mut wired, mut elsewhere) = (Vec::new(), Vec::new());
    for fragment in group.fragments.iter().filter(|it| it.file.origin == Origin::Workspace) {
        let found = frameworks::wires_to(snapshot, &as_source(&fragment.file), fragment.index, &users);
        wired.extend(found.wires.into_iter().filter_map(|wire| edge(snapshot, wire, Some(group.primary()))));
        elsewhere.extend(found.elsewhere);
    }
    // A lead of a framework says less than a name that is known to mean the symbol.
    let known = Places::new(named.iter().filter(|it| !it.evidence.is_lead()).map(|it| (it.file.path.clone(), it.span)));
    wired.retain(|edge| !edge.evidence.is_lead() || !known.touch(edge));
    // Where a route is declared or asked for by name, that name is often its handler's too.
    let routes = wired.iter().filter_map(|edge| edge.from.as_ref()).filter(|from| from.is_route());
    elsewhere.extend(routes.map(|route| (route.file.path.clone(), route.symbol().span)));
    let is_link = |edge: &Edge| {
        let has_link =
            snapshot.facts(&edge.file).is_ok_and(|it| it.wiring.links.iter().any(|it| it.at.encloses(edge.span)));
        has_link && wired_at(snapshot, &edge.file, edge.span.start).iter().any(|it| it.target.is_route())
    };
    named.retain(|edge| edge.evidence != Evidence::Text || !is_link(edge));
    let (taken, elsewhere) = (Places::of(&wired), Places::new(elsewhere));
    named.retain(|edge| !(taken.touch(edge) || edge.evidence.is_lead() && elsewhere.touch(edge)));
    named.into_iter().chain(wired).flat_map(|edge| within_routes(snapshot, edge)).collect()
}

/// The same for the uses in a range of a file, which may be a symbol.
pub(super) fn with_wires_from(
    snapshot: &Snapshot,
    file: &File,
    span: Span,
    symbol: Option<SymbolIndex>,
    mut named: Vec<Edge>,
) -> Vec<Edge> {
    let wires = frameworks::wires_from(snapshot, &as_source(file), span, symbol);
    let wired = Vec::from_iter(wires.into_iter().filter_map(|wire| edge(snapshot, wire, None)));
    let taken = Places::of(&wired);
    let is_repeated = |edge: &Edge| wired.iter().any(|it| it.target == edge.target && it.span.encloses(edge.span));
    named.retain(|edge| !(taken.touch(edge) && (edge.evidence.is_lead() || is_repeated(edge))));
    named.extend(wired);
    named.sort_by_key(|edge| edge.span.start);
    named
}

/// What the links at an offset lead to.
pub(super) fn wired_at(snapshot: &Snapshot, file: &File, offset: u32) -> Vec<Edge> {
    let Ok(facts) = snapshot.facts(file) else { return Vec::new() };
    let handlers = facts.wiring.routes.iter().flat_map(|route| &route.handlers);
    let linked = facts.wiring.links.iter().chain(handlers).map(|link| link.at).find(|at| at.contains(offset));
    let Some(at) = linked.or_else(|| Some(facts.uses.span_of(facts.uses.reference_at(offset)?))) else {
        return Vec::new();
    };
    let mut edges = with_wires_from(snapshot, file, at, None, Vec::new());
    edges.retain(|edge| edge.span.contains(offset));
    edges.dedup_by(|a, b| a.target == b.target);
    edges
}

/// None if a file is changing, which the snapshot then reports.
fn edge(
    snapshot: &Snapshot,
    Wire { path, at, from, kind, rule, to }: Wire,
    target: Option<&Definition>,
) -> Option<Edge> {
    let file = snapshot.file(path.as_str())?;
    let from = match from {
        Some(index) => Some(definition_in(snapshot, file, index)?),
        None => snapshot.definition_at(file, at.start),
    };
    let found = || Some(primary_of(snapshot, &definition_in(snapshot, snapshot.file(to.path.as_str())?, to.symbol)?));
    let target = target.cloned().or_else(found)?;
    let evidence = match frameworks::services::is_remote(rule) {
        true => to.evidence,
        false => snapshot.tied(to.evidence, &file.path, &target.file.path),
    };
    Some(Edge { file: file.clone(), span: at, from, kind, evidence, target, rule: Some(rule) })
}

/// A use in the closure of a route is the route's.
fn within_routes(snapshot: &Snapshot, edge: Edge) -> Vec<Edge> {
    let is_placed = edge.from.as_ref().is_some_and(Definition::is_route);
    match if is_placed { Vec::new() } else { routes_at(snapshot, &edge.file, edge.span.start) } {
        routes if routes.is_empty() => vec![edge],
        routes => routes.into_iter().map(|route| Edge { from: Some(route), ..edge.clone() }).collect(),
    }
}
