//! The files of the commit at HEAD that may be published: those that a workspace would index.

use jiff::Timestamp;

use super::PublishError;
use crate::config::{Config, TestPaths};
use crate::model::{ContentId, RelPath};
use crate::source::git::{GitId, Log, LogEntry, Repository};
use crate::source::{Revision, Root, SkipReason, is_team_memory};
use crate::team::RepositoryHead;
use crate::workspace::load_project_config;

/// A path, its content, and what the settings say of it.
pub(super) type FileVersion = (RelPath, ContentId, Option<bool>);

pub(super) struct CommitToPublish {
    pub log: Log,
    entry: LogEntry,
    /// Then its name is nobody else's.
    has_origin: bool,
    /// In path order.
    pub files: Vec<(FileVersion, GitId)>,
    pub left_out: u32,
}

/// Where a commit stands to the one that is published.
#[derive(Clone, Copy)]
pub(super) enum Standing {
    SameOrAhead,
    Behind,
    Unrelated,
}

impl CommitToPublish {
    pub fn read(root: &Root, config: &Config) -> Result<CommitToPublish, PublishError> {
        let nothing =
            |why: &str| PublishError::Refused(format!("only committed content is published, and {root} {why}"));
        let repository = Repository::around(root.path())?.ok_or_else(|| nothing("is in no git repository"))?;
        let (log, has_origin) = (repository.log()?, repository.origin().is_some());
        let entry = log.entry(log.head()?.ok_or_else(|| nothing("has no commit"))?)?;
        let (all, submodules) = log.files(log.tree_at(entry.tree, root.path())?.ok_or_else(|| nothing("has none"))?)?;
        let commit = log.commit(entry.id);
        let project = load_project_config(&Revision::new(root, &commit, &[]))?;
        // What was excluded a moment ago is kept back too. The commit's patterns come later, and so prevail.
        let excludes = [load_project_config(root)?.exclude, config.excludes(&project)].concat();
        let revision = Revision::new(root, &commit, &excludes);
        let tests = TestPaths::new(&config.tests, &project.tests);
        let (mut files, mut left_out) = (Vec::new(), submodules as u32);
        for (path, blob) in all.into_iter().filter(|(path, _)| !is_team_memory(&root.absolute(path))) {
            let loaded = match revision.exclusion(&path) {
                Some((_, reason)) => Err(reason),
                None => log.text(root, &path, blob, config.index.max_file_bytes)?,
            };
            match loaded {
                Ok(loaded) => files.push(((path.clone(), loaded.content, tests.counts_as_test(&path)), blob)),
                Err(reason) => left_out += u32::from(reason != SkipReason::Binary),
            }
        }
        Ok(CommitToPublish { log, entry, has_origin, files, left_out })
    }

    /// Without packs.
    pub fn head(&self, name: &str) -> RepositoryHead {
        RepositoryHead {
            name: name.to_owned(),
            commit: self.entry.id.to_string(),
            committed_at: Timestamp::from_second(self.entry.time).unwrap_or_default(),
            left_out: self.left_out,
            ..RepositoryHead::default()
        }
    }

    /// By ancestry where this clone shows it, and else by the times of the two.
    pub fn standing(&self, published: &RepositoryHead) -> Standing {
        let known = |id: &str| {
            id.parse::<GitId>().ok().filter(|&id| id.kind() == self.entry.id.kind() && self.log.entry(id).is_ok())
        };
        match known(&published.commit) {
            Some(theirs) if self.log.is_ancestor(theirs, self.entry.id) => Standing::SameOrAhead,
            Some(theirs) if self.log.is_ancestor(self.entry.id, theirs) => Standing::Behind,
            None if !self.log.is_shallow() && known(&published.entry.first_commit).is_none() && !self.has_origin => {
                Standing::Unrelated
            }
            // A whole clone would have it if it were an ancestor.
            None if !self.log.is_shallow() && published.committed_at.as_second() == self.entry.time => Standing::Behind,
            _ if published.committed_at.as_second() > self.entry.time => Standing::Behind,
            _ => Standing::SameOrAhead,
        }
    }
}
