//! What a snapshot's manifests say of packages, and so whether code in one repository can mean another's.

use std::sync::Arc;

use super::snapshot::Snapshot;
use crate::lang::packages::{DeclaredPackages, PackageName};
use crate::model::{Evidence, RelPath};

struct LeadingTo(Vec<PackageName>);

impl Snapshot {
    /// Without those of other repositories.
    pub fn packages(&self) -> Arc<DeclaredPackages> {
        let home = self.home();
        home.memoize((), DeclaredPackages::held_bytes, || {
            let mut packages = DeclaredPackages::default();
            for file in home.files().filter(|file| DeclaredPackages::are_declared_in(&file.path)) {
                _ = home.text(file).map(|text| packages.add(&file.path, text.as_str()));
            }
            packages
        })
    }

    /// What is left of the evidence for a use. Between repositories it is a fact only if a manifest around the user
    /// asks for a package that leads to what is used.
    pub fn tied(&self, evidence: Evidence, user: &RelPath, used: &RelPath) -> Evidence {
        if evidence.is_lead() || self.are_of_one_repository(user, used) {
            return evidence;
        }
        let ((from, user), (to, used)) = (self.repository_at(user), self.repository_at(used));
        let find = || LeadingTo(to.packages().leading_to(used).into_iter().cloned().collect());
        let (leading, own) = (to.memoize(used, |it: &LeadingTo| 2 * size_of_val(&it.0[..]), find), from.packages());
        if leading.0.iter().any(|package| own.imports_at(user, package)) {
            evidence
        } else {
            Evidence::Name { candidates: 1 }
        }
    }
}
