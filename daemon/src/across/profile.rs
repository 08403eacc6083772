//! What a repository provides and needs, as the catalogue has it.

use std::collections::BTreeSet;
use std::sync::Arc;

use ctxd_code::frameworks::services;

use crate::team::{CatalogueEntry, CatalogueTerm};
use crate::workspace::Snapshot;

struct Terms(BTreeSet<CatalogueTerm>);

/// Without `first_commit`. Following all requests takes time, so they are left out unless `with_requests`.
pub fn catalogue_entry(snapshot: &Snapshot, with_requests: bool) -> CatalogueEntry {
    let packages = snapshot.packages();
    let requested = || {
        let mut names = Vec::new();
        snapshot.for_each_mentioned_name(|name| names.push(name.to_owned()));
        services::requested(snapshot, names.into_iter())
    };
    CatalogueEntry {
        first_commit: String::new(),
        provides: packages.provided().into_iter().map(CatalogueTerm::of).collect(),
        imports: packages.imported().into_keys().map(CatalogueTerm::of).collect(),
        serves: terms(snapshot, "serves", || services::served(snapshot)).0.clone(),
        requests: if with_requests { terms(snapshot, "requests", requested).0.clone() } else { BTreeSet::new() },
    }
}

fn terms(snapshot: &Snapshot, key: &str, find: impl FnOnce() -> BTreeSet<String>) -> Arc<Terms> {
    snapshot.memoize(key, |it: &Terms| 8 * it.0.len(), || Terms(find().into_iter().map(CatalogueTerm::of).collect()))
}
