//! The actions of controllers. Each is a route by its attributes and those of its class, or else by a convention.

use rustc_hash::FxHashMap;

use super::conventions::{Action, conventional_paths, has_slugs, slug};
use super::{has_modifier, spelling};
use crate::frameworks::common::*;
use crate::model::wiring::{DeclaredRoute, Holder, Mount, Router, Spelling, Wiring};
use crate::model::{FileFacts, Name, Span, SymbolIndex, SymbolKind};
use crate::resolve::{Resolver, SymbolId, Unit};
use crate::syntax::lower::Node;

pub const CONTROLLERS: Framework = Framework {
    name: "asp.net controllers",
    languages: &["csharp"],
    marks: &["Controller", "Microsoft.AspNetCore.Mvc"],
    read,
    routing: Routing { rule: "asp.net route", settle, ..Routing::NONE },
    ..Framework::NONE
};

/// How many templates and methods one action or class may have.
const MAX_ATTRIBUTES: usize = 16;

struct Controller {
    class: SymbolId,
    area: String,
    prefixes: Vec<String>,
    /// Its actions without a template follow the conventions.
    is_conventional: bool,
}

fn name_of(attribute: CallSite<'_>) -> &str {
    attribute.name.text().strip_suffix("Attribute").unwrap_or(attribute.name.text())
}

fn declaration(code: Code, symbol: SymbolIndex) -> Option<Node> {
    code.root.leaf_at(code.facts.symbol(symbol).name_span.start)?.ancestors().next()
}

fn attributes_of(declaration: Node) -> Vec<CallSite> {
    let lists = declaration.children().filter(|it| it.kind() == "attribute_list");
    lists.flat_map(Node::children).filter_map(CallSite::of_attribute).collect()
}

/// What addresses and views call a method, if it may be an action.
pub fn action_name(code: Code, method: SymbolIndex) -> Option<Name> {
    let (symbol, node) = (code.facts.symbol(method), declaration(code, method)?);
    let attributes = attributes_of(node);
    let is_action = symbol.kind == SymbolKind::Method
        && has_modifier(node, "public")
        && !has_modifier(node, "static")
        && !attributes.iter().any(|&it| name_of(it) == "NonAction");
    let renamed = attributes.iter().find(|&&it| name_of(it) == "ActionName").and_then(|it| it.argument(0));
    let renamed = renamed.and_then(|name| spelling(code, name).literal().map(Name::from));
    is_action.then(|| renamed.unwrap_or_else(|| symbol.name.strip_suffix("Async").unwrap_or(&symbol.name).into()))
}

/// The `Orders` of the `OrdersController` around an offset.
pub fn controller_around(facts: &FileFacts, offset: u32) -> Option<&str> {
    let class = facts.chain(facts.symbol_at(offset)?).map(|it| facts.symbol(it)).find(|it| it.kind.is_type())?;
    class.name.strip_suffix("Controller")
}

fn read(code: Code, wiring: &mut Wiring) {
    for (symbol, index) in code.facts.symbols.iter().zip(0..) {
        match symbol.kind {
            SymbolKind::Class => read_class(code, index, wiring),
            SymbolKind::Method => wiring.routes.extend(actions(code, index).into_iter().flatten()),
            _ => {}
        }
    }
}

fn read_class(code: Code, class: SymbolIndex, wiring: &mut Wiring) {
    let holder = Holder::At(code.facts.symbol(class).name_span.start);
    for attribute in declaration(code, class).map(attributes_of).into_iter().flatten().take(MAX_ATTRIBUTES) {
        let Some(text) = attribute.argument_or(0, "template").map(|it| spelling(code, it)) else { continue };
        match name_of(attribute) {
            "Route" | "RoutePrefix" => {
                wiring.routers.push(Router { holder: holder.clone(), prefix: text, ..Router::default() })
            }
            "Area" => wiring.mounts.push(Mount { child: holder.clone(), prefix: text, ..Mount::default() }),
            _ => {}
        }
    }
}

/// Those without a template of their own need one from their class, or a convention.
fn actions(code: Code, method: SymbolIndex) -> Option<Vec<DeclaredRoute>> {
    let (symbol, node, name) = (code.facts.symbol(method), declaration(code, method)?, action_name(code, method)?);
    let (mut templates, mut bare) = (Vec::new(), Vec::<(String, Span)>::new());
    for attribute in attributes_of(node).into_iter().take(MAX_ATTRIBUTES) {
        let (span, template) = (attribute.node.span(), attribute.argument_or(0, "template"));
        let verb = name_of(attribute).strip_prefix("Http").filter(|it| METHODS.contains(&&*it.to_ascii_lowercase()));
        match (name_of(attribute), verb.map(str::to_ascii_uppercase), template) {
            ("AcceptVerbs", ..) => {
                let verbs = attribute.unlabelled().take(MAX_ATTRIBUTES).filter_map(|it| code.string(it));
                bare.extend(verbs.map(|verb| (verb.to_ascii_uppercase().into(), span)));
                templates.extend(attribute.option("Route").map(|template| (None, template, span)));
            }
            ("Route", _, Some(template)) => templates.push((None, template, span)),
            (_, Some(verb), Some(template)) => templates.push((Some(verb), template, span)),
            (_, Some(verb), None) => bare.push((verb, span)),
            _ => {}
        }
    }
    if bare.is_empty() && templates.is_empty() {
        // Without an attribute, an override is mostly one of the framework's own methods.
        let is_plain = !has_modifier(node, "override") && symbol.name != "Dispose" && !node.has("type_parameter_list");
        controller_around(code.facts, symbol.name_span.start).filter(|_| is_plain)?;
    }
    let route = |verb: &str, template: Option<Node>, span: Span| {
        let name_span = template.map_or(span, Node::span);
        DeclaredRoute {
            method: verb.into(),
            path: template.map(|it| spelling(code, it)).unwrap_or_default(),
            name: name.clone(),
            span,
            name_span,
            needs_router: template.is_none(),
            handlers: vec![own_handler(code.facts, method, name_span)],
            ..DeclaredRoute::default()
        }
    };
    let mut all = Vec::new();
    for (verb, template, span) in &templates {
        let verbs = verb.as_deref().map_or_else(|| bare.iter().map(|(verb, _)| verb.as_str()).collect(), |it| vec![it]);
        let verbs = if verbs.is_empty() { vec![ANY] } else { verbs };
        all.extend(verbs.into_iter().map(|verb| route(verb, Some(*template), *span)));
    }
    if templates.iter().all(|(verb, ..)| verb.is_some()) {
        all.extend(bare.iter().map(|(verb, span)| route(verb, None, *span)));
    }
    all.extend(all.is_empty().then(|| route(ANY, None, symbol.name_span)));
    Some(all)
}

fn settle(resolver: &mut Resolver, unit: &Unit, declared: Vec<DeclaredRoute>) -> Vec<DeclaredRoute> {
    let (mut routes, mut known) = (Vec::new(), FxHashMap::default());
    for route in declared {
        let Some(method) = route.handlers[0].symbol else { continue };
        let Some(class) = unit.facts.symbol(method).parent else { continue };
        for controller in &*known.entry(class).or_insert_with(|| controllers(resolver, (unit.id, class))) {
            let handler = implementation_in(resolver, controller.class, (unit.id, method));
            let (home, mut handlers) = (resolver.unit(handler.0), route.handlers.clone());
            if handler != (unit.id, method) {
                if home.facts.wiring.routes.iter().any(|it| it.handlers.iter().any(|it| it.symbol == Some(handler.1))) {
                    continue;
                }
                handlers = vec![settled_handler(resolver, handler, route.name_span, &route.handlers[0].key)];
            }
            let own = resolver.symbol(controller.class).name.clone();
            let action = Action {
                area: &controller.area,
                controller: own.strip_suffix("Controller").unwrap_or(&own),
                name: &route.name,
            };
            let template = (!route.needs_router).then(|| spelled(resolver, unit, &route.path));
            for mut paths in paths_of(resolver, controller, &action, template.as_deref()) {
                let (path, name) = (Spelling::of(&paths.remove(0)), action.key().into());
                let (other_paths, handlers) = (paths.into_iter().map(Name::from).collect(), handlers.clone());
                routes.push(DeclaredRoute { path, other_paths, name, handlers, needs_router: false, ..route.clone() });
            }
        }
    }
    routes
}

/// For each route of an action, its paths.
fn paths_of(
    resolver: &mut Resolver,
    controller: &Controller,
    action: &Action,
    template: Option<&str>,
) -> Vec<Vec<String>> {
    let place = resolver.unit(controller.class.0).file.path.clone();
    let whole = match template {
        Some(template) if template.starts_with(['/', '~']) || controller.prefixes.is_empty() => {
            vec![template.to_owned()]
        }
        None if controller.prefixes.is_empty() => {
            let paths = Some(conventional_paths(resolver.files, &place, action));
            return Vec::from_iter(paths.filter(|paths| controller.is_conventional && !paths.is_empty()));
        }
        None | Some("") => controller.prefixes.clone(),
        Some(template) => {
            controller.prefixes.iter().map(|it| format!("{}/{template}", it.trim_end_matches('/'))).collect()
        }
    };
    let has_slugs = has_slugs(resolver.files, &place);
    let filled = |path: &String| {
        let mut parts = path.trim_start_matches('~').split('[');
        let mut filled = parts.next().unwrap_or_default().to_owned();
        for part in parts {
            match part.split_once(']').and_then(|(token, rest)| Some((action.value_of(token)?, rest))) {
                Some((value, rest)) => {
                    filled.extend([if has_slugs { slug(value) } else { value.to_owned() }, rest.to_owned()])
                }
                None => filled.extend(["[", part]),
            }
        }
        vec![filled]
    };
    whole.iter().map(filled).collect()
}

/// The controllers that are or derive from a class.
fn controllers(resolver: &mut Resolver, class: SymbolId) -> Vec<Controller> {
    let mut all = Vec::new();
    for (at, &heir) in with_heirs(resolver, class).iter().enumerate() {
        let (home, ancestors) = (resolver.unit(heir.0), lineage(resolver, heir));
        let bases = Vec::from_iter(ancestry(resolver, heir).iter().filter_map(|it| it.library_name().map(Name::from)));
        let has_foreign_base = ancestry(resolver, heir).iter().any(|it| sole_class(it).is_none());
        let has = |names: &[&str]| ancestors.iter().any(|&it| has_attribute(resolver, it, names));
        let is_named = resolver.symbol(heir).name.ends_with("Controller");
        let is_derived = bases.iter().any(|it| it == "Controller" || it == "ControllerBase");
        let imports_mvc = home.uses().names.find("AspNetCore").and(home.uses().names.find("Mvc")).is_some();
        let is_api = has(&["ApiController"]) || bases.iter().any(|it| it == "ApiController");
        let is_controller = is_derived || is_api || imports_mvc && (is_named || has_foreign_base);
        let is_top = resolver.symbol(heir).parent.is_none_or(|it| !home.facts.symbol(it).kind.is_type());
        let is_apart = at > 0 && home.is_test(Some(heir.1));
        if !is_controller || !is_top || is_apart || has(&["NonController"]) || !is_concrete(resolver, heir) {
            continue;
        }
        let area = ancestors.iter().find_map(|&class| {
            let (home, holder) = (resolver.unit(class.0), Holder::At(resolver.symbol(class).name_span.start));
            let mount =
                home.facts.wiring.mounts.iter().find(|it| it.framework == CONTROLLERS.name && it.child == holder)?;
            Some(spelled(resolver, &home, &mount.prefix))
        });
        let prefixes = nearest_prefixes(resolver, &ancestors, CONTROLLERS.name);
        all.push(Controller {
            class: heir,
            area: area.unwrap_or_default(),
            prefixes,
            is_conventional: is_derived && !is_api,
        });
    }
    all
}
