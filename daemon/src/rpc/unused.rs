//! The `Unused` service.

use std::collections::{BTreeMap, BTreeSet};

use ctxd_proto::v1 as pb;
use tonic::{Request, Response, Status};

use super::request::{Reply, answer, invalid};
use super::services::Api;
use super::wire::symbol;
use crate::across::importers;
use crate::search::Filter;
use crate::unused::{Excuse, UnusedReport, find_unused};
use crate::workspace::{Definition, Registry, Snapshot};

const DEFAULT_LIMIT: u32 = 1000;
const MAX_LIMIT: u32 = 10_000;

#[tonic::async_trait]
impl pb::unused_server::Unused for Api {
    async fn find_unused(&self, request: Request<pb::FindUnusedRequest>) -> Reply<pb::FindUnusedResponse> {
        let (root, request) = (request.get_ref().workspace_root.clone(), request.into_inner());
        let registry = self.registry.clone();
        let (response, freshness) =
            answer(&self.registry, &root, move |snapshot| respond(&registry, snapshot, &request)).await?;
        Ok(Response::new(pb::FindUnusedResponse { freshness: Some(freshness), ..response }))
    }
}

fn respond(
    registry: &Registry,
    snapshot: &Snapshot,
    request: &pb::FindUnusedRequest,
) -> Result<pb::FindUnusedResponse, Status> {
    let filter = Filter::new(snapshot, &request.language, &request.under).map_err(invalid)?;
    let limit = if request.limit == 0 { DEFAULT_LIMIT } else { request.limit.min(MAX_LIMIT) } as usize;
    let UnusedReport { unused, excused, examined_files, gaps } = find_unused(snapshot, &filter);
    let (public, private): (Vec<_>, Vec<_>) = unused.into_iter().partition(|it| it.symbol().is_public);
    let imported = importers(registry, snapshot, public.iter().map(|it| &it.file.path)).into_values();
    let imported = BTreeSet::from_iter(imported.map(|phrase| format!("of the public ones: {phrase}")));
    let first = |all: &[Definition]| Vec::from_iter(all.iter().take(limit).map(|it| symbol(snapshot, it)));
    let mut by_excuse = BTreeMap::<Excuse, Vec<Definition>>::new();
    excused.into_iter().for_each(|(definition, excuse)| by_excuse.entry(excuse).or_default().push(definition));
    let left_out = by_excuse.into_iter().map(|(excuse, all)| pb::LeftOutSymbols {
        reason: excuse.as_str().into(),
        total: all.len() as u32,
        symbols: if request.left_out { first(&all) } else { Vec::new() },
    });
    let (private_symbols, public_symbols) = (first(&private), first(&public));
    Ok(pb::FindUnusedResponse {
        first_public: private_symbols.len() as u32,
        symbols: [private_symbols, public_symbols].concat(),
        total_private: private.len() as u32,
        total_public: public.len() as u32,
        left_out: left_out.collect(),
        examined_files: examined_files as u32,
        notes: filter.lacks_files(snapshot).into_iter().chain(gaps).chain(imported).collect(),
        freshness: None,
    })
}
