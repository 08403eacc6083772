//! The members that a type has from outside: extension methods, and those of implicit classes and conversions.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::library::LIBRARY;
use super::lookup::{self, NameSite};
use super::lower::{ENRICHED, conversion_mark};
use crate::lang::kotlin::overloads::receiver_label;
use crate::model::Name;
use crate::model::uses::{FILE_SCOPE, ScopeKind};
use crate::resolve::{
    Conformance, Family, Lookup, MAX_NAMESAKES, Meaning, Referent, Resolver, ScopeRef, Substitution, SymbolId, Value,
    Want,
};

/// How many additions of one name are compared with a receiver.
const MAX_COMPARED: usize = 4 * MAX_NAMESAKES;

struct Addition {
    symbol: SymbolId,
    /// A value of the type that it is for.
    receiver: Value,
    value: Value,
    /// What has to be in scope: the extension or its implicit class. None for a conversion, which is not followed.
    carrier: Option<SymbolId>,
}

#[derive(Default)]
struct ByName(FxHashMap<Name, Rc<[Addition]>>);

#[derive(Default)]
struct Conversions(FxHashMap<ScopeRef, bool>);

fn named(resolver: &mut Resolver, family: Family, name: &str) -> Rc<[Addition]> {
    if let Some(known) = resolver.table::<ByName>().0.get(name) {
        return known.clone();
    }
    let all = resolver.all_named(family, name).into_iter().filter_map(|it| addition(resolver, family, it)).collect();
    resolver.table::<ByName>().0.entry(name.into()).or_insert(all).clone()
}

fn addition(resolver: &mut Resolver, family: Family, symbol: SymbolId) -> Option<Addition> {
    let unit = resolver.unit(symbol.0);
    let binding = unit.binding_of(symbol.1)?;
    if let Some(function) = super::calls::extension(&unit, binding.value) {
        let (receiver, value) = applied(resolver, function, &Substitution::default());
        return Some(Addition { symbol, receiver, value, carrier: Some(symbol) });
    }
    let class = unit.scope(binding.scope);
    let ScopeKind::Type { .. } = resolver.kind_of(class) else { return None };
    if let [enriched] = unit.uses().bindings_named(ENRICHED, class.scope) {
        let [receiver, value] = [enriched.value, binding.value].map(|it| resolver.value(&unit, it));
        return Some(Addition { symbol, receiver, value, carrier: resolver.symbol_of(class) });
    }
    let converted = Addition { symbol, receiver: Value::Unknown, value: Value::Unknown, carrier: None };
    is_converted_to(resolver, family, class).then_some(converted)
}

/// Whether any implicit conversion gives an object of a class.
fn is_converted_to(resolver: &mut Resolver, family: Family, class: ScopeRef) -> bool {
    if let Some(&known) = resolver.table::<Conversions>().0.get(&class) {
        return known;
    }
    let name = resolver.name_of(class);
    let (files, mark) = (resolver.files_mentioning(family, &name), conversion_mark(&name));
    let mut scala = files.iter().filter(|file| std::ptr::eq(file.rules, &super::SEMANTICS));
    let has_any = scala.any(|file| !resolver.load(file).uses().bindings_named(&mark, FILE_SCOPE).is_empty());
    *resolver.table::<Conversions>().0.entry(class).or_insert(has_any)
}

/// The receiver of an extension, and what it is once it has that.
pub fn applied(resolver: &mut Resolver, extension: ScopeRef, context: &Substitution) -> (Value, Value) {
    let returns = resolver.value(&resolver.unit(extension.unit), resolver.signature(extension).returns);
    (resolver.parameter(extension, context, 0), returns.within(context))
}

pub fn is_extension(resolver: &Resolver, value: &Value) -> bool {
    matches!(value, Value::Function(place, _) if receiver_label(resolver, *place).is_some())
}

/// The additions that a receiver is sure to have, or else those that it may have as suspects.
pub fn find(resolver: &mut Resolver, lookup: Lookup, receiver: &Value, site: NameSite) -> Meaning {
    let all = named(resolver, lookup.from.rules.family, lookup.name);
    if all.len() > MAX_COMPARED {
        return Meaning::missing();
    }
    let (mut sure, mut suspects) = (Vec::new(), Vec::new());
    for addition in all.iter() {
        let mut learned = Substitution::default();
        let conformance = resolver.conformance(lookup.from, &addition.receiver, receiver.plain(), &mut learned);
        let family = lookup.from.rules.family;
        let is_misfit = conformance == Conformance::Impossible
            && !addition.receiver.classes().any(|class| is_converted_to(resolver, family, class));
        if is_misfit || !lookup.from.file.may_see(&resolver.unit(addition.symbol.0).file) {
            continue;
        }
        // A library's type may have the member itself.
        let is_own = matches!(receiver, Value::Library(..)) && LIBRARY.is_usual_method(lookup.name);
        if conformance.is_known()
            && !is_own
            && addition.carrier.is_some_and(|it| is_in_scope(resolver, lookup, it, receiver, site))
        {
            let value = addition.value.within(&learned).bounded();
            sure.push((conformance, Referent { symbol: Some(addition.symbol), value, distance: 0 }));
        } else if conformance.is_known() || !is_own {
            suspects.push(addition.symbol);
        }
    }
    let best = sure.iter().map(|(conformance, _)| *conformance).min();
    let found = Vec::from_iter(sure.into_iter().filter(|it| Some(it.0) == best).map(|it| it.1));
    if found.is_empty() { Meaning { suspects, ..Meaning::default() } } else { Meaning::sure(found) }
}

/// It is if its name can be used there, or if a companion of the receiver's type has it.
fn is_in_scope(resolver: &mut Resolver, lookup: Lookup, carrier: SymbolId, receiver: &Value, site: NameSite) -> bool {
    let (home, symbol) = (resolver.unit(carrier.0), resolver.symbol(carrier).clone());
    let owner = symbol.parent.map(|parent| &home.facts.symbol(parent).name);
    let mut classes = resolver.ancestors_of(receiver).into_iter().filter_map(|base| base.classes().next());
    let is_beside = |class: ScopeRef| {
        let around = resolver.symbol_of(class).map(|it| resolver.symbol(it).parent);
        class.unit == home.id && (owner == Some(&resolver.name_of(class)) || around == Some(symbol.parent))
    };
    let want = if symbol.kind.is_type() { Want::Type } else { Want::Callable };
    classes.any(is_beside)
        || lookup::bare(resolver, Lookup { name: &symbol.name, want, ..lookup }, site).symbols().any(|it| it == carrier)
}
