//! The order in which Ruby looks for a method: what a class prepends, the class, what it includes, and its superclass.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::classes::{self, Class, Holder, Side, UNKNOWN_CLASS};
use super::marks::{INCLUDE, INCLUDED, INCLUDED_BLOCK, PREPEND};
use super::{constants, library};
use crate::model::uses::{ExprId, ScopeKind};
use crate::model::{Name, Words};
use crate::resolve::{Resolver, Unit, Value};

const MAX_ANCESTORS: usize = 128;
/// What every object derives from, and before that every class.
const ROOTS: Words = &["Class", "Module", "Object", "Kernel", "BasicObject"];

#[derive(Default)]
struct Chains(FxHashMap<Holder, Rc<[Holder]>>);

/// Without the roots that all classes share.
pub(super) fn of(resolver: &mut Resolver, holder: &Holder) -> Rc<[Holder]> {
    if let Some(known) = resolver.table::<Chains>().0.get(holder) {
        return known.clone();
    }
    keep(resolver, holder, vec![holder.clone()]);
    let chain = resolver.descend(|resolver| build(resolver, holder));
    keep(resolver, holder, chain.unwrap_or_else(|| vec![holder.clone(), Holder::new(UNKNOWN_CLASS, holder.side)]))
}

pub(super) fn with_roots(resolver: &mut Resolver, holder: &Holder) -> Vec<Holder> {
    let mut chain = of(resolver, holder).to_vec();
    for root in &ROOTS[if holder.side == Side::Class { 0 } else { 2 }..] {
        chain.extend(of(resolver, &Holder::new(root, Side::Objects)).iter().cloned());
    }
    chain
}

pub(super) fn is_root(path: &str) -> bool {
    ROOTS.contains(&path)
}

fn keep(resolver: &mut Resolver, holder: &Holder, chain: Vec<Holder>) -> Rc<[Holder]> {
    let chain: Rc<[Holder]> = chain.into();
    resolver.table::<Chains>().0.insert(holder.clone(), chain.clone());
    chain
}

fn build(resolver: &mut Resolver, holder: &Holder) -> Vec<Holder> {
    let (class, mut chain) = (classes::class(resolver, &holder.path), vec![holder.clone()]);
    let superclass = superclass(resolver, &class).or_else(|| library::superclass(&holder.path).map(Name::from));
    if let Some(path) = &superclass {
        chain.extend(of(resolver, &Holder::new(path, holder.side)).iter().filter(|it| *it != holder).cloned());
    }
    if holder.side == Side::Class {
        let mixins = of(resolver, &Holder::new(&holder.path, Side::Objects));
        let own = mixins.iter().take_while(|it| Some(&it.path) != superclass.as_ref());
        for mixin in Vec::from_iter(own).into_iter().rev() {
            let (is_other, own_side) = (mixin.path != holder.path, Holder::new(&mixin.path, Side::Class));
            let mixin = classes::class(resolver, &mixin.path);
            for (_, (unit, mark)) in mixin.marks(Side::Objects).filter(|(name, _)| *name == INCLUDED) {
                let module = path_of(resolver, unit, mark.value);
                // A concern need not have class methods.
                if !classes::class(resolver, &module).fragments.is_empty() {
                    mix_in(resolver, &mut chain, holder, &Holder::new(&module, Side::Objects), false);
                }
            }
            if is_other && mixin.marks(Side::Objects).any(|(name, _)| name == INCLUDED_BLOCK) {
                mix_in(resolver, &mut chain, holder, &own_side, false);
            }
        }
    }
    for (name, (unit, mark)) in class.marks(holder.side).filter(|(name, _)| matches!(*name, INCLUDE | PREPEND)) {
        // The name of a mixin is looked up in the ancestors so far.
        keep(resolver, holder, chain.clone());
        let module = path_of(resolver, unit, mark.value);
        mix_in(resolver, &mut chain, holder, &Holder::new(&module, Side::Objects), name == PREPEND);
    }
    if chain.len() > MAX_ANCESTORS {
        chain.truncate(MAX_ANCESTORS);
        chain.push(Holder::new(UNKNOWN_CLASS, holder.side));
    }
    chain
}

fn mix_in(resolver: &mut Resolver, chain: &mut Vec<Holder>, holder: &Holder, module: &Holder, is_prepended: bool) {
    if chain.len() > MAX_ANCESTORS {
        return;
    }
    let added = of(resolver, module);
    let added = Vec::from_iter(added.iter().filter(|it| !chain.contains(it)).cloned());
    let at = if is_prepended { 0 } else { chain.iter().position(|it| it == holder).map_or(0, |at| at + 1) };
    chain.splice(at..at, added);
}

/// The path of the class that an expression is.
fn path_of(resolver: &mut Resolver, unit: &Unit, expr: ExprId) -> Name {
    let value = match constants::meaning(resolver, unit, expr) {
        // It was not found, and yet may be one of ours.
        Some(meaning) if meaning.symbols().next().is_none() && !meaning.suspects.is_empty() => Value::Unknown,
        Some(meaning) => meaning.value(),
        None => resolver.value(unit, expr),
    };
    Holder::of(resolver, &value).filter(|it| it.side == Side::Class).map_or(UNKNOWN_CLASS.into(), |it| it.path)
}

fn superclass(resolver: &mut Resolver, class: &Class) -> Option<Name> {
    let mut found = None;
    for &place in &class.fragments {
        let (unit, ScopeKind::Type { supertypes, .. }) = (resolver.unit(place.unit), resolver.kind_of(place)) else {
            continue;
        };
        for &base in unit.uses().list(supertypes) {
            let path = path_of(resolver, &unit, base);
            // Namesakes in programs that never meet may derive from different classes.
            if found.replace(path.clone()).is_some_and(|earlier| earlier != path) {
                return Some(UNKNOWN_CLASS.into());
            }
        }
    }
    found.filter(|path| !is_root(path))
}
