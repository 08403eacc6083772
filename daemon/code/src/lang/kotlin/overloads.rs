//! Matches the arguments of a call to the parameters of each function that it may mean, and chooses among those.

use std::cmp::Reverse;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::lower::{PROPERTY_THIS, THIS};
use super::{library, prelude, special, typing};
use crate::lang::java::interop;
use crate::model::Name;
use crate::model::uses::{Expr, ExprId, Passing};
use crate::resolve::library::item;
use crate::resolve::paths::shared_folders;
use crate::resolve::{Conformance, Meaning, Referent, Resolver, ScopeRef, Substitution, SymbolId, Unit, UnitId, Value};

/// Something that a name may mean.
#[derive(Clone)]
pub struct Choice {
    /// What the name is then a use of: a class and its constructor, or a variable and the `invoke` of its value.
    pub symbols: Vec<SymbolId>,
    /// A function, unless nothing is called or what is called is not known.
    pub value: Value,
    /// The object that a constructor makes.
    pub makes: Option<Value>,
    /// The function that says which parameters are optional, if this one overrides it.
    pub overridden: Option<ScopeRef>,
    /// How far up the receiver's ancestors it was found.
    pub distance: u16,
    /// It is a variable that holds a function, whose arguments are not checked.
    pub is_variable: bool,
    /// It is the `invoke` of what the name holds.
    pub is_invoked: bool,
}

/// A choice that a use fits.
#[derive(Clone)]
pub struct Fit {
    pub choice: Choice,
    pub receiver: Option<Match>,
    pub arguments: Vec<Match>,
    /// What follows for type parameters from the receiver and from the arguments, but not from what lambdas return.
    pub learned: Substitution,
    /// How many parameters take their default, and more than that if one takes any number of arguments.
    slack: usize,
}

/// What each called name was found to fit.
#[derive(Default)]
pub struct Fits(pub FxHashMap<(UnitId, ExprId), Rc<[Fit]>>);

/// One argument with its parameter.
#[derive(Clone)]
pub struct Match {
    pub declared: Value,
    pub given: Value,
    pub conformance: Conformance,
}

/// A parameter or an argument.
pub struct Slot {
    pub label: Name,
    pub passing: Passing,
    pub value: ExprId,
}

pub enum Mismatch {
    Receiver,
    Arguments,
}

impl Choice {
    pub fn new(symbol: Option<SymbolId>, value: Value) -> Choice {
        let symbols = Vec::from_iter(symbol);
        Choice { symbols, value, makes: None, overridden: None, distance: 0, is_variable: false, is_invoked: false }
    }

    pub fn function(&self) -> Option<(ScopeRef, &Rc<Substitution>)> {
        if let Value::Function(place, context) = &self.value { Some((*place, context)) } else { None }
    }

    pub fn is_extension(&self, resolver: &Resolver) -> bool {
        self.function().is_some_and(|(place, _)| receiver_label(resolver, place).is_some())
    }
}

impl Fit {
    /// For a use that shows no arguments.
    pub fn unchecked(choice: Choice) -> Fit {
        Fit { choice, receiver: None, arguments: Vec::new(), learned: Substitution::default(), slack: 0 }
    }

    /// Whether the receiver, if one is needed, is known to have the extended type.
    pub fn is_sure(&self) -> bool {
        self.receiver.as_ref().is_none_or(|receiver| receiver.conformance.is_known())
    }
}

pub fn slots(unit: &Unit, list: &[ExprId]) -> Vec<Slot> {
    let slot = |&value: &ExprId| match unit.uses().expr(value) {
        Expr::Labelled { of, label, passing } => {
            Slot { label: unit.uses().names.get(label).into(), passing, value: of }
        }
        _ => Slot { label: Name::default(), passing: Passing::Plain, value },
    };
    list.iter().map(slot).collect()
}

/// [`THIS`] for an extension function, and [`PROPERTY_THIS`] for an extension property.
pub fn receiver_label(resolver: &Resolver, function: ScopeRef) -> Option<&'static str> {
    let unit = resolver.unit(function.unit);
    let first = *unit.uses().list(resolver.signature(function).parameters).first()?;
    let Expr::Labelled { label, .. } = unit.uses().expr(first) else { return None };
    [THIS, PROPERTY_THIS].into_iter().find(|&it| it == unit.uses().names.get(label))
}

/// Without the receiver.
pub fn parameters(resolver: &Resolver, function: ScopeRef) -> Vec<Slot> {
    let (unit, skipped) = (resolver.unit(function.unit), usize::from(receiver_label(resolver, function).is_some()));
    slots(&unit, &unit.uses().list(resolver.signature(function).parameters)[skipped..])
}

/// The parameter that each argument is for, and the slack of the call. `takes_more` admits arguments that are for none.
pub fn pair_up(parameters: &[Slot], arguments: &[Slot], takes_more: bool) -> Option<(Vec<Option<usize>>, usize)> {
    let (mut places, mut is_filled, mut next) = (Vec::new(), vec![false; parameters.len()], 0);
    for argument in arguments {
        let place = match argument.passing {
            Passing::Trailing => parameters.len().checked_sub(1),
            _ if argument.label.is_empty() => Some(next).filter(|&next| next < parameters.len()),
            _ => parameters.iter().position(|parameter| parameter.label == argument.label),
        };
        match place {
            Some(place) if parameters[place].passing == Passing::Variadic => is_filled[place] = true,
            Some(_) if argument.passing == Passing::Variadic => return None,
            Some(place) if !is_filled[place] => (is_filled[place], next) = (true, next + usize::from(place == next)),
            None if takes_more => {}
            _ => return None,
        }
        places.push(place);
    }
    let mut slack = if takes_more { parameters.len() + 1 } else { 0 };
    for (parameter, is_filled) in parameters.iter().zip(is_filled) {
        slack += match parameter.passing {
            Passing::Variadic => parameters.len(),
            _ if is_filled => 0,
            Passing::Optional => 1,
            _ => return None,
        };
    }
    Some((places, slack))
}

/// How a use fits one choice. `receiver` is for an extension.
pub fn fit(
    resolver: &mut Resolver,
    from: &Unit,
    choice: &Choice,
    receiver: Option<&Value>,
    arguments: Option<&[Slot]>,
) -> Result<Fit, Mismatch> {
    let mut fit = Fit::unchecked(choice.clone());
    let Some((function, context)) = choice.function() else { return Ok(fit) };
    if let Some(given) = receiver {
        let declared = resolver.parameter(function, context, 0);
        fit.receiver =
            Some(compare(resolver, from, declared, given.clone(), &mut fit.learned).ok_or(Mismatch::Receiver)?);
    }
    let Some(arguments) = arguments else { return Ok(fit) };
    let (home, mut parameters) = (resolver.unit(function.unit), parameters(resolver, function));
    for (own, base) in
        parameters.iter_mut().zip(choice.overridden.map_or_else(Vec::new, |it| self::parameters(resolver, it)))
    {
        own.passing = if base.passing == Passing::Optional { base.passing } else { own.passing };
    }
    // Java does not list its last parameter if that takes any number, and the prelude leaves out what does not matter.
    let has_unlisted = resolver.signature(function).is_variadic && parameters.iter().all(|it| it.label.is_empty());
    let is_lenient = prelude::is_prelude(&home) && arguments.iter().any(|it| !it.label.is_empty());
    let Some((places, slack)) = pair_up(&parameters, arguments, has_unlisted || is_lenient) else {
        return if choice.is_variable { Ok(fit) } else { Err(Mismatch::Arguments) };
    };
    fit.slack = slack;
    for (argument, place) in arguments.iter().zip(places) {
        let declared =
            place.map_or(Value::Unknown, |place| resolver.value(&home, parameters[place].value).within(context));
        // This spares most arguments of the prelude their evaluation.
        let is_any = library::name_of(&declared) == Some("Any") && prelude::is_prelude(&home);
        let given = if is_any { Value::Unknown } else { resolver.value(from, argument.value) };
        let given = typing::settled(resolver, &given);
        let is_named_array =
            !argument.label.is_empty() && place.is_some_and(|it| parameters[it].passing == Passing::Variadic);
        let given = if is_named_array || argument.passing == Passing::Variadic { item(&given) } else { given };
        match compare(resolver, from, declared.clone(), given.clone(), &mut fit.learned) {
            Some(found) => fit.arguments.push(found),
            None if choice.is_variable => {
                fit.arguments.push(Match { declared, given, conformance: Conformance::Possible })
            }
            None => return Err(Mismatch::Arguments),
        }
    }
    Ok(fit)
}

/// A type parameter that several arguments show has the types of them all.
fn compare(
    resolver: &mut Resolver,
    from: &Unit,
    declared: Value,
    given: Value,
    all: &mut Substitution,
) -> Option<Match> {
    let mut own = Substitution::default();
    let conformance = match resolver.conformance(from, &declared, &given, &mut own) {
        Conformance::Impossible => return None,
        // A function that takes any type is less specific than one that names a base.
        known if known.is_known() && matches!(declared, Value::Generic(_)) => Conformance::Widened(u8::MAX - 1),
        other => other,
    };
    for (parameter, value) in own.generics {
        match all.generics.iter_mut().find(|(known, _)| *known == parameter) {
            Some((_, known)) => *known = Value::union([known.clone(), value]),
            None => all.generics.push((parameter, value)),
        }
    }
    Some(Match { declared, given, conformance })
}

/// Whether two declared types are one, but for the type parameters and function types that each declares anew.
fn are_alike(one: &Value, other: &Value) -> bool {
    match (one, other) {
        (Value::Function(..), Value::Function(..)) | (Value::Generic(_), Value::Generic(_)) => true,
        (Value::Object(class, held), Value::Object(other, others)) => {
            class == other && held.iter().zip(others.iter()).all(|(one, other)| are_alike(one, other))
        }
        (Value::Library(_, held), Value::Library(_, others)) => {
            library::name_of(one) == library::name_of(other)
                && held.iter().zip(others.iter()).all(|(one, other)| are_alike(one, other))
        }
        _ => one == other,
    }
}

/// Whether the source shows that `one` suits the use at least as well as `other`.
fn is_as_good(one: &Fit, other: &Fit) -> bool {
    let mut pairs = one.receiver.iter().zip(&other.receiver).chain(one.arguments.iter().zip(&other.arguments));
    pairs.all(|(one, other)| match (one.conformance, other.conformance) {
        (own, others) if own == others && are_alike(&one.declared, &other.declared) => true,
        // To suit a parameter that takes anything says nothing against one that the argument may suit.
        (Conformance::Widened(own), Conformance::Possible) => own < u8::MAX - 1,
        (own, others) => own.is_known() && own <= others,
    })
}

/// Whether an argument that is not known to suit `one` has a parameter of another type in `other`.
pub fn may_fail_without(one: &Fit, other: &Fit) -> bool {
    let mut pairs = one.arguments.iter().zip(&other.arguments);
    pairs.any(|(own, other)| !own.conformance.is_known() && !are_alike(&own.declared, &other.declared))
}

/// The most specific of some fits, or all of which that cannot be told.
pub fn best(resolver: &Resolver, from: &Unit, fits: Vec<Fit>) -> Vec<Fit> {
    let is_beaten = |fit: &Fit| fits.iter().any(|other| is_as_good(other, fit) && !is_as_good(fit, other));
    let mut best: Vec<Fit> = fits.iter().filter(|fit| !is_beaten(fit)).cloned().collect();
    if best.iter().all(|fit| best.iter().all(|other| is_as_good(fit, other))) {
        let rank = |fit: &Fit| {
            let function = fit.choice.function().map(|(place, _)| place);
            let is_generic = function.is_some_and(|place| resolver.signature(place).generics.len > 0);
            // Each module or variant of a build may have its own copy of a function.
            let home = fit.choice.symbols.first().map(|symbol| resolver.unit(symbol.0));
            let nearness = home.map(|home| (home.id == from.id, shared_folders(&home.file.path, &from.file.path)));
            let is_expected =
                fit.choice.symbols.first().is_some_and(|&it| special::has_modifier(resolver, it, "expect"));
            (function.is_none(), is_generic, fit.slack, fit.choice.distance, Reverse(nearness), Reverse(is_expected))
        };
        let first = best.iter().map(rank).min();
        best.retain(|fit| Some(rank(fit)) == first);
    }
    best
}

/// The symbols that all of some fits have are known, and the others suspected.
pub fn meaning_of(fits: &[Fit], value: Value) -> Meaning {
    let mut all: Vec<SymbolId> = fits.iter().flat_map(|fit| &fit.choice.symbols).copied().collect();
    all.sort_unstable();
    all.dedup();
    let (known, suspects): (Vec<_>, Vec<_>) =
        all.into_iter().partition(|symbol| fits.iter().all(|fit| fit.choice.symbols.contains(symbol)));
    let symbols = known.iter().copied().map(Some).chain(known.is_empty().then_some(None));
    let found = symbols.map(|symbol| Referent { symbol, value: value.clone(), distance: 0 }).collect();
    Meaning { found, suspects, is_open: false }
}

/// An override stands for the methods that it overrides, and has their defaults.
pub fn without_overridden(resolver: &mut Resolver, functions: Vec<Referent>) -> Vec<Choice> {
    let mut choices: Vec<Choice> = Vec::new();
    for Referent { symbol, value, distance } in functions {
        let Value::Function(place, _) = value else { continue };
        let mut nearer = choices.iter_mut().filter(|choice| choice.distance < distance);
        match nearer.find(|choice| interop::have_same_parameters(resolver, &choice.value, &value)) {
            Some(own) if resolver.signature(place).optional > 0 => own.overridden = Some(place),
            Some(_) => {}
            None => choices.push(Choice { distance, ..Choice::new(symbol, value) }),
        }
    }
    choices
}

/// The constructors of a class, or the one way to make an object of a type that declares none.
pub fn constructors(resolver: &mut Resolver, from: &Unit, symbol: Option<SymbolId>, class: &Value) -> Vec<Choice> {
    let object = from.rules.library.instance(class);
    let made = match &object {
        Value::Object(place, _) if typing::is_object(resolver, *place) => return Vec::new(),
        Value::Object(place, held) if held.is_empty() => resolver.this(*place),
        _ => object,
    };
    let choice = |found: Referent| {
        let symbols = symbol.into_iter().chain(found.symbol).collect();
        Choice { symbols, makes: Some(made.clone()), ..Choice::new(None, found.value) }
    };
    let mut all = resolver.constructors_of(from, class).found;
    if all.is_empty() {
        all.push(Referent { symbol: None, value: Value::Unknown, distance: 0 });
    }
    all.into_iter().map(choice).collect()
}
