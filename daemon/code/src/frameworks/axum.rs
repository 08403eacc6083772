//! axum. A router is a value that each call hands on, so a route belongs to where its chain ends up: a variable, the
//! result of a function, or the argument of `nest`.

use std::sync::LazyLock;

use regex::Regex;
use rustc_hash::FxHashSet;

use super::common::*;
use crate::model::Span;
use crate::model::uses::{BindingKind, Reference};
use crate::model::wiring::{DeclaredRoute, Holder, Mount, Spelling, Wiring};
use crate::resolve::{Resolver, Unit};
use crate::syntax::lower::Node;

pub const FRAMEWORKS: &[Framework] = &[Framework {
    name: "axum",
    languages: &["rust"],
    marks: &["Router", "axum"],
    read,
    routing: Routing { rule: "axum route", settle, ..Routing::NONE },
    ..Framework::NONE
}];

/// The methods of a router that add none of its routes.
const SETTINGS: &[&str] = &["layer", "route_layer", "with_state", "fallback", "fallback_service", "clone", "into"];
/// How many calls are looked at to tell whether a chain builds a router, or to find its methods.
const MAX_LOOK_BACK: usize = 16;

struct Reader<'t, 'w> {
    code: Code<'t>,
    wiring: &'w mut Wiring,
    read: FxHashSet<u32>,
    /// Expressions that give a router, each with where that goes.
    pending: Vec<(Node<'t>, Holder)>,
}

fn read(code: Code, wiring: &mut Wiring) {
    let mut reader = Reader { code, wiring, read: FxHashSet::default(), pending: Vec::new() };
    for node in code.root.descendants() {
        if let Some((value, function)) = returned_router(node) {
            reader.follow(value, Holder::At(function.start()));
        } else if CallSite::of(node).is_some_and(builds) && !reader.read.contains(&node.index()) {
            let mut around =
                node.ancestors().take_while(|it| !matches!(it.kind(), "function_item" | "closure_expression"));
            match around.find_map(|it| Some((it.kind(), sides_of_assignment(it)?))) {
                Some(("let_declaration", (name, value))) => reader.follow(value, Holder::At(name.start())),
                Some((_, (name, value))) => reader.follow(value, code.holder(name)),
                None => {}
            }
            reader.follow(node, Holder::Top);
        }
    }
}

/// The body or a `return` of a function whose result is a router, with the name of that function.
fn returned_router(node: Node) -> Option<(Node, Node)> {
    let (value, function) = match node.kind() {
        "function_item" => (node.field("body")?, node),
        "return_expression" => {
            (node.first()?, node.ancestors().find(|it| matches!(it.kind(), "function_item" | "closure_expression"))?)
        }
        _ => return None,
    };
    function.field("return_type").filter(|it| it.text().contains("Router"))?;
    Some((value, function.field("name")?))
}

fn is_method(call: CallSite) -> bool {
    call.name.kind() == "field_identifier"
}

fn builds(call: CallSite) -> bool {
    let arguments = match call.name.text() {
        "route" | "route_service" | "nest" | "nest_service" => 2,
        "merge" | "routes" => 1,
        _ => return false,
    };
    is_method(call) && call.arguments().count() == arguments
}

fn chain(call: Option<CallSite>) -> impl Iterator<Item = CallSite> {
    std::iter::successors(call, |call| call.before()).take(MAX_LOOK_BACK)
}

impl<'t> Reader<'t, '_> {
    fn follow(&mut self, node: Node<'t>, into: Holder) {
        self.pending.push((node, into));
        while let Some((node, into)) = self.pending.pop() {
            // A new walk, as a chain is as deep as it is long.
            let Some(node) = unwrapped(node).descendants().next().filter(|it| self.read.insert(it.index())) else {
                continue;
            };
            let inner = match node.kind() {
                "block" | "else_clause" => Vec::from_iter(node.last()),
                "expression_statement" if !node.has(";") => Vec::from_iter(node.first()),
                "if_expression" => Vec::from_iter(node.fields("consequence").chain(node.fields("alternative"))),
                "match_expression" => node.inside("body").filter_map(|arm| arm.field("value")).collect(),
                "identifier" => {
                    let variable = self.code.holder(node);
                    self.pending.extend(self.code.assigned(node).map(|value| (value, variable.clone())));
                    self.mount(variable, &into, Spelling::default());
                    continue;
                }
                _ => CallSite::of(node).map_or_else(Vec::new, |call| self.call(call, &into)),
            };
            self.pending.extend(inner.into_iter().map(|inner| (inner, into.clone())));
        }
    }

    fn mount(&mut self, child: Holder, parent: &Holder, prefix: Spelling) {
        if child != *parent {
            self.wiring.mounts.push(Mount { child, parent: parent.clone(), prefix, ..Mount::default() });
        }
    }

    /// Gives the routers whose routes the result has too.
    fn call(&mut self, call: CallSite<'t>, into: &Holder) -> Vec<Node<'t>> {
        let (code, mut inner) = (self.code, Vec::from_iter(call.receiver.filter(|_| is_method(call))));
        match (call.name.text(), call.argument(0), call.argument(1)) {
            ("merge", other, None) if is_method(call) => inner.extend(other),
            ("nest", Some(prefix), Some(child)) if is_method(call) => {
                self.mount(Holder::At(call.name.start()), into, code.spelling(prefix));
                self.pending.push((child, Holder::At(call.name.start())));
            }
            ("routes", Some(list), None) if list.kind() == "macro_invocation" => self.described_routes(list, into),
            (_, Some(path), Some(target)) if builds(call) => self.routes(call, path, target, into),
            (name, ..) if SETTINGS.contains(&name) => {}
            (name, ..) => {
                // A function of ours that makes a router, or adds to the one that it is given.
                self.mount(Holder::Expr(code.callee(call)), into, Spelling::default());
                let is_router = |it: &Node<'t>| chain(CallSite::of(code.assigned(*it).unwrap_or(*it))).any(builds);
                inner.extend(call.unlabelled().filter(|it| matches!(name, "Ok" | "Some") || is_router(it)));
            }
        }
        inner
    }

    fn routes(&mut self, call: CallSite<'t>, path: Node<'t>, target: Node<'t>, into: &Holder) {
        let (code, mut spelling) = (self.code, self.code.spelling(path));
        if spelling.literal() == Some("/") {
            // Below a prefix, it is that prefix without a slash.
            spelling = Spelling::default();
        }
        spelling.push(if call.is("nest_service") { "/*" } else { "" });
        let mut methods = Vec::from_iter(
            chain(CallSite::of(code.assigned(target).unwrap_or(target))).filter_map(|it| self.method(it)),
        );
        if methods.is_empty() && !call.is("route") {
            methods.push((ANY.into(), target));
        }
        for (method, handler) in methods.into_iter().rev() {
            let layered = chain(CallSite::of(handler)).take_while(|it| SETTINGS.contains(&it.name.text())).last();
            let handler = layered.and_then(|it| it.receiver).map_or(handler, unwrapped);
            let named = CallSite::of(handler).map_or(handler, |maker| maker.name);
            self.wiring.routes.push(DeclaredRoute {
                method: method.into(),
                path: spelling.clone(),
                on: into.clone(),
                span: Span { start: call.name.start(), end: call.node.end() },
                name_span: path.span(),
                owns_text: matches!(handler.kind(), "closure_expression" | "block"),
                handlers: Vec::from_iter(named_handler(code, named)),
                ..DeclaredRoute::default()
            });
        }
    }

    /// utoipa's `routes!(list, add)`. Method and path stay empty, as each handler's attribute has them.
    fn described_routes(&mut self, list: Node<'t>, into: &Holder) {
        let tokens = Vec::from_iter(list.child("token_tree").into_iter().flat_map(Node::tokens));
        for name in tokens.windows(2).filter(|pair| matches!(pair[1].kind(), "," | ")")).map(|pair| pair[0]) {
            self.wiring.routes.extend(named_handler(self.code, name).map(|handler| DeclaredRoute {
                on: into.clone(),
                span: name.span(),
                name_span: name.span(),
                handlers: vec![handler],
                ..DeclaredRoute::default()
            }));
        }
    }

    /// For `get(handler)` under any name that it is imported by, and for `on(MethodFilter::GET, handler)`.
    fn method(&self, call: CallSite<'t>) -> Option<(String, Node<'t>)> {
        let import = self.code.binding(call.name).filter(|it| it.kind == BindingKind::Alias);
        let name = import.and_then(|it| self.code.facts.uses.last_name(it.value)).unwrap_or(call.name.text());
        let (method, handler) = match name.trim_end_matches("_service") {
            "on" => (parts_of_name(call.argument(0)?).1.text(), call.argument(1)?),
            method => (method, call.argument(0)?),
        };
        let is_known = METHODS.iter().chain(&["any", "trace", "connect"]).any(|it| it.eq_ignore_ascii_case(method));
        is_known.then(|| (method.to_ascii_uppercase(), handler))
    }
}

/// The file has to name the crate, or to get its `Router` from a module that does.
fn settle(resolver: &mut Resolver, unit: &Unit, mut declared: Vec<DeclaredRoute>) -> Vec<DeclaredRoute> {
    let is_its_router = |it: Reference| {
        let value = resolver.resolve(unit, it.expr).value();
        value.plain().library_path().is_some_and(|path| path.starts_with("axum."))
    };
    let is_used = ["axum", "utoipa_axum"].iter().any(|name| unit.uses().names.find(name).is_some())
        || unit.uses().references_to("Router").take(2).any(is_its_router);
    declared.retain(|route| is_used && spelled(resolver, unit, &route.path) != HOLE.to_string());
    let whole = |route: DeclaredRoute| match route.method.is_empty() {
        true => described(resolver, unit, &route).unwrap_or_default(),
        false => vec![route],
    };
    declared.into_iter().flat_map(whole).collect()
}

/// The routes that `#[utoipa::path(get, path = "/notes")]` gives a handler.
fn described(resolver: &mut Resolver, unit: &Unit, route: &DeclaredRoute) -> Option<Vec<DeclaredRoute>> {
    static ATTRIBUTE: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r#"(?s)\bpath\s*\((.*?)\bpath\s*=\s*"([^"]*)""#).expect("a valid pattern"));
    let handler = sole_symbol(resolver, unit, route.handlers.first()?.expr)?;
    let text = resolver.files.text(&resolver.unit(handler.0).file.path)?;
    let (_, [before, path]) = ATTRIBUTE.captures(text.slice(resolver.symbol(handler).signature))?.extract();
    let methods = before.split([',', '(', ')']).map(str::trim).filter(|word| METHODS.contains(word));
    let path = Spelling::of(if path == "/" { "" } else { path });
    let route = |method: &str| DeclaredRoute {
        method: method.to_ascii_uppercase().into(),
        path: path.clone(),
        ..route.clone()
    };
    Some(methods.map(route).collect())
}

#[cfg(test)]
mod tests {
    use crate::lang::tests::{Fixture, repeated};

    const MANIFEST: (&str, &str) = ("Cargo.toml", "[package]\nname = \"shop\"\n[dependencies]\naxum = \"0.8\"\n");

    #[test]
    fn prefixes_are_composed_through_variables_and_functions() {
        let main = r#"
            use axum::{Router, routing::{get, post as send}};
            mod notes;
            async fn health() {}
            fn main() {
                let api = notes::routes().unwrap();
                let mut open = Router::new().route("/health", get(health).head(health.layer(limit)));
                if debug { open = open.route("/debug", send(|| async {})); }
                let app = Router::new().nest("/api", Router::new().nest("/notes", api).merge(open));
                let app = app.route("/", get(health)).layer(trace);
                serve(app);
            }"#;
        let notes = r#"
            use super::*;
            async fn list() {}
            async fn remove() {}
            fn with_remove(router: Router) -> Router { router.route("/:id", axum::routing::delete(remove)) }
            pub fn routes() -> Option<Router> { Some(with_remove(Router::new().route("/", get(list)))) }
            #[cfg(test)]
            mod tests {
                fn app() -> Router { Router::new().nest("/t", super::routes().unwrap()) }
            }"#;
        let expected = [
            "GET /api/health -> health",
            "HEAD /api/health -> health",
            "POST /api/debug",
            "GET / -> health",
            "DELETE /api/notes/{id} -> remove",
            "GET /api/notes -> list",
        ];
        assert_eq!(Fixture::new(&[MANIFEST, ("src/main.rs", main), ("src/notes.rs", notes)]).routes(), expected);
    }

    #[test]
    fn a_prefix_from_a_setting_comes_second() {
        let main = r#"use axum::*;
            fn app(path: &str) -> Router {
                let routes = Router::new().route("/a", get(a));
                if path.is_empty() { routes } else { Router::new().nest(path, routes) }
            }"#;
        assert_eq!(Fixture::new(&[MANIFEST, ("src/main.rs", main)]).routes(), ["GET /a"]);
    }

    #[test]
    fn utoipa_takes_method_and_path_from_the_handler() {
        let main = r#"use utoipa_axum::{router::OpenApiRouter, routes};
            mod notes {
                #[utoipa::path(method(get, head), path = "/{id}", responses((status = 200)))]
                pub fn show() {}
            }
            fn plain() {}
            fn app() -> OpenApiRouter {
                OpenApiRouter::new().nest("/notes", OpenApiRouter::new().routes(routes!(notes::show, plain)))
            }"#;
        let expected = ["GET /notes/{id} -> notes.show", "HEAD /notes/{id} -> notes.show"];
        assert_eq!(Fixture::new(&[MANIFEST, ("src/main.rs", main)]).routes(), expected);
    }

    #[test]
    fn another_router_gives_no_route() {
        let own =
            "use crate::web::{Router, get};\nfn a() {}\nfn app() -> Router { Router::new().route(\"/a\", get(a)) }";
        let actix = "// not axum\nfn a() {}\nfn app() { App::new().route(\"/a\", web::get().to(a)); }";
        assert!(Fixture::new(&[("src/main.rs", own), ("src/b.rs", actix)]).routes().is_empty());
    }

    #[test]
    fn a_long_chain_has_all_its_routes() {
        let routes = repeated(300, |n| format!(".route(\"/r{n}\", get(a))"));
        let main = format!("use axum::*;\nfn app() -> Router {{ Router::new().nest(\"/a\", Router::new(){routes}) }}");
        let routes = Fixture::new(&[("src/main.rs", main)]).routes();
        assert_eq!((routes.len(), routes[0].as_str()), (300, "GET /a/r0"));
    }
}
