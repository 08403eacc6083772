//! What one commit, or the uncommitted work, did to what is being traced. Pure.

use rustc_hash::FxHashSet;

use super::compare::{Difference, differs_beyond_name, unified_diff};
use super::lines::essence;
use super::place::Place;
use super::predecessor::{Predecessor, Relation};
use crate::memory::redact;
use crate::model::{Lines, RelPath};

/// Of several that fit, the last counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum AlterationKind {
    Edited,
    Moved,
    /// With its file, whose original a later commit deleted.
    Copied,
    Renamed,
    /// Its code was that of another symbol, which is still there.
    Extracted,
    Added,
}

impl AlterationKind {
    pub fn as_str(self) -> &'static str {
        match self {
            AlterationKind::Edited => "edited",
            AlterationKind::Moved => "moved",
            AlterationKind::Copied => "copied",
            AlterationKind::Renamed => "renamed",
            AlterationKind::Extracted => "extracted",
            AlterationKind::Added => "added",
        }
    }
}

pub struct Alteration {
    pub kind: AlterationKind,
    /// Whether more has changed than its name and its place.
    pub is_edited: bool,
    /// Where it stood afterwards.
    pub path: RelPath,
    pub lines: Lines,
    /// Each is set only if it was another.
    pub former_name: Option<String>,
    pub former_path: Option<RelPath>,
    /// Empty unless asked for.
    pub diff: String,
}

impl Alteration {
    pub(super) fn new(kind: AlterationKind, now: &Place) -> Alteration {
        let (path, lines) = (now.file.path.clone(), now.lines());
        let is_edited = kind == AlterationKind::Edited;
        Alteration { kind, is_edited, path, lines, former_name: None, former_path: None, diff: String::new() }
    }

    /// None if at most the layout has changed, or the place within the file.
    pub(super) fn since(earlier: &Predecessor, now: &Place) -> Option<Alteration> {
        let before = &earlier.place;
        let former_path = Some(before.file.path.clone()).filter(|path| *path != now.file.path);
        let is_renamed = before.mark().zip(now.mark()).is_some_and(|(old, new)| old.name != new.name);
        let kind = match earlier.relation {
            Relation::Donor => AlterationKind::Extracted,
            Relation::Original => AlterationKind::Copied,
            _ if is_renamed => AlterationKind::Renamed,
            Relation::OtherOwner => AlterationKind::Moved,
            _ if former_path.is_some() => AlterationKind::Moved,
            _ if earlier.difference == Difference::Content => AlterationKind::Edited,
            _ => return None,
        };
        let is_edited = earlier.difference == Difference::Content && (!is_renamed || differs_beyond_name(before, now));
        let former = before.mark().filter(|_| is_renamed || earlier.relation == Relation::OtherOwner);
        let former_name = former.map(|mark| mark.qualified.clone());
        Some(Alteration { is_edited, former_name, former_path, ..Alteration::new(kind, now) })
    }

    /// A key that was once in the code has usually been taken out for good reason.
    pub(super) fn with_diff(self, earlier: Option<&Predecessor>, now: &Place) -> Alteration {
        if earlier.is_some_and(|earlier| earlier.difference != Difference::Content) {
            return self;
        }
        Alteration { diff: redact::credentials(&unified_diff(earlier.map(|it| &it.place), now)), ..self }
    }

    /// Adds what the same commit did to another fragment of the symbol.
    pub(super) fn absorb(&mut self, mut other: Alteration) {
        if other.kind > self.kind {
            std::mem::swap(self, &mut other);
        }
        self.is_edited |= other.is_edited && self.kind != AlterationKind::Added;
        if !other.diff.is_empty() && other.path != self.path {
            self.diff += &format!("+++ {}\n", other.path);
        }
        self.diff += &other.diff;
    }
}

/// Whether a merge has a line that no parent had, or lacks one that all had. Otherwise it only joins their changes.
pub(super) fn is_changed_by_merge(merged: &Place, parents: &[&Predecessor]) -> bool {
    let lines = |place: &Place| FxHashSet::from_iter(place.text().lines().map(essence).filter(|it| !it.is_empty()));
    let (own, theirs) = (lines(merged), Vec::from_iter(parents.iter().map(|parent| lines(&parent.place))));
    let is_new = |line: &String| theirs.iter().all(|lines| !lines.contains(line));
    let is_dropped = |line: &String| !own.contains(line) && theirs.iter().all(|lines| lines.contains(line));
    parents.iter().all(|parent| parent.difference == Difference::Content)
        && (own.iter().any(is_new) || theirs.iter().flatten().any(is_dropped))
}
