//! Where a name leads, and what it is: from a language server if one can tell, else from syntax.

use super::unknown_name::with_unseen;
use crate::graph::{
    confirm_implementations, implementation_at, implementations, module_at, overridden, resolve_at, type_at,
};
use crate::lsp::{Goal, Hover};
use crate::model::uses::Expr;
use crate::model::{Evidence, Span, SymbolKind};
use crate::servers::{FileSpan, Servers, defined_at, is_import, source_of};
use crate::symbols::{Group, LookupError, Occurrence, Target, group_of, template_in};
use crate::workspace::{Definition, Origin, Snapshot};

/// What an item of a request names.
pub enum AskedName {
    Symbol(Group),
    /// A name where it is used.
    Use(FileSpan),
}

pub struct Destination {
    pub place: FileSpan,
    /// None for a place that is no symbol, such as a local variable or a module.
    pub definition: Option<Definition>,
    pub evidence: Evidence,
}

pub struct HoverAnswer {
    pub hover: Hover,
    /// None if nothing is known.
    pub evidence: Option<Evidence>,
    pub definitions: Vec<Destination>,
}

impl AskedName {
    pub fn find(snapshot: &Snapshot, item: &str) -> Result<AskedName, LookupError> {
        let target =
            crate::symbols::lookup_anywhere(snapshot, item).map_err(|error| with_unseen(snapshot, item, error))?;
        if target.file().origin == Origin::Virtual {
            return Err(LookupError::new(
                "this is in a virtual document, which a language server made up and no file holds, so it has no \
                 position to ask about; extract reads it",
            ));
        }
        match target {
            Target::Group(group) => Ok(AskedName::Symbol(group)),
            // The name of an `impl` block is a use of its type.
            Target::Occurrence(Occurrence { definition: Some(it), .. }) if it.symbol().kind != SymbolKind::Impl => {
                Ok(AskedName::Symbol(group_of(snapshot, &it)))
            }
            Target::Occurrence(Occurrence { file, span, .. }) => Ok(AskedName::Use(FileSpan { file, span })),
            Target::File(ref file) if let Some(template) = template_in(snapshot, file) => {
                Ok(AskedName::Symbol(group_of(snapshot, &template)))
            }
            Target::File(_) => Err(LookupError::new(
                "this is a file; name a symbol, or ask symbol_graph (ctx graph) for its importers",
            )),
        }
    }

    fn place(&self) -> FileSpan {
        match self {
            AskedName::Symbol(group) => name_of(group.primary()),
            AskedName::Use(place) => place.clone(),
        }
    }
}

impl Destination {
    /// Whether it is a whole file, which an import leads to.
    pub fn is_module(&self) -> bool {
        self.definition.is_none() && self.place.span.start == 0
    }

    /// The innermost symbol around it, such as the function of a local variable.
    pub fn enclosing(&self, snapshot: &Snapshot) -> Option<Definition> {
        snapshot.definition_at(&self.place.file, self.place.span.start).filter(|_| !self.is_module())
    }
}

impl From<(Definition, Evidence)> for Destination {
    fn from((definition, evidence): (Definition, Evidence)) -> Destination {
        Destination { place: name_of(&definition), definition: Some(definition), evidence }
    }
}

fn name_of(definition: &Definition) -> FileSpan {
    FileSpan { file: definition.file.clone(), span: definition.symbol().name_span }
}

/// The best destinations first.
pub fn jump(servers: &Servers, subject: &AskedName, goal: Goal) -> Vec<Destination> {
    let mut found = match goal {
        Goal::Definition => definitions(servers, subject),
        Goal::Declaration => declarations(servers, subject),
        Goal::TypeDefinition => or_else(ask(servers, &subject.place(), goal), || types(servers.snapshot(), subject)),
        Goal::Implementation => implementers(servers, subject),
    };
    found.sort_by_key(|destination| destination.evidence);
    let mut seen = std::collections::HashSet::new();
    found.retain(|it| seen.insert((it.place.file.path.clone(), it.place.span.start)));
    found
}

fn or_else(found: Vec<Destination>, other: impl FnOnce() -> Vec<Destination>) -> Vec<Destination> {
    if found.is_empty() { other() } else { found }
}

/// Without the imports that the server could not follow.
fn ask(servers: &Servers, at: &FileSpan, goal: Goal) -> Vec<Destination> {
    let snapshot = servers.snapshot();
    let sites = servers.goto(goal, &at.file, at.span.start).unwrap_or_default();
    let destinations = sites.iter().filter_map(|site| servers.open(site, &at.file)).filter_map(|place| {
        let defined = if goal == Goal::Implementation { implementation_at } else { defined_at };
        match defined(snapshot, &place) {
            Some(found) => Some((source_of(snapshot, &found).unwrap_or(found), Evidence::Resolved).into()),
            None if is_import(snapshot, &place) => None,
            None => Some(Destination { place, definition: None, evidence: Evidence::Resolved }),
        }
    });
    destinations.collect()
}

fn definitions(servers: &Servers, subject: &AskedName) -> Vec<Destination> {
    let snapshot = servers.snapshot();
    let found = match subject {
        AskedName::Symbol(group) => return vec![(group.primary().clone(), Evidence::Scoped).into()],
        AskedName::Use(place) => or_else(ask(servers, place, Goal::Definition), || from_syntax(snapshot, place)),
    };
    // A server that has not seen the body, or that picks an overload, stops at a declaration.
    let to_body = |destination: Destination| match &destination.definition {
        Some(declared) if declared.symbol().is_declaration => {
            let body = group_of(snapshot, declared).fragments.into_iter().find(|it| !it.symbol().is_declaration);
            body.map(|body| (body, destination.evidence).into()).unwrap_or(destination)
        }
        _ => destination,
    };
    found.into_iter().map(to_body).collect()
}

fn from_syntax(snapshot: &Snapshot, at: &FileSpan) -> Vec<Destination> {
    let scoped = |place| Destination { place, definition: None, evidence: Evidence::Scoped };
    if at.file.origin != Origin::Workspace {
        return local_binding(snapshot, at).map(scoped).into_iter().collect();
    }
    let symbols = resolve_at(snapshot, &at.file, at.span.start).into_iter().map(Destination::from).collect();
    let modules = || {
        module_at(snapshot, &at.file, at.span.start).into_iter().map(|file| FileSpan { file, span: Span::default() })
    };
    or_else(or_else(symbols, || modules().map(scoped).collect()), || {
        local_binding(snapshot, at).map(scoped).into_iter().collect()
    })
}

/// Where a variable, a parameter or a library's name enters the scope of a use.
fn local_binding(snapshot: &Snapshot, at: &FileSpan) -> Option<FileSpan> {
    let facts = snapshot.facts(&at.file).ok()?;
    let uses = &facts.uses;
    let reference = uses.reference_at(at.span.start)?;
    let Expr::Name { name, scope, .. } = uses.expr(reference.expr) else { return None };
    let bindings = uses.bindings_of(uses.names.get(name));
    let in_scope = |scope| bindings.iter().rfind(|binding| binding.scope == scope && binding.from <= at.span.start);
    let start = uses.scopes_from(scope).find_map(in_scope)?.at;
    Some(FileSpan { file: at.file.clone(), span: Span { start, end: start } })
}

/// The prototypes of a function, or else what a method implements, or else the definition itself.
fn declarations(servers: &Servers, subject: &AskedName) -> Vec<Destination> {
    let snapshot = servers.snapshot();
    let declare = |destination: Destination| {
        let Some(defined) = destination.definition.as_ref().filter(|it| it.file.origin == Origin::Workspace) else {
            return vec![destination];
        };
        let prototypes = group_of(snapshot, defined).fragments.into_iter().filter(|it| it.symbol().is_declaration);
        let prototypes = prototypes.map(|it| (it, destination.evidence).into()).collect();
        let weakest = |(base, evidence): (Definition, Evidence)| (base, evidence.max(destination.evidence)).into();
        let declared = or_else(prototypes, || overridden(snapshot, defined).into_iter().map(weakest).collect());
        or_else(declared, || vec![destination])
    };
    let mut stated = ask(servers, &subject.place(), Goal::Declaration);
    // Many servers answer this with the definition.
    stated.retain(|destination| destination.definition.as_ref().is_some_and(|it| it.symbol().is_declaration));
    or_else(stated, || definitions(servers, subject).into_iter().flat_map(declare).collect())
}

fn types(snapshot: &Snapshot, subject: &AskedName) -> Vec<Destination> {
    let at = subject.place();
    let types = match subject {
        AskedName::Symbol(group) if group.primary().symbol().kind.is_type() => vec![group.primary().clone()],
        _ if at.file.origin != Origin::Workspace => Vec::new(),
        _ => type_at(snapshot, &at.file, at.span.start),
    };
    types.into_iter().map(|definition| (definition, Evidence::Scoped).into()).collect()
}

fn implementers(servers: &Servers, subject: &AskedName) -> Vec<Destination> {
    let snapshot = servers.snapshot();
    let mut found = Vec::new();
    for defined in definitions(servers, subject) {
        let Some(definition) = defined.definition.filter(|it| it.file.origin == Origin::Workspace) else {
            found.extend(ask(servers, &subject.place(), Goal::Implementation));
            continue;
        };
        let group = group_of(snapshot, &definition);
        // What implements a guess is a guess.
        let least = if defined.evidence.is_lead() { defined.evidence } else { Evidence::Resolved };
        let confirmed = confirm_implementations(servers, &group, implementations(snapshot, &group));
        found.extend(confirmed.into_iter().map(|(it, evidence)| Destination::from((it, evidence.max(least)))));
    }
    found
}

pub fn hover(servers: &Servers, subject: &AskedName) -> HoverAnswer {
    let (at, definitions) = (subject.place(), jump(servers, subject, Goal::Definition));
    if let Some(hover) = servers.hover(&at.file, at.span.start) {
        return HoverAnswer { hover, evidence: Some(Evidence::Resolved), definitions };
    }
    let best = definitions.first().filter(|best| definitions.len() == 1 || !best.evidence.is_lead());
    let hover = best.and_then(|best| as_written(servers.snapshot(), best)).unwrap_or_default();
    // Only a server's own hover has inferred types.
    HoverAnswer { hover, evidence: definitions.first().map(|best| best.evidence.max(Evidence::Scoped)), definitions }
}

fn as_written(snapshot: &Snapshot, destination: &Destination) -> Option<Hover> {
    let definition = destination.definition.as_ref()?;
    let text = snapshot.text(&definition.file).ok()?;
    let docs = definition.symbol().docs.map_or("", |docs| text.slice(docs));
    let documentation = docs.lines().map(str::trim).collect::<Vec<_>>().join("\n");
    Some(Hover { signature: super::signature(snapshot, definition), documentation })
}
