//! Lowers PHP. A variable keeps its `$`, so it never meets a function or a constant. A scalar is [`NOTHING`], as it has
//! no members, and an array is a list of its values or, if its keys are literal, a scope that binds them.

mod arrays;
mod calls;
mod classes;
mod doc_types;
mod docblocks;
mod functions;
mod names;
mod statements;
mod types;
mod variables;

pub use arrays::ALL_VALUES;
pub use classes::{MIXIN, REPOSITORY};
pub use functions::FACADE_ACCESSOR;
use names::Piece;
pub use types::{INFERENCE, REFINEMENT};

use crate::model::uses::*;
use crate::syntax::lower::{Node, Walker, narrowing};

/// A longer chain of type tests narrows nothing.
const MAX_ALTERNATIVES: usize = 8;

pub fn lower(w: &mut Walker, node: Node) -> ExprId {
    match node.kind() {
        "program" => names::program(w, node),
        "namespace_definition" => names::namespace(w, node),
        "namespace_use_declaration" => names::imports(w, node),
        "require_expression" | "require_once_expression" | "include_expression" | "include_once_expression" => {
            names::include(w, node)
        }
        "class_declaration" | "interface_declaration" | "trait_declaration" | "enum_declaration" => {
            let class = w.enter(names::outside_functions(w), |w| classes::class(w, node));
            names::define(w, node.field("name").map(Piece::of), BindingKind::Class, class)
        }
        "function_definition" => {
            let function = w.enter(names::outside_functions(w), |w| functions::named(w, node));
            names::define(w, node.field("name").map(Piece::of), BindingKind::Function, function)
        }
        "method_declaration" => {
            let function = functions::named(w, node);
            w.define(node.field("name"), BindingKind::Function, function)
        }
        "anonymous_function" | "arrow_function" => functions::closure(w, node),
        "property_declaration" => classes::properties(w, node),
        "const_declaration" => classes::constants(w, node),
        "enum_case" => classes::case(w, node),
        "use_declaration" => classes::trait_rules(w, node),

        "compound_statement" | "colon_block" => statements::each(w, node),
        "case_statement" | "default_statement" => w.up_to(node.end(), |w| statements::each(w, node)),
        "if_statement" => statements::conditional(w, node),
        "while_statement" => narrowing::while_statement(w, node),
        "for_statement" | "do_statement" => w.repeat(node, |w| w.descend(node)),
        "foreach_statement" => statements::foreach(w, node),
        "try_statement" => statements::attempt(w, node),
        "return_statement" => {
            let value = node.first().map_or(NOTHING, |value| w.visit(value));
            w.returned(value);
            value
        }
        "yield_expression" => statements::generated(w, node),
        "goto_statement" | "named_label_statement" => UNKNOWN,
        "global_declaration" | "static_variable_declaration" => variables::shared(w, node),

        "assignment_expression" | "reference_assignment_expression" => variables::assignment(w, node, None),
        "augmented_assignment_expression" => variables::update(w, node),
        // In a template, only a docblock says what `$this` is.
        "variable_name" if node.text() == "$this" && w.owner.is_some() => {
            let this = w.this();
            narrowing::narrowed(w, node, this)
        }
        "variable_name" => {
            let variable = w.name(node);
            narrowing::narrowed(w, node, variable)
        }
        "name" | "qualified_name" | "relative_name" => names::constant(w, node),
        "member_access_expression" | "nullsafe_member_access_expression" => {
            let property = calls::member(w, node);
            narrowing::narrowed(w, node, property)
        }
        "scoped_property_access_expression" => {
            let class = names::class_before_colons(w, node.field("scope"));
            match node.field("name").filter(|name| name.kind() == "variable_name") {
                Some(name) => w.member(class, name.first()),
                None => w.descend(node.field("name")),
            }
        }
        "class_constant_access_expression" => class_constant(w, node),
        "function_call_expression" => calls::function(w, node),
        "member_call_expression" | "nullsafe_member_call_expression" | "scoped_call_expression" => {
            calls::method(w, node)
        }
        "object_creation_expression" | "attribute" => calls::creation(w, node),
        "array_creation_expression" => arrays::literal(w, node),
        "subscript_expression" => arrays::subscript(w, node),
        "string" | "encapsed_string" => calls::string(w, node),

        "binary_expression" => binary(w, node),
        "conditional_expression" => match node.field("body") {
            None => either(w, node.field("condition"), node.field("alternative")),
            then => narrowing::choice(w, node.field("condition"), then, node.field("alternative")),
        },
        "match_expression" => statements::choice(w, node),
        "parenthesized_expression" | "error_suppression_expression" | "by_ref" | "clone_expression" | "argument" => {
            w.last_value(node)
        }
        "null" | "boolean" | "integer" | "float" => NOTHING,
        "throw_expression" | "unary_op_expression" | "heredoc" => {
            w.descend(node);
            NOTHING
        }
        "ERROR" => loose(w, node),
        _ => w.descend(node),
    }
}

/// `Cart::class` stands for the class, so that a variable which holds it can be followed.
fn class_constant(w: &mut Walker, node: Node) -> ExprId {
    let class = names::class_before_colons(w, node.first());
    match node.last() {
        Some(name) if name.first().is_some() => w.descend(name),
        Some(name) if !name.text().eq_ignore_ascii_case("class") => w.member(class, name),
        _ if node.first().is_some_and(names::is_class_name) => class,
        _ => w.wrap(Expr::TypeOf, class),
    }
}

fn binary(w: &mut Walker, node: Node) -> ExprId {
    let (left, right) = (node.field("left"), node.field("right"));
    if node.has("instanceof") {
        w.visit(left);
        let class = names::class(w, right, Usage::Type);
        let object = w.wrap(Expr::Instance, class);
        narrowing::record(w, node, left, object);
    } else if node.has("??") {
        return either(w, left, right);
    } else {
        narrowing::operands(w, node);
        record_alternatives(w, node);
    }
    // Arrays can be added, and a pipe gives what its function does.
    if node.has("+") || node.has("|>") { UNKNOWN } else { NOTHING }
}

/// Records `$a instanceof B || $a instanceof C` as one test.
fn record_alternatives(w: &mut Walker, node: Node) {
    let (mut tests, mut rest) = (Vec::new(), node);
    while let (true, Some(left)) = (tests.len() < MAX_ALTERNATIVES && rest.has("||"), rest.field("left")) {
        tests.extend(rest.field("right"));
        rest = left;
    }
    let subject = rest.field("left");
    let tests_subject = |test: &Node| {
        test.has("instanceof")
            && test.field("left").map(Node::text) == subject.map(Node::text)
            && test.field("right").is_some_and(names::is_class_name)
    };
    tests.push(rest);
    if tests.len() > 1 && tests.iter().all(tests_subject) {
        let classes = Vec::from_iter(tests.iter().map(|test| names::class(w, test.field("right"), Usage::Implied)));
        let any = w.union(&classes);
        let object = w.wrap(Expr::Instance, any);
        narrowing::record(w, node, subject, object);
    }
}

fn either(w: &mut Walker, first: Option<Node>, otherwise: Option<Node>) -> ExprId {
    let values = [w.visit(first), w.up_to(otherwise.map_or(0, Node::end), |w| w.visit(otherwise))];
    w.union(&values)
}

/// A name that stands loose in a syntax error may be anything.
fn loose(w: &mut Walker, error: Node) -> ExprId {
    for part in error.children() {
        match part.kind() {
            "name" => w.member(NOTHING, part),
            _ => w.visit(part),
        };
    }
    UNKNOWN
}
