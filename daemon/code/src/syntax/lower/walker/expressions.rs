//! The expressions that a [`Walker`] can record.

use super::{Node, Walker};
use crate::model::uses::*;

/// A longer string is prose or data, not the name of something to call.
const MAX_NAMING_STRING_BYTES: usize = 120;

impl Walker<'_> {
    pub fn name(&mut self, node: Node) -> ExprId {
        self.name_at(node.text(), node.start(), self.usage)
    }

    pub fn name_at(&mut self, name: &str, at: u32, usage: Usage) -> ExprId {
        let name = self.intern(name);
        self.add(Expr::Name { name, scope: self.scope, at, usage })
    }

    pub fn member<'t>(&mut self, of: ExprId, name: impl Into<Option<Node<'t>>>) -> ExprId {
        name.into().map_or(UNKNOWN, |name| self.member_at(of, name.text(), name.start(), self.usage))
    }

    pub fn member_at(&mut self, of: ExprId, name: &str, at: u32, usage: Usage) -> ExprId {
        let name = self.intern(name);
        self.add(Expr::Member { of, name, at, usage })
    }

    pub fn import_path<'t>(&mut self, start: ExprId, names: impl Iterator<Item = &'t Node<'t>>) -> ExprId {
        names.fold(start, |of, name| self.member_at(of, name.text(), name.start(), Usage::Import))
    }

    pub fn module(&mut self, specifier: &str, at: u32, usage: Usage) -> ExprId {
        let specifier = self.intern(specifier);
        self.add(Expr::Module { specifier, at, usage })
    }

    /// The module that a string literal names.
    pub fn quoted_module(&mut self, literal: Node) -> ExprId {
        self.module(literal.text().trim_matches(['"', '\'', '`']), literal.start() + 1, Usage::Import)
    }

    pub fn this(&mut self) -> ExprId {
        self.owner.map_or(UNKNOWN, |owner| self.add(Expr::This(owner)))
    }

    pub fn base(&mut self) -> ExprId {
        self.owner.map_or(UNKNOWN, |owner| self.add(Expr::Super(owner)))
    }

    /// The type that the owner derives from first.
    pub fn superclass(&self) -> ExprId {
        match self.owner.map(|owner| self.kind_of(owner)) {
            Some(ScopeKind::Type { supertypes, .. }) => self.items(supertypes).first().copied().unwrap_or(UNKNOWN),
            _ => UNKNOWN,
        }
    }

    /// The type that the owner is.
    pub fn own_class(&mut self) -> ExprId {
        let this = self.this();
        self.wrap(Expr::TypeOf, this)
    }

    /// Records that `word` runs a constructor of `class`, and gives what to call.
    pub fn constructor<'t>(&mut self, class: ExprId, word: impl Into<Option<Node<'t>>>) -> ExprId {
        let Some(word) = word.into() else { return class };
        let name = self.intern(word.text());
        self.wrap(|class| Expr::Constructor { class, name, at: word.start() }, class)
    }

    pub fn builtin(&mut self, name: &str, arguments: &[ExprId]) -> ExprId {
        let name = self.intern(name);
        let is_plain = arguments.iter().all(|&argument| argument == UNKNOWN);
        if is_plain && let Some(&known) = self.plain_builtins.get(&name) {
            return known;
        }
        let arguments = self.list(if is_plain { &[] } else { arguments });
        let builtin = self.add(Expr::Builtin { name, arguments });
        if is_plain {
            self.plain_builtins.insert(name, builtin);
        }
        builtin
    }

    /// A list literal, whose first item stands for all.
    pub fn sequence(&mut self, node: Node) -> ExprId {
        let items = self.visit_all(node.children());
        self.builtin("list", &items[..items.len().min(1)])
    }

    /// A list literal whose items may differ in type. Past the first few, they may be anything.
    pub fn mixed_list(&mut self, mut items: Vec<ExprId>) -> ExprId {
        const MAX_ITEMS: usize = 32;
        items.dedup();
        if items.len() > MAX_ITEMS {
            items.splice(MAX_ITEMS.., [UNKNOWN]);
        }
        let item = self.union(&items);
        self.builtin("list", &[item])
    }

    /// A string literal with this content. If that is a name or a dotted path, its last part is recorded as a lead.
    pub fn string(&mut self, content: Option<Node>) -> ExprId {
        if let Some(content) = content.filter(|content| content.text().len() <= MAX_NAMING_STRING_BYTES) {
            let text = content.text();
            let last = text.rsplit(['.', ':', '#']).next().unwrap_or(text);
            let is_path = text.chars().all(|letter| letter.is_alphanumeric() || "_.:#".contains(letter));
            if is_path && last.len() > 1 && !last.starts_with(|letter: char| letter.is_ascii_digit()) {
                self.text_at(last, content.end() - last.len() as u32);
            }
        }
        self.builtin("string", &[])
    }

    pub fn text_at(&mut self, name: &str, at: u32) {
        let name = self.intern(name);
        self.add(Expr::Text { name, at });
    }

    pub fn union(&mut self, parts: &[ExprId]) -> ExprId {
        match parts {
            [only] => *only,
            _ if parts.iter().all(|&part| part == UNKNOWN) => UNKNOWN,
            _ => {
                let parts = self.list(parts);
                self.add(Expr::Union(parts))
            }
        }
    }

    pub fn tuple(&mut self, parts: &[ExprId]) -> ExprId {
        let parts = self.list(parts);
        self.add(Expr::Tuple(parts))
    }

    pub fn part(&mut self, of: ExprId, index: usize) -> ExprId {
        self.wrap(|of| Expr::Part { of, constructor: UNKNOWN, index: index as u16 }, of)
    }

    pub fn generic(&mut self, bounds: &[ExprId]) -> ExprId {
        let bounds = self.list(bounds);
        self.add(Expr::Generic { bounds })
    }

    pub fn apply<'t>(&mut self, of: ExprId, types: impl IntoIterator<Item = Node<'t>>) -> ExprId {
        let types: Vec<_> = types.into_iter().map(|node| self.visit_type(node)).collect();
        let arguments = self.list(&types);
        if types.is_empty() { of } else { self.wrap(|of| Expr::Apply { of, arguments }, of) }
    }

    pub fn call<'t>(&mut self, callee: ExprId, arguments: impl IntoIterator<Item = Node<'t>>) -> ExprId {
        self.mark(callee, Usage::Call);
        let outer = std::mem::replace(&mut self.usage, Usage::Value);
        let mut values = Vec::new();
        for node in arguments {
            self.argument = Some((node.index(), callee, values.len() as u16));
            values.push(self.visit(node));
        }
        self.usage = outer;
        self.call_with(callee, &values)
    }

    pub fn call_with(&mut self, callee: ExprId, arguments: &[ExprId]) -> ExprId {
        let arguments = self.list(arguments);
        self.wrap(|callee| Expr::Call { callee, arguments }, callee)
    }

    pub fn labelled(&mut self, of: ExprId, label: &str, passing: Passing) -> ExprId {
        let label = self.intern(label);
        self.add(Expr::Labelled { of, label, passing })
    }

    /// Says that `node`, which is visited next, is declared to be a value of `declared`. A closure learns from that.
    pub fn expect(&mut self, node: Node, declared: ExprId) {
        self.argument = Some((node.index(), declared, DECLARED));
    }

    /// What a node is declared to be, as an argument or by [`Walker::expect`]. Ask before visiting into it.
    pub fn expected(&mut self, node: Node) -> ExprId {
        match self.argument.filter(|&(index, ..)| index == node.index()) {
            Some((_, declared, DECLARED)) => declared,
            Some((_, callee, argument)) => self.wrap(|callee| Expr::Expected { callee, argument }, callee),
            None => UNKNOWN,
        }
    }

    /// If a closure is an argument, this gives a way to learn the values of its parameters. Ask before visiting into it.
    pub fn passed_to(&self, closure: Node) -> impl Fn(&mut Walker, usize) -> ExprId + use<> {
        let argument = self.argument.filter(|&(node, ..)| node == closure.index());
        move |walker, parameter| {
            let Some((_, callee, argument)) = argument else { return UNKNOWN };
            walker.wrap(|callee| Expr::Passed { callee, argument, parameter: parameter as u16 }, callee)
        }
    }
}
