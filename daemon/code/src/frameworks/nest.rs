//! NestJS: the routes of controllers, and the methods that only a decorator hands to the framework.

mod applications;
mod entries;
mod providers;
#[cfg(test)]
mod tests;

use rustc_hash::FxHashMap;

use super::common::*;
use crate::model::wiring::{DeclaredRoute, Holder, Router, Spelling, WiredLink, Wiring};
use crate::model::{Name, SymbolIndex};
use crate::syntax::lower::Node;

pub const FRAMEWORKS: &[Framework] = &[Framework {
    name: "nest",
    languages: &["typescript", "javascript"],
    marks: &["@nestjs/", "nest-commander", "setGlobalPrefix", "provide:"],
    read,
    rules: &[providers::PROVIDER],
    routing: Routing {
        rule: "nest route",
        settle: applications::settle,
        locate: applications::locate,
        ..Routing::NONE
    },
    ..Framework::NONE
}];

/// The decorators that put classes before a handler, each with the method of those that runs.
const MIDDLEWARE: [(&str, &str); 3] =
    [("UseGuards", "canActivate"), ("UseInterceptors", "intercept"), ("UsePipes", "transform")];
/// The version of a route that has none in its path.
const NEUTRAL: &str = "VERSION_NEUTRAL";

/// A decorator of Nest, by the name that its package gives it.
struct Decorator<'t> {
    package: Name,
    name: Name,
    call: CallSite<'t>,
}

/// By the symbol that they stand on.
struct Decorators<'t>(FxHashMap<SymbolIndex, Vec<Decorator<'t>>>);

impl<'t> Decorators<'t> {
    fn of(code: Code<'t>) -> Decorators<'t> {
        let mut all = FxHashMap::<_, Vec<_>>::default();
        for (call, symbol) in code.attributes() {
            if let Some(path) = code.imported(code.callee(call))
                && let Some((package, name)) = path.rsplit_once('.')
                && let Some(package) = package.strip_prefix("@nestjs/").or(package.strip_prefix("nest-"))
            {
                let package = package.split(['/', '.']).next().unwrap_or(package).into();
                all.entry(symbol).or_default().push(Decorator { package, name: name.into(), call });
            }
        }
        Decorators(all)
    }

    fn on(&self, symbol: SymbolIndex) -> &[Decorator<'t>] {
        self.0.get(&symbol).map_or(&[], Vec::as_slice)
    }

    fn named(&self, symbol: SymbolIndex, name: &'static str) -> impl Iterator<Item = CallSite<'t>> {
        self.on(symbol).iter().filter(move |it| it.package == "common" && it.name == name).map(|it| it.call)
    }
}

fn read(code: Code, wiring: &mut Wiring) {
    let decorators = Decorators::of(code);
    for symbol in 0..code.facts.symbols.len() as SymbolIndex {
        add_controller(code, &decorators, symbol, wiring);
        if let Some(class) = code.facts.symbol(symbol).parent {
            add_routes(code, &decorators, class, symbol, wiring);
            wiring.entries.extend(entries::entry_point(code, &decorators, class, symbol));
        }
    }
    applications::add_mounts(code, wiring);
    providers::read(code, &decorators, wiring);
}

/// A string or each of a list. A missing one is empty.
fn spellings<'t>(code: Code<'t>, written: Option<Node<'t>>) -> Vec<Spelling> {
    match written {
        Some(list) if list.kind() == "array" => list.children().map(|it| code.spelling(it)).collect(),
        _ => vec![written.map_or_else(Spelling::default, |it| code.spelling(it))],
    }
}

fn versions<'t>(code: Code<'t>, written: Node<'t>) -> Vec<Name> {
    let version = |it: Node<'t>| match it.text() {
        NEUTRAL => NEUTRAL.into(),
        _ => code.string(it).unwrap_or_else(|| HOLE.to_string().into()),
    };
    one_or_many(written).into_iter().map(version).collect()
}

/// A controller is a router for each of its paths and versions. The version stands as the prefix of names.
fn add_controller<'t>(code: Code<'t>, all: &Decorators<'t>, class: SymbolIndex, wiring: &mut Wiring) {
    let Some(controller) = all.named(class, "Controller").next() else { return };
    let path = controller.argument(0).filter(|it| it.kind() != "object").or(controller.option("path"));
    let versions = controller.option("version").map_or_else(|| vec![Name::default()], |it| versions(code, it));
    for prefix in spellings(code, path) {
        wiring.routers.extend(versions.iter().map(|version| Router {
            holder: Holder::At(code.facts.symbol(class).name_span.start),
            prefix: prefix.clone(),
            name_prefix: version.clone(),
            ..Router::default()
        }));
    }
}

/// Until it is settled, a route has no controller. Its holder is named after its own version, or after nothing.
fn add_routes<'t>(code: Code<'t>, all: &Decorators<'t>, class: SymbolIndex, method: SymbolIndex, wiring: &mut Wiring) {
    for Decorator { name, call, .. } in all.on(method).iter().filter(|it| it.package == "common") {
        let verb = match name.as_str() {
            "All" => ANY.into(),
            "Sse" => "GET".into(),
            name if METHODS.contains(&name.to_ascii_lowercase().as_str()) => name.to_ascii_uppercase(),
            _ => continue,
        };
        let version = all.named(method, "Version").find_map(|it| it.argument(0));
        let versions = version.map_or_else(|| vec![Name::default()], |it| versions(code, it));
        let name_span = call.argument(0).unwrap_or(call.name).span();
        let mut handlers = middleware(code, all, class, method);
        handlers.push(own_handler(code.facts, method, name_span));
        for path in spellings(code, call.argument(0)) {
            wiring.routes.extend(versions.iter().map(|version| DeclaredRoute {
                method: verb.as_str().into(),
                path: path.clone(),
                on: Holder::Named(version.clone()),
                span: call.node.span(),
                name_span,
                handlers: handlers.clone(),
                ..DeclaredRoute::default()
            }));
        }
    }
}

fn middleware<'t>(code: Code<'t>, all: &Decorators<'t>, class: SymbolIndex, method: SymbolIndex) -> Vec<WiredLink> {
    let mut links = Vec::new();
    for (decorator, member) in MIDDLEWARE {
        for given in all.named(class, decorator).chain(all.named(method, decorator)).flat_map(CallSite::unlabelled) {
            let class = CallSite::of(given).filter(|_| given.kind() == "new_expression").map_or(given, |it| it.name);
            links.push(member_handler(code, class, member, class.span()));
        }
    }
    links
}
