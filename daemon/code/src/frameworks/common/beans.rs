//! The properties of JavaBeans, as templates and XML name them: `name` for `getName`, `isName` and `setName`.

use std::rc::Rc;

use crate::model::uses::{Binding, BindingKind};
use crate::model::wiring::link_key;
use crate::model::{Name, Symbol, SymbolIndex, SymbolKind};
use crate::resolve::{Lookup, Resolver, SourceFile, SymbolId, Unit, Value, Want};

/// The key of the links that name a property, or call a method from outside code.
pub fn property_key(name: &str) -> Name {
    link_key(&format!(".{name}"))
}

/// The keys of a member: that of its own name, and that of the property which it reads or sets.
pub fn property_keys(unit: &Unit, symbol: SymbolIndex) -> Vec<Name> {
    let symbol = unit.facts.symbol(symbol);
    let is_member = matches!(symbol.kind, SymbolKind::Method | SymbolKind::Field) && has_beans(&unit.file);
    let names =
        ["", "get", "is", "set"].iter().filter(|_| is_member).filter_map(|prefix| symbol.name.strip_prefix(prefix));
    names.map(property_key).collect()
}

pub fn has_beans(file: &SourceFile) -> bool {
    matches!(file.path.extension(), Some("java" | "kt"))
}

pub fn capitalised(name: &str) -> String {
    let mut letters = name.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// The names of the methods that may read a property. The last is that of a record's component.
fn getters(property: &str) -> [String; 3] {
    let name = capitalised(property);
    [format!("get{name}"), format!("is{name}"), property.to_owned()]
}

/// The methods of a name that take this many arguments, if that is known, and what the first returns.
pub fn method_of(
    resolver: &mut Resolver,
    from: &Unit,
    of: &Value,
    name: &str,
    arguments: Option<u16>,
) -> Option<(Vec<SymbolId>, Value)> {
    let mut found = resolver.find_member(Lookup { from, name, want: Want::Callable }, of).found;
    found.retain(|it| match it.value {
        Value::Function(place, _) => arguments.is_none_or(|count| resolver.signature(place).parameters.len == count),
        _ => false,
    });
    let nearest = found.iter().map(|it| it.distance).min()?;
    found.retain(|it| it.distance == nearest);
    let value = resolver.call(from, &found[0].value, &mut |_| Rc::default());
    Some((found.iter().filter_map(|it| it.symbol).collect(), value))
}

fn field_of(resolver: &mut Resolver, from: &Unit, of: &Value, name: &str) -> Option<(Vec<SymbolId>, Value)> {
    let meaning = resolver.find_member(Lookup { from, name, want: Want::Value }, of);
    let fields = Vec::from_iter(meaning.symbols().filter(|&it| resolver.symbol(it).kind.is_value()));
    (!fields.is_empty()).then(|| (fields, meaning.value()))
}

/// What reads a property of an object, and its value. `from` is a file of the object's language.
pub fn property_of(resolver: &mut Resolver, from: &Unit, of: &Value, name: &str) -> Option<(Vec<SymbolId>, Value)> {
    let getter = getters(name).iter().find_map(|getter| method_of(resolver, from, of, getter, Some(0)));
    getter.or_else(|| field_of(resolver, from, of, name))
}

/// What sets a property of an object.
pub fn setter_of(resolver: &mut Resolver, from: &Unit, of: &Value, name: &str) -> Vec<SymbolId> {
    let setter = method_of(resolver, from, of, &format!("set{}", capitalised(name)), Some(1));
    setter.or_else(|| field_of(resolver, from, of, name)).map(|(symbols, _)| symbols).unwrap_or_default()
}

/// All that may read a property of an object whose class is not known or, with `is_called`, be that method.
pub fn possible_getters(resolver: &mut Resolver, property: &str, is_called: bool) -> Vec<SymbolId> {
    let mut all = Vec::new();
    for name in getters(property).iter().filter(|&name| !is_called || name == property) {
        for file in resolver.files.defining(name).iter().filter(|file| has_beans(file)) {
            let home = resolver.load(file);
            // A private field is read through its getter.
            let is_member = |it: &Symbol| it.kind == SymbolKind::Method || it.kind == SymbolKind::Field && it.is_public;
            let own = home.symbols_named(name).iter().copied().filter(|&it| is_member(home.facts.symbol(it)));
            let components =
                home.uses().bindings_of(name).iter().filter(|it| is_accessor(&home, it)).filter_map(|it| it.symbol);
            all.extend(own.chain(components).filter(|&it| !home.is_test(Some(it))).map(|it| (home.id, it)));
        }
    }
    all.sort_unstable();
    all.dedup();
    all
}

/// Whether a binding is a method that is generated for a field.
fn is_accessor(home: &Unit, binding: &Binding) -> bool {
    binding.kind == BindingKind::Function && binding.symbol.is_some_and(|it| home.facts.symbol(it).kind.is_value())
}
