//! Which module a name means: by the aliases that it sees, and then by its whole path, in whatever file.

use std::rc::Rc;

use compact_str::format_compact;
use rustc_hash::FxHashMap;

use super::marks::{ATTRIBUTE_SIGN, PREFIX, holder_of, is_module_name};
use super::{SEMANTICS, environment};
use crate::model::uses::*;
use crate::model::{Name, SymbolKind};
use crate::resolve::paths::shared_folders;
use crate::resolve::{Files, Meaning, Referent, Resolver, ScopeRef, SourceFile, Unit, Value};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Module {
    Ours(ScopeRef),
    Library,
    Unknown,
}

/// By last name, and then by path.
#[derive(Default)]
struct Definitions(FxHashMap<Name, Rc<FxHashMap<Name, Vec<ScopeRef>>>>);

/// The last names of the modules that a file defines.
pub(super) fn names_in(files: &dyn Files, file: &SourceFile) -> Vec<String> {
    let facts = files.facts(&file.path).unwrap_or_default();
    let modules = facts.symbols.iter().filter(|it| matches!(it.kind, SymbolKind::Module | SymbolKind::Interface));
    modules.map(|it| it.name.to_string()).collect()
}

fn definitions(resolver: &mut Resolver, name: &str) -> Rc<FxHashMap<Name, Vec<ScopeRef>>> {
    if let Some(known) = resolver.table::<Definitions>().0.get(name) {
        return known.clone();
    }
    let mut all = FxHashMap::<Name, Vec<ScopeRef>>::default();
    for file in resolver.files_defining(SEMANTICS.family, name).iter() {
        let unit = resolver.load(file);
        for binding in unit.uses().bindings_named(name, FILE_SCOPE).iter().filter(|it| it.kind == BindingKind::Class) {
            if let Expr::Scope(scope) = unit.uses().expr(binding.value) {
                all.entry(resolver.name_of(unit.scope(scope))).or_default().push(unit.scope(scope));
            }
        }
    }
    resolver.table::<Definitions>().0.entry(name.into()).or_insert(all.into()).clone()
}

/// Of several projects that each have a module at the path, the nearest counts.
fn at_path(resolver: &mut Resolver, from: &Unit, path: &str) -> Module {
    let path = path.strip_prefix("Elixir.").unwrap_or(path);
    let all = definitions(resolver, path.rsplit('.').next().unwrap_or(path));
    let Some(all) = all.get(path) else { return Module::Library };
    let nearness = |place: &ScopeRef| {
        let file = &resolver.unit(place.unit).file;
        (from.file.may_see(file), place.unit == from.id, shared_folders(&file.path, &from.file.path))
    };
    let best = all.iter().map(nearness).max();
    match Vec::from_iter(all.iter().filter(|it| Some(nearness(it)) == best))[..] {
        [only] => Module::Ours(*only),
        _ => Module::Unknown,
    }
}

/// The assignment to an attribute that a use at `at` reads.
pub(super) fn attribute(uses: &Uses, name: &str, scope: ScopeId, at: u32) -> Option<Binding> {
    let all = uses.bindings_named(&format!("{ATTRIBUTE_SIGN}{name}"), holder_of(uses, scope));
    all[..all.partition_point(|binding| binding.from <= at)].last().copied()
}

/// The whole path of the module that an expression is. That of a module of Erlang is empty.
fn path(resolver: &mut Resolver, unit: &Unit, expr: ExprId) -> Option<Name> {
    let uses = unit.uses();
    resolver.descend(|resolver| match uses.expr(expr) {
        Expr::Global => Some(Name::default()),
        Expr::This(scope) => Some(resolver.name_of(unit.scope(scope))),
        Expr::Member { of, name, .. } if is_module_name(uses.names.get(name)) => {
            Some(format_compact!("{}.{}", path(resolver, unit, of)?, uses.names.get(name)))
        }
        Expr::Name { name, scope, at, .. } => match uses.names.get(name) {
            name if !is_module_name(name) => path(resolver, unit, attribute(uses, name, scope, at)?.value),
            name => match environment::alias(resolver, unit.scope(scope), name, at) {
                Some((home, meant)) => path(resolver, &home, meant),
                None => Some(name.into()),
            },
        },
        _ => None,
    })?
}

pub(super) fn module(resolver: &mut Resolver, unit: &Unit, expr: ExprId) -> Module {
    let uses = unit.uses();
    if let Expr::This(scope) = uses.expr(expr) {
        return Module::Ours(unit.scope(scope));
    }
    let Some(own) = path(resolver, unit, expr) else { return Module::Unknown };
    let Some(Expr::Name { scope, at, .. }) = uses.receivers(expr).last().map(|first| uses.expr(first)) else {
        return at_path(resolver, unit, &own);
    };
    let mut prefixed = own.clone();
    for prefix in uses.scopes_from(scope).flat_map(|outer| uses.bindings_named(PREFIX, outer)) {
        prefixed = format_compact!("{}.{prefixed}", path(resolver, unit, prefix.value).unwrap_or_default());
    }
    match [prefixed, own].iter().map(|it| at_path(resolver, unit, it)).find(|&it| it != Module::Library) {
        Some(found) => found,
        None if environment::is_opaque(resolver, unit.scope(scope), at) => Module::Unknown,
        None => Module::Library,
    }
}

pub(super) fn meaning(resolver: &mut Resolver, unit: &Unit, expr: ExprId) -> Meaning {
    match module(resolver, unit, expr) {
        Module::Ours(place) => Meaning::sure(vec![Referent {
            symbol: resolver.symbol_of(place),
            value: Value::Module(place),
            distance: 0,
        }]),
        Module::Library => Meaning::of(Value::foreign(unit.uses().last_name(expr).unwrap_or_default())),
        Module::Unknown => Meaning::unknown(),
    }
}
