//! Subtypes and overrides.

use ctxd_code::frameworks::{RPC_METHOD, RPC_SERVER};
use rustc_hash::FxHashSet;

use super::uses_of;
use crate::model::{Evidence, SymbolKind};
use crate::resolve::SymbolId;
use crate::symbols::{Group, Resolver, group_of, primary_of};
use crate::workspace::{Definition, Snapshot};

/// The types that derive from a type, or the methods that override or implement a method, directly or not. Where blocks
/// implement an interface, they are those blocks. Production code comes first.
pub fn implementations(snapshot: &Snapshot, group: &Group) -> Vec<(Definition, Evidence)> {
    if group.primary().is_route() {
        return Vec::new();
    }
    let servers = servers_of(snapshot, group.primary());
    if !servers.is_empty() {
        return servers;
    }
    let (mut resolver, kind) = (Resolver::new(snapshot), group.primary().symbol().kind);
    let fragments = resolver.ids_of(&group.fragments);
    let mut found = if kind.is_type() || kind == SymbolKind::Module {
        resolver
            .subtypes(&fragments)
            .into_iter()
            .map(|(heir, evidence)| (resolver.definition(heir), evidence))
            .collect()
    } else {
        let overrides = resolver.overrides(&fragments);
        primaries(&resolver, overrides)
    };
    for (heir, evidence) in &mut found {
        *evidence = snapshot.tied(*evidence, &heir.file.path, &group.primary().file.path);
    }
    found.sort_by_cached_key(|(it, evidence)| (it.is_test(), evidence.is_lead(), it.file.path.clone(), it.index));
    found
}

/// The methods that a method overrides or implements, nearest first.
pub fn overridden(snapshot: &Snapshot, definition: &Definition) -> Vec<(Definition, Evidence)> {
    let mut resolver = Resolver::new(snapshot);
    let method = resolver.id_of(definition);
    let bases = resolver.overridden_by(method);
    let mut bases = primaries(&resolver, bases);
    for (base, evidence) in &mut bases {
        *evidence = snapshot.tied(*evidence, &definition.file.path, &base.file.path);
    }
    bases
}

/// The functions that serve a method of a remote service, or for a service the types that have those.
fn servers_of(snapshot: &Snapshot, subject: &Definition) -> Vec<(Definition, Evidence)> {
    let entries = subject.facts.wiring.entries.iter().filter(|entry| entry.rule == RPC_METHOD);
    let mut all: Vec<(Definition, Evidence)> = Vec::new();
    for method in entries.map(|entry| subject.sibling(entry.symbol)) {
        if method == *subject || method.symbol().parent == Some(subject.index) {
            for edge in
                uses_of(snapshot, &group_of(snapshot, &method)).into_iter().filter(|it| it.rule == Some(RPC_SERVER))
            {
                let server = edge.from.map(|it| it.parent().filter(|_| method != *subject).unwrap_or(it));
                all.extend(server.filter(|new| all.iter().all(|(old, _)| old != new)).map(|it| (it, edge.evidence)));
            }
        }
    }
    all
}

fn primaries(resolver: &Resolver, symbols: Vec<SymbolId>) -> Vec<(Definition, Evidence)> {
    let mut seen = FxHashSet::default();
    let all = symbols.into_iter().map(|symbol| primary_of(resolver.snapshot, &resolver.definition(symbol)));
    all.filter(|it| seen.insert((it.file.path.clone(), it.index))).map(|it| (it, Evidence::Scoped)).collect()
}
