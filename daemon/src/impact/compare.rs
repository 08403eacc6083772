//! Finds the symbols that differ between two versions of some files, and pairs those that were renamed or moved.
//!
//! Documentation, blank lines and line endings are no change. Anything else is, comments and layout included: missing
//! a change costs more than reporting an idle one.

use std::hash::Hash;
use std::sync::Arc;
use std::time::{Duration, Instant};

use rustc_hash::{FxHashMap, FxHashSet};

use super::dangling::uses_of_former;
use super::subject::{ChangeKind, FormerKind, FormerSubject, Subject};
use super::version::{FileVersion, VersionedSymbol};
use super::{aliases, required_members};
use crate::model::SymbolKind;
use crate::symbols::group_of;
use crate::syntax::calls::Parameters;
use crate::workspace::{Definition, Snapshot};

/// For this long, a changed import is checked for files that take its name. After that it counts as a subject
/// unchecked.
const TIME_FOR_ALIASES: Duration = Duration::from_secs(3);

#[derive(Default)]
pub(super) struct Comparison {
    changed: Vec<(ChangeKind, Option<VersionedSymbol>, Option<VersionedSymbol>)>,
    files: Vec<Subject>,
    gone: Vec<VersionedSymbol>,
    new: Vec<VersionedSymbol>,
    /// The old and new version of each type whose text, apart from its members, is unchanged.
    types: Vec<(VersionedSymbol, VersionedSymbol)>,
    /// The symbols that use a name whose import has changed.
    rebound: Vec<Definition>,
    aliases: Vec<(ChangeKind, FormerSubject)>,
}

impl Comparison {
    pub fn add(&mut self, before: Option<FileVersion>, now: Option<FileVersion>) {
        let (before, now) = (before.map(Arc::new), now.map(Arc::new));
        let rebound = before.as_ref().zip(now.as_ref()).map(|(before, now)| aliases::rebound(before, now));
        let aliases::ChangedAliases { users, exported, has_import } = rebound.unwrap_or_default();
        self.rebound.extend(users.into_iter().filter_map(|index| now.as_ref()?.definition(index)));
        self.aliases.extend(exported);
        self.files.extend(file_subject(before.as_deref(), now.as_deref(), has_import));
        let parts = |version: Option<Arc<FileVersion>>| version.map(|version| version.parts()).unwrap_or_default();
        let (mut gone, mut new) = (parts(before), parts(now));
        let mut namesakes = pair(&mut gone, &mut new, |part| part.symbol().identity);
        namesakes.extend(pair(&mut gone, &mut new, |part| (part.title.clone(), part.own_text)));
        namesakes.extend(pair(&mut gone, &mut new, |part| part.title.clone()));
        for (before, now) in namesakes {
            if before.own_text != now.own_text {
                let change = if before.header() == now.header() { ChangeKind::Edited } else { ChangeKind::Signature };
                self.changed.push((change, (change == ChangeKind::Signature).then_some(before), Some(now)));
            } else if now.symbol().kind.is_type() {
                self.types.push((before, now));
            }
        }
        self.gone.extend(gone);
        self.new.extend(new);
    }

    pub fn into_subjects(self, snapshot: &Snapshot) -> Vec<Subject> {
        let Comparison { mut changed, files, mut gone, mut new, types, rebound, mut aliases } = self;
        // An export that goes with its symbol is no change of its own.
        let outermost = gone.iter().filter(|part| part.symbol().parent.is_none());
        let names: FxHashSet<_> = outermost.map(|part| (&part.version.path, part.symbol().name.as_str())).collect();
        aliases.retain(|(_, alias)| alias.owner().is_some() || !names.contains(&(&alias.path, alias.name())));
        // A type that came or went stands for its members.
        for parts in [&mut gone, &mut new] {
            let types: FxHashSet<_> =
                parts.iter().filter(|it| it.symbol().kind.is_type()).map(VersionedSymbol::place).collect();
            parts.retain(|part| {
                part.symbol().parent.is_none_or(|outer| !types.contains(&(part.version.path.clone(), outer)))
            });
        }
        let mut moved = pair(&mut gone, &mut new, |part| (part.title.clone(), part.nameless_text()));
        let renamed = pair(&mut gone, &mut new, |part| {
            // A field or a variant has too little text to be known by it in another type.
            let symbol = part.symbol();
            let owner =
                symbol.parent.filter(|_| symbol.kind.is_value()).map(|it| part.version.facts.qualified_name(it));
            (part.version.path.clone(), symbol.kind, owner, part.nameless_text())
        });
        moved.extend(pair(&mut gone, &mut new, |part| (part.title.clone(), part.version.language.family())));
        let old_names = renamed.iter().map(|(before, now)| (now.place(), before.symbol().name.clone())).collect();
        let grown = types.into_iter().filter(|(before, now)| required_members::have_grown(before, now, &old_names));
        changed.extend(grown.map(|(_, now)| (ChangeKind::Edited, None, Some(now))));
        // Of a body and its prototypes or overloads, the first stands for all.
        gone.sort_by_key(|part| part.symbol().is_declaration);
        changed.extend(moved.into_iter().map(|(before, now)| (ChangeKind::Moved, Some(before), Some(now))));
        changed.extend(renamed.into_iter().map(|(before, now)| (ChangeKind::Renamed, Some(before), Some(now))));
        changed.extend(gone.into_iter().map(|before| (ChangeKind::Deleted, Some(before), None)));
        changed.extend(new.into_iter().map(|now| (ChangeKind::Added, None, Some(now))));

        let symbols = changed.into_iter().filter_map(|(change, before, now)| subject(snapshot, change, before, now));
        let rebound = rebound.iter().map(|user| Subject::of_group(ChangeKind::Edited, group_of(snapshot, user)));
        let deadline = Instant::now() + TIME_FOR_ALIASES;
        let is_used = |alias: &FormerSubject| uses_of_former(snapshot, alias).iter().any(|it| !it.evidence.is_lead());
        aliases.retain(|(_, alias)| Instant::now() > deadline || is_used(alias));
        let aliases = aliases.into_iter().map(|(change, alias)| Subject::of_former(change, alias));
        symbols.chain(rebound).chain(aliases).chain(files).collect()
    }
}

fn subject(
    snapshot: &Snapshot,
    change: ChangeKind,
    before: Option<VersionedSymbol>,
    now: Option<VersionedSymbol>,
) -> Option<Subject> {
    let block = now.as_ref().or(before.as_ref()).filter(|part| part.symbol().kind == SymbolKind::Impl);
    let title = block.map(|part| part.title.clone());
    let parameters = |it: &VersionedSymbol| Parameters::of(&it.version.language.syntax, &it.version.text, it.symbol());
    let parameters_before = before.as_ref().and_then(parameters);
    let former = before
        .filter(|_| change != ChangeKind::Signature)
        .map(|part| part.version.former(FormerKind::Symbol(part.index)));
    let subject = match now {
        Some(now) => {
            let group = group_of(snapshot, &now.version.definition(now.index)?);
            Subject { former, parameters_before, ..Subject::of_group(change, group) }
        }
        None => Subject::of_former(change, former?),
    };
    Some(Subject { title, ..subject })
}

/// The subject for what stands outside any symbol. An import that was only added changes nothing for anyone.
fn file_subject(before: Option<&FileVersion>, now: Option<&FileVersion>, has_rebound_import: bool) -> Option<Subject> {
    let Some(now) = now else { return Some(Subject::of_former(ChangeKind::Deleted, before?.former(FormerKind::File))) };
    let is_same = |before: &FileVersion| {
        !has_rebound_import && before.top_level() == now.top_level() && before.imports().is_subset(&now.imports())
    };
    let change = match before {
        Some(before) => (!is_same(before)).then_some(ChangeKind::Edited),
        None => now.has_top_level().then_some(ChangeKind::Added),
    };
    Some(Subject::of_file(change?, now.file.clone()?))
}

/// Pairs old and new symbols that have the same key, in order, and removes them from their lists.
fn pair<Key: Hash + Eq>(
    gone: &mut Vec<VersionedSymbol>,
    new: &mut Vec<VersionedSymbol>,
    key: impl Fn(&VersionedSymbol) -> Key,
) -> Vec<(VersionedSymbol, VersionedSymbol)> {
    let mut waiting = FxHashMap::<Key, Vec<usize>>::default();
    new.iter().enumerate().rev().for_each(|(at, part)| waiting.entry(key(part)).or_default().push(at));
    let mut unpaired: Vec<Option<VersionedSymbol>> = new.drain(..).map(Some).collect();
    let mut pairs = Vec::new();
    for before in std::mem::take(gone) {
        match waiting.get_mut(&key(&before)).and_then(Vec::pop).and_then(|at| unpaired[at].take()) {
            Some(now) => pairs.push((before, now)),
            None => gone.push(before),
        }
    }
    new.extend(unpaired.into_iter().flatten());
    pairs
}
