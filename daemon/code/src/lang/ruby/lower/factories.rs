//! The factories of FactoryBot, which say of what class `create(:story)` makes an object.

use super::inflection::{camel_case, implied_constant, quoted_constant};
use super::macros::option;
use super::{is_constant_path, spelled_name};
use crate::lang::ruby::marks::{FACTORY, MAKERS, factory_binding};
use crate::model::uses::*;
use crate::syntax::lower::{Node, Walker};

/// The name that a call defines a factory under.
pub(super) fn defined_by(call: Node<'_>) -> Option<(&str, u32)> {
    call.field("method").filter(|method| method.text() == FACTORY && call.field("receiver").is_none())?;
    spelled_name(call.inside("arguments").next()?)
}

/// `inherited` is what the factory around this one makes.
pub(super) fn definition(w: &mut Walker, call: Node, (name, at): (&str, u32), inherited: Option<ExprId>) {
    let parent = option(call, "parent").map(|parent| {
        let maker = w.name_at(MAKERS[0], at, Usage::Implied);
        spelled_name(parent).map_or(UNKNOWN, |(parent, _)| made(w, maker, parent))
    });
    let class = option(call, "class").map(|class| match spelled_name(class) {
        Some((path, at)) => quoted_constant(w, path, at),
        None => w.visit(class),
    });
    let object = match (class, parent.or(inherited)) {
        (None, Some(object)) => object,
        _ => {
            let class = class.unwrap_or_else(|| implied_constant(w, &camel_case(name), at));
            w.wrap(Expr::Instance, class)
        }
    };
    w.bind_at(FILE_SCOPE, (&factory_binding(name), call.end()), BindingKind::Variable, object, 0);
    w.name_at(FACTORY, call.start(), Usage::Call);
    w.within(ScopeKind::Block, |w| {
        for statement in call.inside("block").flat_map(Node::children) {
            match defined_by(statement) {
                Some(inner) => definition(w, statement, inner, Some(object)),
                None => _ = w.visit(statement),
            }
        }
    });
}

/// The name of the factory that a call asks for an object.
pub(super) fn asked_by(call: Node<'_>) -> Option<&str> {
    let is_library = call.field("receiver").is_none_or(|it| is_constant_path(it) && it.text() == "FactoryBot");
    call.field("method").filter(|method| is_library && MAKERS.contains(&method.text()))?;
    Some(spelled_name(call.inside("arguments").next()?)?.0)
}

/// A call with one argument, whose label names the factory.
pub(super) fn made(w: &mut Walker, maker: ExprId, factory: &str) -> ExprId {
    let argument = w.labelled(UNKNOWN, factory, Passing::Plain);
    w.call_with(maker, &[argument])
}
