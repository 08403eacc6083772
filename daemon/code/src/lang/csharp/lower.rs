//! Lowers C#: the file, its usings and its statements here, and all else in the modules below.

mod declarations;
mod expressions;
mod patterns;
mod types;

use super::parse::unparsed_words;
use crate::model::uses::*;
use crate::syntax::lower::{Node, Walker};

/// An alias that marks the scope of a file's global usings, and lets the index find the files that have one.
pub(super) const GLOBAL_USINGS: &str = "global using";
/// The label around the call that an attribute is.
pub(super) const ATTRIBUTE: &str = "[attribute]";
/// A type's implicit conversions are bound under this name too.
pub(super) const IMPLICIT: &str = "implicit";
/// The method that takes an object apart. A record gets one.
pub(super) const DECONSTRUCT: &str = "Deconstruct";
/// The member whose call is the result of `+`, `-`, `*`, `/` or `%`.
pub(super) const ARITHMETIC: &str = "[arithmetic]";
/// The type of `[a, b]`, which becomes whatever collection is expected of it.
pub(super) const COLLECTION: &str = "[collection]";
/// The name of an indexer.
const INDEXER: &str = "this";
/// The variable that has the type which the function around it returns. No text can spell or point at it.
const RETURNED: &str = "";
/// The offset of a binding that the text does not spell.
const NOWHERE: u32 = u32::MAX / 2;

pub fn lower(w: &mut Walker, node: Node) -> ExprId {
    match node.kind() {
        "compilation_unit" => file(w, node),
        "namespace_declaration" | "file_scoped_namespace_declaration" => {
            let namespace = w.namespace(node.field("name").map_or("", Node::text));
            let members = node.field("body").unwrap_or(node).children().filter(|child| child.role() != "name");
            w.within(namespace, |w| w.visit_all(members));
        }
        "using_directive" => using(w, node),
        "class_declaration"
        | "struct_declaration"
        | "interface_declaration"
        | "record_declaration"
        | "union_declaration"
        | "enum_declaration" => declarations::class(w, node),
        "delegate_declaration" => declarations::delegate(w, node),
        "local_function_statement" => declarations::method(w, node, w.scope, 0),
        // These stand outside a type only after a syntax error.
        "method_declaration" | "constructor_declaration" | "property_declaration" | "field_declaration" => {
            declarations::member(w, node, 0);
        }
        "attribute" => expressions::attribute(w, node),
        "block" | "for_statement" | "while_statement" | "using_statement" | "fixed_statement" | "catch_clause" => {
            _ = w.block(node)
        }
        "variable_declaration" => declarations::variables(w, node, None),
        "catch_declaration" => {
            let caught = types::instance(w, node.field("type"));
            w.declare(node.field("name"), caught, 0);
        }
        "foreach_statement" => w.within(ScopeKind::Block, |w| {
            let sequence = w.visit(operand(node, "right"));
            let element = w.wrap(Expr::Element, sequence);
            let from = operand(node, "right").map_or(0, Node::end);
            match (node.field("type"), node.field("left")) {
                (Some(class), name) => {
                    let value = types::declared(w, Some(class)).unwrap_or(element);
                    w.declare(name, value, from);
                }
                (None, Some(target)) => patterns::deconstruct(w, target, element, from),
                (None, None) => {}
            }
            w.visit(node.field("body"));
        }),
        "switch_statement" => patterns::switch_statement(w, node),
        "return_statement" => {
            let value = operands(node).next().map_or(NOTHING, |value| expressions::returned(w, value));
            w.returned(value);
        }
        "yield_statement" => {
            if let Some(value) = operands(node).next() {
                expressions::towards(w, value, |w| {
                    let sequence = w.name_at(RETURNED, node.start(), Usage::Implied);
                    w.wrap(Expr::Element, sequence)
                });
            }
        }
        "labeled_statement" => _ = w.visit(node.last()),
        "goto_statement" if !node.has("case") => {}
        "break_statement" | "continue_statement" | "extern_alias_directive" => {}
        directive if directive.starts_with("preproc") => {}
        _ => return expressions::expression(w, node, UNKNOWN),
    }
    UNKNOWN
}

fn file(w: &mut Walker, node: Node) {
    let global = w.namespace("");
    w.set_kind(FILE_SCOPE, global);
    let is_global_using = |child: &Node| child.kind() == "using_directive" && child.has("global");
    if node.children().any(|child| is_global_using(&child)) {
        let usings = w.open(None, global);
        w.bind_at(usings, (GLOBAL_USINGS, NOWHERE), BindingKind::Alias, UNKNOWN, 0);
        w.enter(usings, |w| w.visit_all(node.children().filter(is_global_using)));
    }
    // The variables and functions of top-level statements are local to them.
    let program = w.open(Some(FILE_SCOPE), ScopeKind::Block);
    for child in node.children().filter(|child| !is_global_using(child)) {
        w.enter(if child.kind() == "global_statement" { program } else { FILE_SCOPE }, |w| w.visit(child));
    }
    for (at, word) in unparsed_words(node.text()) {
        let is_called = node.text()[at + word.len()..].starts_with('(');
        w.member_at(NOTHING, word, node.start() + at as u32, if is_called { Usage::Call } else { Usage::Value });
    }
}

fn using(w: &mut Walker, node: Node) {
    // What a using names does not depend on the usings beside it, so it is read in a scope that lacks them.
    let (own, kind) = (w.scope, w.kind_of(w.scope));
    let is_outermost = matches!(kind, ScopeKind::Namespace { path } if w.spelling(path).is_empty());
    let beside = w.open((!is_outermost).then_some(FILE_SCOPE), kind);
    let target = w.enter(beside, |w| types::path(w, node.last(), Usage::Import));
    match node.field("name") {
        Some(alias) => _ = w.define(alias, BindingKind::Alias, target),
        None => w.glob(own, target, node.start()),
    }
}

fn has_modifier(node: Node, word: &str) -> bool {
    node.children().any(|child| child.kind() == "modifier" && child.text() == word)
}

fn of_kind<'t>(node: Node<'t>, kind: &'static str) -> impl Iterator<Item = Node<'t>> {
    node.children().filter(move |child| child.kind() == kind)
}

/// The expression after the `=` of a declarator or a parameter.
fn initial_value(node: Node) -> Option<Node> {
    let equals = node.child("=")?;
    node.tokens().find(|token| token.index() > equals.index() && !token.kind().starts_with("preproc"))
}

/// The named children of a node, and `this` and `base`, which the grammar has as mere keywords.
fn operands(node: Node) -> impl Iterator<Item = Node> {
    let mut named = node.children().map(Node::index).peekable();
    node.tokens().filter(move |token| {
        let is_named = named.next_if_eq(&token.index()).is_some();
        (is_named || matches!(token.kind(), "this" | "base")) && !token.kind().starts_with("preproc")
    })
}

/// The operand that fills a field.
fn operand<'t>(node: Node<'t>, field: &str) -> Option<Node<'t>> {
    operands(node).find(|token| token.role() == field)
}
