//! What a type derives from and implements, in the order in which its members are looked up.

use std::rc::Rc;

use super::value::Substitution;
use super::{Extensions, Resolver, ScopeRef, Value};
use crate::model::uses::ScopeKind;

const MAX_ANCESTORS: usize = 64;

impl Resolver<'_> {
    /// A type and all that it derives from, in the order of look-up and in terms of its own type parameters.
    pub fn ancestors(&mut self, class: ScopeRef) -> Rc<[Value]> {
        if let Some(known) = self.ancestors.get(&class) {
            return known.clone();
        }
        self.ancestors.insert(class, Rc::new([Value::Object(class, Rc::default())]));
        if let Some(special) = self.unit(class.unit).rules.special.ancestors(self, class).map(Rc::<[Value]>::from) {
            self.ancestors.insert(class, special.clone());
            return special;
        }
        let mut all = vec![self.this(class)];
        self.ancestors.insert(class, all.clone().into());
        for parent in self.supertypes(class).iter().flat_map(Value::parts).map(Value::plain) {
            let Value::Object(place, arguments) = parent else {
                // A module can be spread into an object.
                let is_known = parent.library_name().is_some() || matches!(parent, Value::Module(_));
                all.push(if is_known { parent.clone() } else { Value::Unknown });
                continue;
            };
            let inherited = self.descend(|resolver| resolver.ancestors(*place)).unwrap_or(Rc::new([Value::Unknown]));
            let mut context = Substitution::default();
            if let Some(Value::Object(_, generics)) = inherited.first() {
                context.learn_each(generics, arguments);
            }
            for ancestor in inherited.iter().filter(|ancestor| ancestor.classes().next() != Some(class)) {
                // A base that two parents share comes after both.
                let shared = ancestor.classes().next();
                all.retain(|earlier| shared.is_none() || earlier.classes().next() != shared);
                all.push(ancestor.within(&context).bounded());
            }
        }
        if all.len() > MAX_ANCESTORS {
            all.truncate(MAX_ANCESTORS);
            all.push(Value::Unknown);
        }
        let all: Rc<[Value]> = all.into();
        self.ancestors.insert(class, all.clone());
        all
    }

    /// What a type derives from, and the traits that extensions implement for it.
    fn supertypes(&mut self, class: ScopeRef) -> Vec<Value> {
        let ScopeKind::Type { supertypes, .. } = self.kind_of(class) else { return Vec::new() };
        let (home, name) = (self.unit(class.unit), self.name_of(class));
        let mut all: Vec<Value> = self.instances(&home, supertypes).to_vec();
        for &part in self.parts_of(class).iter().filter(|&&part| part != class) {
            let ScopeKind::Type { supertypes, .. } = self.kind_of(part) else { continue };
            // Each part declares the type parameters anew.
            let mut context = Substitution::default();
            context.learn(&self.this(part), &self.this(class));
            all.extend(self.instances(&self.unit(part.unit), supertypes).iter().map(|base| base.within(&context)));
        }
        if home.rules.extensions != Extensions::Blocks {
            return all;
        }
        for file in self.files_defining(home.rules.family, &name).iter() {
            let unit = self.load(file);
            for &(scope, implements) in unit.implementations_for(&name) {
                if self.this(unit.scope(scope)).classes().any(|target| target == class) {
                    let implemented = self.instance(&unit, implements);
                    all.extend(Some(implemented).filter(|it| it.classes().next().is_some()));
                }
            }
        }
        all
    }
}
