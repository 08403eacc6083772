//! Checks the edges that syntax found with a language server. The server can confirm an edge and add others. An edge
//! that the server does not mention stays.

use std::collections::{BTreeMap, HashMap};

use super::dispatch::{as_leads, is_on_super};
use super::wires::Places;
use super::{Edge, overridden, sort_edges};
use crate::lsp::Goal;
use crate::model::{EdgeKind, Evidence, RelPath, SymbolKind};
use crate::resolve::Overriding;
use crate::servers::{FileSpan, ServerBinding, Servers, SiteLocation, bindings_at, defined_at};
use crate::symbols::{Group, group_of};
use crate::workspace::{Definition, Origin, Snapshot};

/// A possible use of the symbol that was asked about.
struct Candidate {
    edge: Edge,
    /// The server counts it among the references, as it also does the uses of what the symbol overrides.
    is_listed: bool,
    /// Neither syntax nor its spelling speaks for it, so it counts only if the server also binds it to the symbol.
    needs_binding: bool,
}

enum Verdict {
    Confirmed,
    Unknown,
    /// With the symbol that it means instead, if that is in the workspace.
    Refuted(Option<Definition>),
}

/// The incoming `edges` of a group, less those that a server binds elsewhere, and with those that only it knows.
pub fn confirm_uses(servers: &Servers, group: &Group, edges: Vec<Edge>) -> Vec<Edge> {
    if group.primary().is_route() || servers.snapshot().guest_of(&group.primary().file.path).is_some() {
        return edges;
    }
    // A server knows no framework, and no route.
    let is_wired = |edge: &Edge| edge.rule.is_some() || edge.from.as_ref().is_some_and(Definition::is_route);
    let (mut kept, named): (Vec<Edge>, Vec<Edge>) = edges.into_iter().partition(is_wired);
    let (mut candidates, wired) = (candidates(servers, group, named), Places::of(&kept));
    candidates.retain(|candidate| !wired.touch(&candidate.edge));
    // Time may run out, so the likely ones go first. Within each kind they stay by file, which the server then opens once.
    candidates.sort_by_key(|candidate| !candidate.is_listed && candidate.edge.evidence.is_lead());
    let mut elsewhere: HashMap<Definition, Vec<Candidate>> = HashMap::new();
    for candidate in candidates {
        match judge(servers, group, &candidate) {
            Verdict::Confirmed => kept.push(Edge { evidence: Evidence::Resolved, ..candidate.edge }),
            Verdict::Unknown if candidate.needs_binding => {}
            Verdict::Unknown => kept.push(candidate.edge),
            Verdict::Refuted(None) => {}
            Verdict::Refuted(Some(other)) => elsewhere.entry(other).or_default().push(candidate),
        }
    }
    kept.extend(dispatched(servers, group.primary(), elsewhere));
    sort_edges(&mut kept);
    kept
}

/// In order of file and place.
fn candidates(servers: &Servers, group: &Group, edges: Vec<Edge>) -> Vec<Candidate> {
    let (snapshot, target) = (servers.snapshot(), group.primary());
    let mut by_place: BTreeMap<(RelPath, u32), Candidate> = edges
        .into_iter()
        .map(|edge| {
            ((edge.file.path.clone(), edge.span.start), Candidate { edge, is_listed: false, needs_binding: false })
        })
        .collect();
    servers.show_mentions(&target.file, &target.symbol().name);
    let listed = servers.references(&target.file, target.symbol().name_span.start).unwrap_or_default();
    let namesakes = snapshot.files_defining(&target.symbol().name).len().max(1) as u32;
    let mut unindexed = 0;
    for site in &listed {
        let locate = servers.locate(site);
        unindexed += usize::from(matches!(locate, SiteLocation::Unindexed(_) | SiteLocation::Virtual));
        let SiteLocation::Indexed(place) = locate else { continue };
        let key = (place.file.path.clone(), place.span.start);
        if let Some(candidate) = by_place.get_mut(&key) {
            candidate.is_listed = true;
        } else if defined_at(snapshot, &place).is_none() {
            let needs_binding = !servers.spells(&place, &target.symbol().name);
            let edge = edge_at(snapshot, place, target.clone(), Evidence::Name { candidates: namesakes });
            by_place.insert(key, Candidate { edge, is_listed: true, needs_binding });
        }
    }
    // The overrides of a library's method bring all of that library's own uses along.
    if unindexed > 0 && target.file.origin == Origin::Workspace && target.symbol().kind != SymbolKind::Method {
        let name = target.qualified_name();
        servers.note(format!("uses of {name} in files that are not indexed are left out: {unindexed}"));
    }
    by_place.into_values().collect()
}

fn judge(servers: &Servers, group: &Group, Candidate { edge, is_listed, needs_binding }: &Candidate) -> Verdict {
    match (edge.evidence, is_listed) {
        (Evidence::Scoped, true) => return Verdict::Confirmed,
        (Evidence::Text, false) => return Verdict::Unknown,
        _ => {}
    }
    let Some(bindings) = bindings_at(servers, &edge.file, edge.span) else { return Verdict::Unknown };
    let target = group.primary();
    let class =
        target.parent().filter(|_| target.symbol().kind == SymbolKind::Constructor && edge.kind == EdgeKind::Call);
    if bindings.iter().any(|binding| group.fragments.iter().chain(&class).any(|fragment| binding.is(fragment))) {
        return Verdict::Confirmed;
    }
    if *needs_binding {
        return Verdict::Unknown;
    }
    // A name can define one thing and use another, as in `const { total } = cart`.
    if *is_listed && bindings.iter().all(|binding| matches!(binding, ServerBinding::Local)) {
        return Verdict::Confirmed;
    }
    if is_refuted(servers, edge, &bindings) {
        return Verdict::Refuted(bindings.iter().find_map(ServerBinding::symbol).cloned());
    }
    Verdict::Unknown
}

fn is_refuted(servers: &Servers, edge: &Edge, bindings: &[ServerBinding]) -> bool {
    let (snapshot, is_lead) = (servers.snapshot(), edge.evidence.is_lead());
    // A known use need not spell its target: `Cart()` calls a base class's `__init__`, and the server says `Cart`.
    let is_spelled = || snapshot.text(&edge.file).is_ok_and(|text| text.slice(edge.span) == edge.target.symbol().name);
    let is_in_impl = || edge.target.parent().is_some_and(|parent| parent.symbol().kind == SymbolKind::Impl);
    let is_undecided = || is_in_impl() && bindings.iter().any(|it| it.is_trait_method(servers, &edge.file));
    let is_elsewhere = !bindings.is_empty() && bindings.iter().all(|it| it.rules_out(&edge.target, is_lead));
    is_elsewhere && (is_lead || (is_spelled() && !is_undecided()))
}

/// The uses that are bound to what `method` overrides. They may still arrive at it, so they stay as leads.
fn dispatched(servers: &Servers, method: &Definition, elsewhere: HashMap<Definition, Vec<Candidate>>) -> Vec<Edge> {
    if elsewhere.is_empty() || method.symbol().kind != SymbolKind::Method || method.file.origin != Origin::Workspace {
        return Vec::new();
    }
    let snapshot = servers.snapshot();
    let bases = overridden(snapshot, method);
    let mut elsewhere = Vec::from_iter(elsewhere);
    elsewhere.sort_by_key(|(other, _)| other.handle());
    let mut leads = Vec::new();
    for (other, uses) in elsewhere {
        let base = group_of(snapshot, &other);
        // A server knows of implementations that syntax does not.
        let is_base = bases.iter().any(|(known, _)| base.contains(known))
            || (base.primary().symbol().is_declaration && uses.iter().any(|it| it.is_listed));
        let uses = uses.into_iter().map(|it| it.edge).filter(|edge| is_base && !is_on_super(snapshot, edge));
        let uses = Vec::from_iter(uses);
        if !uses.is_empty() {
            let (through, note) = as_leads(snapshot, method, &base, uses);
            leads.extend(through);
            servers.note(note);
        }
    }
    leads
}

/// The outgoing `edges` of a group, each led to what a server binds it to, and with the calls that only it can bind.
pub fn confirm_callees(servers: &Servers, group: &Group, edges: Vec<Edge>) -> Vec<Edge> {
    let mut by_place: BTreeMap<(RelPath, u32), (FileSpan, Vec<Edge>)> = BTreeMap::new();
    for edge in edges {
        let place = FileSpan { file: edge.file.clone(), span: edge.span };
        by_place.entry((edge.file.path.clone(), edge.span.start)).or_insert((place, Vec::new())).1.push(edge);
    }
    for fragment in &group.fragments {
        let (uses, body) = (&fragment.facts.uses, fragment.symbol().span);
        for call in uses.references_in(body).filter(|it| it.kind == EdgeKind::Call) {
            let place = FileSpan { file: fragment.file.clone(), span: uses.span_of(call) };
            by_place.entry((fragment.file.path.clone(), call.at)).or_insert((place, Vec::new()));
        }
    }
    let mut edges: Vec<Edge> =
        by_place.into_values().flat_map(|(place, edges)| rebind(servers, place, edges)).collect();
    sort_edges(&mut edges);
    edges
}

/// `edges` are all that syntax made of the name at `place`.
fn rebind(servers: &Servers, place: FileSpan, mut edges: Vec<Edge>) -> Vec<Edge> {
    let snapshot = servers.snapshot();
    // A server would bind the name to an installed copy.
    if edges.iter().any(|edge| snapshot.guest_of(&edge.target.file.path).is_some()) {
        return edges;
    }
    let bindings = bindings_at(servers, &place.file, place.span).unwrap_or_default();
    let is_bound = |edge: &Edge| {
        let fragments = group_of(snapshot, &edge.target).fragments;
        bindings.iter().any(|binding| fragments.iter().any(|fragment| binding.is(fragment)))
    };
    if !bindings.is_empty() {
        for edge in edges.iter_mut().filter(|edge| is_bound(edge)) {
            edge.evidence = Evidence::Resolved;
        }
    }
    edges.retain(|edge| edge.evidence == Evidence::Resolved || !is_refuted(servers, edge, &bindings));
    if let Some(bound) = bindings.iter().find_map(ServerBinding::symbol).filter(|_| edges.is_empty()) {
        edges.push(edge_at(snapshot, place, bound.clone(), Evidence::Resolved));
    }
    edges
}

/// The subtypes or overrides that syntax `found`, and those that a server knows.
pub fn confirm_implementations(
    servers: &Servers,
    group: &Group,
    mut found: Vec<(Definition, Evidence)>,
) -> Vec<(Definition, Evidence)> {
    let (snapshot, target) = (servers.snapshot(), group.primary());
    let sites = servers.goto(Goal::Implementation, &target.file, target.symbol().name_span.start).unwrap_or_default();
    // Asked about a concrete type or method, gopls gives the interfaces that it implements.
    let is_reversed = target.file.language.is_some_and(|language| language.semantics.overriding == Overriding::ByShape)
        && !(target.symbol().is_declaration || target.symbol().kind == SymbolKind::Interface);
    for site in sites.iter().filter(|_| !is_reversed) {
        let SiteLocation::Indexed(place) = servers.locate(site) else { continue };
        let Some(definition) = implementation_at(snapshot, &place) else { continue };
        let fragments = group_of(snapshot, &definition).fragments;
        match found.iter_mut().find(|(known, _)| fragments.contains(known)) {
            Some((_, evidence)) => *evidence = Evidence::Resolved,
            None if !group.fragments.contains(&definition) => found.push((definition, Evidence::Resolved)),
            None => {}
        }
    }
    found.sort_by_key(|(_, evidence)| evidence.is_lead());
    found
}

/// A server points to an `impl` block by its type, which may be a whole path.
pub fn implementation_at(snapshot: &Snapshot, place: &FileSpan) -> Option<Definition> {
    let around = || snapshot.definition_at(&place.file, place.span.start);
    defined_at(snapshot, place).or_else(|| around().filter(|block| block.symbol().kind == SymbolKind::Impl))
}

fn edge_at(snapshot: &Snapshot, place: FileSpan, target: Definition, evidence: Evidence) -> Edge {
    let (from, kind) = (snapshot.definition_at(&place.file, place.span.start), kind_at(snapshot, &place));
    Edge { file: place.file, span: place.span, from, kind, evidence, target, rule: None }
}

/// The text decides where syntax saw no name, as in the body of a macro.
pub fn kind_at(snapshot: &Snapshot, FileSpan { file, span }: &FileSpan) -> EdgeKind {
    let (Ok(facts), Ok(text)) = (snapshot.facts(file), snapshot.text(file)) else { return EdgeKind::Reference };
    if let Some(reference) = facts.uses.reference_at(span.start) {
        return reference.kind;
    }
    let line = text.line(text.line_of(span.start)).trim_start();
    let is_in_comment = ["//", "/*", "* ", "# "].iter().any(|opening| line.starts_with(opening));
    let is_called = text.as_str()[span.end as usize..].starts_with('(');
    if is_called && !is_in_comment { EdgeKind::Call } else { EdgeKind::Reference }
}
