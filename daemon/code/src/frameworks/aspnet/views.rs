//! The views that actions and view components return, and the partial views and layouts that views name.

use super::controllers::{action_name, controller_around};
use super::projects::project_of;
use super::spelling;
use crate::frameworks::common::*;
use crate::lang::markup::{Braces, Markup, Token};
use crate::model::wiring::{Spelling, WiredLink, Wiring};
use crate::model::{Evidence, FileFacts, Name, RelPath, Span, Text};
use crate::resolve::paths::{below, folders_around};
use crate::resolve::{Resolver, Unit};

pub const VIEWS: Framework = Framework {
    name: "asp.net views",
    languages: &["csharp", "razor"],
    marks: &[" View(", "Partial", "<partial", "Layout = "],
    read,
    read_text,
    rules: &[VIEW],
    ..Framework::NONE
};

/// Its words are the name of the view and the folder of its controller.
const VIEW: Rule = Rule { name: "razor view", follow };

fn link(at: Span, name: &str, folder: &str) -> WiredLink {
    WiredLink { words: vec![Spelling::of(name), Spelling::of(folder)], ..template_link(VIEW.name, at, name) }
}

fn read(code: Code, wiring: &mut Wiring) {
    for call in code.calls() {
        let given = call.argument_or(0, "viewName");
        let name = given.and_then(|it| spelling(code, it).literal().map(Name::from));
        let at = given.filter(|it| is_string(*it)).unwrap_or(call.name).span();
        match (call.receiver.map_or("", |it| it.text()), call.name.text()) {
            ("" | "this" | "base", "View" | "PartialView") => {
                let Some(method) = code.facts.symbol_at(call.node.start()) else { continue };
                let (own, folder) = match controller_around(code.facts, call.node.start()) {
                    Some(controller) => (action_name(code, method), controller.to_owned()),
                    None if code.facts.uses.names.find("ViewComponent").is_some() => {
                        let class = code.facts.symbol(method).parent.map_or("", |it| &code.facts.symbol(it).name);
                        (
                            Some("Default".into()),
                            format!("Shared/Components/{}", class.trim_end_matches("ViewComponent")),
                        )
                    }
                    None => continue,
                };
                let is_model = name.is_none() && call.arguments().count() < 2;
                let Some(name) = name.or(own.filter(|_| is_model)) else { continue };
                let expr = given.filter(|_| is_model).map(|it| code.expr(it)).unwrap_or_default();
                wiring.links.push(WiredLink { expr, ..link(at, &name, &folder) });
            }
            ("Html", "Partial" | "PartialAsync" | "RenderPartial" | "RenderPartialAsync") | ("", "Partial") => {
                wiring.links.extend(name.map(|name| link(at, &name, "")));
            }
            _ => {}
        }
    }
    let layouts =
        code.root.descendants().filter_map(sides_of_assignment).filter(|(target, _)| target.text() == "Layout");
    wiring.links.extend(layouts.filter_map(|(_, name)| Some(link(name.span(), &code.string(name)?, ""))));
}

fn read_text(text: &Text, facts: &FileFacts, wiring: &mut Wiring) {
    let source = text.as_str();
    for token in Markup::new(source, 0, Braces::None).filter(|_| template_of(facts).is_some()) {
        let Token::Open(tag) = token else { continue };
        let Some(name) = tag.value_of("name", source).filter(|it| tag.is("partial", source) && !it.is_empty()) else {
            continue;
        };
        wiring.links.push(link(Span { start: name.start as u32, end: name.end as u32 }, &source[name], ""));
    }
}

/// Searches as the view engine does: beside a view, in the controller's folder and then in the shared ones, first in the
/// area and then in the project.
fn follow(resolver: &mut Resolver, unit: &Unit, link: &WiredLink) -> Vec<Found> {
    // What was taken for the model is the name of another view.
    if resolver.value(unit, link.expr).library_name() == Some("String") {
        return Vec::new();
    }
    let (name, own) = (link.word(0).trim_end_matches(".cshtml"), link.word(1));
    let places = match name.trim_start_matches('~').strip_prefix('/') {
        Some(whole) => vec![whole.to_owned()],
        None if own.is_empty() => {
            ["", "Shared/", "Views/Shared/", "Pages/Shared/"].map(|folder| format!("{folder}{name}")).into()
        }
        None => [format!("Views/{own}"), format!("Pages/{own}"), "Views/Shared".into(), "Pages/Shared".into()]
            .map(|folder| format!("{folder}/{name}"))
            .into(),
    };
    let project = project_of(resolver.files, &unit.file.path);
    let folders = folders_around(&unit.file).take_while(|folder| folder.len() >= project.len());
    let paths = folders.flat_map(|folder| places.iter().map(move |place| below(folder, place) + ".cshtml"));
    let mut views = paths.filter_map(|path| resolver.files.file(RelPath::root().join(&path).ok()?.as_str()));
    let Some(view) = views.next() else { return Vec::new() };
    let symbol = template_of(&resolver.load(&view).facts);
    Vec::from_iter(symbol.map(|symbol| Found { path: view.path, symbol, evidence: Evidence::Scoped }))
}
