//! Looks up a name through the scopes around it, and through what modules export.

use super::crowds::{MAX_NAMESAKES, SearchArea};
use super::{
    Exports, Locals, Lookup, Meaning, NameKinds, Referent, Resolver, ScopeRef, Semantics, UnboundName, Unit, Value,
    Want,
};
use crate::model::uses::*;

/// How many assignments to one name are followed.
const MAX_ASSIGNMENTS: usize = 12;

/// How well a kind of binding suits a use. Zero means not at all.
fn fit(kind: BindingKind, want: Want, rules: &Semantics) -> u8 {
    use BindingKind::*;
    match (want, kind) {
        _ if rules.name_kinds == NameKinds::Shared => 1,
        (Want::Any, _) => 1,
        (Want::Constructor, _) => u8::from(kind == Function),
        (_, Alias) => 2,
        (Want::Type | Want::Base, Type | Class) => 3,
        (Want::Base, _) => 1,
        (Want::Type | Want::Macro, _) | (_, Type) => 0,
        (Want::Callable | Want::Method, Function) => 3,
        (Want::Method, Variable | Assigned { .. }) => 0,
        (Want::Value, Variable | Assigned { .. }) => 3,
        (Want::Value, Function) if rules.name_kinds == NameKinds::MethodsApart => 0,
        _ => 2,
    }
}

/// Keeps the items whose binding suits a use best.
pub(crate) fn keep_fitting<T>(items: &mut Vec<T>, kind: impl Fn(&T) -> BindingKind, want: Want, rules: &Semantics) {
    let best = items.iter().map(|item| fit(kind(item), want, rules)).max().unwrap_or(0);
    items.retain(|item| best > 0 && fit(kind(item), want, rules) == best);
}

fn is_variable(binding: &Binding) -> bool {
    matches!(binding.kind, BindingKind::Variable | BindingKind::Assigned { .. })
}

/// Whether a binding has surely run before a use at `at` that follows it.
fn is_sure(binding: &Binding, at: u32) -> bool {
    !matches!(binding.kind, BindingKind::Assigned { block_end, .. } if block_end <= at)
}

/// Whether an assignment that follows a use can reach it in the next turn of a loop, past the `earlier` bindings.
fn comes_round(later: &Binding, at: u32, earlier: &[Binding]) -> bool {
    let BindingKind::Assigned { loop_start: Some(start), .. } = later.kind else { return false };
    (start..later.from).contains(&at) && !earlier.iter().any(|binding| binding.at >= start && is_sure(binding, at))
}

/// Drops the variables and assignments that a later one hides from a use at `at`; without one, from any use.
pub(crate) fn keep_reaching(bindings: &mut Vec<Binding>, uses: &Uses, at: Option<u32>) {
    let symbol = bindings.iter().filter(|binding| is_variable(binding)).find_map(|binding| binding.symbol);
    let mut variables: Vec<Binding> = bindings.extract_if(.., |binding| is_variable(binding)).collect();
    let has_type = |binding: &Binding| matches!(uses.expr(binding.value), Expr::Instance(_));
    let declared = variables.iter().rposition(|binding| binding.kind == BindingKind::Variable);
    let is_sure = |binding: &Binding| at.is_some_and(|at| is_sure(binding, at));
    match declared.filter(|&declared| has_type(&variables[declared])) {
        Some(declared) => variables = vec![variables[declared]],
        None => _ = variables.drain(..variables.iter().rposition(is_sure).unwrap_or(0)),
    }
    if let Some(last) = variables.get_mut(MAX_ASSIGNMENTS) {
        last.value = UNKNOWN;
        variables.truncate(MAX_ASSIGNMENTS + 1);
    }
    bindings.extend(variables.into_iter().map(|binding| Binding { symbol: binding.symbol.or(symbol), ..binding }));
}

/// Of very many bindings of one name, those that can reach a use at `at`: the first, which may declare a type, and the
/// nearest on either side. More assignments than these would give no known value anyway.
fn nearby(all: &[Binding], at: Option<u32>) -> Vec<Binding> {
    let Some(at) = at else { return all.iter().take(MAX_NAMESAKES).chain(all[1..].last()).copied().collect() };
    let here = all.partition_point(|binding| binding.at < at);
    let around = here.saturating_sub(MAX_NAMESAKES).max(1)..(here + MAX_NAMESAKES).min(all.len());
    all[..1].iter().chain(&all[around]).copied().collect()
}

impl Resolver<'_> {
    pub(crate) fn name(&mut self, unit: &Unit, name: NameId, scope: ScopeId, at: u32, want: Want) -> Meaning {
        let (uses, rules) = (unit.uses(), unit.rules);
        let lookup = Lookup { from: unit, name: uses.names.get(name), want };
        let (mut is_open, mut is_in_closure) = (false, false);
        for scope in uses.scopes_from(scope) {
            let (place, kind) = (unit.scope(scope), uses.scope(scope).kind);
            let own = uses.bindings_in(name, scope);
            let mut meaning = match kind {
                ScopeKind::Type { .. } | ScopeKind::Extension { .. } if rules.implicit_receiver => {
                    let this = self.this(place).map(|own| Value::This(own.clone().into()));
                    self.find_member(lookup, &this)
                }
                ScopeKind::Type { .. } if rules.locals == Locals::ByAssignment && !is_in_closure => {
                    self.local(lookup, own, at, false)
                }
                ScopeKind::Type { .. } | ScopeKind::Extension { .. } => continue,
                ScopeKind::Receiver(of) if own.is_empty() && !matches!(want, Want::Type | Want::Base) => {
                    match self.value(unit, of) {
                        Value::Nothing => Meaning::default(),
                        receiver => self.find_member(lookup, &receiver),
                    }
                }
                ScopeKind::Namespace { path } => {
                    let own = self.local(lookup, own, at, is_in_closure);
                    self.in_own_namespace(lookup, own, uses.names.get(path))
                }
                _ => self.local(lookup, own, at, is_in_closure),
            };
            if !meaning.is_found() {
                is_open |= meaning.is_open;
                meaning = self.through_globs(lookup, place);
            }
            if meaning.is_found() {
                return meaning;
            }
            is_open |= meaning.is_open;
            is_in_closure |= matches!(kind, ScopeKind::Function(_));
        }
        if rules.predeclared.contains(&lookup.name) {
            return Meaning::of(Value::foreign(lookup.name));
        }
        (rules.unbound)(self, unit, UnboundName { name: lookup.name, scope, want, is_open })
    }

    /// What the bindings of a name in one scope have bound it to by the time of a use at `at`.
    fn local(&mut self, lookup: Lookup, all: &[Binding], at: u32, is_in_closure: bool) -> Meaning {
        let (Lookup { from: unit, want, .. }, Some(first)) = (lookup, all.first()) else { return Meaning::default() };
        let (uses, sees_later) = (unit.uses(), is_in_closure && unit.rules.binds_late);
        let few;
        let all = match self.bounded(lookup, unit, all, (!sees_later).then_some(at)) {
            Bounded::All => all,
            Bounded::Variables(nearest) => {
                few = nearest;
                &few
            }
            Bounded::Functions(meaning) => return meaning,
        };
        self.steps += all.len() as u64;
        // `use a::a` does not begin with the name that it binds.
        let is_own_import = |binding: &Binding| {
            let start = || uses.receivers(binding.value).last().map(|start| uses.expr(start));
            binding.kind == BindingKind::Alias && matches!(start(), Some(Expr::Name { at: own, .. }) if own == at)
        };
        let named = || all.iter().filter(|binding| binding.from != MEMBER_ONLY && !is_own_import(binding));
        let mut bindings: Vec<Binding> = named().filter(|binding| sees_later || binding.from <= at).copied().collect();
        let is_function = matches!(uses.scope(first.scope).kind, ScopeKind::Function(_));
        let is_assigned =
            || unit.rules.locals == Locals::ByAssignment && named().any(|it| it.kind != BindingKind::Variable);
        if bindings.is_empty() && is_function && want != Want::Type && is_assigned() {
            // It is local all the same, and was assigned in an earlier turn of a loop.
            return Meaning::of(Value::Unknown);
        }
        if let Some(later) = named().find(|binding| !sees_later && comes_round(binding, at, &bindings)) {
            // Its value mostly depends on this very use, so it is not evaluated.
            let kind = BindingKind::Assigned { block_end: 0, loop_start: None };
            bindings.push(Binding { kind, value: UNKNOWN, ..*later });
        }
        bindings.retain(|binding| unit.rules.special.admits(self, lookup, unit, binding));
        keep_fitting(&mut bindings, |binding| binding.kind, want, unit.rules);
        keep_reaching(&mut bindings, uses, (!sees_later).then_some(at));
        self.bound(unit, &bindings, want)
    }

    /// Bounds the work on the bindings of one name and scope.
    fn bounded(&mut self, lookup: Lookup, unit: &Unit, all: &[Binding], at: Option<u32>) -> Bounded {
        if all.len() <= MAX_NAMESAKES {
            return Bounded::All;
        }
        let nearest = nearby(all, at);
        if nearest.iter().any(is_variable) {
            return Bounded::Variables(nearest);
        }
        let thinned = self.thinned(lookup, SearchArea::Scope(unit.scope(all[0].scope)), |resolver| {
            let mut candidates: Vec<_> = all.iter().map(|binding| (resolver.unit(unit.id), *binding)).collect();
            keep_fitting(&mut candidates, |(_, binding)| binding.kind, lookup.want, unit.rules);
            candidates
        });
        let bindings: Vec<Binding> = thinned.candidates.iter().map(|(_, binding)| *binding).collect();
        Bounded::Functions(match self.bound(unit, &bindings, lookup.want) {
            meaning if thinned.is_open && !meaning.is_found() => Meaning::unknown(),
            meaning => Meaning { is_open: meaning.is_open || thinned.is_open, ..meaning },
        })
    }

    /// What some bindings of one file stand for, with aliases followed.
    pub(crate) fn bound(&mut self, unit: &Unit, bindings: &[Binding], want: Want) -> Meaning {
        let mut meaning = Meaning::default();
        for binding in bindings {
            if binding.kind == BindingKind::Alias {
                let named = self.meaning(unit, binding.value, want).unwrap_or_default();
                // A variable that is taken out of an object may be a symbol of its own too, as a prop is.
                let own = |index| Referent { symbol: Some((unit.id, index)), value: named.value(), distance: 0 };
                meaning.found.extend(binding.symbol.map(own));
                meaning.add(named);
            } else {
                let symbol = binding.symbol.map(|index| (unit.id, index));
                meaning.found.push(Referent { symbol, value: self.value(unit, binding.value), distance: 0 });
                if unit.rules.special.renames(unit, binding) {
                    meaning.add(self.definitions_named_by(unit, binding));
                }
            }
        }
        meaning
    }

    /// The functions and classes that the value of a variable names, without the variables and properties that merely
    /// hold one. A top-level definition of the variable's own name counts whatever it is, as in `LIMIT = config.LIMIT`.
    fn definitions_named_by(&mut self, unit: &Unit, variable: &Binding) -> Meaning {
        let (name, own) = (variable.value, unit.uses().names.get(variable.name));
        let (Expr::Name { usage, .. } | Expr::Member { usage, .. }) = unit.uses().expr(name) else {
            return Meaning::default();
        };
        let mut found = self.meaning(unit, name, Want::of(usage, unit.rules)).unwrap_or_default().found;
        found.retain(|it| match (&it.value, it.value.plain()) {
            _ if it.symbol.map(|it| self.symbol(it)).is_some_and(|it| it.parent.is_none() && it.name == own) => true,
            (Value::Function(place, _), _) | (Value::Type(_), Value::Object(place, _)) => {
                it.symbol.is_some() && self.symbol_of(*place) == it.symbol
            }
            _ => false,
        });
        Meaning::sure(found)
    }

    /// What a module binds a name to itself.
    pub(crate) fn declared_in(&mut self, module: ScopeRef, lookup: Lookup) -> Meaning {
        self.steps += 1;
        let unit = self.unit(module.unit);
        let all = unit.uses().bindings_named(lookup.name, module.scope);
        let mut bindings = match self.bounded(lookup, &unit, all, None) {
            Bounded::All => all.to_vec(),
            Bounded::Variables(nearest) => nearest,
            Bounded::Functions(meaning) => return meaning,
        };
        keep_fitting(&mut bindings, |binding| binding.kind, lookup.want, unit.rules);
        keep_reaching(&mut bindings, unit.uses(), None);
        self.bound(&unit, &bindings, lookup.want)
    }

    pub(crate) fn in_module(&mut self, lookup: Lookup, module: ScopeRef) -> Meaning {
        let (rules, mut meaning) = (self.unit(module.unit).rules, self.declared_in(module, lookup));
        let is_default = rules.modules.exports == Exports::Marked && lookup.name == DEFAULT_EXPORT;
        if !meaning.is_found() && !is_default {
            meaning = self.passed_on_by(module, lookup, None);
        }
        if meaning.is_found() {
            return meaning;
        }
        rules.special.missing_in_module(self, lookup, module).unwrap_or_else(Meaning::missing)
    }
}

/// What is left to do with the bindings of one name and scope.
enum Bounded {
    /// They are few enough.
    All,
    Variables(Vec<Binding>),
    Functions(Meaning),
}
