//! Turns the text of a replacement or an insertion into whole lines that fit their place.

use std::sync::LazyLock;

use regex::Regex;

use super::EditAction;
use super::indentation::fitted;
use super::place::Place;
use super::spacing::usual_gap;
use crate::edit::plan::EditPlan;
use crate::edit::rewrite::facts_of;
use crate::lang::Language;
use crate::model::{Lines, Span, Text};
use crate::navigate::Excerpt;
use crate::symbols::LookupError;
use crate::syntax::signature::Signature;
use crate::syntax::string_spans;
use crate::workspace::{Definition, File, Snapshot};

/// What an annotated read adds: `/*: Type*/` and `/*name: */`.
static HINT: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"/\*: (?:[^*\n]|\*+[^*/\n])*?(?:[^\s*]\*|\*\*+)/|/\*[^\s*:]+: \*/").expect("a valid pattern")
});

pub(super) fn add(snapshot: &Snapshot, place: &Place, plan: &mut EditPlan) -> Result<(), LookupError> {
    let Excerpt { file, lines } = place.anchor();
    let (text, mut given) = (snapshot.text(file)?, place.edit.text.trim_start_matches('\u{feff}').to_owned());
    if let Some(hint) = HINT.find_iter(&given).find(|hint| !text.as_str().contains(hint.as_str())) {
        return Err(LookupError::new(format_args!(
            "the text has `{}`, a type hint of an annotated read; take the text from output_mode plain_text",
            hint.as_str()
        )));
    } else if given.contains('\0') {
        return Err(LookupError::new("the text has a NUL character"));
    }
    given.extend((!given.ends_with('\n')).then_some('\n'));

    let span = text.span_of(*lines);
    let is_whole_file = place.fragments.is_empty() && place.view.shows_code();
    let fit = |given: &str| if is_whole_file { given.to_owned() } else { indented(file, &text, span, given) };
    if place.edit.action != EditAction::Replace {
        let given = fit(&given);
        let [above, body, below] = between_blank_lines(&given);
        let gap = "\n".repeat(if place.fragments.is_empty() { 0 } else { usual_gap(&text, *lines) as usize });
        let (at, inserted) = match place.edit.action {
            EditAction::After if above.is_empty() => (span.end, format!("{gap}{given}")),
            EditAction::After => (span.end, given),
            _ if below.is_empty() && !leads_in(file, body) => (span.start, format!("{given}{gap}")),
            _ => (span.start, given),
        };
        plan.replace(file, Span { start: at, end: at }, inserted);
    } else if let Some(symbol) = place.around_docstring() {
        replace_around_docstring(symbol, &text, between_blank_lines(&fit(&given))[1], plan)?;
    } else if let Some(pieces) = piece_for_each_fragment(place, &given) {
        for (fragment, piece) in place.fragments.iter().zip(pieces) {
            replace_lines(&fragment.file, &*snapshot.text(&fragment.file)?, fragment.symbol().lines, piece, plan);
        }
    } else if place.runs.len() > 1 {
        return Err(LookupError::new(place.scattered()));
    } else if is_whole_file {
        plan.replace(file, span, given);
    } else {
        replace_lines(file, &text, *lines, &given, plan);
    }
    Ok(())
}

/// The blank lines around the old text stay, and those around the new go.
fn replace_lines(file: &File, text: &Text, lines: Lines, given: &str, plan: &mut EditPlan) {
    let span = text.span_of(lines);
    let ([above, _, below], new) = (between_blank_lines(text.slice(span)), indented(file, text, span, given));
    plan.replace(file, span, [above, between_blank_lines(&new)[1], below].concat());
}

/// Prose is left as it is.
fn indented(file: &File, text: &Text, place: Span, given: &str) -> String {
    match file.language.filter(|language| language.holds_code() || language.holds_data()) {
        Some(language) => {
            fitted(given, &string_spans(&language.syntax, &Text::new(given)), text.slice(place), text.as_str())
        }
        None => given.to_owned(),
    }
}

/// The blank lines at the start of a text, its other lines, and the blank lines at its end.
fn between_blank_lines(text: &str) -> [&str; 3] {
    let is_blank = |line: &&str| line.trim().is_empty();
    let (above, rest) = text.split_at(text.split_inclusive('\n').take_while(is_blank).map(str::len).sum());
    let below: usize = rest.split_inclusive('\n').rev().take_while(is_blank).map(str::len).sum();
    [above, &rest[..rest.len() - below], &rest[rest.len() - below..]]
}

/// Whether a text is only comments and attributes, which belong right above what follows them.
fn leads_in(file: &File, text: &str) -> bool {
    let with_name = format!("{text}name");
    let has_no_header = |language: &Language| Signature::read(&language.syntax, &with_name).header().len() == 1;
    file.language.is_some_and(|language| language.holds_code() && has_no_header(language))
}

/// Cuts a text that defines the same fragments in the same order, such as a struct and then its `impl` block.
fn piece_for_each_fragment<'a>(place: &Place, given: &'a str) -> Option<Vec<&'a str>> {
    let primary = place.fragments.first().filter(|_| place.shows_fragments_apart)?;
    let text = Text::new(given);
    let facts = facts_of(&primary.file, &text);
    let new = Vec::from_iter(facts.symbols.iter().filter(|it| it.parent.is_none() && it.name == primary.symbol().name));
    let old = place.fragments.iter().map(Definition::symbol);
    let is_alike = new.len() == old.len()
        && new.is_sorted_by(|a, b| a.lines.last < b.lines.first)
        && new.iter().zip(old).all(|(new, old)| {
            let is_same_kind = new.kind == old.kind || new.kind.is_callable() && old.kind.is_callable();
            is_same_kind && new.is_declaration == old.is_declaration
        });
    let cuts = new.iter().skip(1).map(|it| text.line_start(it.lines.first) as usize);
    let cuts = Vec::from_iter([0].into_iter().chain(cuts).chain([given.len()]));
    is_alike.then(|| cuts.windows(2).map(|it| &given[it[0]..it[1]]).collect())
}

/// Puts the header of `new` above the docstring of a symbol, and the rest below.
fn replace_around_docstring(
    definition: &Definition,
    text: &Text,
    new: &str,
    plan: &mut EditPlan,
) -> Result<(), LookupError> {
    let (file, symbol) = (&definition.file, definition.symbol());
    let (whole, docs) = (text.span_of(symbol.lines), text.span_of(symbol.doc_lines.unwrap_or(symbol.lines)));
    let (above, below) = (Span { end: docs.start, ..whole }, Span { start: docs.end, ..whole });
    let start = whole.start as usize;
    let trial = Text::new([&text.as_str()[..start], new, &text.as_str()[whole.end as usize..]].concat());
    let (facts, written) = (facts_of(file, &trial), Span::from(start..start + new.len()));
    let in_new_text = || facts.symbols.iter().filter(|it| written.contains(it.name_span.start));
    let successor = in_new_text().find(|it| it.name == symbol.name).or_else(|| in_new_text().next());
    let header_end = successor.filter(|it| it.docs.is_none()).and_then(|it| {
        let last = trial.lines_of(it.signature).last;
        match new.starts_with(text.slice(above)) {
            // Comments between the header and the docstring stay there.
            true => Some(above.len() as usize),
            false if last < it.lines.last || below.is_empty() => Some(trial.line_start(last + 1) as usize - start),
            false => None,
        }
    });
    let Some((header, body)) = header_end.and_then(|at| new.split_at_checked(at)) else {
        return Err(LookupError::new(
            "the view code leaves out a docstring, which has no place in this text; extract and replace the view full",
        ));
    };
    plan.replace(file, above, header);
    plan.replace(file, below, body);
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hints_are_told_from_comments() {
        for hinted in ["let a/*: Vec<u8>*/ = 1", "f(/*size: */1)", "auto p/*: char **/ = q", "x/*: (a * b) -> c*/"] {
            assert!(HINT.is_match(hinted), "{hinted}");
        }
        for plain in ["f(/* size: */ 1)", "f(/*size=*/1)", "function f(a /*: string */) { /*b*/ }", "'/*: */'"] {
            assert!(!HINT.is_match(plain), "{plain}");
        }
    }
}
