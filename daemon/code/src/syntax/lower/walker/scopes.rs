//! The scopes that a [`Walker`] can open, and the names that it can bind in them.

use super::{Header, Node, Outline, Walker};
use crate::model::uses::*;

/// How many `return` statements a function's type is inferred from.
const MAX_RETURNS: usize = 8;

impl Walker<'_> {
    pub fn kind_of(&self, scope: ScopeId) -> ScopeKind {
        self.uses.scope(scope).kind
    }

    pub fn set_kind(&mut self, scope: ScopeId, kind: ScopeKind) {
        self.uses.scopes[scope as usize].kind = kind;
    }

    /// The innermost scope of some kind, from the current one outwards.
    pub fn enclosing(&self, is_wanted: impl Fn(ScopeKind) -> bool) -> Option<ScopeId> {
        self.uses.scopes_from(self.scope).find(|&scope| is_wanted(self.kind_of(scope)))
    }

    /// The innermost scope that has bound a name so far.
    pub fn scope_binding(&self, name: &str) -> Option<ScopeId> {
        let name = *self.name_ids.get(&*self.uses.names.key(name))?;
        self.uses.scopes_from(self.scope).find(|&scope| self.bound.contains_key(&(scope, name)))
    }

    /// A dotted name with its first part replaced by what the file has imported under that name so far: `typing.cast`
    /// for `t.cast`. A name that is not bound stays as it is. None if the file defines that part itself.
    pub fn import_path_of(&self, dotted: &str) -> Option<String> {
        let mut parts = dotted.split('.');
        let first = parts.next()?;
        let Some(scope) = self.scope_binding(first) else { return Some(dotted.to_owned()) };
        let binding = self.uses.bindings[self.bound[&(scope, self.name_ids[&*self.uses.names.key(first)])]];
        let spelling = |link| match self.expr(link) {
            Expr::Member { name, .. } | Expr::Module { specifier: name, .. } => Some(self.spelling(name)),
            _ => None,
        };
        let imported: Option<Vec<&str>> = self.uses.receivers(binding.value).map(spelling).collect();
        let imported = imported.filter(|_| binding.kind == BindingKind::Alias)?;
        Some(imported.into_iter().rev().chain(parts).collect::<Vec<_>>().join("."))
    }

    pub fn open(&mut self, parent: Option<ScopeId>, kind: ScopeKind) -> ScopeId {
        self.uses.scopes.push(Scope { parent, kind });
        self.uses.scopes.len() as ScopeId - 1
    }

    pub fn enter<T>(&mut self, scope: ScopeId, body: impl FnOnce(&mut Self) -> T) -> T {
        let outer = (self.scope, self.owner);
        self.scope = scope;
        if matches!(self.kind_of(scope), ScopeKind::Type { .. } | ScopeKind::Extension { .. }) {
            self.owner = Some(scope);
        }
        let result = body(self);
        (self.scope, self.owner) = outer;
        result
    }

    pub fn within<T>(&mut self, kind: ScopeKind, body: impl FnOnce(&mut Self) -> T) -> T {
        let scope = self.open(Some(self.scope), kind);
        self.enter(scope, body)
    }

    /// Reads a function, or the type of one, in a scope of its own.
    pub fn function(&mut self, read: impl FnOnce(&mut Self, &mut Header)) -> ExprId {
        let mut header = Header::default();
        let outer_returns = std::mem::take(&mut self.returns);
        let scope = self.open(Some(self.scope), ScopeKind::Function(CallSignature::default()));
        self.enter(scope, |walker| read(walker, &mut header));
        let returned = std::mem::replace(&mut self.returns, outer_returns);
        let signature = CallSignature {
            generics: self.list(&header.generics),
            parameters: self.list(&header.parameters),
            optional: header.optional,
            is_variadic: header.is_variadic,
            returns: header.returns.unwrap_or_else(|| self.union(&returned)),
        };
        self.set_kind(scope, ScopeKind::Function(signature));
        self.add(Expr::Scope(scope))
    }

    pub fn returned(&mut self, value: ExprId) -> ExprId {
        if self.returns.len() <= MAX_RETURNS {
            self.returns.push(if self.returns.len() < MAX_RETURNS { value } else { UNKNOWN });
        }
        NOTHING
    }

    /// Reads the members of a type in a scope of their own.
    pub fn class(&mut self, outline: Outline, members: impl FnOnce(&mut Self)) -> ExprId {
        let kind = ScopeKind::Type {
            name: self.intern(outline.name.map_or("", Node::text)),
            generics: self.list(outline.generics),
            supertypes: self.list(outline.supertypes),
            is_interface: outline.is_interface,
        };
        let scope = self.open(Some(self.scope), kind);
        self.enter(scope, members);
        self.add(Expr::Scope(scope))
    }

    pub fn bind_at(&mut self, scope: ScopeId, (name, at): (&str, u32), kind: BindingKind, value: ExprId, from: u32) {
        let name = self.intern(name);
        let symbol = self.symbols_by_offset.get(&at).copied().filter(|_| kind != BindingKind::Alias);
        self.bound.insert((scope, name), self.uses.bindings.len());
        self.uses.bindings.push(Binding { name, scope, at, kind, value, from, symbol });
    }

    /// In the order in which they were made.
    pub fn bindings(&self) -> &[Binding] {
        &self.uses.bindings
    }

    /// Gives the symbol whose name begins at an offset one of its [other names](Uses::other_names).
    pub fn also_name(&mut self, name: &str, at: u32) {
        let name = self.intern(name);
        self.uses.other_names.extend(self.symbols_by_offset.get(&at).map(|&symbol| (name, symbol)));
    }

    /// Binds a name throughout the current scope.
    pub fn define<'t>(&mut self, name: impl Into<Option<Node<'t>>>, kind: BindingKind, value: ExprId) -> ExprId {
        if let Some(name) = name.into() {
            self.bind_at(self.scope, (name.text(), name.start()), kind, value, 0);
        }
        value
    }

    /// Declares a variable that the current scope has from an offset on.
    pub fn declare<'t>(&mut self, name: impl Into<Option<Node<'t>>>, value: ExprId, from: u32) {
        if let Some(name) = name.into() {
            self.bind_at(self.scope, (name.text(), name.start()), BindingKind::Variable, value, from);
        }
    }

    pub fn assign(&mut self, scope: ScopeId, name: Node, value: ExprId, from: u32) {
        let kind = BindingKind::Assigned { block_end: self.block_end, loop_start: self.loop_start };
        self.bind_at(scope, (name.text(), name.start()), kind, value, from);
    }

    pub fn glob(&mut self, scope: ScopeId, module: ExprId, at: u32) {
        self.uses.globs.push(Glob { scope, module, at });
    }

    /// The kind of a namespace of this name inside the current one.
    pub fn namespace(&mut self, name: &str) -> ScopeKind {
        let outer = self.uses.scopes_from(self.scope).find_map(|scope| match self.kind_of(scope) {
            ScopeKind::Namespace { path } => Some(self.spelling(path)),
            _ => None,
        });
        let parts = outer.into_iter().chain(name.split(['.', ':', '\\'])).map(str::trim);
        let path = parts.filter(|part| !part.is_empty()).collect::<Vec<_>>().join(".");
        ScopeKind::Namespace { path: self.intern(&path) }
    }
}
