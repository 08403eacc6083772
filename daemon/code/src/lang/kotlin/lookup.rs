//! What a name means that is called, read or referred to.
//!
//! Places are searched in Kotlin's order, and the first that has something which the use fits settles it: the locals,
//! then for each implicit receiver its members and the extensions of its type, then imports and the package.

mod choices;
mod search;

use std::rc::Rc;

use rustc_hash::FxHashMap;
use search::Search;

use super::lower::THIS;
use super::overloads::{self, Fit, Fits, Slot};
use super::typing;
use crate::model::uses::{Expr, ExprId, NOTHING, ScopeId, ScopeKind, Usage};
use crate::resolve::{Meaning, Referent, Resolver, SymbolId, Unit, UnitId, Value, Want};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Purpose {
    Call,
    Read,
    /// `::total`, which may be a function or a property.
    Reference,
}

/// One use of a name.
struct Site<'a> {
    unit: &'a Unit,
    name: &'a str,
    scope: ScopeId,
    at: u32,
    purpose: Purpose,
    arguments: Option<Vec<Slot>>,
    /// How many type arguments are written.
    type_arguments: Option<u16>,
    has_receiver: bool,
    is_assigned: bool,
    /// A sign stands for the name.
    is_operator: bool,
    /// It stands in the definition of a variable that has the same name.
    defines_namesake: bool,
}

/// For each file, the number of type arguments that follow a name.
#[derive(Default)]
struct TypeArguments(FxHashMap<UnitId, FxHashMap<ExprId, u16>>);

fn type_arguments(resolver: &mut Resolver, unit: &Unit, name: ExprId) -> Option<u16> {
    let count = |expr: &Expr| if let Expr::Apply { of, arguments } = *expr { Some((of, arguments.len)) } else { None };
    let all = resolver.table::<TypeArguments>().0.entry(unit.id);
    all.or_insert_with(|| unit.uses().exprs.iter().filter_map(count).collect()).get(&name).copied()
}

/// None for types and imports, which follow the usual rules.
pub fn look_up(resolver: &mut Resolver, unit: &Unit, expr: ExprId, want: Want) -> Option<Meaning> {
    let uses = unit.uses();
    let (of, bare) = match uses.expr(expr) {
        Expr::Member { of: NOTHING, .. }
            if !matches!(uses.expr(expr - 1), Expr::Name { usage: Usage::Implied, .. }) =>
        {
            return None;
        }
        Expr::Member { of, name, usage: Usage::Keyword, .. } => {
            return Some(named_argument(resolver, unit, of, uses.names.get(name)));
        }
        // A function `theme` does not hide the package `theme` beside it.
        Expr::Member { usage: Usage::Import, .. } if want == Want::Any && unit.aliases_of(expr).is_empty() => {
            return resolver.meaning(unit, expr, Want::Type);
        }
        _ if want == Want::Base => return resolver.meaning(unit, expr, Want::Type),
        Expr::Member { usage: Usage::Import | Usage::Type | Usage::Inherit, .. } => return None,
        Expr::Member { of, .. } => (Some(of), expr - 1),
        _ => (None, expr),
    };
    let (Expr::Name { name, scope, at, .. }, Expr::Name { usage, .. } | Expr::Member { usage, .. }) =
        (uses.expr(bare), uses.expr(expr))
    else {
        return None;
    };
    let name = uses.names.get(name);
    let purpose = match usage {
        Usage::Implied if of.is_none() => return Some(Meaning::of(this(resolver, unit, name, scope))),
        Usage::Call | Usage::Unspelled | Usage::Implied => Purpose::Call,
        Usage::Value => Purpose::Read,
        Usage::Callable => Purpose::Reference,
        _ => return None,
    };
    let arguments = unit.arguments_of(expr);
    let mut around = unit.facts.symbol_at(at).into_iter().flat_map(|inner| unit.facts.chain(inner));
    let site = Site {
        unit,
        name,
        scope,
        at,
        purpose,
        arguments: arguments.filter(|_| purpose == Purpose::Call).map(|all| overloads::slots(unit, all)),
        type_arguments: type_arguments(resolver, unit, expr),
        has_receiver: of.is_some(),
        is_assigned: purpose == Purpose::Read && arguments.is_some(),
        is_operator: matches!(usage, Usage::Unspelled | Usage::Implied),
        defines_namesake: around.any(|it| unit.facts.symbol(it).name == name && unit.facts.symbol(it).kind.is_value()),
    };
    let (fits, mut meaning) = Search::run(resolver, &site, of);
    if meaning.is_open && unit.file.path.as_str().ends_with(".gradle.kts") {
        meaning = Meaning { is_open: false, suspects: in_build_logic(resolver, unit, name), ..meaning };
    }
    if purpose == Purpose::Call {
        resolver.table::<Fits>().0.insert((unit.id, expr), fits.into());
    }
    Some(meaning)
}

/// The definitions of a name that a script of Gradle may see, which runs before the code that it builds exists.
fn in_build_logic(resolver: &mut Resolver, script: &Unit, name: &str) -> Vec<SymbolId> {
    let mut all = resolver.all_named(script.rules.family, name);
    all.retain(|&(unit, _)| {
        let unit = resolver.unit(unit);
        let is_in_place = unit.file.path.folder().split('/').any(|it| it.starts_with("build") || it == "gradle");
        unit.id == script.id
            || unit.file.path.extension() != Some("kts") && (is_in_place || unit.uses().names.find("gradle").is_some())
    });
    all
}

/// The functions that a call may run, each with how the arguments fit it.
pub fn fits_of(resolver: &mut Resolver, unit: &Unit, callee: ExprId) -> Rc<[Fit]> {
    let head = unit.uses().head(callee);
    let value = resolver.value(unit, head);
    if let Some(known) = resolver.table::<Fits>().0.get(&(unit.id, head)) {
        return known.clone();
    }
    if !matches!(value, Value::Type(_)) {
        return Rc::default();
    }
    // It is a base class, an annotation or the like.
    let arguments = unit.arguments_of(head).map(|all| overloads::slots(unit, all));
    let all = overloads::constructors(resolver, unit, None, &value);
    let fits =
        all.iter().filter_map(|it| overloads::fit(resolver, unit, it, None, arguments.as_deref()).ok()).collect();
    let fits: Rc<[Fit]> = overloads::best(resolver, unit, fits).into();
    resolver.table::<Fits>().0.insert((unit.id, head), fits.clone());
    fits
}

/// `this` in a lambda or an extension, or `this@label`.
fn this(resolver: &mut Resolver, unit: &Unit, name: &str, scope: ScopeId) -> Value {
    for scope in unit.uses().scopes_from(scope) {
        let value = match unit.uses().scope(scope).kind {
            _ if name != THIS => match unit.uses().bindings_named(name, scope) {
                [label, ..] => resolver.value(unit, label.value),
                [] => continue,
            },
            ScopeKind::Receiver(of) => resolver.value(unit, of),
            ScopeKind::Type { .. } => resolver.this(unit.scope(scope)),
            _ => continue,
        };
        if value != Value::Nothing {
            return typing::settled(resolver, &value);
        }
    }
    Value::Unknown
}

/// The property that a named argument of a constructor, or of the `copy` of a data class, sets.
fn named_argument(resolver: &mut Resolver, unit: &Unit, callee: ExprId, name: &str) -> Meaning {
    let fits = fits_of(resolver, unit, callee);
    if fits.is_empty() && unit.uses().last_name(callee) == Some("copy") {
        let is_open = resolver.meaning(unit, unit.uses().head(callee), Want::Callable).is_none_or(|it| it.is_open);
        return Meaning { is_open, ..Meaning::default() };
    }
    let ([fit], mut found) = (&fits[..], Vec::new()) else { return Meaning::default() };
    let Some((function, _)) = fit.choice.function() else { return Meaning::default() };
    let (home, parameters) = (resolver.unit(function.unit), overloads::parameters(resolver, function));
    let class = home.uses().scope(function.scope).parent;
    for property in class.map_or(&[][..], |class| home.uses().bindings_named(name, class)) {
        if parameters.iter().any(|parameter| parameter.label == name && parameter.value == property.value) {
            let symbol = property.symbol.map(|index| (home.id, index));
            found.push(Referent { symbol, value: resolver.value(&home, property.value), distance: 0 });
        }
    }
    Meaning::sure(found)
}
