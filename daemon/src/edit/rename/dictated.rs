//! Finds names that something outside the workspace's code has chosen or relies on: the language, a library, a
//! generator, or stored data. Where that is likely the rename is refused, and where it is possible it gets a leftover.

use super::clashes::place_of;
use super::leftovers::LeftoverReason as Reason;
use super::sheet::Verdict;
use super::subject::Renamed;
use super::sweep::Swept;
use crate::graph::{bases, holder, library_base, says_it_overrides};
use crate::model::uses::{ScopeKind, UNKNOWN};
use crate::model::{Role, SymbolKind};
use crate::resolve::Overriding;
use crate::servers::{Servers, SiteLocation};
use crate::symbols::{LookupError, Resolver};
use crate::unused::{Excuses, is_marked};
use crate::workspace::{Definition, Snapshot};

pub(super) fn refuse_if_named_by_others(
    servers: &Servers,
    resolver: &mut Resolver,
    renamed: &Renamed,
) -> Result<(), LookupError> {
    for definition in renamed.family.iter().filter(|_| !renamed.is_forced) {
        if let Some(reason) = namer(servers, resolver, renamed, definition) {
            return Err(refusal(resolver.snapshot, definition, &reason));
        }
    }
    Ok(())
}

fn refusal(snapshot: &Snapshot, definition: &Definition, reason: &str) -> LookupError {
    let (name, place) = (definition.qualified_name(), place_of(snapshot, definition));
    LookupError::new(format_args!("{name} at {place} {reason} (force overrides this)"))
}

fn namer(servers: &Servers, resolver: &mut Resolver, renamed: &Renamed, definition: &Definition) -> Option<String> {
    let (language, symbol, name) = (renamed.language, definition.symbol(), renamed.old_name.as_str());
    let is_implicit = language.changes.is_implicit_method;
    let is_started = language.naming.fixed_names.contains(&name) || (language.running.runs_on_load)(name);
    if definition.file.role == Role::Generated {
        return Some("is generated; rename it in what generates it".into());
    } else if is_implicit(name) && symbol.is_public || is_started && symbol.kind.is_callable() {
        return Some("is found by its name, by the language or a tool".into());
    } else if renamed.is_member && is_implicit(&renamed.new_name) && !is_implicit(name) {
        return Some(format!("would be special to the language as `{}`", renamed.new_name));
    }
    let place = holder(resolver, definition)?;
    let is_hook = language.running.protocol_methods.contains(&name) || language.naming.library_hooks.contains(&name);
    match (language.semantics.overriding, resolver.kind_of(place)) {
        (Overriding::ByBlock, ScopeKind::Extension { implements, .. }) if implements != UNKNOWN => {
            let implemented = definition.facts.uses.last_name(implements).unwrap_or("a trait");
            bases(resolver, definition)
                .is_empty()
                .then(|| format!("has the name that {implemented} dictates, which is a library's or was not found"))
        }
        (Overriding::ByBlock, _) => None,
        (Overriding::ByShape, _) => (language.naming.library_hooks.contains(&name) && definition.is_method())
            .then(|| "has the name that an interface of the standard library dictates".into()),
        (Overriding::ByName, _) if !bases(resolver, definition).is_empty() => None,
        (Overriding::ByName, _) if says_it_overrides(resolver.snapshot, definition) => {
            Some("overrides a member of a library's type, which dictates its name".into())
        }
        (Overriding::ByName, _) => {
            let base = library_base(resolver, definition)?;
            // Servers count the uses of what a method overrides among its own.
            let is_used_by_library = || {
                let sites = servers.references(&definition.file, symbol.name_span.start).unwrap_or_default();
                sites.iter().any(|it| matches!(servers.locate(it), SiteLocation::Unindexed(_) | SiteLocation::Virtual))
            };
            (symbol.kind.is_callable() && (is_hook || is_used_by_library()))
                .then(|| format!("has a name that its library base class {base} dictates"))
        }
    }
}

pub(super) fn add_doubts(resolver: &mut Resolver, renamed: &Renamed, swept: &mut Swept) -> Result<(), LookupError> {
    let (snapshot, language, name) = (resolver.snapshot, renamed.language, renamed.old_name.as_str());
    let is_used = |is_in: &dyn Fn(Role) -> bool| {
        let mut places = swept.sheets.iter().filter(|it| is_in(it.file.role)).flat_map(|it| &it.places);
        places.any(|it| match it.verdict {
            Verdict::Use | Verdict::Left(Reason::Lead | Reason::Framework | Reason::Unparsed | Reason::String) => true,
            verdict => verdict == Verdict::Certain && it.sense.is_some(),
        })
    };
    let (is_used, is_used_outside_tests) = (is_used(&|_| true), is_used(&|role| role != Role::Test));
    let is_usual = language.running.protocol_methods.contains(&name);
    let mut excuses = Excuses::new(snapshot);
    let is_named_test = |name: &str| name.to_lowercase().starts_with("test");
    for definition in &renamed.family {
        let (symbol, text) = (definition.symbol(), snapshot.text(&definition.file)?);
        let is_public_method = symbol.kind == SymbolKind::Method && symbol.is_public;
        let may_be_dictated = match language.semantics.overriding {
            Overriding::ByBlock => false,
            Overriding::ByShape => is_public_method && !symbol.is_declaration && (is_usual || !is_used_outside_tests),
            Overriding::ByName if !bases(resolver, definition).is_empty() => false,
            Overriding::ByName if !symbol.is_public && !symbol.is_declaration => is_usual && definition.is_method(),
            Overriding::ByName => match library_base(resolver, definition) {
                Some(base) if is_public_method && !is_used && !definition.is_test() && !renamed.is_forced => {
                    let reason = format!("is used nowhere here, so its library base class {base} may dictate its name");
                    return Err(refusal(snapshot, definition, &reason));
                }
                base => base.is_some() || is_public_method && is_usual,
            },
        };
        let parent = definition.parent();
        let is_seen_outside = (language.naming.is_seen_outside)(symbol, parent.as_ref().map(Definition::symbol), &text);
        let names_file = language.naming.type_names_file
            && symbol.kind.is_type()
            && definition.file.path.stem().replace('_', "").eq_ignore_ascii_case(name);
        // A runner finds tests and their hooks by how their names begin.
        let is_run_by_name = definition.is_test()
            && symbol.kind.is_callable()
            && !is_used
            && !is_marked(language, definition, &text)
            && !(is_named_test(name) && is_named_test(&renamed.new_name));
        let is_entry = definition.entry_rule().is_some();
        let reasons = [
            (may_be_dictated || is_run_by_name || !is_entry && excuses.may_be_sought(definition), Reason::Library),
            (is_entry, Reason::Framework),
            (is_seen_outside, Reason::Data),
            (names_file, Reason::NamedAfter),
        ];
        let reasons = reasons.into_iter().filter(|&(holds, _)| holds);
        swept.doubts.extend(reasons.map(|(_, reason)| (definition.file.clone(), symbol.name_span.start, reason)));
    }
    // A framework may fill a parameter from a request or a command line, by its name.
    let (home, at) = &renamed.home;
    if let Some(function) = snapshot.definition_at(home, *at).filter(|_| renamed.local.is_some())
        && function.symbol().signature.contains(*at)
        && is_marked(language, &function, &*snapshot.text(home)?)
    {
        swept.doubts.push((home.clone(), *at, Reason::Data));
    }
    let mut derived = Vec::new();
    if renamed.local.is_none() {
        snapshot.for_each_defined_name(|it| {
            derived.extend((language.naming.is_named_after)(it, name).then(|| it.to_owned()))
        });
    }
    for id in Vec::from_iter(derived.iter().flat_map(|it| resolver.all_named(language.family(), it))) {
        let other = resolver.definition(id);
        swept.doubts.push((other.file.clone(), other.symbol().name_span.start, Reason::NamedAfter));
    }
    Ok(())
}
