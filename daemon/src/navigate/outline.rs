//! The nested signatures of a file, or of one symbol's fragments.

use std::sync::Arc;

use super::describe::brief_signature;
use crate::model::{Symbol, SymbolIndex, SymbolKind};
use crate::symbols::{LookupError, Target, facts_with_routes, lookup_anywhere};
use crate::workspace::{Changed, Definition, File, NoFile, Snapshot};

/// As much source as costs the tokens of a handle and its views, which are far denser than code.
const OUTLINE_LINE_BYTES: usize = 44;
/// A file without symbols is shown if it is no longer than the remark that it has none.
const REMARK_BYTES: usize = 80;
/// The outline of data goes as deep as this many keys allow.
const MAX_KEYS: usize = 100;

pub struct SymbolOutline {
    pub file: File,
    /// Whether this is all of the file, and not one symbol in it.
    pub is_whole: bool,
    /// Each is followed by those inside it.
    pub entries: Vec<OutlineEntry>,
    /// How many keys of a data file lie deeper than the entries.
    pub deeper_keys: usize,
}

pub struct OutlineEntry {
    pub definition: Definition,
    pub signature: String,
    pub depth: u32,
}

impl SymbolOutline {
    /// Of `top`, which stand in `file`, and all inside them.
    fn new(snapshot: &Snapshot, file: &File, is_whole: bool, top: &[Definition]) -> SymbolOutline {
        let mut nested = nested(top);
        let count = nested.len();
        if file.has_keys() && count > MAX_KEYS {
            let mut depths = Vec::from_iter(nested.iter().map(|&(_, depth)| depth));
            // The keys directly inside what was asked about are always listed.
            let too_deep = (*depths.select_nth_unstable(MAX_KEYS).1).max(if is_whole { 1 } else { 2 });
            nested.retain(|&(_, depth)| depth < too_deep);
        }
        let entry =
            |(definition, depth)| OutlineEntry { signature: brief_signature(snapshot, &definition), definition, depth };
        let (deeper_keys, entries) = (count - nested.len(), nested.into_iter().map(entry).collect());
        SymbolOutline { file: snapshot.as_parsed(file), is_whole, entries, deeper_keys }
    }

    /// Why the entries are not all that there is.
    pub fn limitation(&self) -> Option<String> {
        let deeper = (self.deeper_keys > 0)
            .then(|| format!("deeper keys left out: {}; outline a handle for those inside it", self.deeper_keys));
        self.file.detailed_limitation().into_iter().chain(deeper).reduce(|first, second| format!("{first}; {second}"))
    }

    /// The file's text, if that costs a reader less than its outline.
    pub fn text_if_shorter(&self, snapshot: &Snapshot) -> Result<Option<String>, Changed> {
        let text = snapshot.text(&self.file)?;
        let outline_bytes = match &self.entries[..] {
            [] => REMARK_BYTES,
            entries => entries.iter().map(|entry| entry.signature.len() + OUTLINE_LINE_BYTES).sum(),
        };
        Ok((self.is_whole && text.as_str().len() < outline_bytes).then(|| text.as_str().to_owned()))
    }
}

/// `subject` is a path, or else any symbol. A group has one outline for each file that it stands in.
pub fn outline(snapshot: &Snapshot, subject: &str) -> Result<Vec<SymbolOutline>, LookupError> {
    let target = match snapshot.locate(subject) {
        Ok(file) => Target::File(file.clone()),
        Err(folder @ NoFile::Folder(_)) => return Err(folder.into()),
        Err(absent) => lookup_anywhere(snapshot, subject).map_err(|error| {
            let is_about_symbol =
                !error.candidates.is_empty() || subject.contains(':') || crate::model::Handle::parse(subject).is_some();
            if is_about_symbol { error } else { absent.into() }
        })?,
    };
    let fragments = match target {
        Target::File(file) => {
            let facts = facts_with_routes(snapshot, &file)?;
            let mut top = Vec::from_iter((0..).zip(&facts.symbols).filter(|(_, symbol)| symbol.parent.is_none()));
            top.sort_by_key(|(_, symbol)| place(symbol));
            let top: Vec<_> = top
                .into_iter()
                .map(|(index, _)| Definition { file: file.clone(), facts: Arc::clone(&facts), index })
                .collect();
            return Ok(vec![SymbolOutline::new(snapshot, &file, true, &top)]);
        }
        Target::Group(group) => {
            let with_routes = |it: Definition| Ok(Definition { facts: facts_with_routes(snapshot, &it.file)?, ..it });
            group.fragments.into_iter().map(with_routes).collect::<Result<_, Changed>>()?
        }
        Target::Occurrence(occurrence) => {
            vec![
                occurrence
                    .definition
                    .ok_or_else(|| LookupError::new("this is a use of the name, which has no outline"))?,
            ]
        }
    };
    let by_file = fragments.chunk_by(|a, b| a.file.path == b.file.path);
    Ok(by_file.map(|top| SymbolOutline::new(snapshot, &top[0].file, false, top)).collect())
}

/// A class's hoisted fields come before its other members, and a route before the function that it decorates.
fn place(symbol: &Symbol) -> (bool, u32) {
    let is_route = symbol.kind == SymbolKind::Route;
    (
        is_route || !symbol.is_hoisted,
        if is_route { symbol.span.start } else { symbol.name_span.start.max(symbol.span.start) },
    )
}

/// `top` and all inside them, each with its depth.
fn nested(top: &[Definition]) -> Vec<(Definition, u32)> {
    let Some(first) = top.first() else { return Vec::new() };
    let symbols = &first.facts.symbols;
    let mut children: Vec<Vec<SymbolIndex>> = vec![Vec::new(); symbols.len()];
    for (index, symbol) in (0..).zip(symbols) {
        if let Some(parent) = symbol.parent {
            children[parent as usize].push(index);
        }
    }
    children.iter_mut().for_each(|all| all.sort_by_key(|&index| place(&symbols[index as usize])));
    let mut pending: Vec<_> = top.iter().rev().map(|definition| (definition.index, 0)).collect();
    let mut entries = Vec::new();
    while let Some((index, depth)) = pending.pop() {
        entries.push((first.sibling(index), depth));
        pending.extend(children[index as usize].iter().rev().map(|&child| (child, depth + 1)));
    }
    entries
}
