//! Types, functions and variables.

use super::expressions::call;
use super::{expecting, types};
use crate::lang::dart::UNNAMED_CONSTRUCTOR;
use crate::model::uses::*;
use crate::syntax::lower::{Header, Node, Outline, Walker};

fn tokens_of(node: Option<Node<'_>>) -> Vec<Node<'_>> {
    node.into_iter().flat_map(Node::tokens).collect()
}

fn is_variable_list(node: &Node) -> bool {
    matches!(node.kind(), "initialized_identifier_list" | "static_final_declaration_list" | "identifier_list")
}

/// The tokens of a variable at the top of a file lie loose among the declarations there.
pub(super) fn top_level(w: &mut Walker, program: Node) -> ExprId {
    let mut loose = Vec::new();
    for token in program.tokens() {
        match token.kind() {
            _ if is_variable_list(&token) => variables(w, &std::mem::take(&mut loose), token, 0),
            "function_signature" | "getter_signature" | "setter_signature" => function(w, token, token, false),
            "type_identifier" | "type_arguments" | "function_type" | "record_type" | "." => loose.push(token),
            _ => _ = w.visit(token),
        }
    }
    w.visit_all(loose);
    UNKNOWN
}

fn variables(w: &mut Walker, head: &[Node], list: Node, from: u32) {
    let declared = types::value_in(w, head);
    for variable in list.children() {
        let assigned = expecting(w, variable.children().nth(1), declared.unwrap_or(UNKNOWN));
        w.declare(variable.first().unwrap_or(variable), declared.unwrap_or(assigned), from);
    }
}

pub(super) fn locals(w: &mut Walker, node: Node) -> ExprId {
    let declared = types::value_in(w, &Vec::from_iter(node.tokens().take_while(|token| token.role() != "name")));
    let further = node.children().filter(|child| child.kind() == "initialized_identifier");
    let further = further.map(|it| (it.first(), it.children().nth(1)));
    for (name, value) in std::iter::once((node.field("name"), node.field("value"))).chain(further) {
        let assigned = expecting(w, value, declared.unwrap_or(UNKNOWN));
        w.declare(name, declared.unwrap_or(assigned), name.map_or(0, Node::start));
    }
    UNKNOWN
}

pub(super) fn class(w: &mut Walker, node: Node) -> ExprId {
    w.visit_all(node.children().filter(|child| child.kind() == "annotation"));
    let head = node.child("mixin_application_class").unwrap_or(node);
    let name = head.field("name").or(head.child("identifier"));
    let class = w.within(ScopeKind::Block, |w| {
        let generics = types::generics(w, head);
        let supertypes = supertypes(w, head);
        let is_interface = node.has("interface");
        w.class(Outline { name, generics: &generics, supertypes: &supertypes, is_interface }, |w| {
            if let Some(representation) = node.field("representation") {
                let value = types::value_in(w, &tokens_of(Some(representation)));
                w.declare(representation.field("name"), value.unwrap_or(UNKNOWN), 0);
            }
            w.descend(node.field("body").or(node.child("class_body")));
        })
    });
    w.define(name, BindingKind::Class, class)
}

/// In the order of look-up: the last mixin first, then the superclass, then the interfaces.
fn supertypes(w: &mut Walker, head: Node) -> Vec<ExprId> {
    let application = head.child("mixin_application");
    let superclass = head.child("superclass").or(application);
    let mut all = types::classes_in(w, &tokens_of(superclass.unwrap_or(head).child("mixins")));
    all.reverse();
    let constraints = Vec::from_iter(head.tokens().skip_while(|token| token.kind() != "on"));
    for list in [tokens_of(superclass), constraints, tokens_of(application.unwrap_or(head).child("interfaces"))] {
        all.extend(types::classes_in(w, &list));
    }
    all.iter().for_each(|&base| _ = w.mark(base, Usage::Inherit));
    if head.kind() == "enum_declaration" {
        all.push(w.builtin("Enum", &[]));
    }
    all
}

pub(super) fn extension(w: &mut Walker, node: Node) -> ExprId {
    w.visit_all(node.children().filter(|child| child.kind() == "annotation"));
    let scope = w.within(ScopeKind::Block, |w| {
        types::generics(w, node);
        let target = types::class_in(w, &Vec::from_iter(node.tokens())).unwrap_or(UNKNOWN);
        w.within(ScopeKind::Extension { target, implements: UNKNOWN }, |w| {
            w.descend(node.field("body"));
            w.scope
        })
    });
    let value = w.add(Expr::Scope(scope));
    w.define(node.field("name"), BindingKind::Class, value)
}

pub(super) fn enum_constant(w: &mut Walker, node: Node) -> ExprId {
    w.visit_all(node.children().filter(|child| child.kind() == "annotation"));
    let (class, name) = (w.own_class(), node.field("name"));
    if let Some(arguments) = node.child("argument_part").or(node.child("arguments")) {
        let callee = match node.children().filter(|child| child.kind() == "identifier").nth(1) {
            Some(constructor) => w.member(class, constructor),
            None => w.constructor(class, name),
        };
        call(w, callee, arguments);
    }
    let this = w.this();
    w.declare(name, this, STATIC_MEMBER);
    UNKNOWN
}

pub(super) fn alias(w: &mut Walker, node: Node) -> ExprId {
    let tokens = Vec::from_iter(node.tokens());
    let end = tokens.iter().position(|it| matches!(it.kind(), "=" | "formal_parameter_list")).unwrap_or(0);
    let Some(at) = tokens[..end].iter().rposition(|token| token.kind() == "type_identifier") else { return UNKNOWN };
    let value = w.within(ScopeKind::Block, |w| {
        types::generics(w, node);
        match node.child("formal_parameter_list") {
            None => types::class_in(w, &tokens[end..]).unwrap_or(UNKNOWN),
            list => w.function(|w, header| {
                header.returns = types::value_in(w, &tokens[..at]);
                parameters(w, list, header, UNKNOWN);
            }),
        }
    });
    w.define(tokens[at], BindingKind::Class, value)
}

/// A function, a method, a constructor or some fields.
pub(super) fn member(w: &mut Walker, node: Node) -> ExprId {
    let head = node.child("method_signature").unwrap_or(node);
    let is_static = head.has("static");
    if let Some(signature) = head.children().find(|child| child.kind().ends_with("_signature")) {
        function(w, node, signature, is_static);
    } else if let Some(list) = node.children().find(is_variable_list) {
        variables(w, &Vec::from_iter(node.tokens()), list, if is_static { STATIC_MEMBER } else { 0 });
    } else {
        w.descend(node);
    }
    UNKNOWN
}

fn function(w: &mut Walker, node: Node, signature: Node, is_static: bool) {
    let (tokens, is_constructor) = (Vec::from_iter(signature.tokens()), signature.kind().contains("constructor"));
    let is_list = |token: &Node| token.kind() == "formal_parameter_list";
    let (head, tail) = tokens.split_at(tokens.iter().position(is_list).unwrap_or(tokens.len()));
    let mut property = None;
    let function = w.function(|w, header| {
        header.generics = types::generics(w, signature);
        header.returns = if is_constructor { Some(w.this()) } else { types::value_in(w, head) };
        parameters(w, tail.first().copied(), header, UNKNOWN);
        property = match signature.kind() {
            "getter_signature" => Some(header.returns.unwrap_or(UNKNOWN)),
            "setter_signature" => header.parameters.first().copied(),
            _ => None,
        };
        // `factory Cart() = _Cart.empty` runs that constructor.
        if let Some(class) = types::class_in(w, tail) {
            let target = match tail.last().filter(|name| name.kind() == "identifier") {
                Some(&name) => w.member(class, name),
                None => class,
            };
            w.mark(target, Usage::Call);
        }
        let around = node.child("method_signature").into_iter().flat_map(Node::children).chain(node.children());
        for part in around {
            match part.kind() {
                "initializers" => part.children().for_each(|entry| initializer(w, entry)),
                "redirection" => initializer(w, part),
                "function_body" => body(w, part, header.returns.unwrap_or(UNKNOWN)),
                "annotation" | "ERROR" => _ = w.visit(part),
                _ => {}
            }
        }
    });
    let is_name = |token: &&Node| token.kind() == "identifier";
    let Some(&name) = head.iter().rfind(is_name).or(head.last()) else { return };
    let spelling = if is_constructor && !signature.has(".") { UNNAMED_CONSTRUCTOR } else { name.text() };
    let kind = if property.is_some() { BindingKind::Variable } else { BindingKind::Function };
    let value = match property.map(|value| w.expr(value)) {
        Some(Expr::Labelled { of, .. }) => of,
        _ => property.unwrap_or(function),
    };
    w.bind_at(
        w.scope,
        (spelling, name.start()),
        kind,
        value,
        if is_static || is_constructor { STATIC_MEMBER } else { 0 },
    );
}

/// Visits the body of the current function, which has to return a value like `result`.
pub(super) fn body(w: &mut Walker, node: Node, result: ExprId) {
    let returns = if node.has("async") { w.wrap(Expr::Await, result) } else { result };
    w.set_kind(w.scope, ScopeKind::Function(CallSignature { returns, ..CallSignature::default() }));
    for part in node.children() {
        let value = w.up_to(node.end(), |w| expecting(w, part, returns));
        if node.has("=>") {
            w.returned(value);
        }
    }
}

/// `total = 0`, `super.named(..)` or `this(..)`.
fn initializer(w: &mut Walker, entry: Node) {
    if let Some(assignment) = entry.child("field_initializer") {
        let this = w.this();
        let field = w.member(this, assignment.child("identifier"));
        expecting(w, assignment.last(), field);
    } else if let Some(arguments) = entry.child("arguments") {
        let word = entry.child("super").or(entry.child("this"));
        let class = if entry.has("super") { superclass(w) } else { w.own_class() };
        let callee = match entry.child("identifier") {
            Some(name) => w.member(class, name),
            None => w.constructor(class, word),
        };
        call(w, callee, arguments);
    } else {
        w.descend(entry);
    }
}

/// Mixins are listed before it, from the last to the first, and it is the type that stands before them in the text.
fn superclass(w: &Walker) -> ExprId {
    let Some(ScopeKind::Type { supertypes, .. }) = w.owner.map(|owner| w.kind_of(owner)) else { return UNKNOWN };
    let start = |&class: &ExprId| {
        let head = if let Expr::Apply { of, .. } = w.expr(class) { of } else { class };
        if let Expr::Name { at, .. } | Expr::Member { at, .. } = w.expr(head) { at } else { u32::MAX }
    };
    w.items(supertypes).iter().copied().min_by_key(start).unwrap_or(UNKNOWN)
}

/// Those without a type take it from `expected`, the type that a closure has to have.
pub(super) fn parameters(w: &mut Walker, list: Option<Node>, header: &mut Header, expected: ExprId) {
    let mut last = UNKNOWN;
    for part in list.into_iter().flat_map(Node::children) {
        match part.kind() {
            "optional_formal_parameters" => parameters(w, Some(part), header, expected),
            "formal_parameter" => {
                let parameter = header.parameters.len() as u16;
                let passed = w.wrap(|callee| Expr::Passed { callee, argument: DECLARED, parameter }, expected);
                let name;
                (name, last) = self::parameter(w, part, passed);
                let label = name.filter(|_| list.is_some_and(|list| list.text().starts_with('{')));
                header.parameters.push(w.labelled(last, label.map_or("", Node::text), Passing::Plain));
            }
            _ => _ = expecting(w, part, last),
        }
    }
}

fn parameter<'t>(w: &mut Walker, node: Node<'t>, passed: ExprId) -> (Option<Node<'t>>, ExprId) {
    w.visit_all(node.children().filter(|child| child.kind() == "annotation"));
    let node = node.child("constructor_param").or(node.child("super_formal_parameter")).unwrap_or(node);
    let (name, declared) = (node.child("identifier"), types::value_in(w, &Vec::from_iter(node.tokens())));
    let value = match (node.kind(), node.child("formal_parameter_list")) {
        ("constructor_param", _) => {
            let this = w.this();
            return (name, w.member(this, name));
        }
        ("super_formal_parameter", _) => {
            let base = w.base();
            name.map_or(UNKNOWN, |name| w.member_at(base, name.text(), name.start(), Usage::Implied))
        }
        (_, None) => declared.unwrap_or(passed),
        (_, list) => w.function(|w, header| {
            header.returns = declared;
            parameters(w, list, header, UNKNOWN);
        }),
    };
    w.declare(name, value, 0);
    (name, value)
}
