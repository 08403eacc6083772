//! Finds the fixture that pytest gives for a name: that of the class, of the module, of each `conftest.py` above, or of
//! a plugin.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::model::uses::{Binding, BindingKind, Expr, ExprId, FILE_SCOPE, FIXTURE, NameId, Usage};
use crate::model::{Name, Role, SymbolIndex};
use crate::resolve::paths::{below, folders_around};
use crate::resolve::{Meaning, Referent, Resolver, ScopeRef, SymbolId, Unit, UnitId, Value};

/// The name under which a file binds its `pytest_plugins`.
pub const PLUGINS: &str = "@@";
const CONFTEST: &str = "conftest.py";
/// How many modules may offer fixtures to one file.
const MAX_MODULES: usize = 256;

#[derive(Clone, Copy)]
struct Fixture {
    symbol: SymbolId,
    scope: ScopeRef,
    value: ExprId,
}

/// The fixtures of one scope by their names, the last definition first.
type Offered = FxHashMap<Name, Vec<Fixture>>;

#[derive(Default)]
struct Known {
    declared: FxHashMap<UnitId, Rc<FxHashMap<SymbolIndex, Vec<Binding>>>>,
    offered: FxHashMap<ScopeRef, Rc<Offered>>,
    modules: FxHashMap<UnitId, Rc<[ScopeRef]>>,
    namesakes: FxHashMap<Name, Rc<[Fixture]>>,
}

/// What a request means. Fixtures that may take the place of that are its suspects. None for any other expression.
pub fn look_up(resolver: &mut Resolver, unit: &Unit, request: ExprId) -> Option<Meaning> {
    let Expr::Member { name, at, usage: Usage::Implied, .. } = unit.uses().expr(request) else { return None };
    let name = Some(unit.uses().names.get(name)).filter(|name| name.starts_with(FIXTURE))?;
    let requester = unit.facts.symbol_at(at);
    let is_fixture = requester.is_some_and(|it| declared(resolver, unit).contains_key(&it));
    if !is_fixture && unit.file.role != Role::Test {
        return Some(Meaning::default());
    }
    let classes = classes_around(resolver, unit, requester);
    let scopes = Vec::from_iter(classes.iter().copied().chain(modules_for(resolver, unit).iter().copied()));
    let mut all = Vec::new();
    for &scope in &scopes {
        all.extend(offered(resolver, scope).get(name).into_iter().flatten().copied());
    }
    if name == FIXTURE {
        return Some(unasked(resolver, &all));
    }
    // A fixture that asks for its own name gets the one that it overrides.
    let own = all.iter().rposition(|it| Some(it.symbol) == requester.map(|own| (unit.id, own)));
    let nearest = all.get(own.map_or(0, |own| own + 1)).copied();
    let mut meaning = Meaning::default();
    if own.is_none() && (is_fixture || nearest.is_none() || !classes.is_empty()) {
        for other in namesakes(resolver, unit, name).iter().filter(|it| !scopes.contains(&it.scope)) {
            let home = resolver.unit(other.symbol.0);
            let is_of_subclass = other.scope.scope != FILE_SCOPE
                && classes.first().is_some_and(|class| ancestry(resolver, other.scope).contains(class));
            let is_of_plugin = nearest.is_none() && other.scope.scope == FILE_SCOPE && is_plugin(&home);
            if is_of_subclass || is_of_plugin || is_fixture && classes.is_empty() && serves(unit, &home) {
                meaning.suspects.push(other.symbol);
            }
        }
    }
    if let Some(Fixture { symbol, value, .. }) = nearest {
        let is_sure = meaning.suspects.is_empty();
        let value = if is_sure { resolver.value(&resolver.unit(symbol.0), value) } else { Value::Unknown };
        meaning.found.push(Referent { symbol: Some(symbol), value, distance: 0 });
    }
    Some(meaning)
}

/// Of the fixtures with `autouse`, the nearest of each name.
fn unasked(resolver: &Resolver, all: &[Fixture]) -> Meaning {
    let mut names = FxHashSet::default();
    let nearest = all.iter().filter(|it| names.insert(resolver.symbol(it.symbol).name.clone()));
    Meaning::sure(nearest.map(|it| Referent { symbol: Some(it.symbol), value: Value::Unknown, distance: 0 }).collect())
}

/// Whether a file's fixtures can reach tests only by an import or a setting.
fn is_plugin(unit: &Unit) -> bool {
    let stem = unit.file.path.stem();
    unit.file.path.file_name() != CONFTEST && !stem.starts_with("test") && !stem.ends_with("_test")
}

/// Whether the fixtures of one file may be asked for by the tests that see another.
fn serves(unit: &Unit, other: &Unit) -> bool {
    let folder = unit.file.path.parent().filter(|_| unit.file.path.file_name() == CONFTEST);
    unit.id == other.id || is_plugin(unit) || folder.is_some_and(|folder| other.file.path.is_under(&folder))
}

fn ancestry(resolver: &mut Resolver, class: ScopeRef) -> Vec<ScopeRef> {
    resolver.ancestors(class).iter().flat_map(Value::classes).collect()
}

/// The classes around a symbol, each with its ancestors.
fn classes_around(resolver: &mut Resolver, unit: &Unit, symbol: Option<SymbolIndex>) -> Vec<ScopeRef> {
    let around = symbol.into_iter().flat_map(|inner| unit.facts.chain(inner));
    let inside = |class| match unit.uses().expr(unit.binding_of(class)?.value) {
        Expr::Scope(scope) => Some(unit.scope(scope)),
        _ => None,
    };
    let classes = around.filter(|&it| unit.facts.symbol(it).kind.is_type()).filter_map(inside);
    classes.flat_map(|class| ancestry(resolver, class)).collect()
}

/// The modules whose fixtures a file sees, the nearest first.
fn modules_for(resolver: &mut Resolver, unit: &Unit) -> Rc<[ScopeRef]> {
    if let Some(known) = resolver.table::<Known>().modules.get(&unit.id) {
        return known.clone();
    }
    let conftests = folders_around(&unit.file).filter_map(|folder| resolver.files.file(&below(folder, CONFTEST)));
    let mut pending = Vec::from_iter(Vec::from_iter(conftests).iter().rev().map(|file| resolver.load(file).id));
    pending.push(unit.id);
    let mut modules = Vec::new();
    while let Some(next) = pending.pop().filter(|_| modules.len() < MAX_MODULES) {
        let next = resolver.unit(next);
        if modules.contains(&next.scope(FILE_SCOPE)) {
            continue;
        }
        modules.push(next.scope(FILE_SCOPE));
        let starred = next.uses().globs_in(FILE_SCOPE).iter().map(|glob| (glob.module, false));
        let plugins = next.uses().bindings_named(PLUGINS, FILE_SCOPE).iter().map(|plugin| (plugin.value, true));
        for (module, comes_last) in starred.chain(plugins).take(MAX_MODULES) {
            if let Value::Module(module) = resolver.value(&next, module) {
                pending.insert(if comes_last { 0 } else { pending.len() }, module.unit);
            }
        }
    }
    resolver.table::<Known>().modules.entry(unit.id).or_insert(modules.into()).clone()
}

/// The bindings that make each function of a file a fixture.
fn declared(resolver: &mut Resolver, unit: &Unit) -> Rc<FxHashMap<SymbolIndex, Vec<Binding>>> {
    let find = || {
        let mut all = FxHashMap::<SymbolIndex, Vec<Binding>>::default();
        for binding in unit.uses().bindings.iter().filter(|it| unit.uses().names.get(it.name).starts_with(FIXTURE)) {
            binding.symbol.into_iter().for_each(|symbol| all.entry(symbol).or_default().push(*binding));
        }
        Rc::new(all)
    };
    resolver.table::<Known>().declared.entry(unit.id).or_insert_with(find).clone()
}

fn fixture(unit: &Unit, binding: &Binding) -> Option<Fixture> {
    Some(Fixture { symbol: (unit.id, binding.symbol?), scope: unit.scope(binding.scope), value: binding.value })
}

/// The fixtures that a class or a module defines or imports by name.
fn offered(resolver: &mut Resolver, scope: ScopeRef) -> Rc<Offered> {
    if let Some(known) = resolver.table::<Known>().offered.get(&scope) {
        return known.clone();
    }
    let (unit, mut all) = (resolver.unit(scope.unit), Vec::new());
    for own in declared(resolver, &unit).values().flatten().filter(|it| it.scope == scope.scope) {
        all.extend(fixture(&unit, own).map(|it| (own.at, Name::from(unit.uses().names.get(own.name)), it)));
    }
    for import in if scope.scope == FILE_SCOPE { imports_of_fixtures(&unit) } else { Vec::new() } {
        for symbol in Vec::from_iter(resolver.resolve(&unit, import.value).symbols()) {
            let home = resolver.unit(symbol.0);
            for own in declared(resolver, &home).get(&symbol.1).into_iter().flatten() {
                // Unless it names itself, it has the name that the import gives it.
                let name = match home.uses().names.get(own.name) {
                    name if name[FIXTURE.len()..] != *home.facts.symbol(symbol.1).name => name.into(),
                    _ => format!("{FIXTURE}{}", unit.uses().names.get(import.name)).into(),
                };
                all.extend(fixture(&home, own).map(|it| (import.at, name, it)));
            }
        }
    }
    all.sort_by_key(|(at, ..)| *at);
    let mut by_name = Offered::default();
    all.into_iter().rev().for_each(|(_, name, fixture)| by_name.entry(name).or_default().push(fixture));
    resolver.table::<Known>().offered.entry(scope).or_insert(Rc::new(by_name)).clone()
}

/// The imports that may be of fixtures: code asks for those, and does not use them otherwise.
fn imports_of_fixtures(unit: &Unit) -> Vec<&Binding> {
    let uses = unit.uses();
    let named = |expr: &Expr| if let Expr::Name { name, .. } = *expr { Some(name) } else { None };
    let used: FxHashSet<NameId> = uses.exprs.iter().filter_map(named).collect();
    let is_asked_for = |name| uses.names.find(&format!("{FIXTURE}{}", uses.names.get(name))).is_some();
    let imports = uses.bindings.iter().filter(|it| it.kind == BindingKind::Alias && it.scope == FILE_SCOPE);
    imports.filter(|it| !used.contains(&it.name) || is_asked_for(it.name)).collect()
}

/// The fixtures of the whole workspace whose function has a name.
fn namesakes(resolver: &mut Resolver, from: &Unit, name: &str) -> Rc<[Fixture]> {
    if let Some(known) = resolver.table::<Known>().namesakes.get(name) {
        return known.clone();
    }
    let mut all = Vec::new();
    for file in resolver.files_defining(from.rules.family, &name[FIXTURE.len()..]).iter() {
        let unit = resolver.load(file);
        all.extend(unit.uses().bindings_of(name).iter().filter_map(|binding| fixture(&unit, binding)));
    }
    resolver.table::<Known>().namesakes.entry(name.into()).or_insert(all.into()).clone()
}
