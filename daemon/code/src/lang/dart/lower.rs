//! Lowers Dart: the dispatch by kind of node, statements and patterns. A nullable type is taken for the plain one.

mod declarations;
mod expressions;
mod operators;
mod types;

use std::ops::Range;

use crate::model::uses::*;
use crate::syntax::lower::{Node, Walker, narrowing};

pub fn lower(w: &mut Walker, node: Node) -> ExprId {
    match node.kind() {
        "program" => declarations::top_level(w, node),
        "import_specification" | "library_export" | "part_directive" | "part_of_directive" => directive(w, node),
        "library_name" | "label" | "break_statement" | "continue_statement" | "symbol_literal" => UNKNOWN,
        "class_definition" | "mixin_declaration" | "enum_declaration" | "extension_type_declaration" => {
            declarations::class(w, node)
        }
        "extension_declaration" => declarations::extension(w, node),
        "enum_constant" => declarations::enum_constant(w, node),
        "type_alias" => declarations::alias(w, node),
        "function_declaration" | "method_declaration" | "declaration" | "lambda_expression" => {
            declarations::member(w, node)
        }
        "initialized_variable_definition" => declarations::locals(w, node),
        "pattern_variable_declaration" | "pattern_assignment" => {
            let value = w.visit(node.last());
            let target = node.children().find(|child| child.kind().ends_with("_pattern"));
            target.inspect(|&target| pattern(w, target, value, node.kind() != "pattern_assignment"));
            UNKNOWN
        }
        "block" => w.block(node),
        "try_statement" => try_statement(w, node),
        "if_statement" | "if_element" | "while_statement" => w.within(ScopeKind::Block, |w| conditional(w, node)),
        "for_statement" | "for_element" => w.within(ScopeKind::Block, |w| for_loop(w, node)),
        "switch_statement" | "switch_expression" => switch(w, node),
        "return_statement" => {
            let value = expecting(w, node.first(), declared_result(w));
            w.returned(value)
        }
        _ if let Some(class) = types::lower(w, node) => class,
        _ => expressions::lower(w, node, UNKNOWN),
    }
}

/// Visits a node that has to be a value of the type of `expected`.
fn expecting<'t>(w: &mut Walker, node: impl Into<Option<Node<'t>>>, expected: ExprId) -> ExprId {
    let Some(node) = node.into() else { return UNKNOWN };
    w.expect(node, expected);
    w.visit(node)
}

/// What the function around is declared to return, which it makes known before its body is visited.
fn declared_result(w: &Walker) -> ExprId {
    match w.enclosing(|kind| matches!(kind, ScopeKind::Function(_))).map(|scope| w.kind_of(scope)) {
        Some(ScopeKind::Function(signature)) => signature.returns,
        _ => UNKNOWN,
    }
}

/// A directive has a scope of its own, outside all others and named by its keyword. Its glob is the library, its aliases
/// are what it shows, and its variables what it hides.
fn directive(w: &mut Walker, node: Node) -> ExprId {
    let keyword = node.tokens().map(Node::text).find(|word| !word.starts_with('@')).unwrap_or_default();
    let path = w.intern(if node.kind() == "part_of_directive" { "part of" } else { keyword });
    let (scope, mut pending, mut modules) = (w.open(None, ScopeKind::Namespace { path }), vec![node], Vec::new());
    while let Some(part) = pending.pop() {
        match part.kind() {
            "uri" => modules.push(w.quoted_module(part)),
            _ => pending.extend(part.children().filter(|child| child.kind().contains("uri"))),
        }
    }
    let module = w.union(&modules);
    for combinator in node.children().filter(|child| child.kind() == "combinator") {
        for name in combinator.children() {
            let value = w.member_at(module, name.text(), name.start(), Usage::Import);
            let kind = if combinator.has("show") { BindingKind::Alias } else { BindingKind::Variable };
            w.bind_at(scope, (name.text(), name.start()), kind, value, 0);
        }
    }
    match node.child("identifier") {
        Some(prefix) => _ = w.define(prefix, BindingKind::Alias, module),
        None => w.glob(scope, module, node.start()),
    }
    UNKNOWN
}

/// Takes a condition, which has been visited, to be true or false in a part of the text.
fn assume(w: &mut Walker, condition: Option<Node>, is_true: bool, text: Range<u32>) {
    let Some(node) = condition else { return };
    match node.kind() {
        "parenthesized_expression" => assume(w, node.first(), is_true, text),
        "unary_expression" if node.text().starts_with('!') => assume(w, node.last(), !is_true, text),
        "logical_and_expression" | "logical_or_expression" if is_true == (node.kind() == "logical_and_expression") => {
            node.children().for_each(|side| assume(w, Some(side), is_true, text.clone()));
        }
        "type_test_expression" if node.last().and_then(Node::first).is_some_and(|word| word.has("!") != is_true) => {
            narrowing::assume(w, condition, true, text);
        }
        _ => {}
    }
}

fn conditional(w: &mut Walker, node: Node) -> ExprId {
    let (condition, mut values) = (node.first(), Vec::new());
    let subject = w.visit(condition);
    for part in node.children().skip(1) {
        match part.role() {
            "pattern" => matched(w, part, condition, subject, node.field("consequence").map_or(0, Node::end)),
            "guard" => _ = w.visit(part),
            role => {
                assume(w, condition, role != "alternative", part.start()..part.end());
                values.push(w.up_to(part.end(), |w| w.visit(part)));
            }
        }
    }
    if node.field("consequence").is_some_and(exits) {
        assume(w, condition, false, node.end()..w.block_end);
    }
    w.union(&values)
}

fn exits(branch: Node) -> bool {
    let last = if branch.kind() == "block" { branch.last() } else { Some(branch) };
    last.is_some_and(|last| {
        matches!(last.kind(), "return_statement" | "break_statement" | "continue_statement")
            || last.first().is_some_and(|only| matches!(only.kind(), "throw_expression" | "rethrow_expression"))
    })
}

/// Each clause is a run of tokens that ends in a block.
fn try_statement(w: &mut Walker, node: Node) -> ExprId {
    for clause in Vec::from_iter(node.tokens()).split_inclusive(|token| token.kind() == "block") {
        w.within(ScopeKind::Block, |w| {
            let mut caught = types::value_in(w, clause);
            let names = clause.iter().filter(|token| token.kind() == "catch_clause").flat_map(|it| it.children());
            names.flat_map(Node::children).for_each(|name| w.declare(name, caught.take().unwrap_or(UNKNOWN), 0));
            w.visit(clause.last().copied());
        });
    }
    UNKNOWN
}

fn for_loop(w: &mut Walker, node: Node) -> ExprId {
    match node.child("for_loop_parts") {
        Some(head) if head.has("in") => {
            let sequence = w.visit(head.field("value"));
            let before = Vec::from_iter(head.tokens().take_while(|token| token.kind() != "in"));
            let element = types::value_in(w, &before).unwrap_or_else(|| w.wrap(Expr::Element, sequence));
            match before.last().copied() {
                Some(name) if name.role() == "name" => w.declare(name, element, head.end()),
                Some(target) if target.kind().ends_with("_pattern") => pattern(w, target, element, true),
                other => _ = w.visit(other),
            }
        }
        head => _ = w.descend(head),
    }
    w.visit(node.field("body"))
}

fn switch(w: &mut Walker, node: Node) -> ExprId {
    let (expected, condition) = (w.expected(node), node.field("condition"));
    let (subject, mut values) = (w.visit(condition), Vec::new());
    let cases = node.fields("body").flat_map(|body| match body.kind() {
        "switch_block" => body.children().collect(),
        _ => vec![body],
    });
    for case in cases {
        w.within(ScopeKind::Block, |w| {
            let mut value = UNKNOWN;
            for part in case.children() {
                match part.role() {
                    "pattern" => matched(w, part, condition.and_then(Node::first), subject, case.end()),
                    _ => value = w.up_to(case.end(), |w| expecting(w, part, expected)),
                }
            }
            values.push(value);
        });
    }
    w.union(&values)
}

/// Reads a pattern that a value is tested against. Up to `end`, a variable that matched has the pattern's type.
fn matched(w: &mut Walker, node: Node, subject: Option<Node>, value: ExprId, end: u32) {
    if node.kind() != "object_pattern" {
        return pattern(w, node, value, false);
    }
    let object = fields(w, node, value, false);
    narrowing::record(w, node, subject, object);
    narrowing::assume(w, Some(node), true, node.end()..end);
}

/// With `binds`, as after `final`, a name is a new variable and no constant to compare with.
fn pattern(w: &mut Walker, node: Node, value: ExprId, binds: bool) {
    match node.kind() {
        "constant_pattern" => match node.first() {
            Some(name) if name.kind() == "identifier" && binds => w.declare(name, value, node.end()),
            _ => node.children().for_each(|constant| _ = expecting(w, constant, value)),
        },
        "variable_pattern" => {
            let value = types::value_in(w, &Vec::from_iter(node.tokens())).unwrap_or(value);
            w.declare(node.child("identifier"), value, node.end());
        }
        "cast_pattern" => {
            let value = types::value_in(w, &Vec::from_iter(node.tokens())).unwrap_or(UNKNOWN);
            node.first().inspect(|&inner| pattern(w, inner, value, binds));
        }
        "object_pattern" | "record_pattern" => _ = fields(w, node, value, binds),
        kind if kind.ends_with("_pattern") => {
            let inner = match kind {
                "list_pattern" | "map_pattern" => w.wrap(Expr::Item, value),
                "rest_pattern" => w.builtin("List", &[value]),
                _ => value,
            };
            node.children().for_each(|part| pattern(w, part, inner, binds));
        }
        _ => _ = w.visit(node),
    }
}

/// Reads the fields of an object or a record, and gives that.
fn fields(w: &mut Walker, node: Node, value: ExprId, binds: bool) -> ExprId {
    let tokens = Vec::from_iter(node.tokens());
    let (head, list) = tokens.split_at(tokens.iter().position(|token| token.kind() == "(").unwrap_or(0));
    let class = types::value_in(w, head);
    for (index, field) in list.get(1..).unwrap_or_default().split(|token| token.kind() == ",").enumerate() {
        let (label, rest) = field.split_at(field.iter().position(|token| token.kind() == ":").map_or(0, |at| at + 1));
        // `:total` is short for `total: total`.
        let inner = std::iter::successors(rest.first().copied(), |it| it.child("identifier").or(it.first())).last();
        let own = match (label.first().filter(|it| it.kind() != ":").copied().or(inner), class) {
            (name, Some(object)) => w.member(object, name),
            _ if label.is_empty() => w.part(value, index),
            _ => UNKNOWN,
        };
        rest.iter().filter(|part| part.kind() != ")").for_each(|&part| pattern(w, part, own, binds));
    }
    class.unwrap_or(UNKNOWN)
}
