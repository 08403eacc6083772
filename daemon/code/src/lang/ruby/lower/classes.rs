//! Classes and modules, whether a keyword opens them or a call makes them.

use super::{bind_self, blocks, is_constant_path, macros, qualifier};
use crate::lang::ruby::marks::{INCLUDE, MARK, SELF, SINGLETON, is_named};
use crate::model::uses::*;
use crate::syntax::lower::{Node, Walker};

/// What a class is, before its body.
#[derive(Clone, Copy, Default)]
pub(super) struct Head<'a> {
    pub name: &'a str,
    pub superclass: Option<ExprId>,
    pub is_module: bool,
}

fn open(w: &mut Walker, Head { name, superclass, is_module }: Head) -> ScopeId {
    let (name, supertypes) = (w.intern(name), w.list(superclass.as_slice()));
    w.open(Some(w.scope), ScopeKind::Type { name, generics: List::default(), supertypes, is_interface: is_module })
}

/// Reads the body of a class, which ends where `node` does, and gives the class.
pub(super) fn class(w: &mut Walker, head: Head, node: Node, body: impl FnOnce(&mut Walker)) -> ExprId {
    let scope = open(w, head);
    w.enter(scope, |w| {
        let own = w.own_class();
        bind_self(w, node.end(), own);
        w.within(ScopeKind::Block, body);
    });
    w.add(Expr::Scope(scope))
}

/// Methods and mixins that are given to a class from outside it count as those of a nameless subclass. Calls on the
/// class are then leads to them, which is all that can be said without knowing whether that code has run.
pub(super) fn patch(w: &mut Walker, target: ExprId, node: Node, body: impl FnOnce(&mut Walker)) -> ExprId {
    class(w, Head { superclass: Some(target), ..Head::default() }, node, body)
}

pub(super) fn definition(w: &mut Walker, node: Node) -> ExprId {
    let Some(path) = node.field("name") else { return w.descend(node) };
    if path.field("scope").is_some() {
        qualifier(w, path);
    }
    let superclass = node.inside("superclass").next().map(|base| superclass(w, base));
    let head = Head { name: path.text(), superclass, is_module: node.kind() == "module" };
    let is_body = |child: &Node| !matches!(child.role(), "name" | "superclass");
    let class = class(w, head, node, |w| _ = w.visit_all(node.children().filter(is_body)));
    define_constant(w, path.field("name").unwrap_or(path), BindingKind::Class, class)
}

fn superclass(w: &mut Walker, base: Node) -> ExprId {
    match base.field("object").filter(|&object| is_constant_path(object)) {
        // `Migration[7.1]`.
        Some(object) => {
            w.visit_all(base.children().skip(1));
            w.visit_as(object, Usage::Inherit)
        }
        None if is_constant_path(base) => w.visit_as(base, Usage::Inherit),
        None => w.visit(base),
    }
}

pub(super) fn define_constant(w: &mut Walker, name: Node, kind: BindingKind, value: ExprId) -> ExprId {
    let home = w.enclosing(|kind| matches!(kind, ScopeKind::Type { name, .. } if is_named(w.spelling(name))));
    w.bind_at(home.unwrap_or(FILE_SCOPE), (name.text(), name.start()), kind, value, 0);
    value
}

/// Whether `self` is the class that is being defined, or its singleton class.
pub(super) fn is_in_body(w: &Walker) -> bool {
    w.owner.is_some() && w.scope_binding(SELF) == w.owner
}

fn owner_name<'w>(w: &'w Walker) -> Option<&'w str> {
    match w.kind_of(w.owner?) {
        ScopeKind::Type { name, .. } => Some(w.spelling(name)),
        _ => None,
    }
}

pub(super) fn is_in_module(w: &Walker) -> bool {
    matches!(w.kind_of(holder(w)), ScopeKind::Type { is_interface: true, .. })
}

/// The scope that a method belongs to if it is defined here.
pub(super) fn holder(w: &Walker) -> ScopeId {
    w.owner.unwrap_or(FILE_SCOPE)
}

/// What `self` is in a method that is defined here.
pub(super) fn own_object(w: &mut Walker) -> ExprId {
    if owner_name(w) != Some(SINGLETON) {
        return w.add(Expr::This(holder(w)));
    }
    let class = w.enclosing(|kind| matches!(kind, ScopeKind::Type { name, .. } if w.spelling(name) != SINGLETON));
    let object = w.add(Expr::This(class.unwrap_or(FILE_SCOPE)));
    w.add(Expr::TypeOf(object))
}

/// Reads what belongs to the class itself.
pub(super) fn in_singleton<T>(w: &mut Walker, body: impl FnOnce(&mut Walker) -> T) -> T {
    let scope = open(w, Head { name: SINGLETON, ..Head::default() });
    w.enter(scope, body)
}

/// Reads what belongs to one object alone, as after `def object.` and `class << object`.
pub(super) fn in_singleton_of(w: &mut Walker, object: Node, node: Node, body: impl FnOnce(&mut Walker)) {
    let is_own_name = owner_name(w).and_then(|name| name.rsplit("::").next()) == Some(object.text());
    let value = w.visit(object);
    if is_in_body(w) && (object.kind() == "self" || is_own_name) {
        in_singleton(w, body);
    } else if is_constant_path(object) {
        patch(w, value, node, |w| in_singleton(w, body));
    } else {
        patch(w, UNKNOWN, node, body);
    }
}

pub(super) fn singleton_class(w: &mut Walker, node: Node) -> ExprId {
    let Some(object) = node.field("value") else { return w.descend(node) };
    in_singleton_of(w, object, node, |w| {
        w.enter(holder(w), |w| {
            bind_self(w, node.end(), UNKNOWN);
            w.within(ScopeKind::Block, |w| w.visit_all(node.children().skip(1)));
        });
    });
    UNKNOWN
}

pub(super) fn mark(w: &mut Walker, mark: &str, at: u32, value: ExprId) {
    w.bind_at(holder(w), (mark, at), MARK, value, 0);
}

/// `extend module`.
pub(super) fn extend(w: &mut Walker, at: u32, module: ExprId) {
    match w.owner {
        Some(_) => in_singleton(w, |w| mark(w, INCLUDE, at, module)),
        None => mark(w, INCLUDE, at, module),
    }
}

/// The class that `Class.new`, `Module.new`, `Struct.new` or `Data.define` makes, if `call` is one of those.
pub(super) fn made_by_call(w: &mut Walker, call: Node, constant: Option<Node>) -> Option<ExprId> {
    let maker = call.field("receiver").filter(|_| call.kind() == "call")?.text().trim_start_matches("::");
    if !matches!((maker, call.field("method")?.text()), ("Class" | "Module" | "Struct", "new") | ("Data", "define")) {
        return None;
    }
    let library = w.visit(call.field("receiver"));
    let superclass = match maker {
        "Module" => None,
        // Without a name, it would count for the class or method around it among the subclasses.
        "Class" if constant.is_none() => call.inside("arguments").next().map(|base| w.visit(base)),
        "Class" => call.inside("arguments").next().map(|base| superclass(w, base)),
        _ => Some(library),
    };
    // Other files find a class by its symbol, which a constant in a test's block does not have.
    let name = constant.filter(|&it| w.symbol_named_by(it).is_some()).map_or("", Node::text);
    Some(class(w, Head { name, superclass, is_module: maker == "Module" }, call, |w| {
        if matches!(maker, "Struct" | "Data") {
            macros::attributes(w, call, true, maker == "Struct");
        }
        blocks::block(w, call.field("block"), None, &|_, _| UNKNOWN);
    }))
}
