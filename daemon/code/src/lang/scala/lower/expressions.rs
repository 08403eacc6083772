//! Members, calls, operators and closures.

use super::{NEW, definitions, patterns, types};
use crate::model::Words;
use crate::model::uses::*;
use crate::syntax::lower::{Node, Walker};

/// These give a value of their type argument.
const TYPED_BY_ARGUMENT: Words = &["asInstanceOf", "implicitly", "summon", "mock", "wire", "instanceOf"];

/// What an expression is given to: a callee and the place among its arguments, or a declared value and [`DECLARED`].
pub type ArgumentPlace = (ExprId, u16);

/// A member may be an extension, which counts only where it is in scope. So the expression before each member is its
/// bare name, which makes no edge and tells the scope.
pub fn member(w: &mut Walker, of: ExprId, name: &str, at: u32, usage: Usage) -> ExprId {
    w.name_at(name, at, Usage::Implied);
    w.member_at(of, name, at, usage)
}

/// A name, or a member of something.
pub fn path(w: &mut Walker, node: Node, usage: Usage) -> ExprId {
    let Some(name) = node.field("field") else {
        return match node.text() {
            "this" => w.this(),
            "super" => w.base(),
            "???" => NOTHING,
            "_root_" => w.add(Expr::Global),
            text => w.name_at(text, node.start(), usage),
        };
    };
    if name.text() == "this" {
        let outer = node.field("value").map_or("", Node::text);
        let class = w.enclosing(|kind| matches!(kind, ScopeKind::Type { name, .. } if w.spelling(name) == outer));
        return class.map_or(UNKNOWN, |class| w.add(Expr::This(class)));
    }
    let of = w.visit(node.field("value"));
    member(w, of, name.text(), name.start(), usage)
}

fn is_path(node: Node) -> bool {
    matches!(node.kind(), "identifier" | "operator_identifier" | "field_expression")
}

/// A path that may have type arguments.
pub fn callee(w: &mut Walker, node: Node, usage: Usage) -> ExprId {
    let Some(generic) = node.field("function").filter(|_| node.kind() == "generic_function") else {
        return if is_path(node) { path(w, node, usage) } else { w.visit(node) };
    };
    let name = generic.field("field").unwrap_or(generic).text();
    let of = callee(w, generic, usage);
    if TYPED_BY_ARGUMENT.contains(&name) || name == "super" {
        return w.typed(node.inside("type_arguments").next());
    }
    w.apply(of, node.inside("type_arguments"))
}

/// With `assigned`, this is `cart(key) = assigned`.
pub fn call(w: &mut Walker, node: Node, assigned: Option<Node>) -> ExprId {
    let (Some(head), Some(list)) = (node.field("function"), node.field("arguments")) else { return w.descend(node) };
    // What is implicit is left out of signatures.
    if list.has("using") {
        let value = callee(w, head, Usage::Value);
        w.descend(list);
        return value;
    }
    let is_named = is_path(head) || head.kind() == "generic_function" && head.field("function").is_some_and(is_path);
    let called = if head.text() == "this" && w.enclosing(|kind| matches!(kind, ScopeKind::Function(_))).is_some() {
        let class = w.own_class();
        w.constructor(class, head)
    } else if is_named && assigned.is_none() {
        callee(w, head, Usage::Call)
    } else {
        let value = w.visit(head);
        member(w, value, if assigned.is_some() { "update" } else { "apply" }, list.start(), Usage::Unspelled)
    };
    let mut values = arguments(w, called, list);
    values.extend(assigned.map(|value| w.visit(value)));
    w.call_with(called, &values)
}

/// The values in one list of arguments, or of the one argument that stands in its place.
pub fn arguments(w: &mut Walker, callee: ExprId, list: Node) -> Vec<ExprId> {
    if !matches!(list.kind(), "arguments" | "tuple_expression" | "unit") {
        return vec![argument(w, list, (callee, 0))];
    }
    let read = |(node, place): (Node, u16)| {
        let name = node.field("left").filter(|it| node.kind() == "assignment_expression" && it.kind() == "identifier");
        let Some((name, value)) = name.zip(node.field("right")) else { return argument(w, node, (callee, place)) };
        w.member_at(callee, name.text(), name.start(), Usage::Keyword);
        let value = argument(w, value, (callee, place));
        w.labelled(value, name.text(), Passing::Plain)
    };
    list.children().zip(0..DECLARED).map(read).collect()
}

/// The name under which one `_` of `_.total + _.total` is bound.
pub fn placeholder(node: Node) -> String {
    format!("_ {}", node.start())
}

/// Collects each `_` that makes a closure of the expression which `node` is a part of.
fn placeholders<'t>(node: Node<'t>, found: &mut Vec<Node<'t>>) {
    match node.kind() {
        "wildcard" => found.push(node),
        "field_expression"
        | "generic_function"
        | "call_expression"
        | "infix_expression"
        | "prefix_expression"
        | "postfix_expression"
        | "match_expression"
        | "assignment_expression" => {
            node.children().for_each(|part| placeholders(part, found));
        }
        "arguments" | "parenthesized_expression" => {
            let bare = node.children().filter_map(|it| match it.kind() {
                "ascription_expression" => it.first(),
                "assignment_expression" => it.last(),
                _ => Some(it),
            });
            found.extend(bare.filter(|it| it.kind() == "wildcard"));
        }
        _ => {}
    }
}

/// Visits an expression that may be a closure, which learns its parameters from where it goes.
pub fn argument(w: &mut Walker, node: Node, (callee, place): ArgumentPlace) -> ExprId {
    let passed = |w: &mut Walker, parameter: usize| {
        w.wrap(|callee| Expr::Passed { callee, argument: place, parameter: parameter as u16 }, callee)
    };
    let only = node.first().filter(|_| node.children().nth(1).is_none());
    match (node.kind(), only) {
        ("block" | "indented_block" | "parenthesized_expression" | "colon_argument", Some(only)) => {
            w.within(ScopeKind::Block, |w| argument(w, only, (callee, place)))
        }
        ("case_block" | "indented_cases", _) => w.function(|w, header| {
            header.parameters.push(passed(w, 0));
            header.returns = Some(patterns::cases(w, node, header.parameters[0]));
        }),
        ("lambda_expression" | "colon_argument", _) => w.function(|w, header| {
            header.generics = types::generics(w, node);
            let is_head = |part: &Node| matches!(part.role(), "parameters" | "type_parameters" | "lambda_start");
            for head in node.children().filter(is_head).filter(|head| head.kind() != "type_parameters") {
                for parameter in if head.kind() == "bindings" { head.children().collect() } else { vec![head] } {
                    if types::is_type(parameter) {
                        w.visit(parameter);
                        continue;
                    }
                    let declared = parameter.field("type").or(node.fields("parameters").find(|&it| types::is_type(it)));
                    let value = match declared {
                        Some(class) if parameter.kind() == "binding" => w.typed(class),
                        Some(_) => UNKNOWN,
                        None => passed(w, header.parameters.len()),
                    };
                    w.declare(parameter.field("name").unwrap_or(parameter), value, 0);
                    header.parameters.push(value);
                }
            }
            header.returns = w.visit_all(node.children().filter(|part| !is_head(part))).pop();
        }),
        ("wildcard", _) => w.visit(node),
        _ => {
            let mut all = Vec::new();
            placeholders(node, &mut all);
            if all.is_empty() {
                return w.visit(node);
            }
            w.function(|w, header| {
                for each in all {
                    let value = passed(w, header.parameters.len());
                    w.bind_at(w.scope, (&placeholder(each), each.start()), BindingKind::Variable, value, 0);
                    header.parameters.push(value);
                }
                header.returns = Some(w.visit(node));
            })
        }
    }
}

/// A `new`.
pub fn instance(w: &mut Walker, node: Node) -> ExprId {
    if node.has("template_body") || node.has("compound_type") {
        return definitions::anonymous(w, node, node.child("template_body"));
    }
    let class = w.visit_as(node.first(), Usage::Call);
    let mut lists = node.fields("arguments");
    let mut values = lists.next().map_or_else(Vec::new, |list| arguments(w, class, list));
    lists.for_each(|list| _ = arguments(w, UNKNOWN, list));
    values.push(w.labelled(UNKNOWN, NEW, Passing::Trailing));
    w.call_with(class, &values)
}

pub fn infix(w: &mut Walker, node: Node) -> ExprId {
    let (Some(left), Some(sign), Some(right)) = (node.field("left"), node.field("operator"), node.field("right"))
    else {
        return w.descend(node);
    };
    let name = sign.text();
    let (receiver, operand) = if name.ends_with(':') { (right, left) } else { (left, right) };
    let of = w.visit(receiver);
    let callee = member(w, of, name, sign.start(), Usage::Call);
    let values = match operand.kind() {
        "tuple_expression" | "unit" | "parenthesized_expression" | "block" | "case_block" | "colon_argument" => {
            arguments(w, callee, operand)
        }
        _ => vec![w.visit(operand)],
    };
    // `total += 1` is `total = total + 1` if there is no `+=`.
    let is_comparison = name.starts_with('=') || matches!(name, "<=" | ">=" | "!=");
    if let Some(plain) = name.strip_suffix('=').filter(|_| !is_comparison) {
        let plain = member(w, of, plain, sign.start(), Usage::Unspelled);
        w.call_with(plain, &values);
    }
    let result = w.call_with(callee, &values);
    match values[..] {
        [value] if name == "->" => w.tuple(&[of, value]),
        _ if matches!(name, "==" | "!=") => w.builtin("Boolean", &[]),
        _ => result,
    }
}

pub fn unary(w: &mut Walker, node: Node) -> ExprId {
    let (of, sign) = (w.visit(node.first()), node.tokens().next());
    match (node.kind(), node.last(), sign) {
        ("postfix_expression", Some(name), _) => member(w, of, name.text(), name.start(), Usage::Value),
        (_, _, Some(sign)) => member(w, of, &format!("unary_{}", sign.text()), sign.start(), Usage::Unspelled),
        _ => of,
    }
}

/// The `sql` of `sql".."` is a member that is added to a library's type.
pub fn interpolator(w: &mut Walker, node: Node) -> ExprId {
    let Some(name) = node.field("interpolator") else { return UNKNOWN };
    let context = w.builtin("StringContext", &[]);
    let callee = member(w, context, name.text(), name.start(), Usage::Call);
    w.call_with(callee, &[UNKNOWN])
}

pub fn assignment(w: &mut Walker, node: Node) -> ExprId {
    let (Some(target), Some(value)) = (node.field("left"), node.field("right")) else { return w.descend(node) };
    if target.kind() == "call_expression" {
        return call(w, target, Some(value));
    }
    let variable = w.visit(target);
    let value = if value.kind() == "wildcard" { w.visit(value) } else { argument(w, value, (variable, DECLARED)) };
    if let Expr::Member { of, name, at, .. } = w.expr(variable) {
        let setter = member(w, of, &format!("{}_=", w.spelling(name)), at, Usage::Unspelled);
        w.call_with(setter, &[value]);
    }
    UNKNOWN
}
