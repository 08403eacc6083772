//! One use of a symbol, and the order in which uses are shown.

use crate::model::uses::Reference;
use crate::model::{EdgeKind, Evidence, Role, Span};
use crate::resolve::Unit;
use crate::symbols::Resolver;
use crate::workspace::{Definition, File};

#[derive(Clone, Debug)]
pub struct Edge {
    pub file: File,
    /// The name at the use site.
    pub span: Span,
    /// The innermost symbol around the use.
    pub from: Option<Definition>,
    pub kind: EdgeKind,
    pub evidence: Evidence,
    pub target: Definition,
}

impl Edge {
    pub(super) fn new(
        resolver: &Resolver,
        unit: &Unit,
        reference: Reference,
        evidence: Evidence,
        target: Definition,
    ) -> Edge {
        let (span, from) = (unit.uses().span_of(reference), resolver.definition_at(unit, reference.at));
        Edge { file: resolver.file_of(unit), span, from, kind: reference.kind, evidence, target }
    }

    /// Whether the use is in test code.
    pub fn is_test(&self) -> bool {
        is_test(&self.file, self.from.as_ref())
    }
}

pub fn is_test(file: &File, from: Option<&Definition>) -> bool {
    file.role == Role::Test || from.is_some_and(Definition::is_test)
}

/// Production code before tests, then known uses before leads, then by place.
pub fn sort_edges(edges: &mut [Edge]) {
    let rank = |edge: &Edge| {
        let is_aside = edge.file.role != Role::Source;
        (edge.is_test(), edge.evidence.is_lead(), edge.evidence == Evidence::Text, is_aside)
    };
    edges.sort_by(|a, b| (rank(a), &a.file.path, a.span).cmp(&(rank(b), &b.file.path, b.span)));
}
