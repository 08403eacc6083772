//! Finds every place in the workspace that spells the old name, and the uses that do not spell it.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::judge::{self, Case};
use super::leftovers::LeftoverReason;
use super::sense::Sense;
use super::sheet::Sheet;
use super::spelling::{joined_spellings, spellings};
use super::subject::Renamed;
use super::{family, scopes};
use crate::graph::{Edge, holder, uses_of};
use crate::model::{RelPath, Role, Span};
use crate::symbols::{LookupError, Resolver, group_of};
use crate::workspace::{File, Snapshot};

pub(super) struct Swept {
    /// By path.
    pub sheets: Vec<Sheet>,
    /// Uses that stay as they are, and have to go on meaning what they do.
    pub bystanders: Vec<Bystander>,
    /// Leftovers at which there is nothing to change.
    pub doubts: Vec<(File, u32, LeftoverReason)>,
}

pub(super) struct Bystander {
    pub file: File,
    pub sense: Sense,
    /// Else it is a use of the symbol under some other name.
    pub spells_new_name: bool,
}

/// `also` are files that a server knows to spell the name.
pub(super) fn sweep(
    resolver: &mut Resolver,
    renamed: &Renamed,
    also: impl Iterator<Item = File>,
) -> Result<Swept, LookupError> {
    let snapshot = resolver.snapshot;
    let mut edges = edges_by_file(snapshot, renamed);
    let mut files = vec![renamed.home.0.clone()];
    if !renamed.is_confined() {
        let spelling = snapshot.files_with_words([renamed.old.as_str()]).into_iter();
        files.extend(spelling.chain(snapshot.files_documenting(&renamed.old)).cloned());
        // The index has the words of a longer name, and not the runs of them.
        let longest = renamed.field_joiner().and(renamed.old.split('_').max_by_key(|it| it.len()));
        let is_kin = |it: &&File| it.language.is_some_and(|it| it.family() == renamed.language.family());
        files.extend(snapshot.files_with_words(longest).into_iter().filter(is_kin).cloned());
        files.extend(snapshot.files_mentioning(&renamed.old_name).into_iter().chain(also));
        files
            .extend(renamed.family.iter().map(|it| it.file.clone()).chain(edges.values().map(|it| it[0].file.clone())));
    }
    let files = files.into_iter().filter(|it| it.role != Role::Minified);
    let files = BTreeMap::from_iter(files.map(|file| (file.path.clone(), file)));
    let holders = Vec::from_iter(renamed.family.iter().filter_map(|it| holder(resolver, it)));
    let describes_shape = holders.into_iter().any(|it| family::is_shape(resolver, it));
    let is_used_elsewhere =
        edges.iter().any(|(path, all)| *path != renamed.home.0.path && all.iter().any(|it| !it.evidence.is_lead()));
    let case = Case { renamed, describes_shape, is_used_elsewhere };
    let mut swept = Swept { sheets: Vec::new(), bystanders: Vec::new(), doubts: Vec::new() };
    for (path, file) in files.into_iter().take_while(|_| !snapshot.is_cancelled()) {
        let (text, edges) = (snapshot.text(&file)?, edges.remove(&path).unwrap_or_default());
        let mut spans = Vec::from_iter(spellings(text.as_str(), &renamed.old));
        if let Some(joiner) = file.language.and_then(|it| it.naming.field_joiner).and(renamed.field_joiner()) {
            spans.extend(joined_spellings(text.as_str(), &renamed.old, joiner));
        }
        // Some languages take a name in any case. Where it is an alias instead, resolving the result shows that.
        let is_respelled =
            |span: &Span| text.as_str().get(span.range()).is_some_and(|it| it.eq_ignore_ascii_case(&renamed.old));
        spans.extend(edges.iter().filter(|it| it.rule.is_none()).map(|it| it.span).filter(is_respelled));
        spans.sort();
        spans.dedup();
        let places = judge::places(resolver, &case, &file, &text, &spans, &edges);
        let sheet = Sheet { file, text, places };
        add_unspelled(resolver, renamed, &sheet, &edges, &mut swept);
        swept.sheets.push(sheet);
    }
    add_uses_of_new_name(resolver, renamed, &mut swept.bystanders);
    Ok(swept)
}

fn edges_by_file(snapshot: &Snapshot, renamed: &Renamed) -> FxHashMap<RelPath, Vec<Edge>> {
    let (mut edges, mut seen) = (FxHashMap::<RelPath, Vec<Edge>>::default(), FxHashSet::default());
    for definition in renamed.family.iter().take_while(|_| !renamed.is_finishing && !snapshot.is_cancelled()) {
        if !seen.contains(definition) {
            let group = group_of(snapshot, definition);
            uses_of(snapshot, &group)
                .into_iter()
                .for_each(|it| edges.entry(it.file.path.clone()).or_default().push(it));
            seen.extend(group.fragments);
        }
    }
    edges
}

/// An alias goes on working. What a framework finds by a convention, as `getTotal` finds `total`, does not.
fn add_unspelled(resolver: &mut Resolver, renamed: &Renamed, sheet: &Sheet, edges: &[Edge], swept: &mut Swept) {
    let changed_lines = FxHashSet::from_iter(sheet.changed().map(|it| sheet.text.line_of(it.span.start)));
    let own = Vec::from_iter(renamed.family.iter().filter(|it| it.file.path == sheet.file.path));
    for edge in edges.iter().filter(|it| sheet.touching(it.span).is_empty()) {
        let (file, at) = (sheet.file.clone(), edge.span.start);
        if edge.rule.is_some() {
            let is_decorator = own.iter().any(|it| it.symbol().span.contains(at));
            let is_followed = is_decorator || changed_lines.contains(&sheet.text.line_of(at));
            swept.doubts.extend((!is_followed).then_some((file, at, LeftoverReason::Framework)));
        } else if !edge.evidence.is_lead() {
            let unit = resolver.load(&file);
            let sense = unit.reference_starting_at(at).map(|it| Sense::of(resolver, &unit, it));
            swept.bystanders.extend(sense.map(|sense| Bystander { file, sense, spells_new_name: false }));
        }
    }
}

fn add_uses_of_new_name(resolver: &mut Resolver, renamed: &Renamed, bystanders: &mut Vec<Bystander>) {
    let (snapshot, family) = (resolver.snapshot, renamed.language.family());
    if renamed.local.is_some() || renamed.is_finishing {
        return;
    }
    let files = snapshot.files_mentioning(&family.key(&renamed.new_name)).into_iter();
    for file in files.filter(|it| it.language.is_some_and(|it| it.family() == family) && !snapshot.is_cancelled()) {
        let unit = resolver.load(&file);
        let uses = unit.uses();
        for reference in uses.references_to(&renamed.new_name).filter(|&it| scopes::is_name(uses, it)) {
            let sense = Sense::of(resolver, &unit, reference);
            bystanders.push(Bystander { file: file.clone(), sense, spells_new_name: true });
        }
    }
}
