//! How every request runs: off the async threads, behind the barrier, stopped when its client leaves, and alone in
//! failing if it panics.

use std::fmt::Display;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

use ctxd_proto::places::repository_in;
use ctxd_proto::v1 as pb;
use tonic::{Response, Status};

use crate::across::{Errand, Visit, open_published, visit};
use crate::impact::before_changes;
use crate::model::unescape_path;
use crate::source::Buffers;
use crate::workspace::{BARRIER_WAIT, Cancel, Closed, Fence, OpenError, Registry, Snapshot, Workspace};

pub(super) type Reply<T> = Result<Response<T>, Status>;
pub(super) type Streamed<T> = std::pin::Pin<Box<dyn futures::Stream<Item = Result<T, Status>> + Send>>;

/// Answers from one snapshot of the workspace at `root`. If a file changed under `work`, or the index proves
/// damaged, it runs once more.
pub(super) async fn answer<T: Send + 'static>(
    registry: &Arc<Registry>,
    root: &str,
    work: impl Fn(&Snapshot) -> Result<T, Status> + Send + 'static,
) -> Result<(T, pb::Freshness), Status> {
    answer_with(registry, root, Vec::new(), work).await
}

/// As [`answer`], with unsaved buffers in place of their files.
pub(super) async fn answer_with<T: Send + 'static>(
    registry: &Arc<Registry>,
    root: &str,
    buffers: Vec<pb::Buffer>,
    work: impl Fn(&Snapshot) -> Result<T, Status> + Send + 'static,
) -> Result<(T, pb::Freshness), Status> {
    let (answer, mut freshness, notes) = answer_in(registry, Setting { buffers, ..Setting::of(root) }, work).await?;
    freshness.problems.extend(notes);
    Ok((answer, freshness))
}

/// What a request is about.
#[derive(Default)]
pub(super) struct Setting {
    /// A folder, or the folder of a published repository. `@` alone is none of them.
    pub root: String,
    pub buffers: Vec<pb::Buffer>,
    pub errand: Option<Errand>,
    /// It reviews the changes since this revision.
    pub since: Option<String>,
    /// It searches by meaning.
    pub needs_vectors: bool,
}

impl Setting {
    pub fn of(root: &str) -> Setting {
        Setting { root: root.to_owned(), ..Setting::default() }
    }

    fn workspace(&self, registry: &Registry, fence: Option<&Fence>) -> Result<Arc<Workspace>, Status> {
        if repository_in(&self.root).is_some() {
            return Ok(registry.open_blank()?);
        } else if fence.is_some_and(|roots| !roots.contains(&unescape_path(&self.root))) {
            return Err(Status::permission_denied("this root is outside the request's fence"));
        }
        open(registry, &self.root)
    }

    fn visit(
        &self,
        registry: &Registry,
        snapshot: Snapshot,
        only_linked: bool,
        cancel: &Cancel,
    ) -> Result<Visit, Status> {
        let own = match repository_in(&self.root).filter(|name| !name.is_empty()) {
            Some(name) => open_published(registry, &snapshot, &name, self.needs_vectors).map_err(Status::not_found)?,
            None => Visit { snapshot, repositories: Vec::new(), unreached: Vec::new(), notes: Vec::new() },
        };
        let Some(errand) = &self.errand else { return Ok(own) };
        let earlier = self.since.as_ref().and_then(|revision| before_changes(&own.snapshot, revision));
        let mut all = visit(registry, &own.snapshot, earlier.as_ref(), errand, only_linked, cancel);
        all.repositories.splice(0..0, own.repositories);
        all.notes.splice(0..0, own.notes);
        Ok(all)
    }
}

/// Also gives what has to be said of other repositories. If one of those that are published makes `work` panic, it runs
/// once more without them.
pub(super) async fn answer_in<T: Send + 'static>(
    registry: &Arc<Registry>,
    mut setting: Setting,
    work: impl Fn(&Snapshot) -> Result<T, Status> + Send + 'static,
) -> Result<(T, pb::Freshness, Vec<String>), Status> {
    let (registry, fence) = (registry.clone(), super::fence::current());
    blocking(move |cancel| {
        let deadline = Instant::now() + BARRIER_WAIT;
        let buffers = Vec::from_iter(setting.buffers.drain(..).map(|it| (it.path, Arc::<str>::from(it.text))));
        let workspace = || setting.workspace(&registry, fence.as_ref());
        let take = || {
            let workspace = workspace()?;
            let buffers = Buffers::new(workspace.root(), &buffers).map_err(invalid)?;
            Ok::<_, Status>(workspace.snapshot(deadline, cancel).and_then(|saved| saved.with_buffers(buffers)))
        };
        let (mut is_last_try, mut dropped) = (false, Vec::new());
        loop {
            let snapshot = take()?.or_else(|Closed| take()?.map_err(Status::from))?.within(fence.clone());
            let mut visit = setting.visit(&registry, snapshot, !dropped.is_empty(), cancel)?;
            crate::failpoint::pass("request");
            let snapshot = &visit.snapshot;
            let run = || {
                snapshot.guests().first().inspect(|_| crate::failpoint::pass("across"));
                work(snapshot)
            };
            let published =
                || snapshot.guests().iter().filter_map(|it| Some(it.snapshot.published()?.head.name.clone()));
            let outcome = match catch_unwind(AssertUnwindSafe(run)) {
                Ok(outcome) => Some(outcome),
                Err(_) if !is_last_try && workspace()?.mend_index().unwrap_or(false) => None,
                Err(_) if published().next().is_some() => {
                    dropped.extend(published());
                    None
                }
                Err(panic) => resume_unwind(panic),
            };
            let is_final = is_last_try || snapshot.changing_files().is_empty() || cancel.is_set();
            if let Some(outcome) = outcome.filter(|_| is_final) {
                let failed = "published repositories were not searched, as reading them failed; see the daemon's log";
                visit.notes.extend((!dropped.is_empty()).then(|| failed.to_owned()));
                let repositories = visit.repositories.iter().map(super::across::repository).collect();
                let unreached = [visit.unreached, dropped].concat();
                return Ok((outcome?, pb::Freshness { repositories, unreached, ..freshness(snapshot) }, visit.notes));
            }
            crate::failpoint::pass("retry");
            is_last_try = true;
        }
    })
    .await
}

/// Runs `work` on a thread that may block. Its [`Cancel`] is set when this future is dropped.
pub(super) async fn blocking<T: Send + 'static>(
    work: impl FnOnce(&Cancel) -> Result<T, Status> + Send + 'static,
) -> Result<T, Status> {
    struct CancelOnDrop(Cancel);
    impl Drop for CancelOnDrop {
        fn drop(&mut self) {
            self.0.set();
        }
    }
    let guard = CancelOnDrop(Cancel::default());
    let cancel = guard.0.clone();
    let outcome = tokio::task::spawn_blocking(move || work(&cancel)).await;
    outcome
        .map_err(|panic| Status::internal(format!("the request failed inside the daemon, which is a bug: {panic}")))?
}

/// As [`blocking`], for work that sends its progress before its result. A slow reader misses some of that, and never
/// holds up the work.
pub(super) fn streamed<T: Send + 'static>(
    work: impl FnOnce(&Cancel, &(dyn Fn(T) + Sync)) -> Result<T, Status> + Send + 'static,
) -> Response<Streamed<T>> {
    let (reports, reported) = tokio::sync::mpsc::channel(16);
    let progress = reports.clone();
    tokio::spawn(async move {
        let work = move |cancel: &Cancel| work(cancel, &|report| _ = progress.try_send(Ok(report)));
        tokio::select! {
            last = blocking(work) => drop(reports.send(last).await),
            () = reports.closed() => {}
        }
    });
    Response::new(Box::pin(tokio_stream::wrappers::ReceiverStream::new(reported)))
}

pub(super) fn open(registry: &Registry, root: &str) -> Result<Arc<Workspace>, Status> {
    Ok(registry.open(&root_path(registry, root)?)?)
}

pub(super) fn root_path(registry: &Registry, root: &str) -> Result<PathBuf, Status> {
    let path = unescape_path(root);
    if path.is_absolute() {
        return Ok(path);
    }
    let open: Vec<String> = registry.workspaces().iter().map(|workspace| workspace.root().to_string()).collect();
    let open = if open.is_empty() { "none".into() } else { open.join(", ") };
    Err(invalid(format!("workspace_root must be the absolute path of a folder, not `{root}`; open workspaces: {open}")))
}

pub(super) fn invalid(error: impl Display) -> Status {
    Status::invalid_argument(error.to_string())
}

pub(super) fn freshness(snapshot: &Snapshot) -> pb::Freshness {
    pb::Freshness {
        revision: snapshot.head().revision.clone().unwrap_or_default(),
        indexed_at: match snapshot.indexed_at() {
            never if never == jiff::Timestamp::UNIX_EPOCH => String::new(),
            time => format!("{time:.3}"),
        },
        pending_files: snapshot.pending_files(),
        pending_vectors: snapshot.coverage().pending,
        changing_files: snapshot.changing_files().iter().map(ToString::to_string).collect(),
        problems: snapshot.problems().iter().cloned().chain(crate::edit::problems(snapshot.root())).collect(),
        ..pb::Freshness::default()
    }
}

impl From<Closed> for Status {
    fn from(closed: Closed) -> Status {
        Status::aborted(closed.to_string())
    }
}

impl From<OpenError> for Status {
    fn from(error: OpenError) -> Status {
        match error {
            OpenError::Root(_) | OpenError::TooWide(_) => invalid(error),
            OpenError::Config(_) => Status::failed_precondition(error.to_string()),
            OpenError::Thread(_) => Status::resource_exhausted(error.to_string()),
            OpenError::KeepsFailing(_) => Status::internal(error.to_string()),
            OpenError::Stopping => Status::unavailable(error.to_string()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_panic_fails_one_request() {
        let failure = blocking::<()>(|_| panic!("lost my place")).await.unwrap_err();
        assert_eq!(failure.code(), tonic::Code::Internal);
        assert!(failure.message().contains("lost my place"), "{failure}");
        assert_eq!(blocking(|_| Ok(7)).await.unwrap(), 7);
    }

    #[tokio::test]
    async fn work_is_cancelled_when_nobody_waits_for_it() {
        let (send, receive) = tokio::sync::oneshot::channel();
        let (release, hold) = std::sync::mpsc::channel::<()>();
        let request = tokio::spawn(blocking(move |cancel| Ok((send.send(cancel.clone()).is_ok(), hold.recv()))));
        let cancel = receive.await.unwrap();
        assert!(!cancel.is_set());
        request.abort();
        assert!(request.await.unwrap_err().is_cancelled());
        assert!(cancel.is_set());
        drop(release);
    }
}
