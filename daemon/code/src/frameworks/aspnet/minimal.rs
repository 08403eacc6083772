//! Minimal APIs: `app.MapGet(path, handler)`, under the prefixes of `MapGroup`. A method that is handed a group holds
//! the routes that it maps on that.

use crate::frameworks::common::*;
use crate::model::uses::UNKNOWN;
use crate::model::wiring::{DeclaredRoute, Holder, Mount, Wiring};
use crate::model::{Span, SymbolKind};
use crate::resolve::{Resolver, Unit};
use crate::syntax::lower::Node;

pub const MINIMAL_APIS: Framework = Framework {
    name: "asp.net minimal apis",
    languages: &["csharp"],
    marks: &[
        ".MapGet(",
        ".MapPost(",
        ".MapPut(",
        ".MapPatch(",
        ".MapDelete(",
        ".MapMethods(",
        ".MapGroup(",
        ".MapHub<",
        ".MapHealthChecks(",
        "IEndpointRouteBuilder",
        "RouteGroupBuilder",
    ],
    read,
    routing: Routing { rule: "asp.net endpoint", settle, ..Routing::NONE },
    ..Framework::NONE
};

/// How many calls and variables are followed back to a group.
const MAX_STEPS: usize = 32;
const BUILDERS: [&str; 2] = ["IEndpointRouteBuilder", "RouteGroupBuilder"];

fn read(code: Code, wiring: &mut Wiring) {
    for call in code.calls() {
        let (name, path) = (call.name.text(), call.argument_or(0, "pattern"));
        let verb = name.strip_prefix("Map").filter(|it| METHODS.contains(&&*it.to_ascii_lowercase()));
        let parent = || call.receiver.map_or(Holder::Top, |it| holder(code, it));
        let methods = match (name, verb) {
            ("MapGroup", _) => {
                let prefix = call.argument_or(0, "prefix").map(|it| code.spelling(it)).unwrap_or_default();
                wiring.mounts.push(Mount {
                    parent: parent(),
                    child: Holder::At(call.name.start()),
                    prefix,
                    ..Mount::default()
                });
                continue;
            }
            (_, Some(verb)) => vec![verb.to_ascii_uppercase()],
            ("MapHub" | "MapHealthChecks", _) => vec![ANY.to_owned()],
            ("MapMethods", _) => call.argument(1).map(|list| methods(code, list)).unwrap_or_default(),
            _ => {
                wiring.mounts.extend(handed_on(code, call));
                continue;
            }
        };
        let Some(path) = path.filter(|_| call.receiver.is_some()) else { continue };
        let handler = call.option("handler").or(call.unlabelled().skip(1).last());
        let is_closure = handler.is_some_and(|it| it.kind() == "lambda_expression");
        let hub = call.name.ancestors().next().and_then(|it| it.child("type_argument_list")?.first());
        let named = hub.or(handler.filter(|_| !is_closure)).and_then(|it| named_handler(code, it));
        let is_chained = call.before().is_some();
        wiring.routes.extend(methods.into_iter().map(|method| DeclaredRoute {
            method: method.into(),
            // In a group, a lone slash is the path of the group.
            path: Some(code.spelling(path)).filter(|it| it.literal() != Some("/")).unwrap_or_default(),
            on: parent(),
            span: Span { start: if is_chained { call.name.start() } else { call.node.start() }, end: call.node.end() },
            name_span: path.span(),
            owns_text: is_closure,
            handlers: named.clone().into_iter().collect(),
            ..DeclaredRoute::default()
        }));
    }
}

/// From `["GET", HttpMethods.Post]`.
fn methods(code: Code, list: Node) -> Vec<String> {
    let words = list.descendants().filter(|it| is_string(*it) || it.kind() == "identifier");
    let words = words
        .map(|it| code.string(it).map_or_else(|| it.text().to_ascii_lowercase(), |it| it.to_ascii_lowercase().into()));
    words
        .filter(|word| METHODS.contains(&word.as_str()))
        .take(METHODS.len())
        .map(|word| word.to_ascii_uppercase())
        .collect()
}

/// `notes.MapNotes()` and `Notes.Map(notes)` put the routes of that method into the group.
fn handed_on(code: Code, call: CallSite) -> Option<Mount> {
    let name = call.name.text();
    let is_mapping = ["Map", "Add", "Register", "Use"].iter().any(|start| name.starts_with(start));
    let given = call
        .receiver
        .into_iter()
        .chain(call.argument(0))
        .filter(|_| is_mapping || name.contains("Endpoint") || name.ends_with("Api"));
    let parent = given.map(|it| holder(code, it)).find(|it| *it != Holder::Top)?;
    let child = Some(code.callee(call)).filter(|&it| it != UNKNOWN)?;
    Some(Mount { parent, child: Holder::Expr(child), ..Mount::default() })
}

/// The group that an expression is. Calls such as `RequireAuthorization` give the group that they are made on.
fn holder<'t>(code: Code<'t>, mut node: Node<'t>) -> Holder {
    for _ in 0..MAX_STEPS {
        let next = match CallSite::of(unwrapped(node)) {
            Some(call) if call.is("MapGroup") => return Holder::At(call.name.start()),
            Some(call) => call.receiver,
            None => code.assigned(node),
        };
        let Some(next) = next else { break };
        node = next;
    }
    let method = || {
        let at = code.binding(node)?.at;
        let parameter = code.root.leaf_at(at)?.ancestors().next().filter(|it| it.kind() == "parameter")?;
        let is_builder = BUILDERS.contains(&parts_of_name(parameter.field("type")?).1.text());
        let method = code.facts.symbol(code.facts.symbol_at(at)?);
        let is_own = matches!(method.kind, SymbolKind::Method | SymbolKind::Function) && method.signature.contains(at);
        (is_builder && is_own).then_some(method.name_span.start)
    };
    method().map_or(Holder::Top, Holder::At)
}

/// Drops the calls of our own methods of these names, and those inside such methods, whose whole path is a parameter.
fn settle(resolver: &mut Resolver, unit: &Unit, mut declared: Vec<DeclaredRoute>) -> Vec<DeclaredRoute> {
    declared.retain(|route| {
        let before = unit.uses().references_in(Span { start: route.span.start, end: route.name_span.start });
        let callee = before.filter(|it| unit.uses().names.get(it.name).starts_with("Map")).last();
        let is_ours = callee.is_some_and(|it| resolver.resolve(unit, it.expr).symbols().next().is_some());
        !is_ours && spelled(resolver, unit, &route.path) != HOLE.to_string()
    });
    declared
}
