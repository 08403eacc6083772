//! Fetches the vectors that a checkout lacks from the team's store into the local one, where embedding looks first.
//!
//! A checkout takes nothing else from there. Its facts cost less to make than to check, and so no answer about it
//! depends on what another machine says of its code.

use std::cell::Cell;
use std::sync::Arc;
use std::time::{Duration, Instant};

use crossbeam_channel::Sender;
use rustc_hash::FxHashSet;

use super::resources::SharedResources;
use crate::index::VectorKey;
use crate::source::Root;
use crate::store::StoreKey;
use crate::team::{Identity, SharedModel, TeamError, finished_by};

/// Embedding waits this long. What comes later is still used.
const PATIENCE: Duration = Duration::from_secs(30);

/// Reports once it is done, with the reason if vectors that the store may have are missing.
pub(super) fn fetch(
    resources: Arc<SharedResources>,
    root: Root,
    wanted: Vec<VectorKey>,
    report: Sender<Option<String>>,
) {
    let failed = report.clone();
    let work = move || {
        let embedder = resources.embedder();
        // Without the model no vector is of use, and embedding will say so.
        let Ok(model) = embedder.prepare().and_then(|()| SharedModel::of(&embedder)) else { return None };
        let deadline = Instant::now() + PATIENCE;
        let take = move |wanted: Vec<_>| take(&resources, &root, &model, &wanted.into_iter().collect(), deadline);
        Some(match finished_by(Some(deadline), vec![wanted], take).remove(0).err()? {
            TeamError::Slow => "the store is slow".to_owned(),
            failure => failure.to_string(),
        })
    };
    if let Err(error) = std::thread::Builder::new().name("fetch".into()).spawn(move || report.send(work())) {
        _ = failed.send(Some(error.to_string()));
    }
}

fn take(
    resources: &SharedResources,
    root: &Root,
    model: &SharedModel,
    wanted: &FxHashSet<VectorKey>,
    deadline: Instant,
) -> Result<(), TeamError> {
    let Some(team) = resources.team() else { return Ok(()) };
    let catalogue = team.store.catalogue(deadline);
    let Some(name) = Identity::of(root).published_as(&catalogue.value) else {
        return catalogue.failure.map_or(Ok(()), Err);
    };
    let head = team.store.heads(&[name], deadline, catalogue.failure.as_ref()).remove(0)?;
    let count = Cell::new(0);
    let outcome = team.store.following(&head.value, |head| {
        team.read_vectors(head, model, |pack| {
            for (key, vector) in pack.all().filter(|(key, _)| wanted.contains(key)) {
                resources.store.put_vector(StoreKey::vector(model.id, key), vector);
                count.set(count.get() + 1);
            }
        })
    });
    team.store.trim_cache();
    tracing::info!("took {} of {} vectors for {root} from the team's store", count.get(), wanted.len());
    outcome.and(head.failure.map_or(Ok(()), Err))
}
