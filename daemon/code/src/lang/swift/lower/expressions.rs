//! Expressions.
//!
//! The grammar gets precedence wrong: it reads `a + b.c()` as a call of `a + b.c`, and `a == b && c` as `a == (b && c)`.
//! So an expression is first laid out flat, as operands with their suffixes, and the tree above those is not believed.

use super::{announce, expecting, signature_so_far, types};
use crate::model::uses::*;
use crate::syntax::lower::{Node, Walker};

/// The parameters of a closure that names none.
const SHORTHANDS: [&str; 4] = ["$0", "$1", "$2", "$3"];

struct Operand<'t> {
    /// What stands before it. Empty for the first.
    operator: &'t str,
    base: Node<'t>,
    /// The member accesses and calls that follow, from left to right.
    suffixes: Vec<Node<'t>>,
}

/// `outer` are the suffixes that the grammar put around `node`, from right to left.
fn flatten<'t>(node: Node<'t>, operator: &'t str, mut outer: Vec<Node<'t>>, all: &mut Vec<Operand<'t>>) {
    match (node.kind(), node.first(), node.last()) {
        ("navigation_expression" | "call_expression", Some(inner), Some(suffix)) if inner.index() != suffix.index() => {
            outer.push(suffix);
            flatten(inner, operator, outer, all);
        }
        ("postfix_expression", Some(inner), _) | ("try_expression" | "await_expression", _, Some(inner)) => {
            flatten(inner, operator, outer, all);
        }
        ("prefix_expression", _, Some(inner)) if !node.has(".") => flatten(inner, operator, outer, all),
        (
            "additive_expression"
            | "multiplicative_expression"
            | "comparison_expression"
            | "equality_expression"
            | "conjunction_expression"
            | "disjunction_expression"
            | "nil_coalescing_expression"
            | "ternary_expression"
            | "range_expression"
            | "infix_expression"
            | "bitwise_operation",
            _,
            Some(last),
        ) => {
            let (mut operator, mut operands) = (operator, node.children().filter(|it| it.role() != "op").peekable());
            for token in node.tokens() {
                match operands.next_if(|operand| operand.index() == token.index()) {
                    Some(_) if token.index() == last.index() => {
                        flatten(token, operator, std::mem::take(&mut outer), all);
                    }
                    Some(_) => flatten(token, operator, Vec::new(), all),
                    None => operator = token.text(),
                }
            }
        }
        _ => {
            outer.reverse();
            all.push(Operand { operator, base: node, suffixes: outer });
        }
    }
}

fn compares(operator: &str) -> bool {
    matches!(operator, "==" | "!=" | "===" | "!==" | "~=" | "<" | "<=" | ">" | ">=")
}

pub(super) fn lower(w: &mut Walker, node: Node, expected: ExprId) -> ExprId {
    let (mut operands, mut values) = (Vec::new(), Vec::new());
    flatten(node, "", Vec::new(), &mut operands);
    if let [only] = &operands[..] {
        return operand(w, only, expected);
    }
    for (at, each) in operands.iter().enumerate() {
        let is_last_of_branch = operands.get(at + 1).is_none_or(|next| matches!(next.operator, ":" | "??"));
        let own = match (each.operator, values.last()) {
            (operator, Some(&left)) if compares(operator) || operator == "??" => left,
            ("" | "?" | ":", _) if is_last_of_branch => expected,
            _ => UNKNOWN,
        };
        values.push(operand(w, each, own));
    }
    // Each branch of a conditional is a run of operands, and so is each of its conditions.
    let (all, mut branches) = (Vec::from_iter(operands.iter().map(|it| it.operator).zip(values)), Vec::new());
    let mut runs = all.chunk_by(|_, (operator, _)| !matches!(*operator, "?" | ":")).peekable();
    while let Some(run) = runs.next() {
        let are_all = |wanted: &str| run[1..].iter().all(|&(operator, _)| operator == wanted);
        match runs.peek() {
            Some([("?", _), ..]) => {}
            _ if are_all("??") => branches.extend(run.iter().map(|&(_, value)| value)),
            _ if are_all("+") => branches.push(run[0].1),
            _ if run[1..].iter().any(|&(operator, _)| compares(operator)) => branches.push(w.builtin("Bool", &[])),
            _ => branches.push(UNKNOWN),
        }
    }
    w.union(&branches)
}

fn operand(w: &mut Walker, Operand { base, suffixes, .. }: &Operand, expected: ExprId) -> ExprId {
    let is_called = suffixes.first().is_some_and(|suffix| suffix.text().starts_with('('));
    match base.kind() {
        "key_path_expression" => w.function(|w, header| {
            let root = match base.first() {
                Some(class) => w.typed(class),
                None => passed(w, expected, 0),
            };
            header.parameters.push(root);
            header.returns = Some(with_suffixes(w, root, suffixes));
        }),
        // `[Item]()` is no literal.
        "array_literal" | "dictionary_literal" if is_called => {
            let held = Vec::from_iter(base.children().map(|class| w.typed(class)));
            let class = w.builtin(if base.kind() == "array_literal" { "Array" } else { "Dictionary" }, &held);
            with_suffixes(w, class, suffixes)
        }
        "constructor_expression" => {
            let class = w.visit(base.first());
            with_suffixes(w, class, &Vec::from_iter(base.children().skip(1).chain(suffixes.iter().copied())))
        }
        kind => {
            let is_decisive = suffixes.is_empty() || kind == "prefix_expression";
            let value = primary(w, *base, if is_decisive { expected } else { UNKNOWN });
            with_suffixes(w, value, suffixes)
        }
    }
}

/// What `.red` is a member of. It is there even if nothing is expected, to show that the member is a type's.
pub(super) fn implicit_receiver(w: &mut Walker, expected: ExprId) -> ExprId {
    w.add(Expr::TypeOf(expected))
}

fn primary(w: &mut Walker, node: Node, expected: ExprId) -> ExprId {
    match node.kind() {
        _ if node.is_too_deep() => w.visit(node),
        "simple_identifier" => name(w, node),
        "self_expression" => w.this(),
        "super_expression" => w.base(),
        "prefix_expression" => {
            let class = implicit_receiver(w, expected);
            match node.last() {
                Some(name) if name.kind() == "simple_identifier" => member(w, class, name),
                other => w.visit(other),
            }
        }
        "lambda_literal" => closure(w, node, expected),
        "if_statement" | "switch_statement" => expecting(w, node, expected),
        "as_expression" | "check_expression" => {
            let class = w.typed(node.last());
            expecting(w, node.first(), class);
            if node.kind() == "as_expression" { class } else { w.builtin("Bool", &[]) }
        }
        "tuple_expression" => {
            let parts = Vec::from_iter(node.children().filter(|part| part.role() != "name"));
            if let [only] = parts[..] {
                return expecting(w, only, expected);
            }
            let read = |(index, part)| {
                let own = w.part(expected, index);
                expecting(w, part, own)
            };
            let values = Vec::from_iter(parts.into_iter().enumerate().map(read));
            w.tuple(&values)
        }
        "array_literal" => {
            let element = w.wrap(Expr::Element, expected);
            let items = Vec::from_iter(node.children().map(|item| expecting(w, item, element)));
            w.builtin("Array", &items[..items.len().min(1)])
        }
        "dictionary_literal" => {
            let pair = w.wrap(Expr::Element, expected);
            let sides = [w.part(pair, 0), w.part(pair, 1)];
            let read = |part: Node| expecting(w, part, sides[usize::from(part.role() == "value")]);
            let parts = Vec::from_iter(node.children().map(read));
            w.builtin("Dictionary", &parts[..parts.len().min(2)])
        }
        "line_string_literal" | "multi_line_string_literal" | "raw_string_literal" => {
            match node.first().filter(|text| text.kind() == "line_str_text" && node.children().nth(1).is_none()) {
                Some(text) => w.string(Some(text)),
                None => w.descend(node),
            };
            w.builtin("String", &[])
        }
        "integer_literal" | "hex_literal" => w.builtin("integer", &[]),
        "real_literal" => w.builtin("fraction", &[]),
        "boolean_literal" => w.builtin("Bool", &[]),
        "nil_literal" => NOTHING,
        "macro_invocation" => {
            w.visit_all(node.children().skip(1));
            UNKNOWN
        }
        _ => types::lower(w, node).unwrap_or_else(|| w.descend(node)),
    }
}

/// `$cart`, which a property wrapper makes of `cart`, is taken for that.
fn spelling(name: Node<'_>) -> (&str, u32) {
    name.text().strip_prefix('$').map_or((name.text(), name.start()), |wrapped| (wrapped, name.start() + 1))
}

fn name(w: &mut Walker, node: Node) -> ExprId {
    let (name, at) = spelling(node);
    match name.parse::<usize>() {
        Ok(index) => w.items(signature_so_far(w).parameters).get(index).copied().unwrap_or(UNKNOWN),
        _ if name == "Self" => types::own_type(w),
        _ if name == "self" => w.this(),
        _ => w.name_at(name, at, Usage::Value),
    }
}

fn member(w: &mut Walker, of: ExprId, node: Node) -> ExprId {
    let (name, at) = spelling(node);
    match name.parse() {
        Ok(index) => w.part(of, index),
        _ if name == "self" => of,
        _ => w.member_at(of, name, at, Usage::Value),
    }
}

fn with_suffixes(w: &mut Walker, mut value: ExprId, suffixes: &[Node]) -> ExprId {
    let mut suffixes = suffixes.iter().copied().peekable();
    while let Some(suffix) = suffixes.next() {
        value = match suffix.kind() {
            "navigation_suffix" => suffix.last().map_or(UNKNOWN, |name| member(w, value, name)),
            "call_suffix" if suffix.text().starts_with('[') => {
                w.descend(suffix);
                w.wrap(Expr::Item, value)
            }
            "call_suffix" | "constructor_suffix" => {
                // After `=`, the grammar takes a trailing closure for a second call.
                let closures = suffixes.next_if(|next| next.kind() == "call_suffix" && next.text().starts_with('{'));
                call(w, value, std::iter::once(suffix).chain(closures).flat_map(Node::children))
            }
            _ => w.visit(suffix),
        };
    }
    value
}

pub(super) fn labelled(w: &mut Walker, value: ExprId, label: Option<Node>, passing: Passing) -> ExprId {
    let label = label.map(|label| label.text().trim_matches('`')).filter(|&label| label != "_");
    w.labelled(value, label.unwrap_or_default(), passing)
}

/// `parts` are the list in parentheses, the trailing closures, and the labels of those.
fn call<'t>(w: &mut Walker, callee: ExprId, parts: impl Iterator<Item = Node<'t>>) -> ExprId {
    let (mut written, mut label) = (Vec::new(), None);
    for part in parts {
        match part.kind() {
            "value_arguments" if part.first().is_some_and(|only| only.field("reference_specifier").is_some()) => {
                // `tune(to:)` names a function without calling it.
                let labels = part.children().flat_map(Node::children);
                let labels = Vec::from_iter(labels.map(|label| labelled(w, UNKNOWN, Some(label), Passing::Plain)));
                w.call_with(callee, &labels);
                return callee;
            }
            "value_arguments" => written.extend(part.children().map(|argument| match argument.kind() {
                "value_argument" => (argument.field("name"), argument.field("value"), Passing::Plain),
                _ => (None, Some(argument), Passing::Plain),
            })),
            "simple_identifier" => label = Some(part),
            _ => written.push((label.take(), Some(part), Passing::Trailing)),
        }
    }
    w.mark(callee, Usage::Call);
    let may_be_memberwise = match w.expr(callee) {
        Expr::Member { of, name, .. } if w.spelling(name) == "init" => !matches!(w.expr(of), Expr::Super(_)),
        Expr::Name { name, .. } | Expr::Member { name, .. } => w.spelling(name).starts_with(char::is_uppercase),
        other => matches!(other, Expr::Apply { .. }),
    };
    let mut arguments = Vec::new();
    for ((label, value, passing), argument) in written.into_iter().zip(0..=u16::MAX) {
        if let Some(label) = label.filter(|_| may_be_memberwise) {
            w.member_at(callee, label.text(), label.start(), Usage::Keyword);
        }
        let is_plain = value.is_none_or(|it| it.kind() == "simple_identifier" || it.kind() == "line_string_literal");
        let expected = if is_plain { UNKNOWN } else { w.wrap(|callee| Expr::Expected { callee, argument }, callee) };
        let value = expecting(w, value, expected);
        arguments.push(labelled(w, value, label, passing));
    }
    w.call_with(callee, &arguments)
}

/// What a closure of the `expected` type gets for one parameter.
fn passed(w: &mut Walker, expected: ExprId, parameter: usize) -> ExprId {
    w.wrap(|callee| Expr::Passed { callee, argument: DECLARED, parameter: parameter as u16 }, expected)
}

fn closure(w: &mut Walker, node: Node, expected: ExprId) -> ExprId {
    let mut captured = Vec::new();
    for item in node.inside("captures") {
        match item.field("value") {
            Some(value) => captured.push((item.field("name"), w.visit(value))),
            None => _ = w.visit(item.field("name")),
        }
    }
    w.function(|w, header| {
        captured.into_iter().for_each(|(name, value)| w.declare(name, value, node.start() + 1));
        let (lists, results): (Vec<_>, Vec<_>) =
            node.inside("type").partition(|part| part.kind() == "lambda_function_type_parameters");
        for parameter in lists.iter().flat_map(|list| list.children()) {
            let value = match parameter.last().filter(|_| parameter.has(":")) {
                Some(class) => w.typed(class),
                None => passed(w, expected, header.parameters.len()),
            };
            w.declare(parameter.field("name"), value, 0);
            header.parameters.push(value);
        }
        if lists.is_empty() {
            let count = SHORTHANDS.iter().rposition(|name| node.text().contains(name)).map_or(0, |last| last + 1);
            header.parameters = (0..count).map(|index| passed(w, expected, index)).collect();
        }
        header.returns = results.into_iter().map(|part| w.typed(part)).last().filter(|&it| it != UNKNOWN);
        let returns = header.returns.unwrap_or_else(|| w.call_with(expected, &[]));
        announce(w, &header.parameters, returns);
        for part in node.children().filter(|part| !matches!(part.role(), "captures" | "type")) {
            let value = expecting(w, part, returns);
            if part.kind() == "statements" && part.children().nth(1).is_none() {
                w.returned(value);
            }
        }
    })
}
