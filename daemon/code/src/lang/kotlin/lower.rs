//! Lowers Kotlin.
//!
//! The receiver of an extension is its first parameter, as it is to Java. Operators, loops and delegates are calls of
//! the members that they stand for.

mod calls;
mod casts;
mod classes;
mod declarations;
mod types;

use super::parse::tokens::is_letter;
use crate::model::uses::*;
use crate::syntax::lower::{Node, Walker, narrowing};

/// The label of the parameter that is a function's receiver, and the name by which a lambda asks for its own.
pub const THIS: &str = "this";
/// The label of the one parameter of an extension property, which is otherwise like a function.
pub const PROPERTY_THIS: &str = "this.";
/// The place of a binding that the text does not spell. No file is this long.
const NOWHERE: u32 = i32::MAX as u32;

/// What a scope binds if its declaration has a modifier. No name is spelled like it.
pub fn modifier_mark(modifier: &str) -> String {
    format!("is {modifier}")
}

pub fn lower(w: &mut Walker, node: Node) -> ExprId {
    match node.kind() {
        _ if node.index() == 0 => file(w, node),
        "package_header" | "label" => UNKNOWN,
        "import" => import(w, node),
        "file_annotation" | "annotation" => declarations::annotation(w, node),
        "identifier" => match node.text() {
            "null" | "continue" | "break" => NOTHING,
            "true" | "false" => w.builtin("Boolean", &[]),
            _ => {
                let value = casts::name(w, node.text(), node.start(), Usage::Value);
                narrowing::narrowed(w, node, value)
            }
        },
        "navigation_expression" => {
            let value = calls::navigation(w, node, Usage::Value);
            narrowing::narrowed(w, node, value)
        }
        "this_expression" => {
            let value = this(w, node);
            narrowing::narrowed(w, node, value)
        }
        "super_expression" => {
            node.first().filter(|&it| types::is_type(it)).map(|base| w.typed(base)).unwrap_or_else(|| w.base())
        }
        "callable_reference" => calls::reference(w, node),
        "call_expression" => calls::call(w, node),
        "infix_expression" | "binary_expression" | "range_expression" | "in_expression" => calls::binary(w, node),
        "unary_expression" => calls::unary(w, node),
        "index_expression" => calls::index(w, node, None),
        "assignment" => calls::assignment(w, node),
        "lambda_literal" => calls::lambda(w, node, None),
        "is_expression" => casts::test(w, node, node.field("left")),
        "as_expression" => casts::cast(w, node),
        "if_expression" => casts::if_expression(w, node),
        "when_expression" => casts::when(w, node),
        "while_statement" => {
            w.visit(node.field("condition"));
            casts::guarded(w, node.field("condition"), true, node.last().filter(|body| body.role() != "condition"))
        }
        // The condition sees the variables of the body.
        "do_while_statement" => w.within(ScopeKind::Block, |w| {
            node.children().for_each(|part| _ = if part.kind() == "block" { w.descend(part) } else { w.visit(part) });
            UNKNOWN
        }),
        "for_statement" => for_statement(w, node),
        "block" => w.block(node),
        "try_expression" => {
            let outcomes = w.visit_all(node.children().filter(|part| part.kind() != "finally_block"));
            w.descend(node.child("finally_block"));
            w.union(&outcomes)
        }
        "catch_block" => w.within(ScopeKind::Block, |w| {
            let caught = w.typed(after(node, ":"));
            w.declare(node.child("identifier"), caught, 0);
            w.visit(node.child("block"))
        }),
        "return_expression" | "throw_expression" => {
            node.field("label").into_iter().for_each(|label| set_aside(w, label));
            w.visit(node.last().filter(|value| value.role() != "label"));
            NOTHING
        }
        "labeled_expression" => match (node.first().map(Node::text), node.last()) {
            (Some("break@" | "continue@"), Some(label)) => {
                set_aside(w, label);
                NOTHING
            }
            (_, value) => w.visit(value),
        },
        "parenthesized_expression" | "annotated_expression" | "spread_expression" | "function_body" => {
            w.last_value(node)
        }
        "string_literal" | "multiline_string_literal" => string(w, node),
        "character_literal" => w.builtin("Char", &[]),
        "number_literal" if node.text().ends_with(['u', 'U']) => UNKNOWN,
        "number_literal" => w.builtin(if node.text().ends_with('L') { "Long" } else { "Int" }, &[]),
        "float_literal" => w.builtin(if node.text().ends_with(['f', 'F']) { "Float" } else { "Double" }, &[]),
        "function_declaration" | "anonymous_function" => declarations::function(w, node),
        "property_declaration" => declarations::property(w, node, None),
        "type_alias" => declarations::alias(w, node),
        "class_declaration" | "object_declaration" | "companion_object" | "object_literal" => classes::class(w, node),
        _ if types::is_type(node) => types::lower(w, node),
        _ => w.descend(node),
    }
}

fn file(w: &mut Walker, node: Node) -> ExprId {
    if w.kind_of(FILE_SCOPE) != ScopeKind::Module {
        // The text is an annotation that was hidden from the grammar, and without its `@` it reads as an expression.
        for value in w.visit_all(node.children()) {
            let class = if let Expr::Call { callee, .. } = w.expr(value) { callee } else { value };
            w.mark(class, Usage::Type);
        }
        return UNKNOWN;
    }
    let package = w.namespace(node.child("package_header").and_then(Node::first).map_or("", Node::text));
    w.set_kind(FILE_SCOPE, package);
    w.descend(node)
}

fn import(w: &mut Walker, node: Node) -> ExprId {
    let names: Vec<Node> = node.first().into_iter().flat_map(Node::children).collect();
    let global = w.add(Expr::Global);
    let path = w.import_path(global, names.iter());
    if node.has("*") {
        w.glob(FILE_SCOPE, path, node.start());
    } else {
        w.define(after(node, "as").or(names.last().copied()), BindingKind::Alias, path);
    }
    UNKNOWN
}

/// The named child that follows a keyword or a mark.
fn after<'t>(node: Node<'t>, token: &str) -> Option<Node<'t>> {
    let token = node.child(token)?;
    node.children().find(|child| child.index() > token.index())
}

/// Binds a name that the language supplies.
pub fn supply(w: &mut Walker, name: &str, kind: BindingKind, value: ExprId) {
    w.bind_at(w.scope, (name, NOWHERE), kind, value, 0);
}

/// Records a word that is neither a use nor in scope anywhere, such as a label.
fn set_aside(w: &mut Walker, word: Node) {
    let nowhere = w.open(None, ScopeKind::Block);
    w.bind_at(nowhere, (word.text(), word.start()), BindingKind::Variable, UNKNOWN, MEMBER_ONLY);
}

/// Makes `this@label` mean a value in the current scope, if the code of `node` has any use for it.
fn label_this(w: &mut Walker, node: Node, label: &str, value: ExprId) {
    if node.text().contains("this@") {
        supply(w, &format!("this@{label}"), BindingKind::Variable, value);
    }
}

fn this(w: &mut Walker, node: Node) -> ExprId {
    let nearest = w.enclosing(|kind| matches!(kind, ScopeKind::Type { .. } | ScopeKind::Receiver(_)));
    match nearest {
        Some(class) if node.text() == THIS && matches!(w.kind_of(class), ScopeKind::Type { .. }) => {
            w.add(Expr::This(class))
        }
        _ => {
            node.first().into_iter().for_each(|label| set_aside(w, label));
            // Whether a lambda has a receiver shows only in what it is passed to. Alone, the name would look like the
            // start of a qualified one.
            let name = w.name_at(node.text(), node.start(), Usage::Implied);
            let only = w.list(&[name]);
            w.add(Expr::Union(only))
        }
    }
}

fn for_statement(w: &mut Walker, node: Node) -> ExprId {
    let sequence = w.visit(after(node, "in"));
    let at = node.child("in").map_or(node.start(), Node::start);
    let iterator = calls::operator(w, sequence, "iterator", at, &[]);
    let element = calls::implied(w, iterator, "next", at);
    w.within(ScopeKind::Block, |w| {
        let variables = node.child("variable_declaration").or(node.child("multi_variable_declaration"));
        variables.into_iter().for_each(|variables| _ = declarations::variables(w, variables, element, 0));
        w.visit(after(node, ")"))
    });
    UNKNOWN
}

fn string(w: &mut Walker, node: Node) -> ExprId {
    let mut follows_dollar = false;
    for part in node.children() {
        let text = part.text();
        if part.kind() == "interpolation" {
            w.visit(part.first().filter(|value| value.text() != THIS));
        } else if follows_dollar && text.starts_with(|first: char| is_letter(first) && !first.is_numeric()) {
            // The grammar leaves `$total` as text.
            let name = text.split(|letter| !is_letter(letter)).next().unwrap_or(text);
            casts::name(w, name, part.start(), Usage::Value);
        }
        follows_dollar = text == "$";
    }
    w.string(node.first().filter(|only| only.kind() == "string_content" && node.children().count() == 1))
}
