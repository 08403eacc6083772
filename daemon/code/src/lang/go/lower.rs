//! Lowers Go.

use crate::model::uses::*;
use crate::syntax::lower::{Header, Node, Outline, Walker};

pub fn lower(w: &mut Walker, node: Node) -> ExprId {
    match node.kind() {
        "package_clause" => {
            let package = w.namespace(node.first().map_or("", Node::text));
            w.set_kind(FILE_SCOPE, package);
            UNKNOWN
        }
        "import_spec" => import(w, node),
        "identifier" | "package_identifier" => w.name(node),
        "type_identifier" if node.text() == "any" => UNKNOWN,
        "type_identifier" => w.name_at(node.text(), node.start(), Usage::Type),
        "selector_expression" | "qualified_type" => {
            let of = w.visit(node.first());
            w.member(of, node.last())
        }
        "call_expression" => call(w, node),
        "generic_type" | "type_instantiation_expression" => {
            let of = w.visit(node.first());
            w.apply(of, node.field("type_arguments").unwrap_or(node).children().filter(|child| child.role() != "type"))
        }
        "composite_literal" => {
            let value = w.typed(node.field("type"));
            literal(w, node.field("body"), value);
            value
        }
        // `Sum[int](a)` may as well call a generic function.
        "type_conversion_expression" if node.field("type").is_some_and(|class| class.kind() == "generic_type") => {
            let callee = w.visit(node.field("type"));
            w.call(callee, node.field("operand"))
        }
        "type_assertion_expression" | "type_conversion_expression" => {
            w.visit(node.field("operand"));
            w.typed(node.field("type"))
        }
        "index_expression" | "slice_expression" => {
            let of = w.visit_all(node.children()).first().copied().unwrap_or(UNKNOWN);
            if node.kind() == "index_expression" { w.wrap(Expr::Item, of) } else { of }
        }
        "unary_expression" if node.has("<-") => {
            let channel = w.last_value(node);
            w.wrap(Expr::Item, channel)
        }
        "unary_expression"
        | "parenthesized_expression"
        | "pointer_type"
        | "parenthesized_type"
        | "type_elem"
        | "type_constraint"
        | "literal_element" => w.last_value(node),
        "channel_type" | "map_type" => {
            let items: Vec<_> = node.children().map(|item| w.typed(item)).collect();
            w.builtin(if node.kind() == "map_type" { "map" } else { "chan" }, &items)
        }
        "slice_type" | "array_type" | "implicit_length_array_type" => {
            let items: Vec<_> = node.children().map(|item| w.typed(item)).collect();
            w.builtin("list", &items[items.len().saturating_sub(1)..])
        }
        "interpreted_string_literal" => w.string(node.first()),
        "nil" => NOTHING,
        "block"
        | "if_statement"
        | "for_statement"
        | "expression_switch_statement"
        | "expression_case"
        | "default_case"
        | "communication_case" => w.block(node),
        "type_switch_statement" => w.within(ScopeKind::Block, |w| type_switch(w, node)),
        "short_var_declaration" | "receive_statement" if node.has(":=") => {
            variables(w, node.inside("left").collect(), node.field("right"), None, node.end())
        }
        "var_spec" | "const_spec" => {
            let declared = node.field("type").map(|it| w.typed(it));
            spec(w, node, declared)
        }
        "const_declaration" => {
            let mut declared = None;
            for constant in node.children().filter(|child| child.kind() == "const_spec") {
                // One without a value repeats the one before it.
                if constant.field("value").is_some() {
                    declared = constant.field("type").map(|it| w.typed(it));
                }
                spec(w, constant, declared);
            }
            UNKNOWN
        }
        "range_clause" if node.has(":=") => {
            let sequence = w.visit(node.field("right"));
            let values = [w.wrap(Expr::Element, sequence), w.wrap(Expr::Item, sequence)];
            node.inside("left").zip(values).for_each(|(name, value)| w.declare(name, value, node.end()));
            UNKNOWN
        }
        "func_literal" | "function_type" => function(w, node, None),
        "function_declaration" | "method_elem" => {
            let function = function(w, node, None);
            w.define(node.field("name"), BindingKind::Function, function)
        }
        "method_declaration" => method(w, node),
        "type_spec" => {
            let name = node.field("name");
            let class = w.within(ScopeKind::Block, |w| {
                let generics = generics(w, node);
                class(w, name, &generics, node.field("type"))
            });
            w.define(name, BindingKind::Class, class)
        }
        "type_alias" => {
            let value = w.visit_type(node.field("type"));
            w.define(node.field("name"), BindingKind::Class, value)
        }
        "interface_type" if node.first().is_none() => UNKNOWN,
        "struct_type" | "interface_type" => class(w, None, &[], Some(node)),
        _ => w.descend(node),
    }
}

fn import(w: &mut Walker, node: Node) -> ExprId {
    let Some(path) = node.field("path") else { return UNKNOWN };
    let module = w.quoted_module(path);
    match node.field("name") {
        Some(name) if name.kind() == "dot" => w.glob(FILE_SCOPE, module, node.start()),
        Some(name) => _ = w.define(name, BindingKind::Alias, module),
        None => {
            // By convention a package is named after its folder, without a version or a `go-` before it.
            let is_version = |part: &&str| part.strip_prefix('v').is_some_and(|rest| rest.parse::<u32>().is_ok());
            let folder = path.text().trim_matches('"').rsplit('/').find(|part| !is_version(part)).unwrap_or_default();
            let name = folder.trim_start_matches("go-").split(['.', '-']).next().unwrap_or(folder);
            w.bind_at(FILE_SCOPE, (name, path.start()), BindingKind::Alias, module, 0);
        }
    }
    UNKNOWN
}

fn call(w: &mut Walker, node: Node) -> ExprId {
    let callee = w.visit(node.field("function"));
    if let Expr::Item(generic) = w.expr(callee) {
        w.mark(generic, Usage::Call);
    }
    let callee = w.apply(callee, node.inside("type_arguments"));
    let call = w.call(callee, node.inside("arguments"));
    match (node.field("function").map(Node::text), w.expr(call)) {
        (Some("new" | "make" | "append"), Expr::Call { arguments, .. }) if arguments.len > 0 => {
            w.wrap(Expr::Instance, w.items(arguments)[0])
        }
        _ => call,
    }
}

/// The braces of a composite literal. Its keys are fields of `whole`, unless that is a map.
fn literal(w: &mut Walker, body: Option<Node>, whole: ExprId) {
    for element in body.into_iter().flat_map(Node::children) {
        let key = element.field("key").and_then(Node::first);
        let is_map = matches!(w.expr(whole), Expr::Instance(of) if matches!(w.expr(of), Expr::Builtin { .. }));
        match key {
            Some(key) if key.kind() == "identifier" && !is_map => _ = w.member(whole, key),
            _ => _ = w.visit(key),
        }
        let value = element.field("value").unwrap_or(element);
        match value.child("literal_value") {
            None => _ = w.visit(value),
            inner => {
                let item = w.wrap(Expr::Item, whole);
                literal(w, inner, item);
            }
        }
    }
}

fn spec(w: &mut Walker, node: Node, declared: Option<ExprId>) -> ExprId {
    let from = if w.scope == FILE_SCOPE { 0 } else { node.end() };
    variables(w, node.fields("name").collect(), node.field("value"), declared, from)
}

fn variables(w: &mut Walker, names: Vec<Node>, right: Option<Node>, declared: Option<ExprId>, from: u32) -> ExprId {
    let sources: Vec<_> = match right {
        Some(list) if list.kind() == "expression_list" => list.children().collect(),
        single => single.into_iter().collect(),
    };
    let values = w.visit_all(sources.iter().copied());
    let is_spread = names.len() > 1 && matches!(sources[..], [call] if call.kind() == "call_expression");
    for (index, name) in names.into_iter().enumerate() {
        let value = match declared {
            Some(declared) => declared,
            None if is_spread => w.part(values[0], index),
            None => values.get(index).copied().unwrap_or(UNKNOWN),
        };
        w.declare(name, value, from);
    }
    UNKNOWN
}

fn type_switch(w: &mut Walker, node: Node) -> ExprId {
    w.visit(node.field("initializer"));
    let subject = w.visit(node.field("value"));
    for case in node.children().filter(|child| child.kind().ends_with("_case")) {
        let types: Vec<_> = case.fields("type").map(|class| w.typed(class)).collect();
        w.within(ScopeKind::Block, |w| {
            w.declare(node.inside("alias").next(), if let [only] = types[..] { only } else { subject }, 0);
            w.visit(case.child("statement_list"));
        });
    }
    UNKNOWN
}

fn generics(w: &mut Walker, node: Node) -> Vec<ExprId> {
    let mut generics = Vec::new();
    for declaration in node.inside("type_parameters") {
        let bound = w.visit_type(declaration.field("type"));
        for name in declaration.fields("name") {
            let generic = w.generic(&[bound]);
            generics.push(w.define(name, BindingKind::Type, generic));
        }
    }
    generics
}

/// Declares the names of a parameter list, and gives the value of each of its places.
fn parameters(w: &mut Walker, list: Option<Node>) -> Vec<ExprId> {
    let mut values = Vec::new();
    for declaration in list.into_iter().flat_map(Node::children) {
        let mut value = w.typed(declaration.field("type"));
        if declaration.has("...") {
            value = w.builtin("list", &[value]);
        }
        declaration.fields("name").for_each(|name| w.declare(name, value, list.map_or(0, Node::end)));
        values.extend(std::iter::repeat_n(value, declaration.fields("name").count().max(1)));
    }
    values
}

fn function(w: &mut Walker, node: Node, receiver: Option<Node>) -> ExprId {
    w.function(|w, header: &mut Header| {
        header.generics = generics(w, node);
        if receiver.is_some() {
            let this = w.this();
            w.declare(receiver, this, 0);
        }
        header.parameters = parameters(w, node.field("parameters"));
        header.returns = node.field("result").map(|result| match result.kind() {
            "parameter_list" => match &parameters(w, Some(result))[..] {
                [only] => *only,
                several => w.tuple(several),
            },
            _ => w.typed(result),
        });
        w.descend(node.field("body"));
    })
}

fn method(w: &mut Walker, node: Node) -> ExprId {
    let Some(receiver) = node.inside("receiver").next() else { return w.descend(node) };
    w.within(ScopeKind::Block, |w| {
        let class =
            receiver.field("type").map(|class| if class.has("*") { class.first().unwrap_or(class) } else { class });
        for name in class.into_iter().flat_map(|class| class.inside("type_arguments")) {
            let generic = w.generic(&[]);
            w.define(name, BindingKind::Type, generic);
        }
        let target = w.visit_type(class);
        w.within(ScopeKind::Extension { target, implements: UNKNOWN }, |w| {
            let function = function(w, node, receiver.field("name"));
            w.define(node.field("name"), BindingKind::Function, function)
        })
    })
}

/// A type with this structure. What it embeds counts as a supertype, and so does the type that it is defined as.
fn class(w: &mut Walker, name: Option<Node>, generics: &[ExprId], structure: Option<Node>) -> ExprId {
    let is_interface = structure.is_some_and(|structure| structure.kind() == "interface_type");
    let body = if is_interface { structure } else { structure.and_then(|it| it.child("field_declaration_list")) };
    let (members, embedded): (Vec<_>, Vec<_>) =
        body.into_iter().flat_map(Node::children).partition(|member| member.field("name").is_some());
    let embedded: Vec<_> = embedded.iter().filter_map(|member| member.first()).collect();
    let mut supertypes: Vec<_> = embedded.iter().map(|&class| w.visit_as(class, Usage::Inherit)).collect();
    if body.is_none() {
        supertypes.push(w.visit_type(structure));
    }
    w.class(Outline { name, generics, supertypes: &supertypes, is_interface }, |w| {
        for (class, &supertype) in embedded.iter().zip(&supertypes) {
            let class = class.field("type").unwrap_or(*class);
            let value = w.wrap(Expr::Instance, supertype);
            w.define(class.field("name").unwrap_or(class), BindingKind::Variable, value);
        }
        for member in members {
            if is_interface {
                w.visit(member);
            } else {
                let declared = member.field("type").map(|it| w.typed(it));
                variables(w, member.fields("name").collect(), None, declared, 0);
            }
        }
    })
}
