//! Why code is as it is: the commits that changed a symbol, some lines or a file, and the files that usually change
//! with it. Reads git through `source::git`, and stores nothing on disk.

mod carry;
mod change;
mod companions;
mod compare;
mod likeness;
mod lines;
mod message;
mod place;
mod predecessor;
mod reminders;
mod spelling;
mod step;
mod subject;
mod walk;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::{Duration, Instant};

pub use self::change::{Alteration, AlterationKind};
pub use self::companions::Companion;
pub use self::message::CommitSummary;
pub use self::reminders::{Reminder, reminders};
use self::step::Archive;
pub use self::subject::{HistorySubject, MAX_FRAGMENTS};
pub use self::walk::HistoryEnd;
use self::walk::{Findings, Trail, Walk};
use crate::source::git::{GitId, Repository};
use crate::symbols::LookupError;
use crate::workspace::Snapshot;

/// For all subjects of a request together.
pub const MAX_TIME: Duration = Duration::from_secs(20);

pub struct History {
    /// The latest first.
    pub commits: Vec<PastCommit>,
    /// One for each subject that was asked about.
    pub subjects: Vec<Result<SubjectPast, LookupError>>,
}

pub struct PastCommit {
    pub summary: CommitSummary,
    pub is_merge: bool,
    /// What it did to each subject, by the subject's index.
    pub alterations: Vec<(usize, Alteration)>,
    time: i64,
}

#[derive(Default)]
pub struct SubjectPast {
    pub uncommitted: Option<Alteration>,
    /// The commits that changed only its layout.
    pub reformattings: usize,
    pub companions: Vec<Companion>,
    /// Where nothing earlier is known, though it did not begin there. The latest commit for each reason.
    pub ends: Vec<(CommitSummary, HistoryEnd)>,
}

#[derive(Clone, Copy)]
struct Reach {
    most_commits: usize,
    with_diffs: bool,
}

pub fn history(snapshot: &Snapshot, subjects: &[HistorySubject], with_diffs: bool) -> History {
    trace(&snapshot.until(Instant::now() + MAX_TIME), subjects, Reach { most_commits: usize::MAX, with_diffs })
}

/// The subjects of one repository share one walk.
fn trace(snapshot: &Snapshot, subjects: &[HistorySubject], reach: Reach) -> History {
    let mut history = History { commits: Vec::new(), subjects: Vec::new() };
    let mut repositories = BTreeMap::<PathBuf, (Repository, Vec<Trail>)>::new();
    for (index, subject) in subjects.iter().enumerate() {
        history.subjects.push(start(snapshot, index, subject).map(|(repository, trails)| {
            repositories.entry(repository.work_tree().to_owned()).or_insert((repository, Vec::new())).1.extend(trails);
            SubjectPast::default()
        }));
    }
    let has_several = repositories.len() > 1;
    for (repository, trails) in repositories.into_values() {
        let indexes: Vec<usize> = trails.iter().filter(|trail| trail.is_primary).map(|trail| trail.subject).collect();
        match walk(snapshot, &repository, trails, reach) {
            Ok((archive, findings)) => history.add(&archive, subjects, &indexes, findings),
            Err(error) => indexes.iter().for_each(|&index| history.subjects[index] = Err(error.clone())),
        }
    }
    if has_several {
        history.commits.sort_by_key(|commit| std::cmp::Reverse(commit.time));
    }
    history
}

fn start(snapshot: &Snapshot, index: usize, subject: &HistorySubject) -> Result<(Repository, Vec<Trail>), LookupError> {
    let folder = snapshot.root().absolute(&subject.file().path.parent().unwrap_or_default());
    let repository = Repository::around(&folder).map_err(LookupError::new)?;
    let repository =
        repository.ok_or_else(|| LookupError::new("this is in no git repository, so it has no history"))?;
    let places = subject.places(snapshot)?.into_iter().enumerate();
    Ok((repository, places.map(|(at, place)| Trail { subject: index, is_primary: at == 0, place }).collect()))
}

fn walk<'a>(
    snapshot: &'a Snapshot,
    repository: &Repository,
    trails: Vec<Trail>,
    reach: Reach,
) -> Result<(Archive<'a>, Findings), LookupError> {
    let log = repository.log().map_err(LookupError::new)?;
    let head = log.head().map_err(LookupError::new)?.map(|id| log.entry(id)).transpose();
    let head = head.map_err(|missing| LookupError::new(format_args!("the commit that HEAD names is {missing}")))?;
    let archive = Archive::new(snapshot, log, head);
    let findings = Walk::new(&archive, reach.with_diffs).run(trails, reach.most_commits);
    Ok((archive, findings))
}

impl History {
    /// `indexes` are those of the subjects that the findings are about.
    fn add(&mut self, archive: &Archive, subjects: &[HistorySubject], indexes: &[usize], findings: Findings) {
        let Findings { mut alterations, reformattings, ends, order } = findings;
        let summary = |id: GitId| match archive.log.message(id) {
            Ok(message) => CommitSummary::new(id, message),
            Err(_) => CommitSummary { id: id.to_string(), ..CommitSummary::default() },
        };
        for &index in indexes {
            let is_listed = |id: GitId| alterations.contains_key(&(Some(id), index));
            let own = order.iter().filter(|commit| is_listed(commit.id));
            let mut past = SubjectPast {
                companions: companions::of_commits(archive, own, &subjects[index].file().path),
                reformattings: reformattings.iter().filter(|(id, of)| *of == index && !is_listed(*id)).count(),
                ..SubjectPast::default()
            };
            past.uncommitted = alterations.remove(&(None, index));
            for (_, id, end) in ends.iter().filter(|(of, ..)| *of == index) {
                if past.ends.iter().all(|(_, other)| other != end) {
                    past.ends.push((summary(*id), end.clone()));
                }
            }
            self.subjects[index] = Ok(past);
        }
        for commit in order {
            let take = |&index: &usize| Some((index, alterations.remove(&(Some(commit.id), index))?));
            let alterations = indexes.iter().filter_map(take).collect();
            let is_merge = commit.parents.len() > 1;
            self.commits.push(PastCommit { summary: summary(commit.id), is_merge, alterations, time: commit.time });
        }
    }
}
