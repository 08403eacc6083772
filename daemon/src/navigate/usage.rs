//! Every use of one thing, which may be a symbol of the workspace, one of a dependency, or a local variable.

use rustc_hash::{FxHashMap, FxHashSet};

use super::jump::{AskedName, Destination, jump};
use crate::graph::{
    Edge, add_dispatched, confirm_uses, implementations, is_test, kind_at, overridden, resolve_at, uses_of,
};
use crate::lsp::Goal;
use crate::model::{EdgeKind, Evidence, RelPath, SymbolKind};
use crate::servers::{FileSpan, Servers, SiteLocation};
use crate::symbols::{Group, LookupError, group_of};
use crate::unseen::{Account, Inquiry, Sought, notes_on_declared};
use crate::workspace::{Definition, File, Origin, Snapshot};

const MAX_CANDIDATES: usize = 12;

pub struct UseSite {
    pub place: FileSpan,
    /// The innermost symbol around it.
    pub from: Option<Definition>,
    pub kind: EdgeKind,
    pub evidence: Evidence,
    /// The rule of a framework that makes it a use.
    pub rule: Option<&'static str>,
}

pub struct UsageAnswer {
    /// What the subject was taken to mean.
    pub definition: Destination,
    /// Known uses before leads, production code before tests, then by place.
    pub uses: Vec<UseSite>,
    pub unseen: Account,
}

/// Which uses to list.
pub struct UseFilter {
    pub under: RelPath,
    pub without_tests: bool,
    pub without_leads: bool,
}

/// The uses that a filter dropped, each under the first reason that fits.
#[derive(Default, PartialEq)]
pub struct LeftOutUses {
    pub elsewhere: u32,
    pub tests: u32,
    pub leads: u32,
}

impl UsageAnswer {
    /// What was not seen stays whole, since nothing tells what such a use would be.
    pub fn narrow(&mut self, filter: &UseFilter) -> LeftOutUses {
        let mut left_out = LeftOutUses::default();
        self.uses.retain(|site| {
            let count = match () {
                () if !site.place.file.path.is_under(&filter.under) => &mut left_out.elsewhere,
                () if filter.without_tests && site.is_test() => &mut left_out.tests,
                () if filter.without_leads && site.evidence.is_lead() => &mut left_out.leads,
                () => return true,
            };
            *count += 1;
            false
        });
        left_out
    }

    pub fn file_count(&self) -> usize {
        self.uses.iter().map(|it| &it.place.file.path).collect::<FxHashSet<_>>().len()
    }

    pub fn lead_count(&self) -> usize {
        self.uses.iter().filter(|it| it.evidence.is_lead()).count()
    }
}

impl UseSite {
    pub fn is_test(&self) -> bool {
        is_test(&self.place.file, self.from.as_ref())
    }
}

impl From<Edge> for UseSite {
    fn from(Edge { file, span, from, kind, evidence, rule, .. }: Edge) -> UseSite {
        UseSite { place: FileSpan { file, span }, from, kind, evidence, rule }
    }
}

pub fn usage(servers: &Servers, subject: &AskedName) -> Result<UsageAnswer, LookupError> {
    let snapshot = servers.snapshot();
    let mut meanings = jump(servers, subject, Goal::Definition);
    if meanings.len() > 1 && meanings[0].evidence.is_lead() {
        let candidates = meanings.into_iter().filter_map(|meaning| meaning.definition).take(MAX_CANDIDATES).collect();
        return Err(LookupError::with("the code does not show which symbol this name means; use a handle", candidates));
    }
    // A call of a class may be bound to its constructor too.
    let is_type = |meaning: &Destination| meaning.definition.as_ref().is_some_and(|it| it.symbol().kind.is_type());
    meanings.sort_by_key(|meaning| (meaning.evidence, !is_type(meaning)));
    let definition = meanings.into_iter().next().ok_or_else(|| LookupError::new(NO_SYMBOL))?;
    let mut uses = match (&definition.definition, subject) {
        (Some(symbol), _) => {
            let group = group_of(snapshot, symbol);
            let is_own = symbol.file.origin == Origin::Workspace;
            let from_syntax = if is_own { uses_of(snapshot, &group) } else { namesakes(snapshot, &group) };
            let mut edges = confirm_uses(servers, &group, from_syntax);
            if is_own {
                add_dispatched(servers, &group, &mut edges);
                add_overrides(servers, &group, &mut edges);
                notes_on_declared(snapshot, symbol).into_iter().for_each(|note| servers.note(note));
            }
            edges.into_iter().map(UseSite::from).collect()
        }
        (None, AskedName::Use(place)) => listed(servers, place).ok_or_else(|| LookupError::new(NO_SYMBOL))?,
        (None, AskedName::Symbol(_)) => Vec::new(),
    };
    uses.sort_by_cached_key(|it: &UseSite| {
        (it.evidence.is_lead(), it.is_test(), it.place.file.path.clone(), it.place.span.start)
    });
    // A local variable has no name that another file could use.
    let unseen = definition.definition.as_ref().map(|symbol| {
        let places = uses.iter().map(|it| (&it.place.file, it.place.span.start));
        Inquiry::new(Sought::of_symbol(symbol)).besides(places).resolving(resolve_at).account(snapshot)
    });
    Ok(UsageAnswer { definition, uses, unseen: unseen.unwrap_or_default() })
}

/// The overrides of a method and what it overrides, which have to keep its name and fit its signature.
fn add_overrides(servers: &Servers, group: &Group, edges: &mut Vec<Edge>) {
    let (snapshot, method) = (servers.snapshot(), group.primary());
    if method.symbol().kind != SymbolKind::Method {
        return;
    }
    let (below, above) = (implementations(snapshot, group), overridden(snapshot, method));
    if let Some((top, _)) = above.last() {
        servers.note(format!("for a rename, ask about {} too: it may have other overrides", top.qualified_name()));
    }
    if !below.is_empty() {
        let name = method.qualified_name();
        servers.note(format!("overrides of {name} are listed as `inherit`; ask about each for its own uses"));
    }
    let mut relatives = FxHashMap::default();
    for (relative, evidence) in below.into_iter().chain(above) {
        for fragment in group_of(snapshot, &relative).fragments {
            let (file, span) = (fragment.file.clone(), fragment.symbol().name_span);
            let (from, kind) = (Some(fragment), EdgeKind::Inherit);
            relatives.insert(
                (file.path.clone(), span),
                Edge { file, span, from, kind, evidence, target: method.clone(), rule: None },
            );
        }
    }
    edges.retain(|edge| !relatives.contains_key(&(edge.file.path.clone(), edge.span)));
    edges.extend(relatives.into_values());
}

const NO_SYMBOL: &str =
    "this name is no symbol of the workspace, and no language server told its uses; grep finds its spelling";

/// Syntax cannot follow a name into a dependency, so all that have its spelling are leads.
fn namesakes(snapshot: &Snapshot, group: &Group) -> Vec<Edge> {
    let target = group.primary();
    let name = target.symbol().name.as_str();
    let evidence = Evidence::Name { candidates: snapshot.files_defining(name).len() as u32 + 1 };
    let family = |file: &File| file.language.map(|language| language.family());
    let mut edges = Vec::new();
    for file in snapshot.files_mentioning(name).into_iter().filter(|file| family(file) == family(&target.file)) {
        let Ok(facts) = snapshot.facts(&file) else { continue };
        for reference in facts.uses.references_to(name) {
            let (span, from) = (facts.uses.span_of(reference), snapshot.definition_at(&file, reference.at));
            edges.push(Edge {
                file: file.clone(),
                span,
                from,
                kind: reference.kind,
                evidence,
                target: target.clone(),
                rule: None,
            });
        }
    }
    edges
}

/// The uses of something that has no symbol, which only a server knows.
fn listed(servers: &Servers, at: &FileSpan) -> Option<Vec<UseSite>> {
    let snapshot = servers.snapshot();
    let sites = servers.references(&at.file, at.span.start)?;
    let uses = sites.iter().filter_map(|site| match servers.locate(site) {
        SiteLocation::Indexed(place) => Some(UseSite {
            from: snapshot.definition_at(&place.file, place.span.start),
            kind: kind_at(snapshot, &place),
            evidence: Evidence::Resolved,
            rule: None,
            place,
        }),
        _ => None,
    });
    Some(uses.collect())
}
