//! What templates include, extend or show as components.

use super::common::*;
use crate::model::uses::Expr;
use crate::model::wiring::{WiredLink, Wiring};
use crate::model::{FileFacts, Name, SymbolIndex};
use crate::resolve::paths::parent;
use crate::resolve::{Resolver, Unit, Value};

const INCLUDE: Rule = Rule { name: "template include", follow };

pub const FRAMEWORKS: &[Framework] = &[
    Framework {
        name: "templates",
        languages: &["jinja", "twig"],
        marks: &["{%"],
        read_text: |_, facts, wiring| read(facts, wiring, template_key),
        rules: &[INCLUDE],
        keys,
        ..Framework::NONE
    },
    Framework {
        name: "blade",
        languages: &["blade"],
        marks: &["@", "<x-"],
        read_text: |_, facts, wiring| read(facts, wiring, |name| template_key(&name.replace('.', "/"))),
        ..Framework::NONE
    },
    Framework {
        name: "script templates",
        languages: &["ejs", "pug", "handlebars"],
        marks: &["include", "extend", "layout", "{{"],
        read_text: |_, facts, wiring| read(facts, wiring, template_key),
        ..Framework::NONE
    },
];

/// The languages know these as imports.
fn read(facts: &FileFacts, wiring: &mut Wiring, key: fn(&str) -> Name) {
    let uses = &facts.uses;
    for import in uses.references().filter(|it| matches!(uses.expr(it.expr), Expr::Module { .. })) {
        let link = WiredLink::new(INCLUDE.name, uses.span_of(import), &key(uses.names.get(import.name)));
        wiring.links.push(WiredLink { expr: import.expr, ..link });
    }
}

/// The keys of every template, whichever framework names it. That of its folder is for an `index`, and for names that
/// are computed.
fn keys(unit: &Unit, symbol: SymbolIndex) -> Vec<Name> {
    if template_of(&unit.facts) != Some(symbol) {
        return Vec::new();
    }
    let path = unit.file.path.as_str();
    parent(path).into_iter().chain([path]).map(template_key).collect()
}

fn follow(resolver: &mut Resolver, unit: &Unit, link: &WiredLink) -> Vec<Found> {
    let Value::Module(file) = resolver.resolve(unit, link.expr).value() else { return Vec::new() };
    Found::sure(resolver, template_of(&resolver.unit(file.unit).facts).map(|symbol| (file.unit, symbol)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lang::tests::Fixture;
    use crate::resolve::Files;

    #[test]
    fn a_template_uses_what_it_includes_and_extends() {
        let page = "{% extends 'shop/base.html' %} <base>\n{% block a %}{% include 'shop/row.html' %} <row>\n\
                    {% endblock %}{% include 'row.html' %}{# {% include 'shop/row.html' %} #}";
        let blade = "@extends('layouts.page') <page>\n<x-menu/> <menu>\n@include('page')";
        let fixture = Fixture::new(&[
            ("templates/cart.html", page),
            ("templates/shop/base.html", "{% block a %}{% endblock %}"),
            ("templates/shop/row.html", "<tr>"),
            ("views/show.blade.php", blade),
            ("views/layouts/page.blade.php", "<p>"),
            ("views/components/menu/index.blade.php", "<ul>"),
        ]);
        fixture.check_wires("shop/base.html", "base");
        fixture.check_wires("shop/row.html", "row");
        fixture.check_wires("layouts/page.blade.php", "page");
        fixture.check_wires("components/menu/index.blade.php", "menu");
        let facts = fixture.facts(&fixture.file("templates/cart.html").unwrap().path).unwrap();
        assert_eq!(facts.symbol_at(page.find("shop/row").unwrap() as u32), template_of(&facts));
    }

    #[test]
    fn a_path_means_the_template_in_the_nearest_folder_of_templates() {
        let fixture = Fixture::new(&[
            ("a/main.py", ""),
            ("a/templates/books/show.html", "<p>"),
            ("a/templates/books/show.txt.j2", "text"),
            ("b/templates/books/show.html", "<p>"),
            ("b/pages/list.html", "<p th:text='${a}'>"),
            ("b/pages/plain.html", "<p>"),
        ]);
        let mut resolver = Resolver::new(&fixture);
        let from = resolver.load(&fixture.file("a/main.py").unwrap());
        let mut check = |path: &str, expected: &[&str]| {
            let line = |it: &Found| format!("{}{}", it.path, if it.evidence.is_lead() { "?" } else { "" });
            assert_eq!(Vec::from_iter(templates_at(&mut resolver, &from, path).iter().map(line)), expected, "{path}");
        };
        let (html, other) = ("a/templates/books/show.html", "b/templates/books/show.html?");
        check("books/show.html", &[html, other]);
        check("books/show", &[html, "a/templates/books/show.txt.j2", other]);
        check("list", &["b/pages/list.html?"]);
        ["show.html", "books/sho", "plain.html", "main", ""].into_iter().for_each(|path| check(path, &[]));
    }

    #[test]
    fn the_engines_of_javascript_find_their_parts_each_in_its_own_way() {
        let ejs = "<%- include('../parts/head', { a }) %> <ejs>\n<% include parts/head.ejs %> <ejs>\n\
                   <%- include('head') %><%# include('../parts/head') %> include('../parts/head')\n\
                   <% // include('../parts/head') %><%- include('../parts/head' + a) %>";
        let pug = "extends /page\r\nblock a\r\n  //- old\r\n    include ../page\r\n  p.\r\n    include ../page\r\n";
        let handlebars = "{{> menu/top a=b}} <hbs>\n{{!-- {{> menu/top}} --}} {{menu/top}} {{> top}}\n\
                          {{#*inline \"own\"}}{{/inline}}{{> own}}";
        let fixture = Fixture::new(&[
            ("views/books/show.ejs", ejs),
            ("views/books/show.pug", pug),
            ("views/books/show.hbs", handlebars),
            ("views/parts/head.ejs", "<p>"),
            ("views/page.pug", "p"),
            ("views/partials/menu/top.hbs", "<p>"),
            ("views/partials/own.hbs", "<p>"),
        ]);
        fixture.check_wires("views/parts/head.ejs:1", "ejs");
        fixture.check_wires("views/partials/menu/top.hbs:1", "hbs");
        fixture.check_wires("views/partials/own.hbs:1", "none");
        let wires = wires_to(&fixture, &fixture.file("views/page.pug").unwrap(), 0, &[]).wires;
        let lines = Vec::from_iter(wires.iter().map(|it| fixture.line(&it.path, it.at.start, it.to.evidence)));
        assert_eq!(lines, ["views/books/show.pug:1 scoped"]);
    }
}
