//! Answers that may reach into other repositories.

use std::sync::Arc;

use ctxd_proto::places::AcrossResponse;
use ctxd_proto::v1 as pb;
use tonic::{Response, Status};

use super::request::{Reply, Setting, answer_in, invalid};
use crate::across::{Errand, Purpose, Visited};
use crate::workspace::{Registry, Snapshot};

impl Setting {
    /// `items` are the symbols or paths that the request names.
    pub(super) fn across<'a>(
        self,
        is_wanted: bool,
        purpose: Purpose,
        items: impl IntoIterator<Item = &'a String>,
    ) -> Setting {
        let items = items.into_iter().take(super::wire::MAX_BATCH_ITEMS).cloned().collect();
        Setting { errand: is_wanted.then_some(Errand { purpose, items }), ..self }
    }
}

pub(super) async fn answer_across<T: AcrossResponse + Send + 'static>(
    registry: &Arc<Registry>,
    setting: Setting,
    work: impl Fn(&Snapshot) -> Result<T, Status> + Send + 'static,
) -> Reply<T> {
    if setting.errand.is_some() && !setting.buffers.is_empty() {
        return Err(invalid("`across` takes no buffers; save them first"));
    }
    let (mut response, freshness, notes) = answer_in(registry, setting, work).await?;
    let (own_notes, own_freshness) = response.notes_and_freshness();
    own_notes.splice(0..0, notes);
    *own_freshness = Some(freshness);
    response.split_paths();
    Ok(Response::new(response))
}

pub(super) fn repository(Visited { name, guest, committed_at, is_from_cache, requires }: &Visited) -> pb::Repository {
    let (snapshot, now) = (&guest.snapshot, jiff::Timestamp::now().as_second());
    let requirement =
        |(package, version): &(String, String)| pb::Requirement { package: package.clone(), version: version.clone() };
    pb::Repository {
        name: name.clone(),
        folder: guest.folder.to_string(),
        root: if snapshot.published().is_some() { String::new() } else { snapshot.root().to_string() },
        commit: snapshot.head().revision.clone().unwrap_or_default(),
        committed_at: committed_at.map(|time| time.to_string()).unwrap_or_default(),
        published_at: snapshot.published().map(|it| format!("{:.0}", it.head.published_at)).unwrap_or_default(),
        age_seconds: committed_at.map_or(0, |time| (now - time.as_second()).clamp(0, u32::MAX.into()) as u32),
        from_cache: *is_from_cache,
        requires: requires.iter().map(requirement).collect(),
    }
}
