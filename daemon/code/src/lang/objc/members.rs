//! Finds the method, property or instance variable that a message or a dot means. The value of a method is what it
//! returns, since `cart.total` and `[cart total]` are the same.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::library::{self, LIBRARY};
use super::{SEMANTICS, classes};
use crate::model::uses::{Binding, BindingKind, MEMBER_ONLY, STATIC_MEMBER};
use crate::model::{Name, SymbolKind};
use crate::resolve::{Lookup, Meaning, Resolver, ScopeRef, SymbolId, Value, Want};

#[derive(Clone, Copy, PartialEq)]
enum Side {
    /// Class methods and class properties.
    Class,
    Instance,
    /// Instance variables, and those that properties make.
    Storage,
}

impl Side {
    fn of(binding: &Binding) -> Side {
        match (binding.kind, binding.from) {
            (_, STATIC_MEMBER) => Side::Class,
            (BindingKind::Function, _) | (_, MEMBER_ONLY) => Side::Instance,
            _ => Side::Storage,
        }
    }
}

/// None for a member of a struct, or of something unknown.
pub fn member(resolver: &mut Resolver, lookup: Lookup, of: &Value) -> Option<Meaning> {
    let (is_class, object) = match of {
        Value::Type(object) => (true, (**object).clone()),
        Value::Foreign(_, owner) if **owner == Value::Nothing => (true, LIBRARY.instance(of)),
        _ => (false, of.clone()),
    };
    let (ancestors, skipped, object) = match object.plain() {
        Value::Super(part) => (resolver.ancestors(*part), 1, Value::This(Rc::new(resolver.this(*part)))),
        Value::Object(part, _) if classes::is_part(resolver, *part) => (resolver.ancestors(*part), 0, object.clone()),
        Value::Library(class, _) => (classes::of_library(resolver, &class.name).into(), 0, object.clone()),
        _ => return None,
    };
    let levels = classes::levels(resolver, &ancestors);
    let levels = levels.get(skipped..).unwrap_or_default();
    let mut meaning = nearest(resolver, lookup, levels, if is_class { Side::Class } else { Side::Instance }, &object);
    if !meaning.is_found() && lookup.want == Want::Value {
        meaning = nearest(resolver, lookup, levels, Side::Storage, &object);
    }
    if meaning.is_found() {
        return Some(meaning);
    }
    let value = library::answer(resolver, lookup.from, lookup.name, &object, is_class);
    let (is_open, suspects) = (ancestors.contains(&Value::Unknown), in_library_categories(resolver, lookup.name));
    Some(Meaning { is_open, suspects, ..Meaning::of(value) })
}

/// The instance variable that a bare name means inside a part of a class.
pub fn instance_variable(resolver: &mut Resolver, lookup: Lookup, part: ScopeRef) -> Meaning {
    let (ancestors, object) = (resolver.ancestors(part), Value::This(Rc::new(resolver.this(part))));
    let levels = classes::levels(resolver, &ancestors);
    nearest(resolver, lookup, &levels, Side::Storage, &object)
}

/// All that the first class with such a member has under the name: a declaration and its body, a property and its getter.
fn nearest(resolver: &mut Resolver, lookup: Lookup, levels: &[Vec<ScopeRef>], side: Side, object: &Value) -> Meaning {
    let mut meaning = Meaning::default();
    for level in levels {
        for &part in level {
            let unit = resolver.unit(part.unit);
            let named = unit.uses().bindings_named(lookup.name, part.scope).iter();
            for binding in named.filter(|it| Side::of(it) == side && lookup.from.file.may_see(&unit.file)) {
                let mut own = resolver.member_bound(&unit, &[*binding], object, object, lookup.want);
                for method in own.found.iter_mut().filter(|_| binding.kind == BindingKind::Function) {
                    method.value = resolver.call(lookup.from, &method.value, &mut |_| Rc::default());
                }
                meaning.add(own);
            }
        }
        if meaning.is_found() {
            break;
        }
    }
    // Where one of them says `id`, another may say more.
    if meaning.found.iter().any(|it| !it.value.parts().contains(&Value::Unknown) && it.value != Value::Nothing) {
        meaning.found.iter_mut().filter(|it| it.value == Value::Unknown).for_each(|it| it.value = Value::Nothing);
    }
    meaning
}

#[derive(Default)]
struct InLibraryCategories(FxHashMap<Name, Vec<SymbolId>>);

/// What derives from a library's class is not known, so a category of any such class may answer a message.
fn in_library_categories(resolver: &mut Resolver, name: &str) -> Vec<SymbolId> {
    if let Some(known) = resolver.table::<InLibraryCategories>().0.get(name) {
        return known.clone();
    }
    let mut members = resolver.all_named(SEMANTICS.family, name);
    members.retain(|&(unit, index)| {
        let parent = resolver.symbol((unit, index)).parent.map(|parent| resolver.symbol((unit, parent)).clone());
        parent.is_some_and(|it| it.kind == SymbolKind::Impl && classes::is_of_library(resolver, &it.name))
    });
    resolver.table::<InLibraryCategories>().0.entry(name.into()).or_insert(members).clone()
}

/// The methods and properties of superclasses and protocols that a method stands for, nearest first.
pub fn overridden_by(resolver: &mut Resolver, method: SymbolId) -> Vec<SymbolId> {
    let (home, name) = (resolver.unit(method.0), resolver.symbol(method).name.clone());
    let Some(own) = home.binding_of(method.1).filter(|it| classes::is_part(resolver, home.scope(it.scope))) else {
        return Vec::new();
    };
    let (ancestors, mut found) = (resolver.ancestors(home.scope(own.scope)), Vec::new());
    for part in classes::levels(resolver, &ancestors).into_iter().skip(1).flatten() {
        let unit = resolver.unit(part.unit);
        let alike = unit.uses().bindings_named(&name, part.scope).iter().filter(|it| Side::of(it) == Side::of(&own));
        found.extend(alike.filter_map(|it| Some((unit.id, it.symbol?))));
    }
    found
}
