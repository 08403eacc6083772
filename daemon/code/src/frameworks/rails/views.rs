//! The views that actions, mailers and other views render, whether they name them or not.

use super::controllers::{controller, methods};
use super::helpers::{as_leads, is_of_model};
use super::{classes, public_methods};
use crate::frameworks::common::*;
use crate::model::SymbolKind;
use crate::model::inflection::{plural, singular, underscored};
use crate::model::wiring::{Spelling, WiredLink, Wiring};
use crate::resolve::paths::last_part;
use crate::resolve::{Resolver, SymbolId, Unit};
use crate::syntax::lower::Node;

/// The second word of their links says how the name is given: after which keyword, if any.
pub const RENDER: Rule = Rule { name: "rails render", follow };
pub const IMPLICIT: Rule = Rule { name: "rails view", follow };
pub const LAYOUT: Rule = Rule { name: "rails layout", follow };
/// For an action that has a view and no method of its own.
pub const OF_ROUTE: Rule = Rule { name: "rails view of route", follow: of_route };

const VIEWS: &str = "app/views/";
/// How a link gives its name where `render` is given a record.
const RECORD: &str = "record";

pub fn read(code: Code, wiring: &mut Wiring) {
    let link = |rule: &Rule, at: Node, name: &str, keyword| {
        let mut link = template_link(rule.name, at.span(), name);
        link.words.push(Spelling::of(keyword));
        link
    };
    for call in code.calls() {
        let (rule, plain, keywords): (_, _, &[&str]) = match call.name.text() {
            "render" | "render_to_string" => (&RENDER, Some(""), &["partial", "template", "action", "layout"]),
            "assert_template" | "render_template" => (&RENDER, Some("template"), &["partial"]),
            "layout" if call.receiver.is_none() => (&LAYOUT, Some("layout"), &[]),
            "partial!" => (&RENDER, Some("partial"), &["partial"]),
            "mail" if call.option("template_path").is_none() => (&RENDER, None, &["template_name"]),
            _ => (&RENDER, None, &["partial"]),
        };
        let labelled = keywords.iter().filter_map(|&keyword| Some((keyword, call.option(keyword)?)));
        for (keyword, given) in plain.zip(call.argument(0)).into_iter().chain(labelled) {
            if let Some(name) = template_name(code, given).filter(|it| it.contains('/') || !it.contains(HOLE)) {
                // The symbol after `layout` names a method.
                let is_method = call.is("layout") && !is_string(given);
                wiring.links.extend((!is_method).then(|| link(rule, given, &name, keyword)));
            } else if keyword.is_empty() && matches!(given.kind(), "identifier" | "instance_variable") {
                let name = singular(given.text().trim_start_matches('@'));
                wiring.links.push(WiredLink { expr: code.expr(given), ..link(rule, given, &name, RECORD) });
            }
        }
    }
    for (class, symbol, _) in classes(code) {
        let name = &code.facts.symbol(symbol).name;
        let Some(own) = name.strip_suffix("Controller").or(name.ends_with("Mailer").then_some(name)) else { continue };
        if !class.inside("body").filter_map(CallSite::of).any(|call| call.is("layout")) {
            wiring.links.extend(class.child("class").map(|word| link(&LAYOUT, word, &underscored(own), "own layout")));
        }
        for (method, symbol) in public_methods(code, class).filter(|&(method, _)| !always_answers(method)) {
            let action = &code.facts.symbol(symbol).name;
            wiring.links.extend(method.child("def").map(|word| link(&IMPLICIT, word, action, "action")));
        }
    }
}

/// Whether an action renders or redirects by itself on every way to its end.
fn always_answers(method: Node) -> bool {
    let answers = |call: CallSite| match call.name.text() {
        "redirect_to" | "redirect_back" | "head" | "send_data" | "send_file" => true,
        "mail" => call.option("template_name").or(call.option("body")).is_some(),
        "render" => call.arguments().any(|it| !["layout", "status", "locals", "formats"].iter().any(|key| it.is(key))),
        _ => false,
    };
    method.inside("body").filter_map(CallSite::of).any(answers)
}

fn follow(resolver: &mut Resolver, unit: &Unit, link: &WiredLink) -> Vec<Found> {
    let around = unit.facts.symbol_at(link.at.start).into_iter().flat_map(|inner| unit.facts.chain(inner));
    let class = around.into_iter().find(|&it| unit.facts.symbol(it).kind == SymbolKind::Class);
    let mut folders = class.map_or_else(Vec::new, |it| folders(resolver, (unit.id, it)));
    let path = unit.file.path.as_str();
    let is_controller = !folders.is_empty() || path.contains("app/controllers/");
    if let Some((_, view)) = path.split_once(VIEWS) {
        folders = vec![view.rsplit_once('/').map_or("", |(folder, _)| folder).to_owned(), "application".to_owned()];
    }
    // A helper is mostly used by the views of its own controller.
    let helped = path.split_once("app/helpers/").and_then(|(_, helper)| helper.strip_suffix("_helper.rb"));
    let is_guess = helped.is_some() && !link.word(0).contains('/');
    folders.extend(helped.map(str::to_owned));
    let (name, keyword) = (link.word(0), link.word(1));
    let (name, folders) = match keyword {
        RECORD => (format!("_{name}"), vec![plural(name)]),
        "own layout" => (folders.first().cloned().unwrap_or_default(), vec!["layouts".to_owned()]),
        "layout" if is_controller => (name.trim_start_matches("layouts/").to_owned(), vec!["layouts".to_owned()]),
        "template" => (name.to_owned(), [vec![String::new()], folders].concat()),
        _ => {
            let is_partial = keyword == "partial" || matches!(keyword, "" | "layout") && !is_controller;
            let (folder, file) = name.split_at(name.len() - last_part(name).len());
            let mark = if is_partial { "_" } else { "" };
            (format!("{folder}{mark}{file}"), if folder.is_empty() { folders } else { vec![String::new()] })
        }
    };
    let mut found = first_view(resolver, unit, &folders, &name);
    // A module elsewhere may be mixed into a controller.
    if found.is_empty() && keyword.is_empty() && !path.contains("app/") && name.contains('/') {
        found = first_view(resolver, unit, &folders, link.word(0));
    }
    let is_sure =
        keyword != RECORD && !is_guess || keyword == RECORD && is_of_model(resolver, unit, link, link.word(0));
    if is_sure { found } else { as_leads(found) }
}

fn of_route(resolver: &mut Resolver, unit: &Unit, link: &WiredLink) -> Vec<Found> {
    let Some(class) = controller(resolver, unit, link.word(0)) else { return Vec::new() };
    if methods(resolver, unit, class, link.word(1)).iter().any(|&(home, _)| home == class.0) {
        return Vec::new();
    }
    let folders = folders(resolver, class);
    first_view(resolver, unit, &folders, link.word(1))
}

/// Where a controller or a mailer looks for views: in its own folder, and then in those of its bases.
fn folders(resolver: &mut Resolver, class: SymbolId) -> Vec<String> {
    let lineage = lineage(resolver, class);
    let folder = |(home, class): SymbolId| {
        let home = resolver.unit(home);
        let name = home.facts.qualified_name(class);
        let own = name.strip_suffix("Controller").or(name.ends_with("Mailer").then_some(&name))?;
        let by_name = underscored(&own.replace('.', "/"));
        // The path knows of acronyms.
        let by_path =
            home.file.path.as_str().split_once("controllers/").and_then(|it| it.1.strip_suffix("_controller.rb"));
        Some(by_path.filter(|it| it.replace('_', "") == by_name.replace('_', "")).map_or(by_name, str::to_owned))
    };
    lineage.into_iter().filter_map(folder).collect()
}

fn first_view(resolver: &mut Resolver, from: &Unit, folders: &[String], name: &str) -> Vec<Found> {
    let mut each = folders.iter().filter(|_| !name.is_empty()).map(|folder| {
        let mut found = templates_at(resolver, from, &format!("{folder}/{}", name.trim_start_matches('/')));
        found.retain(|it| it.path.as_str().contains(VIEWS));
        found
    });
    each.find(|found| !found.is_empty()).unwrap_or_default()
}
