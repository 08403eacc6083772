//! What one place has under a name, in the form in which a use can mean it.

use super::{Purpose, Site};
use crate::lang::java::interop;
use crate::lang::kotlin::library::lineage;
use crate::lang::kotlin::lower::PROPERTY_THIS;
use crate::lang::kotlin::overloads::{Choice, constructors, receiver_label, without_overridden};
use crate::lang::kotlin::special::is_noted;
use crate::lang::kotlin::{prelude, typing};
use crate::model::uses::{Binding, BindingKind, Expr, ExprId, FILE_SCOPE, ScopeId, ScopeKind};
use crate::model::{Name, SymbolKind};
use crate::resolve::{Lookup, MAX_NAMESAKES, Meaning, Referent, Resolver, Unit, Value, Want};

pub(super) enum Place<'a> {
    /// A scope of the file that lies in some code.
    Locals(ScopeId),
    /// A value's type and its ancestors, but for the first so many.
    Members(&'a Value, usize),
    /// What a class has without an object of it.
    Statics(&'a Value),
    Imports,
    Packages(&'a [Name]),
    /// What the file imports with a `*`.
    Globs,
}

/// What a place has.
#[derive(Default)]
pub(super) struct Level {
    pub choices: Vec<Choice>,
    /// Variables that are called although nothing shows that they can be.
    pub opaque: Vec<Choice>,
    /// It may have more.
    pub is_open: bool,
}

pub(super) fn level(resolver: &mut Resolver, site: &Site, place: &Place) -> Level {
    let mut level = Level::default();
    let mut find = |resolver: &mut Resolver, name: &str, want| {
        let meaning = find(resolver, site, place, Lookup { from: site.unit, name, want });
        level.is_open |= meaning.is_open;
        meaning.found
    };
    let (mut choices, mut opaque) = (Vec::new(), Vec::new());
    if site.purpose != Purpose::Read {
        let functions = find(resolver, site.name, Want::Method);
        choices = without_overridden(resolver, functions);
    }
    // In `val json = json()`, the variable is not what is called.
    let skips_variables = site.purpose == Purpose::Call && site.defines_namesake && !matches!(place, Place::Locals(_));
    let variables =
        if skips_variables || site.is_operator { Vec::new() } else { find(resolver, site.name, Want::Value) };
    // A field of Java that has a getter is hardly public, although it may be protected.
    let is_hidden = |it: &Referent| {
        it.symbol.is_some_and(|it| {
            interop::is_java(&resolver.unit(it.0)) && (site.has_receiver || !resolver.symbol(it).is_public)
        })
    };
    let may_be_accessor = site.purpose == Purpose::Read && !site.name.starts_with(char::is_uppercase);
    if may_be_accessor && matches!(place, Place::Members(..)) && variables.iter().all(is_hidden) {
        for accessor in interop::accessors_of(site.name, site.is_assigned) {
            let mut methods = find(resolver, &accessor, Want::Method);
            methods.retain(|method| interop::is_accessor(resolver, method, site.is_assigned));
            if methods.iter().all(|method| may_come_from_java(resolver, method)) {
                choices.extend(without_overridden(resolver, methods));
            }
        }
    }
    let nearest = variables
        .first()
        .map(|variable| variable.distance)
        .filter(|_| site.purpose != Purpose::Read || choices.is_empty());
    for variable in variables {
        let is_extension =
            matches!(variable.value, Value::Function(it, _) if receiver_label(resolver, it) == Some(PROPERTY_THIS));
        if Some(variable.distance) != nearest && !is_extension {
            continue;
        }
        match site.purpose {
            Purpose::Call if is_extension => {}
            Purpose::Call => invocations(resolver, site, &variable, &mut choices, &mut opaque),
            _ => choices.push(Choice { is_variable: !is_extension, ..Choice::new(variable.symbol, variable.value) }),
        }
    }
    let has_variable = site.purpose == Purpose::Read && choices.iter().any(|it| it.is_variable);
    for class in if has_variable || site.is_operator { Vec::new() } else { find(resolver, site.name, Want::Type) } {
        if site.purpose == Purpose::Read {
            choices.push(Choice { is_variable: true, ..Choice::new(class.symbol, class.value) });
        } else {
            let mut all = constructors(resolver, site.unit, class.symbol, &class.value);
            invocations(resolver, site, &class, &mut choices, &mut Vec::new());
            all.retain(|constructor| choices.is_empty() || !is_out_of_reach(resolver, site, constructor));
            choices.extend(all);
        }
    }
    // Each is compared with each.
    if choices.len() > 4 * MAX_NAMESAKES {
        return Level { is_open: true, ..Level::default() };
    }
    Level { choices, opaque, is_open: level.is_open }
}

/// Only such a method makes a property.
fn may_come_from_java(resolver: &Resolver, method: &Referent) -> bool {
    let Value::Function(function, _) = method.value else { return false };
    let home = resolver.unit(function.unit);
    interop::is_java(&home) || is_noted(&home, function.scope, "override")
}

/// Whether a constructor is private, and the use outside its class.
fn is_out_of_reach(resolver: &Resolver, site: &Site, constructor: &Choice) -> bool {
    let Some((function, _)) = constructor.function() else { return false };
    let home = resolver.unit(function.unit);
    let class = home.uses().scope(function.scope).parent;
    is_noted(&home, function.scope, "private")
        && (home.id != site.unit.id || site.unit.uses().scopes_from(site.scope).all(|scope| Some(scope) != class))
}

/// Only what is of the wanted sort: functions, variables or types.
fn find(resolver: &mut Resolver, site: &Site, place: &Place, lookup: Lookup) -> Meaning {
    let unit = site.unit;
    let mut meaning = match *place {
        Place::Locals(scope) => return locals(resolver, site, scope, lookup),
        Place::Members(object, skipped) => members(resolver, lookup, object, object, skipped),
        Place::Statics(object) => members(resolver, lookup, object, &Value::Type(object.clone().into()), 0),
        Place::Imports => {
            let all = unit.uses().bindings_named(lookup.name, FILE_SCOPE).iter();
            let imports: Vec<Binding> = all.filter(|it| it.kind == BindingKind::Alias).copied().collect();
            Meaning::sure(resolver.bound(unit, &imports, lookup.want).found)
        }
        Place::Packages(paths) => resolver.in_paths(lookup, paths),
        Place::Globs => Meaning::sure(resolver.through_globs(lookup, unit.scope(FILE_SCOPE)).found),
    };
    // Several variants of a build may have a class, and none be nearest. Each is then a choice.
    for found in meaning.found.iter_mut().filter(|it| it.symbol.is_none() && matches!(it.value, Value::Type(_))) {
        found.symbol = found.value.classes().next().and_then(|class| resolver.symbol_of(class));
    }
    meaning.found.retain(|found| {
        let kind = found.symbol.map(|symbol| resolver.symbol(symbol).kind);
        let is_static = kind.is_none_or(|kind| kind == SymbolKind::Variant || kind.is_type())
            || found.symbol.is_some_and(|symbol| interop::is_java(&resolver.unit(symbol.0)));
        let is_own = matches!(place, Place::Members(..) | Place::Statics(_));
        (is_static || !matches!(place, Place::Statics(_)))
            && match (lookup.want, &found.value) {
                (Want::Method, value) => matches!(value, Value::Function(..)) && !kind.is_some_and(SymbolKind::is_type),
                (Want::Type, value) => kind.map_or(matches!(value, Value::Type(_)), SymbolKind::is_type),
                (_, Value::Function(..) | Value::Type(_)) => kind.is_some_and(SymbolKind::is_value),
                _ => kind.map_or(is_own, SymbolKind::is_value),
            }
    });
    meaning
}

fn locals(resolver: &mut Resolver, site: &Site, scope: ScopeId, lookup: Lookup) -> Meaning {
    let all = site.unit.uses().bindings_named(lookup.name, scope).iter().filter(|it| it.from <= site.at);
    let bindings: Vec<Binding> = match lookup.want {
        Want::Method => all.filter(|it| it.kind == BindingKind::Function).copied().collect(),
        Want::Type => all.filter(|it| it.kind == BindingKind::Class).copied().collect(),
        _ => Vec::from_iter(all.rev().find(|it| it.kind == BindingKind::Variable).copied()),
    };
    let mut meaning = resolver.bound(site.unit, &bindings, lookup.want);
    // A lambda has no `it` if it turns out to take nothing.
    let is_passed = bindings.iter().any(|it| matches!(site.unit.uses().expr(it.value), Expr::Passed { .. }));
    meaning.found.retain(|found| !is_passed || lookup.name != "it" || found.value != Value::Nothing);
    meaning
}

fn members(resolver: &mut Resolver, lookup: Lookup, object: &Value, receiver: &Value, skipped: usize) -> Meaning {
    let bounds = resolver.bounds(object);
    let ancestors: Vec<Value> = bounds.parts().iter().flat_map(|bound| resolver.ancestors_of(bound)).collect();
    let mut meaning = Meaning { is_open: ancestors.contains(&Value::Unknown), ..Meaning::default() };
    for (ancestor, distance) in ancestors.iter().zip(0..).skip(skipped) {
        let Value::Object(class, _) = ancestor else { continue };
        let home = resolver.unit(class.unit);
        // To ask for a variable would otherwise evaluate the functions of its name.
        let is_of_sort = |it: &Binding| match it.kind {
            BindingKind::Function => lookup.want == Want::Method,
            BindingKind::Class | BindingKind::Type => lookup.want == Want::Type,
            _ => lookup.want == Want::Value,
        };
        if !home.uses().bindings_named(lookup.name, class.scope).iter().take(MAX_NAMESAKES).any(is_of_sort) {
            continue;
        }
        let own = resolver.declared_member(lookup, ancestor, receiver);
        let may_see = home.id == lookup.from.id || interop::is_java(&home);
        let seen =
            own.found.into_iter().filter(|it| may_see || it.symbol.is_none_or(|it| resolver.symbol(it).is_public));
        meaning.found.extend(seen.map(|found| Referent { distance, ..found }));
        meaning.is_open |= own.is_open;
    }
    meaning
}

/// Adds the ways in which what a name holds can be called.
fn invocations(
    resolver: &mut Resolver,
    site: &Site,
    holder: &Referent,
    choices: &mut Vec<Choice>,
    opaque: &mut Vec<Choice>,
) {
    let value = typing::settled(resolver, &holder.value);
    let held = |value| Choice { is_variable: true, ..Choice::new(holder.symbol, value) };
    match &value {
        Value::Function(..) => choices.push(held(value)),
        Value::Library(..) if lineage(&value).is_some() => {}
        Value::Object(class, _) => {
            let lookup = Lookup { from: site.unit, name: "invoke", want: Want::Method };
            let operators = members(resolver, lookup, &value, &value, 0).found;
            for mut operator in without_overridden(resolver, operators) {
                operator.symbols.extend(holder.symbol);
                choices.push(Choice { is_invoked: true, ..operator });
            }
            // It may derive from a function's type, or have `invoke` from a library or from an extension.
            let may_have_more = resolver.ancestors(*class).iter().any(|base| base.classes().next().is_none());
            let has_extension = !site.unit.uses().bindings_named("invoke", FILE_SCOPE).is_empty();
            opaque.extend((may_have_more || has_extension).then(|| held(Value::Unknown)));
        }
        _ => opaque.push(held(Value::Unknown)),
    }
}

/// The dotted path of an import.
fn spelled(unit: &Unit, path: ExprId) -> String {
    let mut names: Vec<&str> = unit.uses().receivers(path).filter_map(|link| unit.uses().last_name(link)).collect();
    names.reverse();
    names.join(".")
}

/// What the prelude has for a use. An extension of one of its types needs no import, since it may be a member.
pub(super) fn in_prelude(resolver: &mut Resolver, site: &Site) -> Vec<Choice> {
    let (uses, all) = (site.unit.uses(), prelude::bindings(site.name));
    if all.is_empty() {
        return Vec::new();
    }
    let named = uses.bindings_named(site.name, FILE_SCOPE).iter().filter(|it| it.kind == BindingKind::Alias);
    let mut imports: Vec<String> = named.map(|import| spelled(site.unit, import.value)).collect();
    let is_hidden = !imports.is_empty();
    imports.extend(uses.globs_in(FILE_SCOPE).iter().map(|glob| spelled(site.unit, glob.module)));
    let (home, mut choices) = (prelude::load(resolver), Vec::new());
    for binding in all.iter().filter(|it| (it.kind == BindingKind::Function) != (site.purpose == Purpose::Read)) {
        let choice = Choice::new(None, resolver.value(&home, binding.value));
        let is_on_known_type = choice.is_extension(resolver)
            && choice
                .function()
                .is_some_and(|(place, context)| resolver.parameter(place, context, 0).shape().is_some());
        let is_imported = imports.iter().any(|import| prelude::comes_with(binding, Some(import)));
        if is_on_known_type || is_imported || !is_hidden && prelude::comes_with(binding, None) {
            choices.push(choice);
        }
    }
    choices
}

/// What the file imports under a name, if that is nothing of ours.
pub(super) fn foreign_import(resolver: &mut Resolver, site: &Site) -> Option<Value> {
    let imports =
        site.unit.uses().bindings_named(site.name, FILE_SCOPE).iter().filter(|it| it.kind == BindingKind::Alias);
    let mut meanings = imports.filter_map(|import| resolver.meaning(site.unit, import.value, Want::Any));
    let is_ours =
        |it: &Meaning| it.symbols().next().is_some() || matches!(it.value(), Value::Type(_) | Value::Function(..));
    meanings.find(|meaning| !is_ours(meaning)).map(|meaning| meaning.value())
}

pub(super) fn own_package(unit: &Unit) -> [Name; 1] {
    let ScopeKind::Namespace { path } = unit.uses().scope(FILE_SCOPE).kind else { return [Name::default()] };
    [unit.uses().names.get(path).into()]
}
