//! Types, and the parameters that stand for them.

use super::expressions;
use crate::lang::scala::library::EFFECT;
use crate::model::uses::*;
use crate::syntax::lower::{Node, Walker};

pub fn is_type(node: Node) -> bool {
    let kind = node.kind();
    kind.ends_with("_type") && kind != "self_type" || kind.ends_with("type_identifier")
}

/// What is bound beside a type parameter that takes a type itself.
fn effect_mark(name: &str) -> String {
    format!("{name}[]")
}

pub fn lower(w: &mut Walker, node: Node) -> ExprId {
    match node.kind() {
        "type_identifier" if node.text() == "Nothing" => NOTHING,
        "type_identifier" => w.name_at(node.text(), node.start(), Usage::Type),
        "stable_type_identifier" | "projected_type" => {
            let of = node.first().map_or(UNKNOWN, |of| if is_type(of) { w.visit(of) } else { stable(w, of) });
            node.last().map_or(UNKNOWN, |name| w.member_at(of, name.text(), name.start(), Usage::Type))
        }
        "singleton_type" => node.first().map_or(UNKNOWN, |value| stable(w, value)),
        "generic_type" if node.first().is_some_and(|it| w.scope_binding(&effect_mark(it.text())).is_some()) => {
            let held: Vec<ExprId> = node.inside("type_arguments").map(|argument| w.typed(argument)).collect();
            w.builtin(EFFECT, &held)
        }
        "generic_type" => {
            let generic = w.visit(node.field("type"));
            w.apply(generic, node.inside("type_arguments"))
        }
        "function_type" => w.function(|w, header| {
            header.parameters = node.inside("parameter_types").map(|parameter| w.typed(parameter)).collect();
            header.returns = Some(w.typed(node.field("return_type")));
        }),
        "tuple_type" if node.children().count() > 1 => {
            let parts = w.visit_all(node.children());
            w.tuple(&parts)
        }
        "compound_type" | "infix_type" => {
            let parts = w.visit_all(node.children().filter(|part| part.role() != "operator"));
            match node.field("operator").filter(|operator| !matches!(operator.text(), "&" | "|")) {
                Some(operator) => {
                    let (of, arguments) = (w.name_at(operator.text(), operator.start(), Usage::Type), w.list(&parts));
                    w.add(Expr::Apply { of, arguments })
                }
                None => w.union(&parts),
            }
        }
        "structural_type" | "match_type" | "named_tuple_type" => w.within(ScopeKind::Block, |w| w.descend(node)),
        _ => w.visit_all(node.children()).first().copied().unwrap_or(UNKNOWN),
    }
}

/// The value that a path such as `shop.Cart` names in a type or a pattern.
pub fn stable(w: &mut Walker, node: Node) -> ExprId {
    let (Some(of), Some(name)) = (node.first(), node.last()) else { return w.visit(node) };
    let of = stable(w, of);
    expressions::member(w, of, name.text(), name.start(), Usage::Value)
}

/// Defines the type parameters of a definition. The grammar has the parts of an invariant one side by side in the list.
pub fn generics(w: &mut Walker, definition: Node) -> Vec<ExprId> {
    let list = definition.child("type_parameters").into_iter().flat_map(Node::children);
    let parts: Vec<Node> = list
        .flat_map(|it| if it.kind().ends_with("variant_type_parameter") { it.children().collect() } else { vec![it] })
        .collect();
    let mut generics = Vec::new();
    for parameter in parts.chunk_by(|_, next| next.role() != "name").filter(|parts| parts[0].role() == "name") {
        let (name, mut bounds) = (parameter[0], Vec::new());
        for part in &parameter[1..] {
            match part.kind() {
                "type_parameters" => {
                    w.bind_at(w.scope, (&effect_mark(name.text()), name.start()), BindingKind::Type, UNKNOWN, 0)
                }
                "upper_bound" => bounds.push(w.visit(part.field("type"))),
                _ => _ = w.visit(part.field("type")),
            }
        }
        let generic = w.generic(&bounds);
        generics.push(w.define(name, BindingKind::Type, generic));
    }
    generics
}
