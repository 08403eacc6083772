//! Writes the commit at HEAD to the team's store: the files and vectors that no pack has yet, and then the pointer.
//!
//! It opens no workspace, since it must see nothing that is not committed.

mod commit;
mod files;
mod plan;
mod vectors;

use std::str::FromStr;
use std::sync::Arc;
use std::time::{Duration, Instant};

use jiff::Timestamp;

use self::commit::{CommitToPublish, Standing};
use self::files::FilePacks;
use self::vectors::VectorPacks;
use crate::across::catalogue_entry;
use crate::config::ConfigError;
use crate::embed::ModelUnavailable;
use crate::source::Root;
use crate::source::git::{GitError, MissingObject};
use crate::team::{CatalogueEntry, Identity, Publisher, RepositoryHead, TeamError, repository_name};
use crate::workspace::{BARRIER_WAIT, Cancel, OpenError, Progress, PublishedRepository, Registry};

const MAX_ATTEMPTS: usize = 100;
const MAX_SHARDS: u64 = 64;

#[derive(Debug, thiserror::Error)]
pub enum PublishError {
    #[error("{0}")]
    Refused(String),
    #[error(transparent)]
    Store(#[from] TeamError),
    #[error(transparent)]
    Git(#[from] GitError),
    #[error("a file of the commit is {0}; check it out without `--filter`")]
    Incomplete(#[from] MissingObject),
    #[error(transparent)]
    Settings(#[from] ConfigError),
    #[error(transparent)]
    Open(#[from] OpenError),
    #[error("cannot embed: {0}; with `enabled = false` under [embedding], the rest is published")]
    Model(#[from] ModelUnavailable),
    #[error("publishing was cancelled")]
    Cancelled,
}

/// One of several machines that each embed a share of the chunks.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shard {
    index: u64,
    count: u64,
}

impl FromStr for Shard {
    type Err = PublishError;

    fn from_str(text: &str) -> Result<Shard, PublishError> {
        let (number, count) = if text.is_empty() { ("1", "1") } else { text.split_once('/').unwrap_or_default() };
        match (number.parse::<u64>(), count.parse()) {
            (Ok(number @ 1..), Ok(count @ ..=MAX_SHARDS)) if number <= count => Ok(Shard { index: number - 1, count }),
            _ => Err(PublishError::Refused(format!(
                "a shard is I/N, with I from 1 to N and N at most {MAX_SHARDS}, as in 2/4"
            ))),
        }
    }
}

pub struct PublishOptions {
    pub name: Option<String>,
    pub shard: Shard,
    pub is_forced: bool,
    /// Delete the unused packs that are older than this.
    pub collect: Option<Duration>,
}

#[derive(Default)]
pub struct PublishReport {
    pub repository: String,
    pub commit: String,
    /// published, unchanged or superseded.
    pub outcome: &'static str,
    pub files: u32,
    pub files_left_out: u32,
    pub files_uploaded: u32,
    pub vectors_computed: u32,
    pub vectors_missing: u32,
    pub bytes_uploaded: u64,
    pub packs_deleted: u32,
    pub notes: Vec<String>,
}

/// What every step needs.
struct Job<'a> {
    registry: &'a Registry,
    publisher: Publisher,
    cancel: &'a Cancel,
    report: &'a (dyn Fn(Progress) + Sync),
}

impl Job<'_> {
    fn go_on(&self) -> Result<(), PublishError> {
        if self.cancel.is_set() { Err(PublishError::Cancelled) } else { Ok(()) }
    }
}

pub fn publish(
    registry: &Registry,
    root: &Root,
    options: &PublishOptions,
    cancel: &Cancel,
    report: &(dyn Fn(Progress) + Sync),
) -> Result<PublishReport, PublishError> {
    let (config, name) = (registry.config(), options.name.clone().unwrap_or_else(|| Identity::of(root).name));
    if repository_name(&name) != name {
        return Err(PublishError::Refused(
            "a name has up to 200 letters, digits and `._-`, in parts between `/`".into(),
        ));
    }
    let job = Job { registry, publisher: Publisher::new(&config, &registry.home().cache, &name)?, cancel, report };
    let commit = CommitToPublish::read(root, &config)?;
    let (mut files, mut vectors) = (FilePacks::default(), VectorPacks::new(&job, options.shard)?);
    let mut report = PublishReport { repository: name, files_left_out: commit.left_out, ..PublishReport::default() };
    for _ in 0..MAX_ATTEMPTS {
        let old = job.publisher.head()?;
        let standing = old.head.as_ref().filter(|_| !options.is_forced).map(|head| (commit.standing(head), head));
        let mut new = match standing {
            Some((Standing::Unrelated, _)) => {
                let name = &report.repository;
                return Err(PublishError::Refused(format!(
                    "{name} is another repository; give --name, or --force to replace it"
                )));
            }
            // The later commit has most of the same chunks.
            Some((Standing::Behind, later)) => vectors.added_to(later),
            _ => {
                let mut head = commit.head(&report.repository);
                let packs = files.cover(&job, &commit, old.head.as_ref().filter(|_| !options.is_forced), &mut head)?;
                let blank = registry.open_blank()?.snapshot(Instant::now() + BARRIER_WAIT, cancel);
                let blank = blank.map_err(|_| PublishError::Cancelled)?;
                let snapshot = blank.showing(&Arc::new(PublishedRepository::new(head.clone(), packs)));
                report.vectors_missing = vectors.cover(&job, &snapshot, old.head.as_ref(), &mut head)?;
                let first_commit = standing.map_or(&head.commit, |(_, old)| &old.entry.first_commit).clone();
                RepositoryHead { entry: CatalogueEntry { first_commit, ..catalogue_entry(&snapshot, true) }, ..head }
            }
        };
        job.go_on()?;
        new.published_at = old.head.as_ref().map(|head| head.published_at).unwrap_or_default();
        let is_news = old.head.as_ref() != Some(&new);
        new.published_at = Timestamp::now();
        if is_news && !job.publisher.move_head(&old, &new)? {
            continue;
        }
        job.publisher.settle_catalogue()?;
        report.packs_deleted = options.collect.map_or(Ok(0), |age| job.publisher.collect(age))?;
        report.outcome = match standing {
            Some((Standing::Behind, _)) => "superseded",
            _ if is_news => "published",
            _ => "unchanged",
        };
        report
            .notes
            .extend((!config.embedding.enabled).then(|| "no vectors were made, as embedding is turned off".into()));
        let damaged = files.unusable + vectors.unusable;
        report.notes.extend(
            (damaged > 0)
                .then(|| format!("packs that were damaged, missing or of another version were replaced: {damaged}")),
        );
        return Ok(PublishReport {
            commit: new.commit,
            files: commit.files.len() as u32,
            files_uploaded: files.uploaded,
            vectors_computed: vectors.computed,
            bytes_uploaded: job.publisher.bytes_uploaded(),
            ..report
        });
    }
    Err(PublishError::Refused("other publishers keep moving the pointer; publish again".into()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shards_count_from_one() {
        assert_eq!("2/4".parse::<Shard>().unwrap(), Shard { index: 1, count: 4 });
        assert_eq!("".parse::<Shard>().unwrap(), Shard { index: 0, count: 1 });
        assert!(["0/2", "3/2", "1/0", "2", "a/b", "1/65", "-1/2"].iter().all(|it| it.parse::<Shard>().is_err()));
    }
}
