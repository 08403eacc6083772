//! Opens the checkouts that are linked to a workspace.

use std::time::Instant;

use jiff::Timestamp;

use super::links;
use super::visit::{Failures, Visited};
use crate::model::escape_path;
use crate::source::git::Repository;
use crate::team::Identity;
use crate::workspace::{Cancel, Registry, Snapshot};

/// Each as it is on disk, or as far as it is indexed by the deadline.
pub(super) fn linked(
    registry: &Registry,
    home: &Snapshot,
    deadline: Instant,
    cancel: &Cancel,
) -> (Vec<Visited>, Failures) {
    let (mut all, mut failures) = (Vec::<Visited>::new(), Failures::new());
    let mut roots = links::of(home.data_folder(), home.root().path()).unwrap_or_else(|error| {
        failures.entry(error.to_string()).or_default().push("linked checkouts".into());
        Vec::new()
    });
    roots.retain(|root| home.fence().is_none_or(|fence| fence.contains(root)));
    // All begin to index before any is waited for.
    for (root, workspace) in Vec::from_iter(roots.iter().map(|root| (root, registry.open(root)))) {
        match workspace
            .map_err(|it| it.to_string())
            .and_then(|it| it.snapshot(deadline, cancel).map_err(|it| it.to_string()))
        {
            Ok(snapshot) => {
                let plain = Identity::of(snapshot.root()).name;
                let mut names = std::iter::once(plain.clone()).chain((2..).map(|number| format!("{plain}-{number}")));
                let name = names.find(|name| all.iter().all(|it| it.name != *name)).expect("there is no end to them");
                let time = committed_at(&snapshot);
                all.push(Visited::new(name, snapshot, time));
            }
            Err(_) if !root.is_dir() => {
                failures
                    .entry("the folder is gone; `ctx unlink` forgets it".into())
                    .or_default()
                    .push(escape_path(root));
            }
            Err(why) => failures.entry(why).or_default().push(escape_path(root)),
        }
    }
    (all, failures)
}

fn committed_at(snapshot: &Snapshot) -> Option<Timestamp> {
    let log = Repository::discover(snapshot.root())?.log().ok()?;
    Timestamp::from_second(log.entry(snapshot.head().revision.as_ref()?.parse().ok()?).ok()?.time).ok()
}
