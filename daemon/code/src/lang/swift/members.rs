//! Looks up members, which extensions add to our types, to protocols and to the types of libraries.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::library::{LIBRARY, OPTIONAL, SINGLETONS, is_described, is_struct, steps_up, takes_literal};
use super::modules;
use crate::model::uses::{BindingKind, Expr, ExprId, STATIC_MEMBER, ScopeKind, UNKNOWN};
use crate::model::{Name, Parse, SymbolKind};
use crate::resolve::library::{self, Shape};
use crate::resolve::{
    Conformance, Lookup, Meaning, Referent, Resolver, Substitution, SymbolId, UnboundName, Unit, UnitId, Value, Want,
};

/// Further up than any ancestor of ours.
const LIBRARY_DISTANCE: u16 = 100;

pub fn member(resolver: &mut Resolver, lookup: Lookup, of: &Value, receiver: &Value) -> Option<Meaning> {
    // An initialiser is inherited beside those of the subclass.
    let lookup = if lookup.want == Want::Constructor { Lookup { want: Want::Callable, ..lookup } } else { lookup };
    Some(match of {
        Value::Object(..) => of_object(resolver, lookup, of, receiver, 0),
        Value::Super(class) => {
            let object = resolver.this(*class).plain().clone();
            of_object(resolver, lookup, &object, &Value::This(object.clone().into()), 1)
        }
        Value::Library(..) if matches!(of.shape(), Some(Shape::Pointer(own)) if !own.contains(&lookup.name)) => {
            return None;
        }
        Value::Library(..) => of_library(resolver, lookup, of, matches!(receiver, Value::Type(_))),
        Value::Foreign(name, owner) if library::is_path(owner) && name.starts_with(char::is_uppercase) => {
            match LIBRARY.instance(of) {
                object @ Value::Library(..) => of_library(resolver, lookup, &object, true),
                _ => Meaning::missing(),
            }
        }
        Value::Generic(_) => match resolver.bounds(of) {
            bound @ Value::Library(..) if library::has_members(&bound) => of_library(resolver, lookup, &bound, false),
            _ => return None,
        },
        Value::Tuple(parts) => Meaning::of(match lookup.name {
            "key" if let [key, _] = &parts[..] => key.clone(),
            "value" | "element" if let [_, value] = &parts[..] => value.clone(),
            _ => Value::Unknown,
        }),
        Value::Foreign(..) | Value::Function(..) => Meaning::missing(),
        _ => return None,
    })
}

fn of_object(resolver: &mut Resolver, lookup: Lookup, of: &Value, receiver: &Value, skip: usize) -> Meaning {
    let (ancestors, mut meaning) = (resolver.ancestors_of(of), Meaning::default());
    let is_method =
        |resolver: &Resolver, found: &Referent| found.symbol.is_some_and(|it| resolver.symbol(it).kind.is_callable());
    for (ancestor, distance) in ancestors.iter().zip(0..).skip(skip) {
        let mut own = resolver.declared_member(lookup, ancestor, receiver);
        if own.is_open && own.is_found() {
            return own;
        }
        own.found.iter_mut().for_each(|found| found.distance = distance);
        hide_private(resolver, lookup.from, &mut own);
        // A property hides methods from a name that is not called, wherever they are.
        if lookup.want != Want::Callable && own.found.iter().any(|found| !is_method(resolver, found)) {
            return own;
        }
        meaning.add(own);
    }
    if lookup.want == Want::Callable || !meaning.is_found() {
        meaning.add(from_library_extensions(resolver, lookup, of, matches!(receiver, Value::Type(_))));
    }
    if meaning.is_found() {
        return meaning;
    }
    let is_library_s = ancestors.iter().any(library::has_members);
    let supplied = match (lookup.name, receiver) {
        ("allCases", Value::Type(_)) => Some(LIBRARY.object("Array", [of.clone()])),
        ("rawValue", _) => ancestors.iter().find(|it| it.library_name().is_some_and(is_struct)).cloned(),
        ("map" | "flatMap", Value::Object(..)) if ancestors.iter().all(|it| it.shape() != Some(Shape::Holder)) => {
            Some(Value::Foreign(lookup.name.into(), LIBRARY.object(OPTIONAL, [of.clone()]).into()))
        }
        // The initialiser that the compiler writes.
        ("init", _) if !ancestors.contains(&Value::Unknown) => return meaning,
        _ => None,
    };
    match supplied {
        Some(value) => Meaning::of(value),
        None => Meaning { is_open: !is_library_s || ancestors.contains(&Value::Unknown), ..meaning },
    }
}

/// What is private to another file is only suspected: it is meant if the code does not compile.
fn hide_private(resolver: &Resolver, from: &Unit, meaning: &mut Meaning) {
    let hidden = meaning.found.extract_if(.., |it| it.symbol.is_some_and(|it| modules::is_private(resolver, from, it)));
    meaning.suspects.extend(hidden.filter_map(|found| found.symbol));
}

fn from_library_extensions(resolver: &mut Resolver, lookup: Lookup, of: &Value, is_static: bool) -> Meaning {
    let Some(mut extensions) = resolver.extension_members(lookup, of) else { return Meaning::missing() };
    extensions.retain(|it| !matches!(resolver.this(it.unit.scope(it.binding.scope)), Value::Object(..)));
    extensions.retain(|it| it.referent.symbol.is_some_and(|it| !modules::is_private(resolver, lookup.from, it)));
    extensions.retain(|it| {
        let is_on_both = it.binding.kind == BindingKind::Class || lookup.name == "init";
        // What looks like the name of an unknown type may be a constant, as `NSApp` is.
        is_on_both || (it.binding.from == STATIC_MEMBER) == is_static || is_static && !it.conformance.is_known()
    });
    crate::resolve::keep_fitting(&mut extensions, |it| it.binding.kind, lookup.want, lookup.from.rules);
    let mut meaning = Meaning::default();
    for extension in extensions {
        let steps = match extension.conformance {
            Conformance::Exact => 0,
            Conformance::Inferred => 1,
            Conformance::Widened(steps) => 1 + u16::from(steps),
            _ => {
                meaning.suspects.extend(extension.referent.symbol);
                continue;
            }
        };
        meaning.found.push(Referent { distance: LIBRARY_DISTANCE + steps, ..extension.referent });
    }
    meaning
}

fn of_library(resolver: &mut Resolver, lookup: Lookup, of: &Value, is_static: bool) -> Meaning {
    let Value::Library(class, held) = of else { return Meaning::missing() };
    let mut meaning = from_library_extensions(resolver, lookup, of, is_static);
    let receiver = if is_static { Value::Type(of.clone().into()) } else { of.clone() };
    for protocol in conformances(resolver, lookup.from, &class.name).iter().filter(|it| it.classes().next().is_some()) {
        let own = of_object(resolver, lookup, protocol, &receiver, 0);
        let own = own.found.into_iter().filter(|found| found.symbol.is_some());
        meaning.found.extend(own.map(|found| Referent { distance: 2 * LIBRARY_DISTANCE, ..found }));
    }
    if meaning.is_found() {
        return meaning;
    }
    // A wrapper may look members up in what it holds, and what was taken for an array may be an optional.
    for held in held.iter().filter(|it| it.classes().next().is_some() && !LIBRARY.is_usual_method(lookup.name)) {
        meaning.suspects.extend(resolver.find_member(lookup, held).symbols());
    }
    // A base of the type may conform to a protocol of ours.
    for method in resolver.loose_methods(lookup.from, lookup.name) {
        let is_requirement = matches!(resolver.kind_of(method.place), ScopeKind::Type { .. });
        if is_requirement && !is_described(&class.name) {
            meaning.suspects.extend(method.binding.symbol.map(|index| (method.unit.id, index)));
        }
    }
    let value = match lookup.want {
        Want::Value if is_static && SINGLETONS.contains(&lookup.name) => of.clone(),
        Want::Value if !is_static && class.shape().is_some() => {
            resolver.call(lookup.from, &Value::Foreign(lookup.name.into(), of.clone().into()), &mut |_| Rc::default())
        }
        _ => return meaning,
    };
    Meaning { found: Meaning::of(value).found, ..meaning }
}

/// The protocols that extensions add to the types of one name.
#[derive(Default)]
struct Conformances(FxHashMap<Name, Rc<[(Value, Value)]>>);

/// Each as the extended type and the protocol.
fn declared_conformances(resolver: &mut Resolver, from: &Unit, class: &str) -> Rc<[(Value, Value)]> {
    if let Some(known) = resolver.table::<Conformances>().0.get(class) {
        return known.clone();
    }
    resolver.table::<Conformances>().0.insert(class.into(), Rc::default());
    let mut all = Vec::new();
    for file in resolver.files_defining(from.rules.family, class).iter() {
        let unit = resolver.load(file);
        for &(scope, protocol) in unit.implementations_for(class) {
            all.push((resolver.this(unit.scope(scope)), resolver.instance(&unit, protocol)));
        }
    }
    let all: Rc<[(Value, Value)]> = all.into();
    resolver.table::<Conformances>().0.insert(class.into(), all.clone());
    all
}

/// What extensions make a library's type, or a known base of it, conform to.
fn conformances(resolver: &mut Resolver, from: &Unit, class: &str) -> Vec<Value> {
    let mut all = Vec::new();
    for name in super::library::with_bases(class) {
        let declared = declared_conformances(resolver, from, name);
        all.extend(declared.iter().filter(|(target, _)| target.library_name().is_some()).map(|it| it.1.clone()));
    }
    all
}

pub fn conformance(
    resolver: &mut Resolver,
    from: &Unit,
    declared: &Value,
    given: &Value,
    learned: &mut Substitution,
) -> Option<Conformance> {
    match (declared, given) {
        (Value::Library(base, wanted), Value::Library(class, held)) if base.name != class.name => {
            let is_other = is_struct(&base.name) && is_described(&class.name) || given.shape() == Some(Shape::Marker);
            match steps_up(&class.name, &base.name) {
                Some(steps) => Some(resolver.pairwise(from, wanted, held, learned).max(Conformance::Widened(steps))),
                None if takes_literal(&base.name, &class.name) => Some(Conformance::Widened(2)),
                // An array literal can make a set.
                None if base.name == "Set" && class.name == "Array" => None,
                None => is_other.then_some(Conformance::Impossible),
            }
        }
        (Value::Library(base, _), Value::Object(class, _)) => {
            for ancestor in resolver.ancestors(*class).iter().flat_map(Value::classes) {
                let declared = declared_conformances(resolver, from, &resolver.name_of(ancestor));
                let own = declared.iter().filter(|(target, _)| target.classes().any(|it| it == ancestor));
                if let Some(steps) = own.filter_map(|(_, it)| steps_up(it.library_name()?, &base.name)).min() {
                    return Some(Conformance::Widened(1 + steps));
                }
            }
            is_struct(&base.name).then_some(Conformance::Impossible)
        }
        (Value::Object(protocol, _), Value::Library(class, _)) => {
            let ScopeKind::Type { is_interface: true, .. } = resolver.kind_of(*protocol) else { return None };
            let is_declared =
                conformances(resolver, from, &class.name).iter().flat_map(Value::classes).any(|it| it == *protocol);
            Some(if is_declared { Conformance::Widened(1) } else { Conformance::Possible })
        }
        (Value::Function(..), Value::Function(..)) => Some(Conformance::Inferred),
        (Value::Function(..), Value::Object(..)) | (Value::Object(..), Value::Function(..)) => {
            Some(Conformance::Impossible)
        }
        (Value::Function(..), Value::Library(class, _)) | (Value::Library(class, _), Value::Function(..)) => {
            is_described(&class.name).then_some(Conformance::Impossible)
        }
        _ => None,
    }
}

pub fn is_partial(unit: &Unit) -> bool {
    matches!(unit.facts.parse, Parse::Partial { .. })
}

/// Whether a member belongs to a type of ours. With `is_in_body`, one that an extension adds does not count.
pub fn stands_in_own_type(resolver: &mut Resolver, (unit, index): SymbolId, is_in_body: bool) -> bool {
    let unit = resolver.unit(unit);
    unit.binding_of(index).is_some_and(|binding| match unit.uses().scope(binding.scope).kind {
        ScopeKind::Extension { .. } => {
            !is_in_body && resolver.this(unit.scope(binding.scope)).classes().next().is_some()
        }
        _ => true,
    })
}

#[derive(Default)]
struct Receivers(FxHashMap<UnitId, FxHashSet<ExprId>>);

/// Whether a member is asked of an expression.
pub fn is_receiver(resolver: &mut Resolver, unit: &Unit, expr: ExprId) -> bool {
    let receiver = |expr: &Expr| if let Expr::Member { of, .. } = *expr { of } else { UNKNOWN };
    let all = resolver.table::<Receivers>().0.entry(unit.id);
    all.or_insert_with(|| unit.uses().exprs.iter().map(receiver).collect()).contains(&expr)
}

/// A name that neither the file nor the types around it are seen to have.
pub fn unbound(resolver: &mut Resolver, unit: &Unit, UnboundName { name, scope, want, .. }: UnboundName) -> Meaning {
    let lookup = Lookup { from: unit, name, want };
    let mut meaning = modules::global(resolver, lookup);
    if meaning.is_found() {
        return meaning;
    }
    if modules::imports(resolver, unit, name) {
        return Meaning::of(resolver.import(unit, name, 0));
    }
    if is_described(name) {
        meaning.suspects.clear();
    }
    let is_type = name.starts_with(char::is_uppercase);
    let mut value = if want == Want::Value && !is_type { Value::Unknown } else { Value::foreign(name) };
    for scope in unit.uses().scopes_from(scope) {
        let (ScopeKind::Type { .. } | ScopeKind::Extension { .. }) = unit.uses().scope(scope).kind else { continue };
        let this = resolver.this(unit.scope(scope));
        meaning.suspects.extend(resolver.find_member(lookup, &this).suspects);
        let is_unknown =
            this.parts().contains(&Value::Unknown) || resolver.ancestors_of(&this).contains(&Value::Unknown);
        meaning.is_open |= is_unknown;
        if want == Want::Callable && matches!(this, Value::Library(..)) && LIBRARY.is_usual_method(name) {
            value = Value::Foreign(name.into(), this.into());
        }
    }
    let is_defined = |resolver: &mut Resolver| {
        let all = resolver.all_named(unit.rules.family, name);
        all.into_iter().any(|symbol| resolver.symbol(symbol).kind != SymbolKind::Variant)
    };
    // A syntax error may have put the use, or what it means, outside its type.
    meaning.is_open |= is_partial(unit) && !is_described(name) && is_defined(resolver);
    let is_doubtful = is_type && (!meaning.suspects.is_empty() || meaning.is_open && is_defined(resolver));
    Meaning { found: Meaning::of(if is_doubtful { Value::Unknown } else { value }).found, ..meaning }
}
