//! The `Edits` service, and the way of every call that writes in a checkout.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use ctxd_proto::v1 as pb;
use tonic::{Request, Response, Status};

use super::check::{checked_file, diagnostic};
use super::impact::place;
use super::request::{Reply, blocking, freshness, invalid, open};
use super::services::Api;
use super::wire::{item_error, symbol};
use crate::diagnostics::{CheckReport, Novelty};
use crate::edit::{self, EditPlan, EditReport, Editor, Refusal, SymbolEdit, SymbolEdits, WrittenSymbol};
use crate::model::RelPath;
use crate::workspace::{Registry, Snapshot};

const MAX_LISTED: usize = 200;

#[tonic::async_trait]
impl pb::edits_server::Edits for Api {
    async fn edit_symbols(&self, request: Request<pb::EditSymbolsRequest>) -> Reply<pb::EditResponse> {
        let pb::EditSymbolsRequest { workspace_root, edits, dry_run, force, expect_is_optional } = request.into_inner();
        let edits = edits.into_iter().map(symbol_edit).collect::<Result<_, _>>().map_err(invalid)?;
        let edits = SymbolEdits { edits, is_forced: force, needs_versions: !expect_is_optional };
        let planner = move |snapshot: &Snapshot| Ok((edits.plan(snapshot)?, ()));
        Ok(Response::new(carry_out(&self.registry, &workspace_root, dry_run, false, planner).await?.0))
    }

    async fn undo_edit(&self, request: Request<pb::UndoEditRequest>) -> Reply<pb::EditResponse> {
        let (pb::UndoEditRequest { workspace_root, dry_run }, registry) = (request.into_inner(), self.registry.clone());
        let undo = blocking(move |cancel| {
            let editor = Editor { workspace: &open(&registry, &workspace_root)?, cancel, is_dry_run: dry_run };
            editor.undo(|snapshot, outcome| respond(snapshot, outcome, false))?
        });
        Ok(Response::new(undo.await?.0))
    }
}

/// Plans an edit and, unless this is a dry run, writes it. `planner` may run more than once. What it gave besides the
/// plan comes back too, unless the edit was refused. `is_syntax_only` keeps the answer from asking a server for errors.
pub(super) async fn carry_out<T: Send + 'static>(
    registry: &Arc<Registry>,
    root: &str,
    is_dry_run: bool,
    is_syntax_only: bool,
    planner: impl Fn(&Snapshot) -> Result<(EditPlan, T), Refusal> + Send + 'static,
) -> Result<(pb::EditResponse, Option<T>), Status> {
    let (registry, root) = (registry.clone(), root.to_owned());
    blocking(move |cancel| {
        let editor = Editor { workspace: &open(&registry, &root)?, cancel, is_dry_run };
        editor.edit(planner, |snapshot, outcome| respond(snapshot, outcome, is_syntax_only))?
    })
    .await
}

fn symbol_edit(pb::SymbolEdit { action, symbol, text, expect, view }: pb::SymbolEdit) -> Result<SymbolEdit, String> {
    let view = Some(view).filter(|view| !view.is_empty()).map(|view| view.parse()).transpose()?;
    Ok(SymbolEdit { action: action.parse()?, symbol, view, text, expect })
}

fn respond<T>(
    snapshot: &Snapshot,
    outcome: Result<(EditReport, T), Refusal>,
    is_syntax_only: bool,
) -> Result<(pb::EditResponse, Option<T>), Status> {
    let (response, rest) = match outcome {
        Ok((EditReport { failure: Some(failure), .. }, _)) => return Err(Status::data_loss(failure)),
        Ok((report, rest)) => (edited(snapshot, report, is_syntax_only), Some(rest)),
        Err(refusal) => (refused(snapshot, refusal), None),
    };
    Ok((pb::EditResponse { freshness: Some(freshness(snapshot)), ..response }, rest))
}

pub(super) fn refused(snapshot: &Snapshot, Refusal(causes): Refusal) -> pb::EditResponse {
    let errors = causes.into_iter().map(|(item, cause)| item_error(snapshot, &item, cause)).collect();
    pb::EditResponse { errors, ..Default::default() }
}

pub(super) fn with_diffs(mut response: pb::EditResponse, report: &EditReport) -> pb::EditResponse {
    for it in &report.files {
        let diff = it.diff();
        let (added_lines, removed_lines) = (diff.added_lines, diff.removed_lines);
        response.files.push(pb::EditedFile { path: it.file.path.to_string(), added_lines, removed_lines });
        response.diff += &diff.text;
    }
    response
}

fn edited(snapshot: &Snapshot, report: EditReport, is_syntax_only: bool) -> pb::EditResponse {
    // Whatever goes wrong now, the answer has to say that the files were written.
    let looked = report.is_written.then(|| catch_unwind(AssertUnwindSafe(|| aftermath(snapshot, &report))).ok());
    let mut response = with_diffs(looked.flatten().unwrap_or_default(), &report);
    let check = || edit::new_errors(snapshot, &report.files, is_syntax_only).map(|it| with_errors(snapshot, it));
    match report.is_written.then(|| catch_unwind(AssertUnwindSafe(check)).ok()?).flatten() {
        Some(checked) => {
            (response.diagnostics, response.checked_files) = (checked.diagnostics, checked.checked_files);
            response.total_diagnostics = checked.total_diagnostics;
            response.notes.extend(checked.notes);
        }
        None => {
            let unchecked = "no language server was asked for new errors; diagnostics (ctx check) does that";
            response.notes.extend(report.is_written.then(|| unchecked.into()));
            response.total_diagnostics = report.syntax_errors.len() as u32;
            response.diagnostics = report.syntax_errors.into_iter().take(MAX_LISTED).map(foreseen).collect();
        }
    }
    response.notes.splice(0..0, report.notes);
    pb::EditResponse { is_written: report.is_written, ..response }
}

/// A syntax error that was found before writing.
fn foreseen((path, line, message): (RelPath, u32, String)) -> pb::Diagnostic {
    let (severity, novelty) = ("error".into(), Novelty::New.as_str().into());
    pb::Diagnostic { path: path.to_string(), line, column: 1, message, severity, novelty, ..Default::default() }
}

fn with_errors(snapshot: &Snapshot, CheckReport { diagnostics, files, notes }: CheckReport) -> pb::EditResponse {
    pb::EditResponse {
        diagnostics: diagnostics.iter().take(MAX_LISTED).map(|it| diagnostic(snapshot, it)).collect(),
        total_diagnostics: diagnostics.len() as u32,
        checked_files: files.into_iter().map(checked_file).collect(),
        notes,
        ..Default::default()
    }
}

fn aftermath(snapshot: &Snapshot, report: &EditReport) -> pb::EditResponse {
    let written = |WrittenSymbol { definition, version }| pb::EditedSymbol {
        symbol: Some(symbol(snapshot, &definition)),
        version,
    };
    let symbols = edit::written_symbols(snapshot, &report.files).take(MAX_LISTED).map(written).collect();
    let Some(impact) = edit::consequences(snapshot, &report.files) else {
        return pb::EditResponse { symbols, ..Default::default() };
    };
    let misfits = Vec::from_iter(impact.review.broken.iter().chain(&impact.review.maybe_broken));
    let tests = Vec::from_iter(impact.tests.iter().filter(|file| file.holds_tests).map(|file| &file.tests[0]));
    pb::EditResponse {
        symbols,
        has_impact: true,
        misfits: misfits.iter().take(MAX_LISTED).map(|it| place(snapshot, it)).collect(),
        total_misfits: misfits.len() as u32,
        tests: tests
            .iter()
            .take(MAX_LISTED)
            .map(|it| pb::Affected { reason: it.reason(), ..place(snapshot, it) })
            .collect(),
        total_test_files: tests.len() as u32,
        commands: impact.run.commands.clone(),
        notes: impact.run.left_out.iter().map(|kind| format!("not among the tests: {kind}")).collect(),
        ..Default::default()
    }
}
