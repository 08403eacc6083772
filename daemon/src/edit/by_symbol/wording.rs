//! Turns the text of a replacement or an insertion into whole lines that fit their place.

use std::sync::LazyLock;

use regex::Regex;

use super::EditAction;
use super::indentation::fitted;
use super::place::Place;
use super::spacing::usual_gap;
use crate::edit::plan::EditPlan;
use crate::edit::rewrite::facts_of;
use crate::model::{Lines, Span, Text};
use crate::navigate::{Excerpt, View};
use crate::symbols::LookupError;
use crate::syntax;
use crate::workspace::{Definition, File, Snapshot};

/// What an annotated read adds: `/*: Type*/` and `/*name: */`.
static HINT: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"/\*: (?:[^*\n]|\*+[^*/\n])*?(?:[^\s*]\*|\*\*+)/|/\*[^\s*:]+: \*/").expect("a valid pattern")
});

pub(super) fn add(snapshot: &Snapshot, place: &Place, plan: &mut EditPlan) -> Result<(), LookupError> {
    let Excerpt { file, lines } = place.anchor();
    let text = snapshot.text(file)?;
    let span = text.span_of(*lines);
    let (old, mut given) = (text.slice(span), place.edit.text.trim_start_matches('\u{feff}').to_owned());
    if let Some(hint) = HINT.find_iter(&given).find(|hint| !text.as_str().contains(hint.as_str())) {
        return Err(LookupError::new(format_args!(
            "the text has `{}`, a type hint of an annotated read; take the text from output_mode plain_text",
            hint.as_str()
        )));
    } else if given.contains('\0') {
        return Err(LookupError::new("the text has a NUL character"));
    }
    given.extend((!given.ends_with('\n')).then_some('\n'));
    let is_whole_file = place.fragments.is_empty() && place.view.shows_code();
    let has_structure = |language: &&crate::lang::Language| language.holds_code() || language.holds_data();
    if let Some(language) = file.language.filter(has_structure).filter(|_| !is_whole_file && given != old) {
        given = fitted(&given, &syntax::string_spans(&language.syntax, &Text::new(&*given)), old, text.as_str());
    }

    let [above, body, below] = between_blank_lines(&given);
    let gap = match place.fragments.is_empty() || place.view != View::Full {
        true => String::new(),
        false => "\n".repeat(usual_gap(&text, *lines) as usize),
    };
    let at = |offset| Span { start: offset, end: offset };
    match (place.edit.action, place.around_docstring()) {
        (EditAction::Before, _) if !below.is_empty() || leads_in(file, body) => {
            plan.replace(file, at(span.start), &*given)
        }
        (EditAction::Before, _) => plan.replace(file, at(span.start), [&*given, &gap].concat()),
        (EditAction::After, _) if !above.is_empty() => plan.replace(file, at(span.end), &*given),
        (EditAction::After, _) => plan.replace(file, at(span.end), [&*gap, &given].concat()),
        (_, Some(symbol)) => replace_around_docstring(symbol, &text, body, plan)?,
        (_, None) if is_whole_file => plan.replace(file, span, &*given),
        (_, None) => {
            let [old_above, _, old_below] = between_blank_lines(old);
            plan.replace(file, span, [old_above, body, old_below].concat());
        }
    }
    Ok(())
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
    file.language
        .filter(|language| language.holds_code())
        .is_some_and(|language| syntax::signature::Signature::read(&language.syntax, text).header().is_empty())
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
    let (start, end) = (whole.start as usize, whole.end as usize);
    let trial = Text::new([&text.as_str()[..start], new, &text.as_str()[end..]].concat());
    let (facts, written) = (facts_of(file, &trial), Span::from(start..start + new.len()));
    let in_new_text = || facts.symbols.iter().filter(|it| written.contains(it.name_span.start));
    let successor = in_new_text().find(|it| it.name == symbol.name).or_else(|| in_new_text().next());
    let header_end = successor.filter(|it| it.docs.is_none()).and_then(|it| {
        let last = trial.lines_of(it.signature).last;
        let has_only_header = trial.slice(it.span).trim_end().ends_with(trial.line(last).trim())
            && trial.line(last).trim_end().ends_with(':');
        (last < it.lines.last || has_only_header)
            .then(|| trial.span_of(Lines { first: last, last }).end as usize - start)
    });
    let Some((header, body)) = header_end.and_then(|at| new.split_at_checked(at)) else {
        return Err(LookupError::new(
            "the view code leaves out a docstring, which has no place in this text; extract and replace the view full",
        ));
    };
    plan.replace(file, Span { start: whole.start, end: docs.start }, header);
    plan.replace(file, Span { start: docs.end, end: whole.end }, body);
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
