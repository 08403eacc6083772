//! The `Navigate` service.

use ctxd_proto::v1 as pb;
use tonic::{Request, Response};

use super::across::answer_across;
use super::memory::mentions;
use super::request::{Reply, Setting, answer_in, invalid};
use super::services::Api;
use super::unseen::unseen;
use super::wire::{batch, file_symbol, signed, symbol};
use crate::across::Purpose;
use crate::memory::CodeName;
use crate::model::SymbolKind;
use crate::navigate::{self, DefinitionFilter, ExcerptText, Extract, OutputMode, SourceReader, SymbolOutline, View};
use crate::search::Filter;
use crate::symbols::{LookupError, Target};
use crate::workspace::{Definition, Snapshot};

const DEFAULT_DEFINITIONS: u32 = 10;
const MAX_DEFINITIONS: u32 = 500;

#[tonic::async_trait]
impl pb::navigate_server::Navigate for Api {
    async fn outline(&self, request: Request<pb::OutlineRequest>) -> Reply<pb::OutlineResponse> {
        let pb::OutlineRequest { workspace_root, files, buffers } = request.into_inner();
        let setting = reading(&workspace_root, buffers, &files);
        let ((files, errors), mut freshness, notes) = answer_in(&self.registry, setting, move |snapshot| {
            batch(snapshot, "files", &files, String::clone, |subject| {
                let outlines = navigate::outline(snapshot, subject)?.into_iter();
                outlines.map(|outline| file_outline(snapshot, outline)).collect::<Result<Vec<_>, _>>()
            })
        })
        .await?;
        let files = files.into_iter().flatten().collect();
        freshness.problems.extend(notes);
        Ok(Response::new(pb::OutlineResponse { files, errors, freshness: Some(freshness) }))
    }

    async fn extract(&self, request: Request<pb::ExtractRequest>) -> Reply<pb::ExtractResponse> {
        let pb::ExtractRequest { workspace_root, handles, view, output_mode, buffers } = request.into_inner();
        let (view, mode): (View, OutputMode) = (view.parse().map_err(invalid)?, output_mode.parse().map_err(invalid)?);
        answer_across(&self.registry, reading(&workspace_root, buffers, &handles), move |snapshot| {
            let reader = SourceReader::for_view(snapshot, view, mode);
            let (found, errors) =
                batch(snapshot, "handles", &handles, String::clone, |item| extract(snapshot, &reader, item, view))?;
            let ((extracts, targets), mut notes): ((_, Vec<_>), _) = (found.into_iter().unzip(), reader.into_notes());
            let memories = mentions(snapshot, targets.iter().flat_map(CodeName::of_target), &mut notes);
            Ok(pb::ExtractResponse { extracts, errors, notes, memories, freshness: None })
        })
        .await
    }

    async fn grep_definition(&self, request: Request<pb::GrepDefinitionRequest>) -> Reply<pb::GrepDefinitionResponse> {
        let pb::GrepDefinitionRequest { workspace_root, groups, limit, buffers, across } = request.into_inner();
        let limit = match limit {
            0 => DEFAULT_DEFINITIONS,
            1..=MAX_DEFINITIONS => limit,
            _ => return Err(invalid(format!("limit is at most {MAX_DEFINITIONS}; narrow the query instead"))),
        };
        let scopes = groups.iter().map(|group| &group.under);
        let setting = Setting { buffers, ..Setting::of(&workspace_root) }.across(across, Purpose::Definitions, scopes);
        answer_across(&self.registry, setting, move |snapshot| {
            let reader = SourceReader::new(snapshot, OutputMode::PlainText);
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
        .await
    }

    async fn line_context(&self, request: Request<pb::LineContextRequest>) -> Reply<pb::LineContextResponse> {
        let pb::LineContextRequest { workspace_root, locations, buffers } = request.into_inner();
        let setting = reading(&workspace_root, buffers, locations.iter().map(|it| &it.file));
        let (response, freshness, notes) = answer_in(&self.registry, setting, move |snapshot| {
            let reader = SourceReader::new(snapshot, OutputMode::PlainText);
            let label = |location: &pb::FileLine| format!("{}:{}", location.file, location.line);
            let (contexts, errors) =
                batch(snapshot, "locations", &locations, label, |location| line_context(snapshot, &reader, location))?;
            Ok(pb::LineContextResponse { contexts, errors, notes: reader.into_notes(), freshness: None })
        })
        .await?;
        let notes = [notes, response.notes].concat();
        Ok(Response::new(pb::LineContextResponse { freshness: Some(freshness), notes, ..response }))
    }

    async fn smart_read(&self, request: Request<pb::SmartReadRequest>) -> Reply<pb::SmartReadResponse> {
        let pb::SmartReadRequest { workspace_root, ranges, output_mode, buffers } = request.into_inner();
        let mode = output_mode.parse().map_err(invalid)?;
        let setting = reading(&workspace_root, buffers, ranges.iter().map(|it| &it.file));
        let (response, freshness, notes) = answer_in(&self.registry, setting, move |snapshot| {
            let reader = SourceReader::new(snapshot, mode);
            let label = |range: &pb::FileRange| match range.end_line {
                u32::MAX => format!("{}:{}-", range.file, range.start_line),
                end => format!("{}:{}-{end}", range.file, range.start_line),
            };
            let (ranges, errors) = batch(snapshot, "ranges", &ranges, label, |range| read(snapshot, &reader, range))?;
            Ok(pb::SmartReadResponse { ranges, errors, notes: reader.into_notes(), freshness: None })
        })
        .await?;
        let notes = [notes, response.notes].concat();
        Ok(Response::new(pb::SmartReadResponse { freshness: Some(freshness), notes, ..response }))
    }
}

/// A read follows a handle or a path into another repository without being asked to.
fn reading<'a>(root: &str, buffers: Vec<pb::Buffer>, items: impl IntoIterator<Item = &'a String>) -> Setting {
    let is_saved = buffers.is_empty();
    Setting { buffers, ..Setting::of(root) }.across(is_saved, Purpose::Reading, items)
}

fn symbols(snapshot: &Snapshot, definitions: &[Definition]) -> Vec<pb::Symbol> {
    definitions.iter().map(|definition| symbol(snapshot, definition)).collect()
}

fn file_outline(snapshot: &Snapshot, outline: SymbolOutline) -> Result<pb::FileOutline, LookupError> {
    let text = outline.text_if_shorter(snapshot)?;
    let limitation = if text.is_some() { outline.file.detailed_limitation() } else { outline.limitation() };
    let SymbolOutline { file, entries, .. } = outline;
    let pb::Symbol { path, handle, views, .. } = file_symbol(snapshot, &file);
    Ok(pb::FileOutline {
        path,
        handle,
        views,
        language: file.language.map(|language| language.name.into()).unwrap_or_default(),
        depths: entries.iter().map(|entry| entry.depth).collect(),
        symbols: entries.into_iter().map(|entry| signed(snapshot, &entry.definition, entry.signature)).collect(),
        text: text.unwrap_or_default(),
        limitation: limitation.unwrap_or_default(),
    })
}

fn extract(
    snapshot: &Snapshot,
    reader: &SourceReader,
    item: &str,
    view: View,
) -> Result<(pb::Extract, Target), LookupError> {
    let Extract { target, excerpts } = reader.extract(item, view)?;
    let described = match &target {
        Target::Group(group) => Some(symbol(snapshot, group.primary())),
        Target::Occurrence(occurrence) => occurrence.definition.as_ref().map(|definition| symbol(snapshot, definition)),
        Target::File(file) => Some(file_symbol(snapshot, file)),
    };
    let version = crate::edit::version_of(snapshot, excerpts.iter().map(|it| &it.excerpt))?;
    let excerpts = excerpts.into_iter().map(excerpt).collect();
    Ok((pb::Extract { item: item.into(), symbol: described, view: view.as_str().into(), excerpts, version }, target))
}

fn excerpt(ExcerptText { excerpt, plain, annotated }: ExcerptText) -> pb::Excerpt {
    let (annotated_text, why) = annotated.map_or_else(|why| (String::new(), Some(why)), |text| (text, None));
    pb::Excerpt {
        path: excerpt.file.path.to_string(),
        start_line: excerpt.lines.first,
        end_line: excerpt.lines.last,
        text: plain,
        annotated_text,
        repository: String::new(),
        is_note_repeated: why.as_ref().is_some_and(|why| why.is_repeated),
        note: why.map(|why| why.note).unwrap_or_default(),
    }
}

fn definitions(
    snapshot: &Snapshot,
    reader: &SourceReader,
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
    let found = navigate::find(snapshot, query, &DefinitionFilter { files, kind: kind.transpose()?, limit })?;
    found.unseen.sentences().for_each(|note| reader.note(note));
    let result = pb::QueryResult {
        query: query.into(),
        matched_by: found.matched_by.into(),
        returned: found.best.len() as u32,
        total: (found.best.len() + found.others) as u32,
        is_lower_bound: found.is_cut_short,
        unseen: Some(unseen(&found.unseen)),
        aliases: found.aliases.iter().filter_map(|site| alias(snapshot, site)).collect(),
    };
    Ok((result, symbols(snapshot, &found.best)))
}

/// None if its file is changing.
fn alias(snapshot: &Snapshot, site: &navigate::AliasSite) -> Option<pb::Alias> {
    let navigate::QuotedLine { line, text, .. } = navigate::quote(snapshot, &site.file, site.offset).ok()?;
    let target = site.targets.first().map(Definition::qualified_name).unwrap_or_default();
    Some(pb::Alias { path: site.file.path.to_string(), line, text, target, repository: String::new() })
}

fn line_context(
    snapshot: &Snapshot,
    reader: &SourceReader,
    location: &pb::FileLine,
) -> Result<pb::LineContext, LookupError> {
    let navigate::LineContext { file, text, enclosing } = reader.line(&location.file, location.line)?;
    Ok(pb::LineContext {
        path: file.path.to_string(),
        line: location.line,
        text,
        symbols: symbols(snapshot, &enclosing),
    })
}

fn read(snapshot: &Snapshot, reader: &SourceReader, range: &pb::FileRange) -> Result<pb::Reading, LookupError> {
    let last = (range.end_line != u32::MAX).then_some(range.end_line);
    let navigate::RangeReading { text, enclosing } = reader.range(&range.file, range.start_line, last)?;
    Ok(pb::Reading { excerpt: Some(excerpt(text)), symbols: symbols(snapshot, &enclosing) })
}
