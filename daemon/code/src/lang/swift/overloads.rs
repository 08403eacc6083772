//! Chooses among the things that one name may mean: by labels, then by types, then by nearness.

use super::arguments::{depends_on_callee, have_same_labels, label, places, without_label};
use super::library::{LIBRARY, is_described};
use super::{members, modules};
use crate::model::SymbolKind;
use crate::model::uses::{Expr, ExprId, FILE_SCOPE, NOTHING, STATIC_MEMBER, ScopeKind};
use crate::resolve::{
    Conformance, Lookup, MAX_NAMESAKES, Meaning, Referent, Resolver, ScopeRef, Substitution, SymbolId, Unit, Value,
    Want,
};

/// One use of a name.
#[derive(Clone, Copy)]
struct Site<'a> {
    unit: &'a Unit,
    expr: ExprId,
    name: &'a str,
    /// None if it is not called.
    arguments: Option<&'a [ExprId]>,
}

/// The scope of a symbol that is declared with labels. A variable that holds a closure has none.
fn function_of(resolver: &Resolver, (unit, index): SymbolId) -> Option<ScopeRef> {
    let unit = resolver.unit(unit);
    let Expr::Scope(scope) = unit.uses().expr(unit.binding_of(index)?.value) else { return None };
    let kind = unit.facts.symbol(index).kind;
    (kind.is_callable() || kind == SymbolKind::Variant).then(|| unit.scope(scope))
}

pub fn are_functions(resolver: &Resolver, meaning: &Meaning) -> bool {
    meaning.is_found() && meaning.found.iter().all(|it| it.symbol.is_some_and(|it| function_of(resolver, it).is_some()))
}

pub fn choose(resolver: &mut Resolver, unit: &Unit, expr: ExprId, all: &Meaning) -> Meaning {
    let site =
        Site { unit, expr, name: unit.uses().last_name(expr).unwrap_or_default(), arguments: unit.arguments_of(expr) };
    let mut meaning = all.clone();
    match unit.uses().expr(expr) {
        Expr::Member { of, .. } if meaning.is_open && meaning.symbols().next().is_none() && of != NOTHING => {
            suspect_namesakes(resolver, site, matches!(unit.uses().expr(of), Expr::TypeOf(_)), &mut meaning);
        }
        // A function of the file hides no overload in another.
        Expr::Name { .. }
            if are_functions(resolver, &meaning) && meaning.symbols().all(|it| is_at_top(resolver, it)) =>
        {
            meaning.add(modules::global(resolver, Lookup { from: unit, name: site.name, want: Want::Callable }));
        }
        _ => {}
    }
    let Some(arguments) = site.arguments else { return read(resolver, site, meaning) };
    let is_constructed =
        |meaning: &Meaning| meaning.symbols().any(|it| resolver.symbol(it).kind == SymbolKind::Constructor);
    let name = if is_constructed(&meaning) { "init" } else { site.name };
    add_library_constructors(resolver, site, arguments, &mut meaning);
    let fits = |resolver: &mut Resolver, symbol: SymbolId| {
        function_of(resolver, symbol).is_none_or(|function| places(resolver, unit, arguments, function).is_some())
    };
    meaning.suspects.retain(|&symbol| can_be_called(resolver, symbol));
    let misfits = meaning.found.extract_if(.., |found| !found.symbol.is_none_or(|it| fits(resolver, it)));
    let mut misfits = Vec::from_iter(misfits.filter_map(|found| found.symbol));
    misfits.extend(meaning.suspects.extract_if(.., |&mut symbol| !fits(resolver, symbol)));
    if meaning.symbols().next().is_none() && meaning.suspects.is_empty() {
        // Either a library has the function, or the call is out of date and has to be found.
        let is_usual = LIBRARY.is_usual_method(name);
        let is_certain = |resolver: &mut Resolver, symbol| {
            all.symbols().any(|it| it == symbol) && members::stands_in_own_type(resolver, symbol, name == "init")
        };
        meaning.suspects.extend(misfits.into_iter().filter(|&symbol| !is_usual || is_certain(resolver, symbol)));
    }
    if !meaning.is_found() {
        meaning.found = Meaning::of(stand_in(resolver, site)).found;
    }
    if are_functions(resolver, &meaning) { best(resolver, site, arguments, meaning) } else { meaning }
}

/// A case without values cannot, nor a property that is known to hold no closure.
fn can_be_called(resolver: &mut Resolver, (unit, index): SymbolId) -> bool {
    let (unit, kind) = (resolver.unit(unit), resolver.symbol((unit, index)).kind);
    let Some(binding) = unit.binding_of(index).filter(|_| kind.is_value()) else { return true };
    match resolver.value(&unit, binding.value) {
        Value::Function(..) => true,
        Value::Library(class, _) => !is_described(&class.name),
        _ => kind != SymbolKind::Variant,
    }
}

fn is_at_top(resolver: &Resolver, (unit, index): SymbolId) -> bool {
    resolver.unit(unit).binding_of(index).is_some_and(|binding| binding.scope == FILE_SCOPE)
}

/// The library's method that a call means if none of ours fits.
fn stand_in(resolver: &mut Resolver, site: Site) -> Value {
    match site.unit.uses().expr(site.expr) {
        Expr::Member { of, .. } if site.name.starts_with(char::is_lowercase) => {
            Value::Foreign(site.name.into(), resolver.value(site.unit, of).into())
        }
        _ => Value::Unknown,
    }
}

/// Lists what a member of an unknown receiver may be, so that labels and access can rule some out.
fn suspect_namesakes(resolver: &mut Resolver, site: Site, is_on_type: bool, meaning: &mut Meaning) {
    let family = site.unit.rules.family;
    let mut all = resolver.files_defining(family, site.name).to_vec();
    all.extend(resolver.files_defining(family, &format!("`{}`", site.name)).iter().cloned());
    if all.len() > MAX_NAMESAKES {
        return;
    }
    let mut suspects = Vec::new();
    for file in all.iter().filter(|file| site.unit.file.may_see(file)) {
        let unit = resolver.load(file);
        for binding in unit.uses().bindings_of(site.name).iter().take(MAX_NAMESAKES + 1) {
            let Some(symbol) = binding.symbol.map(|index| (unit.id, index)) else { continue };
            let (own, scope) = (resolver.symbol(symbol), unit.uses().scope(binding.scope).kind);
            let is_member = matches!(scope, ScopeKind::Type { .. } | ScopeKind::Extension { .. });
            let is_of_type = binding.from == STATIC_MEMBER || own.kind == SymbolKind::Constructor || own.kind.is_type();
            // After a syntax error, a member may have lost its type.
            let is_possible = (is_of_type || !is_on_type) && is_member || members::is_partial(&unit);
            if is_possible && !modules::is_private(resolver, site.unit, symbol) {
                suspects.push(symbol);
            }
        }
    }
    if suspects.len() <= MAX_NAMESAKES {
        meaning.add(Meaning { suspects, ..Meaning::default() });
        meaning.is_open = false;
    }
}

/// A name that is not called. A library's class often has a property with the name of some methods: `tableView`.
fn read(resolver: &mut Resolver, site: Site, mut meaning: Meaning) -> Meaning {
    let is_method = |resolver: &Resolver, symbol| resolver.symbol(symbol).kind.is_callable();
    if members::is_receiver(resolver, site.unit, site.expr) {
        meaning.suspects.retain(|&symbol| !is_method(resolver, symbol));
        for found in meaning.found.iter_mut().filter(|it| it.symbol.is_some_and(|it| is_method(resolver, it))) {
            (found.symbol, found.value) = (None, Value::Unknown);
        }
    }
    if meaning.symbols().next().is_none() || !meaning.symbols().all(|symbol| is_method(resolver, symbol)) {
        return settle(resolver, site.unit, meaning);
    }
    let functions = Vec::from_iter(meaning.symbols().filter_map(|symbol| function_of(resolver, symbol)));
    let is_callback = |&function: &ScopeRef| {
        let home = resolver.unit(function.unit);
        matches!(home.uses().list(resolver.signature(function).parameters), [sender, _, ..] if label(&home, *sender).is_empty())
    };
    if functions.iter().any(|it| is_callback(it) || !have_same_labels(resolver, functions[0], *it)) {
        return Meaning { found: Meaning::of(Value::Unknown).found, ..meaning.undecided() };
    }
    settle(resolver, site.unit, meaning)
}

/// `Color(hex: 1)` runs an initialiser of ours, if an extension has one with these labels.
fn add_library_constructors(resolver: &mut Resolver, site: Site, arguments: &[ExprId], meaning: &mut Meaning) {
    let [Referent { symbol, value: class, .. }] = &meaning.found[..] else { return };
    // An imported type with the name of a view is told from that by its initialisers, as `List` has to be.
    if let Some(symbol) = *symbol
        && is_described(site.name)
        && modules::nearness(resolver, site.unit, &resolver.unit(symbol.0)) == modules::Nearness::Imported
        && resolver.symbol(symbol).kind.is_type()
    {
        let constructors = resolver.constructors_of(site.unit, class);
        let functions = Vec::from_iter(constructors.symbols().filter_map(|it| function_of(resolver, it)));
        if !functions.into_iter().any(|function| places(resolver, site.unit, arguments, function).is_some()) {
            *meaning = Meaning::of(Value::foreign(site.name));
        }
        return;
    }
    if !matches!(class, Value::Foreign(..)) || !site.name.starts_with(char::is_uppercase) {
        return;
    }
    let mut added = resolver.find_member(Lookup { from: site.unit, name: "init", want: Want::Callable }, class);
    // The library has many initialisers without labels, so only the types of the arguments can show that it is ours.
    let has_label = arguments.iter().any(|&argument| !label(site.unit, argument).is_empty());
    let mut sure = Vec::new();
    for found in std::mem::take(&mut added.found) {
        match suitability(resolver, site.unit, arguments, &found) {
            Some(each) if each.contains(&Conformance::Impossible) => {}
            Some(each) if has_label || each.iter().all(|it| it.is_known()) => sure.push(found),
            Some(_) => meaning.suspects.extend(found.symbol),
            None => {}
        }
    }
    if !sure.is_empty() {
        meaning.found = sure;
    }
}

/// How each argument suits its parameter.
fn suitability(
    resolver: &mut Resolver,
    unit: &Unit,
    arguments: &[ExprId],
    found: &Referent,
) -> Option<Vec<Conformance>> {
    let Value::Function(function, context) = &found.value else { return None };
    let (places, mut learned) = (places(resolver, unit, arguments, *function)?, Substitution::default());
    let compare = |(&argument, place): (&ExprId, usize)| {
        let declared = resolver.parameter(*function, context, place);
        if !depends_on_callee(unit.uses(), argument) {
            let given = resolver.value(unit, argument);
            return resolver.conformance(unit, &declared, &given, &mut learned);
        }
        let first =
            unit.uses().receivers(without_label(unit, argument)).filter_map(|it| unit.uses().last_name(it)).last();
        let Some(name) = first else { return Conformance::Possible };
        match resolver.find_member(Lookup { from: unit, name, want: Want::Any }, &Value::Type(declared.clone().into()))
        {
            member if member.symbols().next().is_some() => Conformance::Exact,
            _ if declared.classes().next().is_some() && !matches!(name, "init" | "none") => Conformance::Impossible,
            _ => Conformance::Possible,
        }
    };
    Some(arguments.iter().zip(places).map(compare).collect())
}

/// Of functions whose labels all fit, those that the types of the arguments leave.
fn best(resolver: &mut Resolver, site: Site, arguments: &[ExprId], mut meaning: Meaning) -> Meaning {
    if meaning.found.len() > MAX_NAMESAKES {
        return meaning.undecided();
    }
    let may_be_library_s = LIBRARY.is_usual_method(site.name)
        && site.name != "init"
        && meaning.symbols().all(|symbol| !members::stands_in_own_type(resolver, symbol, false));
    if meaning.found.len() == 1 && !may_be_library_s {
        return settle(resolver, site.unit, meaning);
    }
    let rate = |found: Referent| (suitability(resolver, site.unit, arguments, &found).unwrap_or_default(), found);
    let mut rated = Vec::from_iter(std::mem::take(&mut meaning.found).into_iter().map(rate));
    if rated.iter().any(|(each, _)| !each.contains(&Conformance::Impossible)) {
        rated.retain(|(each, _)| !each.contains(&Conformance::Impossible));
    }
    let beats = |one: &[Conformance], other: &[Conformance]| {
        let mut pairs = one.iter().zip(other);
        pairs.clone().all(|(one, other)| one <= other) && pairs.any(|(one, other)| one < other && one.is_known())
    };
    let unbeaten = rated.iter().filter(|(own, _)| !rated.iter().any(|(other, _)| beats(other, own)));
    meaning.found = unbeaten.map(|(_, found)| found.clone()).collect();
    // `append(item)` may be the library's own, whatever an extension declares.
    let is_shown = |(each, _): &(Vec<Conformance>, Referent)| each.iter().all(|it| it.is_known());
    let has_label = arguments.iter().any(|&argument| !label(site.unit, argument).is_empty());
    if may_be_library_s && !has_label && !rated.iter().any(is_shown) {
        let value = stand_in(resolver, site);
        return Meaning { found: Meaning::of(value).found, ..meaning.undecided() };
    }
    let mut taken =
        Vec::from_iter(meaning.found.iter().map(|found| types_taken(resolver, site.unit, arguments, found)));
    taken.dedup();
    if taken.len() > 1 {
        return meaning.undecided();
    }
    // A function that needs fewer of its defaults comes first.
    let count = |found: &Referent| match found.value {
        Value::Function(function, _) => resolver.signature(function).parameters.len,
        _ => 0,
    };
    let fewest = meaning.found.iter().map(count).min();
    meaning.found.retain(|found| Some(count(found)) == fewest);
    settle(resolver, site.unit, meaning)
}

/// The types of the parameters that the arguments are for, without what tells two closures or type parameters apart.
fn types_taken(resolver: &mut Resolver, unit: &Unit, arguments: &[ExprId], found: &Referent) -> Vec<Value> {
    let Value::Function(function, context) = &found.value else { return Vec::new() };
    let places = places(resolver, unit, arguments, *function).unwrap_or_default();
    places.into_iter().map(|place| outline(&resolver.parameter(*function, context, place))).collect()
}

fn outline(class: &Value) -> Value {
    match class {
        Value::Function(..) | Value::Generic(_) => Value::Unknown,
        Value::Library(name, held) => Value::Library(name.clone(), held.iter().map(outline).collect()),
        Value::Object(class, held) => Value::Object(*class, held.iter().map(outline).collect()),
        other => other.clone(),
    }
}

/// Of things that a use suits alike, the nearest. A requirement of a protocol and its default count together.
fn settle(resolver: &mut Resolver, from: &Unit, mut meaning: Meaning) -> Meaning {
    if meaning.symbols().next().is_none() {
        return meaning;
    }
    meaning.suspects.clear();
    let nearest = meaning.found.iter().map(|found| found.distance).min();
    meaning.found.retain(|found| Some(found.distance) == nearest);
    let is_requirement = |found: &mut Referent| found.symbol.is_some_and(|it| resolver.symbol(it).is_declaration);
    let requirements = Vec::from_iter(meaning.found.extract_if(.., is_requirement));
    let mut meaning = modules::nearest(resolver, from, meaning);
    // What is left in one file is the same thing under several `#if`s, or differs in `async` or its result.
    let length = |symbol| resolver.symbol(symbol).signature.end - resolver.symbol(symbol).signature.start;
    let lengths = Vec::from_iter(meaning.symbols().filter(|&it| resolver.symbol(it).kind.is_callable()).map(length));
    if lengths.iter().any(|&length| length != lengths[0]) {
        meaning = meaning.undecided();
    }
    meaning.found.extend(requirements);
    meaning
}
