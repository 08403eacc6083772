//! What a member belongs to, and whether something above its type has it too.

use crate::lang::Language;
use crate::model::uses::{Expr, ExprId, ScopeKind, UNKNOWN};
use crate::model::{Span, SymbolKind};
use crate::resolve::{Overriding, ScopeRef, Value};
use crate::symbols::Resolver;
use crate::workspace::{Definition, Snapshot};

const NOT_FOUND: &str = "(not found)";

pub fn holds_members(kind: ScopeKind) -> bool {
    matches!(kind, ScopeKind::Type { .. } | ScopeKind::Extension { .. })
}

/// The members that one overrides or implements.
pub fn bases(resolver: &mut Resolver, member: &Definition) -> Vec<Definition> {
    let (Some(language), Some(place)) = (member.file.language, holder(resolver, member)) else { return Vec::new() };
    let (kind, id) = (member.symbol().kind, resolver.id_of(member));
    let can_override = match (language.semantics.overriding, resolver.kind_of(place)) {
        (Overriding::ByBlock, ScopeKind::Extension { implements, .. }) => implements != UNKNOWN,
        (Overriding::ByBlock, _) => false,
        (Overriding::ByShape, _) => kind.is_callable(),
        (Overriding::ByName, _) => !kind.is_type() && kind != SymbolKind::Constructor,
    };
    let all = if can_override { resolver.overridden_by(id) } else { Vec::new() };
    let is_same_sort =
        |it: &Definition| !language.naming.keeps_fields_apart || it.symbol().kind.is_callable() == kind.is_callable();
    all.into_iter().map(|it| resolver.definition(it)).filter(is_same_sort).collect()
}

/// The type or the extension that a definition is a member of.
pub fn holder(resolver: &mut Resolver, definition: &Definition) -> Option<ScopeRef> {
    let unit = resolver.load(&definition.file);
    let mut own =
        unit.uses().bindings_of(&definition.symbol().name).iter().filter(|it| it.symbol == Some(definition.index));
    own.find(|it| holds_members(unit.uses().scope(it.scope).kind)).map(|it| unit.scope(it.scope))
}

/// By a modifier, or by calling the member of its own name on `super`.
pub fn says_it_overrides(snapshot: &Snapshot, member: &Definition) -> bool {
    let (symbol, uses) = (member.symbol(), &member.facts.uses);
    let header = Span { start: symbol.signature.start.min(symbol.name_span.start), end: symbol.name_span.start };
    let is_marked = snapshot.text(&member.file).is_ok_and(|text| {
        text.slice(header)
            .split(|it: char| !it.is_alphanumeric() && it != '_')
            .any(|it| it.eq_ignore_ascii_case("override"))
    });
    let mut namesakes = uses.references_in(symbol.span).filter(|it| uses.names.get(it.name) == symbol.name);
    is_marked
        || namesakes.any(|it| uses.receivers(it.expr).nth(1).is_some_and(|of| matches!(uses.expr(of), Expr::Super(_))))
}

/// The name of an ancestor of a member's type that is not in the workspace, and may have members.
pub fn library_base(resolver: &mut Resolver, member: &Definition) -> Option<String> {
    let (language, place) = (member.file.language?, holder(resolver, member)?);
    // What an object literal is expected to be, or spreads, is no base class.
    if matches!(resolver.kind_of(place), ScopeKind::Type { .. }) && resolver.name_of(place).is_empty() {
        return None;
    }
    let class = resolver.this(place).classes().next()?;
    library_ancestor(resolver, language, class)
}

/// The same for the type itself.
pub fn library_ancestor(resolver: &mut Resolver, language: &Language, class: ScopeRef) -> Option<String> {
    let inert = language.changes.inert_bases;
    let ancestors = resolver.ancestors(class);
    let known = ancestors.iter().find_map(|base| match base.library_name() {
        Some(name) => (!inert.contains(&name) || base.shape().is_some()).then(|| name.to_owned()),
        None => (*base == Value::Unknown).then(|| NOT_FOUND.to_owned()),
    });
    // Some languages list only the ancestors that are ours.
    let mut written = ancestors.iter().flat_map(Value::classes).flat_map(|class| foreign_bases(resolver, class));
    known.or_else(|| written.find(|name| !inert.contains(&name.as_str())))
}

fn foreign_bases(resolver: &mut Resolver, class: ScopeRef) -> Vec<String> {
    let (unit, ScopeKind::Type { supertypes, .. }) = (resolver.unit(class.unit), resolver.kind_of(class)) else {
        return Vec::new();
    };
    let uses = unit.uses();
    let is_foreign = |&&base: &&ExprId| {
        uses.reference(uses.head(base)).is_none_or(|it| resolver.targets(&unit, it).0.is_empty())
            && resolver.value(&unit, base).classes().next().is_none()
    };
    uses.list(supertypes).iter().filter(is_foreign).map(|&it| uses.last_name(it).unwrap_or(NOT_FOUND).into()).collect()
}
