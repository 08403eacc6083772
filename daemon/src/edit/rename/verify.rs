//! Resolves the changed text again, and compares. A use that means the same only under its old name goes through an
//! alias, and keeps that name. A use that comes to mean something else ends the rename.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::leftovers::LeftoverReason as Reason;
use super::scopes::{binder_of, references_at};
use super::sense::{Sense, SymbolKey};
use super::sheet::{Place, Rewrite, Sheet, Verdict};
use super::subject::Renamed;
use super::sweep::Swept;
use crate::model::{FileFacts, Parse, RelPath, Text};
use crate::resolve::{self, OverlaidFiles};
use crate::symbols::{LookupError, Resolver, as_source};
use crate::workspace::{Definition, Snapshot};

/// Each round only takes changes back, and the second seldom takes any.
const MAX_ROUNDS: usize = 6;

type Versions = FxHashMap<RelPath, (Arc<Text>, Arc<FileFacts>)>;

pub(super) fn settle(before: &mut Resolver, renamed: &Renamed, swept: &mut Swept) -> Result<(), LookupError> {
    let (snapshot, mut versions) = (before.snapshot, Versions::default());
    // By sheet and place: why the new name would not do, should the old one not do either.
    let mut objections = FxHashMap::<(usize, usize), LookupError>::default();
    for _ in 0..MAX_ROUNDS {
        let rewrites = Vec::from_iter(swept.sheets.iter().map(|it| it.rewrite(renamed)));
        let files = overlay(snapshot, &swept.sheets, &rewrites, &mut versions)?;
        let mut after = resolve::Resolver::new(&files);
        let mut broken = Vec::new();
        for (number, (sheet, rewrite)) in swept.sheets.iter().zip(&rewrites).enumerate() {
            for (at, place) in sheet.places.iter().enumerate() {
                let is_checked = matches!(place.verdict, Verdict::Use | Verdict::Alias | Verdict::Other);
                let Some(sense) = place.sense.as_ref().filter(|_| is_checked) else { continue };
                let unit = after.load(&as_source(&sheet.file));
                let later = sense.again(&mut after, &unit, rewrite.starts[at] - (place.span.start - sense.at));
                if !later.as_ref().is_some_and(|it| sense.is_kept_by(it)) {
                    broken.push((number, at, later));
                }
            }
        }
        // While changes are being taken back, what depends on them says nothing.
        let is_final = broken.iter().all(|&(number, at, _)| swept.sheets[number].places[at].verdict != Verdict::Use);
        for (number, at, later) in broken {
            let sheet = &swept.sheets[number];
            let verdict = match sheet.places[at].verdict {
                Verdict::Use => {
                    let objection = objection(before, renamed, sheet, &sheet.places[at], later.as_ref());
                    objections.extend(objection.map(|it| ((number, at), it)));
                    Verdict::Alias
                }
                verdict if !is_final => verdict,
                _ if let Some(objection) = objections.remove(&(number, at)) => return Err(objection),
                Verdict::Alias
                    if sheet.places[at].sense.iter().flat_map(|it| &it.symbols).any(|it| !renamed.has_key(it)) =>
                {
                    Verdict::Left(Reason::Shared)
                }
                _ => Verdict::Left(Reason::Lead),
            };
            swept.sheets[number].places[at].verdict = verdict;
        }
        if is_final {
            return check_bystanders(snapshot, &mut after, renamed, swept, &rewrites);
        }
    }
    Err(LookupError::new("its uses depend on each other in ways that could not be checked"))
}

/// `versions` keeps the facts of texts that an earlier round has parsed.
fn overlay<'s>(
    snapshot: &'s Snapshot,
    sheets: &[Sheet],
    rewrites: &[Rewrite],
    versions: &mut Versions,
) -> Result<OverlaidFiles<'s>, LookupError> {
    let mut files = OverlaidFiles::new(snapshot);
    for (Sheet { file, text, .. }, rewrite) in sheets.iter().zip(rewrites) {
        if rewrite.replacements.is_empty() || file.parse == Parse::PlainText || snapshot.is_cancelled() {
            continue;
        }
        let text = rewrite.applied_to(text);
        if versions.get(&file.path).is_none_or(|(known, _)| **known != text) {
            let facts = ctxd_code::frameworks::file_facts(file.language, &file.path, &text);
            if let (Parse::Complete, Parse::Partial { first_error_line }) = (file.parse, facts.parse) {
                return Err(LookupError::new(format_args!(
                    "the new name makes a syntax error at {}:{first_error_line}",
                    file.path
                )));
            }
            versions.insert(file.path.clone(), (text.into(), facts.into()));
        }
        let (text, facts) = versions[&file.path].clone();
        files.replace(as_source(file), text, facts);
    }
    Ok(files)
}

/// Why a use cannot take the new name, unless it merely loses its meaning by that.
fn objection(
    before: &mut Resolver,
    renamed: &Renamed,
    sheet: &Sheet,
    place: &Place,
    later: Option<&Sense>,
) -> Option<LookupError> {
    let (unit, new, here) = (before.load(&sheet.file), &renamed.new_name, sheet.name_of(place.span.start));
    let Some(later) = later else {
        return Some(LookupError::new(format_args!("at {here}, `{new}` would not be read as a use of it")));
    };
    let captor = match place.sense.as_ref()?.gained_by(later) {
        Some(key) => place_of(before.snapshot, key)?,
        None => sheet.name_of(references_at(unit.uses(), place.span).find_map(|it| binder_of(&unit, it, new))?.at),
    };
    Some(LookupError::new(format_args!("the use at {here} would be captured by the `{new}` of {captor}")))
}

fn check_bystanders(
    snapshot: &Snapshot,
    after: &mut resolve::Resolver,
    renamed: &Renamed,
    swept: &mut Swept,
    rewrites: &[Rewrite],
) -> Result<(), LookupError> {
    for bystander in &swept.bystanders {
        let (file, sense) = (&bystander.file, &bystander.sense);
        let sheet = swept.sheets.binary_search_by(|it| it.file.path.cmp(&file.path));
        let (unit, at) = (after.load(&as_source(file)), sheet.map_or(sense.at, |it| rewrites[it].moved(sense.at)));
        let later = sense.again(after, &unit, at);
        if !bystander.spells_new_name {
            let is_lost = later.is_none_or(|it| !renamed.is_meant_by(&it));
            swept.doubts.extend(is_lost.then(|| (file.clone(), sense.at, Reason::Lead)));
        } else if later.is_some_and(|it| renamed.is_meant_by(&it) && !renamed.is_meant_by(sense)) {
            let (new, line) = (&renamed.new_name, snapshot.text(file)?.line_of(sense.at));
            let message = format!("it would capture the `{new}` at {}:{line}, which means something else", file.path);
            return Err(LookupError::new(message));
        }
    }
    Ok(())
}

fn place_of(snapshot: &Snapshot, (path, index): &SymbolKey) -> Option<String> {
    let file = snapshot.file(path.as_str())?;
    let facts = snapshot.facts(file).ok().filter(|it| (*index as usize) < it.symbols.len())?;
    Some(super::clashes::place_of(snapshot, &Definition { file: file.clone(), facts, index: *index }))
}
