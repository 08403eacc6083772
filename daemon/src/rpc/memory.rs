//! The `Memories` service, and the form of a memory in other services' answers.

use std::sync::Arc;

use ctxd_proto::v1 as pb;
use tonic::{Request, Response, Status};

use super::request::{Reply, answer, invalid};
use super::services::Api;
use super::wire::item_error;
use crate::memory::{
    self, Authorship, ChangeReport, CodeName, ExportedMemory, ImportReport, Kind, MemoryDraft, MemoryEdit, MemoryError,
    MemoryFilter, MemoryScope, MemorySummary, Recalled, Tie, given,
};
use crate::model::escape_path;
use crate::workspace::{Registry, Snapshot};

const DEFAULT_LIMIT: usize = 10;

#[tonic::async_trait]
impl pb::memories_server::Memories for Api {
    async fn store(&self, request: Request<pb::StoreMemoryRequest>) -> Reply<pb::MemoryResponse> {
        let pb::StoreMemoryRequest { workspace_root, content, tags, kind, symbols, scope } = request.into_inner();
        let scope = given(&scope, MemoryScope::parse)?.unwrap_or_default();
        let draft = MemoryDraft { content, kind: given(&kind, Kind::parse)?, tags, symbols };
        change(&self.registry, &workspace_root, move |snapshot| memory::store(snapshot, scope, &draft)).await
    }

    async fn find(&self, request: Request<pb::FindMemoriesRequest>) -> Reply<pb::FindMemoriesResponse> {
        let pb::FindMemoriesRequest { workspace_root, query, limit, kind, tags, scope, offset, only_stale, summarize } =
            request.into_inner();
        let (kind, scope) = (given(&kind, Kind::parse)?, given(&scope, MemoryScope::parse)?);
        let filter = MemoryFilter { kind, scope, tags, only_stale };
        let limit = if limit == 0 { DEFAULT_LIMIT } else { limit as usize };
        let (response, freshness) = answer(&self.registry, &workspace_root, move |snapshot| {
            let found = memory::find(snapshot, &query, &filter)?;
            let total = found.matches.len() as u32;
            let page = found.matches.into_iter().skip(offset as usize).take(limit);
            let memories = page.map(|found| to_wire(&memory::recall(snapshot, found.entry))).collect();
            Ok(pb::FindMemoriesResponse {
                memories,
                total,
                mode: found.mode.as_str().into(),
                notes: found.notes,
                freshness: None,
                summary: summarize.then(|| summary(memory::summarize(snapshot))),
            })
        })
        .await?;
        Ok(Response::new(pb::FindMemoriesResponse { freshness: Some(freshness), ..response }))
    }

    async fn edit(&self, request: Request<pb::EditMemoryRequest>) -> Reply<pb::MemoryResponse> {
        let request = request.into_inner();
        let pb::EditMemoryRequest { workspace_root, id, content, kind, tags, symbols, .. } = request;
        let edit = MemoryEdit {
            draft: MemoryDraft { content, kind: given(&kind, Kind::parse)?, tags, symbols },
            is_touched: request.touch,
            clears_tags: request.clear_tags,
            untied: request.untie.into_iter().map(tie_from_wire).collect(),
            added_symbols: request.add_symbols,
            if_updated: Some(request.if_updated_at).filter(|time| !time.is_empty()),
        };
        change(&self.registry, &workspace_root, move |snapshot| memory::edit(snapshot, &id, &edit)).await
    }

    async fn forget(&self, request: Request<pb::ForgetMemoryRequest>) -> Reply<pb::MemoryResponse> {
        let pb::ForgetMemoryRequest { workspace_root, id, keep_checkout } = request.into_inner();
        change(&self.registry, &workspace_root, move |snapshot| memory::forget(snapshot, &id, keep_checkout)).await
    }

    async fn import(&self, request: Request<pb::ImportMemoriesRequest>) -> Reply<pb::ImportMemoriesResponse> {
        let pb::ImportMemoriesRequest { workspace_root, memories } = request.into_inner();
        check_writable(&workspace_root)?;
        let memories: Vec<_> = memories.into_iter().map(from_wire).collect();
        let import = move |snapshot: &Snapshot| Ok(memory::import(snapshot, &memories)?);
        let (report, _) = answer(&self.registry, &workspace_root, import).await?;
        let ImportReport { added, updated, unchanged, redacted, refused } = report;
        let errors = refused.into_iter().map(|(item, message)| pb::ItemError { item, message, candidates: Vec::new() });
        Ok(Response::new(pb::ImportMemoriesResponse { added, updated, unchanged, errors: errors.collect(), redacted }))
    }
}

fn check_writable(root: &str) -> Result<(), Status> {
    let is_read_only = super::fence::current().is_some() || ctxd_proto::places::repository_in(root).is_some();
    if is_read_only {
        Err(Status::permission_denied("memories are changed only in a checkout, and behind no fence"))
    } else {
        Ok(())
    }
}

async fn change(
    registry: &Arc<Registry>,
    root: &str,
    make: impl Fn(&Snapshot) -> Result<ChangeReport, MemoryError> + Send + 'static,
) -> Reply<pb::MemoryResponse> {
    check_writable(root)?;
    let work = move |snapshot: &Snapshot| match make(snapshot) {
        Ok(ChangeReport { outcome, recalled, similar, notes }) => Ok(pb::MemoryResponse {
            memory: Some(to_wire(&recalled)),
            outcome: outcome.as_str().into(),
            similar: similar.iter().map(to_wire).collect(),
            notes,
            errors: Vec::new(),
        }),
        Err(MemoryError::Untied(errors)) => Ok(pb::MemoryResponse {
            errors: errors.into_iter().map(|(item, error)| item_error(snapshot, &item, error)).collect(),
            notes: vec!["nothing was stored".into()],
            ..pb::MemoryResponse::default()
        }),
        Err(error) => Err(error.into()),
    };
    Ok(Response::new(answer(registry, root, work).await?.0))
}

/// The memories that are tied to the code which an answer shows. A note says if there are more.
pub(super) fn mentions(
    snapshot: &Snapshot,
    code: impl IntoIterator<Item = CodeName>,
    notes: &mut Vec<String>,
) -> Vec<pb::Memory> {
    memory::mentions(snapshot, code, notes).iter().map(to_wire).collect()
}

pub(super) fn to_wire(recalled: &Recalled) -> pb::Memory {
    let (entry, header) = (&recalled.entry, &recalled.entry.memory.header);
    let ties = recalled.ties().map(|(tie, state)| pb::Tie {
        path: tie.path.clone(),
        symbol: tie.symbol.clone().unwrap_or_default(),
        state: state.as_str().into(),
        digest: tie.digest.clone(),
        handle: state.handle().map(|handle| handle.to_string()).unwrap_or_default(),
    });
    pb::Memory {
        id: entry.id.clone(),
        content: entry.memory.content.clone(),
        kind: header.kind.as_str().into(),
        stale: recalled.is_stale(),
        tags: header.tags.clone(),
        scope: entry.scope.as_str().into(),
        created_at: header.created.to_string(),
        updated_at: header.updated.to_string(),
        commit: header.commit.clone().unwrap_or_default(),
        ties: ties.collect(),
        captured: entry.memory.is_captured(),
        file: escape_path(&entry.file),
        author: if let Some(Authorship::By(author)) = &entry.authorship { author.clone() } else { String::new() },
        uncommitted: entry.authorship == Some(Authorship::Uncommitted),
    }
}

fn summary(MemorySummary { total, stale, tags }: MemorySummary) -> pb::MemorySummary {
    pb::MemorySummary { total: total as u32, stale: stale as u32, tags: tags.into_iter().collect() }
}

fn tie_from_wire(pb::Tie { path, symbol, digest, .. }: pb::Tie) -> Tie {
    Tie { path, symbol: Some(symbol).filter(|it| !it.is_empty()), digest }
}

fn from_wire(wire: pb::Memory) -> ExportedMemory {
    ExportedMemory {
        id: wire.id,
        scope: wire.scope,
        content: wire.content,
        kind: wire.kind,
        tags: wire.tags,
        created: wire.created_at,
        updated: wire.updated_at,
        commit: wire.commit,
        is_captured: wire.captured,
        ties: wire.ties.into_iter().map(tie_from_wire).collect(),
    }
}

impl From<MemoryError> for Status {
    fn from(error: MemoryError) -> Status {
        match error {
            MemoryError::Invalid(_) | MemoryError::Untied(_) => invalid(error),
            MemoryError::Unknown(_) => Status::not_found(error.to_string()),
            MemoryError::Damaged(_) | MemoryError::Superseded(_) | MemoryError::Unwritable { .. } => {
                Status::failed_precondition(error.to_string())
            }
            MemoryError::Changing(_) => Status::aborted(error.to_string()),
        }
    }
}
