//! Functions, methods, closures and the hooks of properties.

use rustc_hash::FxHashMap;

use super::doc_types::TypeReader;
use super::docblocks::{Docblock, type_of};
use super::{names, types, variables};
use crate::model::uses::*;
use crate::syntax::lower::{Node, Walker};

/// It is declared to return a string, which may be the class that a Laravel facade stands for.
pub const FACADE_ACCESSOR: &str = "getFacadeAccessor";

pub(super) fn named(w: &mut Walker, node: Node) -> ExprId {
    function(w, node, &[], |_, _| UNKNOWN)
}

/// An arrow function sees the variables around it. Any other closure has only those that it lists.
pub(super) fn closure(w: &mut Walker, node: Node) -> ExprId {
    let passed = w.passed_to(node);
    if node.kind() == "arrow_function" {
        return function(w, node, &[], passed);
    }
    let mut captured = Vec::new();
    for listed in node.child("anonymous_function_use_clause").into_iter().flat_map(Node::children) {
        let value = w.visit(listed);
        match listed.kind() {
            "by_ref" => captured.extend(listed.first().map(|name| {
                // Either side may change it for the other.
                variables::may_assign(w, name, UNKNOWN, node.end());
                (name, w.union(&[value, UNKNOWN]))
            })),
            _ => captured.push((listed, value)),
        }
    }
    w.enter(names::outside_functions(w), |w| function(w, node, &captured, passed))
}

/// `get` and `set` are small methods without a symbol.
pub(super) fn hooks(w: &mut Walker, property: Node, value: ExprId) {
    for hook in property.child("property_hook_list").into_iter().flat_map(Node::children) {
        function(w, hook, &[], |_, _| value);
    }
}

fn function(
    w: &mut Walker,
    node: Node,
    captured: &[(Node, ExprId)],
    passed: impl Fn(&mut Walker, usize) -> ExprId,
) -> ExprId {
    let docs = Docblock::before(node);
    w.visit(node.field("attributes"));
    w.up_to(node.end(), |w| {
        w.function(|w, header| {
            header.generics = docs.templates(w);
            let tags = docs.typed_names(w, &["param"]);
            let documented: FxHashMap<&str, ExprId> =
                tags.iter().rev().filter_map(|tag| Some((tag.name?.text, tag.class))).collect();
            captured.iter().for_each(|&(name, value)| w.assign(w.scope, name, value, 0));
            for (position, parameter) in node.inside("parameters").enumerate() {
                let value = self::parameter(w, parameter, &documented, |w| passed(w, position));
                header.parameters.push(value);
            }
            docs.types(w, &["throws"]);
            test_methods(w, &docs);
            let returns = docs.types(w, &["return"]).first().copied();
            header.returns = types::declared(w, node.field("return_type"), returns);
            let body = w.visit(node.field("body"));
            if node.kind() == "arrow_function" {
                w.returned(body);
            } else if node.field("name").is_some_and(|name| name.text() == FACADE_ACCESSOR) {
                header.returns = None;
            } else if let Some(declared) = header.returns.filter(|&it| it != NOTHING && body != UNKNOWN)
                && node.field("body").is_some_and(|body| body.text().matches("return").nth(1).is_none())
            {
                let inference = w.builtin(types::INFERENCE, &[]);
                header.returns = Some(w.call_with(inference, &[declared, body]));
            }
        })
    })
}

/// A parameter is bound like an assignment, since its type does not hold once something else is assigned to it.
fn parameter(
    w: &mut Walker,
    node: Node,
    documented: &FxHashMap<&str, ExprId>,
    passed: impl FnOnce(&mut Walker) -> ExprId,
) -> ExprId {
    w.visit(node.field("attributes"));
    w.visit(node.field("default_value"));
    let name = node.field("name").and_then(|name| if name.kind() == "by_ref" { name.first() } else { Some(name) });
    let Some(name) = name else { return w.descend(node) };
    let own_tags = Docblock::before(node).typed_names(w, &["var"]);
    let class = type_of(&own_tags, name.text()).or(documented.get(name.text()).copied());
    let value = types::declared(w, node.field("type"), class).unwrap_or_else(|| passed(w));
    let held = if node.kind() == "variadic_parameter" { w.builtin("list", &[value]) } else { value };
    w.assign(w.scope, name, held, 0);
    if let Some(owner) = w.owner.filter(|_| node.kind() == "property_promotion_parameter") {
        w.enter(owner, |w| {
            w.define(name.first(), BindingKind::Variable, value);
            hooks(w, node, value);
        });
    }
    value
}

/// PHPUnit calls the methods that these tags name.
fn test_methods(w: &mut Walker, docs: &Docblock) {
    for tag in docs.tags(&["dataProvider", "depends"]) {
        let name = TypeReader::new(tag).word();
        if names::is_name(name.text) && !tag.text.contains("::") {
            let this = w.this();
            w.member_at(this, name.text, name.at, Usage::Callable);
        }
    }
}
