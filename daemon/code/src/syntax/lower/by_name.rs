//! Lowers the languages that are followed by scope and name. Their scopes come from the file's symbols, and a row of
//! node kinds says where their calls, variables and imports are.

use super::tree::Node;
use super::walker::{Outline, Walker};
use crate::model::uses::*;
use crate::model::{SymbolKind, Words};

/// Kinds of nodes, as the grammar names them. `this` and `base` are spellings.
pub struct NodeKinds {
    pub names: Words,
    /// A receiver and then a name. With arguments, or if it is also among `calls`, it is a call.
    pub members: Words,
    /// What is called, and then its arguments.
    pub calls: Words,
    /// Declares the name in its field `name` or `left`, else its first name.
    pub variables: Words,
    /// Holds the types that a class derives from.
    pub bases: Words,
    pub namespaces: Words,
    pub imports: Words,
    /// Whether an import without an alias brings in all of a namespace, and not its last name.
    pub imports_namespaces: bool,
    /// The names that are a call when they stand on their own and are no variable.
    pub bare_calls: Words,
    /// The method of every class that makes an object of it.
    pub factory: Option<&'static str>,
    pub strings: Words,
    pub this: Words,
    pub base: Words,
}

impl NodeKinds {
    pub fn lower(&self, w: &mut Walker, node: Node) -> ExprId {
        let kind = node.kind();
        let is = |kinds: Words| kinds.contains(&kind);
        if node.index() == 0 {
            let global = w.namespace("");
            w.set_kind(FILE_SCOPE, global);
            w.descend(node)
        } else if self.this.contains(&node.text()) {
            w.this()
        } else if self.base.contains(&node.text()) {
            w.base()
        } else if is(self.names) {
            self.name(w, node)
        } else if is(self.strings) {
            w.string(Some(node))
        } else if is(self.members) || is(self.calls) {
            self.member_or_call(w, node)
        } else if is(self.variables) {
            self.variable(w, node)
        } else if is(self.namespaces) {
            self.namespace(w, node)
        } else if is(self.imports) {
            self.import(w, node)
        } else if let Some((name, symbol)) = node.field("name").and_then(|name| Some((name, w.symbol_named_by(name)?)))
        {
            self.definition(w, node, name, symbol.kind)
        } else if node.children().count() == 1 {
            w.last_value(node)
        } else {
            w.descend(node)
        }
    }

    fn name(&self, w: &mut Walker, node: Node) -> ExprId {
        if w.symbol_named_by(node).is_some() {
            return w.define(node, BindingKind::Variable, UNKNOWN);
        }
        let is_call = self.bare_calls.contains(&node.kind());
        w.name_at(node.text(), node.start(), if is_call { Usage::Call } else { w.usage })
    }

    /// The first name at or below a node, without going into its later children.
    fn first_name<'t>(&self, node: Node<'t>) -> Option<Node<'t>> {
        std::iter::successors(Some(node), |outer| outer.first()).find(|inner| self.names.contains(&inner.kind()))
    }

    fn member_or_call(&self, w: &mut Walker, node: Node) -> ExprId {
        let is_tail = |child: &Node| matches!(child.role(), "arguments" | "block");
        let is_head = |child: &Node| child.role() != "operator" && !is_tail(child);
        let parts: Vec<Node> = node.children().filter(is_head).collect();
        let is_call = self.calls.contains(&node.kind());
        // `this` and `base` are mere keywords in some grammars.
        let first = node.tokens().find(|token| !matches!(token.kind(), "new" | "::"));
        let mut expr = w.visit(first);
        let mut rest = parts.iter().copied().filter(|part| first.is_none_or(|first| part.index() != first.index()));
        if self.members.contains(&node.kind())
            && let Some(name) = rest.next()
        {
            expr = match self.first_name(name) {
                Some(name) if Some(name.text()) == self.factory => expr,
                name => w.member(expr, name),
            };
        }
        w.visit_all(rest.chain(node.children().filter(is_tail)));
        if is_call { w.call(expr, []) } else { expr }
    }

    fn variable(&self, w: &mut Walker, node: Node) -> ExprId {
        if node.kind().ends_with("parameters") {
            for parameter in node.children() {
                match self.names.contains(&parameter.kind()) {
                    true => w.declare(parameter, UNKNOWN, 0),
                    false => _ = w.visit(parameter),
                }
            }
            return UNKNOWN;
        }
        // Some grammars put the name and its type or value one level down.
        let is_wrapper =
            |child: &Node| matches!(child.kind(), "variable_declarator" | "variable_declaration" | "pattern");
        let unwrapped = |child: Node<'_>| if is_wrapper(&child) { child.children().count() } else { 0 };
        let parts = node.children().flat_map(|child| match unwrapped(child) {
            0 => vec![child],
            _ => child.children().collect(),
        });
        let (mut name, mut declared, mut assigned) = (None, None, UNKNOWN);
        for part in parts {
            let is_type = part.role() == "type" || part.kind().ends_with("_type") || part.kind() == "type_annotation";
            if is_type {
                declared = Some(w.typed(part)).filter(|&declared| declared != UNKNOWN);
            } else if name.is_none()
                && self.names.contains(&part.kind())
                && !matches!(part.role(), "right" | "external_name")
            {
                name = Some(part);
            } else {
                assigned = w.visit(part);
            }
        }
        let value = declared.unwrap_or(assigned);
        match name {
            Some(name) if node.field("left").is_some() => w.assign(w.scope, name, value, node.end()),
            name => w.declare(name, value, 0),
        }
        value
    }

    fn namespace(&self, w: &mut Walker, node: Node) -> ExprId {
        let name = node.first().filter(|name| name.role() != "body").map_or("", Node::text);
        match node.field("body") {
            Some(body) => {
                let namespace = w.namespace(name);
                w.within(namespace, |w| w.descend(body))
            }
            None => {
                // It holds for the rest of the file.
                let namespace = w.enter(FILE_SCOPE, |w| w.namespace(name));
                w.scope = w.open(Some(FILE_SCOPE), namespace);
                w.visit_all(node.children().skip(1));
                UNKNOWN
            }
        }
    }

    fn import(&self, w: &mut Walker, node: Node) -> ExprId {
        let alias = if node.has("=") { node.first() } else { node.last().filter(|_| node.has("as")) };
        let mut pending: Vec<Node> =
            node.children().filter(|part| Some(part.index()) != alias.map(Node::index)).collect();
        let mut names = Vec::new();
        while let Some(part) = pending.pop() {
            if self.names.contains(&part.kind()) { names.push(part) } else { pending.extend(part.children()) }
        }
        let global = w.add(Expr::Global);
        let path = w.import_path(global, names.iter().rev());
        if alias.is_none() && (self.imports_namespaces || node.has("*")) {
            w.glob(w.scope, path, node.start());
        } else {
            w.define(alias.or(names.first().copied()), BindingKind::Alias, path);
        }
        UNKNOWN
    }

    fn definition(&self, w: &mut Walker, node: Node, name: Node, kind: SymbolKind) -> ExprId {
        let (bases, rest): (Vec<_>, Vec<_>) = node
            .children()
            .filter(|child| child.index() != name.index())
            .partition(|child| self.bases.contains(&child.kind()));
        match kind {
            SymbolKind::Impl => {
                let target = w.name_at(name.text(), name.start(), Usage::Type);
                let implements: Vec<_> = self.supertypes(w, &bases);
                let implements = w.union(&implements);
                w.within(ScopeKind::Extension { target, implements }, |w| w.visit_all(rest));
                UNKNOWN
            }
            _ if kind.is_type() || kind == SymbolKind::Module => {
                let supertypes = self.supertypes(w, &bases);
                let is_interface = kind == SymbolKind::Interface;
                let outline = Outline { name: Some(name), supertypes: &supertypes, generics: &[], is_interface };
                let class = w.class(outline, |w| _ = w.visit_all(rest));
                w.define(name, BindingKind::Class, class)
            }
            _ if kind.is_callable() => {
                let function = w.function(|w, header| {
                    header.is_variadic = true;
                    for part in rest {
                        match part.role() {
                            "returns" | "return_type" => header.returns = Some(w.typed(part)),
                            _ => _ = w.visit(part),
                        }
                    }
                });
                w.define(name, BindingKind::Function, function)
            }
            _ => {
                w.visit_all(rest);
                w.define(name, BindingKind::Variable, UNKNOWN)
            }
        }
    }

    fn supertypes(&self, w: &mut Walker, lists: &[Node]) -> Vec<ExprId> {
        let read = |base: Node| {
            let is_path = self.members.contains(&base.kind());
            w.visit_as(if is_path { Some(base) } else { self.first_name(base) }, Usage::Inherit)
        };
        lists.iter().flat_map(|list| list.children()).map(read).collect()
    }
}
