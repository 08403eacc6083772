//! Tells for each symbol of a walk whether a test reaches it. The walk lists a place once, by its shortest path, so
//! its list alone cannot say that for each of many subjects.

use rustc_hash::{FxHashMap, FxHashSet};

use super::reached::{Dependence, DependentKey, Reached};
use crate::model::Evidence;

#[derive(Default)]
pub(super) struct UseGraph {
    looked_up: FxHashSet<DependentKey>,
    /// What each symbol outside tests is known to use.
    used_by: FxHashMap<DependentKey, Vec<DependentKey>>,
    with_test: Vec<DependentKey>,
    with_leads: Vec<DependentKey>,
}

impl UseGraph {
    pub fn record(&mut self, used: DependentKey, users: &[Reached]) {
        let is_file = used.1.is_none();
        for user in users.iter().filter(|it| matches!(it.link, Dependence::Use(_)) && (is_file || !it.is_import())) {
            if user.is_test() && user.evidence <= (Evidence::Name { candidates: 1 }) {
                self.with_test.push(used.clone());
            } else if user.evidence.is_lead() {
                self.with_leads.push(used.clone());
            } else {
                self.used_by.entry(user.node()).or_default().push(used.clone());
            }
        }
        self.looked_up.insert(used);
    }

    pub fn tested(&self) -> FxHashSet<&DependentKey> {
        self.used_from(self.with_test.iter().collect())
    }

    /// The symbols with a lead, or a user that was not looked up, somewhere on the way to them.
    pub fn open_ended(&self) -> FxHashSet<&DependentKey> {
        let ends = self.used_by.keys().filter(|user| !self.looked_up.contains(*user));
        self.used_from(ends.chain(&self.with_leads).collect())
    }

    pub fn has_looked_up(&self, symbol: &DependentKey) -> bool {
        self.looked_up.contains(symbol)
    }

    fn used_from<'a>(&'a self, mut waiting: Vec<&'a DependentKey>) -> FxHashSet<&'a DependentKey> {
        let mut all = FxHashSet::default();
        while let Some(next) = waiting.pop() {
            if all.insert(next) {
                waiting.extend(self.used_by.get(next).into_iter().flatten());
            }
        }
        all
    }
}
