//! The commits that a workspace is compared with: one, or one for each repository in a folder of several.

use std::collections::BTreeSet;

use super::blind_spots::listed;
use super::changes::ChangesError;
use crate::model::RelPath;
use crate::source::git::{BaseCommit, Repository};
use crate::workspace::Snapshot;

pub struct Bases {
    /// Each with its repository's folder, which is the root for a repository around the workspace.
    pub each: Vec<(RelPath, BaseCommit)>,
    /// In some repository, the revision is no ancestor of HEAD.
    pub is_fork_point: bool,
    /// The code that has no commit to be compared with, each kind in a sentence.
    pub unseen: Vec<String>,
    pub(super) has_failures: bool,
}

impl Bases {
    pub(super) fn of(snapshot: &Snapshot, revision: &str) -> Result<Bases, ChangesError> {
        if let Some(repository) = Repository::around(snapshot.root().path())? {
            return Ok(Bases::new(vec![(RelPath::root(), repository.base(revision)?)]));
        }
        let folders = snapshot.files().flat_map(|file| std::iter::successors(file.path.parent(), RelPath::parent));
        let (mut tops, mut each, mut failures) = (Vec::<RelPath>::new(), Vec::new(), Vec::new());
        for folder in BTreeSet::from_iter(folders) {
            // A repository answers for those inside it.
            if tops.iter().any(|top| folder.is_under(top)) {
                continue;
            }
            let Some(repository) = Repository::open(&snapshot.root().absolute(&folder)).transpose() else { continue };
            tops.push(folder.clone());
            match repository.and_then(|repository| repository.base(revision)) {
                Ok(base) => each.push((folder, base)),
                Err(error) => failures.push((folder, error)),
            }
        }
        if each.is_empty() {
            return Err(failures.pop().map_or(ChangesError::NoRepository, |(_, error)| error.into()));
        }
        let code = snapshot.files().filter(|file| file.language.is_some_and(|language| language.holds_code()));
        let loose = code.map(|file| &file.path).filter(|path| !tops.iter().any(|top| path.is_under(top)));
        let failed = failures.iter().map(|(folder, error)| format!("{folder} was not compared: {error}"));
        let unseen = failed.chain(listed("in no repository, so not compared", loose)).collect();
        Ok(Bases { unseen, has_failures: !failures.is_empty(), ..Bases::new(each) })
    }

    fn new(each: Vec<(RelPath, BaseCommit)>) -> Bases {
        let is_fork_point = each.iter().any(|(_, base)| base.is_fork_point);
        Bases { each, is_fork_point, unseen: Vec::new(), has_failures: false }
    }

    /// None before the first commit, and for a folder of repositories.
    pub fn revision(&self) -> Option<String> {
        self.each.iter().find(|(folder, _)| folder.is_root())?.1.revision()
    }
}
