//! The uses in R: names, `package::name`, and the members of classes that are made by a call, as R6's are.

use crate::model::SymbolKind;
use crate::model::uses::*;
use crate::syntax::lower::{Node, Outline, Walker};

/// A longer string is prose or data, not the name of something to call.
const MAX_NAME_BYTES: usize = 120;

pub fn lower(w: &mut Walker, node: Node) -> ExprId {
    match node.kind() {
        _ if node.index() == 0 => {
            let global = w.namespace("");
            w.set_kind(FILE_SCOPE, global);
            w.descend(node)
        }
        "identifier" => match node.text() {
            "self" | "private" | ".self" if w.owner.is_some() => w.this(),
            "super" if w.owner.is_some() => w.base(),
            _ => {
                let (name, at) = name_of(node);
                w.name_at(name, at, Usage::Value)
            }
        },
        "string" => {
            let (name, at) = name_of(node);
            if w.symbol_named_by_offset(at).is_some() {
                // The name that `setGeneric` or `setClass` defines. An S4 method is reached only through its generic.
                let is_method = w.symbol_named_by_offset(at).is_some_and(|it| it.kind == SymbolKind::Method);
                bind(w, w.scope, node, BindingKind::Function, UNKNOWN, if is_method { MEMBER_ONLY } else { 0 });
            } else if name.len() <= MAX_NAME_BYTES && name.chars().all(|it| it.is_alphanumeric() || "._".contains(it)) {
                w.text_at(name, at);
            }
            UNKNOWN
        }
        "binary_operator" => binary(w, node),
        "function_definition" => w.function(|w, header| {
            header.is_variadic = true;
            for parameter in node.inside("parameters") {
                w.declare(parameter.field("name"), UNKNOWN, 0);
                w.visit(parameter.field("default"));
            }
            w.visit(node.field("body"));
        }),
        "for_statement" => {
            w.visit(node.field("sequence"));
            w.declare(node.field("variable"), UNKNOWN, node.start());
            w.visit(node.field("body"));
            UNKNOWN
        }
        "namespace_operator" => {
            let package = node.field("lhs").map_or(UNKNOWN, |it| w.module(it.text(), it.start(), Usage::Implied));
            member(w, package, node.field("rhs"))
        }
        "extract_operator" => {
            let of = w.visit(node.field("lhs"));
            member(w, of, node.field("rhs"))
        }
        "call" => call(w, node),
        "argument" => match node.field("value") {
            // What `test_that` and `local` run does not assign to the file's variables.
            Some(block) if block.kind() == "braced_expression" && w.scope == FILE_SCOPE => w.block(block),
            value => w.visit(value),
        },
        _ => w.descend(node),
    }
}

/// A name without the quotes or backticks around it, and its offset.
pub fn unquoted(written: &str, at: u32) -> (&str, u32) {
    let inner = written.strip_prefix(['`', '"', '\'']).and_then(|rest| rest.strip_suffix(['`', '"', '\'']));
    inner.filter(|inner| !inner.is_empty()).map_or((written, at), |inner| (inner, at + 1))
}

fn name_of(node: Node<'_>) -> (&str, u32) {
    unquoted(node.text(), node.start())
}

fn bind(w: &mut Walker, scope: ScopeId, name: Node, kind: BindingKind, value: ExprId, from: u32) {
    w.bind_at(scope, name_of(name), kind, value, from);
}

fn member(w: &mut Walker, of: ExprId, name: Option<Node>) -> ExprId {
    name.map(name_of).map_or(UNKNOWN, |(name, at)| w.member_at(of, name, at, Usage::Value))
}

fn binary(w: &mut Walker, node: Node) -> ExprId {
    let (left, right) = (node.field("lhs"), node.field("rhs"));
    let Some(operator) = node.tokens().find(|token| token.role() == "operator") else { return w.descend(node) };
    let (target, source) = match operator.text() {
        "<-" | "=" | "<<-" => (left, right),
        "->" | "->>" => (right, left),
        spelled => {
            if spelled.starts_with('%') {
                w.name_at(spelled, operator.start(), Usage::Call);
            }
            w.visit(left);
            // `items %>% total` calls `total`.
            if spelled == "%>%" {
                w.visit_as(right, Usage::Call)
            } else {
                w.visit(right)
            };
            return UNKNOWN;
        }
    };
    let Some(target) = target else { return w.visit(source) };
    let symbol = w.symbol_named_by_offset(name_of(target).1);
    if let (Some(SymbolKind::Class), Some(maker)) = (symbol.map(|it| it.kind), source) {
        return class(w, target, maker);
    }
    let value = w.visit(source);
    let is_local = operator.text().len() < 3 || symbol.is_some();
    match target.kind() {
        "identifier" | "string" if is_local => {
            // It may stand in a branch that has not run, so it hides no earlier assignment.
            let assigned = BindingKind::Assigned { block_end: node.end(), loop_start: None };
            let kind = if symbol.is_some_and(|it| it.kind.is_callable()) { BindingKind::Function } else { assigned };
            bind(w, w.scope, target, kind, value, node.end());
        }
        // `price(item) <- 1` calls `price<-`.
        "call" if let Some(name) = target.first().filter(|it| it.kind() == "identifier") => {
            if target.text().is_char_boundary(name.text().len() + 2) {
                w.name_at(&format!("{}<-", name.text()), name.start(), Usage::Call);
            }
            w.visit(target.field("arguments"));
        }
        _ => _ = w.visit(target),
    }
    value
}

fn call(w: &mut Walker, node: Node) -> ExprId {
    let (Some(function), arguments) = (node.field("function"), node.field("arguments")) else { return w.descend(node) };
    let first = node.inside("arguments").next().and_then(|argument| argument.field("value"));
    let is_import = match (function.text(), first.map(Node::kind)) {
        ("library" | "require", Some("identifier" | "string")) => true,
        (loader, kind) => loader == "source" && kind == Some("string"),
    };
    if let Some((specifier, at)) = first.filter(|_| is_import).map(name_of) {
        let module = w.module(specifier, at, Usage::Import);
        w.glob(FILE_SCOPE, module, at);
        return UNKNOWN;
    }
    let callee = match function.field("rhs").filter(|it| function.kind() == "extract_operator" && it.text() == "new") {
        Some(new) => {
            let class = w.visit(function.field("lhs"));
            w.constructor(class, new)
        }
        None => w.visit(function),
    };
    w.visit(arguments);
    w.call(callee, [])
}

/// `R6Class("Cart", inherit = Base, public = list(..))` and its kin.
fn class(w: &mut Walker, name: Node, maker: Node) -> ExprId {
    w.visit_as(maker.field("function"), Usage::Call);
    let is_base = |argument: &Node| argument.field("name").is_some_and(|name| name.text() == "inherit");
    let (bases, rest): (Vec<Node>, Vec<Node>) = maker.inside("arguments").partition(is_base);
    let supertypes: Vec<_> = bases.iter().map(|base| w.visit_as(base.field("value"), Usage::Inherit)).collect();
    let class = w.class(Outline { name: Some(name), supertypes: &supertypes, ..Outline::default() }, |w| {
        for list in rest.iter().filter_map(|argument| argument.field("value")) {
            if list.field("function").is_none_or(|function| function.text() != "list") {
                (name_of(list).0 != name.text()).then(|| w.visit(list));
                continue;
            }
            for member in list.inside("arguments") {
                let value = w.visit(member.field("value"));
                w.define(member.field("name"), BindingKind::Function, value);
            }
        }
    });
    bind(w, w.scope, name, BindingKind::Class, class, 0);
    class
}
