//! Which extension method or property of ours `receiver.Name` means, if any.

use rustc_hash::FxHashMap;

use super::overloads::{self, Overloads};
use super::projects::projects;
use super::sites::{classes_around, scope_at};
use super::{library, usings};
use crate::model::Name;
use crate::model::uses::{Expr, ExprId, STATIC_MEMBER, ScopeKind, UNKNOWN};
use crate::resolve::{Conformance, ExtensionMember, Lookup, Meaning, Resolver, SymbolId, Value, Want};

/// Has symbols only if the source shows that an extension is meant. Those that may be are its suspects.
pub fn find(resolver: &mut Resolver, lookup: Lookup, expr: ExprId, receiver: &Value) -> Meaning {
    let (unit, is_on_type) = (lookup.from, matches!(receiver, Value::Type(_)));
    let Expr::Member { at, .. } = unit.uses().expr(expr) else { return Meaning::default() };
    let Some(mut all) = resolver.extension_members(lookup, receiver.plain()) else { return Meaning::missing() };
    let is_on_path = matches!(receiver, Value::Namespace(_));
    all.retain(|it| is_on_path || (it.binding.from == STATIC_MEMBER) == is_on_type);
    if all.is_empty() {
        return Meaning::default();
    }
    let mut in_scope = Vec::new();
    for extension in &all {
        in_scope.extend(distance(resolver, lookup, at, extension).map(|distance| (extension, distance)));
    }
    let meaning = match lookup.want {
        Want::Callable => Overloads::of_extensions(resolver, unit, expr, &in_scope).chosen(resolver, unit),
        _ => {
            let found: Vec<_> = in_scope.iter().map(|(extension, _)| extension.referent.clone()).collect();
            (!found.is_empty()).then(|| overloads::only(Meaning::sure(found)))
        }
    };
    let Some(meaning) = meaning else {
        // Its using may be one that was not understood, or the call may be out of date.
        return Meaning { suspects: all.iter().filter_map(|it| it.referent.symbol).collect(), ..Meaning::default() };
    };
    let meant: Vec<SymbolId> = meaning.symbols().chain(meaning.suspects.iter().copied()).collect();
    let mut chosen = all.iter().filter(|it| it.referent.symbol.is_some_and(|symbol| meant.contains(&symbol)));
    let is_doubtful = |it: &ExtensionMember| {
        is_on_path && it.conformance != Conformance::Exact || may_be_hidden(resolver, lookup, at, it, receiver)
    };
    match chosen.any(is_doubtful) {
        true => Meaning { found: Vec::new(), ..meaning.undecided() },
        false => meaning,
    }
}

/// How far from a use the namespace or the using is that brings an extension. None if none does.
fn distance(resolver: &mut Resolver, lookup: Lookup, at: u32, extension: &ExtensionMember) -> Option<u16> {
    let (from, home, projects) = (lookup.from, &extension.unit, projects(resolver));
    let imported = usings::imported(resolver, from, scope_at(from, at));
    let class = classes_around(home, extension.binding.scope).next().map(|class| resolver.whole(class));
    let by_namespace = imported.namespaces.get(usings::namespace_of(home, extension.binding.scope));
    let nearest = by_namespace.into_iter().chain(class.and_then(|class| imported.classes.get(&class))).min()?;
    let is_private = extension.referent.symbol.is_some_and(|symbol| overloads::is_out_of_reach(resolver, from, symbol));
    let is_referenced = !projects.are_together(&from.file.path, &home.file.path);
    let is_seen = !is_private && projects.sees(&from.file.path, &home.file.path);
    is_seen.then(|| nearest.saturating_mul(2).saturating_add(is_referenced.into()))
}

/// Whether something else of that name may be meant although the extension is in scope and takes the arguments.
///
/// The members of a library's type are not known, and neither are most of its ancestors. A name of several words that
/// the model does not list is taken to be ours alone. A plain one, such as `Add` or `Get`, is not.
fn may_be_hidden(resolver: &mut Resolver, lookup: Lookup, at: u32, chosen: &ExtensionMember, receiver: &Value) -> bool {
    let (from, name) = (lookup.from, lookup.name);
    let declared = resolver.value(&chosen.unit, chosen.binding.value);
    let takes_ours = resolver.parameters(&declared).iter().any(|it| matches!(it, Value::Object(..)));
    let base = if matches!(receiver, Value::Library(..)) {
        Some(receiver.clone())
    } else {
        library::base_of(resolver, receiver)
    };
    if chosen.conformance != Conformance::Possible && *receiver != Value::Unknown && !library::is_opaque(receiver) {
        return !takes_ours && base.is_some_and(|base| library::has_method(&base, name));
    }
    // An extension often wraps the library's method of the same name.
    let mut around = from.facts.symbol_at(at).into_iter().flat_map(|inner| from.facts.chain(inner));
    let is_inside = around.any(|index| Some((from.id, index)) == chosen.referent.symbol);
    let has_several_words = name.chars().skip(1).any(char::is_uppercase);
    let is_distinctive = takes_ours || has_several_words && !library::LIBRARY.is_usual_method(name);
    is_inside || !is_distinctive || *receiver == Value::Unknown && has_other_members(resolver, lookup)
}

#[derive(Default)]
struct OtherMembers(FxHashMap<Name, bool>);

/// Whether an object of ours may have a member of this name itself.
fn has_other_members(resolver: &mut Resolver, lookup: Lookup) -> bool {
    if let Some(&known) = resolver.table::<OtherMembers>().0.get(lookup.name) {
        return known;
    }
    let all = resolver.all_named(lookup.from.rules.family, lookup.name);
    let is_of_object = |&(id, index): &SymbolId| {
        let unit = resolver.unit(id);
        unit.binding_of(index).is_none_or(|it| match unit.uses().scope(it.scope).kind {
            ScopeKind::Type { .. } => it.from != STATIC_MEMBER && !unit.facts.symbol(index).kind.is_type(),
            ScopeKind::Extension { implements, .. } => implements != UNKNOWN,
            _ => false,
        })
    };
    let has_others = all.iter().any(is_of_object);
    resolver.table::<OtherMembers>().0.insert(lookup.name.into(), has_others);
    has_others
}
