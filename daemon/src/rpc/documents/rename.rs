//! The answer of `PlanRename`.

use ctxd_proto::v1 as pb;
use tonic::Status;

use super::view::{EditorView, not_found};
use crate::edit::{EditReport, Refusal, RenameOrder, RewrittenFile};
use crate::model::Span;
use crate::navigate::AskedName;
use crate::rpc::rename::listed;

pub(super) fn respond(
    view: &EditorView,
    cursor: &pb::Cursor,
    new_name: &str,
) -> Result<pb::PlanRenameResponse, Status> {
    let symbol = &subject(view, cursor)?;
    let order = RenameOrder { symbol, new_name, former_name: None, accepted: &[], is_forced: false, is_dry_run: true };
    let (report, leftovers) =
        EditReport::preview(view.snapshot, |_| Ok(order.plan(&view.servers)?)).map_err(refused)?;
    let EditReport { files, mut notes, .. } = report;
    let edits = Refusal::gather(files.iter().map(|file| edits(view, file))).map_err(refused)?.concat();
    if edits.is_empty() {
        return Err(Status::failed_precondition("no place is known to mean this name; rename it at its definition"));
    }
    Ok(pb::PlanRenameResponse { edits, leftovers: listed(leftovers, &mut notes), notes, freshness: None })
}

/// As a rename names it.
fn subject(view: &EditorView, cursor: &pb::Cursor) -> Result<String, Status> {
    if !cursor.handle.is_empty() {
        return Ok(cursor.handle.clone());
    }
    let (file, name) = view.name_at(cursor)?.ok_or_else(|| Status::failed_precondition("no name stands here"))?;
    let (line, column) = view.snapshot.text(&file).map_err(not_found)?.position_of(name.word_start);
    Ok(match name.subject {
        AskedName::Symbol(group) => group.handle().to_string(),
        // A colon of the path could pass for the one before the line.
        AskedName::Use(_) => format!("./{}:{line}:{column}", file.path.as_str().replace(':', r"\x3a")),
    })
}

fn edits(view: &EditorView, rewritten: &RewrittenFile) -> Result<Vec<pb::TextEdit>, Refusal> {
    let RewrittenFile { file, old_text, text, places, .. } = rewritten;
    let before_last = old_text.as_saved(Span { start: 0, end: places.last().map_or(0, |(old, _)| old.start) });
    if before_last.match_indices('\r').any(|(at, _)| !before_last[at + 1..].starts_with('\n')) {
        let cause = "it has a lone carriage return, after which editors disagree on the line; use `ctx rename`";
        return Err(Refusal::of(&file.path, cause));
    }
    let edit = |&(old, new): &(Span, Span)| {
        Ok(pb::TextEdit {
            path: file.path.to_string(),
            range: Some(view.range(file, old)?),
            text: text.slice(new).into(),
        })
    };
    places.iter().map(edit).collect()
}

fn refused(Refusal(causes): Refusal) -> Status {
    let causes = causes.into_iter().map(|(item, cause)| match item.as_str() {
        "" => cause.message,
        _ => format!("{item}: {}", cause.message),
    });
    Status::failed_precondition(Vec::from_iter(causes).join("; "))
}
