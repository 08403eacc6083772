//! The chunks that define the name that a query of one word is, or serve the route that it is.

use ctxd_code::frameworks::{Route, routes_named, wires_from};
use rustc_hash::FxHashMap;

use super::lexical::Lexical;
use super::query::{Query, QueryName};
use crate::index::{Doc, terms};
use crate::model::{FileFacts, Span, Symbol, SymbolIndex, SymbolKind};
use crate::workspace::{File, Snapshot};

/// A name that more files define says little about any of them.
const MAX_DEFINING_FILES: usize = 32;
/// What people leave out when they say a name, and how well the name then fits.
const PREFIXES: [(&str, f32); 3] = [("", 1.0), ("$", 0.95), ("_", 0.7)];

#[derive(Clone, Copy)]
pub(super) struct DefiningChunk {
    /// How much this is what one looks for by that name, from 0 to 1.
    pub strength: f32,
    pub name_offset: u32,
    pub is_route: bool,
}

pub(super) fn find(snapshot: &Snapshot, query: &Query, lexical: &Lexical) -> FxHashMap<Doc, DefiningChunk> {
    let (mut found, index) = (of_routes(snapshot, query), snapshot.text_index());
    for (named, (prefix, fit)) in query.name.iter().flat_map(|named| PREFIXES.map(|prefix| (named, prefix))) {
        let name = format!("{prefix}{}", named.name);
        let files = snapshot.files_defining(&name).into_iter().filter(|file| query.filter.admits(file));
        let mut files: Vec<(u32, File)> = files.filter_map(|file| Some((index.slot(file.key())?, file))).collect();
        let text = |slot: u32| lexical.files[slot as usize].text;
        files.sort_by(|a, b| a.1.role.cmp(&b.1.role).then(text(b.0).total_cmp(&text(a.0))));
        for (slot, file) in files.into_iter().take(MAX_DEFINING_FILES) {
            let Ok(facts) = snapshot.facts(&file) else { continue };
            for (at, symbol) in (0..).zip(&facts.symbols).filter(|(_, symbol)| symbol.name == name) {
                let chunk = facts.chunks.partition_point(|chunk| chunk.span.end <= symbol.name_span.start);
                let Some(doc) = index.chunks(slot).nth(chunk) else { continue };
                let strength = fit * strength(named, &file, &facts, at);
                if found.get(&doc).is_none_or(|other| other.strength < strength) {
                    found.insert(doc, DefiningChunk { strength, name_offset: symbol.name_span.start, is_route: false });
                }
            }
        }
    }
    found
}

/// For a query such as `DELETE /notes/7`: the handler, or else the route itself.
fn of_routes(snapshot: &Snapshot, query: &Query) -> FxHashMap<Doc, DefiningChunk> {
    let (routes, index) = (routes_named(snapshot, &query.text), snapshot.text_index());
    let chunk = |route: &Route| {
        let handler = wires_from(snapshot, &route.file, Span::default(), Some(route.symbol)).pop().map(|it| it.to);
        let path = handler.as_ref().map_or(&route.file.path, |it| &it.path);
        let file = snapshot.file(path.as_str()).filter(|file| query.filter.admits(file))?;
        let facts = snapshot.facts(file).ok()?;
        let own = handler.as_ref().and_then(|it| facts.symbols.get(it.symbol as usize));
        let name_offset = own.map_or(route.declared.name_span, |it| it.name_span).start;
        let number = facts.chunks.partition_point(|chunk| chunk.span.end <= name_offset);
        Some((
            index.chunks(index.slot(file.key())?).nth(number)?,
            DefiningChunk { strength: 1.0, name_offset, is_route: true },
        ))
    };
    routes.iter().take(MAX_DEFINING_FILES).filter_map(|route| chunk(route)).collect()
}

fn strength(named: &QueryName, file: &File, facts: &FileFacts, index: SymbolIndex) -> f32 {
    let is_qualified_so = named.qualifiers.last().is_none_or(|qualifier| {
        terms::words(&format!("{} {}", file.path, facts.qualified_name(index))).any(|word| word == *qualifier)
    });
    worth_of_kind(facts.symbol(index)) * if is_qualified_so { 1.0 } else { 0.3 }
}

/// How likely it is that whoever says a symbol's name means a symbol of this kind.
pub(super) fn worth_of_kind(symbol: &Symbol) -> f32 {
    match symbol.kind {
        SymbolKind::Heading | SymbolKind::Block | SymbolKind::Module => 0.3,
        SymbolKind::Impl | SymbolKind::Field | SymbolKind::Variant => 0.5,
        _ if symbol.is_declaration && symbol.kind.is_callable() => 0.7,
        kind if kind.is_type() => 1.0,
        _ => 0.9,
    }
}
