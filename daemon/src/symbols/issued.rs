//! Remembers which symbol each recent handle named. When a handle is outdated, as after a rename, the error can then
//! name the likely successor. Looking up a current handle does not use this.

use std::sync::Arc;

use quick_cache::sync::Cache;
use rustc_hash::FxHashSet;

use super::error::LookupError;
use super::names::definitions_named;
use crate::model::{FileFacts, Handle, Name, SymbolIndex, SymbolKind};
use crate::workspace::{Definition, File, Origin, Snapshot};

/// For each workspace; about 3 MB when full.
const MAX_HANDLES: usize = 20_000;
const MAX_SUCCESSORS: usize = 3;
/// A moved symbol is sought in this many files, the latest to change.
const MAX_FILES_SEARCHED: usize = 32;

struct Table(Cache<Handle, IssuedHandle>);

#[derive(Clone)]
pub(super) struct IssuedHandle {
    /// The version that was described.
    file: File,
    /// None for the file's own handle.
    symbol: Option<Remembered>,
}

#[derive(Clone)]
struct Remembered {
    name: Name,
    kind: SymbolKind,
    identity: u64,
    index: SymbolIndex,
}

fn table(snapshot: &Snapshot) -> Arc<Table> {
    snapshot.feature_state(|| Table(Cache::new(MAX_HANDLES)))
}

pub fn issue(snapshot: &Snapshot, definition: &Definition) -> Handle {
    let (symbol, handle) = (definition.symbol(), definition.handle());
    let symbol =
        Remembered { name: symbol.name.clone(), kind: symbol.kind, identity: symbol.identity, index: definition.index };
    table(snapshot).0.insert(handle, IssuedHandle { file: definition.file.clone(), symbol: Some(symbol) });
    handle
}

pub fn issue_for_file(snapshot: &Snapshot, file: &File) -> Handle {
    table(snapshot).0.insert(file.handle(), IssuedHandle { file: file.clone(), symbol: None });
    file.handle()
}

/// The path of the file that a recent answer gave this handle in.
pub fn issued_in(snapshot: &Snapshot, handle: Handle) -> Option<crate::model::RelPath> {
    recall(snapshot, handle).map(|issued| issued.file.path.clone())
}

pub(super) fn recall(snapshot: &Snapshot, handle: Handle) -> Option<IssuedHandle> {
    table(snapshot).0.get(&handle)
}

impl IssuedHandle {
    pub fn is_file(&self, file: &File) -> bool {
        self.symbol.is_none() && self.file.path == file.path
    }

    pub fn is_definition(&self, definition: &Definition) -> bool {
        self.file.path == definition.file.path
            && self.symbol.as_ref().is_some_and(|symbol| symbol.identity == definition.symbol().identity)
    }

    pub fn refusal(&self, snapshot: &Snapshot) -> LookupError {
        let path = &self.file.path;
        if self.file.origin != Origin::Workspace {
            return LookupError::new(format_args!("outdated handle: {path} has changed or is gone; jump there again"));
        }
        let Some(symbol) = &self.symbol else {
            let is_alike =
                |file: &&File| file.content == self.file.content || file.path.file_name() == path.file_name();
            let heir =
                self.changed_since(snapshot, snapshot.files().filter(is_alike).cloned().collect()).into_iter().next();
            let heir = heir.map(|file| format!("; it is probably {} now", file.path)).unwrap_or_default();
            return LookupError::new(format_args!("outdated handle: the file {path} is gone{heir}"));
        };
        let before = snapshot.stored_facts(&self.file);
        let name = before.as_ref().map_or_else(|| symbol.name.to_string(), |facts| facts.qualified_name(symbol.index));
        let (change, mut successors) = self.successors(snapshot, symbol, before.as_deref(), &name);
        successors.truncate(MAX_SUCCESSORS);
        let offer = ["", "; its likely successor follows", "; its likely successors follow"][successors.len().min(2)];
        LookupError::with(
            format_args!("outdated handle: {} `{name}` of {path} {change}{offer}", symbol.kind.as_str()),
            successors,
        )
    }

    /// What seems to have happened, and the definitions that may stand for the old one now.
    fn successors(
        &self,
        snapshot: &Snapshot,
        old: &Remembered,
        before: Option<&FileFacts>,
        qualified_name: &str,
    ) -> (&'static str, Vec<Definition>) {
        let mut newcomers = self.newcomers(snapshot, before);
        let mut namesakes: Vec<_> = newcomers.extract_if(.., |new| new.symbol().name == old.name).collect();
        let distance = |new: &Definition| new.index.abs_diff(old.index);
        if !namesakes.is_empty() {
            let has_same_parent = namesakes.iter().any(|new| new.qualified_name() == qualified_name);
            namesakes.retain(|new| !has_same_parent || new.qualified_name() == qualified_name);
            namesakes.sort_by_key(distance);
            return (if has_same_parent { "has changed" } else { "has another parent" }, namesakes);
        }

        let files = self.changed_since(snapshot, snapshot.files_defining(&old.name));
        let elsewhere =
            files.iter().take(MAX_FILES_SEARCHED).flat_map(|file| definitions_named(snapshot, file, &old.name));
        let (identical, similar): (Vec<_>, Vec<_>) = elsewhere
            .filter(|new| new.symbol().kind == old.kind)
            .partition(|new| new.symbol().identity == old.identity);
        newcomers.retain(|new| before.is_some() && new.symbol().kind == old.kind);
        if identical.is_empty() && !newcomers.is_empty() {
            let scope_of = |name: &str| name.rsplit_once('.').map(|(scope, _)| scope.to_owned());
            let size = before.map(|facts| facts.symbol(old.index).lines.count());
            newcomers.sort_by_cached_key(|new| {
                let is_other_size = Some(new.symbol().lines.count()) != size;
                (scope_of(&new.qualified_name()) != scope_of(qualified_name), is_other_size, distance(new))
            });
            return ("was renamed or removed", newcomers);
        }
        match if identical.is_empty() { similar } else { identical } {
            none if none.is_empty() => ("was removed", none),
            moved => ("was moved or removed", moved),
        }
    }

    /// The symbols of the same file that it did not have then; all of them if that is forgotten.
    fn newcomers(&self, snapshot: &Snapshot, before: Option<&FileFacts>) -> Vec<Definition> {
        let Some(file) = snapshot.file(self.file.path.as_str()) else { return Vec::new() };
        let Ok(facts) = snapshot.facts(file) else { return Vec::new() };
        let known: FxHashSet<u64> =
            before.iter().flat_map(|facts| &facts.symbols).map(|symbol| symbol.identity).collect();
        let new = (0..).zip(&facts.symbols).filter(|(_, symbol)| !known.contains(&symbol.identity));
        new.map(|(index, _)| Definition { file: file.clone(), facts: facts.clone(), index }).collect()
    }

    /// The other files that can have received something from this one, latest first.
    fn changed_since(&self, snapshot: &Snapshot, mut files: Vec<File>) -> Vec<File> {
        let old = &self.file;
        // Renaming a folder leaves the times of its files alone.
        let is_same_file = |file: &File| file.content == old.content && snapshot.file(old.path.as_str()).is_none();
        files.retain(|file| file.path != old.path && (file.stamp.ctime_ns >= old.stamp.ctime_ns || is_same_file(file)));
        files.sort_by_key(|file| std::cmp::Reverse((is_same_file(file), file.stamp.ctime_ns)));
        files
    }
}
