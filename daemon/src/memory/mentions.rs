//! Finds the memories that are tied to the code which an answer shows.

use rustc_hash::FxHashMap;

use super::catalog::StoredMemory;
use super::library::MemoryLibrary;
use super::record::Tie;
use super::ties::{Recalled, parts_of, path_in_ties, recall};
use crate::model::RelPath;
use crate::symbols::Target;
use crate::workspace::{Definition, File, Snapshot};

/// How many memories an answer about code mentions.
const MAX_MENTIONS: usize = 4;

/// Code by its name, so that it may be gone.
pub struct CodeName {
    pub path: RelPath,
    /// A qualified name; none for the whole file.
    pub symbol: Option<String>,
    /// How many uses lie between this and what was asked about.
    pub steps: u32,
}

impl CodeName {
    pub fn of_file(file: &File) -> CodeName {
        CodeName { path: file.path.clone(), symbol: None, steps: 0 }
    }

    pub fn of_definition(definition: &Definition) -> CodeName {
        CodeName { symbol: Some(definition.qualified_name()), ..CodeName::of_file(&definition.file) }
    }

    pub fn of_target(target: &Target) -> impl Iterator<Item = CodeName> {
        let parts = parts_of(target).into_iter();
        parts.map(|(file, definition)| definition.map_or_else(|| CodeName::of_file(file), CodeName::of_definition))
    }
}

/// The memories that an answer which shows this code mentions. A note says if there are more.
pub fn mentions(
    snapshot: &Snapshot,
    code: impl IntoIterator<Item = CodeName>,
    notes: &mut Vec<String>,
) -> Vec<Recalled> {
    let (tied, total) = tied_to(snapshot, code, MAX_MENTIONS);
    let more = total - tied.len();
    notes.extend(
        (more > 0).then(|| format!("{more} more memories are tied to this code; memory_find finds them by its name")),
    );
    tied
}

/// Up to `limit` memories about this code, about a part of it or about what holds it, the closest first; and how many
/// there are.
pub fn tied_to(snapshot: &Snapshot, code: impl IntoIterator<Item = CodeName>, limit: usize) -> (Vec<Recalled>, usize) {
    tied_among(snapshot, code, limit, |_| true)
}

/// The same among those that `is_wanted` admits.
pub fn tied_among(
    snapshot: &Snapshot,
    code: impl IntoIterator<Item = CodeName>,
    limit: usize,
    is_wanted: impl Fn(&StoredMemory) -> bool,
) -> (Vec<Recalled>, usize) {
    let mut entries = MemoryLibrary::of(snapshot).read().newest_first();
    entries.retain(|entry| !entry.memory.header.ties.is_empty() && is_wanted(entry));
    let mut shown: FxHashMap<String, Vec<CodeName>> = FxHashMap::default();
    for code in code.into_iter().take_while(|_| !entries.is_empty()) {
        shown.entry(path_in_ties(snapshot, &code.path)).or_default().push(code);
    }
    let closeness = |entry: &StoredMemory| {
        let is_captured = entry.memory.is_captured();
        let between = |tie: &Tie, code: &CodeName| {
            // An episode is tied to every file that its turn touched, which says little of any one symbol there.
            let is_loose = is_captured || code.steps > 0;
            let distance = distance(tie, code.symbol.as_deref()).filter(|&it| !is_loose || it == Distance::Same)?;
            Some((is_captured, code.steps, distance))
        };
        let to_tie = |tie: &Tie| shown.get(&tie.path)?.iter().filter_map(|code| between(tie, code)).min();
        entry.memory.header.ties.iter().filter_map(to_tie).min()
    };
    let mut tied: Vec<_> = entries.into_iter().filter_map(|entry| Some((closeness(&entry)?, entry))).collect();
    tied.sort_by_key(|(closeness, _)| *closeness);
    let total = tied.len();
    (tied.into_iter().take(limit).map(|(_, entry)| recall(snapshot, entry)).collect(), total)
}

/// Where the code of a tie stands, seen from other code in its file.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Distance {
    Same,
    Inside,
    Around,
}

fn distance(tie: &Tie, name: Option<&str>) -> Option<Distance> {
    let holds = |outer: Option<&str>, inner: Option<&str>| {
        outer.is_none_or(|outer| {
            inner.and_then(|inner| inner.strip_prefix(outer)).is_some_and(|rest| rest.starts_with('.'))
        })
    };
    match tie.symbol.as_deref() {
        tied if tied == name => Some(Distance::Same),
        tied if holds(name, tied) => Some(Distance::Inside),
        tied => holds(tied, name).then_some(Distance::Around),
    }
}
