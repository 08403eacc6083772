//! Whether a value can stand where a type is declared, and what that shows of the type parameters in the declaration.

use super::value::Substitution;
use super::{Resolver, Unit, Value};

/// Ordered from the best to the worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Conformance {
    /// It has the declared type.
    Exact,
    /// A type parameter takes its type.
    Inferred,
    /// The declared type is this many steps up its ancestors, or the language converts it.
    Widened(u8),
    /// The source does not show. One side is unknown, or both are types of libraries, whose ancestors are not known.
    Possible,
    Impossible,
}

impl Conformance {
    pub fn is_known(self) -> bool {
        self < Conformance::Possible
    }
}

impl Resolver<'_> {
    /// How `given` suits `declared`. What type parameters have to be for that is added to `learned`.
    pub fn conformance(
        &mut self,
        from: &Unit,
        declared: &Value,
        given: &Value,
        learned: &mut Substitution,
    ) -> Conformance {
        self.steps += 1;
        self.descend(|resolver| resolver.compare(from, declared, given, learned)).unwrap_or(Conformance::Possible)
    }

    fn compare(&mut self, from: &Unit, declared: &Value, given: &Value, learned: &mut Substitution) -> Conformance {
        use Conformance::*;
        if let Some(special) = from.rules.special.conformance(self, from, declared, given, learned) {
            return special;
        }
        match (declared, given) {
            (Value::This(inner), _) => self.conformance(from, inner, given, learned),
            (_, Value::This(inner)) => self.conformance(from, declared, inner, learned),
            (Value::Type(declared), Value::Type(given)) => self.conformance(from, declared, given, learned),
            (_, Value::Union(parts)) => {
                let all: Vec<_> = parts.iter().map(|part| self.conformance(from, declared, part, learned)).collect();
                let worst = all.iter().copied().max().unwrap_or(Possible);
                if all.iter().all(|&it| it == Impossible) { Impossible } else { worst.min(Possible) }
            }
            (Value::Union(parts), _) => {
                self.best(parts, learned, |resolver, part, learned| resolver.conformance(from, part, given, learned))
            }
            (Value::Generic(_), _) if declared == given => Exact,
            (Value::Generic(_), _) => self.within_bounds(from, declared, given, learned),
            (Value::Object(..) | Value::Library(..), Value::Generic(_)) => match self.bounds(given) {
                Value::Nothing => Possible,
                // Type parameters may bound each other in a circle.
                bounds if bounds.parts().iter().any(|bound| matches!(bound, Value::Generic(_))) => Possible,
                bounds => self.best(bounds.parts(), learned, |resolver, bound, learned| {
                    resolver.conformance(from, declared, bound, learned).max(Widened(1))
                }),
            },
            (Value::Object(..) | Value::Library(..), Value::Object(..)) => {
                self.by_ancestors(from, declared, given, learned)
            }
            (Value::Library(expected, wanted), Value::Library(class, held)) if expected.name == class.name => {
                self.pairwise(from, wanted, held, learned)
            }
            (Value::Library(expected, wanted), Value::Library(class, held)) => {
                // One collection may derive from another, and then holds the same.
                let are_alike = expected.shape().is_some() && class.shape().is_some() && wanted.len() == held.len();
                if are_alike { self.pairwise(from, wanted, held, learned).max(Possible) } else { Possible }
            }
            (Value::Tuple(wanted), Value::Tuple(held)) if wanted.len() == held.len() => {
                self.pairwise(from, wanted, held, learned)
            }
            (Value::Object(..), Value::Library(..) | Value::Tuple(_)) | (Value::Tuple(_), Value::Tuple(_)) => {
                Impossible
            }
            _ => Possible,
        }
    }

    fn within_bounds(
        &mut self,
        from: &Unit,
        generic: &Value,
        given: &Value,
        learned: &mut Substitution,
    ) -> Conformance {
        let is_first = matches!(generic, Value::Generic(parameter) if learned.get(*parameter).is_none());
        learned.learn(generic, given);
        let bounds = self.bounds(generic);
        // A bound may name the parameter again, as in `T: Comparable<T>`.
        let bounds = bounds.parts().iter().filter(|bound| is_first && **bound != Value::Nothing);
        let is_opaque = matches!(given, Value::Unknown | Value::Nothing);
        match bounds
            .map(|bound| if is_opaque { Conformance::Possible } else { self.conformance(from, bound, given, learned) })
            .max()
        {
            Some(worst) if !worst.is_known() => worst,
            _ => Conformance::Inferred,
        }
    }

    fn by_ancestors(
        &mut self,
        from: &Unit,
        declared: &Value,
        object: &Value,
        learned: &mut Substitution,
    ) -> Conformance {
        let ancestors = self.ancestors_of(object);
        let mut steps = 0..;
        self.best(&ancestors, learned, |resolver, ancestor, learned| {
            let own = match (declared, ancestor) {
                (Value::Object(expected, wanted), Value::Object(class, held)) if expected == class => {
                    resolver.pairwise(from, wanted, held, learned)
                }
                (_, Value::Object(..)) => Conformance::Impossible,
                _ => resolver.conformance(from, declared, ancestor, learned),
            };
            match steps.next() {
                Some(steps @ 1..) => own.max(Conformance::Widened(steps)),
                _ => own,
            }
        })
    }

    /// An object's type and all that it derives from, with the object's type arguments.
    pub fn ancestors_of(&mut self, object: &Value) -> Vec<Value> {
        let Value::Object(class, arguments) = object.plain() else { return Vec::new() };
        let (ancestors, mut context) = (self.ancestors(*class), Substitution::default());
        if let Some(Value::Object(_, generics)) = ancestors.first() {
            context.learn_each(generics, arguments);
        }
        ancestors.iter().map(|ancestor| ancestor.within(&context)).collect()
    }

    /// The worst of the type arguments. Variance is not known, so each may be widened.
    pub fn pairwise(
        &mut self,
        from: &Unit,
        declared: &[Value],
        given: &[Value],
        learned: &mut Substitution,
    ) -> Conformance {
        let each = declared.iter().zip(given).map(|(declared, given)| self.conformance(from, declared, given, learned));
        each.max().unwrap_or(Conformance::Exact)
    }

    /// The best of several tries, of which only that one adds to `learned`.
    fn best(
        &mut self,
        choices: &[Value],
        learned: &mut Substitution,
        mut attempt: impl FnMut(&mut Self, &Value, &mut Substitution) -> Conformance,
    ) -> Conformance {
        let tries = choices.iter().map(|choice| {
            let mut own = learned.clone();
            (attempt(self, choice, &mut own), own)
        });
        let Some((best, own)) = tries.min_by_key(|(conformance, _)| *conformance) else { return Conformance::Possible };
        *learned = own;
        best
    }
}
