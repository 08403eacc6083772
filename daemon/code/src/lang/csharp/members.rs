//! What `receiver.Name` means in C#: a member of the receiver's type, else an extension, else something of a library's.

use super::lower::{ARITHMETIC, DECONSTRUCT};
use super::names::{self, has_symbol};
use super::overloads::{self, Overloads};
use super::sites::site;
use super::{conversions, extensions, library};
use crate::model::SymbolKind::{Enum, Struct};
use crate::model::uses::{Expr, ExprId, NOTHING, Usage};
use crate::resolve::{Lookup, Meaning, Resolver, Unit, Value, Want, joined};

pub fn look_up(resolver: &mut Resolver, unit: &Unit, expr: ExprId, want: Want) -> Option<Meaning> {
    let Expr::Member { of, name, usage, .. } = unit.uses().expr(expr) else { return None };
    let (site, name) = (site(resolver, unit, expr), unit.uses().names.get(name));
    let lookup = Lookup { from: unit, name, want: if site.is_created { Want::Type } else { want } };
    let written = resolver.value(unit, of);
    // It may be the start of a path, or else a value that is not known.
    if let [path @ Value::Namespace(_), Value::Unknown] = written.parts() {
        let meaning = member(resolver, lookup, expr, path);
        return Some(match meaning.value() {
            _ if has_symbol(&meaning) => meaning,
            longer @ Value::Namespace(_) if site.member.is_some() => {
                Meaning { is_open: true, ..Meaning::of(Value::union([longer, Value::Unknown])) }
            }
            _ if lookup.want == Want::Type => Meaning::unknown(),
            _ => member(resolver, lookup, expr, &Value::Unknown),
        });
    }
    let receiver = conversions::static_type(resolver, unit, &written);
    Some(match usage {
        _ if of == NOTHING => Meaning::unknown(),
        Usage::Implied => Meaning::of(implied(resolver, lookup, &receiver)),
        Usage::Keyword if receiver == Value::Unknown => Meaning::unknown(),
        Usage::Keyword => {
            let mut fields = resolver.find_member(lookup, &receiver).found;
            // Only a record's parameter is also its property, and it has no modifier of its own.
            let is_parameter = |it| resolver.symbol(it).kind.is_value() && !resolver.symbol(it).is_public;
            fields.retain(|field| field.distance == 0 && field.symbol.is_some_and(is_parameter));
            Meaning::sure(fields)
        }
        _ if site.is_attribute => {
            let find = |resolver: &mut Resolver, name: &str| resolver.find_member(Lookup { name, ..lookup }, &receiver);
            names::attribute(resolver, unit, name, find)
        }
        _ => member(resolver, lookup, expr, &receiver),
    })
}

fn member(resolver: &mut Resolver, lookup: Lookup, expr: ExprId, receiver: &Value) -> Meaning {
    let (unit, is_called) = (lookup.from, lookup.want == Want::Callable);
    if let Some(value) = of_the_language(resolver, lookup.name, receiver) {
        return Meaning::of(value);
    }
    let own = resolver.find_member(lookup, receiver);
    if own.is_found() && !is_called {
        return if lookup.want == Want::Value { overloads::method_group(resolver, own) } else { own };
    }
    // A property that holds no delegate does not hide an extension method.
    if own.is_found() && !own.found.iter().any(|it| conversions::is_delegate(&it.value)) {
        let extension = extensions::find(resolver, lookup, expr, receiver);
        if has_symbol(&extension) {
            return extension;
        }
    }
    let overloads = Overloads::of(resolver, unit, expr, &own);
    if let Some(chosen) = overloads.chosen(resolver, unit) {
        return chosen;
    }
    let is_member = matches!(lookup.want, Want::Value | Want::Callable);
    let extension = if is_member { extensions::find(resolver, lookup, expr, receiver) } else { Meaning::default() };
    if has_symbol(&extension) {
        return extension;
    }
    let mut meaning = match own.is_found() {
        true => {
            let base = library::base_of(resolver, receiver);
            overloads.unfitting(resolver, lookup, base)
        }
        false => not_found(resolver, lookup, receiver, own),
    };
    if !has_symbol(&meaning) && extension.is_found() {
        meaning.found = extension.found;
    } else if !has_symbol(&meaning) && !extension.suspects.is_empty() && !library::LIBRARY.is_usual_method(lookup.name)
    {
        // If an extension is meant, that may give something of ours.
        meaning.found = Meaning::unknown().found;
    }
    meaning.add(Meaning { found: Vec::new(), ..extension });
    meaning
}

/// The members of delegates and tuples.
fn of_the_language(resolver: &mut Resolver, name: &str, receiver: &Value) -> Option<Value> {
    if name == "Invoke" && conversions::is_delegate(receiver) {
        return Some(receiver.clone());
    }
    let places = conversions::tuple_places(resolver, receiver)?;
    let index = match (name, receiver) {
        // An entry of a dictionary is taken for a tuple.
        ("Key", Value::Tuple(_)) => 0,
        ("Value", Value::Tuple(_)) => 1,
        _ => name.strip_prefix("Item")?.parse::<usize>().ok()?.checked_sub(1)?,
    };
    places.get(index).cloned()
}

/// A stand-in for a member that is no symbol of ours, as far as `missing` shows.
fn not_found(resolver: &mut Resolver, lookup: Lookup, receiver: &Value, missing: Meaning) -> Meaning {
    let Lookup { name, want, .. } = lookup;
    let (owner, is_open) = match receiver.plain() {
        Value::Namespace(paths) if want != Want::Callable => {
            let longer = || Value::Namespace(paths.iter().map(|path| joined(path, name)).collect());
            return Meaning::of(
                library::static_property(receiver, name).filter(|_| want == Want::Value).unwrap_or_else(longer),
            );
        }
        Value::Namespace(_) | Value::Library(..) => (receiver.clone(), false),
        // `Nullable<T>` is taken for its `T`.
        Value::Object(..) if matches!(name, "Value" | "GetValueOrDefault") && may_be_nullable(resolver, receiver) => {
            let held = library::LIBRARY.object("Nullable", [receiver.clone()]);
            (held, false)
        }
        Value::Object(..) | Value::Super(_) | Value::Generic(_) => match library::base_of(resolver, receiver) {
            Some(base) => (base, resolver.ancestors_of(receiver).contains(&Value::Unknown)),
            None => (Value::Unknown, !library::is_of_every_object(name)),
        },
        Value::Unknown | Value::Nothing => (Value::Unknown, true),
        _ => (Value::Unknown, false),
    };
    let value = match want {
        Want::Callable if library::gives_its_receiver(name) => library::method(name, receiver.clone()),
        Want::Callable => library::method(name, owner),
        Want::Value => match library::property(&owner, name) {
            Some(known) => known,
            None if library::is_closed(&owner) && names::is_fully_seen(resolver, receiver) => library::opaque(),
            None => Value::Unknown,
        },
        _ => Value::Unknown,
    };
    Meaning { is_open, suspects: missing.suspects, ..Meaning::of(value) }
}

/// A `record struct` is listed as a class, so any type counts that can have the member from nowhere else.
fn may_be_nullable(resolver: &mut Resolver, object: &Value) -> bool {
    let symbol = object.classes().next().and_then(|class| resolver.symbol_of(class));
    symbol.is_some_and(|symbol| matches!(resolver.symbol(symbol).kind, Enum | Struct))
        || names::is_fully_seen(resolver, object)
            && library::base_of(resolver, object).is_none_or(|base| base.library_name() == Some("IEquatable"))
}

/// A member that the lowering made up: a place of what is taken apart, or an operator.
fn implied(resolver: &mut Resolver, lookup: Lookup, receiver: &Value) -> Value {
    if lookup.name == ARITHMETIC {
        return library::method(ARITHMETIC, receiver.clone());
    }
    let Ok(index) = lookup.name.parse::<usize>() else { return Value::Unknown };
    if let Some(places) = conversions::tuple_places(resolver, receiver) {
        return places.get(index).cloned().unwrap_or(Value::Unknown);
    }
    let methods = resolver.find_member(Lookup { name: DECONSTRUCT, want: Want::Callable, ..lookup }, receiver).found;
    let nearest: Vec<_> = methods.iter().filter(|method| method.distance == methods[0].distance).collect();
    match nearest[..] {
        [only] if let Value::Function(function, context) = &only.value => resolver.parameter(*function, context, index),
        _ => Value::Unknown,
    }
}
