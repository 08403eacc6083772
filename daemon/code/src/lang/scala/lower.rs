//! Lowers Scala.
//!
//! A method without parameters is bound like a variable, and one with several lists of them returns a function for each
//! further list. An extension has its receiver as a first list. An object is a variable, so it can share its name with
//! a class.

mod definitions;
mod expressions;
mod patterns;
mod types;

use crate::lang::kotlin::supply;
use crate::model::uses::*;
use crate::syntax::lower::{Node, Walker};

/// What a class binds to the types that it requires of itself.
pub const SELF_TYPE: &str = "self type";
/// What an implicit class binds to a value of the type that it adds to.
pub const ENRICHED: &str = "enriched type";
/// What the scope of an extension binds to its receiver.
pub const EXTENDED: &str = "extended value";
/// What a package binds if it has members that no symbol of the file stands for: as an import, so that the index lists
/// the file, and as a type for each value whose members it has.
pub const PASSED_ON: &str = "passed on";
/// The label of a last argument that stands for the `new` before a call.
pub const NEW: &str = "new";

/// What a file binds if it converts values to a class of this name.
pub fn conversion_mark(class: &str) -> String {
    format!("implicit {class}")
}

pub fn lower(w: &mut Walker, node: Node) -> ExprId {
    match node.kind() {
        _ if node.index() == 0 => file(w, node),
        "package_clause" | "package_object" => package(w, node),
        "import_declaration" | "export_declaration" => import(w, node),
        "class_definition" | "trait_definition" | "enum_definition" | "object_definition" => {
            definitions::class(w, node)
        }
        "simple_enum_case" | "full_enum_case" => definitions::enum_case(w, node),
        "function_definition" | "function_declaration" => definitions::function(w, node, None),
        "extension_definition" => definitions::extension(w, node),
        "given_definition" => definitions::given(w, node),
        "val_definition" | "var_definition" | "val_declaration" | "var_declaration" => definitions::value(w, node),
        "type_definition" => definitions::alias(w, node),
        "modifiers" | "access_modifier" | "end_marker" | "xml_name" => UNKNOWN,
        "identifier" | "operator_identifier" | "field_expression" => expressions::path(w, node, Usage::Value),
        "wildcard" => w.name_at(&expressions::placeholder(node), node.start(), Usage::Implied),
        "generic_function" => expressions::callee(w, node, Usage::Value),
        "call_expression" => expressions::call(w, node, None),
        "instance_expression" => expressions::instance(w, node),
        "infix_expression" => expressions::infix(w, node),
        "prefix_expression" | "postfix_expression" => expressions::unary(w, node),
        "assignment_expression" => expressions::assignment(w, node),
        "lambda_expression" | "case_block" | "indented_cases" => expressions::argument(w, node, (UNKNOWN, 0)),
        "parenthesized_expression" => {
            node.first().map_or(UNKNOWN, |inner| expressions::argument(w, inner, (UNKNOWN, 0)))
        }
        "ascription_expression" => {
            w.visit(node.first());
            w.typed(node.field("type"))
        }
        "tuple_expression" => {
            let parts = w.visit_all(node.children());
            w.tuple(&parts)
        }
        "block" | "indented_block" => w.block(node),
        "if_expression" => {
            w.visit(node.field("condition"));
            let branches = [w.visit(node.field("consequence")), w.visit(node.field("alternative"))];
            w.union(&branches)
        }
        "match_expression" => {
            let subject = w.visit(node.field("value"));
            node.field("body").map_or(UNKNOWN, |cases| patterns::cases(w, cases, subject))
        }
        "try_expression" => {
            w.visit_all(node.children().filter(|part| part.role() != "body"));
            w.visit(node.field("body"))
        }
        "catch_clause" if node.field("pattern").is_some() => patterns::case(w, node, UNKNOWN),
        "for_expression" => patterns::comprehension(w, node),
        "return_expression" | "throw_expression" => {
            w.descend(node);
            NOTHING
        }
        "null_literal" => NOTHING,
        "string" => {
            let text = node.text().trim_matches('"');
            if text.len() > 1 && text.len() + 2 == node.text().len() && text.chars().all(char::is_alphanumeric) {
                w.text_at(text, node.start() + 1);
            }
            w.builtin("String", &[])
        }
        "interpolated_string_expression" => {
            w.descend(node.child("interpolated_string"));
            let is_plain = node.field("interpolator").is_some_and(|it| matches!(it.text(), "s" | "f" | "raw"));
            if is_plain { w.builtin("String", &[]) } else { expressions::interpolator(w, node) }
        }
        "integer_literal" => w.builtin(if node.text().ends_with(['l', 'L']) { "Long" } else { "Int" }, &[]),
        "floating_point_literal" => w.builtin(if node.text().ends_with(['f', 'F']) { "Float" } else { "Double" }, &[]),
        "boolean_literal" => w.builtin("Boolean", &[]),
        "character_literal" => w.builtin("Char", &[]),
        _ if types::is_type(node) => types::lower(w, node),
        _ => w.descend(node),
    }
}

/// Each clause such as `package shop` holds all that follows it.
fn file(w: &mut Walker, node: Node) -> ExprId {
    let root = w.namespace("");
    w.set_kind(FILE_SCOPE, root);
    w.enter(FILE_SCOPE, |w| {
        for child in node.children() {
            match child.field("name").filter(|_| child.kind() == "package_clause" && child.field("body").is_none()) {
                Some(name) => {
                    let package = w.namespace(name.text());
                    w.scope = w.open(Some(w.scope), package);
                }
                None => _ = w.visit(child),
            }
        }
    });
    UNKNOWN
}

fn package(w: &mut Walker, node: Node) -> ExprId {
    let package = w.namespace(node.field("name").map_or("", Node::text));
    let bases = w.visit_all(node.inside("extend").filter(|&base| types::is_type(base)));
    w.within(package, |w| {
        for base in bases {
            let object = w.wrap(Expr::Instance, base);
            w.glob(w.scope, object, node.start());
            pass_on(w, object);
        }
        w.descend(node.field("body"))
    })
}

fn pass_on(w: &mut Walker, all_of: ExprId) {
    if matches!(w.kind_of(w.scope), ScopeKind::Namespace { .. }) {
        supply(w, PASSED_ON, BindingKind::Alias, UNKNOWN);
        supply(w, PASSED_ON, BindingKind::Type, all_of);
    }
}

/// One statement may import from several paths. What a class imports is no member of it, so that is bound around it.
fn import(w: &mut Walker, node: Node) -> ExprId {
    let is_export = node.kind() == "export_declaration";
    let is_in_class = !is_export && matches!(w.kind_of(w.scope), ScopeKind::Type { .. });
    let home = if is_in_class { w.enclosing(|kind| kind == ScopeKind::Block).unwrap_or(w.scope) } else { w.scope };
    let step = |w: &mut Walker, of: ExprId, name: Node| match name.text() {
        "_root_" => w.add(Expr::Global),
        "this" if of == UNKNOWN => w.this(),
        text if of == UNKNOWN => w.name_at(text, name.start(), Usage::Import),
        text => w.member_at(of, text, name.start(), Usage::Import),
    };
    let bind = |w: &mut Walker, name: Node, path: ExprId| {
        let from = if is_export { 0 } else { name.end() };
        w.bind_at(home, (name.text(), name.start()), BindingKind::Alias, path, from);
    };
    let tokens: Vec<Node> = node.tokens().collect();
    for clause in tokens.split(|token| token.kind() == ",") {
        let mut names: Vec<Node> =
            clause.iter().copied().filter(|it| it.role() == "path" && it.kind() != ".").collect();
        let Some(&last) = clause.last() else { continue };
        names.pop_if(|name| name.index() == last.index());
        let path = names.into_iter().fold(UNKNOWN, |of, name| step(w, of, name));
        if is_export {
            pass_on(
                w,
                if last.kind() == "namespace_wildcard" || last.has("namespace_wildcard") { path } else { NOTHING },
            );
        }
        for selector in if last.kind() == "namespace_selectors" { last.children().collect() } else { vec![last] } {
            match (selector.kind(), selector.field("name").zip(selector.field("alias"))) {
                ("namespace_wildcard", _) if selector.text() != "given" => w.glob(home, path, selector.end()),
                ("identifier" | "operator_identifier", _) => {
                    let imported = step(w, path, selector);
                    bind(w, selector, imported);
                }
                (_, Some((name, alias))) => {
                    let imported = step(w, path, name);
                    // A name that is renamed or hidden does not come with a wildcard beside it.
                    w.bind_at(home, (&hidden_mark(name.text()), name.start()), BindingKind::Type, path, 0);
                    if alias.kind() != "wildcard" {
                        bind(w, alias, imported);
                    }
                }
                _ => _ = w.visit(selector),
            }
        }
    }
    UNKNOWN
}

/// What a scope binds to the path of an import that leaves this name out of its wildcard.
pub fn hidden_mark(name: &str) -> String {
    format!("hidden {name}")
}
