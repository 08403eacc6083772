//! Tells for each symbol of a walk whether a test reaches it. The walk lists a place once, by its shortest path, so
//! its list alone cannot say that for each of many subjects.

use rustc_hash::{FxHashMap, FxHashSet};

use super::reached::{Dependence, DependentKey, Reached};
use crate::model::Evidence;

#[derive(Default)]
pub(super) struct UseGraph {
    /// What each symbol outside tests is known to use.
    used_by: FxHashMap<DependentKey, Vec<DependentKey>>,
    with_test: Vec<DependentKey>,
}

impl UseGraph {
    pub fn record(&mut self, used: DependentKey, users: &[Reached]) {
        let is_file = used.1.is_none();
        for user in users.iter().filter(|it| matches!(it.link, Dependence::Use(_)) && (is_file || !it.is_import())) {
            if user.is_test() && user.evidence <= (Evidence::Name { candidates: 1 }) {
                self.with_test.push(used.clone());
            } else if !user.evidence.is_lead() {
                self.used_by.entry(user.node()).or_default().push(used.clone());
            }
        }
    }

    pub fn tested(&self) -> FxHashSet<&DependentKey> {
        let mut waiting = Vec::from_iter(&self.with_test);
        let mut all = FxHashSet::default();
        while let Some(next) = waiting.pop() {
            if all.insert(next) {
                waiting.extend(self.used_by.get(next).into_iter().flatten());
            }
        }
        all
    }
}
