//! The reasons why a symbol may run although no line names it.

use rustc_hash::{FxHashMap, FxHashSet};

use super::computed::NamePatterns;
use super::members;
use crate::graph::{bases, holder, importers_of, library_ancestor, library_base, says_it_overrides};
use crate::index::terms::words;
use crate::lang::Language;
use crate::model::uses::{DEFAULT_EXPORT, Expr, FILE_SCOPE, ScopeKind, UNKNOWN};
use crate::model::{EdgeKind, RelPath, Symbol, SymbolKind, Text};
use crate::resolve::{Family, Overriding, ScopeRef, SymbolId, Value};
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

    /// What may be so of the symbol.
    pub fn as_clause(self) -> &'static str {
        match self {
            Excuse::EntryPoint => "the language, a tool or a framework finds it by its name",
            Excuse::Override => "it overrides a member, whose callers reach it",
            Excuse::Attribute => "an attribute may hand it to a framework",
            Excuse::Library => "a library may call it",
            Excuse::Data => "it may be read as data, or count by its position",
            Excuse::Computed => "its name may be computed",
        }
    }
}

pub struct Excuses<'s> {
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

    /// Whether something may look for it under a name that no line spells.
    pub fn may_be_sought(&mut self, it: &Definition) -> bool {
        let is_sought = |language| is_started(language, it) || self.patterns_of(language).fit(&it.symbol().name);
        !is_default_export(it) && it.file.language.is_some_and(is_sought)
    }

    fn of_fragment(&mut self, resolver: &mut Resolver, it: &Definition) -> Option<Excuse> {
        // The answer names a file that is changing, and must not list its symbols.
        let Ok(text) = self.snapshot.text(&it.file) else { return Some(Excuse::Computed) };
        let (language, symbol, place) = (it.file.language?, it.symbol(), holder(resolver, it));
        let is_outermost = symbol.parent.is_none() && place.is_none();
        let parent = it.parent();
        let is_in_marked = parent.as_ref().is_some_and(|parent| is_marked(language, parent, &text));
        let is_data = match symbol.kind {
            SymbolKind::Field => is_in_marked || !is_hidden(it, &text) && !symbol.name.starts_with('_'),
            SymbolKind::Constant => is_in_numbered_list(it, &text),
            kind => kind == SymbolKind::Variant,
        };
        Some(match () {
            () if is_started(language, it) || is_called_by_language(language, it, place.is_some()) => {
                Excuse::EntryPoint
            }
            () if is_outermost && symbol.is_public && self.is_convention(language, it) => Excuse::EntryPoint,
            () if place.is_some_and(|place| overrides(resolver, it, place)) => Excuse::Override,
            () if !is_hidden(it, &text) && place.is_some_and(|place| is_mixed_in(resolver, language, it, place)) => {
                Excuse::Override
            }
            () if is_marked(language, it, &text) || is_in_marked && symbol.is_declaration => Excuse::Attribute,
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
        if it.symbol().kind == SymbolKind::Component || is_default_export(it) {
            return !importers_of(self.snapshot, &it.file).is_empty();
        }
        *self.taken_whole.entry(it.file.path.clone()).or_insert_with(|| is_taken_whole(resolver, &it.file))
    }
}

fn is_default_export(it: &Definition) -> bool {
    it.facts.uses.bindings_named(DEFAULT_EXPORT, FILE_SCOPE).iter().any(|own| own.symbol == Some(it.index))
}

fn is_started(language: &Language, it: &Definition) -> bool {
    let (name, naming) = (it.symbol().name.as_str(), &language.naming);
    it.entry_rule().is_some()
        || it.symbol().kind.is_callable()
            && (naming.fixed_names.contains(&name) || (language.running.runs_on_load)(name))
        || it.symbol().is_public
            && it.symbol().parent.is_none_or(|parent| it.facts.symbol(parent).kind == SymbolKind::Component)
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

/// Whether it has an attribute that may hand it to a framework.
pub fn is_marked(language: &Language, it: &Definition, text: &Text) -> bool {
    let attributes = language.syntax.attribute_names(text.slice(it.symbol().signature));
    attributes.iter().any(|name| !language.running.inert_attributes.contains(name))
}

/// Whether the language keeps all other code from it.
fn is_hidden(it: &Definition, text: &Text) -> bool {
    let symbol = it.symbol();
    let header = text.as_str().get(symbol.signature.start as usize..symbol.name_span.start as usize);
    symbol.name.starts_with('#') || words(header.unwrap_or_default()).any(|word| word == "private")
}

/// Whether a constant or the next one is only a name, and has its value from its place in a list.
fn is_in_numbered_list(it: &Definition, text: &Text) -> bool {
    let is_bare = |symbol: &Symbol| {
        let line = text.line(text.line_of(symbol.name_span.start));
        symbol.kind == SymbolKind::Constant && line.split("//").next().is_some_and(|it| it.trim() == symbol.name)
    };
    it.facts.symbols[it.index as usize..].iter().take(2).any(is_bare)
}

fn overrides(resolver: &mut Resolver, member: &Definition, place: ScopeRef) -> bool {
    let is_by_block = member.file.language.is_some_and(|it| it.semantics.overriding == Overriding::ByBlock);
    is_by_block && matches!(resolver.kind_of(place), ScopeKind::Extension { implements, .. } if implements != UNKNOWN)
        || says_it_overrides(resolver.snapshot, member)
        || !bases(resolver, member).is_empty()
}

/// Whether a subclass puts a method beside a further base that has it too, or may have it.
fn is_mixed_in(resolver: &mut Resolver, language: &Language, method: &Definition, place: ScopeRef) -> bool {
    let Some(class) = method.parent().filter(|it| method.is_method() && it.symbol().kind == SymbolKind::Class) else {
        return false;
    };
    let (id, name) = (resolver.id_of(&class), &method.symbol().name);
    resolver.subtypes(&[id]).into_iter().any(|(heir, _)| {
        let Some(heir) = inside_of(resolver, heir) else { return false };
        let ancestors = resolver.ancestors(heir);
        let has_it =
            |it: ScopeRef| it != place && !resolver.unit(it.unit).uses().bindings_named(name, it.scope).is_empty();
        ancestors.iter().flat_map(Value::classes).any(has_it) || library_ancestor(resolver, language, heir).is_some()
    })
}

fn inside_of(resolver: &Resolver, (unit, class): SymbolId) -> Option<ScopeRef> {
    let unit = resolver.unit(unit);
    let (uses, name) = (unit.uses(), &unit.facts.symbol(class).name);
    let binding = uses.bindings_of(name).iter().find(|it| it.symbol == Some(class))?;
    if let Expr::Scope(scope) = uses.expr(uses.head(binding.value)) { Some(unit.scope(scope)) } else { None }
}

fn is_known_to_library(
    resolver: &mut Resolver,
    language: &'static Language,
    it: &Definition,
    place: Option<ScopeRef>,
    text: &Text,
) -> bool {
    let (symbol, inherits) = (it.symbol(), language.semantics.overriding == Overriding::ByName);
    let is_of_literal = place.is_some_and(|place| {
        matches!(resolver.kind_of(place), ScopeKind::Type { .. }) && resolver.name_of(place).is_empty()
    });
    // Only an interface can reach the method of a type that is not exported, or of one that embeds a library's.
    let mut may_fit_interface = || {
        let mut owners = symbol.owner.iter().filter(|_| language.semantics.overriding == Overriding::ByShape);
        symbol.is_public
            && owners.any(|owner| !owner.starts_with(char::is_uppercase) || library_base(resolver, it).is_some())
    };
    is_of_literal
        || may_fit_interface()
        || inherits && !is_hidden(it, text) && library_base(resolver, it).is_some()
        || inherits && symbol.kind == SymbolKind::Class && may_be_found_as_subclass(resolver, language, it)
}

/// A framework finds its commands and models by their base class, but nothing looks for errors.
fn may_be_found_as_subclass(resolver: &mut Resolver, language: &'static Language, it: &Definition) -> bool {
    let id = resolver.id_of(it);
    let Some(class) = inside_of(resolver, id) else { return false };
    let is_error = |base: &str| ["Error", "Exception", "Warning"].iter().any(|end| base.ends_with(end));
    let ancestors = resolver.ancestors(class);
    let finds_subclasses = ancestors.iter().skip(1).flat_map(Value::classes).any(|base| {
        let home = resolver.unit(base.unit);
        language.running.subclass_finders.iter().any(|finder| home.uses().names.find(finder).is_some())
    });
    finds_subclasses || library_ancestor(resolver, language, class).is_some_and(|base| !is_error(&base))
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
