//! Which of the things that a name may mean a use runs, what that gives, and what it passes to closures.

use std::rc::Rc;

use super::additions;
use super::library::CURRIED;
use super::lookup::{self, NameSite};
use super::lower::{EXTENDED, NEW};
use crate::lang::kotlin::overloads::{self, Choice, Fit, Fits, Slot};
use crate::lang::kotlin::{THIS, typing};
use crate::model::uses::{BindingKind, Expr, ExprId, List, ScopeKind};
use crate::resolve::{
    Lookup, MAX_NAMESAKES, Meaning, Referent, Resolver, ScopeRef, Substitution, Unit, Value, Want, library,
};

/// Whether a name follows `new`.
pub fn is_new(unit: &Unit, class: ExprId) -> bool {
    let last = unit.arguments_of(class).and_then(<[ExprId]>::last).map(|&last| unit.uses().expr(last));
    matches!(last, Some(Expr::Labelled { label, .. }) if unit.uses().names.get(label) == NEW)
}

/// The function that an expression is, if that is an extension method.
pub fn extension(unit: &Unit, function: ExprId) -> Option<ScopeRef> {
    let uses = unit.uses();
    let Expr::Scope(scope) = uses.expr(function) else { return None };
    let ScopeKind::Function(signature) = uses.scope(scope).kind else { return None };
    let first = uses.expr(*uses.list(signature.parameters).first()?);
    matches!(first, Expr::Labelled { label, .. } if uses.names.get(label) == THIS).then(|| unit.scope(scope))
}

/// Within an extension, the bare name of a method beside it has the receiver already.
pub fn within_extension(resolver: &mut Resolver, unit: &Unit, site: Option<NameSite>, mut all: Meaning) -> Meaning {
    let mut around = site.into_iter().flat_map(|site| unit.uses().scopes_from(site.scope));
    let Some(block) = around.find(|&scope| !unit.uses().bindings_named(EXTENDED, scope).is_empty()) else { return all };
    for found in &mut all.found {
        if let Value::Function(function, context) = &found.value
            && function.unit == unit.id
            && unit.uses().scope(function.scope).parent == Some(block)
            && additions::is_extension(resolver, &found.value)
        {
            found.value = additions::applied(resolver, *function, context).1;
        }
    }
    all
}

fn returns(resolver: &mut Resolver, function: ScopeRef, context: &Substitution) -> Value {
    resolver.value(&resolver.unit(function.unit), resolver.signature(function).returns).within(context)
}

/// A name without arguments. It runs a method that takes none, and makes a closure of any other.
pub fn read(resolver: &mut Resolver, unit: &Unit, mut all: Meaning) -> Meaning {
    let takes_more = |resolver: &Resolver, it: &Referent| match it.value {
        Value::Function(place, _) => resolver.signature(place).parameters.len > 0,
        _ => false,
    };
    if !all.found.iter().all(|it| takes_more(resolver, it)) {
        all.found.retain(|it| !takes_more(resolver, it));
    }
    for found in &mut all.found {
        match &found.value {
            Value::Function(method, context)
                if resolver.signature(*method).parameters.len == 0
                    && found.symbol.is_some_and(|it| resolver.symbol_of(*method) == Some(it)) =>
            {
                found.value = returns(resolver, *method, context);
            }
            Value::Foreign(_, owner) if !library::is_path(owner) => {
                found.value = resolver.library_call(unit, &found.value, &mut |_| Rc::default());
            }
            _ => {}
        }
    }
    if all.symbols().nth(1).is_some() { all.undecided() } else { all }
}

/// The class that a value is, or is the companion of.
fn class_of(resolver: &mut Resolver, holder: &Referent) -> Option<Referent> {
    match &holder.value {
        Value::Type(_) => Some(holder.clone()),
        Value::Object(class, _) if resolver.symbol_of(*class).is_none() => {
            lookup::companion(resolver, *class, BindingKind::Class).found.pop()
        }
        _ => None,
    }
}

fn is_case_class(resolver: &Resolver, class: &Value) -> bool {
    class
        .classes()
        .any(|it| resolver.unit(it.unit).uses().bindings_named("copy", it.scope).iter().any(|it| it.symbol.is_none()))
}

/// The case class that a value is, or is the companion of.
pub fn case_class(resolver: &mut Resolver, holder: &Referent) -> Option<Referent> {
    class_of(resolver, holder).filter(|class| is_case_class(resolver, &class.value))
}

/// What a pattern is named after: a case class, or an object and its `unapply`.
pub fn extractor(resolver: &mut Resolver, unit: &Unit, mut all: Meaning) -> Meaning {
    let Some(holder) = all.found.first().cloned() else { return all };
    if let Some(class) = case_class(resolver, &holder) {
        return Meaning::sure(vec![class]);
    }
    if let Value::Object(..) = holder.value {
        for name in ["unapply", "unapplySeq"] {
            all.found
                .extend(resolver.find_member(Lookup { from: unit, name, want: Want::Callable }, &holder.value).found);
        }
        all.found.iter_mut().for_each(|found| found.value = Value::Unknown);
    }
    all
}

/// The ways in which what a name holds can be called: as it is, by its `apply`, or by a constructor.
fn invocations(resolver: &mut Resolver, unit: &Unit, holder: &Referent) -> Vec<Choice> {
    let (mut choices, object) = (Vec::new(), &holder.value);
    if matches!(object, Value::Object(..) | Value::This(_)) {
        let methods = resolver.find_member(Lookup { from: unit, name: "apply", want: Want::Callable }, object).found;
        choices = overloads::without_overridden(resolver, methods);
        choices.iter_mut().for_each(|choice| choice.symbols.extend(holder.symbol));
    }
    if let Some(class) =
        class_of(resolver, holder).filter(|it| choices.is_empty() || is_case_class(resolver, &it.value))
    {
        let constructors = overloads::constructors(resolver, unit, class.symbol, &class.value);
        choices.extend(constructors.into_iter().map(|choice| Choice { distance: u16::MAX, ..choice }));
    }
    if choices.is_empty() {
        choices.push(Choice { is_variable: true, ..Choice::new(holder.symbol, object.clone()) });
    }
    choices
}

/// A name with arguments.
pub fn choose(resolver: &mut Resolver, unit: &Unit, callee: ExprId, all: Meaning) -> Meaning {
    if all
        .found
        .iter()
        .all(|it| it.symbol.is_none() && !matches!(it.value.plain(), Value::Object(..) | Value::Function(..)))
    {
        return all;
    }
    let mut arguments: Vec<Slot> = overloads::slots(unit, unit.arguments_of(callee).unwrap_or_default());
    let is_new = arguments.pop_if(|last| last.label == NEW).is_some();
    let is_method = |it: &Referent| {
        matches!(it.value, Value::Function(..)) && it.symbol.is_none_or(|it| resolver.symbol(it).kind.is_callable())
    };
    let (methods, mut holders): (Vec<_>, Vec<_>) = all.found.iter().cloned().partition(is_method);
    let mut choices = overloads::without_overridden(resolver, methods);
    // An object stands for its class too, and a value for those that it overrides.
    holders.sort_by_key(|it| (it.distance, matches!(it.value, Value::Type(_))));
    match holders.first() {
        Some(class) if is_new => choices = overloads::constructors(resolver, unit, class.symbol, &class.value),
        Some(holder) => choices.extend(invocations(resolver, unit, holder)),
        None => {}
    }
    if choices.is_empty() || choices.len() > MAX_NAMESAKES {
        return Meaning { is_open: true, ..all.undecided() };
    }
    let fitting =
        choices.iter().filter_map(|it| overloads::fit(resolver, unit, it, None, Some(&arguments)).ok()).collect();
    let mut fits = overloads::best(resolver, unit, fitting);
    // An implicit conversion may make the arguments fit, or a library's base may have another overload.
    let is_unfit = fits.is_empty();
    if is_unfit {
        fits = choices.into_iter().map(Fit::unchecked).collect();
    }
    let value = if let [only] = &fits[..] { only.choice.value.clone() } else { Value::Unknown };
    let mut meaning = overloads::meaning_of(&fits, value);
    meaning.add(Meaning { found: Vec::new(), ..all });
    resolver.table::<Fits>().0.insert((unit.id, callee), fits.into());
    meaning
}

fn fits_of(resolver: &mut Resolver, unit: &Unit, callee: ExprId) -> Rc<[Fit]> {
    let head = unit.uses().head(callee);
    resolver.value(unit, head);
    resolver.table::<Fits>().0.get(&(unit.id, head)).cloned().unwrap_or_default()
}

/// What the type arguments and the arguments of a call show of the type parameters of the function.
fn learned(resolver: &mut Resolver, unit: &Unit, callee: ExprId, fit: &Fit) -> Substitution {
    let mut learned = Substitution::default();
    if let (Expr::Apply { arguments, .. }, Some((function, _))) = (unit.uses().expr(callee), fit.choice.function()) {
        let own = resolver.values(&resolver.unit(function.unit), resolver.signature(function).generics);
        learned.learn_each(&own, &resolver.instances(unit, arguments));
    }
    learned.generics.extend(fit.learned.generics.iter().cloned());
    learned
}

fn result(resolver: &mut Resolver, unit: &Unit, callee: ExprId, fit: &Fit) -> Value {
    let declared = match (&fit.choice.makes, &fit.choice.value) {
        (Some(made), _) => made.clone(),
        (None, Value::Function(function, context)) => returns(resolver, *function, context),
        (None, collection @ Value::Library(..)) => return library::item(collection),
        _ => return Value::Unknown,
    };
    let mut learned = learned(resolver, unit, callee, fit);
    for argument in &fit.arguments {
        let (Value::Function(wanted, context), Value::Function(given, own)) = (&argument.declared, &argument.given)
        else {
            continue;
        };
        let expected = returns(resolver, *wanted, context);
        if expected.parameters().iter().any(|&it| learned.get(it).is_none()) {
            let returned = returns(resolver, *given, own);
            let returned = typing::settled(resolver, &returned);
            resolver.conformance(unit, &expected, &returned, &mut learned);
        }
    }
    declared.within(&learned)
}

/// None for a function of a library.
pub fn call(resolver: &mut Resolver, unit: &Unit, callee: ExprId, arguments: List) -> Option<Value> {
    let fits = fits_of(resolver, unit, callee);
    let results: Vec<Value> = fits.iter().map(|fit| result(resolver, unit, callee, fit)).collect();
    if let Some(first) = results.first() {
        return Some(if results.iter().all(|it| it == first) { first.clone() } else { Value::Unknown });
    }
    match resolver.value(unit, callee) {
        Value::Foreign(name, owner) if CURRIED.contains(&name.as_str()) && arguments.len == 1 => {
            Some(Value::Foreign(format!("{name}()").into(), owner))
        }
        class if is_new(unit, unit.uses().head(callee)) => Some(unit.rules.library.instance(&class)),
        made @ Value::Library(..) if unit.uses().head(callee) != callee => Some(made),
        collection @ Value::Library(..) => Some(library::item(&collection)),
        // `List(cart)` is the type, given what it holds.
        class @ Value::Namespace(_)
            if let empty @ Value::Library(..) = unit.rules.library.instance(&class)
                && empty.shape().is_some() =>
        {
            Some(resolver.library_call(unit, &empty, &mut |resolver| resolver.values(unit, arguments)))
        }
        _ => None,
    }
}

/// What a closure gets for one parameter. None if it is given to a library, or has a declared type.
pub fn passed(
    resolver: &mut Resolver,
    unit: &Unit,
    callee: ExprId,
    argument: usize,
    parameter: usize,
) -> Option<Value> {
    let fits = fits_of(resolver, unit, callee);
    let each = |fit: &Fit| {
        let Some(argument) = fit.arguments.get(argument) else { return Value::Unknown };
        let learned = learned(resolver, unit, callee, fit);
        resolver.passed_by(unit, &argument.declared, parameter).within(&learned)
    };
    let all: Vec<Value> = fits.iter().map(each).collect();
    Some(if all.iter().all(|it| *it == all[0]) { all.first()?.clone() } else { Value::Unknown })
}

/// The field that a named argument of a constructor, or of `copy`, sets.
pub fn named_argument(resolver: &mut Resolver, lookup: Lookup, callee: ExprId) -> Meaning {
    let (unit, fits) = (lookup.from, fits_of(resolver, lookup.from, callee));
    let is_copy = unit.uses().last_name(callee) == Some("copy");
    let ([fit], true) = (&fits[..], is_copy || fits.iter().all(|fit| fit.choice.makes.is_some())) else {
        return Meaning { is_open: is_copy, ..Meaning::default() };
    };
    let made = result(resolver, unit, callee, &Fit::unchecked(fit.choice.clone()));
    Meaning::sure(resolver.declared_member(Lookup { want: Want::Value, ..lookup }, made.plain(), made.plain()).found)
}
