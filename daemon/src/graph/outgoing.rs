//! Resolves the names in a piece of code to definitions, such as the callees of a function or the name at a cursor.

use rustc_hash::FxHashMap;

use super::edge::Edge;
use super::wires::{wired_at, with_wires_from};
use crate::model::uses::{BindingKind, Expr, Reference};
use crate::model::{EdgeKind, Evidence, Span};
use crate::resolve::{SymbolId, Unit};
use crate::symbols::{Group, Resolver, primary_of};
use crate::workspace::{Definition, File, Origin, Snapshot};

/// What a symbol uses, in the order of its text. A call that is not resolved is one lead, to its nearest candidate.
pub fn used_by(snapshot: &Snapshot, group: &Group) -> Vec<Edge> {
    let mut reader = EdgeReader::new(snapshot);
    let edges = |fragment: &Definition| {
        let (file, symbol) = (&fragment.file, fragment.symbol());
        // The text of such a route is that of the function which it decorates, or of other routes too.
        let span = if fragment.is_route() && symbol.is_hoisted { Span::default() } else { symbol.span };
        with_wires_from(snapshot, file, span, Some(fragment.index), reader.edges(file, span, true))
    };
    group.fragments.iter().flat_map(edges).collect()
}

/// The same for all the code of a file.
pub fn used_by_file(snapshot: &Snapshot, file: &File) -> Vec<Edge> {
    let all = Span { start: 0, end: u32::MAX };
    with_wires_from(snapshot, file, all, None, EdgeReader::new(snapshot).edges(file, all, true))
}

/// What the name at `offset` means or, if that is not known, all that it may mean, nearest first.
pub fn resolve_at(snapshot: &Snapshot, file: &File, offset: u32) -> Vec<(Definition, Evidence)> {
    if file.origin != Origin::Workspace {
        return Vec::new();
    }
    let mut reader = EdgeReader::new(snapshot);
    let unit = reader.resolver.load(file);
    let uses = unit.uses();
    let alias =
        || uses.binding_at(offset).filter(|it| it.kind == BindingKind::Alias).and_then(|it| uses.reference(it.value));
    let wired = || Vec::from_iter(wired_at(snapshot, file, offset).into_iter().map(|it| (it.target, it.evidence)));
    let Some(reference) = uses.reference_at(offset).or_else(alias) else { return wired() };
    let (known, is_open) = reader.targets(&unit, reference);
    if !known.is_empty() {
        return known.into_iter().map(|target| (target, Evidence::Scoped)).collect();
    }
    let wired = wired();
    if !wired.is_empty() || !is_open {
        return wired;
    }
    let (candidates, evidence) = reader.resolver.candidates(&unit, reference);
    candidates.iter().map(|&candidate| (reader.resolver.definition(candidate), evidence)).collect()
}

/// The types of ours that the name at `offset` has, holds or returns.
pub fn type_at(snapshot: &Snapshot, file: &File, offset: u32) -> Vec<Definition> {
    let mut resolver = Resolver::new(snapshot);
    let unit = resolver.load(file);
    resolver.types_at(&unit, offset).into_iter().map(|class| resolver.definition(class)).collect()
}

/// Finds the edges that leave pieces of code, and keeps what it has worked out from one piece to the next.
pub struct EdgeReader<'s> {
    resolver: Resolver<'s>,
    primaries: FxHashMap<SymbolId, Definition>,
}

impl<'s> EdgeReader<'s> {
    pub fn new(snapshot: &'s Snapshot) -> EdgeReader<'s> {
        EdgeReader { resolver: Resolver::new(snapshot), primaries: FxHashMap::default() }
    }

    pub fn edges(&mut self, file: &File, span: Span, wants_leads: bool) -> Vec<Edge> {
        let unit = self.resolver.load(file);
        let is_code = |it: &Reference| {
            matches!(unit.uses().expr(it.expr), Expr::Name { .. } | Expr::Member { .. } | Expr::Constructor { .. })
        };
        let mut edges = Vec::new();
        for reference in unit.uses().references_in(span).filter(is_code) {
            if self.resolver.snapshot.is_cancelled() {
                break;
            }
            let (known, is_open) = self.targets(&unit, reference);
            if known.is_empty() && is_open && wants_leads && reference.kind == EdgeKind::Call {
                let (candidates, evidence) = self.resolver.candidates(&unit, reference);
                edges.extend(
                    candidates
                        .first()
                        .map(|&it| self.resolver.definition(it))
                        .map(|nearest| Edge::new(&self.resolver, &unit, reference, evidence, nearest)),
                );
            }
            let is_use =
                |target: &Definition| target.symbol().name_span.start != reference.at || target.file.path != file.path;
            edges.extend(
                known
                    .into_iter()
                    .filter(is_use)
                    .map(|target| Edge::new(&self.resolver, &unit, reference, Evidence::Scoped, target)),
            );
        }
        edges
    }

    /// The primary fragments of what a name is known to mean, and whether it may mean something else.
    fn targets(&mut self, unit: &Unit, reference: Reference) -> (Vec<Definition>, bool) {
        let (symbols, is_open) = self.resolver.targets(unit, reference);
        let mut targets = Vec::new();
        for symbol in symbols {
            let find = || match self.resolver.definition(symbol) {
                part if part.symbol().is_part => primary_of(self.resolver.snapshot, &part),
                whole => whole,
            };
            let primary = self.primaries.entry(symbol).or_insert_with(find);
            if !targets.contains(primary) {
                targets.push(primary.clone());
            }
        }
        (targets, is_open)
    }
}
