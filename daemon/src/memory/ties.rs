//! Ties memories to code, and tells whether that code is still as it was.

use std::path::Path;

use quick_cache::sync::Cache;

use super::MemoryError;
use super::catalog::StoredMemory;
use super::library::MemoryLibrary;
use super::record::{Memory, Tie};
use crate::model::{ContentId, Handle, RelPath, Span, SymbolIndex, escape_path, unescape_path};
use crate::symbols::{self, Occurrence, Target, facts_with_routes};
use crate::syntax::{digest, former_digests};
use crate::workspace::{Changed, Definition, File, NoFile, Snapshot};

const REMEMBERED_DIGESTS: usize = 4096;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TieState {
    Current(Handle),
    Changed(Handle),
    Gone,
    /// The file is outside this workspace, or not indexed.
    Unchecked,
}

impl TieState {
    pub fn as_str(self) -> &'static str {
        match self {
            TieState::Current(_) => "current",
            TieState::Changed(_) => "changed",
            TieState::Gone => "gone",
            TieState::Unchecked => "unchecked",
        }
    }

    pub fn handle(self) -> Option<Handle> {
        match self {
            TieState::Current(handle) | TieState::Changed(handle) => Some(handle),
            TieState::Gone | TieState::Unchecked => None,
        }
    }

    pub fn is_stale(self) -> bool {
        matches!(self, TieState::Changed(_) | TieState::Gone)
    }
}

/// A memory, checked against the code of one snapshot.
#[derive(Clone, Debug)]
pub struct Recalled {
    pub entry: StoredMemory,
    /// One for each tie.
    pub states: Vec<TieState>,
}

impl Recalled {
    pub fn ties(&self) -> impl Iterator<Item = (&Tie, TieState)> {
        self.entry.memory.header.ties.iter().zip(self.states.iter().copied())
    }

    pub fn is_stale(&self) -> bool {
        self.states.iter().any(|state| state.is_stale())
    }
}

/// A digest costs a parse, and the same few are wanted again and again.
struct Digests(Cache<(RelPath, ContentId, Option<String>), String>);
struct FormerDigests(Cache<(RelPath, ContentId, Option<String>), [String; 2]>);

pub fn recall(snapshot: &Snapshot, entry: StoredMemory) -> Recalled {
    Recalled { states: check_all(snapshot, &entry.memory), entry }
}

pub(super) fn check_all(snapshot: &Snapshot, memory: &Memory) -> Vec<TieState> {
    let check = |tie: &Tie| match look(snapshot, tie) {
        Ok((now, handle)) if now.digest == tie.digest || holds_as_once_parsed(snapshot, tie) => {
            TieState::Current(handle)
        }
        Ok((_, handle)) => TieState::Changed(handle),
        Err(state) => state,
    };
    memory.header.ties.iter().map(check).collect()
}

/// Whether the code is the same, and the tie was made when ctxd parsed its file in a plainer way.
fn holds_as_once_parsed(snapshot: &Snapshot, tie: &Tie) -> bool {
    let Ok(file) = file_of(snapshot, tie) else { return false };
    let known = snapshot.feature_state(|| FormerDigests(Cache::new(REMEMBERED_DIGESTS)));
    let digests = known.0.get_or_insert_with(&(file.path.clone(), file.content, tie.symbol.clone()), || {
        let spans = spans_of(snapshot, file, tie.symbol.as_deref())?;
        Ok::<_, Changed>(former_digests(file.language.map(|it| &it.syntax), &*snapshot.text(file)?, &spans))
    });
    digests.is_ok_and(|all| all.contains(&tie.digest))
}

/// The tie as it would be made today; as it is, if that cannot be seen from here; none if its code is gone.
pub(super) fn renewed(snapshot: &Snapshot, tie: &Tie) -> Option<Tie> {
    match look(snapshot, tie) {
        Ok((now, _)) => Some(now),
        Err(state) => (state != TieState::Gone).then(|| tie.clone()),
    }
}

/// Ties to what each of the user's symbols names, or to none if any names no one thing.
pub(super) fn to_symbols(snapshot: &Snapshot, symbols: &[String]) -> Result<Vec<Tie>, MemoryError> {
    let (mut ties, mut errors) = (Vec::new(), Vec::new());
    for symbol in symbols {
        let target = symbols::lookup(snapshot, symbol).map_err(|error| errors.push((symbol.clone(), error)));
        for (file, definition) in target.map(|target| widened(snapshot, target)).iter().flat_map(parts_of) {
            let tie = to_code(snapshot, file, definition.map(Definition::qualified_name))?;
            ties.extend((!ties.contains(&tie)).then_some(tie));
        }
    }
    if errors.is_empty() { Ok(ties) } else { Err(MemoryError::Untied(errors)) }
}

/// A position stands for the symbol around it, or else for its file.
fn widened(snapshot: &Snapshot, target: Target) -> Target {
    match target {
        Target::Occurrence(Occurrence { file, span, definition: None }) => {
            let around = snapshot.definition_at(&file, span.start);
            around.map_or(Target::File(file), |definition| Target::Occurrence(definition.into()))
        }
        named => named,
    }
}

/// Each symbol with its file, or without one a whole file.
pub(super) fn parts_of(target: &Target) -> Vec<(&File, Option<&Definition>)> {
    let definitions = match target {
        Target::File(file) => return vec![(file, None)],
        Target::Group(group) => group.fragments.as_slice(),
        Target::Occurrence(occurrence) => occurrence.definition.as_slice(),
    };
    definitions.iter().map(|definition| (&definition.file, Some(definition))).collect()
}

/// A tie to all of a file, or to everything in it that has this qualified name.
pub(super) fn to_code(snapshot: &Snapshot, file: &File, symbol: Option<String>) -> Result<Tie, Changed> {
    let digests = snapshot.feature_state(|| Digests(Cache::new(REMEMBERED_DIGESTS)));
    let digest = digests.0.get_or_insert_with(&(file.path.clone(), file.content, symbol.clone()), || {
        let spans = spans_of(snapshot, file, symbol.as_deref())?;
        Ok::<_, Changed>(digest(file.language.map(|it| &it.syntax), &*snapshot.text(file)?, &spans))
    })?;
    Ok(Tie { path: path_in_ties(snapshot, &file.path), symbol, digest })
}

fn spans_of(snapshot: &Snapshot, file: &File, symbol: Option<&str>) -> Result<Vec<Span>, Changed> {
    let Some(name) = symbol else { return Ok(vec![(0..snapshot.text(file)?.as_str().len()).into()]) };
    let facts = facts_with_routes(snapshot, file)?;
    Ok(fragments(snapshot, file, name)?.iter().map(|&index| facts.symbol(index).span).collect())
}

/// A path of the workspace as ties write it.
pub(super) fn path_in_ties(snapshot: &Snapshot, path: &RelPath) -> String {
    let absolute = snapshot.root().absolute(path);
    escape_path(absolute.strip_prefix(&MemoryLibrary::of(snapshot).checkout.top).unwrap_or(Path::new(path.as_str())))
}

/// Today's tie to the same code with that code's handle, or why there is none.
fn look(snapshot: &Snapshot, tie: &Tie) -> Result<(Tie, Handle), TieState> {
    let file = file_of(snapshot, tie)?;
    let handle = match &tie.symbol {
        None => file.handle(),
        Some(name) => {
            let unchecked = |_: Changed| TieState::Unchecked;
            let index = *fragments(snapshot, file, name).map_err(unchecked)?.first().ok_or(TieState::Gone)?;
            Definition { file: file.clone(), facts: facts_with_routes(snapshot, file).map_err(unchecked)?, index }
                .handle()
        }
    };
    Ok((to_code(snapshot, file, tie.symbol.clone()).map_err(|_| TieState::Unchecked)?, handle))
}

fn file_of<'s>(snapshot: &'s Snapshot, tie: &Tie) -> Result<&'s File, TieState> {
    let absolute = MemoryLibrary::of(snapshot).checkout.top.join(unescape_path(&tie.path));
    let path = snapshot.root().strip(&absolute).ok_or(TieState::Unchecked)?;
    snapshot.locate(path.as_str()).map_err(|absent| match absent {
        NoFile::Missing(_) | NoFile::Folder(_) => TieState::Gone,
        _ => TieState::Unchecked,
    })
}

fn fragments(snapshot: &Snapshot, file: &File, name: &str) -> Result<Vec<SymbolIndex>, Changed> {
    let facts = facts_with_routes(snapshot, file)?;
    let is_named =
        |&index: &SymbolIndex| name.ends_with(&*facts.symbol(index).name) && facts.qualified_name(index) == name;
    Ok((0..facts.symbols.len() as SymbolIndex).filter(is_named).collect())
}
