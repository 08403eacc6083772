//! Reads lists of URL patterns: which routes they hold, and which other lists they include.

use super::regexes::{as_path, is_exact};
use super::{views, viewsets};
use crate::frameworks::common::*;
use crate::frameworks::python::*;
use crate::model::uses::{Binding, BindingKind, Expr, ExprId, FILE_SCOPE, UNKNOWN, Uses};
use crate::model::wiring::{DeclaredRoute, Holder, Mount, Piece, Precedence, Router, Spelling, Wiring};
use crate::model::{Name, Words};
use crate::resolve::{Lookup, Resolver, Unit, Value, Want};
use crate::syntax::lower::Node;

const PACKAGES: Words = &["django.urls", "django.conf.urls"];
const ROOT: &str = "urlpatterns";

struct Reader<'t, 'w> {
    code: Code<'t>,
    wiring: &'w mut Wiring,
    /// Nothing in the file puts a pattern before earlier ones.
    is_in_order: bool,
}

/// Where an included list goes.
struct Inclusion<'a> {
    under: &'a Holder,
    prefix: Spelling,
    /// Each name by which `reverse` reaches it. None stands for the `app_name` of its own module.
    namespaces: Vec<Option<Name>>,
}

pub fn read(code: Code, wiring: &mut Wiring) {
    viewsets::read(code, wiring);
    let is_in_order = ![".insert(", "+ urlpatterns", "*urlpatterns"].iter().any(|it| code.root.text().contains(it));
    let (uses, mut reader) = (&code.facts.uses, Reader { code, wiring, is_in_order });
    let starts = Vec::from_iter(code.calls().filter(|&call| reader.is_regex(call).is_some()).map(|it| it.node.start()));
    if starts.is_empty() && uses.names.find(ROOT).is_none() {
        return;
    }
    let has_pattern =
        |node: Node| starts.get(starts.partition_point(|&it| it < node.start())).is_some_and(|&it| it < node.end());
    for (list, value) in code.root.descendants().filter_map(addition_to_list) {
        let name = list.text().to_ascii_lowercase();
        if has_pattern(value) || name.ends_with("patterns") || name.ends_with("urls") {
            let holder = reader.holder(list);
            reader.patterns(value, &holder);
        }
    }
    let application =
        uses.bindings_named("app_name", FILE_SCOPE).last().and_then(|it| code.string(code.value_at(it.at)?));
    if let Some((name, list)) = application.zip(uses.bindings_named(ROOT, FILE_SCOPE).first()) {
        wiring.routers.push(Router {
            holder: Holder::At(list_at(uses, list, u32::MAX)),
            name_prefix: name + ":",
            ..Router::default()
        });
    }
}

/// The variable or function that a statement adds to, and what it adds.
fn addition_to_list(node: Node) -> Option<(Node, Node)> {
    match node.kind() {
        "assignment" | "augmented_assignment" => Some((node.field("left")?, node.field("right")?)),
        "return_statement" => Some((name_of_made(node.first()?)?, node.first()?)),
        _ => {
            let call = CallSite::of(node).filter(|it| matches!(it.name.text(), "append" | "extend" | "insert"))?;
            Some((call.receiver?, call.unlabelled().last()?))
        }
    }
}

/// The list that a variable holds at an offset, by the assignment that made it. What is assigned under a condition is
/// taken for an addition to the list before it.
fn list_at(uses: &Uses, variable: &Binding, offset: u32) -> u32 {
    let all = uses.bindings_in(variable.name, variable.scope);
    let first = all.iter().find(|it| it.kind != BindingKind::Alias).unwrap_or(variable);
    let is_unconditional = |it: &Binding| match (it.kind, first.kind) {
        (BindingKind::Assigned { block_end: u32::MAX, .. } | BindingKind::Variable, _) => true,
        (BindingKind::Assigned { block_end, .. }, BindingKind::Assigned { block_end: own, .. }) => block_end == own,
        _ => false,
    };
    let earlier = &all[..all.partition_point(|it| it.at <= offset)];
    earlier.iter().rfind(|it| it.from <= offset && is_unconditional(it)).unwrap_or(first).at
}

impl<'t> Reader<'t, '_> {
    /// None if a call makes no pattern.
    fn is_regex(&self, call: CallSite) -> Option<bool> {
        let name = call.argument_or(1, "view").and_then(|_| imported_name(self.code, call, PACKAGES))?;
        matches!(name.as_str(), "path" | "re_path" | "url").then(|| name != "path")
    }

    fn holder(&mut self, list: Node) -> Holder {
        let uses = &self.code.facts.uses;
        let Some(own) = uses.binding_at(parts_of_name(list).1.start()) else {
            return Holder::Expr(self.code.expr(list));
        };
        let at = list_at(uses, own, own.from);
        let holder = Holder::At(at);
        // Any other list is served only where something includes it, which takes the place of this prefix.
        if own.scope != FILE_SCOPE || !list.text().ends_with(ROOT) || at != list_at(uses, own, u32::MAX) {
            self.wiring.routers.push(Router {
                holder: holder.clone(),
                prefix: Spelling::unknown(),
                ..Router::default()
            });
        }
        holder
    }

    /// Reads an expression that gives patterns.
    fn patterns(&mut self, node: Node<'t>, on: &Holder) {
        let joined = Inclusion { under: on, prefix: Spelling::default(), namespaces: vec![Some(Name::default())] };
        match (node.kind(), CallSite::of(node)) {
            ("list" | "tuple" | "list_splat" | "binary_operator" | "parenthesized_expression", _) => {
                node.children().for_each(|part| self.patterns(part, on));
            }
            ("conditional_expression", _) => node.children().step_by(2).for_each(|part| self.patterns(part, on)),
            ("list_comprehension", _) => node.first().into_iter().for_each(|item| self.patterns(item, on)),
            ("identifier" | "attribute", _) => self.include(node, joined),
            (_, Some(call)) if let Some(is_regex) = self.is_regex(call) => self.pattern(call, is_regex, on),
            (_, Some(call)) if call.is("i18n_patterns") => {
                let group = Holder::At(node.start());
                self.mount(group.clone(), Inclusion { prefix: Spelling::of("{language:code?}/"), ..joined });
                call.unlabelled().for_each(|part| self.patterns(part, &group));
            }
            (_, Some(call)) => {
                self.mount(Holder::Expr(self.code.callee(call)), joined);
                call.unlabelled().for_each(|part| self.patterns(part, on));
            }
            _ => {}
        }
    }

    fn pattern(&mut self, call: CallSite<'t>, is_regex: bool, on: &Holder) {
        let Some((written, view)) = call.argument_or(0, "route").zip(call.argument_or(1, "view")) else { return };
        let path = self.path(written);
        let is_in_order = self.is_in_order && (!is_regex || is_exact(&path));
        let precedence = if is_in_order { Precedence::InRouter } else { Precedence::None };
        let prefix = if is_regex { as_path(&path) } else { path };
        match CallSite::of(view).filter(|inner| inner.name.text().ends_with("include")) {
            Some(include) => {
                let Some(given) = include.unlabelled().take(if include.is("include") { 1 } else { 2 }).last() else {
                    return;
                };
                let pair = given.children().nth(1).filter(|it| given.kind() == "tuple" && is_string(*it));
                let name = |node: Option<Node<'t>>| node.and_then(|it| self.code.string(it)).map(|name| name + ":");
                let instance = name(include.option("namespace").or(include.argument(1).filter(|it| is_string(*it))));
                let mut namespaces = Vec::from_iter(instance.map(Some).into_iter().chain([name(pair)]));
                namespaces.dedup();
                self.include(pair.and(given.first()).unwrap_or(given), Inclusion { under: on, prefix, namespaces });
            }
            None if parts_of_name(view).1.text() == "urls" => {
                self.include(view, Inclusion { under: on, prefix, namespaces: vec![None] })
            }
            None => {
                let routes = views::declared(self.code, call, written, prefix, on, view).into_iter();
                self.wiring.routes.extend(routes.map(|route| DeclaredRoute { precedence, ..route }));
            }
        }
    }

    /// A variable that a setting may change counts with the text that it has without one.
    fn path(&self, written: Node<'t>) -> Spelling {
        let translated = CallSite::of(written).filter(|it| it.is("_") || it.name.text().contains("gettext"));
        let (code, mut path) = (self.code, Spelling::default());
        let default = |expr: ExprId| {
            let first = code.facts.uses.bindings_named(code.facts.uses.last_name(expr)?, FILE_SCOPE).first()?;
            let is_unconditional = matches!(first.kind, BindingKind::Assigned { block_end: u32::MAX, .. });
            code.string(code.value_at(first.at).filter(|_| is_unconditional)?)
        };
        for piece in code.spelling(translated.and_then(|it| it.argument(0)).unwrap_or(written)).0 {
            match piece {
                Piece::Value(expr) if let Some(text) = default(expr) => path.push(&text),
                piece => path.append(&Spelling(vec![piece])),
            }
        }
        path
    }

    fn include(&mut self, node: Node<'t>, inclusion: Inclusion) {
        let child = match (node.kind(), parts_of_name(node)) {
            ("string", _) => self.code.string(node).map_or(Holder::Expr(UNKNOWN), Holder::Named),
            ("attribute", (Some(router), name)) if name.text() == "urls" && !self.is_module(node) => {
                Holder::Expr(self.code.expr(router))
            }
            ("identifier" | "attribute", _) => Holder::Expr(self.code.expr(node)),
            _ => {
                self.patterns(node, &Holder::At(node.start()));
                Holder::At(node.start())
            }
        };
        self.mount(child, inclusion);
    }

    /// Whether the file has `import shop.urls`.
    fn is_module(&self, node: Node) -> bool {
        self.code.facts.uses.names.find(node.text()).is_some()
    }

    fn mount(&mut self, child: Holder, Inclusion { under, prefix, namespaces }: Inclusion) {
        let mount = Mount { parent: under.clone(), child, prefix, replaces_prefix: true, ..Mount::default() };
        if !self.is_same(&mount.child, under) {
            self.wiring.mounts.extend(namespaces.into_iter().map(|name| Mount {
                replaces_name_prefix: name.is_some(),
                name_prefix: name.unwrap_or_default(),
                ..mount.clone()
            }));
        }
    }

    /// Whether a list is put under itself, as by `if PREFIX: urlpatterns = [path(PREFIX, include(urlpatterns))]`.
    fn is_same(&self, child: &Holder, parent: &Holder) -> bool {
        let (&Holder::Expr(child), &Holder::At(list), uses) = (child, parent, &self.code.facts.uses) else {
            return false;
        };
        let (Expr::Name { name, at, .. }, Some(own)) = (uses.expr(child), uses.binding_at(list)) else { return false };
        own.name == name && list_at(uses, own, at) == list
    }
}

/// The patterns of the module at a dotted path.
pub fn locate(resolver: &mut Resolver, unit: &Unit, module: &str) -> Vec<Anchor> {
    let module = resolver.import(unit, module, 0);
    patterns_of(resolver, unit, &module)
}

/// The router, the list, the function or the module of patterns that an expression names.
pub fn trace(resolver: &mut Resolver, unit: &Unit, expr: ExprId) -> Vec<Anchor> {
    if let module @ Value::Module(_) = resolver.value(unit, expr) {
        return patterns_of(resolver, unit, &module);
    }
    let mut all = Vec::new();
    for (home, binding) in definitions_meant(resolver, unit, expr) {
        let home = resolver.unit(home);
        let at = match unit.uses().expr(expr) {
            Expr::Name { at, .. } if home.id == unit.id => at,
            _ => u32::MAX,
        };
        let is_list = home.uses().names.get(binding.name).ends_with("patterns");
        let routers = if is_list { Vec::new() } else { trace_router(resolver, unit, expr, &viewsets::ROUTERS) };
        all.extend(if routers.is_empty() {
            vec![Anchor::at(&home, list_at(home.uses(), &binding, at))]
        } else {
            routers
        });
    }
    all.dedup();
    all
}

fn patterns_of(resolver: &mut Resolver, from: &Unit, module: &Value) -> Vec<Anchor> {
    let list = resolver.find_member(Lookup { from, name: ROOT, want: Want::Value }, module).symbols().next();
    let anchor = |(home, symbol)| {
        let home = resolver.unit(home);
        Some(Anchor::at(&home, list_at(home.uses(), &home.binding_of(symbol)?, u32::MAX)))
    };
    Vec::from_iter(list.and_then(anchor))
}
