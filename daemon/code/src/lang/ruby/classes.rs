//! What a class is made of. It is known by its dotted path, since any file may reopen it.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::constants;
use super::marks::{MARK, SELF, SINGLETON, is_named};
use crate::model::Name;
use crate::model::uses::*;
use crate::resolve::{Resolver, ScopeRef, Unit, UnitId, Value};

/// The path of a class that could not be worked out.
pub(super) const UNKNOWN_CLASS: &str = "?";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Side {
    Objects,
    Class,
}

/// A table of methods: that for the objects of a class, or that for the class itself.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Holder {
    pub path: Name,
    pub side: Side,
}

pub(super) type Member = (Rc<Unit>, Binding);

/// All the places that open one class. A library's has none, unless we reopen it.
#[derive(Default)]
pub(super) struct Class {
    pub fragments: Vec<ScopeRef>,
    pub is_module: bool,
    /// Methods, and instance variables with their `@`.
    members: FxHashMap<(Side, Name), Vec<Member>>,
    /// In the order of the files and of their text.
    marks: Vec<(Side, Member)>,
}

#[derive(Default)]
struct Classes(FxHashMap<Name, Rc<Class>>);

/// The bindings that belong to each class of a file.
type Layout = FxHashMap<ScopeId, Vec<(Side, Binding)>>;

#[derive(Default)]
struct Layouts(FxHashMap<UnitId, Rc<Layout>>);

impl Holder {
    pub fn new(path: &str, side: Side) -> Holder {
        Holder { path: path.into(), side }
    }

    /// Where the methods of a value are sought first. None if its class is not known.
    pub fn of(resolver: &mut Resolver, value: &Value) -> Option<Holder> {
        match value {
            Value::This(inner) => Holder::of(resolver, inner),
            Value::Object(place, _) => Some(Holder { path: path_of(resolver, *place), side: Side::Objects }),
            Value::Type(object) => {
                let holder = Holder::of(resolver, object).filter(|it| it.side == Side::Objects)?;
                Some(Holder { side: Side::Class, ..holder })
            }
            Value::Namespace(paths) => Some(Holder::new(paths.last()?, Side::Class)),
            Value::Library(..) => Some(Holder::new(super::library::core_class(value)?, Side::Objects)),
            _ => None,
        }
    }

    /// The holder of the methods that a scope defines.
    pub fn of_scope(resolver: &mut Resolver, unit: &Unit, scope: ScopeId) -> Holder {
        let (class, side) = class_around(unit.uses(), scope);
        Holder { path: path_of(resolver, unit.scope(class)), side }
    }
}

impl Class {
    pub fn members(&self, side: Side, name: &str) -> &[Member] {
        self.members.get(&(side, name.into())).map_or(&[], Vec::as_slice)
    }

    pub fn marks(&self, side: Side) -> impl Iterator<Item = (&str, &Member)> {
        let own = self.marks.iter().filter(move |(own, _)| *own == side);
        own.map(|(_, mark)| (mark.0.uses().names.get(mark.1.name), mark))
    }
}

pub(super) fn scope_name(uses: &Uses, scope: ScopeId) -> Option<&str> {
    if let ScopeKind::Type { name, .. } = uses.scope(scope).kind { Some(uses.names.get(name)) } else { None }
}

/// The class that a scope lies in, or else the file, and the side of it.
pub(super) fn class_around(uses: &Uses, scope: ScopeId) -> (ScopeId, Side) {
    let mut side = Side::Objects;
    for scope in uses.scopes_from(scope) {
        match scope_name(uses, scope) {
            Some(SINGLETON) => side = Side::Class,
            Some(_) => return (scope, side),
            None => {}
        }
    }
    (FILE_SCOPE, side)
}

/// A class without a name, and the top level of a file, go by their place.
pub(super) fn path_of(resolver: &mut Resolver, place: ScopeRef) -> Name {
    let unit = resolver.unit(place.unit);
    match scope_name(unit.uses(), place.scope) {
        Some(name) if is_named(name) => constants::nesting(resolver, &unit, place.scope).swap_remove(0),
        _ => compact_str::format_compact!("#{}:{}", place.unit, place.scope),
    }
}

fn nameless_at(path: &str) -> Option<ScopeRef> {
    let (unit, scope) = path.strip_prefix('#')?.split_once(':')?;
    Some(ScopeRef { unit: unit.parse().ok()?, scope: scope.parse().ok()? })
}

pub(super) fn class(resolver: &mut Resolver, path: &str) -> Rc<Class> {
    if let Some(known) = resolver.table::<Classes>().0.get(path) {
        return known.clone();
    }
    let fragments = nameless_at(path).map_or_else(|| constants::fragments(resolver, path), |place| vec![place]);
    let mut class = Class::default();
    // What a test mixes into a class of production code is not there for other code.
    let is_for_tests = fragments.iter().all(|place| resolver.unit(place.unit).is_test(None));
    for &place in &fragments {
        let unit = resolver.unit(place.unit);
        class.is_module |= matches!(resolver.kind_of(place), ScopeKind::Type { is_interface: true, .. });
        for &(side, binding) in layout(resolver, &unit).get(&place.scope).into_iter().flatten() {
            if binding.kind != MARK {
                let name = unit.uses().names.get(binding.name);
                class.members.entry((side, name.into())).or_default().push((unit.clone(), binding));
            } else if is_for_tests || !unit.is_test(None) {
                class.marks.push((side, (unit.clone(), binding)));
            }
        }
    }
    class.fragments = fragments;
    resolver.table::<Classes>().0.entry(path.into()).or_insert(class.into()).clone()
}

fn layout(resolver: &mut Resolver, unit: &Unit) -> Rc<Layout> {
    let gather = || {
        let (uses, mut all) = (unit.uses(), FxHashMap::<ScopeId, Vec<_>>::default());
        for binding in &uses.bindings {
            if let Some((class, side)) = home_of(uses, binding) {
                all.entry(class).or_default().push((side, *binding));
            }
        }
        all.values_mut().for_each(|bindings| bindings.sort_by_key(|(_, binding)| binding.at));
        Rc::new(all)
    };
    resolver.table::<Layouts>().0.entry(unit.id).or_insert_with(gather).clone()
}

/// The class that has a method, a mark or an instance variable. None for any other binding.
pub(super) fn home_of(uses: &Uses, binding: &Binding) -> Option<(ScopeId, Side)> {
    let name = uses.names.get(binding.name);
    let is_own = matches!(binding.kind, BindingKind::Function | BindingKind::Alias | MARK);
    // An assignment gives its variable to the `self` around it, and `attr_reader` to the objects of the class.
    if is_own || name.starts_with('@') && binding.from != MEMBER_ONLY {
        return Some(class_around(uses, binding.scope));
    } else if !name.starts_with('@') {
        return None;
    }
    match uses.expr(uses.bindings_named(SELF, binding.scope).first()?.value) {
        Expr::This(class) => Some((class, Side::Objects)),
        Expr::TypeOf(of) if let Expr::This(class) = uses.expr(of) => Some((class, Side::Class)),
        _ => None,
    }
}
