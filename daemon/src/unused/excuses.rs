//! The reasons why a symbol may run although no line names it.

use rustc_hash::{FxHashMap, FxHashSet};

use super::computed::NamePatterns;
use super::members;
use crate::graph::{bases, holder, importers_of, library_ancestor, library_base, says_it_overrides};
use crate::index::terms::words;
use crate::lang::Language;
use crate::model::uses::{DEFAULT_EXPORT, Expr, FILE_SCOPE, ScopeKind, UNKNOWN};
use crate::model::{EdgeKind, RelPath, SymbolKind, Text};
use crate::resolve::{Family, Overriding, ScopeRef, Value};
use crate::symbols::{Group, Resolver};
use crate::workspace::{Definition, File, Snapshot};

/// A name that so many files define, and no other mentions, is one that something looks for.
const CONVENTION_FILES: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Excuse {
    /// The language, a tool or a framework finds it by its name or place.
    EntryPoint,
    Override,
    /// An attribute or a decorator may hand it to a framework.
    Attribute,
    /// Its type derives from a library's, or is a literal that a library may be given.
    Library,
    /// A field or a variant may be read by its position, its value or a serializer.
    Data,
    /// Its name may be put together, or its module is passed around as a whole.
    Computed,
}

impl Excuse {
    pub fn as_str(self) -> &'static str {
        match self {
            Excuse::EntryPoint => "entry_point",
            Excuse::Override => "override",
            Excuse::Attribute => "attribute",
            Excuse::Library => "library",
            Excuse::Data => "data",
            Excuse::Computed => "computed",
        }
    }
}

pub(super) struct Excuses<'s> {
    snapshot: &'s Snapshot,
    patterns: FxHashMap<Family, NamePatterns>,
    taken_whole: FxHashMap<RelPath, bool>,
}

impl<'s> Excuses<'s> {
    pub fn new(snapshot: &'s Snapshot) -> Excuses<'s> {
        Excuses { snapshot, patterns: FxHashMap::default(), taken_whole: FxHashMap::default() }
    }

    pub fn of(&mut self, group: &Group) -> Option<Excuse> {
        let (snapshot, mut resolver) = (self.snapshot, Resolver::new(self.snapshot));
        let own = group.fragments.iter().filter_map(|it| self.of_fragment(&mut resolver, it)).min();
        // What starts a member needs its type.
        own.or_else(|| {
            members(group).find_map(|member| {
                let (language, text) = (member.file.language?, snapshot.text(&member.file).ok()?);
                let is_marked = member.symbol().kind.is_callable() && is_marked(language, &member, &text);
                is_started(language, &member).then_some(Excuse::EntryPoint).or(is_marked.then_some(Excuse::Attribute))
            })
        })
    }

    fn of_fragment(&mut self, resolver: &mut Resolver, it: &Definition) -> Option<Excuse> {
        // The answer names a file that is changing, and must not list its symbols.
        let Ok(text) = self.snapshot.text(&it.file) else { return Some(Excuse::Computed) };
        let (language, symbol, place) = (it.file.language?, it.symbol(), holder(resolver, it));
        let is_outermost = symbol.parent.is_none() && place.is_none();
        let parent = it.parent();
        let is_data = matches!(symbol.kind, SymbolKind::Field | SymbolKind::Variant)
            && (symbol.is_public
                || symbol.kind == SymbolKind::Variant
                || parent.as_ref().is_some_and(|parent| is_marked(language, parent, &text)));
        Some(match () {
            () if is_started(language, it) || is_called_by_language(language, it, place.is_some()) => {
                Excuse::EntryPoint
            }
            () if is_outermost && symbol.is_public && self.is_convention(language, it) => Excuse::EntryPoint,
            () if place.is_some_and(|place| overrides(resolver, it, place)) => Excuse::Override,
            () if is_marked(language, it, &text) => Excuse::Attribute,
            () if is_known_to_library(resolver, language, it, place, &text) => Excuse::Library,
            () if is_data
                || (language.naming.is_seen_outside)(symbol, parent.as_ref().map(|it| it.symbol()), &text) =>
            {
                Excuse::Data
            }
            () if self.patterns_of(language).fit(&symbol.name) => Excuse::Computed,
            () if is_outermost && symbol.is_public && self.is_reached_through_file(resolver, it) => Excuse::Computed,
            () => return None,
        })
    }

    fn patterns_of(&mut self, language: &Language) -> &NamePatterns {
        let snapshot = self.snapshot;
        self.patterns.entry(language.family()).or_insert_with(|| NamePatterns::in_workspace(snapshot, language))
    }

    fn is_convention(&self, language: &Language, it: &Definition) -> bool {
        let (path, name) = (&it.file.path, &it.symbol().name);
        let is_repeated = || {
            let defining =
                FxHashSet::from_iter(self.snapshot.files_defining(name).into_iter().map(|it| it.path.clone()));
            defining.len() >= CONVENTION_FILES
                && self.snapshot.files_mentioning(name).iter().all(|it| defining.contains(&it.path))
        };
        language.running.configures(path) || language.running.sets_up(path) || is_repeated()
    }

    /// An import that is resolved at run time names no default export, and a module that is a value names nothing.
    fn is_reached_through_file(&mut self, resolver: &mut Resolver, it: &Definition) -> bool {
        let defaults = it.facts.uses.bindings_named(DEFAULT_EXPORT, FILE_SCOPE);
        if it.symbol().kind == SymbolKind::Component || defaults.iter().any(|own| own.symbol == Some(it.index)) {
            return !importers_of(self.snapshot, &it.file).is_empty();
        }
        *self.taken_whole.entry(it.file.path.clone()).or_insert_with(|| is_taken_whole(resolver, &it.file))
    }
}

fn is_started(language: &Language, it: &Definition) -> bool {
    let (name, naming) = (it.symbol().name.as_str(), &language.naming);
    it.entry_rule().is_some()
        || it.symbol().kind.is_callable()
            && (naming.fixed_names.contains(&name) || (language.running.runs_on_load)(name))
        || it.symbol().parent.is_none_or(|parent| it.facts.symbol(parent).kind == SymbolKind::Component)
            && (naming.is_read_by_tools)(&it.file.path, name)
        || (naming.is_read_by_tools)(&it.file.path, "")
}

fn is_called_by_language(language: &Language, it: &Definition, is_member: bool) -> bool {
    let name = it.symbol().name.as_str();
    let is_hook = language.running.protocol_methods.contains(&name) || language.naming.library_hooks.contains(&name);
    // Two leading underscores alone only hide a name.
    let is_special = (language.changes.is_implicit_method)(name) && (it.symbol().is_public || name.ends_with("__"));
    is_special || is_member && is_hook && it.symbol().kind.is_callable()
}

fn is_marked(language: &Language, it: &Definition, text: &Text) -> bool {
    let attributes = language.syntax.attribute_names(text.slice(it.symbol().signature));
    attributes.iter().any(|name| !language.running.inert_attributes.contains(name))
}

fn overrides(resolver: &mut Resolver, member: &Definition, place: ScopeRef) -> bool {
    let is_by_block = member.file.language.is_some_and(|it| it.semantics.overriding == Overriding::ByBlock);
    is_by_block && matches!(resolver.kind_of(place), ScopeKind::Extension { implements, .. } if implements != UNKNOWN)
        || says_it_overrides(resolver.snapshot, member)
        || !bases(resolver, member).is_empty()
}

fn is_known_to_library(
    resolver: &mut Resolver,
    language: &'static Language,
    it: &Definition,
    place: Option<ScopeRef>,
    text: &Text,
) -> bool {
    let (symbol, inherits) = (it.symbol(), language.semantics.overriding == Overriding::ByName);
    let header = text.as_str().get(symbol.signature.start as usize..symbol.name_span.start as usize);
    let is_hidden = symbol.name.starts_with('#') || words(header.unwrap_or_default()).any(|word| word == "private");
    let is_of_literal = place.is_some_and(|place| {
        matches!(resolver.kind_of(place), ScopeKind::Type { .. }) && resolver.name_of(place).is_empty()
    });
    is_of_literal
        || inherits && !is_hidden && library_base(resolver, it).is_some()
        || inherits && symbol.kind == SymbolKind::Class && may_be_found_as_subclass(resolver, language, it)
}

/// A framework finds its commands and models by their base class, but nothing looks for errors.
fn may_be_found_as_subclass(resolver: &mut Resolver, language: &'static Language, it: &Definition) -> bool {
    let unit = resolver.load(&it.file);
    let binding = unit.uses().bindings_of(&it.symbol().name).iter().find(|own| own.symbol == Some(it.index));
    let Some(Expr::Scope(scope)) = binding.map(|own| unit.uses().expr(unit.uses().head(own.value))) else {
        return false;
    };
    let is_error = |base: &str| ["Error", "Exception", "Warning"].iter().any(|end| base.ends_with(end));
    let ancestors = resolver.ancestors(unit.scope(scope));
    let finds_subclasses = ancestors.iter().skip(1).flat_map(Value::classes).any(|base| {
        let home = resolver.unit(base.unit);
        language.running.subclass_finders.iter().any(|finder| home.uses().names.find(finder).is_some())
    });
    finds_subclasses || library_ancestor(resolver, language, unit.scope(scope)).is_some_and(|base| !is_error(&base))
}

/// Whether an importer uses a module as a value, as in `Object.values(reducers)` and `getattr(commands, name)`.
fn is_taken_whole(resolver: &mut Resolver, file: &File) -> bool {
    let own = resolver.load(file).id;
    importers_of(resolver.snapshot, file).iter().any(|importer| {
        let unit = resolver.load(importer);
        let uses = unit.uses();
        let receiver = |expr: &Expr| if let Expr::Member { of, .. } = *expr { Some(of) } else { None };
        let receivers = FxHashSet::from_iter(uses.exprs.iter().filter_map(receiver));
        let mut values = uses.references().filter(|it| it.kind == EdgeKind::Reference && !receivers.contains(&it.expr));
        values.any(|it| matches!(resolver.value(&unit, it.expr), Value::Module(place) if place.unit == own))
    })
}
