//! Lowers JavaScript, and the values of TypeScript. Types are left to `types`, imports and exports to
//! `imports`, and literals to `objects`.

mod imports;
mod objects;
mod types;
mod wrappers;

use self::objects::visit_expecting;
use crate::model::uses::*;
use crate::syntax::lower::{Header, Node, Outline, Walker, narrowing};

pub fn lower(w: &mut Walker, node: Node) -> ExprId {
    match node.kind() {
        "program" => {
            // The file's own scope holds its exports, which its code does not see.
            let scope = w.open(None, ScopeKind::Block);
            w.enter(scope, |w| w.descend(node))
        }
        "identifier" if node.text().ends_with(')') => imports::hidden_import(w, node),
        "identifier" | "shorthand_property_identifier" => {
            let name = w.name(node);
            narrowing::narrowed(w, node, name)
        }
        "member_expression" | "nested_identifier" | "nested_type_identifier" => {
            let of = w.visit(node.first());
            let member = w.member(of, node.last());
            narrowing::narrowed(w, node, member)
        }
        "call_expression" | "new_expression" => call(w, node),
        "jsx_opening_element" | "jsx_self_closing_element" => objects::element(w, node),
        "jsx_closing_element" => UNKNOWN,
        "this" if w.static_owner == w.owner => w.own_class(),
        "this" | "this_type" => w.this(),
        "super" => w.base(),
        "null" | "undefined" => NOTHING,
        "string" => w.string(node.first()),
        "template_string" => {
            w.descend(node);
            w.string(None)
        }
        "number" | "true" | "false" | "regex" => w.builtin("number", &[]),
        "array" => objects::array(w, node),
        "object" => objects::object(w, node),
        "subscript_expression" => {
            let of = w.visit(node.field("object"));
            match node.field("index") {
                Some(key) if key.kind() == "string" => w.member(of, key.first()),
                index => {
                    w.visit(index);
                    w.wrap(Expr::Item, of)
                }
            }
        }
        "parenthesized_expression" if node.has("object") => {
            let declared = w.expected(node);
            visit_expecting(w, node.first(), declared)
        }
        "parenthesized_expression" | "non_null_expression" | "sequence_expression" => w.last_value(node),
        "await_expression" => {
            let of = w.last_value(node);
            w.wrap(Expr::Await, of)
        }
        "ternary_expression" => {
            narrowing::choice(w, node.field("condition"), node.field("consequence"), node.field("alternative"))
        }
        "binary_expression" => match narrowing::operands(w, node) {
            sides if node.has("||") || node.has("??") => w.union(&sides),
            [_, right] if node.has("&&") => right,
            [_, class] if node.has("instanceof") => {
                let object = w.wrap(Expr::Instance, class);
                narrowing::record(w, node, node.first(), object);
                UNKNOWN
            }
            _ => UNKNOWN,
        },
        "assignment_expression" => assignment(w, node),
        "variable_declaration" => {
            let is_home = |kind| matches!(kind, ScopeKind::Function(_));
            let home = w.enclosing(is_home).unwrap_or(w.scope);
            node.children().for_each(|declarator| variable(w, declarator, home));
            UNKNOWN
        }
        "variable_declarator" => {
            variable(w, node, w.scope);
            UNKNOWN
        }
        "statement_block" | "switch_body" => w.block(node),
        "switch_case" => w.up_to(node.end(), |w| w.descend(node)),
        "for_statement" => w.repeat(node, |w| w.block(node)),
        "while_statement" => narrowing::while_statement(w, node),
        "for_in_statement" | "catch_clause" => w.within(ScopeKind::Block, |w| {
            let sequence = w.visit(node.field("right"));
            let element = if node.has("of") { w.wrap(Expr::Element, sequence) } else { UNKNOWN };
            pattern(w, node.field("left").or(node.field("parameter")), element, BindingKind::Variable);
            w.repeat(node, |w| w.visit(node.field("body")))
        }),
        "if_statement" => narrowing::if_statement(w, node),
        "return_statement" => {
            let value = node.first().map_or(NOTHING, |value| result(w, value));
            w.returned(value)
        }
        "arrow_function" | "function_type" | "constructor_type" => function(w, node, w.owner),
        "function_expression" | "generator_function" => named_expression(w, node, None),
        "function_declaration" | "generator_function_declaration" | "function_signature" => {
            let function = function(w, node, None);
            w.define(node.field("name"), BindingKind::Function, function)
        }
        "method_definition" | "method_signature" | "abstract_method_signature" => class_member(w, node, |w| {
            let function = function(w, node, w.owner);
            match () {
                () if node.has("get") || node.has("static get") => (BindingKind::Variable, w.call_with(function, &[])),
                () if node.has("set") => (BindingKind::Variable, NOTHING),
                () => (BindingKind::Function, function),
            }
        }),
        "field_definition" | "public_field_definition" | "property_signature" => class_member(w, node, |w| {
            w.visit_all(node.fields("decorator"));
            (BindingKind::Variable, declared_value(w, node))
        }),
        "class_declaration" | "abstract_class_declaration" => {
            let class = class(w, node);
            w.define(node.field("name"), BindingKind::Class, class)
        }
        "class" => w.within(ScopeKind::Block, |w| {
            let class = class(w, node);
            w.define(node.field("name"), BindingKind::Class, class)
        }),
        "import_statement" => imports::import(w, node),
        "export_statement" => imports::export(w, node),
        _ => types::lower(w, node),
    }
}

fn call(w: &mut Walker, node: Node) -> ExprId {
    if let Some(module) = imports::loaded_by(w, node) {
        return module;
    }
    let callee = match node.first() {
        Some(word) if word.kind() == "super" => w.constructor(w.superclass(), word),
        callee => w.visit(callee),
    };
    let callee = w.apply(callee, node.inside("type_arguments"));
    let call = w.call(callee, node.inside("arguments"));
    if let Some(inner) = wrappers::wrapped_by(w, node, call) {
        return inner;
    }
    // A type guard is looked for only under the name that it has by convention.
    let name = node.first().map_or("", |callee| callee.field("property").unwrap_or(callee).text());
    if (name.starts_with("is") || name.starts_with("has")) && node.inside("arguments").count() == 1 && call != UNKNOWN {
        narrowing::record(w, node, node.inside("arguments").next(), call);
    }
    if node.kind() == "new_expression" { w.wrap(Expr::New, call) } else { call }
}

/// Binds a method or a field to what `read` gives.
fn class_member(w: &mut Walker, node: Node, read: impl FnOnce(&mut Walker) -> (BindingKind, ExprId)) -> ExprId {
    let is_static = node.has("static") || node.has("static get");
    let outer = w.static_owner;
    w.static_owner = if is_static { w.owner } else { outer };
    let (kind, value) = read(w);
    w.static_owner = outer;
    if let Some(key) = key(w, node.field("name").or(node.field("property"))) {
        w.bind_at(w.scope, (key.text(), key.start()), kind, value, if is_static { STATIC_MEMBER } else { 0 });
    }
    value
}

/// The node that spells a property's name, unless that is computed.
fn key<'t>(w: &mut Walker, node: Option<Node<'t>>) -> Option<Node<'t>> {
    match node?.kind() {
        "string" => node?.first(),
        "computed_property_name" => {
            w.descend(node);
            None
        }
        _ => node,
    }
}

/// Visits a value that is given to a member of `owner`, so that a function has that as its `this`.
fn member_value(w: &mut Walker, node: Option<Node>, owner: Option<ScopeId>) -> (BindingKind, ExprId) {
    match node {
        Some(node) if node.kind() == "function_expression" => (BindingKind::Variable, named_expression(w, node, owner)),
        Some(node) if node.kind() == "identifier" => named_value(w, node),
        _ => (BindingKind::Variable, w.visit(node)),
    }
}

/// A member that is given a name of the file is another name for that. Of a function's variable it holds only a copy.
fn named_value(w: &mut Walker, name: Node) -> (BindingKind, ExprId) {
    (if is_local(w, name) { BindingKind::Variable } else { BindingKind::Alias }, w.name(name))
}

fn is_local(w: &mut Walker, name: Node) -> bool {
    let is_function = |kind| matches!(kind, ScopeKind::Function(_));
    w.scope_binding(name.text()).is_some_and(|home| w.enter(home, |w| w.enclosing(is_function).is_some()))
}

/// The value of a declaration: of its type if it has one, else of what it is set to.
fn declared_value(w: &mut Walker, node: Node) -> ExprId {
    let declared = w.typed(node.field("type"));
    match node.field("value") {
        Some(value) if node.field("type").is_none() => w.visit(value),
        None if node.field("type").is_none() && node.kind() == "variable_declarator" => NOTHING,
        written => {
            let value = visit_expecting(w, written, declared);
            if wrappers::wraps_name(w, written, value) { value } else { declared }
        }
    }
}

fn variable(w: &mut Walker, declarator: Node, scope: ScopeId) {
    let value = declared_value(w, declarator);
    let is_import = imports::is_import(w, value);
    let kind = if is_import { BindingKind::Alias } else { BindingKind::Variable };
    w.enter(scope, |w| pattern(w, declarator.field("name"), value, kind));
}

fn pattern(w: &mut Walker, node: Option<Node>, value: ExprId, kind: BindingKind) {
    let Some(node) = node else { return };
    let usage = if kind == BindingKind::Alias { Usage::Import } else { Usage::Value };
    match node.kind() {
        "identifier" => part_of_pattern(w, node, kind, value),
        "object_pattern" => node.children().for_each(|property| pattern(w, Some(property), value, kind)),
        "shorthand_property_identifier_pattern" => {
            let member = w.member_at(value, node.text(), node.start(), usage);
            part_of_pattern(w, node, BindingKind::Alias, member);
        }
        "pair_pattern" => {
            let member = key(w, node.field("key")).map(|key| w.member_at(value, key.text(), key.start(), usage));
            pattern(w, node.field("value"), member.unwrap_or(UNKNOWN), BindingKind::Alias);
        }
        "array_pattern" => {
            for (index, child) in node.children().enumerate() {
                let part = w.part(value, index);
                pattern(w, Some(child), part, BindingKind::Variable);
            }
        }
        "assignment_pattern" | "object_assignment_pattern" => {
            w.visit(node.field("right"));
            pattern(w, node.field("left"), value, kind);
        }
        "rest_pattern" => pattern(w, node.first(), value, BindingKind::Variable),
        _ => _ = w.visit(node),
    }
}

/// A name that is a symbol has uses of its own, which an alias has not.
fn part_of_pattern(w: &mut Walker, name: Node, kind: BindingKind, value: ExprId) {
    let is_own = w.symbol_named_by(name).is_some() && !imports::is_import(w, value);
    w.define(name, if is_own { BindingKind::Variable } else { kind }, value);
}

fn assignment(w: &mut Walker, node: Node) -> ExprId {
    let (Some(left), right) = (node.field("left"), node.field("right")) else { return w.descend(node) };
    if let Some(value) = imports::assigned_export(w, left, right) {
        return value;
    }
    let (object, property) = (left.field("object"), left.field("property"));
    let is_function = right.is_some_and(|right| matches!(right.kind(), "function_expression" | "arrow_function"));
    // `Cart.prototype.total = function () {}` and `cart.total = function () {}` give their subject a method.
    let subject = object.map(|object| match object.field("property") {
        Some(property) if property.text() == "prototype" => object.first().unwrap_or(object),
        _ => object,
    });
    if let Some(subject) = subject.filter(|subject| is_function && subject.kind() == "identifier") {
        let target = w.name(subject);
        w.member(target, property.filter(|&property| w.symbol_named_by(property).is_none()));
        let scope = w.open(Some(w.scope), ScopeKind::Extension { target, implements: UNKNOWN });
        let (kind, value) = member_value(w, right, Some(scope));
        let from = if object.is_some_and(|object| object.index() == subject.index()) { STATIC_MEMBER } else { 0 };
        property.inspect(|name| w.bind_at(scope, (name.text(), name.start()), kind, value, from));
        return value;
    }
    let home = (left.kind() == "identifier").then(|| w.scope_binding(left.text())).flatten();
    // To assign a local variable is no use of what that held.
    if home.is_none() || !is_local(w, left) {
        w.visit(left);
    }
    let value = w.visit(right);
    narrowing::forget(w, left);
    if let Some(home) = home {
        w.assign(home, left, value, node.end());
    } else if object.is_some_and(|object| object.kind() == "this") {
        w.owner.zip(property).inspect(|&(owner, name)| w.assign(owner, name, value, MEMBER_ONLY));
    }
    value
}

/// A function expression, which alone can see its own name.
fn named_expression(w: &mut Walker, node: Node, owner: Option<ScopeId>) -> ExprId {
    let Some(name) = node.field("name") else { return function(w, node, owner) };
    w.within(ScopeKind::Block, |w| {
        let function = function(w, node, owner);
        w.define(name, BindingKind::Function, function)
    })
}

/// Without an `owner`, a function that uses `this` is taken for a constructor.
pub fn function(w: &mut Walker, node: Node, owner: Option<ScopeId>) -> ExprId {
    let passed = w.passed_to(node);
    w.function(|w, header| {
        w.owner = owner.or(Some(w.scope));
        header.generics = types::generics(w, node);
        for (index, node) in node.field("parameter").into_iter().chain(node.inside("parameters")).enumerate() {
            let value = if node.field("type").is_some() { w.typed(node.field("type")) } else { passed(w, index) };
            parameter(w, header, node, value);
        }
        header.returns = node.field("return_type").or(node.field("type")).map(|returns| w.typed(returns));
        if let Some(returns) = header.returns {
            w.set_kind(w.scope, ScopeKind::Function(CallSignature { returns, ..CallSignature::default() }));
        }
        match node.field("body") {
            Some(body) if body.kind() == "statement_block" => _ = w.up_to(body.end(), |w| w.descend(body)),
            body => {
                let value = body.map_or(UNKNOWN, |body| result(w, body));
                w.returned(value);
            }
        }
        wrappers::note_loader(w, node);
    })
}

/// Visits what a function returns. A literal is expected to have the type that the function declares.
fn result(w: &mut Walker, node: Node) -> ExprId {
    let function = w.enclosing(|kind| matches!(kind, ScopeKind::Function(_))).map(|scope| w.kind_of(scope));
    let is_literal = matches!(node.kind(), "object" | "array" | "parenthesized_expression");
    let Some(ScopeKind::Function(signature)) = function.filter(|_| is_literal) else { return w.visit(node) };
    let declared = w.wrap(Expr::Await, signature.returns);
    visit_expecting(w, node, declared)
}

fn parameter(w: &mut Walker, header: &mut Header, node: Node, mut value: ExprId) {
    let name = node.field("pattern").unwrap_or(node);
    w.visit_all(node.fields("decorator"));
    if let Some(default) = node.field("value") {
        let default = w.visit(default);
        // It is only one of the things that the parameter may be, so the parameter is no other name for it.
        value = if value == UNKNOWN { w.union(&[default, NOTHING]) } else { value };
    }
    match name.kind() {
        "this" => {
            w.owner = Some(w.open(None, ScopeKind::Extension { target: value, implements: UNKNOWN }));
            return;
        }
        "rest_pattern" => header.is_variadic = true,
        _ => {
            header.parameters.push(value);
            let is_optional = node.has("?") || node.has("=");
            header.optional = header.optional.saturating_add(is_optional.into());
        }
    }
    pattern(w, Some(name), value, BindingKind::Variable);
    if let Some(owner) = w.owner.filter(|_| node.has("accessibility_modifier") || node.has("readonly")) {
        w.bind_at(owner, (name.text(), name.start()), BindingKind::Variable, value, 0);
    }
}

fn class(w: &mut Walker, node: Node) -> ExprId {
    w.visit_all(node.fields("decorator"));
    w.within(ScopeKind::Block, |w| {
        let generics = types::generics(w, node);
        let mut supertypes = Vec::new();
        for clause in node.child("class_heritage").into_iter().flat_map(Node::children) {
            match clause.kind() {
                "implements_clause" => supertypes.extend(clause.children().map(|interface| w.visit_type(interface))),
                _ => {
                    let base = w.visit(clause.field("value").unwrap_or(clause));
                    supertypes.push(w.apply(base, clause.inside("type_arguments")));
                }
            }
        }
        supertypes.iter().for_each(|&supertype| _ = w.mark(supertype, Usage::Inherit));
        let name = node.field("name");
        let outline = Outline { name, generics: &generics, supertypes: &supertypes, is_interface: false };
        w.class(outline, |w| _ = w.descend(node.field("body")))
    })
}
