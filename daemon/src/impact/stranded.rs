//! Finds the requests, routes and other links of frameworks that still ask for what a change has taken away.

use ctxd_code::frameworks::{Wire, routes_in, wires_from, wires_to};

use super::dangling::Dangling;
use super::subject::{ChangeKind, FormerKind, Subject};
use super::wired::EarlierFiles;
use crate::graph::{EdgeReader, Places, uses_of};
use crate::model::uses::FIXTURE;
use crate::model::wiring::{WiredLink, link_key};
use crate::model::{FileFacts, Name, RelPath, Role, Span, Symbol, SymbolIndex, SymbolKind};
use crate::resolve::{Files, SourceFile};
use crate::symbols::{as_source, definition_in, definitions_named, facts_with_routes, group_of};
use crate::workspace::{Definition, File};

/// How many members of a class are looked up when its header has changed.
const MAX_MEMBERS: usize = 64;

#[derive(Clone)]
pub(super) struct Stranded {
    pub link: Dangling,
    /// The route whose handler it is.
    pub route: Option<Definition>,
}

impl EarlierFiles<'_> {
    /// A symbol that stays may lose links too, with the attribute that gave it or its members a name.
    pub(super) fn stranded_by(&self, subject: &Subject) -> Vec<Stranded> {
        let path = subject.former.as_ref().map_or(&subject.path, |former| &former.path);
        let Some((home, facts)) = self.files.file(path.as_str()).zip(self.files.facts(path)) else { return Vec::new() };
        let now = match (&subject.former, subject.definition()) {
            (Some(former), now) if let FormerKind::Symbol(symbol) = former.gone => {
                return self.stranded(&home, symbol, now);
            }
            (None, Some(now)) if matches!(subject.change, ChangeKind::Signature | ChangeKind::Edited) => now,
            _ => return Vec::new(),
        };
        let is_it = |&index: &SymbolIndex| facts.symbol(index).identity == now.symbol().identity;
        let Some(own) = (0..facts.symbols.len() as SymbolIndex).find(is_it) else { return Vec::new() };
        let header = |files: &dyn Files, it: &Symbol| files.text(path).map(|text| text.slice(it.signature).to_owned());
        if header(&self.files, facts.symbol(own)) == header(self.snapshot, now.symbol()) {
            return Vec::new();
        }
        let mut all = self.stranded(&home, own, Some(now));
        for (index, member) in (0..).zip(&facts.symbols).filter(|(_, it)| it.parent == Some(own)).take(MAX_MEMBERS) {
            let namesakes = definitions_named(self.snapshot, &now.file, &member.name);
            let kept = namesakes.iter().find(|it| it.symbol().identity == member.identity);
            all.extend(kept.into_iter().flat_map(|kept| self.stranded(&home, index, Some(kept))));
        }
        all
    }

    /// The links that led to a symbol, are still written, and do not lead to what it has become.
    pub(super) fn stranded(&self, home: &SourceFile, symbol: SymbolIndex, now: Option<&Definition>) -> Vec<Stranded> {
        let (snapshot, wires) = (self.snapshot, wires_to(&self.files, home, symbol, &[]).wires);
        if wires.is_empty() {
            return Vec::new();
        }
        let uses = now.map(|it| uses_of(snapshot, &group_of(snapshot, it))).unwrap_or_default();
        let known = uses.iter().filter(|it| !it.evidence.is_lead()).map(|it| (it.file.path.clone(), it.span));
        let (known, possible) = (Places::new(known), Places::of(&uses));
        let facts = self.files.facts(&home.path).unwrap_or_default();
        let mut all = Vec::new();
        for wire in &wires {
            let Some(file) = snapshot.file(wire.path.as_str()) else { continue };
            let kept = if wire.to.evidence.is_lead() { &possible } else { &known };
            for span in self.places_now(wire).into_iter().filter(|&span| !kept.touches(&file.path, span)) {
                if self.still_asks(file, span, &facts, symbol) {
                    let (now, route) = (self.new_target(file, span, wire), self.route_now(file, wire));
                    let link = Dangling { file: file.clone(), span, kind: wire.kind, evidence: wire.to.evidence, now };
                    all.push(Stranded { link, route });
                }
            }
        }
        all
    }

    /// Where the link of an earlier wire stands now: on the lines that read as its line did.
    fn places_now(&self, wire: &Wire) -> Vec<Span> {
        if !self.changed.contains(&wire.path) {
            return vec![wire.at];
        }
        let texts = self.files.text(&wire.path).zip(Files::text(self.snapshot, &wire.path));
        let Some((before, now)) = texts else { return Vec::new() };
        let lines = before.span_of(before.lines_of(wire.at));
        let written = before.slice(lines).trim();
        let start = lines.end - before.slice(lines).trim_start().len() as u32;
        let Some(inside) = wire.at.start.checked_sub(start).filter(|it| it + wire.at.len() <= written.len() as u32)
        else {
            return Vec::new();
        };
        let opens_line =
            |&at: &u32| now.slice(Span { start: now.line_start(now.line_of(at)), end: at }).trim().is_empty();
        let places = now.as_str().match_indices(written).map(|(at, _)| at as u32).filter(opens_line);
        places.map(|at| Span { start: at + inside, end: at + inside + wire.at.len() }).collect()
    }

    /// Whether a place names a symbol or route of some `earlier` facts. What a framework runs unasked is not missed.
    fn still_asks(&self, file: &File, span: Span, earlier: &FileFacts, index: SymbolIndex) -> bool {
        let (Ok(facts), Ok(text)) = (self.snapshot.facts(file), self.snapshot.text(file)) else { return false };
        let handlers = facts.wiring.routes.iter().flat_map(|route| &route.handlers);
        let links: Vec<&WiredLink> =
            facts.wiring.links_in(span).iter().chain(handlers).filter(|it| it.at == span).collect();
        let symbol = earlier.symbols.get(index as usize);
        let Some(symbol) = symbol.filter(|it| it.kind != SymbolKind::Template) else { return !links.is_empty() };
        let (name, written) = (link_key(&symbol.name), link_key(text.slice(span).trim_matches(['"', '\'', ':'])));
        let bound = earlier.uses.bindings.iter().filter(|it| it.symbol == Some(index));
        let aliases = Vec::from_iter(bound.map(|it| earlier.uses.names.get(it.name)).filter(|&it| it != FIXTURE));
        let is_for_it = |key: &Name| *key == name || *key == written || aliases.contains(&key.as_str());
        // The name may still mean the method of an interface. A stub goes with what it is generated from.
        let mut edges = EdgeReader::new(self.snapshot).edges(file, span, false).into_iter();
        (written.contains(name.as_str()) || links.iter().any(|link| is_for_it(&link.key)))
            && !edges.any(|edge| edge.span == span && edge.target.file.role != Role::Generated)
    }

    /// The one thing that a place is now known to lead to, and did not before.
    fn new_target(&self, file: &File, span: Span, wire: &Wire) -> Option<Definition> {
        let (snapshot, before) = (self.snapshot, self.files.file(wire.path.as_str())?);
        let name_before = |it: &Wire| self.name_of(&it.to.path, it.to.symbol);
        let known = Vec::from_iter(wires_from(&self.files, &before, wire.at, None).iter().filter_map(name_before));
        let wires = wires_from(snapshot, &as_source(file), span, None).into_iter();
        let sure = wires.filter(|it| it.at == span && !it.to.evidence.is_lead());
        let targets = sure.filter_map(|it| definition_in(snapshot, snapshot.file(it.to.path.as_str())?, it.to.symbol));
        let mut new = Vec::from_iter(targets.filter(|it| !known.contains(&it.qualified_name())));
        new.dedup();
        new.pop().filter(|_| new.is_empty())
    }

    fn route_now(&self, file: &File, wire: &Wire) -> Option<Definition> {
        let (name, facts) = (self.name_of(&wire.path, wire.from?)?, facts_with_routes(self.snapshot, file).ok()?);
        let (index, _) = (0..).zip(&facts.symbols).find(|(_, it)| it.kind == SymbolKind::Route && it.name == name)?;
        Some(Definition { file: file.clone(), facts, index })
    }

    /// Of an earlier symbol or route.
    fn name_of(&self, path: &RelPath, symbol: SymbolIndex) -> Option<String> {
        let (file, facts) = (self.files.file(path.as_str())?, self.files.facts(path)?);
        match (symbol as usize).checked_sub(facts.symbols.len()) {
            Some(route) => routes_in(&self.files, &file, &facts).get(route).map(|route| route.name()),
            None => Some(facts.qualified_name(symbol)),
        }
    }
}
