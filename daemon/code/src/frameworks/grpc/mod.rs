//! gRPC and Connect: from the method of a protobuf service to its clients and its servers, in any language.
//!
//! A client's call uses the method. The method uses the function that serves it, and that function depends on the
//! method. Generators name things alike in all languages, so the generated code need not be in the checkout; where it
//! is, it is neither a client nor a server. A file does not tell which of its names are those of methods, so these edges
//! are found when they are asked for.

mod catalog;
mod clients;
mod generated;
mod registrations;
mod servers;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;

use self::catalog::Catalog;
use self::generated::{BASES, REGISTRARS, STUBS, is_generated};
use self::servers::Server;
use super::common::*;
use crate::model::wiring::link_key;
use crate::model::{EdgeKind, Name, Span, SymbolIndex};
use crate::resolve::{Files, Resolver, Unit};

pub const CLIENT: &str = "rpc client";
/// The rule of the edges between a method and the functions that serve it.
pub const SERVER: &str = "rpc server";

pub const FRAMEWORKS: &[Framework] = &[
    Framework { name: "grpc", unrecorded, unrecorded_to, unrecorded_from, ..Framework::NONE },
    registrations::FRAMEWORK,
];

/// Those that the `.proto` files declare, by their keys.
pub fn services(files: &dyn Files) -> impl Iterator<Item = Name> {
    Vec::from_iter(Catalog::of(files).services.iter().map(|service| link_key(&service.name))).into_iter()
}

/// The keys of the services for which a generator may have made a name.
pub fn services_behind(name: &str) -> Vec<Name> {
    let affixes = STUBS.iter().chain(BASES).chain(REGISTRARS).chain(&[("", "Service")]);
    let stems = affixes.filter_map(|(before, after)| name.strip_prefix(before)?.strip_suffix(after));
    let whole = Some(name).filter(|name| name.ends_with("Service"));
    stems.chain(whole).filter(|stem| stem.starts_with(char::is_uppercase)).map(link_key).collect()
}

fn unrecorded_to(resolver: &mut Resolver, unit: &Unit, symbol: SymbolIndex) -> Vec<Wire> {
    if !unit.facts.own_symbols().get(symbol as usize).is_some_and(|it| it.kind.is_callable()) {
        return Vec::new();
    }
    let catalog = Catalog::of(resolver.files);
    let Some(method) = catalog.methods_in(&unit.file.path).find(|&it| catalog.methods[it].symbol == symbol) else {
        let served = servers::served_by(resolver, &catalog, unit, symbol);
        return served.iter().filter_map(|server| runs(&catalog, server)).collect();
    };
    let mut wires = Vec::from_iter(servers::of(resolver, &catalog, method).iter().map(|it| depends(&catalog, it)));
    wires.extend(catalog.methods[method].spellings.iter().flat_map(|it| calls(resolver, &catalog, it)));
    wires
}

fn unrecorded(resolver: &mut Resolver) -> Vec<Wire> {
    let (catalog, mut wires) = (Catalog::of(resolver.files), Vec::new());
    for method in 0..catalog.methods.len() {
        wires.extend(servers::of(resolver, &catalog, method).iter().filter_map(|server| runs(&catalog, server)));
    }
    for spelling in BTreeSet::from_iter(catalog.methods.iter().flat_map(|method| &method.spellings)) {
        for wire in calls(resolver, &catalog, spelling) {
            let from = resolver.files.facts(&wire.path).and_then(|facts| facts.symbol_at(wire.at.start));
            wires.push(Wire { from, ..wire });
        }
    }
    wires
}

/// Those of all methods that have a spelling.
fn calls(resolver: &mut Resolver, catalog: &Catalog, spelling: &str) -> Vec<Wire> {
    let (files, mut wires) = (resolver.files, Vec::new());
    for file in files.mentioning(spelling).iter().take_while(|_| !files.is_cancelled()) {
        let user = resolver.load(file);
        wires.extend(user.uses().references_to(spelling).flat_map(|it| clients::wires(resolver, catalog, &user, it)));
    }
    wires
}

fn unrecorded_from(resolver: &mut Resolver, unit: &Unit, span: Span) -> Vec<Wire> {
    let (catalog, mut wires) = (Catalog::of(resolver.files), Vec::new());
    if catalog.methods.is_empty() || is_generated(unit) {
        return wires;
    }
    for method in catalog.methods_in(&unit.file.path).filter(|&it| span.encloses(catalog.methods[it].at)) {
        wires.extend(servers::of(resolver, &catalog, method).iter().filter_map(|server| runs(&catalog, server)));
    }
    wires.extend(unit.uses().references_in(span).flat_map(|it| clients::wires(resolver, &catalog, unit, it)));
    let symbols = unit.facts.own_symbols();
    let [first, end] = [span.start, span.end].map(|at| symbols.partition_point(|it| it.span.start < at) as SymbolIndex);
    for symbol in first..end {
        wires.extend(servers::served_by(resolver, &catalog, unit, symbol).iter().map(|it| depends(&catalog, it)));
    }
    wires
}

/// From a method to its server. What a test serves it with is no part of what the method does.
fn runs(catalog: &Catalog, server: &Server) -> Option<Wire> {
    let (method, to) = (&catalog.methods[server.method], server.function.clone());
    let path = catalog.services[method.service].file.path.clone();
    (!server.is_test).then_some(Wire {
        path,
        at: method.at,
        from: Some(method.symbol),
        kind: EdgeKind::Call,
        rule: SERVER,
        to,
    })
}

/// From a server to its method.
fn depends(catalog: &Catalog, server: &Server) -> Wire {
    let Found { path, symbol, evidence } = server.function.clone();
    let to = catalog.found(server.method, evidence);
    Wire { path, at: server.at, from: Some(symbol), kind: EdgeKind::Reference, rule: SERVER, to }
}
