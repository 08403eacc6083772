//! What the methods of libraries give and expect: by the tables of the model, and here where a row cannot say it.

use super::super::calls::returned_by;
use super::super::conversions::static_type;
use super::super::lower::ARITHMETIC;
use super::hierarchy::{NUMBERS, is_sealed};
use super::model::{BY_TYPE_ARGUMENT, MAKERS, PASSED_BY_TYPE_ARGUMENT, STATIC_METHODS};
use super::{LIBRARY, delegate, gives_its_receiver, is_closed, is_sequence, object, opaque};
use crate::model::Words;
use crate::model::uses::ExprId;
use crate::resolve::library::{Gives, On, Shape, held, item};
use crate::resolve::{Resolver, Unit, Value};

/// A call of a library's method.
pub(in super::super) struct Call<'a> {
    pub unit: &'a Unit,
    pub name: &'a str,
    /// The receiver, or the class of a static method.
    pub owner: &'a Value,
    /// Values of the type arguments that are written.
    pub types: &'a [Value],
    pub arguments: &'a [ExprId],
}

impl Call<'_> {
    pub fn result(&self, resolver: &mut Resolver) -> Value {
        let is_static = matches!(self.owner, Value::Namespace(_) | Value::Type(_));
        let known = match self.name {
            ARITHMETIC => Some(self.arithmetic(resolver)),
            name if gives_its_receiver(name) => Some(self.owner.clone()),
            _ if let Some(typed) = self.by_type_argument(resolver, BY_TYPE_ARGUMENT) => Some(typed),
            _ if is_static => self.of_class(resolver),
            _ => self.of_object(resolver),
        };
        known.unwrap_or_else(|| {
            let is_sealed = self.owner.plain().library_name().is_some_and(is_sealed) && self.owner.shape().is_none();
            let mut arguments = (0..self.arguments.len()).map(|index| self.argument(resolver, index));
            let is_plain = is_closed(self.owner) && self.types.iter().all(is_closed);
            if is_plain && (is_sealed || arguments.all(|it| is_closed(&it))) { opaque() } else { Value::Unknown }
        })
    }

    fn of_class(&self, resolver: &mut Resolver) -> Option<Value> {
        let (class, name) = (self.owner.plain().library_name()?, self.name);
        if let Some(row) = STATIC_METHODS.iter().find(|row| row.0 == class && row.1.contains(&name)) {
            return Some(self.given(resolver, row.2, self.owner));
        }
        let awaited = |value: Value| if value.shape() == Some(Shape::Future) { item(&value) } else { value };
        Some(match (class, name) {
            ("Array", "Empty") => LIBRARY.object("list", self.types.iter().cloned()),
            ("Enumerable", "Empty") => LIBRARY.object("IEnumerable", self.types.iter().cloned()),
            ("Task", "Run") => LIBRARY.object("Task", [awaited(self.returned(resolver, 0))]),
            ("Task", "WhenAll") if self.arguments.len() == 1 => {
                let results = LIBRARY.object("list", [awaited(item(&self.argument(resolver, 0)))]);
                LIBRARY.object("Task", [results])
            }
            ("Assert", "Throws") => self.types.first()?.clone(),
            ("Math", "Min" | "Max" | "Abs" | "Clamp") => return self.number(resolver, None),
            _ if !is_sealed(class) => return None,
            _ if name.starts_with("Is") || name.starts_with("Try") || name == "Equals" => object("Boolean"),
            _ if name.starts_with("Compare") || name == "DaysInMonth" => object("Int32"),
            _ if class == "String" || MAKERS.iter().any(|word| name.starts_with(word)) => object(class),
            _ => return None,
        })
    }

    fn of_object(&self, resolver: &mut Resolver) -> Option<Value> {
        let (owner, count) = (self.owner, self.arguments.len());
        let sequence = |element| LIBRARY.object("IEnumerable", [element]);
        // The second argument may also be a comparer.
        let projected = |resolver: &mut Resolver| match self.argument(resolver, 1) {
            Value::Function(..) => self.returned(resolver, 1),
            _ => LIBRARY.element(owner),
        };
        Some(match self.name {
            // MediatR's requests say what their response is.
            "Send" if matches!(owner.library_name(), Some("IMediator" | "ISender")) => {
                let request = self.argument(resolver, 0);
                let base = resolver.ancestors_of(&request).into_iter().find(|it| it.library_name() == Some("IRequest"));
                LIBRARY.object("Task", [held(&base?, 0)])
            }
            "SelectMany" if is_sequence(owner) && count == 1 => sequence(self.flattened(resolver)),
            "SelectMany" | "Join" | "GroupJoin" | "Zip" if is_sequence(owner) && count > 1 => {
                sequence(self.returned(resolver, count - 1))
            }
            "GroupBy" if is_sequence(owner) && count == 1 => {
                sequence(LIBRARY.object("IGrouping", [self.returned(resolver, 0), LIBRARY.element(owner)]))
            }
            "ToDictionary" | "ToDictionaryAsync" if is_sequence(owner) && count > 0 => {
                let map = LIBRARY.object("Dictionary", [self.returned(resolver, 0), projected(resolver)]);
                if self.name.ends_with("Async") { LIBRARY.object("Task", [map]) } else { map }
            }
            "Sum" | "Min" | "Max" if is_sequence(owner) => {
                if count == 0 {
                    LIBRARY.element(owner)
                } else {
                    self.returned(resolver, 0)
                }
            }
            name => {
                let row = LIBRARY.methods.iter().find(|row| row.1.contains(&name) && is_about(row.0, owner))?;
                self.given(resolver, row.2, owner)
            }
        })
    }

    /// A value of the type that an argument has to have.
    pub fn expected(&self, resolver: &mut Resolver, argument: usize, is_lambda: bool) -> Value {
        let (name, owner) = (self.name, self.owner);
        let is_last = argument + 1 == self.arguments.len();
        if matches!(name, "Add" | "TryAdd" | "Insert" | "Enqueue" | "Push") && is_last && is_sequence(owner) {
            return item(owner);
        }
        if !is_lambda {
            return match (name, owner.plain().library_name()) {
                ("TryParse", Some("Enum")) => self.types.first().cloned().unwrap_or(Value::Unknown),
                ("TryParse", Some(class)) if is_sealed(class) => object(class),
                ("TryGetValue" | "TryRemove" | "Remove", _) if argument == 1 && is_sequence(owner) => item(owner),
                ("TryDequeue" | "TryPeek" | "TryPop" | "TryTake" | "TryGetTarget", _) if argument == 0 => item(owner),
                ("AddRange", _) if is_sequence(owner) => owner.clone(),
                _ => Value::Unknown,
            };
        }
        if let Some(passed) = self.by_type_argument(resolver, PASSED_BY_TYPE_ARGUMENT) {
            return delegate(vec![passed]);
        }
        let is_static = matches!(owner, Value::Namespace(_));
        delegate(match (name, argument) {
            ("SelectMany", 1) if is_sequence(owner) => vec![LIBRARY.element(owner), self.flattened(resolver)],
            ("GroupBy", 1..) => Vec::new(),
            // `Assert.All(carts, cart => ..)`, `Parallel.ForEach(carts, cart => ..)`
            (
                "All" | "Contains" | "DoesNotContain" | "Single" | "Collection" | "ForEach" | "ForEachAsync" | "Find"
                | "Exists",
                1..,
            ) if is_static => {
                let sequence = self.argument(resolver, 0);
                vec![resolver.element(self.unit, &sequence)]
            }
            _ => {
                let is_wanted =
                    |names: Words, only: Option<usize>| names.contains(&name) && only.is_none_or(|it| it == argument);
                let row = LIBRARY.closures.iter().find(|row| is_wanted(row.1, row.2) && is_about(row.0, owner));
                row.map_or(&[][..], |row| row.3).iter().map(|&gives| self.given(resolver, gives, owner)).collect()
            }
        })
    }

    fn by_type_argument(&self, resolver: &mut Resolver, rows: &[(Words, Gives)]) -> Option<Value> {
        let (last, row) = (self.types.last()?, rows.iter().find(|row| row.0.contains(&self.name))?);
        Some(self.given(resolver, row.1, &LIBRARY.object("list", [last.clone()])))
    }

    fn given(&self, resolver: &mut Resolver, gives: Gives, receiver: &Value) -> Value {
        let mut arguments =
            |resolver: &mut Resolver| (0..self.arguments.len()).map(|at| self.argument(resolver, at)).collect();
        resolver.given(self.unit, gives, receiver, &mut arguments)
    }

    fn argument(&self, resolver: &mut Resolver, index: usize) -> Value {
        let value = self.arguments.get(index).map_or(Value::Unknown, |&argument| resolver.value(self.unit, argument));
        static_type(resolver, self.unit, &value)
    }

    /// What the lambda gives that is an argument.
    fn returned(&self, resolver: &mut Resolver, index: usize) -> Value {
        let lambda = self.argument(resolver, index);
        let value = returned_by(resolver, &lambda);
        static_type(resolver, self.unit, &value)
    }

    /// An element of what the first lambda gives.
    fn flattened(&self, resolver: &mut Resolver) -> Value {
        let sequence = self.returned(resolver, 0);
        resolver.element(self.unit, &sequence)
    }

    fn arithmetic(&self, resolver: &mut Resolver) -> Value {
        let other = self.argument(resolver, 0);
        match (self.owner.library_name(), other.library_name()) {
            (Some("String"), _) | (_, Some("String")) => object("String"),
            _ if let Some(number) = self.number(resolver, Some(self.owner)) => number,
            _ if is_closed(self.owner) && is_closed(&other) => opaque(),
            _ => Value::Unknown,
        }
    }

    /// The widest of some numbers: the arguments, and `first`.
    fn number(&self, resolver: &mut Resolver, first: Option<&Value>) -> Option<Value> {
        let arguments = (0..self.arguments.len()).map(|index| self.argument(resolver, index));
        let rank = |value: Value| NUMBERS.iter().position(|&number| value.library_name() == Some(number));
        let ranks: Option<Vec<usize>> = arguments.chain(first.cloned()).chain([object("Int32")]).map(rank).collect();
        Some(object(NUMBERS[ranks?.into_iter().max()?]))
    }
}

/// A row may also name a type that holds nothing, such as `String`.
fn is_about(row: On, receiver: &Value) -> bool {
    match row {
        On::Named(names) => receiver.library_name().is_some_and(|name| names.contains(&name)),
        _ => row.fits(receiver),
    }
}
