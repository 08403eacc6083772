//! What one file can run, in terms of names. A summary depends on no other file, so a save redoes only one.

mod computed;
mod mentions;

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

pub(super) use self::computed::module_key;
use super::words::WordCounts;
use crate::lang::Language;
use crate::model::{FileFacts, Name, Parse, RelPath, Role, Symbol, SymbolIndex, SymbolKind, Text};
use crate::resolve::Family;

/// The hash of a name and its family of languages. A collision only selects a test too many.
pub(super) type Key = u64;
/// A place in [`UseSummary::parts`].
pub(super) type PartIndex = u32;
/// The code of a file that runs when it is loaded.
pub(super) const TOP: PartIndex = 0;

pub(super) fn key(family: Family, name: &str) -> Key {
    FxBuildHasher.hash_one((family, &*family.key(name)))
}

/// Two versions of a file with equal summaries give the same graph.
#[derive(Default, PartialEq)]
pub struct UseSummary {
    pub(super) parts: Vec<Part>,
    /// For each symbol of the file, the part that it is or lies in.
    pub(super) part_of: Vec<PartIndex>,
    /// The specifiers of its imports, each with an offset at which it stands.
    pub(super) modules: Vec<(Name, u32)>,
    /// A hash of the text before its imports, which may bear on what they lead to.
    import_context: u64,
    /// What the names of its top level mean, sorted.
    pub(super) exports: Vec<(Key, Path)>,
    /// The modules of which it imports or exports every name.
    pub(super) globs: Vec<Path>,
    pub(super) holds_tests: bool,
    /// It could not be parsed, so it may run anything.
    pub(super) is_opaque: bool,
    /// Empty unless it holds tests.
    pub(super) words: WordCounts,
}

/// Code that is reached as a whole: a function with all that is local to it, a class with its fields, or the top level.
#[derive(Default, PartialEq)]
pub(super) struct Part {
    pub name: Name,
    pub key: Key,
    pub symbol: Option<SymbolIndex>,
    pub kind: PartKind,
    pub owner: Owner,
    pub is_test: bool,
    pub is_case: bool,
    /// It runs without being named: a method once its class is made, and anything else once its file is loaded.
    pub is_implicit: bool,
    /// It has an attribute that may hand it to a framework.
    pub is_marked: bool,
    /// It runs, or its value is worked out by a call, when its file is loaded.
    pub calls_on_load: bool,
    /// The names of the members that it gives to objects of another type than its own class.
    pub extension_names: Vec<Key>,
    /// The names by which tests ask for it as a fixture.
    pub fixture_names: Vec<Key>,
    pub mentions: Vec<Mention>,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum PartKind {
    #[default]
    Top,
    Function,
    Variable,
    Class,
    /// Any other type that has objects of its own.
    Type,
    Interface,
    /// It adds members to a type of its name.
    Block,
    Module,
    /// What the top level does only when the file is started as a program.
    Program,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Owner {
    #[default]
    None,
    Part(PartIndex),
    /// A type of this name, in whatever file.
    Named(Key),
}

/// A dotted name, as far as its own file tells what it means.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Path {
    pub root: Root,
    pub names: Box<[Key]>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Root {
    Part(PartIndex),
    /// A place in [`UseSummary::modules`].
    Module(u32),
    /// No scope of the file binds the first name.
    Unbound,
    /// The names are members of an object of this class, or of one that derives from it.
    Own(PartIndex),
    /// The names are members of some object.
    Object,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Mention {
    Use(Path),
    /// As a type, which makes no object.
    Annotation(Path),
    /// As a type that a value is tested against, which makes no object either.
    TypeTest(Path),
    Import(Path),
    Base(Path),
    Decorator(Path),
    /// Any member of this may be asked for.
    AnyMember(Path),
    /// An object of `class` is an argument of `callee`.
    Handed {
        class: Box<Path>,
        callee: Box<Path>,
    },
    /// A string that may name a member.
    Text(Key),
    /// A string that may name a symbol of any file.
    GlobalText(Key),
    /// A string that may name a module, or a folder of them, by the last two parts of its path.
    ModuleText(Key),
    /// How a name begins or ends that is built from pieces.
    Prefix(Name),
    Suffix(Name),
    Fixture(Key),
    /// It puts something in a collection of this name.
    Store(Key),
    LoadsAnyModule,
    StartsProgram,
    /// It starts an application through a framework, which may run any production code.
    StartsApplication,
}

impl PartKind {
    pub fn is_type(self) -> bool {
        matches!(self, PartKind::Class | PartKind::Type | PartKind::Interface)
    }
}

impl UseSummary {
    pub fn of(path: &RelPath, role: Role, language: &Language, facts: &FileFacts, text: &Text) -> UseSummary {
        let is_opaque = matches!(facts.parse, Parse::GaveUp | Parse::PlainText);
        let mut summary = UseSummary { parts: vec![Part::default()], is_opaque, ..UseSummary::default() };
        for (index, symbol) in (0..).zip(&facts.symbols) {
            let outer = symbol.parent.map_or(TOP, |parent| summary.part_of[parent as usize]);
            let is_inside = match summary.parts[outer as usize].kind {
                PartKind::Top | PartKind::Module => false,
                PartKind::Function | PartKind::Variable => true,
                _ => symbol.kind.is_value(),
            };
            summary.part_of.push(if is_inside { outer } else { summary.parts.len() as PartIndex });
            if !is_inside {
                let part = Part::of(symbol, role, language, text);
                let is_case = part.is_test && language.is_case(facts, symbol, text);
                let owner = match &symbol.owner {
                    Some(owner) => Owner::Named(key(language.family(), owner.rsplit('.').next().unwrap_or(owner))),
                    None if outer == TOP => Owner::None,
                    None => Owner::Part(outer),
                };
                summary.parts.push(Part { symbol: Some(index), owner, is_case, ..part });
            }
        }
        summary.holds_tests = match role {
            Role::Test if is_opaque => !language.running.sets_up(path),
            Role::Test => language.holds_tests(path, facts, text),
            _ => summary.parts.iter().any(|part| part.is_case),
        };
        if summary.holds_tests {
            summary.words = WordCounts::of(text.as_str());
        }
        mentions::read(&mut summary, role, language, facts, text);
        summary.parts.shrink_to_fit();
        summary
    }

    pub(super) fn exported(&self, name: Key) -> impl Iterator<Item = &Path> {
        let rest = &self.exports[self.exports.partition_point(|(key, _)| *key < name)..];
        rest.iter().take_while(move |(key, _)| *key == name).map(|(_, path)| path)
    }
}

impl Part {
    fn of(symbol: &Symbol, role: Role, language: &Language, text: &Text) -> Part {
        let (running, name, header) = (&language.running, symbol.name.as_str(), text.slice(symbol.signature));
        let is_test = role == Role::Test || symbol.is_test;
        let attributes = language.syntax.attribute_names(header);
        let mut part = Part {
            name: symbol.name.clone(),
            key: key(language.family(), name),
            kind: match symbol.kind {
                SymbolKind::Class => PartKind::Class,
                SymbolKind::Interface | SymbolKind::Trait => PartKind::Interface,
                SymbolKind::Impl => PartKind::Block,
                SymbolKind::Module => PartKind::Module,
                kind if kind.is_type() => PartKind::Type,
                kind if kind.is_callable() => PartKind::Function,
                _ => PartKind::Variable,
            },
            is_test,
            // An import asks it for names of the language's own.
            calls_on_load: running.module_fallback == Some(name) && symbol.parent.is_none(),
            is_marked: attributes.iter().any(|it| !running.inert_attributes.contains(it)),
            ..Part::default()
        };
        part.is_implicit = match symbol.kind {
            // A component holds all the code of its file, also what runs on loading.
            SymbolKind::Constructor | SymbolKind::Component | SymbolKind::Template | SymbolKind::Block => true,
            // An operator, a destructor or a computed name is not called by its spelling.
            SymbolKind::Method => {
                (language.changes.is_implicit_method)(name)
                    || running.protocol_methods.contains(&name)
                    || !name.trim_start_matches('#').chars().all(|it| it.is_alphanumeric() || "_$?!".contains(it))
            }
            _ => (running.runs_on_load)(name) || name == "_",
        };
        if attributes.iter().any(|it| running.fixture_attributes.contains(it)) {
            part.is_implicit |= running.unasked_fixture_words.iter().any(|word| header.contains(word));
            // An attribute may give it another name.
            let quoted = header.split(['"', '\'']).skip(1).step_by(2);
            part.fixture_names = quoted.chain([name]).map(|name| key(language.family(), name)).collect();
            part.is_marked = false;
        }
        part
    }
}
