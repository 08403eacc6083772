//! How many other repositories are known to import a package, for an answer that has not looked into them.

use std::collections::{BTreeMap, BTreeSet};
use std::time::{Duration, Instant};

use super::checkouts::linked;
use crate::model::RelPath;
use crate::team::{CatalogueTerm, Identity};
use crate::workspace::{Cancel, Registry, Snapshot};

/// A linked checkout may have to open first.
const LINKED_WAIT: Duration = Duration::from_secs(2);
const STORE_WAIT: Duration = Duration::from_millis(200);

/// A phrase for each of the paths whose package is imported. The store is asked only if it has never answered.
pub fn importers<'p>(
    registry: &Registry,
    home: &Snapshot,
    paths: impl Iterator<Item = &'p RelPath>,
) -> BTreeMap<RelPath, String> {
    let (linked, _) = linked(registry, home, Instant::now() + LINKED_WAIT, &Cancel::default());
    let catalogue = registry.shelf().map(|shelf| {
        shelf.store().last_catalogue().unwrap_or_else(|| shelf.store().catalogue(Instant::now() + STORE_WAIT).value)
    });
    if linked.is_empty() && catalogue.is_none() {
        return BTreeMap::new();
    }
    let (packages, own) = (home.packages(), Identity::of(home.root()).name);
    let is_other = |name: &String| *name != own && linked.iter().all(|it| it.name != *name);
    let phrase = |path: &RelPath| {
        let ours = packages.leading_to(path.as_str());
        let imports = |snapshot: &Snapshot| snapshot.packages().imported().keys().any(|it| ours.contains(it));
        let terms = BTreeSet::from_iter(ours.iter().map(CatalogueTerm::of));
        let published = catalogue
            .iter()
            .flat_map(|it| &it.0)
            .filter(|(name, it)| !it.imports.is_disjoint(&terms) && is_other(name));
        let counts = [
            (linked.iter().filter(|it| imports(&it.guest.snapshot)).count(), "linked"),
            (published.count(), "published"),
        ];
        let kinds = Vec::from_iter(counts.iter().filter(|it| it.0 > 0).map(|(count, kind)| format!("{count} {kind}")));
        let subject = if counts[0].0 + counts[1].0 == 1 { "repository imports" } else { "repositories import" };
        (!kinds.is_empty())
            .then(|| format!("{} {subject} this package, and `across` shows the uses", kinds.join(" and ")))
    };
    BTreeSet::from_iter(paths).into_iter().filter_map(|path| Some((path.clone(), phrase(path)?))).collect()
}
