//! The `Renames` service.

use ctxd_proto::v1 as pb;
use tonic::{Request, Response};

use super::edit::{carry_out, refused, with_diffs};
use super::request::{Reply, answer_with, invalid};
use super::services::Api;
use crate::edit::{EditReport, Refusal, RenameLeftover, RenameOrder};
use crate::servers::Servers;
use crate::workspace::Snapshot;

const MAX_LEFTOVERS: usize = 5_000;

#[tonic::async_trait]
impl pb::renames_server::Renames for Api {
    async fn rename_symbol(&self, request: Request<pb::RenameSymbolRequest>) -> Reply<pb::EditResponse> {
        let mut request = request.into_inner();
        let (root, is_dry_run, is_syntax_only) = (request.workspace_root.clone(), request.dry_run, request.syntax_only);
        let buffers = std::mem::take(&mut request.buffers);
        let planner = move |snapshot: &Snapshot| {
            let order = RenameOrder {
                symbol: &request.symbol,
                new_name: &request.new_name,
                former_name: Some(request.former_name.trim()).filter(|name| !name.is_empty()),
                accepted: &request.accept,
                is_forced: request.force,
                is_dry_run,
            };
            let planned = order.plan(&Servers::unless(request.syntax_only, snapshot));
            planned.map_err(|cause| Refusal(vec![(request.symbol.clone(), cause)]))
        };
        let (mut response, leftovers) = if buffers.is_empty() {
            carry_out(&self.registry, &root, is_dry_run, is_syntax_only, planner).await?
        } else if is_dry_run {
            let preview = move |snapshot: &Snapshot| Ok(previewed(snapshot, EditReport::preview(snapshot, &planner)));
            let ((response, leftovers), freshness) = answer_with(&self.registry, &root, buffers, preview).await?;
            (pb::EditResponse { freshness: Some(freshness), ..response }, leftovers)
        } else {
            return Err(invalid("nothing is written while there are unsaved buffers; save them, or ask for a dry run"));
        };
        response.leftovers = listed(leftovers.unwrap_or_default(), &mut response.notes);
        Ok(Response::new(response))
    }
}

fn previewed<T>(snapshot: &Snapshot, outcome: Result<(EditReport, T), Refusal>) -> (pb::EditResponse, Option<T>) {
    match outcome {
        Ok((report, rest)) => {
            let response = with_diffs(pb::EditResponse::default(), &report);
            (pb::EditResponse { notes: report.notes, ..response }, Some(rest))
        }
        Err(refusal) => (refused(snapshot, refusal), None),
    }
}

/// A note says if there are more.
pub(super) fn listed(leftovers: Vec<RenameLeftover>, notes: &mut Vec<String>) -> Vec<pb::Leftover> {
    if leftovers.len() > MAX_LEFTOVERS {
        notes.push(format!("only {MAX_LEFTOVERS} of {} leftovers are given", leftovers.len()));
    }
    leftovers.into_iter().take(MAX_LEFTOVERS).map(leftover).collect()
}

fn leftover(RenameLeftover { reason, path, line, column, text }: RenameLeftover) -> pb::Leftover {
    pb::Leftover { path: path.to_string(), line, column, text, cause: reason.as_str().into() }
}
