//! Looks up a member of a value: in its type, in what extends that, and up its ancestors.

use std::rc::Rc;

use super::crowds::SearchArea;
use super::names::{keep_fitting, keep_reaching};
use super::namespaces::joined;
use super::value::Substitution;
use super::{Candidates, Extensions, Lookup, Meaning, Resolver, ScopeRef, Unit, Value, Want, library};
use crate::model::uses::*;
use crate::model::{Name, Role};

impl Resolver<'_> {
    /// As [`Resolver::find_member`], with a stand-in for what is not found.
    pub(crate) fn member(&mut self, lookup: Lookup, of: &Value) -> Meaning {
        let Lookup { from, name, .. } = lookup;
        if let Some(held) = library::pointee(of.plain(), name) {
            let mut meaning = Meaning::default();
            held.parts().iter().for_each(|part| meaning.add(self.member(lookup, part)));
            return meaning;
        }
        let meaning = self.find_member(lookup, of);
        let is_own = matches!(of.plain(), Value::Object(..) | Value::Generic(_));
        let stand_in = match of {
            _ if meaning.is_found() => return meaning,
            Value::Namespace(paths) => Value::Namespace(paths.iter().map(|path| joined(path, name)).collect()),
            _ if let Some(special) = from.rules.special.stand_in(lookup, of, meaning.is_open) => special,
            _ if is_own
                && from.rules.library.is_usual_method(name)
                && let Some(collection) = self.collection(from, of) =>
            {
                Value::Foreign(name.into(), Rc::new(collection))
            }
            _ if meaning.is_open && of.library_name().is_none() => Value::Unknown,
            _ => Value::Foreign(name.into(), Rc::new(of.clone())),
        };
        Meaning { found: Meaning::of(stand_in).found, ..meaning }
    }

    /// If nothing is found and the meaning is not open, the member is a library's.
    pub fn find_member(&mut self, lookup: Lookup, of: &Value) -> Meaning {
        let mut meaning = Meaning::default();
        for part in of.parts() {
            let member = self.descend(|resolver| match resolver.member_of_one(lookup, part, part) {
                member if member.is_found() => member,
                member => lookup.from.rules.special.last_resort(resolver, lookup, part).unwrap_or(member),
            });
            meaning.add(member.unwrap_or_else(Meaning::missing));
        }
        meaning
    }

    /// `receiver` is what `self` will stand for in the member, or the type of that.
    fn member_of_one(&mut self, lookup: Lookup, of: &Value, receiver: &Value) -> Meaning {
        let rules = lookup.from.rules;
        if let Some(special) = rules.special.member(self, lookup, of, receiver) {
            return special;
        }
        match of {
            Value::Unknown | Value::Nothing => Meaning::missing(),
            Value::Module(module) => self.in_module(lookup, *module),
            Value::Folder(folder) => {
                rules.special.in_folder(self, lookup, folder).unwrap_or_else(|| self.in_package(lookup, folder))
            }
            Value::Namespace(paths) => self.in_paths(lookup, paths),
            // A field of a library's object may hold one of ours.
            Value::Foreign(_, owner) if !library::is_path(owner) && !rules.library.is_closed(owner) => {
                Meaning::missing()
            }
            Value::Foreign(..) | Value::Library(..) => self.member_of_library(lookup, of),
            Value::Type(inner) => self.member_of_one(lookup, inner, of),
            Value::This(inner) => self.member_of_one(lookup, inner, receiver),
            Value::Union(_) => self.find_member(lookup, of),
            Value::Object(..) => self.member_of_object(lookup, of, receiver, 0),
            Value::Super(class) => {
                let object = self.this(*class);
                self.member_of_object(lookup, &object, &Value::This(Rc::new(object.clone())), 1)
            }
            Value::Function(place, _) => {
                let object = Value::Object(*place, Rc::default());
                self.member_of_object(lookup, &object, &Value::Type(Rc::new(object.clone())), 0)
            }
            Value::Generic((unit, expr)) => {
                // No scope has this number, so the key is free to stand for the type parameter.
                let key = ScopeRef { unit: *unit, scope: ScopeId::MAX - expr };
                self.search(key, lookup, |resolver| resolver.member_of_generic(lookup, of, receiver))
            }
            Value::Tuple(_) => match lookup.name.parse() {
                Ok(index) => Meaning::of(library::part(of, index)),
                Err(_) => self.member_of_library(lookup, of),
            },
        }
    }

    pub(crate) fn bounds(&mut self, generic: &Value) -> Value {
        let Value::Generic((unit, expr)) = *generic else { return generic.clone() };
        let unit = self.unit(unit);
        let Expr::Generic { bounds } = unit.uses().expr(expr) else { return Value::Unknown };
        Value::union(self.instances(&unit, bounds).iter().cloned())
    }

    fn member_of_generic(&mut self, lookup: Lookup, generic: &Value, receiver: &Value) -> Meaning {
        let mut found = Vec::new();
        for bound in self.bounds(generic).parts() {
            found.extend(self.member_of_one(lookup, bound, receiver).found);
        }
        if found.is_empty() { Meaning::missing() } else { Meaning::sure(found) }
    }

    /// Searches the ancestors of an object's type, but for the first `skip` of them.
    pub(crate) fn member_of_object(&mut self, lookup: Lookup, of: &Value, receiver: &Value, skip: usize) -> Meaning {
        let (Value::Object(class, arguments), rules) = (of, lookup.from.rules) else { return Meaning::missing() };
        let ancestors = self.ancestors(*class);
        let mut context = Substitution::default();
        if let Some(Value::Object(_, generics)) = ancestors.first() {
            context.learn_each(generics, arguments);
        }
        let wants_all = rules.has_overloads() && matches!(lookup.want, Want::Callable | Want::Method);
        let mut meaning = Meaning::default();
        for (ancestor, distance) in ancestors.iter().zip(0..).skip(skip) {
            let mut own = self.declared_member(lookup, &ancestor.within(&context), receiver);
            // Where the overloads of one type could not be weighed, none of another type is sure either.
            if wants_all && own.is_open && own.is_found() {
                meaning.add(own);
                return meaning;
            }
            own.found.iter_mut().for_each(|found| found.distance = distance);
            meaning.add(own);
            if meaning.is_found() && !wants_all {
                break;
            }
        }
        if meaning.is_found() {
            return meaning;
        }
        rules.special.missing_member(self, lookup, of, receiver).unwrap_or_else(|| {
            // A subtype, a mixin or generated code may have it, unless the type is a library's at heart.
            let is_library = ancestors.iter().any(library::has_members) && !ancestors.contains(&Value::Unknown);
            Meaning { is_open: !is_library || !rules.has_closed_types, ..Meaning::default() }
        })
    }

    /// The members of this name that a type has without inheriting them.
    pub fn declared_member(&mut self, lookup: Lookup, of: &Value, receiver: &Value) -> Meaning {
        let class = match of {
            Value::Object(class, _) => *class,
            Value::Module(module) => return self.in_module(lookup, *module),
            _ => return Meaning::default(),
        };
        let has_overloads = self.unit(class.unit).rules.has_overloads();
        if has_overloads && self.name_of(class) == lookup.name && lookup.want != Want::Constructor {
            return Meaning::default();
        }
        let is_static = matches!(receiver, Value::Type(_));
        let area = SearchArea::Type { class, is_static, sees_tests: lookup.from.file.role == Role::Test };
        let thinned = self.thinned(lookup, area, |resolver| resolver.own_members(lookup, class, is_static));
        let mut meaning = Meaning { is_open: thinned.is_open, ..Meaning::default() };
        for in_scope in thinned.candidates.chunk_by(is_same_scope) {
            let (unit, mut bindings) = (&in_scope[0].0, in_scope.iter().map(|(_, binding)| *binding).collect());
            keep_reaching(&mut bindings, unit.uses(), None);
            meaning.add(self.member_bound(unit, &bindings, of, receiver, lookup.want));
        }
        match meaning {
            _ if meaning.is_found() => meaning,
            _ if thinned.is_open => Meaning::unknown(),
            _ if matches!(self.kind_of(class), ScopeKind::Type { .. }) => {
                meaning.add(self.through_globs(lookup, class));
                meaning
            }
            _ => meaning,
        }
    }

    fn own_members(&mut self, lookup: Lookup, class: ScopeRef, is_static: bool) -> Candidates {
        let (home, is_function) = (self.unit(class.unit), matches!(self.kind_of(class), ScopeKind::Function(_)));
        let own = home.uses().members_named(lookup.name, class.scope);
        let own = own.filter(|binding| !is_function || binding.from == MEMBER_ONLY);
        let mut candidates: Candidates = own.map(|binding| (home.clone(), *binding)).collect();
        match home.rules.extensions {
            Extensions::None | Extensions::NotFollowed => {}
            Extensions::Parts => {
                for &part in self.parts_of(class).iter().filter(|&&part| part != class) {
                    let unit = self.unit(part.unit);
                    candidates.extend(unit.uses().members_named(lookup.name, part.scope).map(|it| (unit.clone(), *it)));
                }
            }
            Extensions::Assigned if !candidates.is_empty() => {}
            _ => candidates.extend(self.added_members(lookup, class)),
        }
        candidates.retain(|(home, binding)| lookup.from.rules.special.admits(self, lookup, home, binding));
        // A class and its objects can each have a member of one name.
        let is_on_side = |it: &(Rc<Unit>, Binding)| (it.1.from == STATIC_MEMBER) == is_static;
        if candidates.iter().any(is_on_side) {
            candidates.retain(is_on_side);
        }
        keep_fitting(&mut candidates, |(_, binding)| binding.kind, lookup.want, home.rules);
        // A type's own method comes before that of an interface which a block implements for it.
        let is_inherent = |(unit, binding): &(Rc<Unit>, Binding)| match unit.uses().scope(binding.scope).kind {
            ScopeKind::Extension { implements, .. } => implements == UNKNOWN,
            _ => true,
        };
        if candidates.iter().any(is_inherent) {
            candidates.retain(is_inherent);
        }
        candidates
    }

    /// What the bindings of one scope are as members of `of`.
    pub(crate) fn member_bound(
        &mut self,
        unit: &Unit,
        bindings: &[Binding],
        of: &Value,
        receiver: &Value,
        want: Want,
    ) -> Meaning {
        let receiver = if let Value::Type(object) = receiver { object } else { receiver };
        let mut context = Substitution { receiver: Some(receiver.clone()), generics: Vec::new() };
        if let Some(first) = bindings.first() {
            context.learn(&self.this(unit.scope(first.scope)), of);
        }
        let mut meaning = self.bound(unit, bindings, want);
        let may_describe = unit.rules.special.may_be_descriptor(unit, bindings);
        for found in &mut meaning.found {
            let is_descriptor = may_describe && matches!(found.value, Value::Library(..));
            found.value = if is_descriptor { Value::Unknown } else { found.value.within(&context).bounded() };
        }
        meaning
    }

    pub fn name_of(&self, class: ScopeRef) -> Name {
        match self.kind_of(class) {
            ScopeKind::Type { name, .. } => self.unit(class.unit).uses().names.get(name).into(),
            _ => Name::default(),
        }
    }
}

fn is_same_scope((unit, binding): &(Rc<Unit>, Binding), (other_unit, other): &(Rc<Unit>, Binding)) -> bool {
    unit.id == other_unit.id && binding.scope == other.scope
}
