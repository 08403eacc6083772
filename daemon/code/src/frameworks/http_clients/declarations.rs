//! Requests that are declared and not called: the methods of an interface that a library implements, and what code
//! generators write.

use std::sync::LazyLock;

use regex::Regex;
use rustc_hash::FxHashMap;

use super::calls::reader;
use super::catalog::{ANY_CLIENT, FEIGN, GENERATED, HTTP_INTERFACE, REFIT, RETROFIT};
use super::elements::address_link;
use super::shapes::{has_path, verb};
use crate::frameworks::common::*;
use crate::model::terms::Term;
use crate::model::wiring::{WiredLink, Wiring};
use crate::model::{SymbolKind, Words};
use crate::syntax::lower::Node;

/// What openapi-generator and swagger-codegen call the path in each language.
const GENERATED_PATHS: Words = &["localVarPath", "local_var_path", "$resourcePath"];
/// How far after the path they name the method.
const MAX_METHOD_DISTANCE_BYTES: usize = 8_000;

/// Retrofit, Feign, Spring's HTTP interfaces and Refit.
pub fn read_interfaces(code: Code, wiring: &mut Wiring) {
    let text = code.root.text();
    let [has_retrofit, has_feign, has_exchange, has_refit] =
        ["retrofit2", "feign", "Exchange", "Refit"].map(|it| text.contains(it));
    if !(has_retrofit || has_feign || has_exchange || has_refit) {
        return;
    }
    let mut bases = FxHashMap::default();
    for (attribute, symbol) in code.attributes() {
        let (name, own) = (attribute.name.text(), code.facts.symbol(symbol));
        let term = |node: Option<Node>| node.map_or(Term::text(""), |node| reader(code).term(node));
        if own.kind == SymbolKind::Interface && matches!(name, "FeignClient" | "HttpExchange") {
            let (origin, path) = match name {
                "FeignClient" => (attribute.option("url"), attribute.option("path")),
                _ => (None, path_of(attribute)),
            };
            let origin = origin.map_or(Term::Unknown, |origin| term(Some(origin)));
            bases.insert(symbol, Term::join([origin, Term::text("/"), term(path)]));
        }
        let Some(owner) =
            own.parent.filter(|&it| own.kind.is_callable() && code.facts.symbol(it).kind == SymbolKind::Interface)
        else {
            continue;
        };
        let (path, base) = (path_of(attribute), bases.get(&owner));
        let stated =
            || attribute.option("method").and_then(|it| Some(parts_of_name(*one_or_many(it).first()?).1.text()));
        let (rule, method, mut address) = match (name.strip_suffix("Mapping"), name.strip_suffix("Exchange")) {
            (Some(method), _) if base.is_some() => (FEIGN, stated().unwrap_or(method), term(path)),
            (_, Some(method)) if verb(method).is_some() => (HTTP_INTERFACE, method, term(path)),
            _ if name == "RequestLine" && has_feign => {
                let line = path.map_or("", |it| it.text().trim_matches('"'));
                let (method, address) = line.split_once(' ').unwrap_or((line, ""));
                (FEIGN, method, Term::text(address))
            }
            _ if verb(name).is_some() && has_retrofit => {
                (RETROFIT, name, path.map_or(Term::Unknown, |it| term(Some(it))))
            }
            _ if verb(name).is_some() && has_refit => (REFIT, name, term(path)),
            _ => continue,
        };
        if rule != RETROFIT {
            address = Term::join([base.cloned().unwrap_or_default(), Term::text("/"), address]);
        }
        wiring.links.push(address_link(rule, path.unwrap_or(attribute.node).span(), Term::text(method), address));
    }
}

fn path_of(attribute: CallSite) -> Option<Node> {
    let path = attribute.argument(0).or_else(|| ["value", "path", "url"].iter().find_map(|it| attribute.option(it)));
    one_or_many(path?).first().copied()
}

/// `localVarPath = "/notes/{id}"`, with the method that the same function names.
pub fn generated_path(code: Code, target: Node, value: Node) -> Option<WiredLink> {
    static METHOD: LazyLock<Regex> = LazyLock::new(|| {
        let pattern = r#"(?:["':]|Method\.?)(GET|POST|PUT|PATCH|DELETE|HEAD|Get|Post|Put|Patch|Delete|Head)\b"#;
        Regex::new(pattern).expect("a valid pattern")
    });
    GENERATED_PATHS.iter().find(|name| **name == target.text())?;
    let function = target.ancestors().find(|&it| is_function_node(it))?.text();
    let address = Some(reader(code).term(value)).filter(|it| has_path(it) && !value.text().contains(target.text()))?;
    let method = METHOD.captures(&function[..function.floor_char_boundary(MAX_METHOD_DISTANCE_BYTES)]);
    Some(address_link(GENERATED, value.span(), method.map_or(Term::Unknown, |it| Term::text(&it[1])), address))
}

/// The `{ url, method }` that a function returns for a library to send, as those of RTK Query do.
pub fn returned_request(code: Code, node: Node) -> Option<WiredLink> {
    let is_result =
        |it: Node| it.kind() == "return_statement" || it.role() == "body" && it.kind() == "parenthesized_expression";
    Some(node).filter(|it| it.kind() == "object")?.ancestors().next().filter(|&parent| is_result(parent))?;
    let (address, method) = (entry(node, "url")?, entry(node, "method")?);
    let term = Some(reader(code).term(address)).filter(has_path)?;
    Some(address_link(ANY_CLIENT, address.span(), reader(code).term(method), term))
}
