//! Keeps the uses of recently asked symbols until a file changes, for further pages and for searches that overlap.

use super::edge::Edge;
use crate::model::{EdgeKind, Evidence, Span, SymbolIndex};
use crate::symbols::{Group, definition_in};
use crate::workspace::{File, Snapshot};

/// An edge that holds no facts, so that it keeps none in memory.
struct Kept {
    file: File,
    span: Span,
    from: Option<SymbolIndex>,
    kind: EdgeKind,
    evidence: Evidence,
    rule: Option<&'static str>,
}

struct Uses(Vec<Kept>);

pub(super) fn uses_of(snapshot: &Snapshot, group: &Group, find: impl FnOnce() -> Vec<Edge>) -> Vec<Edge> {
    let key: Vec<_> = group.fragments.iter().map(|it| (&it.file.path, it.file.content, it.index)).collect();
    let mut found = None;
    let find = || Uses(found.insert(find()).iter().map(keep).collect());
    let known = snapshot.memoize(key, |uses: &Uses| size_of_val(&uses.0[..]), find);
    found.unwrap_or_else(|| known.0.iter().filter_map(|kept| restore(snapshot, kept, group)).collect())
}

fn keep(edge: &Edge) -> Kept {
    let from = edge.from.as_ref().map(|from| from.index);
    Kept { file: edge.file.clone(), span: edge.span, from, kind: edge.kind, evidence: edge.evidence, rule: edge.rule }
}

/// None if the file is changing, which the snapshot then reports.
fn restore(snapshot: &Snapshot, kept: &Kept, group: &Group) -> Option<Edge> {
    let Kept { ref file, span, from, kind, evidence, rule } = *kept;
    let from = match from {
        Some(index) => Some(definition_in(snapshot, file, index)?),
        None => None,
    };
    Some(Edge { file: file.clone(), span, from, kind, evidence, rule, target: group.primary().clone() })
}
