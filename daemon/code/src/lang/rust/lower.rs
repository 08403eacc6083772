//! Lowers Rust. The arguments of macros are left to `macros`.

pub mod macros;

use crate::model::uses::*;
use crate::syntax::lower::{Header, Node, Outline, Walker};

pub fn lower(w: &mut Walker, node: Node) -> ExprId {
    match node.kind() {
        "identifier" | "type_identifier" | "self" | "super" | "crate" => path_start(w, node),
        "scoped_identifier" | "scoped_type_identifier" => {
            let Some(path) = node.field("path") else { return w.visit(node.field("name")) };
            let of = qualifier(w, path);
            let member = w.member(of, node.field("name"));
            let is_type = node.kind() == "scoped_type_identifier";
            w.mark(member, if is_type { Usage::Type } else { Usage::Callable })
        }
        "field_expression" => {
            let of = w.visit(node.field("value"));
            let is_position = node.has("integer_literal");
            let member = w.member(of, node.field("field"));
            w.mark(member, if is_position { Usage::Implied } else { Usage::Value })
        }
        "call_expression" => {
            let mut callee = w.visit(node.field("function"));
            if node.has("parenthesized_expression") {
                // `(self.run)()` calls a field, even if there is a method of that name.
                callee = w.union(&[callee, NOTHING]);
            }
            w.call(callee, node.inside("arguments"))
        }
        "generic_function" | "generic_type" | "generic_type_with_turbofish" => {
            let of = w.visit(node.first());
            w.apply(of, node.inside("type_arguments").filter(|argument| argument.kind() != "lifetime"))
        }
        "macro_invocation" => macros::invocation(w, node),
        "macro_definition" => macros::definition(w, node),
        "attribute" => macros::attribute(w, node),
        "struct_expression" => struct_expression(w, node),
        "string_literal" => w.string(node.first()),
        "integer_literal" | "float_literal" => w.builtin("number", &[]),
        "primitive_type" => w.builtin(node.text(), &[]),
        "array_expression" => w.sequence(node),
        "array_type" => {
            w.visit(node.field("length"));
            let item = w.typed(node.field("element"));
            w.builtin("list", &[item])
        }
        "tuple_expression" | "tuple_type" => {
            let parts = w.visit_all(node.children());
            w.tuple(&parts)
        }
        "reference_expression"
        | "unary_expression"
        | "parenthesized_expression"
        | "reference_type"
        | "pointer_type"
        | "dynamic_type"
        | "abstract_type"
        | "bracketed_type"
        | "type_binding"
        | "unsafe_block"
        | "async_block"
        | "else_clause"
        | "higher_ranked_trait_bound"
        | "qualified_type" => w.last_value(node),
        "bounded_type" | "trait_bounds" | "match_block" => {
            let parts = w.visit_all(node.children().filter(|part| part.kind() != "lifetime"));
            w.union(&parts)
        }
        "try_expression" => {
            let of = w.visit(node.first());
            w.wrap(Expr::Unwrapped, of)
        }
        "index_expression" => match w.visit_all(node.children())[..] {
            [of, _] if node.has("range_expression") => of,
            [of, _] => w.wrap(Expr::Item, of),
            _ => UNKNOWN,
        },
        "await_expression" => {
            let of = w.visit(node.first());
            w.wrap(Expr::Await, of)
        }
        "type_cast_expression" => {
            w.visit(node.field("value"));
            w.typed(node.field("type"))
        }
        "return_expression" | "break_expression" | "continue_expression" => {
            w.descend(node);
            NOTHING
        }
        // A block that ends in a statement gives no value to the `if` or `match` around it.
        "expression_statement" if node.has(";") => {
            w.descend(node);
            NOTHING
        }
        "expression_statement" => w.last_value(node),
        "block" | "while_expression" => w.block(node),
        "if_expression" => {
            let then = w.within(ScopeKind::Block, |w| {
                w.visit(node.field("condition"));
                w.visit(node.field("consequence"))
            });
            let otherwise = w.visit(node.field("alternative"));
            w.union(&[then, otherwise])
        }
        "let_declaration" | "let_condition" => {
            let value = w.visit(node.field("value"));
            let value = node.field("type").map_or(value, |declared| w.typed(declared));
            w.visit(node.field("alternative"));
            pattern(w, node.field("pattern"), value, node.end());
            UNKNOWN
        }
        "for_expression" => {
            let sequence = w.visit(node.field("value"));
            let element = w.wrap(Expr::Element, sequence);
            w.within(ScopeKind::Block, |w| {
                pattern(w, node.field("pattern"), element, 0);
                w.visit(node.field("body"))
            })
        }
        "match_expression" => {
            let subject = w.visit(node.field("value"));
            let arms: Vec<_> = node.inside("body").map(|arm| match_arm(w, arm, subject)).collect();
            w.union(&arms)
        }
        "closure_expression" | "function_type" => function(w, node),
        "function_item" | "function_signature_item" => {
            let function = function(w, node);
            w.define(node.field("name"), BindingKind::Function, function)
        }
        "const_item" | "static_item" | "field_declaration" => {
            w.visit(node.field("value"));
            let value = w.typed(node.field("type"));
            w.define(node.field("name"), BindingKind::Variable, value)
        }
        "ordered_field_declaration_list" => {
            for (position, field) in node.fields("type").enumerate() {
                let value = w.typed(field);
                w.bind_at(w.scope, (&position.to_string(), node.start()), BindingKind::Variable, value, 0);
            }
            UNKNOWN
        }
        "struct_item" | "union_item" | "enum_item" | "trait_item" => type_item(w, node),
        "enum_variant" => variant(w, node),
        "type_item" | "associated_type" => {
            let value = w.within(ScopeKind::Block, |w| {
                generics(w, node);
                w.visit_type(node.field("type").or(node.field("bounds")))
            });
            w.define(node.field("name"), BindingKind::Type, value)
        }
        "impl_item" => w.within(ScopeKind::Block, |w| {
            generics(w, node);
            let target = w.visit_type(node.field("type"));
            let implements = w.visit_type(node.field("trait"));
            w.mark(implements, Usage::Inherit);
            w.within(ScopeKind::Extension { target, implements }, |w| w.descend(node.field("body")))
        }),
        "source_file" | "declaration_list" => items(w, node),
        "mod_item" => module(w, node, &[]),
        "use_declaration" => {
            use_tree(w, node.field("argument"), None);
            UNKNOWN
        }
        "extern_crate_declaration" => node.field("alias").map_or(UNKNOWN, |alias| {
            let root = use_path(w, node.field("name"), None).unwrap_or(UNKNOWN);
            if w.scope == FILE_SCOPE {
                w.bind_at(FILE_SCOPE, (&extern_name(alias.text()), alias.start()), BindingKind::Alias, root, 0);
            }
            w.define(alias, BindingKind::Alias, root)
        }),
        "lifetime" | "label" | "visibility_modifier" => UNKNOWN,
        _ => w.descend(node),
    }
}

/// The name under which a file binds what `extern crate .. as` gives to its whole crate. No code can spell it.
pub fn extern_name(name: &str) -> String {
    format!("::{name}")
}

fn enclosing_module(w: &Walker) -> ScopeId {
    w.enclosing(|kind| kind == ScopeKind::Module).unwrap_or(FILE_SCOPE)
}

/// The first name of a path, or a name on its own.
pub fn path_start(w: &mut Walker, node: Node) -> ExprId {
    match node.text() {
        "self" | "Self" => w.this(),
        "crate" | "$crate" => w.module("crate", node.start(), Usage::Implied),
        "super" if enclosing_module(w) == FILE_SCOPE => w.module("super", node.start(), Usage::Implied),
        "super" => w.enter(enclosing_module(w), |w| w.name_at("super", node.start(), Usage::Implied)),
        "None" => NOTHING,
        "_" => UNKNOWN,
        _ if node.kind() == "type_identifier" => w.name_at(node.text(), node.start(), Usage::Type),
        _ => w.name(node),
    }
}

/// What stands before a `::`.
pub fn qualifier(w: &mut Walker, path: Node) -> ExprId {
    if path.text() == "self" {
        return w.add(Expr::Scope(enclosing_module(w)));
    }
    let expr = w.visit(path);
    w.mark(expr, Usage::Qualifier)
}

fn struct_expression(w: &mut Walker, node: Node) -> ExprId {
    let class = w.visit(node.field("name"));
    let value = w.wrap(Expr::Instance, class);
    for field in node.inside("body") {
        let shorthand = field.last().filter(|_| field.kind() == "shorthand_field_initializer");
        w.member(value, field.field("field").or(shorthand));
        w.descend(field);
    }
    value
}

fn match_arm(w: &mut Walker, arm: Node, subject: ExprId) -> ExprId {
    let Some(guarded) = arm.field("pattern") else { return w.visit(arm) };
    w.within(ScopeKind::Block, |w| {
        pattern(w, guarded.first().filter(|first| first.role() != "condition"), subject, 0);
        w.visit(guarded.field("condition"));
        w.visit(arm.field("value"))
    })
}

fn pattern(w: &mut Walker, node: Option<Node>, value: ExprId, from: u32) {
    let Some(node) = node else { return };
    match node.kind() {
        // A name in capitals is a constant or a variant, by a convention that the compiler warns about.
        "identifier" if !node.text().starts_with(char::is_uppercase) => w.declare(node, value, from),
        "tuple_pattern" | "tuple_struct_pattern" => {
            let constructor = w.visit(node.field("type"));
            let parts = node.tokens().skip_while(|token| token.kind() != "(").skip(1);
            for (index, part) in (0..u16::MAX).zip(parts.filter(|token| !matches!(token.kind(), "," | ")"))) {
                let part_value = w.add(Expr::Part { of: value, constructor, index });
                pattern(w, Some(part), part_value, from);
            }
        }
        "struct_pattern" => {
            let class = w.visit(node.field("type"));
            let whole = w.wrap(Expr::Instance, class);
            for field in node.children().filter(|child| child.kind() == "field_pattern") {
                let field_value = w.member(whole, field.field("name"));
                match field.field("pattern") {
                    None => w.declare(field.field("name"), field_value, from),
                    inner => pattern(w, inner, field_value, from),
                }
            }
        }
        "slice_pattern" => {
            let item = w.wrap(Expr::Item, value);
            node.children().for_each(|part| pattern(w, Some(part), item, from));
        }
        "mut_pattern" | "ref_pattern" | "reference_pattern" | "or_pattern" | "captured_pattern" => {
            node.children().for_each(|part| pattern(w, Some(part), value, from));
        }
        "self" => {}
        _ => _ = w.visit(node),
    }
}

/// Binds the type parameters of an item in the current scope, with the bounds of its `where` clause.
fn generics(w: &mut Walker, item: Node) -> Vec<ExprId> {
    let parameters = || item.inside("type_parameters").filter(|parameter| parameter.kind() != "lifetime_parameter");
    let predicates = item.child("where_clause").into_iter().flat_map(Node::children);
    let mut bounds: Vec<(&str, ExprId)> = Vec::new();
    for holder in parameters().chain(predicates) {
        w.visit_all(holder.field("left").into_iter().chain(holder.field("default_type")));
        if let (Some(subject), Some(list)) = (holder.first(), holder.field("bounds")) {
            bounds.push((subject.text(), w.visit_type(list)));
        }
    }
    let bind = |name: Node| {
        let own: Vec<_> =
            bounds.iter().filter(|(subject, _)| *subject == name.text()).map(|(_, bound)| *bound).collect();
        let generic = w.generic(&own);
        w.define(name, BindingKind::Type, generic)
    };
    parameters().filter_map(|parameter| parameter.field("name")).map(bind).collect()
}

fn function(w: &mut Walker, node: Node) -> ExprId {
    let passed = w.passed_to(node);
    let read = |w: &mut Walker, header: &mut Header| {
        header.generics = generics(w, node);
        let is_parameter = |token: &Node| !matches!(token.kind(), "(" | ")" | "|" | "," | "attribute_item");
        for parameter in node.field("parameters").into_iter().flat_map(Node::tokens).filter(is_parameter) {
            let (name, value) = match parameter.kind() {
                "self_parameter" => continue,
                "parameter" if parameter.has("self") => continue,
                "parameter" => (parameter.field("pattern"), w.typed(parameter.field("type"))),
                _ if node.kind() == "function_type" => (None, w.typed(parameter)),
                _ => (Some(parameter), passed(w, header.parameters.len())),
            };
            header.parameters.push(value);
            pattern(w, name, value, 0);
        }
        let declared = node.field("return_type").map(|returns| w.typed(returns));
        let body = w.visit(node.field("body"));
        header.returns = declared.or((node.kind() == "closure_expression").then_some(body));
    };
    w.function(read)
}

fn type_item(w: &mut Walker, node: Node) -> ExprId {
    let name = node.field("name");
    let class = w.within(ScopeKind::Block, |w| {
        let generics = generics(w, node);
        let supertypes: Vec<_> = node.inside("bounds").map(|bound| w.visit_as(bound, Usage::Inherit)).collect();
        let is_interface = node.kind() == "trait_item";
        let outline = Outline { name, generics: &generics, supertypes: &supertypes, is_interface };
        w.class(outline, |w| _ = w.visit(node.field("body")))
    });
    w.define(name, BindingKind::Class, class)
}

fn variant(w: &mut Walker, node: Node) -> ExprId {
    let (name, this) = (node.field("name"), w.this());
    w.visit(node.field("value"));
    let value = match node.field("body") {
        None => this,
        Some(fields) if fields.kind() == "field_declaration_list" => {
            w.class(Outline { name, supertypes: &[this], ..Outline::default() }, |w| _ = w.descend(fields))
        }
        Some(fields) => w.function(|w, header| {
            header.parameters = fields.fields("type").map(|field| w.typed(field)).collect();
            header.returns = Some(this);
        }),
    };
    w.define(name, BindingKind::Class, value)
}

/// Visits a list of items, in which the attributes before a module may say where its file is.
fn items(w: &mut Walker, list: Node) -> ExprId {
    let mut attributes = Vec::new();
    for item in list.children() {
        if item.kind() == "attribute_item" {
            attributes.extend(item.first());
            continue;
        }
        attributes_of(w, item, &attributes);
        match item.kind() {
            "mod_item" => module(w, item, &attributes),
            _ => w.visit(item),
        };
        attributes.clear();
    }
    w.visit_all(attributes);
    UNKNOWN
}

/// Those of a function see its parameters, as `#[instrument(fields(id = order.id))]` does, and its name is no use there.
fn attributes_of(w: &mut Walker, item: Node, attributes: &[Node]) {
    let has_names = |attribute: &Node| attribute.field("arguments").is_some() && attribute.text().contains('=');
    if !item.has("parameters") || !attributes.iter().any(has_names) {
        w.visit_all(attributes.iter().copied());
        return;
    }
    w.within(ScopeKind::Block, |w| {
        let mut pending: Vec<Node> = item.inside("parameters").filter_map(|it| it.field("pattern")).collect();
        pending.extend(item.field("name"));
        while let Some(part) = pending.pop() {
            pending.extend(part.children());
            if part.kind().ends_with("identifier") && !part.text().starts_with(char::is_uppercase) {
                w.bind_at(w.scope, (part.text(), attributes[0].start()), BindingKind::Variable, UNKNOWN, 0);
            }
        }
        w.visit_all(attributes.iter().copied());
    });
}

/// The string in `#[path = ".."]`, or in `#[cfg_attr(unix, path = "..")]`.
fn path_in(attribute: Node) -> Option<Node> {
    let tokens: Vec<Node> = attribute.field("arguments").unwrap_or(attribute).tokens().collect();
    let is_path = |it: &&[Node]| it[0].text() == "path" && it[1].text() == "=" && it[2].kind() == "string_literal";
    let is_read = attribute.first().is_some_and(|name| matches!(name.text(), "path" | "cfg_attr"));
    tokens.windows(3).find(is_path).filter(|_| is_read).map(|it| it[2])
}

/// The files of a module that has no body here: any of those that its attributes name, or else the one of its name.
fn module_files(w: &mut Walker, name: Node, attributes: &[Node]) -> ExprId {
    let mut files: Vec<_> = attributes.iter().filter_map(|&it| path_in(it)).map(|it| w.quoted_module(it)).collect();
    if attributes.iter().any(|attribute| attribute.first().is_some_and(|it| it.text() == "path")) {
        // Its name still leads to the file.
        w.name_at(name.text(), name.start(), Usage::Import);
    } else {
        files.push(w.module(name.text(), name.start(), Usage::Import));
    }
    w.union(&files)
}

fn module(w: &mut Walker, node: Node, attributes: &[Node]) -> ExprId {
    let Some(name) = node.field("name") else { return UNKNOWN };
    let module = match node.field("body") {
        None => module_files(w, name, attributes),
        Some(body) => {
            let outer = w.add(Expr::Scope(enclosing_module(w)));
            // A module does not see the names around it.
            let scope = w.open(None, ScopeKind::Module);
            w.bind_at(scope, ("super", body.start()), BindingKind::Type, outer, 0);
            w.enter(scope, |w| w.visit(body));
            w.add(Expr::Scope(scope))
        }
    };
    w.define(name, BindingKind::Type, module)
}

/// The path that `node` makes of `prefix`.
fn use_path(w: &mut Walker, node: Option<Node>, prefix: Option<ExprId>) -> Option<ExprId> {
    let Some(node) = node else { return prefix };
    Some(match (node.kind(), prefix) {
        ("scoped_identifier", _) => {
            let of = use_path(w, node.field("path"), prefix);
            return use_path(w, node.field("name"), of);
        }
        ("self", Some(prefix)) => prefix,
        ("super", Some(of)) => w.member_at(of, "super", node.start(), Usage::Implied),
        (_, Some(of)) => {
            w.mark(of, Usage::Qualifier);
            w.member_at(of, node.text(), node.start(), Usage::Import)
        }
        ("identifier", None) => w.visit_as(node, Usage::Import),
        (_, None) => qualifier(w, node),
    })
}

fn use_tree(w: &mut Walker, node: Option<Node>, prefix: Option<ExprId>) {
    let Some(node) = node else { return };
    match node.kind() {
        "use_list" => node.children().for_each(|item| use_tree(w, Some(item), prefix)),
        "scoped_use_list" => {
            let prefix = use_path(w, node.field("path"), prefix);
            use_tree(w, node.field("list"), prefix);
        }
        "use_wildcard" => {
            let module = use_path(w, node.first(), prefix).unwrap_or(UNKNOWN);
            w.mark(module, Usage::Qualifier);
            w.glob(w.scope, module, node.end());
        }
        kind => {
            let path = if kind == "use_as_clause" { node.field("path") } else { Some(node) };
            let value = use_path(w, path, prefix).unwrap_or(UNKNOWN);
            match (node.field("alias"), w.expr(value)) {
                (Some(alias), _) => _ = w.define(alias, BindingKind::Alias, value),
                (None, Expr::Member { name, at, .. }) => {
                    let name = w.spelling(name).to_owned();
                    w.bind_at(w.scope, (&name, at), BindingKind::Alias, value, 0);
                }
                _ => {}
            }
        }
    }
}
