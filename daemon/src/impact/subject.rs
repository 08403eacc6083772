//! The subjects of an impact: the symbols or files that changed, or that the user plans to change. A subject that was
//! deleted, renamed or moved also records what it was before.

use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::stranded::Stranded;
use crate::graph::is_test;
use crate::lang::{Language, module_name};
use crate::model::uses::{Binding, Expr, ScopeKind};
use crate::model::{FileFacts, RelPath, Symbol, SymbolIndex, SymbolKind};
use crate::navigate::{EdgeEnd, endpoint_named};
use crate::servers::Servers;
use crate::symbols::{Group, LookupError, facts_with_routes, group_of};
use crate::syntax::calls::Parameters;
use crate::unseen::Sought;
use crate::workspace::{Definition, File};

/// How a subject has changed. The kinds that are likelier to break something sort first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ChangeKind {
    /// Nothing has changed yet: the request named it.
    Planned,
    Deleted,
    Renamed,
    Moved,
    Signature,
    Edited,
    Added,
}

impl ChangeKind {
    pub fn as_str(self) -> &'static str {
        match self {
            ChangeKind::Planned => "",
            ChangeKind::Deleted => "deleted",
            ChangeKind::Renamed => "renamed",
            ChangeKind::Moved => "moved",
            ChangeKind::Signature => "signature",
            ChangeKind::Edited => "edited",
            ChangeKind::Added => "added",
        }
    }
}

pub struct Subject {
    pub change: ChangeKind,
    pub path: RelPath,
    /// None if it was deleted, or is an alias.
    pub file: Option<File>,
    /// None if it was deleted, or is the code of its file that stands outside any symbol.
    pub group: Option<Group>,
    /// Set if it was deleted, renamed or moved, or is an alias.
    pub former: Option<FormerSubject>,
    /// The label to show where the name would mislead: an `impl` block has the name of its type.
    pub title: Option<String>,
    /// Set for a function whose header may have changed.
    pub parameters_before: Option<Parameters>,
    /// The name and the file that a route had.
    pub(super) former_route: Option<(String, RelPath)>,
    /// The links of frameworks that still ask for what it was.
    pub(super) stranded: Vec<Stranded>,
}

/// A symbol, alias or file as it was before it was deleted, renamed or moved.
#[derive(Clone)]
pub struct FormerSubject {
    pub path: RelPath,
    pub language: &'static Language,
    pub facts: Arc<FileFacts>,
    pub gone: FormerKind,
    pub is_in_test_file: bool,
    /// It is a type without type parameters, so `List<T>` never meant it.
    pub is_plain_type: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum FormerKind {
    File,
    Symbol(SymbolIndex),
    /// An import or an export, which was removed or has another source now.
    Alias(Binding),
}

#[derive(Default)]
pub struct Subjects {
    pub list: Vec<Subject>,
    /// Changes that no subject stands for, each in a sentence.
    pub unseen: Vec<String>,
    /// Some of those changes may be to code.
    pub is_cut: bool,
    /// The changed files that are no code, or none that is parsed.
    pub not_code: Vec<RelPath>,
    /// The files whose loading may go otherwise, as after an added import or a syntax error.
    pub loaded_otherwise: Vec<RelPath>,
    /// Every file that differs from the base. Empty for subjects that a request named.
    pub touched: BTreeSet<RelPath>,
    /// For the paths of subjects whose package is known to be imported elsewhere, a phrase that says so.
    pub importers: std::collections::BTreeMap<RelPath, String>,
}

impl Subject {
    pub(super) fn of_group(change: ChangeKind, group: Group) -> Subject {
        let file = group.primary().file.clone();
        Subject { group: Some(group), ..Subject::of_file(change, file) }
    }

    pub(super) fn of_file(change: ChangeKind, file: File) -> Subject {
        Subject { file: Some(file.clone()), ..Subject::of_path(change, file.path.clone()) }
    }

    pub(super) fn of_former(change: ChangeKind, former: FormerSubject) -> Subject {
        Subject { former: Some(former.clone()), ..Subject::of_path(change, former.path) }
    }

    pub(super) fn of_path(change: ChangeKind, path: RelPath) -> Subject {
        let (file, group, former, title, parameters_before, former_route, stranded) = Default::default();
        Subject { change, path, file, group, former, title, parameters_before, former_route, stranded }
    }

    /// The subjects that one item of a request names. A use stands for the symbol that it uses, and a file for all that
    /// it defines.
    pub fn named(servers: &Servers, name: &str) -> Result<Vec<Subject>, LookupError> {
        let snapshot = servers.snapshot();
        let planned = |definition: &Definition| Subject::of_group(ChangeKind::Planned, group_of(snapshot, definition));
        match endpoint_named(servers, name)? {
            EdgeEnd::Symbol(definition) => Ok(vec![planned(&definition)]),
            EdgeEnd::File(file) => {
                let facts = facts_with_routes(snapshot, &file)?;
                let is_subject =
                    |&index: &SymbolIndex| stands_alone(&facts, index) || facts.symbol(index).kind == SymbolKind::Route;
                let indexes = (0..facts.symbols.len() as SymbolIndex).filter(is_subject);
                let symbols =
                    indexes.map(|index| planned(&Definition { file: file.clone(), facts: facts.clone(), index }));
                Ok([Subject::of_file(ChangeKind::Planned, file.clone())].into_iter().chain(symbols).collect())
            }
        }
    }

    pub fn definition(&self) -> Option<&Definition> {
        self.group.as_ref().map(Group::primary)
    }

    /// What it was called, and where it stood. The name of a file is none.
    pub(super) fn before(&self) -> Option<(Option<String>, &RelPath)> {
        let of_route = self.former_route.as_ref().map(|(name, path)| (Some(name.clone()), path));
        self.former.as_ref().map(|former| (former.qualified_name(), &former.path)).or(of_route)
    }

    /// The name that it had if it was renamed, or its path if it was moved.
    pub fn former_name(&self) -> Option<String> {
        self.before().and_then(|(name, path)| match self.change {
            ChangeKind::Renamed => name,
            ChangeKind::Moved => Some(path.to_string()),
            _ => None,
        })
    }

    /// Empty for a file.
    pub fn qualified_name(&self) -> String {
        if let Some(title) = &self.title {
            return title.clone();
        }
        match (self.definition(), &self.former) {
            (Some(definition), _) => definition.qualified_name(),
            (None, former) => former.as_ref().and_then(FormerSubject::qualified_name).unwrap_or_default(),
        }
    }

    /// The name of the subject at the end of a [`Reached::via`](super::Reached::via) chain.
    pub(super) fn label(&self) -> String {
        Some(self.qualified_name()).filter(|name| !name.is_empty()).unwrap_or_else(|| self.path.to_string())
    }

    /// The bare names that other code may know it by, now and before.
    pub(super) fn names(&self) -> impl Iterator<Item = &str> {
        let now = self.definition().map(|definition| definition.symbol().name.as_str());
        now.into_iter()
            .chain(self.former.iter().filter(|former| former.gone != FormerKind::File).map(FormerSubject::name))
    }

    /// The names to search the text for, to find uses that the graph missed. A new symbol and a changed test have none,
    /// since nothing depends on them.
    pub(super) fn sought(&self) -> Vec<Sought> {
        let now = match (self.definition(), &self.file) {
            _ if self.change == ChangeKind::Added || self.is_test() && self.change != ChangeKind::Planned => {
                return Vec::new();
            }
            (Some(definition), _) => Sought::of_symbol(definition),
            (None, Some(file)) if self.change == ChangeKind::Planned => {
                vec![Sought::of_file(&file.path, file.language)]
            }
            (None, _) => Vec::new(),
        };
        now.into_iter().chain(self.former.iter().flat_map(FormerSubject::sought)).collect()
    }

    pub(super) fn is_test(&self) -> bool {
        match (&self.file, &self.former) {
            (Some(file), _) => is_test(file, self.definition()),
            (None, former) => {
                former.as_ref().is_some_and(|it| it.is_in_test_file || it.symbol().is_some_and(|it| it.is_test))
            }
        }
    }
}

impl FormerSubject {
    pub fn symbol(&self) -> Option<&Symbol> {
        if let FormerKind::Symbol(index) = self.gone { Some(self.facts.symbol(index)) } else { None }
    }

    /// The bare name by which other code used it.
    pub(super) fn name(&self) -> &str {
        match self.gone {
            FormerKind::File => module_name(&self.path),
            FormerKind::Symbol(index) => &self.facts.symbol(index).name,
            FormerKind::Alias(binding) => self.facts.uses.names.get(binding.name),
        }
    }

    fn sought(&self) -> Vec<Sought> {
        let language = Some(self.language);
        let (own, others) = match self.gone {
            FormerKind::File => (Sought::of_file(&self.path, language), Vec::new()),
            FormerKind::Symbol(index) => {
                (Sought::new(self.name(), language), Sought::of_other_names(&self.facts, index, language))
            }
            FormerKind::Alias(_) => (Sought::new(self.name(), language), Vec::new()),
        };
        std::iter::once(own).chain(others).collect()
    }

    /// None for a file.
    pub fn qualified_name(&self) -> Option<String> {
        match (self.gone, self.owner()) {
            (FormerKind::File, _) => None,
            (FormerKind::Symbol(index), _) => Some(self.facts.qualified_name(index)),
            (FormerKind::Alias(_), Some(owner)) => Some(format!("{owner}.{}", self.name())),
            (FormerKind::Alias(_), None) => Some(self.name().to_owned()),
        }
    }

    /// The symbol that it stood in, unless that is a module.
    pub(super) fn parent(&self) -> Option<SymbolIndex> {
        let parent = match self.gone {
            FormerKind::Symbol(index) => self.facts.symbol(index).parent,
            FormerKind::Alias(binding) if self.is_in_object() => self.facts.symbol_at(binding.at),
            _ => None,
        };
        parent.filter(|&parent| self.facts.symbol(parent).kind != SymbolKind::Module)
    }

    /// The name of the type or the object that it belonged to. An `impl` block belongs to its type.
    pub(super) fn owner(&self) -> Option<&str> {
        let named = self.symbol().and_then(|symbol| match symbol.kind {
            SymbolKind::Impl => Some(symbol.name.as_str()),
            _ => symbol.owner.as_deref()?.rsplit('.').next(),
        });
        named.or(self.parent().map(|parent| self.facts.symbol(parent).name.as_str()))
    }

    /// Whether it is an alias in an object literal.
    pub(super) fn is_in_object(&self) -> bool {
        matches!(self.gone, FormerKind::Alias(it) if matches!(self.facts.uses.scope(it.scope).kind, ScopeKind::Type { .. }))
    }
}

impl Subjects {
    /// Drops each subject that repeats an earlier one.
    pub fn new(mut list: Vec<Subject>, unseen: Vec<String>) -> Subjects {
        let (mut present, mut past) = (FxHashSet::default(), FxHashSet::default());
        list.retain(|subject| {
            let now = (subject.path.clone(), subject.definition().map(|it| it.index));
            let is_new = subject.file.is_some() && present.insert(now.clone());
            let Some(former) = &subject.former else { return is_new };
            // Where a language has overloads, they are different methods.
            let overload = match former.gone {
                FormerKind::Symbol(index) if former.language.semantics.has_overloads() => arity(&former.facts, index),
                _ => None,
            };
            past.insert((now, former.path.clone(), former.qualified_name(), subject.title.clone(), overload))
        });
        Subjects { list, unseen, ..Subjects::default() }
    }
}

pub(super) fn binding_of(facts: &FileFacts, index: SymbolIndex) -> Option<&Binding> {
    facts.uses.bindings_of(&facts.symbol(index).name).iter().find(|binding| binding.symbol == Some(index))
}

pub(super) fn arity(facts: &FileFacts, index: SymbolIndex) -> Option<u16> {
    let Expr::Scope(scope) = facts.uses.expr(binding_of(facts, index)?.value) else { return None };
    let ScopeKind::Function(signature) = facts.uses.scope(scope).kind else { return None };
    Some(signature.parameters.len)
}

/// Whether a symbol can be used, and so changed, by itself. What is local to a function is part of that function.
pub(super) fn stands_alone(facts: &FileFacts, index: SymbolIndex) -> bool {
    let is_local = facts.chain(index).skip(1).any(|outer| facts.symbol(outer).kind.is_callable());
    !is_local && !matches!(facts.symbol(index).kind, SymbolKind::Impl | SymbolKind::Heading | SymbolKind::Key)
}
