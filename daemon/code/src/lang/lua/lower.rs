//! Lowers Lua.
//!
//! A table is an object of a type of its own, which `function Cart.open()` and `Cart.size = 0` extend. An object that
//! gets its methods through a metatable is taken for that metatable's `__index`. Globals are bindings of the file's
//! scope, and each `local` opens a scope for the rest of its block.

use rustc_hash::FxHashSet;

use super::INITIALIZER;
use crate::model::uses::*;
use crate::syntax::lower::{Node, Outline, Walker};

/// The name under which a file binds what it returns. As a keyword, it is the name of nothing else.
const RETURNED: &str = "return";

/// The names to which a file's own statements add functions: its modules and classes.
type Owners<'t> = FxHashSet<&'t str>;

pub fn lower(w: &mut Walker, node: Node) -> ExprId {
    match node.kind() {
        "chunk" => chunk(w, node),
        "identifier" => w.name(node),
        "dot_index_expression" | "method_index_expression" => {
            let of = w.visit(node.field("table"));
            w.member(of, node.last())
        }
        "function_call" => call(w, node),
        "function_definition" => function(w, node, false),
        "function_declaration" => declaration(w, node),
        "variable_declaration" | "assignment_statement" => assignment(w, node, None),
        "table_constructor" => table(w, Some(node), None, &[]),
        "string" => w.string(node.field("content")),
        "nil" => NOTHING,
        "parenthesized_expression" => w.last_value(node),
        "binary_expression" if node.has("or") => {
            let sides = w.visit_all(node.children());
            w.union(&sides)
        }
        "return_statement" => {
            let value = first_returned(w, node);
            w.returned(value)
        }
        "block" => w.up_to(node.end(), |w| w.within(ScopeKind::Block, |w| statements(w, node))),
        "while_statement" => w.repeat(node, |w| w.descend(node)),
        // Its condition sees the locals of its body.
        "repeat_statement" => in_loop(w, node, |w| {
            node.fields("body").for_each(|body| _ = statements(w, body));
            w.visit(node.field("condition"))
        }),
        "for_statement" => in_loop(w, node, |w| {
            let Some(clause) = node.field("clause") else { return w.descend(node) };
            let is_variable = |part: &Node| part.role() == "name" || part.kind() == "variable_list";
            w.visit_all(clause.children().filter(|part| !is_variable(part)));
            let names = clause.child("variable_list").unwrap_or(clause).fields("name");
            names.for_each(|name| w.declare(name, UNKNOWN, clause.end()));
            w.visit(node.field("body"))
        }),
        "label_statement" | "goto_statement" | "attribute" => UNKNOWN,
        _ => w.descend(node),
    }
}

fn in_loop(w: &mut Walker, node: Node, body: impl FnOnce(&mut Walker) -> ExprId) -> ExprId {
    w.repeat(node, |w| w.within(ScopeKind::Block, body))
}

fn chunk(w: &mut Walker, node: Node) -> ExprId {
    let globals = w.namespace("");
    w.set_kind(FILE_SCOPE, globals);
    let owners: Owners = node.children().filter_map(owner_in).collect();
    w.within(ScopeKind::Block, |w| {
        for statement in node.children() {
            match statement.kind() {
                "variable_declaration" | "assignment_statement" => _ = assignment(w, statement, Some(&owners)),
                "return_statement" => {
                    let value = first_returned(w, statement);
                    w.bind_at(FILE_SCOPE, (RETURNED, statement.start()), kind_for(w, value), value, 0);
                }
                _ => _ = w.visit(statement),
            }
        }
    });
    UNKNOWN
}

fn first_returned(w: &mut Walker, statement: Node) -> ExprId {
    w.visit_all(statement.first().into_iter().flat_map(Node::children)).first().copied().unwrap_or(NOTHING)
}

/// The table to which a statement adds a function.
fn owner_in(statement: Node<'_>) -> Option<&str> {
    let target = match statement.kind() {
        "function_declaration" => statement.field("name"),
        "assignment_statement" if statement.last()?.has("function_definition") => statement.first()?.first(),
        _ => None,
    };
    Some(target?.field("table")?.text())
}

fn statements(w: &mut Walker, block: Node) -> ExprId {
    for statement in block.children() {
        let value = w.visit(statement);
        // After `setmetatable(cart, Cart)`, `cart` has the methods of `Cart`.
        if is_call_of(statement, "setmetatable")
            && let Some(object) = statement.inside("arguments").next().filter(|it| it.kind() == "identifier")
            && let Some(scope) = w.scope_binding(object.text())
        {
            w.assign(scope, object, value, statement.end());
        }
    }
    UNKNOWN
}

/// Whether a node calls a standard function. A local of that name is taken for it too, since files keep one for speed.
fn is_call_of(node: Node, function: &str) -> bool {
    node.kind() == "function_call" && node.field("name").is_some_and(|name| name.text() == function)
}

fn call(w: &mut Walker, node: Node) -> ExprId {
    let first = node.inside("arguments").next();
    if let Some(name) = first.filter(|_| is_call_of(node, "require")).and_then(|it| it.field("content")) {
        return required(w, node, name);
    }
    let callee = w.visit(node.field("name"));
    if is_call_of(node, "pcall")
        && first.is_some_and(|it| it.text() == "require")
        && let Some(name) = node.inside("arguments").nth(1).and_then(|it| it.field("content"))
    {
        let module = required(w, node, name);
        return w.tuple(&[UNKNOWN, module]);
    }
    if !is_call_of(node, "setmetatable") {
        if let Expr::Name { name, at, .. } | Expr::Member { name, at, .. } = w.expr(callee)
            && w.spelling(name).starts_with(char::is_uppercase)
        {
            w.member_at(callee, INITIALIZER, at, Usage::Unspelled);
        }
        return w.call(callee, node.inside("arguments"));
    }
    w.mark(callee, Usage::Call);
    let metatable = w.visit_all(node.inside("arguments").skip(1)).first().copied().unwrap_or(UNKNOWN);
    // A class that makes objects with itself for their metatable is its own `__index`, and so is each of its heirs.
    let is_own_class = matches!(node.inside("arguments").nth(1), Some(it) if it.text() == "self");
    let inherited =
        if is_own_class { metatable } else { w.member_at(metatable, "__index", node.start(), Usage::Implied) };
    match first {
        Some(object) if object.kind() == "table_constructor" && has_functions(object) => {
            table(w, Some(object), None, &[inherited])
        }
        Some(object) if object.kind() == "table_constructor" => {
            w.visit(object);
            inherited
        }
        object => {
            let own = w.visit(object);
            if is_own_class { inherited } else { w.union(&[own, inherited]) }
        }
    }
}

fn required(w: &mut Walker, call: Node, name: Node) -> ExprId {
    let module = w.module(name.text(), name.start(), Usage::Import);
    w.member_at(module, RETURNED, call.start(), Usage::Implied)
}

fn has_functions(table: Node) -> bool {
    table.children().filter_map(|field| field.field("value")).any(|value| value.kind() == "function_definition")
}

/// An object of a new type, with the fields of a constructor if there is one.
fn table(w: &mut Walker, constructor: Option<Node>, name: Option<Node>, supertypes: &[ExprId]) -> ExprId {
    let class = w.class(Outline { name, supertypes, ..Outline::default() }, |w| {
        for field in constructor.into_iter().flat_map(Node::children) {
            match field.field("name").filter(|_| !field.has("[")) {
                // A field that is nil is not there.
                Some(_) if field.has("nil") => {}
                Some(key) => {
                    let value = w.visit(field.field("value"));
                    w.define(key, kind_for(w, value), value);
                }
                None => _ = w.descend(field),
            }
        }
    });
    w.call_with(class, &[])
}

/// A name that is given to a name is an alias, so that a use of the one is a use of the other.
fn kind_for(w: &Walker, value: ExprId) -> BindingKind {
    match w.expr(value) {
        Expr::Name { .. } | Expr::Member { .. } => BindingKind::Alias,
        Expr::Scope(_) => BindingKind::Function,
        _ => BindingKind::Variable,
    }
}

fn function(w: &mut Walker, node: Node, has_implicit_self: bool) -> ExprId {
    // `self` belongs to the table that the function is put in, and not to one around that.
    let is_member = w.owner == Some(w.scope);
    let this = if is_member { w.this() } else { UNKNOWN };
    w.function(|w, header| {
        header.is_variadic = true;
        if has_implicit_self {
            w.bind_at(w.scope, ("self", node.start()), BindingKind::Variable, this, 0);
        }
        for (position, name) in node.field("parameters").into_iter().flat_map(|it| it.fields("name")).enumerate() {
            w.declare(name, if position == 0 && name.text() == "self" { this } else { UNKNOWN }, 0);
        }
        w.visit(node.field("body"));
    })
}

fn declaration(w: &mut Walker, node: Node) -> ExprId {
    let Some(name) = node.field("name") else { return w.descend(node) };
    if let Some(owner) = name.field("table") {
        return extend(w, owner, |w| {
            let function = function(w, node, name.kind() == "method_index_expression");
            w.define(name.last(), BindingKind::Function, function)
        });
    }
    let scope = if node.has("local") { open_rest_of_block(w) } else { home_of(w, name) };
    let function = function(w, node, false);
    w.bind_at(scope, (name.text(), name.start()), BindingKind::Function, function, 0);
    UNKNOWN
}

fn extend(w: &mut Walker, table: Node, members: impl FnOnce(&mut Walker) -> ExprId) -> ExprId {
    let target = w.visit(table);
    w.within(ScopeKind::Extension { target, implements: UNKNOWN }, members)
}

fn open_rest_of_block(w: &mut Walker) -> ScopeId {
    w.scope = w.open(Some(w.scope), ScopeKind::Block);
    w.scope
}

/// The scope of the local that has this name, or else that of the globals.
fn home_of(w: &Walker, name: Node) -> ScopeId {
    let is_variable =
        |&scope: &ScopeId| !matches!(w.kind_of(scope), ScopeKind::Type { .. } | ScopeKind::Extension { .. });
    w.scope_binding(name.text()).filter(is_variable).unwrap_or(FILE_SCOPE)
}

/// `owners` is given for a statement at the top of the file, where a name for a name is an alias.
fn assignment(w: &mut Walker, node: Node, owners: Option<&Owners>) -> ExprId {
    let lists = node.child("assignment_statement").unwrap_or(node);
    let targets = lists.child("variable_list").into_iter().flat_map(|list| list.fields("name"));
    let mut sources = lists.child("expression_list").into_iter().flat_map(Node::children);
    let absent = if lists.has("expression_list") { UNKNOWN } else { NOTHING };
    let mut variables = Vec::new();
    for target in targets {
        match (target.kind(), sources.next()) {
            ("identifier", Some(source)) if owners.is_some_and(|owners| owners.contains(target.text())) => {
                variables.push((target, owner_value(w, target, source)));
            }
            ("identifier", source) => variables.push((target, source.map_or(absent, |source| w.visit(source)))),
            ("dot_index_expression", source) => field_assignment(w, target, source, owners.is_some()),
            (_, source) => _ = w.visit_all([target].into_iter().chain(source)),
        }
    }
    w.visit_all(sources);
    // `ok, json = pcall(require, "json")`.
    if let [(_, first), (_, second @ UNKNOWN)] = &mut variables[..]
        && matches!(w.expr(*first), Expr::Tuple(_))
    {
        (*first, *second) = (UNKNOWN, w.part(*first, 1));
    }
    let own_scope = node.has("local").then(|| open_rest_of_block(w));
    for (name, value) in variables {
        let kind = Some(kind_for(w, value)).filter(|&kind| kind != BindingKind::Alias || owners.is_some());
        match (own_scope, kind) {
            (Some(scope), kind) => {
                w.bind_at(scope, (name.text(), name.start()), kind.unwrap_or(BindingKind::Variable), value, 0)
            }
            (None, Some(BindingKind::Function)) => {
                w.bind_at(home_of(w, name), (name.text(), name.start()), BindingKind::Function, value, 0)
            }
            (None, _) => w.assign(home_of(w, name), name, value, node.end()),
        }
    }
    UNKNOWN
}

/// The value of a name to which the file adds functions. What a call makes, as in `Gift = Cart:extend()`, gets a type
/// of its own, so that the functions are not added to everything else that the call can give.
fn owner_value(w: &mut Walker, name: Node, source: Node) -> ExprId {
    match source.kind() {
        "table_constructor" => table(w, Some(source), Some(name), &[]),
        // `Shop = Shop or {}`.
        "binary_expression" if source.first().is_some_and(|left| left.text() == name.text()) => {
            w.visit(source.first());
            source.last().map_or(UNKNOWN, |right| owner_value(w, name, right))
        }
        // `Gift = Cart:extend { wrapped = true }`.
        "function_call"
            if source.field("name").is_some_and(|callee| callee.kind() == "method_index_expression")
                && let [fields] = Vec::from_iter(source.inside("arguments"))[..]
                && fields.kind() == "table_constructor" =>
        {
            let callee = w.visit(source.field("name"));
            let made = w.call(callee, []);
            table(w, Some(fields), Some(name), &[made])
        }
        "function_call" if !is_call_of(source, "require") => {
            let made = w.visit(source);
            table(w, None, Some(name), &[made])
        }
        _ => w.visit(source),
    }
}

fn field_assignment(w: &mut Walker, target: Node, source: Option<Node>, is_at_top: bool) {
    let (Some(owner), Some(name)) = (target.field("table"), target.field("field")) else { return };
    let is_function = source.is_some_and(|source| source.kind() == "function_definition");
    let plain = if is_function { None } else { Some(w.visit(source)) };
    let table = w.visit(owner);
    if w.symbol_named_by(name).is_none() {
        w.member(table, name);
    }
    w.within(ScopeKind::Extension { target: table, implements: UNKNOWN }, |w| {
        let value = plain.unwrap_or_else(|| w.visit(source));
        match kind_for(w, value) {
            kind if is_function || is_at_top => _ = w.define(name, kind, value),
            _ => w.assign(w.scope, name, value, MEMBER_ONLY),
        }
    });
}
