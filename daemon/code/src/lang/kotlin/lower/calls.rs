//! Members, calls and lambdas, and the operators that are calls in disguise.

use super::declarations::{self, annotations};
use super::{casts, label_this, supply, types};
use crate::model::Words;
use crate::model::uses::*;
use crate::syntax::lower::{Node, Walker, narrowing};

/// After a call of one of these, its first argument is known to hold.
const ASSERTIONS: Words = &["require", "check", "assertTrue"];

/// What a lambda is given to.
#[derive(Clone, Copy)]
pub(super) struct Destination<'t> {
    /// What is called, or a value of the declared type if `argument` is [`DECLARED`].
    pub callee: ExprId,
    pub argument: u16,
    /// What `this@label` calls the lambda.
    pub label: &'t str,
}

/// A member may be an extension, which is found through the scopes around the use. So the expression before each
/// member is its bare name, which makes no edge and tells the scope.
fn member(w: &mut Walker, of: ExprId, name: &str, at: u32, usage: Usage) -> ExprId {
    casts::name(w, name, at, Usage::Implied);
    w.member_at(of, name, at, usage)
}

/// The call of a member that the sign at `at` stands for.
pub fn operator(w: &mut Walker, of: ExprId, name: &str, at: u32, arguments: &[ExprId]) -> ExprId {
    let callee = member(w, of, name, at, Usage::Unspelled);
    w.call_with(callee, arguments)
}

/// A call that only gives a value, and makes no edge.
pub fn implied(w: &mut Walker, of: ExprId, name: &str, at: u32) -> ExprId {
    let callee = member(w, of, name, at, Usage::Implied);
    w.call_with(callee, &[])
}

/// What a `.`, `(` or `[` after `node` belongs to. The grammar reads `!cart.isEmpty()` as `(!cart).isEmpty()`, and
/// `a ?: load<Cart>()` as `(a ?: load)<Cart>()`, so this visits all but the last operand and gives that.
fn last_operand<'t>(w: &mut Walker, node: Option<Node<'t>>) -> Option<Node<'t>> {
    let mut node = node?;
    loop {
        match node.kind() {
            "unary_expression" if node.last()?.end() == node.end() => {}
            "binary_expression" | "range_expression" | "in_expression" | "annotated_expression" => {
                w.visit(node.first());
            }
            "infix_expression" => _ = infix(w, node, None),
            "labeled_expression" | "spread_expression" => {}
            _ => return Some(node),
        }
        node = node.last()?;
    }
}

fn receiver(w: &mut Walker, node: Node) -> ExprId {
    let receiver = last_operand(w, node.first());
    w.visit(receiver)
}

pub fn navigation(w: &mut Walker, node: Node, usage: Usage) -> ExprId {
    let of = receiver(w, node);
    let Some(name) = node.children().skip(1).last() else { return UNKNOWN };
    if node.has("::") { referred(w, of, name) } else { member(w, of, name.text(), name.start(), usage) }
}

pub fn reference(w: &mut Walker, node: Node) -> ExprId {
    let Some(name) = node.tokens().last() else { return UNKNOWN };
    let Some(class) = node.first().filter(|&class| types::is_type(class)) else {
        return casts::name(w, name.text(), name.start(), Usage::Callable);
    };
    // The grammar cannot tell `cart::total` from `Cart::total`.
    let of = match class.text().starts_with(char::is_lowercase) && class.kind() == "user_type" {
        true => class.children().fold(UNKNOWN, |of, part| match of {
            UNKNOWN => w.visit(part),
            _ => member(w, of, part.text(), part.start(), Usage::Value),
        }),
        false => w.visit(class),
    };
    referred(w, of, name)
}

/// What follows a `::`.
fn referred(w: &mut Walker, of: ExprId, name: Node) -> ExprId {
    if name.text() != "class" {
        return member(w, of, name.text(), name.start(), Usage::Callable);
    }
    let object = w.wrap(Expr::Instance, of);
    w.builtin("KClass", &[object])
}

pub fn call(w: &mut Walker, node: Node) -> ExprId {
    let (mut head, mut parenthesized) = (last_operand(w, node.first()), node);
    // To the grammar, `fold(0) { .. }` is a call of what `fold(0)` gives.
    if let Some(inner) = head.filter(|inner| inner.kind() == "call_expression" && !inner.has("annotated_lambda"))
        && !node.has("value_arguments")
    {
        (head, parenthesized) = (last_operand(w, inner.first()), inner);
    }
    let Some(head) = head else { return w.descend(node) };
    let (mut callee, label) = match head.kind() {
        "identifier" => (casts::name(w, head.text(), head.start(), Usage::Call), head.text()),
        "navigation_expression" => (navigation(w, head, Usage::Call), head.last().map_or("", Node::text)),
        _ if head.is_too_deep() => (w.visit_as(head, Usage::Call), ""),
        _ => {
            let called = w.visit(head);
            let opener = parenthesized.child("value_arguments").map_or(head.start(), Node::start);
            (member(w, called, "invoke", opener, Usage::Unspelled), "")
        }
    };
    if let Some(arguments) = parenthesized.child("type_arguments") {
        callee = types::applied(w, callee, arguments);
    }
    let list = parenthesized.child("value_arguments");
    let mut values = arguments(w, callee, label, list);
    if let Some(trailing) = node.child("annotated_lambda") {
        annotations(w, trailing);
        let label = trailing.child("label").map_or(label, |own| own.text().trim_end_matches('@'));
        let closure = given(w, trailing.last(), Destination { callee, argument: values.len() as u16, label });
        values.push(w.labelled(closure, "", Passing::Trailing));
    }
    if ASSERTIONS.contains(&label) {
        casts::assume(w, list.and_then(Node::first).and_then(Node::last), true, node.end()..w.block_end);
    }
    w.call_with(callee, &values)
}

/// The values of the arguments between the parentheses of a call.
pub fn arguments(w: &mut Walker, callee: ExprId, label: &str, list: Option<Node>) -> Vec<ExprId> {
    let read = |(node, argument): (Node, u32)| {
        if node.kind() != "value_argument" {
            return w.visit(node);
        }
        let value = given(w, node.last(), Destination { callee, argument: argument as u16, label });
        let Some(name) = node.first().filter(|_| node.has("=")) else {
            return if node.text().starts_with('*') { w.labelled(value, "", Passing::Variadic) } else { value };
        };
        w.member_at(callee, name.text(), name.start(), Usage::Keyword);
        w.labelled(value, name.text(), Passing::Plain)
    };
    list.into_iter().flat_map(Node::children).zip(0..).map(read).collect()
}

/// Visits an expression that may be a lambda, which learns from where it goes.
pub fn given(w: &mut Walker, node: Option<Node>, destination: Destination) -> ExprId {
    match node {
        Some(node) if node.kind() == "lambda_literal" => lambda(w, node, Some(destination)),
        Some(node) if node.kind() == "labeled_expression" && node.has("lambda_literal") => {
            let label = node.first().map_or("", |label| label.text().trim_end_matches('@'));
            given(w, node.last(), Destination { label, ..destination })
        }
        _ => w.visit(node),
    }
}

/// The function of a lambda, and only that, stands directly in a receiver's scope and has no labels on its parameters.
pub fn lambda(w: &mut Walker, node: Node, destination: Option<Destination>) -> ExprId {
    let passed = |w: &mut Walker, parameter: u16| match destination {
        Some(Destination { callee, argument, .. }) => w.add(Expr::Passed { callee, argument, parameter }),
        None if parameter == RECEIVER => NOTHING,
        None => UNKNOWN,
    };
    let receiver = passed(w, RECEIVER);
    w.within(ScopeKind::Receiver(receiver), |w| {
        destination.into_iter().for_each(|it| label_this(w, node, it.label, receiver));
        w.function(|w, header| {
            for parameter in node.child("lambda_parameters").into_iter().flat_map(Node::children) {
                let value = passed(w, header.parameters.len() as u16);
                header.parameters.push(declarations::variables(w, parameter, value, 0));
            }
            if !node.has("->") {
                let it = passed(w, 0);
                supply(w, "it", BindingKind::Variable, it);
                (header.parameters, header.optional) = (vec![it], 1);
            }
            let statements = node.children().filter(|child| child.kind() != "lambda_parameters");
            header.returns = w.up_to(node.end(), |w| w.visit_all(statements).pop());
        })
    })
}

fn infix(w: &mut Walker, node: Node, right: Option<Node>) -> ExprId {
    let left = w.visit(node.first());
    let Some(name) = node.children().nth(1) else { return UNKNOWN };
    let callee = member(w, left, name.text(), name.start(), Usage::Call);
    let argument = given(w, right, Destination { callee, argument: 0, label: name.text() });
    w.call_with(callee, &[argument])
}

fn arithmetic(sign: &str) -> Option<&'static str> {
    let all = [("+", "plus"), ("-", "minus"), ("*", "times"), ("/", "div"), ("%", "rem")];
    all.into_iter().chain([("..", "rangeTo"), ("..<", "rangeUntil")]).find(|it| it.0 == sign).map(|it| it.1)
}

pub fn binary(w: &mut Walker, node: Node) -> ExprId {
    let (Some(sign), 2 | 3) = (node.tokens().nth(1), node.children().count()) else { return w.descend(node) };
    if node.kind() == "infix_expression" {
        return infix(w, node, node.last());
    }
    let left = w.visit(node.first());
    let right = match sign.kind() {
        "&&" | "||" => casts::guarded(w, node.first(), sign.kind() == "&&", node.last()),
        _ => w.visit(node.last()),
    };
    match sign.kind() {
        "?:" => return w.union(&[left, right]),
        other if let Some(name) = arithmetic(other) => return operator(w, left, name, sign.start(), &[right]),
        "in" | "!in" => _ = operator(w, right, "contains", sign.start(), &[left]),
        "<" | ">" | "<=" | ">=" => _ = operator(w, left, "compareTo", sign.start(), &[right]),
        "==" | "!=" if left != NOTHING && right != NOTHING => _ = operator(w, left, "equals", sign.start(), &[right]),
        _ => {}
    }
    w.builtin("Boolean", &[])
}

pub fn unary(w: &mut Walker, node: Node) -> ExprId {
    let value = w.visit(node.field("argument"));
    let Some(sign) = node.tokens().find(|token| token.role() == "operator") else { return value };
    let name = match sign.kind() {
        "-" => "unaryMinus",
        "+" => "unaryPlus",
        "!" => "not",
        "++" => "inc",
        "--" => "dec",
        _ => return value,
    };
    operator(w, value, name, sign.start(), &[])
}

/// `cart[key]`, which is read unless a value is assigned to it.
pub fn index(w: &mut Walker, node: Node, assigned: Option<ExprId>) -> ExprId {
    let of = receiver(w, node);
    let mut keys = w.visit_all(node.children().skip(1));
    keys.extend(assigned);
    let at = node.child("[").map_or(node.start(), Node::start);
    operator(w, of, if assigned.is_some() { "set" } else { "get" }, at, &keys)
}

pub fn assignment(w: &mut Walker, node: Node) -> ExprId {
    let (Some(target), Some(sign)) = (node.field("left"), node.tokens().nth(1)) else { return w.descend(node) };
    if let Some(name) = sign.kind().strip_suffix('=').and_then(arithmetic) {
        let (left, right) = (w.visit(target), w.visit(node.field("right")));
        operator(w, left, &format!("{name}Assign"), sign.start(), &[right]);
        operator(w, left, name, sign.start(), &[right]);
        return UNKNOWN;
    }
    let variable = match target.kind() {
        "identifier" => casts::name(w, target.text(), target.start(), Usage::Value),
        "navigation_expression" => navigation(w, target, Usage::Value),
        "index_expression" => {
            let value = w.visit(node.field("right"));
            return index(w, target, Some(value));
        }
        _ => return w.descend(node),
    };
    let value = given(w, node.field("right"), Destination { callee: variable, argument: DECLARED, label: "" });
    narrowing::forget(w, target);
    // A name that has an argument without being called is assigned to, and so may mean a setter.
    w.call_with(variable, &[value]);
    UNKNOWN
}
