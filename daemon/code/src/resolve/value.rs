//! What an expression is known to be. Plain values: nothing here looks at a file.

use std::rc::Rc;

use super::library::{LibraryType, Shape};
use super::{ScopeRef, UnitId};
use crate::model::uses::ExprId;
use crate::model::{Name, RelPath};

/// How many parts a value may have. This bounds all work on values, and all recursion over them.
const MAX_PARTS: usize = 160;

pub type Values = Rc<[Value]>;
/// A type parameter, by the expression that declares it.
pub type Parameter = (UnitId, ExprId);

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Unknown,
    Nothing,
    Module(ScopeRef),
    /// A package that is a folder, and has no file of its own.
    Folder(RelPath),
    /// The dotted paths that a name may stand for, likeliest first. Whether any is ours shows when a member is asked for.
    Namespace(Rc<[Name]>),
    /// A name that a library defines, and what it is a member of.
    Foreign(Name, Rc<Value>),
    /// An object of a library's type, with the values of its type arguments.
    Library(LibraryType, Values),
    /// An object of one of our types, with the values of its type arguments.
    Object(ScopeRef, Values),
    /// The type that a value has.
    Type(Rc<Value>),
    Function(ScopeRef, Rc<Substitution>),
    Generic(Parameter),
    /// `self`: this value, or one of a type derived from its type.
    This(Rc<Value>),
    Super(ScopeRef),
    Tuple(Values),
    Union(Values),
}

/// What `self` and type parameters stand for where a member is used.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Substitution {
    pub receiver: Option<Value>,
    pub generics: Vec<(Parameter, Value)>,
}

impl Value {
    pub fn foreign(name: &str) -> Value {
        Value::Foreign(name.into(), Rc::new(Value::Nothing))
    }

    pub fn union(values: impl IntoIterator<Item = Value>) -> Value {
        let mut parts: Vec<Value> = Vec::new();
        for value in values {
            for part in value.parts() {
                if *part != Value::Nothing && !parts.contains(part) {
                    parts.push(part.clone());
                }
            }
            if parts.len() > MAX_PARTS {
                return Value::Unknown;
            }
        }
        if parts.len() > 1 { Value::Union(parts.into()) } else { parts.pop().unwrap_or(Value::Nothing) }
    }

    /// The alternatives of a union, or else the value itself.
    pub fn parts(&self) -> &[Value] {
        match self {
            Value::Union(parts) => parts,
            _ => std::slice::from_ref(self),
        }
    }

    pub fn map(&self, change: impl FnMut(&Value) -> Value) -> Value {
        Value::union(self.parts().iter().map(change))
    }

    /// Without the marks of `self` and of being a type.
    pub fn plain(&self) -> &Value {
        match self {
            Value::This(inner) | Value::Type(inner) => inner.plain(),
            _ => self,
        }
    }

    /// The types of ours that this is, or is an object of.
    pub fn classes(&self) -> impl Iterator<Item = ScopeRef> {
        self.plain().parts().iter().filter_map(|part| match part.plain() {
            Value::Object(place, _) => Some(*place),
            _ => None,
        })
    }

    /// The name of the library's type or function that this is.
    pub fn library_name(&self) -> Option<&str> {
        match self {
            Value::Foreign(name, _) | Value::Library(LibraryType { name, .. }, _) => Some(name),
            Value::Namespace(paths) => paths.first()?.rsplit('.').next(),
            _ => None,
        }
    }

    /// The dotted path by which something of a library was imported.
    pub fn library_path(&self) -> Option<String> {
        let (module, name) = (self.library_module()?, self.library_name()?);
        Some(if module.is_empty() { name.into() } else { format!("{module}.{name}") })
    }

    /// That path without its last name. Empty for what needs no import.
    pub fn library_module(&self) -> Option<String> {
        match self {
            Value::Foreign(_, owner) if **owner == Value::Nothing => Some(String::new()),
            Value::Foreign(_, owner) => owner.library_path(),
            Value::Namespace(paths) => Some(paths.last()?.rsplit_once('.').map_or("", |(module, _)| module).into()),
            _ => None,
        }
    }

    /// What the model of its library says of this object's type.
    pub fn shape(&self) -> Option<Shape> {
        if let Value::Library(class, _) = self { class.shape() } else { None }
    }

    /// Visits this and all values inside it, until `visit` says no.
    fn all(&self, visit: &mut impl FnMut(&Value) -> bool) -> bool {
        visit(self)
            && match self {
                Value::Foreign(_, inner) | Value::Type(inner) | Value::This(inner) => inner.all(visit),
                Value::Library(_, parts) | Value::Object(_, parts) | Value::Tuple(parts) | Value::Union(parts) => {
                    parts.iter().all(|part| part.all(visit))
                }
                Value::Function(_, context) => {
                    let generics = context.generics.iter().map(|(_, value)| value);
                    context.receiver.iter().chain(generics).all(|part| part.all(visit))
                }
                _ => true,
            }
    }

    /// Forgets a value that has grown too large.
    pub fn bounded(self) -> Value {
        let mut parts = 0;
        let is_small = self.all(&mut |_| {
            parts += 1;
            parts <= MAX_PARTS
        });
        if is_small { self } else { Value::Unknown }
    }

    /// The type parameters that occur in this, in the order of their declaration.
    pub fn parameters(&self) -> Vec<Parameter> {
        let mut parameters = Vec::new();
        self.all(&mut |part| {
            if let Value::Generic(parameter) = part {
                parameters.push(*parameter);
            }
            true
        });
        parameters.sort_unstable();
        parameters.dedup();
        parameters
    }

    /// This value as it is in `context`.
    pub fn within(&self, context: &Substitution) -> Value {
        let each = |parts: &Values| parts.iter().map(|part| part.within(context)).collect();
        match self {
            Value::Generic(parameter) => context.get(*parameter).unwrap_or(self).clone(),
            Value::This(_) => context.receiver.as_ref().unwrap_or(self).clone(),
            Value::Library(..) if self.shape() == Some(Shape::Receiver) => {
                context.receiver.clone().unwrap_or(Value::Unknown)
            }
            Value::Library(class, parts) => Value::Library(class.clone(), each(parts)),
            Value::Object(place, parts) => Value::Object(*place, each(parts)),
            Value::Tuple(parts) => Value::Tuple(each(parts)),
            Value::Union(_) => self.map(|part| part.within(context)),
            Value::Type(inner) => Value::Type(Rc::new(inner.within(context))),
            Value::Function(place, inner) => {
                let receiver = inner.receiver.as_ref().map(|own| own.within(context)).or(context.receiver.clone());
                let own = inner.generics.iter().map(|(parameter, value)| (*parameter, value.within(context)));
                let outer = context.generics.iter().filter(|(parameter, _)| inner.get(*parameter).is_none());
                Value::Function(
                    *place,
                    Rc::new(Substitution { receiver, generics: own.chain(outer.cloned()).collect() }),
                )
            }
            _ => self.clone(),
        }
    }
}

impl Substitution {
    pub fn get(&self, parameter: Parameter) -> Option<&Value> {
        self.generics.iter().find(|(known, _)| *known == parameter).map(|(_, value)| value)
    }

    /// Learns type parameters from a value that was given where `declared` was expected.
    pub fn learn(&mut self, declared: &Value, given: &Value) {
        match (declared, given) {
            (_, Value::Unknown | Value::Nothing) => {}
            (Value::Generic(parameter), _) if self.get(*parameter).is_none() && declared != given => {
                self.generics.push((*parameter, given.clone()));
            }
            (Value::Union(parts), _) => parts.iter().for_each(|part| self.learn(part, given)),
            (Value::Type(declared), Value::Type(given)) => self.learn(declared, given),
            (Value::Library(_, declared), Value::Library(_, given)) | (Value::Tuple(declared), Value::Tuple(given)) => {
                self.learn_each(declared, given);
            }
            (Value::Object(expected, declared), Value::Object(place, given)) if expected == place => {
                self.learn_each(declared, given);
            }
            (Value::Object(..), Value::This(given)) => self.learn(declared, given),
            _ => {}
        }
    }

    pub fn learn_each(&mut self, declared: &[Value], given: &[Value]) {
        declared.iter().zip(given).for_each(|(declared, given)| self.learn(declared, given));
    }
}
