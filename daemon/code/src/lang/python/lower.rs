//! Lowers Python. Its annotations are left to `types`, `match` to `patterns`, and what pytest injects to `fixtures`.

mod fixtures;
mod patterns;
mod types;

use self::types::{implied_path, is_class_like, is_generic, quoted, subscript};
use super::arguments::SPREAD;
use crate::model::uses::*;
use crate::syntax::lower::{Header, Node, Outline, Walker, narrowing};

/// A longer callee is a chain of calls, and not the path of an import.
const MAX_PATH_BYTES: usize = 48;
/// A function with any other decorator may be called by that, with whatever arguments.
const PLAIN_DECORATORS: &[&str] = &["staticmethod", "classmethod", "contextmanager", "asynccontextmanager", "cache"];

pub fn lower(w: &mut Walker, node: Node) -> ExprId {
    match node.kind() {
        "identifier" => {
            let name = w.name(node);
            narrowing::narrowed(w, node, name)
        }
        "attribute" | "member_type" => {
            let of = w.visit(node.first());
            let member = w.member(of, node.last());
            narrowing::narrowed(w, node, member)
        }
        "call" => call(w, node),
        "keyword_argument" => {
            w.visit(node.field("value"));
            UNKNOWN
        }
        "string" => string(w, node),
        "none" => NOTHING,
        "integer" | "float" | "true" | "false" => w.builtin("number", &[]),
        "list" | "set" if w.usage == Usage::Value => {
            let items = w.visit_all(node.children());
            w.mixed_list(items)
        }
        "tuple" | "expression_list" | "list" => {
            let parts = w.visit_all(node.children());
            w.tuple(&parts)
        }
        "dictionary" => dictionary(w, node),
        "pair" => w.last_value(node),
        "subscript" | "generic_type" => subscript(w, node),
        "type" | "parenthesized_expression" => w.last_value(node),
        "await" => {
            let of = w.last_value(node);
            w.wrap(Expr::Await, of)
        }
        "binary_operator" if w.usage == Usage::Value => w.descend(node),
        "boolean_operator" => {
            let sides = narrowing::operands(w, node);
            w.union(&sides)
        }
        "binary_operator" | "union_type" => {
            let parts = w.visit_all(node.children());
            w.union(&parts)
        }
        "conditional_expression" => narrowing::choice(w, node.children().nth(1), node.first(), node.children().nth(2)),
        "assignment" => assignment(w, node),
        "named_expression" => {
            let value = w.visit(node.field("value"));
            target(w, node.field("name"), value, node.end());
            value
        }
        "type_alias_statement" => {
            let value = w.visit_type(node.field("right"));
            let name = std::iter::successors(Some(node), |outer| outer.first()).last();
            w.define(name, BindingKind::Class, value)
        }
        "for_statement" => {
            let from = node.field("right").map_or(0, Node::end);
            let element = element(w, node);
            w.repeat(node, |w| {
                target(w, node.field("left"), element, from);
                w.visit(node.field("body"));
            });
            w.visit(node.field("alternative"))
        }
        "with_item" | "except_clause" => named_context(w, node),
        "list_comprehension" | "set_comprehension" | "generator_expression" | "dictionary_comprehension" => {
            comprehension(w, node)
        }
        "block" => w.up_to(node.end(), |w| w.descend(node)),
        "if_statement" => narrowing::if_statement(w, node),
        "while_statement" => narrowing::while_statement(w, node),
        "match_statement" => patterns::match_statement(w, node),
        "assert_statement" => {
            w.descend(node);
            narrowing::assume(w, node.first(), true, node.end()..w.block_end);
            UNKNOWN
        }
        "return_statement" => {
            let value = node.first().map_or(NOTHING, |value| w.visit(value));
            w.returned(value)
        }
        "yield" => fixtures::yielded(w, node),
        "decorated_definition" => decorated(w, node),
        "function_definition" => definition(w, node, &[]),
        "lambda" => function(w, node, None, false),
        "class_definition" => class(w, node),
        "import_statement" | "import_from_statement" => import(w, node),
        "future_import_statement" => UNKNOWN,
        "dotted_name" => {
            let first = w.visit(node.first());
            node.children().skip(1).fold(first, |of, name| w.member(of, name))
        }
        _ => w.descend(node),
    }
}

pub fn last_name<'t>(node: Node<'t>) -> &'t str {
    node.field("attribute").unwrap_or(node).text()
}

/// Whether a function is `typing.cast`, under whatever name the file imports it.
fn is_cast(w: &Walker, function: Node) -> bool {
    let is_path = matches!(function.kind(), "identifier" | "attribute") && function.text().len() <= MAX_PATH_BYTES;
    let path = is_path.then(|| w.import_path_of(function.text())).flatten();
    path.is_some_and(|path| matches!(path.as_str(), "typing.cast" | "typing_extensions.cast"))
}

fn call(w: &mut Walker, node: Node) -> ExprId {
    let (Some(function), Some(arguments)) = (node.field("function"), node.field("arguments")) else {
        return w.descend(node);
    };
    let mut callee = w.visit(function);
    if matches!(w.expr(callee), Expr::TypeOf(_)) || last_name(function) == "__class__" {
        callee = w.constructor(callee, function.field("function").or(function.field("attribute")));
    }
    if arguments.kind() != "argument_list" {
        return w.call(callee, [arguments]);
    }
    if is_cast(w, function) {
        w.mark(callee, Usage::Call);
        w.visit_all(arguments.children().skip(1));
        return w.typed(arguments.first());
    }
    let call = call_with_labels(w, callee, arguments);
    let Expr::Call { arguments: values, .. } = w.expr(call) else { return call };
    let first = w.items(values).first().copied().unwrap_or(UNKNOWN);
    match last_name(function) {
        "super" => w.base(),
        "isinstance" if let [_, class] = *w.items(values) => {
            let object = w.wrap(Expr::Instance, class);
            narrowing::record(w, node, arguments.first(), object);
            call
        }
        "usefixtures" | "getfixturevalue" => fixtures::requested_by_name(w, arguments),
        "type" if values.len == 1 => w.wrap(Expr::TypeOf, first),
        "TypeVar" => {
            let bound = arguments.children().find(|argument| argument.first().is_some_and(|key| key.text() == "bound"));
            let bound = bound.and_then(Node::last).map(|bound| implied_path(w, bound));
            w.generic(bound.as_slice())
        }
        name if name.trim_start_matches('_').starts_with(char::is_uppercase) => {
            let keywords = arguments.children().filter(|argument| argument.kind() == "keyword_argument");
            for keyword in keywords.filter_map(Node::first) {
                w.member_at(callee, keyword.text(), keyword.start(), Usage::Keyword);
            }
            call
        }
        _ => call,
    }
}

/// The place of a keyword argument says nothing of its parameter, so it is unknown in the call that this gives. A second
/// call has it with its label, for [`crate::lang::python::arguments`].
fn call_with_labels(w: &mut Walker, callee: ExprId, arguments: Node) -> ExprId {
    w.mark(callee, Usage::Call);
    let outer = std::mem::replace(&mut w.usage, Usage::Value);
    let read = |argument: Node| {
        let (label, value) = match argument.kind() {
            "keyword_argument" => (argument.first().map(Node::text), w.visit(argument.field("value"))),
            kind => (kind.ends_with("splat").then_some(SPREAD), w.visit(argument)),
        };
        label.map_or((value, value), |label| (UNKNOWN, w.labelled(value, label, Passing::Plain)))
    };
    let (by_place, labelled): (Vec<_>, Vec<_>) = arguments.children().map(read).unzip();
    w.usage = outer;
    let call = w.call_with(callee, &by_place);
    if by_place != labelled {
        w.call_with(callee, &labelled);
    }
    call
}

/// Many a dictionary is a record, so it holds a type only if all its values are made by one class.
fn dictionary(w: &mut Walker, node: Node) -> ExprId {
    let values = w.visit_all(node.children());
    let mut makers = node.children().map(|pair| Some(last_name(pair.field("value")?.field("function")?)));
    let first = makers.next().flatten().filter(|name| name.starts_with(char::is_uppercase));
    let is_uniform = first.is_some() && makers.all(|maker| maker == first);
    w.builtin("dict", &[UNKNOWN, if is_uniform { values[0] } else { UNKNOWN }])
}

fn string(w: &mut Walker, node: Node) -> ExprId {
    let content = node.child("string_content");
    if node.has("interpolation") {
        node.children().for_each(|part| _ = w.visit(part.field("expression")));
        return w.string(None);
    }
    match content {
        Some(content) if w.usage == Usage::Type => quoted(w, content.text(), content.start(), 0),
        _ => w.string(content),
    }
}

/// The function, class or module that an assignment binds in.
fn home(w: &Walker) -> ScopeId {
    w.enclosing(|kind| kind != ScopeKind::Block).unwrap_or(FILE_SCOPE)
}

/// The class that a target such as `self.name` belongs to.
fn attribute_owner(w: &Walker, target: Node) -> Option<ScopeId> {
    w.owner.filter(|_| target.field("object").is_some_and(|object| object.text() == "self"))
}

fn assignment(w: &mut Walker, node: Node) -> ExprId {
    let (left, annotation) = (node.field("left"), node.field("type"));
    let is_alias = match annotation {
        Some(annotation) => annotation.text().ends_with("TypeAlias"),
        None => left.is_some_and(|left| is_class_like(left.text())) && node.field("right").is_some_and(is_generic),
    };
    let value = if is_alias { w.visit_type(node.field("right")) } else { w.visit(node.field("right")) };
    let declared = w.typed(annotation);
    fixtures::bind_plugins(w, node);
    match left.filter(|_| declared != UNKNOWN && !is_alias) {
        Some(name) if name.kind() == "identifier" => {
            narrowing::forget(w, name);
            w.bind_at(home(w), (name.text(), name.start()), BindingKind::Variable, declared, node.end());
        }
        Some(left) if let (Some(owner), Some(name)) = (attribute_owner(w, left), left.last()) => {
            w.visit(left);
            w.bind_at(owner, (name.text(), name.start()), BindingKind::Variable, declared, MEMBER_ONLY);
        }
        _ => target(w, left, value, node.end()),
    }
    value
}

pub fn target(w: &mut Walker, node: Option<Node>, value: ExprId, from: u32) {
    let Some(node) = node else { return };
    narrowing::forget(w, node);
    match node.kind() {
        "identifier" => w.assign(home(w), node, value, from),
        "as_pattern_target" => target(w, node.first(), value, from),
        "list_splat_pattern" => target(w, node.first(), UNKNOWN, from),
        "pattern_list" | "tuple_pattern" | "list_pattern" | "tuple" => {
            for (index, child) in node.children().enumerate() {
                let part = w.part(value, index);
                target(w, Some(child), part, from);
            }
        }
        _ => {
            w.visit(node);
            if let (Some(owner), Some(name)) = (attribute_owner(w, node), node.last()) {
                w.assign(owner, name, value, MEMBER_ONLY);
            }
        }
    }
}

fn element(w: &mut Walker, clause: Node) -> ExprId {
    let sequence = w.visit(clause.field("right"));
    w.wrap(Expr::Element, sequence)
}

/// `with a as b`, and `except A as b`.
fn named_context(w: &mut Walker, node: Node) -> ExprId {
    for child in node.children() {
        if child.kind() != "as_pattern" {
            w.visit(child);
            continue;
        }
        let subject = w.visit(child.first());
        let value = if node.kind() == "with_item" {
            let enter = w.member_at(subject, "__enter__", child.start(), Usage::Implied);
            w.call_with(enter, &[])
        } else {
            w.wrap(Expr::Instance, subject)
        };
        target(w, child.field("alias"), value, child.end());
    }
    UNKNOWN
}

fn comprehension(w: &mut Walker, node: Node) -> ExprId {
    let mut item = UNKNOWN;
    // Python too makes a function of it. Only the first sequence is evaluated outside.
    let mut first = node.child("for_in_clause").map(|clause| element(w, clause));
    w.function(|w, _| {
        for clause in node.children().skip(1) {
            if clause.kind() == "for_in_clause" {
                let element = first.take().unwrap_or_else(|| element(w, clause));
                target(w, clause.field("left"), element, node.start());
            } else {
                w.visit(clause);
                narrowing::assume(w, clause.first(), true, node.start()..node.end());
            }
        }
        item = w.visit(node.first());
    });
    if node.has("pair") { w.builtin("dict", &[UNKNOWN, item]) } else { w.builtin("list", &[item]) }
}

fn decorated(w: &mut Walker, node: Node) -> ExprId {
    let mut decorators = Vec::new();
    for child in node.children() {
        match child.kind() {
            "function_definition" => _ = definition(w, child, &decorators),
            kind => {
                decorators.extend(child.first().filter(|_| kind == "decorator").map(last_name));
                w.visit(child);
            }
        }
    }
    UNKNOWN
}

fn definition(w: &mut Walker, node: Node, decorators: &[&str]) -> ExprId {
    let scope = home(w);
    let is_method = w.owner == Some(scope) && !decorators.contains(&"staticmethod");
    let name = node.field("name");
    let takes_class = decorators.contains(&"classmethod") || name.is_some_and(|name| name.text() == "__new__");
    let receiver = is_method.then(|| if takes_class { w.own_class() } else { w.this() });
    let is_special = name.map(Node::text).is_some_and(|name| name.ends_with("__") && name != "__init__");
    let is_called_by_name = !is_special && decorators.iter().all(|decorator| PLAIN_DECORATORS.contains(decorator));
    let function = function(w, node, receiver, is_called_by_name);
    fixtures::bind(w, node, scope, function);
    let (kind, value) = if decorators.iter().any(|decorator| decorator.ends_with("property")) {
        (BindingKind::Variable, w.call_with(function, &[]))
    } else if decorators.contains(&"setter") || decorators.contains(&"deleter") {
        (BindingKind::Variable, NOTHING)
    } else {
        (BindingKind::Function, function)
    };
    w.enter(scope, |w| w.define(name, kind, value))
}

fn function(w: &mut Walker, node: Node, mut receiver: Option<ExprId>, is_called_by_name: bool) -> ExprId {
    let outer_usage = std::mem::replace(&mut w.usage, Usage::Value);
    // Defaults are evaluated outside the function.
    node.inside("parameters").for_each(|parameter| _ = w.visit(parameter.field("value")));
    let requested = fixtures::requested(w, node);
    let function = w.function(|w, header| {
        header.generics = type_parameters(w, node);
        // A parameter does not hide what the annotations name, as in `date: date`.
        let from = node.field("body").map_or(0, Node::start);
        let own = if is_called_by_name { w.add(Expr::Scope(w.scope)) } else { UNKNOWN };
        for node in node.inside("parameters") {
            let name = requested.binary_search_by_key(&node.start(), |name| name.start()).map(|at| requested[at]);
            let source = name.map_or(own, |name| fixtures::request(w, own, name));
            parameter(w, header, node, receiver.take(), source, from);
        }
        header.returns = node.field("return_type").map(|returns| w.typed(returns));
        let body = w.visit(node.field("body"));
        if node.kind() == "lambda" {
            w.returned(body);
        }
    });
    w.usage = outer_usage;
    function
}

/// A parameter without a type has that of its arguments if its `function` is given, or that of its fixture if a request
/// for one stands in the function's place.
fn parameter(w: &mut Walker, header: &mut Header, node: Node, receiver: Option<ExprId>, function: ExprId, from: u32) {
    let pattern = if node.kind().ends_with("parameter") { node.first().unwrap_or(node) } else { node };
    let declared = w.typed(node.field("type"));
    match (pattern.kind(), receiver) {
        ("identifier", Some(receiver)) => w.declare(pattern, receiver, 0),
        ("identifier", None) => {
            let default = node.field("value");
            let is_inferred = function != UNKNOWN
                && !header.is_variadic
                && node.field("type").is_none()
                && default.is_none_or(|default| default.kind() == "none");
            let (listed, value) = if is_inferred {
                let passing = if default.is_some() { Passing::Optional } else { Passing::Plain };
                let value = w.add(Expr::Expected { callee: function, argument: header.parameters.len() as u16 });
                (w.labelled(UNKNOWN, pattern.text(), passing), value)
            } else {
                (declared, declared)
            };
            header.parameters.push(listed);
            header.optional = header.optional.saturating_add(default.is_some().into());
            w.declare(pattern, value, from);
        }
        ("list_splat_pattern" | "dictionary_splat_pattern", _) => {
            header.is_variadic = true;
            let value = w.builtin(if pattern.has("*") { "list" } else { "dict" }, &[UNKNOWN, declared]);
            w.declare(pattern.first(), value, 0);
        }
        _ => {}
    }
}

fn type_parameters(w: &mut Walker, node: Node) -> Vec<ExprId> {
    let read = |parameter: Node| {
        let constrained = parameter.child("constrained_type");
        let bound = constrained.map(|constrained| w.visit_type(constrained.last()));
        let generic = w.generic(bound.as_slice());
        w.define(constrained.and_then(Node::first).unwrap_or(parameter), BindingKind::Class, generic)
    };
    node.inside("type_parameters").map(read).collect()
}

fn class(w: &mut Walker, node: Node) -> ExprId {
    let name = node.field("name");
    let class = w.within(ScopeKind::Block, |w| {
        let mut generics = type_parameters(w, node);
        let mut supertypes = Vec::new();
        for base in node.inside("superclasses") {
            let supertype = if base.kind() == "subscript" { w.visit_type(base) } else { w.visit(base) };
            if let Expr::Apply { arguments, .. } = w.expr(supertype) {
                generics.extend(w.items(arguments));
            }
            if base.kind() != "keyword_argument" {
                // Of the classes that a call makes, only Django's managers are known.
                let is_unknown = base.field("function").is_some_and(|maker| last_name(maker) != "from_queryset");
                supertypes.push(if is_unknown { UNKNOWN } else { w.mark(supertype, Usage::Inherit) });
            }
        }
        let outline = Outline { name, generics: &generics, supertypes: &supertypes, is_interface: false };
        w.class(outline, |w| _ = w.visit(node.field("body")))
    });
    w.enter(home(w), |w| w.define(name, BindingKind::Class, class))
}

fn import(w: &mut Walker, node: Node) -> ExprId {
    let scope = home(w);
    let source = node.field("module_name").map(|source| w.module(source.text(), source.start(), Usage::Import));
    if let Some(source) = source.filter(|_| node.has("wildcard_import")) {
        w.glob(scope, source, node.start());
    }
    for item in node.fields("name") {
        let (name, alias) = (item.field("name").unwrap_or(item), item.field("alias"));
        let mut value = match source {
            Some(source) => w.member_at(source, name.text(), name.start(), Usage::Import),
            None => w.module(name.text(), name.start(), Usage::Import),
        };
        let Some(local) = alias.or(name.first()) else { continue };
        if alias.is_none() && local.text() != name.text() {
            // `import a.b` binds `a`.
            value = w.module(local.text(), local.start(), Usage::Implied);
        }
        w.bind_at(scope, (local.text(), local.start()), BindingKind::Alias, value, 0);
    }
    UNKNOWN
}
