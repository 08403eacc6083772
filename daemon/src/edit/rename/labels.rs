//! Finds the function whose parameter a keyword argument names.

use super::scopes::parameter;
use super::sense::SymbolKey;
use super::spelling::{open_bracket, sides};
use crate::lang::Language;
use crate::model::{FileFacts, Span, Surrounding, Text, Words};
use crate::resolve::{Resolver, Unit};

/// Whether a word is the `total` of `total: 1` or `total:`, in a language that writes a label as the key of a hash.
pub(super) fn is_key(language: &Language, facts: &FileFacts, text: &Text, span: Span) -> bool {
    let surrounding = |at: u32| facts.surroundings.at(at);
    language.syntax.quirks.colon_marks_keyword
        && sides(text, span).1.strip_prefix(':').is_some_and(|rest| !rest.starts_with(':'))
        && surrounding(span.start) == Surrounding::String
        && surrounding(span.start.saturating_sub(1)) == Surrounding::Code
}

/// If the word at `span` is the name of an argument, the functions of ours that are called there and have a parameter
/// `name`.
pub(super) fn callees(
    resolver: &mut Resolver,
    unit: &Unit,
    text: &Text,
    span: Span,
    name: &str,
    marks: Words,
) -> Option<Vec<SymbolKey>> {
    let rest = marks.iter().find_map(|mark| sides(text, span).1.trim_start().strip_prefix(mark))?;
    let bracket = open_bracket(text, &unit.facts, span.start)?;
    if rest.starts_with(['=', ':']) || !text.as_str()[bracket..].starts_with('(') {
        return None;
    }
    let end = text.as_str()[..bracket].trim_end().len() as u32;
    let callee = unit.uses().reference_at(end.saturating_sub(1));
    let functions = callee.map(|it| resolver.targets(unit, it).0).unwrap_or_default().into_iter();
    let functions = functions.map(|(unit, index)| (resolver.unit(unit), index));
    let taking = functions.filter(|(unit, index)| parameter(unit, *index, name).is_some());
    Some(taking.map(|(unit, index)| (unit.file.path.clone(), index)).collect())
}
