//! The views that controllers return, and what they put into the model for those.

use rustc_hash::FxHashSet;

use super::annotations::Annotation;
use super::beans::bean_name;
use crate::frameworks::common::*;
use crate::model::uses::{Expr, UNKNOWN};
use crate::model::wiring::{Spelling, WiredLink, Wiring, link_key, link_term};
use crate::model::{EdgeKind, Name, Span, SymbolIndex};
use crate::resolve::{Resolver, Unit, UnitId, Value};
use crate::syntax::lower::Node;

pub const VIEW: Rule = Rule { name: "spring view", follow: named_template };
/// Leads nowhere. It notes an attribute of the model for [`model_values`]: the last argument of the call of its `expr`,
/// or else what its `symbol` returns or takes. Its word is the name, if that is given.
pub const MODEL: Rule = Rule { name: "spring model", follow: |_, _, _| Vec::new() };
/// The key of a view whose name is a constant of another file.
const ANY_VIEW: &str = "<?";
/// How many templates may lie between a controller and a fragment.
const MAX_INCLUDES: u32 = 3;

pub fn keys(unit: &Unit, symbol: SymbolIndex) -> Vec<Name> {
    Vec::from_iter((template_of(&unit.facts) == Some(symbol)).then(|| ANY_VIEW.into()))
}

pub(super) fn read(code: Code, all: &[Annotation], wiring: &mut Wiring) {
    let marked = |names: &[&str]| {
        FxHashSet::from_iter(all.iter().filter(|it| it.is_on_symbol && names.contains(&it.name)).map(|it| it.symbol))
    };
    let (controllers, with_body) =
        (marked(&["Controller", "ControllerAdvice"]), marked(&["ResponseBody", "ModelAttribute"]));
    if controllers.is_empty() && code.facts.uses.names.find("ModelAndView").is_none() {
        return;
    }
    let handlers =
        all.iter().filter(|it| it.name.ends_with("Mapping") || it.name == "ExceptionHandler").map(|it| it.symbol);
    let handlers = FxHashSet::from_iter(handlers);
    let shows_views = |at: u32| {
        let around = || code.facts.symbol_at(at).into_iter().flat_map(|inner| code.facts.chain(inner));
        around().any(|it| controllers.contains(&it)) && !around().any(|it| with_body.contains(&it))
    };
    let mut names = Vec::new();
    for node in code.root.descendants() {
        let is_result = matches!(node.kind(), "return_statement" | "return_expression")
            || node.kind() == "function_body" && node.has("=");
        if let Some(result) = node.last().filter(|_| is_result && shows_views(node.start())) {
            // What a helper returns is a view only if it looks like one.
            let is_handler = code.facts.symbol_at(node.start()).is_some_and(|it| handlers.contains(&it));
            names.extend(
                branches(result)
                    .into_iter()
                    .filter(|&it| is_handler || code.string(it).is_some_and(|it| it.contains('/'))),
            );
        }
        let Some(call) = CallSite::of(node) else { continue };
        let is_on_model = || {
            call.receiver
                .is_some_and(|it| ["model", "map"].iter().any(|word| it.text().to_ascii_lowercase().ends_with(word)))
        };
        match call.name.text() {
            "ModelAndView" | "setViewName" => names.extend(call.argument(0)),
            "addAttribute" | "addObject" => {
                wiring.links.push(added(code, call, call.argument(1).and(call.argument(0))))
            }
            "put" if is_on_model() => wiring.links.push(added(code, call, call.argument(0))),
            _ => {}
        }
        wiring
            .links
            .extend(call.argument(2).filter(|_| call.is("ModelAndView")).map(|_| added(code, call, call.argument(1))));
    }
    wiring.links.extend(names.into_iter().filter_map(|name| view(code, name)));
    for annotation in
        all.iter().filter(|it| it.name == "ModelAttribute" || it.name.ends_with("Mapping") && it.is_on_symbol)
    {
        let name = annotation.items(&["value", "name"]).next().filter(|_| annotation.name == "ModelAttribute");
        let gives = if annotation.is_on_symbol && annotation.name == "ModelAttribute" { "returns" } else { "takes" };
        // The type that follows the annotation of a parameter tells which one is meant.
        let after = code.facts.uses.references_in(Span { start: annotation.span.end, end: u32::MAX });
        let class = after.take(4).find(|it| it.kind == EdgeKind::Type && !is_annotation(code, it.at));
        let expr = class.filter(|_| !annotation.is_on_symbol).map_or(UNKNOWN, |it| it.expr);
        let words = vec![name.map(|it| it.spelling.clone()).unwrap_or_default(), Spelling::of(gives)];
        wiring.links.push(WiredLink {
            symbol: Some(annotation.symbol),
            expr,
            words,
            ..WiredLink::new(MODEL.name, annotation.span, "")
        });
    }
}

fn is_annotation(code: Code, name: u32) -> bool {
    name.checked_sub(1).and_then(|before| code.root.leaf_at(before)).is_some_and(|it| it.text() == "@")
}

fn branches(result: Node) -> Vec<Node> {
    match result.kind() {
        "ternary_expression" | "if_expression" => result.children().skip(1).collect(),
        _ => vec![result],
    }
}

fn view(code: Code, node: Node) -> Option<WiredLink> {
    let spelling = code.spelling(node);
    let is_constant = parts_of_name(node).1.text().bytes().all(|it| it.is_ascii_uppercase() || it == b'_');
    match spelling.literal().map(|name| name.split("::").next().unwrap_or(name).trim()) {
        Some(name) => (!name.is_empty() && !name.contains(':')).then(|| template_link(VIEW.name, node.span(), name)),
        None => {
            is_constant.then(|| WiredLink { words: vec![spelling], ..WiredLink::new(VIEW.name, node.span(), ANY_VIEW) })
        }
    }
}

fn added(code: Code, call: CallSite, name: Option<Node>) -> WiredLink {
    let words = vec![name.map(|it| code.spelling(it)).unwrap_or_default()];
    WiredLink { expr: code.callee(call), words, ..WiredLink::new(MODEL.name, call.name.span(), "") }
}

/// What the controllers that show a template put into its model under a name, each with the file that does.
pub fn model_values(resolver: &mut Resolver, template: &Unit, name: &str) -> Vec<(UnitId, Value)> {
    let (mut values, mut pending) = (Vec::new(), vec![(resolver.unit(template.id), MAX_INCLUDES)]);
    let mut seen = FxHashSet::from_iter([template.id]);
    while let Some((template, depth)) = pending.pop() {
        for key in [link_key(&template_key(template.file.path.as_str())), ANY_VIEW.into()] {
            for file in resolver.files.mentioning(&link_term(&key)).iter().filter(|it| template.file.may_see(it)) {
                let user = resolver.load(file);
                let mut links = Vec::from_iter(user.facts.wiring.links.iter().filter(|link| link.key == key));
                links.retain(|link| {
                    named_template(resolver, &user, link).iter().any(|it| it.path == template.file.path)
                });
                if template_of(&user.facts).is_none() {
                    let methods = Vec::from_iter(links.iter().map(|link| user.facts.symbol_at(link.at.start)));
                    values.extend(given_in(resolver, &user, &methods, name).into_iter().map(|value| (user.id, value)));
                } else if !links.is_empty() && depth > 0 && seen.insert(user.id) {
                    pending.push((user, depth - 1));
                }
            }
        }
    }
    values
}

/// What the methods that show a view give comes before what the rest of their controller does.
fn given_in(resolver: &mut Resolver, unit: &Unit, methods: &[Option<SymbolIndex>], name: &str) -> Vec<Value> {
    let (mut near, mut far) = (Vec::new(), Vec::new());
    for link in unit.facts.wiring.links.iter().filter(|link| link.rule == MODEL.name && !methods.is_empty()) {
        let given = spelled(resolver, unit, &link.words[0]);
        if !given.is_empty() && given != name {
            continue;
        }
        let is_named = |resolver: &Resolver, value: &Value| {
            sole_class(value).is_some_and(|it| bean_name(&resolver.name_of(it)) == name)
        };
        let mut values = values_of(resolver, unit, link);
        values.retain(|value| !given.is_empty() || is_named(resolver, value));
        if methods.contains(&unit.facts.symbol_at(link.at.start)) { &mut near } else { &mut far }.extend(values);
    }
    if near.is_empty() { far } else { near }
}

fn values_of(resolver: &mut Resolver, unit: &Unit, link: &WiredLink) -> Vec<Value> {
    let Some(method) = link.symbol else {
        let last = unit.arguments_of(link.expr).and_then(|all| all.last().copied()).unwrap_or(UNKNOWN);
        let last = if let Expr::Labelled { of, .. } = unit.uses().expr(last) { of } else { last };
        return vec![resolver.value(unit, last)];
    };
    let function = resolver.value(unit, unit.binding_of(method).map_or(UNKNOWN, |it| it.value));
    match link.word(1) {
        "returns" => vec![resolver.call(unit, &function, &mut |_| Default::default())],
        _ if link.expr != UNKNOWN => vec![resolver.instance(unit, link.expr)],
        _ => resolver.parameters(&function),
    }
}
