//! The definitions of modules, functions and fields, and the quotes in which macros define them for others.

use super::calls::with_arity;
use super::{arguments, atom, holder, key, mark, module, operator, option, pairs};
use crate::lang::elixir::marks::{BEHAVIOUR, FIELD_SIGN, MARK, QUOTE, is_quote};
use crate::model::uses::*;
use crate::syntax::lower::{Node, Walker};

/// Lowers a call if it is one of these.
pub(super) fn definition(w: &mut Walker, call: Node, word: &str) -> Option<ExprId> {
    let first = arguments(call).next();
    match word {
        "defmodule" | "defprotocol" => named_module(w, call, first?, word == "defprotocol"),
        "defimpl" => implementation(w, call, first?),
        "def" | "defp" | "defmacro" | "defmacrop" | "defguard" | "defguardp" | "defn" | "defnp" => {
            function(w, call, first?);
        }
        "defdelegate" => delegation(w, call, first?),
        "defstruct" | "defexception" => fields(w, first?),
        "field" | "belongs_to" | "has_one" | "has_many" | "many_to_many" | "embeds_one" | "embeds_many" => {
            let is_in_function = w.enclosing(|kind| matches!(kind, ScopeKind::Function(_))) > Some(holder(w));
            field(w, atom(first?).filter(|_| !is_in_function)?);
            w.name_at(word, call.start(), Usage::Call);
            body(w, call);
        }
        "quote" => quote(w, call),
        "unquote" | "unquote_splicing" => return Some(unquote(w, first?)),
        _ => return None,
    }
    Some(UNKNOWN)
}

/// Visits all of a call but its first argument, in the current scope.
fn body(w: &mut Walker, call: Node) {
    w.visit_all(arguments(call).skip(1));
    w.descend(call.child("do_block"));
}

fn own_path<'w>(w: &'w Walker) -> &'w str {
    if let ScopeKind::Type { name, .. } = w.kind_of(holder(w)) { w.spelling(name) } else { "" }
}

fn open_module(w: &mut Walker, path: &str, is_interface: bool) -> ScopeId {
    let (name, generics, supertypes) = (w.intern(path), List::default(), List::default());
    w.open(Some(w.scope), ScopeKind::Type { name, generics, supertypes, is_interface })
}

fn named_module(w: &mut Walker, call: Node, name: Node, is_protocol: bool) {
    let written = String::from_iter(name.text().split_whitespace());
    let (outer, written) = (own_path(w), written.strip_prefix("__MODULE__.").unwrap_or(&written));
    let is_nested = !outer.is_empty();
    let path = if is_nested { format!("{outer}.{written}") } else { written.to_owned() };
    let scope = open_module(w, &path, is_protocol);
    let (value, last) = (w.add(Expr::Scope(scope)), written.rsplit('.').next().unwrap_or(written));
    if matches!(name.kind(), "alias" | "dot") {
        w.bind_at(FILE_SCOPE, (last, name.end().saturating_sub(last.len() as u32)), BindingKind::Class, value, 0);
    } else {
        w.visit(name);
    }
    // A module inside another gets an alias.
    if is_nested && name.kind() == "alias" {
        let (outer, first) = (w.add(Expr::This(holder(w))), written.split('.').next().unwrap_or(written));
        let meant = w.member_at(outer, first, name.start(), Usage::Implied);
        w.bind_at(w.scope, (first, name.end()), BindingKind::Alias, meant, name.end());
    }
    w.enter(scope, |w| body(w, call));
}

fn implementation(w: &mut Walker, call: Node, protocol: Node) {
    let implemented = module(w, protocol, Usage::Inherit);
    // `for: __MODULE__` is the module around it.
    w.visit_all(arguments(call).skip(1));
    let scope = open_module(w, "", false);
    mark(w, scope, BEHAVIOUR, protocol, implemented);
    w.enter(scope, |w| w.descend(call.child("do_block")));
}

/// The name in the head of a function, and its parameters. None for a name that is computed.
pub(super) fn name_and_parameters(head: Node<'_>) -> Option<(Node<'_>, Vec<Node<'_>>)> {
    let name = head.field("target").unwrap_or(head);
    (name.kind() == "identifier" && name.text() != "unquote").then(|| (name, arguments(head).collect()))
}

/// Binds a function with these parameters, whose inside `read` visits.
pub(super) fn define(
    w: &mut Walker,
    kind: BindingKind,
    (name, parameters): (Node, &[Node]),
    read: impl FnOnce(&mut Walker),
) {
    let function = w.function(|w, header| {
        header.parameters = vec![UNKNOWN; parameters.len()];
        header.optional = parameters.iter().filter(|&&it| operator(it) == "\\\\").count().try_into().unwrap_or(u8::MAX);
        header.returns = Some(UNKNOWN);
        read(w);
    });
    w.bind_at(holder(w), (name.text(), name.start()), kind, function, 0);
}

fn function(w: &mut Walker, call: Node, head: Node) {
    let guard = head.field("right").filter(|_| operator(head) == "when");
    let Some((name, parameters)) = name_and_parameters(head.field("left").filter(|_| guard.is_some()).unwrap_or(head))
    else {
        w.visit(head);
        return w.within(ScopeKind::Block, |w| body(w, call));
    };
    define(w, BindingKind::Function, (name, &parameters), |w| {
        w.visit_all(parameters.iter().copied().chain(guard));
        body(w, call);
    });
}

fn delegation(w: &mut Walker, call: Node, head: Node) {
    let (Some((name, parameters)), Some(to)) = (name_and_parameters(head), option(call, "to")) else {
        return body(w, call);
    };
    define(w, BindingKind::Function, (name, &parameters), |w| {
        w.visit_all(parameters.iter().copied());
        let of = to.field("value").map_or(UNKNOWN, |target| module(w, target, Usage::Qualifier));
        let callee = match option(call, "as").and_then(|renamed| atom(renamed.field("value")?)) {
            Some((other, at)) => w.member_at(of, other, at, Usage::Call),
            None => w.member_at(of, name.text(), to.start(), Usage::Unspelled),
        };
        with_arity(w, callee, parameters.len());
    });
}

fn field(w: &mut Walker, (name, at): (&str, u32)) {
    w.bind_at(holder(w), (&format!("{FIELD_SIGN}{name}"), at), MARK, UNKNOWN, 0);
}

fn fields(w: &mut Walker, list: Node) {
    if !matches!(list.kind(), "list" | "keywords") {
        w.visit(list);
        return;
    }
    list.children().filter_map(atom).chain(pairs(list).filter_map(key)).for_each(|name| field(w, name));
    w.visit_all(pairs(list).filter_map(|pair| pair.field("value")));
}

fn quote(w: &mut Walker, call: Node) {
    let (inside, outside): (Vec<_>, Vec<_>) =
        arguments(call).flat_map(pairs).partition(|&pair| key(pair).is_some_and(|(name, _)| name == "do"));
    w.visit_all(outside);
    let scope = w.open(Some(w.scope), ScopeKind::Module);
    let value = w.add(Expr::Scope(scope));
    w.bind_at(w.scope, (QUOTE, call.start()), MARK, value, 0);
    w.enter(scope, |w| {
        w.visit_all(inside);
        w.descend(call.child("do_block"));
    });
}

/// Its argument is code of the macro itself.
fn unquote(w: &mut Walker, argument: Node) -> ExprId {
    // The scope around a quote is the innermost that has marked one.
    let outside = w.scope_binding(QUOTE).filter(|_| is_quote(holder(w), w.kind_of(holder(w))));
    w.enter(outside.unwrap_or(w.scope), |w| w.visit(argument))
}
