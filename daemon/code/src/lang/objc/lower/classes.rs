//! The parts of classes, protocols, and their members.

use super::{is_object_type, set_aside};
use crate::lang::c::lower as c;
use crate::lang::objc::library::is_initializer;
use crate::lang::objc::setter_of;
use crate::model::uses::*;
use crate::syntax::lower::{Node, Outline, Walker};

/// Other files see only a protocol, or the `@interface` that introduces a class. Every other part is bound where
/// nothing sees it.
pub fn part(w: &mut Walker, node: Node) -> ExprId {
    let Some(name) = node.child("identifier") else { return w.descend(node) };
    let is_protocol = node.kind() == "protocol_declaration";
    let is_first = is_protocol || node.kind() == "class_interface" && !node.has("(");
    if node.field("category").is_some() {
        w.visit_type(name);
    }
    w.within(ScopeKind::Block, |w| {
        let supertypes = supertypes(w, node);
        let outline = Outline { name: Some(name), generics: &[], supertypes: &supertypes, is_interface: is_protocol };
        let class = w.class(outline, |w| members(w, node));
        let kind = if is_protocol { BindingKind::Type } else { BindingKind::Class };
        let home = if is_first { FILE_SCOPE } else { w.open(None, ScopeKind::Block) };
        w.bind_at(home, (name.text(), name.start()), kind, class, 0);
    });
    UNKNOWN
}

/// A class's superclass or nothing, then the protocols. Binds the type parameters too, which are not followed.
fn supertypes(w: &mut Walker, node: Node) -> Vec<ExprId> {
    let mut all = Vec::new();
    if node.kind() != "protocol_declaration" {
        all.push(node.field("superclass").map_or(NOTHING, |name| w.visit_as(name, Usage::Inherit)));
    }
    let head_end = node.child(":").or(node.child("(")).map_or(0, Node::start);
    let is_list = |part: &Node| part.kind().ends_with("_arguments") || part.kind() == "protocol_reference_list";
    for item in node.children().filter(is_list).flat_map(Node::children) {
        match item.text() {
            _ if item.start() < head_end => _ = w.define(item, BindingKind::Class, UNKNOWN),
            _ if is_object_type(item) => _ = w.visit_type(item),
            name if w.scope_binding(name) == Some(w.scope) => {}
            _ => all.push(w.visit_as(item, Usage::Inherit)),
        }
    }
    all
}

fn members(w: &mut Walker, node: Node) {
    for member in node.children() {
        match member.kind() {
            "method_declaration" | "method_definition" => method(w, member),
            "property_declaration" => property(w, member),
            "property_implementation" => synthesize(w, member),
            "struct_declaration" => fields(w, member, |w, name, value| w.declare(name, value, 0)),
            "implementation_definition"
            | "instance_variables"
            | "instance_variable"
            | "qualified_protocol_interface_declaration" => members(w, member),
            "identifier" | "parameterized_arguments" | "generic_arguments" | "protocol_reference_list" => {}
            // A function or a variable belongs to the file, wherever it stands.
            _ => _ = w.enter(FILE_SCOPE, |w| w.visit(member)),
        }
    }
}

fn method(w: &mut Walker, node: Node) {
    let (name, is_static) = (node.child("identifier"), node.has("+"));
    let selector = name.map_or("", |name| w.symbol_named_by(name).map_or(name.text(), |symbol| symbol.name.as_str()));
    set_aside(w, node.children().filter(|part| part.kind() == "identifier").skip(1));
    let function = w.function(|w, header| {
        header.returns = match w.typed(node.child("method_type")) {
            UNKNOWN if is_initializer(selector) => Some(w.this()),
            // A factory that says `id` gives what its body returns.
            UNKNOWN if is_static && node.has("compound_statement") => None,
            declared => Some(declared),
        };
        for parameter in node.children().filter(|part| part.kind() == "method_parameter") {
            let value = w.typed(parameter.child("method_type"));
            w.declare(parameter.child("identifier"), value, 0);
            header.parameters.push(value);
        }
        w.static_owner = w.owner.filter(|_| is_static);
        w.descend(node.child("compound_statement"));
        w.static_owner = None;
    });
    if let Some(name) = name {
        let from = if is_static { STATIC_MEMBER } else { 0 };
        w.bind_at(w.scope, (selector, name.start()), BindingKind::Function, function, from);
    }
}

/// Calls `declare` with the name and the value of each variable of a declaration.
fn fields(w: &mut Walker, node: Node, declare: impl Fn(&mut Walker, Node, ExprId)) {
    let is_declarator = |part: &Node| part.kind() == "struct_declarator";
    let class = node.children().filter(|part| !is_declarator(part) && !part.kind().ends_with("qualifier")).last();
    let declared = w.typed(class);
    for declarator in node.children().filter(is_declarator).filter_map(Node::first) {
        let (name, value) = c::declarator_value(w, declarator, declared);
        declare(w, name, value);
    }
}

/// A property is also known by its accessors, and by the instance variable that it makes.
fn property(w: &mut Walker, node: Node) {
    let attributes = || node.child("property_attributes_declaration").into_iter().flat_map(Node::children);
    let accessor = |key: &str| attributes().find_map(|it| Some(it.text().strip_prefix(key)?.split_once('=')?.1.trim()));
    let from = if attributes().any(|it| it.text() == "class") { STATIC_MEMBER } else { MEMBER_ONLY };
    let Some(declaration) = node.child("struct_declaration") else { return };
    fields(w, declaration, |w, name, value| {
        let setter = accessor("setter").map_or_else(|| setter_of(name.text()), str::to_owned);
        let accessors = [Some(name.text()), accessor("getter"), Some(setter.as_str())].map(|it| Some((it?, from)));
        let storage = format!("_{}", name.text());
        for (spelling, from) in accessors.into_iter().flatten().chain((from == MEMBER_ONLY).then_some((&*storage, 0))) {
            w.bind_at(w.scope, (spelling, name.start()), BindingKind::Variable, value, from);
        }
    });
}

/// `@synthesize total = sum` makes the instance variable `sum` another name for the property.
fn synthesize(w: &mut Walker, node: Node) {
    for pair in Vec::from_iter(node.tokens()).split(|token| token.kind() == ",") {
        let mut names = pair.iter().copied().filter(|token| token.kind() == "identifier");
        let (this, name) = (w.this(), names.next());
        let property = w.member(this, name);
        w.mark(property, Usage::Keyword);
        if node.has("@synthesize") {
            w.define(names.next().or(name), BindingKind::Alias, property);
        }
    }
}
