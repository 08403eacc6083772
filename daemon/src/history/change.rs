//! What one commit, or the uncommitted work, did to what is being traced. Pure.

use rustc_hash::{FxHashMap, FxHashSet};

use super::compare::{Difference, differs_beyond_name, lines_of, unified_diff};
use super::lines::{Hunk, diff};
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
        Alteration { diff: redact::in_code(&unified_diff(earlier.map(|it| &it.place), now)), ..self }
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

/// Whether a merge did more than join the changes of its parents.
pub(super) fn is_changed_by_merge(merged: &Place, parents: &[&Predecessor]) -> bool {
    let theirs = Vec::from_iter(parents.iter().map(|parent| filled_lines(&parent.place)));
    parents.iter().all(|parent| parent.difference == Difference::Content)
        && departs_from_all(&filled_lines(merged), &theirs)
}

fn filled_lines(place: &Place) -> Vec<&str> {
    lines_of(place).into_iter().map(str::trim_end).filter(|line| !line.is_empty()).collect()
}

/// Whether `own` has a line where no parent had it, lacks one that all had, or has two in an order that none had.
fn departs_from_all<'a>(own: &[&'a str], parents: &[Vec<&'a str>]) -> bool {
    let kept = FxHashSet::from_iter(own.iter().copied());
    let departures = |theirs: &Vec<&'a str>| {
        let had = FxHashSet::from_iter(theirs.iter().copied());
        let mut found = FxHashSet::from_iter(had.difference(&kept).map(|line| Departure::Lost(line)));
        // A diff may pair a lone bracket with any other.
        let is_telling = |line: &str| line.contains(char::is_alphanumeric) || had.contains(line) != kept.contains(line);
        for Hunk { before, after } in diff(theirs.iter().copied(), own.iter().copied()) {
            let removed = before.map(|at| theirs[at as usize]).filter(|line| is_telling(line));
            found.extend(removed.flat_map(|line| [after.start, after.end].map(|at| Departure::Removed(line, at))));
            found.extend(after.filter(|&at| is_telling(own[at as usize])).map(Departure::Written));
        }
        found
    };
    let shared = parents.iter().map(departures).reduce(|all, next| &all & &next);
    shared.is_some_and(|shared| !shared.is_empty()) || is_reordered(own, parents)
}

/// How a merge differs from one parent. The numbers are indices of its own lines.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Departure<'a> {
    Written(u32),
    Removed(&'a str, u32),
    /// It stands nowhere any more.
    Lost(&'a str),
}

/// Of two lines that swapped places, the diffs with two parents need not take the same one for moved.
fn is_reordered(own: &[&str], parents: &[Vec<&str>]) -> bool {
    let (ours, theirs) = (sole_places(own), Vec::from_iter(parents.iter().map(|lines| sole_places(lines))));
    let shared = own.iter().filter(|line| theirs.iter().chain([&ours]).all(|places| places.contains_key(**line)));
    let shared = Vec::from_iter(shared.copied());
    shared.windows(2).any(|pair| theirs.iter().all(|places| places[pair[0]] > places[pair[1]]))
}

/// The index of each line that stands only once.
fn sole_places<'a>(lines: &[&'a str]) -> FxHashMap<&'a str, usize> {
    let mut places = FxHashMap::<&str, Option<usize>>::default();
    for (at, &line) in lines.iter().enumerate() {
        places.entry(line).and_modify(|place| *place = None).or_insert(Some(at));
    }
    places.into_iter().filter_map(|(line, place)| Some((line, place?))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(parents: [&str; 2], merged: &str, expected: bool) {
        let parents = parents.map(|lines| Vec::from_iter(lines.split(',')));
        assert_eq!(departs_from_all(&Vec::from_iter(merged.split(',')), &parents), expected, "{merged}");
    }

    #[test]
    fn a_merge_that_moves_repeats_or_indents_a_line_has_changed_it() {
        let parents = ["lock,write,unlock,log,A,c,b,log", "lock,write,unlock,log,a,c,B,log"];
        check(parents, "lock,write,unlock,log,A,c,B,log", false);
        check(parents, "lock,unlock,write,log,A,c,B,log", true);
        check(parents, "lock,write,write,unlock,log,A,c,B,log", true);
        check(parents, "lock,write,  unlock,log,A,c,B,log", true);
        check(parents, "lock,write,log,A,c,B,log", true);
        check(parents, "lock,write,unlock,log,A,c,B", true);
        check(["b,a,c,d", "a,b,c,D"], "b,a,c,D", false);
        check(["f {,x {,a,},}", "f {,y {,b,},}"], "f {,x {,a,},y {,b,},}", false);
    }
}
