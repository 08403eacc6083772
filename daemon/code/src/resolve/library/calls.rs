//! What the functions and methods of libraries return, and what they pass to closures, as their models say.

use std::rc::Rc;

use super::{Forwarding, Gives, LibraryType, Making, On, Shape, awaited, held, holds_ours, is_path, item};
use crate::resolve::calls::Arguments;
use crate::resolve::value::Values;
use crate::resolve::{Resolver, Unit, Value};

impl On {
    pub(crate) fn fits(self, receiver: &Value) -> bool {
        match (self, receiver.shape()) {
            (On::All, _) => true,
            (_, None) => false,
            (On::Known, _) => true,
            (On::Shape(wanted), Some(shape)) => wanted == shape,
            (On::Named(names), _) => receiver.library_name().is_some_and(|name| names.contains(&name)),
        }
    }
}

/// `LazyProxy` and `CoroutineMock` do, and `Mockingbird` does not.
fn suggests_proxy(name: &str) -> bool {
    let mut words = ["Proxy", "Mock", "Lazy"].into_iter().flat_map(|word| name.split(word).skip(1));
    words.any(|rest| !rest.starts_with(char::is_lowercase))
}

fn is_capitalised(name: &str) -> bool {
    name.starts_with(char::is_uppercase)
}

impl<'s> Resolver<'s> {
    pub(crate) fn library_call(&mut self, from: &Unit, callee: &Value, arguments: Arguments<'_, 's>) -> Value {
        let (library, name) = (from.rules.library, callee.library_name().unwrap_or_default());
        let owner = if let Value::Foreign(_, owner) = callee { owner.plain() } else { &Value::Nothing };
        let is_factory = matches!(library.making, Making::ByCapital { factories } if factories.contains(&name));
        match owner {
            Value::Library(_, held) if is_factory && !held.is_empty() => return owner.clone(),
            _ if library.is_closed(owner) => return Value::Library(LibraryType::unknown(name), Values::default()),
            Value::Library(..) => {
                let row = library.methods.iter().find(|(on, names, _)| names.contains(&name) && on.fits(owner));
                return row.map_or(Value::Unknown, |row| self.given(from, row.2, owner, arguments));
            }
            _ if !is_path(owner) => return Value::Unknown,
            _ => {}
        }
        let class = if let Value::Library(class, _) = callee { Some(class.clone()) } else { library.type_at(callee) };
        if let Some(gives) = class.as_ref().and_then(|class| class.known?.call) {
            return self.given(from, gives, callee, arguments);
        }
        match (library.making, library.type_at(owner)) {
            (Making::ByPrefix(prefix), _) if name.len() > prefix.len() && name.starts_with(prefix) => {
                Value::Library(LibraryType::unknown(name), Values::default())
            }
            (Making::ByPrefix(_), _) => Value::Unknown,
            (_, Some(made)) if is_factory && is_capitalised(&made.name) => match made.shape() {
                Some(Shape::Pointer(_) | Shape::Cell) => {
                    Value::Library(made, [self.given(from, Gives::Argument, owner, arguments)].into())
                }
                _ => self.library_object(from, owner, arguments),
            },
            _ if is_capitalised(name) || class.is_some_and(|class| class.shape().is_some()) => {
                self.library_object(from, callee, arguments)
            }
            _ => Value::Unknown,
        }
    }

    /// What a call of a library's class makes. One that is not known may be a proxy if it is given something of ours,
    /// or if its name suggests so. That only ever turns calls on it into leads.
    pub(crate) fn library_object(&mut self, from: &Unit, class: &Value, arguments: Arguments<'_, 's>) -> Value {
        let (library, object) = (from.rules.library, from.rules.library.instance(class));
        // The model has all that the language's own packages pass on.
        let is_of_third_party = || {
            let is_standard = |module: &str| library.standard.iter().any(|&it| module.split('.').next() == Some(it));
            class.library_module().is_some_and(|module| !module.is_empty() && !is_standard(&module))
        };
        let may_forward =
            matches!(library.forwarding, Forwarding::Dynamic | Forwarding::Implicit) && object.shape().is_none();
        let is_named_as_proxy = class.library_name().is_some_and(suggests_proxy);
        if may_forward && is_of_third_party() && (is_named_as_proxy || arguments(self).iter().any(holds_ours)) {
            Value::Unknown
        } else {
            object
        }
    }

    /// Works out what a row of a model says. For a function, `receiver` is the function with its type arguments.
    pub(crate) fn given(&mut self, from: &Unit, gives: Gives, receiver: &Value, arguments: Arguments<'_, 's>) -> Value {
        let library = from.rules.library;
        let mut first = |resolver: &mut Self| arguments(resolver).first().cloned().unwrap_or(Value::Unknown);
        match gives {
            Gives::Unknown => Value::Unknown,
            Gives::Nothing => Value::Nothing,
            Gives::Receiver => receiver.clone(),
            Gives::Item if receiver.shape().is_none() => held(receiver, 0),
            Gives::Item => item(receiver),
            Gives::Element => library.element(receiver),
            Gives::Key if receiver.shape() == Some(Shape::Map) => held(receiver, 0),
            Gives::Key => Value::Unknown,
            Gives::Last => match receiver {
                Value::Library(_, held) if let [_, .., last] = &held[..] => last.clone(),
                _ => Value::Unknown,
            },
            Gives::Argument => first(self),
            Gives::ArgumentItem => first(self).map(item),
            Gives::ArgumentElement => first(self).map(|sequence| self.element(from, sequence)),
            Gives::Returned => {
                let closure = first(self);
                self.call(from, &closure, &mut |_| Rc::default())
            }
            Gives::Zipped => {
                let (own, others) = (receiver.shape().map(|_| receiver), arguments(self));
                Value::Tuple(own.into_iter().chain(&*others).map(|it| it.map(|it| library.element(it))).collect())
            }
            Gives::Tuple(parts) | Gives::In(_, parts) | Gives::InSame(parts) => {
                let parts: Values = parts.iter().map(|&part| self.given(from, part, receiver, arguments)).collect();
                match (gives, receiver) {
                    (Gives::In(name, _), _) => library.object(name, parts.iter().cloned()),
                    (Gives::InSame(_), Value::Library(class, _)) => Value::Library(class.clone(), parts),
                    _ => Value::Tuple(parts),
                }
            }
        }
    }

    /// What a library's method passes for one parameter of the closure that is one of its arguments.
    pub(crate) fn passed_by_library(
        &mut self,
        from: &Unit,
        callee: &Value,
        argument: usize,
        parameter: usize,
    ) -> Value {
        let Value::Foreign(method, receiver) = callee else { return Value::Unknown };
        let row = from.rules.library.closures.iter().find(|(on, names, only, _)| {
            names.contains(&method.as_str()) && only.is_none_or(|only| only == argument) && on.fits(receiver.plain())
        });
        let gives = row.and_then(|row| row.3.get(parameter)).copied().unwrap_or(Gives::Unknown);
        self.given(from, gives, receiver.plain(), &mut |_| Rc::default())
    }

    /// A library's generic type with its type arguments, which are given as types.
    pub(crate) fn library_type(&mut self, from: &Unit, generic: &Value, types: &[Value]) -> Value {
        let library = from.rules.library;
        let Some(class) = library.type_at(generic) else { return Value::Unknown };
        match (class.shape(), types) {
            (Some(Shape::Union), _) => Value::union(types.iter().cloned()),
            (Some(Shape::Tuple), [_, _, ..]) => Value::Tuple(types.into()),
            (Some(Shape::Transparent), [first, ..]) => first.clone(),
            (Some(Shape::Awaited), [first]) => library.instance(first).map(awaited),
            (Some(Shape::Called), [first]) => self.call(from, &library.instance(first), &mut |_| Rc::default()),
            (Some(Shape::Anything), _) => Value::Unknown,
            _ => Value::Library(class, types.iter().map(|argument| library.instance(argument)).collect()),
        }
    }
}
