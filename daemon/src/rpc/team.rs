//! The `Team` service.

use std::path::Path;
use std::time::Duration;

use ctxd_proto::v1 as pb;
use tonic::{Request, Response, Status};

use super::request::{Reply, Streamed, blocking, invalid, root_path, streamed};
use super::services::Api;
use crate::across::links::{self, MAX_LINKS};
use crate::model::{escape_path, unescape_path};
use crate::publish::{PublishError, PublishOptions, publish};
use crate::source::Root;
use crate::team::Identity;
use crate::workspace::{Progress, Registry};

const DEFAULT_KEEP_HOURS: u32 = 24;

#[tonic::async_trait]
impl pb::team_server::Team for Api {
    type PublishStream = Streamed<pb::PublishProgress>;

    async fn publish(&self, request: Request<pb::PublishRequest>) -> Reply<Self::PublishStream> {
        let pb::PublishRequest { workspace_root, shard, name, force, collect, keep_hours } = request.into_inner();
        let options = PublishOptions {
            name: Some(name).filter(|name| !name.is_empty()),
            shard: shard.parse()?,
            is_forced: force,
            collect: collect.then(|| Duration::from_hours(keep_hours.unwrap_or(DEFAULT_KEEP_HOURS).into())),
        };
        let registry = self.registry.clone();
        Ok(streamed(move |cancel, send| {
            let root = Root::new(&root_path(&registry, &workspace_root)?).map_err(invalid)?;
            let report = |Progress { phase, completed, total }| {
                send(pb::PublishProgress { phase: phase.as_str().into(), completed, total, ..Default::default() });
            };
            let done = publish(&registry, &root, &options, cancel, &report)?;
            Ok(pb::PublishProgress {
                done: true,
                repository: done.repository,
                commit: done.commit,
                outcome: done.outcome.into(),
                files: done.files,
                files_left_out: done.files_left_out,
                files_uploaded: done.files_uploaded,
                vectors_computed: done.vectors_computed,
                vectors_missing: done.vectors_missing,
                bytes_uploaded: done.bytes_uploaded,
                packs_deleted: done.packs_deleted,
                notes: done.notes,
                ..Default::default()
            })
        }))
    }

    async fn link(&self, request: Request<pb::LinkRequest>) -> Reply<pb::LinkResponse> {
        let registry = self.registry.clone();
        blocking(move |_| link(&registry, request.get_ref())).await.map(Response::new)
    }
}

fn link(registry: &Registry, request: &pb::LinkRequest) -> Result<pb::LinkResponse, Status> {
    let (root, data) =
        (Root::new(&root_path(registry, &request.workspace_root)?).map_err(invalid)?, &registry.home().data);
    let unusable = |error| Status::failed_precondition(format!("{error}"));
    let linked_to = |root: &Path| links::of(data, root).map_err(unusable);
    let mut other = unescape_path(&request.other);
    other = other.canonicalize().unwrap_or(other);
    if !request.other.is_empty() && !request.unlink {
        if other.starts_with(root.path()) || root.path().starts_with(&other) {
            return Err(invalid(format!("{} and this workspace overlap; link another checkout", escape_path(&other))));
        }
        let has_room =
            |own: &Path, new: &Path| linked_to(own).map(|all| all.len() < MAX_LINKS || all.iter().any(|it| it == new));
        if !has_room(root.path(), &other)? || !has_room(&other, root.path())? {
            return Err(invalid(format!("a checkout has at most {MAX_LINKS} links; unlink one, or publish them")));
        }
        // It is indexed by the time of the first question.
        registry.open(&other)?;
    }
    let is_changed =
        !request.other.is_empty() && links::set(data, root.path(), &other, !request.unlink).map_err(unusable)?;
    let describe = |path: std::path::PathBuf| pb::LinkedCheckout {
        root: escape_path(&path),
        repository: Root::new(&path).map(|root| Identity::of(&root).name).unwrap_or_default(),
    };
    let outcome = match (is_changed, request.unlink) {
        (false, _) => "unchanged",
        (true, false) => "linked",
        (true, true) => "unlinked",
    };
    Ok(pb::LinkResponse { links: linked_to(root.path())?.into_iter().map(describe).collect(), outcome: outcome.into() })
}

impl From<PublishError> for Status {
    fn from(error: PublishError) -> Status {
        match error {
            PublishError::Open(error) => error.into(),
            PublishError::Cancelled => Status::cancelled(error.to_string()),
            _ => Status::failed_precondition(error.to_string()),
        }
    }
}
