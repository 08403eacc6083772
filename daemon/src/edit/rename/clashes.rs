//! Refuses a new name that is taken where the old one is defined or imported, or that other packages could not see.

use rustc_hash::FxHashSet;

use super::scopes::{binder, is_in_function};
use super::sheet::{Part, Sheet};
use super::subject::Renamed;
use crate::graph::{holder, holds_members, importers_of};
use crate::model::uses::{Binding, BindingKind, Expr, FILE_SCOPE, ScopeKind};
use crate::model::{Span, Symbol};
use crate::resolve::{Packages, ScopeRef, Unit, Value};
use crate::symbols::{LookupError, Resolver};
use crate::syntax::Visibility;
use crate::workspace::{Definition, File, Snapshot};

/// For a definition of the new name beside one of the old.
pub(super) fn refuse_taken_by_definition(resolver: &mut Resolver, renamed: &Renamed) -> Result<(), LookupError> {
    let taken = in_related_types(resolver, renamed).or_else(|| in_package(resolver, renamed));
    taken.or_else(|| beside_definition(resolver, renamed)).map_or(Ok(()), |place| Err(clash(renamed, &place)))
}

/// For the imports and variables that take the new name. It needs the final verdicts.
pub(super) fn refuse_taken_at_uses(
    resolver: &mut Resolver,
    renamed: &Renamed,
    sheets: &[Sheet],
) -> Result<(), LookupError> {
    if let Some(place) = sheets.iter().find_map(|sheet| in_file(resolver, renamed, sheet)) {
        return Err(clash(renamed, &place));
    }
    let hidden =
        |place| LookupError::new(format_args!("`{}` would not be exported, and {place} uses it", renamed.new_name));
    hidden_use(resolver, renamed, sheets)
        .or_else(|| starred_use(resolver, renamed, sheets))
        .map(hidden)
        .map_or(Ok(()), Err)
}

fn clash(renamed: &Renamed, place: &str) -> LookupError {
    LookupError::new(format_args!("`{}` is taken: it clashes with {place}", renamed.new_name))
}

/// A symbol of the new name with the same parent. Not every symbol has a binding.
fn beside_definition(resolver: &mut Resolver, renamed: &Renamed) -> Option<String> {
    renamed.family.iter().filter(|_| !renamed.is_member).find_map(|own| {
        let unit = resolver.load(&own.file);
        let mut named = unit.symbols_named(&renamed.new_name).iter().map(|&it| own.sibling(it));
        let is_beside = |it: &Symbol| (it.parent, &it.owner) == (own.symbol().parent, &own.symbol().owner);
        named.find(|it| is_beside(it.symbol()) && !renamed.has(it)).map(|it| place_of(resolver.snapshot, &it))
    })
}

pub(super) fn place_of(snapshot: &Snapshot, definition: &Definition) -> String {
    let (file, symbol) = (&definition.file, definition.symbol());
    format!("{}:{}", file.path, snapshot.text(file).map_or(symbol.lines.first, |it| it.line_of(symbol.name_span.start)))
}

fn in_file(resolver: &mut Resolver, renamed: &Renamed, sheet: &Sheet) -> Option<String> {
    sheet.changed().next()?;
    let unit = resolver.load(&sheet.file);
    let (uses, new) = (unit.uses(), renamed.new_name.as_str());
    let is_changed = |it: &&Binding| {
        let is_key = holds_members(uses.scope(it.scope).kind);
        let mut here = sheet.touching(Span { start: it.at, end: it.at + 1 });
        here.any(|at| {
            sheet.is_changed(at)
                && (sheet.places[at].part == Part::Whole || is_key != (sheet.places[at].part == Part::Value))
        })
    };
    let mut variables = FxHashSet::default();
    for own in uses.bindings_of(&renamed.old_name).iter().filter(is_changed) {
        let is_apart = |other: &Binding| {
            renamed.language.naming.keeps_fields_apart
                && holds_members(uses.scope(own.scope).kind)
                && (own.kind == BindingKind::Function) != (other.kind == BindingKind::Function)
        };
        if let Some(other) = uses.bindings_named(new, own.scope).iter().find(|it| !is_apart(it)) {
            return Some(sheet.name_of(other.at));
        }
        let is_variable = own.symbol.is_none() && own.kind != BindingKind::Alias || renamed.local.is_some();
        if is_variable && is_in_function(uses, own.scope) && !holds_members(uses.scope(own.scope).kind) {
            variables.insert(own.scope);
        }
    }
    // Resolving tells no two variables apart, so the name must be new to all that sees such a one.
    let sees_one = |scope| uses.scopes_from(scope).any(|it| variables.contains(&it));
    let bound =
        uses.bindings_of(new).iter().filter(|it| !holds_members(uses.scope(it.scope).kind)).map(|it| (it.scope, it.at));
    let used = uses.references_to(new).filter_map(|it| match uses.expr(it.expr) {
        Expr::Name { scope, at, .. } => Some((scope, binder(&unit, new, scope, at).map_or(at, |it| it.at))),
        _ => None,
    });
    bound.chain(used).find(|&(scope, _)| sees_one(scope)).map(|(_, at)| sheet.name_of(at))
}

/// A member of the new name in the same type, in one of its ancestors or in one of its heirs.
fn in_related_types(resolver: &mut Resolver, renamed: &Renamed) -> Option<String> {
    let (own, above): (Vec<_>, Vec<_>) = renamed.family.iter().map(|it| lineage(resolver, it)).unzip();
    let [own, above] = [own, above].map(|all| FxHashSet::from_iter(all.into_iter().flatten()));
    let is_callable = renamed.family.first().filter(|_| renamed.is_member)?.symbol().kind.is_callable();
    for id in resolver.all_named(renamed.language.family(), &renamed.new_name) {
        let other = resolver.definition(id);
        if renamed.has(&other)
            || renamed.language.naming.keeps_fields_apart && other.symbol().kind.is_callable() != is_callable
        {
            continue;
        }
        let (theirs, their_ancestors) = lineage(resolver, &other);
        if theirs.iter().any(|it| above.contains(it)) || their_ancestors.iter().any(|it| own.contains(it)) {
            return Some(place_of(resolver.snapshot, &other));
        }
    }
    None
}

/// The types that have a member, and the same with all their ancestors.
fn lineage(resolver: &mut Resolver, member: &Definition) -> (Vec<ScopeRef>, Vec<ScopeRef>) {
    let own = Vec::from_iter(holder(resolver, member).map(|it| resolver.this(it)).iter().flat_map(Value::classes));
    let all =
        own.iter().flat_map(|&it| Vec::from_iter(resolver.ancestors(it).iter().flat_map(Value::classes))).collect();
    (own, all)
}

/// A definition or an import of the new name in another file of the same package.
fn in_package(resolver: &mut Resolver, renamed: &Renamed) -> Option<String> {
    let (snapshot, new, definition) = (resolver.snapshot, &renamed.new_name, renamed.family.first()?);
    let home = resolver.load(&definition.file);
    let package = package_of(&home, &home.binding_of(definition.index)?)?;
    let is_by_folder = home.rules.packages == Packages::Folders;
    for file in snapshot.files_defining(new).into_iter().chain(snapshot.files_mentioning(new)) {
        let is_near = !is_by_folder || file.path.folder() == home.file.path.folder();
        if !is_near || file.language.is_none_or(|it| it.family() != home.rules.family) {
            continue;
        }
        let unit = resolver.load(&file);
        let mut named = unit.uses().bindings_of(new).iter().filter(|it| is_by_folder || it.kind != BindingKind::Alias);
        if let Some(other) = named.find(|it| package_of(&unit, it) == Some(package)) {
            return Some(format!("{}:{}", file.path, snapshot.text(&file).ok()?.line_of(other.at)));
        }
    }
    None
}

fn package_of<'u>(unit: &'u Unit, binding: &Binding) -> Option<&'u str> {
    let ScopeKind::Namespace { path } = unit.uses().scope(binding.scope).kind else { return None };
    Some(unit.uses().names.get(path))
}

/// A use in another file, if an import of all that a module has leaves out the new name.
fn starred_use(resolver: &mut Resolver, renamed: &Renamed, sheets: &[Sheet]) -> Option<String> {
    let (snapshot, language, home) = (resolver.snapshot, renamed.language, resolver.load(&renamed.home.0));
    let is_hidden = matches!(language.syntax.visibility, Visibility::UnlessUnderscore)
        && renamed.new.starts_with('_')
        && !renamed.old.starts_with('_')
        && !renamed.is_member
        && renamed.local.is_none()
        && language.naming.export_list.is_none_or(|list| home.symbols_named(list).is_empty());
    let is_starred = |file: &File| {
        let unit = resolver.load(file);
        let mut modules = unit.uses().globs.iter().map(|glob| resolver.value(&unit, glob.module));
        modules.any(|it| matches!(it, Value::Module(place) if place.unit == home.id))
    };
    let importers = if is_hidden { importers_of(snapshot, &renamed.home.0) } else { Vec::new() };
    importers.iter().any(is_starred).then_some(())?;
    let mut others = sheets.iter().filter(|it| it.file.path != renamed.home.0.path);
    others.find_map(|sheet| Some(sheet.name_of(sheet.changed().next()?.span.start)))
}

/// A use in another package, if the case of the first letter is what exports a name.
fn hidden_use(resolver: &mut Resolver, renamed: &Renamed, sheets: &[Sheet]) -> Option<String> {
    let is_hidden = renamed.old.starts_with(char::is_uppercase) && !renamed.new.starts_with(char::is_uppercase);
    if !is_hidden || !matches!(renamed.language.syntax.visibility, Visibility::Capitalised) {
        return None;
    }
    let mut package = |file: &File| {
        let unit = resolver.load(file);
        let name = match unit.uses().scopes.get(FILE_SCOPE as usize)?.kind {
            ScopeKind::Namespace { path } => unit.uses().names.get(path).to_owned(),
            _ => return None,
        };
        Some((file.path.folder().to_owned(), name))
    };
    let own = package(&renamed.home.0);
    let changed = sheets.iter().filter_map(|sheet| Some((sheet, sheet.changed().next()?)));
    let (sheet, place) = { changed }.find(|(sheet, _)| package(&sheet.file).is_some_and(|it| Some(it) != own))?;
    Some(sheet.name_of(place.span.start))
}
