//! Whether a value of one type may be of another: after a test of its type, or behind a base that is no symbol of ours.

use super::{Lookup, Meaning, Overriding, Resolver, ScopeRef, Unit, Value, Want, library};
use crate::model::uses::*;

fn is_same_type(one: &Value, other: &Value) -> bool {
    match (one.plain(), other.plain()) {
        (Value::Object(one, _), Value::Object(other, _)) => one == other,
        (Value::Library(one, _), Value::Library(other, _)) => one.name == other.name,
        _ => false,
    }
}

impl Resolver<'_> {
    /// A value's type and all that it derives from.
    fn types_of(&mut self, value: &Value) -> Vec<Value> {
        match value.plain() {
            Value::Object(class, _) => self.ancestors(*class).to_vec(),
            other => vec![other.clone()],
        }
    }

    /// What `of` is once it passed a test of its type. A test for a base of what it is known to be takes nothing away.
    pub(crate) fn narrowed(&mut self, unit: &Unit, of: ExprId, to: ExprId) -> Value {
        let known = self.value(unit, of);
        let tested = match self.value(unit, to) {
            guard if guard.library_name() == Some(TYPE_GUARD) => library::held(&guard, 0),
            _ if matches!(unit.uses().expr(to), Expr::Call { .. }) => return known,
            Value::Tuple(alternatives) => Value::union(alternatives.iter().cloned()),
            tested => tested,
        };
        tested.map(|tested| {
            let passes = |part: &&Value| self.types_of(part).iter().any(|base| is_same_type(base, tested));
            let passing = Value::union(known.parts().iter().filter(passes).cloned());
            match tested {
                _ if passing != Value::Nothing && !known.parts().contains(&Value::Unknown) => passing,
                _ if tested.classes().next().is_some() => Value::union([passing, tested.clone()]),
                _ if matches!(known.plain(), Value::Object(..)) => known.clone(),
                Value::Library(..) => Value::union([passing, tested.clone()]),
                _ => Value::Unknown,
            }
        })
    }

    /// Whether the use of a member, which has `meaning`, may run its namesake in `owner` although that overrides
    /// nothing of ours: the receiver has a base type that lacks the member or is a library's, or one that `owner` fits.
    pub fn may_dispatch(&mut self, unit: &Unit, expr: ExprId, meaning: &Meaning, owner: ScopeRef) -> bool {
        let Expr::Member { of, name, usage: Usage::Call | Usage::Callable | Usage::Value, .. } = unit.uses().expr(expr)
        else {
            return false;
        };
        let (name, object) = (unit.uses().names.get(name), self.this(owner));
        let bases = match self.kind_of(owner) {
            ScopeKind::Extension { implements, .. } if unit.rules.overriding == Overriding::ByBlock => {
                vec![self.instance(&self.unit(owner.unit), implements)]
            }
            _ => self.types_of(&object),
        };
        let is_found = meaning.symbols().next().is_some();
        // A literal is of its very type.
        let is_literal = matches!(unit.uses().expr(of), Expr::Builtin { .. });
        let receiver = self.value(unit, of);
        let mut parts = receiver.parts().iter().flat_map(|part| library::behind_pointers(part).parts());
        parts.any(|part| match part.plain() {
            _ if is_literal || matches!(part, Value::Type(_)) => false,
            Value::Library(base, _) => {
                let mut names = bases.iter().filter_map(Value::library_name);
                names.any(|own| library::may_be_kind_of(own, &base.name))
                    || (unit.rules.library.is_open_to_all)(&base.name, name)
            }
            Value::Object(class, _) if self.is_structural(*class) => self.fits_unrelated(unit, &object, &bases, *class),
            Value::Object(..) => !is_found && bases.iter().any(|base| is_same_type(base, part)),
            _ => false,
        })
    }

    /// Whether an object with these `bases` has the methods of a structural type that it does not declare.
    fn fits_unrelated(&mut self, from: &Unit, object: &Value, bases: &[Value], structure: ScopeRef) -> bool {
        if object.classes().any(|class| self.is_structural(class)) {
            return false;
        }
        let is_declared = |required: &Value| {
            required.classes().next().is_some() && bases.iter().any(|base| is_same_type(base, required))
        };
        if self.ancestors(structure).iter().any(is_declared) {
            return false;
        }
        let home = self.unit(structure.unit);
        let is_method = |it: &&Binding| it.scope == structure.scope && it.kind == BindingKind::Function;
        let mut methods = home.uses().bindings.iter().filter(is_method);
        methods.all(|method| {
            self.find_member(Lookup { from, name: home.uses().names.get(method.name), want: Want::Any }, object)
                .is_found()
        })
    }

    fn is_structural(&mut self, class: ScopeRef) -> bool {
        self.unit(class.unit).rules.special.is_structural(self, class)
    }
}
