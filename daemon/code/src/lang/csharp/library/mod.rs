//! What is known of a library's values in C#.
//!
//! A library can hand out an object of our types only through a type parameter. So what it gives is [`opaque`] if
//! nothing of ours went in, and else unknown, unless the model says what it is.

mod calls;
pub mod hierarchy;
mod model;

use std::rc::Rc;

pub(super) use calls::Call;
pub use model::LIBRARY;

use super::usings::Imported;
use crate::resolve::library::{Shape, held, item};
use crate::resolve::{Resolver, Value};

pub fn object(name: &str) -> Value {
    LIBRARY.object(name, [])
}

/// An object of some library's type, which holds nothing of ours.
pub fn opaque() -> Value {
    object("")
}

pub fn is_opaque(value: &Value) -> bool {
    value.library_name() == Some("")
}

pub fn method(name: &str, owner: Value) -> Value {
    Value::Foreign(name.into(), Rc::new(owner))
}

/// A delegate that passes these values, and of whose result nothing is known.
pub fn delegate(passed: Vec<Value>) -> Value {
    LIBRARY.object("Func", passed.into_iter().chain([Value::Unknown]))
}

/// Whether nothing of ours can be reached from a value.
pub fn is_closed(value: &Value) -> bool {
    match value {
        // A collection whose type arguments were lost may hold anything.
        Value::Library(class, held) if held.is_empty() => matches!(class.shape(), None | Some(Shape::Future)),
        Value::Library(class, _) if matches!(class.name.as_str(), "ILogger" | "IStringLocalizer") => true,
        Value::Library(_, parts) | Value::Tuple(parts) => parts.iter().all(is_closed),
        Value::Type(inner) => is_closed(inner),
        Value::Namespace(_) | Value::Nothing => true,
        _ => false,
    }
}

pub fn is_sequence(value: &Value) -> bool {
    matches!(value.shape(), Some(Shape::List | Shape::Map))
}

/// By the convention that its name follows.
pub fn is_interface(name: &str) -> bool {
    name.strip_prefix('I').is_some_and(|rest| rest.starts_with(char::is_uppercase))
}

pub fn is_of_every_object(name: &str) -> bool {
    model::OF_EVERY_OBJECT.contains(&name)
}

/// NSubstitute's, which are followed by the call that they check.
pub fn gives_its_receiver(name: &str) -> bool {
    matches!(name, "Received" | "DidNotReceive" | "ReceivedWithAnyArgs" | "DidNotReceiveWithAnyArgs")
}

/// Whether a name that is not bound surely means the type or the namespace of .NET.
pub fn is_well_known(name: &str) -> bool {
    let is_modelled = LIBRARY.known.iter().any(|row| row.is_in("System") && row.names.contains(&name));
    model::STATIC_CLASSES.contains(&name) || hierarchy::is_sealed(name) && name != "list" || is_modelled
}

/// The package of the model that a type comes from, if it needs a using and has one.
pub(super) fn home_of(name: &str, imported: impl FnOnce() -> Rc<Imported>) -> Option<&'static str> {
    let row = LIBRARY.known.iter().find(|row| row.names.contains(&name) && !row.is_in(""))?;
    let imported = imported();
    row.packages.iter().copied().find(|package| imported.namespaces.contains_key(*package))
}

/// The library's type whose members an object of ours has: one that the model describes, or else the first.
pub fn base_of(resolver: &mut Resolver, value: &Value) -> Option<Value> {
    let ancestors = match value.plain() {
        Value::Super(class) => {
            let this = resolver.this(*class);
            resolver.ancestors_of(&this)
        }
        generic @ Value::Generic(_) => {
            let bounds = resolver.bounds(generic);
            bounds
                .parts()
                .iter()
                .flat_map(|bound| [vec![bound.clone()], resolver.ancestors_of(bound)].concat())
                .collect()
        }
        object => resolver.ancestors_of(object),
    };
    let bases = ancestors.into_iter().filter(|base| matches!(base, Value::Library(..)));
    bases.min_by_key(|base| (base.shape().is_none(), base.library_name().is_some_and(is_interface)))
}

/// Whether the model says that a library's object has a method, or gets it from LINQ.
pub fn has_method(object: &Value, name: &str) -> bool {
    match name {
        "ForEach" | "AddRange" | "RemoveAll" | "Sort" | "Find" | "Exists" => object.library_name() == Some("List"),
        _ if is_of_every_object(name) => true,
        _ => LIBRARY.is_usual_method(name) && (is_sequence(object) || object.library_name() == Some("String")),
    }
}

/// Whether an object of ours may inherit a method of this name from a library's type. An interface gives a class none.
pub fn may_have_method(base: &Value, name: &str) -> bool {
    LIBRARY.is_usual_method(name) || !base.library_name().is_some_and(is_interface)
}

/// A property that a class may inherit from ASP.NET.
pub fn property_named(name: &str) -> Option<Value> {
    model::PROPERTY_TYPES.iter().find(|row| row.0 == name).map(|row| object(row.1))
}

/// A property of a library's object, if the model has it.
pub fn property(owner: &Value, name: &str) -> Option<Value> {
    let class = owner.plain().library_name()?;
    Some(match (name, owner.shape()) {
        _ if let Value::Type(_) = owner => return static_property(owner, name),
        ("Key", _) if class == "IGrouping" => held(owner, 0),
        ("Keys", Some(Shape::Map)) => LIBRARY.object("ICollection", [held(owner, 0)]),
        ("Values", Some(Shape::Map)) => LIBRARY.object("ICollection", [item(owner)]),
        ("Task", _) if class == "TaskCompletionSource" => LIBRARY.object("Task", [item(owner)]),
        ("Users", _) if class == "UserManager" => LIBRARY.object("IQueryable", [item(owner)]),
        ("Span" | "Local", Some(Shape::List)) => LIBRARY.object("IList", [item(owner)]),
        (_, Some(Shape::Cell | Shape::Future)) if model::HELD_PROPERTIES.contains(&name) => item(owner),
        ("Count" | "Length", _) if is_sequence(owner) || class == "String" => object("Int32"),
        ("Message" | "StackTrace", _) if class.ends_with("Exception") => object("String"),
        // `int?` is taken for an `int`.
        ("Value", _) if hierarchy::is_sealed(class) => owner.clone(),
        ("Services", _) if class.ends_with("ApplicationBuilder") => object("IServiceCollection"),
        ("Services", _) if matches!(class, "WebApplication" | "IHost") => object("IServiceProvider"),
        // These are `dynamic`.
        ("ViewBag", _) => Value::Unknown,
        _ => {
            return property_named(name)
                .filter(|_| class.contains("Http") || class.contains("Application") || class.contains("Scope"));
        }
    })
}

/// A static property or a constant of a library's type, if the model has it.
pub fn static_property(owner: &Value, name: &str) -> Option<Value> {
    let class = owner.plain().library_name()?;
    match class {
        "Task" if name == "CompletedTask" => Some(object("Task")),
        "Environment" if name == "NewLine" => Some(object("String")),
        "CultureInfo" | "StringComparer" | "StringComparison" | "Encoding" => Some(object(class)),
        _ => (hierarchy::is_sealed(class) && model::OWN_CONSTANTS.contains(&name)).then(|| object(class)),
    }
}

/// The `ConsoleKey` of `ConsoleKey.Enter`. Where that type is asked for, such a path is taken for a value of it.
pub fn class_of_constant(value: &Value) -> Option<&str> {
    let Value::Namespace(paths) = value else { return None };
    paths.first()?.rsplit('.').nth(1)
}
