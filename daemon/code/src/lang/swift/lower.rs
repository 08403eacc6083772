//! Lowers Swift: the dispatch by kind of node, and statements.
//!
//! Much of Swift takes its type from where it stands, as `.red` and `{ $0.total }` do. So a value of the expected type
//! is handed down, which is [`UNKNOWN`] where the text shows none. An optional is taken for what it wraps.

mod declarations;
mod expressions;
mod patterns;
mod types;

use patterns::Bound;

use crate::model::uses::*;
use crate::syntax::lower::{Node, Walker};

pub fn lower(w: &mut Walker, node: Node) -> ExprId {
    expecting(w, node, UNKNOWN)
}

fn expecting<'t>(w: &mut Walker, node: impl Into<Option<Node<'t>>>, expected: ExprId) -> ExprId {
    let Some(node) = node.into() else { return UNKNOWN };
    match node.kind() {
        _ if node.is_too_deep() => w.visit(node),
        "import_declaration" => import(w, node),
        "class_declaration" | "protocol_declaration" => declarations::class_or_extension(w, node),
        "function_declaration"
        | "protocol_function_declaration"
        | "init_declaration"
        | "deinit_declaration"
        | "subscript_declaration" => declarations::function(w, node),
        "property_declaration" | "protocol_property_declaration" => declarations::properties(w, node),
        "enum_entry" => declarations::cases(w, node),
        "typealias_declaration" | "associatedtype_declaration" => declarations::alias(w, node),
        "attribute" => declarations::attribute(w, node),
        "directive"
        | "diagnostic"
        | "availability_condition"
        | "value_argument_label"
        | "operator_declaration"
        | "precedence_group_declaration" => UNKNOWN,
        "statements" => w.within(ScopeKind::Block, |w| match node.children().nth(1) {
            None => expecting(w, node.first(), expected),
            Some(_) => w.descend(node),
        }),
        "if_statement" | "while_statement" => conditional(w, node, expected),
        "guard_statement" => guard(w, node),
        "switch_statement" => switch(w, node, expected),
        "for_statement" => w.within(ScopeKind::Block, |w| for_loop(w, node)),
        "catch_block" => w.within(ScopeKind::Block, |w| {
            match node.field("error") {
                Some(pattern) => patterns::declare(w, &[pattern], UNKNOWN, false, pattern.end()),
                None => w.bind_at(w.scope, ("error", node.start()), BindingKind::Variable, UNKNOWN, 0),
            }
            w.visit_all(node.children().filter(|child| child.role() != "error"));
            UNKNOWN
        }),
        "control_transfer_statement" if node.has("return") => {
            let value = expecting(w, node.field("result"), signature_so_far(w).returns);
            w.returned(value)
        }
        // What follows these is a label.
        "control_transfer_statement" if node.has("break") || node.has("continue") => NOTHING,
        "assignment" => {
            let target = w.visit(node.field("target").and_then(Node::first));
            expecting(w, node.field("result"), target);
            UNKNOWN
        }
        _ if let Some(class) = types::lower(w, node) => class,
        _ => expressions::lower(w, node, expected),
    }
}

/// What the function or closure around has made known through [`announce`].
fn signature_so_far(w: &Walker) -> CallSignature {
    match w.enclosing(|kind| matches!(kind, ScopeKind::Function(_))).map(|scope| w.kind_of(scope)) {
        Some(ScopeKind::Function(signature)) => signature,
        _ => CallSignature::default(),
    }
}

/// Tells the body of the current function what `$0` and its kin are, and what `return` expects.
fn announce(w: &mut Walker, parameters: &[ExprId], returns: ExprId) {
    let parameters = w.list(parameters);
    w.set_kind(w.scope, ScopeKind::Function(CallSignature { parameters, returns, ..CallSignature::default() }));
}

/// An import of one declaration is taken for that of its module.
fn import(w: &mut Walker, node: Node) -> ExprId {
    let mut names = node.child("identifier").into_iter().flat_map(Node::children);
    let Some(first) = names.next() else { return UNKNOWN };
    let module = w.module(first.text(), first.start(), Usage::Import);
    w.import_path(module, Vec::from_iter(names).iter());
    UNKNOWN
}

/// Declares what the conditions of a statement bind, and gives that.
fn conditions<'t>(w: &mut Walker, statement: Node<'t>) -> Vec<Bound<'t>> {
    let head = statement.tokens().skip(1).take_while(|token| !matches!(token.kind(), "{" | "else"));
    let (tokens, mut depth, mut all) = (Vec::from_iter(head), 0, Vec::new());
    let parts_clauses = |token: &Node| {
        depth += i32::from(token.kind() == "(") - i32::from(token.kind() == ")");
        depth == 0 && token.kind() == ","
    };
    for clause in tokens.split(parts_clauses) {
        let (Some(last), mut bound) = (clause.last(), Vec::new()) else { continue };
        match (clause.iter().position(|token| token.kind() == "="), clause) {
            (Some(at), _) => {
                let value = w.visit_all(clause[at + 1..].iter().copied()).first().copied().unwrap_or(UNKNOWN);
                patterns::read(w, &clause[..at], value, false, &mut bound);
            }
            // `if let cart` is short for `if let cart = cart`.
            (None, [keyword, name, ..]) if keyword.kind() == "value_binding_pattern" => {
                let value = w.visit(*name);
                patterns::read(w, clause, value, false, &mut bound);
            }
            (None, _) => _ = w.visit_all(clause.iter().copied()),
        }
        bound.iter().for_each(|&(name, value)| w.declare(name, value, last.end()));
        all.extend(bound);
    }
    all
}

fn conditional(w: &mut Walker, node: Node, expected: ExprId) -> ExprId {
    let then = w.within(ScopeKind::Block, |w| {
        conditions(w, node);
        let body = node.tokens().skip_while(|token| token.kind() != "{").take_while(|token| token.kind() != "else");
        body.fold(UNKNOWN, |value, part| match part.kind() {
            "{" | "}" => value,
            _ => expecting(w, part, expected),
        })
    });
    let mut values = vec![then];
    for part in node.children().skip_while(|child| child.kind() != "else").skip(1) {
        values.push(expecting(w, part, expected));
    }
    w.union(&values)
}

fn guard(w: &mut Walker, node: Node) -> ExprId {
    let bound = w.within(ScopeKind::Block, |w| conditions(w, node));
    w.visit_all(node.children().skip_while(|child| child.kind() != "else"));
    bound.into_iter().for_each(|(name, value)| w.declare(name, value, node.end()));
    UNKNOWN
}

fn switch(w: &mut Walker, node: Node, expected: ExprId) -> ExprId {
    let (subject, mut values) = (w.visit(node.field("expr")), Vec::new());
    for entry in node.children().filter(|child| child.role() != "expr") {
        if entry.kind() != "switch_entry" {
            w.visit(entry);
            continue;
        }
        w.within(ScopeKind::Block, |w| {
            for part in entry.children() {
                match part.kind() {
                    "switch_pattern" => patterns::declare(w, part.first().as_slice(), subject, false, part.end()),
                    "statements" => values.push(expecting(w, part, expected)),
                    _ => _ = w.visit(part),
                }
            }
        });
    }
    w.union(&values)
}

fn for_loop(w: &mut Walker, node: Node) -> ExprId {
    let (item, collection) = (node.field("item"), node.field("collection"));
    let sequence = w.visit(collection);
    let element = w.wrap(Expr::Element, sequence);
    let pattern = Vec::from_iter(item.into_iter().chain(node.child("type_annotation")));
    let binds = item.is_some_and(|item| !item.has("case"));
    patterns::declare(w, &pattern, element, binds, collection.map_or(0, Node::end));
    let is_rest = |child: &Node| !matches!(child.role(), "item" | "collection") && child.kind() != "type_annotation";
    w.visit_all(node.children().filter(is_rest));
    UNKNOWN
}
