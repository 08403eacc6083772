//! `Deref`, blanket implementations, associated types, derived methods and macros.

use std::rc::Rc;

use super::crates::crate_named;
use super::library::{LIBRARY, MACROS};
use super::lower::extern_name;
use super::lower::macros::expansion_name;
use super::modules::crate_root;
use crate::model::uses::{Expr, ExprId, FILE_SCOPE, List, ScopeId, ScopeKind, Usage};
use crate::model::{SymbolKind, Words};
use crate::resolve::library::{self, Shape};
use crate::resolve::search::leads::{Candidate, Form, Position};
use crate::resolve::{
    Lookup, LooseMethod, Meaning, Operator, Referent, Resolver, ScopeRef, SpecialRules, UnboundName, Unit, Value, Want,
};

/// Methods that give a value of their own type, and are mostly derived.
const COPIERS: Words = &["clone", "to_owned", "default"];
const PIN_METHODS: Words = &["as_mut", "as_ref", "get_mut", "get_unchecked_mut", "project"];
/// Functions and methods that give an `Option` or a `Result` of the type argument that they are written with.
const CASTS: Words =
    &["get", "get_mut", "remove", "downcast", "downcast_ref", "downcast_mut", "parse", "from_str", "from_slice"];

pub struct Rules;

impl SpecialRules for Rules {
    /// A call means a method, even that of a trait, before it means a field.
    fn member(&self, resolver: &mut Resolver, lookup: Lookup, of: &Value, receiver: &Value) -> Option<Meaning> {
        let applies = lookup.want == Want::Callable && matches!(of, Value::Object(..));
        let method =
            applies.then(|| resolver.member_of_object(Lookup { want: Want::Method, ..lookup }, of, receiver, 0));
        method.filter(Meaning::is_found)
    }

    fn missing_member(&self, resolver: &mut Resolver, lookup: Lookup, of: &Value, _: &Value) -> Option<Meaning> {
        let class = of.classes().next()?;
        if matches!(lookup.want, Want::Type | Want::Method) || COPIERS.contains(&lookup.name) {
            return Some(Meaning::missing());
        }
        let through_deref = resolver.search(class, lookup, |resolver| {
            match associated(resolver, lookup.from, of, "Target").unwrap_or(Value::Unknown) {
                target @ Value::Library(..) if LIBRARY.is_usual_method(lookup.name) => resolver.member(lookup, &target),
                target => resolver.find_member(lookup, &target),
            }
        });
        Some(if through_deref.is_found() { through_deref } else { Meaning::missing() })
    }

    fn last_resort(&self, resolver: &mut Resolver, lookup: Lookup, of: &Value) -> Option<Meaning> {
        let is_known = matches!(of.plain(), Value::Object(..) | Value::Function(..) | Value::Generic(_));
        (lookup.want == Want::Callable && is_known)
            .then(|| by_blanket(resolver, lookup, of).unwrap_or_else(Meaning::missing))
    }

    fn stand_in(&self, Lookup { name, .. }: Lookup, of: &Value, is_open: bool) -> Option<Value> {
        let own = match of {
            _ if COPIERS.contains(&name) && of.classes().next().is_some() => LIBRARY.instance(of),
            // `self` may be pinned, and a projection has the same fields.
            Value::This(_) if is_open && PIN_METHODS.contains(&name) => of.clone(),
            _ => return None,
        };
        Some(Value::Foreign(name.into(), Rc::new(own)))
    }

    fn missing_in_module(&self, resolver: &mut Resolver, lookup: Lookup, module: ScopeRef) -> Option<Meaning> {
        let unit = resolver.unit(module.unit);
        match lookup.want {
            _ if lookup.name == "super" => Some(Meaning::of(resolver.import(&unit, lookup.name, 0))),
            Want::Macro | Want::Any => macro_named(resolver, &unit, lookup.name),
            _ => None,
        }
    }

    fn operate(&self, resolver: &mut Resolver, from: &Unit, operator: Operator, of: &Value) -> Option<Value> {
        match (operator, of) {
            // `Self(1)`.
            (Operator::Call, Value::This(_)) => Some(of.clone()),
            (Operator::Call, Value::Foreign(_, own)) if matches!(own.plain(), Value::Object(..)) => {
                Some((**own).clone())
            }
            _ if !matches!(of.plain(), Value::Object(..)) => None,
            (Operator::Index, _) => associated(resolver, from, of, "Output"),
            (Operator::AsCollection, _) => {
                let items = associated(resolver, from, of, "Item").map(|item| LIBRARY.object("list", [item]));
                items.or_else(|| associated(resolver, from, of, "Target").filter(|it| matches!(it, Value::Library(..))))
            }
            (Operator::Await, _) => {
                // A type that has `Output` and none of these has it for an operator.
                let has = |name| resolver.find_member(Lookup { from, name, want: Want::Method }, of).is_found();
                ["poll", "into_future"].into_iter().any(has).then(|| associated(resolver, from, of, "Output")).flatten()
            }
            (Operator::Call | Operator::Iterate, _) => None,
        }
    }

    fn call(&self, resolver: &mut Resolver, unit: &Unit, callee: ExprId, arguments: List) -> Option<Value> {
        match unit.uses().expr(callee) {
            Expr::Apply { of, arguments: types } => {
                let is_cast = unit.uses().last_name(of).is_some_and(|name| CASTS.contains(&name))
                    && !matches!(resolver.value(unit, of), Value::Function(..));
                is_cast.then(|| LIBRARY.object("Option", resolver.instances(unit, types).iter().cloned()))
            }
            Expr::Name { usage: Usage::Macro, .. } | Expr::Member { usage: Usage::Macro, .. } => {
                let path = resolver.value(unit, callee);
                let (name, module) = (path.library_name()?, path.library_module()?);
                let known = MACROS.iter().find(|known| known.names.contains(&name) && known.is_in(&module));
                let gives = known.and_then(|known| known.call);
                Some(
                    gives.map_or(Value::Unknown, |it| {
                        resolver.given(unit, it, &path, &mut |it| it.values(unit, arguments))
                    }),
                )
            }
            _ => None,
        }
    }

    fn destructure(&self, pattern: &Value, whole: &Value) -> Option<Value> {
        match pattern.library_name()? {
            "Some" | "Ok" | "Ready" => Some(library::unwrapped(whole)),
            "Err" => whole.shape().map(|_| library::held(whole, 1)),
            // `State(state): State<App>`.
            name if matches!(whole.shape(), Some(Shape::Pointer(_))) && whole.library_name() == Some(name) => {
                Some(library::held(whole, 0))
            }
            _ => None,
        }
    }

    fn may_mean(&self, form: Form, candidate: &Candidate) -> Option<bool> {
        let Candidate { symbol, is_member, .. } = *candidate;
        match form.position {
            Position::Bare(usage) => {
                let is_apt = usage == Usage::Import || (usage == Usage::Macro) == (symbol.kind == SymbolKind::Macro);
                Some(!is_member && is_apt || symbol.kind == SymbolKind::Variant)
            }
            Position::Member { is_path, .. } => form.by_call_or_not(candidate).or(Some(is_member || is_path)),
            _ => None,
        }
    }
}

/// A macro, a crate of the workspace, or a library's.
pub fn unbound(resolver: &mut Resolver, unit: &Unit, unbound: UnboundName) -> Meaning {
    if unbound.want == Want::Macro {
        // `#[macro_use]` may bring it from another crate of ours.
        let foreign = || Meaning { is_open: true, ..Meaning::of(Value::foreign(unbound.name)) };
        return macro_named(resolver, unit, unbound.name).unwrap_or_else(foreign);
    }
    match crate_named(resolver.files, &unit.file, unbound.name) {
        Some((module, name)) => Meaning::of(resolver.module_value(module, &name)),
        None => renamed_in_root(resolver, unit, unbound).unwrap_or_else(|| resolver.unbound_global(unit, unbound)),
    }
}

/// The crate to which the root of a file's own gives this name, by `extern crate .. as`.
fn renamed_in_root(resolver: &mut Resolver, unit: &Unit, unbound: UnboundName) -> Option<Meaning> {
    let name = extern_name(unbound.name);
    if resolver.files_mentioning(unit.rules.family, &name).is_empty() {
        return None;
    }
    let root = resolver.load(&crate_root(resolver.files, &unit.file));
    let meaning = resolver.declared_in(root.scope(FILE_SCOPE), Lookup { from: unit, name: &name, want: unbound.want });
    meaning.is_found().then_some(meaning)
}

/// A value of an associated type.
fn associated(resolver: &mut Resolver, from: &Unit, of: &Value, name: &str) -> Option<Value> {
    let class = resolver.find_member(Lookup { from, name, want: Want::Type }, of);
    class.is_found().then(|| LIBRARY.instance(&class.value()))
}

/// A `macro_rules!` is seen by the rest of its file, and through `#[macro_use]` by the rest of its crate.
fn macro_named(resolver: &mut Resolver, from: &Unit, name: &str) -> Option<Meaning> {
    let mut macros = resolver.all_named(from.rules.family, name);
    macros.retain(|&symbol| resolver.symbol(symbol).kind == SymbolKind::Macro);
    if macros.iter().any(|(unit, _)| *unit == from.id) {
        macros.retain(|(unit, _)| *unit == from.id);
    } else if !macros.is_empty() {
        let root = crate_root(resolver.files, &from.file);
        macros.retain(|(unit, _)| crate_root(resolver.files, &resolver.unit(*unit).file) == root);
    }
    let home = resolver.unit(macros.first().filter(|first| macros.iter().all(|other| other.0 == first.0))?.0);
    let expansions = home.uses().bindings_of(&expansion_name(name));
    let expansion = expansions.first().filter(|_| expansions.len() == macros.len());
    let value = expansion.map_or(Value::Unknown, |expansion| resolver.value(&home, expansion.value));
    Some(Meaning::sure(
        macros.iter().map(|&it| Referent { symbol: Some(it), value: value.clone(), distance: 0 }).collect(),
    ))
}

/// A method that the receiver's type lacks, and that the one trait in scope which has it gives to all types.
fn by_blanket(resolver: &mut Resolver, lookup: Lookup, of: &Value) -> Option<Meaning> {
    let methods = resolver.loose_methods(lookup.from, lookup.name);
    let mut traits: Vec<ScopeRef> = methods.iter().map(|method| method.place).collect();
    traits
        .retain(|&it| matches!(resolver.kind_of(it), ScopeKind::Type { .. }) && resolver.is_in_scope(lookup.from, it));
    let [declaring] = traits[..] else { return None };
    // A type parameter without bounds has its trait from the `where` clause of a method.
    let bounds = matches!(of.plain(), Value::Generic(_)).then(|| resolver.bounds(of.plain()));
    if bounds.iter().flat_map(Value::parts).any(library::has_members) {
        return None;
    }
    let blanket = if bounds == Some(Value::Nothing) { None } else { Some(blanket_of(resolver, declaring)?) };
    let of_block = |place: ScopeRef| methods.iter().find(|method| method.place == place);
    let LooseMethod { unit, binding, .. } = blanket.and_then(of_block).or_else(|| of_block(declaring))?;
    Some(resolver.member_bound(unit, &[*binding], of, of, lookup.want))
}

/// An `impl<T> Trait for T`, which has to stand in the trait's crate and nearly always stands in its file.
fn blanket_of(resolver: &mut Resolver, declaring: ScopeRef) -> Option<ScopeRef> {
    let unit = resolver.unit(declaring.unit);
    (0..unit.uses().scopes.len() as ScopeId).map(|scope| unit.scope(scope)).find(|&place| {
        let ScopeKind::Extension { implements, .. } = resolver.kind_of(place) else { return false };
        resolver.value(&unit, implements).classes().any(|class| class == declaring)
            && matches!(resolver.this(place), Value::Generic(_))
    })
}
