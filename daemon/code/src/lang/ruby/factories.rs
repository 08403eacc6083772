//! What the factories of tests make.

use rustc_hash::FxHashMap;

use super::SEMANTICS;
use super::marks::{FACTORY, factory_binding};
use crate::model::Name;
use crate::model::uses::*;
use crate::resolve::{Resolver, Unit, Value};

#[derive(Default)]
struct Made(FxHashMap<Name, Value>);

/// The value of `create(:story)`, unless that is a method of ours.
pub(super) fn made(resolver: &mut Resolver, unit: &Unit, maker: ExprId, arguments: List) -> Option<Value> {
    let Expr::Labelled { label, .. } = unit.uses().expr(*unit.uses().list(arguments).first()?) else { return None };
    if resolver.resolve(unit, maker).symbols().next().is_some() {
        return None;
    }
    let name = factory_binding(unit.uses().names.get(label));
    if let Some(known) = resolver.table::<Made>().0.get(name.as_str()) {
        return Some(known.clone());
    }
    let mut objects = Vec::new();
    for file in resolver.files_mentioning(SEMANTICS.family, FACTORY).iter() {
        let home = resolver.load(file);
        objects.extend(home.uses().bindings_of(&name).iter().map(|factory| resolver.value(&home, factory.value)));
    }
    let object = if objects.len() == 1 { objects.remove(0) } else { Value::Unknown };
    Some(resolver.table::<Made>().0.entry(name.into()).or_insert(object).clone())
}
