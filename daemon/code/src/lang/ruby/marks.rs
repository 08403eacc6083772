//! How lowering records what Ruby's classes do in their bodies, so that the resolver can read it back.
//!
//! Every class, module and singleton class is a type's scope, and `is_interface` marks a module. A method is a binding
//! of that scope, and `self` is a variable. What a statement says about the class itself is a binding of the kind
//! [`MARK`], under one of the names here.

use crate::model::Words;
use crate::model::uses::BindingKind;

pub const MARK: BindingKind = BindingKind::Type;

/// Its value is a module whose methods come after those of the class. `extend` is that in the singleton class.
pub const INCLUDE: &str = "include";
/// Its value is a module whose methods come before those of the class.
pub const PREPEND: &str = "prepend";
/// Its value is a module that extends every class which includes this one.
pub const INCLUDED: &str = "included";
/// The class has methods whose names the text does not show.
pub const METHOD_MISSING: &str = "method_missing";
/// The methods from here on belong to the module itself too.
pub const MODULE_FUNCTION: &str = "module_function";
/// The module has a block that runs in each class which includes it, so its class methods may be those of that class.
pub const INCLUDED_BLOCK: &str = "included do";
/// Class methods, each with the method that it runs on a new object. Each is a mark that stands on that method, so that
/// its calls are sought for that.
pub const STARTERS: &[(&str, &str)] = &[
    (NEW, INITIALIZE),
    ("perform_async", "perform"),
    ("perform_at", "perform"),
    ("perform_in", "perform"),
    ("perform_later", "perform"),
    ("perform_now", "perform"),
];

pub const FACTORY: &str = "factory";
/// The methods that ask a factory for an object.
pub const MAKERS: Words = &["build", "build_stubbed", "create"];

pub const NEW: &str = "new";
pub const SELF: &str = "self";
pub const INITIALIZE: &str = "initialize";
/// The name of a scope that holds the class methods of the class around it. Any other is named by its constant, as
/// that is written, or not at all.
pub const SINGLETON: &str = "<<";

/// The name under which a file binds the object that a factory makes.
pub fn factory_binding(name: &str) -> String {
    format!("{FACTORY} {name}")
}

pub fn started_by(class_method: &str) -> Option<&'static str> {
    STARTERS.iter().find(|(starter, _)| *starter == class_method).map(|(_, started)| *started)
}

pub fn is_constant(name: &str) -> bool {
    name.starts_with(char::is_uppercase)
}

/// Whether a scope of this name is a class or module that a constant names.
pub fn is_named(scope_name: &str) -> bool {
    !matches!(scope_name, "" | SINGLETON)
}
