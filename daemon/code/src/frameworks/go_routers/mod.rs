//! The routers of Go: net/http, chi, gin, echo, gorilla/mux, Fiber and httprouter.
//!
//! They register routes by calls of one shape, often in a file that imports none of them. So each such call is
//! recorded, with the way that routers take through variables, fields, parameters and results. A call is a route once
//! that way leads back to a library's router.

mod flows;
mod graph;
mod handlers;
mod libraries;
mod shapes;
mod tables;
#[cfg(test)]
mod tests;

use self::graph::{Graph, locate};
use self::libraries::{LIBRARIES, NET_HTTP};
use self::shapes::{Registration, source};
use super::common::*;
use crate::model::Span;
use crate::model::wiring::{DeclaredRoute, Holder, Router, Spelling, Wiring};
use crate::resolve::{Resolver, Unit};

const NAME: &str = "go routers";

#[rustfmt::skip]
const MARKS: &[&str] = &[
    "go-chi/chi", "gin-gonic/gin", "labstack/echo", "gorilla/mux", "gofiber/fiber", "httprouter", "ServeMux",
    ".StripPrefix(", ".Handle(", ".HandleFunc(", ".Group(", ".Route(", ".Mount(", ".PathPrefix(", ".GET(", ".POST(",
    ".PUT(", ".PATCH(", ".DELETE(", ".Any(\"/", ".Get(\"/", ".Post(\"/", ".Put(\"/", ".Patch(\"/", ".Delete(\"/",
    ".ServeHTTP(", "Router(",
];

pub const FRAMEWORKS: &[Framework] = &[
    Framework {
        name: NAME,
        languages: &["go"],
        marks: MARKS,
        read,
        rules: handlers::RULES,
        routing: Routing { settle, locate, ..Routing::NONE },
        ..Framework::NONE
    },
    library::<0>(),
    library::<1>(),
    library::<2>(),
    library::<3>(),
    library::<4>(),
    library::<5>(),
    library::<6>(),
];

/// Records where a file makes or declares the routers of one library.
const fn library<const INDEX: usize>() -> Framework {
    Framework {
        name: LIBRARIES[INDEX].name,
        languages: &["go"],
        marks: LIBRARIES[INDEX].marks,
        read: |code, wiring| {
            let places = libraries::places(code, |path| LIBRARIES[INDEX].has_router(path));
            wiring
                .routers
                .extend(places.iter().map(|it| Router { holder: Holder::At(it.start()), ..Router::default() }));
        },
        routing: Routing { rule: LIBRARIES[INDEX].rule, locate, ..Routing::NONE },
        ..Framework::NONE
    }
}

fn read(code: Code, wiring: &mut Wiring) {
    let is_handler_first = libraries::imported(code).any(|library| library.name == "echo");
    let written = code.calls().filter_map(|call| Registration::of(code, call));
    for registration in written.flat_map(|it| tables::expanded(code, it)) {
        let Registration { call, on, path, row, mut runs, .. } = registration.clone();
        if is_handler_first && !runs.is_empty() {
            runs.rotate_left(1);
        }
        let inline = call.before().filter(|before| before.is("With") || before.is("Use"));
        let runs = Vec::from_iter(inline.into_iter().flat_map(CallSite::unlabelled).chain(runs));
        let is_chained = call.before().is_some() && path.start() > call.name.start();
        let own = Span { start: if is_chained { call.name.start() } else { call.node.start() }, end: call.node.end() };
        let route = DeclaredRoute {
            path: registration.spelling(code),
            on: source(code, on),
            span: row.map_or(own, |row| Span { start: row.start().min(path.start()), end: row.end() }),
            name_span: path.span(),
            owns_text: runs.iter().any(|run| run.descendants().any(|it| it.kind() == "func_literal")),
            handlers: handlers::links(code, &runs, registration.takes_object()),
            ..DeclaredRoute::default()
        };
        wiring
            .routes
            .extend(registration.all_methods(code).into_iter().map(|method| DeclaredRoute { method, ..route.clone() }));
    }
    flows::read(code, wiring);
}

/// Keeps the calls on a router, and gives each to that router's library.
fn settle(resolver: &mut Resolver, unit: &Unit, declared: Vec<DeclaredRoute>) -> Vec<DeclaredRoute> {
    let graph = Graph::of(resolver.files);
    let settled = |mut route: DeclaredRoute| {
        route.framework = match &route.on {
            Holder::Top => NET_HTTP.into(),
            on => graph.library_of(graph.source(resolver, unit, on)?)?,
        };
        // The routes of a router that is mounted here stand for this one.
        if !graph.made(unit, route.name_span.start).is_empty() {
            return None;
        }
        let mut path = spelled(resolver, unit, &route.path);
        if route.method.is_empty() {
            let (method, rest) = path.split_once([' ', '\t']).unwrap_or((ANY, &path));
            route.method = if method.contains(HOLE) { ANY } else { method }.into();
            path = rest.trim_start().to_owned();
        }
        if !path.is_empty() && path.chars().all(|letter| letter == HOLE) {
            return None;
        }
        match route.framework.as_str() {
            NET_HTTP => {
                // A host may come first.
                path.drain(..path.find(['/', HOLE])?);
                path.extend((path.len() > 1 && path.ends_with('/')).then_some('*'));
            }
            // It serves the prefix of its router with and without a slash.
            "chi" | "fiber" if path == "/" => path.clear(),
            _ => {}
        }
        Some(DeclaredRoute { path: Spelling::of(&path), ..route })
    };
    declared.into_iter().filter_map(settled).collect()
}
