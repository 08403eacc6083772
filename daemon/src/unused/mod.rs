//! Symbols that nothing uses or spells.
//!
//! A [sieve](sieve) first drops what is plainly in use. What remains is asked for its uses like any symbol, and then
//! for the [reasons](excuses) why it may run without one.

mod computed;
mod excuses;
mod sieve;

use std::time::{Duration, Instant};

use rustc_hash::FxHashSet;

pub use self::excuses::{Excuse, Excuses, is_marked};
use crate::graph::{Edge, implementations, uses_of};
use crate::model::{Parse, RelPath, Role, Symbol, SymbolKind, some_of};
use crate::search::Filter;
use crate::symbols::{Group, group_of};
use crate::unseen::{Inquiry, Sought, unparsed_languages};
use crate::workspace::{Definition, File, Snapshot};

const MAX_TIME: Duration = Duration::from_secs(30);
/// Files are examined in rounds, which bounds the memory, and leaves whole files done when the time is up.
const FILES_PER_ROUND: usize = 1000;
/// One account reads a limited amount of text.
const NAMES_PER_ACCOUNT: usize = 64;

#[derive(Default)]
pub struct UnusedReport {
    /// By path and place. The members of a symbol that is listed are not.
    pub unused: Vec<Definition>,
    /// Those that have no use either, but may run all the same.
    pub excused: Vec<(Definition, Excuse)>,
    pub examined_files: usize,
    /// What was not examined, and where a use may hide.
    pub gaps: Vec<String>,
}

pub fn find_unused(snapshot: &Snapshot, filter: &Filter) -> UnusedReport {
    let mut report = UnusedReport { gaps: snapshot.gaps(), ..UnusedReport::default() };
    if snapshot.pending_files() > 0 {
        report.gaps.push("nothing was examined, as any pending file may hold a use; ask again after indexing".into());
        return report;
    }
    let is_code = |file: &&File| file.role == Role::Source && file.language.is_some_and(|it| it.holds_code());
    let (whole, broken): (Vec<&File>, Vec<&File>) =
        filter.files(snapshot).filter(is_code).partition(|file| file.parse == Parse::Complete);
    let limited = snapshot.until(Instant::now() + MAX_TIME);
    let mut excuses = Excuses::new(&limited);
    for files in whole.chunks(FILES_PER_ROUND) {
        let mut gaps = Vec::new();
        let groups = without_spelled(&limited, without_used(&limited, files), &mut gaps);
        let judged = Vec::from_iter(groups.iter().map(|group| (group, excuses.of(group))));
        // A search that was cut short finds no uses.
        if limited.is_cancelled() {
            let (rest, first) = (whole.len() - report.examined_files, &files[0].path);
            report.gaps.push(format!(
                "stopped after {MAX_TIME:?}; {rest} files from {first} on were not examined, so ask under one folder"
            ));
            break;
        }
        report.add(judged, gaps);
        report.examined_files += files.len();
    }
    if !broken.is_empty() {
        let paths = Vec::<&RelPath>::from_iter(broken.iter().map(|file| &file.path));
        report.gaps.push(format!("not examined, as they could not be parsed in full: {}", some_of(&paths)));
    }
    let unparsed = Vec::from_iter(unparsed_languages(filter.files(snapshot)).into_iter().map(|(name, _)| name));
    if !unparsed.is_empty() {
        report.gaps.push(format!("not examined, for lack of a parser: {}", unparsed.join(", ")));
    }
    report
}

impl UnusedReport {
    fn add(&mut self, judged: Vec<(&Group, Option<Excuse>)>, gaps: Vec<String>) {
        let unused = judged.iter().filter(|(_, excuse)| excuse.is_none());
        let unused = FxHashSet::from_iter(unused.flat_map(|(group, _)| group.fragments.clone()));
        let is_inside_unused =
            |it: &Definition| std::iter::successors(it.parent(), Definition::parent).any(|it| unused.contains(&it));
        for (group, excuse) in judged.into_iter().filter(|(group, _)| !is_inside_unused(group.primary())) {
            let definition = group.primary().clone();
            match excuse {
                Some(excuse) => self.excused.push((definition, excuse)),
                None => self.unused.push(definition),
            }
        }
        for gap in gaps {
            self.gaps.extend((!self.gaps.contains(&gap)).then_some(gap));
        }
    }
}

/// Whether code would use a symbol by writing its name.
fn is_examined(symbol: &Symbol) -> bool {
    use SymbolKind::*;
    let is_word = symbol.name.trim_start_matches('#').chars().all(|it| it.is_alphanumeric() || "_$?!:".contains(it));
    (symbol.kind.is_type() || symbol.kind.is_value() || matches!(symbol.kind, Function | Method | Macro | Component))
        && is_word
        && symbol.name.contains(char::is_alphanumeric)
        && !symbol.is_test
}

/// The symbols of the files that have no edge from outside themselves, not even a lead.
fn without_used(snapshot: &Snapshot, files: &[&File]) -> Vec<Group> {
    let suspects = sieve::suspects(snapshot, files).into_iter().take_while(|_| !snapshot.is_cancelled());
    let groups = suspects.filter_map(|it| Some(group_of(snapshot, &it)).filter(|group| *group.primary() == it));
    groups.filter(|group| !is_used(snapshot, group)).collect()
}

fn is_used(snapshot: &Snapshot, group: &Group) -> bool {
    let is_outside = |edge: &Edge| {
        edge.rule.is_some()
            || !group.fragments.iter().any(|it| it.file.path == edge.file.path && it.symbol().span.encloses(edge.span))
    };
    // Nothing names the class that holds extension methods.
    let is_member_used = |member: Definition| {
        uses_of(snapshot, &group_of(snapshot, &member)).iter().any(|it| !it.evidence.is_lead() && is_outside(it))
    };
    is_passed_where_it_stands(snapshot, group.primary())
        || uses_of(snapshot, group).iter().any(is_outside)
        || group.primary().is_method() && !implementations(snapshot, group).is_empty()
        || members(group).any(is_member_used)
}

/// As in `return function wrapper() {}`.
fn is_passed_where_it_stands(snapshot: &Snapshot, it: &Definition) -> bool {
    let Ok(text) = snapshot.text(&it.file) else { return false };
    let before = text.as_str()[..it.symbol().span.start as usize].trim_end();
    it.symbol().kind == SymbolKind::Function
        && (before.ends_with(['(', ',', '=', '[', '?', '&', '|'])
            || before.ends_with("return")
            || before.ends_with("=>"))
}

/// All that a type holds, however deep.
fn members(group: &Group) -> impl Iterator<Item = Definition> {
    group.fragments.iter().filter(|it| it.symbol().kind.has_members()).flat_map(|holder| {
        let later = holder.index + 1..holder.facts.symbols.len() as u32;
        let inside = later.take_while(|&index| holder.facts.symbol(index).span.start < holder.symbol().span.end);
        inside.map(|index| holder.sibling(index))
    })
}

/// Drops those whose names stand where they could not be followed, as in a string or in data.
fn without_spelled(snapshot: &Snapshot, groups: Vec<Group>, gaps: &mut Vec<String>) -> Vec<Group> {
    let mut kept = Vec::new();
    for groups in groups.chunks(NAMES_PER_ACCOUNT) {
        let sought = Vec::from_iter(groups.iter().map(|group| Sought::of_symbol(group.primary())));
        let account = Inquiry::new(sought.concat()).account(snapshot);
        let is_unspelled = |(_, sought): &(&Group, Vec<Sought>)| !sought.iter().any(|it| account.may_use(it.name()));
        kept.extend(groups.iter().zip(sought).filter(is_unspelled).map(|(group, _)| group.clone()));
        gaps.extend(account.gaps);
    }
    kept
}
