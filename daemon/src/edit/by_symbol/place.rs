//! Finds the lines that one edit is about, and checks that they are the ones its author saw.

use super::spacing::joined;
use super::{EditAction, SymbolEdit};
use crate::edit::version::version_of;
use crate::model::{Span, SymbolKind};
use crate::navigate::{Excerpt, View, excerpts};
use crate::symbols::{LookupError, Target, end_of_range, lookup};
use crate::workspace::{Definition, Snapshot};

/// A longer text would not fit the answer, and its version should go only to who has seen all of it.
const MAX_QUOTED_BYTES: usize = 6000;
const MAX_LISTED_FRAGMENTS: usize = 12;

pub(super) struct Place<'a> {
    pub edit: &'a SymbolEdit,
    pub view: View,
    /// The primary one first. Empty for a file.
    pub fragments: Vec<Definition>,
    /// What the view shows, in order. Runs that only blank lines part are one. Never empty.
    pub runs: Vec<Excerpt>,
    /// There are several fragments, and the view shows each whole and by itself.
    pub shows_fragments_apart: bool,
}

impl<'a> Place<'a> {
    pub fn find(snapshot: &Snapshot, edit: &'a SymbolEdit, needs_version: bool) -> Result<Place<'a>, LookupError> {
        let target = lookup(snapshot, &edit.symbol)?;
        let fragments = match &target {
            Target::Group(group) => group.fragments.clone(),
            Target::File(_) => Vec::new(),
            Target::Occurrence(it) => vec![it.definition.clone().ok_or_else(|| {
                LookupError::new("this is a use of the name; name its definition, which jump leads to")
            })?],
        };
        if !snapshot.facts(target.file())?.cells.is_empty() {
            return Err(LookupError::new("this is in a notebook, whose lines are JSON; use a notebook's own tools"));
        }
        let view = checked_view(snapshot, edit, &target, needs_version)?;
        let mut runs = Vec::new();
        let mut shown = excerpts(snapshot, &target, view)?;
        let shows_fragments_apart = view == View::Full && shown.len() > 1 && shown.len() == fragments.len();
        shown.sort_by(|a, b| a.file.path.cmp(&b.file.path));
        for in_file in shown.chunk_by(|a, b| a.file.path == b.file.path) {
            let (file, lines) = (&in_file[0].file, in_file.iter().map(|it| it.lines).collect());
            runs.extend(
                joined(&*snapshot.text(file)?, lines).into_iter().map(|lines| Excerpt { file: file.clone(), lines }),
            );
        }
        let place = Place { edit, view, fragments, runs, shows_fragments_apart };
        place.obstacle().map_or(Ok(place), |obstacle| Err(LookupError::new(obstacle)))
    }

    /// The run that an insertion goes beside, or that a replacement takes the place of.
    pub fn anchor(&self) -> &Excerpt {
        let holds_name = |run: &&Excerpt| {
            self.fragments.first().is_some_and(|primary| {
                let lines = primary.symbol().lines;
                run.file.path == primary.file.path && run.lines.first <= lines.last && lines.first <= run.lines.last
            })
        };
        let outermost = if self.edit.action == EditAction::After { self.runs.len() - 1 } else { 0 };
        self.runs.iter().find(holds_name).unwrap_or(&self.runs[outermost])
    }

    /// The symbol, if the view leaves out documentation that stands inside its body.
    pub fn around_docstring(&self) -> Option<&Definition> {
        let [only] = &self.fragments[..] else { return None };
        let symbol = only.symbol();
        let is_inside = !symbol.docs_share_line && symbol.docs?.start > symbol.name_span.start;
        (self.view == View::Code && is_inside).then_some(only)
    }

    /// Whether the symbols of its fragments are replaced or deleted, and not only something beside them.
    pub fn takes_symbols_away(&self) -> bool {
        matches!(self.edit.action, EditAction::Replace | EditAction::Delete) && self.view != View::Docs
    }

    fn obstacle(&self) -> Option<&'static str> {
        let (action, primary) = (self.edit.action, self.fragments.first());
        let is_whole_file =
            primary.is_none_or(|it| matches!(it.symbol().kind, SymbolKind::Component | SymbolKind::Template));
        let is_other_range =
            |it: &Definition| end_of_range(&self.edit.symbol).is_some_and(|last| last != it.symbol().lines.last);
        Some(match action {
            _ if primary.is_some_and(is_other_range) => "these are not the lines of one symbol; name one by its handle",
            _ if let Some(obstacle) = primary.filter(|it| it.is_route()).and_then(route_obstacle) => obstacle,
            EditAction::Delete if !self.edit.text.trim().is_empty() => "a deletion takes no text",
            EditAction::Delete if is_whole_file && self.view.shows_code() => {
                "this is a whole file, and ctxd removes none"
            }
            EditAction::Delete if self.view == View::Code => {
                "that would leave its documentation behind; use the view full"
            }
            EditAction::Delete
                if self.view == View::Docs && self.fragments.iter().any(|it| it.symbol().docs_share_line) =>
            {
                "its documentation shares a line with its code; replace it instead"
            }
            EditAction::Delete => return None,
            _ if self.edit.text.trim().is_empty() => "the text is empty; to remove a symbol, use delete",
            EditAction::Before | EditAction::After if primary.is_some() && self.view != View::Full => {
                "text is inserted beside the whole symbol; leave the view out"
            }
            _ => return None,
        })
    }

    /// Why one text cannot replace several runs.
    pub fn scattered(&self) -> String {
        let position = |it: &Definition| format!("{}:{}", it.file.path, it.symbol().lines.first);
        let positions = Vec::from_iter(self.fragments.iter().take(MAX_LISTED_FRAGMENTS).map(position));
        let remedy = match positions.len() {
            0 | 1 => "use the view full".to_owned(),
            _ => format!("extract and replace each fragment by its position: {}", positions.join(", ")),
        };
        let (view, count) = (self.view.as_str(), self.runs.len());
        format!("the view {view} stands in {count} places, and the text does not show what goes where; {remedy}")
    }
}

/// A route can be edited only where its lines declare nothing else.
fn route_obstacle(route: &Definition) -> Option<&'static str> {
    let own = route.symbol();
    let overlaps = |span: Span| span.start < own.span.end && own.span.start < span.end;
    let is_in_header = route.facts.own_symbols().iter().any(|it| overlaps(it.signature));
    let routes = route.facts.symbols.iter().filter(|it| it.kind == SymbolKind::Route);
    let on_its_lines = routes.filter(|it| it.lines.first <= own.lines.last && own.lines.first <= it.lines.last);
    if own.span.is_empty() || own.is_hoisted && is_in_header {
        Some("this route has no text of its own; edit its handler")
    } else if on_its_lines.count() > 1 {
        Some("this route shares its lines with another; edit the symbol or the file that declares both")
    } else {
        None
    }
}

/// The view that the edit means, if it still has the version that the edit expects.
fn checked_view(
    snapshot: &Snapshot,
    edit: &SymbolEdit,
    target: &Target,
    needs_version: bool,
) -> Result<View, LookupError> {
    let (asked, expected) = (edit.view.unwrap_or(View::Full), edit.expect.trim().trim_matches('"'));
    let is_insertion = matches!(edit.action, EditAction::Before | EditAction::After);
    if expected.is_empty() && (is_insertion || !needs_version) {
        return Ok(asked);
    }
    let shown = excerpts(snapshot, target, asked)?;
    let version = version_of(snapshot, &shown)?;
    if version == expected {
        return Ok(asked);
    }
    let has_it = |&view: &View| {
        excerpts(snapshot, target, view).is_ok_and(|shown| version_of(snapshot, &shown).is_ok_and(|it| it == expected))
    };
    let cause = match [View::Full, View::Code, View::Docs, View::Imports, View::ModuleDocs].into_iter().find(has_it) {
        Some(view) if edit.view.is_none() && edit.action == EditAction::Replace => return Ok(view),
        Some(view) if edit.view.is_none() && is_insertion => {
            return Ok(if matches!(target, Target::File(_)) { view } else { asked });
        }
        Some(view) => {
            format!("{expected} is the version of its view {}, and this edit is of {}", view.as_str(), asked.as_str())
        }
        None if expected.is_empty() => {
            "`expect` is missing; give the version of the text that this takes away".to_owned()
        }
        None => format!("its text is not that of version {expected}, so it has changed since it was read"),
    };
    let mut quoted = String::new();
    for Excerpt { file, lines } in &shown {
        let text = snapshot.text(file)?;
        quoted +=
            &format!("\n{}:{}-{}\n{}", file.path, lines.first, lines.last, text.slice(text.span_of(*lines)).trim_end());
    }
    Err(LookupError::new(match quoted.len() {
        ..=MAX_QUOTED_BYTES => format!("{cause}. It is now at version {version}:{quoted}"),
        _ => format!("{cause}; extract it again"),
    }))
}
