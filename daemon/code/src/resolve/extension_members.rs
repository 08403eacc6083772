//! Functions and properties that are declared for a type from outside it, and that count only where they are in scope:
//! `fun Cart.total()`, `static int Total(this Cart cart)`. They are found by the type of the receiver.
//!
//! A language binds each in a [`ScopeKind::Extension`] that implements nothing. Which of them are in scope, and how they
//! rank against a type's own members, is for the language to say.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::crowds::MAX_NAMESAKES;
use super::value::Substitution;
use super::{Candidates, Conformance, Family, Lookup, Referent, Resolver, ScopeRef, Unit, Value};
use crate::model::Name;
use crate::model::uses::{Binding, ScopeKind, UNKNOWN};

/// How many extensions of one name are compared with one receiver.
const MAX_COMPARED: usize = 4 * MAX_NAMESAKES;

/// An extension that a receiver has or may have.
pub struct ExtensionMember {
    pub unit: Rc<Unit>,
    pub binding: Binding,
    /// With the receiver, and the type arguments that follow from it, filled in.
    pub referent: Referent,
    /// How the receiver suits the extended type. Never [`Conformance::Impossible`].
    pub conformance: Conformance,
}

/// The extensions of one name, so that a receiver is not compared with those of all other types of ours.
#[derive(Default)]
struct ByTarget {
    all: Candidates,
    by_class: FxHashMap<ScopeRef, Vec<usize>>,
    /// Of a library's type, or of a type parameter.
    others: Vec<usize>,
}

#[derive(Default)]
struct ByName(FxHashMap<(Family, Name), Rc<ByTarget>>);

impl Resolver<'_> {
    /// The extensions of a name that `receiver`, which is no union, has or may have, whether in scope or not. None if
    /// there are too many to tell.
    pub fn extension_members(&mut self, lookup: Lookup, receiver: &Value) -> Option<Vec<ExtensionMember>> {
        let extensions = self.extensions_named(lookup.from.rules.family, lookup.name);
        if extensions.all.is_empty() {
            return Some(Vec::new());
        }
        let ancestors = self.ancestors_of(receiver);
        let has_known_classes = matches!(receiver.plain(), Value::Object(..) | Value::Library(..));
        let places: Vec<usize> = if has_known_classes && !ancestors.contains(&Value::Unknown) {
            let own = ancestors.iter().flat_map(Value::classes).filter_map(|class| extensions.by_class.get(&class));
            own.flatten().chain(&extensions.others).copied().take(MAX_COMPARED + 1).collect()
        } else {
            (0..extensions.all.len()).take(MAX_COMPARED + 1).collect()
        };
        let is_few = places.len() <= MAX_COMPARED;
        let seen = places.into_iter().map(|at| &extensions.all[at]).filter(|it| lookup.from.file.may_see(&it.0.file));
        is_few.then(|| seen.filter_map(|(unit, binding)| self.applied(lookup, unit, *binding, receiver)).collect())
    }

    fn applied(
        &mut self,
        lookup: Lookup,
        unit: &Rc<Unit>,
        binding: Binding,
        receiver: &Value,
    ) -> Option<ExtensionMember> {
        let mut context = Substitution { receiver: Some(receiver.clone()), generics: Vec::new() };
        let target = self.this(unit.scope(binding.scope));
        let conformance = self.conformance(lookup.from, &target, receiver, &mut context);
        if conformance == Conformance::Impossible {
            return None;
        }
        // What the receiver did not show is unknown to the caller, and no type parameter of its own.
        let unlearned = target.parameters().into_iter().filter(|&it| context.get(it).is_none());
        let unlearned: Vec<_> = unlearned.filter(|it| !receiver.parameters().contains(it)).collect();
        context.generics.extend(unlearned.into_iter().map(|parameter| (parameter, Value::Unknown)));
        let value = self.value(unit, binding.value).within(&context).bounded();
        let referent = Referent { symbol: binding.symbol.map(|index| (unit.id, index)), value, distance: 0 };
        Some(ExtensionMember { unit: unit.clone(), binding, referent, conformance })
    }

    fn extensions_named(&mut self, family: Family, name: &str) -> Rc<ByTarget> {
        let key = (family, Name::from(name));
        if let Some(known) = self.table::<ByName>().0.get(&key) {
            return known.clone();
        }
        let mut extensions = ByTarget::default();
        for file in self.files_defining(family, name).iter() {
            let unit = self.load(file);
            for &binding in unit.uses().bindings_of(name) {
                let place = unit.scope(binding.scope);
                if let ScopeKind::Extension { implements: UNKNOWN, .. } = self.kind_of(place) {
                    let alike = match self.this(place).plain() {
                        Value::Object(class, _) => extensions.by_class.entry(*class).or_default(),
                        _ => &mut extensions.others,
                    };
                    alike.push(extensions.all.len());
                    extensions.all.push((unit.clone(), binding));
                }
            }
        }
        self.table::<ByName>().0.entry(key).or_insert(extensions.into()).clone()
    }
}
