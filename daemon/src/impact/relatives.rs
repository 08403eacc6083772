//! The overrides and base methods of a member that was deleted, renamed or moved.
//!
//! If `Cart.total` is deleted, `Gift.total` no longer overrides it and `Priced.total` has lost an implementation. The
//! graph cannot tell, since the member is gone. So this finds the class as it is now, and compares the methods that
//! still have the name with it. It also tells whether a library may call a method, as `Thread` calls `run`.

use super::subject::{FormerKind, FormerSubject, Subject, arity, binding_of};
use crate::model::uses::{DEFAULT_EXPORT, FILE_SCOPE, ScopeKind, UNKNOWN};
use crate::model::{Evidence, FileFacts, RelPath, SymbolIndex, SymbolKind};
use crate::resolve::{Exports, Overriding, Packages, ScopeRef, Value};
use crate::symbols::{Resolver, group_of};
use crate::syntax::signature::{Signature, attribute_name};
use crate::workspace::{Definition, Snapshot};

/// The definitions that depended on a former member without calling it, such as its overrides.
#[derive(Default)]
pub(super) struct Relatives {
    pub overrides: Vec<(Definition, Evidence)>,
    /// What it overrode or implemented.
    pub bases: Vec<(Definition, Evidence)>,
    /// The type that has lost a constructor or a trait, which any of its users may need.
    pub types: Vec<Definition>,
}

/// Whether `path` is the file that held the former symbol, or is in the same package.
pub(super) fn is_near(former: &FormerSubject, path: &RelPath) -> bool {
    let shares_package = former.language.changes.folder_shares_names;
    *path == former.path || shares_package && path.folder() == former.path.folder()
}

/// The types or objects that had the former member. For a symbol at the top of a module, it is the object that the
/// module exports.
pub(super) fn owners(resolver: &mut Resolver, former: &FormerSubject) -> Vec<ScopeRef> {
    let home = resolver.snapshot.file(former.path.as_str()).map(|file| resolver.load(file));
    let Some(name) = former.owner() else {
        let Some(home) = home.filter(|home| home.rules.modules.exports == Exports::Marked) else { return Vec::new() };
        let exports = home.uses().bindings_named(DEFAULT_EXPORT, FILE_SCOPE).iter();
        let objects: Vec<_> = exports.flat_map(|export| places(&resolver.value(&home, export.value))).collect();
        return objects.into_iter().filter(|&it| it.unit == home.id && resolver.name_of(it).is_empty()).collect();
    };
    let mut namesakes = named(resolver, former, name);
    let stood_inside = former.parent().filter(|&parent| former.facts.symbol(parent).kind != SymbolKind::Impl);
    if let Some(parent) = stood_inside.filter(|_| former.symbol().is_none_or(|symbol| symbol.owner.is_none())) {
        let qualified_name = former.facts.qualified_name(parent);
        namesakes.retain(|it| it.qualified_name() == qualified_name);
    }
    if namesakes.iter().any(|it| is_near(former, &it.file.path)) {
        namesakes.retain(|it| is_near(former, &it.file.path));
    } else if let Some((home, mention)) = home.as_ref().and_then(|it| Some((it, it.uses().references_to(name).next()?)))
    {
        // It was added to a type of another file, or the type has moved and is imported.
        return places(&resolver.resolve(home, mention.expr).value());
    } else if namesakes.len() > 1 || stood_inside.is_some() || former.language.semantics.packages == Packages::Folders {
        return Vec::new();
    }
    let value_of = |owner: &Definition| {
        let unit = resolver.load(&owner.file);
        Some(places(&resolver.value(&unit, binding_of(&owner.facts, owner.index)?.value)))
    };
    namesakes.iter().filter_map(value_of).flatten().collect()
}

/// The types behind a value: `Cart`, both for the class and for an instance of it. A function may serve as a class.
pub(super) fn places(value: &Value) -> Vec<ScopeRef> {
    let place = |part: &Value| match part.plain() {
        Value::Object(place, _) | Value::Function(place, _) => Some(*place),
        _ => None,
    };
    value.plain().parts().iter().filter_map(place).collect()
}

pub(super) fn relatives(snapshot: &Snapshot, former: &FormerSubject) -> Relatives {
    let (FormerKind::Symbol(index), mut resolver) = (former.gone, Resolver::new(snapshot)) else {
        return Relatives::default();
    };
    let mut relatives = Relatives::default();
    match former.facts.symbol(index).kind {
        SymbolKind::Method => relatives = of_method(&mut resolver, former, index).unwrap_or_default(),
        SymbolKind::Impl | SymbolKind::Constructor => {
            let symbols = owners(&mut resolver, former).into_iter().filter_map(|owner| resolver.symbol_of(owner));
            relatives.types = symbols.map(|symbol| resolver.definition(symbol)).collect();
        }
        _ => {}
    }
    relatives
}

/// The overrides and base methods of a former method. None if its type still has a method of that name.
fn of_method(resolver: &mut Resolver, former: &FormerSubject, index: SymbolIndex) -> Option<Relatives> {
    let (snapshot, rules, owners) = (resolver.snapshot, former.language.semantics, owners(resolver, former));
    let (own_trait, is_declaration) = (trait_of(&former.facts, index), former.facts.symbol(index).is_declaration);
    let above: Vec<ScopeRef> = owners.iter().flat_map(|&owner| lineage(resolver, owner)).collect();
    let mut namesakes = named(resolver, former, former.name());
    namesakes.retain(|it| !rules.has_overloads() || arity(&it.facts, it.index) == arity(&former.facts, index));
    let lead = Evidence::Name { candidates: namesakes.len() as u32 + 1 };
    let mut relatives = Relatives::default();
    for namesake in namesakes.into_iter().take_while(|_| !snapshot.is_cancelled()) {
        let Some((holders, implemented)) = standing(resolver, &namesake) else { continue };
        let is_owned = |places: &[ScopeRef]| places.iter().any(|place| owners.contains(place));
        if is_owned(&holders) && trait_of(&namesake.facts, namesake.index) == own_trait {
            return None;
        }
        let parent = namesake.parent().filter(|parent| parent.symbol().kind.is_type());
        let is_in_interface = parent.as_ref().is_some_and(|it| it.symbol().kind == SymbolKind::Interface);
        let is_above = holders.iter().any(|holder| above.contains(holder));
        let (list, evidence) = match rules.overriding {
            // What satisfied an interface cannot be told once either side has changed.
            Overriding::ByShape if is_in_interface && !is_declaration => (&mut relatives.bases, lead),
            Overriding::ByShape
                if is_declaration && !is_in_interface && namesake.symbol().kind == SymbolKind::Method =>
            {
                (&mut relatives.overrides, lead)
            }
            Overriding::ByShape => continue,
            Overriding::ByBlock if is_owned(&places(&implemented)) => (&mut relatives.overrides, Evidence::Scoped),
            Overriding::ByBlock if parent.is_some_and(|it| Some(it.symbol().name.as_str()) == own_trait) => {
                (&mut relatives.bases, if is_above { Evidence::Scoped } else { lead })
            }
            Overriding::ByBlock => continue,
            _ if is_above => (&mut relatives.bases, Evidence::Scoped),
            _ if holders.iter().any(|&holder| is_owned(&lineage(resolver, holder))) => {
                (&mut relatives.overrides, Evidence::Scoped)
            }
            _ => continue,
        };
        let relative = (group_of(snapshot, &namesake).primary().clone(), evidence);
        if !list.contains(&relative) {
            list.push(relative);
        }
    }
    Some(relatives)
}

/// Whether an attribute hands a function to a framework, as `@app.route("/")` and `[HttpGet]` do.
pub(super) fn is_registered(snapshot: &Snapshot, definition: &Definition) -> bool {
    let (Some(language), Ok(text)) = (definition.file.language, snapshot.text(&definition.file)) else { return false };
    let signature = Signature::read(&language.syntax, text.slice(definition.symbol().signature));
    signature.attributes().any(|attribute| ctxd_code::frameworks::registers_handler(attribute_name(attribute)))
}

/// Whether a method may be run by code that is not in the workspace, even if nothing is published.
pub(super) fn may_be_called_by_library(snapshot: &Snapshot, subject: &Subject) -> bool {
    let (facts, index, language) = match (subject.definition(), &subject.former) {
        (Some(Definition { facts, index, file }), _) => (facts, *index, file.language),
        (None, Some(FormerSubject { facts, gone: FormerKind::Symbol(index), language, .. })) => {
            (facts, *index, Some(*language))
        }
        _ => return false,
    };
    let (symbol, mut resolver) = (facts.symbol(index), Resolver::new(snapshot));
    if symbol.kind != SymbolKind::Method || snapshot.is_cancelled() {
        return false;
    }
    let Some(language) = language else { return false };
    let standing = subject.definition().and_then(|definition| standing(&mut resolver, definition));
    match language.semantics.overriding {
        Overriding::ByShape => symbol.is_public && !symbol.is_declaration,
        Overriding::ByBlock => trait_of(facts, index).is_some_and(|name| match standing {
            Some((_, implemented)) => places(&implemented).is_empty(),
            None => snapshot.files_defining(name).is_empty(),
        }),
        _ if subject.names().any(language.changes.is_implicit_method) => true,
        _ => {
            let former = || Some(owners(&mut resolver, subject.former.as_ref()?));
            let holders = standing.map(|(holders, _)| holders).or_else(former).unwrap_or_default();
            let is_active =
                |base: &Value| base.library_name().is_some_and(|name| !language.changes.inert_bases.contains(&name));
            holders.into_iter().any(|holder| resolver.ancestors(holder).iter().any(is_active))
        }
    }
}

/// A type and its base types in the workspace, in the order in which a member is looked up.
pub(super) fn lineage(resolver: &mut Resolver, class: ScopeRef) -> Vec<ScopeRef> {
    resolver.ancestors(class).iter().flat_map(Value::classes).collect()
}

/// The types that a member belongs to, and the trait that it implements, as in `impl Priced for Cart`.
fn standing(resolver: &mut Resolver, member: &Definition) -> Option<(Vec<ScopeRef>, Value)> {
    let unit = resolver.load(&member.file);
    let place = ScopeRef { unit: unit.id, scope: binding_of(&member.facts, member.index)?.scope };
    let implemented = match resolver.kind_of(place) {
        ScopeKind::Extension { implements, .. } => resolver.value(&unit, implements),
        ScopeKind::Type { .. } => Value::Unknown,
        _ => return None,
    };
    Some((places(&resolver.this(place)), implemented))
}

/// The name of the trait in whose `impl` block a member stands.
fn trait_of(facts: &FileFacts, index: SymbolIndex) -> Option<&str> {
    match facts.uses.scope(binding_of(facts, index)?.scope).kind {
        ScopeKind::Extension { implements, .. } if implements != UNKNOWN => facts.uses.last_name(implements),
        _ => None,
    }
}

/// The definitions of a name in the language of the former symbol.
fn named(resolver: &mut Resolver, former: &FormerSubject, name: &str) -> Vec<Definition> {
    resolver.all_named(former.language.family(), name).into_iter().map(|symbol| resolver.definition(symbol)).collect()
}
