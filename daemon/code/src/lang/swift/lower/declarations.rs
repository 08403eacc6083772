//! Types, extensions and their members.

use super::types::{self, Constraint};
use super::{announce, expecting, expressions, patterns};
use crate::lang::swift::library::type_parameters_of;
use crate::model::uses::*;
use crate::syntax::lower::{Header, Node, Outline, Walker};

fn has_modifier(declaration: Node, words: &[&str]) -> bool {
    let modifiers = declaration.child("modifiers").into_iter().flat_map(Node::children);
    modifiers.chain(declaration.child("class")).any(|modifier| words.contains(&modifier.text()))
}

fn is_in_type(w: &Walker) -> bool {
    w.owner == Some(w.scope)
}

/// A name in backticks is mostly used without them.
fn bind(w: &mut Walker, name: Node, kind: BindingKind, value: ExprId, from: u32) {
    w.bind_at(w.scope, (name.text(), name.start()), kind, value, from);
    if name.text().starts_with('`') {
        w.bind_at(w.scope, (name.text().trim_matches('`'), name.start()), kind, value, from);
    }
}

/// Visits the code of a member. If `is_static`, `self` is the type there, as in an extension of its metatype.
fn in_member<T>(w: &mut Walker, is_static: bool, body: impl FnOnce(&mut Walker) -> T) -> T {
    if !is_static || !is_in_type(w) {
        return body(w);
    }
    let class = types::own_type(w);
    let target = w.wrap(Expr::TypeOf, class);
    let outer = std::mem::replace(&mut w.static_owner, w.owner);
    let result = w.within(ScopeKind::Extension { target, implements: UNKNOWN }, |w| w.within(ScopeKind::Block, body));
    w.static_owner = outer;
    result
}

pub(super) fn class_or_extension(w: &mut Walker, node: Node) -> ExprId {
    w.visit(node.child("modifiers"));
    let outer = w.static_owner.take();
    if node.has("extension") {
        w.within(ScopeKind::Block, |w| extension(w, node));
    } else {
        let class = w.within(ScopeKind::Block, |w| class(w, node));
        node.field("name").inspect(|&name| bind(w, name, BindingKind::Class, class, 0));
    }
    w.static_owner = outer;
    UNKNOWN
}

fn bases(w: &mut Walker, node: Node) -> Vec<ExprId> {
    let mut bases = Vec::new();
    let mut pending = Vec::from_iter(node.children().filter(|child| child.kind() == "inheritance_specifier"));
    pending.reverse();
    while let Some(base) = pending.pop() {
        match base.kind() {
            "inheritance_specifier" | "protocol_composition_type" => {
                pending.extend(Vec::from_iter(base.children()).into_iter().rev());
            }
            // It only limits a protocol to classes.
            _ if matches!(base.text(), "AnyObject" | "class") => {}
            _ => bases.push(w.visit_as(base, Usage::Inherit)),
        }
    }
    bases
}

fn is_about_self(constraint: &Constraint) -> bool {
    constraint.subject.text() == "Self"
}

fn class(w: &mut Walker, node: Node) -> ExprId {
    let (is_interface, mut supertypes) = (node.kind() == "protocol_declaration", bases(w, node));
    let mut named = Vec::new();
    if is_interface {
        supertypes.extend(types::constraints(w, node).into_iter().filter(is_about_self).map(|it| it.class));
    } else {
        named = types::generics(w, node);
    }
    let generics = Vec::from_iter(named.iter().map(|&(_, generic)| generic));
    w.class(Outline { name: node.field("name"), generics: &generics, supertypes: &supertypes, is_interface }, |w| {
        // Extensions see the type parameters too.
        named.into_iter().for_each(|(name, generic)| _ = w.define(name, BindingKind::Class, generic));
        w.descend(node.field("body"));
    })
}

fn extension(w: &mut Walker, node: Node) {
    let (name, constraints) = (node.field("name"), types::constraints(w, node));
    let mut target = w.visit(name);
    // The code of a library's generic type is not there to declare `Element`.
    let mut parameters = Vec::new();
    for &parameter in type_parameters_of(name.map_or("", Node::text)) {
        let own = Vec::from_iter(constraints.iter().filter(|it| it.subject.text() == parameter));
        let value = match own.iter().find(|it| it.is_equality) {
            Some(equal) => equal.class,
            None => w.generic(&Vec::from_iter(own.iter().map(|it| it.class))),
        };
        w.bind_at(w.scope, (parameter, node.start()), BindingKind::Class, value, 0);
        parameters.push(value);
    }
    if !parameters.is_empty() {
        let arguments = w.list(&parameters);
        target = w.add(Expr::Apply { of: target, arguments });
    }
    // The members have a scope apart, since they rank with the type's own whatever the extension conforms to.
    for implements in bases(w, node) {
        w.open(Some(w.scope), ScopeKind::Extension { target, implements });
    }
    for also in constraints.iter().filter(|it| is_about_self(it)) {
        w.scope = w.open(Some(w.scope), ScopeKind::Extension { target: also.class, implements: UNKNOWN });
    }
    w.within(ScopeKind::Extension { target, implements: UNKNOWN }, |w| w.descend(node.field("body")));
}

pub(super) fn alias(w: &mut Walker, node: Node) -> ExprId {
    let Some(name) = node.child("type_identifier") else { return w.descend(node) };
    let value = w.within(ScopeKind::Block, |w| {
        types::generics(w, node);
        let is_type = |it: &Node| it.index() != name.index() && !matches!(it.kind(), "type_parameters" | "modifiers");
        let parts = w.visit_all(node.children().filter(is_type).filter(|it| it.kind() != "type_constraints"));
        match node.kind() {
            "typealias_declaration" => parts.last().copied().unwrap_or(UNKNOWN),
            _ => w.generic(&parts[..parts.len().min(node.has(":").into())]),
        }
    });
    bind(w, name, BindingKind::Class, value, 0);
    UNKNOWN
}

pub(super) fn function(w: &mut Walker, node: Node) -> ExprId {
    w.visit(node.child("modifiers"));
    let is_static = has_modifier(node, &["static", "class"]) && is_in_type(w);
    let name = node.tokens().find(|token| token.role() == "name" || matches!(token.kind(), "subscript" | "deinit"));
    let function = in_member(w, is_static, |w| {
        w.function(|w, header| {
            header.generics = types::generics(w, node).into_iter().map(|(_, generic)| generic).collect();
            parameters(w, node, header);
            let after_arrow = node.tokens().skip_while(|token| token.kind() != "->");
            let returns = match after_arrow.skip(1).find(|token| token.kind() != "type_modifiers") {
                None if node.kind() == "init_declaration" => w.this(),
                declared => w.typed(declared),
            };
            header.returns = Some(returns);
            announce(w, &[], returns);
            node.inside("body").for_each(|part| _ = expecting(w, part, returns));
            accessors(w, node, returns);
        })
    });
    name.inspect(|&name| bind(w, name, BindingKind::Function, function, if is_static { STATIC_MEMBER } else { 0 }));
    UNKNOWN
}

fn parameters(w: &mut Walker, function: Node, header: &mut Header) {
    let mut children = function.children().peekable();
    while let Some(parameter) = children.next() {
        if parameter.kind() == "attribute" {
            w.visit(parameter);
        }
        if parameter.kind() != "parameter" {
            continue;
        }
        let (name, value) = (parameter.field("name"), w.typed(parameter.last()));
        let default = children.next_if(|next| next.role() == "default_value");
        expecting(w, default, value);
        let (passing, own) = match default {
            _ if parameter.has("...") => (Passing::Variadic, w.builtin("Array", &[value])),
            Some(_) => (Passing::Optional, value),
            None => (Passing::Plain, value),
        };
        w.declare(name, own, default.unwrap_or(parameter).end());
        let label = parameter.field("external_name").or(name.filter(|_| function.kind() != "subscript_declaration"));
        header.parameters.push(expressions::labelled(w, value, label, passing));
    }
}

/// Visits the getter, the setter or the observers of a property or a subscript.
fn accessors(w: &mut Walker, declaration: Node, value: ExprId) {
    let is_block = |child: &Node| matches!(child.kind(), "computed_property" | "willset_didset_block");
    for accessor in declaration.children().filter(is_block).flat_map(Node::children) {
        w.function(|w, _| {
            announce(w, &[], value);
            if accessor.kind() == "statements" {
                expecting(w, accessor, value);
                return;
            }
            let implied = match accessor.kind() {
                "computed_setter" | "willset_clause" => Some("newValue"),
                "didset_clause" => Some("oldValue"),
                _ => None,
            };
            match (accessor.child("simple_identifier"), implied) {
                (None, Some(name)) => w.bind_at(w.scope, (name, accessor.start()), BindingKind::Variable, value, 0),
                (name, _) => w.declare(name, value, 0),
            }
            for part in accessor.children().filter(|part| part.kind() != "simple_identifier") {
                expecting(w, part, value);
            }
        });
    }
}

/// `let a = 1, b: Int` is one run of children, in which each name begins another property.
pub(super) fn properties(w: &mut Walker, node: Node) -> ExprId {
    let modifiers = w.visit_all(node.child("modifiers").into_iter().flat_map(Node::children));
    let injected = modifiers.into_iter().find(|&value| value != UNKNOWN).unwrap_or(UNKNOWN);
    let is_static = has_modifier(node, &["static", "class"]) && is_in_type(w);
    let is_local = !is_in_type(w) && w.scope != FILE_SCOPE;
    let parts = Vec::from_iter(node.children().skip_while(|child| child.role() != "name"));
    let mut properties = parts.chunk_by(|_, next| next.role() != "name").peekable();
    while let Some(property) = properties.next() {
        let find = |is_it: fn(&Node) -> bool| property.iter().copied().find(is_it);
        let declared = find(|part| part.kind() == "type_annotation").map(|class| w.typed(class));
        // An initial value is worked out before there is an object.
        let assigned = find(|part| part.role() == "value").map(|value| {
            let is_static = !has_modifier(node, &["lazy"]) || is_static;
            in_member(w, is_static, |w| expecting(w, value, declared.unwrap_or(UNKNOWN)))
        });
        let value = declared.or(assigned).unwrap_or(injected);
        if properties.peek().is_none() && (node.has("computed_property") || node.has("willset_didset_block")) {
            in_member(w, is_static, |w| accessors(w, node, value));
        }
        w.visit(find(|part| part.kind() == "ERROR"));
        let mut bound = Vec::new();
        patterns::read(w, &property[..1], value, true, &mut bound);
        let from = match property.last() {
            Some(last) if is_local => last.end(),
            _ if is_static => STATIC_MEMBER,
            _ => 0,
        };
        bound.into_iter().for_each(|(name, value)| bind(w, name, BindingKind::Variable, value, from));
    }
    UNKNOWN
}

/// A case with values is a function that makes its enum.
pub(super) fn cases(w: &mut Walker, node: Node) -> ExprId {
    let (this, mut children) = (w.this(), node.children().peekable());
    while let Some(name) = children.next() {
        if name.role() != "name" {
            w.visit(name);
        } else if let Some(list) = children.next_if(|next| next.role() == "data_contents") {
            let function = w.function(|w, header| {
                header.returns = Some(this);
                let tokens = Vec::from_iter(list.tokens().filter(|token| !matches!(token.kind(), "(" | ")")));
                let items = tokens.split(|token| token.kind() == ",").filter(|item| !item.is_empty());
                header.parameters = items.map(|item| associated_value(w, item)).collect();
            });
            bind(w, name, BindingKind::Function, function, STATIC_MEMBER);
        } else {
            bind(w, name, BindingKind::Variable, this, STATIC_MEMBER);
        }
    }
    UNKNOWN
}

fn associated_value(w: &mut Walker, tokens: &[Node]) -> ExprId {
    let (head, default) = tokens.split_at(tokens.iter().position(|token| token.kind() == "=").unwrap_or(tokens.len()));
    let value = w.typed(head.iter().copied().rfind(|token| token.role() == "name"));
    expecting(w, default.get(1).copied(), value);
    let label = head.first().copied().filter(|_| head.iter().any(|token| token.kind() == ":"));
    expressions::labelled(w, value, label, if default.is_empty() { Passing::Plain } else { Passing::Optional })
}

/// Gives the value that a property gets from this attribute, if it is SwiftUI's `@Environment`.
pub(super) fn attribute(w: &mut Walker, node: Node) -> ExprId {
    let name = node.first().map_or("", Node::text);
    if matches!(name, "available" | "objc") {
        return UNKNOWN;
    }
    w.visit(node.first());
    let (tokens, mut injected) = (Vec::from_iter(node.tokens().skip(2)), UNKNOWN);
    for pair in tokens.windows(2).filter(|pair| !matches!(pair[0].kind(), "(" | "," | ":") && pair[1].kind() != ":") {
        let argument = pair[0];
        if name != "Environment" {
            w.visit(argument);
        } else if argument.text().starts_with('\\') {
            let values = w.builtin("EnvironmentValues", &[]);
            let getter = w.function(|_, header| header.parameters.push(values));
            let path = expecting(w, argument, getter);
            injected = w.call_with(path, &[]);
        } else {
            let class = w.visit(argument);
            injected = w.wrap(Expr::Instance, class);
        }
    }
    injected
}
