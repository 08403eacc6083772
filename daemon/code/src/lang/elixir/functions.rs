//! Which function a name and a number of arguments mean, and which callbacks a function implements.

use std::ops::RangeInclusive;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::marks::{BEHAVIOUR, CALLBACK, IMPORT_EXCEPT, IMPORT_ONLY, holder_of};
use super::modules::{self, Module};
use super::{SEMANTICS, environment};
use crate::model::Name;
use crate::model::uses::*;
use crate::resolve::{MAX_NAMESAKES, Meaning, Referent, Resolver, ScopeRef, SymbolId, Unit, Value};

/// A name as it is used. Without an arity, it may have any.
#[derive(Clone, Copy)]
pub(super) struct Wanted<'a> {
    pub name: &'a str,
    pub arity: Option<u16>,
    /// A function, a callback or a type.
    pub kind: BindingKind,
}

/// The first clause stands for all those with as many parameters.
#[derive(Clone)]
struct Definition {
    symbol: SymbolId,
    holder: ScopeRef,
    kind: BindingKind,
    arities: RangeInclusive<u16>,
    is_public: bool,
}

#[derive(Default)]
struct Namesakes {
    all: Vec<Definition>,
    by_holder: FxHashMap<ScopeRef, Vec<Definition>>,
}

#[derive(Default)]
struct ByName(FxHashMap<Name, Rc<Namesakes>>);

impl Definition {
    fn fits(&self, wanted: Wanted) -> bool {
        self.kind == wanted.kind && wanted.arity.is_none_or(|arity| self.arities.contains(&arity))
    }
}

pub(super) fn signature(uses: &Uses, binding: &Binding) -> Option<CallSignature> {
    let Expr::Scope(scope) = uses.expr(binding.value) else { return None };
    if let ScopeKind::Function(signature) = uses.scope(scope).kind { Some(signature) } else { None }
}

fn namesakes(resolver: &mut Resolver, name: &str) -> Rc<Namesakes> {
    if let Some(known) = resolver.table::<ByName>().0.get(name) {
        return known.clone();
    }
    let mut found = Namesakes::default();
    for file in resolver.files_defining(SEMANTICS.family, name).iter() {
        let unit = resolver.load(file);
        for binding in unit.uses().bindings_of(name) {
            let (Some(index), Some(signature)) = (binding.symbol, signature(unit.uses(), binding)) else { continue };
            let (holder, kind, most) = (unit.scope(binding.scope), binding.kind, signature.parameters.len);
            let is_public = unit.facts.symbol(index).is_public || environment::is_quoted(resolver, holder);
            let own = found.by_holder.entry(holder).or_default();
            if !own.iter().any(|earlier| earlier.kind == kind && *earlier.arities.end() == most) {
                let arities = most.saturating_sub(signature.optional.into())..=most;
                own.push(Definition { symbol: (unit.id, index), holder, kind, arities, is_public });
                found.all.extend(own.last().cloned());
            }
        }
    }
    resolver.table::<ByName>().0.entry(name.into()).or_insert(found.into()).clone()
}

fn written_in(resolver: &mut Resolver, holder: ScopeRef, wanted: Wanted) -> Vec<Definition> {
    let all = namesakes(resolver, wanted.name);
    all.by_holder.get(&holder).into_iter().flatten().filter(|it| it.fits(wanted)).cloned().collect()
}

fn injected_in(resolver: &mut Resolver, holder: ScopeRef, wanted: Wanted) -> Vec<Definition> {
    let expansion = environment::expansion(resolver, holder);
    expansion.quotes.iter().flat_map(|&quote| written_in(resolver, quote, wanted)).collect()
}

/// What a holder defines itself, or else through `use`.
fn defined_in(resolver: &mut Resolver, holder: ScopeRef, wanted: Wanted) -> Vec<Definition> {
    let own = written_in(resolver, holder, wanted);
    if own.is_empty() { injected_in(resolver, holder, wanted) } else { own }
}

/// Several that fit are only suspects. None if there is none.
fn chosen(found: &[Definition]) -> Option<Meaning> {
    let referents = found.iter().map(|it| Referent { symbol: Some(it.symbol), value: Value::Unknown, distance: 0 });
    let meaning = Meaning::sure(referents.collect());
    (!found.is_empty()).then(|| if found.len() > 1 { meaning.undecided() } else { meaning })
}

/// A name that was not found, and may be any namesake that passes a test.
fn suspected(
    resolver: &mut Resolver,
    from: &Unit,
    wanted: Wanted,
    is_possible: impl Fn(&Resolver, &Definition) -> bool,
) -> Meaning {
    let all = namesakes(resolver, wanted.name);
    let is_seen = |it: &&Definition| from.file.may_see(&resolver.unit(it.holder.unit).file);
    let possible = all.all.iter().filter(|it| is_possible(resolver, it)).filter(is_seen);
    let suspects = Vec::from_iter(possible.map(|it| it.symbol).take(MAX_NAMESAKES + 1));
    match suspects.len() {
        0..=MAX_NAMESAKES => Meaning { suspects, ..Meaning::of(Value::foreign(wanted.name)) },
        _ => Meaning::unknown(),
    }
}

/// A name that some modules lack. A macro that was not followed may define it, or a function of theirs may just have
/// been given other parameters.
fn lacking(resolver: &mut Resolver, from: &Unit, modules: &[ScopeRef], wanted: Wanted) -> Meaning {
    suspected(resolver, from, wanted, |resolver, it| {
        it.kind == wanted.kind && modules.contains(&it.holder)
            || it.fits(wanted) && environment::is_quoted(resolver, it.holder)
    })
}

/// A name without a module.
pub(super) fn local(resolver: &mut Resolver, unit: &Unit, (scope, at): (ScopeId, u32), wanted: Wanted) -> Meaning {
    let (place, holder) = (unit.scope(scope), unit.scope(holder_of(unit.uses(), scope)));
    if let Some(own) = chosen(&defined_in(resolver, holder, wanted)) {
        return own;
    }
    let (mut is_opaque, mut searched, is_quoted) = (false, vec![holder], environment::is_quoted(resolver, holder));
    let scopes = if wanted.kind == BindingKind::Function { environment::scopes(resolver, place, at) } else { vec![] };
    for (place, until) in scopes {
        for module in imports(resolver, place, until, wanted) {
            is_opaque |= module == Module::Unknown;
            let Module::Ours(module) = module else { continue };
            searched.push(module);
            let mut found = defined_in(resolver, module, wanted);
            found.retain(|it| it.is_public);
            if let Some(imported) = chosen(&found) {
                return imported;
            }
        }
    }
    if is_opaque || is_quoted || environment::is_opaque(resolver, place, at) {
        return suspected(resolver, unit, wanted, |_, it| it.fits(wanted) && (it.is_public || is_quoted));
    }
    lacking(resolver, unit, &searched, wanted)
}

/// The modules of which a scope imports a function up to an offset, if they have it.
fn imports(resolver: &mut Resolver, place: ScopeRef, until: u32, wanted: Wanted) -> Vec<Module> {
    let (unit, mut modules) = (resolver.unit(place.unit), Vec::new());
    let uses = unit.uses();
    let is_wanted = |&function: &ExprId| {
        uses.last_name(function) == Some(wanted.name)
            && wanted.arity.is_none_or(|it| Some(it) == arity_of(&unit, function))
    };
    for kind in [IMPORT_ONLY, IMPORT_EXCEPT] {
        for mark in uses.bindings_named(kind, place.scope).iter().filter(|mark| mark.from <= until) {
            if let Expr::Call { callee, arguments } = uses.expr(mark.value)
                && uses.list(arguments).iter().any(is_wanted) == (kind == IMPORT_ONLY)
            {
                modules.push(modules::module(resolver, &unit, callee));
            }
        }
    }
    modules
}

pub(super) fn arity_of(unit: &Unit, name: ExprId) -> Option<u16> {
    unit.arguments_of(name).map(|arguments| arguments.len() as u16)
}

/// A name after a module. On a variable, it may be the function of any module or the callback that such implement.
pub(super) fn remote(resolver: &mut Resolver, from: &Unit, module: Module, wanted: Wanted) -> Meaning {
    let callback = Wanted { kind: CALLBACK, ..wanted };
    match module {
        Module::Ours(module) => {
            let mut found = defined_in(resolver, module, wanted);
            found.retain(|it| it.is_public);
            chosen(&found).unwrap_or_else(|| lacking(resolver, from, &[module], wanted))
        }
        Module::Library => Meaning::of(Value::foreign(wanted.name)),
        Module::Unknown => {
            suspected(resolver, from, wanted, |_, it| it.is_public && (it.fits(wanted) || it.fits(callback)))
        }
    }
}

/// The defaults that `use` gave for a function, and the callbacks of its module's behaviours or protocol.
pub(super) fn overridden_by(resolver: &mut Resolver, (unit, index): SymbolId) -> Vec<SymbolId> {
    let unit = resolver.unit(unit);
    let Some(binding) = unit.binding_of(index).filter(|it| it.kind == BindingKind::Function) else { return Vec::new() };
    let arity = signature(unit.uses(), &binding).map(|signature| signature.parameters.len);
    let wanted = Wanted { name: &unit.facts.symbol(index).name, arity, kind: BindingKind::Function };
    let holder = unit.scope(binding.scope);
    let mut bases = injected_in(resolver, holder, wanted);
    let expansion = environment::expansion(resolver, holder);
    for place in [holder].iter().chain(&expansion.quotes) {
        let home = resolver.unit(place.unit);
        for mark in home.uses().bindings_named(BEHAVIOUR, place.scope) {
            let Module::Ours(base) = modules::module(resolver, &home, mark.value) else { continue };
            let is_protocol = matches!(resolver.kind_of(base), ScopeKind::Type { is_interface: true, .. });
            bases.extend(written_in(
                resolver,
                base,
                if is_protocol { wanted } else { Wanted { kind: CALLBACK, ..wanted } },
            ));
        }
    }
    bases.iter().map(|base| base.symbol).collect()
}
