//! Members that are given to a type from outside it: by `impl` blocks, extensions, prototypes and further parts.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::{
    Candidates, Extensions, Family, Lookup, Meaning, Resolver, ScopeRef, SourceFile, Unit, UnitId, Value, Want, library,
};
use crate::model::Name;
use crate::model::uses::*;

/// A function that is declared in an interface, or in a block that extends something other than a type of ours.
#[derive(Clone)]
pub(crate) struct LooseMethod {
    pub unit: Rc<Unit>,
    pub binding: Binding,
    pub place: ScopeRef,
}

#[derive(Default)]
struct LooseMethods(FxHashMap<(Family, Name), Rc<[LooseMethod]>>);

/// The bindings of one name in one file, by the type that they may add to.
#[derive(Default)]
struct Additions {
    by_target: FxHashMap<ScopeRef, Vec<Binding>>,
    /// Those that stand in a class, by its name.
    by_class_name: FxHashMap<Name, Vec<Binding>>,
}

#[derive(Default)]
struct AdditionsByFile(FxHashMap<(UnitId, Name), Rc<Additions>>);

impl Resolver<'_> {
    pub(crate) fn member_of_library(&mut self, lookup: Lookup, of: &Value) -> Meaning {
        let Lookup { from, name, want } = lookup;
        if let Some(held) = library::pointee(of, name) {
            return self.find_member(lookup, held);
        }
        let (mut meaning, extensions) = (Meaning::default(), from.rules.extensions);
        let methods = if extensions == Extensions::Blocks { self.loose_methods(from, name) } else { Vec::new() };
        for LooseMethod { unit, binding, place } in methods {
            let own = self.this(place);
            if is_same_library_type(&own, of) {
                meaning.add(self.member_bound(&unit, &[binding], of, &from.rules.library.instance(of), want));
            } else if self.may_extend(from, place, &own, of) {
                meaning.suspects.extend(binding.symbol.map(|index| (unit.id, index)));
            }
        }
        if meaning.is_found() {
            meaning.suspects.clear();
            return meaning;
        }
        // A wrapper that is not known to do so may pass the member on to what it holds.
        if let Value::Library(holder, held) = of
            && from.rules.library.may_pass_on(holder, name)
        {
            let is_unknown = holder.shape().is_none();
            for held in held.iter().filter(|it| it.classes().next().is_some() || is_unknown && library::holds_ours(it))
            {
                let inner = self.find_member(lookup, held);
                meaning.suspects.extend(inner.symbols().chain(inner.suspects.iter().copied()));
            }
        }
        Meaning { is_open: matches!(extensions, Extensions::Reopened | Extensions::NotFollowed), ..meaning }
    }

    /// Whether a trait, or an extension of `own`, may apply to a library's value that is not plainly of that type.
    fn may_extend(&mut self, from: &Unit, place: ScopeRef, own: &Value, of: &Value) -> bool {
        let ScopeKind::Extension { implements, .. } = self.kind_of(place) else { return self.is_in_scope(from, place) };
        match own {
            Value::Generic(_) | Value::Unknown => true,
            Value::Tuple(_) => matches!(of, Value::Tuple(_)),
            Value::Library(class, _) => {
                // A `String` has the methods of `str`, and the type of a literal is known only roughly.
                let implemented = self.value(&self.unit(place.unit), implements);
                of.library_name()
                    .is_some_and(|given| given == class.name || matches!(given, "string" | "number" | "list"))
                    || implemented.classes().any(|declaring| self.is_in_scope(from, declaring))
            }
            _ => false,
        }
    }

    /// Those that `from` may see.
    pub(crate) fn loose_methods(&mut self, from: &Unit, name: &str) -> Vec<LooseMethod> {
        let key = (from.rules.family, Name::from(name));
        let all = self.table::<LooseMethods>().0.get(&key).cloned().unwrap_or_else(|| {
            let mut methods = Vec::new();
            for file in self.files_defining(from.rules.family, name).iter() {
                let unit = self.load(file);
                for &binding in unit.uses().bindings_of(name).iter().filter(|it| it.kind == BindingKind::Function) {
                    let place = unit.scope(binding.scope);
                    let is_loose = match self.kind_of(place) {
                        ScopeKind::Type { is_interface, .. } => is_interface,
                        ScopeKind::Extension { .. } => !matches!(self.this(place), Value::Object(..)),
                        _ => false,
                    };
                    methods.extend(is_loose.then(|| LooseMethod { unit: unit.clone(), binding, place }));
                }
            }
            self.table::<LooseMethods>().0.entry(key).or_insert(methods.into()).clone()
        });
        all.iter().filter(|method| from.file.may_see(&method.unit.file)).cloned().collect()
    }

    /// Whether a file spells the name of a trait, or imports it with everything else from some module.
    pub(crate) fn is_in_scope(&mut self, from: &Unit, declaring: ScopeRef) -> bool {
        let name = self.name_of(declaring);
        from.uses().names.find(&name).is_some()
            || from.uses().globs.chunk_by(|a, b| a.scope == b.scope).any(|globs| {
                let place = from.scope(globs[0].scope);
                self.through_globs(Lookup { from, name: &name, want: Want::Type }, place)
                    .value()
                    .classes()
                    .any(|class| class == declaring)
            })
    }

    /// The members of this name that extensions of a type, or further parts of it, give it.
    pub(crate) fn added_members(&mut self, lookup: Lookup, class: ScopeRef) -> Candidates {
        let (home, class_name) = (self.unit(class.unit), self.name_of(class));
        let (family, reopens) = (home.rules.family, home.rules.extensions == Extensions::Reopened);
        let mut units = vec![home.clone()];
        if !class_name.is_empty() {
            let near = if reopens {
                self.files_defining(family, &class_name)
            } else {
                self.files_mentioning(family, &class_name)
            };
            let definers = self.files_defining(family, lookup.name);
            let (few, many) = if near.len() < definers.len() { (near, definers) } else { (definers, near) };
            let is_both = |file: &&SourceFile| many.binary_search_by(|other| other.path.cmp(&file.path)).is_ok();
            let is_other =
                |file: &&SourceFile| **file != home.file && (lookup.from.file.may_see(file) || home.file.may_see(file));
            units.extend(few.iter().filter(is_both).filter(is_other).map(|file| self.load(file)));
        }
        let mut added = Candidates::new();
        for unit in units {
            let Some(additions) = self.additions(&unit, lookup.name) else { continue };
            let is_part =
                |it: &&Binding| unit.scope(it.scope) != class && self.is_reopening(unit.scope(it.scope), class);
            let parts =
                additions.by_class_name.get(&class_name).filter(|_| reopens).into_iter().flatten().filter(is_part);
            let extensions = additions.by_target.get(&class).into_iter().flatten();
            added.extend(extensions.chain(parts).map(|binding| (unit.clone(), *binding)));
        }
        added
    }

    fn additions(&mut self, unit: &Unit, name: &str) -> Option<Rc<Additions>> {
        let bindings = Some(unit.uses().bindings_of(name)).filter(|bindings| !bindings.is_empty())?;
        let key = (unit.id, Name::from(name));
        if let Some(known) = self.table::<AdditionsByFile>().0.get(&key) {
            return Some(known.clone());
        }
        let mut additions = Additions::default();
        for binding in bindings {
            let place = unit.scope(binding.scope);
            match self.kind_of(place) {
                ScopeKind::Extension { .. } => {
                    self.this(place).classes().for_each(|it| additions.by_target.entry(it).or_default().push(*binding));
                }
                ScopeKind::Type { .. } => {
                    additions.by_class_name.entry(self.name_of(place)).or_default().push(*binding)
                }
                _ => {}
            }
        }
        Some(self.table::<AdditionsByFile>().0.entry(key).or_insert(additions.into()).clone())
    }

    /// The definitions that make up a type. Empty if there is but one.
    pub fn parts_of(&mut self, class: ScopeRef) -> Rc<[ScopeRef]> {
        self.unit(class.unit).rules.special.parts(self, class).unwrap_or_default()
    }

    /// The definition that stands for all parts of a type.
    pub fn whole(&mut self, class: ScopeRef) -> ScopeRef {
        self.unit(class.unit).rules.special.parts(self, class).and_then(|parts| parts.first().copied()).unwrap_or(class)
    }

    fn is_reopening(&self, a: ScopeRef, b: ScopeRef) -> bool {
        let path = |class: ScopeRef| -> Vec<Name> {
            let unit = self.unit(class.unit);
            let name = |scope| match unit.uses().scope(scope).kind {
                ScopeKind::Type { name, .. } | ScopeKind::Namespace { path: name } => {
                    Some(unit.uses().names.get(name).into())
                }
                _ => None,
            };
            unit.uses().scopes_from(class.scope).filter_map(name).collect()
        };
        path(a) == path(b)
    }
}

/// Whether an extension of the library's type `own` applies to `other`.
fn is_same_library_type(own: &Value, other: &Value) -> bool {
    let is_alike = |(own, other): (&Value, &Value)| match (own, other) {
        (Value::Generic(_) | Value::Unknown, _) => true,
        (Value::Object(own, _), other) => other.classes().any(|other| other == *own),
        _ => is_same_library_type(own, other),
    };
    match (own, other) {
        (Value::Library(own, expected), Value::Library(name, given)) => {
            own.name == name.name && expected.iter().zip(given.iter()).all(is_alike)
        }
        (Value::Library(own, _), Value::Foreign(name, _)) => own.name == *name,
        _ => false,
    }
}
