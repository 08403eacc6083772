//! Local and instance variables, and all that assigns to them.

use super::{calls, classes, qualifier, receiver};
use crate::lang::ruby::marks::{SELF, is_named};
use crate::model::uses::*;
use crate::syntax::lower::{Node, Walker};

/// The scope of the local variable that has this name by now. A method or a class sees none from outside it.
fn home_of(w: &Walker, name: &str) -> Option<ScopeId> {
    let gate = w.enclosing(|kind| match kind {
        ScopeKind::Type { name, .. } => is_named(w.spelling(name)),
        _ => kind != ScopeKind::Block,
    });
    // Scopes are numbered as they are opened, so an inner one has the higher number.
    let holds_variables = |&scope: &ScopeId| matches!(w.kind_of(scope), ScopeKind::Block | ScopeKind::Function(_));
    w.scope_binding(name).filter(|&scope| Some(scope) >= gate).filter(holds_variables)
}

pub(super) fn is_variable(w: &Walker, node: Node) -> bool {
    node.kind() == "identifier" && home_of(w, node.text()).is_some()
}

pub(super) fn variable_or_call(w: &mut Walker, node: Node) -> ExprId {
    if home_of(w, node.text()).is_some() {
        return w.name_at(node.text(), node.start(), Usage::Value);
    }
    let method = w.name_at(node.text(), node.start(), Usage::Call);
    w.call_with(method, &[])
}

/// It is read under the name of its field, without the `@`.
pub(super) fn instance_variable(w: &mut Walker, node: Node) -> ExprId {
    let object = receiver(w, node);
    w.member_at(object, node.text().trim_start_matches('@'), node.start() + 1, Usage::Value)
}

pub(super) fn assignment(w: &mut Walker, node: Node) -> ExprId {
    let (Some(target), Some(source)) = (node.field("left"), node.field("right")) else { return w.descend(node) };
    if target.kind() == "constant"
        && let Some(class) = classes::made_by_call(w, source, Some(target))
    {
        return classes::define_constant(w, target, BindingKind::Class, class);
    }
    let operator = node.tokens().find(|token| token.role() == "operator").map(Node::kind);
    // The variable exists already in what is assigned to it, as a lambda that calls itself needs.
    if target.kind() == "identifier" && !is_variable(w, target) && source.text().contains(target.text()) {
        w.declare(target, NOTHING, target.start());
    }
    let earlier = match target.kind() {
        _ if operator.is_none() => NOTHING,
        "identifier" if is_variable(w, target) => w.visit(target),
        "call" => return update_attribute(w, target, source),
        "element_reference" => {
            let item = calls::index(w, target, "[]");
            if let Expr::Call { callee, .. } = w.expr(item)
                && let Expr::Member { of, at, usage, .. } = w.expr(callee)
            {
                w.member_at(of, "[]=", at, usage);
            }
            w.visit(source);
            return UNKNOWN;
        }
        _ => NOTHING,
    };
    let given = w.visit(source);
    let value = match operator {
        None => given,
        Some("||=" | "&&=") if earlier == NOTHING => given,
        Some("||=" | "&&=") => w.union(&[earlier, given]),
        Some(_) => UNKNOWN,
    };
    let stored = assign_giving(w, target, value, node.end());
    // `@cart ||= Cart.new` gives whatever else the variable may have been given too.
    if operator.is_some() { stored } else { value }
}

/// `cart.total += 1` calls the reader and the writer.
fn update_attribute(w: &mut Walker, target: Node, source: Node) -> ExprId {
    let object = w.visit(target.field("receiver"));
    if let Some(name) = target.field("method") {
        w.member_at(object, name.text(), name.start(), Usage::Call);
        w.member_at(object, &format!("{}=", name.text()), name.start(), Usage::Call);
    }
    w.visit(source);
    UNKNOWN
}

/// Gives `value` to a target, from the offset `from` on.
pub(super) fn assign(w: &mut Walker, target: Node, value: ExprId, from: u32) {
    assign_giving(w, target, value, from);
}

/// Also gives what reading the target then gives.
fn assign_giving(w: &mut Walker, target: Node, value: ExprId, from: u32) -> ExprId {
    match target.kind() {
        "identifier" => w.assign(home_of(w, target.text()).unwrap_or(w.scope), target, value, from),
        "instance_variable" => {
            let scope = w.scope_binding(SELF).unwrap_or(FILE_SCOPE);
            w.bind_at(scope, (target.text(), target.start()), BindingKind::Variable, value, MEMBER_ONLY);
            if w.symbol_named_by(target).is_none() {
                return instance_variable(w, target);
            }
        }
        "constant" => _ = classes::define_constant(w, target, BindingKind::Variable, value),
        "scope_resolution" => _ = qualifier(w, target),
        // The span of `total=` takes in the character after the name, so there has to be one.
        "call" if from > target.end() => {
            let object = w.visit(target.field("receiver"));
            if let Some(name) = target.field("method") {
                w.member_at(object, &format!("{}=", name.text()), name.start(), Usage::Call);
            }
        }
        "element_reference" => _ = calls::index(w, target, "[]="),
        "left_assignment_list" | "destructured_left_assignment" => {
            let has_rest = target.has("rest_assignment");
            for (index, inner) in target.children().enumerate() {
                let part = if has_rest { UNKNOWN } else { w.part(value, index) };
                assign(w, inner, part, from);
            }
        }
        "rest_assignment" => target.children().for_each(|inner| assign(w, inner, UNKNOWN, from)),
        "class_variable" | "global_variable" => return UNKNOWN,
        _ => return w.visit(target),
    }
    value
}

/// Binds the names in a pattern, and gives a value that matches it.
pub(super) fn pattern(w: &mut Walker, node: Node) -> ExprId {
    match node.kind() {
        "identifier" => assign(w, node, UNKNOWN, node.end()),
        "constant" | "scope_resolution" => {
            let class = w.visit(node);
            return w.wrap(Expr::Instance, class);
        }
        "as_pattern" => {
            let value = node.field("value").map_or(UNKNOWN, |inner| pattern(w, inner));
            node.fields("name").for_each(|name| assign(w, name, value, name.end()));
        }
        "keyword_pattern" if node.field("value").is_none() => {
            if let Some(key) = node.child("hash_key_symbol") {
                w.assign(home_of(w, key.text()).unwrap_or(w.scope), key, UNKNOWN, key.end());
            }
        }
        "array_pattern"
        | "find_pattern"
        | "hash_pattern"
        | "keyword_pattern"
        | "alternative_pattern"
        | "parenthesized_pattern"
        | "splat_parameter"
        | "hash_splat_parameter" => {
            node.children().for_each(|inner| _ = pattern(w, inner));
        }
        _ => _ = w.visit(node),
    }
    UNKNOWN
}

/// Declares the parameters of a method or a block. `passed` gives the value of the one in each place.
pub(super) fn parameters(w: &mut Walker, list: Option<Node>, passed: &dyn Fn(&mut Walker, usize) -> ExprId) {
    for (index, parameter) in list.into_iter().flat_map(Node::children).enumerate() {
        match parameter.kind() {
            "identifier" => {
                let value = if parameter.role() == "locals" { NOTHING } else { passed(w, index) };
                w.declare(parameter, value, 0);
            }
            "destructured_parameter" => parameters(w, Some(parameter), &|_, _| UNKNOWN),
            _ => {
                let default = w.visit(parameter.field("value"));
                let value = w.union(&[default, UNKNOWN]);
                w.declare(parameter.field("name"), value, 0);
            }
        }
    }
}
