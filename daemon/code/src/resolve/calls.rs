//! What a call returns, and what it passes to a closure.

use std::rc::Rc;

use super::library::Shape;
use super::value::{Substitution, Values};
use super::{Constructor, Lookup, Meaning, Operator, Resolver, ScopeRef, Unit, Value, Want};
use crate::model::uses::{Binding, CALL_OPERATOR, CallSignature, Expr, ExprId, List, ScopeKind, UNKNOWN};

/// Evaluates the arguments of a call. Most calls do not need them.
pub(crate) type Arguments<'a, 's> = &'a mut dyn FnMut(&mut Resolver<'s>) -> Values;

impl<'s> Resolver<'s> {
    pub fn signature(&self, function: ScopeRef) -> CallSignature {
        match self.kind_of(function) {
            ScopeKind::Function(signature) => signature,
            _ => CallSignature::default(),
        }
    }

    pub(crate) fn call_expr(&mut self, unit: &Unit, callee: ExprId, arguments: List) -> Value {
        if let Some(special) = unit.rules.special.call(self, unit, callee, arguments) {
            return special;
        }
        let callee = self.value(unit, callee);
        self.call(unit, &callee, &mut |resolver| resolver.values(unit, arguments))
    }

    pub(crate) fn call(&mut self, from: &Unit, callee: &Value, arguments: Arguments<'_, 's>) -> Value {
        callee
            .map(|callee| self.descend(|resolver| resolver.call_one(from, callee, arguments)).unwrap_or(Value::Unknown))
    }

    fn call_one(&mut self, from: &Unit, callee: &Value, arguments: Arguments<'_, 's>) -> Value {
        if let Some(special) = from.rules.special.operate(self, from, Operator::Call, callee) {
            return special;
        }
        match callee {
            Value::Function(function, context) => self.returned(from, *function, context, arguments),
            Value::Type(instance) => (**instance).clone(),
            Value::Object(..) | Value::This(_) => {
                match self.find_member(Lookup { from, name: CALL_OPERATOR, want: Want::Callable }, callee).value() {
                    operator if operator.parts().iter().all(|part| matches!(part, Value::Function(..))) => {
                        self.call(from, &operator, arguments)
                    }
                    _ => Value::Unknown,
                }
            }
            Value::Generic(_) => match self.bounds(callee) {
                bounds if bounds.parameters().is_empty() => {
                    let functions = bounds.parts().iter().filter(|bound| matches!(bound, Value::Function(..)));
                    self.call(from, &Value::union(functions.cloned()), arguments)
                }
                _ => Value::Unknown,
            },
            Value::Foreign(..) | Value::Namespace(_) | Value::Library(..) => self.library_call(from, callee, arguments),
            _ => Value::Unknown,
        }
    }

    fn returned(
        &mut self,
        from: &Unit,
        function: ScopeRef,
        context: &Substitution,
        arguments: Arguments<'_, 's>,
    ) -> Value {
        let (unit, signature) = (self.unit(function.unit), self.signature(function));
        let returns = self.value(&unit, signature.returns).within(context);
        let is_generic = signature.generics.len > 0 || unit.rules.special.has_implicit_generics();
        if !is_generic || returns.parameters().is_empty() {
            return returns;
        }
        let mut learned = Substitution::default();
        for (declared, given) in self.values(&unit, signature.parameters).iter().zip(arguments(self).iter()) {
            let bounds = self.bounds(declared);
            let closure = bounds.parts().iter().find(|bound| matches!(bound, Value::Function(..)));
            if closure.is_some() {
                learned.learn(declared, given);
            }
            let declared = closure.unwrap_or(declared);
            match (declared, given) {
                (Value::Function(..), Value::Function(..) | Value::Type(_)) => {
                    let [declared, given] = [declared, given].map(|it| self.call(from, it, &mut |_| Rc::default()));
                    learned.learn(&declared, &given);
                }
                (Value::Object(expected, _), _) if let Value::Object(class, own) = given.plain() => {
                    let (ancestors, mut inner) = (self.ancestors(*class), Substitution::default());
                    inner.learn(&ancestors[0], &Value::Object(*class, own.clone()));
                    let base = ancestors.iter().find(|ancestor| ancestor.classes().next() == Some(*expected));
                    learned.learn(declared, &base.map_or(Value::Unknown, |base| base.within(&inner)));
                }
                _ => learned.learn(declared, given),
            }
        }
        returns.within(&learned)
    }

    /// A `new` that makes an object of a plain function too.
    pub(crate) fn construct(&mut self, unit: &Unit, call: ExprId) -> Value {
        let Expr::Call { callee, arguments } = unit.uses().expr(call) else { return Value::Unknown };
        match (self.value(unit, callee), self.value(unit, call)) {
            (Value::Function(function, _), made) if made.classes().next().is_none() => {
                Value::Object(function, Rc::default())
            }
            // `new this()` in a function that was assigned to a class.
            (this @ Value::This(_), _) => this,
            (class @ Value::Foreign(..), Value::Unknown) if class.library_module().is_some() => {
                self.library_object(unit, &class, &mut |resolver| resolver.values(unit, arguments))
            }
            (_, made) => made,
        }
    }

    /// The constructors that a call of a class runs.
    pub(crate) fn constructors(&mut self, unit: &Unit, callee: ExprId, meaning: &Meaning) -> Meaning {
        let mut constructors = Meaning::default();
        for class in meaning.found.iter().flat_map(|found| found.value.parts()) {
            let declared = self.constructors_of(unit, class);
            if declared.is_found() {
                constructors.add(self.choose_overload(unit, callee, declared));
            }
        }
        constructors
    }

    /// All constructors of a value, if it is a class.
    pub fn constructors_of(&mut self, from: &Unit, value: &Value) -> Meaning {
        let (Value::Type(_), Some(class)) = (value, value.classes().next()) else { return Meaning::default() };
        let name = match from.rules.constructor {
            Constructor::None => return Meaning::default(),
            Constructor::Named(name) => name.into(),
            Constructor::LikeClass => self.name_of(class),
        };
        self.find_member(Lookup { from, name: &name, want: Want::Constructor }, value)
    }

    /// The field that a keyword argument sets in a class whose constructor is generated, as a dataclass's is.
    pub(crate) fn field_for_keyword(&mut self, from: &Unit, class: &Value, keyword: &str) -> Meaning {
        match class {
            Value::Unknown => Meaning::missing(),
            Value::Type(_) if !self.constructors_of(from, class).is_found() => {
                let mut fields = self.find_member(Lookup { from, name: keyword, want: Want::Value }, class).found;
                fields.retain(|field| !matches!(field.value, Value::Function(..)));
                Meaning::sure(fields)
            }
            _ => Meaning::default(),
        }
    }

    /// What `callee` passes for one parameter of the closure that is one of its arguments.
    pub(crate) fn passed(&mut self, unit: &Unit, callee: ExprId, argument: usize, parameter: usize) -> Value {
        self.value(unit, callee).map(|callee| {
            let Value::Function(function, context) = callee else {
                return self.passed_by_library(unit, callee, argument, parameter);
            };
            let expected = self.parameter(*function, context, argument);
            let closures = self.bounds(&expected).within(context);
            self.passed_by(unit, &closures, parameter)
        })
    }

    /// What a closure of a declared type gets for one parameter.
    pub(crate) fn passed_by(&mut self, unit: &Unit, declared: &Value, parameter: usize) -> Value {
        let passed = declared.parts().iter().filter_map(|closure| match closure {
            Value::Function(closure, context) => Some(self.parameter(*closure, context, parameter)),
            Value::Library(_, taken) if closure.shape() == Some(Shape::Closure) => taken.get(parameter).cloned(),
            Value::Object(interface, _) => match self.only_method(unit, closure, *interface)? {
                Value::Function(method, context) => Some(self.parameter(method, &context, parameter)),
                _ => None,
            },
            _ => None,
        });
        Some(Value::union(passed)).filter(|passed| *passed != Value::Nothing).unwrap_or(Value::Unknown)
    }

    /// What a closure implements if it is given for an interface with one method.
    fn only_method(&mut self, from: &Unit, of: &Value, interface: ScopeRef) -> Option<Value> {
        let unit = self.unit(interface.unit);
        let is_abstract = |it: &&Binding| it.symbol.is_none_or(|index| unit.facts.symbol(index).is_declaration);
        let mut methods = unit.uses().bindings.iter().filter(|it| it.scope == interface.scope).filter(is_abstract);
        let only = methods.next().filter(|_| methods.next().is_none())?;
        Some(self.find_member(Lookup { from, name: unit.uses().names.get(only.name), want: Want::Method }, of).value())
    }

    pub(crate) fn parameter(&mut self, function: ScopeRef, context: &Substitution, index: usize) -> Value {
        let unit = self.unit(function.unit);
        let declared = unit.uses().list(self.signature(function).parameters).get(index).copied();
        self.value(&unit, declared.unwrap_or(UNKNOWN)).within(context)
    }
}
