//! How Java and the languages that compile to its classes see each other: properties as getters and setters, a
//! companion's members as static ones, and the functions at the top of a file as those of a class.

use crate::model::uses::{Binding, BindingKind, ExprId, FILE_SCOPE, ScopeKind};
use crate::model::{Name, SymbolKind};
use crate::resolve::{Lookup, Meaning, Referent, Resolver, SourceFile, SymbolId, Unit, Value, Want};

/// The member of a class that is its companion.
pub const COMPANION: &str = "Companion";
/// The member of a singleton's class that is the singleton.
pub const INSTANCE: &str = "INSTANCE";

pub fn is_java(unit: &Unit) -> bool {
    is_java_file(&unit.file)
}

fn is_java_file(file: &SourceFile) -> bool {
    std::ptr::eq(file.rules, &super::SEMANTICS)
}

fn has_properties(file: &SourceFile) -> bool {
    std::ptr::eq(file.rules, &crate::lang::kotlin::SEMANTICS)
}

/// What is bound to a function that Java knows by this name, or in a file whose class has it.
pub fn renamed(name: &str) -> String {
    format!("@{name}")
}

fn has_prefix(name: &str, prefix: &str) -> Option<String> {
    name.strip_prefix(prefix).filter(|rest| rest.starts_with(char::is_uppercase)).map(str::to_owned)
}

/// The names of the methods that read a property, or of those that set it.
pub fn accessors_of(property: &str, is_assigned: bool) -> Vec<String> {
    let split = property.chars().next().map_or(0, char::len_utf8);
    let capitalised = property[..split].to_uppercase() + &property[split..];
    match (has_prefix(property, "is"), is_assigned) {
        (Some(rest), true) => vec![format!("set{rest}")],
        (Some(_), false) => vec![property.to_owned()],
        (None, _) => {
            let mut all = vec![capitalised, property.to_uppercase()];
            all.dedup();
            all.iter().map(|name| format!("{}{name}", if is_assigned { "set" } else { "get" })).collect()
        }
    }
}

/// The names of the properties that a method may read or set.
pub fn properties_of(method: &str) -> impl Iterator<Item = String> {
    let (got, set) = (has_prefix(method, "get"), has_prefix(method, "set"));
    let plain = got.or(set.clone()).map(|rest| match rest.chars().next() {
        Some(first) if rest.contains(char::is_lowercase) => first.to_lowercase().chain(rest.chars().skip(1)).collect(),
        _ => rest.to_lowercase(),
    });
    let flag = set.or(has_prefix(method, "is")).map(|rest| format!("is{rest}"));
    plain.into_iter().chain(flag)
}

/// Whether a method that is named like a getter or a setter takes the arguments of one.
pub fn is_accessor(resolver: &Resolver, method: &Referent, is_setter: bool) -> bool {
    let Value::Function(place, _) = method.value else { return false };
    resolver.signature(place).parameters.len == u16::from(is_setter)
}

/// As [`Resolver::have_same_parameters`], but `int` is `Int`.
pub fn have_same_parameters(resolver: &mut Resolver, one: &Value, other: &Value) -> bool {
    let (Value::Function(one_place, _), Value::Function(other_place, _)) = (one, other) else { return false };
    let is_mixed = is_java(&resolver.unit(one_place.unit)) != is_java(&resolver.unit(other_place.unit));
    if !is_mixed {
        return resolver.have_same_parameters(one, other);
    }
    let mut classes = |function: &Value| {
        let Value::Function(place, context) = function else { return Vec::new() };
        let places = 0..usize::from(resolver.signature(*place).parameters.len);
        places.map(|at| resolver.parameter(*place, context, at).classes().next()).collect()
    };
    classes(one) == classes(other)
}

/// The names that code across the border has for an accessor or a property.
pub fn other_spellings(resolver: &mut Resolver, symbol: SymbolId) -> Vec<(Name, SourceFile)> {
    let (home, own) = (resolver.unit(symbol.0), resolver.symbol(symbol));
    let java_name = |it: &Binding| home.uses().names.get(it.name).strip_prefix('@').map(str::to_owned);
    let java_names =
        Vec::from_iter(home.uses().bindings.iter().filter(|it| it.symbol == Some(symbol.1)).filter_map(java_name));
    let (names, is_for_java) = match own.kind {
        kind if kind.is_value() && !is_java(&home) => {
            ([java_names, accessors_of(&own.name, false), accessors_of(&own.name, true)].concat(), true)
        }
        _ if !java_names.is_empty() => (java_names, true),
        SymbolKind::Method => (properties_of(&own.name).collect(), false),
        _ => return Vec::new(),
    };
    let mut spellings = Vec::new();
    for name in names {
        let files = resolver.files_mentioning(super::FAMILY, &name);
        let across = files.iter().filter(|file| if is_for_java { is_java_file(file) } else { has_properties(file) });
        spellings.extend(across.map(|file| (Name::from(&name), file.clone())));
    }
    spellings
}

/// What `find` has under a method's name or, failing that, under the name of the property that it stands for.
fn or_property(resolver: &mut Resolver, lookup: Lookup, find: impl Fn(&mut Resolver, Lookup) -> Meaning) -> Meaning {
    let mut meaning = find(resolver, lookup);
    meaning.add(find(resolver, Lookup { name: &renamed(lookup.name), ..lookup }));
    for name in properties_of(lookup.name).filter(|_| lookup.want != Want::Value) {
        if !meaning.is_found() {
            meaning = find(resolver, Lookup { name: &name, want: Want::Value, ..lookup });
            meaning.found.retain(|it| it.symbol.is_some_and(|symbol| is_foreign_property(resolver, symbol)));
        }
    }
    meaning
}

fn is_foreign_property(resolver: &Resolver, symbol: SymbolId) -> bool {
    resolver.symbol(symbol).kind.is_value() && !is_java(&resolver.unit(symbol.0))
}

/// A member that Java sees in a class of another language, which does not declare it by that name.
pub(super) fn generated_member(
    resolver: &mut Resolver,
    lookup: Lookup,
    of: &Value,
    receiver: &Value,
) -> Option<Meaning> {
    resolver.ancestors_of(of).iter().find_map(|ancestor| {
        let class = ancestor.classes().next().filter(|class| !is_java(&resolver.unit(class.unit)))?;
        let own =
            or_property(resolver, lookup, |resolver, lookup| resolver.declared_member(lookup, ancestor, receiver));
        if own.is_found() {
            return Some(own);
        }
        let home = resolver.unit(class.unit);
        let companion = resolver.value(&home, home.uses().bindings_named(COMPANION, class.scope).first()?.value);
        let object = companion.plain();
        Some(or_property(resolver, lookup, |resolver, lookup| resolver.declared_member(lookup, object, object)))
            .filter(Meaning::is_found)
    })
}

/// A member of `CartKt`, which is what stands at the top of `Cart.kt`.
pub(super) fn in_file_class(resolver: &mut Resolver, lookup: Lookup, paths: &[Name]) -> Option<Meaning> {
    let path = paths.last()?;
    let (package, class) =
        path.rsplit_once('.').map_or((None, path.as_str()), |(package, class)| (Some(package), class));
    let find = |resolver: &mut Resolver, lookup: Lookup| {
        let mut meaning = Meaning::default();
        let files = match lookup.name.starts_with('@') {
            true => resolver.files_mentioning(super::FAMILY, "JvmName"),
            false => resolver.files_defining(super::FAMILY, lookup.name),
        };
        for file in files.iter().filter(|file| has_properties(file)) {
            let unit = resolver.load(file);
            let is_named = class.strip_suffix("Kt").is_some_and(|stem| stem.eq_ignore_ascii_case(file.path.stem()))
                || !unit.uses().bindings_named(&renamed(class), FILE_SCOPE).is_empty();
            let is_in_reach = |resolver: &mut Resolver| {
                package_of(&unit) == package.or(package_of(lookup.from))
                    || package.is_none() && package_of(&unit).is_some_and(|it| imports_all(resolver, lookup.from, it))
            };
            if is_named && is_in_reach(resolver) {
                let is_wanted = |kind| match kind {
                    BindingKind::Function => lookup.want != Want::Value,
                    _ => kind == BindingKind::Variable && lookup.want != Want::Method,
                };
                let all = unit.uses().bindings_named(lookup.name, FILE_SCOPE).iter();
                let bindings = Vec::from_iter(all.filter(|it| is_wanted(it.kind)).copied());
                meaning.add(resolver.bound(&unit, &bindings, lookup.want));
            }
        }
        meaning
    };
    class.starts_with(char::is_uppercase).then(|| or_property(resolver, lookup, find)).filter(Meaning::is_found)
}

/// Whether a file imports everything of a package.
fn imports_all(resolver: &mut Resolver, unit: &Unit, package: &str) -> bool {
    unit.uses().globs_in(FILE_SCOPE).iter().any(|glob| {
        matches!(resolver.value(unit, glob.module), Value::Namespace(paths) if paths.iter().any(|it| it == package))
    })
}

fn package_of(unit: &Unit) -> Option<&str> {
    let ScopeKind::Namespace { path } = unit.uses().scope(FILE_SCOPE).kind else { return None };
    Some(unit.uses().names.get(path))
}

/// What the call of a getter gives, if that is a property of another language.
pub(super) fn property_value(resolver: &mut Resolver, unit: &Unit, callee: ExprId) -> Option<Value> {
    let value = Some(resolver.value(unit, callee)).filter(|value| !matches!(value, Value::Function(..)))?;
    let property = resolver.meaning(unit, callee, Want::Method)?.symbols().next()?;
    is_foreign_property(resolver, property).then_some(value)
}
