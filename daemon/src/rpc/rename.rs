//! The `Renames` service.

use ctxd_proto::v1 as pb;
use tonic::{Request, Response};

use super::edit::carry_out;
use super::request::Reply;
use super::services::Api;
use crate::edit::{Refusal, RenameLeftover, RenameOrder};
use crate::servers::Servers;
use crate::workspace::Snapshot;

const MAX_LEFTOVERS: usize = 5_000;

#[tonic::async_trait]
impl pb::renames_server::Renames for Api {
    async fn rename_symbol(&self, request: Request<pb::RenameSymbolRequest>) -> Reply<pb::EditResponse> {
        let request = request.into_inner();
        let (root, is_dry_run, is_syntax_only) = (request.workspace_root.clone(), request.dry_run, request.syntax_only);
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
        let (mut response, leftovers) = carry_out(&self.registry, &root, is_dry_run, is_syntax_only, planner).await?;
        let leftovers = leftovers.unwrap_or_default();
        if leftovers.len() > MAX_LEFTOVERS {
            response.notes.push(format!("only {MAX_LEFTOVERS} of {} leftovers are given", leftovers.len()));
        }
        response.leftovers = leftovers.into_iter().take(MAX_LEFTOVERS).map(leftover).collect();
        Ok(Response::new(response))
    }
}

fn leftover(RenameLeftover { reason, path, line, column, text }: RenameLeftover) -> pb::Leftover {
    pb::Leftover { path: path.to_string(), line, column, text, cause: reason.as_str().into() }
}
