//! What the collections, pointers and wrappers of libraries do with the values that they hold. Without this, an object
//! of ours would be lost from sight in every list. A wrapper that no model describes gives leads, and never a guess.

mod calls;
mod model;

pub use model::{Forwarding, Gives, Iteration, Known, Library, Making, On, Shape};

use super::value::{Value, Values};
use crate::model::{Name, Words};

/// The types that literals have in every language.
static LITERALS: [Known; 2] = [Known::types(&[], &["list"], Shape::List), Known::types(&[], &["string"], Shape::Text)];
const ERROR_ROOTS: Words = &["BaseException", "Exception", "Throwable", "RuntimeException", "Error"];

/// A type of a library, and what the language's model says of it.
#[derive(Clone, Debug)]
pub struct LibraryType {
    pub name: Name,
    known: Option<&'static Known>,
}

impl LibraryType {
    /// A type that no model describes.
    pub fn unknown(name: &str) -> LibraryType {
        LibraryType { name: name.into(), known: None }
    }

    pub fn shape(&self) -> Option<Shape> {
        self.known?.shape
    }
}

impl PartialEq for LibraryType {
    fn eq(&self, other: &LibraryType) -> bool {
        self.name == other.name && self.shape() == other.shape()
    }
}

impl Library {
    fn rows_named<'a>(&self, name: &'a str) -> impl Iterator<Item = &'static Known> + use<'a> {
        self.known.iter().filter(move |known| known.names.contains(&name))
    }

    /// The type or function that a path into a library names.
    pub(crate) fn type_at(&self, path: &Value) -> Option<LibraryType> {
        let name = path.library_name()?;
        let mut rows = self.rows_named(name).peekable();
        let module = rows.peek().and_then(|_| path.library_module());
        Some(LibraryType { name: name.into(), known: module.and_then(|module| rows.find(|row| row.is_in(&module))) })
    }

    /// An object of a type that the language itself or its model names.
    pub(crate) fn object(&self, name: &str, held: impl IntoIterator<Item = Value>) -> Value {
        let literal = LITERALS.iter().find(|known| known.names.contains(&name));
        let known = literal.or_else(|| self.rows_named(name).find(|row| row.shape.is_some()));
        Value::Library(LibraryType { name: name.into(), known }, held.into_iter().collect())
    }

    /// The module that a bare name comes from, if the model has that name and it needs an import. `globs` gives the
    /// libraries' modules of which the file imports everything.
    pub(super) fn home_of(&self, name: &str, globs: impl FnOnce() -> Vec<String>) -> Option<String> {
        let rows: Vec<&Known> = self.rows_named(name).collect();
        if rows.is_empty() || rows.iter().any(|row| row.is_in("")) {
            return None;
        }
        let mut modules = globs();
        if modules.is_empty() {
            modules.extend(self.standard.iter().map(|&package| package.to_owned()));
        }
        let inside = |module: &String| {
            let mut packages = rows.iter().flat_map(|row| row.packages);
            let is_inside =
                |package: &&&str| package.strip_prefix(module.as_str()).is_some_and(|it| it.starts_with('.'));
            packages.find(is_inside).filter(|_| self.standard.contains(&module.as_str())).map(|&it| it.to_owned())
        };
        let direct = modules.iter().find(|module| rows.iter().any(|row| row.is_in(module)));
        direct.cloned().or_else(|| modules.iter().find_map(inside))
    }

    /// A value of the type that `of` is. What is no type stands for itself.
    pub fn instance(&self, of: &Value) -> Value {
        of.map(|part| match part {
            Value::Type(inner) => (**inner).clone(),
            Value::Tuple(parts) => Value::Tuple(parts.iter().map(|part| self.instance(part)).collect()),
            Value::Foreign(..) | Value::Namespace(_) => match self.type_at(part) {
                Some(class) if class.shape() != Some(Shape::Anything) => Value::Library(class, Values::default()),
                _ => Value::Unknown,
            },
            _ => part.clone(),
        })
    }

    /// Whether known types usually have a method of this name themselves.
    pub(crate) fn is_usual_method(&self, name: &str) -> bool {
        self.methods.iter().any(|row| row.1.contains(&name))
            || self.closures.iter().any(|row| row.1.contains(&name))
            || self.other_methods.contains(&name)
    }

    /// Whether nothing of ours can be reached from a value.
    pub(super) fn is_closed(&self, value: &Value) -> bool {
        let is_plain = matches!(value, Value::Library(class, held) if held.is_empty() && class.shape().is_none_or(|it| it == Shape::Text));
        self.forwarding == Forwarding::Closed && is_plain
    }

    /// Whether a member of a wrapper may be that of what it holds.
    pub(super) fn may_pass_on(&self, holder: &LibraryType, member: &str) -> bool {
        let is_unknown = holder.shape().is_none();
        match self.forwarding {
            // The receiver may be the held object itself, where its type is known only roughly.
            Forwarding::Closed | Forwarding::Never => !self.is_usual_method(member),
            Forwarding::ByOperator => is_unknown,
            Forwarding::Implicit | Forwarding::Dynamic => is_unknown || !self.is_usual_method(member),
        }
    }

    /// What a loop over a value goes through.
    pub(crate) fn element(&self, of: &Value) -> Value {
        let Value::Library(class, held) = of else { return item(of) };
        match (self.iteration, class.shape(), &held[..]) {
            (Iteration::Positions, Some(Shape::List | Shape::Text) | None, _) => Value::Unknown,
            (Iteration::Positions, _, [first, ..]) | (Iteration::Keys, Some(Shape::Map), [first, _]) => first.clone(),
            (_, Some(Shape::Map), [key, value, ..]) => Value::Tuple([key.clone(), value.clone()].into()),
            (_, Some(Shape::Pointer(_)), [inner, ..]) => self.element(inner),
            _ => item(of),
        }
    }
}

/// Whether the members of this are paths within a library, rather than the fields and methods of an object.
pub(crate) fn is_path(owner: &Value) -> bool {
    matches!(owner, Value::Nothing | Value::Foreign(..))
}

pub(crate) fn has_members(base: &Value) -> bool {
    base.library_name().is_some() && base.shape() != Some(Shape::Marker)
}

/// Whether one type of a library is another or, as far as their names show, may derive from it.
pub(super) fn may_be_kind_of(name: &str, base: &str) -> bool {
    name == base || ERROR_ROOTS.contains(&base) && (name.ends_with("Error") || name.ends_with("Exception"))
}

/// One of the type arguments of a library's object.
pub(crate) fn held(of: &Value, index: usize) -> Value {
    let Value::Library(_, held) = of else { return Value::Unknown };
    held.get(index).cloned().unwrap_or(Value::Unknown)
}

/// What unwrapping gives. A type that is not known can only be an alias of one that is, and with several type arguments
/// it may have them in any order.
pub(crate) fn unwrapped(of: &Value) -> Value {
    match of {
        _ if of.shape().is_some() => held(of, 0),
        // It may also be a future that was awaited, which leaves its type in place.
        Value::Library(_, held) if let [only] = &held[..] => match only.shape() {
            Some(Shape::Holder) => Value::union([only.clone(), Value::Unknown]),
            _ => only.clone(),
        },
        _ => Value::Unknown,
    }
}

/// Whether a value is an object or a function of ours, or has one among its type arguments.
pub(super) fn holds_ours(value: &Value) -> bool {
    match value.plain() {
        Value::Object(..) | Value::Function(..) => true,
        Value::Library(_, parts) | Value::Union(parts) => parts.iter().any(holds_ours),
        _ => false,
    }
}

/// What a pointer holds, unless `member` is the pointer's own.
pub(super) fn pointee<'v>(of: &'v Value, member: &str) -> Option<&'v Value> {
    let (Value::Library(_, held), Some(Shape::Pointer(own))) = (of, of.shape()) else { return None };
    (!own.contains(&member)).then(|| held.first().unwrap_or(&Value::Unknown))
}

/// What a value is, however many pointers are around it.
pub fn behind_pointers(of: &Value) -> &Value {
    match (of, of.shape()) {
        (Value::Library(_, held), Some(Shape::Pointer(_))) => held.first().map_or(&Value::Unknown, behind_pointers),
        _ => of,
    }
}

/// What `->` leads to. A plain pointer is taken for what it points to, so on anything else it changes nothing.
pub(super) fn behind_arrow(of: &Value) -> Value {
    if of.shape() == Some(Shape::Handle) { item(of) } else { of.clone() }
}

/// What indexing gives.
pub(crate) fn item(of: &Value) -> Value {
    match (of, of.shape()) {
        (Value::Library(_, held), Some(Shape::List)) => held.last().cloned(),
        (Value::Library(_, held), Some(Shape::Map)) => held.get(1).or(held.first()).cloned(),
        (Value::Library(_, held), Some(shape)) if shape != Shape::Text => held.first().cloned(),
        // Some languages write the type arguments of a function like an index.
        (Value::Function(..), _) | (_, Some(Shape::Text)) => Some(of.clone()),
        (Value::Tuple(parts), _) => Some(Value::union(parts.iter().cloned())),
        _ => None,
    }
    .unwrap_or(Value::Unknown)
}

pub(super) fn awaited(of: &Value) -> Value {
    match of.shape() {
        Some(Shape::Future) => item(of),
        Some(Shape::Pointer(_)) if behind_pointers(of).shape() == Some(Shape::Future) => item(behind_pointers(of)),
        _ => of.clone(),
    }
}

/// One place of a tuple, or of a sequence that is taken apart.
pub(super) fn part(of: &Value, index: usize) -> Value {
    match of {
        Value::Tuple(parts) => parts.get(index).cloned().unwrap_or(Value::Unknown),
        _ if of.shape() == Some(Shape::Pair) => held(of, index),
        _ => item(of),
    }
}
