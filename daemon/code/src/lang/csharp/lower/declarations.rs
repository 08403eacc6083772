//! Lowers the types that C# declares, their members, and variables.

use rustc_hash::FxHashSet;

use super::{
    IMPLICIT, INDEXER, NOWHERE, RETURNED, expressions, has_modifier, initial_value, of_kind, operand, operands, types,
};
use crate::model::uses::*;
use crate::syntax::lower::{Header, Node, Outline, Walker};

pub fn class(w: &mut Walker, node: Node) {
    let name = node.field("name");
    let bases = || node.child("base_list").into_iter().flat_map(Node::children);
    let class = w.within(ScopeKind::Block, |w| {
        let (around, generics) = (w.scope, types::generics(w, node));
        let is_enum = node.kind() == "enum_declaration";
        let inherited = bases().filter(|base| !is_enum && base.kind() != "argument_list").map(|base| {
            let named = if base.kind() == "primary_constructor_base_type" { base.field("type") } else { Some(base) };
            let class = types::path(w, named, Usage::Type);
            w.mark(class, Usage::Inherit)
        });
        let supertypes: Vec<ExprId> = inherited.collect();
        let is_interface = node.kind() == "interface_declaration";
        w.class(Outline { name, generics: &generics, supertypes: &supertypes, is_interface }, |w| {
            w.visit_all(of_kind(node, "attribute_list"));
            node.inside("cases").for_each(|case| _ = types::path(w, Some(case), Usage::Type));
            let initializers = w.open(Some(w.scope), ScopeKind::Block);
            primary_constructor(w, node, around, initializers);
            let arguments = bases().find_map(|base| base.child("argument_list").or(is_arguments(base).then_some(base)));
            if let Some(arguments) = arguments {
                w.enter(initializers, |w| {
                    let base = w.constructor(w.superclass(), arguments.child("("));
                    expressions::call(w, base, Some(arguments))
                });
            }
            members(w, node, initializers);
        })
    });
    w.define(name, BindingKind::Class, class);
    if let Some(name) = name {
        bind_without_suffix(w, name, class);
    }
}

fn is_arguments(node: Node) -> bool {
    node.kind() == "argument_list"
}

/// `[Audit]` means `AuditAttribute`, so its uses are sought under that name too. No look-up admits the binding.
fn bind_without_suffix(w: &mut Walker, name: Node, value: ExprId) {
    if let Some(short) = name.text().strip_suffix("Attribute").filter(|short| !short.is_empty()) {
        w.bind_at(FILE_SCOPE, (short, name.start()), BindingKind::Variable, value, MEMBER_ONLY);
    }
}

/// Its parameters come after the type's members in a body, and before them in an initializer.
fn primary_constructor(w: &mut Walker, class: Node, around: ScopeId, initializers: ScopeId) {
    let (Some(name), Some(list)) = (class.field("name"), class.child("parameter_list")) else { return };
    let mut declared = Vec::new();
    let constructor = w.function(|w, header| declared = parameters(w, Some(list), header));
    w.bind_at(w.scope, (name.text(), NOWHERE), BindingKind::Function, constructor, 0);
    let is_record = class.kind() == "record_declaration";
    for &(name, value) in &declared {
        for scope in [if is_record { w.scope } else { around }, initializers] {
            w.bind_at(scope, (name.text(), name.start()), BindingKind::Variable, value, 0);
        }
    }
    if is_record {
        types::deconstructor(w, declared.iter().map(|(_, value)| *value).collect());
    }
}

fn members(w: &mut Walker, class: Node, initializers: ScopeId) {
    let is_static = |node: &Node| has_modifier(*node, "static") || has_modifier(*node, "const");
    let of_objects = class.inside("body").filter(|node| !is_static(node));
    let of_objects: FxHashSet<&str> = of_objects.filter_map(|node| Some(node.field("name")?.text())).collect();
    for node in class.inside("body") {
        // Overloads are weighed together, whether they are static or not.
        let is_mixed = node.field("name").is_some_and(|name| of_objects.contains(name.text()));
        let from = if is_static(&node) && !is_mixed { STATIC_MEMBER } else { 0 };
        match node.kind() {
            "field_declaration" | "event_field_declaration" | "property_declaration" => {
                stored(w, node, from, initializers);
            }
            _ => member(w, node, from),
        }
    }
}

/// A member of the current type, which its binding has `from` for.
pub fn member(w: &mut Walker, node: Node, from: u32) {
    match node.kind() {
        "method_declaration" | "operator_declaration" | "conversion_operator_declaration" => {
            let home = home(w, node);
            method(w, node, home, from);
        }
        "constructor_declaration" => constructor(w, node),
        "destructor_declaration" => _ = function(w, node),
        "field_declaration" | "property_declaration" | "event_declaration" => stored(w, node, from, w.scope),
        "indexer_declaration" => {
            let (home, indexer) = (home(w, node), function(w, node));
            for name in [INDEXER, INDEX_OPERATOR] {
                let at = node.child("this").map_or(node.start(), Node::start);
                w.bind_at(home, (name, at), BindingKind::Function, indexer, 0);
            }
        }
        "enum_member_declaration" => {
            w.visit_all(node.children().filter(|child| child.role() != "name"));
            let (own, variant) = (w.own_class(), node.field("name"));
            let value = w.wrap(Expr::Instance, own);
            w.declare(variant, value, STATIC_MEMBER);
        }
        "extension_declaration" => extension_block(w, node),
        _ => _ = w.visit(node),
    }
}

/// Where a member is bound. `void IDisposable.Dispose()` can be reached only through its interface.
fn home(w: &mut Walker, node: Node) -> ScopeId {
    let Some(specifier) = node.child("explicit_interface_specifier") else { return w.scope };
    let (target, implements) = (w.own_class(), types::path(w, specifier.first(), Usage::Type));
    w.open(Some(w.scope), ScopeKind::Extension { target, implements })
}

pub fn method(w: &mut Walker, node: Node, home: ScopeId, from: u32) {
    let (method, Some(name)) = (function(w, node), node.field("name").or(node.child("operator"))) else { return };
    w.bind_at(home, (name.text(), name.start()), BindingKind::Function, method, from);
    if node.has(IMPLICIT) {
        w.bind_at(home, (IMPLICIT, NOWHERE), BindingKind::Function, method, from);
    }
    let is_extension = node.inside("parameters").next().is_some_and(|first| has_modifier(first, "this"));
    if is_extension
        && let Expr::Scope(inside) = w.expr(method)
        && let ScopeKind::Function(whole) = w.kind_of(inside)
    {
        // On a receiver, it is a function of its other parameters.
        let all = w.items(whole.parameters).to_vec();
        let Some((&target, rest)) = all.split_first() else { return };
        let extension = w.open(Some(w.scope), ScopeKind::Extension { target, implements: UNKNOWN });
        let signature = CallSignature { parameters: w.list(rest), ..whole };
        let reduced = w.open(Some(extension), ScopeKind::Function(signature));
        let reduced = w.add(Expr::Scope(reduced));
        w.bind_at(extension, (name.text(), name.start()), BindingKind::Function, reduced, 0);
    }
}

/// `extension(Cart cart) { .. }`
fn extension_block(w: &mut Walker, node: Node) {
    w.within(ScopeKind::Block, |w| {
        types::generics(w, node);
        let receiver = node.child("receiver_parameter");
        let target = types::instance(w, receiver.and_then(|it| it.field("type")));
        w.declare(receiver.and_then(|it| it.field("name")), target, 0);
        let extension = w.open(Some(w.scope), ScopeKind::Extension { target, implements: UNKNOWN });
        for member in node.child("extension_body").into_iter().flat_map(Node::children) {
            match member.kind() {
                "property_declaration" => property(w, member, extension, 0, w.scope),
                _ => method(w, member, extension, if has_modifier(member, "static") { STATIC_MEMBER } else { 0 }),
            }
        }
    });
}

fn constructor(w: &mut Walker, node: Node) {
    let (constructor, Some(name)) = (function(w, node), node.field("name")) else { return };
    let unseen = w.open(None, ScopeKind::Block);
    if has_modifier(node, "static") {
        return w.bind_at(unseen, (name.text(), name.start()), BindingKind::Function, constructor, 0);
    }
    w.define(name, BindingKind::Function, constructor);
    bind_without_suffix(w, name, constructor);
    // `Add(new(1))` runs it from a file that need not spell the type, so its uses are sought under that word too.
    w.bind_at(unseen, ("new", name.start()), BindingKind::Function, constructor, 0);
}

pub fn delegate(w: &mut Walker, node: Node) {
    let signature = function(w, node);
    w.define(node.field("name"), BindingKind::Class, signature);
}

fn function(w: &mut Walker, node: Node) -> ExprId {
    w.visit_all(of_kind(node, "attribute_list"));
    w.function(|w, header| {
        header.generics = types::generics(w, node);
        for (name, value) in parameters(w, node.field("parameters"), header) {
            w.declare(name, value, 0);
        }
        let returns = types::instance(w, node.field("returns").or(node.field("type")));
        header.returns = Some(returns);
        let returned = if has_modifier(node, "async") { w.wrap(Expr::Await, returns) } else { returns };
        expect_returned(w, node, returned);
        if let Some(initializer) = node.child("constructor_initializer") {
            let class = if initializer.has("base") { w.superclass() } else { w.own_class() };
            let callee = w.constructor(class, operands(initializer).next());
            expressions::call(w, callee, initializer.child("argument_list"));
        }
        body(w, node.field("body").or(node.field("value")));
        accessors(w, node, returns);
    })
}

pub fn expect_returned(w: &mut Walker, function: Node, value: ExprId) {
    w.bind_at(w.scope, (RETURNED, function.start()), BindingKind::Variable, value, 0);
}

fn body(w: &mut Walker, node: Option<Node>) {
    match node.filter(|body| body.kind() == "arrow_expression_clause").and_then(|arrow| operands(arrow).next()) {
        Some(value) => expressions::returned(w, value),
        None => w.visit(node),
    };
}

fn accessors(w: &mut Walker, node: Node, value: ExprId) {
    for accessor in node.inside("accessors") {
        w.visit_all(of_kind(accessor, "attribute_list"));
        let Some(code) = accessor.field("body") else { continue };
        w.within(ScopeKind::Block, |w| {
            if !accessor.has("get") {
                w.bind_at(w.scope, ("value", accessor.start()), BindingKind::Variable, value, 0);
            }
            body(w, Some(code));
        });
    }
}

/// Adds the parameters of a list to a header, and gives the name and the value of each.
pub fn parameters<'t>(w: &mut Walker, list: Option<Node<'t>>, header: &mut Header) -> Vec<(Node<'t>, ExprId)> {
    let mut declared = Vec::new();
    // The grammar leaves the parts of a `params` parameter loose in the list.
    for node in list.into_iter().flat_map(Node::children).filter(|child| child.role() != "type") {
        let (holder, name, passing) = match node.kind() {
            "parameter" if node.has("=") => (Some(node), node.field("name"), Passing::Optional),
            "parameter" => (Some(node), node.field("name"), Passing::Plain),
            "identifier" => (list, Some(node), Passing::Variadic),
            _ => {
                w.visit(node);
                continue;
            }
        };
        w.visit_all(of_kind(node, "attribute_list"));
        let value = types::instance(w, holder.and_then(|it| it.field("type")));
        if let Some(default) = initial_value(node) {
            expressions::expression(w, default, value);
        }
        header.optional = header.optional.saturating_add((passing != Passing::Plain).into());
        header.is_variadic |= passing == Passing::Variadic;
        header.parameters.push(w.labelled(value, name.map_or("", Node::text), passing));
        declared.extend(name.map(|name| (name, value)));
    }
    declared
}

/// A field, a property or an event. Its first value is read in the scope `initializers`.
fn stored(w: &mut Walker, node: Node, from: u32, initializers: ScopeId) {
    match node.child("variable_declaration") {
        Some(declaration) => {
            w.visit_all(of_kind(node, "attribute_list"));
            variables(w, declaration, Some((from, initializers)));
        }
        None => {
            let home = home(w, node);
            property(w, node, home, from, initializers);
        }
    }
}

fn property(w: &mut Walker, node: Node, home: ScopeId, from: u32, initializers: ScopeId) {
    w.visit_all(of_kind(node, "attribute_list"));
    let value = types::instance(w, node.field("type"));
    let code = node.child("arrow_expression_clause");
    if code.is_some() || node.inside("accessors").any(|accessor| accessor.field("body").is_some()) {
        w.within(ScopeKind::Block, |w| {
            expect_returned(w, node, value);
            body(w, code);
            accessors(w, node, value);
        });
    } else {
        accessors(w, node, value);
    }
    if let Some(first) = operand(node, "value").filter(|_| code.is_none()) {
        w.enter(initializers, |w| w.within(ScopeKind::Block, |w| expressions::expression(w, first, value)));
    }
    if let Some(name) = node.field("name") {
        w.bind_at(home, (name.text(), name.start()), BindingKind::Variable, value, from);
    }
}

/// Local variables or, with the `from` of their bindings and the scope of their first values, fields.
pub fn variables(w: &mut Walker, node: Node, field: Option<(u32, ScopeId)>) {
    let declared = types::declared(w, node.field("type"));
    for declarator in of_kind(node, "variable_declarator") {
        w.descend(declarator.child("bracketed_argument_list"));
        let read = |w: &mut Walker, first| expressions::expression(w, first, declared.unwrap_or(UNKNOWN));
        let assigned = initial_value(declarator).map_or(UNKNOWN, |first| match field {
            Some((_, initializers)) => w.enter(initializers, |w| w.within(ScopeKind::Block, |w| read(w, first))),
            None => read(w, first),
        });
        let from = field.map_or(declarator.start(), |(from, _)| from);
        w.declare(declarator.field("name"), declared.unwrap_or(assigned), from);
    }
}
