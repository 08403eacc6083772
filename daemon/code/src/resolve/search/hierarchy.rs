//! Subtypes and overrides.

use rustc_hash::FxHashSet;

use crate::model::uses::{STATIC_MEMBER, ScopeKind};
use crate::model::{EdgeKind, Evidence, SymbolKind};
use crate::resolve::{Extensions, Lookup, Overriding, Resolver, ScopeRef, SymbolId, Value, Want};

impl Resolver<'_> {
    /// What derives from a type or implements it, directly or not. `fragments` are those of the type.
    pub fn subtypes(&mut self, fragments: &[SymbolId]) -> Vec<(SymbolId, Evidence)> {
        let mut seen: FxHashSet<SymbolId> = fragments.iter().copied().collect();
        let by_shape = self.types_shaped_like(fragments[0]).into_iter().filter(|&heir| seen.insert(heir));
        let mut found: Vec<_> = by_shape.map(|heir| (heir, Evidence::Scoped)).collect();
        let mut pending = vec![fragments.to_vec()];
        while let Some(base) = pending.pop() {
            let mut uses = self.uses_of(&base, Some(EdgeKind::Inherit));
            uses.sort_by_key(|it| it.evidence.is_lead());
            for it in uses {
                // The name of an embedded type is a field.
                let mut around =
                    it.unit.facts.symbol_at(it.reference.at).into_iter().flat_map(|inner| it.unit.facts.chain(inner));
                let heir = around.find(|&index| it.unit.facts.symbol(index).kind != SymbolKind::Field);
                let Some(heir) = heir.map(|index| (it.unit.id, index)).filter(|&heir| seen.insert(heir)) else {
                    continue;
                };
                // A mixin may be made of other mixins.
                let kind = self.symbol(heir).kind;
                if !it.evidence.is_lead() && (kind.is_type() || kind == SymbolKind::Module) {
                    pending.push(vec![heir]);
                }
                found.push((heir, it.evidence));
            }
        }
        found
    }

    /// The methods that override or implement a method, directly or not.
    pub fn overrides(&mut self, fragments: &[SymbolId]) -> Vec<SymbolId> {
        let (rules, name) = (self.unit(fragments[0].0).rules, self.symbol(fragments[0]).name.clone());
        let own = rules.has_overloads().then(|| self.parameter_classes(fragments[0])).flatten();
        let mut namesakes = self.all_named(rules.family, &name);
        namesakes.retain(|&namesake| {
            // This spares a visitor's methods a comparison of each with all.
            let is_other_overload = own.as_ref().is_some_and(|own| {
                let differ = |(a, b): (&Option<ScopeRef>, &Option<ScopeRef>)| a.is_some() && b.is_some() && a != b;
                self.parameter_classes(namesake)
                    .is_some_and(|it| it.len() != own.len() || it.iter().zip(own).any(differ))
            });
            !self.files.is_cancelled()
                && !is_other_overload
                && !fragments.contains(&namesake)
                && self.overridden_by(namesake).iter().any(|base| fragments.contains(base))
        });
        namesakes
    }

    /// For each parameter of a function, its type if that is one of ours.
    fn parameter_classes(&mut self, (unit, index): SymbolId) -> Option<Vec<Option<ScopeRef>>> {
        let unit = self.unit(unit);
        let function = self.value(&unit, unit.binding_of(index)?.value);
        matches!(function, Value::Function(..))
            .then(|| self.parameters(&function).iter().map(|parameter| parameter.classes().next()).collect())
    }

    /// The methods that a method overrides or implements, nearest first.
    pub fn overridden_by(&mut self, method: SymbolId) -> Vec<SymbolId> {
        let unit = self.unit(method.0);
        if let Some(special) = unit.rules.special.overridden_by(self, method) {
            return special;
        }
        let Some(binding) = unit.binding_of(method.1) else { return Vec::new() };
        let (name, place, rules) = (&unit.facts.symbol(method.1).name, unit.scope(binding.scope), unit.rules);
        let (owner, skipped) = match self.kind_of(place) {
            ScopeKind::Extension { implements, .. } if rules.overriding == Overriding::ByBlock => {
                (self.value(&unit, implements), 0)
            }
            ScopeKind::Extension { .. } if rules.extensions == Extensions::Assigned => (self.this(place), 0),
            ScopeKind::Type { .. } | ScopeKind::Extension { .. } => (self.this(place), 1),
            _ => return Vec::new(),
        };
        let mut bases = Vec::new();
        for class in owner.classes() {
            match rules.overriding {
                Overriding::ByShape => bases.extend(self.interfaces_fitted_by(class, name)),
                _ => bases.extend(self.ancestors(class).iter().skip(skipped).cloned()),
            }
        }
        let own = self.value(&unit, binding.value);
        let mut found = Vec::new();
        for base in &bases {
            let receiver = if binding.from == STATIC_MEMBER { Value::Type(base.clone().into()) } else { base.clone() };
            let mut declared =
                self.declared_member(Lookup { from: &unit, name, want: Want::Any }, base, &receiver).found;
            declared.retain(|member| rules.special.may_override(self, &own, &member.value));
            if rules.has_overloads() {
                declared.retain(|member| self.arity(&member.value) == self.arity(&own));
                if declared.len() > 1 {
                    declared.retain(|member| self.have_same_parameters(&member.value, &own));
                }
            }
            found.extend(declared.iter().filter_map(|member| member.symbol));
        }
        found.retain(|&symbol| symbol != method);
        found
    }

    /// The classes whose call may run a constructor: its own, and those that derive from that.
    pub(super) fn classes_made_by(&mut self, constructor: SymbolId) -> Vec<SymbolId> {
        let symbol = self.symbol(constructor);
        let is_class =
            |&class: &SymbolId| self.symbol(class).kind.has_members() && self.symbol(class).name != symbol.name;
        let Some(class) = symbol.parent.map(|parent| (constructor.0, parent)).filter(is_class) else {
            return Vec::new();
        };
        let base = self.extended_by(constructor).unwrap_or(class);
        let heirs = self.subtypes(&[base]).into_iter().filter(|(_, evidence)| !evidence.is_lead());
        heirs.map(|(heir, _)| heir).chain([class]).collect()
    }

    /// The type of ours that a member is added to, if it stands in an extension.
    fn extended_by(&mut self, member: SymbolId) -> Option<SymbolId> {
        let unit = self.unit(member.0);
        let place = unit.scope(unit.binding_of(member.1)?.scope);
        let ScopeKind::Extension { .. } = self.kind_of(place) else { return None };
        let class = self.this(place).classes().next()?;
        self.symbol_of(class)
    }

    /// The type or extension that has a method, if a call on an object can run that.
    pub(super) fn owner_of(&self, method: SymbolId) -> Option<ScopeRef> {
        let unit = self.unit(method.0);
        let binding =
            unit.binding_of(method.1).filter(|it| self.symbol(method).kind == SymbolKind::Method && it.from == 0)?;
        let place = unit.scope(binding.scope);
        matches!(self.kind_of(place), ScopeKind::Type { .. } | ScopeKind::Extension { .. }).then_some(place)
    }

    pub(super) fn arity(&self, function: &Value) -> Option<u16> {
        let Value::Function(place, _) = function else { return None };
        Some(self.signature(*place).parameters.len)
    }
}
