//! Lowers C and C++, without running the preprocessor.

use super::definers::Definer;
use crate::model::uses::*;
use crate::syntax::lower::{Node, Outline, Walker};

pub fn lower(w: &mut Walker, node: Node) -> ExprId {
    match node.kind() {
        "translation_unit" => {
            let global = w.namespace("");
            w.set_kind(FILE_SCOPE, global);
            w.descend(node)
        }
        "preproc_include" => node.field("path").map_or(UNKNOWN, |path| {
            w.module(path.text().trim_matches(['"', '<', '>']), path.start() + 1, Usage::Import)
        }),
        "preproc_def" | "preproc_function_def" => macro_body(w, node),
        "identifier" | "field_identifier" => w.name(node),
        "type_identifier" => w.name_at(node.text(), node.start(), Usage::Type),
        "namespace_identifier" => w.name_at(node.text(), node.start(), Usage::Qualifier),
        "qualified_identifier" | "nested_namespace_specifier" => {
            let (qualifier, name) = qualified(w, node);
            member(w, qualifier, name)
        }
        "template_type" | "template_function" => member(w, None, node),
        "field_expression" => {
            let of = w.visit(node.field("argument"));
            let of = if node.has("->") && !node.has("this") { w.wrap(Expr::Pointee, of) } else { of };
            node.field("field").map_or(UNKNOWN, |field| member(w, Some(of), field))
        }
        "field_designator" => w.member(UNKNOWN, node.first()),
        "call_expression" | "new_expression" => call(w, node),
        // It may be a base class or the class itself, as well as a field.
        "field_initializer" => {
            let class = w.visit(node.first());
            let constructor = w.constructor(class, node.first().map(last_name));
            let arguments = node.children().skip(1).filter(|list| list.kind() != "template_argument_list");
            w.visit(node.child("template_argument_list"));
            w.call(constructor, arguments.flat_map(Node::children))
        }
        "compound_literal_expression" if !node.has("type_descriptor") => {
            let object = w.typed(node.field("type"));
            construct_from(w, object, node.field("value"))
        }
        "cast_expression" | "compound_literal_expression" => {
            let value = w.typed(node.field("type"));
            initializer(w, node.field("value"), value);
            value
        }
        // `*p` is an element if `p` is an iterator. Arrays and pointers are taken for what they hold.
        "subscript_expression" | "pointer_expression" if !node.has("&") => {
            let of = w.visit_all(node.children()).first().copied().unwrap_or(UNKNOWN);
            w.wrap(Expr::Item, of)
        }
        "pointer_expression"
        | "parenthesized_expression"
        | "conditional_expression"
        | "dependent_type"
        | "trailing_return_type" => w.last_value(node),
        "type_descriptor" => w.visit_type(node.field("type")),
        "this" => w.this(),
        "null" => NOTHING,
        // It suits a `const char *` better than a `std::string`.
        "string_literal" => {
            w.string(node.first());
            w.builtin("char", &[])
        }
        "number_literal" => w.builtin("number", &[]),
        "true" | "false" => w.builtin("bool", &[]),
        "primitive_type" if node.text() == "void" => UNKNOWN,
        "primitive_type" | "sized_type_specifier" => w.builtin(node.text(), &[]),
        "compound_statement" | "for_statement" | "if_statement" | "while_statement" | "catch_clause" => w.block(node),
        "return_statement" => {
            let value = w.last_value(node);
            w.returned(value)
        }
        "for_range_loop" => w.within(ScopeKind::Block, |w| {
            let sequence = w.visit(node.field("right"));
            let value = declared(w, node).unwrap_or_else(|| w.wrap(Expr::Element, sequence));
            node.field("declarator").inspect(|&declarator| variable(w, declarator, value));
            w.visit(node.field("body"))
        }),
        "parameter_declaration" | "optional_parameter_declaration" => {
            w.visit(node.field("default_value"));
            let value = declared(w, node).unwrap_or(UNKNOWN);
            node.field("declarator").inspect(|&declarator| variable(w, declarator, value));
            value
        }
        "declaration" | "field_declaration" | "function_definition" => declaration(w, node, w.scope, &[]),
        "lambda_expression" => {
            w.visit(node.field("captures"));
            function(w, node, node.field("declarator"), None, &[])
        }
        "template_declaration" => template(w, node),
        "struct_specifier" | "class_specifier" | "union_specifier" | "enum_specifier" => class(w, node, w.scope, &[]),
        "enumerator" => {
            w.visit(node.field("value"));
            w.define(node.field("name"), BindingKind::Variable, UNKNOWN)
        }
        "type_definition" | "alias_declaration" => alias(w, node, w.scope),
        "namespace_definition" => {
            // The members of an inline or unnamed namespace are those of the one around it.
            let name = node.field("name").filter(|_| !node.has("inline"));
            let Some(namespace) = name.map(|name| w.namespace(name.text())) else {
                return w.descend(node.field("body"));
            };
            w.within(namespace, |w| w.descend(node.field("body")))
        }
        "namespace_alias_definition" => {
            let value = w.visit(node.last());
            w.define(node.field("name"), BindingKind::Alias, value)
        }
        "using_declaration" => using(w, node),
        "attribute_specifier" | "attribute_declaration" | "destructor_name" => UNKNOWN,
        _ => w.descend(node),
    }
}

fn call(w: &mut Walker, node: Node) -> ExprId {
    let function = node.field("function").or(node.field("type"));
    let callee = w.visit(function);
    let call = w.call(callee, node.inside("arguments"));
    if let Some(maker) = function.map(last_name).filter(|name| matches!(name.text(), "make_unique" | "make_shared"))
        && let (Expr::Apply { arguments: types, .. }, Expr::Call { arguments, .. }) = (w.expr(callee), w.expr(call))
    {
        let callee = w.constructor(w.items(types)[0], maker);
        w.add(Expr::Call { callee, arguments });
    }
    call
}

/// The `c` of `a::b::c<d>`.
fn last_name(path: Node) -> Node {
    std::iter::successors(Some(path), |outer| outer.field("name")).last().unwrap_or(path)
}

/// A macro's body is not parsed, so a name that it seems to call, or that it consists of, is no more than a lead.
fn macro_body(w: &mut Walker, node: Node) -> ExprId {
    let Some(body) = node.field("value") else { return UNKNOWN };
    let text = body.text();
    let is_in_name = |letter: char| letter.is_alphanumeric() || letter == '_';
    let code = text.split("//").next().unwrap_or(text).trim_end().trim_end_matches(')');
    let is_one_name = code.trim_start_matches(['(', '&', ' ']).chars().all(is_in_name);
    let callees = text.match_indices('(').map(|(open, _)| text[..open].trim_end());
    for before in callees.chain(is_one_name.then_some(code)) {
        let start = before.trim_end_matches(is_in_name).len();
        if before[start..].starts_with(|letter: char| !letter.is_ascii_digit()) {
            w.text_at(&before[start..], body.start() + start as u32);
        }
    }
    UNKNOWN
}

/// Visits the `a::b` of `a::b::c`, and gives `c`.
fn qualified<'t>(w: &mut Walker, mut node: Node<'t>) -> (Option<ExprId>, Node<'t>) {
    let mut qualifier = None;
    while let ("qualified_identifier" | "nested_namespace_specifier", Some(rest)) = (node.kind(), node.last()) {
        qualifier = Some(match node.first().filter(|scope| scope.index() != rest.index()) {
            Some(scope) => {
                let scope = member(w, qualifier, scope);
                w.mark(scope, Usage::Qualifier)
            }
            None => w.add(Expr::Global),
        });
        node = rest;
    }
    (qualifier, node)
}

/// A name, perhaps with template arguments, on its own or as a member.
fn member(w: &mut Walker, of: Option<ExprId>, node: Node) -> ExprId {
    let node = if node.kind() == "dependent_name" { node.first().unwrap_or(node) } else { node };
    let name = if node.kind().starts_with("template_") { node.field("name").unwrap_or(node) } else { node };
    let expr = match of {
        Some(of) if name.kind().ends_with("identifier") && name.first().is_none() => w.member(of, name),
        _ if name.kind().starts_with("template_") => UNKNOWN,
        _ => w.visit(name),
    };
    w.apply(expr, node.inside("arguments"))
}

/// A value of the type that a declaration begins with; none for `auto`.
pub fn declared(w: &mut Walker, declaration: Node) -> Option<ExprId> {
    declaration.field("type").filter(|class| class.kind() != "placeholder_type_specifier").map(|class| w.typed(class))
}

/// A declarator and those inside it, down to the name.
pub fn layers<'t>(declarator: Node<'t>) -> impl Iterator<Item = Node<'t>> {
    std::iter::successors(Some(declarator), |outer| match outer.kind() {
        "reference_declarator" | "parenthesized_declarator" | "variadic_declarator" => outer.last(),
        "attributed_declarator" => outer.first(),
        _ => outer.field("declarator"),
    })
}

/// Declares what a declarator names, if that is not a function. `value` has the type that stands before it.
pub fn variable(w: &mut Walker, declarator: Node, value: ExprId) {
    let (name, value) = declarator_value(w, declarator, value);
    let from = if w.enclosing(|kind| matches!(kind, ScopeKind::Function(_))).is_some() { name.start() } else { 0 };
    match name.kind() {
        "identifier" | "field_identifier" => w.declare(name, value, from),
        "structured_binding_declarator" => {
            for (index, name) in name.children().enumerate() {
                let part = w.part(value, index);
                w.declare(name, part, from);
            }
        }
        _ => _ = w.visit(name),
    }
}

pub fn declarator_value<'t>(w: &mut Walker, declarator: Node<'t>, mut value: ExprId) -> (Node<'t>, ExprId) {
    for layer in layers(declarator) {
        w.visit(layer.field("size"));
        if layer.kind() == "function_declarator" {
            value = function(w, layer, Some(layer), Some(value), &[]);
        }
    }
    (layers(declarator).last().unwrap_or(declarator), value)
}

/// Visits what `whole` is initialised with, so that `.field = a` names one of its fields.
pub fn initializer(w: &mut Walker, node: Option<Node>, whole: ExprId) -> ExprId {
    let Some(list) = node.filter(|node| node.kind() == "initializer_list") else { return w.visit(node) };
    for item in list.children() {
        let part = item.fields("designator").fold(whole, |of, designator| match designator.kind() {
            "field_designator" => w.member(of, designator.first()),
            _ => {
                w.descend(designator);
                of
            }
        });
        initializer(w, if item.kind() == "initializer_pair" { item.field("value") } else { Some(item) }, part);
    }
    UNKNOWN
}

/// Functions are bound in `home`, which is not the current scope if they have template parameters.
fn declaration(w: &mut Walker, node: Node, home: ScopeId, generics: &[ExprId]) -> ExprId {
    if let Some(function) = defined_by_macro(w, node) {
        return function;
    }
    let declared = declared(w, node);
    w.visit(node.field("default_value"));
    for declarator in node.fields("declarator") {
        let path: Vec<Node> = layers(declarator).collect();
        let is_local = w.enclosing(|kind| kind != ScopeKind::Block).map(|scope| w.kind_of(scope));
        let is_local = matches!(is_local, Some(ScopeKind::Function(_))) && node.kind() == "declaration";
        match path[..] {
            [.., signature, name] if signature.kind() == "function_declarator" && is_local => {
                local_object(w, node, signature, name, declared.unwrap_or(UNKNOWN));
            }
            [.., signature, name] if signature.kind() == "function_declarator" => {
                let (qualifier, name) = qualified(w, name);
                let extension = qualifier.map(|target| ScopeKind::Extension { target, implements: UNKNOWN });
                let extension = extension.map(|kind| w.open(Some(w.scope), kind));
                let scope = extension.unwrap_or(w.scope);
                let function = w.enter(scope, |w| function(w, node, Some(signature), declared, generics));
                let name = name.field("name").unwrap_or(name);
                w.bind_at(extension.unwrap_or(home), (name.text(), name.start()), BindingKind::Function, function, 0);
            }
            _ => {
                let source = declarator.field("value").or(node.field("value"));
                let is_object = matches!(path[..], [_, _]) && !declarator.has("=");
                let assigned = match declared.filter(|_| is_object && declarator.kind() == "init_declarator") {
                    Some(object) => construct_from(w, object, source),
                    None => initializer(w, source, declared.unwrap_or(UNKNOWN)),
                };
                variable(w, declarator, declared.unwrap_or(assigned));
                w.visit(node.field("body"));
            }
        }
    }
    UNKNOWN
}

/// None for any other declaration.
fn defined_by_macro(w: &mut Walker, node: Node) -> Option<ExprId> {
    let (start, signature) = (node.field("type")?.start(), node.field("declarator")?);
    let definer = Definer::behind(node.text(), (signature.start() - node.start()) as usize)?;
    w.name_at(definer.word, start, Usage::Call);
    let mut scope = w.scope;
    if let Some(owner) = definer.owner.clone().filter(|_| definer.is_method()) {
        let target = w.name_at(&node.text()[owner.clone()], node.start() + owner.start as u32, Usage::Type);
        scope = w.open(Some(scope), ScopeKind::Extension { target, implements: UNKNOWN });
    }
    Some(w.enter(scope, |w| function(w, node, Some(signature), Some(UNKNOWN), &[])))
}

/// Records that declaring `object` calls a constructor.
fn construct(w: &mut Walker, object: ExprId, arguments: &[ExprId]) {
    if let Expr::Instance(class) = w.expr(object) {
        w.mark(class, Usage::Call);
        w.call_with(class, arguments);
    }
}

/// Visits the parentheses or braces that `object` is made from.
fn construct_from(w: &mut Walker, object: ExprId, list: Option<Node>) -> ExprId {
    match list.filter(|list| list.kind().ends_with("_list") && !list.has("initializer_pair")) {
        Some(list) => {
            let arguments: Vec<_> = list.children().map(|item| initializer(w, Some(item), object)).collect();
            construct(w, object, &arguments);
        }
        None => _ = initializer(w, list, object),
    }
    object
}

/// Inside a function, `Cart cart(items);` has the form of a prototype. A real one adds nothing to the global name.
fn local_object(w: &mut Walker, declaration: Node, signature: Node, name: Node, object: ExprId) {
    let is_argument = |parameter: Node| {
        let is_named =
            parameter.field("declarator").is_some_and(|it| layers(it).any(|layer| layer.kind() == "identifier"));
        parameter.field("type").is_some_and(|it| it.kind().ends_with("identifier"))
            && (!is_named || parameter.text().ends_with(')'))
    };
    let parameters: Vec<Node> = signature.inside("parameters").collect();
    if parameters.is_empty()
        || declaration.child("storage_class_specifier").is_some_and(|word| word.text() == "extern")
        || !parameters.iter().copied().all(is_argument)
    {
        w.within(ScopeKind::Block, |w| w.visit_all(parameters));
        return;
    }
    let mut arguments = Vec::new();
    for parameter in &parameters {
        let is_call = parameter.text().ends_with(')');
        let value = w.visit_as(parameter.field("type"), if is_call { Usage::Call } else { Usage::Value });
        w.visit(parameter.field("declarator"));
        arguments.push(if parameter.field("declarator").is_some() { UNKNOWN } else { value });
    }
    construct(w, object, &arguments);
    w.declare(name, object, name.start());
}

pub fn function(
    w: &mut Walker,
    node: Node,
    signature: Option<Node>,
    returns: Option<ExprId>,
    generics: &[ExprId],
) -> ExprId {
    w.function(|w, header| {
        header.generics = generics.to_vec();
        let list = signature.and_then(|signature| signature.field("parameters"));
        for parameter in list.into_iter().flat_map(Node::children).filter(|parameter| parameter.text() != "void") {
            let value = w.visit(parameter);
            if !parameter.kind().starts_with("variadic") {
                header.parameters.push(value);
            }
            header.optional = header.optional.saturating_add(parameter.has("=").into());
        }
        header.is_variadic = list.is_some_and(|list| list.text().contains("..."));
        let trailing = signature.and_then(|signature| signature.child("trailing_return_type"));
        header.returns = trailing.map(|trailing| w.typed(trailing)).or(returns);
        w.visit(node.child("field_initializer_list"));
        w.descend(node.field("body"));
    })
}

fn template(w: &mut Walker, node: Node) -> ExprId {
    let home = w.scope;
    w.within(ScopeKind::Block, |w| {
        let read = |parameter: Node| {
            let name = parameter.child("type_identifier").filter(|_| parameter.kind().contains("type_parameter"));
            w.visit(if name.is_some() { parameter.field("default_type") } else { Some(parameter) });
            let generic = w.generic(&[]);
            w.define(name, BindingKind::Class, generic)
        };
        let generics: Vec<_> = node.inside("parameters").map(read).collect();
        for item in node.children().filter(|child| child.role() != "parameters") {
            match item.kind() {
                "declaration" | "field_declaration" | "function_definition" => declaration(w, item, home, &generics),
                "struct_specifier" | "class_specifier" => class(w, item, home, &generics),
                "alias_declaration" => alias(w, item, home),
                _ => w.visit(item),
            };
        }
    });
    UNKNOWN
}

fn class(w: &mut Walker, node: Node, home: ScopeId, generics: &[ExprId]) -> ExprId {
    let Some(body) = node.field("body") else { return w.visit_type(node.field("name")) };
    let name = node.field("name").map(|name| qualified(w, name).1).map(|name| name.field("name").unwrap_or(name));
    let bases = node.child("base_class_clause").into_iter().flat_map(Node::children);
    let bases = bases.filter(|base| base.kind() != "access_specifier");
    let supertypes: Vec<_> = bases.map(|base| w.visit_as(base, Usage::Inherit)).collect();
    let class = w.class(Outline { name, generics, supertypes: &supertypes, is_interface: false }, |w| {
        w.descend(body);
    });
    // The names of a plain `enum`, and the fields of an unnamed `union`, are also names of the scope around it.
    let is_plain_enum = node.kind() == "enum_specifier" && !node.has("class") && !node.has("struct");
    if is_plain_enum {
        for enumerator in body.children() {
            w.define(enumerator.field("name"), BindingKind::Variable, UNKNOWN);
        }
    } else if name.is_none() && w.owner == Some(w.scope) {
        w.glob(w.scope, class, node.start());
    }
    w.enter(home, |w| w.define(name, BindingKind::Class, class))
}

fn alias(w: &mut Walker, node: Node, home: ScopeId) -> ExprId {
    let class = w.visit_type(node.field("type"));
    let tag = node.field("type").and_then(|class| class.field("name")).map(Node::text);
    for declarator in node.fields("declarator").chain(node.field("name")) {
        let (name, value) = declarator_value(w, declarator, class);
        // `typedef struct a a` would be defined by itself.
        let value = if tag == Some(name.text()) && node.kind() == "type_definition" { NOTHING } else { value };
        w.bind_at(home, (name.text(), name.start()), BindingKind::Class, value, 0);
    }
    UNKNOWN
}

fn using(w: &mut Walker, node: Node) -> ExprId {
    let Some(path) = node.last() else { return UNKNOWN };
    let (qualifier, name) = qualified(w, path);
    let value = member(w, qualifier, name);
    w.mark(value, Usage::Import);
    if node.has("namespace") {
        w.glob(w.scope, value, node.end());
    } else if w.owner != Some(w.scope) {
        w.define(name, BindingKind::Alias, value);
    }
    UNKNOWN
}
