//! Builds [`Uses`] while a language's `lower` function walks the tree. Knows no language.

mod expressions;
mod scopes;

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::narrowing::Narrowing;
use super::tree::{FlatTree, Node};
use crate::model::uses::*;
use crate::model::{Name, Symbol, SymbolIndex};

/// Records what a node and all below it use, and gives the node's value.
pub type Lower = fn(&mut Walker, Node) -> ExprId;

pub struct Walker<'s> {
    uses: Uses,
    lower: Lower,
    symbols: &'s [Symbol],
    symbols_by_offset: FxHashMap<u32, SymbolIndex>,
    name_ids: FxHashMap<Name, NameId>,
    plain_builtins: FxHashMap<NameId, ExprId>,
    /// The latest binding of each name in each scope, by its place in `uses.bindings`.
    bound: FxHashMap<(ScopeId, NameId), usize>,
    deferred: Vec<Deferred>,
    /// The node being visited as an argument, its callee and its place among the arguments.
    argument: Option<(u32, ExprId, u16)>,
    returns: Vec<ExprId>,
    pub scope: ScopeId,
    /// The type or extension that `this` belongs to.
    pub owner: Option<ScopeId>,
    /// The type whose static member is being visited.
    pub static_owner: Option<ScopeId>,
    /// The usage of names that are visited now, for grammars in which types look like values.
    pub usage: Usage,
    /// Where the innermost block ends.
    pub block_end: u32,
    loop_start: Option<u32>,
    pub narrowing: Narrowing,
    /// Parts of the text that the grammar left as tokens, to be parsed on their own, each with its scope.
    pub embedded: Vec<(Range<usize>, ScopeId)>,
}

/// A node too deep to visit now. `slot` stands for its value.
struct Deferred {
    node: u32,
    slot: ExprId,
    scope: ScopeId,
    owner: Option<ScopeId>,
    usage: Option<Usage>,
}

/// A function's signature while it is read.
#[derive(Default)]
pub struct Header {
    pub generics: Vec<ExprId>,
    pub parameters: Vec<ExprId>,
    pub optional: u8,
    pub is_variadic: bool,
    /// If this stays unset, it is inferred from [`Walker::returned`].
    pub returns: Option<ExprId>,
}

impl<'s> Walker<'s> {
    pub fn new(lower: Lower, symbols: &'s [Symbol]) -> Walker<'s> {
        let scopes = vec![Scope { parent: None, kind: ScopeKind::Module }];
        Walker {
            uses: Uses { exprs: vec![Expr::Unknown, Expr::Nothing], scopes, ..Uses::default() },
            lower,
            symbols,
            symbols_by_offset: symbols.iter().map(|symbol| symbol.name_span.start).zip(0..).collect(),
            name_ids: FxHashMap::default(),
            plain_builtins: FxHashMap::default(),
            bound: FxHashMap::default(),
            deferred: Vec::new(),
            argument: None,
            returns: Vec::new(),
            scope: FILE_SCOPE,
            owner: None,
            static_owner: None,
            usage: Usage::Value,
            block_end: u32::MAX,
            loop_start: None,
            narrowing: Narrowing::default(),
            embedded: Vec::new(),
        }
    }

    pub fn walk(&mut self, tree: &FlatTree, scope: ScopeId) {
        let is_owner = matches!(self.kind_of(scope), ScopeKind::Type { .. } | ScopeKind::Extension { .. });
        (self.scope, self.owner) = (scope, is_owner.then_some(scope));
        self.visit(tree.node(0));
        while let Some(Deferred { node, slot, scope, owner, usage }) = self.deferred.pop() {
            (self.scope, self.owner) = (scope, owner);
            let value = self.visit(tree.node(node));
            if let Some(usage) = usage {
                self.mark(value, usage);
            }
            self.uses.exprs[slot as usize] = Expr::Union(self.list(&[value]));
        }
        self.keep_loose_names(tree);
    }

    /// Records the names in syntax errors that the walk did not come to, so that they are leads and not lost.
    fn keep_loose_names(&mut self, tree: &FlatTree) {
        let loose = tree.names_in_errors();
        if loose.is_empty() {
            return;
        }
        let used = self.uses.references().map(|reference| reference.at);
        let known: FxHashSet<u32> = used.chain(self.uses.bindings.iter().map(|binding| binding.at)).collect();
        for (name, is_called) in loose.into_iter().filter(|(name, _)| !known.contains(&name.start())) {
            self.member_at(NOTHING, name.text(), name.start(), if is_called { Usage::Call } else { Usage::Value });
        }
    }

    pub fn finish(mut self) -> Uses {
        self.uses.bindings.sort_by_key(|binding| (binding.name, binding.scope, binding.at));
        self.uses.globs.sort_by_key(|glob| glob.scope);
        self.uses.names.sort();
        self.uses
    }

    pub fn visit<'t>(&mut self, node: impl Into<Option<Node<'t>>>) -> ExprId {
        let Some(node) = node.into() else { return UNKNOWN };
        if node.has_room() {
            return (self.lower)(self, node);
        }
        let slot = self.add(Expr::Unknown);
        self.deferred.push(Deferred { node: node.index(), slot, scope: self.scope, owner: self.owner, usage: None });
        slot
    }

    pub fn visit_all<'t>(&mut self, nodes: impl IntoIterator<Item = Node<'t>>) -> Vec<ExprId> {
        nodes.into_iter().map(|node| self.visit(node)).collect()
    }

    /// Visits the children of a node that has no value.
    pub fn descend<'t>(&mut self, node: impl Into<Option<Node<'t>>>) -> ExprId {
        let Some(node) = node.into() else { return UNKNOWN };
        if node.is_too_deep() {
            return self.visit(node);
        }
        node.children().for_each(|child| _ = self.visit(child));
        UNKNOWN
    }

    /// Visits all children, and gives the value of the last.
    pub fn last_value(&mut self, node: Node) -> ExprId {
        node.children().fold(UNKNOWN, |_, child| self.visit(child))
    }

    /// Visits the children of a node in a scope of their own.
    pub fn block(&mut self, node: Node) -> ExprId {
        self.up_to(node.end(), |walker| walker.within(ScopeKind::Block, |walker| walker.last_value(node)))
    }

    /// Visits code that the text after `end` cannot count on to have run.
    pub fn up_to<T>(&mut self, end: u32, body: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.block_end, end);
        let result = body(self);
        self.block_end = outer;
        result
    }

    /// Visits the inside of a loop.
    pub fn repeat<T>(&mut self, node: Node, body: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.loop_start.replace(node.start());
        let result = self.up_to(node.end(), body);
        self.loop_start = outer;
        result
    }

    pub fn visit_as<'t>(&mut self, node: impl Into<Option<Node<'t>>>, usage: Usage) -> ExprId {
        let expr = self.visit(node);
        self.mark(expr, usage)
    }

    /// Visits a node in which every name is a type.
    pub fn visit_type<'t>(&mut self, node: impl Into<Option<Node<'t>>>) -> ExprId {
        let outer = std::mem::replace(&mut self.usage, Usage::Type);
        let expr = self.visit(node);
        self.usage = outer;
        expr
    }

    /// Visits a type, and gives a value of it.
    pub fn typed<'t>(&mut self, node: impl Into<Option<Node<'t>>>) -> ExprId {
        let expr = self.visit_type(node);
        self.wrap(Expr::Instance, expr)
    }

    /// Sets the usage of the name that an expression ends in.
    pub fn mark(&mut self, expr: ExprId, new: Usage) -> ExprId {
        let head = self.uses.head(expr);
        match &mut self.uses.exprs[head as usize] {
            Expr::Name { usage, .. } | Expr::Member { usage, .. } if *usage != Usage::Implied => *usage = new,
            &mut Expr::Narrowed { of, .. } => _ = self.mark(of, new),
            Expr::Unknown if let Some(last) = self.deferred.last_mut().filter(|last| last.slot == head) => {
                last.usage = Some(new);
            }
            _ => {}
        }
        expr
    }

    pub fn expr(&self, id: ExprId) -> Expr {
        self.uses.expr(id)
    }

    pub fn add(&mut self, expr: Expr) -> ExprId {
        self.uses.exprs.push(expr);
        self.uses.exprs.len() as ExprId - 1
    }

    /// Adds an expression made of one other, unless nothing is known of that.
    pub fn wrap(&mut self, make: impl FnOnce(ExprId) -> Expr, of: ExprId) -> ExprId {
        if of == UNKNOWN { UNKNOWN } else { self.add(make(of)) }
    }

    pub fn list(&mut self, items: &[ExprId]) -> List {
        let len = u16::try_from(items.len()).unwrap_or(u16::MAX);
        let start = if items.is_empty() { 0 } else { self.uses.items.len() as u32 };
        self.uses.items.extend(&items[..len.into()]);
        List { start, len }
    }

    pub fn items(&self, list: List) -> &[ExprId] {
        self.uses.list(list)
    }

    /// For a language whose family ignores case. Comes before any name.
    pub fn ignore_case(&mut self) {
        self.uses.names.ignore_case();
    }

    /// The same, where case still tells variables and constants apart.
    pub fn ignore_case_of_functions_and_types(&mut self) {
        self.uses.names.ignore_case_of_functions_and_types();
    }

    pub fn intern(&mut self, name: &str) -> NameId {
        let key = self.uses.names.key(name);
        if let Some(&id) = self.name_ids.get(&*key) {
            return id;
        }
        let id = self.uses.names.push(name);
        self.name_ids.insert(key.into(), id);
        id
    }

    pub fn spelling(&self, name: NameId) -> &str {
        self.uses.names.get(name)
    }

    /// The symbol that a node is the name of.
    pub fn symbol_named_by(&self, node: Node) -> Option<&'s Symbol> {
        self.symbol_named_by_offset(node.start())
    }

    /// The symbol whose name begins at an offset.
    pub fn symbol_named_by_offset(&self, at: u32) -> Option<&'s Symbol> {
        self.symbols_by_offset.get(&at).map(|&index| &self.symbols[index as usize])
    }
}

/// What stands before the members of a type.
#[derive(Default)]
pub struct Outline<'a> {
    pub name: Option<Node<'a>>,
    pub generics: &'a [ExprId],
    pub supertypes: &'a [ExprId],
    pub is_interface: bool,
}
