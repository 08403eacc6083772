//! Chooses among the methods of one name by a call's arguments: their number, their labels and their types.
//!
//! One method is chosen only if it is better than every other that may fit. Where an unknown type could decide, all
//! that are left are suspects.

use std::rc::Rc;

use super::sites::{site, type_arguments};
use super::{calls, conversions, library};
use crate::model::SymbolKind;
use crate::model::uses::{Expr, ExprId, Passing};
use crate::resolve::library::item;
use crate::resolve::{
    Conformance, ExtensionMember, Lookup, Meaning, Referent, Resolver, ScopeRef, Substitution, SymbolId, Unit, Value,
};

/// What one call may mean.
pub(super) struct Overloads {
    all: Meaning,
    /// Those that take this many arguments with these labels.
    trials: Vec<Trial>,
}

/// One method, tried with the arguments of a call.
struct Trial {
    /// With the type arguments that the call gives or shows.
    referent: Referent,
    /// For the receiver of an extension and each argument, the type that is declared for it and how it suits that.
    arguments: Vec<(Value, Conformance)>,
    parameters: u16,
    /// Where the types do not decide, the method that has the least of this wins.
    tie: Tie,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Tie {
    /// How far out the using of an extension stands.
    using: u16,
    is_generic: bool,
    /// It takes its last arguments for the items of a `params` array.
    is_expanded: bool,
    omits: bool,
    /// How many arguments a type parameter takes.
    inferred: usize,
    type_parameters: usize,
}

impl Overloads {
    pub fn of(resolver: &mut Resolver, unit: &Unit, callee: ExprId, all: &Meaning) -> Overloads {
        let trials = all.found.iter().filter_map(|found| trial(resolver, unit, callee, found)).collect();
        Overloads { all: all.clone(), trials }
    }

    /// Each extension comes with how far out its using stands.
    pub fn of_extensions(
        resolver: &mut Resolver,
        unit: &Unit,
        callee: ExprId,
        all: &[(&ExtensionMember, u16)],
    ) -> Overloads {
        let mut trials = Vec::new();
        for &(extension, using) in all {
            let Some(mut trial) = trial(resolver, unit, callee, &extension.referent) else { continue };
            let Value::Function(_, context) = &trial.referent.value else { continue };
            let target = resolver.this(extension.unit.scope(extension.binding.scope)).within(context);
            let is_known = context.receiver.as_ref().is_some_and(conversions::is_known);
            trial.arguments.push((target, if is_known { extension.conformance } else { Conformance::Possible }));
            trial.tie.using = using;
            trials.push(trial);
        }
        Overloads { all: Meaning::default(), trials }
    }

    /// None if no method fits the arguments.
    pub fn chosen(&self, resolver: &mut Resolver, unit: &Unit) -> Option<Meaning> {
        if self.all.is_found() && !self.all.found.iter().any(|found| is_method(resolver, found)) {
            let may_be_called = |found: &Referent| found.symbol.is_none() || conversions::may_be_delegate(&found.value);
            return self.all.found.iter().all(may_be_called).then(|| self.all.clone());
        }
        let mut fitting: Vec<&Trial> = self.trials.iter().filter(|it| it.worst() != Conformance::Impossible).collect();
        let mut is_reachable = |it: &&Trial| it.referent.symbol.is_none_or(|it| !is_out_of_reach(resolver, unit, it));
        if fitting.len() > 1 && fitting.iter().any(&mut is_reachable) {
            fitting.retain(is_reachable);
        }
        let meaning = (!fitting.is_empty()).then(|| best(resolver, unit, &fitting))?;
        Some(Meaning { is_open: self.all.is_open && self.all.found.iter().any(|it| it.symbol.is_none()), ..meaning })
    }

    /// What a call means that no method fits. It may be one of `base`, a library's type. If there is none, the call is
    /// out of date or a type was misjudged, and it is still meant for these.
    pub fn unfitting(&self, resolver: &mut Resolver, lookup: Lookup, base: Option<Value>) -> Meaning {
        let by_shape = self.trials.iter().map(|trial| trial.referent.clone());
        let by_shape = Meaning::sure(by_shape.collect());
        let has_methods = base.as_ref().is_some_and(|base| library::may_have_method(base, lookup.name));
        if library::is_of_every_object(lookup.name) || has_methods {
            let is_usual = library::is_of_every_object(lookup.name) || library::LIBRARY.is_usual_method(lookup.name);
            let suspects = if is_usual { by_shape.symbols().collect() } else { self.all.symbols().collect() };
            let owner = base.filter(|_| is_usual).unwrap_or(Value::Unknown);
            return Meaning { suspects, ..Meaning::of(library::method(lookup.name, owner)) };
        }
        method_group(resolver, if by_shape.is_found() { by_shape } else { self.all.clone() })
    }
}

fn is_method(resolver: &Resolver, found: &Referent) -> bool {
    matches!(found.value, Value::Function(..)) && found.symbol.is_none_or(|it| resolver.symbol(it).kind.is_callable())
}

/// The constructor that `callee` runs, of `all`.
pub fn constructor(resolver: &mut Resolver, unit: &Unit, callee: ExprId, all: &Meaning) -> Meaning {
    let class = match unit.uses().expr(callee) {
        Expr::Constructor { class, .. } => class,
        _ => site(resolver, unit, callee).applied.unwrap_or(callee),
    };
    let (object, mut all, mut context) = (resolver.instance(unit, class), all.clone(), Substitution::default());
    // The base of a generic type often has its name.
    all.found.retain(|found| found.distance == 0);
    if let Some(class) = object.classes().next() {
        context.learn(&resolver.this(class), &object);
    }
    all.found.iter_mut().for_each(|found| found.value = found.value.within(&context));
    let overloads = Overloads::of(resolver, unit, callee, &all);
    overloads.chosen(resolver, unit).unwrap_or_else(|| {
        let symbol = object.classes().next().and_then(|class| resolver.symbol_of(class));
        let is_struct = symbol.is_some_and(|symbol| resolver.symbol(symbol).kind == SymbolKind::Struct);
        let by_shape = Meaning::sure(overloads.trials.iter().map(|trial| trial.referent.clone()).collect());
        match unit.arguments_of(callee) {
            // Every struct can be made without arguments.
            Some([]) if is_struct => Meaning::default(),
            _ => only(if by_shape.is_found() { by_shape } else { all }),
        }
    })
}

/// A method that is not called, or not in a way that tells. It is known if it has no overloads.
pub fn method_group(resolver: &mut Resolver, mut meaning: Meaning) -> Meaning {
    if meaning.found.iter().filter(|found| is_method(resolver, found)).count() < 2 {
        return meaning;
    }
    let all = meaning.found.clone();
    meaning.found.retain(|base| {
        let mut nearer = all.iter().filter(|method| method.distance < base.distance);
        !nearer.any(|method| resolver.have_same_parameters(&method.value, &base.value))
    });
    only(meaning)
}

pub fn only(meaning: Meaning) -> Meaning {
    if meaning.found.len() > 1 { meaning.undecided() } else { meaning }
}

/// Whether a member is private to a type that has no part in this file.
pub fn is_out_of_reach(resolver: &mut Resolver, from: &Unit, (id, index): SymbolId) -> bool {
    let home = resolver.unit(id);
    let (symbol, binding) = (home.facts.symbol(index), home.binding_of(index));
    let is_in_interface = symbol.parent.is_some_and(|parent| home.facts.symbol(parent).kind == SymbolKind::Interface);
    let class = binding.and_then(|binding| super::sites::classes_around(&home, binding.scope).next());
    id != from.id
        && !symbol.is_public
        && !is_in_interface
        && class.is_some_and(|class| resolver.parts_of(class).iter().all(|part| part.unit != from.id))
}

/// Whether a method's parameters allow it to override or implement another.
pub fn may_have_same_parameters(resolver: &mut Resolver, own: &Value, base: &Value) -> bool {
    let (own, base) = (resolver.parameters(own), resolver.parameters(base));
    own.iter().zip(&base).all(|(own, base)| conversions::may_be_same(resolver, own, base))
}

/// For each argument, the place of the parameter that it is for. None if the function cannot be called so.
pub fn placed(resolver: &Resolver, unit: &Unit, arguments: &[ExprId], function: ScopeRef) -> Option<Vec<usize>> {
    let (home, signature) = (resolver.unit(function.unit), resolver.signature(function));
    let declared = home.uses().list(signature.parameters).iter().map(|&parameter| match home.uses().expr(parameter) {
        Expr::Labelled { label, passing, .. } => (home.uses().names.get(label), passing),
        _ => ("", Passing::Plain),
    });
    let declared: Vec<(&str, Passing)> = declared.collect();
    let place = |(index, &argument): (usize, &ExprId)| match unit.uses().expr(argument) {
        Expr::Labelled { label, .. } => declared.iter().position(|it| it.0 == unit.uses().names.get(label)),
        _ if index < declared.len() => Some(index),
        _ => declared.len().checked_sub(1).filter(|_| signature.is_variadic),
    };
    let places: Vec<usize> = arguments.iter().enumerate().map(place).collect::<Option<_>>()?;
    let mut is_given = vec![false; declared.len()];
    places.iter().for_each(|&place| is_given[place] = true);
    declared.iter().zip(is_given).all(|(it, is_given)| is_given || it.1 != Passing::Plain).then_some(places)
}

fn trial(resolver: &mut Resolver, unit: &Unit, callee: ExprId, found: &Referent) -> Option<Trial> {
    let Value::Function(function, context) = &found.value else { return None };
    let (arguments, signature) = (unit.arguments_of(callee)?, resolver.signature(*function));
    let places = placed(resolver, unit, arguments, *function)?;
    let generics = resolver.values(&resolver.unit(function.unit), signature.generics);
    let mut known = Substitution { receiver: context.receiver.clone(), generics: Vec::new() };
    if !site(resolver, unit, callee).is_created {
        let written = type_arguments(resolver, unit, callee);
        if !written.is_empty() && written.len() != generics.len() {
            return None;
        }
        known.generics.extend(generics.iter().flat_map(Value::parameters).zip(written.iter().cloned()));
    }
    // What the receiver of an extension did not show, the arguments may.
    let is_open = |it: &&(_, Value)| it.1 == Value::Unknown && generics.contains(&Value::Generic(it.0));
    known.generics.extend(context.generics.iter().filter(|it| !is_open(it)).cloned());
    // A type argument that is not written has to show in a parameter.
    let shown: Vec<_> = resolver.parameters(&found.value).iter().flat_map(Value::parameters).collect();
    let is_inferable = |own| known.get(own).or(context.get(own)).is_some() || shown.contains(&own);
    if !generics.iter().flat_map(Value::parameters).all(is_inferable) {
        return None;
    }
    let declared: Vec<Value> = places.iter().map(|&place| resolver.parameter(*function, &known, place)).collect();
    // The type parameters of the code around the call stand for themselves.
    let fixed = declared.iter().flat_map(Value::parameters).filter(|it| !generics.contains(&Value::Generic(*it)));
    let mut learned = Substitution { receiver: None, generics: fixed.map(|it| (it, Value::Generic(it))).collect() };
    let sees_bodies = calls::before_lambdas(resolver, unit, callee).is_some();
    let suits = |resolver: &mut Resolver, declared: &Value, argument, learned: &mut Substitution| {
        conversions::argument(resolver, unit, declared, argument, sees_bodies, learned)
    };
    let (last, mut tie, mut fits) = (usize::from(signature.parameters.len).checked_sub(1), Tie::default(), Vec::new());
    for ((mut declared, &argument), &place) in declared.into_iter().zip(arguments).zip(&places) {
        if signature.is_variadic && Some(place) == last {
            let whole = suits(resolver, &declared, argument, &mut learned.clone());
            if arguments.len() > place + 1 || !whole.is_known() {
                (declared, tie.is_expanded) = (item(&declared), true);
                let each = suits(resolver, &declared, argument, &mut learned);
                fits.push((declared, if arguments.len() > place + 1 { each } else { each.min(whole) }));
                continue;
            }
        }
        let conformance = suits(resolver, &declared, argument, &mut learned);
        fits.push((declared, conformance));
    }
    (tie.is_generic, tie.type_parameters) = (!generics.is_empty(), generics.len());
    tie.omits = arguments.len() < signature.parameters.len.into();
    tie.is_expanded |= signature.is_variadic && last.is_some_and(|last| !places.contains(&last));
    tie.inferred = fits.iter().filter(|it| it.1 == Conformance::Inferred).count();
    fits.iter_mut().for_each(|it| it.0 = it.0.within(&learned));
    known.generics.extend(learned.generics);
    let referent = Referent { value: Value::Function(*function, Rc::new(known)).bounded(), ..found.clone() };
    Some(Trial { referent, arguments: fits, parameters: signature.parameters.len, tie })
}

fn best(resolver: &mut Resolver, unit: &Unit, trials: &[&Trial]) -> Meaning {
    let unbeaten = trials.iter().filter(|it| !trials.iter().any(|other| other.beats(resolver, unit, it)));
    let mut left: Vec<&Trial> = unbeaten.copied().collect();
    if left.is_empty() {
        left = trials.to_vec();
    }
    // A partial method is declared in one part of its type, and has its body in another.
    let is_partial = |it: &&Trial| it.referent.symbol.is_some_and(|symbol| resolver.symbol(symbol).is_part);
    let are_one = left.len() == 2 && left.iter().all(is_partial) && left[0].has_same_types(resolver, left[1]);
    let meaning = Meaning::sure(left.iter().map(|trial| trial.referent.clone()).collect());
    if are_one { meaning } else { only(meaning) }
}

impl Trial {
    fn worst(&self) -> Conformance {
        self.arguments.iter().map(|it| it.1).max().unwrap_or(Conformance::Exact)
    }

    fn has_same_types(&self, resolver: &Resolver, other: &Trial) -> bool {
        self.arguments
            .iter()
            .zip(&other.arguments)
            .all(|(own, other)| conversions::may_be_same(resolver, &own.0, &other.0))
    }

    fn beats(&self, resolver: &mut Resolver, unit: &Unit, other: &Trial) -> bool {
        use Conformance::*;
        let is_nearer = self.referent.distance < other.referent.distance;
        if is_nearer && self.parameters == other.parameters && self.has_same_types(resolver, other) {
            return true;
        }
        if self.tie.using < other.tie.using && self.worst().is_known() {
            return true;
        }
        let mut is_better = false;
        for ((own, fit), (rival, rival_fit)) in self.arguments.iter().zip(&other.arguments) {
            match (*fit, *rival_fit) {
                _ if own == rival => {}
                (Exact | Inferred, Exact | Inferred) => {}
                (Exact | Inferred, _) => is_better = true,
                (Widened(steps), Widened(rival_steps)) => {
                    let is_narrower = resolver.conformance(unit, rival, own, &mut Substitution::default()).is_known();
                    let is_wider = resolver.conformance(unit, own, rival, &mut Substitution::default()).is_known();
                    if is_wider && !is_narrower || is_wider == is_narrower && steps > rival_steps {
                        return false;
                    }
                    is_better |= is_wider != is_narrower || steps < rival_steps;
                }
                _ => return false,
            }
        }
        is_better || (self.tie, self.referent.distance) < (other.tie, other.referent.distance)
    }
}
