//! Checks that nothing is left which uses a deleted symbol, or may use it.

use super::place::Place;
use crate::edit::plan::Refusal;
use crate::edit::rewrite::RewrittenFile;
use crate::index::terms::words;
use crate::model::{Lines, RelPath, Span, SymbolKind};
use crate::navigate::{AskedName, QuotedLine, UsageAnswer, quote, usage};
use crate::servers::Servers;
use crate::symbols::{LookupError, facts_with_routes, group_of};
use crate::unseen::{Cause, UnseenLine};
use crate::unused::Excuses;
use crate::workspace::{Definition, Snapshot};

const MAX_LISTED: usize = 20;

/// `files` are all that the call changes, so a use that it takes away too does not count.
pub(super) fn check(
    snapshot: &Snapshot,
    place: &Place,
    files: &[RewrittenFile],
    excuses: &mut Excuses,
    notes: &mut Vec<String>,
) -> Result<(), Refusal> {
    if !place.takes_symbols_away() {
        return Ok(());
    }
    let mut find = || {
        if let Some(line) = line_with_other_code(snapshot, place)? {
            return Err(LookupError::new(format_args!("line {line} holds other code too; replace it instead")));
        }
        let (servers, mut rows, mut total) = (Servers::new(snapshot), Vec::new(), 0);
        for definition in going(snapshot, place)? {
            let (group, name) = (group_of(snapshot, &definition), definition.qualified_name());
            let caution = match definition.entry_rule() {
                Some(rule) => Some(format!("{name} was a {rule}, which code need not call")),
                None if definition.is_route() => None,
                None => excuses.of(&group).map(|it| format!("{name} may be needed without a use: {}", it.as_clause())),
            };
            let found = usage(&servers, &AskedName::Symbol(group))?;
            total += list_remaining(snapshot, &found, &definition.symbol().name, files, &mut rows)?;
            for note in found.unseen.gaps.into_iter().chain(caution) {
                notes.extend((!notes.contains(&note)).then_some(note));
            }
        }
        if total == 0 {
            return Ok(());
        }
        let rest = if total > rows.len() {
            format!("\n… and {} more; show_usage lists them", total - rows.len())
        } else {
            String::new()
        };
        Err(LookupError::new(format_args!(
            "it is still used, or may be. Take these uses out first or in the same call, or force it:\n{}{rest}",
            rows.join("\n")
        )))
    };
    find().map_err(|error| place.edit.refusal(error))
}

/// What other code can name, and the deletion takes away.
fn going(snapshot: &Snapshot, place: &Place) -> Result<Vec<Definition>, LookupError> {
    let mut going = Vec::new();
    for fragment in &place.fragments {
        let (symbol, facts) = (fragment.symbol(), facts_with_routes(snapshot, &fragment.file)?);
        // Code may use the members of these without naming them.
        let is_open = matches!(symbol.kind, SymbolKind::Impl | SymbolKind::Module);
        let inside = (0..).zip(&facts.symbols).filter(|(index, it)| match it.kind {
            SymbolKind::Route => symbol.span.encloses(it.span),
            _ => is_open && it.parent == Some(fragment.index) && *index != fragment.index,
        });
        going.extend(inside.map(|(index, _)| Definition { file: fragment.file.clone(), facts: facts.clone(), index }));
    }
    let named = place.fragments.first().filter(|it| it.symbol().kind != SymbolKind::Impl && !it.is_route());
    Ok(named.cloned().into_iter().chain(going).collect())
}

/// A deletion takes whole lines, and one of them may hold a statement that is no symbol.
fn line_with_other_code(snapshot: &Snapshot, place: &Place) -> Result<Option<u32>, LookupError> {
    for fragment in &place.fragments {
        let (text, own) = (snapshot.text(&fragment.file)?, fragment.symbol().span);
        let whole = text.span_of(fragment.symbol().lines);
        let is_apart = |at: u32| {
            let between =
                if at < own.start { Span { start: at, end: own.start } } else { Span { start: own.end, end: at } };
            text.as_str()
                .get(between.start.saturating_sub(1) as usize..between.end as usize)
                .is_some_and(|it| it.contains([';', '}', '{']))
        };
        let mut used = fragment.facts.uses.references().map(|it| it.at);
        if let Some(at) =
            used.find(|&at| whole.contains(at) && !own.contains(at) && (fragment.is_route() || is_apart(at)))
        {
            return Ok(Some(text.line_of(at)));
        }
    }
    Ok(None)
}

/// Adds a row for each of the first uses that the edits leave, and counts them all.
fn list_remaining(
    snapshot: &Snapshot,
    found: &UsageAnswer,
    name: &str,
    files: &[RewrittenFile],
    rows: &mut Vec<String>,
) -> Result<usize, LookupError> {
    let mut total = 0;
    for site in found.uses.iter().filter(|it| !is_taken_away(files, &it.place.file.path, name, |_| it.place.span)) {
        total += 1;
        if rows.len() < MAX_LISTED {
            let QuotedLine { line, text, .. } = quote(snapshot, &site.place.file, site.place.span.start)?;
            let lead = if site.evidence.is_lead() { " lead" } else { "" };
            rows.push(format!(
                "- {}:{line} {} ({}{lead}): {text}",
                site.place.file.path,
                site.kind.as_str(),
                site.evidence.as_str()
            ));
        }
    }
    for file in found.unseen.files.iter().filter(|file| !matches!(file.cause, Cause::Docs | Cause::Minified)) {
        let span_of = |line| move |it: &RewrittenFile| it.old_text.span_of(Lines { first: line, last: line });
        let left = Vec::from_iter(
            file.first_lines.iter().filter(|it| !is_taken_away(files, &file.path, name, span_of(it.line))),
        );
        let unlisted = (file.line_count as usize).saturating_sub(file.first_lines.len());
        total += left.len() + unlisted;
        let row = |it: &&UnseenLine| {
            format!("- {}:{} not followed ({}): {}", file.path, it.line, file.cause.as_str(), it.text)
        };
        rows.extend(left.iter().map(row).take(MAX_LISTED.saturating_sub(rows.len())));
    }
    Ok(total)
}

/// Whether a place is replaced by text that no longer has the name, nor the word that stood there.
fn is_taken_away(files: &[RewrittenFile], path: &RelPath, name: &str, place: impl Fn(&RewrittenFile) -> Span) -> bool {
    let Ok(at) = files.binary_search_by(|it| it.file.path.cmp(path)) else { return false };
    let (it, span) = (&files[at], place(&files[at]));
    let written = it.old_text.as_str().get(span.range()).unwrap_or(name);
    let keeps = |new: Span| words(it.text.slice(new)).any(|word| word == name || word == written);
    it.places.iter().any(|(old, new)| old.encloses(span) && !keeps(*new))
}
