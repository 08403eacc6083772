//! Express, and the routers that are used like it: Koa's, Hono and Fastify. Routes are calls on a router, which other
//! calls mount, return or pass on.

mod holders;
mod routers;
mod tables;
#[cfg(test)]
mod tests;

use std::sync::LazyLock;

use regex::Regex;
use rustc_hash::{FxHashMap, FxHashSet};

use self::holders::*;
use self::tables::Row;
use super::common::*;
use crate::model::wiring::{DeclaredRoute, Holder, Mount, Piece, Precedence, Router, Spelling, WiredLink, Wiring};
use crate::model::{Span, Words};
use crate::syntax::lower::Node;

pub const FRAMEWORKS: &[Framework] = &[
    framework("express", "express route", MARKS, |code, wiring| read("express", code, wiring)),
    framework("koa", "koa route", &["koa"], |code, wiring| read("koa", code, wiring)),
    framework("hono", "hono route", &["hono"], |code, wiring| read("hono", code, wiring)),
    framework("fastify", "fastify route", &["fastify"], |code, wiring| read("fastify", code, wiring)),
];

/// A file that is passed its router need not import anything.
#[rustfmt::skip]
const MARKS: Words = &[
    "express", ".get(", ".post(", ".put(", ".patch(", ".delete(", ".all(", ".use(", ".route(", "(app", "(router",
    "(server",
];
const PACKAGES: &[(&str, Words)] = &[
    ("express", &["express", "express-promise-router"]),
    ("koa", &["koa", "koa-router", "@koa/router"]),
    ("hono", &["hono", "hono/tiny", "hono/quick", "@hono/zod-openapi"]),
    ("fastify", &["fastify"]),
];
/// What those export, besides their default, that makes a router or is the type of one.
const MAKERS: Words = &["Router", "Hono", "OpenAPIHono", "fastify", "Fastify"];
const TYPES: Words = &["Application", "Express", "IRouter", "FastifyInstance"];
/// Where Fastify's options name what a route runs.
const HOOKS: Words = &["onRequest", "preValidation", "preHandler", "handler"];
/// How much of what a router runs before all its routes is kept for each.
const MAX_MIDDLEWARE: usize = 8;
/// How many variables and calls are looked through for a handler or a mounted router.
const MAX_DEPTH: u32 = 4;
/// How much of a handler is searched for a call of `next`.
const MAX_HANDLER_BYTES: usize = 4_000;

const fn framework(name: &'static str, rule: &'static str, marks: Words, read: fn(Code, &mut Wiring)) -> Framework {
    let routing =
        Routing { rule, settle: routers::settle, locate: routers::locate, trace: routers::trace, ..Routing::NONE };
    Framework { name, languages: &["javascript", "typescript", "tsx"], marks, read, routing, ..Framework::NONE }
}

/// What a method is called on.
#[derive(Clone)]
struct Subject<'t> {
    holder: Holder,
    /// This file makes it, gives it a router's type, or names it like one.
    seems_router: bool,
    /// The path that an earlier call of the chain has chosen.
    path: Option<Node<'t>>,
}

struct Reader<'t, 'w> {
    library: &'static str,
    code: Code<'t>,
    wiring: &'w mut Wiring,
    /// What the calls give that can be continued, by their nodes.
    chains: FxHashMap<u32, Subject<'t>>,
    /// These two are by the offset of a holder.
    routers: FxHashSet<u32>,
    middleware: FxHashMap<u32, Vec<WiredLink>>,
}

fn read(library: &'static str, code: Code, wiring: &mut Wiring) {
    let is_named = |package: &&str| code.facts.uses.names.find(package).is_some();
    let imported = PACKAGES.iter().find(|(_, packages)| packages.iter().any(is_named));
    if imported.map_or("express", |(name, _)| name) != library {
        return;
    }
    let is_read = |node: &Node| match node.kind() {
        "call_expression" | "new_expression" => true,
        "type_annotation" => imported.is_some(),
        "identifier" | "member_expression" => may_be_handed_out(*node),
        _ => false,
    };
    // A call comes after its receiver and its arguments.
    let mut nodes = Vec::from_iter(code.root.descendants().filter(is_read));
    nodes.sort_by_key(|node| (node.end(), std::cmp::Reverse(node.index())));
    let (chains, routers, middleware) = Default::default();
    let mut reader = Reader { library, code, wiring, chains, routers, middleware };
    for node in nodes {
        match CallSite::of(node) {
            Some(call) if imported.is_some() && is_among(code, call.name, MAKERS) => reader.make(call),
            Some(call) => reader.call(call),
            None if node.kind() == "type_annotation" => reader.declare_typed(node),
            None => reader.hand_out_name(node),
        }
    }
}

/// Whether a name was imported from one of the libraries, as its default export or as one of `exports`.
fn is_among(code: Code, name: Node, exports: Words) -> bool {
    code.imported(code.expr(name)).is_some_and(|path| {
        let path = path.replace(".default", "");
        let (package, export) = path.split_once('.').unwrap_or((&path, ""));
        PACKAGES.iter().any(|(_, all)| all.contains(&package)) && (export.is_empty() || exports.contains(&export))
    })
}

fn method_of(name: &str) -> Option<String> {
    match name.to_ascii_lowercase().as_str() {
        "all" => Some(ANY.into()),
        "del" => Some("DELETE".into()),
        method => METHODS.contains(&method).then(|| method.to_ascii_uppercase()),
    }
}

/// Whether a method gives the router that it is called on, or a part of it.
fn is_chained(name: &str) -> bool {
    method_of(name).is_some()
        || matches!(name, "use" | "route" | "on" | "register" | "prefix" | "basePath" | "set" | "disable" | "param")
        || matches!(name, "onError" | "notFound" | "withTypeProvider" | "openapi")
}

impl<'t> Reader<'t, '_> {
    fn declare(&mut self, holder: &Holder, prefix: Option<Node<'t>>) {
        let prefix = prefix.map_or_else(Spelling::default, |it| plain(self.code.spelling(it)));
        self.routers.extend(offset_of(holder));
        self.wiring.routers.push(Router { holder: holder.clone(), prefix, ..Router::default() });
    }

    fn mount(&mut self, parent: &Holder, child: Holder, mut prefix: Spelling) {
        if let Some(Piece::Text(end)) = prefix.0.last_mut() {
            end.truncate(end.trim_end_matches('/').len());
        }
        if child != *parent && child != Holder::Top {
            self.wiring.mounts.push(Mount { parent: parent.clone(), child, prefix, ..Mount::default() });
        }
    }

    fn declare_typed(&mut self, annotation: Node<'t>) {
        let declaration = annotation.ancestors().next().filter(|_| annotation.role() == "type");
        let name = declaration.and_then(|it| it.field("pattern").or(it.field("name")));
        let class =
            annotation.first().map(|it| if it.kind() == "generic_type" { it.first().unwrap_or(it) } else { it });
        if let Some((name, class)) = name.zip(class.map(|it| it.last().unwrap_or(it)))
            && (is_among(self.code, class, TYPES) || is_among(self.code, class, MAKERS))
        {
            self.declare(&Holder::At(name.start()), None);
        }
    }

    /// A new router is known by the variable that gets it at the end of its chain.
    fn make(&mut self, call: CallSite<'t>) {
        let next = |node: &Node<'t>| next_call(*node).filter(|it| is_chained(it.name.text())).map(|it| it.node);
        let last = std::iter::successors(Some(call.node), next).last().unwrap_or(call.node);
        let holder = destinations(self.code, last).into_iter().next().unwrap_or(Holder::At(call.name.start()));
        self.declare(&holder, call.option("prefix").or(call.argument(0).filter(|_| call.is("basePath"))));
        self.continue_with(call, Subject { holder, seems_router: true, path: None });
    }

    fn continue_with(&mut self, call: CallSite<'t>, subject: Subject<'t>) {
        if subject.seems_router {
            self.hand_out(call.node, &subject.holder);
        }
        self.chains.insert(call.node.index(), subject);
    }

    /// Makes a router part of what returns it or is set to it.
    fn hand_out(&mut self, value: Node<'t>, holder: &Holder) {
        for outer in destinations(self.code, value) {
            self.mount(&outer, holder.clone(), Spelling::default());
        }
    }

    fn hand_out_name(&mut self, name: Node<'t>) {
        let is_field = name.field("object").is_some_and(|it| it.kind() == "this") && is_named_like_router(name);
        if !self.routers.is_empty() || is_field {
            let holder = holder_of(self.code, name);
            if is_field || offset_of(&holder).is_some_and(|at| self.routers.contains(&at)) {
                self.hand_out(name, &holder);
            }
        }
    }

    fn subject(&self, node: Node<'t>) -> Option<Subject<'t>> {
        let node = unwrapped(node);
        if !is_name(node) {
            return self.chains.get(&node.index()).cloned();
        }
        let assigned = self.code.assigned(node).and_then(|value| self.chains.get(&value.index()));
        assigned.filter(|chain| chain.path.is_some() && self.library != "hono").cloned().or_else(|| {
            let holder = holder_of(self.code, node);
            let is_known = assigned.is_some_and(|chain| chain.seems_router)
                || offset_of(&holder).is_some_and(|at| self.routers.contains(&at));
            Some(Subject { holder, seems_router: is_known || is_named_like_router(node), path: None })
        })
    }

    fn seems_router(&self, node: Node<'t>) -> bool {
        self.subject(node).is_some_and(|it| it.seems_router)
    }

    fn call(&mut self, call: CallSite<'t>) {
        let name = call.name.text();
        let is_whole_router =
            self.library == "koa" && name == "routes" && call.receiver.is_some_and(|it| self.seems_router(it));
        let Some(mut on) =
            call.receiver.filter(|_| is_chained(name) || is_whole_router).and_then(|it| self.subject(it))
        else {
            return self.other_call(call);
        };
        let arguments = Vec::from_iter(call.unlabelled());
        match (name, &arguments[..]) {
            ("use", _) | ("route", [_, _]) => self.mount_all(call, &on, &arguments),
            // Either Fastify's `app.register(routes)`, or a module's own `routes.register(app)`.
            ("register", [plugin, ..]) => {
                self.other_call(call);
                let prefix = call.option("prefix").map_or_else(Spelling::default, |it| self.code.spelling(it));
                if on.seems_router || self.library == "fastify" {
                    self.mount(&on.holder, parameter_of(self.code, *plugin, 0), plain(prefix));
                }
            }
            ("route", [options]) if options.kind() == "object" => {
                let path = entry(*options, "url").or(entry(*options, "path"));
                if let Some((methods, path)) = entry(*options, "method").zip(path) {
                    self.add_routes(call, &on, self.methods(methods), path, &arguments);
                }
            }
            ("route", [path]) => on.path = Some(*path),
            ("on", [methods, path, handlers @ ..]) if self.library == "hono" && !handlers.is_empty() => {
                self.add_routes(call, &on, self.methods(*methods), *path, handlers);
            }
            ("basePath", [_]) if call.before().is_none() => {
                self.make(call);
                let part = self.chains[&call.node.index()].holder.clone();
                return self.mount(&on.holder, part, Spelling::default());
            }
            ("basePath" | "prefix", [prefix]) if on.seems_router => self.declare(&on.holder, Some(*prefix)),
            _ => {
                if let Some((method, (path, handlers))) = method_of(name).zip(self.path_and_handlers(&on, &arguments)) {
                    self.add_routes(call, &on, vec![method], path, handlers);
                    // Hono's next call may leave the path out.
                    on.path = on.path.filter(|_| self.library != "hono").or((self.library == "hono").then_some(path));
                }
            }
        }
        self.continue_with(call, on);
    }

    /// A call may be passed a router, or make one.
    fn other_call(&mut self, call: CallSite<'t>) {
        for (index, argument) in call.unlabelled().enumerate() {
            let may_be_router = !self.routers.is_empty() || is_named_like_router(argument);
            if let Some(router) = may_be_router.then(|| self.subject(argument)).flatten().filter(|it| it.seems_router) {
                self.mount(&router.holder, parameter_of(self.code, call.name, index), Spelling::default());
            }
        }
        let name = call.name.text();
        let is_maker = name.contains("Route") || self.code.target_of(call.node).is_some_and(is_named_like_router);
        if is_maker && !name.starts_with("use") && name != "require" {
            self.hand_out(call.node, &found_by(self.code, call.name));
        }
    }

    fn methods(&self, written: Node<'t>) -> Vec<String> {
        one_or_many(written).into_iter().filter_map(|it| method_of(&self.code.string(it)?)).collect()
    }

    fn is_path(&self, node: Node<'t>) -> bool {
        let is_literal = |it: Node| is_string(it) || matches!(it.kind(), "regex" | "binary_expression");
        let value = self.code.assigned(node).unwrap_or(node);
        is_literal(value.first().filter(|_| value.kind() == "array").unwrap_or(value))
            || value.kind() == "property_identifier"
            || value.kind() == "ternary_expression" && value.children().skip(1).any(is_string)
            || is_named_like_path(node)
            || is_setting(value)
    }

    fn path_and_handlers<'a>(&self, on: &Subject<'t>, all: &'a [Node<'t>]) -> Option<(Node<'t>, &'a [Node<'t>])> {
        match (on.path, all) {
            (Some(path), [first, ..]) if self.library != "hono" || !self.is_path(*first) => Some((path, all)),
            // Koa's routes may have a name.
            (_, [name, path, handlers @ ..]) if is_string(*name) && is_string(*path) => Some((*path, handlers)),
            (_, [path, handlers @ ..]) => Some((*path, handlers)),
            (_, []) => None,
        }
    }

    fn add_routes(
        &mut self,
        call: CallSite<'t>,
        on: &Subject<'t>,
        methods: Vec<String>,
        path: Node<'t>,
        run: &[Node<'t>],
    ) {
        // A request has the same form, but its result is used.
        let is_statement = call.node.ancestors().next().is_some_and(|it| it.kind() == "expression_statement")
            || next_call(call.node).is_some_and(|next| is_chained(next.name.text()));
        if !run.last().copied().is_some_and(may_be_handler) || !on.seems_router && !is_statement {
            return;
        }
        let start = if call.before().is_some() { call.name.start() } else { call.node.start() };
        let span = Span { start, end: call.node.end() };
        let name_span = if span.encloses(path.span()) { path.span() } else { call.name.span() };
        let passes_on = self.library == "fastify" || run.last().is_some_and(|&last| self.calls_next(last));
        for row in Row::around(self.code, call.node) {
            let before = offset_of(&on.holder).and_then(|at| self.middleware.get(&at));
            let mut handlers = before.cloned().unwrap_or_default();
            for (handler, place) in run.iter().zip(1..) {
                self.add_handlers(row.node(*handler), place == run.len(), MAX_DEPTH, &mut handlers);
            }
            for path in self.paths(&row, path) {
                let is_path = match path.0.first() {
                    Some(Piece::Text(text)) => text.starts_with(['/', '*']),
                    _ => on.seems_router,
                };
                // What takes all methods or paths is mostly middleware.
                let is_general = |method: &str| method == ANY || path.literal().is_none_or(|it| it.contains('*'));
                self.wiring.routes.extend(methods.iter().filter(|_| is_path).map(|method| DeclaredRoute {
                    method: method.into(),
                    // A router's own address has no slash at its end.
                    path: if path.literal() == Some("/") { Spelling::default() } else { path.clone() },
                    on: on.holder.clone(),
                    span,
                    name_span,
                    owns_text: true,
                    precedence: if passes_on || is_general(method) { Precedence::None } else { Precedence::InRouter },
                    handlers: handlers.clone(),
                    ..DeclaredRoute::default()
                }));
            }
        }
    }

    /// Whether this file shows that a handler may leave a request to a later route.
    fn calls_next(&self, handler: Node<'t>) -> bool {
        let definition = self.code.binding(handler).and_then(|it| self.code.root.leaf_at(it.at)?.ancestors().next());
        let text = definition.unwrap_or(handler).text();
        let start = &text[..text.floor_char_boundary(MAX_HANDLER_BYTES)];
        ["next()", "next('route')", "next(\"route\")"].iter().any(|call| start.contains(call))
    }

    fn paths(&self, row: &Row<'t>, written: Node<'t>) -> Vec<Spelling> {
        let node = row.node(written);
        let list = self.code.assigned(node).filter(|it| it.kind() == "array").unwrap_or(node);
        let all = if list.kind() == "array" { list.children().collect() } else { vec![list] };
        all.into_iter().map(|path| plain(row.spelling(path))).collect()
    }

    /// Of a call, what runs is the function that it makes. The last one may also wrap the handler.
    fn add_handlers(&self, node: Node<'t>, is_last: bool, depth: u32, all: &mut Vec<WiredLink>) {
        let (node, Some(depth)) = (unwrapped(node), depth.checked_sub(1)) else { return };
        let mut add = |inner: Node<'t>, is_last| self.add_handlers(inner, is_last, depth, all);
        match (node.kind(), CallSite::of(node)) {
            ("array" | "spread_element", _) => node.children().for_each(|item| add(item, is_last)),
            ("object", _) => HOOKS.iter().filter_map(|hook| entry(node, hook)).for_each(|hook| add(hook, true)),
            (_, Some(call)) if call.is("bind") => call.receiver.into_iter().for_each(|it| add(it, is_last)),
            (_, Some(call)) => {
                add(call.name, false);
                call.argument(0).filter(|it| is_last && it.kind() != "object").into_iter().for_each(|it| add(it, true));
            }
            _ => all.extend(named_handler(self.code, node)),
        }
    }

    fn mount_all(&mut self, call: CallSite<'t>, on: &Subject<'t>, arguments: &[Node<'t>]) {
        for row in Row::around(self.code, call.node) {
            let (path, inner) = match arguments {
                [path, inner @ ..] if !inner.is_empty() && (call.is("route") || self.is_path(row.node(*path))) => {
                    (Some(*path), inner)
                }
                _ if on.seems_router => (None, arguments),
                _ => return,
            };
            let prefixes = path.map_or_else(|| vec![Spelling::default()], |path| self.paths(&row, path));
            for node in inner.iter().map(|&it| row.node(it)) {
                let mut children = Vec::new();
                self.add_children(node, MAX_DEPTH, &mut children);
                children.extend(row.is_computed(node).then(computed));
                for (child, prefix) in children.iter().flat_map(|child| prefixes.iter().map(move |it| (child, it))) {
                    self.mount(&on.holder, child.clone(), prefix.clone());
                }
                let is_router = || self.seems_router(node);
                if let Some(at) = offset_of(&on.holder).filter(|_| path.is_none() && !is_router()) {
                    let mut all = self.middleware.remove(&at).unwrap_or_default();
                    self.add_handlers(node, false, MAX_DEPTH, &mut all);
                    all.truncate(MAX_MIDDLEWARE);
                    self.middleware.insert(at, all);
                }
            }
        }
    }

    /// What may be a router, in an argument of `use`.
    fn add_children(&self, node: Node<'t>, depth: u32, all: &mut Vec<Holder>) {
        let (node, Some(depth)) = (unwrapped(node), depth.checked_sub(1)) else { return };
        match (self.chains.get(&node.index()), CallSite::of(node)) {
            (Some(chain), _) => all.push(chain.holder.clone()),
            (_, Some(call)) if is_import(call) => all.push(found_by(self.code, node)),
            (_, Some(call)) => {
                let of_koa = call.receiver.filter(|_| self.library == "koa" && call.is("routes"));
                let fresh = call.unlabelled().filter(|it| self.chains.contains_key(&it.index()));
                of_koa.into_iter().chain(fresh).for_each(|inner| self.add_children(inner, depth, all));
                all.push(found_by(self.code, call.name));
            }
            _ if is_name(node) => {
                let holder = holder_of(self.code, node);
                let is_linked = |value: &Node| {
                    self.chains.contains_key(&value.index())
                        || CallSite::of(*value).is_some() && is_named_like_router(node)
                };
                let value = self.code.assigned(node).filter(|it| !is_linked(it));
                value.into_iter().for_each(|value| self.add_children(value, depth, all));
                all.push(holder);
            }
            _ if matches!(node.kind(), "array" | "spread_element") => {
                node.children().for_each(|item| self.add_children(item, depth, all));
            }
            _ => {}
        }
    }
}

fn may_be_handler(node: Node) -> bool {
    is_name(node)
        || is_function(node)
        || matches!(node.kind(), "call_expression" | "array" | "spread_element" | "subscript_expression")
        || node.children().any(|it| it.first().unwrap_or(it).text() == "handler")
}

/// The call of a method on what a node gives.
fn next_call(node: Node) -> Option<CallSite> {
    let mut around = node.ancestors();
    around.next().filter(|member| member.kind() == "member_expression" && member.role() == "function")?;
    CallSite::of(around.next()?)
}

/// Puts `{/:id}` of Express and `:id{\d+}` of Hono in the usual notation. That has no room for a pattern with
/// groups, so one that cannot be read takes its place.
fn plain(mut path: Spelling) -> Spelling {
    static BRACES: LazyLock<[(Regex, &str); 3]> = LazyLock::new(|| {
        let ways = [
            (r"\{(/:\w+)\}", "$1?"),
            (r"(:\w+)\{((?:[^{}()]|\{[^{}()]*\})*)\}", "$1($2)"),
            (r"(:\w+)\{(?:[^{}]|\{[^{}]*\})*\}", "$1(?)"),
        ];
        ways.map(|(pattern, usual)| (Regex::new(pattern).expect("a valid pattern"), usual))
    });
    for piece in &mut path.0 {
        if let Piece::Text(text) = piece
            && text.contains('{')
        {
            BRACES.iter().for_each(|(pattern, usual)| *text = pattern.replace_all(text, *usual).as_ref().into());
        }
    }
    path
}
