//! What a request asks the history of: a symbol, some lines or a file.

use std::rc::Rc;

use super::place::{FileAtCommit, Place};
use crate::graph::resolve_at;
use crate::model::Lines;
use crate::symbols::{Group, LookupError, Occurrence, Target, check_line, group_of, lookup};
use crate::workspace::{Changed, Definition, File, Snapshot};

const MAX_CANDIDATES: usize = 12;
/// A namespace may have one in every file.
pub const MAX_FRAGMENTS: usize = 16;

pub enum HistorySubject {
    Symbol(Group),
    Lines(File, Lines),
    File(File),
}

impl HistorySubject {
    /// `FILE:FROM-TO` is those lines. `FILE:LINE` is the symbol around the line, if there is one.
    pub fn named(snapshot: &Snapshot, item: &str) -> Result<HistorySubject, LookupError> {
        let (path, numbers) = item.trim().rsplit_once(':').unwrap_or_default();
        let (first, last) = numbers.split_once('-').map_or((numbers, None), |(first, last)| (first, Some(last)));
        let Some((file, first)) = snapshot.locate(path).ok().zip(first.parse::<u32>().ok()) else {
            return HistorySubject::of_target(snapshot, lookup(snapshot, item)?);
        };
        check_line(file, first)?;
        let last = match last {
            None if let Ok(target) = lookup(snapshot, item) => return HistorySubject::of_target(snapshot, target),
            None => first,
            Some("") => file.line_count,
            Some(last) => last.parse().map_err(|_| LookupError::new("give a range as FILE:FROM-TO"))?,
        };
        let (lines, text) = (Lines { first, last: last.min(file.line_count) }, snapshot.text(file)?);
        if last < first {
            Err(LookupError::new("the range ends before it begins; give FILE:FROM-TO"))
        } else if text.slice(text.span_of(lines)).trim().is_empty() {
            Err(LookupError::new("these lines are blank; give some that hold text"))
        } else {
            Ok(HistorySubject::Lines(file.clone(), lines))
        }
    }

    fn of_target(snapshot: &Snapshot, target: Target) -> Result<HistorySubject, LookupError> {
        let group = match target {
            Target::File(file) => return Ok(HistorySubject::File(file)),
            Target::Group(group) => group,
            Target::Occurrence(Occurrence { definition: Some(fragment), .. }) => Group { fragments: vec![fragment] },
            Target::Occurrence(used) => meaning(snapshot, &used)?,
        };
        Ok(HistorySubject::Symbol(group))
    }

    pub fn file(&self) -> &File {
        match self {
            HistorySubject::Symbol(group) => &group.primary().file,
            HistorySubject::Lines(file, _) | HistorySubject::File(file) => file,
        }
    }

    pub fn definition(&self) -> Option<&Definition> {
        if let HistorySubject::Symbol(group) = self { Some(group.primary()) } else { None }
    }

    /// The primary fragment first.
    pub(super) fn places(&self, snapshot: &Snapshot) -> Result<Vec<Place>, Changed> {
        let current = |file: &File| -> Result<Rc<FileAtCommit>, Changed> {
            Ok(FileAtCommit::new(file.path.clone(), None, snapshot.text(file)?))
        };
        let of_fragment = |fragment: &Definition| {
            let file = current(&fragment.file)?;
            file.facts.get_or_init(|| fragment.facts.clone());
            // An earlier version has no symbol for a route, as its name depends on other files.
            let lines = Some(fragment.symbol().lines).filter(|_| fragment.is_route());
            let of_route = lines.and_then(|lines| Place::of_lines(&file, lines.first - 1..lines.last));
            Ok(of_route.unwrap_or_else(|| Place::of_symbol(&file, fragment.index)))
        };
        match self {
            HistorySubject::Symbol(group) => group.fragments.iter().take(MAX_FRAGMENTS).map(of_fragment).collect(),
            HistorySubject::Lines(file, lines) => {
                Ok(Vec::from_iter(Place::of_lines(&current(file)?, lines.first - 1..lines.last)))
            }
            HistorySubject::File(file) => Ok(vec![Place::of_file(&current(file)?)]),
        }
    }
}

/// What a use of a name means, if its scope leaves no doubt.
fn meaning(snapshot: &Snapshot, used: &Occurrence) -> Result<Group, LookupError> {
    let meanings = resolve_at(snapshot, &used.file, used.span.start);
    let known = meanings.first().filter(|(_, evidence)| !evidence.is_lead()).map(|(it, _)| group_of(snapshot, it));
    known.filter(|group| meanings.iter().all(|(other, _)| group.contains(other))).ok_or_else(|| {
        let candidates = meanings.iter().take(MAX_CANDIDATES).map(|(it, _)| it.clone()).collect();
        LookupError::with(
            "the code does not show which symbol this name means; use a handle or FILE:FROM-TO",
            candidates,
        )
    })
}
