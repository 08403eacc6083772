//! The `Navigate` service.

use ctxd_proto::v1 as pb;
use tonic::{Request, Response};

use super::excerpts::{OutputMode, Reader};
use super::memory::mentions;
use super::request::{Reply, answer, invalid};
use super::services::Api;
use super::unseen::unseen;
use super::wire::{batch, file_symbol, outlined, symbol};
use crate::memory::Code;
use crate::model::{Lines, SymbolKind, clip};
use crate::navigate::{self, Excerpt, Outline, View, Wanted};
use crate::search::Filter;
use crate::symbols::{self, LookupError, Target, check_line, enclosing_lines};
use crate::workspace::{Definition, Snapshot};

const DEFAULT_DEFINITIONS: u32 = 10;
const MAX_DEFINITIONS: u32 = 500;
const MAX_LINE_BYTES: usize = 200;
/// As much source as costs the tokens of a handle and its views, which are far denser than code.
const OUTLINE_LINE_BYTES: usize = 44;
/// A file without symbols is shown if it is no longer than the remark that it has none.
const REMARK_BYTES: usize = 80;

#[tonic::async_trait]
impl pb::navigate_server::Navigate for Api {
    async fn outline(&self, request: Request<pb::OutlineRequest>) -> Reply<pb::OutlineResponse> {
        let pb::OutlineRequest { workspace_root, files } = request.into_inner();
        let ((files, errors), freshness) = answer(&self.registry, &workspace_root, move |snapshot| {
            batch(snapshot, "files", &files, String::clone, |subject| {
                let outlines = navigate::outline(snapshot, subject)?.into_iter();
                outlines.map(|outline| file_outline(snapshot, outline)).collect::<Result<Vec<_>, _>>()
            })
        })
        .await?;
        let files = files.into_iter().flatten().collect();
        Ok(Response::new(pb::OutlineResponse { files, errors, freshness: Some(freshness) }))
    }

    async fn extract(&self, request: Request<pb::ExtractRequest>) -> Reply<pb::ExtractResponse> {
        let pb::ExtractRequest { workspace_root, handles, view, output_mode } = request.into_inner();
        let (view, mode): (View, OutputMode) = (view.parse().map_err(invalid)?, output_mode.parse().map_err(invalid)?);
        let (response, freshness) = answer(&self.registry, &workspace_root, move |snapshot| {
            let reader = Reader::new(snapshot, if view.shows_code() { mode } else { OutputMode::PlainText });
            let (found, errors) =
                batch(snapshot, "handles", &handles, String::clone, |item| extract(snapshot, &reader, item, view))?;
            let ((extracts, targets), mut notes): ((_, Vec<_>), _) = (found.into_iter().unzip(), reader.into_notes());
            let memories = mentions(snapshot, targets.iter().flat_map(Code::of_target), &mut notes);
            Ok(pb::ExtractResponse { extracts, errors, notes, memories, freshness: None })
        })
        .await?;
        Ok(Response::new(pb::ExtractResponse { freshness: Some(freshness), ..response }))
    }

    async fn grep_definition(&self, request: Request<pb::GrepDefinitionRequest>) -> Reply<pb::GrepDefinitionResponse> {
        let pb::GrepDefinitionRequest { workspace_root, groups, limit } = request.into_inner();
        let limit = match limit {
            0 => DEFAULT_DEFINITIONS,
            1..=MAX_DEFINITIONS => limit,
            _ => return Err(invalid(format!("limit is at most {MAX_DEFINITIONS}; narrow the query instead"))),
        };
        let (response, freshness) = answer(&self.registry, &workspace_root, move |snapshot| {
            let reader = Reader::new(snapshot, OutputMode::PlainText);
            let queries: Vec<_> =
                groups.iter().flat_map(|group| group.queries.iter().map(move |query| (group, query))).collect();
            let (found, errors) = batch(
                snapshot,
                "queries",
                &queries,
                |(_, query)| query.to_string(),
                |(group, query)| definitions(snapshot, &reader, group, query, limit as usize),
            )?;
            let (queries, symbols): (Vec<_>, Vec<_>) = found.into_iter().unzip();
            let symbols = symbols.into_iter().flatten().collect();
            Ok(pb::GrepDefinitionResponse { symbols, queries, errors, notes: reader.into_notes(), freshness: None })
        })
        .await?;
        Ok(Response::new(pb::GrepDefinitionResponse { freshness: Some(freshness), ..response }))
    }

    async fn line_context(&self, request: Request<pb::LineContextRequest>) -> Reply<pb::LineContextResponse> {
        let pb::LineContextRequest { workspace_root, locations } = request.into_inner();
        let (response, freshness) = answer(&self.registry, &workspace_root, move |snapshot| {
            let reader = Reader::new(snapshot, OutputMode::PlainText);
            let label = |location: &pb::FileLine| format!("{}:{}", location.file, location.line);
            let (contexts, errors) =
                batch(snapshot, "locations", &locations, label, |location| line_context(snapshot, &reader, location))?;
            Ok(pb::LineContextResponse { contexts, errors, notes: reader.into_notes(), freshness: None })
        })
        .await?;
        Ok(Response::new(pb::LineContextResponse { freshness: Some(freshness), ..response }))
    }

    async fn smart_read(&self, request: Request<pb::SmartReadRequest>) -> Reply<pb::SmartReadResponse> {
        let pb::SmartReadRequest { workspace_root, ranges, output_mode } = request.into_inner();
        let mode = output_mode.parse().map_err(invalid)?;
        let (response, freshness) = answer(&self.registry, &workspace_root, move |snapshot| {
            let reader = Reader::new(snapshot, mode);
            let label = |range: &pb::FileRange| match range.end_line {
                u32::MAX => format!("{}:{}-", range.file, range.start_line),
                end => format!("{}:{}-{end}", range.file, range.start_line),
            };
            let (ranges, errors) = batch(snapshot, "ranges", &ranges, label, |range| read(snapshot, &reader, range))?;
            Ok(pb::SmartReadResponse { ranges, errors, notes: reader.into_notes(), freshness: None })
        })
        .await?;
        Ok(Response::new(pb::SmartReadResponse { freshness: Some(freshness), ..response }))
    }
}

fn symbols(snapshot: &Snapshot, definitions: &[Definition]) -> Vec<pb::Symbol> {
    definitions.iter().map(|definition| symbol(snapshot, definition)).collect()
}

fn file_outline(
    snapshot: &Snapshot,
    Outline { file, is_whole, entries }: Outline,
) -> Result<pb::FileOutline, LookupError> {
    let text = snapshot.text(&file)?;
    let pb::Symbol { path, handle, views, .. } = file_symbol(snapshot, &file);
    let symbols = outlined(snapshot, &entries);
    let outline_bytes: usize = symbols.iter().map(|symbol| symbol.signature.len() + OUTLINE_LINE_BYTES).sum();
    let is_shorter = is_whole && text.as_str().len() < if symbols.is_empty() { REMARK_BYTES } else { outline_bytes };
    Ok(pb::FileOutline {
        path,
        handle,
        views,
        language: file.language.map(|language| language.name.into()).unwrap_or_default(),
        symbols,
        depths: entries.iter().map(|entry| entry.depth).collect(),
        text: if is_shorter { text.as_str().into() } else { String::new() },
        limitation: file.detailed_limitation().unwrap_or_default(),
    })
}

fn extract(snapshot: &Snapshot, reader: &Reader, item: &str, view: View) -> Result<(pb::Extract, Target), LookupError> {
    let target = match symbols::lookup_anywhere(snapshot, item)? {
        Target::Occurrence(used) if used.definition.is_none() => definition_of(snapshot, used)?,
        target => target,
    };
    let excerpts = navigate::excerpts(snapshot, &target, view)?;
    if !matches!((&target, view), (Target::File(_), View::Full)) {
        excerpts.iter().for_each(|excerpt| reader.check_parse(&excerpt.file, excerpt.lines.last));
    }
    if let (Some(last), Some(excerpt)) = (symbols::end_of_range(item), excerpts.last())
        && last > excerpt.lines.last
    {
        reader.note(format!("{item} was taken for the symbol at its first line; smart_read gives the whole range"));
    }
    let described = match &target {
        Target::Group(group) => Some(symbol(snapshot, group.primary())),
        Target::Occurrence(occurrence) => occurrence.definition.as_ref().map(|definition| symbol(snapshot, definition)),
        Target::File(file) => Some(file_symbol(snapshot, file)),
    };
    let excerpts = excerpts.iter().map(|excerpt| reader.read(excerpt)).collect::<Result<_, _>>()?;
    Ok((pb::Extract { item: item.into(), symbol: described, view: view.as_str().into(), excerpts }, target))
}

/// What a use of a name means, if its scope leaves no doubt.
fn definition_of(snapshot: &Snapshot, used: symbols::Occurrence) -> Result<Target, LookupError> {
    let meanings = crate::graph::resolve_at(snapshot, &used.file, used.span.start);
    let Some((first, evidence)) = meanings.first() else { return Ok(Target::Occurrence(used)) };
    let group = symbols::group_of(snapshot, first);
    if !evidence.is_lead() && meanings.iter().all(|(other, _)| group.contains(other)) {
        return Ok(Target::Group(group));
    }
    let candidates =
        meanings.into_iter().take(DEFAULT_DEFINITIONS as usize).map(|(definition, _)| definition).collect();
    Err(LookupError::with("this is a use of the name, which may mean one of these", candidates))
}

fn definitions(
    snapshot: &Snapshot,
    reader: &Reader,
    group: &pb::QueryGroup,
    query: &str,
    limit: usize,
) -> Result<(pb::QueryResult, Vec<pb::Symbol>), LookupError> {
    let unknown_kind = || {
        let kinds = SymbolKind::ALL.map(SymbolKind::as_str).join(", ");
        LookupError::new(format_args!("unknown kind `{}`; use one of {kinds}", group.kind))
    };
    let kind = (!group.kind.is_empty()).then(|| SymbolKind::named(&group.kind.to_lowercase()).ok_or_else(unknown_kind));
    let files = Filter::new(snapshot, &group.language, &group.under).map_err(LookupError::new)?;
    let found = navigate::find(snapshot, query, &Wanted { files, kind: kind.transpose()?, limit })?;
    found.unseen.sentences().for_each(|note| reader.note(note));
    let result = pb::QueryResult {
        query: query.into(),
        matched_by: found.matched_by.into(),
        returned: found.best.len() as u32,
        total: (found.best.len() + found.others) as u32,
        is_lower_bound: found.is_cut_short,
        unseen: Some(unseen(&found.unseen)),
    };
    Ok((result, symbols(snapshot, &found.best)))
}

fn line_context(snapshot: &Snapshot, reader: &Reader, location: &pb::FileLine) -> Result<pb::LineContext, LookupError> {
    let (frame, line) = (&location.file, location.line);
    let file = snapshot.locate(frame).or_else(|absent| {
        let file = navigate::file_of_frame(snapshot, frame).ok_or(absent)?;
        reader.note("a path from elsewhere was taken for the file shown; another version has other lines".into());
        Ok::<_, LookupError>(file)
    })?;
    check_line(file, line)?;
    reader.check_parse(file, line);
    Ok(pb::LineContext {
        path: file.path.to_string(),
        line,
        text: clip(snapshot.text(file)?.line(line).trim(), MAX_LINE_BYTES).into(),
        symbols: symbols(snapshot, &enclosing_lines(snapshot, file, Lines { first: line, last: line })?),
    })
}

fn read(snapshot: &Snapshot, reader: &Reader, range: &pb::FileRange) -> Result<pb::Reading, LookupError> {
    let (file, first, last) = (&snapshot.locate_anywhere(&range.file)?, range.start_line, range.end_line);
    check_line(file, first)?;
    if last < first {
        return Err(LookupError::new(format_args!(
            "the range ends at line {last}, before its start; both ends are included"
        )));
    } else if last > file.line_count && last != u32::MAX {
        reader.note(format!("line {last} is past the end of {}; the last line is {}", file.path, file.line_count));
    }
    let lines = Lines { first, last: last.min(file.line_count) };
    reader.check_parse(file, lines.last);
    Ok(pb::Reading {
        excerpt: Some(reader.read(&Excerpt { file: file.clone(), lines })?),
        symbols: symbols(snapshot, &enclosing_lines(snapshot, file, lines)?),
    })
}
