//! Classes as frameworks see them: with their ancestors, their heirs, and the attributes before their names.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::{members_named, sole_symbol, spelled};
use crate::model::uses::Reference;
use crate::model::wiring::{EntryPoint, Holder, Spelling};
use crate::model::{EdgeKind, FileFacts, Span, Symbol, SymbolKind, Words};
use crate::resolve::{Resolver, ScopeRef, SymbolId, Value};

/// The rule of an entry point, the bases that a class may list, and the methods that those have the framework call.
pub type EntryByBase = (&'static str, Words, Words);

#[derive(Default)]
struct Heirs(FxHashMap<SymbolId, Rc<[SymbolId]>>);

/// An object of a class.
pub fn object_of(resolver: &mut Resolver, (home, class): SymbolId) -> Value {
    let home = resolver.unit(home);
    home.binding_of(class).map_or(Value::Unknown, |binding| resolver.value(&home, binding.value).plain().clone())
}

/// The one class of ours that a value is, or is an object of.
pub fn sole_class(value: &Value) -> Option<ScopeRef> {
    value.classes().next().filter(|_| value.plain().parts().len() == 1)
}

/// A class and all that it derives from, nearest first. Those of libraries are among them.
pub fn ancestry(resolver: &mut Resolver, class: SymbolId) -> Rc<[Value]> {
    sole_class(&object_of(resolver, class)).map(|class| resolver.ancestors(class)).unwrap_or_default()
}

/// The same for those that are ours, with every part of a partial class.
pub fn lineage(resolver: &mut Resolver, class: SymbolId) -> Vec<SymbolId> {
    let mut all = Vec::new();
    for ancestor in ancestry(resolver, class).iter().filter_map(sole_class) {
        let parts = resolver.parts_of(ancestor);
        let parts = if parts.is_empty() { &[ancestor][..] } else { &parts };
        all.extend(parts.iter().filter_map(|&part| resolver.symbol_of(part)));
    }
    all
}

/// A type, and those that are known to derive from it.
pub fn with_heirs(resolver: &mut Resolver, class: SymbolId) -> Rc<[SymbolId]> {
    if let Some(known) = resolver.table::<Heirs>().0.get(&class) {
        return known.clone();
    }
    let whole = sole_class(&object_of(resolver, class)).and_then(|it| resolver.symbol_of(it)).unwrap_or(class);
    let heirs = resolver.subtypes(&[whole]).into_iter().filter(|(_, evidence)| !evidence.is_lead());
    let heirs = heirs.map(|(heir, _)| heir).filter(|&heir| resolver.symbol(heir).kind.is_type());
    let all: Rc<[SymbolId]> = std::iter::once(whole).chain(heirs).collect();
    resolver.table::<Heirs>().0.entry(class).or_insert(all).clone()
}

fn before_name(resolver: &Resolver, symbol: SymbolId) -> Span {
    let symbol = resolver.symbol(symbol);
    Span { start: symbol.signature.start.min(symbol.name_span.start), end: symbol.name_span.start }
}

/// The names in the attributes of a class.
fn attribute_names(resolver: &Resolver, class: SymbolId) -> Vec<Reference> {
    resolver.unit(class.0).uses().references_in(before_name(resolver, class)).collect()
}

/// Whether one of these names stands in the attributes of a symbol, or in their arguments.
pub fn has_attribute(resolver: &Resolver, symbol: SymbolId, names: &[&str]) -> bool {
    let home = resolver.unit(symbol.0);
    attribute_names(resolver, symbol).iter().any(|it| names.contains(&home.uses().names.get(it.name)))
}

/// The annotations of a class that are defined here, and not in a library.
pub fn own_annotations(resolver: &mut Resolver, class: SymbolId) -> Vec<SymbolId> {
    let home = resolver.unit(class.0);
    let Some(text) = resolver.files.text(&home.file.path) else { return Vec::new() };
    let mut names = attribute_names(resolver, class);
    names.retain(|it| text.as_str().get(..it.at as usize).is_some_and(|before| before.ends_with('@')));
    let mut all = Vec::from_iter(names.iter().filter_map(|it| sole_symbol(resolver, &home, it.expr)));
    all.retain(|&it| resolver.symbol(it).kind.is_type());
    all
}

/// Whether there can be objects of exactly this type.
pub fn is_concrete(resolver: &Resolver, class: SymbolId) -> bool {
    let text = || resolver.files.text(&resolver.unit(class.0).file.path);
    let is_abstract = |header: &str| header.split_whitespace().rev().take(4).any(|word| word == "abstract");
    resolver.symbol(class).kind == SymbolKind::Class
        && !text().is_some_and(|text| text.as_str().get(before_name(resolver, class).range()).is_some_and(is_abstract))
}

/// The prefixes of the first of these classes that is a [router](crate::model::wiring::Router), filled in.
pub fn nearest_prefixes(resolver: &mut Resolver, classes: &[SymbolId], framework: &str) -> Vec<String> {
    for &class in classes {
        let (home, holder) = (resolver.unit(class.0), Holder::At(resolver.symbol(class).name_span.start));
        let own = home.facts.wiring.routers.iter().filter(|it| it.framework == framework && it.holder == holder);
        let own: Vec<&Spelling> = own.map(|router| &router.prefix).collect();
        if !own.is_empty() {
            return own.into_iter().map(|prefix| spelled(resolver, &home, prefix)).collect();
        }
    }
    Vec::new()
}

/// What runs when `method` is called on an object of `class`: its override there, or else itself.
pub fn implementation_in(resolver: &mut Resolver, class: SymbolId, method: SymbolId) -> SymbolId {
    if method.0 == class.0 && resolver.symbol(method).parent == Some(class.1) {
        return method;
    }
    let (object, name) = (object_of(resolver, class), resolver.symbol(method).name.clone());
    let namesakes = members_named(resolver, &resolver.unit(class.0), &object, &name);
    namesakes.into_iter().find(|&it| resolver.overridden_by(it).contains(&method)).unwrap_or(method)
}

/// The value of the first parameter of a function.
pub fn first_parameter(resolver: &mut Resolver, (home, function): SymbolId) -> Option<Value> {
    let home = resolver.unit(home);
    let function = resolver.value(&home, home.binding_of(function)?.value);
    resolver.parameters(&function).into_iter().next()
}

pub fn entries_by_base(facts: &FileFacts, table: &[EntryByBase]) -> Vec<EntryPoint> {
    let entry = |(method, symbol): (&Symbol, u32)| {
        let class = facts.symbol(method.parent.filter(|_| method.kind.is_callable())?);
        let lists = |bases: Words| {
            let header = Span { start: class.name_span.end, end: class.signature.end.max(class.name_span.end) };
            let mut listed = facts.uses.references_in(header).filter(|it| it.kind == EdgeKind::Inherit);
            listed.any(|it| bases.contains(&facts.uses.names.get(it.name)))
        };
        let (rule, ..) =
            table.iter().find(|(_, bases, names)| names.contains(&method.name.as_str()) && lists(bases))?;
        Some(EntryPoint { symbol, rule: (*rule).into() })
    };
    facts.symbols.iter().zip(0..).filter_map(entry).collect()
}
