//! Gives a parameter without an annotation the type that every caller passes for it.
//!
//! That takes knowing every caller. So nothing is said of a function that is handed on, that a lead or a string may
//! mean, that overrides another, or whose name is too common for its uses to be looked at.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::model::uses::{Expr, ExprId, Passing, Reference, ScopeId, ScopeKind, Uses};
use crate::model::{EdgeKind, Evidence, Span, SymbolKind};
use crate::resolve::search::Use;
use crate::resolve::{Resolver, ScopeRef, SymbolId, Unit, Value, library};

/// The label of `*rest` and `**options`, which may be for any parameter.
pub const SPREAD: &str = "*";
/// A name that more files mention is not looked into.
const MAX_FILES: usize = 16;
/// Nor is one that is mentioned more often.
const MAX_MENTIONS: usize = 96;
/// How many classes may share one constructor.
const MAX_CLASSES: usize = 8;
/// How many expressions may lie between a class and the `isinstance` that takes it.
const MAX_TESTED_TYPES: usize = 12;

/// One call, by the name that is called.
type Site = (Rc<Unit>, Reference);

/// For each function, all its calls. None if some may be missing.
#[derive(Default)]
struct Calls(FxHashMap<SymbolId, Option<Rc<[Site]>>>);

/// `function` is the scope of a function, and `position` does not count its receiver.
pub fn passed_by_callers(resolver: &mut Resolver, unit: &Unit, function: ExprId, position: usize) -> Value {
    let Expr::Scope(scope) = unit.uses().expr(function) else { return Value::Unknown };
    resolver.apart(unit, |resolver, unit| agreed(resolver, unit, scope, position).unwrap_or(Value::Unknown))
}

fn agreed(resolver: &mut Resolver, home: &Unit, scope: ScopeId, position: usize) -> Option<Value> {
    let (uses, function) = (home.uses(), resolver.symbol_of(home.scope(scope))?);
    let parameter = *uses.list(resolver.signature(home.scope(scope)).parameters).get(position)?;
    let Expr::Labelled { label, passing, .. } = uses.expr(parameter) else { return None };
    let (mut agreed, mut is_confirmed) = (None, false);
    for (unit, callee) in calls_of(resolver, function)?.iter() {
        let position = position + usize::from(passes_receiver(resolver, unit, callee.expr, home, scope));
        let value = match argument_for(unit, callee.expr, position, uses.names.get(label))? {
            Some(argument) => resolver.value(unit, argument),
            None if passing == Passing::Optional => Value::Nothing,
            None => return None,
        };
        let value = value.map(|part| if let Value::This(own) = part { (**own).clone() } else { part.clone() });
        if value == Value::Nothing {
            continue;
        }
        if !value.parts().iter().all(is_ours) || *agreed.get_or_insert_with(|| value.clone()) != value {
            return None;
        }
        // What only tests call has its real callers elsewhere.
        is_confirmed |= home.is_test(Some(function.1)) || !unit.is_test(unit.facts.symbol_at(callee.at));
    }
    agreed.filter(|_| is_confirmed)
}

/// Whether a value is an object of ours, or a collection of some. Knowing any other would only take leads away.
fn is_ours(value: &Value) -> bool {
    match value {
        Value::Object(..) => true,
        Value::This(own) => is_ours(own),
        Value::Library(_, parts) | Value::Tuple(parts) => parts.iter().any(is_ours),
        Value::Union(parts) => parts.iter().all(is_ours),
        _ => false,
    }
}

/// What a call passes for a parameter, if anything. None if that cannot be told.
fn argument_for(unit: &Unit, callee: ExprId, position: usize, name: &str) -> Option<Option<ExprId>> {
    let uses = unit.uses();
    let of_callee = |expr: &Expr| match *expr {
        Expr::Call { callee: own, arguments } if own == callee => Some(uses.list(arguments)),
        _ => None,
    };
    // A call with labels is recorded twice in a row, and the second time with them.
    let later = uses.exprs[callee as usize..].iter().skip_while(|expr| of_callee(expr).is_none());
    let arguments = later.map_while(of_callee).last()?;
    for (index, &argument) in arguments.iter().enumerate() {
        match uses.expr(argument) {
            Expr::Labelled { label, .. } if uses.names.get(label) == SPREAD => return None,
            Expr::Labelled { of, label, .. } if uses.names.get(label) == name => return Some(Some(of)),
            Expr::Labelled { .. } => {}
            _ if index == position => return Some(Some(argument)),
            _ => {}
        }
    }
    Some(None)
}

/// Whether a call such as `Cart.total(cart)` has the receiver of a method among its arguments.
fn passes_receiver(resolver: &mut Resolver, unit: &Unit, callee: ExprId, home: &Unit, function: ScopeId) -> bool {
    let (Expr::Member { of, name, .. }, uses) = (unit.uses().expr(callee), home.uses()) else { return false };
    let symbol = resolver.symbol_of(home.scope(function));
    symbol.is_some_and(|it| resolver.symbol(it).name == unit.uses().names.get(name))
        && matches!(resolver.value(unit, of), Value::Type(_))
        && uses.bindings.iter().any(|it| it.scope == function && matches!(uses.expr(it.value), Expr::This(_)))
}

fn calls_of(resolver: &mut Resolver, function: SymbolId) -> Option<Rc<[Site]>> {
    if let Some(known) = resolver.table::<Calls>().0.get(&function) {
        return known.clone();
    }
    let calls = find_calls(resolver, function).map(Rc::from);
    resolver.table::<Calls>().0.entry(function).or_insert(calls).clone()
}

fn find_calls(resolver: &mut Resolver, function: SymbolId) -> Option<Vec<Site>> {
    let home = resolver.unit(function.0);
    let (symbol, owner) = (home.facts.symbol(function.1), home.scope(home.binding_of(function.1)?.scope));
    let is_member = matches!(resolver.kind_of(owner), ScopeKind::Type { .. });
    if is_member && has_foreign_base(resolver, owner) {
        return None;
    }
    if symbol.kind == SymbolKind::Constructor {
        return calls_of_constructor(resolver, function, resolver.symbol_of(owner)?);
    }
    let may_be_got = home.uses().names.find(if is_member { "getattr" } else { "globals" }).is_some();
    if may_be_got || is_member && !resolver.overridden_by(function).is_empty() {
        return None;
    }
    let as_call = |it: Use| (it.reference.kind == EdgeKind::Call).then_some((it.unit, it.reference));
    known_uses(resolver, function)?.into_iter().map(as_call).collect()
}

/// Whether a library may call the methods of a class, or make its objects.
fn has_foreign_base(resolver: &mut Resolver, class: ScopeRef) -> bool {
    resolver.ancestors(class).iter().any(|base| *base == Value::Unknown || library::has_members(base))
}

/// The uses of a symbol besides its imports and its place in `__all__`, if they are few and none is a lead.
fn known_uses(resolver: &mut Resolver, symbol: SymbolId) -> Option<Vec<Use>> {
    let (family, name) = (resolver.unit(symbol.0).rules.family, resolver.symbol(symbol).name.clone());
    let files = Some(resolver.files_mentioning(family, &name)).filter(|files| files.len() <= MAX_FILES)?;
    let mentions: usize = files.iter().map(|file| resolver.load(file).uses().references_to(&name).count()).sum();
    let mut uses = (mentions <= MAX_MENTIONS).then(|| resolver.uses_of(&[symbol], None))?;
    uses.retain(|it| {
        let is_listed = || {
            it.unit.facts.symbol_at(it.reference.at).is_some_and(|list| it.unit.facts.symbol(list).name == "__all__")
        };
        it.reference.kind != EdgeKind::Import && !(it.evidence == Evidence::Text && is_listed())
    });
    uses.iter().all(|it| !it.evidence.is_lead()).then_some(uses)
}

/// The calls of a class and of those that inherit its constructor, and the calls that their files make of that.
fn calls_of_constructor(resolver: &mut Resolver, constructor: SymbolId, class: SymbolId) -> Option<Vec<Site>> {
    let (mut classes, mut units, mut calls) = (vec![class], vec![class.0], Vec::new());
    for next in 0.. {
        let Some(&class) = classes.get(next) else { break };
        if next == MAX_CLASSES || is_decorated(resolver, class) {
            return None;
        }
        for Use { unit, reference, .. } in known_uses(resolver, class)? {
            match reference.kind {
                EdgeKind::Call => calls.push((unit, reference)),
                EdgeKind::Inherit => {
                    let heir = unit.facts.symbol_at(reference.at)?;
                    let Expr::Scope(scope) = unit.uses().expr(unit.binding_of(heir)?.value) else { return None };
                    // Beside another base, that one's `super()` may lead here.
                    if !matches!(unit.uses().scope(scope).kind, ScopeKind::Type { supertypes, .. } if supertypes.len == 1)
                    {
                        return None;
                    }
                    classes.extend(unit.uses().bindings_named("__init__", scope).is_empty().then_some((unit.id, heir)));
                    units.push(unit.id);
                }
                EdgeKind::Reference if is_handed_on(unit.uses(), reference.expr) => return None,
                _ => {}
            }
        }
    }
    units.sort_unstable();
    units.dedup();
    for unit in units.into_iter().map(|id| resolver.unit(id)).collect::<Vec<_>>() {
        let uses = unit.uses();
        let is_indirect =
            |it: &Reference| uses.is_indirect(*it) || matches!(uses.names.get(it.name), "__init__" | "cls");
        for reference in uses.references().filter(|it| it.kind == EdgeKind::Call && is_indirect(it)) {
            if resolver.resolve(&unit, reference.expr).symbols().any(|symbol| symbol == constructor) {
                calls.push((unit.clone(), reference));
            }
        }
    }
    Some(calls)
}

fn is_decorated(resolver: &Resolver, class: SymbolId) -> bool {
    let symbol = resolver.symbol(class);
    let before_name = Span { start: symbol.signature.start, end: symbol.name_span.start };
    resolver.unit(class.0).uses().references_in(before_name).next().is_some()
}

/// Whether a class that is named as a value may be called by whoever gets it, as it is not in `Cart.LIMIT` or
/// `isinstance(cart, Cart)`.
fn is_handed_on(uses: &Uses, class: ExprId) -> bool {
    !uses.exprs[class as usize..].iter().take(MAX_TESTED_TYPES).any(|user| match *user {
        Expr::Member { of, .. } | Expr::Instance(of) => of == class,
        _ => false,
    })
}
