//! Namespaces, imports and qualified names.
//!
//! Code stands in three scopes. The outermost is its namespace, with what it defines and the classes that it imports.
//! In that lies a module with the functions and constants that it imports, and in that a block with the variables of
//! the top level, which no function sees.

use super::statements;
use crate::model::uses::*;
use crate::syntax::lower::{Node, Walker};

/// A part of the file that need not be a node, such as a name in a string or a comment.
#[derive(Clone, Copy)]
pub(super) struct Piece<'t> {
    pub text: &'t str,
    pub at: u32,
}

impl<'t> Piece<'t> {
    pub fn of(node: Node<'t>) -> Piece<'t> {
        Piece { text: node.text(), at: node.start() }
    }

    /// `text` must be a slice of this piece's.
    pub fn part(self, text: &'t str) -> Piece<'t> {
        Piece { text, at: self.at + (text.as_ptr().addr() - self.text.as_ptr().addr()) as u32 }
    }
}

pub(super) fn is_name_letter(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || letter == '_' || !letter.is_ascii()
}

pub(super) fn is_name(text: &str) -> bool {
    text.starts_with(|first: char| !first.is_ascii_digit()) && text.chars().all(is_name_letter)
}

pub(super) fn program(w: &mut Walker, node: Node) -> ExprId {
    w.ignore_case_of_functions_and_types();
    let global = ScopeKind::Namespace { path: w.intern("") };
    w.set_kind(FILE_SCOPE, global);
    let top = open_top_level(w, FILE_SCOPE);
    w.enter(top, |w| statements::each(w, node))
}

fn open_top_level(w: &mut Walker, namespace: ScopeId) -> ScopeId {
    let imports = w.open(Some(namespace), ScopeKind::Module);
    w.open(Some(imports), ScopeKind::Block)
}

pub(super) fn namespace(w: &mut Walker, node: Node) -> ExprId {
    let path = Vec::from_iter(node.inside("name").map(Node::text)).join(".");
    let kind = ScopeKind::Namespace { path: w.intern(&path) };
    let namespace = w.open(None, kind);
    let top = open_top_level(w, namespace);
    match node.field("body") {
        Some(body) => _ = w.enter(top, |w| w.visit(body)),
        None => w.scope = top,
    }
    UNKNOWN
}

fn namespace_scope(w: &Walker) -> ScopeId {
    w.enclosing(|kind| matches!(kind, ScopeKind::Namespace { .. })).unwrap_or(FILE_SCOPE)
}

/// The innermost scope that has no variables.
pub(super) fn outside_functions(w: &Walker) -> ScopeId {
    w.enclosing(|kind| matches!(kind, ScopeKind::Module | ScopeKind::Type { .. })).unwrap_or(FILE_SCOPE)
}

/// Adds to the namespace, even from inside a function.
pub(super) fn define(w: &mut Walker, name: Option<Piece>, kind: BindingKind, value: ExprId) -> ExprId {
    if let Some(name) = name {
        w.bind_at(namespace_scope(w), (name.text, name.at), kind, value, 0);
    }
    value
}

pub(super) fn imports(w: &mut Walker, node: Node) -> ExprId {
    let global = w.add(Expr::Global);
    let prefix = node.child("namespace_name").map(Piece::of);
    let start = prefix.map_or(global, |prefix| path_from(w, Some(global), prefix, Usage::Qualifier));
    let says_no_class = |part: Node| part.has("function") || part.has("const");
    let are_no_classes = says_no_class(node) || node.first().is_some_and(says_no_class);
    for clause in node.children().chain(node.inside("body")).filter(|it| it.kind() == "namespace_use_clause") {
        let Some(path) = clause.first() else { continue };
        let imported = path_from(w, Some(start), Piece::of(path), Usage::Import);
        let name = clause.field("alias").or(path.last()).unwrap_or(path);
        let scope = if are_no_classes || says_no_class(clause) { outside_functions(w) } else { namespace_scope(w) };
        w.bind_at(scope, (name.text(), name.start()), BindingKind::Alias, imported, 0);
    }
    UNKNOWN
}

/// Records the literal that the path ends in. What comes before that is read when the file is sought.
pub(super) fn include(w: &mut Walker, node: Node) -> ExprId {
    let last = std::iter::successors(node.last(), |it| match it.kind() {
        "parenthesized_expression" | "binary_expression" => it.last(),
        _ => None,
    });
    let literal = last.last().filter(|it| it.kind().ends_with("string") && it.children().count() == 1);
    if let Some(path) = literal.and_then(Node::first).filter(|it| it.kind() == "string_content") {
        w.module(path.text(), path.start(), Usage::Import);
    }
    w.descend(node)
}

/// A name as it is written, with or without a namespace.
pub(super) fn path(w: &mut Walker, name: Piece, usage: Usage) -> ExprId {
    if name.text.starts_with('\\') { absolute_path(w, name, usage) } else { path_from(w, None, name, usage) }
}

/// A name in a string never depends on the namespace around it.
pub(super) fn absolute_path(w: &mut Walker, name: Piece, usage: Usage) -> ExprId {
    let global = w.add(Expr::Global);
    path_from(w, Some(global), name, usage)
}

fn path_from(w: &mut Walker, mut so_far: Option<ExprId>, name: Piece, usage: Usage) -> ExprId {
    let mut parts = name.text.split('\\').map(str::trim).filter(|part| !part.is_empty()).peekable();
    while let Some(part) = parts.next() {
        let (at, usage) = (name.part(part).at, if parts.peek().is_some() { Usage::Qualifier } else { usage });
        so_far = Some(match so_far {
            Some(of) => w.member_at(of, part, at, usage),
            None => w.name_at(part, at, usage),
        });
    }
    so_far.unwrap_or(UNKNOWN)
}

pub(super) fn constant(w: &mut Walker, node: Node) -> ExprId {
    if node.text() == "__CLASS__" { w.own_class() } else { path(w, Piece::of(node), Usage::Value) }
}

pub(super) fn is_class_name(node: Node) -> bool {
    matches!(node.kind(), "name" | "qualified_name" | "relative_name" | "relative_scope")
}

/// A class by its name, or the value that stands in its place.
pub(super) fn class(w: &mut Walker, node: Option<Node>, usage: Usage) -> ExprId {
    match node {
        Some(name) if is_class_name(name) => class_named(w, Piece::of(name), usage),
        value => w.visit(value),
    }
}

pub(super) fn class_named(w: &mut Walker, name: Piece, usage: Usage) -> ExprId {
    let is = |word: &str| name.text.eq_ignore_ascii_case(word);
    match w.owner.map(|owner| (owner, w.kind_of(owner))) {
        // In a trait, `self` is the class that uses it.
        Some((owner, ScopeKind::Type { is_interface: false, .. })) if is("self") => w.add(Expr::Scope(owner)),
        _ if is("self") || is("static") || is("$this") => w.own_class(),
        _ if is("parent") => {
            let base = w.base();
            w.wrap(Expr::TypeOf, base)
        }
        _ => path(w, name, usage),
    }
}

/// `self::` and `parent::` pass on the class that `static` stands for.
pub(super) fn class_before_colons(w: &mut Walker, node: Option<Node>) -> ExprId {
    match node.filter(|it| it.kind() == "relative_scope") {
        Some(word) if word.has("parent") => w.base(),
        Some(_) => w.own_class(),
        None => class(w, node, Usage::Type),
    }
}
