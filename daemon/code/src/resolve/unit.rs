//! A file that the resolver has loaded, with the tables that spare it a scan of the file for each use.

use std::cell::OnceCell;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Semantics, SourceFile};
use crate::model::uses::{Binding, BindingKind, Expr, ExprId, List, Reference, ScopeId, ScopeKind, UNKNOWN, Uses};
use crate::model::{FileFacts, Name, Role, Span, SymbolIndex};

/// A file that one [`Resolver`](super::Resolver) has loaded.
pub type UnitId = u32;
/// A symbol of a loaded file.
pub type SymbolId = (UnitId, SymbolIndex);

/// One scope of a loaded file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ScopeRef {
    pub unit: UnitId,
    pub scope: ScopeId,
}

pub struct Unit {
    pub id: UnitId,
    pub file: SourceFile,
    pub facts: Arc<FileFacts>,
    pub rules: &'static Semantics,
    arguments: OnceCell<FxHashMap<ExprId, List>>,
    aliases: OnceCell<FxHashMap<ExprId, Vec<Binding>>>,
    scope_symbols: OnceCell<FxHashMap<ScopeId, SymbolIndex>>,
    symbol_bindings: OnceCell<FxHashMap<SymbolIndex, Binding>>,
    implementations: OnceCell<FxHashMap<Name, Vec<(ScopeId, ExprId)>>>,
    /// Sorted by name, and then by place.
    symbols_by_name: OnceCell<Vec<SymbolIndex>>,
}

impl Unit {
    pub(super) fn new(id: UnitId, file: SourceFile, facts: Arc<FileFacts>) -> Unit {
        let (arguments, aliases, scope_symbols, symbol_bindings, implementations, symbols_by_name) = Default::default();
        Unit {
            id,
            rules: file.rules,
            file,
            facts,
            arguments,
            aliases,
            scope_symbols,
            symbol_bindings,
            implementations,
            symbols_by_name,
        }
    }

    pub fn uses(&self) -> &Uses {
        &self.facts.uses
    }

    pub fn scope(&self, scope: ScopeId) -> ScopeRef {
        ScopeRef { unit: self.id, scope }
    }

    /// Whether a symbol, or else the file's top level, is test code.
    pub fn is_test(&self, symbol: Option<SymbolIndex>) -> bool {
        self.file.role == Role::Test || symbol.is_some_and(|index| self.facts.symbol(index).is_test)
    }

    /// In the order of the text.
    pub fn symbols_named(&self, name: &str) -> &[SymbolIndex] {
        let (names, name) = (&self.uses().names, self.uses().names.key(name));
        let name_of = |index: &SymbolIndex| names.key(&self.facts.symbol(*index).name);
        let all = self.symbols_by_name.get_or_init(|| {
            let mut all: Vec<SymbolIndex> = (0..self.facts.symbols.len() as SymbolIndex).collect();
            all.sort_by_key(name_of);
            all
        });
        let rest = &all[all.partition_point(|index| name_of(index) < name)..];
        &rest[..rest.partition_point(|index| name_of(index) == name)]
    }

    /// The name that begins at an offset.
    pub fn reference_starting_at(&self, offset: u32) -> Option<Reference> {
        let here = self.uses().references_in(Span { start: offset, end: offset + 1 });
        here.filter(|&reference| !self.uses().is_indirect(reference)).last()
    }

    /// The arguments with which a name is called.
    pub(crate) fn arguments_of(&self, name: ExprId) -> Option<&[ExprId]> {
        let uses = self.uses();
        let call = |expr: &Expr| match *expr {
            Expr::Call { callee, arguments } => Some((uses.head(callee), arguments)),
            _ => None,
        };
        let all = self.arguments.get_or_init(|| uses.exprs.iter().rev().filter_map(call).collect());
        all.get(&name).map(|&arguments| uses.list(arguments))
    }

    /// The imports, exports and variables that give another name to an expression.
    pub(crate) fn aliases_of(&self, expr: ExprId) -> &[Binding] {
        let all = self.aliases.get_or_init(|| {
            let mut all = FxHashMap::<ExprId, Vec<Binding>>::default();
            let renames = |it: &&Binding| it.kind == BindingKind::Alias || self.rules.special.renames(self, it);
            for alias in self.uses().bindings.iter().filter(renames) {
                all.entry(alias.value).or_default().push(*alias);
            }
            all
        });
        all.get(&expr).map_or(&[], Vec::as_slice)
    }

    /// The symbol that a scope is the inside of.
    pub(super) fn symbol_of(&self, scope: ScopeId) -> Option<SymbolIndex> {
        let opened = |binding: &Binding| match self.uses().expr(binding.value) {
            Expr::Scope(scope) => Some((scope, binding.symbol?)),
            _ => None,
        };
        let all = self.scope_symbols.get_or_init(|| self.uses().bindings.iter().rev().filter_map(opened).collect());
        all.get(&scope).copied()
    }

    /// What binds a symbol under its own name.
    pub fn binding_of(&self, symbol: SymbolIndex) -> Option<Binding> {
        let own = |binding: &Binding| {
            let symbol = binding.symbol?;
            let names = &self.uses().names;
            names.are_same(&self.facts.symbol(symbol).name, names.get(binding.name)).then_some((symbol, *binding))
        };
        let all = self.symbol_bindings.get_or_init(|| self.uses().bindings.iter().rev().filter_map(own).collect());
        all.get(&symbol).copied()
    }

    /// The blocks that implement an interface for a type of this name, each with the interface.
    pub(crate) fn implementations_for(&self, class: &str) -> &[(ScopeId, ExprId)] {
        let all = self.implementations.get_or_init(|| {
            let mut all = FxHashMap::<Name, Vec<_>>::default();
            for (extension, scope) in self.uses().scopes.iter().zip(0..) {
                if let ScopeKind::Extension { target, implements } = extension.kind
                    && implements != UNKNOWN
                    && let Some(name) = self.uses().last_name(target)
                {
                    all.entry(name.into()).or_default().push((scope, implements));
                }
            }
            all
        });
        all.get(class).map_or(&[], Vec::as_slice)
    }
}
