//! A rename as an edit for the editor to make. Nothing is written.

use std::collections::HashMap;

use async_lsp::lsp_types::{
    DocumentChanges, OneOf, OptionalVersionedTextDocumentIdentifier, PrepareRenameResponse, RenameParams,
    TextDocumentEdit, TextDocumentPositionParams, TextEdit, WorkspaceEdit,
};
use async_lsp::{ErrorCode, ResponseError};
use ctxd_client::{counted, some_of};
use ctxd_proto::v1 as pb;

use super::daemon::{failed, staleness};
use super::editor::Editor;
use super::{Reply, convert};

pub async fn prepare(editor: Editor, at: TextDocumentPositionParams) -> Reply<Option<PrepareRenameResponse>> {
    let answer = editor.describe(&editor.position(&at).map_err(failed)?).await.map_err(failed)?;
    if answer.definitions.first().is_some_and(|best| best.path.starts_with('/')) {
        return Err(failed(format_args!("`{}` is defined outside the workspace", answer.name)));
    }
    let (range, placeholder) = (convert::range(answer.range), answer.name);
    Ok(answer.is_identifier.then_some(PrepareRenameResponse::RangeWithPlaceholder { range, placeholder }))
}

pub async fn rename(editor: Editor, params: RenameParams) -> Reply<Option<WorkspaceEdit>> {
    let subject = editor.position(&params.text_document_position).map_err(failed)?;
    if let Some(large) =
        editor.documents.left_out(&subject.root, Some(&params.text_document_position.text_document.uri))
    {
        return Err(failed(format_args!("{} is too large to be read unsaved; save it first", large.real.display())));
    }
    let question =
        pb::PlanRenameRequest { editor: None, cursor: Some(subject.cursor.clone()), new_name: params.new_name };
    let plan = editor.ask(&subject, question).await.map_err(failed)?;
    if editor.documents.all().any(|it| it.is_outdated() && it.real.starts_with(&subject.root)) {
        return Err(ResponseError::new(ErrorCode::CONTENT_MODIFIED, "a document has changed meanwhile; rename again"));
    }
    let mut files = Vec::new();
    for edits in plan.edits.chunk_by(|a, b| a.path == b.path) {
        let uri = editor
            .uri(&subject.root, &edits[0].path)
            .ok_or_else(|| failed(format_args!("{} is gone", edits[0].path)))?;
        files.push((
            uri,
            Vec::from_iter(edits.iter().map(|it| TextEdit::new(convert::range(it.range), it.text.clone()))),
        ));
    }
    tell_leftovers(&editor, &plan);
    if !editor.settings.can_check_versions {
        return Ok(Some(WorkspaceEdit::new(HashMap::from_iter(files))));
    }
    let versioned = files.into_iter().map(|(uri, edits)| {
        let version = editor.documents.get(&uri).map(|open| open.version);
        let edits = edits.into_iter().map(OneOf::Left).collect();
        TextDocumentEdit { text_document: OptionalVersionedTextDocumentIdentifier { uri, version }, edits }
    });
    Ok(Some(WorkspaceEdit {
        document_changes: Some(DocumentChanges::Edits(versioned.collect())),
        ..Default::default()
    }))
}

/// The message names the likeliest to break something, and the log has all.
fn tell_leftovers(editor: &Editor, plan: &pb::PlanRenameResponse) {
    let place = |it: &pb::Leftover| format!("{}:{} ({})", it.path, it.line, it.cause);
    let summary = (!plan.leftovers.is_empty()).then(|| {
        let lines = plan.leftovers.iter().map(|it| format!("\n{} {}", place(it), it.text));
        editor.log(format!("not renamed:{}", String::from_iter(lines)));
        let places = some_of(plan.leftovers.iter().map(place));
        format!("the old name stays in {}, which may mean it: {places}", counted(plan.leftovers.len(), "place"))
    });
    editor.warn(summary.into_iter().chain(plan.notes.iter().cloned()).chain(staleness(&plan.freshness)));
}
