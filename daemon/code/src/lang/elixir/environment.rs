//! What a place sees: the directives of the scopes around it, and those of the quotes that each `use` expands to.
//!
//! Macros are not run. A `use` is taken to expand to every quote of `__using__`, and of the functions of its module
//! that it calls. `use Web, :controller` takes the function `controller` instead, if there is one.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::marks::{QUOTE, USE, holder_of, is_quote};
use super::modules::{self, Module};
use crate::model::uses::*;
use crate::model::{Span, SymbolIndex};
use crate::resolve::{Resolver, ScopeRef, Unit};

const MAX_QUOTES: usize = 64;

/// What the uses of one holder expand to.
#[derive(Clone, Default)]
pub(super) struct Expansion {
    pub quotes: Vec<ScopeRef>,
    /// A macro of ours could not be followed.
    is_opaque: bool,
}

#[derive(Default)]
struct Expansions(FxHashMap<ScopeRef, Rc<Expansion>>);

pub(super) fn expansion(resolver: &mut Resolver, holder: ScopeRef) -> Rc<Expansion> {
    if let Some(known) = resolver.table::<Expansions>().0.get(&holder) {
        return known.clone();
    }
    let (unit, mut all) = (resolver.unit(holder.unit), Expansion::default());
    for mark in unit.uses().bindings_named(USE, holder.scope) {
        // The name of a module is looked up in what the uses before it gave.
        resolver.table::<Expansions>().0.insert(holder, all.clone().into());
        let quotes = resolver.descend(|resolver| expand(resolver, &unit, mark.value)).flatten();
        all.is_opaque |= quotes.is_none();
        for quote in quotes.into_iter().flatten() {
            let inner = resolver.descend(|resolver| expansion(resolver, quote)).unwrap_or_default();
            let new =
                Vec::from_iter([quote].iter().chain(&inner.quotes).filter(|it| !all.quotes.contains(it)).copied());
            all.quotes.extend(new);
            all.is_opaque |= inner.is_opaque || all.quotes.len() > MAX_QUOTES;
            all.quotes.truncate(MAX_QUOTES);
        }
    }
    let all = Rc::new(all);
    resolver.table::<Expansions>().0.insert(holder, all.clone());
    all
}

/// The quotes of one `use`. None if it cannot be followed.
fn expand(resolver: &mut Resolver, unit: &Unit, call: ExprId) -> Option<Vec<ScopeRef>> {
    let Expr::Call { callee, arguments } = unit.uses().expr(call) else { return None };
    let Expr::Labelled { label, .. } = unit.uses().expr(*unit.uses().list(arguments).first()?) else { return None };
    let module = match modules::module(resolver, unit, callee) {
        Module::Ours(module) => module,
        Module::Library => return Some(Vec::new()),
        Module::Unknown => return None,
    };
    let home = resolver.unit(module.unit);
    let uses = home.uses();
    let clauses =
        |name: &str| Vec::from_iter(uses.bindings_named(name, module.scope).iter().filter_map(|it| it.symbol));
    let chosen = [unit.uses().names.get(label), "__using__"].into_iter().map(clauses).find(|all| !all.is_empty());
    // ExUnit's case templates have a `using` block instead.
    let mut pending = chosen.or_else(|| Some(vec![resolver.symbol_of(module)?.1]))?;
    let mut functions: FxHashSet<SymbolIndex> = pending.iter().copied().collect();
    while let Some(function) = pending.pop().filter(|&it| home.facts.symbol(it).kind.is_callable()) {
        let called = called_in(uses, module.scope, home.facts.symbol(function).span);
        pending.extend(called.flat_map(clauses).filter(|&it| functions.insert(it)));
    }
    let quote = |mark: &Binding| match uses.expr(mark.value) {
        Expr::Scope(quote) if holder_of(uses, mark.scope) == module.scope => {
            functions.contains(&home.facts.symbol_at(mark.at)?).then(|| home.scope(quote))
        }
        _ => None,
    };
    Some(Vec::from_iter(uses.bindings_of(QUOTE).iter().filter_map(quote))).filter(|quotes| !quotes.is_empty())
}

/// The names of the functions of a module that its own code calls in a span, outside any quote.
fn called_in(uses: &Uses, module: ScopeId, span: Span) -> impl Iterator<Item = &str> {
    uses.references_in(span).filter_map(move |reference| match uses.expr(reference.expr) {
        Expr::Name { name, scope, usage: Usage::Call, .. } if holder_of(uses, scope) == module => {
            Some(uses.names.get(name))
        }
        _ => None,
    })
}

/// The scopes whose directives count at a place, nearest first, each with the offset up to which they do.
pub(super) fn scopes(resolver: &mut Resolver, place: ScopeRef, at: u32) -> Vec<(ScopeRef, u32)> {
    let (unit, mut all) = (resolver.unit(place.unit), Vec::new());
    for scope in unit.uses().scopes_from(place.scope) {
        all.push((unit.scope(scope), at));
        if has_used(&unit, scope, at) {
            all.extend(expansion(resolver, unit.scope(scope)).quotes.iter().map(|&quote| (quote, u32::MAX)));
        }
    }
    all
}

fn has_used(unit: &Unit, scope: ScopeId, at: u32) -> bool {
    unit.uses().bindings_named(USE, scope).first().is_some_and(|mark| mark.from <= at)
}

/// The expression that an alias stands for, with its file.
pub(super) fn alias(resolver: &mut Resolver, place: ScopeRef, name: &str, at: u32) -> Option<(Rc<Unit>, ExprId)> {
    scopes(resolver, place, at).into_iter().find_map(|(place, until)| {
        let unit = resolver.unit(place.unit);
        let mut all = unit.uses().bindings_named(name, place.scope).iter();
        let meant = all.rfind(|it| it.kind == BindingKind::Alias && it.from <= until)?.value;
        Some((unit, meant))
    })
}

/// Whether a macro of ours that was not followed may have brought names to a place.
pub(super) fn is_opaque(resolver: &mut Resolver, place: ScopeRef, at: u32) -> bool {
    let unit = resolver.unit(place.unit);
    let mut users = unit.uses().scopes_from(place.scope).filter(|&scope| has_used(&unit, scope, at));
    users.any(|scope| expansion(resolver, unit.scope(scope)).is_opaque)
}

/// Whether a place is code that runs in whatever module expands it.
pub(super) fn is_quoted(resolver: &Resolver, holder: ScopeRef) -> bool {
    is_quote(holder.scope, resolver.kind_of(holder))
}
