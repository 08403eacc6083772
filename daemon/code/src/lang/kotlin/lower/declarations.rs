//! Functions, properties and variables.

use super::calls::{self, Destination};
use super::{PROPERTY_THIS, THIS, after, label_this, modifier_mark, supply, types};
use crate::lang::java::interop;
use crate::model::uses::*;
use crate::syntax::lower::{Header, Node, Walker};

/// The modifiers that the scope of a function or a class binds as names, so that they can be asked about without its
/// text.
const NOTED_MODIFIERS: [&str; 5] = ["operator", "override", "private", "expect", "actual"];

pub fn has_modifier(declaration: Node, word: &str) -> bool {
    declaration.child("modifiers").is_some_and(|modifiers| modifiers.children().any(|it| it.text() == word))
}

pub fn note_modifiers(w: &mut Walker, declaration: Node) {
    for word in NOTED_MODIFIERS.into_iter().filter(|word| has_modifier(declaration, word)) {
        supply(w, &modifier_mark(word), BindingKind::Type, UNKNOWN);
    }
}

/// Visits the annotations among the children of a node.
pub fn annotations(w: &mut Walker, node: Node) {
    w.visit_all(node.children().filter(|child| child.kind() == "annotation"));
}

pub fn modifiers(w: &mut Walker, declaration: Node) {
    let Some(modifiers) = declaration.child("modifiers") else { return };
    annotations(w, modifiers);
    // A first annotation that was hidden from the grammar reaches up to whatever comes next.
    if let Some(hidden) = modifiers.first().filter(|it| it.kind() != "annotation" && it.text().starts_with('@'))
        && let Some(next) = modifiers.children().nth(1).or(declaration.tokens().nth(1))
    {
        w.embedded.push((hidden.start() as usize + 1..next.start() as usize, w.scope));
    }
}

pub fn annotation(w: &mut Walker, node: Node) -> ExprId {
    for part in node.children() {
        let Some(list) = part.child("value_arguments") else {
            w.visit(part);
            continue;
        };
        let class = w.visit(part.first());
        let values = calls::arguments(w, class, "", Some(list));
        w.call_with(class, &values);
        if let Some(name) = java_name(part).filter(|_| node.kind() == "file_annotation") {
            supply(w, &interop::renamed(name), BindingKind::Type, UNKNOWN);
        }
    }
    UNKNOWN
}

/// Visits a value that is declared to be of some type, or not.
fn initializer(w: &mut Walker, value: Option<Node>, declared: Option<ExprId>) -> ExprId {
    match declared {
        Some(callee) => calls::given(w, value, Destination { callee, argument: DECLARED, label: "" }),
        None => w.visit(value),
    }
}

/// The type that others see of a value. Outside its own class, an anonymous object is only what it derives from.
fn exposed(w: &mut Walker, declaration: Node, value: ExprId, is_local: bool) -> ExprId {
    if !is_local
        && !has_modifier(declaration, "private")
        && let Expr::Instance(class) = w.expr(value)
        && let Expr::Scope(scope) = w.expr(class)
        && let ScopeKind::Type { supertypes, .. } = w.kind_of(scope)
    {
        let base = w.items(supertypes).first().copied().unwrap_or(UNKNOWN);
        return w.wrap(Expr::Instance, base);
    }
    value
}

fn is_in_code(w: &Walker) -> bool {
    !matches!(w.kind_of(w.scope), ScopeKind::Type { .. } | ScopeKind::Namespace { .. })
}

/// Adds one parameter to a function, and gives the value that it has inside that.
pub fn parameter(w: &mut Walker, header: &mut Header, node: Node, default: Option<Node>, is_variadic: bool) -> ExprId {
    let declared = w.typed(after(node, ":"));
    initializer(w, default, Some(declared));
    let passing = match default {
        _ if is_variadic => Passing::Variadic,
        Some(_) => Passing::Optional,
        None => Passing::Plain,
    };
    header.parameters.push(w.labelled(declared, node.child("identifier").map_or("", Node::text), passing));
    header.optional = header.optional.saturating_add((passing != Passing::Plain).into());
    header.is_variadic |= is_variadic;
    if is_variadic { w.builtin("Array", &[declared]) } else { declared }
}

/// The grammar has the modifiers and the default of a parameter beside it.
pub fn parameters(w: &mut Walker, header: &mut Header, function: Node) {
    let tokens: Vec<Node> = function.child("function_value_parameters").into_iter().flat_map(Node::tokens).collect();
    for parts in tokens.split(|token| token.kind() == ",") {
        let part = |kind| parts.iter().copied().find(|part| part.kind() == kind);
        let (Some(node), modifiers) = (part("parameter"), part("parameter_modifiers")) else { continue };
        modifiers.into_iter().for_each(|modifiers| annotations(w, modifiers));
        let is_variadic = modifiers.is_some_and(|modifiers| modifiers.children().any(|it| it.text() == "vararg"));
        let default = parts.iter().copied().skip_while(|part| part.kind() != "=").nth(1);
        let value = parameter(w, header, node, default, is_variadic);
        w.declare(node.child("identifier"), value, default.unwrap_or(node).end());
    }
}

/// Visits the inside of a declaration that may have a receiver.
fn extending<T>(
    w: &mut Walker,
    (node, name): (Node, Option<Node>),
    receiver: Option<ExprId>,
    inside: impl FnOnce(&mut Walker) -> T,
) -> T {
    let Some(receiver) = receiver else { return inside(w) };
    w.within(ScopeKind::Receiver(receiver), |w| {
        name.into_iter().for_each(|name| label_this(w, node, name.text(), receiver));
        w.within(ScopeKind::Block, inside)
    })
}

/// Visits the body of a function or an accessor, and gives what that returns.
fn body(w: &mut Walker, node: Node, declared: Option<ExprId>) -> Option<ExprId> {
    let declared = after(node, ":").map(|class| w.typed(class)).or(declared);
    let Some(body) = node.child("function_body") else { return declared };
    let value = w.up_to(body.end(), |w| initializer(w, body.last(), declared));
    declared.or(body.has("=").then_some(value))
}

pub fn function(w: &mut Walker, node: Node) -> ExprId {
    let (name, is_local) = (node.field("name"), is_in_code(w));
    modifiers(w, node);
    let function = w.function(|w, header| {
        note_modifiers(w, node);
        header.generics = types::generics(w, node);
        let receiver = types::receiver(w, node, "function_value_parameters");
        header.parameters.extend(receiver.map(|receiver| w.labelled(receiver, THIS, Passing::Plain)));
        let returns = extending(w, (node, name), receiver, |w| {
            parameters(w, header, node);
            body(w, node, None)
        });
        header.returns = Some(returns.map_or(UNKNOWN, |returns| exposed(w, node, returns, is_local)));
    });
    bind_java_names(w, node, name, function);
    w.define(name, BindingKind::Function, function)
}

/// Binds what `@JvmName` calls a function, or the accessors of a property.
pub fn bind_java_names(w: &mut Walker, declaration: Node, name: Option<Node>, value: ExprId) {
    let Some(name) = name else { return };
    let accessors = declaration.children().filter(|child| matches!(child.kind(), "getter" | "setter"));
    let modifiers = accessors.chain([declaration]).filter_map(|it| it.child("modifiers"));
    for java_name in modifiers.flat_map(Node::children).filter_map(java_name) {
        w.bind_at(w.scope, (&interop::renamed(java_name), name.start()), BindingKind::Function, value, 0);
    }
}

/// The name that an annotation gives, if it is a `JvmName`.
fn java_name<'t>(annotation: Node<'t>) -> Option<&'t str> {
    let (class, arguments) = annotation.text().split_once('(')?;
    class.ends_with("JvmName").then(|| arguments.split('"').nth(1)).flatten()
}

/// Declares one variable, or the several that take a value apart. Gives the value as it is declared.
pub fn variables(w: &mut Walker, node: Node, value: ExprId, from: u32) -> ExprId {
    if node.kind() == "multi_variable_declaration" {
        for (variable, number) in node.children().zip(1..) {
            let part = calls::implied(w, value, &format!("component{number}"), variable.start());
            variables(w, variable, part, from);
        }
        return value;
    }
    annotations(w, node);
    let value = after(node, ":").map_or(value, |class| w.typed(class));
    w.declare(node.child("identifier"), value, from);
    value
}

/// `constructor` is the scope in which the initializers of a class run.
pub fn property(w: &mut Walker, node: Node, constructor: Option<ScopeId>) -> ExprId {
    let is_local = is_in_code(w);
    let from = if is_local { node.end() } else { 0 };
    modifiers(w, node);
    let Some(variable) = node.child("variable_declaration") else {
        let value = w.visit(after(node, "=").or(node.child("property_delegate")));
        node.child("multi_variable_declaration").into_iter().for_each(|parts| _ = variables(w, parts, value, from));
        return UNKNOWN;
    };
    let name = variable.child("identifier");
    let value = if node.children().any(types::is_type) {
        w.function(|w, header| {
            header.generics = types::generics(w, node);
            let receiver = types::receiver(w, node, "variable_declaration");
            header.parameters.extend(receiver.map(|receiver| w.labelled(receiver, PROPERTY_THIS, Passing::Plain)));
            header.returns = Some(extending(w, (node, name), receiver, |w| property_value(w, node, variable, None)));
        })
    } else {
        let value = property_value(w, node, variable, constructor);
        exposed(w, node, value, is_local)
    };
    w.declare(name, value, from);
    bind_java_names(w, node, name, value);
    UNKNOWN
}

fn property_value(w: &mut Walker, node: Node, variable: Node, constructor: Option<ScopeId>) -> ExprId {
    let declared = after(variable, ":").map(|class| w.typed(class));
    let initial = w.enter(constructor.unwrap_or(w.scope), |w| match node.child("property_delegate") {
        Some(by) => {
            let delegate = w.visit(by.last());
            if node.has("var") {
                calls::operator(w, delegate, "setValue", by.start(), &[UNKNOWN; 3]);
            }
            Some(calls::operator(w, delegate, "getValue", by.start(), &[UNKNOWN; 2]))
        }
        None => after(node, "=").map(|value| initializer(w, Some(value), declared)),
    });
    let mut value = declared.or(initial);
    for accessor in node.children().filter(|child| matches!(child.kind(), "getter" | "setter")) {
        modifiers(w, accessor);
        w.within(ScopeKind::Block, |w| {
            supply(w, "field", BindingKind::Variable, value.unwrap_or(UNKNOWN));
            w.declare(accessor.child("identifier"), value.unwrap_or(UNKNOWN), 0);
            let returned = body(w, accessor, declared);
            value = value.or(returned.filter(|_| accessor.kind() == "getter"));
        });
    }
    value.unwrap_or(UNKNOWN)
}

pub fn alias(w: &mut Walker, node: Node) -> ExprId {
    modifiers(w, node);
    let class = w.within(ScopeKind::Block, |w| {
        types::generics(w, node);
        w.visit_type(after(node, "="))
    });
    w.define(node.field("type"), BindingKind::Type, class)
}
