//! Classes and objects, with the members that the compiler gives them.

use super::declarations::{self, annotations, has_modifier, modifiers};
use super::{after, calls, label_this, supply, types};
use crate::lang::java::interop::{COMPANION, INSTANCE};
use crate::model::uses::*;
use crate::syntax::lower::{Header, Node, Outline, Walker};

/// One entry of the list after the colon.
struct Base<'t> {
    class: ExprId,
    /// The type, which may have arguments or a delegate beside it.
    node: Option<Node<'t>>,
}

pub fn class(w: &mut Walker, node: Node) -> ExprId {
    let name = node.field("name");
    modifiers(w, node);
    let class = w.within(ScopeKind::Block, |w| {
        let generics = types::generics(w, node);
        let specifiers = node.child("delegation_specifiers").into_iter().flat_map(Node::children);
        let bases: Vec<Base> = specifiers.map(|specifier| base(w, specifier)).collect();
        let mut supertypes: Vec<ExprId> = bases.iter().map(|base| base.class).collect();
        for (word, base) in [("enum", "Enum"), ("annotation", "Annotation")] {
            supertypes.extend(has_modifier(node, word).then(|| w.builtin(base, &[])));
        }
        let outline =
            Outline { name, generics: &generics, supertypes: &supertypes, is_interface: node.has("interface") };
        w.class(outline, |w| members(w, node, &generics, &bases))
    });
    match node.kind() {
        "object_literal" => return w.add(Expr::Instance(class)),
        "companion_object" if name.is_none_or(|name| name.text() != COMPANION) => {
            supply(w, COMPANION, BindingKind::Class, class);
        }
        _ => {}
    }
    w.define(name, BindingKind::Class, class)
}

fn base<'t>(w: &mut Walker, specifier: Node<'t>) -> Base<'t> {
    annotations(w, specifier);
    let node = specifier.last();
    let class = node.and_then(|node| if types::is_type(node) { Some(node) } else { node.first() });
    Base { class: w.visit_as(class, Usage::Inherit), node }
}

fn members(w: &mut Walker, node: Node, generics: &[ExprId], bases: &[Base]) {
    let (name, this) = (node.field("name").map_or("", Node::text), w.this());
    let body = || node.child("class_body").or(node.child("enum_class_body")).into_iter().flat_map(Node::children);
    declarations::note_modifiers(w, node);
    label_this(w, node, if name.is_empty() { COMPANION } else { name }, this);
    let (mut initializers, mut declared) = (w.scope, Vec::new());
    let primary = w.function(|w, header| {
        (initializers, header.generics, header.returns) = (w.scope, generics.to_vec(), Some(this));
        primary_constructor(w, header, node);
        bases.iter().for_each(|base| construct_base(w, base));
        declared.clone_from(&header.parameters);
    });
    let is_constructed = node.has("primary_constructor") || !body().any(|it| it.kind() == "secondary_constructor");
    match node.kind() {
        "class_declaration" if is_constructed && !node.has("interface") => {
            supply(w, name, BindingKind::Function, primary)
        }
        "object_declaration" | "companion_object" => supply(w, INSTANCE, BindingKind::Variable, this),
        _ => {}
    }
    if has_modifier(node, "data") {
        data_members(w, &declared);
    } else if has_modifier(node, "enum") {
        enum_members(w);
    }
    for member in body() {
        match member.kind() {
            "property_declaration" => _ = declarations::property(w, member, Some(initializers)),
            "anonymous_initializer" => _ = w.enter(initializers, |w| w.descend(member)),
            "secondary_constructor" => secondary_constructor(w, member, name, generics),
            "enum_entry" => entry(w, member),
            _ => _ = w.visit(member),
        }
    }
}

fn primary_constructor(w: &mut Walker, header: &mut Header, class: Node) {
    let Some(node) = class.child("primary_constructor") else { return };
    modifiers(w, node);
    declarations::note_modifiers(w, node);
    for parameter in node.child("class_parameters").into_iter().flat_map(Node::children) {
        modifiers(w, parameter);
        let value =
            declarations::parameter(w, header, parameter, after(parameter, "="), has_modifier(parameter, "vararg"));
        let home = w.owner.filter(|_| parameter.has("val") || parameter.has("var")).unwrap_or(w.scope);
        w.enter(home, |w| {
            w.declare(parameter.child("identifier"), value, 0);
            declarations::bind_java_names(w, parameter, parameter.child("identifier"), value);
        });
    }
}

fn construct(w: &mut Walker, class: ExprId, word: Option<Node>, arguments: Option<Node>) {
    let constructor = w.constructor(class, word);
    let values = calls::arguments(w, constructor, "", arguments);
    w.call_with(constructor, &values);
}

fn construct_base(w: &mut Walker, base: &Base) {
    let Some(node) = base.node else { return };
    if let Some(arguments) = node.child("value_arguments") {
        let word = node.first().and_then(|class| class.children().filter(|it| it.kind() == "identifier").last());
        construct(w, base.class, word, Some(arguments));
    } else if node.kind() == "explicit_delegation" {
        w.visit(after(node, "by"));
    }
}

/// It is bound under the name of its class, as Java's constructors are.
fn secondary_constructor(w: &mut Walker, node: Node, class: &str, generics: &[ExprId]) {
    modifiers(w, node);
    let function = w.function(|w, header| {
        (header.generics, header.returns) = (generics.to_vec(), Some(w.this()));
        declarations::note_modifiers(w, node);
        declarations::parameters(w, header, node);
        if let Some(call) = node.child("constructor_delegation_call") {
            let class = if call.has("super") { w.superclass() } else { w.own_class() };
            construct(w, class, call.tokens().next(), call.child("value_arguments"));
        }
        w.visit(node.child("block"));
    });
    let at = node.child("constructor").map_or(node.start(), Node::start);
    w.bind_at(w.scope, (class, at), BindingKind::Function, function, 0);
}

fn entry(w: &mut Walker, node: Node) {
    modifiers(w, node);
    let (name, this) = (node.child("identifier"), w.this());
    if let Some(arguments) = node.child("value_arguments") {
        let class = w.own_class();
        construct(w, class, name, Some(arguments));
    }
    if let Some(body) = node.child("class_body") {
        w.class(Outline { supertypes: &[this], ..Outline::default() }, |w| _ = w.descend(body));
    }
    w.define(name, BindingKind::Variable, this);
}

fn supply_method(w: &mut Walker, name: &str, parameters: Vec<ExprId>, optional: usize, returns: ExprId) {
    let optional = u8::try_from(optional).unwrap_or(u8::MAX);
    let function = w.function(|_, header| {
        *header = Header { parameters, optional, returns: Some(returns), ..Header::default() };
    });
    supply(w, name, BindingKind::Function, function);
}

fn data_members(w: &mut Walker, parameters: &[ExprId]) {
    let mut optional = Vec::new();
    for (&parameter, number) in parameters.iter().zip(1..) {
        if let Expr::Labelled { of, label, .. } = w.expr(parameter) {
            optional.push(w.add(Expr::Labelled { of, label, passing: Passing::Optional }));
            supply_method(w, &format!("component{number}"), Vec::new(), 0, of);
        }
    }
    let this = w.this();
    supply_method(w, "copy", optional, parameters.len(), this);
}

fn enum_members(w: &mut Walker) {
    let (this, text) = (w.this(), w.string(None));
    let (array, list) = (w.builtin("Array", &[this]), w.builtin("List", &[this]));
    let name = w.labelled(text, "value", Passing::Plain);
    supply_method(w, "valueOf", vec![name], 0, this);
    supply_method(w, "values", Vec::new(), 0, array);
    supply(w, "entries", BindingKind::Variable, list);
}
