//! The packages that a repository provides and those that it asks for, whatever their package managers.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use super::Language;
use crate::model::RelPath;
pub use crate::resolve::packaging::PackageName;
use crate::resolve::packaging::Packaging;
use crate::resolve::paths::{last_part, parent};

/// A package in one of these is a copy or a sample, which nobody installs from here.
const UNRELEASED_FOLDERS: &[&str] =
    &["example", "examples", "fixtures", "node_modules", "test", "testdata", "tests", "third_party", "vendor"];
/// The manifests in one of these speak for the folder around it.
const MANIFEST_FOLDERS: &[&str] = &["gradle", "requirements"];

/// By the folder that they speak for.
#[derive(Default)]
pub struct DeclaredPackages(BTreeMap<String, FolderPackages>);

#[derive(Default)]
struct FolderPackages {
    provided: Vec<PackageName>,
    /// Each with the version that is asked for, which may be empty.
    required: Vec<(PackageName, String)>,
}

fn packaging_of(path: &RelPath) -> Option<&'static Packaging> {
    static ALL: LazyLock<Vec<&Packaging>> = LazyLock::new(|| {
        let all = Language::all().iter().filter_map(|language| language.semantics.modules.packaging);
        BTreeMap::from_iter(all.map(|it| (it.registry, it))).into_values().collect()
    });
    ALL.iter().copied().find(|packaging| (packaging.is_manifest)(path))
}

impl DeclaredPackages {
    pub fn are_declared_in(path: &RelPath) -> bool {
        packaging_of(path).is_some()
    }

    /// A manifest that is not valid says nothing.
    pub fn add(&mut self, path: &RelPath, text: &str) {
        let Some(packaging) = packaging_of(path) else { return };
        let Some(declared) = (packaging.read)(path, text) else { return };
        let named = |name: &str| PackageName { registry: packaging.registry, name: (packaging.normalize)(name) };
        let is_aside = declared.name.is_none() && MANIFEST_FOLDERS.contains(&last_part(path.folder()));
        let folder = parent(path.folder()).filter(|_| is_aside).unwrap_or(path.folder());
        let own = self.0.entry(folder.to_owned()).or_default();
        own.provided.extend(declared.name.filter(|name| !name.is_empty()).map(|name| named(&name)));
        own.required.extend(declared.requires.into_iter().map(|(name, version)| (named(&name), version)));
    }

    /// Every package with its folder, copies and samples too.
    pub fn held(&self) -> impl Iterator<Item = (&str, &PackageName)> {
        self.0.iter().flat_map(|(folder, own)| own.provided.iter().map(move |name| (folder.as_str(), name)))
    }

    /// Those that others may install.
    pub fn provided(&self) -> BTreeSet<&PackageName> {
        let is_released = |folder: &str| !folder.split('/').any(|part| UNRELEASED_FOLDERS.contains(&part));
        self.held().filter(|(folder, _)| is_released(folder)).map(|(_, name)| name).collect()
    }

    /// Those that come from elsewhere, each with the versions that are asked for.
    pub fn imported(&self) -> BTreeMap<&PackageName, BTreeSet<&str>> {
        let (own, mut all) = (self.provided(), BTreeMap::<_, BTreeSet<_>>::new());
        for (name, version) in self.0.values().flat_map(|it| &it.required).filter(|(name, _)| !own.contains(name)) {
            all.entry(name).or_default().extend(Some(version.as_str()).filter(|it| !it.is_empty()));
        }
        all
    }

    /// The packages that a file is part of: for each registry, the nearest.
    pub fn holding(&self, path: &str) -> Vec<&PackageName> {
        let mut found: Vec<&PackageName> = Vec::new();
        for folder in self.around(path) {
            let is_nearest = |new: &&PackageName| found.iter().all(|nearer| nearer.registry != new.registry);
            found.extend(Vec::from_iter(folder.provided.iter().filter(is_nearest)));
        }
        found
    }

    /// Those that hold a file, and those of this repository that depend on them and so may pass its names on.
    pub fn leading_to(&self, path: &str) -> BTreeSet<&PackageName> {
        let (mut all, mut pending) = (BTreeSet::new(), self.holding(path));
        while let Some(next) = pending.pop() {
            if all.insert(next) {
                let users = self.0.values().filter(|it| it.required.iter().any(|(name, _)| name == next));
                pending.extend(users.flat_map(|it| &it.provided));
            }
        }
        all
    }

    /// Whether a manifest around a file asks for a package from elsewhere.
    pub fn imports_at(&self, path: &str, package: &PackageName) -> bool {
        self.around(path).flat_map(|it| &it.required).any(|(name, _)| name == package)
            && !self.provided().contains(package)
    }

    fn around(&self, path: &str) -> impl Iterator<Item = &FolderPackages> {
        std::iter::successors(parent(path), |inner| parent(inner)).filter_map(|folder| self.0.get(folder))
    }

    pub fn held_bytes(&self) -> usize {
        self.0.values().map(|it| 128 * (1 + it.provided.len() + it.required.len())).sum()
    }
}

#[cfg(test)]
pub(crate) mod tests {
    use super::*;

    fn of(manifests: &[(&str, &str)]) -> DeclaredPackages {
        let mut packages = DeclaredPackages::default();
        manifests.iter().for_each(|(path, text)| packages.add(&RelPath::parse(path).unwrap(), text));
        packages
    }

    /// `expected` is `PROVIDED < REQUIRED VERSION, ...`.
    #[track_caller]
    pub fn check(path: &str, text: &str, expected: &str) {
        let read = of(&[(path, text)]).0.into_values().next().unwrap();
        let required = read.required.iter().map(|(it, version)| format!("{} {version}", it.name).trim().to_owned());
        let provided = String::from_iter(read.provided.iter().map(ToString::to_string));
        assert_eq!(format!("{provided} < {}", Vec::from_iter(required).join(", ")), expected);
    }

    #[test]
    fn a_requirement_holds_below_its_manifest_and_for_no_package_of_the_same_repository() {
        let packages = of(&[
            ("web/package.json", r#"{"name": "web", "dependencies": {"cart": "2", "common": "*"}}"#),
            ("common/package.json", r#"{"name": "common"}"#),
            ("web/tests/fixtures/package.json", r#"{"name": "cart"}"#),
            ("requirements/base.txt", "tax==1"),
            ("broken/package.json", "{"),
        ]);
        assert_eq!(Vec::from_iter(packages.imported().keys().map(ToString::to_string)), ["npm:cart", "pypi:tax"]);
        let imports =
            |path, registry, name: &str| packages.imports_at(path, &PackageName { registry, name: name.into() });
        assert!(imports("web/src/a.js", "npm", "cart") && imports("app/a.py", "pypi", "tax"));
        assert!(!imports("common/a.js", "npm", "cart") && !imports("web/a.js", "npm", "common"));
        assert_eq!(packages.holding("web/src/a.js")[0].name, "web");
        assert_eq!(Vec::from_iter(packages.leading_to("common/a.js").iter().map(|it| &it.name)), ["common", "web"]);
    }
}
