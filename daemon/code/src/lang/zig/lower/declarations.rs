//! Files, types, functions and variables.

use super::expecting;
use super::expressions::{is_import, typed};
use crate::lang::zig::OWN_TYPE;
use crate::model::uses::*;
use crate::syntax::lower::{Node, Outline, Walker};

/// A file is a struct. `const Cart = @This();` gives that a symbol.
pub fn file(w: &mut Walker, node: Node) -> ExprId {
    w.descend(node);
    let is_naming =
        |it: &Node| it.kind() == "variable_declaration" && it.last().is_some_and(|it| it.text() == "@This()");
    let (kind, value) = match node.children().find(is_naming).and_then(Node::first) {
        Some(name) => (BindingKind::Alias, w.name_at(name.text(), name.start(), Usage::Implied)),
        None => (BindingKind::Variable, own_type(w)),
    };
    w.bind_at(FILE_SCOPE, (OWN_TYPE, node.end()), kind, value, 0);
    UNKNOWN
}

/// The type around, with the type parameters of the function that makes it.
pub fn own_type(w: &mut Walker) -> ExprId {
    let of = w.add(Expr::Scope(w.owner.unwrap_or(FILE_SCOPE)));
    match w.owner.map(|owner| w.kind_of(owner)) {
        Some(ScopeKind::Type { generics, .. }) if generics.len > 0 => w.add(Expr::Apply { of, arguments: generics }),
        Some(_) => of,
        None => w.add(Expr::TypeOf(of)),
    }
}

fn is_container(node: Node) -> bool {
    matches!(
        node.kind(),
        "struct_declaration"
            | "union_declaration"
            | "enum_declaration"
            | "opaque_declaration"
            | "error_set_declaration"
    )
}

pub fn container(w: &mut Walker, node: Node, name: Option<Node>) -> ExprId {
    let maker = w.enclosing(|kind| matches!(kind, ScopeKind::Function(signature) if signature.generics.len > 0));
    let arguments = match maker.map(|scope| w.kind_of(scope)) {
        Some(ScopeKind::Function(signature)) => signature.generics,
        _ => List::default(),
    };
    let generics = w.items(arguments).to_vec();
    let class = w.class(Outline { name, generics: &generics, ..Outline::default() }, |w| {
        let own = own_type(w);
        let tag = if node.has("struct") || node.has("opaque") { UNKNOWN } else { w.add(Expr::Instance(own)) };
        for member in node.children() {
            match member.kind() {
                "container_field" => _ = field(w, member, tag),
                "identifier" if node.has("error") => w.declare(member, tag, MEMBER_ONLY),
                _ => _ = w.visit(member),
            }
        }
    });
    if generics.is_empty() { class } else { w.add(Expr::Apply { of: class, arguments }) }
}

/// `tag` is the value of a field without a type, in an enum or a union. In a struct, that is a place of a tuple.
pub fn field(w: &mut Walker, node: Node, tag: ExprId) -> ExprId {
    let (name, class) = (node.field("name"), node.field("type"));
    let value = if class.is_some() { typed(w, class) } else { tag };
    match name.filter(|name| name.kind() == "identifier" && (class.is_some() || tag != UNKNOWN)) {
        Some(name) => w.declare(name, value, MEMBER_ONLY),
        // `struct {}` is parsed with a field in the place of its brace.
        None if name.is_some_and(|name| name.text() == "{") => {}
        None => _ = typed(w, name),
    }
    node.children().filter(|part| part.role().is_empty()).for_each(|part| _ = expecting(w, part, value));
    UNKNOWN
}

pub fn function(w: &mut Walker, node: Node) -> ExprId {
    let function = w.function(|w, header| {
        for parameter in node.child("parameters").into_iter().flat_map(Node::children) {
            let value = if parameter.field("type").is_some_and(|class| class.text() == "type") {
                let generic = w.generic(&[]);
                header.generics.push(generic);
                w.add(Expr::TypeOf(generic))
            } else {
                typed(w, parameter.field("type"))
            };
            w.declare(parameter.field("name"), value, 0);
            header.parameters.push(value);
        }
        w.visit(node.child("calling_convention"));
        // The type that a function makes is known only from what it returns.
        header.returns = node.field("type").filter(|class| class.text() != "type").map(|class| typed(w, class));
        let (generics, returns) = (w.list(&header.generics), header.returns.unwrap_or(UNKNOWN));
        w.set_kind(w.scope, ScopeKind::Function(CallSignature { generics, returns, ..CallSignature::default() }));
        w.visit(node.field("body"));
    });
    w.define(node.field("name").filter(|_| node.kind() == "function_declaration"), BindingKind::Function, function)
}

/// A declaration, an assignment, or several of them that take a tuple apart.
pub fn variable(w: &mut Walker, node: Node) -> ExprId {
    let tokens = Vec::from_iter(node.tokens());
    let (left, right) = tokens.split_at(tokens.iter().position(|it| it.kind().ends_with('=')).unwrap_or(tokens.len()));
    let source = right.first().and_then(|sign| node.children().find(|part| part.start() >= sign.end()));
    let mut targets = Vec::new();
    for target in left.split(|token| token.kind() == ",") {
        let name = target.windows(2).find(|pair| matches!(pair[0].kind(), "const" | "var")).map(|pair| pair[1]);
        let known = match (name, target.iter().find(|token| token.role() == "type")) {
            (None, _) => target.last().filter(|it| it.text() != "_").map(|&place| w.visit(place)),
            (_, class) => class.filter(|class| class.text() != "type").map(|&class| typed(w, class)),
        };
        w.visit(target.iter().copied().find(|token| token.kind() == "byte_alignment"));
        targets.push((name, known));
    }
    let is_local = !matches!(w.kind_of(w.scope), ScopeKind::Module | ScopeKind::Type { .. });
    let from = if is_local { node.end() } else { 0 };
    if let ([(Some(name), None)], Some(source)) = (&targets[..], source) {
        let repeats_name = !is_local && source.field("member").is_some_and(|last| last.text() == name.text());
        if is_container(source) {
            let class = container(w, source, Some(*name));
            return w.define(*name, BindingKind::Class, class);
        } else if is_import(source) || repeats_name && node.has("const") {
            let value = w.visit_as(source, Usage::Import);
            return w.define(*name, BindingKind::Alias, value);
        }
    }
    let expected = if let [(_, Some(only))] = targets[..] { only } else { UNKNOWN };
    let whole = if source.is_some() { expecting(w, source, expected) } else { UNKNOWN };
    for (index, &(name, known)) in targets.iter().enumerate() {
        let value = known.unwrap_or_else(|| if targets.len() == 1 { whole } else { w.part(whole, index) });
        w.declare(name, value, from);
    }
    UNKNOWN
}
