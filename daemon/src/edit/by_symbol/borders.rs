//! Checks that the lines of an edit can be parted from those around them, where a parser would not mind.

use super::EditAction;
use super::place::Place;
use crate::edit::plan::Refusal;
use crate::lang::Language;
use crate::model::{Span, Surrounding, Text};
use crate::navigate::View;
use crate::symbols::LookupError;
use crate::syntax::string_spans;
use crate::workspace::Snapshot;

pub(super) fn check(snapshot: &Snapshot, place: &Place) -> Result<(), Refusal> {
    for run in place.runs.iter().filter(|_| !place.fragments.is_empty()) {
        let Some(language) = run.file.language.filter(|it| it.holds_code()) else { continue };
        let (text, facts) = (snapshot.text(&run.file)?, snapshot.facts(&run.file)?);
        let span = text.span_of(run.lines);
        // Only next to a string is it worth a parse.
        let may_end_in_string = facts.surroundings.at(span.end) != Surrounding::Code;
        let fault = match () {
            () if may_end_in_string
                && place.edit.action != EditAction::Before
                && cuts_string(language, &text, span) =>
            {
                "a string that begins in its lines goes on below them; edit what holds it".into()
            }
            () if language.syntax.quirks.has_flat_directives && cuts_condition(text.slice(span)) => {
                "its lines hold only a part of an #if; edit what holds it".into()
            }
            () if let Some(line) = lost_directive(language, place, text.slice(span)) => {
                format!("its documentation has `{line}`, which a compiler reads; keep that line in the text")
            }
            () => continue,
        };
        return Err(place.edit.refusal(LookupError::new(format_args!("{fault}, or force it"))));
    }
    Ok(())
}

/// The body of a here-document stands below the statement that opens it.
fn cuts_string(language: &Language, text: &Text, span: Span) -> bool {
    string_spans(&language.syntax, text).iter().any(|it| it.start < span.end && span.end < it.end)
}

fn cuts_condition(lines: &str) -> bool {
    let count = |word: &str| lines.lines().filter(|line| line.trim_start().starts_with(word)).count();
    count("#if") != count("#endif")
}

fn lost_directive<'t>(language: &Language, place: &Place, lines: &'t str) -> Option<&'t str> {
    let is_directive = |line: &&str| language.syntax.quirks.comment_directives.iter().any(|it| line.starts_with(it));
    let mut directives = lines.lines().map(str::trim).filter(is_directive);
    directives.find(|line| place.view == View::Docs && !place.edit.text.contains(line))
}
