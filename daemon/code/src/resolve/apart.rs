//! Lets an evaluation search the workspace, as for the callers of a function.
//!
//! A name that is being looked up has no meaning yet, so a search in the middle of an evaluation would overlook uses,
//! and leave unknown what it met on the way. It runs in a second resolver instead, which has nothing under way.

use std::rc::Rc;

use super::{MAX_DEPTH, Resolver, ScopeRef, Unit, Value};

/// How many searches may wait for each other.
const MAX_LEVELS: u8 = 3;

#[derive(Default)]
pub(super) struct Apart<'s> {
    /// How many resolvers wait for this one.
    level: u8,
    /// It keeps what it has worked out from one search to the next.
    inner: Option<Box<Resolver<'s>>>,
}

impl<'s> Resolver<'s> {
    /// The objects that `search` gives, which gets its own copy of `unit`. Any other value is unknown.
    pub fn apart(&mut self, unit: &Unit, search: impl FnOnce(&mut Resolver<'s>, &Unit) -> Value) -> Value {
        if self.apart.level == MAX_LEVELS || self.depth > MAX_DEPTH / 2 {
            return Value::Unknown;
        }
        let mut inner = self.apart.inner.take().unwrap_or_else(|| Box::new(Resolver::new(self.files)));
        // They share one stack.
        (inner.apart.level, inner.depth, inner.steps) = (self.apart.level + 1, self.depth, self.steps);
        let unit = inner.load_with(&unit.file, || unit.facts.clone());
        let found = search(&mut inner, &unit);
        let value = self.adopt(&inner, &found);
        (self.steps, self.apart.inner) = (inner.steps, Some(inner));
        value
    }

    fn adopt(&mut self, other: &Resolver, value: &Value) -> Value {
        let mut each = |parts: &[Value]| parts.iter().map(|part| self.adopt(other, part)).collect::<Rc<[Value]>>();
        match value {
            Value::Object(place, arguments) => {
                let (arguments, home) = (each(arguments), other.unit(place.unit));
                let unit = self.load_with(&home.file, || home.facts.clone()).id;
                Value::Object(ScopeRef { unit, ..*place }, arguments)
            }
            Value::Library(class, held) => Value::Library(class.clone(), each(held)),
            Value::Tuple(parts) => Value::Tuple(each(parts)),
            Value::Union(parts) => Value::union(each(parts).iter().cloned()),
            Value::This(own) => self.adopt(other, own),
            Value::Nothing => Value::Nothing,
            _ => Value::Unknown,
        }
    }
}
