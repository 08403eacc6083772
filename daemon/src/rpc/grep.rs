//! The answer of `Search.Grep`.

use ctxd_proto::v1 as pb;
use tonic::Status;

use super::request::invalid;
use super::wire::{enclosing, item_error};
use crate::model::{RelPath, some_of};
use crate::search::grep::{GrepDetail, GrepListing, GrepMatch, Page, Pattern, PatternOptions, grep};
use crate::search::{FileChoice, Filter, NamePatterns};
use crate::workspace::{NoFile, Snapshot};

pub(super) fn respond(snapshot: &Snapshot, request: &pb::GrepRequest) -> Result<pb::GrepResponse, Status> {
    let (listing, pattern) = (listing(request)?, pattern(request)?);
    let mut response = pb::GrepResponse::default();
    let names = NamePatterns {
        globs: &request.glob,
        caseless_globs: &request.iglob,
        types: &request.r#type,
        types_left_out: &request.type_not,
    };
    let choice = FileChoice::new(paths(snapshot, &request.paths, &mut response)?, names).map_err(invalid)?;
    let filter = Filter::new(snapshot, &request.language, &request.under).map_err(invalid)?.among(choice);
    let found = grep(snapshot, &pattern, &filter, listing).map_err(invalid)?;
    response.notes.extend(filter.unseen(snapshot));
    let files =
        found.files.iter().map(|(file, count)| pb::GrepFile { path: file.path.to_string(), count: *count as u32 });
    Ok(pb::GrepResponse {
        total: found.total as u32,
        total_files: found.total_files as u32,
        files: files.collect(),
        matches: found.page.into_iter().map(|found| grep_match(snapshot, found)).collect(),
        ..response
    })
}

fn pattern(request: &pb::GrepRequest) -> Result<Pattern, Status> {
    let options = PatternOptions {
        is_fixed: request.fixed,
        ignores_case: request.ignore_case,
        has_smart_case: request.smart_case,
        is_whole_word: request.word_regexp,
        is_whole_line: request.line_regexp,
        is_multiline: request.multiline,
        dot_matches_newline: request.multiline_dotall,
        is_inverted: request.invert_match,
    };
    let alternatives = std::iter::once(&request.pattern).chain(&request.more_patterns).map(String::as_str);
    Pattern::new(&Vec::from_iter(alternatives), options).map_err(invalid)
}

fn listing(request: &pb::GrepRequest) -> Result<GrepListing, Status> {
    let or_context = |lines| if lines == 0 { request.context } else { lines };
    let (before, after) = (or_context(request.before_context), or_context(request.after_context));
    let lists_files = request.files_with_matches || request.count;
    Ok(GrepListing {
        page: Page::new(request.offset as usize, request.limit as usize).map_err(invalid)?,
        detail: if lists_files { GrepDetail::Files } else { GrepDetail::Lines { before, after } },
        most_in_file: if request.max_count == 0 { usize::MAX } else { request.max_count as usize },
    })
}

/// A shell's `*` also names what is not indexed, which is no error while something else is.
fn paths(snapshot: &Snapshot, given: &[String], response: &mut pb::GrepResponse) -> Result<Vec<RelPath>, Status> {
    let (mut paths, mut unindexed, mut first_failure) = (Vec::new(), Vec::new(), None);
    for item in given {
        match snapshot.locate_scope(item) {
            Ok(path) => paths.push(path),
            Err(absent) => {
                first_failure.get_or_insert_with(|| absent.to_string());
                match absent {
                    NoFile::Ignored(path) | NoFile::Skipped { path, .. } => unindexed.push(path),
                    absent => response.errors.push(item_error(snapshot, item, absent)),
                }
            }
        }
    }
    if !unindexed.is_empty() {
        response.notes.push(format!("not searched, as ignored or skipped: {}", some_of(&Vec::from_iter(&unindexed))));
    }
    first_failure.filter(|_| paths.is_empty()).map_or(Ok(paths), |failure| Err(invalid(failure)))
}

fn grep_match(snapshot: &Snapshot, found: GrepMatch) -> pb::GrepMatch {
    let symbol = enclosing(snapshot, &found.file, found.definition.as_ref());
    let numbered = |lines: Vec<(u32, String)>| lines.into_iter().map(|(line, text)| pb::SnippetLine { line, text });
    pb::GrepMatch {
        path: found.file.path.to_string(),
        line: found.lines.first,
        end_line: found.lines.last,
        column: found.column,
        text: found.text,
        symbol: symbol.qualified_name,
        handle: symbol.handle,
        views: symbol.views,
        match_start: found.span.start,
        match_end: found.span.end,
        cell: found.cell.unwrap_or_default(),
        before: numbered(found.before).collect(),
        after: numbered(found.after).collect(),
    }
}
