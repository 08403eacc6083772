//! The part of a file's score that does not depend on its text: its role, such as source or test, and its folder, such
//! as `vendor` or `legacy`.

use globset::{Glob, GlobSet};

use super::query::Query;
use super::rank::Signal;
use super::weights::Weights;
use crate::index::terms;
use crate::model::{RelPath, Role};
use crate::workspace::{File, Snapshot};

/// Folders and files of code that is kept for others' sake.
const LEGACY_NAMES: &[&str] =
    &["compat", "deprecated", "legacy", "third-party", "third_party", "thirdparty", "vendor", "vendored"];

pub(super) struct Standing<'a> {
    snapshot: &'a Snapshot,
    query: &'a Query,
    weights: &'a Weights,
    demotions: [(Role, f32); Role::ALL.len()],
    promoted: GlobSet,
    demoted: GlobSet,
}

impl<'a> Standing<'a> {
    pub fn new(snapshot: &'a Snapshot, query: &'a Query, weights: &'a Weights) -> Standing<'a> {
        // The globs were checked when the configuration was read.
        let set = |globs: &[String]| GlobSet::new(globs.iter().flat_map(|glob| Glob::new(glob))).unwrap_or_default();
        let hints = &snapshot.project_config().ranking;
        let demotions = Role::ALL.map(|role| (role, if query.asks_for(role) { 0.0 } else { weights.demotion(role) }));
        Standing { snapshot, query, weights, demotions, promoted: set(&hints.promote), demoted: set(&hints.demote) }
    }

    /// The most that [`Standing::quick_signals`] add up to.
    pub fn at_best(&self) -> f32 {
        self.weights.hint * f32::from(!self.promoted.is_empty())
    }

    /// What is cheap enough to work out for thousands of files.
    pub fn quick_signals(&self, file: &File, is_inline_test: bool) -> [(Signal, f32); 2] {
        let role = if is_inline_test && file.role == Role::Source { Role::Test } else { file.role };
        let demotion = self.demotions.iter().find(|(own, _)| *own == role).map_or(0.0, |(_, demotion)| *demotion);
        let matches = |globs: &GlobSet| f32::from(!globs.is_empty() && globs.is_match(file.path.as_str()));
        [
            (Signal::Role, -demotion),
            (Signal::Hint, self.weights.hint * (matches(&self.promoted) - matches(&self.demoted))),
        ]
    }

    /// Demotes compatibility code, others' code, and a `v1` that has a `v2` beside it, unless the query names it.
    pub fn legacy(&self, file: &File) -> f32 {
        let is_legacy = |path: &RelPath| {
            let name = path.stem().trim_start_matches('_');
            (LEGACY_NAMES.contains(&name) || self.is_superseded(path))
                && !self.query.terms.iter().any(|term| term.text == terms::whole(name))
        };
        let mut paths = std::iter::successors(Some(file.path.clone()), RelPath::parent);
        -self.weights.legacy * f32::from(paths.any(|path| is_legacy(&path)))
    }

    fn is_superseded(&self, folder: &RelPath) -> bool {
        let version = folder.file_name().strip_prefix('v').and_then(|digits| digits.parse::<u16>().ok());
        let successor = version.and_then(|version| folder.parent()?.join(&format!("v{}", u32::from(version) + 1)).ok());
        successor.is_some_and(|successor| self.snapshot.files_under(&successor).next().is_some())
    }
}
