//! The addresses at which a template is shown, which is where a form without an action is sent.

use std::sync::Arc;

use crate::frameworks::common::*;
use crate::model::SymbolIndex;
use crate::resolve::{Files, SourceFile};

/// How many templates, functions and classes may lie between a form and its route, and how many are looked at.
const MAX_DEPTH: usize = 3;
const MAX_USERS: usize = 24;

/// The paths of the routes that render a template.
pub fn paths_showing(files: &dyn Files, page: &SourceFile) -> Vec<String> {
    let routes = all_routes(files);
    let mut shown = Vec::<&Arc<Route>>::new();
    let template = files.facts(&page.path).and_then(|facts| template_of(&facts));
    let mut users = Vec::from_iter(template.map(|symbol| (page.clone(), symbol, 0)));
    let mut next = 0;
    while let Some((file, symbol, depth)) = users.get(next).cloned().filter(|_| next < MAX_USERS) {
        next += 1;
        for wire in wires_to(files, &file, symbol, &[]).wires.iter().filter(|it| !it.to.evidence.is_lead()) {
            let Some((user, facts)) = files.file(wire.path.as_str()).zip(files.facts(&wire.path)) else { continue };
            let is_user = |route: &Route| match wire.from {
                Some(from) => route.symbol == from,
                None => route.declared.owns_text && route.declared.span.contains(wire.at.start),
            };
            shown.extend(routes.iter().filter(|route| route.file == user && is_user(route)));
            // A class may name its template in a field.
            let around = facts.symbol_at(wire.at.start).filter(|_| wire.from.is_none() && depth < MAX_DEPTH);
            let is_whole = |&symbol: &SymbolIndex| !facts.symbol(symbol).kind.is_value();
            let around = around.and_then(|inner| facts.chain(inner).find(is_whole));
            users.extend(around.map(|symbol| (user, symbol, depth + 1)));
        }
    }
    let mut paths = Vec::from_iter(shown.iter().map(|route| route.addresses[0].path.clone()));
    paths.sort();
    paths.dedup();
    paths
}
