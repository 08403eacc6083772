//! Lowers the expressions of C#. Some take their type from where they stand, as `new()` and a lambda do, so each is
//! read with a value of the type that is expected of it.

use super::{
    ARITHMETIC, ATTRIBUTE, COLLECTION, INDEXER, RETURNED, declarations, has_modifier, initial_value, of_kind, operand,
    operands, patterns, types,
};
use crate::model::uses::*;
use crate::syntax::lower::{Node, Outline, Walker};

pub fn expression(w: &mut Walker, node: Node, expected: ExprId) -> ExprId {
    match node.kind() {
        _ if node.is_too_deep() => w.visit(node),
        "identifier" if w.symbol_named_by(node).is_some() => w.define(node, BindingKind::Variable, UNKNOWN),
        "identifier" | "generic_name" => types::simple_name(w, None, node, Usage::Value),
        "qualified_name" | "alias_qualified_name" => types::path(w, Some(node), Usage::Value),
        "predefined_type" | "array_type" | "nullable_type" | "tuple_type" => types::path(w, Some(node), Usage::Type),
        "this" => w.this(),
        "base" => w.base(),
        "member_access_expression"
        | "invocation_expression"
        | "element_access_expression"
        | "conditional_access_expression"
        | "postfix_unary_expression" => chain(w, node, None),
        "object_creation_expression" => {
            let class = types::path(w, node.field("type"), Usage::Type);
            let object = creation(w, class, node.field("arguments"));
            initializer(w, node.field("initializer"), object);
            object
        }
        "implicit_object_creation_expression" => {
            let class = w.wrap(Expr::TypeOf, expected);
            let callee = w.constructor(class, node.child("new"));
            call(w, callee, node.child("argument_list"));
            keywords(w, node.child("argument_list"), expected);
            initializer(w, node.child("initializer_expression"), expected);
            // Its type may follow from the choice of an overload, so it can have no say in that.
            NOTHING
        }
        "array_creation_expression" | "stackalloc_expression" => {
            let array = types::instance(w, node.field("type"));
            for item in node.child("initializer_expression").into_iter().flat_map(operands) {
                towards(w, item, |w| w.wrap(Expr::Element, array));
            }
            array
        }
        "implicit_array_creation_expression" => {
            let items = node.child("initializer_expression").into_iter().flat_map(operands);
            let items = w.visit_all(items);
            w.builtin("list", &items[..items.len().min(1)])
        }
        "initializer_expression" => {
            initializer(w, Some(node), expected);
            NOTHING
        }
        "collection_expression" => {
            for element in node.children().map(|element| element.first().unwrap_or(element)) {
                match operands(element).next().filter(|_| element.kind() == "expression_element") {
                    Some(item) => towards(w, item, |w| w.wrap(Expr::Element, expected)),
                    None => w.descend(element),
                };
            }
            w.builtin(COLLECTION, &[])
        }
        "anonymous_object_creation_expression" => anonymous_object(w, node),
        "with_expression" => {
            let object = w.visit(operands(node).next());
            for setting in of_kind(node, "with_initializer") {
                let member = w.member(object, setting.first());
                initial_value(setting).map(|value| expression(w, value, member));
            }
            object
        }
        "tuple_expression" => {
            let read = |(index, element): (usize, Node)| {
                let value = operands(element).last();
                value.map_or(UNKNOWN, |value| towards(w, value, |w| patterns::place(w, expected, index, value)))
            };
            let values: Vec<ExprId> = node.children().enumerate().map(read).collect();
            types::tuple(w, node.children(), &values)
        }
        "assignment_expression" => assignment(w, node),
        "declaration_expression" => {
            patterns::deconstruct(w, node, expected, node.end());
            NOTHING
        }
        "lambda_expression" | "anonymous_method_expression" => lambda(w, node, expected),
        "query_expression" => query(w, node),
        "parenthesized_expression" | "checked_expression" | "ref_expression" | "unsafe_expression" => {
            operands(node).last().map_or(UNKNOWN, |inner| expression(w, inner, expected))
        }
        "conditional_expression" => {
            w.visit(operand(node, "condition"));
            let branches = operands(node).skip(1).map(|branch| expression(w, branch, expected)).collect();
            either(w, branches)
        }
        "switch_expression" => patterns::switch_expression(w, node, expected),
        "is_pattern_expression" => {
            let subject = w.visit(operand(node, "expression"));
            patterns::pattern(w, node.field("pattern"), subject);
            w.builtin("Boolean", &[])
        }
        "is_expression" => {
            w.visit(operand(node, "left"));
            // The name may be that of a constant.
            types::path(w, node.field("right"), Usage::Value);
            w.builtin("Boolean", &[])
        }
        "as_expression" | "cast_expression" => {
            let target = types::instance(w, node.field("type").or(node.field("right")));
            operand(node, "value").or(operand(node, "left")).map(|value| expression(w, value, target));
            target
        }
        "default_expression" if node.field("type").is_some() => types::instance(w, node.field("type")),
        "typeof_expression" | "sizeof_expression" => {
            types::path(w, node.field("type"), Usage::Type);
            w.builtin(if node.has("typeof") { "Type" } else { "Int32" }, &[])
        }
        "await_expression" => {
            let awaited = w.visit(operands(node).next());
            w.wrap(Expr::Await, awaited)
        }
        "binary_expression" => binary(w, node, expected),
        "prefix_unary_expression" => match w.visit(operands(node).next()) {
            _ if node.has("!") => w.builtin("Boolean", &[]),
            _ if node.has("^") => UNKNOWN,
            value => value,
        },
        "throw_expression" | "default_expression" | "null_literal" => {
            w.descend(node);
            NOTHING
        }
        "string_literal" | "verbatim_string_literal" | "raw_string_literal" => {
            w.string(node.child("string_literal_content").filter(|_| node.children().count() == 1));
            if node.text().ends_with('8') { UNKNOWN } else { w.builtin("String", &[]) }
        }
        "interpolated_string_expression" => {
            w.descend(node);
            w.builtin("String", &[])
        }
        "character_literal" => w.builtin("Char", &[]),
        "boolean_literal" => w.builtin("Boolean", &[]),
        "integer_literal" | "real_literal" => w.builtin(number_type(node), &[]),
        _ => w.descend(node),
    }
}

/// Reads an expression, and works out the type that is expected of it only if it may need that.
pub fn towards(w: &mut Walker, node: Node, expected: impl FnOnce(&mut Walker) -> ExprId) -> ExprId {
    let is_needed = matches!(
        node.kind(),
        "implicit_object_creation_expression"
            | "lambda_expression"
            | "anonymous_method_expression"
            | "collection_expression"
            | "initializer_expression"
            | "tuple_expression"
            | "declaration_expression"
            | "conditional_expression"
            | "switch_expression"
            | "parenthesized_expression"
    ) || node.has("??");
    let expected = if is_needed { expected(w) } else { UNKNOWN };
    expression(w, node, expected)
}

/// What the function around it returns.
pub fn returned(w: &mut Walker, node: Node) -> ExprId {
    towards(w, node, |w| w.name_at(RETURNED, node.start(), Usage::Implied))
}

/// The value of an expression that is one of several, which the compiler gives one type.
pub fn either(w: &mut Walker, mut branches: Vec<ExprId>) -> ExprId {
    let collection = w.builtin(COLLECTION, &[]);
    branches.retain(|&branch| branch != NOTHING && branch != collection);
    branches.dedup();
    if branches.is_empty() { NOTHING } else { w.union(&branches) }
}

/// Members, calls and indexes. After a `?`, the innermost of them applies to `tested`.
fn chain(w: &mut Walker, node: Node, tested: Option<ExprId>) -> ExprId {
    let inner = |w: &mut Walker| operands(node).next().map_or(UNKNOWN, |inner| chain(w, inner, tested));
    match node.kind() {
        "member_access_expression" | "member_binding_expression" => {
            let of = if node.kind() == "member_binding_expression" { tested.unwrap_or(UNKNOWN) } else { inner(w) };
            node.field("name").map_or(UNKNOWN, |name| types::simple_name(w, Some(of), name, Usage::Value))
        }
        "invocation_expression" if node.field("function").is_some_and(|name| name.text() == "nameof") => {
            w.descend(node.field("arguments"));
            w.builtin("String", &[])
        }
        "invocation_expression" => {
            let callee = inner(w);
            call(w, callee, node.field("arguments"))
        }
        "element_access_expression" | "element_binding_expression" => {
            let of = if node.kind() == "element_binding_expression" { tested.unwrap_or(UNKNOWN) } else { inner(w) };
            let indexes = node.field("subscript").unwrap_or(node);
            let item = index(w, of, indexes);
            if indexes.children().any(|index| index.has("range_expression")) { of } else { item }
        }
        "conditional_access_expression" => {
            let of = inner(w);
            operands(node).nth(1).map_or(UNKNOWN, |rest| chain(w, rest, Some(of)))
        }
        "postfix_unary_expression" => inner(w),
        // The grammar reads `mode is Mode.A or Mode.B && ..` as `(mode is Mode.A or Mode).B && ..`.
        "is_pattern_expression" | "is_expression" => {
            w.visit(node);
            let mut ends = std::iter::successors(Some(node), |outer| outer.last());
            let name = ends.find(|it| it.kind() == "identifier" && it.role() != "name");
            name.map_or(UNKNOWN, |name| w.name_at(name.text(), name.start(), Usage::Implied))
        }
        "predefined_type" => {
            let object = types::instance(w, Some(node));
            w.wrap(Expr::TypeOf, object)
        }
        _ => w.visit(node),
    }
}

/// `[key]`, which calls an indexer.
fn index(w: &mut Walker, of: ExprId, brackets: Node) -> ExprId {
    let indexer = w.member_at(of, INDEXER, brackets.start(), Usage::Unspelled);
    pass(w, indexer, brackets.children());
    w.wrap(Expr::Item, of)
}

pub fn call(w: &mut Walker, callee: ExprId, list: Option<Node>) -> ExprId {
    w.mark(callee, Usage::Call);
    // In an attribute, `Name = value` sets a property.
    pass(w, callee, list.into_iter().flat_map(Node::children).filter(|argument| !argument.has("=")))
}

fn pass<'t>(w: &mut Walker, callee: ExprId, arguments: impl Iterator<Item = Node<'t>>) -> ExprId {
    let read = |(argument, node): (u16, Node)| {
        let is_wrapped = node.kind().ends_with("argument");
        let value = if is_wrapped { operands(node).last() } else { Some(node) };
        let expected = |w: &mut Walker| w.wrap(|callee| Expr::Expected { callee, argument }, callee);
        let value = value.map_or(UNKNOWN, |value| towards(w, value, expected));
        let label = node.field("name").filter(|_| is_wrapped);
        label.map_or(value, |label| w.labelled(value, label.text(), Passing::Plain))
    };
    let arguments = arguments.filter(|node| !node.kind().starts_with("preproc")).enumerate();
    let values: Vec<ExprId> = arguments.map(|(at, node)| (at as u16, node)).map(read).collect();
    w.call_with(callee, &values)
}

fn creation(w: &mut Walker, class: ExprId, arguments: Option<Node>) -> ExprId {
    let made = call(w, class, arguments);
    w.wrap(Expr::New, made);
    let object = w.wrap(Expr::Instance, class);
    keywords(w, arguments, object);
    object
}

/// The label of an argument names a property if the type is a record.
fn keywords(w: &mut Walker, arguments: Option<Node>, object: ExprId) {
    let labelled = arguments.into_iter().flat_map(Node::children).filter(|argument| !argument.has("="));
    for label in labelled.filter_map(|argument| argument.field("name")) {
        w.member_at(object, label.text(), label.start(), Usage::Keyword);
    }
}

pub fn attribute(w: &mut Walker, node: Node) {
    let (name, arguments) = (node.field("name"), node.child("attribute_argument_list"));
    let class = types::path(w, name, Usage::Type);
    let last = name.map(|name| name.field("name").unwrap_or(name)).map(|it| it.child("identifier").unwrap_or(it));
    w.intern(&format!("{}Attribute", last.map_or("", Node::text)));
    w.labelled(class, ATTRIBUTE, Passing::Plain);
    let object = creation(w, class, arguments);
    for setting in arguments.into_iter().flat_map(Node::children).filter(|argument| argument.has("=")) {
        let member = w.member(object, setting.field("name"));
        initial_value(setting).map(|value| expression(w, value, member));
    }
}

/// The braces after `new`, which set members of `object` or call its `Add`.
fn initializer(w: &mut Walker, node: Option<Node>, object: ExprId) {
    for entry in node.into_iter().flat_map(operands) {
        match (entry.kind(), entry.field("left"), operand(entry, "right")) {
            ("assignment_expression", Some(target), Some(value)) => {
                let member = match target.kind() {
                    "identifier" => w.member(object, target),
                    _ => index(w, object, target),
                };
                expression(w, value, member);
            }
            (kind, ..) => {
                let add = w.member_at(object, "Add", entry.start(), Usage::Unspelled);
                match kind {
                    // `{ key, value }`
                    "initializer_expression" => pass(w, add, operands(entry)),
                    _ => pass(w, add, std::iter::once(entry)),
                };
            }
        }
    }
}

fn anonymous_object(w: &mut Walker, node: Node) -> ExprId {
    let is_name = |part: &Node| node.text()[(part.end() - node.start()) as usize..].trim_start().starts_with('=');
    let (mut members, mut label) = (Vec::new(), None);
    for part in operands(node) {
        if part.kind() == "identifier" && is_name(&part) {
            label = Some(part);
            continue;
        }
        // `new { cart.Total }` has a member `Total`.
        let last = std::iter::successors(Some(part), |outer| outer.field("name").or(outer.last())).last();
        members.push((label.take().or(last.filter(|it| it.kind() == "identifier")), w.visit(part)));
    }
    let class =
        w.class(Outline::default(), |w| members.into_iter().for_each(|(name, value)| w.declare(name, value, 0)));
    w.add(Expr::Instance(class))
}

fn assignment(w: &mut Walker, node: Node) -> ExprId {
    let (Some(target), Some(value)) = (operand(node, "left"), operand(node, "right")) else { return w.descend(node) };
    if matches!(target.kind(), "tuple_expression" | "declaration_expression") {
        let whole = w.visit(value);
        patterns::deconstruct(w, target, whole, node.end());
        return whole;
    }
    let target = w.visit(target);
    expression(w, value, target);
    target
}

fn binary(w: &mut Walker, node: Node, expected: ExprId) -> ExprId {
    let left = w.visit(operand(node, "left"));
    let expected = if left == NOTHING { expected } else { left };
    let right = operand(node, "right").map_or(UNKNOWN, |right| expression(w, right, expected));
    let string = w.builtin("String", &[]);
    match node.tokens().find(|token| token.role() == "operator").map_or("", Node::text) {
        "??" => either(w, vec![left, right]),
        "==" | "!=" | "<" | ">" | "<=" | ">=" | "&&" | "||" => w.builtin("Boolean", &[]),
        "+" if left == string || right == string => string,
        "&" | "|" | "^" | "<<" | ">>" => left,
        "+" | "-" | "*" | "/" | "%" => {
            let operator = w.member_at(left, ARITHMETIC, node.start(), Usage::Implied);
            w.call_with(operator, &[right])
        }
        _ => UNKNOWN,
    }
}

fn number_type(node: Node) -> &'static str {
    let is_whole = node.kind() == "integer_literal";
    let text = node.text().to_ascii_lowercase();
    match text.trim_start_matches(|it: char| it.is_ascii_digit() || is_whole && !"ul".contains(it)) {
        "" if is_whole => "Int32",
        "l" => "Int64",
        "u" => "UInt32",
        _ if is_whole => "UInt64",
        _ if text.ends_with('m') => "Decimal",
        _ if text.ends_with('f') => "Single",
        _ => "Double",
    }
}

fn lambda(w: &mut Walker, node: Node, expected: ExprId) -> ExprId {
    w.visit_all(of_kind(node, "attribute_list"));
    let is_async = has_modifier(node, "async");
    let lambda = w.function(|w, header| {
        let mut declared = declarations::parameters(w, node.child("parameter_list"), header);
        declared.extend(of_kind(node, "implicit_parameter").map(|name| (name, UNKNOWN)));
        header.parameters.resize(declared.len().max(header.parameters.len()), UNKNOWN);
        // `delegate { .. }` passes for a delegate with any parameters.
        header.is_variadic |= node.has("delegate") && !node.has("parameter_list");
        for (parameter, (name, value)) in (0..=u16::MAX).zip(declared) {
            let passed = |callee| Expr::Passed { callee, argument: DECLARED, parameter };
            let value = if value == UNKNOWN { w.wrap(passed, expected) } else { value };
            w.declare(name, value, 0);
        }
        let result = types::declared(w, node.field("type")).unwrap_or_else(|| w.call_with(expected, &[]));
        let result = if is_async { w.wrap(Expr::Await, result) } else { result };
        declarations::expect_returned(w, node, result);
        // A block that never returns a value gives nothing.
        match operands(node).last() {
            Some(block) if block.kind() == "block" => {
                w.returned(NOTHING);
                w.visit(block);
            }
            value => header.returns = value.map(|value| returned(w, value)),
        }
    });
    if is_async
        && let Expr::Scope(inside) = w.expr(lambda)
        && let ScopeKind::Function(signature) = w.kind_of(inside)
    {
        let returns = w.builtin("Task", &[signature.returns]);
        w.set_kind(inside, ScopeKind::Function(CallSignature { returns, ..signature }));
    }
    lambda
}

/// `from order in orders where order.IsPaid select order.Total`
fn query(w: &mut Walker, node: Node) -> ExprId {
    w.within(ScopeKind::Block, |w| {
        let mut selected = UNKNOWN;
        for clause in node.children() {
            let mut values = operands(clause).filter(|part| !matches!(part.role(), "name" | "type"));
            match clause.kind() {
                "from_clause" | "join_clause" | "let_clause" => {
                    let Some(source) = values.next() else { continue };
                    let given = w.visit(source);
                    let element = if clause.kind() == "let_clause" { given } else { w.wrap(Expr::Element, given) };
                    let value = types::declared(w, clause.field("type")).unwrap_or(element);
                    w.declare(clause.field("name"), value, source.end());
                    w.visit_all(values.filter(|part| part.kind() != "join_into_clause"));
                    if let Some(into) = clause.child("join_into_clause") {
                        let matches = w.builtin("IEnumerable", &[value]);
                        w.declare(into.field("name"), matches, into.end());
                    }
                }
                "select_clause" => selected = w.visit(values.next()),
                "group_clause" => {
                    let (item, key) = (w.visit(values.next()), w.visit(values.next()));
                    selected = w.builtin("IGrouping", &[key, item]);
                }
                "identifier" => w.declare(clause, selected, clause.end()),
                _ => _ = w.descend(clause),
            }
        }
        w.builtin("IEnumerable", &[selected])
    })
}
