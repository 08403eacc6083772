//! `route('books.show')` and `view('books.show')`.

use super::NAME;
use crate::frameworks::common::*;
use crate::model::Evidence;
use crate::model::wiring::{Spelling, WiredLink, Wiring};
use crate::resolve::{Resolver, Unit};
use crate::syntax::lower::Node;

pub const ROUTE: Rule =
    Rule { name: "laravel route name", follow: |resolver, unit, link| routes_requested(resolver, unit, NAME, link) };
/// Its second word is the package, if it names one.
pub const VIEW: Rule = Rule { name: "laravel view", follow };

pub fn read(code: Code, wiring: &mut Wiring) {
    for call in code.calls() {
        // The last name in `View`, `view()` and `$this->view`.
        let receiver =
            call.receiver.map(|it| CallSite::of(it).map_or(it.field("name").unwrap_or(it), |call| call.name));
        let receiver = receiver.map(|it| it.text().trim_start_matches(['\\', '$']));
        let mut route = |method: Option<String>| {
            let Some((given, name)) = call.argument(0).and_then(|it| Some((it, code.string(it)?))) else { return };
            let words = vec![Spelling::of(&name), Spelling::of(&method.unwrap_or_default())];
            wiring.links.push(WiredLink { words, ..WiredLink::new(ROUTE.name, given.span(), &route_key(&name)) });
        };
        match (receiver, call.name.text()) {
            // That of a request gives a parameter.
            (None | Some("URL" | "url"), "route" | "signedRoute" | "temporarySignedRoute") => {
                route(method_around(code, call.node));
            }
            (Some("Redirect" | "redirect" | "redirector"), "route" | "signedRoute")
            | (_, "to_route" | "redirectToRoute" | "redirectRoute" | "assertRedirectToRoute") => {
                route(Some("GET".into()))
            }
            (Some("Route"), _) => {}
            (_, "view" | "markdown" | "assertViewIs" | "layout")
            | (Some("View" | "view" | "views" | "viewFactory"), "make") => {
                call.argument_or(0, "view").into_iter().for_each(|name| add_view(code, name, wiring));
            }
            (None, "Content") => {
                let names = ["view", "html", "text", "markdown"].into_iter().filter_map(|key| call.option(key));
                names.for_each(|name| add_view(code, name, wiring));
            }
            _ => {}
        }
    }
}

/// The method of the request that is given an address.
fn method_around(code: Code, address: Node) -> Option<String> {
    let call = CallSite::of(address.ancestors().find(|it| !it.kind().starts_with("argument"))?)?;
    let place = call.unlabelled().position(|it| it.span() == address.span())?;
    match (call.name.text().trim_end_matches("Json"), place) {
        ("redirect" | "assertRedirect" | "intended" | "to" | "visit" | "from", 0) => Some("GET".into()),
        ("json" | "call", 1) => code.string(call.argument(0)?).map(String::from),
        (name, 0) => METHODS.contains(&name).then(|| name.into()),
        _ => None,
    }
}

/// Laravel asks a component or a mail for its view, so whatever makes one uses that.
fn add_view(code: Code, name: Node, wiring: &mut Wiring) {
    let Some(link) = view(code, name) else { return };
    let method = code.facts.symbol_at(name.start()).map(|method| code.facts.symbol(method));
    let class =
        method.filter(|it| ["render", "content", "build", "toMail"].contains(&&*it.name)).and_then(|it| it.parent);
    wiring.links.extend(class.map(|class| WiredLink { at: code.facts.symbol(class).name_span, ..link.clone() }));
    wiring.links.push(link);
}

pub fn view(code: Code, given: Node) -> Option<WiredLink> {
    let name = template_name(code, given)?;
    let (package, name) = name.split_once("::").unwrap_or(("", &name));
    let mut link = template_link(VIEW.name, given.span(), &format!("{}.blade.php", name.replace('.', "/")));
    link.words.push(Spelling::of(package));
    Some(link)
}

/// A view of a package is sure to be ours only in a folder of that name.
fn follow(resolver: &mut Resolver, unit: &Unit, link: &WiredLink) -> Vec<Found> {
    let (mut all, package) = (named_template(resolver, unit, link), link.word(1));
    let is_own = |it: &Found| it.path.folder().split('/').any(|folder| folder.eq_ignore_ascii_case(package));
    if !package.is_empty() && !link.word(0).contains(HOLE) {
        let (own, lead) = (all.iter().filter(|it| is_own(it)).count(), Evidence::Name { candidates: all.len() as u32 });
        all.retain(|it| own == 0 || is_own(it));
        all.iter_mut().for_each(|it| it.evidence = if own == 1 { Evidence::Scoped } else { lead });
    }
    all
}
