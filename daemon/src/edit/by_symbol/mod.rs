//! Plans `edit_symbols`: replaces or deletes the lines that `extract` shows, or inserts beside them.

mod borders;
mod indentation;
mod neighbours;
mod place;
mod spacing;
mod uses;
mod wording;

use std::collections::BTreeMap;
use std::str::FromStr;

use self::place::Place;
use super::plan::{EditPlan, Refusal};
use crate::model::{Lines, RelPath};
use crate::navigate::View;
use crate::symbols::LookupError;
use crate::unused::Excuses;
use crate::workspace::{File, Snapshot};

const MAX_EDITS: usize = 1000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EditAction {
    Replace,
    Before,
    After,
    Delete,
}

pub struct SymbolEdit {
    pub action: EditAction,
    /// As a request names it.
    pub symbol: String,
    /// By default the view that `expect` is the version of, or else the full one.
    pub view: Option<View>,
    pub text: String,
    /// A [version](super::version_of); empty if none was given.
    pub expect: String,
}

/// One call. Every symbol is looked up in the code as it is before any of the edits.
pub struct SymbolEdits {
    pub edits: Vec<SymbolEdit>,
    /// Go on despite a syntax error, a changed neighbour, or uses of what is deleted.
    pub is_forced: bool,
    /// A replacement or a deletion has to say which version it means.
    pub needs_versions: bool,
}

impl FromStr for EditAction {
    type Err = String;

    fn from_str(name: &str) -> Result<EditAction, String> {
        match name {
            "replace" => Ok(EditAction::Replace),
            "before" => Ok(EditAction::Before),
            "after" => Ok(EditAction::After),
            "delete" => Ok(EditAction::Delete),
            _ => Err(format!("unknown action `{name}`; use replace, before, after or delete")),
        }
    }
}

impl SymbolEdit {
    fn refusal(&self, error: LookupError) -> Refusal {
        Refusal(vec![(self.symbol.clone(), error)])
    }
}

impl SymbolEdits {
    pub fn plan(&self, snapshot: &Snapshot) -> Result<EditPlan, Refusal> {
        if !(1..=MAX_EDITS).contains(&self.edits.len()) {
            return Err(Refusal::new(format_args!("`edits` has {} items; give 1 to {MAX_EDITS}", self.edits.len())));
        }
        let find = |edit| Place::find(snapshot, edit, self.needs_versions).map_err(|error| edit.refusal(error));
        let mut places = Refusal::gather(self.edits.iter().map(find))?;
        // Between two symbols, what follows the one comes before what leads the other.
        places.sort_by_key(|place| place.edit.action != EditAction::After);

        let mut plan = EditPlan::default();
        plan.is_forced = self.is_forced;
        let mut deleted = BTreeMap::<&RelPath, (&File, Vec<Lines>)>::new();
        Refusal::gather(places.iter().map(|place| {
            if place.edit.action != EditAction::Delete {
                return wording::add(snapshot, place, &mut plan).map_err(|error| place.edit.refusal(error));
            }
            for run in &place.runs {
                deleted.entry(&run.file.path).or_insert_with(|| (&run.file, Vec::new())).1.push(run.lines);
            }
            Ok(())
        }))?;
        for (file, runs) in deleted.into_values() {
            let text = snapshot.text(file)?;
            spacing::with_their_gaps(&text, runs).into_iter().for_each(|it| plan.replace(file, text.span_of(it), ""));
        }

        let files = plan.rewritten(snapshot)?;
        plan.notes.extend(files.iter().flat_map(|file| neighbours::dropped_parts(file, &places)));
        if !self.is_forced {
            let of_files = Vec::from_iter(files.iter().map(|file| neighbours::check(file, &places)));
            let of_borders = places.iter().map(|place| borders::check(snapshot, place));
            let deletions = places.iter().filter(|place| place.edit.action == EditAction::Delete);
            let mut excuses = Excuses::new(snapshot);
            let of_uses = deletions.map(|place| uses::check(snapshot, place, &files, &mut excuses, &mut plan.notes));
            Refusal::gather(of_files.into_iter().chain(of_borders).chain(of_uses))?;
        }
        Ok(plan)
    }
}
