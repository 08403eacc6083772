//! What frameworks add to the graph: the way from a request through its route to the handler, and their other wires.

use rustc_hash::FxHashMap;

use super::graph::SummarizedFile;
use super::summary::{PartIndex, TOP};
use crate::frameworks::{all_routes, all_wires, template_of};
use crate::model::{Evidence, RelPath, SymbolIndex};
use crate::resolve::Files;

/// It names no offset, so an edit that leaves the wires as they are leaves this equal.
#[derive(Default, PartialEq)]
pub struct WiredParts {
    pub(super) routes: Vec<WiredRoute>,
    pub(super) edges: Vec<(End, End, Evidence)>,
}

#[derive(PartialEq)]
pub(super) struct WiredRoute {
    pub name: String,
    pub file: usize,
    pub symbol: SymbolIndex,
    /// The part whose text declares it.
    pub part: PartIndex,
    /// What it runs may be a closure in that part.
    pub owns_text: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum End {
    /// With the place of its file.
    Part(usize, PartIndex),
    /// A place in [`WiredParts::routes`].
    Route(usize),
}

impl WiredParts {
    /// `files` are those of the graph.
    pub fn of(workspace: &dyn Files, files: &[SummarizedFile]) -> WiredParts {
        let place = |path: &RelPath| files.binary_search_by(|it| it.file.path.cmp(path)).ok();
        let part = |file: usize, symbol: Option<SymbolIndex>| {
            symbol.and_then(|it| files[file].summary.part_of.get(it as usize).copied()).unwrap_or(TOP)
        };
        let (mut wired, mut routes) = (WiredParts::default(), FxHashMap::default());
        for route in all_routes(workspace).iter() {
            let Some((file, facts)) = place(&route.file.path).zip(workspace.facts(&route.file.path)) else { continue };
            routes.insert((file, route.symbol), wired.routes.len());
            let (part, owns_text) = (part(file, facts.symbol_at(route.declared.span.start)), route.declared.owns_text);
            wired.routes.push(WiredRoute { name: route.name(), file, symbol: route.symbol, part, owns_text });
        }
        let end = |path: &RelPath, symbol: Option<SymbolIndex>| {
            let file = place(path)?;
            let route = symbol.and_then(|symbol| routes.get(&(file, symbol)));
            Some(route.map_or_else(|| End::Part(file, part(file, symbol)), |&route| End::Route(route)))
        };
        for wire in all_wires(workspace) {
            let ends = end(&wire.path, wire.from).zip(end(&wire.to.path, Some(wire.to.symbol)));
            // A test that renders a page need not follow its links.
            let is_page = || workspace.facts(&wire.path).is_some_and(|facts| template_of(&facts).is_some());
            let is_link = matches!(ends, Some((_, End::Route(_)))) && is_page();
            let evidence =
                wire.to.evidence.max(if is_link { Evidence::Name { candidates: 2 } } else { Evidence::Scoped });
            wired.edges.extend(ends.map(|(from, to)| (from, to, evidence)));
        }
        wired.edges.dedup();
        wired
    }
}
