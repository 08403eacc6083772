//! Finds all that depends on the subjects: their users, the users of those, and so on, breadth first. Only known uses
//! are followed further; a lead ends its path.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::{Duration, Instant};

use ctxd_code::frameworks::RPC_SERVER;
use rustc_hash::FxHashSet;

use super::dangling::{Dangling, uses_of_former};
use super::misfits;
use super::reached::{Dependence, DependentKey, Reached, label};
use super::relatives::{self, Relatives};
use super::subject::{ChangeKind, Subject};
use super::tested::UseGraph;
use crate::graph::{Edge, Import, Places, confirm_uses, implementations, imports_to, is_on_super, overridden, uses_of};
use crate::model::{EdgeKind, Evidence, FileFacts, Name, Role, Span, SymbolKind};
use crate::servers::Servers;
use crate::symbols::{Group, group_of, routes_at};
use crate::workspace::{Definition, File, Snapshot};

/// The most symbols whose users are looked up, besides the subjects: this many outside tests, and as many inside.
const MAX_FOLLOWED: usize = 300;
const TIME_FOR_SUBJECTS: Duration = Duration::from_secs(20);
const TIME_FOR_THE_REST: Duration = Duration::from_secs(5);
/// How many steps past the requested depth the walk goes through test helpers, to reach the tests that call them.
const HELPER_STEPS: u32 = 2;
/// How many old members of a type are looked up to find the matches and constructions that a new member breaks. Those
/// name all the old members, so a few are enough.
const MAX_SAMPLED_MEMBERS: usize = 16;

#[derive(Default)]
pub(super) struct Reach {
    pub found: Vec<Reached>,
    /// Leads past the first step that are not in `found`.
    pub further_leads: usize,
    /// Direct leads to the handler of a route that are left out of `found`.
    pub chance_leads: Vec<Reached>,
    /// Symbols outside tests whose users were not looked up: at the full depth, and for want of time or room.
    pub at_full_depth: usize,
    pub cut_off: Vec<String>,
    /// Helpers of tests whose users were not looked up, at their full depth.
    pub helpers_at_full_depth: usize,
    /// Functions outside tests that nothing is known to use.
    pub dead_ends: Vec<DeadEnd>,
    /// The routes and the entry points whose users were looked up.
    pub routes: Vec<String>,
    pub entry_points: Vec<String>,
    pub graph: UseGraph,
}

pub(super) struct DeadEnd {
    pub name: Name,
    pub label: String,
}

struct Walk<'a, 's> {
    snapshot: &'a Snapshot,
    servers: &'a Servers<'s>,
    reach: Reach,
    /// The subjects' symbols.
    changed: FxHashSet<DependentKey>,
    /// The subjects' symbols, and all that was reached through a known use.
    seen: FxHashSet<DependentKey>,
    listed: FxHashSet<(DependentKey, Option<Span>)>,
    waiting: VecDeque<Reached>,
}

pub(super) fn from(servers: &Servers, subjects: &[Subject], depth: u32) -> Reach {
    let snapshot = servers.snapshot();
    let fragments = subjects.iter().flat_map(|subject| subject.group.iter().flat_map(|group| &group.fragments));
    let changed: FxHashSet<DependentKey> =
        fragments.map(|fragment| (fragment.file.path.clone(), Some(fragment.index))).collect();
    let (reach, listed, waiting) = Default::default();
    let mut walk = Walk { snapshot, servers, reach, seen: changed.clone(), changed, listed, waiting };

    // A server that is loading takes all of its time on the first subject, and the others still have to be looked up.
    let deadline = servers.deadline().max(Instant::now()) + TIME_FOR_SUBJECTS;
    for (at, subject) in subjects.iter().enumerate() {
        if Instant::now() > deadline || snapshot.is_cancelled() {
            walk.reach.cut_off.push(subject.label());
        } else {
            walk.start(at, subject);
        }
    }
    let (deadline, mut followed) = (Instant::now() + TIME_FOR_THE_REST, [0, 0]);
    while let Some(place) = walk.waiting.pop_front() {
        let (is_test, is_late) = (place.is_test(), Instant::now() > deadline || snapshot.is_cancelled());
        let allowed = depth + place.routes_passed + if is_test { HELPER_STEPS } else { 0 };
        if place.distance >= allowed + u32::from(place.is_route()) {
            walk.reach.at_full_depth += usize::from(!is_test);
            walk.reach.helpers_at_full_depth += usize::from(is_test);
        } else if is_late || followed[usize::from(is_test)] >= MAX_FOLLOWED {
            walk.reach.cut_off.push(place.label());
        } else {
            followed[usize::from(is_test)] += 1;
            walk.follow(&place);
        }
    }
    walk.reach
}

impl Walk<'_, '_> {
    fn start(&mut self, at: usize, subject: &Subject) {
        let (snapshot, via): (_, Arc<[String]>) = (self.snapshot, [subject.label()].into());
        let mut places = self.left_behind(subject);
        match (&subject.group, &subject.file) {
            (Some(group), _) => {
                let edges = confirm_uses(self.servers, group, uses_of(snapshot, group));
                let recursive = edges.iter().filter(|edge| edge.from.as_ref().is_some_and(|it| group.contains(it)));
                let mut recursive = Vec::from_iter(recursive.map(|edge| Reached::of_edge(edge.clone(), via.clone())));
                let mut uses = self.users(group, edges, &via);
                self.drop_chance_leads(group.primary(), &mut uses);
                // What resolves to the symbol in its new place is not left behind.
                let is_found = |place: &Reached| {
                    uses.iter()
                        .any(|it| !it.evidence.is_lead() && (&it.file.path, it.span) == (&place.file.path, place.span))
                };
                places.retain(|place| !is_found(place));
                places.extend(uses);
                misfits::mark(snapshot, subject, &mut places);
                for fragment in &group.fragments {
                    self.reach.graph.record((fragment.file.path.clone(), Some(fragment.index)), &places);
                }
                self.note_dead_end(group.primary(), &places, &via);
                // A function's calls of itself are news only where they no longer fit.
                misfits::mark(snapshot, subject, &mut recursive);
                places.extend(recursive.into_iter().filter(|it| it.misfit.is_some() && !it.evidence.is_lead()));
                if matches!(subject.change, ChangeKind::Edited | ChangeKind::Signature) {
                    places.extend(self.unnamed_users(group.primary(), &via, &places));
                }
                places.extend(self.implementers(group, &via, &places));
                if subject.change == ChangeKind::Added {
                    // Code that was written together with it is no news, and a lead to it is most likely chance.
                    places.retain(|it| !it.evidence.is_lead() && !it.is_import() && !self.changed.contains(&it.node()));
                }
            }
            (None, Some(file)) => places.extend(self.importers(file, &via)),
            (None, None) => {}
        }
        if let Some(file) = subject.file.clone().filter(|_| subject.is_test()) {
            let itself = match subject.definition() {
                Some(definition) => Reached::at_definition(definition.clone(), Dependence::Changed, [].into()),
                None => Reached::in_file(file, Dependence::Changed, [].into()),
            };
            self.reach.found.push(Reached { distance: 0, ..itself });
            // Of a class that several files add to, any may be the one that changed.
            let parts = subject.group.iter().flat_map(|group| &group.fragments[1..]);
            for part in parts.filter(|part| part.is_test() && part.symbol().kind.is_type()) {
                let itself = Reached::at_definition(part.clone(), Dependence::Changed, [].into());
                self.reach.found.push(Reached { distance: 0, ..itself });
            }
        }
        for place in places {
            if self.listed.insert((place.node(), place.span)) {
                self.wait_for(&place);
                self.reach.found.push(Reached { subject: Some(at), ..place });
            }
        }
    }

    /// The uses, overrides and base methods that still depend on a subject that was deleted, renamed or moved.
    fn left_behind(&self, subject: &Subject) -> Vec<Reached> {
        let (snapshot, (name, path)) =
            (self.snapshot, subject.before().unwrap_or((Some(subject.label()), &subject.path)));
        let via: Arc<[String]> = [subject.title.clone().or(name).unwrap_or_else(|| path.to_string())].into();
        let mut named = subject.former.as_ref().map(|former| uses_of_former(snapshot, former)).unwrap_or_default();
        let wired = Places::new(subject.stranded.iter().map(|it| (it.link.file.path.clone(), it.link.span)));
        named.retain(|it| !wired.touches(&it.file.path, it.span));
        let all = subject.stranded.iter().map(|it| (it.link.clone(), it.route.clone()));
        let mut places = Vec::new();
        for (Dangling { file, span, kind, evidence, now }, route) in all.chain(named.into_iter().map(|it| (it, None))) {
            let route = route.or_else(|| routes_at(snapshot, &file, span.start).pop());
            let from = route.or_else(|| snapshot.definition_at(&file, span.start));
            let now = now.map(|it| label(&it, &via));
            let is_dangling = now.is_none();
            let is_stale_import =
                subject.change == ChangeKind::Moved && kind == EdgeKind::Import && is_dangling && !evidence.is_lead();
            let whole = Reached::in_file(file, Dependence::Use(kind), via.clone());
            places.push(Reached { span: Some(span), from, evidence, is_dangling, now, is_stale_import, ..whole });
        }
        let Some(former) = &subject.former else { return places };
        let Relatives { overrides, bases, types } = relatives::relatives(snapshot, former);
        for (relatives, link) in [(&overrides, Dependence::Override), (&bases, Dependence::Base)] {
            places.extend(relatives.iter().map(|(relative, evidence)| Reached {
                evidence: *evidence,
                is_dangling: true,
                ..Reached::at_definition(relative.clone(), link, via.clone())
            }));
        }
        places.extend(self.calls_of_bases(bases, &via));
        for owner in types {
            let (group, via) = (group_of(snapshot, &owner), prepend(owner.qualified_name(), &via));
            places.extend(self.users(&group, uses_of(snapshot, &group), &via));
        }
        places
    }

    /// Code seldom calls an action such as `create` by name, and much else has that name.
    fn drop_chance_leads(&mut self, handler: &Definition, uses: &mut Vec<Reached>) {
        let Some(class) = handler.parent().filter(|_| handler.is_method() && uses.iter().any(Reached::is_route)) else {
            return;
        };
        let knows_class = |file: &File| {
            let is_named = |facts: Arc<FileFacts>| facts.uses.names.find(&class.symbol().name).is_some();
            file.path == class.file.path || self.snapshot.facts(file).is_ok_and(is_named)
        };
        let is_chance = |place: &mut Reached| {
            place.evidence > Evidence::Name { candidates: 1 } && place.rule.is_none() && !knows_class(&place.file)
        };
        self.reach.chance_leads.extend(uses.extract_if(.., is_chance));
    }

    /// The code that makes and matches a type without its name, as in `Self { n: 1 }` and `Self::A`.
    fn unnamed_users(&self, owner: &Definition, via: &Arc<[String]>, known: &[Reached]) -> Vec<Reached> {
        let has_unnamed_self = owner.file.language.is_some_and(|language| language.changes.has_unnamed_self);
        if !has_unnamed_self || !matches!(owner.symbol().kind, SymbolKind::Struct | SymbolKind::Enum) {
            return Vec::new();
        }
        let is_access = |edge: &Edge| {
            let text = self.snapshot.text(&edge.file);
            text.is_ok_and(|text| text.slice(Span { start: 0, end: edge.span.start }).ends_with('.'))
        };
        let mut nodes: FxHashSet<_> = known.iter().filter(|it| !it.evidence.is_lead()).map(Reached::node).collect();
        let members = (0..).zip(&owner.facts.symbols).filter(|(_, member)| member.parent == Some(owner.index));
        let groups = members.take(MAX_SAMPLED_MEMBERS).map(|(index, _)| group_of(self.snapshot, &owner.sibling(index)));
        let edges = groups.flat_map(|member| uses_of(self.snapshot, &member));
        let edges = edges.filter(|edge| !edge.evidence.is_lead() && !is_access(edge));
        edges.map(|edge| Reached::of_edge(edge, via.clone())).filter(|place| nodes.insert(place.node())).collect()
    }

    /// Overrides, and the subtypes that no edge names: in Go, a type implements an interface without saying so.
    fn implementers(&self, group: &Group, via: &Arc<[String]>, known: &[Reached]) -> Vec<Reached> {
        let kind = group.primary().symbol().kind;
        if !matches!(kind, SymbolKind::Method | SymbolKind::Interface) {
            return Vec::new();
        }
        let inherits = known.iter().filter(|place| place.link == Dependence::Use(EdgeKind::Inherit));
        let named: FxHashSet<_> = inherits.map(Reached::node).collect();
        let all = implementations(self.snapshot, group).into_iter().map(|(definition, evidence)| {
            let target = Some(group.primary().clone());
            Reached { evidence, target, ..Reached::at_definition(definition, Dependence::Override, via.clone()) }
        });
        all.filter(|place| !named.contains(&place.node())).collect()
    }

    fn importers(&self, file: &File, via: &Arc<[String]>) -> Vec<Reached> {
        let import = |it: Import| Reached {
            evidence: it.evidence,
            ..Reached::in_file(it.importer, Dependence::Use(EdgeKind::Import), via.clone())
        };
        imports_to(self.snapshot, file).into_iter().map(import).collect()
    }

    /// The places of `edges`, and the calls of what the symbol overrides, which may end up in it.
    fn users(&self, group: &Group, edges: Vec<Edge>, via: &Arc<[String]>) -> Vec<Reached> {
        let mut places: Vec<_> = edges.into_iter().map(|edge| Reached::of_edge(edge, via.clone())).collect();
        let is_method = group.primary().is_method();
        let bases = if is_method { overridden(self.snapshot, group.primary()) } else { Vec::new() };
        places.extend(self.calls_of_bases(bases, via));
        places.retain(|place| !place.from.as_ref().is_some_and(|from| group.contains(from)));
        // The method of a service stands for the stubs that are generated from it.
        if places.iter().any(|place| place.is_route() && !place.from.as_ref().is_some_and(Definition::is_route)) {
            places.retain(|place| place.file.role != Role::Generated);
        }
        places.sort_by_key(|place| place.evidence.is_lead());
        places
    }

    fn calls_of_bases(&self, bases: Vec<(Definition, Evidence)>, via: &[String]) -> Vec<Reached> {
        let mut places = Vec::new();
        for (base, evidence) in bases {
            let via = prepend(base.qualified_name(), via);
            let calls = uses_of(self.snapshot, &group_of(self.snapshot, &base)).into_iter();
            let calls = calls.filter(|edge| !edge.evidence.is_lead() && !is_on_super(self.snapshot, edge));
            let calls = calls.map(|edge| Edge { evidence: edge.evidence.max(evidence), ..edge });
            places.extend(calls.map(|edge| Reached::of_edge(edge, via.clone())));
        }
        places
    }

    fn follow(&mut self, place: &Reached) {
        let via = prepend(place.label(), &place.via);
        let users = match &place.from {
            Some(from) => {
                let group = group_of(self.snapshot, from);
                let mut users = self.users(&group, uses_of(self.snapshot, &group), &via);
                // A library calls what it is handed, as in `useQuery({ queryFn() {..} })`, for the function that hands it.
                let is_handed = users.is_empty() && from.symbol().kind == SymbolKind::Method;
                let outer = from.parent().filter(|outer| is_handed && outer.symbol().kind.is_callable());
                users.extend(
                    outer.map(|it| Reached::at_definition(it, Dependence::Use(EdgeKind::Reference), via.clone())),
                );
                self.note_dead_end(from, &users, &via);
                // The other servers of a method do not run this one.
                users.retain(|user| place.rule != Some(RPC_SERVER) || user.rule != Some(RPC_SERVER));
                // An override in a test is no way back into production code.
                users.retain(|user| !user.is_import() && (user.is_test() || !place.is_test()));
                users
            }
            // Code outside any symbol runs when its file is imported. Only a test is worth naming for that.
            None => self.importers(&place.file, &via).into_iter().filter(Reached::is_test).collect(),
        };
        self.reach.graph.record(place.node(), &users);
        for user in users {
            let routes_passed = place.routes_passed + u32::from(place.is_route());
            let user = Reached { distance: place.distance + 1, routes_passed, ..user };
            let is_likely_test = user.is_test() && user.evidence == Evidence::Name { candidates: 1 };
            // A request that agrees in part says far more than a name does.
            if user.evidence.is_lead() && !is_likely_test && !place.is_route() {
                self.reach.further_leads += usize::from(!place.is_test());
            } else if !self.seen.contains(&user.node()) {
                self.wait_for(&user);
                self.reach.found.push(user);
            }
        }
    }

    /// Queues the symbol around a use, the first time that a known use leads to it.
    fn wait_for(&mut self, place: &Reached) {
        // A page with a link to a route does not run its handler, and breaks only if the route itself changes.
        let is_other_route =
            |it: &Definition| it.is_route() && !self.changed.contains(&(it.file.path.clone(), Some(it.index)));
        let is_link = place.from.as_ref().is_some_and(|from| from.symbol().kind == SymbolKind::Template)
            && place.target.as_ref().is_some_and(is_other_route);
        // The calls of a base are direct uses already.
        let is_end = is_link || place.evidence.is_lead() || place.is_import() || place.link == Dependence::Base;
        if is_end || !self.seen.insert(place.node()) {
            return;
        }
        // A class that only marks one of its own members, as in `save.alters_data = True`, passes nothing on.
        let is_own_class = place.from.is_some() && place.target.as_ref().and_then(Definition::parent) == place.from;
        let is_mark = is_own_class && place.from.as_ref().is_some_and(|from| from.symbol().kind.is_type());
        let is_case = place.is_test() && super::runner::is_case(self.snapshot, place.from.as_ref());
        if !is_mark && !is_case {
            self.waiting.push_back(place.clone());
        }
    }

    fn note_dead_end(&mut self, definition: &Definition, users: &[Reached], via: &[String]) {
        let is_used =
            users.iter().any(|user| !user.is_test() && !user.is_import() && matches!(user.link, Dependence::Use(_)));

        self.reach.entry_points.extend(definition.entry_rule().map(|rule| format!("{} ({rule})", via[0])));
        self.reach.routes.extend((definition.is_route() && !definition.is_test()).then(|| via[0].clone()));
        if !is_used
            && definition.entry_rule().is_none()
            && !definition.is_test()
            && definition.symbol().kind.is_callable()
            && !relatives::is_registered(self.snapshot, definition)
        {
            self.reach.dead_ends.push(DeadEnd { name: definition.symbol().name.clone(), label: via[0].clone() });
        }
    }
}

fn prepend(first: String, rest: &[String]) -> Arc<[String]> {
    [first].into_iter().chain(rest.iter().cloned()).collect()
}
