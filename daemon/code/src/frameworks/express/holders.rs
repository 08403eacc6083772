//! What a name stands for and where a value goes, as the holders of routes.
//!
//! A parameter of a function that may be in another file is a [`Holder::Named`] after the number of the function's
//! expression and its own, which [`locate`](super::routers::locate) reads.

use std::sync::LazyLock;

use regex::Regex;

use crate::frameworks::common::*;
use crate::frameworks::script_names::bindings_for;
use crate::model::SymbolKind;
use crate::model::uses::{Binding, BindingKind, DEFAULT_EXPORT, Expr, NOTHING, UNKNOWN};
use crate::model::wiring::Holder;
use crate::syntax::lower::Node;

pub fn is_name(node: Node) -> bool {
    matches!(node.kind(), "identifier" | "shorthand_property_identifier" | "member_expression")
}

pub fn is_function(node: Node) -> bool {
    matches!(node.kind(), "arrow_function" | "function_expression")
}

pub fn is_import(call: CallSite) -> bool {
    call.receiver.is_none() && (call.is("require") || call.is("import"))
}

pub fn is_router_name(name: &str) -> bool {
    matches!(name, "app" | "router" | "route" | "routes" | "server" | "fastify")
        || ["App", "Router", "Route", "Routes", "_router"].iter().any(|ending| name.ends_with(ending))
}

pub fn is_named_like_router(node: Node) -> bool {
    let name = parts_of_name(node).1;
    name.kind().ends_with("identifier") && is_router_name(name.text())
}

/// Tells `use(config.prefix, router)` from `use(guard, router)`.
pub fn is_named_like_path(node: Node) -> bool {
    static PATH: LazyLock<Regex> = LazyLock::new(|| {
        let words = "prefix|path|url|uri|base|root|endpoint|version|mountpoint";
        Regex::new(&format!(r"(?i:({words})$|^paths?\.)|(^|\.)[A-Z][A-Z0-9_]+$")).expect("a valid pattern")
    });
    is_name(node) && PATH.is_match(node.text())
}

/// Whether a value is read from the environment, or is a prefix that a call gives: `config.get("prefix")`.
pub fn is_setting(value: Node) -> bool {
    static SETTING: LazyLock<Regex> = LazyLock::new(|| {
        let getter = r"([\w.]+\.)?(get\w*|api|route)?(prefix|basepath)\(\)$";
        let lookup = r#"[\w.]+\.get\(['"][\w.:]*(prefix|path)['"]\)$"#;
        Regex::new(&format!(r"(?i-u)^((\w+\.)*env[.\[]|{getter}|{lookup})")).expect("a valid pattern")
    });
    SETTING.is_match(unwrapped(value).text())
}

pub fn offset_of(holder: &Holder) -> Option<u32> {
    if let Holder::At(offset) = *holder { Some(offset) } else { None }
}

/// Stands for the routers that are chosen as the program runs.
pub fn computed() -> Holder {
    Holder::Named("".into())
}

/// Whatever a name or an import leads to.
pub fn found_by(code: Code, node: Node) -> Holder {
    let (object, name) = parts_of_name(unwrapped(node));
    let node = object.filter(|_| name.text() == DEFAULT_EXPORT).map_or(node, unwrapped);
    match code.expr(node) {
        UNKNOWN if CallSite::of(node).is_some_and(is_import) => computed(),
        UNKNOWN => Holder::Top,
        expr => Holder::Expr(expr),
    }
}

/// A parameter of a function that is named, imported or written in place.
pub fn parameter_of(code: Code, function: Node, index: usize) -> Holder {
    if is_function(function) {
        let parameter = function.field("parameter").into_iter().chain(function.inside("parameters")).nth(index);
        return parameter.map_or(Holder::Top, |it| Holder::At(it.field("pattern").unwrap_or(it).start()));
    }
    match found_by(code, function) {
        Holder::Expr(expr) => Holder::Named(format!("{expr} {index}").into()),
        other => other,
    }
}

pub fn holder_of(code: Code, node: Node) -> Holder {
    let uses = &code.facts.uses;
    let is_taken_out = |it: &Binding| {
        let whole = uses.receivers(it.value).last().map(|start| uses.expr(start));
        it.kind == BindingKind::Alias && matches!(whole, Some(Expr::Name { .. } | Expr::Module { .. }))
    };
    let all = bindings_for(uses, code.expr(node));
    if all.first().is_some_and(|it| !is_taken_out(it)) {
        return variable(all, node.start());
    }
    // A router that a base class makes is another in each derived class.
    let is_field = |it: &Binding| it.symbol.is_some_and(|it| code.facts.symbol(it).kind == SymbolKind::Field);
    if let (Some(object), name) = parts_of_name(node)
        && object.kind() == "this"
        && let Some(inner) = code.facts.symbol_at(node.start())
        && let Some(class) = code.facts.chain(inner).find(|&it| code.facts.symbol(it).kind == SymbolKind::Class)
    {
        let span = code.facts.symbol(class).span;
        let own = uses.bindings_of(name.text()).iter().find(|it| span.contains(it.at) && is_field(it));
        return Holder::At(own.map_or(code.facts.symbol(class).name_span.start, |field| field.at));
    }
    found_by(code, node)
}

/// A variable holds a new router each time that it is set, and its first under the name that declares it.
fn variable(all: &[Binding], at: u32) -> Holder {
    let last = all.partition_point(|it| it.at <= at).saturating_sub(1);
    Holder::At(all[if last == 1 && all[0].value == NOTHING { 0 } else { last }].at)
}

/// Whether a name is returned or assigned, other than to an export, which is only another name for it.
pub fn may_be_handed_out(name: Node) -> bool {
    name.ancestors().next().is_some_and(|outer| match outer.kind() {
        "return_statement" => true,
        "arrow_function" => name.role() == "body",
        "variable_declarator" => name.role() == "value",
        "assignment_expression" => name.role() == "right" && !outer.first().is_some_and(is_export),
        _ => false,
    })
}

fn is_export(target: Node) -> bool {
    let is_all = |it: Node| matches!(it.text(), "exports" | "module.exports");
    is_all(target) || target.field("object").is_some_and(is_all)
}

/// The variables, fields and exports that are set to a value, or the function that returns it. Exports come last.
pub fn destinations(code: Code, value: Node) -> Vec<Holder> {
    let (mut all, mut exports, mut inner) = (Vec::new(), Vec::new(), value);
    for outer in value.ancestors() {
        let target = outer.field("left").or(outer.field("name")).or(outer.field("property"));
        match (outer.kind(), inner.role(), target) {
            _ if unwrapped(outer).index() == unwrapped(inner).index() => {}
            ("assignment_expression", "right", Some(target)) if is_export(target) => {
                exports.push(Holder::At(parts_of_name(target).1.start()));
            }
            ("assignment_expression", "right", Some(target)) => {
                let uses = &code.facts.uses;
                all.push(match uses.binding_at(target.start()).filter(|_| target.kind() == "identifier") {
                    Some(own) => variable(uses.bindings_in(own.name, own.scope), own.at),
                    None => holder_of(code, target),
                });
            }
            (kind, role, _) => {
                let function = || code.facts.symbol_at(value.start()).map(|it| code.facts.symbol(it).name_span.start);
                let offset = match (kind, role) {
                    ("variable_declarator" | "public_field_definition" | "field_definition", "value") => {
                        target.map(Node::start)
                    }
                    ("export_statement", _) => outer.child("default").map(Node::start),
                    ("return_statement", _) | ("arrow_function", "body") => function(),
                    _ => None,
                };
                all.extend(offset.map(Holder::At));
                break;
            }
        }
        inner = outer;
    }
    all.into_iter().chain(exports).filter(|it| *it != Holder::Top).collect()
}
