//! Which paths differ between a commit and the work tree, as `git status` would find them.
//!
//! gix's own status reads HEAD from files and refuses a sparse index, so this joins its two comparisons itself.

use std::collections::BTreeSet;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::atomic::AtomicBool;

use gix::ObjectId;
use gix::bstr::{BStr, BString};
use gix::dir::walk::EmissionMode;
use gix::index::entry::Flags;
use gix::status::plumbing::index_as_worktree::traits::{FastEq, SubmoduleStatus};
use gix::status::plumbing::index_as_worktree_with_renames::Recorder;
use gix::status::{index_worktree, tree_index::TrackRenames};
use gix::worktree::stack::state::attributes::Source;

use super::submodules::declared_submodules;
use super::{GitError, Repository};

/// By absolute path.
#[derive(Default)]
pub(super) struct Differences {
    /// A file that was changed and changed back may be among them.
    pub paths: BTreeSet<PathBuf>,
    /// Those of `paths` that a sparse checkout leaves out, so that their absence is no deletion.
    pub left_out: BTreeSet<PathBuf>,
    /// Each with the commit that the index records. None has been looked into.
    pub submodules: Vec<(PathBuf, ObjectId)>,
}

#[derive(Clone)]
struct SkipSubmodules;

impl SubmoduleStatus for SkipSubmodules {
    type Output = ();

    fn status(&mut self, _: &gix::index::Entry, _: &BStr) -> gix::Result<Option<()>> {
        Ok(None)
    }
}

impl Repository {
    /// Whether `git status` would list anything. Walks the work tree, so it is for no ordinary request.
    pub fn is_dirty(&self) -> Result<bool, GitError> {
        self.has_changes(Some(EmissionMode::CollapseDirectory))
    }

    fn has_changes(&self, untracked: Option<EmissionMode>) -> Result<bool, GitError> {
        let differences = self.differences(self.head_id()?, untracked)?;
        if !differences.paths.is_empty() {
            return Ok(true);
        }
        let declared = declared_submodules(&self.work_tree);
        for (absolute, recorded) in differences.submodules {
            let Some(nested) = self.nested(&absolute) else { continue };
            let overlooked = declared.iter().find(|it| it.absolute == absolute).map(|it| it.overlooked.as_str());
            let has_moved = nested.head_id()? != Some(recorded);
            let is_dirty = match overlooked {
                Some("all") => false,
                Some("dirty") => has_moved,
                Some("untracked") => has_moved || nested.has_changes(None)?,
                _ => has_moved || nested.has_changes(untracked)?,
            };
            if is_dirty {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Walks the work tree. Without a commit every file is new, and without a mode no untracked file counts.
    pub(super) fn differences(
        &self,
        commit: Option<ObjectId>,
        untracked: Option<EmissionMode>,
    ) -> Result<Differences, GitError> {
        let (repository, index) = (self.without_programs()?, self.full_index()?);
        let tree = match commit {
            Some(commit) => repository.find_commit(commit)?.tree()?.id,
            None => repository.empty_tree().id,
        };
        let mut paths = BTreeSet::<BString>::new();
        let mut everything = repository.pathspec(false, None::<&str>, false, &index, Source::IdMapping)?;
        repository.tree_index_status(
            &tree,
            &index,
            Some(&mut everything),
            TrackRenames::Disabled,
            |change, _, _| {
                paths.insert(change.location().to_owned());
                Ok(ControlFlow::Continue(()))
            },
        )?;

        let walk = repository.dirwalk_options()?;
        let options = index_worktree::Options {
            dirwalk_options: untracked.map(|mode| walk.emit_untracked(mode)),
            ..Default::default()
        };
        let (mut found, never) = (Recorder::<(), ()> { records: Vec::new() }, AtomicBool::new(false));
        let (all, progress) = (None::<&str>, &mut gix::progress::Discard);
        repository.index_worktree_status(&index, all, &mut found, FastEq, SkipSubmodules, progress, &never, options)?;
        let changed = found.records.iter().filter(|record| record.summary().is_some());
        paths.extend(changed.map(|record| record.destination_rela_path().to_owned()));

        let mut differences = Differences::default();
        for entry in index.entries() {
            let path = entry.path(&index);
            if entry.mode.is_submodule() {
                differences.submodules.push((self.absolute(path), entry.id));
            } else if entry.flags.contains(Flags::SKIP_WORKTREE) && paths.contains(path) {
                differences.left_out.extend(Some(self.absolute(path)).filter(|it| it.symlink_metadata().is_err()));
            }
        }
        differences.paths = paths.iter().map(|path| self.absolute(path)).collect();
        Ok(differences)
    }
}
