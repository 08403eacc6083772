//! Static members, extensions, named arguments, and what a class has from a library's base.

use std::rc::Rc;

use super::library::{CLOSURE, DISTINCT, ITERABLES, LIBRARY, PROVIDERS, STATE_PROVIDERS};
use super::{CALL_METHOD, UNNAMED_CONSTRUCTOR, libraries};
use crate::model::SymbolKind;
use crate::model::uses::{Expr, ExprId, FILE_SCOPE, List, ScopeKind, Usage, Uses};
use crate::resolve::search::leads::{Candidate, Form, Position};
use crate::resolve::{
    Conformance, Lookup, Meaning, Operator, Resolver, ScopeRef, SpecialRules, Substitution, SymbolId, UnboundName,
    Unit, Value, Want, library,
};

pub struct Rules;

impl SpecialRules for Rules {
    /// `pay()` runs `call` only if `pay` is known to be an object. Otherwise every call would be a lead.
    /// `-a` and `a - b` run two methods of one name.
    fn look_up(&self, resolver: &mut Resolver, from: &Unit, expr: ExprId, want: Want) -> Option<Meaning> {
        let Expr::Member { of, name, usage: Usage::Unspelled, .. } = from.uses().expr(expr) else { return None };
        let name = Some(from.uses().names.get(name)).filter(|&name| matches!(name, CALL_METHOD | "-"))?;
        let object = resolver.value(from, of);
        if !matches!(object, Value::Object(..) | Value::This(_)) {
            return (name == CALL_METHOD).then(Meaning::default);
        }
        let mut meaning = resolver.find_member(Lookup { from, name, want }, &object);
        if name == CALL_METHOD {
            return Some(Meaning::sure(meaning.found));
        }
        let count = from.arguments_of(expr).unwrap_or_default().len();
        meaning.found.retain(|found| match found.value {
            Value::Function(function, _) => usize::from(resolver.signature(function).parameters.len) == count,
            _ => true,
        });
        Some(meaning)
    }

    fn member(&self, resolver: &mut Resolver, lookup: Lookup, of: &Value, receiver: &Value) -> Option<Meaning> {
        match (of, receiver) {
            (Value::Module(place), _) if place.scope == FILE_SCOPE => {
                Some(libraries::exported(resolver, lookup, place.unit))
            }
            (Value::Object(..), Value::Type(_)) => Some(static_member(resolver, lookup, of, receiver)),
            (Value::Object(..), _) => Some(member_of_object(resolver, lookup, of, receiver)),
            (Value::Library(..), Value::Type(_)) => Some(Meaning::default()),
            (Value::Library(..), _) => {
                let mut meaning = from_extensions(resolver, lookup, of);
                if !meaning.is_found() {
                    meaning.found.extend(getter(resolver, lookup, of).into_iter().flat_map(|it| Meaning::of(it).found));
                }
                Some(meaning)
            }
            // A constant of a library may hold any object.
            (Value::Foreign(name, _), _) if !name.contains(':') && !name.starts_with(char::is_uppercase) => {
                Some(Meaning::missing())
            }
            (Value::Function(..), _) if lookup.name == CALL_METHOD => Some(Meaning::of(of.clone())),
            (Value::Tuple(parts), _) => {
                let index =
                    lookup.name.strip_prefix('$').and_then(|number| number.parse::<usize>().ok()?.checked_sub(1));
                let mut meaning = from_extensions(resolver, lookup, of);
                meaning.add(Meaning::of(index.and_then(|index| parts.get(index)).cloned().unwrap_or(Value::Unknown)));
                Some(meaning)
            }
            _ => None,
        }
    }

    /// A named argument is a use of the field that its parameter sets: `Cart({this.total})`.
    fn keyword(&self, resolver: &mut Resolver, lookup: Lookup, callee: ExprId) -> Option<Meaning> {
        let Value::Function(function, _) = function_called(resolver, lookup.from, callee) else {
            let may_construct =
                lookup.from.uses().last_name(callee).is_some_and(|it| it.starts_with(char::is_uppercase));
            let is_open = may_construct && resolver.value(lookup.from, callee) == Value::Unknown;
            return Some(Meaning { is_open, ..Meaning::default() });
        };
        let home = resolver.unit(function.unit);
        let mut parameters = home.uses().list(resolver.signature(function).parameters).iter();
        Some(match parameters.find(|&&it| label_of(home.uses(), it) == lookup.name).map(|&it| home.uses().expr(it)) {
            Some(Expr::Labelled { of, .. }) if matches!(home.uses().expr(of), Expr::Member { .. }) => {
                Meaning::sure(resolver.resolve(&home, of).found)
            }
            _ => Meaning::default(),
        })
    }

    fn expected(&self, resolver: &mut Resolver, unit: &Unit, callee: ExprId, at: usize) -> Value {
        let arguments = unit.arguments_of(unit.uses().head(callee)).unwrap_or_default();
        let Some(&Expr::Labelled { of, .. }) = arguments.get(at).map(|&it| &unit.uses().exprs[it as usize]) else {
            return Value::Unknown;
        };
        match function_called(resolver, unit, callee) {
            Value::Function(function, context) => place_of(resolver, unit, arguments, at, function)
                .map_or(Value::Unknown, |place| resolver.parameter(function, &context, place)),
            method @ Value::Foreign(..) if matches!(unit.uses().expr(of), Expr::Scope(_)) => LIBRARY
                .object(CLOSURE, (0..2).map(|parameter| resolver.passed_by_library(unit, &method, at, parameter))),
            _ => Value::Unknown,
        }
    }

    fn operate(&self, resolver: &mut Resolver, from: &Unit, operator: Operator, of: &Value) -> Option<Value> {
        match (operator, of) {
            (Operator::Call, Value::Object(..) | Value::This(_)) => resolver.call_member(from, of, CALL_METHOD),
            (Operator::Index, Value::Object(..) | Value::This(_)) => resolver.call_member(from, of, "[]"),
            _ => None,
        }
    }

    /// What a library's function gives may follow from its type argument alone, or from the provider that it reads.
    fn call(&self, resolver: &mut Resolver, unit: &Unit, callee: ExprId, given: List) -> Option<Value> {
        if let (Some("read" | "watch"), &[provider]) = (unit.uses().last_name(callee), unit.uses().list(given))
            && !matches!(resolver.value(unit, callee), Value::Function(..))
            && let Value::Library(class, held) = resolver.value(unit, provider)
            && STATE_PROVIDERS.contains(&class.name.as_str())
        {
            return held.last().cloned();
        }
        let Expr::Apply { of, arguments: classes @ List { len: 1, .. } } = unit.uses().expr(callee) else {
            return None;
        };
        let name = unit.uses().last_name(of)?;
        if matches!(resolver.value(unit, of), Value::Function(..) | Value::Type(_) | Value::Object(..)) {
            return None;
        }
        let object = resolver.instances(unit, classes)[0].clone();
        match name {
            "whereType" | "cast" | "map" => Some(LIBRARY.object("Iterable", [object])),
            _ => PROVIDERS.contains(&name).then_some(object),
        }
    }

    fn conformance(
        &self,
        resolver: &mut Resolver,
        from: &Unit,
        declared: &Value,
        given: &Value,
        learned: &mut Substitution,
    ) -> Option<Conformance> {
        let (Value::Library(base, wanted), Value::Library(class, held)) = (declared, given) else { return None };
        match (base.name.as_str(), class.name.as_str()) {
            (base, class) if base == class => None,
            ("Iterable", class) if ITERABLES.contains(&class) => {
                Some(resolver.pairwise(from, wanted, held, learned).max(Conformance::Widened(1)))
            }
            ("num", "int" | "double") => Some(Conformance::Widened(1)),
            (base, class) => (DISTINCT.contains(&base) && DISTINCT.contains(&class)).then_some(Conformance::Impossible),
        }
    }

    /// Neither a constructor nor a static member is inherited.
    fn overridden_by(&self, resolver: &mut Resolver, (unit, index): SymbolId) -> Option<Vec<SymbolId>> {
        let binding = resolver.unit(unit).binding_of(index)?;
        let is_in_extension =
            matches!(resolver.unit(unit).uses().scope(binding.scope).kind, ScopeKind::Extension { .. });
        (binding.from != 0 || is_in_extension).then(Vec::new)
    }

    fn may_mean(&self, form: Form, candidate: &Candidate) -> Option<bool> {
        // What is no member can only follow the prefix of an import.
        let Position::Member { is_on_name, .. } = form.position else { return None };
        Some(candidate.is_member || is_on_name && !candidate.is_local && !candidate.is_here)
    }
}

fn label_of(uses: &Uses, expr: ExprId) -> &str {
    if let Expr::Labelled { label, .. } = uses.expr(expr) { uses.names.get(label) } else { "" }
}

/// The parameter that one argument is for.
fn place_of(resolver: &Resolver, unit: &Unit, arguments: &[ExprId], at: usize, function: ScopeRef) -> Option<usize> {
    let (home, label) = (resolver.unit(function.unit), label_of(unit.uses(), arguments[at]));
    let earlier = arguments[..at].iter().filter(|&&it| label_of(unit.uses(), it) == label).count();
    let parameters = home.uses().list(resolver.signature(function).parameters).iter().enumerate();
    parameters.filter(|&(_, &it)| label_of(home.uses(), it) == label).nth(earlier).map(|(place, _)| place)
}

/// For a class, its constructor.
fn function_called(resolver: &mut Resolver, unit: &Unit, callee: ExprId) -> Value {
    match resolver.value(unit, callee) {
        class @ Value::Type(_) => resolver.constructors_of(unit, &class).value(),
        function => function,
    }
}

fn static_member(resolver: &mut Resolver, lookup: Lookup, of: &Value, class: &Value) -> Meaning {
    let own = resolver.declared_member(lookup, of, class);
    match lookup.name {
        _ if own.is_found() || lookup.want == Want::Constructor => own,
        UNNAMED_CONSTRUCTOR => Meaning::of(class.clone()),
        "values" => Meaning::of(LIBRARY.object("List", [of.clone()])),
        _ => Meaning::missing(),
    }
}

fn member_of_object(resolver: &mut Resolver, lookup: Lookup, of: &Value, receiver: &Value) -> Meaning {
    let mut meaning = resolver.member_of_object(lookup, of, receiver, 0);
    // A named constructor is reached only through its class, and a private member only within its library.
    meaning.found.retain(|found| {
        found.symbol.is_none_or(|symbol| {
            resolver.symbol(symbol).kind != SymbolKind::Constructor
                && (!lookup.name.starts_with('_') || libraries::are_one_library(resolver, lookup.from.id, symbol.0))
        })
    });
    if meaning.is_found() {
        return meaning;
    }
    let extended = from_extensions(resolver, lookup, of);
    if extended.is_found() {
        return extended;
    }
    meaning.add(extended);
    let bases = resolver.ancestors_of(of);
    let inherited = bases.iter().find_map(|base| getter(resolver, lookup, base));
    inherited.map_or(meaning, Meaning::of)
}

/// What the model says that a getter of a library's object gives.
fn getter(resolver: &mut Resolver, lookup: Lookup, of: &Value) -> Option<Value> {
    if lookup.want != Want::Value || of.shape().is_none() {
        return None;
    }
    let getter = Value::Foreign(lookup.name.into(), Rc::new(of.clone()));
    Some(resolver.call(lookup.from, &getter, &mut |_| Rc::default())).filter(|value| *value != Value::Unknown)
}

/// Of the extensions in scope, the one whose type the receiver suits best.
fn from_extensions(resolver: &mut Resolver, lookup: Lookup, of: &Value) -> Meaning {
    let Some(mut extensions) = resolver.extension_members(lookup, of) else { return Meaning::missing() };
    extensions.retain(|it| {
        let parent = it.binding.symbol.and_then(|index| it.unit.facts.symbol(index).parent);
        // One without a name has no binding, and stays in its library.
        let named = parent.filter(|&parent| it.unit.binding_of(parent).is_some() && !lookup.name.starts_with('_'));
        libraries::are_one_library(resolver, lookup.from.id, it.unit.id)
            || named.is_some_and(|parent| {
                libraries::imports_extension(resolver, lookup.from, it.unit.id, &it.unit.facts.symbol(parent).name)
            })
    });
    let best = extensions.iter().map(|it| it.conformance).min();
    let meaning =
        Meaning::sure(extensions.into_iter().filter(|it| Some(it.conformance) == best).map(|it| it.referent).collect());
    if best.is_some_and(Conformance::is_known) {
        return meaning;
    }
    Meaning { suspects: meaning.symbols().collect(), ..Meaning::default() }
}

pub fn unbound(resolver: &mut Resolver, unit: &Unit, UnboundName { name, scope, want, .. }: UnboundName) -> Meaning {
    let lookup = Lookup { from: unit, name, want };
    let mut meaning = libraries::visible(resolver, lookup);
    if meaning.is_found() || name.starts_with(char::is_uppercase) || want == Want::Type {
        return if meaning.is_found() { meaning } else { Meaning::of(Value::foreign(name)) };
    }
    // It is inherited, from a library's class or from one that is not known.
    let is_owner =
        |&scope: &_| matches!(unit.uses().scope(scope).kind, ScopeKind::Type { .. } | ScopeKind::Extension { .. });
    if let Some(owner) = unit.uses().scopes_from(scope).find(is_owner) {
        let this = resolver.this(unit.scope(owner));
        meaning.suspects = resolver.find_member(lookup, &this).suspects;
        let bases = resolver.ancestors_of(&this);
        meaning.is_open = bases.contains(&Value::Unknown) || matches!(this, Value::Unknown | Value::Generic(_));
        let collection =
            std::iter::once(&this).chain(&bases).find(|base| base.shape().is_some() && library::has_members(base));
        if let Some(collection) = collection.filter(|_| want == Want::Callable && LIBRARY.is_usual_method(name)) {
            return Meaning {
                found: Meaning::of(Value::Foreign(name.into(), collection.clone().into())).found,
                ..meaning
            };
        }
    }
    Meaning { found: Meaning::of(Value::Unknown).found, ..meaning }
}
