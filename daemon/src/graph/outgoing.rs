//! What the names in a piece of code mean.

use std::cmp::Reverse;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::edge::Edge;
use super::leads;
use super::modules::shared_folders;
use super::resolve::{Resolver, SymbolId, Unit, UnitId, Value};
use crate::model::uses::{BindingKind, Expr, NameId, Reference};
use crate::model::{EdgeKind, Evidence, Span};
use crate::navigate::{Group, primary_of};
use crate::workspace::{Definition, File, Origin, Snapshot};

/// What a symbol uses, in the order of its text. A call that is not resolved is one lead, to its nearest candidate.
pub fn used_by(snapshot: &Snapshot, group: &Group) -> Vec<Edge> {
    let mut reader = Reader::new(snapshot);
    group.fragments.iter().flat_map(|fragment| reader.edges(&fragment.file, fragment.symbol().span, true)).collect()
}

/// The edges that begin in a range of a file, without leads.
pub fn edges_in(snapshot: &Snapshot, file: &File, span: Span) -> Vec<Edge> {
    Reader::new(snapshot).edges(file, span, false)
}

/// What the name at `offset` means or, if that is not known, all that it may mean, nearest first.
pub fn resolve_at(snapshot: &Snapshot, file: &File, offset: u32) -> Vec<(Definition, Evidence)> {
    if file.origin != Origin::Workspace {
        return Vec::new();
    }
    let mut reader = Reader::new(snapshot);
    let unit = reader.resolver.load(file);
    let uses = unit.uses();
    let alias =
        || uses.binding_at(offset).filter(|it| it.kind == BindingKind::Alias).and_then(|it| uses.reference(it.value));
    let Some(reference) = uses.reference_at(offset).or_else(alias) else { return Vec::new() };
    let (known, is_open) = reader.targets(&unit, reference);
    if !known.is_empty() || !is_open {
        return known.into_iter().map(|target| (target, Evidence::Scoped)).collect();
    }
    let candidates = reader.candidates(&unit, reference);
    let evidence = match unit.uses().expr(reference.expr) {
        Expr::Text { .. } => Evidence::Text,
        _ => Evidence::Name { candidates: candidates.len() as u32 },
    };
    candidates.into_iter().map(|candidate| (candidate, evidence)).collect()
}

/// The symbols that a file imports or exports under `name`, which is not their own.
pub fn aliased(snapshot: &Snapshot, file: &File, name: &str) -> Vec<Definition> {
    let mut reader = Reader::new(snapshot);
    let unit = reader.resolver.load(file);
    let aliases = unit.uses().bindings_of(name).iter().filter(|binding| binding.kind == BindingKind::Alias);
    let references = aliases.filter_map(|alias| unit.uses().reference(alias.value));
    references.flat_map(|reference| reader.targets(&unit, reference).0).collect()
}

/// The types of ours that the name at `offset` has, holds or returns.
pub fn type_at(snapshot: &Snapshot, file: &File, offset: u32) -> Vec<Definition> {
    let mut resolver = Resolver::new(snapshot);
    let unit = resolver.load(file);
    let uses = unit.uses();
    let declared = uses.binding_at(offset);
    let expr = uses.reference_at(offset).map(|reference| reference.expr).or(declared.map(|binding| binding.value));
    let mut value = expr.map_or(Value::Unknown, |expr| resolver.resolve(&unit, expr).value());
    if let Value::Function(function, context) = &value {
        let returns = resolver.signature(*function).returns;
        value = resolver.value(&resolver.unit(function.unit), returns).within(context);
    }
    let (mut pending, mut types) = (vec![value], Vec::new());
    while let Some(value) = pending.pop() {
        match value.plain() {
            Value::Object(class, _) => types.extend(resolver.symbol_of(*class).map(|id| resolver.definition(id))),
            Value::Library(_, parts) | Value::Union(parts) | Value::Tuple(parts) => {
                pending.extend(parts.iter().rev().cloned())
            }
            _ => {}
        }
    }
    types.dedup();
    types
}

pub(super) struct Reader<'s> {
    resolver: Resolver<'s>,
    primaries: FxHashMap<SymbolId, Definition>,
    namesakes: FxHashMap<(UnitId, NameId), Rc<[Definition]>>,
}

impl<'s> Reader<'s> {
    pub fn new(snapshot: &'s Snapshot) -> Reader<'s> {
        Reader { resolver: Resolver::new(snapshot), primaries: FxHashMap::default(), namesakes: FxHashMap::default() }
    }

    pub fn edges(&mut self, file: &File, span: Span, wants_leads: bool) -> Vec<Edge> {
        let unit = self.resolver.load(file);
        let is_code = |it: &Reference| {
            matches!(unit.uses().expr(it.expr), Expr::Name { .. } | Expr::Member { .. } | Expr::Constructor { .. })
        };
        let mut references: Vec<_> =
            unit.uses().references().filter(|it| span.contains(it.at)).filter(is_code).collect();
        references.sort_by_key(|reference| reference.at);
        let mut edges = Vec::new();
        for reference in references {
            if self.resolver.snapshot.is_cancelled() {
                break;
            }
            let (known, is_open) = self.targets(&unit, reference);
            if known.is_empty() && is_open && wants_leads && reference.kind == EdgeKind::Call {
                let candidates = self.candidates(&unit, reference);
                let evidence = Evidence::Name { candidates: candidates.len() as u32 };
                edges.extend(
                    candidates.into_iter().next().map(|nearest| Edge::new(&unit, reference, evidence, nearest)),
                );
            }
            let is_use =
                |target: &Definition| target.symbol().name_span.start != reference.at || target.file.path != file.path;
            edges.extend(
                known.into_iter().filter(is_use).map(|target| Edge::new(&unit, reference, Evidence::Scoped, target)),
            );
        }
        edges
    }

    /// The primary fragments of what a name is known to mean, and whether it may mean something else.
    fn targets(&mut self, unit: &Unit, reference: Reference) -> (Vec<Definition>, bool) {
        let meaning = self.resolver.resolve(unit, reference.expr);
        let mut targets = Vec::new();
        for symbol in meaning.symbols() {
            let find = || match self.resolver.definition(symbol) {
                part if part.symbol().is_part => primary_of(self.resolver.snapshot, &part),
                whole => whole,
            };
            let primary = self.primaries.entry(symbol).or_insert_with(find);
            if !targets.contains(primary) {
                targets.push(primary.clone());
            }
        }
        (
            targets,
            meaning.is_open
                || !meaning.suspects.is_empty()
                || matches!(unit.uses().expr(reference.expr), Expr::Text { .. }),
        )
    }

    /// Nearest first.
    fn candidates(&mut self, unit: &Unit, reference: Reference) -> Vec<Definition> {
        let find = || leads::namesakes(&mut self.resolver, unit.dialect, unit.uses().names.get(reference.name)).into();
        let all = self.namesakes.entry((unit.id, reference.name)).or_insert_with(find);
        let mut candidates: Vec<_> = leads::possible(unit, reference, all).cloned().collect();
        let meaning = self.resolver.resolve(unit, reference.expr);
        if !meaning.is_open && !meaning.suspects.is_empty() {
            candidates = meaning.suspects.iter().map(|&symbol| self.resolver.definition(symbol)).collect();
            leads::drop_parts(&mut candidates);
        }
        candidates.sort_by_key(|candidate| {
            let (own, path) = (&unit.file.path, &candidate.file.path);
            let is_apt = reference.kind != EdgeKind::Call || !candidate.symbol().kind.is_value();
            Reverse((is_apt, path == own, shared_folders(path, own)))
        });
        candidates
    }
}
