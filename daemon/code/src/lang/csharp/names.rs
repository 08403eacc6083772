//! What a simple name means in C#, beyond the search through the scopes around it.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::overloads::Overloads;
use super::projects::projects;
use super::sites::{Site, classes_around, site};
use super::{library, parts, usings};
use crate::model::uses::{Binding, BindingKind, Expr, ExprId, FILE_SCOPE, STATIC_MEMBER, ScopeId, ScopeKind, Usage};
use crate::model::{Name, Parse, SymbolKind};
use crate::resolve::{Lookup, Meaning, Resolver, SymbolId, UnboundName, Unit, Value, Want, joined, outwards};

pub fn look_up(resolver: &mut Resolver, unit: &Unit, expr: ExprId, want: Want) -> Option<Meaning> {
    let Expr::Name { name, scope, at, usage } = unit.uses().expr(expr) else { return None };
    let (site, names) = (site(resolver, unit, expr), &unit.uses().names);
    if site.is_attribute {
        let find = |resolver: &mut Resolver, spelled: &str| match names.find(spelled) {
            Some(name) => resolver.name(unit, name, scope, at, Want::Type),
            None => Meaning::default(),
        };
        return Some(attribute(resolver, unit, names.get(name), find));
    }
    let meaning = resolver.name(unit, name, scope, at, if site.is_created { Want::Type } else { want });
    let lookup = Lookup { from: unit, name: names.get(name), want };
    Some(match usage {
        _ if site.is_created => meaning,
        _ if let Some(namespace) = namespace_instead(resolver, lookup, site, scope, &meaning) => Meaning::of(namespace),
        Usage::Call => {
            let base = library_base(resolver, unit, scope);
            let overloads = Overloads::of(resolver, unit, expr, &meaning);
            overloads.chosen(resolver, unit).unwrap_or_else(|| overloads.unfitting(resolver, lookup, base))
        }
        Usage::Value => match read_otherwise(resolver, lookup, site, scope, &meaning) {
            Reading::Type => {
                Some(resolver.name(unit, name, scope, at, Want::Type)).filter(has_symbol).unwrap_or(meaning)
            }
            Reading::Inherited(property) => Meaning::of(property),
            Reading::AsFound => super::overloads::method_group(resolver, meaning),
        },
        _ => meaning,
    })
}

pub fn has_symbol(meaning: &Meaning) -> bool {
    meaning.symbols().next().is_some()
}

/// `[Audit]` means `AuditAttribute`, or else `Audit` if that is an attribute.
pub fn attribute(
    resolver: &mut Resolver,
    unit: &Unit,
    name: &str,
    find: impl Fn(&mut Resolver, &str) -> Meaning,
) -> Meaning {
    let long = format!("{name}Attribute");
    let meaning = find(resolver, &long);
    if has_symbol(&meaning) {
        return meaning;
    }
    let meaning = find(resolver, name);
    let may_be_attribute = |base: &Value| *base == Value::Unknown || matches!(base, Value::Library(..));
    if resolver.ancestors_of(&meaning.value()).iter().any(may_be_attribute) {
        return meaning;
    }
    let suspects = [long.as_str(), name].into_iter().filter(|name| name.ends_with("Attribute"));
    let suspects = suspects.flat_map(|name| resolver.all_named(unit.rules.family, name)).collect();
    Meaning { suspects, ..Meaning::of(library::opaque()) }
}

/// The first `Parser` of `Parser.Parser.Parse()` is a namespace, although a using brings the type of that name.
fn namespace_instead(
    resolver: &mut Resolver,
    lookup: Lookup,
    site: Site,
    scope: ScopeId,
    found: &Meaning,
) -> Option<Value> {
    let (unit, class @ Value::Type(_)) = (lookup.from, found.value()) else { return None };
    let member = Lookup { from: unit, name: unit.uses().names.get(site.member?), want: Want::Any };
    let paths = outwards(usings::namespace_of(unit, scope)).map(|path| joined(path, lookup.name));
    let namespace = Value::Namespace(paths.collect());
    let is_meant =
        !resolver.find_member(member, &class).is_found() && resolver.find_member(member, &namespace).is_found();
    is_meant.then_some(namespace)
}

enum Reading {
    AsFound,
    /// The `Status` of `Status.Paid` is the type, although a property has that name and that type.
    Type,
    /// The `User` of `User.Identity` in a controller is a property of its base, although a type has that name.
    Inherited(Value),
}

fn read_otherwise(resolver: &mut Resolver, lookup: Lookup, site: Site, scope: ScopeId, found: &Meaning) -> Reading {
    let (unit, value) = (lookup.from, found.value());
    let member = |resolver: &mut Resolver| match site.member.map(|name| unit.uses().names.get(name)) {
        Some(name) => resolver.find_member(Lookup { from: unit, name, want: Want::Any }, &value),
        None => Meaning::default(),
    };
    match value.parts()[0] {
        Value::Object(class, _) if resolver.name_of(class) == lookup.name => {
            let members = member(resolver);
            let is_of_type = has_symbol(&members) && members.symbols().all(|member| is_static(resolver, member));
            if is_of_type { Reading::Type } else { Reading::AsFound }
        }
        Value::Type(_) | Value::Namespace(_)
            if let Some(property) = library::property_named(lookup.name)
                && library_base(resolver, unit, scope).is_some()
                && !member(resolver).is_found() =>
        {
            Reading::Inherited(property)
        }
        _ => Reading::AsFound,
    }
}

fn is_static(resolver: &Resolver, (unit, index): SymbolId) -> bool {
    resolver.unit(unit).binding_of(index).is_some_and(|it| it.from == STATIC_MEMBER || it.kind == BindingKind::Class)
}

/// The library's type that the code in a scope inherits members from.
fn library_base(resolver: &mut Resolver, unit: &Unit, scope: ScopeId) -> Option<Value> {
    classes_around(unit, scope).find_map(|class| {
        let this = resolver.this(class);
        library::base_of(resolver, &this)
    })
}

pub fn admits(resolver: &mut Resolver, lookup: Lookup, home: &Unit, binding: &Binding) -> bool {
    let (from, symbol) = (lookup.from, binding.symbol.map(|index| home.facts.symbol(index)));
    let is_type = matches!(binding.kind, BindingKind::Class | BindingKind::Type);
    if binding.scope == FILE_SCOPE && symbol.is_some_and(|symbol| symbol.name != lookup.name)
        || is_type && lookup.want == Want::Callable
    {
        return false;
    }
    let is_elsewhere = home.id != from.id;
    let is_in_namespace = matches!(home.uses().scope(binding.scope).kind, ScopeKind::Namespace { .. });
    if is_elsewhere && is_in_namespace && !projects(resolver).sees(&from.file.path, &home.file.path) {
        return false;
    }
    let Some(asking) = asking(resolver, lookup) else { return true };
    // A private field of a base does not hide a parameter of the primary constructor.
    let is_private =
        symbol.is_some_and(|it| it.kind.is_value() && !it.is_public) && !lookup.name.starts_with(char::is_uppercase);
    if is_elsewhere && is_private && matches!(from.uses().expr(asking), Expr::Name { .. }) {
        return resolver.parts_of(home.scope(binding.scope)).iter().any(|part| part.unit == from.id);
    }
    binding.kind == BindingKind::Function || arity(home, binding) == site(resolver, from, asking).arity
}

/// The number of type parameters of what is bound, if that is a type.
fn arity(home: &Unit, binding: &Binding) -> u16 {
    let (BindingKind::Class, Expr::Scope(scope)) = (binding.kind, home.uses().expr(binding.value)) else { return 0 };
    match home.uses().scope(scope).kind {
        ScopeKind::Type { generics, .. } => generics.len,
        ScopeKind::Function(signature) => signature.generics.len,
        _ => 0,
    }
}

/// The name in the text that a look-up is for, unless it is made on the way to another.
fn asking(resolver: &Resolver, lookup: Lookup) -> Option<ExprId> {
    let (unit, expr) = resolver.asking()?;
    (unit == lookup.from.id && lookup.from.uses().last_name(expr) == Some(lookup.name)).then_some(expr)
}

/// What the global usings bring, or else a namespace or something of a library's.
pub fn unbound(resolver: &mut Resolver, unit: &Unit, UnboundName { name, scope, want, .. }: UnboundName) -> Meaning {
    let lookup = Lookup { from: unit, name, want };
    let site = asking(resolver, lookup).map(|expr| site(resolver, unit, expr)).unwrap_or_default();
    let is_in_using = unit.uses().scopes_from(scope).last() != Some(FILE_SCOPE);
    if !is_in_using
        && let global = usings::through_global(resolver, lookup, site.arity)
        && global.is_found()
    {
        return global;
    }
    let may_be_inherited = matches!(want, Want::Value | Want::Callable) && has_unseen_members(resolver, unit, scope);
    if want == Want::Callable {
        let base = library_base(resolver, unit, scope);
        let is_open = base.is_none() || may_be_inherited;
        let owner = base.unwrap_or(Value::Unknown);
        return Meaning {
            is_open: is_open && !library::is_of_every_object(name),
            ..Meaning::of(library::method(name, owner))
        };
    }
    let home = if is_in_using { None } else { library::home_of(name, || usings::imported(resolver, unit, scope)) };
    let outer = outwards(usings::namespace_of(unit, scope)).chain(home);
    let path = Value::Namespace(outer.map(|path| joined(path, name)).collect());
    let namesakes = namesakes(resolver, unit, name);
    let is_variable = want == Want::Value && !name.starts_with(char::is_uppercase);
    // A using or a reference that was not understood may bring a type of ours.
    let may_be_ours = want != Want::Any && namesakes.arities.contains(&site.arity);
    if (may_be_ours || may_be_inherited || is_variable) && !library::is_well_known(name) {
        let value = if site.member.is_some() { Value::union([path, Value::Unknown]) } else { Value::Unknown };
        return Meaning { is_open: true, ..Meaning::of(value) };
    }
    Meaning { is_open: namesakes.has_namespace || may_be_ours, ..Meaning::of(path) }
}

/// Whether the types around a scope may have members of our own types that the source does not show.
fn has_unseen_members(resolver: &mut Resolver, unit: &Unit, scope: ScopeId) -> bool {
    unit.facts.parse != Parse::Complete
        || classes_around(unit, scope).any(|class| {
            let this = resolver.this(class);
            !is_fully_seen(resolver, &this)
        })
}

/// Whether every member of an object that can lead to something of ours is in the source. A tool may write a further
/// part of a partial type, and a library's base may hand out its type arguments.
pub fn is_fully_seen(resolver: &mut Resolver, object: &Value) -> bool {
    resolver.ancestors_of(object).iter().all(|ancestor| match ancestor {
        Value::Object(class, _) => !parts::is_partial(resolver, *class),
        Value::Library(class, _) if library::is_interface(&class.name) => true,
        other => library::is_closed(other),
    })
}

/// What the workspace defines under a name, outside any type.
#[derive(Default)]
struct Namesakes {
    /// The numbers of type parameters that its types of that name have.
    arities: Vec<u16>,
    has_namespace: bool,
}

#[derive(Default)]
struct NamesakesByName(FxHashMap<Name, Rc<Namesakes>>);

fn namesakes(resolver: &mut Resolver, from: &Unit, name: &str) -> Rc<Namesakes> {
    if let Some(known) = resolver.table::<NamesakesByName>().0.get(name) {
        return known.clone();
    }
    let mut namesakes = Namesakes::default();
    for (id, index) in resolver.all_named(from.rules.family, name) {
        let unit = resolver.unit(id);
        let symbol = unit.facts.symbol(index);
        namesakes.has_namespace |= symbol.kind == SymbolKind::Module;
        if symbol.kind.is_type() && symbol.parent.is_none_or(|it| unit.facts.symbol(it).kind == SymbolKind::Module) {
            let arity = unit.binding_of(index).map_or(0, |binding| arity(&unit, &binding));
            namesakes.arities.extend((!namesakes.arities.contains(&arity)).then_some(arity));
        }
    }
    resolver.table::<NamesakesByName>().0.entry(name.into()).or_insert(namesakes.into()).clone()
}
