//! The methods that a call may run although the look-up along its receiver's ancestors does not come to them.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::classes::{self, Holder, Member, Side, UNKNOWN_CLASS, home_of};
use super::marks::{INCLUDE, MARK, METHOD_MISSING, MODULE_FUNCTION, PREPEND, started_by};
use super::{SEMANTICS, ancestors, library, methods, nearest};
use crate::model::uses::*;
use crate::model::{Name, RelPath};
use crate::resolve::{
    Lookup, Meaning, Module, Resolver, SourceFile, Substitution, SymbolId, Unit, UnitId, Value, Want,
};

/// With more, a name is left open.
const MAX_SUSPECTS: usize = 64;

/// The definitions of one name, by the receivers that may come to them.
#[derive(Default)]
struct Namesakes {
    /// Those that any object may have: of mixins, and of classes whose superclass is not known.
    loose: Vec<SymbolId>,
    /// Under each ancestor of their holder, itself included.
    by_ancestor: FxHashMap<Holder, Vec<SymbolId>>,
    /// Under the first name in the path of their holder.
    by_root: FxHashMap<Name, Vec<SymbolId>>,
    top_level: Vec<Member>,
}

#[derive(Default)]
struct ByName(FxHashMap<Name, Rc<Namesakes>>);

/// The holders that name a module in an `include`, `prepend` or `extend`.
#[derive(Default)]
struct Includers(FxHashMap<Name, Rc<[Holder]>>);

fn root_of(path: &str) -> &str {
    path.split('.').next().unwrap_or(path)
}

/// The bindings of a method or an instance variable in the files that have a symbol for it.
pub(super) fn bindings(resolver: &mut Resolver, name: &str) -> Vec<Member> {
    let mut files = resolver.files_defining(SEMANTICS.family, name.trim_start_matches('@')).to_vec();
    if let Some(attribute) = name.strip_suffix('=') {
        files.extend(resolver.files_defining(SEMANTICS.family, attribute).iter().cloned());
        files.sort_by(|a, b| a.path.cmp(&b.path));
        files.dedup();
    }
    let units = files.iter().map(|file| resolver.load(file));
    units.flat_map(|unit| Vec::from_iter(unit.uses().bindings_of(name).iter().map(|it| (unit.clone(), *it)))).collect()
}

/// The symbol of a binding, or for an alias those that it is a second name of.
fn symbols_of(resolver: &mut Resolver, member @ (unit, binding): &Member) -> Vec<SymbolId> {
    if binding.kind == BindingKind::Alias && methods::is_second_name(unit.uses(), binding) {
        return methods::method(resolver, member, &Substitution::default()).symbols().collect();
    }
    binding.symbol.map(|index| (unit.id, index)).into_iter().collect()
}

fn namesakes(resolver: &mut Resolver, name: &str) -> Rc<Namesakes> {
    if let Some(known) = resolver.table::<ByName>().0.get(name) {
        return known.clone();
    }
    let mut all = Namesakes::default();
    for (unit, binding) in bindings(resolver, name).into_iter().filter(|(_, binding)| binding.kind != MARK) {
        let Some((scope, side)) = home_of(unit.uses(), &binding) else { continue };
        if scope == FILE_SCOPE {
            all.top_level.extend(binding.symbol.map(|_| (unit, binding)));
            continue;
        }
        let symbols = symbols_of(resolver, &(unit.clone(), binding));
        if symbols.is_empty() {
            continue;
        }
        let holder = Holder { path: classes::path_of(resolver, unit.scope(scope)), side };
        let chain = ancestors::of(resolver, &holder);
        let is_mixin = side == Side::Objects && classes::class(resolver, &holder.path).is_module;
        if is_mixin || chain.last().is_some_and(|last| last.path == UNKNOWN_CLASS) {
            all.loose.extend(&symbols);
        }
        chain.iter().for_each(|it| all.by_ancestor.entry(it.clone()).or_default().extend(&symbols));
        all.by_root.entry(root_of(&holder.path).into()).or_default().extend(symbols);
    }
    resolver.table::<ByName>().0.entry(name.into()).or_insert(all.into()).clone()
}

fn visible<'a>(resolver: &Resolver, from: &Unit, all: impl IntoIterator<Item = &'a SymbolId>) -> Vec<SymbolId> {
    all.into_iter().copied().filter(|&(unit, _)| from.file.may_see(&resolver.unit(unit).file)).collect()
}

/// The definitions in what derives from a holder.
pub(super) fn below(resolver: &mut Resolver, lookup: Lookup, holder: &Holder) -> Vec<SymbolId> {
    let (all, own) = (namesakes(resolver, lookup.name), methods::defined_in(resolver, lookup, holder));
    let mut below = visible(resolver, lookup.from, all.by_ancestor.get(holder).into_iter().flatten());
    below.retain(|&(id, index)| !own.iter().any(|(unit, binding)| (unit.id, binding.symbol) == (id, Some(index))));
    below
}

/// What a name may mean that no holder of `chain` defines. That is never the method of an unrelated class, unless the
/// receiver may pass calls on.
pub(super) fn possible(resolver: &mut Resolver, lookup: Lookup, holder: &Holder, chain: &[Holder]) -> Meaning {
    let own = classes::class(resolver, &holder.path);
    let is_at_top = own.fragments.first().is_some_and(|place| place.scope == FILE_SCOPE);
    if is_at_top || own.is_module && holder.side == Side::Objects || chain.iter().any(|it| passes_on(resolver, it)) {
        return Meaning::missing();
    }
    let all = namesakes(resolver, lookup.name);
    let mut suspects = Vec::from_iter(all.by_ancestor.get(holder).into_iter().flatten());
    let is_library = own.fragments.is_empty();
    if !is_library || holder.side == Side::Objects && !SEMANTICS.library.is_usual_method(lookup.name) {
        suspects.extend(&all.loose);
    }
    for ancestor in chain.iter().filter(|it| !ancestors::is_root(&it.path)) {
        if classes::class(resolver, &ancestor.path).fragments.is_empty() && ancestor != holder {
            // We may reopen what a library's class derives from, and a library may call objects for their class.
            suspects.extend(
                all.by_root.get(root_of(&ancestor.path)).filter(|_| ancestor.path.contains('.')).into_iter().flatten(),
            );
            suspects.extend(all.by_ancestor.get(&Holder::new(&holder.path, Side::Objects)).into_iter().flatten());
        }
    }
    match suspects.len() {
        0..=MAX_SUSPECTS => Meaning { suspects: visible(resolver, lookup.from, suspects), ..Meaning::default() },
        _ => Meaning::missing(),
    }
}

fn passes_on(resolver: &mut Resolver, holder: &Holder) -> bool {
    let class = classes::class(resolver, &holder.path);
    holder.path == UNKNOWN_CLASS
        || class.fragments.is_empty() && library::is_proxy(&holder.path)
        || !class.members(holder.side, METHOD_MISSING).is_empty()
        || class.marks(holder.side).any(|(name, _)| name == METHOD_MISSING)
}

/// A method that is defined outside any class is every object's, but only once its file has run, and only if no library
/// has given the object a namesake.
pub(super) fn at_top_level(resolver: &mut Resolver, lookup: Lookup, object: &Value) -> Option<Meaning> {
    let (from, all) = (lookup.from, namesakes(resolver, lookup.name));
    let mut definitions = Vec::from_iter(all.top_level.iter().filter(|it| from.file.may_see(&it.0.file)).cloned());
    if definitions.is_empty() {
        return None;
    }
    let loaded = loaded_by(resolver, from);
    let is_loaded = |(unit, _): &Member| loaded.contains(&unit.file.path);
    let is_sure = if definitions.iter().any(is_loaded) {
        definitions.retain(is_loaded);
        true
    } else {
        let chain = Holder::of(resolver, object).map(|holder| ancestors::of(resolver, &holder)).unwrap_or_default();
        let is_plain = |it: &Holder| {
            let class = classes::class(resolver, &it.path);
            !class.fragments.is_empty() && !class.is_module
        };
        definitions.len() == 1 && !chain.is_empty() && chain.iter().all(is_plain)
    };
    let method = |resolver: &mut Resolver, it: &Member| methods::method(resolver, it, &Substitution::default());
    Some(if is_sure { nearest::choose(resolver, from, definitions, method) } else { Meaning::unknown() })
}

#[derive(Default)]
struct Loaded(FxHashMap<UnitId, Rc<FxHashSet<RelPath>>>);

/// A file and those that it requires itself.
fn loaded_by(resolver: &mut Resolver, unit: &Unit) -> Rc<FxHashSet<RelPath>> {
    let (files, uses) = (resolver.files, unit.uses());
    let required = |expr: &Expr| {
        let Expr::Module { specifier, at, .. } = *expr else { return None };
        match super::modules::locate(files, &unit.file, uses.names.get(specifier), at) {
            Module::File(file) => Some(file.path),
            _ => None,
        }
    };
    let gather = || Rc::new(uses.exprs.iter().filter_map(required).chain([unit.file.path.clone()]).collect());
    resolver.table::<Loaded>().0.entry(unit.id).or_insert_with(gather).clone()
}

fn includers(resolver: &mut Resolver, module: &str) -> Rc<[Holder]> {
    if let Some(known) = resolver.table::<Includers>().0.get(module) {
        return known.clone();
    }
    let (name, mut all) = (module.rsplit('.').next().unwrap_or(module), Vec::new());
    for file in resolver.files_mentioning(SEMANTICS.family, name).iter() {
        let unit = resolver.load(file);
        let marks = [INCLUDE, PREPEND].into_iter().flat_map(|mark| unit.uses().bindings_of(mark));
        for mark in marks.filter(|it| it.kind == MARK && unit.uses().last_name(it.value) == Some(name)) {
            all.push(Holder::of_scope(resolver, &unit, mark.scope));
        }
    }
    resolver.table::<Includers>().0.entry(module.into()).or_insert(all.into()).clone()
}

/// Whether a holder is a module that no class is seen to take, so that code which is not followed must give it to one.
pub(super) fn is_mixed_in_unseen(resolver: &mut Resolver, holder: &Holder) -> bool {
    let class = classes::class(resolver, &holder.path);
    // A concern hands on its class methods without naming them.
    let is_named = !holder.path.starts_with('#') && !holder.path.ends_with("ClassMethods");
    class.is_module
        && is_named
        && class.marks(Side::Objects).all(|(name, _)| name != MODULE_FUNCTION)
        && includers(resolver, &holder.path).is_empty()
        && !ancestors::of(resolver, &Holder::new(&holder.path, Side::Class)).contains(holder)
}

/// What `super` may run in a class whose known ancestors lack the method.
pub(super) fn in_unseen_mixins(resolver: &mut Resolver, lookup: Lookup, holder: &Holder) -> Meaning {
    let (all, own) = (namesakes(resolver, lookup.name), classes::class(resolver, &holder.path));
    if own.is_module {
        return Meaning::default();
    } else if all.loose.len() > MAX_SUSPECTS {
        return Meaning::missing();
    }
    // Those in subclasses, and in what the class prepends, come before the method that calls.
    let (chain, mut suspects) = (ancestors::of(resolver, holder), visible(resolver, lookup.from, &all.loose));
    suspects
        .retain(|it| !chain.iter().any(|ancestor| all.by_ancestor.get(ancestor).is_some_and(|near| near.contains(it))));
    Meaning { suspects, ..Meaning::default() }
}

/// The definitions that come after `holder` among the ancestors of `start`, nearest first.
fn after(resolver: &mut Resolver, lookup: Lookup, start: &Holder, holder: &Holder) -> Vec<SymbolId> {
    let chain = ancestors::of(resolver, start);
    let rest = chain.iter().skip_while(|it| *it != holder).skip(1);
    let definitions = rest.flat_map(|it| methods::defined_in(resolver, lookup, it));
    definitions.filter_map(|(unit, binding)| Some((unit.id, binding.symbol?))).collect()
}

/// The definitions that come after a mixin in the classes that have it.
pub(super) fn after_mixin(resolver: &mut Resolver, lookup: Lookup, mixin: &Holder) -> Vec<SymbolId> {
    includers(resolver, &mixin.path).iter().flat_map(|includer| after(resolver, lookup, includer, mixin)).collect()
}

pub(super) fn overridden_by(resolver: &mut Resolver, (unit, index): SymbolId) -> Vec<SymbolId> {
    let unit = resolver.unit(unit);
    let Some(binding) = unit.binding_of(index).filter(|it| it.kind == BindingKind::Function) else { return Vec::new() };
    let lookup = Lookup { from: &unit, name: &unit.facts.symbol(index).name, want: Want::Callable };
    let holder = Holder::of_scope(resolver, &unit, binding.scope);
    let mut bases = after(resolver, lookup, &holder, &holder);
    if holder.side == Side::Objects && classes::class(resolver, &holder.path).is_module {
        bases.extend(after_mixin(resolver, lookup, &holder));
    }
    let mut seen = FxHashSet::from_iter([(unit.id, index)]);
    bases.retain(|&base| seen.insert(base));
    bases
}

/// The constructors for `new`, the accessors for `total=`, and for an alias what it is a second name of.
pub(super) fn also_named(resolver: &mut Resolver, name: &str) -> Vec<SymbolId> {
    let mut all = started_by(name).map(|it| resolver.all_named(SEMANTICS.family, it)).unwrap_or_default();
    for member in bindings(resolver, name).iter().filter(|(_, binding)| binding.kind != MARK) {
        all.extend(symbols_of(resolver, member));
    }
    all.retain(|&symbol| resolver.symbol(symbol).name != name);
    all
}

/// The other names under which calls may be delegated to a method, as `owner_email` for `email`.
pub(super) fn delegated_as(resolver: &mut Resolver, method: SymbolId) -> Vec<(Name, SourceFile)> {
    let (own, mut spellings) = (resolver.symbol(method).name.clone(), Vec::new());
    for file in resolver.files_mentioning(SEMANTICS.family, &own).iter() {
        let unit = resolver.load(file);
        let uses = unit.uses();
        for alias in uses.bindings.iter().filter(|it| it.kind == BindingKind::Alias) {
            let name = uses.names.get(alias.name);
            if own == name || uses.last_name(alias.value) != Some(own.as_str()) || methods::is_second_name(uses, alias)
            {
                continue;
            }
            let may_mean =
                |it: Meaning| it.is_open || it.suspects.contains(&method) || it.symbols().any(|it| it == method);
            if resolver.meaning(&unit, alias.value, Want::Callable).is_some_and(may_mean) {
                let files = resolver.files_mentioning(SEMANTICS.family, name);
                spellings.extend(files.iter().map(|file| (Name::from(name), file.clone())));
            }
        }
    }
    spellings
}
