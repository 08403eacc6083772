//! `story_path(story)` and `link_to "Read", story` as uses of routes, with the method of the request around them.

use super::NAME;
use crate::frameworks::common::*;
use crate::model::Evidence;
use crate::model::inflection::{plural, underscored};
use crate::model::uses::{BindingKind, Expr, UNKNOWN, Usage};
use crate::model::wiring::{Spelling, WiredLink, Wiring};
use crate::resolve::{Resolver, Unit};
use crate::syntax::lower::Node;

pub const HELPER: Rule = Rule { name: "rails path helper", follow: helper };
/// Its third word is what the variable is called. That of a form has a fourth.
pub const RECORD: Rule = Rule { name: "rails record path", follow: record };

/// Besides modules, the objects that have the helpers.
const HOLDERS: &[&str] =
    &["url_helpers", "helpers", "main_app", "routes", "view", "view_context", "controller", "self"];
/// Calls whose address is fetched.
#[rustfmt::skip]
const FETCHING: &[&str] = &[
    "assert_current_path", "assert_redirected_to", "auto_discovery_link_tag", "have_current_path", "image_tag",
    "visit",
];

pub fn read(code: Code, wiring: &mut Wiring) {
    for node in code.root.descendants() {
        match CallSite::of(node) {
            Some(call) => {
                wiring
                    .links
                    .extend(call.receiver.is_none_or(has_helpers).then(|| to_route(code, node, call.name)).flatten());
                to_record(code, call, wiring);
            }
            None if node.kind() == "identifier" && node.role() != "method" => {
                wiring.links.extend(to_route(code, node, node));
            }
            None => {}
        }
    }
}

fn has_helpers(receiver: Node) -> bool {
    let last = CallSite::of(receiver).map_or(receiver, |call| call.name);
    matches!(last.kind(), "constant" | "scope_resolution") || HOLDERS.contains(&last.text().trim_start_matches('@'))
}

fn to_route(code: Code, whole: Node, name: Node) -> Option<WiredLink> {
    let route = name.text().strip_suffix("_path").or_else(|| name.text().strip_suffix("_url"))?;
    let expr = code.expr(name);
    let (Expr::Name { usage: Usage::Call, .. } | Expr::Member { .. }) = code.facts.uses.expr(expr) else { return None };
    let words = vec![Spelling::of(route), Spelling::of(&method_around(code, whole).unwrap_or_default())];
    Some(WiredLink { expr, words, ..WiredLink::new(HELPER.name, name.span(), &route_key(route)) })
}

/// A variable that is given for an address stands for the routes of its model.
fn to_record(code: Code, call: CallSite, wiring: &mut Wiring) {
    let has_block = call.node.field("block").is_some();
    let is_form = matches!(call.name.text(), "form_with" | "form_for" | "simple_form_for");
    let record = match call.name.text() {
        _ if is_form => call.argument_or(0, "model").filter(|_| call.option("url").is_none()),
        "redirect_to" => call.argument(0),
        "link_to" | "button_to" => call.argument(usize::from(!has_block)),
        _ => None,
    };
    let is_variable = |it: &Node| matches!(it.kind(), "identifier" | "instance_variable");
    let Some(record) = record.filter(is_variable) else { return };
    let name = record.text().trim_start_matches('@');
    let routes = match is_form {
        true => vec![(plural(name), "POST".to_owned()), (name.to_owned(), "PATCH".to_owned())],
        false => vec![(name.to_owned(), method_around(code, record).unwrap_or_default())],
    };
    for (route, method) in routes {
        let words = [&*route, &*method, name].into_iter().chain(is_form.then_some("form")).map(Spelling::of).collect();
        let link = WiredLink::new(RECORD.name, record.span(), &route_key(&route));
        wiring.links.push(WiredLink { expr: code.expr(record), words, ..link });
    }
}

/// The method of the request, link or form that is given an address.
fn method_around(code: Code, address: Node) -> Option<String> {
    let is_passing =
        |it: &Node| matches!(it.kind(), "argument_list" | "pair" | "hash" | "conditional" | "parenthesized_statements");
    let (call, label) = (address.ancestors().find(|it| !is_passing(it)).and_then(CallSite::of)?, label_of(address));
    let in_data = || call.option("data").and_then(|data| entry(data, "turbo_method").or(entry(data, "method")));
    let in_html = || entry(call.option("html")?, "method");
    let said = call.option("method").or_else(in_data).or_else(in_html).map(|it| code.string(it));
    let usual = match (call.name.text(), label) {
        (name, None | Some("fallback_location")) if FETCHING.contains(&name) || name.starts_with("redirect_") => {
            return Some("GET".into());
        }
        (_, Some("location" | "href" | "src")) => Some("GET"),
        (name, None) if METHODS.contains(&name) && call.argument(0)?.span().encloses(address.span()) => {
            return Some(name.into());
        }
        (name, None) if name.starts_with("link_to") => Some("GET"),
        ("button_to" | "form_tag", None) => Some("POST"),
        // A form for a record sends PATCH once that is saved.
        (name, Some("url")) if name.contains("form_") => {
            call.argument_or(0, "model").is_none_or(|it| it.kind() == "simple_symbol").then_some("POST")
        }
        _ => return None,
    };
    said.map_or(usual.map(String::from), |said| said.map(String::from))
}

fn label_of<'t>(value: Node<'t>) -> Option<&'t str> {
    let pair = value.ancestors().take_while(|it| it.kind() != "argument_list").find(|it| it.kind() == "pair")?;
    Some(pair.field("key")?.text().trim_start_matches(':'))
}

fn helper(resolver: &mut Resolver, unit: &Unit, link: &WiredLink) -> Vec<Found> {
    let routes = routes_requested(resolver, unit, NAME, link);
    if routes.is_empty() {
        return routes;
    }
    let uses = unit.uses();
    let is_bare = matches!(uses.expr(link.expr), Expr::Name { .. });
    // What `let` defines is no symbol.
    let own = uses.last_name(link.expr).map_or(&[][..], |name| uses.bindings_of(name));
    let is_bound = is_bare && own.iter().any(|it| it.kind == BindingKind::Function);
    if is_bound || resolver.resolve(unit, link.expr).symbols().next().is_some() {
        return Vec::new();
    }
    // A model has no helpers of its own, and may have a column `image_url`.
    if is_bare && unit.file.path.as_str().contains("app/models/") { as_leads(routes) } else { routes }
}

fn record(resolver: &mut Resolver, unit: &Unit, link: &WiredLink) -> Vec<Found> {
    // A form creates or updates. The views of two actions show which, and a partial serves both.
    let (page, is_form) = (unit.file.path.file_name().split('.').next().unwrap_or_default(), link.words.len() > 3);
    if is_form && matches!((page, link.word(1)), ("new", "PATCH") | ("edit", "POST")) {
        return Vec::new();
    }
    let routes = routes_requested(resolver, unit, NAME, link);
    let is_sent = !is_form || matches!(page, "new" | "edit" | "_form");
    if routes.is_empty() || is_sent && is_of_model(resolver, unit, link, link.word(2)) {
        routes
    } else {
        as_leads(routes)
    }
}

/// Whether the expression of a link is an object of the model that is called `hat_request`.
pub fn is_of_model(resolver: &mut Resolver, unit: &Unit, link: &WiredLink, name: &str) -> bool {
    let value = (link.expr != UNKNOWN).then(|| resolver.resolve(unit, link.expr).value());
    let mut classes = value.iter().flat_map(|value| value.classes()).filter_map(|class| resolver.symbol_of(class));
    classes.any(|(home, class)| underscored(&resolver.unit(home).facts.qualified_name(class)) == name)
}

pub fn as_leads(all: Vec<Found>) -> Vec<Found> {
    let evidence = Evidence::Name { candidates: all.len() as u32 };
    all.into_iter().map(|found| Found { evidence, ..found }).collect()
}
