//! Lowers Elixir, in the terms of [`marks`](super::marks).

mod attributes;
mod calls;
mod definitions;
mod directives;
mod templates;

use super::marks::{MARK, is_holder};
use crate::model::uses::*;
use crate::syntax::lower::{Node, Walker};

pub fn lower(w: &mut Walker, node: Node) -> ExprId {
    match (node.kind(), operator(node)) {
        ("call", _) => calls::call(w, node, 0),
        ("alias" | "dot", _) => module(w, node, Usage::Value),
        ("identifier", _) if node.text() == "__MODULE__" => match w.kind_of(holder(w)) {
            ScopeKind::Type { .. } => w.add(Expr::This(holder(w))),
            _ => UNKNOWN,
        },
        ("unary_operator", "@") => attributes::attribute(w, node),
        ("unary_operator", "&") => calls::capture(w, node),
        ("binary_operator", "|>") => calls::pipe(w, node),
        ("atom", _) => {
            atom(node).into_iter().for_each(|(name, at)| w.text_at(name, at));
            UNKNOWN
        }
        ("tuple", _) => calls::tuple(w, node),
        ("map", _) => map(w, node),
        ("pair", _) => pair(w, node, UNKNOWN),
        ("sigil", _) => templates::sigil(w, node),
        ("do_block" | "stab_clause", _) => w.within(ScopeKind::Block, |w| w.descend(node)),
        _ => w.descend(node),
    }
}

fn operator(node: Node<'_>) -> &str {
    let operator = node.kind().ends_with("operator").then(|| node.tokens().find(|it| it.role() == "operator"));
    operator.flatten().map_or("", Node::kind)
}

fn holder(w: &Walker) -> ScopeId {
    w.enclosing(is_holder).unwrap_or(FILE_SCOPE)
}

fn mark(w: &mut Walker, scope: ScopeId, name: &str, node: Node, value: ExprId) {
    w.bind_at(scope, (name, node.end()), MARK, value, node.end());
}

fn arguments(call: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    call.child("arguments").into_iter().flat_map(Node::children)
}

/// The pairs of a list of keywords, with or without its brackets.
fn pairs(list: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let keywords = if list.kind() == "keywords" { Some(list) } else { list.child("keywords") };
    keywords.into_iter().flat_map(Node::children)
}

/// The name of a pair, and its offset.
fn key(pair: Node<'_>) -> Option<(&str, u32)> {
    let key = pair.field("key").filter(|key| key.kind() == "keyword")?;
    Some((key.text().trim_end().strip_suffix(':')?, key.start()))
}

/// The pair with this key among the last arguments of a call.
fn option<'t>(call: Node<'t>, name: &str) -> Option<Node<'t>> {
    pairs(arguments(call).last()?).find(|&pair| key(pair).is_some_and(|(own, _)| own == name))
}

/// The name of an atom, and its offset.
fn atom(node: Node<'_>) -> Option<(&str, u32)> {
    Some((node.text().strip_prefix(':').filter(|_| node.kind() == "atom")?, node.start() + 1))
}

/// A module, of whose path only the last name is a use: `Shop.Cart` needs no module `Shop`.
fn module(w: &mut Walker, node: Node, usage: Usage) -> ExprId {
    match (node.kind(), node.field("right")) {
        ("alias", _) => path(w, None, (node.text(), node.start()), usage),
        ("dot", Some(right)) if right.kind() == "alias" => {
            let of = node.field("left").map_or(UNKNOWN, |left| module(w, left, Usage::Implied));
            path(w, Some(of), (right.text(), right.start()), usage)
        }
        ("dot", _) => w.descend(node),
        // A module of Erlang.
        ("atom", _) => w.add(Expr::Global),
        _ => w.visit(node),
    }
}

fn path(w: &mut Walker, mut of: Option<ExprId>, (dotted, mut at): (&str, u32), usage: Usage) -> ExprId {
    let end = at + dotted.len() as u32;
    for part in dotted.split('.') {
        let (start, next) = (at + (part.len() - part.trim_start().len()) as u32, at + part.len() as u32 + 1);
        let usage = if next > end { usage } else { Usage::Implied };
        of = Some(match of {
            Some(of) => w.member_at(of, part.trim(), start, usage),
            None => w.name_at(part.trim(), start, usage),
        });
        at = next;
    }
    of.unwrap_or(UNKNOWN)
}

fn map(w: &mut Walker, node: Node) -> ExprId {
    let Some(name) = node.child("struct").and_then(Node::first) else { return w.descend(node) };
    let of = module(w, name, Usage::Type);
    for item in node.child("map_content").into_iter().flat_map(Node::children) {
        // `%Cart{cart | total: 0}`.
        let is_update = operator(item) == "|";
        w.visit(item.field("left").filter(|_| is_update));
        match item.field("right").filter(|_| is_update).unwrap_or(item) {
            fields if fields.kind() == "keywords" => fields.children().for_each(|field| _ = pair(w, field, of)),
            other => _ = w.visit(other),
        }
    }
    UNKNOWN
}

/// Its key may name a field of the struct `of`.
fn pair(w: &mut Walker, node: Node, of: ExprId) -> ExprId {
    match key(node) {
        Some(("do" | "else", _)) => {}
        Some((name, at)) => _ = w.member_at(of, name, at, Usage::Keyword),
        None => _ = w.visit(node.field("key")),
    }
    w.visit(node.field("value"));
    UNKNOWN
}
