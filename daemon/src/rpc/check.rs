//! The `Checks` service.

use std::collections::BTreeMap;

use ctxd_proto::v1 as pb;
use tonic::{Request, Response, Status};

use super::request::{Reply, answer, invalid};
use super::services::Api;
use super::wire::{enclosing, item_error};
use crate::diagnostics::{self, Baseline, ChangedWork, CheckOrder, CheckedFile, Dependants, Diagnostic, Novelty};
use crate::impact::ChangesError;
use crate::lsp::Severity;
use crate::servers::Servers;
use crate::workspace::{File, NoFile, Snapshot};

const MAX_DIAGNOSTICS: usize = 5_000;
const MAX_DEPENDANTS: usize = 40;

#[tonic::async_trait]
impl pb::checks_server::Checks for Api {
    async fn check(&self, request: Request<pb::CheckRequest>) -> Reply<pb::CheckResponse> {
        let request = request.into_inner();
        let root = request.workspace_root.clone();
        let (response, freshness) = answer(&self.registry, &root, move |snapshot| respond(snapshot, &request)).await?;
        Ok(Response::new(pb::CheckResponse { freshness: Some(freshness), ..response }))
    }
}

fn respond(snapshot: &Snapshot, request: &pb::CheckRequest) -> Result<pb::CheckResponse, Status> {
    let mut response = pb::CheckResponse::default();
    let named = (!request.files.is_empty()).then(|| files_named(snapshot, &request.files, &mut response.errors));
    let (mut baseline, mut dependants, mut unindexed) = (Baseline::default(), Dependants::default(), Vec::new());
    match ChangedWork::since(snapshot, &request.since) {
        Ok(work) => {
            response.base = work.bases.revision().unwrap_or_default();
            let fork =
                work.bases.is_fork_point.then(|| format!("compared with where HEAD parted from {}", request.since));
            response.notes.extend(fork);
            if named.is_none() {
                response.notes.extend(work.bases.unseen);
                (dependants, unindexed) = (Dependants::of(snapshot, &work.subjects), work.unindexed);
            }
            baseline = work.baseline;
        }
        Err(ChangesError::NoRepository) if named.is_some() && request.since.is_empty() => {}
        Err(ChangesError::NoRepository) => {
            return Err(invalid("this workspace is not in a git repository, so no change is known; name only files"));
        }
        Err(error) if named.is_some() && request.since.is_empty() => response.notes.push(error.to_string()),
        Err(error) => return Err(invalid(error)),
    }
    let (baseline, dependants, wants_warnings) = (&baseline, &dependants, request.warnings);
    let order = CheckOrder { named, baseline, dependants, max_dependants: MAX_DEPENDANTS, wants_warnings };
    let mut report = diagnostics::check(&Servers::unless(request.syntax_only, snapshot), &order);
    report.files.extend(unindexed);
    response.notes.extend(dependants.note_of_unreported(&report.diagnostics).into_iter().chain(report.notes));
    let errors = |novelty| {
        report.diagnostics.iter().filter(|it| (it.severity, it.novelty) == (Severity::Error, novelty)).count() as u32
    };
    let has_failure = report.files.iter().any(|file| file.omission.as_ref().is_some_and(|it| it.is_failure));
    Ok(pb::CheckResponse {
        diagnostics: report.diagnostics.iter().take(MAX_DIAGNOSTICS).map(|it| diagnostic(snapshot, it)).collect(),
        total: report.diagnostics.len() as u32,
        new_errors: errors(Novelty::New),
        undated_errors: errors(Novelty::Unknown),
        old_errors: errors(Novelty::Old),
        files: report.files.into_iter().map(checked_file).collect(),
        is_cut_short: has_failure || snapshot.pending_files() > 0,
        ..response
    })
}

/// In path order. A folder stands for the code in it.
fn files_named(snapshot: &Snapshot, items: &[String], errors: &mut Vec<pb::ItemError>) -> Vec<File> {
    let mut files = BTreeMap::new();
    for item in items {
        let found = match snapshot.locate(item) {
            Err(NoFile::Folder(_)) => snapshot.locate_scope(item).map(|folder| {
                let is_code = |file: &&File| file.language.is_some_and(|language| language.holds_code());
                snapshot.files_under(&folder).filter(is_code).collect()
            }),
            one => one.map(|file| vec![file]),
        };
        match found {
            Ok(found) => files.extend(found.into_iter().map(|file| (&file.path, file))),
            Err(error) => errors.push(item_error(snapshot, item, error)),
        }
    }
    files.into_values().cloned().collect()
}

pub(super) fn diagnostic(snapshot: &Snapshot, it: &Diagnostic) -> pb::Diagnostic {
    let around = snapshot.definition_at(&it.file, it.offset).map(|symbol| enclosing(snapshot, &it.file, Some(&symbol)));
    let (symbol, handle) = around.map(|it| (it.qualified_name, it.handle)).unwrap_or_default();
    pb::Diagnostic {
        path: it.file.path.to_string(),
        line: it.line,
        message: it.message.replace(&format!("{}/", snapshot.root()), ""),
        column: it.column,
        severity: if it.severity == Severity::Error { "error" } else { "warning" }.into(),
        novelty: it.novelty.as_str().into(),
        server: it.server.clone().unwrap_or_default(),
        code: it.code.clone(),
        symbol,
        handle,
    }
}

pub(super) fn checked_file(
    CheckedFile { path, inclusion, is_parsed, server, omission }: CheckedFile,
) -> pb::CheckedFile {
    pb::CheckedFile {
        path: path.to_string(),
        inclusion: inclusion.as_str().into(),
        server: server.unwrap_or_default(),
        is_parsed,
        omission: omission.map(|it| it.reason).unwrap_or_default(),
    }
}
