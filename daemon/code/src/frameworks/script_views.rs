//! The templates that the handlers of Express, Koa, Fastify and NestJS render.

use super::common::*;
use crate::model::wiring::{WiredLink, Wiring};
use crate::model::{Evidence, Words};
use crate::resolve::paths::last_part;
use crate::resolve::{Resolver, Unit};

const VIEW: Rule = Rule { name: "rendered view", follow };
/// What handlers call the object that renders. Their files seldom import the framework.
const RENDERERS: Words = &["res", "resp", "response", "reply", "ctx", "app"];
/// What an engine adds to a name that has no extension.
const EXTENSIONS: Words = &["ejs", "pug", "jade", "hbs", "handlebars", "twig", "html"];

pub const FRAMEWORKS: &[Framework] = &[Framework {
    name: "script views",
    languages: &["javascript", "typescript"],
    marks: &[".render(", ".view(", "@Render("],
    read,
    rules: &[VIEW],
    ..Framework::NONE
}];

fn read(code: Code, wiring: &mut Wiring) {
    for name in code.calls().filter(|&call| renders(code, call)).filter_map(|call| call.argument(0)) {
        let choices = match name.kind() {
            "ternary_expression" => name.children().skip(1).collect(),
            _ => vec![name],
        };
        for written in choices {
            let path = template_name(code, written);
            wiring.links.extend(path.map(|path| template_link(VIEW.name, written.span(), &path)));
        }
    }
}

fn renders(code: Code, call: CallSite) -> bool {
    match call.name.text() {
        "Render" => code.imported(code.callee(call)).is_some_and(|it| it == "@nestjs/common.Render"),
        "render" | "view" => {
            // As in `res.status(404).render("missing")`.
            let first = std::iter::successors(Some(call), |it| it.before()).take(4).last();
            first.and_then(|it| it.receiver).is_some_and(|it| RENDERERS.contains(&parts_of_name(it).1.text()))
        }
        _ => false,
    }
}

fn follow(resolver: &mut Resolver, unit: &Unit, link: &WiredLink) -> Vec<Found> {
    let mut all = named_template(resolver, unit, link);
    let is_whole = |it: &Found| it.path.file_name() == last_part(link.word(0));
    all.retain(|it| is_whole(it) || it.path.extension().is_some_and(|own| EXTENSIONS.contains(&own)));
    // A setting says which engine is meant.
    if all.iter().any(|it| it.path.extension() != all[0].path.extension()) {
        let evidence = Evidence::Name { candidates: all.len() as u32 };
        all.iter_mut().for_each(|it| it.evidence = evidence);
    }
    all
}

#[cfg(test)]
mod tests {
    use crate::lang::tests::Fixture;

    #[test]
    fn a_handler_uses_the_template_that_it_renders() {
        let handlers = "\
import { Render } from '@nestjs/common';
export function show(req, res) {
    res.render('books/show', { page: 'books/show' }); // <show>
    res.status(404).render(req.ok ? 'other' : 'books/show.ejs'); // <show>
    res.render(`books/${req.page}`); // <show?>
    res.render('show');
    markdown.render('books/show');
    res.render('about'); // <about?>
    res.render('help');
}
class Books { @Render('books/show') show() {} } // <show>
";
        let views = ["views/books/show.ejs", "views/about.pug", "views/about.hbs", "views/help.html.erb"];
        let fixture = Fixture::new(&[&views.map(|path| (path, "text"))[..], &[("books.ts", handlers)]].concat());
        fixture.check_wires("views/books/show.ejs:1", "show");
        fixture.check_wires("views/about.pug:1", "about");
        fixture.check_wires("views/help.html.erb:1", "none");
    }
}
