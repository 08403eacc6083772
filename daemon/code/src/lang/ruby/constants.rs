//! Looks up constants: in the classes that are open around a use, up the ancestors of the innermost, and at the top.
//!
//! Whether a file was required is not asked, since an autoloader supplies it. A constant that no file defines is a
//! library's, or a module that an autoloader makes for a folder, so its value is the paths that it may have.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::classes::{self, Holder, Member, Side, scope_name};
use super::marks::{is_constant, is_named};
use super::{SEMANTICS, ancestors, nearest};
use crate::model::Name;
use crate::model::uses::*;
use crate::resolve::{Meaning, Referent, Resolver, ScopeRef, SymbolId, Unit, Value, Want};

/// A class with more fragments is grouped by folder, so one of each folder stands for the rest.
const MAX_FRAGMENTS_LISTED: usize = 64;

/// The definitions of one path.
#[derive(Default)]
struct Definitions {
    all: Vec<Member>,
    listed: Vec<Member>,
}

/// By last name, and then by path.
#[derive(Default)]
struct Constants(FxHashMap<Name, Rc<FxHashMap<Name, Definitions>>>);

/// The paths that the definitions of a name have if each `class A::B` is taken to lie in the class around it.
#[derive(Default)]
struct PlainPaths(FxHashMap<Name, Rc<FxHashSet<Name>>>);

/// The symbols whose qualified name ends in a path.
#[derive(Default)]
struct Endings(FxHashMap<Name, Rc<[SymbolId]>>);

fn joined(path: &str, name: &str) -> Name {
    if path.is_empty() { name.into() } else { compact_str::format_compact!("{path}.{name}") }
}

fn last_name(path: &str) -> &str {
    path.rsplit('.').next().unwrap_or(path)
}

/// How the classes around a scope are written, outermost first.
fn written_nesting(uses: &Uses, scope: ScopeId) -> Vec<&str> {
    let names = uses.scopes_from(scope).filter_map(|scope| scope_name(uses, scope)).filter(|name| is_named(name));
    Vec::from_iter(names).into_iter().rev().collect()
}

fn plain_path(outer: &str, written: &str) -> Name {
    let dotted = written.trim_start_matches("self::").replace("::", ".");
    dotted.strip_prefix('.').map_or_else(|| joined(outer, &dotted), Name::from)
}

/// The paths of the classes that are open in a scope, innermost first.
pub(super) fn nesting(resolver: &mut Resolver, unit: &Unit, scope: ScopeId) -> Vec<Name> {
    let mut paths: Vec<Name> = Vec::new();
    for written in written_nesting(unit.uses(), scope) {
        let outer = match written.split_once("::").filter(|(head, _)| is_constant(head) && !paths.is_empty()) {
            // The `A` of `class A::B` is looked up like any constant.
            Some((head, _)) => {
                let defined = plain_paths(resolver, head);
                let has_it = |outer: &&Name| {
                    defined.contains(&joined(outer, head)) || is_folder_of(unit, &joined(last_name(outer), head))
                };
                paths.iter().rev().find(has_it)
            }
            None => paths.last(),
        };
        paths.push(plain_path(outer.map_or("", Name::as_str), written));
    }
    paths.reverse();
    paths
}

/// Whether a file lies where an autoloader looks for the members of a module: `admin/reports` for `Admin.Reports`.
fn is_folder_of(unit: &Unit, module: &str) -> bool {
    let folder = format!("/{}/", unit.file.path.folder().replace('_', ""));
    folder.contains(&format!("/{}/", module.replace('.', "/").to_lowercase()))
}

fn definitions_of(resolver: &mut Resolver, name: &str) -> Vec<Member> {
    let mut all = Vec::new();
    for file in resolver.files_defining(SEMANTICS.family, name).iter() {
        let unit = resolver.load(file);
        let is_wanted = |it: &&Binding| it.symbol.is_some() && is_constant_binding(it);
        all.extend(unit.uses().bindings_of(name).iter().filter(is_wanted).map(|binding| (unit.clone(), *binding)));
    }
    all
}

fn is_constant_binding(binding: &Binding) -> bool {
    matches!(binding.kind, BindingKind::Class | BindingKind::Variable)
}

/// The scope that a constant's definition opens.
fn opened((unit, binding): &Member) -> Option<ScopeRef> {
    let Expr::Scope(scope) = unit.uses().expr(binding.value) else { return None };
    scope_name(unit.uses(), scope).is_some_and(is_named).then(|| unit.scope(scope))
}

fn plain_paths(resolver: &mut Resolver, name: &str) -> Rc<FxHashSet<Name>> {
    if let Some(known) = resolver.table::<PlainPaths>().0.get(name) {
        return known.clone();
    }
    let path = |definition: &Member| {
        let written = written_nesting(definition.0.uses(), opened(definition)?.scope);
        Some(written.into_iter().fold(Name::default(), |outer, inner| plain_path(&outer, inner)))
    };
    let paths = Rc::new(definitions_of(resolver, name).iter().filter_map(path).collect());
    resolver.table::<PlainPaths>().0.entry(name.into()).or_insert(paths).clone()
}

fn by_path(resolver: &mut Resolver, name: &str) -> Rc<FxHashMap<Name, Definitions>> {
    if let Some(known) = resolver.table::<Constants>().0.get(name) {
        return known.clone();
    }
    let mut paths = FxHashMap::<Name, Definitions>::default();
    for definition in definitions_of(resolver, name) {
        let path = match opened(&definition) {
            Some(class) => classes::path_of(resolver, class),
            None => joined(nesting(resolver, &definition.0, definition.1.scope).first().map_or("", |it| it), name),
        };
        paths.entry(path).or_default().all.push(definition);
    }
    for Definitions { all, listed } in paths.values_mut() {
        let (is_few, mut folders) = (all.len() <= MAX_FRAGMENTS_LISTED, FxHashSet::default());
        listed.extend(all.iter().filter(|(unit, _)| is_few || folders.insert(unit.file.path.folder())).cloned());
    }
    resolver.table::<Constants>().0.entry(name.into()).or_insert(paths.into()).clone()
}

/// The scopes that open the class at a path, in the order of their files.
pub(super) fn fragments(resolver: &mut Resolver, path: &str) -> Vec<ScopeRef> {
    by_path(resolver, last_name(path)).get(path).iter().flat_map(|it| &it.all).filter_map(opened).collect()
}

fn at_path(resolver: &mut Resolver, from: &Unit, outer: &str, name: &str) -> Option<Meaning> {
    let paths = by_path(resolver, name);
    let listed = paths.get(&joined(outer, name))?.listed.iter();
    // No file loads a file of tests for the values that it leaves at the top level.
    let is_stray = |(unit, binding): &Member| {
        let is_of_cases = ["_spec", "_test"].iter().any(|ending| unit.file.path.stem().ends_with(ending));
        outer.is_empty() && is_of_cases && unit.id != from.id && binding.kind == BindingKind::Variable
    };
    let visible = Vec::from_iter(listed.filter(|it| from.file.may_see(&it.0.file) && !is_stray(it)).cloned());
    let Some(class) = visible.iter().find_map(opened) else {
        return (!visible.is_empty()).then(|| nearest::choose(resolver, from, visible, bound));
    };
    let value = Value::Type(Value::Object(class, Rc::default()).into());
    let referent = |(unit, binding): &Member| Referent {
        symbol: binding.symbol.map(|index| (unit.id, index)),
        value: value.clone(),
        distance: 0,
    };
    Some(Meaning::sure(visible.iter().map(referent).collect()))
}

fn bound(resolver: &mut Resolver, (unit, binding): &Member) -> Meaning {
    resolver.bound(unit, &[*binding], Want::Value)
}

fn inherited(resolver: &mut Resolver, from: &Unit, class: &str, name: &str) -> Option<Meaning> {
    at_path(resolver, from, class, name).or_else(|| {
        let all = ancestors::of(resolver, &Holder::new(class, Side::Objects));
        all.iter().find_map(|ancestor| at_path(resolver, from, &ancestor.path, name))
    })
}

/// What a constant or a path of them means. It asks the resolver for no value of a name that is on the way, since the
/// ancestors of a class are worked out while such names are being looked up. None for any other expression.
pub(super) fn meaning(resolver: &mut Resolver, unit: &Unit, expr: ExprId) -> Option<Meaning> {
    let uses = unit.uses();
    let is_wanted = |name, usage| is_constant(uses.names.get(name)) && usage != Usage::Macro;
    match uses.expr(expr) {
        Expr::Name { name, scope, usage, .. } if is_wanted(name, usage) => {
            Some(lexical(resolver, unit, expr, uses.names.get(name), scope))
        }
        Expr::Member { of, name, usage, .. } if is_wanted(name, usage) => {
            let owner = resolver.descend(|resolver| value(resolver, unit, of)).unwrap_or(Value::Unknown);
            let mut meaning = Meaning::default();
            owner.parts().iter().for_each(|part| meaning.add(member(resolver, unit, part, uses.names.get(name))));
            Some(meaning)
        }
        _ => None,
    }
}

fn value(resolver: &mut Resolver, unit: &Unit, expr: ExprId) -> Value {
    meaning(resolver, unit, expr).map_or_else(|| resolver.value(unit, expr), |meaning| meaning.value())
}

fn lexical(resolver: &mut Resolver, unit: &Unit, expr: ExprId, name: &str, scope: ScopeId) -> Meaning {
    let (uses, paths) = (unit.uses(), nesting(resolver, unit, scope));
    // A constant in a test's block has no symbol, so only its own file knows it.
    let own = uses.scopes_from(scope).flat_map(|scope| uses.bindings_named(name, scope));
    let own = Vec::from_iter(own.filter(|it| is_constant_binding(it)).take(2).copied());
    if own.first().is_some_and(|it| it.symbol.is_none()) {
        return if own.len() == 1 { resolver.bound(unit, &own, Want::Value) } else { Meaning::unknown() };
    }
    // In `class Error < Error`, the second is not the first.
    let is_own_base = |resolver: &Resolver, meaning: &Meaning| {
        meaning.value().classes().any(|class| match resolver.kind_of(class) {
            ScopeKind::Type { supertypes, .. } => class.unit == unit.id && uses.list(supertypes) == [expr],
            _ => false,
        })
    };
    for outer in &paths {
        if let Some(found) = at_path(resolver, unit, outer, name).filter(|it| !is_own_base(resolver, it)) {
            return found;
        }
    }
    let main = classes::path_of(resolver, unit.scope(FILE_SCOPE));
    let found = paths.first().and_then(|class| inherited(resolver, unit, class, name));
    let found = found.filter(|it| !is_own_base(resolver, it)).or_else(|| at_path(resolver, unit, "", name));
    let found = found.or_else(|| inherited(resolver, unit, &main, name));
    found.unwrap_or_else(|| undefined(resolver, unit, paths.iter().map(|it| joined(it, name)).chain([name.into()])))
}

fn member(resolver: &mut Resolver, from: &Unit, owner: &Value, name: &str) -> Meaning {
    if let Value::Namespace(paths) = owner {
        let found = paths.iter().find_map(|path| at_path(resolver, from, path, name));
        return found.unwrap_or_else(|| undefined(resolver, from, paths.iter().map(|path| joined(path, name))));
    }
    let Some(holder) = Holder::of(resolver, owner).filter(|it| it.side == Side::Class) else {
        return Meaning::unknown();
    };
    match inherited(resolver, from, &holder.path, name) {
        // In `self.class::LIMIT`, a subclass may have its own.
        Some(found) => Meaning { is_open: matches!(owner, Value::Type(it) if matches!(**it, Value::This(_))), ..found },
        None => Meaning { is_open: true, ..Meaning::of(Value::Namespace([joined(&holder.path, name)].into())) },
    }
}

fn undefined(resolver: &mut Resolver, from: &Unit, paths: impl Iterator<Item = Name>) -> Meaning {
    let paths: Rc<[Name]> = paths.collect();
    let suspects = paths.last().map(|written| ending_in(resolver, from, written)).unwrap_or_default();
    Meaning { suspects, ..Meaning::of(Value::Namespace(paths)) }
}

/// The constants that a path may mean although it was not found, as through a mixin that is not followed.
pub(super) fn ending_in(resolver: &mut Resolver, from: &Unit, path: &str) -> Vec<SymbolId> {
    let all = resolver.table::<Endings>().0.get(path).cloned().unwrap_or_else(|| {
        let (mut all, ending) = (resolver.all_named(SEMANTICS.family, last_name(path)), format!(".{path}"));
        all.retain(|&(unit, index)| {
            !resolver.symbol((unit, index)).kind.is_callable()
                && format!(".{}", resolver.unit(unit).facts.qualified_name(index)).ends_with(&ending)
        });
        resolver.table::<Endings>().0.entry(path.into()).or_insert(all.into()).clone()
    });
    all.iter().copied().filter(|&(unit, _)| from.file.may_see(&resolver.unit(unit).file)).collect()
}
