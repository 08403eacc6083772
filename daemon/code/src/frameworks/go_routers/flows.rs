//! Records the way of routers through one file. That a variable, field, parameter or result may hold a router is a mount
//! without a prefix: the routes that are registered on it belong to that router.

use rustc_hash::FxHashSet;

use super::graph::Referral;
use super::libraries::{self, is_router};
use super::shapes::{Registration, group, operand, prefix_spelling, source};
use crate::frameworks::common::*;
use crate::model::uses::{Expr, UNKNOWN};
use crate::model::wiring::{Holder, Mount, Spelling, Wiring};
use crate::syntax::lower::Node;

/// How many calls may stand around a router.
const MAX_WRAPPERS: u32 = 6;
/// A field, a function or a variable of another file is followed if its name has one of these.
const HINTS: &[&str] = &["router", "group", "mux", "engine", "echo"];
const GROUP_TYPES: &[&str] = &["Group", ".Router", ".IRouter", ".IRoutes"];
const HANDLER: &str = "net/http.Handler";

#[derive(PartialEq, Eq, Hash)]
enum Key<'t> {
    /// What this file declares at an offset.
    At(u32),
    /// A field, or a variable of another file.
    Named(&'t str),
}

struct Flows<'t, 'w> {
    code: Code<'t>,
    mounts: &'w mut Vec<Mount>,
    /// What may hold a router. Only its flows are worth recording.
    known: FxHashSet<Key<'t>>,
    /// The calls whose results are recorded, and those of `StripPrefix` that are mounted.
    described: FxHashSet<u32>,
    is_standard: bool,
}

pub fn read(code: Code, wiring: &mut Wiring) {
    let (known, described) = Default::default();
    let is_standard = libraries::imported(code).next().is_none();
    let mut flows = Flows { code, mounts: &mut wiring.mounts, known, described, is_standard };
    for name in libraries::places(code, |path| is_router(path) || path == HANDLER) {
        flows.declared(name);
    }
    for call in code.calls() {
        let registration = Registration::of(code, call);
        let served = registration.iter().filter(|it| it.takes_object()).flat_map(|it| it.runs.last().copied());
        let grouped = group(code, call).map(|(of, _)| of);
        for node in registration.as_ref().map(|it| it.on).into_iter().chain(served).chain(grouped) {
            flows.known.extend(flows.key(node));
        }
    }
    code.root.descendants().for_each(|node| _ = flows.visit(node));
}

impl<'t> Flows<'t, '_> {
    fn key(&self, node: Node<'t>) -> Option<Key<'t>> {
        let node = operand(node);
        match node.kind() {
            "identifier" => Some(self.code.binding(node).map_or(Key::Named(node.text()), |it| Key::At(it.at))),
            "selector_expression" => Some(Key::Named(node.last()?.text())),
            _ => None,
        }
    }

    fn declared(&mut self, name: Node<'t>) {
        let (mut around, declaration) = (name.ancestors(), name.ancestors().next().map_or("", Node::text));
        match around.next().map_or("", Node::kind) {
            // Middleware takes the handlers of all its callers, and gives each back only its own.
            "parameter_declaration" if declaration.ends_with(".Handler") => return,
            "parameter_declaration" if GROUP_TYPES.iter().any(|class| declaration.ends_with(class)) => {
                let is_closure = around.nth(1).is_some_and(|function| function.kind() == "func_literal");
                // A function that takes chi's `Router` is as often given the whole application.
                if is_closure || !declaration.ends_with(".Router") {
                    let child = Referral::Unfed { at: name.start(), is_closure }.holder();
                    self.mount(child, Holder::Top, Spelling::unknown());
                }
            }
            "field_declaration" => _ = self.known.insert(Key::Named(name.text())),
            "qualified_type" if around.next().is_some_and(|it| it.kind() == "field_declaration") => {
                self.known.insert(Key::Named(name.text()));
                // A type has the methods of the router that it embeds.
                let class = around.find(|it| it.kind() == "type_spec").and_then(|it| it.field("name"));
                class.inspect(|class| self.flow(Holder::At(class.start()), Holder::At(name.start())));
            }
            _ => {}
        }
        self.known.insert(Key::At(name.start()));
    }

    fn may_be_router(&self, node: Node<'t>, wrappers: u32) -> bool {
        let is_hinted = |name: &str| HINTS.iter().any(|hint| name.to_ascii_lowercase().contains(hint));
        match (self.key(node), CallSite::of(operand(node))) {
            (Some(key), _) => self.known.contains(&key) || matches!(key, Key::Named(name) if is_hinted(name)),
            (_, Some(call)) => {
                self.known.contains(&Key::At(call.name.start()))
                    || is_hinted(call.name.text())
                    || group(self.code, call).is_some()
                    || wrappers > 0 && call.unlabelled().any(|inner| self.may_be_router(inner, wrappers - 1))
            }
            _ => false,
        }
    }

    fn flow(&mut self, child: Holder, parent: Holder) {
        self.mount(child, parent, Spelling::default());
    }

    fn mount(&mut self, child: Holder, parent: Holder, prefix: Spelling) {
        if child != Holder::Expr(UNKNOWN) && parent != Holder::Expr(UNKNOWN) {
            self.mounts.push(Mount { parent, child, prefix, ..Mount::default() });
        }
    }

    /// The [`source`] of an expression. If that is a call, this records where its result comes from.
    fn described(&mut self, node: Node<'t>) -> Holder {
        let (code, mut pending) = (self.code, vec![node]);
        while let Some(next) = pending.pop() {
            let Some(call) = CallSite::of(operand(next)) else { continue };
            let at = call.name.start();
            if self.known.contains(&Key::At(at)) || self.is_strip(call) || !self.described.insert(at) {
                continue;
            }
            if let Some((of, prefix)) = group(code, call) {
                self.mount(Holder::At(at), source(code, of), prefix);
                pending.push(of);
                continue;
            }
            self.flow(Holder::At(at), Referral::Value { expr: code.callee(call), local: 0 }.holder());
            for inner in call.unlabelled() {
                if self.may_be_router(inner, MAX_WRAPPERS) {
                    self.flow(Referral::Wraps(at).holder(), source(code, inner));
                    pending.push(inner);
                }
            }
        }
        source(code, node)
    }

    fn is_strip(&self, call: CallSite) -> bool {
        call.is("StripPrefix") && self.code.imported(self.code.callee(call)).as_deref() == Some("net/http.StripPrefix")
    }

    fn visit(&mut self, node: Node<'t>) -> Option<()> {
        if let Some(call) = CallSite::of(node) {
            return self.call(call);
        }
        let (name, value) = match node.kind() {
            "return_statement" => return self.returned(node),
            "keyed_element" => (unwrapped(node.first()?), unwrapped(node.last()?)),
            _ => sides_of_assignment(node)?,
        };
        let (key, target) = match node.kind() {
            "keyed_element" => (Key::Named(name.text()), Holder::Expr(self.code.expr(name))),
            "assignment_statement" => (self.key(name)?, self.code.holder(name)),
            _ => (Key::At(name.start()), Holder::At(name.start())),
        };
        // `r = r.With(..)` and `h = logged(h)` bring no other router.
        let inputs =
            CallSite::of(value).into_iter().flat_map(|call| call.receiver.into_iter().chain(call.unlabelled()));
        let is_own = node.kind() == "assignment_statement" && inputs.into_iter().any(|it| it.text() == name.text());
        let is_router = self.may_be_router(value, 0);
        if !is_own && (is_router || self.known.contains(&key)) {
            let parent = self.described(value);
            self.flow(target, parent);
            self.known.insert(key);
        }
        Some(())
    }

    fn returned(&mut self, statement: Node<'t>) -> Option<()> {
        let value = operand(statement.first()?.first()?);
        let name = enclosing_function(statement)?.field("name")?;
        let result = Holder::At(name.start());
        if value.kind() == "func_literal" {
            // What `Route` and `Group` call with their router.
            let parameter = first_parameter(value).filter(|it| self.known.contains(&Key::At(it.start())))?;
            self.flow(Holder::At(parameter.start()), result);
        } else if self.may_be_router(value, 0) || self.known.contains(&Key::At(name.start())) && !self.is_typed(value) {
            let parent = self.described(value);
            self.flow(result, parent);
        }
        Some(())
    }

    /// Whether this names a variable of the interface `http.Handler`.
    fn is_typed(&self, node: Node) -> bool {
        let declared = self.code.binding(node).map(|it| self.code.facts.uses.expr(it.value));
        matches!(declared, Some(Expr::Instance(class)) if self.code.imported(class).as_deref() == Some(HANDLER))
    }

    fn call(&mut self, call: CallSite<'t>) -> Option<()> {
        let code = self.code;
        if let Some(registration) = Registration::of(code, call) {
            self.registration(registration)?;
        } else if self.is_strip(call) {
            let (prefix, inner) = call.argument(0).zip(call.argument(1))?;
            if self.described.insert(call.name.start()) {
                self.serve(call.node.start(), inner, Holder::Top, code.spelling(prefix));
            }
        } else if let Some((of, _)) = group(code, call) {
            let (parent, callback) = match call.name.text() {
                "Route" => (call.node, call.argument(1)?),
                "Group" => (of, call.argument(0).filter(|it| !is_string(*it))?),
                _ => return None,
            };
            let child = match CallSite::of(callback) {
                Some(maker) => Holder::Expr(code.callee(maker)),
                None if callback.kind() == "func_literal" => Holder::At(first_parameter(callback)?.start()),
                None => Referral::Parameter { callee: code.expr(callback), index: 0 }.holder(),
            };
            let parent = self.described(parent);
            self.flow(child, parent);
        } else if call.is("ServeHTTP") {
            // A type that hands its requests on to a router.
            let method = enclosing_function(call.node)
                .filter(|it| it.field("name").is_some_and(|it| it.text() == "ServeHTTP"))?;
            let class = method.inside("receiver").next()?.descendants().find(|it| it.kind() == "type_identifier")?;
            let (class, parent) = (code.binding(class)?.at, self.described(call.receiver?));
            self.flow(Referral::Wraps(class).holder(), parent);
        } else {
            for (argument, index) in call.unlabelled().zip(0..) {
                if self.may_be_router(argument, 0) {
                    let parent = self.described(argument);
                    self.flow(Referral::Parameter { callee: code.callee(call), index }.holder(), parent);
                }
            }
        }
        Some(())
    }

    /// What a route runs may be a router of its own.
    fn registration(&mut self, registration: Registration<'t>) -> Option<()> {
        let Registration { call, on, path, ref runs, .. } = registration;
        let (on, run) = (self.described(on), *runs.last().filter(|it| it.kind() != "func_literal")?);
        let wrappers = std::iter::successors(CallSite::of(run), |outer| outer.unlabelled().find_map(CallSite::of));
        // The other libraries pass the whole path on, whatever the prefix of the group.
        let outer = if self.is_standard { on.clone() } else { Holder::Top };
        if let Some(strip) = wrappers.take(MAX_WRAPPERS as usize).find(|&it| self.is_strip(it)) {
            self.described.insert(strip.name.start());
            self.serve(path.start(), strip.argument(1)?, outer, self.code.spelling(strip.argument(0)?));
        } else if call.is("Mount") {
            self.serve(path.start(), run, on, prefix_spelling(self.code, path));
        } else if registration.takes_object() {
            self.serve(path.start(), run, outer, Spelling::default());
        }
        Some(())
    }

    /// Mounts the routers that an expression gives. `at` is a place of its own for them.
    fn serve(&mut self, at: u32, handler: Node<'t>, parent: Holder, prefix: Spelling) {
        let source = self.described(handler);
        self.flow(Holder::At(at), source);
        self.mount(Referral::Made(at).holder(), parent, prefix);
    }
}

fn enclosing_function(node: Node) -> Option<Node> {
    node.ancestors().find(|it| matches!(it.kind(), "function_declaration" | "method_declaration" | "func_literal"))
}

fn first_parameter(function: Node) -> Option<Node> {
    function.inside("parameters").next()?.field("name")
}
