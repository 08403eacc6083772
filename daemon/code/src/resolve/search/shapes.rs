//! Interfaces that a type implements by having methods of the same names and arities, without saying so.

use rustc_hash::FxHashSet;

use crate::model::uses::{BindingKind, ScopeKind};
use crate::model::{Name, SymbolKind};
use crate::resolve::{Family, Lookup, Overriding, Resolver, ScopeRef, SymbolId, Value, Want};

impl Resolver<'_> {
    /// The interfaces with this method that a type implements.
    pub(super) fn interfaces_fitted_by(&mut self, class: ScopeRef, method: &str) -> Vec<Value> {
        if matches!(self.kind_of(class), ScopeKind::Type { is_interface: true, .. }) {
            return Vec::new();
        }
        let own = self.unit(class.unit);
        let mut interfaces = self.method_owners(own.rules.family, method, true);
        interfaces.retain(|&it| own.file.may_see(&self.unit(it.unit).file) && self.fits(class, it));
        interfaces.into_iter().map(|interface| self.this(interface)).collect()
    }

    /// The types that implement an interface. None, unless the language goes by shape.
    pub(super) fn types_shaped_like(&mut self, interface: SymbolId) -> Vec<SymbolId> {
        let unit = self.unit(interface.0);
        let applies =
            unit.rules.overriding == Overriding::ByShape && self.symbol(interface).kind == SymbolKind::Interface;
        let Some(binding) = unit.binding_of(interface.1).filter(|_| applies) else { return Vec::new() };
        let Some(interface) = self.value(&unit, binding.value).classes().next() else { return Vec::new() };
        let (mut classes, mut seen) = (Vec::new(), FxHashSet::default());
        for (method, _) in self.required_methods(interface) {
            classes.extend(
                self.method_owners(unit.rules.family, &method, false).into_iter().filter(|&it| seen.insert(it)),
            );
        }
        classes.retain(|&class| self.fits(class, interface));
        classes.into_iter().filter_map(|class| self.symbol_of(class)).collect()
    }

    /// The interfaces that declare a method of this name, or else the types that have such a method.
    fn method_owners(&mut self, family: Family, method: &str, wants_interfaces: bool) -> Vec<ScopeRef> {
        let mut owners = Vec::new();
        for file in self.files_defining(family, method).iter() {
            let unit = self.load(file);
            for place in unit.uses().bindings_of(method).iter().map(|binding| unit.scope(binding.scope)) {
                match self.kind_of(place) {
                    ScopeKind::Type { is_interface: true, .. } if wants_interfaces => owners.push(place),
                    ScopeKind::Extension { .. } if !wants_interfaces => owners.extend(self.this(place).classes()),
                    _ => {}
                }
            }
        }
        owners
    }

    /// The methods of an interface and of those it embeds, each with its arity.
    fn required_methods(&mut self, interface: ScopeRef) -> Vec<(Name, Option<u16>)> {
        let mut methods = Vec::new();
        for place in self.ancestors(interface).iter().flat_map(Value::classes) {
            let unit = self.unit(place.unit);
            for binding in
                unit.uses().bindings.iter().filter(|it| it.scope == place.scope && it.kind == BindingKind::Function)
            {
                let function = self.value(&unit, binding.value);
                methods.push((unit.uses().names.get(binding.name).into(), self.arity(&function)));
            }
        }
        methods
    }

    fn fits(&mut self, class: ScopeRef, interface: ScopeRef) -> bool {
        let (unit, object) = (self.unit(class.unit), self.this(class));
        self.required_methods(interface).iter().all(|(name, expected)| {
            let method = self.find_member(Lookup { from: &unit, name, want: Want::Method }, &object).value();
            method.parts().iter().any(|method| self.arity(method) == *expected)
        })
    }
}
