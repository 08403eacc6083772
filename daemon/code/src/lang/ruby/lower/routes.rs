//! The routes of Rails, each of which calls an action of a controller.

use super::inflection::{camel_case, implied_constant, plural};
use super::macros::option;
use super::{blocks, spelled_name};
use crate::model::Words;
use crate::model::uses::*;
use crate::syntax::lower::{Node, Walker};

const ACTIONS: Words = &["index", "show", "new", "create", "edit", "update", "destroy"];

/// What the blocks around a route say.
#[derive(Clone, Default)]
struct Place {
    /// Empty, or as `admin/`.
    folder: String,
    /// With its folder.
    controller: Option<String>,
}

/// `Rails.application.routes.draw`, or that of an engine.
pub(super) fn draw(w: &mut Walker, call: Node, routes: Node) {
    w.visit(routes);
    let engine = routes.text().strip_suffix("Engine.routes").unwrap_or_default();
    block(w, call, &Place { folder: engine.trim_start_matches(':').replace("::", "/"), controller: None });
}

fn block(w: &mut Walker, call: Node, place: &Place) {
    let Some(block) = call.field("block") else { return };
    if block.field("parameters").is_some() || block.is_too_deep() {
        blocks::block(w, Some(block), None, &|_, _| UNKNOWN);
    } else {
        block.children().for_each(|body| statement(w, body, place));
    }
}

fn statement(w: &mut Walker, node: Node, place: &Place) {
    match (node.kind(), node.field("method").filter(|_| node.field("receiver").is_none())) {
        ("call", Some(method)) => route(w, node, method, place.clone()),
        (
            "body_statement" | "block_body" | "if" | "unless" | "then" | "else" | "if_modifier" | "unless_modifier",
            _,
        ) => {
            node.children().for_each(|inner| statement(w, inner, place));
        }
        _ => _ = w.visit(node),
    }
}

fn route(w: &mut Walker, call: Node, method: Node, mut place: Place) {
    w.name_at(method.text(), method.start(), Usage::Call);
    let named = |key| option(call, key).and_then(spelled_name);
    let names = Vec::from_iter(call.inside("arguments").filter_map(spelled_name));
    let first = |word| names.first().copied().filter(|_| method.text() == word);
    if let Some((module, _)) = named("module").or(first("namespace")) {
        place.folder = format!("{}{module}/", place.folder);
    }
    let controller = named("controller").or(first("controller")).map(|(name, _)| place.inside(name));
    place.controller = controller.clone().or(place.controller);
    let is_understood = match method.text() {
        "resources" | "resource" => {
            for &(name, at) in &names {
                let name = if method.text() == "resource" { plural(name) } else { name.to_owned() };
                place.controller = controller.clone().or_else(|| Some(place.inside(&name)));
                resource(w, call, place.controller.as_deref(), at);
            }
            true
        }
        "get" | "post" | "put" | "patch" | "delete" | "match" | "root" => single_route(w, call, &place),
        word => word == "namespace",
    };
    for argument in call.inside("arguments") {
        let is_plain = spelled_name(argument.field("value").unwrap_or(argument)).is_some();
        if !(is_understood && (is_plain || matches!(blocks::key(argument), Some("only" | "except")))) {
            w.visit(argument);
        }
    }
    block(w, call, &place);
}

impl Place {
    fn inside(&self, controller: &str) -> String {
        controller.strip_prefix('/').map_or_else(|| format!("{}{controller}", self.folder), str::to_owned)
    }
}

fn resource(w: &mut Walker, call: Node, controller: Option<&str>, at: u32) {
    let listed = |key| option(call, key).map(|it| Vec::from_iter(it.children().chain([it]).filter_map(spelled_name)));
    let object = controller_object(w, controller, at);
    if let Some(only) = listed("only") {
        return only.into_iter().for_each(|(action, at)| _ = w.member_at(object, action, at, Usage::Call));
    }
    let left_out = listed("except").unwrap_or_default();
    for action in ACTIONS.iter().filter(|action| left_out.iter().all(|(name, _)| name != *action)) {
        w.member_at(object, action, at, Usage::Unspelled);
    }
}

/// Whether the route names its action.
fn single_route(w: &mut Walker, call: Node, place: &Place) -> bool {
    let texts = call.inside("arguments").filter_map(|it| spelled_name(it.field("value").unwrap_or(it)));
    let mut targets = texts.filter_map(|(text, at)| Some((text.split_once('#')?, at)));
    let (controller, action, at) = match targets.find(|((_, action), _)| is_word(action)) {
        Some(((controller, action), at)) => (Some(place.inside(controller)), action, at + controller.len() as u32 + 1),
        None => {
            let named = option(call, "action").or(option(call, "to")).or(call.inside("arguments").next());
            let Some((action, at)) = named.and_then(spelled_name).filter(|(it, _)| is_word(it)) else { return false };
            (place.controller.clone(), action, at)
        }
    };
    let object = controller_object(w, controller.as_deref(), at);
    w.member_at(object, action, at, Usage::Call);
    true
}

fn is_word(text: &str) -> bool {
    text.starts_with(char::is_lowercase) && text.chars().all(|it| it.is_alphanumeric() || it == '_')
}

fn controller_object(w: &mut Walker, controller: Option<&str>, at: u32) -> ExprId {
    let class = controller.map_or(UNKNOWN, |it| implied_constant(w, &format!("::{}Controller", camel_case(it)), at));
    w.wrap(Expr::Instance, class)
}
