//! Lowers object literals and the attributes of JSX, which supply the members of whatever type is expected of them.

use super::{key, member_value, named_value, wrappers};
use crate::model::uses::*;
use crate::syntax::lower::{Node, Outline, Walker};

/// Visits a node that is declared to be `declared`.
pub fn visit_expecting<'t>(w: &mut Walker, node: impl Into<Option<Node<'t>>>, declared: ExprId) -> ExprId {
    let node = node.into();
    node.inspect(|&node| w.expect(node, declared));
    w.visit(node)
}

pub fn array(w: &mut Walker, node: Node) -> ExprId {
    let declared = if node.has("object") { w.expected(node) } else { UNKNOWN };
    let item = w.wrap(Expr::Item, declared);
    let items: Vec<_> = node.children().map(|child| visit_expecting(w, child, item)).collect();
    w.mixed_list(items)
}

/// An object literal. Its members implement those of the type that is expected, if that is known.
pub fn object(w: &mut Walker, node: Node) -> ExprId {
    let declared = w.expected(node);
    let mut supertypes = Vec::from_iter((declared != UNKNOWN).then_some(declared));
    let spreads = node.children().filter(|child| child.kind() == "spread_element");
    supertypes.extend(spreads.map(|spread| w.last_value(spread)));
    // A later spread wins.
    supertypes.reverse();
    let outer_owner = w.owner;
    let class = w.class(Outline { supertypes: &supertypes, ..Outline::default() }, |w| {
        let own = std::mem::replace(&mut w.owner, outer_owner);
        for child in node.children() {
            match child.kind() {
                "pair" => {
                    let (key, node) = (key(w, child.field("key")), child.field("value"));
                    key.zip(node).inspect(|&(key, node)| supply(w, declared, key, node));
                    let (kind, value) = member_value(w, node, own);
                    key.zip(node).inspect(|&(key, node)| wrappers::note_route(w, key, node, value));
                    let is_data = matches!(w.expr(value), Expr::Builtin { arguments: List { len: 0, .. }, .. });
                    w.define(key.filter(|&key| !is_data || w.symbol_named_by(key).is_some()), kind, value);
                }
                "shorthand_property_identifier" => {
                    supply(w, declared, child, child);
                    let (kind, value) = named_value(w, child);
                    w.define(child, kind, value);
                }
                "spread_element" => {}
                _ => {
                    child.field("name").inspect(|&name| supply(w, declared, name, child));
                    w.enter(w.scope, |w| w.visit(child));
                }
            }
        }
    });
    w.wrap(Expr::Instance, class)
}

/// Records that `value`, which is visited next, is given for a member of `declared`. A key that is the name of a method
/// overrides that member, and any other uses it.
fn supply(w: &mut Walker, declared: ExprId, key: Node, value: Node) {
    let is_method = value.kind() == "method_definition" || w.symbol_named_by(key).is_some();
    let mut parameters = value.field("parameter").into_iter().chain(value.inside("parameters"));
    if declared != UNKNOWN && (!is_method || parameters.any(|parameter| parameter.field("type").is_none())) {
        let usage = if is_method { Usage::Implied } else { Usage::Keyword };
        let member = w.member_at(declared, key.text(), key.start(), usage);
        w.expect(value, member);
    }
}

/// An opening tag, which calls its component with an object of its attributes.
pub fn element(w: &mut Walker, node: Node) -> ExprId {
    let is_component = |name: &Node| name.kind() != "identifier" || !name.text().starts_with(char::is_lowercase);
    let callee = w.visit_as(node.field("name").filter(is_component), Usage::Call);
    node.inside("type_arguments").for_each(|argument| _ = w.visit_type(argument));
    let properties = w.wrap(|callee| Expr::Expected { callee, argument: 0 }, callee);
    for attribute in node.fields("attribute") {
        match attribute.first().filter(|name| name.kind() == "property_identifier") {
            Some(name) => {
                let value = attribute.children().nth(1);
                let value = value.and_then(|it| if it.kind() == "jsx_expression" { it.first() } else { Some(it) });
                supply(w, properties, name, value.unwrap_or(name));
                w.visit(value);
            }
            None => _ = w.visit(attribute),
        }
    }
    UNKNOWN
}
