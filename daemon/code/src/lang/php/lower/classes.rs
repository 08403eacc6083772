//! Classes, interfaces, traits and enums, and their members other than methods.

use super::docblocks::{Docblock, type_of};
use super::names::{self, Piece};
use super::{doc_types, functions, types};
use crate::model::uses::*;
use crate::syntax::lower::{Node, Outline, Walker};

/// The member under which a class holds an object of each type that its `@mixin` tags name.
pub const MIXIN: &str = "@mixin";
/// The member under which a class holds the repository that Doctrine's attribute names.
pub const REPOSITORY: &str = "@repository";
const BASE_TAGS: &[&str] = &["extends", "implements", "use", "template-extends", "template-implements", "template-use"];

pub(super) fn class(w: &mut Walker, node: Node) -> ExprId {
    let docs = Docblock::before(node);
    w.visit(node.field("attributes"));
    w.within(ScopeKind::Block, |w| {
        let generics = docs.templates(w);
        let documented = docs.types(w, BASE_TAGS);
        // In the order of look-up: what a trait brings hides what the parent has.
        let traits = node.inside("body").filter(|member| member.kind() == "use_declaration");
        let mut supertypes = Vec::new();
        for list in traits.chain(node.child("base_clause")).chain(node.child("class_interface_clause")) {
            let own = Docblock::before(list).types(w, BASE_TAGS);
            for name in list.children().filter(|&name| names::is_class_name(name)) {
                let base = names::path(w, Piece::of(name), Usage::Inherit);
                supertypes.push(with_arguments(w, base, own.iter().chain(&documented)));
            }
        }
        let is_interface = matches!(node.kind(), "interface_declaration" | "trait_declaration");
        let outline = Outline { name: node.field("name"), generics: &generics, supertypes: &supertypes, is_interface };
        w.class(outline, |w| {
            documented_members(w, &docs);
            repository(w, node);
            w.descend(node.field("body"));
        })
    })
}

/// A base with the type arguments that a tag such as `@extends Store<Cart>` gives it.
fn with_arguments<'a>(w: &mut Walker, base: ExprId, mut documented: impl Iterator<Item = &'a ExprId>) -> ExprId {
    let last_name = |class| match w.expr(class) {
        Expr::Name { name, .. } | Expr::Member { name, .. } => Some(name),
        _ => None,
    };
    let arguments = documented.find_map(|&class| match w.expr(class) {
        Expr::Apply { of, arguments } if last_name(of) == last_name(base) => Some(arguments),
        _ => None,
    });
    arguments.map_or(base, |arguments| w.add(Expr::Apply { of: base, arguments }))
}

/// What `__get` and `__call` supply. None of these is a symbol.
fn documented_members(w: &mut Walker, docs: &Docblock) {
    for property in docs.typed_names(w, &["property", "property-read", "property-write"]) {
        if let Some(name) = property.name {
            let value = w.wrap(Expr::Instance, property.class);
            w.bind_at(w.scope, (&name.text[1..], name.at + 1), BindingKind::Variable, value, 0);
        }
    }
    docs.tags(&["method"]).for_each(|tag| doc_types::method(w, tag));
    if let Some(tag) = docs.tags(&["mixin"]).next() {
        let classes = docs.types(w, &["mixin"]);
        let any = w.union(&classes);
        let object = w.wrap(Expr::Instance, any);
        w.bind_at(w.scope, (MIXIN, tag.at - MIXIN.len() as u32), BindingKind::Variable, object, 0);
    }
}

/// `#[Entity(repositoryClass: Carts::class)]`
fn repository(w: &mut Walker, class: Node) {
    let attributes = class.inside("attributes").flat_map(Node::children);
    for argument in attributes.flat_map(|attribute| attribute.inside("parameters")) {
        if argument.field("name").is_some_and(|label| label.text() == "repositoryClass") {
            let name = argument.last().and_then(Node::first).filter(|&name| names::is_class_name(name));
            let class = names::class(w, name, Usage::Implied);
            let object = w.wrap(Expr::Instance, class);
            w.bind_at(w.scope, (REPOSITORY, argument.start()), BindingKind::Variable, object, 0);
        }
    }
}

/// `Stamps::frank insteadof Seals` and `Stamps::frank as stamp` each give the class a name for a trait's method.
pub(super) fn trait_rules(w: &mut Walker, node: Node) -> ExprId {
    for rule in node.child("use_list").into_iter().flat_map(Node::children) {
        let mut parts = rule.children().filter(|part| part.kind() != "visibility_modifier");
        let Some(first) = parts.next() else { continue };
        let (traits, name): (Vec<Node>, _) = match first.kind() {
            "class_constant_access_expression" => (first.first().into_iter().collect(), first.last()),
            _ => (node.children().filter(|&it| names::is_class_name(it)).collect(), Some(first)),
        };
        // The list of traits has been recorded as what the class derives from.
        let usage = if first.kind() == "name" { Usage::Implied } else { Usage::Type };
        let traits = Vec::from_iter(traits.into_iter().map(|it| names::path(w, Piece::of(it), usage)));
        let any = w.union(&traits);
        let method = w.member(any, name);
        w.mark(method, Usage::Callable);
        if rule.kind() == "use_as_clause" {
            w.define(parts.next(), BindingKind::Alias, method);
        } else {
            parts.for_each(|left_out| _ = names::class(w, Some(left_out), Usage::Type));
            w.define(name, BindingKind::Alias, method);
        }
    }
    UNKNOWN
}

pub(super) fn properties(w: &mut Walker, node: Node) -> ExprId {
    w.visit(node.field("attributes"));
    let tags = Docblock::before(node).typed_names(w, &["var"]);
    let mut elements = node.children().filter(|it| it.kind() == "property_element").peekable();
    let first = elements.peek().and_then(|element| element.field("name")).map_or("", Node::text);
    let declared = types::declared(w, node.field("type"), type_of(&tags, first));
    let is_hidden = node.children().any(|modifier| modifier.has("private") || modifier.has("protected"));
    for element in elements {
        let initial = element.field("default_value").map_or(NOTHING, |value| w.visit(value));
        // What the class assigns is added to this. Anyone may assign to a public property.
        let value = declared.unwrap_or_else(|| w.union(&[initial, if is_hidden { NOTHING } else { UNKNOWN }]));
        w.define(element.field("name").and_then(Node::first), BindingKind::Variable, value);
    }
    functions::hooks(w, node, declared.unwrap_or(UNKNOWN));
    UNKNOWN
}

pub(super) fn constants(w: &mut Walker, node: Node) -> ExprId {
    w.visit(node.field("attributes"));
    let documented = Docblock::before(node).types(w, &["var"]);
    let declared = types::declared(w, node.field("type"), documented.first().copied());
    for element in node.children().filter(|it| it.kind() == "const_element") {
        let initial = w.visit(element.children().nth(1));
        let value = declared.filter(|&declared| declared != NOTHING).unwrap_or(initial);
        match w.owner == Some(w.scope) {
            true => w.define(element.first(), BindingKind::Variable, value),
            false => names::define(w, element.first().map(Piece::of), BindingKind::Variable, value),
        };
    }
    UNKNOWN
}

pub(super) fn case(w: &mut Walker, node: Node) -> ExprId {
    w.visit(node.field("attributes"));
    w.visit(node.field("value"));
    let this = w.this();
    w.define(node.field("name"), BindingKind::Variable, this)
}
