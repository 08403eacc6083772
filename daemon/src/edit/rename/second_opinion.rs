//! Compares a language server's rename with the verdicts of syntax. What only the server found is changed too, and so
//! is what only syntax found, unless the server binds it elsewhere. Whatever fits neither case becomes a leftover.

use std::collections::BTreeMap;

use super::leftovers::LeftoverReason as Reason;
use super::sheet::{Part, Sheet, Verdict};
use super::spelling::word_of;
use super::subject::Renamed;
use super::sweep::Swept;
use crate::lsp::{Goal, Unavailable};
use crate::model::{RelPath, Span, Text, escape_path};
use crate::servers::{FileSpan, ServerBinding, Servers, SiteLocation, bindings_at, defined_at};
use crate::symbols::LookupError;
use crate::workspace::{Definition, File, Origin};

pub(super) struct SecondOpinion {
    edits: BTreeMap<RelPath, (File, Vec<(Span, String)>)>,
}

/// What a server's edit makes of the name that it touches.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Outcome {
    Renamed,
    /// `sum: total`, `sum as total`
    FirstRenamed,
    /// `total: sum`
    SecondRenamed,
    Unclear,
}

impl SecondOpinion {
    /// None if no server answered, which a note then says.
    pub fn ask(servers: &Servers, renamed: &Renamed) -> Result<Option<SecondOpinion>, LookupError> {
        // A server may rename the implementations of an interface's method, and refuse the other way round.
        let declared = renamed.family.iter().find(|it| it.symbol().is_declaration && it.is_method());
        let (file, at) = declared.map_or(renamed.home.clone(), |it| (it.file.clone(), it.symbol().name_span.start));
        servers.show_mentions(&file, &renamed.old_name);
        // A server also refuses a file that is no part of what it has loaded.
        let knows_it = || servers.goto(Goal::Definition, &file, at).is_some_and(|sites| !sites.is_empty());
        let sites = match servers.rename(&file, at, &renamed.new_name) {
            Ok(sites) if !sites.is_empty() => sites,
            Err(Unavailable::Off) => return Ok(None),
            Err(Unavailable::Refused { server, reason }) if !renamed.is_forced && knows_it() => {
                return Err(LookupError::new(format_args!(
                    "{server} refuses this rename: {reason} (force overrides this)"
                )));
            }
            other => {
                let why =
                    other.map_or_else(|why| why.to_string(), |_| "the language server renames nothing here".into());
                servers.note(format!("{why}; only what syntax proves is changed"));
                return Ok(None);
            }
        };
        let mut edits = BTreeMap::<RelPath, (File, Vec<_>)>::new();
        for (site, text) in sites {
            match servers.locate(&site) {
                SiteLocation::Indexed(FileSpan { file, span }) if file.origin == Origin::Workspace => {
                    edits.entry(file.path.clone()).or_insert((file, Vec::new())).1.push((span, text));
                }
                SiteLocation::Unindexed(path) if path.starts_with(servers.snapshot().root().path()) => {
                    servers.note(format!("the server would also change {}, which is not indexed", escape_path(&path)));
                }
                _ => servers.note(format!("the server would also change {}, which is left as it is", site.source)),
            }
        }
        Ok(Some(SecondOpinion { edits }))
    }

    pub fn files(&self) -> impl Iterator<Item = File> {
        self.edits.values().map(|(file, _)| file.clone())
    }

    /// The definitions whose names the server changes.
    pub fn definitions(&self, servers: &Servers, renamed: &Renamed) -> Vec<Definition> {
        let places = self.edits.values().flat_map(|(file, edits)| {
            let whole = edits.iter().filter(|(_, text)| *text == renamed.new_name);
            whole.map(|&(span, _)| FileSpan { file: file.clone(), span })
        });
        let defined = places.filter_map(|it| defined_at(servers.snapshot(), &it));
        defined.filter(|it| renamed.could_include(it)).collect()
    }

    pub fn merge(&self, servers: &Servers, renamed: &Renamed, swept: &mut Swept) {
        let (mut added, mut unlisted) = (0, 0);
        for sheet in &mut swept.sheets {
            let edits = self.edits.get(&sheet.file.path).map_or(&[][..], |(_, edits)| edits);
            let mut outcomes = vec![None; sheet.places.len()];
            for (span, text) in edits {
                let touched = touched_by(sheet, *span);
                swept.doubts.extend(touched.is_empty().then(|| (sheet.file.clone(), span.start, Reason::Disputed)));
                touched.for_each(|at| {
                    outcomes[at] = Some(outcome(&sheet.text, sheet.places[at].span, (*span, text), renamed))
                });
            }
            for (place, outcome) in sheet.places.iter_mut().zip(outcomes) {
                let is_bound_elsewhere = |is_lead| {
                    let bindings = bindings_at(servers, &sheet.file, place.span).unwrap_or_default();
                    let rules_out_all = |it: &ServerBinding| {
                        renamed.family.iter().all(|own| !it.is(own) && it.rules_out(own, is_lead))
                            && !it.is_trait_method(servers, &sheet.file)
                    };
                    !bindings.is_empty() && renamed.local.is_none() && bindings.iter().all(rules_out_all)
                };
                let is_whole = place.part == Part::Whole;
                place.verdict = match (place.verdict, outcome) {
                    (Verdict::Use, None) if is_whole && is_bound_elsewhere(false) => Verdict::Left(Reason::Disputed),
                    (Verdict::Use, None) => {
                        unlisted += 1;
                        Verdict::Use
                    }
                    (Verdict::Left(Reason::Lead), None) if is_whole && is_bound_elsewhere(true) => Verdict::Other,
                    (Verdict::Left(Reason::Comment | Reason::Docs), _) => place.verdict,
                    (Verdict::Other | Verdict::Left(_), Some(outcome)) => match (outcome, place.part) {
                        (Outcome::Renamed, _)
                        | (Outcome::FirstRenamed, Part::Key { .. })
                        | (Outcome::SecondRenamed, Part::Value) => {
                            added += 1;
                            Verdict::Certain
                        }
                        (Outcome::Unclear, _) | (_, Part::Whole) => Verdict::Left(Reason::Disputed),
                        _ => place.verdict,
                    },
                    (verdict, _) => verdict,
                };
            }
        }
        for (count, finder) in [(added, "only the language server"), (unlisted, "only syntax")] {
            if count > 0 {
                servers.note(format!("uses that {finder} found: {count}"));
            }
        }
    }
}

/// An insertion before the modifiers of a shorthand is about that too.
fn touched_by(sheet: &Sheet, edit: Span) -> std::ops::Range<usize> {
    let touched = sheet.touching(edit);
    match sheet.places.get(touched.start).map(|it| it.part) {
        Some(Part::Key { start, .. }) if touched.is_empty() && start == edit.start => touched.start..touched.start + 2,
        _ => touched,
    }
}

fn outcome(text: &Text, name: Span, (span, replacement): (Span, &str), renamed: &Renamed) -> Outcome {
    let before = text.slice(Span { start: name.start.min(span.start), end: span.start });
    let after = text.slice(Span { start: span.end, end: name.end.max(span.end) });
    let result = format!("{before}{replacement}{after}");
    let words = Vec::from_iter(result.split([' ', ':']).map(word_of));
    let (old, new) = (renamed.old.as_str(), renamed.new.as_str());
    match words[..] {
        [only] if only == new => Outcome::Renamed,
        [first, .., last] if (first, last) == (new, old) => Outcome::FirstRenamed,
        [first, .., last] if (first, last) == (old, new) => Outcome::SecondRenamed,
        _ => Outcome::Unclear,
    }
}
